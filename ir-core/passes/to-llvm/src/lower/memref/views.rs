//! Ops that read a descriptor, or make another for the same buffer.

use super::casts::Unranked;
use super::{given, wanted};
use crate::lower::descriptor::{ALIGNED, ALLOCATED, OFFSET, RANK, RANKED, SIZES, STRIDES};
use crate::lower::types::{element_pointer, record};
use crate::lower::{Cx, one};
use dialects_llvm::build::Step;
use dialects_scalar::memref::mixed::{self, Mixed};
use ir::rewrite::Values;
use ir::{DYNAMIC, OpId, Type, ValueId};

pub(super) fn dim(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    let (memref, descriptor, index) = (given(cx, op, 0), operands[0], cx.index_type());
    let Some(shape) = memref.shape() else {
        let ranked = cx.extract(descriptor, RANKED)?;
        let head = cx.target.types.descriptor(element_pointer(&memref)?, 0);
        let offset = cx.address(ranked, head, &[Step::Fixed(0), Step::Fixed(2)]);
        let unit = cx.index(1);
        let distance = cx.binary("llvm.add", unit, operands[1]);
        let address = cx.address(offset, index.clone(), &[Step::By(distance)]);
        return one(cx.load(address, index));
    };
    if let Some(dim) = cx.rw.constant_int(cx.rw.op(op).operand(1))
        && let Some(&size) = usize::try_from(dim).ok().and_then(|dim| shape.get(dim))
    {
        return one(cx.known_or(size, descriptor, &[SIZES, dim])?);
    }
    let (unit, sizes) = (cx.index(1), cx.extract(descriptor, &[SIZES])?);
    let slot = cx.spill(sizes, unit);
    let address = cx.address(slot, cx.type_of(sizes), &[Step::Fixed(0), Step::By(operands[1])]);
    one(cx.load(address, index))
}

pub(super) fn rank(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    one(cx.known_or(given(cx, op, 0).rank().map_or(DYNAMIC, |it| it as i64), operands[0], RANK)?)
}

pub(super) fn aligned_pointer(
    cx: &mut Cx<'_, '_, '_>,
    op: OpId,
    operands: &[ValueId],
) -> Option<Values> {
    let [aligned] = cx.head(&given(cx, op, 0), operands[0], [1])?;
    one(cx.unary("llvm.ptrtoint", aligned, cx.index_type()))
}

pub(super) fn metadata(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    let (memref, base) = (given(cx, op, 0), wanted(cx, op)?);
    let [allocated, aligned] = cx.head(&memref, operands[0], [0, 1])?;
    let mut values = one(cx.static_descriptor(&base, allocated, aligned)?)?;
    values.push(cx.extract(operands[0], OFFSET)?);
    for field in [SIZES, STRIDES] {
        for dim in 0..memref.rank()? as i64 {
            values.push(cx.extract(operands[0], &[field, dim])?);
        }
    }
    Some(values)
}

/// A descriptor for the op's result that has only the pointers of its first operand.
fn same_buffer(cx: &mut Cx<'_, '_, '_>, op: OpId, source: ValueId) -> Option<ValueId> {
    let target = wanted(cx, op)?;
    let empty = cx.empty_descriptor(&target)?;
    let pointers = cx.head(&given(cx, op, 0), source, [0, 1])?;
    Some(cx.with_pointers(empty, pointers))
}

pub(super) fn reinterpret_cast(
    cx: &mut Cx<'_, '_, '_>,
    op: OpId,
    operands: &[ValueId],
) -> Option<Values> {
    let old = cx.rw.op(op);
    let [offsets, sizes, strides] =
        [(1, "static_offsets"), (2, "static_sizes"), (3, "static_strides")]
            .map(|(slot, name)| mixed::join(old.ints(name), &operands[old.operand_range(slot)]));
    let mut whole = same_buffer(cx, op, operands[0])?;
    let mut set = |position: &[i64], entry: Mixed| {
        whole = match entry {
            Mixed::Static(number) => cx.insert_index(whole, position, number),
            Mixed::Dynamic(value) => cx.insert(whole, position, value),
        };
    };
    set(OFFSET, *offsets.first()?);
    for (dim, (size, stride)) in (0..).zip(sizes.into_iter().zip(strides)) {
        set(&[SIZES, dim], size);
        set(&[STRIDES, dim], stride);
    }
    one(whole)
}

fn copy_field(
    cx: &mut Cx<'_, '_, '_>,
    source: ValueId,
    from: &[i64],
    whole: ValueId,
    to: &[i64],
) -> Option<ValueId> {
    let value = cx.extract(source, from)?;
    Some(cx.insert(whole, to, value))
}

