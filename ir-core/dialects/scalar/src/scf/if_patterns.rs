//! Canonicalization of `scf.if`.

use super::{block_of, if_op, result_number, terminator_of, yield_op, yielded};
use crate::arith::{constant_bool, negated, not, select};
use crate::cf::{is_true, uses_by};
use ir::rewrite::Values;
use ir::{BlockId, Body, OpId, OpRef, RegionId, Rewriter, Use, ValueId};

/// `if (not c) A else B` becomes `if c B else A`.
pub fn swap_negated_branches(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let (Some(first), Some(second)) = (view.entry_block(0), view.entry_block(1)) else {
        return false;
    };
    let Some(condition) = negated(rw, view.operand(0)) else { return false };
    let (then_region, else_region) = (view.region(0), view.region(1));
    rw.insert_block(first, else_region, None);
    rw.insert_block(second, then_region, None);
    rw.set_operand(op, 0, condition);
    true
}

/// Reads the use list and the region in step, and stops with the shorter of the two.
pub(super) fn uses_in_region(body: &Body, value: ValueId, region: RegionId) -> Vec<Use> {
    let mut pending = Vec::from_iter(body.blocks(region).filter_map(|block| body.first_op(block)));
    let mut seen = Vec::new();
    for _ in body.uses(value) {
        let Some(op) = pending.pop().map(|op| body.op(op)) else { return seen };
        seen.extend(uses_by(op, value));
        pending.extend(body.next_op(op.id));
        let blocks = op.regions().iter().flat_map(|&region| body.blocks(region));
        pending.extend(blocks.filter_map(|block| body.first_op(block)));
    }
    body.uses(value).filter(|it| body.ancestor_in_region(it.op, region).is_some()).collect()
}

pub(super) fn replace_in_region(
    rw: &mut Rewriter<'_>,
    old: ValueId,
    new: ValueId,
    region: RegionId,
) {
    for found in uses_in_region(rw, old, region) {
        rw.set_operand(found.op, found.index, new);
    }
}

/// From this many `if`s on one condition in a row, handling them one by one would cost their square.
const LONG_RUN: usize = 32;

/// Joins an `if` to the one before it, when their conditions are equal or opposite.
pub(super) fn combine_adjacent(rw: &mut Rewriter<'_>, next: OpId) -> bool {
    let Some(first) = rw.previous_op(next).filter(|&op| rw.op(op).is("scf.if")) else {
        return false;
    };
    let (condition, other) = (rw.op(first).operand(0), rw.op(next).operand(0));
    let is_opposite =
        negated(rw, other) == Some(condition) || negated(rw, condition) == Some(other);
    if condition != other && !is_opposite {
        return false;
    }
    let tests_it = |&op: &OpId| rw.op(op).is("scf.if") && rw.op(op).operand(0) == condition;
    let mut run = Vec::from_iter(
        std::iter::successors(Some(first), |&op| rw.next_op(op)).take_while(tests_it),
    );
    if run.len() < LONG_RUN {
        run = vec![first, next];
    }
    // In pairs, so that no result is moved more often than the run can be halved.
    while run.len() > 1 {
        let combine = |pair: &[OpId]| match *pair {
            [first, next] => combine_pair(rw, first, next),
            _ => pair[0],
        };
        run = run.chunks(2).map(combine).collect();
    }
    true
}

/// The one `if` in place of two adjacent ones, whose conditions are equal or else opposite.
fn combine_pair(rw: &mut Rewriter<'_>, first: OpId, next: OpId) -> OpId {
    let condition = rw.op(first).operand(0);
    let is_opposite = condition != rw.op(next).operand(0);
    rw.at(next);
    let (early, late) = (rw.results_of(first), rw.results_of(next));
    let sources = [0, 1].map(|branch| rw.op(next).region(branch ^ usize::from(is_opposite)));
    for (branch, &source) in sources.iter().enumerate() {
        for (&result, value) in early.iter().zip(yielded(rw.op(first), branch)) {
            replace_in_region(rw, result, value, source);
        }
    }
    let types = [rw.types(&early), rw.types(&late)].concat();
    let combined =
        rw.create("scf.if").operand(condition).results(types).empty_region().empty_region().build();
    for (branch, source) in sources.into_iter().enumerate() {
        let region = rw.op(combined).region(branch);
        rw.inline_region(rw.op(first).region(branch), region, None);
        match (rw.entry_block(region), rw.entry_block(source)) {
            (Some(block), Some(source)) => append_branch(rw, block, source),
            _ => rw.inline_region(source, region, None),
        }
    }
    let results = rw.results_of(combined);
    rw.replace_op(first, &results[..early.len()]);
    rw.replace_op(next, &results[early.len()..]);
    combined
}

