//! Canonicalization of `scf.forall`.

use super::bounds::{FORALL_BOUNDS, dimensions, trip_count};
use super::patterns::{retype, uncast};
use super::{block_of, terminator_of};
use crate::memref::mixed::{self, Mixed};
use ir::rewrite::Values;
use ir::{Attr, Def, OpId, OpRef, Rewriter, ValueId};

/// The arguments that stand for the shared outputs.
pub(super) fn shared_arguments(op: OpRef<'_>) -> &[ValueId] {
    op.region_arguments(0).get(op.ints("staticLowerBound").len()..).unwrap_or(&[])
}

/// The number of the shared output that `value` stands for in the body of `op`.
pub(super) fn shared_position(op: OpRef<'_>, value: ValueId) -> Option<usize> {
    let Def::Argument(block, index) = op.body.def(value) else { return None };
    let position = (index as usize).checked_sub(op.ints("staticLowerBound").len());
    position.filter(|_| op.entry_block(0) == Some(block))
}

fn set_dimensions(rw: &mut Rewriter<'_>, op: OpId, dimensions: &[[Mixed; 3]]) {
    for (part, (attr, slot)) in FORALL_BOUNDS.into_iter().enumerate() {
        let list = Vec::from_iter(dimensions.iter().map(|bounds| bounds[part]));
        rw.set_attr(op, attr, mixed::attr(&list));
        rw.set_group(op, slot, &mixed::values(&list));
    }
}

/// A result has the sizes of its shared output.
pub(super) fn measure_outputs(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let (outputs, mut changed) = (Values::from_slice(rw.op(op).group("outputs")), false);
    for (result, output) in rw.results_of(op).into_iter().zip(outputs) {
        changed |=
            rw.replace_uses_if(result, output, |body, found| body.op(found.op).is("tensor.dim"));
    }
    changed
}

pub(super) fn share_uncast_tensors(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let (block, end, before) = (block_of(rw.op(op), 0), terminator_of(rw.op(op), 0), rw.changes());
    let first = rw.op(op).operands().len() - rw.op(op).results().len();
    let (start, after) = (rw.point_at_start(block), rw.point_after(op));
    for (index, result) in rw.results_of(op).into_iter().enumerate() {
        let Some(source) = uncast(rw, rw.op(op).operand(first + index)) else { continue };
        let (ty, argument) = (rw.ty(source).clone(), shared_arguments(rw.op(op))[index]);
        let updates =
            Vec::from_iter(rw.uses(argument).filter(|it| it.index == 1 && rw.contains(end, it.op)));
        rw.set_operand(op, first + index, source);
        rw.set_point(start);
        retype(rw, argument, &ty);
        updates.into_iter().for_each(|found| rw.set_operand(found.op, found.index, argument));
        rw.set_point(after);
        retype(rw, result, &ty);
    }
    rw.changes() != before
}

pub(super) fn constant_bounds(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let mut bounds = dimensions(rw.op(op));
    let changed = mixed::fold_constants(rw, bounds.as_flattened_mut(), i64::MIN);
    if changed {
        set_dimensions(rw, op, &bounds);
    }
    changed
}

