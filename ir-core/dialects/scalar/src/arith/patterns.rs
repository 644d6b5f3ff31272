//! Canonicalization of arithmetic and of `select`.

use super::build::{cmpi, constant, constant_int, not};
use super::compare::Predicate;
use super::flags::{OVERFLOW, broken_flags, overflow_attr, overflow_flags};
use crate::lanes::{is_int, operands_of};
use ir::spec::Hooks;
use ir::{ApInt, Attr, Body, OpId, OpRef, Rewriter, ValueId};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("addi").pattern(merge_constant_terms).pattern(addition_of_negation);
    hooks.op("subi").pattern(merge_constant_terms).pattern(difference_less_its_minuend);
    hooks.op("muli").pattern(merge_constant_factors);
    hooks.op("addui_extended").pattern(|rw, op| drop_second_result(rw, op, "arith.addi"));
    hooks.op("wide_product").pattern(|rw, op| drop_second_result(rw, op, "arith.muli"));
    hooks.op("mulsi_extended").pattern(signed_product_by_one);
    hooks.op("xori").pattern(negated_comparison);
    for name in ["andi", "ori", "xori"] {
        hooks.op(name).pattern(bitwise_of_extensions);
    }
    hooks.op("mulf").pattern(cancel_negations);
    hooks.op("divf").pattern(cancel_negations);
    hooks
        .op("select")
        .pattern(select_of_select)
        .pattern(select_on_negation)
        .pattern(select_of_zero_and_one);
}

fn scalar_constant(body: &Body, value: ValueId) -> Option<ApInt> {
    body.constant(value)?.as_int().cloned()
}

/// Replaces `op` with the binary op `name` of the same type.
fn replace_binary(
    rw: &mut Rewriter<'_>,
    op: OpId,
    name: &str,
    operands: [ValueId; 2],
    flags: u64,
) -> bool {
    let ty = rw.op(op).result_type(0).clone();
    rw.create(name).operands(operands).attr(OVERFLOW, overflow_attr(flags)).result(ty).replace(op);
    true
}

/// An `addi` or `subi` of a value and a constant, either of which may be the one subtracted.
struct Offset {
    value: ValueId,
    subtracts_value: bool,
    constant: ApInt,
    subtracts_constant: bool,
}

impl Offset {
    fn of(op: OpRef<'_>) -> Option<Offset> {
        let subtracts = op.is("arith.subi");
        if !subtracts && !op.is("arith.addi") {
            return None;
        }
        let (lhs, rhs) = (op.operand(0), op.operand(1));
        if let Some(constant) = scalar_constant(op.body, rhs) {
            return Some(Offset {
                value: lhs,
                subtracts_value: false,
                constant,
                subtracts_constant: subtracts,
            });
        }
        let constant = scalar_constant(op.body, lhs).filter(|_| subtracts)?;
        Some(Offset { value: rhs, subtracts_value: true, constant, subtracts_constant: false })
    }
}

/// `(x + 1) - 3` becomes `x + -2`, and likewise for every other placement of the two constants.
fn merge_constant_terms(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let Some(outer) = Offset::of(rw.op(op)) else { return false };
    let Some(inner_op) = rw.defining_op(outer.value) else { return false };
    let Some(inner) = Offset::of(inner_op) else { return false };
    let (first, second) = (&inner.constant, &outer.constant);
    let subtracts_first = inner.subtracts_constant != outer.subtracts_value;
    let difference = |a: &ApInt, b: &ApInt| (a.ssub_overflow(b), a.usub_overflow(b).1);
    let ((merged, signed), unsigned) = match (subtracts_first, outer.subtracts_constant) {
        (true, false) => difference(second, first),
        (false, true) => difference(first, second),
        _ => (first.sadd_overflow(second), first.uadd_overflow(second).1),
    };
    // A promise of no overflow carries over only if the merged constant is exact.
    let flags =
        overflow_flags(rw.op(op)) & overflow_flags(inner_op) & !broken_flags(signed, unsigned);
    let merged = Attr::ap_int(merged, rw.ty(inner.value).clone());
    let merged = constant(rw, merged);
    if inner.subtracts_value != outer.subtracts_value {
        return replace_binary(rw, op, "arith.subi", [merged, inner.value], flags);
    }
    let name =
        if subtracts_first && outer.subtracts_constant { "arith.subi" } else { "arith.addi" };
    replace_binary(rw, op, name, [inner.value, merged], flags)
}

