//! What each op computes. Functions run in `f64` through `libm`, which is the same on every machine.

use crate::lanes::{self, Kernel, float, int};
use ir::interpret::{Run, Stop, Value};
use ir::num::Round;
use ir::spec::Hooks;
use ir::{ApFloat, ApInt};

const KERNELS: &[(&str, Kernel)] = &[
    ("acos", |_, _, x| through_f64(&x[0], libm::acos)),
    ("acosh", |_, _, x| through_f64(&x[0], libm::acosh)),
    ("asin", |_, _, x| through_f64(&x[0], libm::asin)),
    ("asinh", |_, _, x| through_f64(&x[0], libm::asinh)),
    ("atan", |_, _, x| through_f64(&x[0], libm::atan)),
    ("atanh", |_, _, x| through_f64(&x[0], libm::atanh)),
    ("cbrt", |_, _, x| through_f64(&x[0], libm::cbrt)),
    ("cos", |_, _, x| through_f64(&x[0], libm::cos)),
    ("cosh", |_, _, x| through_f64(&x[0], libm::cosh)),
    ("erf", |_, _, x| through_f64(&x[0], libm::erf)),
    ("erfc", |_, _, x| through_f64(&x[0], libm::erfc)),
    ("exp", |_, _, x| through_f64(&x[0], libm::exp)),
    ("exp2", |_, _, x| through_f64(&x[0], libm::exp2)),
    ("expm1", |_, _, x| through_f64(&x[0], libm::expm1)),
    ("log", |_, _, x| through_f64(&x[0], libm::log)),
    ("log10", |_, _, x| through_f64(&x[0], libm::log10)),
    ("log1p", |_, _, x| through_f64(&x[0], libm::log1p)),
    ("log2", |_, _, x| through_f64(&x[0], libm::log2)),
    ("rsqrt", |_, _, x| through_f64(&x[0], |x| 1.0 / x.sqrt())),
    ("sin", |_, _, x| through_f64(&x[0], libm::sin)),
    ("sinh", |_, _, x| through_f64(&x[0], libm::sinh)),
    ("sqrt", |_, _, x| through_f64(&x[0], f64::sqrt)),
    ("tan", |_, _, x| through_f64(&x[0], libm::tan)),
    ("tanh", |_, _, x| through_f64(&x[0], libm::tanh)),
    ("sincos", |_, result, x| through_f64(&x[0], [libm::sin, libm::cos][result])),
    ("atan2", |_, _, x| {
        x[1].float().and_then(|b| through_f64(&x[0], |a| libm::atan2(a, b.to_f64())))
    }),
    ("powf", |_, _, x| x[1].float().and_then(|b| through_f64(&x[0], |a| libm::pow(a, b.to_f64())))),
    ("fpowi", |_, _, x| float(float_power(x[0].float()?, x[1].int()?))),
    ("absf", |_, _, x| float(x[0].float()?.abs())),
    ("copysign", |_, _, x| float(x[0].float()?.copy_sign(x[1].float()?))),
    ("ceil", |_, _, x| float(x[0].float()?.round_to_integral(Round::TowardPositive))),
    ("floor", |_, _, x| float(x[0].float()?.round_to_integral(Round::TowardNegative))),
    ("trunc", |_, _, x| float(x[0].float()?.round_to_integral(Round::TowardZero))),
    ("round", |_, _, x| float(x[0].float()?.round_to_integral(Round::NearestTiesToAway))),
    ("roundeven", |_, _, x| float(x[0].float()?.round_to_integral(Round::NearestTiesToEven))),
    ("fma", |_, _, x| float(x[0].float()?.mul_add(x[1].float()?, x[2].float()?))),
    ("clampf", |_, _, x| clamp(x[0].float()?, x[1].float()?, x[2].float()?)),
    ("isfinite", |_, _, x| Ok(Value::bool(x[0].float()?.is_finite()))),
    ("isinf", |_, _, x| Ok(Value::bool(x[0].float()?.is_infinite()))),
    ("isnan", |_, _, x| Ok(Value::bool(x[0].float()?.is_nan()))),
    ("isnormal", |_, _, x| Ok(Value::bool(x[0].float()?.is_normal()))),
    ("absi", |_, _, x| int(x[0].int()?.abs())),
    ("ctlz", |_, _, x| count(x[0].int()?, ApInt::leading_zeros)),
    ("cttz", |_, _, x| count(x[0].int()?, ApInt::trailing_zeros)),
    ("ctpop", |_, _, x| count(x[0].int()?, ApInt::count_ones)),
    ("ipowi", |_, _, x| integer_power(x[0].int()?, x[1].int()?)),
];

/// Integer powers take time that is cubic in the width.
const MAX_POWER_WIDTH: u32 = 4096;

pub(super) fn bind(hooks: &mut Hooks) {
    lanes::bind(hooks, KERNELS);
}

fn through_f64(operand: &Value, function: impl Fn(f64) -> f64) -> Run<Value> {
    let operand = operand.float()?;
    if operand.kind().width() > 64 {
        return Err(Stop::unsupported(format!(
            "it is not available for {}",
            operand.kind().name()
        )));
    }
    let result = function(operand.to_f64());
    // The sign of a NaN from hardware varies by machine.
    float(if result.is_nan() {
        ApFloat::nan(operand.kind())
    } else {
        ApFloat::from_f64(operand.kind(), result)
    })
}

fn clamp(value: ApFloat, min: ApFloat, max: ApFloat) -> Run<Value> {
    match min.compare(max) {
        Some(std::cmp::Ordering::Greater) => Ok(Value::Poison),
        _ => float(value.minimum(max).maximum(min)),
    }
}

fn count(value: &ApInt, how: fn(&ApInt) -> u32) -> Run<Value> {
    int(ApInt::from_u64(value.width(), how(value).into()))
}

fn float_power(mut base: ApFloat, exponent: &ApInt) -> ApFloat {
    let (one, magnitude) = (ApFloat::one(base.kind()), exponent.abs());
    let mut power = one;
    for position in 0..magnitude.active_bits() {
        if magnitude.bit(position) {
            power = power * base;
        }
        base = base * base;
    }
    if exponent.is_negative() { one / power } else { power }
}

fn integer_power(base: &ApInt, exponent: &ApInt) -> Run<Value> {
    if base.width() > MAX_POWER_WIDTH {
        return Err(Stop::limit(format!("of {MAX_POWER_WIDTH} bits for integer powers")));
    }
    match base.abs().to_u64() {
        Some(0) if exponent.is_negative() => Ok(Value::Poison),
        Some(2..) | None if exponent.is_negative() => int(ApInt::zero(base.width())),
        _ => int(base.pow(exponent)),
    }
}
