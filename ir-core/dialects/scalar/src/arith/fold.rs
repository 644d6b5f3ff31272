//! Folds of arithmetic and of `select`. Each tries its identities, and then constant operands.

use super::compare::Predicate;
use super::flags::{FastMath, NO_SIGNED_WRAP, NO_UNSIGNED_WRAP, overflow_flags};
use crate::lanes::{
    fold_constants, fold_lanes, fold_numbers, is_int, map_lanes, operands_of, uniform_float,
    uniform_int,
};
use crate::ub;
use ir::interpret::Value;
use ir::rewrite::{Constants, Folded};
use ir::spec::Hooks;
use ir::{ApFloat, ApInt, Attr, Fold, OpRef, ValueId};

pub(super) fn bind(hooks: &mut Hooks) {
    macro_rules! identities {
        ($($name:literal => $rule:expr,)*) => {$(
            hooks.op($name).fold(|op, constants| {
                let rule: fn(OpRef<'_>, Constants<'_>) -> Option<Fold> = $rule;
                rule(op, constants).or_else(|| fold_constants(op, constants))
            });
        )*};
    }
    identities! {
        "addi" => addi,
        "subi" => subi,
        "muli" => |op, c| absorbing(op, c, ApInt::is_zero).or_else(|| neutral(op, c, ApInt::is_one)),
        "divui" => |op, c| neutral(op, c, ApInt::is_one).or_else(|| cancel_factor(op, NO_UNSIGNED_WRAP)),
        "divsi" => |op, c| neutral(op, c, ApInt::is_one).or_else(|| cancel_factor(op, NO_SIGNED_WRAP)),
        "ceildivui" => |op, c| neutral(op, c, ApInt::is_one),
        "floordivsi" => |op, c| neutral(op, c, ApInt::is_one),
        "remui" => remainder,
        "remsi" => remainder,
        "andi" => andi,
        "ori" => ori,
        "xori" => xori,
        "maxsi" => |op, c| extreme(op, c, ApInt::is_signed_max, ApInt::is_signed_min),
        "minsi" => |op, c| extreme(op, c, ApInt::is_signed_min, ApInt::is_signed_max),
        "maxui" => |op, c| extreme(op, c, ApInt::is_all_ones, ApInt::is_zero),
        "minui" => |op, c| extreme(op, c, ApInt::is_zero, ApInt::is_all_ones),
        "addui_extended" => |op, c| is_int(&c[1], ApInt::is_zero).then(|| lhs_and_zero(op))?,
        "mulsi_extended" => wide_product_by_zero,
        "mului_extended" => |op, c| {
            wide_product_by_zero(op, c).or_else(|| is_int(&c[1], ApInt::is_one).then(|| lhs_and_zero(op))?)
        },
        "negf" => |op, _| Some(Fold::value(op.body.defined_by(op.operand(0), "arith.negf")?.operand(0))),
        "addf" => |op, c| float_neutral(op, c, ApFloat::is_neg_zero),
        "subf" => |op, c| float_neutral(op, c, ApFloat::is_pos_zero),
        "mulf" => mulf,
        "divf" => |op, c| float_neutral(op, c, ApFloat::is_one),
        "maximumf" => |op, c| same(op).or_else(|| float_neutral(op, c, |x| x.is_infinite() && x.is_negative())),
        "minimumf" => |op, c| same(op).or_else(|| float_neutral(op, c, |x| x.is_infinite() && !x.is_negative())),
        "maxnumf" => |op, c| same(op).or_else(|| float_neutral(op, c, ApFloat::is_nan)),
        "minnumf" => |op, c| same(op).or_else(|| float_neutral(op, c, ApFloat::is_nan)),
    }
    hooks.op("constant").fold(|op, _| op.attr("value").cloned().map(Fold::constant));
    for shift in ["shli", "shrui", "shrsi"] {
        hooks
            .op(shift)
            .fold(|op, c| neutral(op, c, ApInt::is_zero).or_else(|| fold_numbers(op, c)));
    }
    hooks.op("ceildivsi").fold(ceildivsi);
    hooks.op("select").fold(select);
    hooks.op("scaling_extf").fold(|_, _| None);
    hooks.op("scaling_truncf").fold(|_, _| None);
    hooks.op("unsigned_division").speculatable(|op| divisor_is(op, |n| !n.is_zero()));
    hooks
        .op("signed_division")
        .speculatable(|op| divisor_is(op, |n| !n.is_zero() && !n.is_all_ones()));
}

