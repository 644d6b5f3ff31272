//! What each op computes. Sums and products are exact to the format; functions run in `f64`.

use crate::lanes::{self, Kernel, float};
use ir::interpret::{Eval, Run, Stop, Value};
use ir::spec::Hooks;
use ir::{ApFloat, OpRef};
use num_complex::Complex64;
use std::rc::Rc;

const KERNELS: &[(&str, Kernel)] = &[
    ("create", |_, _, x| complex([x[0].float()?, x[1].float()?])),
    ("re", |_, _, x| float(x[0].complex()?[0])),
    ("im", |_, _, x| float(x[0].complex()?[1])),
    ("neg", |_, _, x| complex(x[0].complex()?.map(|part| -part))),
    ("conj", |_, _, x| x[0].complex().and_then(|[a, b]| complex([a, -b]))),
    ("add", |_, _, x| exactly(x, |[a, b], [c, d]| [a + c, b + d])),
    ("sub", |_, _, x| exactly(x, |[a, b], [c, d]| [a - c, b - d])),
    ("mul", |_, _, x| exactly(x, |[a, b], [c, d]| [a * c - b * d, a * d + b * c])),
    ("eq", |_, _, x| are_equal(x).map(Value::bool)),
    ("neq", |_, _, x| are_equal(x).map(|equal| Value::bool(!equal))),
    ("abs", |_, _, x| float(rounded(&x[0], wide(&x[0])?.norm())?)),
    ("angle", |_, _, x| float(rounded(&x[0], wide(&x[0])?.arg())?)),
    ("sign", |_, _, x| unary(x, |z| if z.norm() == 0.0 { z } else { z.unscale(z.norm()) })),
    ("cos", |_, _, x| unary(x, Complex64::cos)),
    ("sin", |_, _, x| unary(x, Complex64::sin)),
    ("tan", |_, _, x| unary(x, Complex64::tan)),
    ("tanh", |_, _, x| unary(x, Complex64::tanh)),
    ("exp", |_, _, x| unary(x, Complex64::exp)),
    ("log", |_, _, x| unary(x, Complex64::ln)),
    ("sqrt", |_, _, x| unary(x, Complex64::sqrt)),
    ("rsqrt", |_, _, x| unary(x, |z| z.sqrt().finv())),
    ("expm1", |_, _, x| {
        unary(x, |z| {
            let real = z.re.exp_m1() * z.im.cos() - 2.0 * (z.im / 2.0).sin().powi(2);
            Complex64::new(real, z.re.exp() * z.im.sin())
        })
    }),
    ("log1p", |_, _, x| {
        unary(x, |z| {
            Complex64::new((z.re * (2.0 + z.re) + z.im * z.im).ln_1p() / 2.0, (z + 1.0).arg())
        })
    }),
    ("div", |_, _, x| wide(&x[1]).and_then(|w| unary(x, |z| divide(z, w)))),
    ("pow", |_, _, x| wide(&x[1]).and_then(|w| unary(x, |z| z.powc(w)))),
    ("powi", |_, _, x| {
        let exponent = x[1].int()?.to_i64().and_then(|exponent| i32::try_from(exponent).ok());
        let exponent = exponent.ok_or_else(|| Stop::unsupported("the exponent exceeds 32 bits"))?;
        unary(x, |z| z.powi(exponent))
    }),
    ("atan2", |_, _, x| {
        let (w, i) = (wide(&x[1])?, Complex64::i());
        unary(x, |z| -i * ((w + i * z) / (w * w + z * z).sqrt()).ln())
    }),
    ("bitcast", |op, _, x| bitcast(op, &x[0])),
];

pub(super) fn bind(hooks: &mut Hooks) {
    lanes::bind_runs(hooks, KERNELS);
    hooks.op("constant").interface(Eval(crate::arith::run_constant));
}

fn complex(parts: [ApFloat; 2]) -> Run<Value> {
    Ok(Value::Complex(Rc::new(parts)))
}

fn exactly(
    operands: &[Value],
    combine: fn([ApFloat; 2], [ApFloat; 2]) -> [ApFloat; 2],
) -> Run<Value> {
    complex(combine(operands[0].complex()?, operands[1].complex()?))
}

fn are_equal(operands: &[Value]) -> Run<bool> {
    let mut pairs = operands[0].complex()?.into_iter().zip(operands[1].complex()?);
    Ok(pairs.all(|(a, b)| a.compare(b).is_some_and(|order| order.is_eq())))
}

fn wide(value: &Value) -> Run<Complex64> {
    let [real, imaginary] = value.complex()?;
    if real.kind().width() > 64 {
        return Err(Stop::unsupported(format!("it is not available for {}", real.kind().name())));
    }
    Ok(Complex64::new(real.to_f64(), imaginary.to_f64()))
}

/// `value` in the format of the parts of `like`.
fn rounded(like: &Value, value: f64) -> Run<ApFloat> {
    Ok(ApFloat::from_f64(like.complex()?[0].kind(), value))
}

fn unary(operands: &[Value], function: impl Fn(Complex64) -> Complex64) -> Run<Value> {
    let result = function(wide(&operands[0])?);
    complex([rounded(&operands[0], result.re)?, rounded(&operands[0], result.im)?])
}

/// Scales by the divisor's larger part first, so that no square overflows.
fn divide(dividend: Complex64, divisor: Complex64) -> Complex64 {
    let scale = divisor.re.abs().max(divisor.im.abs());
    if scale == 0.0 {
        dividend.unscale(scale)
    } else {
        dividend.unscale(scale) / divisor.unscale(scale)
    }
}

/// The real part takes the low bits.
fn bitcast(op: OpRef<'_>, value: &Value) -> Run<Value> {
    let bits = match value.to_bits() {
        Some(bits) => bits,
        None => value
            .complex()
            .map(|[real, imaginary]| imaginary.to_ap_bits().concat(&real.to_ap_bits()))?,
    };
    match op.result_type(0).as_complex().map(ir::Type::as_float) {
        None => Ok(Value::from_bits(bits, op.result_type(0))),
        Some(Some(kind)) => {
            complex([0, kind.width()].map(|low| ApFloat::from_ap_bits(kind, &bits.lshr(low))))
        }
        Some(None) => Err(Stop::unsupported("complex integers have no value here")),
    }
}