fn append_branch(rw: &mut Rewriter<'_>, block: BlockId, source: BlockId) {
    let yields = [block, source].map(|block| rw.last_op(block).expect("a branch ends in a yield"));
    rw.merge_blocks(source, block, &[]);
    let values: Values = yields.iter().flat_map(|&op| rw.operands_of(op)).collect();
    rw.at_end(block);
    yield_op(rw, &values);
    yields.into_iter().for_each(|op| rw.erase_op(op));
}

fn does_nothing(op: OpRef<'_>, branch: usize) -> bool {
    op.entry_block(branch).is_none_or(|block| op.body.first_op(block) == op.body.last_op(block))
}

/// Whether an op that can make poison feeds the value. Arguments and loaded values are trusted.
fn may_be_poison(body: &Body, value: ValueId) -> bool {
    const MOST_OPS: usize = 256;
    let (mut seen, mut visited) = (vec![value], 0);
    while let Some(&value) = seen.get(visited) {
        visited += 1;
        let Some(op) = body.defining_op(value) else { continue };
        let has_flags = |name| op.enum_value(name).is_some_and(|flags| flags != 0);
        let is_shift =
            ["arith.shli", "arith.shrsi", "arith.shrui", "index.shl", "index.shrs", "index.shru"]
                .contains(&op.name());
        let is_safe_amount = || {
            body.constant(op.operand(1))
                .is_some_and(|it| it.as_int().and_then(|it| it.shift_amount()).is_some())
        };
        if ["ub.poison", "arith.fptosi", "arith.fptoui"].contains(&op.name())
            || has_flags("overflowFlags")
            || has_flags("fastmath")
            || op.attr("isExact").is_some()
            || (is_shift && !is_safe_amount())
        {
            return true;
        }
        let inner = (0..op.regions().len()).flat_map(|region| yielded(op, region));
        for source in op.operands().iter().copied().chain(inner) {
            if seen.len() > MOST_OPS {
                return true;
            } else if !seen.contains(&source) {
                seen.push(source);
            }
        }
    }
    false
}

/// `if a { if b { X } }` becomes `if (a and b) { X }`.
pub(super) fn combine_nested(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let outer = rw.op(op);
    let Some(inner) = rw.first_op(block_of(outer, 0)).map(|inner| rw.op(inner)) else {
        return false;
    };
    let is_alone = rw.next_op(inner.id) == Some(terminator_of(outer, 0));
    if !(inner.is("scf.if") && is_alone && does_nothing(outer, 1) && does_nothing(inner, 1)) {
        return false;
    }
    let (mut then_values, else_values) = (yielded(outer, 0), yielded(outer, 1));
    let (inner_then, inner_else, mut selected) = (yielded(inner, 0), yielded(inner, 1), Vec::new());
    for (index, value) in then_values.iter_mut().enumerate() {
        match result_number(rw, inner.id, *value) {
            Some(at) if inner_else[at] == else_values[index] => *value = inner_then[at],
            Some(_) => return false,
            None => selected.push(index),
        }
    }
    let (first, second, types) = (outer.operand(0), inner.operand(0), outer.result_types());
    // The second condition is now branched on even when the first is false.
    if may_be_poison(rw, second) {
        return false;
    }
    let (source, old_yield) = (block_of(inner, 0), terminator_of(inner, 0));
    let both = rw.create("arith.andi").operands([first, second]).result(ir::Type::i1()).value();
    let combined = if_op(rw, both, &types, !types.is_empty());
    let mut results = rw.results_of(combined);
    rw.before(combined);
    for index in selected {
        results[index] = select(rw, first, then_values[index], else_values[index]);
    }
    rw.merge_blocks(source, block_of(rw.op(combined), 0), &[]);
    rw.set_operands(old_yield, &then_values);
    if let Some(block) = rw.op(combined).entry_block(1) {
        rw.at_end(block);
        yield_op(rw, &else_values);
    }
    rw.replace_op(op, &results);
    true
}