fn divisor_is(op: OpRef<'_>, test: fn(&ApInt) -> bool) -> bool {
    is_int(&op.body.constant(op.operand(1)), test)
}

/// `x op c` is `x`.
fn neutral(op: OpRef<'_>, constants: Constants<'_>, test: fn(&ApInt) -> bool) -> Option<Fold> {
    is_int(&constants[1], test).then(|| Fold::value(op.operand(0)))
}

fn float_neutral(
    op: OpRef<'_>,
    constants: Constants<'_>,
    test: fn(ApFloat) -> bool,
) -> Option<Fold> {
    uniform_float(&constants[1]).is_some_and(test).then(|| Fold::value(op.operand(0)))
}

/// `x op c` is `c`.
fn absorbing(op: OpRef<'_>, constants: Constants<'_>, test: fn(&ApInt) -> bool) -> Option<Fold> {
    is_int(&constants[1], test).then(|| Fold::value(op.operand(1)))
}

/// `x op x` is `x`.
fn same(op: OpRef<'_>) -> Option<Fold> {
    (op.operand(0) == op.operand(1)).then(|| Fold::value(op.operand(0)))
}

fn zero(op: OpRef<'_>) -> Option<Fold> {
    Attr::zero(op.result_type(0)).map(Fold::constant)
}

/// Of a pair that holds `known`, the other.
fn other((left, right): (ValueId, ValueId), known: ValueId) -> Option<Fold> {
    if right == known {
        Some(Fold::value(left))
    } else {
        (left == known).then(|| Fold::value(right))
    }
}

fn both_orders(op: OpRef<'_>) -> [(ValueId, ValueId); 2] {
    [(op.operand(0), op.operand(1)), (op.operand(1), op.operand(0))]
}

fn addi(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    // (a - b) + b is a.
    let cancel = |(difference, addend)| {
        let (minuend, subtrahend) = operands_of(op, difference, "arith.subi")?;
        (subtrahend == addend).then(|| Fold::value(minuend))
    };
    neutral(op, constants, ApInt::is_zero).or_else(|| both_orders(op).into_iter().find_map(cancel))
}

fn subi(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    same(op)
        .and_then(|_| zero(op))
        .or_else(|| neutral(op, constants, ApInt::is_zero))
        .or_else(|| other(operands_of(op, op.operand(0), "arith.addi")?, op.operand(1)))
}

/// `(a * b) / b` is `a`, if the product cannot wrap.
fn cancel_factor(op: OpRef<'_>, flag: u64) -> Option<Fold> {
    let product = op.body.defined_by(op.operand(0), "arith.muli")?;
    (overflow_flags(product) & flag != 0)
        .then(|| other((product.operand(0), product.operand(1)), op.operand(1)))?
}

/// As in `mlir-opt`, a quotient that involves the least integer is left alone.
fn ceildivsi(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    let is_plain = |lane: &[Value], _: &Value| {
        lane[0].int().is_ok_and(ApInt::is_zero)
            || !lane.iter().flat_map(Value::int).any(ApInt::is_signed_min)
    };
    neutral(op, constants, ApInt::is_one).or_else(|| fold_lanes(op, constants, is_plain))
}

fn remainder(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    is_int(&constants[1], ApInt::is_one).then(|| zero(op))?
}

