//! Buffers on the heap, on the stack and in globals.

use super::{given, wanted};
use crate::lower::descriptor::{OFFSET, POINTER_BYTES, SIZES, STRIDES};
use crate::lower::types::{arrays, element_pointer};
use crate::lower::{Cx, done, one};
use dialects_llvm::build::Step;
use dialects_llvm::{attrs, types as llvm};
use ir::rewrite::Values;
use ir::{Attr, Attrs, DYNAMIC, OpId, Type, ValueId};

/// What `aligned_alloc` is asked for at least.
const LEAST_ALIGNMENT: u64 = 16;

/// The allocated pointer of a global, so that freeing it fails at once.
const NOT_ALLOCATED: i64 = 0xdead_beef;

/// A new buffer, whose rows follow each other.
struct Buffer {
    ty: Type,
    element: Type,
    pointer: Type,
    sizes: Vec<ValueId>,
    strides: Vec<ValueId>,
    count: ValueId,
}

impl Buffer {
    fn of(cx: &mut Cx<'_, '_, '_>, op: OpId, dynamic_sizes: &[ValueId]) -> Option<Buffer> {
        let ty = wanted(cx, op).filter(|ty| ty.layout().is_none())?;
        let (shape, mut dynamic_sizes) = (ty.shape()?, dynamic_sizes.iter().copied());
        let size =
            |&size: &i64| if size == DYNAMIC { dynamic_sizes.next() } else { Some(cx.index(size)) };
        let sizes: Vec<ValueId> = shape.iter().map(size).collect::<Option<_>>()?;
        let (mut known, mut count, mut strides) = (Some(1i64), cx.index(1), sizes.clone());
        for dim in (0..shape.len()).rev() {
            strides[dim] = count;
            let is_first = known == Some(1);
            known =
                known.filter(|_| shape[dim] != DYNAMIC).and_then(|it| it.checked_mul(shape[dim]));
            count = match known {
                _ if is_first => sizes[dim],
                None => cx.binary("llvm.mul", count, sizes[dim]),
                Some(number) => cx.index(number),
            };
        }
        let (element, pointer) = (cx.element_type(&ty)?, element_pointer(&ty)?);
        Some(Buffer { ty, element, pointer, sizes, strides, count })
    }

    fn bytes(&self, cx: &mut Cx<'_, '_, '_>) -> ValueId {
        cx.size_of(self.element.clone(), Step::By(self.count))
    }

    fn descriptor(&self, cx: &mut Cx<'_, '_, '_>, pointers: [ValueId; 2]) -> Option<Values> {
        let empty = cx.empty_descriptor(&self.ty)?;
        let mut whole = cx.with_pointers(empty, pointers);
        whole = cx.insert_index(whole, OFFSET, 0);
        for (field, values) in [(SIZES, &self.sizes), (STRIDES, &self.strides)] {
            for (dim, &value) in (0..).zip(values) {
                whole = cx.insert(whole, &[field, dim], value);
            }
        }
        one(whole)
    }
}

fn library_name(cx: &Cx<'_, '_, '_>, name: &'static str) -> &'static str {
    match name {
        _ if !cx.target.settings.generic_functions => name,
        "malloc" => "_mlir_memref_to_llvm_alloc",
        "aligned_alloc" => "_mlir_memref_to_llvm_aligned_alloc",
        _ => "_mlir_memref_to_llvm_free",
    }
}

fn allocate(
    cx: &mut Cx<'_, '_, '_>,
    op: OpId,
    name: &'static str,
    operands: &[ValueId],
    ty: &Type,
) -> Option<ValueId> {
    let memory = cx.call_library(op, library_name(cx, name), operands, Some(cx.pointer_type()))?;
    Some(cx.in_space(memory[0], ty.clone()))
}

fn round_up(cx: &mut Cx<'_, '_, '_>, value: ValueId, alignment: ValueId) -> ValueId {
    let unit = cx.index(1);
    let slack = cx.binary("llvm.sub", alignment, unit);
    let bumped = cx.binary("llvm.add", value, slack);
    let excess = cx.binary("llvm.urem", bumped, alignment);
    cx.binary("llvm.sub", bumped, excess)
}