/// Inside each branch the condition is known.
pub(super) fn propagate_condition(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let condition = rw.op(op).operand(0);
    // A long run of ifs on one condition is joined first, so that its ops are searched only once.
    let is_joined_next = rw.uses(condition).nth(LONG_RUN).is_some()
        && rw
            .next_op(op)
            .is_some_and(|next| rw.op(next).is("scf.if") && rw.op(next).operand(0) == condition);
    if is_joined_next || rw.only_use(condition).is_some() || rw.constant(condition).is_some() {
        return false;
    }
    let before = rw.changes();
    // The newest use comes first, and that is one in the else branch.
    for (branch, holds) in [(1, false), (0, true)] {
        let uses = uses_in_region(rw, condition, rw.op(op).region(branch));
        if !uses.is_empty() {
            let known = constant_bool(rw, holds);
            uses.into_iter().for_each(|found| rw.set_operand(found.op, found.index, known));
        }
    }
    rw.changes() != before
}

/// A result whose two values both come from outside becomes a `select`.
pub(super) fn select_outer_values(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let pairs = Vec::from_iter(yielded(view, 0).into_iter().zip(yielded(view, 1)));
    let is_inner = |value, branch| rw.defining_region(value) == Some(view.region(branch));
    let stays = Vec::from_iter(pairs.iter().map(|&(a, b)| is_inner(a, 0) || is_inner(b, 1)));
    if !stays.contains(&false) {
        return false;
    }
    let condition = view.operand(0);
    let kept = pairs.iter().zip(&stays).filter(|(_, stays)| **stays).map(|(&pair, _)| pair);
    let (then_values, else_values): (Values, Values) = kept.unzip();
    let new = rw.remake(op, &rw.types(&then_values));
    *rw.attrs_mut(new) = ir::Attrs::new();
    rw.before(new);
    let mut remaining = rw.results_of(new).into_iter();
    let mut results = Values::new();
    for ((chosen, other), stays) in pairs.into_iter().zip(stays) {
        results.extend(match stays {
            true => remaining.next(),
            false if chosen == other => Some(chosen),
            false => Some(select(rw, condition, chosen, other)),
        });
    }
    for (branch, values) in [then_values, else_values].iter().enumerate() {
        let old = terminator_of(rw.op(new), branch);
        rw.at(old);
        yield_op(rw, values);
        rw.erase_op(old);
    }
    rw.replace_op(op, &results);
    true
}

pub(super) fn erase_empty_else(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let empty = view.entry_block(1).filter(|_| view.results().is_empty() && does_nothing(view, 1));
    let Some(block) = empty else { return false };
    rw.touch(op);
    rw.erase_block(block);
    true
}

pub(super) fn constant_condition(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let Some(holds) = is_true(rw, rw.op(op).operand(0)) else { return false };
    match rw.op(op).entry_block(usize::from(!holds)) {
        Some(block) => rw.replace_with_block(op, block, &[]),
        None => rw.erase_op(op),
    }
    true
}

/// A result that is one value in both branches, or that tells which branch ran.
pub(super) fn forward_results(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let (view, before) = (rw.op(op), rw.changes());
    let (condition, pairs) = (view.operand(0), yielded(view, 0).into_iter().zip(yielded(view, 1)));
    for (result, (chosen, other)) in rw.results_of(op).into_iter().zip(pairs) {
        if !rw.is_used(result) {
            continue;
        }
        let value = match (is_true(rw, chosen), is_true(rw, other)) {
            _ if chosen == other => chosen,
            (Some(true), Some(false)) => condition,
            (Some(false), Some(true)) => not(rw, condition),
            _ => continue,
        };
        rw.replace_all_uses(result, value);
    }
    rw.changes() != before
}