/// If one operand is the other with all bits flipped, the constant that flips them.
fn complement_mask(op: OpRef<'_>) -> Option<ValueId> {
    both_orders(op).into_iter().find_map(|(plain, flipped)| {
        let (value, mask) = operands_of(op, flipped, "arith.xori")?;
        (value == plain && is_int(&op.body.constant(mask), ApInt::is_all_ones)).then_some(mask)
    })
}

fn andi(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    // (a & b) & b is a & b.
    let repeated = |(inner, again)| {
        other(operands_of(op, inner, "arith.andi")?, again).map(|_| Fold::value(inner))
    };
    absorbing(op, constants, ApInt::is_zero)
        .or_else(|| neutral(op, constants, ApInt::is_all_ones))
        .or_else(|| complement_mask(op).and_then(|_| zero(op)))
        .or_else(|| both_orders(op).into_iter().find_map(repeated))
}

fn ori(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    neutral(op, constants, ApInt::is_zero)
        .or_else(|| {
            absorbing(op, constants, ApInt::is_all_ones)
                .and(constants[1].clone().map(Fold::constant))
        })
        .or_else(|| complement_mask(op).map(Fold::value))
}

fn xori(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    let cancel = |(inner, again)| other(operands_of(op, inner, "arith.xori")?, again);
    neutral(op, constants, ApInt::is_zero)
        .or_else(|| same(op).and_then(|_| zero(op)))
        .or_else(|| both_orders(op).into_iter().find_map(cancel))
}

fn extreme(
    op: OpRef<'_>,
    constants: Constants<'_>,
    always_wins: fn(&ApInt) -> bool,
    never_wins: fn(&ApInt) -> bool,
) -> Option<Fold> {
    same(op)
        .or_else(|| absorbing(op, constants, always_wins))
        .or_else(|| neutral(op, constants, never_wins))
}

fn lhs_and_zero(op: OpRef<'_>) -> Option<Fold> {
    Some(Fold::several([
        Folded::Value(op.operand(0)),
        Folded::Constant(Attr::zero(op.result_type(1))?),
    ]))
}

fn wide_product_by_zero(_: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    let zero = constants[1].clone().filter(|_| is_int(&constants[1], ApInt::is_zero))?;
    Some(Fold::several([Folded::Constant(zero.clone()), Folded::Constant(zero)]))
}

fn mulf(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    let zero_absorbs = FastMath::of(op).has(FastMath::NO_NANS | FastMath::NO_SIGNED_ZEROS);
    if zero_absorbs && uniform_float(&constants[1]).is_some_and(ApFloat::is_zero) {
        return Some(Fold::value(op.operand(1)));
    }
    float_neutral(op, constants, ApFloat::is_one)
}

fn select(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    let &[condition, if_true, if_false] = op.operands() else { return None };
    if if_true == if_false {
        return Some(Fold::value(if_true));
    }
    if let Some(choice) = uniform_int(&constants[0]) {
        return Some(Fold::value(if choice.is_zero() { if_false } else { if_true }));
    }
    if let Some(poison) =
        constants[1..].iter().position(|it| it.as_ref().is_some_and(ub::is_poison))
    {
        return Some(Fold::value([if_false, if_true][poison]));
    }
    if op.result_type(0).is_int(1)
        && is_int(&constants[1], ApInt::is_one)
        && is_int(&constants[2], ApInt::is_zero)
    {
        return Some(Fold::value(condition));
    }
    // Between two values that were just compared, equality makes the choice moot.
    if let Some(test) = op.body.defined_by(condition, "arith.cmpi")
        && both_orders(test).contains(&(if_true, if_false))
    {
        match Predicate::of(test) {
            Predicate::Eq => return Some(Fold::value(if_false)),
            Predicate::Ne => return Some(Fold::value(if_true)),
            _ => {}
        }
    }
    let operands: Vec<&Attr> = constants.iter().map(Option::as_ref).collect::<Option<_>>()?;
    let pick = |x: &[Value]| Some(x[1 + usize::from(x[0].int().ok()?.is_zero())].clone());
    map_lanes(&operands, op.result_type(0), pick).map(Fold::constant)
}