/// `(x * 2) * 3` becomes `x * 6`.
fn merge_constant_factors(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let outer = rw.op(op);
    let Some(inner) = rw.defined_by(outer.operand(0), "arith.muli") else { return false };
    let [Some(first), Some(second)] = [inner, outer].map(|it| scalar_constant(rw, it.operand(1)))
    else {
        return false;
    };
    let (merged, signed) = first.smul_overflow(&second);
    let broken = broken_flags(signed, first.umul_overflow(&second).1);
    let (value, flags) =
        (inner.operand(0), overflow_flags(outer) & overflow_flags(inner) & !broken);
    let merged = Attr::ap_int(merged, rw.ty(value).clone());
    let merged = constant(rw, merged);
    replace_binary(rw, op, "arith.muli", [value, merged], flags)
}

/// `x + y * -1` becomes `x - y`.
fn addition_of_negation(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let found = [(0, 1), (1, 0)].into_iter().find_map(|(kept, negated)| {
        let (value, factor) = operands_of(view, view.operand(negated), "arith.muli")?;
        is_int(&rw.constant(factor), ApInt::is_all_ones).then(|| [view.operand(kept), value])
    });
    found.is_some_and(|operands| replace_binary(rw, op, "arith.subi", operands, 0))
}

/// `(a - b) - a` becomes `0 - b`.
fn difference_less_its_minuend(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let outer = rw.op(op);
    let inner = rw
        .defined_by(outer.operand(0), "arith.subi")
        .filter(|it| it.operand(0) == outer.operand(1));
    let Some((inner, zero)) = inner.and_then(|it| Some((it, Attr::zero(it.result_type(0))?)))
    else {
        return false;
    };
    let (subtrahend, flags) = (inner.operand(1), overflow_flags(outer) & overflow_flags(inner));
    let zero = constant(rw, zero);
    replace_binary(rw, op, "arith.subi", [zero, subtrahend], flags)
}

/// An extended op whose carry or high half is unused becomes the plain op `name`.
fn drop_second_result(rw: &mut Rewriter<'_>, op: OpId, name: &str) -> bool {
    if rw.is_used(rw.op(op).result(1)) {
        return false;
    }
    let (operands, low) = (rw.operands_of(op), rw.op(op).result(0));
    let ty = rw.ty(low).clone();
    let plain = rw.create(name).operands(operands).result(ty).value();
    rw.replace_all_uses(low, plain);
    rw.erase_op(op);
    true
}

/// The full signed product of `x` and 1 is `x` with its sign.
fn signed_product_by_one(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let (value, ty) = (rw.op(op).operand(0), rw.op(op).result_type(0).clone());
    let can_extend = ty.element_or_self().bit_width().is_some_and(|width| width > 1);
    if !can_extend || !is_int(&rw.constant(rw.op(op).operand(1)), ApInt::is_one) {
        return false;
    }
    let zero = constant_int(rw, 0, &ty);
    let is_negative = cmpi(rw, Predicate::Slt, value, zero);
    let high = rw.create("arith.extsi").operand(is_negative).result(ty).value();
    rw.replace_op(op, &[value, high]);
    true
}

/// The scalar condition that `value` negates.
pub(crate) fn negated(body: &Body, value: ValueId) -> Option<ValueId> {
    let xor = body.defined_by(value, "arith.xori")?;
    body.constant(xor.operand(1))?.as_bool()?.then(|| xor.operand(0))
}

