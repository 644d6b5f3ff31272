//! Index arithmetic as `arith` ops, in the order in which MLIR makes them.

use dialects_scalar::affine::{Applied, Extent, is_disjoint, padded_basis};
use dialects_scalar::arith::{self, Predicate, cmpi, constant_index};
use ir::affine::{AffineExpr, AffineKind, AffineOp};
use ir::interfaces::LoopLike;
use ir::pass::{Failure, PassResult};
use ir::rewrite::Values;
use ir::{Attr, OpId, Rewriter, ValueId};

const NO_SIGNED_WRAP: i64 = 1;
const NO_WRAP: i64 = 3;

pub(super) fn binary(rw: &mut Rewriter<'_>, name: &str, lhs: ValueId, rhs: ValueId) -> ValueId {
    let ty = rw.ty(lhs).clone();
    rw.create(name).operands([lhs, rhs]).result(ty).value()
}

fn flagged(rw: &mut Rewriter<'_>, name: &str, flags: i64, lhs: ValueId, rhs: ValueId) -> ValueId {
    let flags = arith::DIALECT.make_attr("overflow", vec![Attr::i32(flags as i32)]);
    let ty = rw.ty(lhs).clone();
    rw.create(name).operands([lhs, rhs]).attr("overflowFlags", flags).result(ty).value()
}

fn select(rw: &mut Rewriter<'_>, condition: ValueId, then: ValueId, otherwise: ValueId) -> ValueId {
    let ty = rw.ty(then).clone();
    rw.create("arith.select").operands([condition, then, otherwise]).result(ty).value()
}

/// A value for each result of a map of `op`.
pub(crate) fn expand(rw: &mut Rewriter<'_>, op: OpId, applied: &Applied) -> PassResult<Values> {
    applied.map.results.iter().map(|expr| expression(rw, op, applied, expr)).collect()
}

/// The results of a map, combined by `name`.
pub(super) fn extreme(
    rw: &mut Rewriter<'_>,
    op: OpId,
    applied: &Applied,
    name: &str,
) -> PassResult<ValueId> {
    let combined = expand(rw, op, applied)?.into_iter().reduce(|a, b| binary(rw, name, a, b));
    combined.ok_or_else(|| Failure::precondition(rw.op(op), "the map has a result"))
}

fn expression(
    rw: &mut Rewriter<'_>,
    op: OpId,
    applied: &Applied,
    expr: &AffineExpr,
) -> PassResult<ValueId> {
    let (operator, lhs, rhs) = match expr.kind() {
        AffineKind::Constant(value) => return Ok(constant_index(rw, value)),
        AffineKind::Binary(operator, lhs, rhs) => (operator, lhs, rhs),
        _ => {
            let operand = applied.operand_for(expr);
            return operand
                .ok_or_else(|| Failure::precondition(rw.op(op), "each input has an operand"));
        }
    };
    let divides = !matches!(operator, AffineOp::Add | AffineOp::Mul);
    if divides && rhs.as_constant().is_some_and(|by| by <= 0) {
        let noun = if operator == AffineOp::Mod { "modulo" } else { "division" };
        return Err(rw
            .op(op)
            .plain_error(format!("{noun} by non-positive value is not supported"))
            .into());
    }
    let (lhs, rhs) = (expression(rw, op, applied, lhs)?, expression(rw, op, applied, rhs)?);
    Ok(match operator {
        AffineOp::Add => binary(rw, "arith.addi", lhs, rhs),
        AffineOp::Mul => flagged(rw, "arith.muli", NO_SIGNED_WRAP, lhs, rhs),
        AffineOp::Mod => {
            let remainder = binary(rw, "arith.remsi", lhs, rhs);
            let zero = constant_index(rw, 0);
            let is_negative = cmpi(rw, Predicate::Slt, remainder, zero);
            let corrected = binary(rw, "arith.addi", remainder, rhs);
            select(rw, is_negative, corrected, remainder)
        }
        // For negative `a`, `a floordiv b` is `-1 - (-1 - a) / b`.
        AffineOp::FloorDiv => {
            let (zero, minus_one) = (constant_index(rw, 0), constant_index(rw, -1));
            let is_negative = cmpi(rw, Predicate::Slt, lhs, zero);
            let mirrored = binary(rw, "arith.subi", minus_one, lhs);
            let dividend = select(rw, is_negative, mirrored, lhs);
            let quotient = binary(rw, "arith.divsi", dividend, rhs);
            let corrected = binary(rw, "arith.subi", minus_one, quotient);
            select(rw, is_negative, corrected, quotient)
        }
        // `a ceildiv b` is `(a - 1) / b + 1` for positive `a`, and else `-(-a / b)`.
        AffineOp::CeilDiv => {
            let (zero, one) = (constant_index(rw, 0), constant_index(rw, 1));
            let is_not_positive = cmpi(rw, Predicate::Sle, lhs, zero);
            let negated = binary(rw, "arith.subi", zero, lhs);
            let decremented = binary(rw, "arith.subi", lhs, one);
            let dividend = select(rw, is_not_positive, negated, decremented);
            let quotient = binary(rw, "arith.divsi", dividend, rhs);
            let negated = binary(rw, "arith.subi", zero, quotient);
            let incremented = binary(rw, "arith.addi", quotient, one);
            select(rw, is_not_positive, negated, incremented)
        }
    })
}

