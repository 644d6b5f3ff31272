//! The `arith` and `ub` dialects.

use super::elementwise::{fast_math, row_shape};
use super::types::{record, retyped};
use super::{Cx, Lowering, done, one};
use dialects_llvm::build::case;
use dialects_scalar::arith::Predicate;
use ir::rewrite::Values;
use ir::{Attr, Attrs, OpId, Rewriter, Type, ValueId};

pub(super) fn pattern(name: &str) -> Option<Lowering> {
    Some(match name {
        "constant" => constant,
        "poison" => poison,
        "unreachable" => |cx, _, _| {
            cx.rw.create("llvm.unreachable").build();
            done()
        },
        "cmpi" => |cx, op, operands| compare(cx, op, operands, "llvm.icmp"),
        "cmpf" => |cx, op, operands| compare(cx, op, operands, "llvm.fcmp"),
        "select" => |cx, op, operands| cx.renamed(op, operands, "llvm.select"),
        "bitcast" => bitcast,
        "truncf" => truncate_float,
        "index_cast" => |cx, op, operands| cx.index_cast(op, operands, true),
        "index_castui" => |cx, op, operands| cx.index_cast(op, operands, false),
        "addui_extended" => add_with_carry,
        "mulsi_extended" => |cx, op, operands| wide_product(cx, op, operands, "llvm.sext"),
        "mului_extended" => |cx, op, operands| wide_product(cx, op, operands, "llvm.zext"),
        "ceildivsi" => |cx, op, _| expand(cx, op, ceiling_signed),
        "ceildivui" => |cx, op, _| expand(cx, op, ceiling_unsigned),
        "floordivsi" => |cx, op, _| expand(cx, op, floor_signed),
        _ => {
            counterpart(name)?;
            |cx, op, operands| cx.by_table(op, operands, counterpart)
        }
    })
}

fn counterpart(name: &str) -> Option<&'static str> {
    Some(match name {
        "addi" => "llvm.add",
        "subi" => "llvm.sub",
        "muli" => "llvm.mul",
        "divsi" => "llvm.sdiv",
        "divui" => "llvm.udiv",
        "remsi" => "llvm.srem",
        "remui" => "llvm.urem",
        "shli" => "llvm.shl",
        "shrsi" => "llvm.ashr",
        "shrui" => "llvm.lshr",
        "andi" => "llvm.and",
        "ori" => "llvm.or",
        "xori" => "llvm.xor",
        "maxsi" => "llvm.intr.smax",
        "maxui" => "llvm.intr.umax",
        "minsi" => "llvm.intr.smin",
        "minui" => "llvm.intr.umin",
        "negf" => "llvm.fneg",
        "addf" => "llvm.fadd",
        "subf" => "llvm.fsub",
        "mulf" => "llvm.fmul",
        "divf" => "llvm.fdiv",
        "remf" => "llvm.frem",
        "maximumf" => "llvm.intr.maximum",
        "minimumf" => "llvm.intr.minimum",
        "maxnumf" => "llvm.intr.maxnum",
        "minnumf" => "llvm.intr.minnum",
        "extsi" => "llvm.sext",
        "extui" => "llvm.zext",
        "trunci" => "llvm.trunc",
        "extf" => "llvm.fpext",
        "truncf" => "llvm.fptrunc",
        "sitofp" => "llvm.sitofp",
        "uitofp" => "llvm.uitofp",
        "fptosi" => "llvm.fptosi",
        "fptoui" => "llvm.fptoui",
        _ => return None,
    })
}

pub(super) fn constant(cx: &mut Cx<'_, '_, '_>, op: OpId, _: &[ValueId]) -> Option<Values> {
    let ty = cx.result_type(op, 0).filter(|_| !cx.rw.op(op).result_type(0).is_memref())?;
    let mut attrs = cx.rw.op(op).attrs().clone();
    // Unlike a scalar, the parts of a complex number must have the very type of their fields.
    if let Some(part) = cx.rw.op(op).result_type(0).as_complex().cloned() {
        let field = cx.target.types.convert(&part)?;
        attrs.set("value", retyped(attrs.get("value")?, &field)?);
    }
    Some(cx.rw.create("llvm.mlir.constant").attrs(attrs).result(ty).values())
}

