//! Moves `tensor.cast` out of the way, so that ops see the most precise types.

use super::verify::are_cast_compatible;
use crate::destination::output_for;
use dialects_scalar::memref::shape::{self, cast, sizes};
use ir::spec::Hooks;
use ir::{Attr, Body, DYNAMIC, Fold, OpId, OpRef, Rewriter, Type, ValueId};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("cast").pattern(chained_casts).pattern(cast_of_empty);
    hooks
        .op("bitcast")
        .pattern(|rw, op| skip_maker(rw, op, "tensor.bitcast", shape::may_have_same_shape));
    hooks
        .op("extract")
        .pattern(|rw, op| skip_maker(rw, op, "tensor.cast", |source, _| source.rank().is_some()));
    hooks.op("insert").pattern(compute_on_precise_operands);
}

/// Whether `precise` knows every size that `vague` knows, and is otherwise the same type.
pub(crate) fn is_as_precise(precise: &Type, vague: &Type) -> bool {
    precise.element() == vague.element()
        && precise.encoding() == vague.encoding()
        && precise.shape().zip(vague.shape()).is_some_and(|(a, b)| shape::is_as_static(a, b))
}

/// The source of a `tensor.cast` that only forgets sizes.
pub(crate) fn more_precise(body: &Body, value: ValueId) -> Option<ValueId> {
    let source = body.defined_by(value, "tensor.cast")?.operand(0);
    is_as_precise(body.ty(source), body.ty(value)).then_some(source)
}

/// The operands of `op` without the casts that only forget sizes, if there are any such.
pub(crate) fn precise_operands(op: OpRef<'_>) -> Option<Vec<ValueId>> {
    op.operands().iter().find_map(|&operand| more_precise(op.body, operand))?;
    Some(
        op.operands()
            .iter()
            .map(|&operand| more_precise(op.body, operand).unwrap_or(operand))
            .collect(),
    )
}

/// The fold of an op that can take the source of any cast that only forgets sizes.
pub(crate) fn fold_operand_casts(op: OpRef<'_>, _: &[Option<Attr>]) -> Option<Fold> {
    precise_operands(op).map(Fold::operands)
}

/// Each size that either shape knows.
pub(crate) fn joined_sizes(a: &[i64], b: &[i64]) -> Vec<i64> {
    a.iter().zip(b).map(|(&a, &b)| if a == DYNAMIC { b } else { a }).collect()
}

/// Takes the operand of the op called `maker` as the first, if `allows` its type and the result's.
pub(super) fn skip_maker(
    rw: &mut Rewriter<'_>,
    op: OpId,
    maker: &str,
    allows: fn(&Type, &Type) -> bool,
) -> bool {
    let view = rw.op(op);
    let source = rw.defined_by(view.operand(0), maker).map(|maker| maker.operand(0));
    let Some(source) = source.filter(|&source| allows(rw.ty(source), view.result_type(0))) else {
        return false;
    };
    rw.set_operand(op, 0, source);
    true
}

/// Skips the first of two casts, unless it states a size that neither end does.
fn chained_casts(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let Some(first) = rw.defined_by(view.operand(0), "tensor.cast") else { return false };
    let (from, between, to) = (first.operand_type(0), view.operand_type(0), view.result_type(0));
    let known = match (from.shape(), to.shape()) {
        (Some(from), Some(to)) => Some(joined_sizes(from, to)),
        (from, to) => from.or(to).map(<[i64]>::to_vec),
    };
    between
        .shape()
        .is_none_or(|between| known.is_some_and(|known| shape::is_as_static(&known, between)))
        && skip_maker(rw, op, "tensor.cast", are_cast_compatible)
}

fn cast_of_empty(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let (from, to) = (view.operand_type(0), view.result_type(0).clone());
    let Some(empty) =
        rw.defined_by(view.operand(0), "tensor.empty").filter(|_| is_as_precise(&to, from))
    else {
        return false;
    };
    let still_dynamic = sizes(from)
        .iter()
        .zip(sizes(&to))
        .filter(|(from, _)| **from == DYNAMIC)
        .map(|(_, &to)| to == DYNAMIC);
    let dynamic: Vec<ValueId> =
        empty.operands().iter().zip(still_dynamic).filter(|it| it.1).map(|it| *it.0).collect();
    rw.create("tensor.empty").operands(dynamic).result(to).replace(op);
    true
}

/// Gives an op that computes into outputs new operands, which may have other types. Its results take
/// the types of the new outputs, and are cast back. It declines if the op would not be valid.
pub(crate) fn with_operands(rw: &mut Rewriter<'_>, op: OpId, operands: &[ValueId]) -> Option<OpId> {
    let (old_operands, old_results) = (rw.operands_of(op), rw.results_of(op));
    let old_types = rw.types(&old_results);
    let retype = |body: &mut Body, operands: &[ValueId]| {
        body.set_operands(op, operands);
        for &result in &old_results {
            let ty = body.ty(output_for(body, result).unwrap_or(result)).clone();
            body.set_type(result, ty);
        }
    };
    // The trial goes to the body itself, so that it does not count as a change.
    retype(rw, operands);
    let (view, new_types) = (rw.op(op), rw.types(&old_results));
    let is_valid = [view.spec.hooks.verify, view.spec.hooks.verify_regions]
        .iter()
        .flatten()
        .all(|verify| verify(view).is_ok());
    retype(rw, &old_operands);
    if !is_valid {
        return None;
    }
    let new = rw.remake(op, &new_types);
    rw.set_operands(new, operands);
    rw.after(new);
    let results: Vec<ValueId> = rw
        .results_of(new)
        .iter()
        .zip(&old_types)
        .map(|(&result, ty)| cast(rw, result, ty))
        .collect();
    rw.replace_op(op, &results);
    Some(new)
}

pub(crate) fn compute_on_precise_operands(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    precise_operands(rw.op(op)).and_then(|operands| with_operands(rw, op, &operands)).is_some()
}
