//! How often loops run.

use crate::memref::mixed::{self, Mixed};
use ir::num::ApInt;
use ir::{Body, OpRef};

/// The number of a bound or step, at the width of its type.
fn constant(body: &Body, bound: Mixed) -> Option<ApInt> {
    match bound {
        Mixed::Static(number) => Some(ApInt::from_i64(64, number)),
        Mixed::Dynamic(value) => body.constant(value)?.as_int().cloned(),
    }
}

pub(super) const FORALL_BOUNDS: [(&str, &str); 3] = [
    ("staticLowerBound", "dynamicLowerBound"),
    ("staticUpperBound", "dynamicUpperBound"),
    ("staticStep", "dynamicStep"),
];

/// The lower bound, upper bound and step of each dimension of an `scf.forall` or `scf.parallel`.
pub fn dimensions(op: OpRef<'_>) -> Vec<[Mixed; 3]> {
    let list = |slot: usize| -> Vec<Mixed> {
        let values = op.operand_group(slot);
        match op.is("scf.parallel") {
            true => values.iter().copied().map(Mixed::Dynamic).collect(),
            false => mixed::join(op.ints(FORALL_BOUNDS[slot].0), values),
        }
    };
    list(0)
        .into_iter()
        .zip(list(1))
        .zip(list(2))
        .map(|((lower, upper), step)| [lower, upper, step])
        .collect()
}

/// `upper - lower`, or zero if that is negative, as an unsigned number.
fn distance(body: &Body, lower: Mixed, upper: Mixed, is_signed: bool) -> Option<ApInt> {
    if let (Some(lower), Some(upper)) = (constant(body, lower), constant(body, upper)) {
        let runs = if is_signed { lower.slt(&upper) } else { lower.ult(&upper) };
        return Some(if runs { upper.sub(&lower) } else { ApInt::zero(lower.width()) });
    }
    let (Mixed::Dynamic(lower), Mixed::Dynamic(upper)) = (lower, upper) else { return None };
    let sum = body.defined_by(upper, "arith.addi").filter(|sum| sum.operand(0) == lower)?;
    let no_wrap = if is_signed { 1 } else { 2 };
    let added = constant(body, Mixed::Dynamic(sum.operand(1)))?;
    let added = if is_signed && added.is_negative() { ApInt::zero(added.width()) } else { added };
    (sum.enum_value("overflowFlags")? & no_wrap != 0).then_some(added)
}

/// `None` also for a step that is not positive, which gives the loop no meaning.
pub(super) fn trip_count(
    body: &Body,
    [lower, upper, step]: [Mixed; 3],
    is_signed: bool,
) -> Option<u64> {
    if lower == upper {
        return Some(0);
    }
    let distance = distance(body, lower, upper, is_signed)?;
    if distance.is_zero() {
        return Some(0);
    }
    let step = constant(body, step).filter(|step| !(is_signed && step.is_negative()))?;
    distance.udiv_ceil(&step)?.to_u64()
}

/// How often an `scf.for` runs, if that is known.
pub fn for_trip_count(op: OpRef<'_>) -> Option<u64> {
    let bounds = [0, 1, 2].map(|index| Mixed::Dynamic(op.operand(index)));
    trip_count(op.body, bounds, op.attr("unsignedCmp").is_none())
}

pub(super) fn total_trip_count(op: OpRef<'_>) -> Option<u64> {
    let mut counts = dimensions(op).into_iter().map(|bounds| trip_count(op.body, bounds, true));
    counts.try_fold(1_u64, |total, count| total.checked_mul(count?))
}
