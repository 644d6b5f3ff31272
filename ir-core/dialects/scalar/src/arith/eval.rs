//! What each op computes.

use super::compare::{Predicate, float_predicate_holds};
use super::flags::{broken_flags, overflow_flags};
use crate::lanes::{self, BreaksFlags, Kernel, float, int};
use ir::interpret::{Eval, Flow, Machine, Run, Stop, Value};
use ir::num::Round;
use ir::spec::Hooks;
use ir::{ApFloat, ApInt, FloatKind, OpRef};

const KERNELS: &[(&str, Kernel)] = &[
    ("addi", |_, _, x| int(x[0].int()?.add(x[1].int()?))),
    ("subi", |_, _, x| int(x[0].int()?.sub(x[1].int()?))),
    ("muli", |_, _, x| int(x[0].int()?.mul(x[1].int()?))),
    ("andi", |_, _, x| int(x[0].int()?.and(x[1].int()?))),
    ("ori", |_, _, x| int(x[0].int()?.or(x[1].int()?))),
    ("xori", |_, _, x| int(x[0].int()?.xor(x[1].int()?))),
    ("maxsi", |_, _, x| int(x[0].int()?.smax(x[1].int()?))),
    ("maxui", |_, _, x| int(x[0].int()?.umax(x[1].int()?))),
    ("minsi", |_, _, x| int(x[0].int()?.smin(x[1].int()?))),
    ("minui", |_, _, x| int(x[0].int()?.umin(x[1].int()?))),
    ("divui", |_, _, x| divide(x, ApInt::udiv)),
    ("divsi", |_, _, x| divide(x, ApInt::sdiv)),
    ("ceildivui", |_, _, x| divide(x, ApInt::udiv_ceil)),
    ("ceildivsi", |_, _, x| divide(x, ApInt::sdiv_ceil)),
    ("floordivsi", |_, _, x| divide(x, ApInt::sdiv_floor)),
    ("remui", |_, _, x| divide(x, ApInt::urem)),
    ("remsi", |_, _, x| divide(x, ApInt::srem)),
    ("shli", |_, _, x| shift(x, ApInt::shl)),
    ("shrui", |_, _, x| shift(x, ApInt::lshr)),
    ("shrsi", |_, _, x| shift(x, ApInt::ashr)),
    ("addui_extended", |_, result, x| {
        let (sum, carry) = x[0].int()?.uadd_overflow(x[1].int()?);
        int(if result == 0 { sum } else { ApInt::from_bool(carry) })
    }),
    ("mulsi_extended", |_, half, x| {
        int([ApInt::mul, ApInt::smul_high][half](x[0].int()?, x[1].int()?))
    }),
    ("mului_extended", |_, half, x| {
        int([ApInt::mul, ApInt::umul_high][half](x[0].int()?, x[1].int()?))
    }),
    ("negf", |_, _, x| float(-x[0].float()?)),
    ("addf", |_, _, x| float(x[0].float()? + x[1].float()?)),
    ("subf", |_, _, x| float(x[0].float()? - x[1].float()?)),
    ("mulf", |_, _, x| float(x[0].float()? * x[1].float()?)),
    ("divf", |_, _, x| float(x[0].float()? / x[1].float()?)),
    ("remf", |_, _, x| float(x[0].float()? % x[1].float()?)),
    ("maximumf", |_, _, x| float(x[0].float()?.maximum(x[1].float()?))),
    ("minimumf", |_, _, x| float(x[0].float()?.minimum(x[1].float()?))),
    ("maxnumf", |_, _, x| float(x[0].float()?.max_num(x[1].float()?))),
    ("minnumf", |_, _, x| float(x[0].float()?.min_num(x[1].float()?))),
    ("extui", |op, _, x| int(x[0].int()?.zext(result_width(op)))),
    ("extsi", |op, _, x| int(x[0].int()?.sext(result_width(op)))),
    ("trunci", |op, _, x| int(x[0].int()?.trunc(result_width(op)))),
    ("index_cast", |op, _, x| int(x[0].int()?.sext(result_width(op)))),
    ("index_castui", |op, _, x| int(x[0].int()?.zext(result_width(op)))),
    ("extf", |op, _, x| convert(op, x[0].float()?)),
    ("truncf", |op, _, x| convert(op, x[0].float()?)),
    ("scaling_extf", |op, _, x| {
        let format = result_format(op);
        float(x[0].float()?.convert(format).0 * scale(x[1].float()?, format))
    }),
    ("scaling_truncf", |op, _, x| {
        convert(op, x[0].float()? / scale(x[1].float()?, x[0].float()?.kind()))
    }),
    ("uitofp", |op, _, x| float(ApFloat::from_int(result_format(op), x[0].int()?, false))),
    ("sitofp", |op, _, x| float(ApFloat::from_int(result_format(op), x[0].int()?, true))),
    ("fptoui", |op, _, x| {
        Ok(x[0].float()?.to_int(result_width(op), false).map_or(Value::Poison, Value::Int))
    }),
    ("fptosi", |op, _, x| {
        Ok(x[0].float()?.to_int(result_width(op), true).map_or(Value::Poison, Value::Int))
    }),
    ("bitcast", |op, _, x| {
        let bits =
            x[0].to_bits().ok_or_else(|| Stop::unsupported("its operand is not a number"))?;
        Ok(Value::from_bits(bits, op.result_type(0).element_or_self()))
    }),
    ("cmpi", |op, _, x| Ok(Value::bool(Predicate::of(op).holds(x[0].int()?, x[1].int()?)))),
    ("cmpf", |op, _, x| {
        Ok(Value::bool(float_predicate_holds(op, x[0].float()?.compare(x[1].float()?))))
    }),
];

