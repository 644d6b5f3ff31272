//! The structs that stand for memrefs; see [`super::types::Types::descriptor`].

use super::Cx;
use super::types::element_pointer;
use dialects_llvm::build::Step;
use ir::rewrite::Values;
use ir::{Attr, DYNAMIC, OpId, Type, ValueId};

pub(super) const ALLOCATED: &[i64] = &[0];
pub(super) const ALIGNED: &[i64] = &[1];
pub(super) const OFFSET: &[i64] = &[2];
pub(super) const SIZES: i64 = 3;
pub(super) const STRIDES: i64 = 4;

/// The fields of an unranked memref.
pub(super) const RANK: &[i64] = &[0];
pub(super) const RANKED: &[i64] = &[1];

pub(super) const POINTER_BYTES: i64 = 8;

/// `nsw, nuw` of integer ops, and `inbounds|nuw` of addresses.
const NO_OVERFLOW: i32 = 0b11;
const IN_BOUNDS: i32 = 0b111;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Heap,
    Stack,
}

/// The position of each scalar in a descriptor, in the order in which they are passed.
fn positions(memref: &Type) -> Vec<Vec<i64>> {
    let Some(rank) = memref.rank() else { return vec![RANK.into(), RANKED.into()] };
    let list = |field| (0..rank as i64).map(move |dim| vec![field, dim]);
    let head = [ALLOCATED, ALIGNED, OFFSET].map(Vec::from);
    head.into_iter().chain(list(SIZES)).chain(list(STRIDES)).collect()
}

