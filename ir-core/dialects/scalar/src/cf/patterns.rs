//! Canonicalization of `cf.assert`, `cf.br` and `cf.cond_br`.

use super::{branch, is_true};
use crate::arith::{constant_bool, select};
use ir::rewrite::Values;
use ir::{BlockId, Body, OpId, OpRef, Rewriter, Use, ValueId};

pub(super) fn passed(op: OpRef<'_>, successor: usize) -> Values {
    op.successor_operands(successor).unwrap_or(&[]).into()
}

/// Replaces a branch by a jump to one of its successors.
pub(super) fn take_successor(rw: &mut Rewriter<'_>, op: OpId, successor: usize) -> bool {
    let (target, values) = (rw.op(op).successors()[successor], passed(rw.op(op), successor));
    branch(rw, target, &values);
    rw.erase_op(op);
    true
}

/// Where an edge really leads, if its target does nothing but jump on.
fn destination(op: OpRef<'_>, successor: usize) -> Option<(BlockId, Values)> {
    const LONGEST_CYCLE: usize = 32;
    let (body, block) = (op.body, op.successors()[successor]);
    let jump = body.op(body.first_op(block)?);
    let arguments = body.arguments(block);
    if !jump.is("cf.br") || arguments.iter().any(|&it| body.users(it).any(|user| user != jump.id)) {
        return None;
    }
    let mut path = vec![block];
    let mut next = Some(jump);
    while let Some(jump) = next.filter(|_| path.len() < LONGEST_CYCLE) {
        let target = jump.successors()[0];
        if path.contains(&target) {
            return None;
        }
        path.push(target);
        next = body.terminator(target).filter(|op| op.is("cf.br"));
    }
    let incoming = op.successor_operands(successor)?;
    let substitute = |&value: &ValueId| match body.def(value) {
        ir::Def::Argument(owner, index) if owner == block => incoming[index as usize],
        _ => value,
    };
    Some((jump.successors()[0], jump.operands().iter().map(substitute).collect()))
}

/// Redirects each edge past a block that only jumps on.
pub(super) fn skip_jumps(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let (before, mut repassed) = (rw.changes(), Vec::new());
    for index in 0..rw.op(op).successors().len() {
        if let Some((target, values)) = destination(rw.op(op), index) {
            rw.set_successor(op, index, target);
            if passed(rw.op(op), index) != values {
                repassed.push((Use { op, index }, values));
            }
        }
    }
    rw.set_edge_operands(repassed);
    rw.changes() != before
}

pub(super) fn erase_true_assert(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let holds = is_true(rw, rw.op(op).operand(0)) == Some(true);
    if holds {
        rw.erase_op(op);
    }
    holds
}

pub(super) fn constant_condition(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    is_true(rw, rw.op(op).operand(0))
        .is_some_and(|holds| take_successor(rw, op, usize::from(!holds)))
}

/// `cond_br %c, ^b(%x), ^b(%y)` becomes `br ^b(select %c, %x, %y)`.
pub(super) fn same_successors(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let (condition, target) = (view.operand(0), view.successors()[0]);
    if target != view.successors()[1] {
        return false;
    }
    let (mut values, others) = (passed(view, 0), passed(view, 1));
    if values != others && rw.block_uses(target).any(|edge| edge.op != op) {
        return false;
    }
    for (value, other) in values.iter_mut().zip(others).filter(|(value, other)| *value != other) {
        *value = select(rw, condition, *value, other);
    }
    branch(rw, target, &values);
    rw.erase_op(op);
    true
}

/// The only way here is a branch on the same condition.
pub(super) fn repeated_condition(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let Some(edge) = rw.op(op).block().and_then(|block| rw.only_edge(block)) else { return false };
    let earlier = rw.op(edge.op);
    earlier.is("cf.cond_br")
        && earlier.operand(0) == rw.op(op).operand(0)
        && take_successor(rw, op, edge.index)
}

/// In a block that only one of the edges enters, the condition is known.
pub(super) fn propagate_condition(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let (condition, before) = (rw.op(op).operand(0), rw.changes());
    for (successor, holds) in [(0, true), (1, false)] {
        let target = rw.op(op).successors()[successor];
        if rw.only_edge(target).is_none() {
            continue;
        }
        let uses = uses_in_block(rw, condition, target);
        if !uses.is_empty() {
            let known = constant_bool(rw, holds);
            uses.into_iter().for_each(|found| rw.set_operand(found.op, found.index, known));
        }
    }
    rw.changes() != before
}

/// Reads the use list or the block, so that a much used condition does not cost its uses each time.
fn uses_in_block(body: &Body, value: ValueId, block: BlockId) -> Vec<Use> {
    const FEW_USES: usize = 16;
    if body.uses(value).nth(FEW_USES).is_none() {
        return body.uses(value).filter(|found| body.op(found.op).block() == Some(block)).collect();
    }
    body.ops(block).flat_map(|op| super::uses_by(body.op(op), value)).collect()
}

/// An edge to a block that is only `ub.unreachable` is never taken.
pub(super) fn unreachable_successor(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let is_unreachable =
        |&block: &BlockId| rw.first_op(block).is_some_and(|op| rw.op(op).is("ub.unreachable"));
    let dead = rw.op(op).successors().iter().position(is_unreachable);
    dead.is_some_and(|dead| take_successor(rw, op, 1 - dead))
}
