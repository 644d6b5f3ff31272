//! The `math` dialect: elementary functions and bit counts.

mod eval;

use crate::arith;
use crate::lanes::{fold_lanes, fold_numbers};
use ir::interpret::Value;
use ir::spec::{Dialect, Hooks};
use ir::{Attr, FloatKind, Fold, OpRef};

pub static DIALECT: Dialect =
    Dialect::new("math", &[include_str!("ops.decl")], &[&arith::DIALECT], bind);

fn bind(hooks: &mut Hooks) {
    hooks.dialect.materialize = Some(arith::materialize);
    eval::bind(hooks);
    // The ops that `mlir-opt` leaves alone stay unfolded, so that the outputs agree.
    for name in ["cbrt", "rsqrt", "fma", "clampf", "fpowi", "sincos"] {
        hooks.op(name).fold(|_, _| None);
    }
    for name in ["isfinite", "isinf", "isnan", "isnormal"] {
        hooks.op(name).fold(fold_numbers);
    }
    for name in ["log", "log2", "log10", "sqrt"] {
        hooks
            .op(name)
            .fold(|op, constants| fold_library_call(op, constants, f64::is_sign_positive));
    }
    hooks
        .op("log1p")
        .fold(|op, constants| fold_library_call(op, constants, |x| (1.0 + x).is_sign_positive()));
    for name in [
        "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cos", "cosh", "erf", "erfc",
        "exp", "exp2", "expm1", "powf", "round", "sin", "sinh", "tan", "tanh", "trunc",
    ] {
        hooks.op(name).fold(|op, constants| fold_library_call(op, constants, |_| true));
    }
}

/// Folds a function of the C library, which has it for `f32` and `f64`.
fn fold_library_call(
    op: OpRef<'_>,
    constants: &[Option<Attr>],
    in_domain: fn(f64) -> bool,
) -> Option<Fold> {
    fold_lanes(op, constants, |operands, _| match operands[0] {
        Value::Float(x) => {
            matches!(x.kind(), FloatKind::F32 | FloatKind::F64) && in_domain(x.to_f64())
        }
        _ => false,
    })
}
