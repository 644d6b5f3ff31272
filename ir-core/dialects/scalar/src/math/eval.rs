//! What each op computes. Functions come from the C library, as in `mlir-opt`, so that the last
//! digit agrees; `libm` has those that Rust does not take from there.

use crate::lanes::{self, Kernel, float, int};
use ir::interpret::{Run, Stop, Value};
use ir::num::Round;
use ir::spec::Hooks;
use ir::{ApFloat, ApInt};

const KERNELS: &[(&str, Kernel)] = &[
    ("acos", |_, _, x| native(&x[0], f32::acos, f64::acos)),
    ("acosh", |_, _, x| native(&x[0], libm::acoshf, libm::acosh)),
    ("asin", |_, _, x| native(&x[0], f32::asin, f64::asin)),
    ("asinh", |_, _, x| native(&x[0], libm::asinhf, libm::asinh)),
    ("atan", |_, _, x| native(&x[0], f32::atan, f64::atan)),
    ("atanh", |_, _, x| native(&x[0], libm::atanhf, libm::atanh)),
    ("cbrt", |_, _, x| native(&x[0], f32::cbrt, f64::cbrt)),
    ("cos", |_, _, x| native(&x[0], f32::cos, f64::cos)),
    ("cosh", |_, _, x| native(&x[0], f32::cosh, f64::cosh)),
    ("erf", |_, _, x| native(&x[0], libm::erff, libm::erf)),
    ("erfc", |_, _, x| native(&x[0], libm::erfcf, libm::erfc)),
    ("exp", |_, _, x| native(&x[0], f32::exp, f64::exp)),
    ("exp2", |_, _, x| native(&x[0], f32::exp2, f64::exp2)),
    ("expm1", |_, _, x| native(&x[0], f32::exp_m1, f64::exp_m1)),
    ("log", |_, _, x| native(&x[0], f32::ln, f64::ln)),
    ("log10", |_, _, x| native(&x[0], f32::log10, f64::log10)),
    ("log1p", |_, _, x| native(&x[0], f32::ln_1p, f64::ln_1p)),
    ("log2", |_, _, x| native(&x[0], f32::log2, f64::log2)),
    ("rsqrt", |_, _, x| native(&x[0], |x| x.sqrt().recip(), |x| x.sqrt().recip())),
    ("sin", |_, _, x| native(&x[0], f32::sin, f64::sin)),
    ("sinh", |_, _, x| native(&x[0], f32::sinh, f64::sinh)),
    ("sqrt", |_, _, x| native(&x[0], f32::sqrt, f64::sqrt)),
    ("tan", |_, _, x| native(&x[0], f32::tan, f64::tan)),
    ("tanh", |_, _, x| native(&x[0], f32::tanh, f64::tanh)),
    ("sincos", |_, result, x| {
        native(&x[0], [f32::sin, f32::cos][result], [f64::sin, f64::cos][result])
    }),
    ("atan2", |_, _, x| native_pair(x, f32::atan2, f64::atan2)),
    ("powf", |_, _, x| native_pair(x, f32::powf, f64::powf)),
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

/// Formats narrower than `f32` are computed in it.
fn native(operand: &Value, single: impl Fn(f32) -> f32, double: impl Fn(f64) -> f64) -> Run<Value> {
    let (kind, value) = operand.float().map(|operand| (operand.kind(), operand.to_f64()))?;
    match kind.width() {
        ..=32 => float(ApFloat::from_f32(single(value as f32)).convert(kind).0),
        64 => float(ApFloat::from_f64(kind, double(value))),
        _ => Err(Stop::unsupported(format!("it is not available for {}", kind.name()))),
    }
}

fn native_pair(
    operands: &[Value],
    single: fn(f32, f32) -> f32,
    double: fn(f64, f64) -> f64,
) -> Run<Value> {
    let second = operands[1].float()?.to_f64();
    native(&operands[0], |first| single(first, second as f32), |first| double(first, second))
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
