//! Canonicalization of `scf.for`, `scf.parallel`, `scf.execute_region` and `scf.index_switch`.

use super::bounds::{dimensions, for_trip_count, trip_count};
use super::{block_of, flow, parallel, terminator_of, yielded};
use crate::cf::branch;
use crate::memref::shape::{cast, is_as_static};
use ir::rewrite::Values;
use ir::{OpId, Rewriter, Type, ValueId};

/// A loop that runs at most once, or that only yields values from outside.
pub(super) fn trivial_for(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let Some(count) = for_trip_count(rw.op(op)) else { return false };
    let (block, mut operands) = (block_of(rw.op(op), 0), rw.operands_of(op));
    operands.drain(1..3);
    match count {
        0 => rw.replace_op(op, &operands[1..]),
        1 => rw.replace_with_block(op, block, &operands),
        _ => {
            let values = yielded(rw.op(op), 0);
            let is_inner = |&value: &ValueId| rw.defining_block(value) == Some(block);
            if rw.first_op(block) != rw.last_op(block) || values.iter().any(is_inner) {
                return false;
            }
            rw.replace_op(op, &values);
        }
    }
    true
}

/// The operand of a `tensor.cast` that only forgets sizes.
pub(super) fn uncast(body: &ir::Body, value: ValueId) -> Option<ValueId> {
    let source = body.defined_by(value, "tensor.cast")?.operand(0);
    let (from, to) = (body.ty(source), body.ty(value));
    let forgets = is_as_static(from.shape()?, to.shape()?);
    (forgets && from != to && from.encoding() == to.encoding()).then_some(source)
}

/// Gives a value another type, and its users a cast back to the old one, at the insertion point.
pub(super) fn retype(rw: &mut Rewriter<'_>, value: ValueId, ty: &Type) {
    let old = rw.ty(value).clone();
    rw.set_type(value, ty.clone());
    let uses = Vec::from_iter(rw.uses(value));
    let back = cast(rw, value, &old);
    uses.into_iter().for_each(|found| rw.set_operand(found.op, found.index, back));
}

/// A loop carries a tensor with the sizes that were known before it was cast.
pub(super) fn carry_uncast_tensor(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let carried = view.operands()[3..].iter().zip(view.results()).enumerate();
    let found = carried.filter_map(|(index, (&init, &result))| {
        let source = uncast(rw, init)?;
        // The body may yield other sizes; a cast of the result back to these says that it does not.
        let user = rw.op(rw.only_use(result)?.op);
        let keeps_sizes = user.is("tensor.cast") && user.result_type(0) == rw.ty(source);
        keeps_sizes.then_some((index, source, result))
    });
    let (found, block, end) = (Vec::from_iter(found), block_of(view, 0), terminator_of(view, 0));
    for &(index, source, result) in &found {
        let ty = rw.ty(source).clone();
        rw.set_operand(op, 3 + index, source);
        rw.at_start(block);
        retype(rw, rw.arguments(block)[1 + index], &ty);
        rw.before(end);
        let next = cast(rw, rw.op(end).operand(index), &ty);
        rw.set_operand(end, index, next);
        rw.after(op);
        retype(rw, result, &ty);
    }
    !found.is_empty()
}

/// Drops the dimensions of an `scf.parallel` that have one iteration, and the loop if one has none.
pub(super) fn trivial_dimensions(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let counts =
        Vec::from_iter(dimensions(view).into_iter().map(|bounds| trip_count(rw, bounds, true)));
    let (block, inits) = (block_of(view, 0), Values::from_slice(view.group("initVals")));
    if counts.contains(&Some(0)) {
        rw.replace_op(op, &inits);
        return true;
    }
    if !counts.contains(&Some(1)) {
        return false;
    }
    let mut arguments = Values::from_slice(view.operand_group(0));
    let kept = [0, 1, 2].map(|slot| -> Values {
        let bounds = view.operand_group(slot).iter().zip(&counts);
        bounds.filter(|(_, count)| **count != Some(1)).map(|(&bound, _)| bound).collect()
    });
    if kept[0].is_empty() {
        let reduce = terminator_of(view, 0);
        rw.inline_block(block, rw.point_before(op), &arguments);
        let results = inline_reductions(rw, reduce, &inits);
        rw.replace_op(op, &results);
        return true;
    }
    let new = parallel(rw, [&kept[0], &kept[1], &kept[2]], &inits);
    let body = block_of(rw.op(new), 0);
    let running = arguments.iter_mut().zip(&counts).filter(|(_, count)| **count != Some(1));
    running.zip(rw.arguments(body)).for_each(|((argument, _), &variable)| *argument = variable);
    rw.merge_blocks(block, body, &arguments);
    rw.replace_with_op(op, new);
    true
}