pub(super) fn bind(hooks: &mut Hooks) {
    lanes::bind(hooks, KERNELS);
    hooks.op("constant").interface(Eval(run_constant));
    hooks.op("select").interface(Eval(select));
    hooks.op("wrapping").interface(BreaksFlags(wraps));
    hooks.op("trunci").interface(BreaksFlags(wraps));
    hooks.op("exact").interface(BreaksFlags(is_inexact));
}

fn result_width(op: OpRef<'_>) -> u32 {
    op.result_type(0).element_or_self().storage_width().unwrap_or(0)
}

fn result_format(op: OpRef<'_>) -> FloatKind {
    op.result_type(0).element_or_self().as_float().unwrap_or(FloatKind::F64)
}

pub(crate) fn divide(operands: &[Value], how: fn(&ApInt, &ApInt) -> Option<ApInt>) -> Run<Value> {
    let (dividend, divisor) = (operands[0].int()?, operands[1].int()?);
    how(dividend, divisor).map(Value::Int).ok_or_else(|| {
        Stop::undefined(if divisor.is_zero() {
            "division by zero"
        } else {
            "signed division overflows"
        })
    })
}

pub(crate) fn shift(operands: &[Value], how: fn(&ApInt, u32) -> ApInt) -> Run<Value> {
    let (value, amount) = (operands[0].int()?, operands[1].int()?.shift_amount());
    Ok(amount.map_or(Value::Poison, |amount| Value::Int(how(value, amount))))
}

/// Combines two scalars as the case `kind` of `AtomicRMWKind` does.
pub(crate) fn reduce(op: OpRef<'_>, kind: &str, old: Value, new: Value) -> Run<Value> {
    let Some(name) = super::reduction_op(kind) else { return Ok(new) };
    match KERNELS.iter().find(|(mnemonic, _)| name.strip_prefix("arith.") == Some(mnemonic)) {
        Some(_) if old.is_poison() || new.is_poison() => Ok(Value::Poison),
        Some((_, kernel)) => kernel(op, 0, &[old, new]),
        None => Err(Stop::unsupported(format!("the reduction '{kind}' is not known"))),
    }
}

fn convert(op: OpRef<'_>, value: ApFloat) -> Run<Value> {
    let round = match op.attr("roundingmode").and_then(|_| op.enum_case("roundingmode")) {
        Some("downward") => Round::TowardNegative,
        Some("upward") => Round::TowardPositive,
        Some("toward_zero") => Round::TowardZero,
        Some("to_nearest_away") => Round::NearestTiesToAway,
        _ => Round::NearestTiesToEven,
    };
    float(value.convert_rounding(result_format(op), round).0)
}

/// Of a scale, only the exponent counts.
fn scale(value: ApFloat, format: FloatKind) -> ApFloat {
    value.abs().convert_rounding(FloatKind::F8E8M0FNU, Round::TowardZero).0.convert(format).0
}

fn wraps(op: OpRef<'_>, operands: &[Value]) -> Run<bool> {
    let flags = overflow_flags(op);
    if flags == 0 {
        return Ok(false);
    }
    let (a, b) = (operands[0].int()?, operands[operands.len() - 1].int()?);
    let (signed, unsigned) = match op.name() {
        "arith.addi" => (a.sadd_overflow(b).1, a.uadd_overflow(b).1),
        "arith.subi" => (a.ssub_overflow(b).1, a.usub_overflow(b).1),
        "arith.muli" => (a.smul_overflow(b).1, a.umul_overflow(b).1),
        "arith.shli" => {
            let amount = b.shift_amount().unwrap_or(0);
            (a.shl(amount).ashr(amount) != *a, a.shl(amount).lshr(amount) != *a)
        }
        _ => (a.significant_bits() > result_width(op), a.active_bits() > result_width(op)),
    };
    Ok(flags & broken_flags(signed, unsigned) != 0)
}

fn is_inexact(op: OpRef<'_>, operands: &[Value]) -> Run<bool> {
    let (a, b) = (operands[0].int()?, operands[1].int()?);
    Ok(op.attr("isExact").is_some()
        && match op.name() {
            "arith.divui" => a.urem(b).is_some_and(|rest| !rest.is_zero()),
            "arith.divsi" => a.srem(b).is_some_and(|rest| !rest.is_zero()),
            _ => b.shift_amount().is_some_and(|amount| a.trailing_zeros() < amount),
        })
}

pub(crate) fn run_constant<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let value = match op.attr("value").map(|attr| (attr, op.body.resources.elements(attr))) {
        Some((_, Some(elements))) => Value::of_elements(&elements)?,
        Some((attr, None)) => Value::of_attr(attr)?,
        None => Value::Poison,
    };
    machine.charge(value.lanes().map_or(0, <[Value]>::len) as u64)?;
    machine.define(op, [value])
}

fn select<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    machine.lanewise(op, |_, x| match &x[0] {
        Value::Poison => Ok(Value::Poison),
        condition => Ok(x[if condition.int()?.is_zero() { 2 } else { 1 }].clone()),
    })
}