/// Drops a shared output that is never written, or whose result is unused.
pub(super) fn unused_outputs(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let (block, end, results) = (block_of(view, 0), terminator_of(view, 0), rw.results_of(op));
    let (outputs, arguments) =
        (Values::from_slice(view.group("outputs")), Values::from_slice(shared_arguments(view)));
    let writers = |&argument: &ValueId| {
        Vec::from_iter(
            rw.uses(argument).filter(|it| it.index == 1 && rw.contains(end, it.op)).map(|it| it.op),
        )
    };
    let writers = Vec::from_iter(arguments.iter().map(writers));
    let doomed = Vec::from_iter(
        results.iter().zip(&writers).map(|(&it, writers)| !rw.is_used(it) || writers.is_empty()),
    );
    if !doomed.contains(&true) {
        return false;
    }
    for index in (0..doomed.len()).filter(|&index| doomed[index]) {
        writers[index].iter().for_each(|&writer| rw.erase_op(writer));
        rw.replace_all_uses(arguments[index], outputs[index]);
    }
    let rank = rw.arguments(block).len() - arguments.len();
    rw.erase_arguments(block, |index| index >= rank && doomed[index - rank]);
    let kept: Values =
        outputs.iter().zip(&doomed).filter(|(_, doomed)| !**doomed).map(|(&it, _)| it).collect();
    rw.set_group(op, "outputs", &kept);
    let new = rw.remake(op, &rw.types(&kept));
    let mut remaining = rw.results_of(new).into_iter();
    let replacement = |(output, doomed)| if doomed { Some(output) } else { remaining.next() };
    let replacements: Values = outputs.into_iter().zip(doomed).filter_map(replacement).collect();
    rw.replace_op(op, &replacements);
    true
}

/// Drops the dimensions that have one iteration, and the loop if one has none.
pub(super) fn trivial_dimensions(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    if view.attr("mapping").and_then(Attr::as_array).is_some_and(|mapping| !mapping.is_empty()) {
        return false;
    }
    let (mut bounds, block) = (dimensions(view), block_of(view, 0));
    let counts = Vec::from_iter(bounds.iter().map(|&bounds| trip_count(rw, bounds, true)));
    let outputs = Values::from_slice(view.group("outputs"));
    if counts.contains(&Some(0)) {
        rw.replace_op(op, &outputs);
        return true;
    }
    let is_single = |dimension: usize| counts.get(dimension) == Some(&Some(1));
    if !counts.is_empty() && !counts.contains(&Some(1)) {
        return false;
    }
    if !counts.is_empty() {
        fix_single_variables(rw, op);
        rw.erase_arguments(block, is_single);
        bounds = (0..)
            .zip(bounds)
            .filter(|&(dimension, _)| !is_single(dimension))
            .map(|(_, it)| it)
            .collect();
        set_dimensions(rw, op, &bounds);
    }
    let is_insert = |update| rw.op(update).is("tensor.parallel_insert_slice");
    if bounds.is_empty() && rw.children(terminator_of(rw.op(op), 0)).all(is_insert) {
        inline_body(rw, op, outputs);
    }
    !counts.is_empty() || !rw.is_live(op)
}

fn inline_body(rw: &mut Rewriter<'_>, op: OpId, outputs: Values) {
    let (block, end) = (block_of(rw.op(op), 0), terminator_of(rw.op(op), 0));
    let output_of = |update: OpId| shared_position(rw.op(op), rw.op(update).operand(1));
    let updates =
        Vec::from_iter(rw.children(end).filter_map(|update| Some((update, output_of(update)?))));
    rw.inline_block(block, rw.point_before(op), &outputs);
    let mut results = outputs;
    for (update, output) in updates {
        let mut state = rw.op(update).state();
        state.spec =
            rw.registry.op("tensor.insert_slice").expect("it is declared beside its parallel form");
        state.operands[1] = results[output];
        state.result_types = [rw.ty(results[output]).clone()].into_iter().collect();
        let insert = rw.insert(state);
        results[output] = rw.op(insert).result(0);
    }
    rw.replace_op(op, &results);
    rw.erase_op(end);
}

/// The variable of a dimension with one iteration is its lower bound.
pub(super) fn fix_single_variables(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let before = rw.changes();
    for (dimension, bounds) in dimensions(rw.op(op)).into_iter().enumerate() {
        let variable = rw.op(op).region_arguments(0)[dimension];
        if rw.is_used(variable) && trip_count(rw, bounds, true) == Some(1) {
            let lower = bounds[0].materialize(rw);
            rw.replace_all_uses(variable, lower);
        }
    }
    rw.changes() != before
}
