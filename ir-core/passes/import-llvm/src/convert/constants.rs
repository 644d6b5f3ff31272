//! Converts constants, to attributes where they have one and otherwise to ops.
//!
//! The ops gather at the start of a region's entry block, which dominates every use in the region.
//! A [`Pool`] serves one region and is replaced with it, so no constant is reused anywhere else.

use dialects_llvm::attrs;
use ir::attr::Dense;
use ir::{ApFloat, ApInt, Attr, AttrKind, BlockId, FloatKind, OpId, OpState, Type, ValueId};
use rustc_hash::FxHashMap;

use super::types::float_kind;
use super::{Importer, string};
use crate::read::Result;
use crate::read::tree::{ConstId, ConstantKind, Expression, Opcode, Value};
use crate::read::types::{Float, Type as Source, TypeId};

/// The members of a zero are constants too, though the text never mentions them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Zero(TypeId),
    Other(ConstId),
}

#[derive(Default)]
pub(super) struct Pool {
    entry: BlockId,
    last: Option<OpId>,
    values: FxHashMap<Key, ValueId>,
}

impl Pool {
    pub fn at(entry: BlockId) -> Pool {
        Pool { entry, ..Pool::default() }
    }
}

impl<'m> Importer<'m> {
    fn key(&self, id: ConstId) -> Key {
        if self.module.is_zero(id) {
            Key::Zero(self.module.constant(id).ty)
        } else {
            Key::Other(id)
        }
    }

    fn parts_of(&self, key: Key) -> (TypeId, &'m ConstantKind<'m>) {
        match key {
            Key::Zero(ty) => (ty, &ConstantKind::Zero),
            Key::Other(id) => (self.module.constant(id).ty, &self.module.constant(id).kind),
        }
    }

    pub(super) fn constant(&mut self, id: ConstId) -> Result<ValueId> {
        self.pooled(self.key(id))
    }

    fn pooled(&mut self, key: Key) -> Result<ValueId> {
        if let Some(&value) = self.pool.values.get(&key) {
            return Ok(value);
        }
        let ty = self.ty(self.parts_of(key).0)?;
        let mut operands = Vec::new();
        for operand in self.operands_of(key).into_iter().rev() {
            operands.push(self.pooled(operand)?);
        }
        operands.reverse();
        let start = match self.pool.last {
            Some(last) => self.body.point_after(last),
            None => self.body.point_at_start(self.pool.entry),
        };
        let point = std::mem::replace(&mut self.point, start);
        let location = self.origin.location.take();
        let value = self.materialize(key, ty, &operands)?;
        (self.point, self.origin.location) = (point, location);
        self.pool.last = self.body.defining_op(value).map(|op| op.id);
        self.pool.values.insert(key, value);
        Ok(value)
    }