/// The stride of each index but the last.
fn strides(rw: &mut Rewriter<'_>, op: OpId, flags: i64) -> PassResult<Values> {
    let (mut strides, mut fixed, mut varying) = (Values::new(), 1_i64, None);
    for extent in padded_basis(rw.op(op)).into_iter().skip(1).rev() {
        match extent {
            Extent::Dynamic(size) => {
                varying = Some(
                    varying.map_or(size, |product| flagged(rw, "arith.muli", flags, product, size)),
                );
            }
            Extent::Static(size) => {
                let overflow =
                    || Failure::precondition(rw.op(op), "the product of the basis fits an index");
                fixed = fixed.checked_mul(size).ok_or_else(overflow)?;
            }
            Extent::Absent => {}
        }
        strides.push(varying.filter(|_| fixed == 1).unwrap_or_else(|| {
            let fixed = constant_index(rw, fixed);
            varying.map_or(fixed, |varying| flagged(rw, "arith.muli", flags, varying, fixed))
        }));
    }
    strides.reverse();
    Ok(strides)
}

pub(super) fn delinearize(rw: &mut Rewriter<'_>, op: OpId) -> PassResult<Values> {
    let (index, strides) = (rw.op(op).operand(0), strides(rw, op, NO_WRAP)?);
    let Some(&outermost) = strides.first() else {
        return Ok(rw.op(op).results().iter().map(|_| index).collect());
    };
    let zero = constant_index(rw, 0);
    let mut parts = Values::from_slice(&[binary(rw, "arith.floordivsi", index, outermost)]);
    for (at, &stride) in strides.iter().enumerate() {
        let remainder = binary(rw, "arith.remsi", index, stride);
        let is_negative = cmpi(rw, Predicate::Slt, remainder, zero);
        let corrected = flagged(rw, "arith.addi", NO_SIGNED_WRAP, remainder, stride);
        let within = select(rw, is_negative, corrected, remainder);
        parts.push(
            strides.get(at + 1).map_or(within, |&next| binary(rw, "arith.divsi", within, next)),
        );
    }
    Ok(parts)
}

/// Terms that change least often are added first, so that their sum can be hoisted.
pub(super) fn linearize(rw: &mut Rewriter<'_>, op: OpId) -> PassResult<ValueId> {
    let is_disjoint = is_disjoint(rw.op(op));
    let strides = strides(rw, op, if is_disjoint { NO_WRAP } else { NO_SIGNED_WRAP })?;
    let mut terms = Vec::new();
    for (at, index) in Values::from_slice(rw.op(op).operand_group(0)).into_iter().enumerate() {
        let loops = rw.op(op).ancestors().filter(|outer| outer.interface::<LoopLike>().is_some());
        let invariance = loops.take_while(|outer| !rw.is_defined_inside(index, outer.id)).count();
        let scaled =
            strides.get(at).map(|&stride| flagged(rw, "arith.muli", NO_SIGNED_WRAP, index, stride));
        terms.push((scaled.unwrap_or(index), invariance));
    }
    terms.sort_by_key(|&(_, invariance)| std::cmp::Reverse(invariance));
    let terms = terms.into_iter().map(|(term, _)| term);
    let sum = terms.reduce(|sum, term| flagged(rw, "arith.addi", NO_SIGNED_WRAP, sum, term));
    Ok(sum.unwrap_or_else(|| constant_index(rw, 0)))
}
