//! How often loops run.

use ir::num::ApInt;
use ir::{Body, DYNAMIC, OpRef, Rewriter, ValueId};

/// A bound or step of one dimension of a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Static(i64),
    Dynamic(ValueId),
}

impl Bound {
    fn constant(self, body: &Body) -> Option<ApInt> {
        match self {
            Bound::Static(number) => Some(ApInt::from_i64(64, number)),
            Bound::Dynamic(value) => body.constant(value)?.as_int().cloned(),
        }
    }

    /// The bound as a value; a static one becomes a new constant.
    pub fn value(self, rw: &mut Rewriter<'_>) -> ValueId {
        match self {
            Bound::Static(number) => crate::arith::constant_index(rw, number),
            Bound::Dynamic(value) => value,
        }
    }
}

pub(super) const FORALL_BOUNDS: [(&str, &str); 3] = [
    ("staticLowerBound", "dynamicLowerBound"),
    ("staticUpperBound", "dynamicUpperBound"),
    ("staticStep", "dynamicStep"),
];

/// The lower bound, upper bound and step of each dimension of an `scf.forall` or `scf.parallel`.
pub fn dimensions(op: OpRef<'_>) -> Vec<[Bound; 3]> {
    let list =
        |slot: usize| -> Vec<Bound> {
            let mut values = op.operand_group(slot).iter().map(|&value| Bound::Dynamic(value));
            if op.is("scf.parallel") {
                return values.collect();
            }
            let numbers = op.ints(FORALL_BOUNDS[slot].0).iter();
            numbers
                .map_while(|&number| {
                    if number == DYNAMIC { values.next() } else { Some(Bound::Static(number)) }
                })
                .collect()
        };
    list(0)
        .into_iter()
        .zip(list(1))
        .zip(list(2))
        .map(|((lower, upper), step)| [lower, upper, step])
        .collect()
}

/// `upper - lower`, or zero if that is negative, as an unsigned number.
fn distance(body: &Body, lower: Bound, upper: Bound, is_signed: bool) -> Option<ApInt> {
    if let (Some(lower), Some(upper)) = (lower.constant(body), upper.constant(body)) {
        let runs = if is_signed { lower.slt(&upper) } else { lower.ult(&upper) };
        return Some(if runs { upper.sub(&lower) } else { ApInt::zero(lower.width()) });
    }
    let (Bound::Dynamic(lower), Bound::Dynamic(upper)) = (lower, upper) else { return None };
    let sum = body.defined_by(upper, "arith.addi").filter(|sum| sum.operand(0) == lower)?;
    let no_wrap = if is_signed { 1 } else { 2 };
    let added = Bound::Dynamic(sum.operand(1)).constant(body)?;
    let added = if is_signed && added.is_negative() { ApInt::zero(added.width()) } else { added };
    (sum.enum_value("overflowFlags")? & no_wrap != 0).then_some(added)
}

/// `None` also for a step that is not positive, which gives the loop no meaning.
pub(super) fn trip_count(
    body: &Body,
    [lower, upper, step]: [Bound; 3],
    is_signed: bool,
) -> Option<u64> {
    if lower == upper {
        return Some(0);
    }
    let distance = distance(body, lower, upper, is_signed)?;
    if distance.is_zero() {
        return Some(0);
    }
    let step = step.constant(body).filter(|step| !(is_signed && step.is_negative()))?;
    distance.udiv_ceil(&step)?.to_u64()
}

/// How often an `scf.for` runs, if that is known.
pub fn for_trip_count(op: OpRef<'_>) -> Option<u64> {
    let bounds = [0, 1, 2].map(|index| Bound::Dynamic(op.operand(index)));
    trip_count(op.body, bounds, op.attr("unsignedCmp").is_none())
}

pub(super) fn total_trip_count(op: OpRef<'_>) -> Option<u64> {
    let mut counts = dimensions(op).into_iter().map(|bounds| trip_count(op.body, bounds, true));
    counts.try_fold(1_u64, |total, count| total.checked_mul(count?))
}