    /// The constants that LLVM counts as operands, which get ops even when they end up unused.
    fn operands_of(&self, key: Key) -> Vec<Key> {
        let (types, (ty, kind)) = (&self.module.types, self.parts_of(key));
        let keys = |ids: &[ConstId]| ids.iter().map(|&id| self.key(id)).collect();
        match kind {
            ConstantKind::Zero => match types[ty] {
                Source::Array(1.., element) | Source::Vector { element, .. } => {
                    vec![Key::Zero(element)]
                }
                _ => (types.fields(ty).iter().flat_map(|it| &it.types).copied().map(Key::Zero))
                    .collect(),
            },
            ConstantKind::Aggregate(members) if !self.is_packed_data(ty, members) => keys(members),
            ConstantKind::Splat(lane) if !self.is_packed_data(ty, &[*lane]) => {
                vec![self.key(*lane)]
            }
            ConstantKind::Expression(shuffle) if shuffle.opcode == Opcode::ShuffleVector => {
                keys(&shuffle.operands[..2])
            }
            ConstantKind::Expression(expression) => keys(&expression.operands),
            ConstantKind::DsoLocalEquivalent(symbol) => {
                let address =
                    crate::read::tree::Constant { ty, kind: ConstantKind::Symbol(*symbol) };
                let index = self.module.constants.get_index_of(&address);
                index.map(|index| Key::Other(ConstId(index as u32))).into_iter().collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether LLVM stores the members as plain bytes.
    fn is_packed_data(&self, ty: TypeId, members: &[ConstId]) -> bool {
        let types = &self.module.types;
        let (Source::Array(_, element) | Source::Vector { element, .. }) = types[ty] else {
            return false;
        };
        matches!(types.scalar_width(element), Some(8 | 16 | 32 | 64))
            && members
                .iter()
                .all(|&id| matches!(self.module.constant(id).kind, ConstantKind::Bits(_)))
    }

    fn materialize(&mut self, key: Key, ty: Type, operands: &[ValueId]) -> Result<ValueId> {
        if let Some(value) = self.attribute_of(key)? {
            return self.literal(value, ty);
        }
        let (source, kind) = self.parts_of(key);
        let state = match kind {
            ConstantKind::Zero if self.module.types[source] == Source::Token => {
                self.state("llvm.mlir.none")?
            }
            ConstantKind::Zero => self.state("llvm.mlir.zero")?,
            ConstantKind::Undef => self.state("llvm.mlir.undef")?,
            ConstantKind::Poison => self.state("llvm.mlir.poison")?,
            ConstantKind::Symbol(symbol) => self.address_of(*symbol)?,
            ConstantKind::DsoLocalEquivalent(symbol) => {
                let mut state = self.state("llvm.dso_local_equivalent")?;
                state.attrs.set("function_name", self.symbol(*symbol)?);
                state
            }
            ConstantKind::BlockAddress(function, label) => {
                let tag = self.block_tag(*function, label).unwrap_or_else(Attr::absent);
                let fields = [("function", self.symbol(*function)?), ("tag", tag)];
                let mut state = self.state("llvm.blockaddress")?;
                state.attrs.set("block_addr", attrs::record("blockaddress", &fields));
                state
            }
            ConstantKind::Expression(expression) => self.expression(expression, operands)?,
            _ => return self.member_by_member(ty, operands),
        };
        Ok(self.insert_value(state, ty))
    }

    fn literal(&mut self, value: Attr, ty: Type) -> Result<ValueId> {
        let mut state = self.state("llvm.mlir.constant")?;
        state.attrs.set("value", value);
        Ok(self.insert_value(state, ty))
    }

    fn expression(&mut self, expression: &Expression, values: &[ValueId]) -> Result<OpState> {
        let operands: Vec<Value> =
            expression.operands.iter().map(|&id| Value::Constant(id)).collect();
        self.computation(expression.opcode, expression.flags, &operands, values)
    }

    /// Inserts each member into an undefined aggregate. A vector with one member is a splat.
    fn member_by_member(&mut self, ty: Type, members: &[ValueId]) -> Result<ValueId> {
        let undefined = self.state("llvm.mlir.undef")?;
        let mut whole = self.insert_value(undefined, ty.clone());
        let count = ty.element_count().map_or(members.len(), |lanes| lanes as usize);
        self.spell_out(count.saturating_sub(members.len()) as u64)?;
        for (position, &member) in (0..).zip(members.iter().cycle().take(count)) {
            let mut state =
                self.state(if ty.is_vector() { "llvm.insertelement" } else { "llvm.insertvalue" })?;
            state.operands.extend([whole, member]);
            if ty.is_vector() {
                state.operands.push(self.literal(Attr::int(position, Type::i32()), Type::i32())?);
            } else {
                state.attrs.set("position", Attr::i64_array(&[position]));
            }
            whole = self.insert_value(state, ty.clone());
        }
        Ok(whole)
    }

    /// The attribute for a number, a string, or an array or vector of numbers.
    pub(super) fn attribute(&mut self, id: ConstId) -> Result<Option<Attr>> {
        self.attribute_of(self.key(id))
    }

    fn attribute_of(&mut self, key: Key) -> Result<Option<Attr>> {
        let (source, kind) = self.parts_of(key);
        if let ConstantKind::String(bytes) = kind {
            return Ok(Some(string(bytes)));
        }
        let ty = self.ty(source)?;
        if let Source::Float(Float::DoubleDouble) = self.module.types[source] {
            return Ok(self.bits_of(key).map(|bits| self.double_double(&bits)));
        }
        if ty.bit_width().is_some() {
            return Ok(self.bits_of(key).map(|bits| Attr::from_bits(bits, &ty)));
        }
        let Some(shaped) = self.dense_type(source) else { return Ok(None) };
        let mut bytes = Vec::new();
        match (kind, shaped.element().and_then(Type::bit_width)) {
            (ConstantKind::Zero, Some(width)) => ApInt::zero(width).append_le_bytes(&mut bytes),
            (ConstantKind::Splat(lane), _) if self.flatten(self.key(*lane), &mut bytes)? => {}
            (ConstantKind::Aggregate(_), _) if self.flatten(key, &mut bytes)? => {}
            _ => return Ok(None),
        }
        Ok(Dense::from_bytes(shaped, bytes).map(|dense| Attr::new(AttrKind::Dense(dense))))
    }

    /// MLIR has no attribute of this format, and writes its value as an `f128`.
    fn double_double(&mut self, bits: &ApInt) -> Attr {
        let half = |low| {
            ApFloat::from_ap_bits(FloatKind::F64, &bits.extract(low, 64)).convert(FloatKind::F128).0
        };
        let (large, small) = (half(0), half(64));
        let sum = if small.is_zero() { large } else { large + small };
        if sum.is_finite() && !small.is_zero() && sum - large != small {
            self.drop_here("the lowest bits of a 'ppc_fp128' constant");
        }
        Attr::ap_float(sum)
    }

    fn bits_of(&self, key: Key) -> Option<ApInt> {
        let (ty, kind) = self.parts_of(key);
        let width = self.module.types.scalar_width(ty)?;
        match kind {
            _ if self.module.types.shape(ty).is_some() => None,
            ConstantKind::Zero => Some(ApInt::zero(width)),
            ConstantKind::Bits(bits) => Some(ApInt::from_u64(width, *bits)),
            ConstantKind::WideBits(bits) => Some(ApInt::from_biguint(width, bits.clone())),
            _ => None,
        }
    }

    /// Arrays of numbers are tensors, and arrays of vectors are vectors.
    fn dense_type(&self, mut id: TypeId) -> Option<Type> {
        let (types, mut shape) = (&self.module.types, Vec::new());
        while let Source::Array(length, element) = types[id] {
            shape.push(i64::try_from(length).ok()?);
            id = element;
        }
        let element = match types.scalar(id) {
            Source::Int(width) => Type::int(*width),
            Source::Float(float) if *float != Float::DoubleDouble => {
                Type::float(float_kind(*float))
            }
            _ => return None,
        };
        match types.shape(id) {
            None => Some(Type::tensor(shape, element)),
            Some((lanes, false)) if !shape.contains(&0) => {
                shape.push(lanes.into());
                Some(Type::vector(shape, element))
            }
            Some(_) => None,
        }
    }

    /// Appends the numbers, and tells whether every member is spelled out as numbers.
    fn flatten(&mut self, key: Key, bytes: &mut Vec<u8>) -> Result<bool> {
        let (ty, kind) = self.parts_of(key);
        let (number, copies) = match kind {
            ConstantKind::String(text) => {
                bytes.extend_from_slice(text);
                return Ok(true);
            }
            ConstantKind::Aggregate(members) => {
                return members
                    .iter()
                    .try_fold(true, |all, &it| Ok(all && self.flatten(self.key(it), bytes)?));
            }
            ConstantKind::Splat(lane) => {
                (self.key(*lane), self.module.types.shape(ty).map_or(1, |it| it.0))
            }
            _ => (key, 1),
        };
        let Some(bits) = self.bits_of(number) else { return Ok(false) };
        // A very wide number counts as several lanes.
        self.spell_out(u64::from(copies) * u64::from(bits.width().div_ceil(128)) - 1)?;
        (0..copies).for_each(|_| bits.append_le_bytes(bytes));
        Ok(true)
    }
}
