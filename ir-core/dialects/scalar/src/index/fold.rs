//! Folds and patterns. A fold must be right whether `index` turns out to have 32 bits or 64.

use crate::arith::Predicate;
use crate::lanes::{compute, is_int, operands_of, uniform_int};
use ir::interpret::Value;
use ir::spec::Hooks;
use ir::types::INDEX_WIDTH;
use ir::{ApInt, Attr, Fold, OpId, OpRef, Rewriter, Type};
use std::cmp::Ordering;

const NARROW_WIDTH: u32 = 32;

pub(super) fn bind(hooks: &mut Hooks) {
    for name in [
        "add",
        "sub",
        "mul",
        "divs",
        "divu",
        "ceildivs",
        "ceildivu",
        "floordivs",
        "rems",
        "remu",
        "maxs",
        "maxu",
        "mins",
        "minu",
        "shl",
        "shrs",
        "shru",
        "and",
        "or",
        "xor",
    ] {
        hooks.op(name).fold(|op, constants| {
            fold_constants(op, constants).or_else(|| identity(op, constants))
        });
    }
    for name in ["constant", "bool.constant"] {
        hooks.op(name).fold(|op, _| op.attr("value").cloned().map(Fold::constant));
    }
    hooks.op("casts").fold(fold_constants);
    hooks.op("castu").fold(fold_constants);
    hooks.op("cmp").fold(fold_cmp).pattern(difference_against_zero);
    hooks.op("associative").pattern(merge_constants);
    hooks.op("division").speculatable(|_| false);
}

fn fold_constants(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    let operands: Vec<ApInt> = constants.iter().map(uniform_int).collect::<Option<_>>()?;
    let [wide, narrow] = [INDEX_WIDTH, NARROW_WIDTH].map(|width| {
        let resize = |value: &ApInt, ty: &Type| {
            if ty.is_index() { value.trunc(width) } else { value.clone() }
        };
        let resized =
            operands.iter().enumerate().map(|(at, value)| resize(value, op.operand_type(at)));
        let result = compute(op, &resized.map(Value::Int).collect::<Vec<_>>())?.to_bits()?;
        Some(resize(&result, op.result_type(0)))
    });
    let (wide, narrow) = (wide?, narrow?);
    (wide.trunc(narrow.width()) == narrow)
        .then(|| Fold::constant(Attr::ap_int(wide, op.result_type(0).clone())))
}

fn identity(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    match (op.name(), uniform_int(&constants[1])?.to_u64()?) {
        ("index.add" | "index.sub", 0) | ("index.mul", 1) => Some(Fold::value(op.operand(0))),
        ("index.mul", 0) => Some(Fold::value(op.operand(1))),
        _ => None,
    }
}

fn fold_cmp(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    let predicate = Predicate::of(op);
    if op.operand(0) == op.operand(1) {
        return Some(Fold::constant(Attr::bool(predicate.accepts(Ordering::Equal))));
    }
    fold_constants(op, constants).or_else(|| {
        let (clamp, bound) = (op.body.defining_op(op.operand(0))?, uniform_int(&constants[1])?);
        let limit = uniform_int(&op.body.constant(*clamp.operands().get(1)?))?;
        let [wide, narrow] = [INDEX_WIDTH, NARROW_WIDTH].map(|width| {
            compare_clamped(predicate, clamp.name(), limit.trunc(width), &bound.trunc(width))
        });
        wide.filter(|_| wide == narrow).map(|answer| Fold::constant(Attr::bool(answer)))
    })
}

/// The answer of `clamp(x, limit) predicate bound`, if it is the same for every `x`.
fn compare_clamped(predicate: Predicate, clamp: &str, limit: ApInt, bound: &ApInt) -> Option<bool> {
    let width = limit.width();
    let (signed, low, high) = match clamp {
        "index.mins" => (true, ApInt::signed_min(width), limit),
        "index.maxs" => (true, limit, ApInt::signed_max(width)),
        "index.minu" => (false, ApInt::zero(width), limit),
        "index.maxu" => (false, limit, ApInt::all_ones(width)),
        _ => return None,
    };
    if predicate.is_equality() {
        let less = if signed { ApInt::slt } else { ApInt::ult };
        return (less(bound, &low) || less(&high, bound)).then_some(predicate == Predicate::Ne);
    }
    // A range that keeps to one sign is in the same order as signed and as unsigned.
    let is_ordered = predicate.is_signed() == signed || low.is_negative() == high.is_negative();
    let answer = predicate.holds(&low, bound);
    (is_ordered && answer == predicate.holds(&high, bound)).then_some(answer)
}

/// `(x + 1) + 2` becomes `x + 3`.
fn merge_constants(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let (spec, second) = (view.spec, view.operand(1));
    let Some((value, first)) = operands_of(view, view.operand(0), view.name()) else {
        return false;
    };
    if rw.constant_int(first).is_none()
        || rw.constant_int(second).is_none()
        || rw.constant(value).is_some()
    {
        return false;
    }
    let merged = rw.create_spec(spec).operands([second, first]).result(Type::index()).folded();
    rw.create_spec(spec).operands([value, merged]).result(Type::index()).replace(op);
    true
}

/// `x - y == 0` becomes `x == y`. An ordering cannot be rewritten so, since the difference may wrap.
fn difference_against_zero(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let found = [(0, 1), (1, 0)].into_iter().find_map(|(difference, zero)| {
        let (x, y) = operands_of(view, view.operand(difference), "index.sub")?;
        is_int(&rw.constant(view.operand(zero)), ApInt::is_zero).then_some(if zero == 1 {
            [x, y]
        } else {
            [y, x]
        })
    });
    let Some(operands) = found.filter(|_| Predicate::of(view).is_equality()) else { return false };
    let predicate = view.attr("pred").cloned();
    rw.create("index.cmp")
        .optional_attr("pred", predicate)
        .operands(operands)
        .result(Type::i1())
        .replace(op);
    true
}