fn poison(cx: &mut Cx<'_, '_, '_>, op: OpId, _: &[ValueId]) -> Option<Values> {
    let value = cx.rw.op(op).attr("value");
    let is_whole = value.is_none_or(|it| it.instance().is_some_and(|it| it.name() == "ub.poison"));
    let ty = cx.result_type(op, 0).filter(|_| is_whole)?;
    one(cx.poison(ty))
}

/// Both dialects number their predicates alike.
fn compare(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId], name: &str) -> Option<Values> {
    cx.require_computable(op)?;
    let old = cx.rw.op(op);
    let attrs = fast_math(old).with("predicate", Attr::i64(old.enum_value("predicate")? as i64));
    cx.with_attrs(op, operands, name, &attrs)
}

fn bitcast(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    if cx.result_type(op, 0)? == *cx.rw.ty(operands[0]) {
        return one(operands[0]);
    }
    cx.renamed(op, operands, "llvm.bitcast")
}

fn truncate_float(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    let mode = match cx.rw.op(op).enum_case("roundingmode") {
        None => return cx.by_table(op, operands, counterpart),
        Some("to_nearest_even") => "tonearest",
        Some("to_nearest_away") => "tonearestaway",
        Some("toward_zero") => "towardzero",
        Some(same) => same,
    };
    cx.require_computable(op)?;

    let attrs = Attrs::new()
        .with("roundingmode", case("RoundingMode", mode)?)
        .with("fpExceptionBehavior", case("FPExceptionBehavior", "ignore")?);
    cx.with_attrs(op, operands, "llvm.intr.experimental.constrained.fptrunc", &attrs)
}

/// The converted type of the first result, unless it has several rows.
pub(super) fn flat_result(cx: &mut Cx<'_, '_, '_>, op: OpId) -> Option<Type> {
    row_shape(cx.rw.op(op).result_type(0)).filter(|rows| rows.is_empty())?;
    cx.result_type(op, 0)
}

fn add_with_carry(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    let ty = record(vec![flat_result(cx, op)?, cx.result_type(op, 1)?]);
    let both = cx.rw.create("llvm.intr.uadd.with.overflow").operands(operands).result(ty).value();
    cx.fields(both, 2)
}

fn wide_product(
    cx: &mut Cx<'_, '_, '_>,
    op: OpId,
    operands: &[ValueId],
    extend: &str,
) -> Option<Values> {
    let ty = flat_result(cx, op)?;
    let width = ty
        .element_or_self()
        .bit_width()
        .filter(|it| (1..=ir::types::MAX_INTEGER_WIDTH / 2).contains(it))?;
    let wide = ty.with_element(Type::int(width * 2));
    let [lhs, rhs] = [0, 1].map(|index| cx.unary(extend, operands[index], wide.clone()));
    let product = cx.binary("llvm.mul", lhs, rhs);
    let low = cx.unary("llvm.trunc", product, ty.clone());
    let shift = cx.integer(width.into(), &wide)?;
    let shifted = cx.binary("llvm.lshr", product, shift);
    Some(ir::smallvec![low, cx.unary("llvm.trunc", shifted, ty)])
}

