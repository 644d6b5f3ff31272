//! Canonicalization of the ops that take and replace slices.

use super::casts::{is_as_precise, joined_sizes, more_precise};
use super::tensor_like;
use dialects_scalar::memref::mixed::{self, Mixed};
use dialects_scalar::memref::shape::{self, cast, replace_with_cast, sizes};
use dialects_scalar::memref::slice::{self, Slice};
use ir::spec::Hooks;
use ir::{DYNAMIC, OpId, OpRef, Rewriter, Type, ValueId};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("extract_slice").pattern(extract_constants).pattern(extract_of_cast);
    hooks.op("cast").pattern(cast_of_extract);
    hooks
        .op("Insertion")
        .pattern(insert_constants)
        .pattern(insert_of_casts)
        .pattern(crate::linalg::insert_pad_into_fill);
}

/// The type that the `part` of `op` has when its sizes are those of `slice`.
fn part_type(op: OpRef<'_>, part: &Type, slice: &Slice) -> Option<Type> {
    let dropped = slice::dropped_dims(op.ints("static_sizes"), sizes(part))?;
    Some(tensor_like(part, slice::kept(&mixed::entries(&slice.sizes), &dropped)))
}

/// `slice` with the sizes that the type of its `part` has as `sharper`.
fn with_part_sizes(op: OpRef<'_>, part: &Type, sharper: &[i64]) -> Option<Slice> {
    let (mut slice, dropped) =
        (Slice::of(op), slice::dropped_dims(op.ints("static_sizes"), sizes(part))?);
    let kept = slice.sizes.iter_mut().zip(dropped).filter(|(_, is_dropped)| !is_dropped);
    for ((size, _), &known) in kept.zip(sharper).filter(|(_, known)| **known != DYNAMIC) {
        *size = Mixed::Static(known);
    }
    Some(slice)
}

/// Replaces `op` with a cast of the slice that `extract` would give with these operands.
fn replace_extract(
    rw: &mut Rewriter<'_>,
    op: OpId,
    extract: OpId,
    source: ValueId,
    slice: &Slice,
) -> bool {
    let ty = part_type(rw.op(extract), rw.op(extract).result_type(0), slice);
    let Some(ty) = ty.filter(|_| slice.bounds_fault(sizes(rw.ty(source))).is_none()) else {
        return false;
    };
    let new = slice.add_to(rw.create("tensor.extract_slice").group([source])).result(ty).value();
    replace_with_cast(rw, op, new)
}

fn extract_constants(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let (source, mut slice) = (rw.op(op).operand(0), Slice::of(rw.op(op)));
    slice.fold_constants(rw) && replace_extract(rw, op, op, source, &slice)
}

fn has_constant_operand(op: OpRef<'_>) -> bool {
    op.operands().iter().any(|&operand| op.body.constant_int(operand).is_some())
}

fn extract_of_cast(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let Some(source) = more_precise(rw, view.operand(0)).filter(|_| !has_constant_operand(view))
    else {
        return false;
    };
    let slice = Slice::of(view);
    replace_extract(rw, op, op, source, &slice)
}

/// Gives a slice the sizes that a cast of it states.
fn cast_of_extract(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let (from, to) = (view.operand_type(0), view.result_type(0));
    let extract = rw
        .defined_by(view.operand(0), "tensor.extract_slice")
        .filter(|_| from != to && is_as_precise(to, from));
    let Some((extract, slice)) =
        extract.and_then(|it| Some((it, with_part_sizes(it, from, sizes(to))?)))
    else {
        return false;
    };
    let (extract, source) = (extract.id, extract.operand(0));
    replace_extract(rw, op, extract, source, &slice)
}

fn replace_insert(
    rw: &mut Rewriter<'_>,
    op: OpId,
    part: ValueId,
    whole: ValueId,
    slice: &Slice,
) -> bool {
    let view = rw.op(op);
    let ty = part_type(view, view.operand_type(0), slice)
        .filter(|ty| shape::may_have_same_shape(ty, rw.ty(part)));
    let Some(ty) = ty.filter(|_| slice.bounds_fault(sizes(rw.ty(whole))).is_none()) else {
        return false;
    };
    let (spec, results) = (view.spec, vec![rw.ty(whole).clone(); view.results().len()]);
    // Nothing but insertions may stand in an `scf.forall.in_parallel`.
    let outside = view.parent().filter(|_| results.is_empty()).map_or(op, |parent| parent.id);
    let point = rw.point_before(outside);
    let part = rw.with_point(point, |rw| cast(rw, part, &ty));
    match slice.add_to(rw.create_spec(spec).group([part]).group([whole])).results(results).values()
        [..]
    {
        [new] => _ = replace_with_cast(rw, op, new),
        _ => rw.erase_op(op),
    }
    true
}

fn insert_constants(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let (part, whole, mut slice) =
        (rw.op(op).operand(0), rw.op(op).operand(1), Slice::of(rw.op(op)));
    slice.fold_constants(rw) && replace_insert(rw, op, part, whole, &slice)
}

fn insert_of_casts(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let [part, whole] = [0, 1].map(|index| more_precise(rw, view.operand(index)));
    if has_constant_operand(view) || part.or(whole).is_none() {
        return false;
    }
    let (part, whole) = (part.unwrap_or(view.operand(0)), whole.unwrap_or(view.operand(1)));
    let known = joined_sizes(sizes(rw.ty(part)), sizes(view.operand_type(0)));
    with_part_sizes(view, view.operand_type(0), &known)
        .is_some_and(|slice| replace_insert(rw, op, part, whole, &slice))
}