/// `!(a < b)` becomes `a >= b`.
fn negated_comparison(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let test =
        negated(rw, rw.op(op).result(0)).and_then(|value| rw.defined_by(value, "arith.cmpi"));
    let Some(test) = test else { return false };
    let (predicate, lhs, rhs) = (Predicate::of(test).inverted(), test.operand(0), test.operand(1));
    let inverse = cmpi(rw, predicate, lhs, rhs);
    rw.replace_op(op, &[inverse]);
    true
}

/// The extension that both operands come from, and its two sources, if those have one type.
pub(super) fn extended_alike(op: OpRef<'_>) -> Option<(&'static str, ValueId, ValueId)> {
    ["arith.extui", "arith.extsi"].into_iter().find_map(|name| {
        let source = |side| op.body.defined_by(op.operand(side), name).map(|it| it.operand(0));
        let (lhs, rhs) = (source(0)?, source(1)?);
        (op.body.ty(lhs) == op.body.ty(rhs)).then_some((name, lhs, rhs))
    })
}

/// `ext(a) & ext(b)` becomes `ext(a & b)`.
fn bitwise_of_extensions(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let Some((extension, lhs, rhs)) = extended_alike(rw.op(op)) else { return false };
    let (spec, narrow, wide) =
        (rw.op(op).spec, rw.ty(lhs).clone(), rw.op(op).result_type(0).clone());
    let combined = rw.create_spec(spec).operands([lhs, rhs]).result(narrow).value();
    rw.create(extension).operand(combined).result(wide).replace(op);
    true
}

/// `-a * -b` becomes `a * b`.
fn cancel_negations(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let source = |side| rw.defined_by(view.operand(side), "arith.negf").map(|it| it.operand(0));
    let (Some(lhs), Some(rhs)) = (source(0), source(1)) else { return false };
    let (spec, flags, ty) =
        (view.spec, view.attr("fastmath").cloned(), view.result_type(0).clone());
    rw.create_spec(spec)
        .operands([lhs, rhs])
        .optional_attr("fastmath", flags)
        .result(ty)
        .replace(op);
    true
}

fn replace_select(rw: &mut Rewriter<'_>, op: OpId, operands: &[ValueId]) -> bool {
    let ty = rw.op(op).result_type(0).clone();
    rw.create("arith.select").operands(operands).result(ty).replace(op);
    true
}

/// `c ? a : (c ? b : d)` becomes `c ? a : d`.
fn select_of_select(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let mut operands = rw.operands_of(op);
    let found = [2, 1].into_iter().find_map(|arm| {
        let inner = rw.defined_by(operands[arm], "arith.select").filter(|it| it.id != op)?;
        (inner.operand(0) == operands[0]).then(|| (arm, inner.operand(arm)))
    });
    let Some((arm, value)) = found else { return false };
    operands[arm] = value;
    replace_select(rw, op, &operands)
}

/// `!c ? a : b` becomes `c ? b : a`.
fn select_on_negation(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let operands = rw.operands_of(op);
    negated(rw, operands[0])
        .is_some_and(|plain| replace_select(rw, op, &[plain, operands[2], operands[1]]))
}

/// `c ? 1 : 0` becomes `extui(c)`, and `c ? 0 : 1` the same of `!c`.
fn select_of_zero_and_one(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let (operands, ty) = (rw.operands_of(op), rw.op(op).result_type(0).clone());
    let arm = |side: usize| scalar_constant(rw, operands[side]).and_then(|value| value.to_u64());
    let chosen = match (arm(1), arm(2)) {
        _ if !ty.is_signless() => return false,
        (Some(1), Some(0)) => operands[0],
        (Some(0), Some(1)) => not(rw, operands[0]),
        _ => return false,
    };
    let value = if ty.is_int(1) {
        chosen
    } else {
        rw.create("arith.extui").operand(chosen).result(ty).value()
    };
    rw.replace_op(op, &[value]);
    true
}