type Expansion = fn(&mut Rewriter<'_>, ValueId, ValueId) -> Option<ValueId>;

/// Writes a division in simpler `arith` ops, which may fold, and converts those.
pub(super) fn expand(cx: &mut Cx<'_, '_, '_>, op: OpId, build: Expansion) -> Option<Values> {
    row_shape(cx.rw.op(op).result_type(0))?;
    let (mark, operands) = (cx.rw.previous_op(op), cx.rw.operands_of(op));
    let result = build(cx.rw, operands[0], operands[1])?;
    let made = std::iter::successors(cx.rw.previous_op(op), |&it| cx.rw.previous_op(it));
    let made: Vec<OpId> = made.take_while(|&it| Some(it) != mark).collect();
    cx.target.dialects.push("arith");
    for simpler in made.into_iter().rev() {
        cx.legalize(simpler);
    }
    cx.target.dialects.pop();
    one(result)
}

fn number_like(rw: &mut Rewriter<'_>, value: i64, like: ValueId) -> Option<ValueId> {
    let ty = rw.ty(like).clone();
    let scalar = Attr::int(value, ty.element_or_self().clone());
    let value = if ty.is_vector() { Attr::splat(&ty, scalar)? } else { scalar };
    Some(rw.create("arith.constant").attr("value", value).result(ty).value())
}

fn apply(rw: &mut Rewriter<'_>, name: &str, operands: &[ValueId]) -> ValueId {
    let ty = rw.ty(operands[operands.len() - 1]).clone();
    rw.create(name).operands(operands).result(ty).value()
}

fn test(rw: &mut Rewriter<'_>, predicate: Predicate, lhs: ValueId, rhs: ValueId) -> ValueId {
    let ty = rw.ty(lhs).with_element(Type::i1());
    let compare = rw.create("arith.cmpi").operands([lhs, rhs]).result(ty);
    compare.attr("predicate", Attr::i64(predicate as i64)).value()
}

/// The quotient toward zero, and whether it is inexact.
fn divide(rw: &mut Rewriter<'_>, lhs: ValueId, rhs: ValueId) -> (ValueId, ValueId) {
    let quotient = apply(rw, "arith.divsi", &[lhs, rhs]);
    let product = apply(rw, "arith.muli", &[quotient, rhs]);
    (quotient, test(rw, Predicate::Ne, lhs, product))
}

fn compare_signs(
    rw: &mut Rewriter<'_>,
    how: Predicate,
    pair: [ValueId; 2],
    zero: ValueId,
) -> ValueId {
    let [lhs, rhs] = pair.map(|value| test(rw, Predicate::Slt, value, zero));
    test(rw, how, lhs, rhs)
}

pub(super) fn ceiling_signed(rw: &mut Rewriter<'_>, lhs: ValueId, rhs: ValueId) -> Option<ValueId> {
    let (zero, step) = (number_like(rw, 0, lhs)?, number_like(rw, 1, lhs)?);
    let (quotient, is_inexact) = divide(rw, lhs, rhs);
    let is_positive = compare_signs(rw, Predicate::Eq, [lhs, rhs], zero);
    let is_short = apply(rw, "arith.andi", &[is_inexact, is_positive]);
    let next = apply(rw, "arith.addi", &[quotient, step]);
    Some(apply(rw, "arith.select", &[is_short, next, quotient]))
}

pub(super) fn floor_signed(rw: &mut Rewriter<'_>, lhs: ValueId, rhs: ValueId) -> Option<ValueId> {
    let (quotient, is_inexact) = divide(rw, lhs, rhs);
    let zero = number_like(rw, 0, lhs)?;
    let is_negative = compare_signs(rw, Predicate::Ne, [lhs, rhs], zero);
    let is_over = apply(rw, "arith.andi", &[is_inexact, is_negative]);
    let step = number_like(rw, -1, lhs)?;
    let previous = apply(rw, "arith.addi", &[quotient, step]);
    Some(apply(rw, "arith.select", &[is_over, previous, quotient]))
}

fn ceiling_unsigned(rw: &mut Rewriter<'_>, lhs: ValueId, rhs: ValueId) -> Option<ValueId> {
    let zero = number_like(rw, 0, lhs)?;
    let is_zero = test(rw, Predicate::Eq, lhs, zero);
    let step = number_like(rw, 1, lhs)?;
    let less = apply(rw, "arith.subi", &[lhs, step]);
    let quotient = apply(rw, "arith.divui", &[less, rhs]);
    let next = apply(rw, "arith.addi", &[quotient, step]);
    Some(apply(rw, "arith.select", &[is_zero, zero, next]))
}