/// Replaces an `scf.reduce` by the ops that combine each of its values with the total so far.
pub fn inline_reductions(rw: &mut Rewriter<'_>, reduce: OpId, totals: &[ValueId]) -> Values {
    let mut results = Values::new();
    for (index, &total) in totals.iter().enumerate() {
        let view = rw.op(reduce);
        let (block, end, value) =
            (block_of(view, index), terminator_of(view, index), view.operand(index));
        rw.inline_block(block, rw.point_before(reduce), &[total, value]);
        results.push(rw.op(end).operand(0));
        rw.erase_op(end);
    }
    rw.erase_op(reduce);
    results
}

/// Two perfectly nested `scf.parallel` ops become one.
pub(super) fn merge_nested_parallel(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let outer = rw.op(op);
    let block = block_of(outer, 0);
    let Some(inner) = rw.first_op(block).map(|inner| rw.op(inner)) else { return false };
    if !inner.is("scf.parallel")
        || rw.next_op(inner.id) != rw.last_op(block)
        || !(outer.results().is_empty() && inner.results().is_empty())
        || inner.operands().iter().any(|&value| rw.defining_block(value) == Some(block))
    {
        return false;
    }
    let bounds =
        [0, 1, 2].map(|slot| [outer.operand_group(slot), inner.operand_group(slot)].concat());
    let (source, variables) = (block_of(inner, 0), Values::from_slice(rw.arguments(block)));
    let new = parallel(rw, [&bounds[0], &bounds[1], &bounds[2]], &[]);
    let body = block_of(rw.op(new), 0);
    let arguments = Values::from_slice(rw.arguments(body));
    for (&old, &new) in variables.iter().zip(&arguments) {
        rw.replace_all_uses(old, new);
    }
    rw.merge_blocks(source, body, &arguments[variables.len()..]);
    rw.erase_op(op);
    true
}

pub(super) fn inline_execute_region(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    const FEW_SPLITS: usize = 16;
    let view = rw.op(op);
    if view.attr("no_inline").is_some() {
        return false;
    }
    let only = rw.only_block(view.region(0));
    if let Some(block) =
        only.filter(|&block| rw.terminator(block).is_some_and(|it| it.is("scf.yield")))
    {
        rw.replace_with_block(op, block, &[]);
        return true;
    }
    let may_branch = view
        .parent()
        .is_some_and(|it| it.has(ir::spec::Trait::Function) || it.is("scf.execute_region"));
    if may_branch {
        // Last first, so that splitting the block moves each op only once.
        let rest = std::iter::successors(Some(op), |&op| rw.next_op(op)).map(|op| rw.op(op));
        let branching = rest.filter(|it| {
            it.id == op
                || (it.is("scf.execute_region")
                    && it.attr("no_inline").is_none()
                    && rw.only_block(it.region(0)).is_none())
        });
        let mut ops = Vec::from_iter(branching.map(|it| it.id));
        if ops.len() <= FEW_SPLITS {
            ops.truncate(1);
        }
        for op in ops.into_iter().rev() {
            rw.at(op);
            flatten_execute_region(rw, op);
        }
    }
    may_branch
}

/// Replaces an `scf.execute_region` by its blocks.
pub fn flatten_execute_region(rw: &mut Rewriter<'_>, op: OpId) {
    let (point, view) = (rw.point_before(op), rw.op(op));
    let (region, entry, types) = (view.region(0), block_of(view, 0), view.result_types());
    let outer = view.parent_region().expect("the op is in a region");
    let rest = rw.split_block(point);
    rw.at_end(point.block);
    branch(rw, entry, &[]);
    let ends = rw.blocks(region).filter_map(|block| rw.terminator(block));
    for end in Vec::from_iter(ends.filter(|end| end.is("scf.yield")).map(|end| end.id)) {
        rw.at(end);
        branch(rw, rest, &rw.operands_of(end));
        rw.erase_op(end);
    }
    rw.inline_region(region, outer, Some(rest));
    let results: Values = types.into_iter().map(|ty| rw.add_argument(rest, ty)).collect();
    rw.replace_op(op, &results);
}

pub(super) fn constant_selector(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let Some(selector) = rw.constant_int(rw.op(op).operand(0)) else { return false };
    let block = block_of(rw.op(op), flow::picked_region(rw.op(op), selector));
    rw.replace_with_block(op, block, &[]);
    true
}
