//! The `complex` dialect. A number is a struct of its real and imaginary part.

use super::elementwise::fast_math;
use super::types::is_computable;
use super::{Cx, Lowering, arith, one};
use ir::rewrite::Values;
use ir::{OpId, ValueId};

pub(super) fn pattern(name: &str) -> Option<Lowering> {
    Some(match name {
        "constant" => arith::constant,
        "create" => |cx, op, parts| {
            let ty = cx.result_type(op, 0)?;
            one(cx.make_struct(ty, parts))
        },
        "re" => |cx, _, operands| one(cx.extract(operands[0], &[0])?),
        "im" => |cx, _, operands| one(cx.extract(operands[0], &[1])?),
        "add" | "sub" | "mul" => arithmetic,
        _ => return None,
    })
}

fn arithmetic(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    cx.rw.op(op).result_type(0).as_complex().filter(|part| is_computable(part))?;
    let (name, flags) = (cx.rw.op(op).spec.name.as_str(), fast_math(cx.rw.op(op)));
    let (lhs, rhs) = (cx.fields(operands[0], 2)?, cx.fields(operands[1], 2)?);
    let empty = cx.poison(cx.type_of(operands[0]));
    let mut apply = |name, pair: [ValueId; 2]| cx.start(name, &pair).attrs(flags.clone()).value();
    let [real, imaginary] = match name {
        "complex.add" => [0, 1].map(|part| apply("llvm.fadd", [lhs[part], rhs[part]])),
        "complex.sub" => [0, 1].map(|part| apply("llvm.fsub", [lhs[part], rhs[part]])),
        _ => {
            let alike = [0, 1].map(|part| apply("llvm.fmul", [rhs[part], lhs[part]]));
            let real = apply("llvm.fsub", alike);
            let crossed = [0, 1].map(|part| apply("llvm.fmul", [lhs[1 - part], rhs[part]]));
            [real, apply("llvm.fadd", crossed)]
        }
    };
    let half = cx.insert(empty, &[0], real);
    one(cx.insert(half, &[1], imaginary))
}