pub(super) fn transpose(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    let order = cx.rw.op(op).attr("permutation")?.as_affine_map()?.dim_positions()?;
    if order.is_sorted() {
        return one(operands[0]);
    }
    let mut whole = cx.poison(cx.type_of(operands[0]));
    for field in [ALLOCATED, ALIGNED, OFFSET] {
        whole = copy_field(cx, operands[0], field, whole, field)?;
    }
    for (to, from) in (0..).zip(order) {
        for field in [SIZES, STRIDES] {
            whole = copy_field(cx, operands[0], &[field, from.into()], whole, &[field, to])?;
        }
    }
    one(whole)
}

pub(super) fn view(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    let target = wanted(cx, op)?;
    let (strides, _) = target.strides_and_offset()?;
    let empty = cx.empty_descriptor(&target)?;
    let mut whole = copy_field(cx, operands[0], ALLOCATED, empty, ALLOCATED)?;
    let aligned = cx.extract(operands[0], ALIGNED)?;
    let shifted = cx.address(aligned, Type::i8(), &[Step::By(operands[1])]);
    whole = cx.insert(whole, ALIGNED, shifted);
    whole = cx.insert_index(whole, OFFSET, 0);
    let (mut dynamic_sizes, mut inner) = (operands[2..].iter().copied(), None);
    for (dim, &size) in target.shape()?.iter().enumerate().rev() {
        let size = if size == DYNAMIC { dynamic_sizes.next_back()? } else { cx.index(size) };
        whole = cx.insert(whole, &[SIZES, dim as i64], size);
        let stride = match inner {
            Some((stride, size)) if strides[dim] == DYNAMIC => cx.binary("llvm.mul", stride, size),
            _ => cx.index(strides[dim]),
        };
        whole = cx.insert(whole, &[STRIDES, dim as i64], stride);
        inner = Some((stride, size));
    }
    one(whole)
}

pub(super) fn reshape(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    let (target, list) = (wanted(cx, op)?, given(cx, op, 1));
    let Some((strides, offset)) = target.strides_and_offset() else {
        return reshape_to_unranked(cx, op, operands);
    };
    let (mut whole, entry) = (same_buffer(cx, op, operands[0])?, cx.element_type(&list)?);
    whole = cx.insert_index(whole, OFFSET, offset);
    let mut running = None;
    for (dim, &size) in target.shape()?.iter().enumerate().rev() {
        let stride =
            running.filter(|_| strides[dim] == DYNAMIC).unwrap_or_else(|| cx.index(strides[dim]));
        let mut value = cx.index(if size == DYNAMIC { dim as i64 } else { size });
        if size == DYNAMIC {
            let address = cx.element_address(&list, operands[1], &[value], true)?;
            value = cx.load(address, entry.clone());
            value = cx.resize(value, cx.index_type(), true);
        }
        whole = cx.insert(whole, &[SIZES, dim as i64], value);
        whole = cx.insert(whole, &[STRIDES, dim as i64], stride);
        running = Some(cx.binary("llvm.mul", stride, value));
    }
    one(whole)
}

/// A loop fills in the sizes and strides, the last first.
fn reshape_to_unranked(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    let (source, index) = (given(cx, op, 0), cx.index_type());
    let pointer = element_pointer(&source).filter(|_| cx.may_branch(op))?;
    let entry = cx.element_type(&given(cx, op, 1))?;
    let rank = cx.extract(operands[1], &[SIZES, 0])?;
    let new = Unranked::on_stack(cx, rank)?;
    for (field, value) in (0..).zip(cx.head(&source, operands[0], [0, 1, 2])?) {
        let address = cx.field_address(new.ranked, &pointer, field);
        cx.store(value, address);
    }
    let head = record(vec![pointer.clone(), pointer, index.clone(), index.clone()]);
    let sizes = cx.address(new.ranked, head, &[Step::Fixed(0), Step::Fixed(3)]);
    let strides = cx.address(sizes, index.clone(), &[Step::By(rank)]);
    let (list, unit) = (cx.extract(operands[1], ALIGNED)?, cx.index(1));
    let last = cx.binary("llvm.sub", rank, unit);

    let after = cx.continuation(op)?;
    let test = cx.block_before(after, &[index.clone(), index.clone()])?;
    let step = cx.block_before(after, &[])?;
    cx.jump(test, &[last, unit]);
    let (dim, stride) = (cx.rw.arguments(test)[0], cx.rw.arguments(test)[1]);
    cx.rw.at_end(test);
    let zero = cx.index(0);
    let goes_on = cx.compare("sge", dim, zero)?;
    cx.branch(goes_on, [step, after], &[]);
    cx.rw.at_end(step);
    let address = cx.address(list, entry.clone(), &[Step::By(dim)]);
    let size = cx.load(address, entry);
    let size = cx.resize(size, index.clone(), true);
    for (values, value) in [(sizes, size), (strides, stride)] {
        let address = cx.address(values, index.clone(), &[Step::By(dim)]);
        cx.store(value, address);
    }
    let (next_stride, next) =
        (cx.binary("llvm.mul", stride, size), cx.binary("llvm.sub", dim, unit));
    cx.jump(test, &[next, next_stride]);
    one(new.whole)
}
