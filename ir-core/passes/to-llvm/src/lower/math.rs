//! The ops of the `math` dialect that LLVM has intrinsics for.

use super::arith::flat_result;
use super::elementwise::fast_math;
use super::types::record;
use super::{Cx, Lowering};
use ir::rewrite::Values;
use ir::{Attr, Attrs, OpId, ValueId};

/// Masks of `llvm.is.fpclass`.
const NAN: i32 = 0b11;
const FINITE: i32 = 0b1_1111_1000;

pub(super) fn pattern(name: &str) -> Option<Lowering> {
    Some(match name {
        "absi" => |cx, op, it| defined(cx, op, it, "llvm.intr.abs", "is_int_min_poison"),
        "ctlz" => |cx, op, it| defined(cx, op, it, "llvm.intr.ctlz", "is_zero_poison"),
        "cttz" => |cx, op, it| defined(cx, op, it, "llvm.intr.cttz", "is_zero_poison"),
        "isnan" => |cx, op, operands| classify(cx, op, operands, NAN),
        "isfinite" => |cx, op, operands| classify(cx, op, operands, FINITE),
        "expm1" | "log1p" | "rsqrt" => with_one,
        "sincos" => sine_and_cosine,
        // The intrinsic takes one exponent for all lanes.
        "fpowi" => |cx, op, operands| {
            if cx.rw.op(op).result_type(0).is_vector() {
                return None;
            }
            cx.by_table(op, operands, counterpart)
        },
        _ => {
            counterpart(name)?;
            |cx, op, operands| cx.by_table(op, operands, counterpart)
        }
    })
}

fn counterpart(name: &str) -> Option<&'static str> {
    macro_rules! intrinsics {
        ($($same:literal)*) => {
            match name {
                "absf" => Some("llvm.intr.fabs"),
                "powf" => Some("llvm.intr.pow"),
                "fpowi" => Some("llvm.intr.powi"),
                $($same => Some(concat!("llvm.intr.", $same)),)*
                _ => None,
            }
        };
    }
    intrinsics!(
        "acos" "asin" "atan" "atan2" "ceil" "copysign" "cos" "cosh" "ctpop" "exp" "exp2" "floor" "fma"
        "log" "log10" "log2" "round" "roundeven" "sin" "sinh" "sqrt" "tan" "tanh" "trunc"
    )
}

/// An intrinsic whose `flag` would make one input poison.
fn defined(
    cx: &mut Cx<'_, '_, '_>,
    op: OpId,
    operands: &[ValueId],
    name: &str,
    flag: &str,
) -> Option<Values> {
    cx.with_attrs(op, operands, name, &Attrs::new().with(flag, Attr::bool(false)))
}

fn classify(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId], mask: i32) -> Option<Values> {
    cx.require_computable(op)?;
    cx.with_attrs(op, operands, "llvm.intr.is.fpclass", &Attrs::new().with("bit", Attr::i32(mask)))
}

/// `exp(x) - 1`, `log(1 + x)` and `1 / sqrt(x)`.
fn with_one(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    cx.require_computable(op)?;
    let (name, flags) = (cx.rw.op(op).spec.name.as_str(), fast_math(cx.rw.op(op)));
    if name == "math.log1p" && cx.target.settings.exact_log1p {
        return None;
    }
    cx.by_rows(op, operands, |cx, row, ty| {
        let unit = cx.uniform(Attr::float(1.0, ty.element_or_self().clone()), &ty)?;
        let mut apply =
            |name, operands: &[ValueId]| cx.start(name, operands).attrs(flags.clone()).value();
        Some(match name {
            "math.expm1" => {
                let power = apply("llvm.intr.exp", row);
                apply("llvm.fsub", &[power, unit])
            }
            "math.log1p" => {
                let sum = apply("llvm.fadd", &[unit, row[0]]);
                apply("llvm.intr.log", &[sum])
            }
            _ => {
                let root = apply("llvm.intr.sqrt", row);
                apply("llvm.fdiv", &[unit, root])
            }
        })
    })
}

fn sine_and_cosine(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    cx.require_computable(op)?;
    let (ty, flags) = (record(vec![flat_result(cx, op)?; 2]), fast_math(cx.rw.op(op)));
    let both = cx.rw.create("llvm.intr.sincos").operands(operands).result(ty).attrs(flags).value();
    cx.fields(both, 2)
}
