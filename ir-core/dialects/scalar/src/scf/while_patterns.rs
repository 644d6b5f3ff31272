//! Canonicalization of `scf.while`.

use super::if_patterns::replace_in_region;
use super::{block_of, result_number, terminator_of, yielded};
use crate::arith::{Predicate, constant_bool};
use ir::rewrite::Values;
use ir::{Def, OpId, Rewriter, ValueId};
use std::collections::HashSet;

/// Each value that the condition passes on, with the argument of the body that receives it.
fn forwarded(rw: &Rewriter<'_>, op: OpId) -> (ValueId, Vec<(ValueId, ValueId)>) {
    let passed = yielded(rw.op(op), 0);
    (
        passed[0],
        passed[1..].iter().copied().zip(rw.op(op).region_arguments(1).iter().copied()).collect(),
    )
}

/// In the body, the condition is true.
pub(super) fn condition_holds(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let ((condition, pairs), mut known) = (forwarded(rw, op), None);
    for (passed, argument) in pairs {
        if passed == condition && rw.is_used(argument) {
            let known = *known.get_or_insert_with(|| constant_bool(rw, true));
            rw.replace_all_uses(argument, known);
        }
    }
    known.is_some()
}

/// The body repeats the comparison that let it run, or its opposite.
pub(super) fn repeated_comparison(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let ((condition, pairs), before) = (forwarded(rw, op), rw.changes());
    let Some(test) = rw.defined_by(condition, "arith.cmpi") else { return false };
    let (sides, predicate) = (rw.operands_of(test.id), Predicate::of(test));
    for (passed, argument) in pairs {
        for side in (0..2).filter(|&side| sides[side] == passed) {
            for found in Vec::from_iter(rw.uses(argument).filter(|found| found.index == side)) {
                let user = rw.op(found.op);
                if !user.is("arith.cmpi") || user.operand(1 - side) != sides[1 - side] {
                    continue;
                }
                let repeated = Predicate::of(user);
                if repeated == predicate || repeated == predicate.inverted() {
                    let known = constant_bool(rw, repeated == predicate);
                    rw.replace_op(found.op, &[known]);
                }
            }
        }
    }
    rw.changes() != before
}

/// A condition that passes on the loop's arguments in another order is made to keep their order.
pub(super) fn align_arguments(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let (head, end) = (block_of(view, 0), terminator_of(view, 0));
    let (arguments, passed) = (view.region_arguments(0), &rw.op(end).operands()[1..]);
    if arguments == passed || arguments.len() != passed.len() {
        return false;
    }
    let position = |&value: &ValueId| match rw.def(value) {
        Def::Argument(block, index) if block == head => Some(index as usize),
        _ => None,
    };
    let Some(order) = passed.iter().map(position).collect::<Option<Vec<usize>>>() else {
        return false;
    };
    if order.iter().collect::<HashSet<_>>().len() != order.len() {
        return false;
    }
    let (types, old_body) = (rw.types(arguments), block_of(view, 1));
    let operands = [&rw.op(end).operands()[..1], arguments].concat();
    rw.set_operands(end, &operands);
    let new = rw.remake(op, &types);
    let body = rw.create_block(rw.op(new).region(1), None, &types);
    let reordered =
        |values: &[ValueId]| -> Values { order.iter().map(|&index| values[index]).collect() };
    rw.merge_blocks(old_body, body, &reordered(rw.arguments(body)));
    rw.replace_op(op, &reordered(rw.op(new).results()));
    true
}

/// An `if` on the loop's own condition, just before that is tested, belongs in the body.
pub(super) fn sink_if(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let (end, head) = (terminator_of(rw.op(op), 0), block_of(rw.op(op), 0));
    let (condition, pairs) = forwarded(rw, op);
    let Some(branch) = rw.previous_op(end).map(|it| rw.op(it)).filter(|it| it.is("scf.if")) else {
        return false;
    };
    let has_else =
        branch.entry_block(1).is_some_and(|block| rw.first_op(block) != rw.last_op(block));
    if branch.operand(0) != condition || has_else {
        return false;
    }
    let (branch, region) = (branch.id, branch.region(0));
    let (mut captured, mut seen) = (Values::new(), HashSet::new());
    for inner in rw.ops(block_of(rw.op(branch), 0)) {
        rw.walk_post(inner, &mut |inner| {
            let is_new =
                |value: &ValueId| rw.defining_block(*value) == Some(head) && seen.insert(*value);
            captured.extend(inner.operands().iter().copied().filter(is_new));
        });
    }
    let (body, count) = (block_of(rw.op(op), 1), rw.op(op).results().len());
    for &value in &captured {
        let ty = rw.ty(value).clone();
        let argument = rw.add_argument(body, ty);
        replace_in_region(rw, value, argument, region);
    }
    let (then_values, else_values) = (yielded(rw.op(branch), 0), yielded(rw.op(branch), 1));
    let mut operands = Values::from_slice(&[condition]);
    for (passed, argument) in pairs {
        let result = result_number(rw, branch, passed);
        operands.push(result.map_or(passed, |at| else_values[at]));
        if let Some(at) = result {
            rw.replace_all_uses(argument, then_values[at]);
        }
    }
    operands.extend(captured);
    rw.set_operands(end, &operands);
    rw.erase_op(terminator_of(rw.op(branch), 0));
    rw.inline_block(block_of(rw.op(branch), 0), rw.point_at_start(body), &[]);
    rw.erase_op(branch);
    let new = rw.remake(op, &rw.types(&operands[1..]));
    rw.replace_op(op, &rw.results_of(new)[..count]);
    true
}
