//! The `index` dialect.

use super::{Cx, Lowering, arith, one};
use ir::rewrite::Values;
use ir::{Attr, Attrs, OpId, Type, ValueId};

pub(super) fn pattern(name: &str) -> Option<Lowering> {
    Some(match name {
        "constant" => |cx, op, _| one(cx.integer(cx.rw.op(op).int("value")?, &cx.index_type())?),
        "bool.constant" => {
            |cx, op, _| one(cx.constant(cx.rw.op(op).attr("value")?.clone(), Type::i1()))
        }
        "sizeof" => |cx, _, _| {
            let ty = cx.index_type();
            one(cx.integer(ty.bit_width()?.into(), &ty)?)
        },
        "cmp" => |cx, op, operands| {
            let predicate = Attr::i64(cx.rw.op(op).enum_value("pred")? as i64);
            cx.with_attrs(op, operands, "llvm.icmp", &Attrs::new().with("predicate", predicate))
        },
        "casts" => |cx, op, operands| cx.index_cast(op, operands, true),
        "castu" => |cx, op, operands| cx.index_cast(op, operands, false),
        "ceildivs" => |cx, op, _| arith::expand(cx, op, arith::ceiling_signed),
        "floordivs" => |cx, op, _| arith::expand(cx, op, arith::floor_signed),
        "ceildivu" => ceiling_unsigned,
        _ => {
            counterpart(name)?;
            |cx, op, operands| cx.by_table(op, operands, counterpart)
        }
    })
}

fn counterpart(name: &str) -> Option<&'static str> {
    Some(match name {
        "add" => "llvm.add",
        "sub" => "llvm.sub",
        "mul" => "llvm.mul",
        "divs" => "llvm.sdiv",
        "divu" => "llvm.udiv",
        "rems" => "llvm.srem",
        "remu" => "llvm.urem",
        "maxs" => "llvm.intr.smax",
        "maxu" => "llvm.intr.umax",
        "mins" => "llvm.intr.smin",
        "minu" => "llvm.intr.umin",
        "shl" => "llvm.shl",
        "shrs" => "llvm.ashr",
        "shru" => "llvm.lshr",
        "and" => "llvm.and",
        "or" => "llvm.or",
        "xor" => "llvm.xor",
        _ => return None,
    })
}

fn ceiling_unsigned(cx: &mut Cx<'_, '_, '_>, _: OpId, operands: &[ValueId]) -> Option<Values> {
    let ty = cx.index_type();
    let (zero, step) = (cx.integer(0, &ty)?, cx.integer(1, &ty)?);
    let less = cx.binary("llvm.sub", operands[0], step);
    let quotient = cx.binary("llvm.udiv", less, operands[1]);
    let next = cx.binary("llvm.add", quotient, step);
    let is_zero = cx.compare("eq", operands[0], zero)?;
    Some(cx.rw.create("llvm.select").operands([is_zero, zero, next]).result(ty).values())
}