pub(super) fn alloc(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    let buffer = Buffer::of(cx, op, operands)?;
    let bytes = buffer.bytes(cx);
    if cx.target.settings.aligned_alloc {
        return aligned_alloc(cx, op, &buffer, bytes);
    }
    let element = buffer.ty.element()?;
    let alignment = match cx.rw.op(op).int("alignment") {
        Some(alignment) => cx.index(alignment),
        None if element.is_signless() || element.is_index() || element.is_float() => {
            let memory = allocate(cx, op, "malloc", &[bytes], &buffer.pointer)?;
            return buffer.descriptor(cx, [memory; 2]);
        }
        None => cx.size_of(buffer.element.clone(), Step::Fixed(1)),
    };
    let padded = cx.binary("llvm.add", bytes, alignment);
    let memory = allocate(cx, op, "malloc", &[padded], &buffer.pointer)?;
    let number = cx.unary("llvm.ptrtoint", memory, cx.index_type());
    let number = round_up(cx, number, alignment);
    let aligned = cx.unary("llvm.inttoptr", number, buffer.pointer.clone());
    buffer.descriptor(cx, [memory, aligned])
}

/// The size of a converted type under the default data layout, without padding between fields.
fn static_bytes(ty: &Type) -> Option<u64> {
    if let Some((length, element)) = llvm::as_array(ty) {
        return static_bytes(element)?.checked_mul(length);
    }
    if let Some(parts) = llvm::as_struct(ty) {
        return parts.fields?.iter().try_fold(0u64, |sum, it| sum.checked_add(static_bytes(it)?));
    }
    match (ty.element(), ty.bit_width()) {
        (Some(lane), _) => {
            let lanes = u64::try_from(ty.element_count()?).ok()?.checked_next_power_of_two()?;
            static_bytes(lane)?.checked_mul(lanes)
        }
        (None, Some(width)) => Some(width.div_ceil(8).into()),
        (None, None) => llvm::is_pointer(ty).then_some(POINTER_BYTES as u64),
    }
}

fn aligned_alloc(
    cx: &mut Cx<'_, '_, '_>,
    op: OpId,
    buffer: &Buffer,
    mut bytes: ValueId,
) -> Option<Values> {
    let element_bytes = static_bytes(&buffer.element)?;
    let alignment = match cx.rw.op(op).int("alignment") {
        Some(alignment) => alignment as u64,
        None => element_bytes.checked_next_power_of_two()?.max(LEAST_ALIGNMENT),
    };
    let sizes = buffer.ty.shape()?.iter().filter_map(|&size| u64::try_from(size).ok());
    let divisor = sizes.fold(element_bytes, u64::wrapping_mul);
    let value = cx.index(alignment as i64);
    if !divisor.is_multiple_of(alignment) {
        bytes = round_up(cx, bytes, value);
    }
    let memory = allocate(cx, op, "aligned_alloc", &[value, bytes], &buffer.pointer)?;
    buffer.descriptor(cx, [memory; 2])
}

pub(super) fn dealloc(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    let [memory] = cx.head(&given(cx, op, 0), operands[0], [0])?;
    let memory = cx.in_space(memory, cx.pointer_type());
    cx.call_library(op, library_name(cx, "free"), &[memory], None)
}

pub(super) fn alloca(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    let (buffer, attrs) = (Buffer::of(cx, op, operands)?, cx.attrs_named(op, &["alignment"]));
    let alloca = cx.rw.create("llvm.alloca").operand(buffer.count).result(&buffer.pointer);
    let memory =
        alloca.attrs(attrs).attr("elem_type", Attr::of_type(buffer.element.clone())).value();
    buffer.descriptor(cx, [memory; 2])
}

