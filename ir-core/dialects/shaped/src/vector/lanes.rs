//! What folds and patterns know of the lanes of a vector.

use super::shape::{Dim, dims, is_broadcastable, lane_count};
use dialects_scalar::memref::shape::sizes;
use dialects_scalar::ub;
use ir::{Attr, Body, Fold, OpRef, Type, ValueId};

/// No fold lists more lanes than this one by one.
const MAX_LISTED: i64 = 1 << 16;

/// How far a fold looks back along a chain of insertions.
pub(super) const MAX_CHAIN: usize = 1024;

/// The number of lanes, if it is fixed and they can be listed.
pub(super) fn listed_count(ty: &Type) -> Option<i64> {
    Some(lane_count(ty)).filter(|&count| count <= MAX_LISTED && !ty.is_scalable())
}

/// The row-major number of the first lane at `position`, which may leave out trailing dimensions.
pub(super) fn linear(position: &[i64], shape: &[i64]) -> i64 {
    let indices = position.iter().chain(std::iter::repeat(&0));
    shape
        .iter()
        .zip(indices)
        .fold(0, |lane: i64, (&size, &index)| lane.saturating_mul(size).saturating_add(index))
}

pub(super) fn position_of(mut lane: i64, shape: &[i64]) -> Vec<i64> {
    let mut position = vec![0; shape.len()];
    for (index, &size) in position.iter_mut().zip(shape).rev() {
        (*index, lane) = (lane % size.max(1), lane / size.max(1));
    }
    position
}

/// Adds `offsets` to the leading indices.
pub(super) fn shifted(mut position: Vec<i64>, offsets: &[i64]) -> Vec<i64> {
    position.iter_mut().zip(offsets).for_each(|(index, offset)| *index += offset);
    position
}

/// False for an insertion whose part has other sizes than its place, which passes the verifier as in MLIR.
pub(super) fn fits_its_place(op: OpRef<'_>) -> bool {
    !op.is("vector.insert") || dims(op.result_type(0)).ends_with(&dims(op.operand_type(0)))
}

/// The position of an insertion or extraction, if it is all numbers and not poison.
pub(super) fn fixed_position(op: OpRef<'_>) -> Option<&[i64]> {
    let position = op.ints("static_position");
    (position.iter().all(|&index| index >= 0) && fits_its_place(op)).then_some(position)
}

/// The result of `op`, if the constant has the same value, or poison, in all lanes.
pub(super) fn uniform(op: OpRef<'_>, constant: &Attr) -> Option<Fold> {
    if ub::is_poison(constant) {
        return Some(Fold::constant(constant.clone()));
    }
    let is_number = constant.as_int().is_some() || constant.as_float().is_some();
    let scalar = if is_number { constant.clone() } else { constant.splat_value()? };
    let ty = op.result_type(0);
    Some(Fold::constant(if ty.is_vector() { Attr::splat(ty, scalar)? } else { scalar }))
}

/// The constant result of `op`, from the value of each lane.
pub(super) fn tabulate(op: OpRef<'_>, lane: impl Fn(i64) -> Option<Attr>) -> Option<Fold> {
    let ty = op.result_type(0);
    if !ty.is_vector() {
        return lane(0).map(Fold::constant);
    }
    let lanes: Vec<Attr> = (0..listed_count(ty)?).map(lane).collect::<Option<_>>()?;
    Attr::dense(ty.clone(), &lanes).map(Fold::constant)
}

/// What `value` repeats, by a broadcast or by a shape cast that only adds leading dimensions.
pub(super) fn repeated(body: &Body, value: ValueId) -> Option<ValueId> {
    let maker = body.defining_op(value)?;
    let repeats = maker.is("vector.broadcast")
        || (maker.is("vector.shape_cast")
            && sizes(body.ty(value)).ends_with(sizes(maker.operand_type(0)))
            && is_broadcastable(maker.operand_type(0), body.ty(value)));
    repeats.then(|| maker.operand(0))
}

/// The scalar that is in all lanes of `value`.
pub(super) fn repeated_scalar(body: &Body, value: ValueId) -> Option<ValueId> {
    repeated(body, value).filter(|&source| !body.ty(source).is_vector())
}

/// Whether a transposition moves only dimensions of size 1.
pub(super) fn keeps_order(transpose: OpRef<'_>) -> bool {
    let dims = dims(transpose.operand_type(0));
    let order = transpose.ints("permutation").iter();
    order.filter(|&&dim| dims.get(dim as usize) != Some(&Dim::UNIT)).is_sorted()
}

/// The value of all lanes of a mask, if they are known to be alike.
pub(super) fn uniform_mask(body: &Body, mask: ValueId) -> Option<bool> {
    if let Some(constant) = body.constant(mask) {
        return constant.splat_value()?.as_bool();
    }
    let maker = body.defining_op(mask)?;
    match maker.name() {
        "vector.constant_mask" => uniform_bounds(maker),
        "vector.create_mask" => {
            let is_empty = |&bound: &ValueId| body.constant_int(bound).is_some_and(|it| it <= 0);
            maker.operands().iter().any(is_empty).then_some(false)
        }
        _ => None,
    }
}

/// As [`uniform_mask`], for a `vector.constant_mask`.
pub(super) fn uniform_bounds(op: OpRef<'_>) -> Option<bool> {
    let (bounds, shape) = (op.ints("mask_dim_sizes"), sizes(op.result_type(0)));
    if bounds.contains(&0) {
        Some(false)
    } else {
        (shape.is_empty() || bounds == shape).then_some(true)
    }
}

pub(super) fn is_masked(op: OpRef<'_>) -> bool {
    op.parent().is_some_and(|parent| parent.is("vector.mask"))
}