impl Cx<'_, '_, '_> {
    pub(super) fn element_type(&mut self, memref: &Type) -> Option<Type> {
        self.target.types.convert(memref.element()?)
    }

    pub(super) fn empty_descriptor(&mut self, memref: &Type) -> Option<ValueId> {
        let ty = self.target.types.convert(memref)?;
        Some(self.poison(ty))
    }

    pub(super) fn pack(&mut self, memref: &Type, parts: &[ValueId]) -> Option<ValueId> {
        let empty = self.empty_descriptor(memref)?;
        let mut fields: Vec<_> = positions(memref).into_iter().zip(parts).collect();
        // As in mlir-opt, each size is followed by its stride.
        fields.sort_by_key(|(position, _)| position.get(1).copied());
        Some(
            fields
                .into_iter()
                .fold(empty, |whole, (position, &part)| self.insert(whole, &position, part)),
        )
    }

    pub(super) fn unpack(&mut self, memref: &Type, descriptor: ValueId) -> Option<Values> {
        positions(memref).iter().map(|position| self.extract(descriptor, position)).collect()
    }

    pub(super) fn with_pointers(&mut self, descriptor: ValueId, pointers: [ValueId; 2]) -> ValueId {
        let descriptor = self.insert(descriptor, ALLOCATED, pointers[0]);
        self.insert(descriptor, ALIGNED, pointers[1])
    }

    pub(super) fn insert_index(
        &mut self,
        descriptor: ValueId,
        position: &[i64],
        number: i64,
    ) -> ValueId {
        let value = self.index(number);
        self.insert(descriptor, position, value)
    }

    /// For a memref whose sizes, strides and offset are all in its type.
    pub(super) fn static_descriptor(
        &mut self,
        memref: &Type,
        allocated: ValueId,
        aligned: ValueId,
    ) -> Option<ValueId> {
        let (strides, offset) = memref.strides_and_offset()?;
        let empty = self.empty_descriptor(memref)?;
        let mut whole = self.with_pointers(empty, [allocated, aligned]);
        whole = self.insert_index(whole, OFFSET, offset);
        for (dim, (&size, stride)) in (0..).zip(memref.shape()?.iter().zip(strides)) {
            whole = self.insert_index(whole, &[SIZES, dim], size);
            whole = self.insert_index(whole, &[STRIDES, dim], stride);
        }
        Some(whole)
    }

    /// `number`, unless only the descriptor knows it.
    pub(super) fn known_or(
        &mut self,
        number: i64,
        descriptor: ValueId,
        position: &[i64],
    ) -> Option<ValueId> {
        if number == DYNAMIC {
            self.extract(descriptor, position)
        } else {
            Some(self.index(number))
        }
    }

    /// The address of a ranked memref's element, or without `indices` of its first. Loads and
    /// stores promise that it `is_in_bounds`.
    pub(super) fn element_address(
        &mut self,
        memref: &Type,
        descriptor: ValueId,
        indices: &[ValueId],
        is_in_bounds: bool,
    ) -> Option<ValueId> {
        let ((strides, offset), element) =
            (memref.strides_and_offset()?, self.element_type(memref)?);
        let mut base = self.extract(descriptor, ALIGNED)?;
        if offset != 0 {
            let offset = self.known_or(offset, descriptor, OFFSET)?;
            base = self.address(base, element.clone(), &[Step::By(offset)]);
        }
        // A step backward wraps around as an unsigned number.
        let never_wraps = is_in_bounds && strides.iter().all(|&it| it >= 0 || it == DYNAMIC);
        let flags = |bits| never_wraps.then(|| Attr::i32(bits));
        let combine = |cx: &mut Self, name, pair: [ValueId; 2]| {
            cx.start(name, &pair).optional_attr("overflowFlags", flags(NO_OVERFLOW)).value()
        };
        let mut sum = None;
        for (dim, (&index, &stride)) in (0..).zip(indices.iter().zip(&strides)) {
            let mut term = index;
            if stride != 1 {
                let stride = self.known_or(stride, descriptor, &[STRIDES, dim])?;
                term = combine(self, "llvm.mul", [index, stride]);
            }
            sum = Some(sum.map_or(term, |sum| combine(self, "llvm.add", [sum, term])));
        }
        let Some(sum) = sum else { return Some(base) };
        let address = self.start_address(base, element, &[Step::By(sum)]);
        Some(address.optional_attr("noWrapFlags", flags(IN_BOUNDS)).value())
    }

    /// The address of field 0, 1 or 2 of the descriptor at `ranked`, whose pointers have type `pointer`.
    pub(super) fn field_address(&mut self, ranked: ValueId, pointer: &Type, field: i32) -> ValueId {
        if field == 0 {
            ranked
        } else {
            self.address(ranked, pointer.clone(), &[Step::Fixed(field)])
        }
    }

    /// The allocated pointer, the aligned pointer and the offset, as far as `fields` names them.
    pub(super) fn head<const N: usize>(
        &mut self,
        memref: &Type,
        descriptor: ValueId,
        fields: [i32; N],
    ) -> Option<[ValueId; N]> {
        let mut values = [descriptor; N];
        let ranked = if memref.rank().is_none() { self.extract(descriptor, RANKED) } else { None };
        for (value, field) in values.iter_mut().zip(fields) {
            *value = match ranked {
                None => self.extract(descriptor, &[field.into()])?,
                Some(ranked) => {
                    let pointer = element_pointer(memref)?;
                    let address = self.field_address(ranked, &pointer, field);
                    self.load(address, if field == 2 { self.index_type() } else { pointer })
                }
            };
        }
        Some(values)
    }

    /// The bytes in the descriptor that an unranked memref points to.
    pub(super) fn descriptor_bytes(&mut self, unranked: ValueId) -> Option<ValueId> {
        let numbers = [1, 2, self.target.types.index_bytes(), POINTER_BYTES];
        let [one, two, index_bytes, pointer_bytes] = numbers.map(|number| self.index(number));
        let pointers = self.binary("llvm.mul", two, pointer_bytes);
        let rank = self.extract(unranked, RANK)?;
        let lists = self.binary("llvm.mul", two, rank);
        let count = self.binary("llvm.add", lists, one);
        let indices = self.binary("llvm.mul", count, index_bytes);
        Some(self.binary("llvm.add", pointers, indices))
    }

    /// An unranked memref whose descriptor is copied to `place`. Leaving the heap frees it there.
    pub(super) fn move_descriptor(
        &mut self,
        op: OpId,
        unranked: ValueId,
        place: Place,
    ) -> Option<ValueId> {
        let bytes = self.descriptor_bytes(unranked)?;
        let copy = match place {
            Place::Heap => self.call_library(op, "malloc", &[bytes], Some(self.pointer_type()))?[0],
            Place::Stack => self.alloca(Type::i8(), bytes),
        };
        let source = self.extract(unranked, RANKED)?;
        self.copy_bytes(copy, source, bytes);
        if place == Place::Stack {
            self.call_library(op, "free", &[source], None)?;
        }
        let empty = self.poison(self.type_of(unranked));
        let rank = self.extract(unranked, RANK)?;
        let half = self.insert(empty, RANK, rank);
        Some(self.insert(half, RANKED, copy))
    }
}