/// The body goes between a save of the stack pointer and its restoration.
pub(super) fn scope(cx: &mut Cx<'_, '_, '_>, op: OpId, _: &[ValueId]) -> Option<Values> {
    let types = cx.convert_types(&cx.rw.op(op).result_types())?;
    let (region, body) = (cx.rw.op(op).parent_region()?, cx.rw.op(op).entry_block(0)?);
    let last = cx.rw.last_op(body).filter(|&it| cx.rw.op(it).is("memref.alloca_scope.return"))?;
    let mut after = cx.continuation(op)?;
    if !types.is_empty() {
        let join = cx.block_before(after, &types)?;
        cx.in_block(join, |cx| cx.jump(after, &[]));
        after = join;
    }
    cx.rw.insert_block(body, region, Some(after));
    let saved = cx.save_stack();
    cx.jump(body, &[]);
    let values = cx.operands(&cx.rw.operands_of(last))?;
    cx.rw.at(last);
    cx.restore_stack(saved);
    cx.jump(after, &values);
    cx.replace(last, &[]);
    Some(cx.rw.arguments(after).into())
}

fn storage_type(cx: &mut Cx<'_, '_, '_>, memref: &Type) -> Option<Type> {
    cx.target.types.convert(memref).filter(|_| memref.layout().is_none())?;
    arrays(memref.shape()?, cx.element_type(memref)?)
}

/// The attributes of an external llvm global for a `memref.global` with these.
pub(in crate::lower) fn global_declaration(
    cx: &mut Cx<'_, '_, '_>,
    global: &Attrs,
) -> Option<Attrs> {
    let memref = global.get("type")?.as_type()?;
    let space = llvm::address_space(&element_pointer(memref)?)?;
    let attrs = Attrs::new()
        .with("global_type", Attr::of_type(storage_type(cx, memref)?))
        .with("addr_space", Attr::i32(i32::try_from(space).ok()?))
        .with("linkage", attrs::linkage("external")?);
    Some(attrs)
}

pub(super) fn global(cx: &mut Cx<'_, '_, '_>, op: OpId, _: &[ValueId]) -> Option<Values> {
    let old = cx.rw.op(op).attrs().clone();
    let mut new = global_declaration(cx, &old)?;
    new.extend(cx.attrs_named(op, &["sym_name", "constant", "alignment"]));
    if old.get("sym_visibility").and_then(Attr::as_str).is_some_and(|it| it != "public") {
        new.set("linkage", attrs::linkage("private")?);
    }
    let (ty, value) = (new.get("global_type")?.as_type()?.clone(), old.get("initial_value"));
    if let Some(value) = value.filter(|value| !value.is_unit()) {
        let is_scalar = old.get("type")?.as_type()?.rank() == Some(0);
        new.set(
            "value",
            value.splat_value().filter(|_| is_scalar).unwrap_or_else(|| value.clone()),
        );
    }
    let made = cx.rw.create("llvm.mlir.global").attrs(new).empty_region().build();
    if value.is_some_and(Attr::is_unit) {
        cx.rw.create_block(cx.rw.op(made).region(0), None, &[]);
        let undefined = cx.rw.create("llvm.mlir.undef").result(ty).value();
        cx.leave(&[undefined]);
    }
    done()
}

pub(super) fn get_global(cx: &mut Cx<'_, '_, '_>, op: OpId, _: &[ValueId]) -> Option<Values> {
    let (buffer, name) = (Buffer::of(cx, op, &[])?, cx.rw.op(op).attr("name")?.clone());
    let (storage, name) = (storage_type(cx, &buffer.ty)?, name.as_flat_symbol()?);
    if let Some(global) = cx.lookup(op, name) {
        cx.import(op, &global)?;
    }
    // Unused, but mlir-opt's output has it.
    buffer.bytes(cx);
    let global = cx.address_of(name, buffer.pointer.clone());
    let first = cx.address(global, storage, &vec![Step::Fixed(0); buffer.sizes.len() + 1]);
    let marker = cx.index(NOT_ALLOCATED);
    let marker = cx.unary("llvm.inttoptr", marker, buffer.pointer.clone());
    buffer.descriptor(cx, [marker, first])
}
