//! Canonicalization of `cf.switch`.

use super::patterns::{passed, take_successor};
use super::switch::{case_value, case_values, successor_for, switch};
use ir::num::ApInt;
use ir::{OpId, OpRef, Rewriter};
use std::collections::HashSet;

pub(super) fn only_default(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    rw.op(op).successors().len() == 1 && take_successor(rw, op, 0)
}

/// Drops the cases that `doomed` selects by their value and successor number.
fn drop_cases(
    rw: &mut Rewriter<'_>,
    op: OpId,
    doomed: impl Fn(OpRef<'_>, &ApInt, usize) -> bool,
) -> bool {
    let view = rw.op(op);
    let values = Vec::from_iter(case_values(view));
    let dropped: HashSet<&ApInt> = {
        // Of cases with one value the first counts, so the later ones must not take its place.
        let mut seen = HashSet::new();
        let firsts = values.iter().zip(1..).filter(|(value, _)| seen.insert(*value));
        firsts
            .filter(|&(value, successor)| doomed(view, value, successor))
            .map(|(value, _)| value)
            .collect()
    };
    if dropped.is_empty() {
        return false;
    }
    let kept = values.iter().zip(1..).filter(|(value, _)| !dropped.contains(value));
    let cases = Vec::from_iter(
        kept.map(|(value, at)| (value.clone(), view.successors()[at], passed(view, at))),
    );
    let (flag, default, default_values) = (view.operand(0), view.successors()[0], passed(view, 0));
    switch(rw, flag, (default, &default_values), &cases);
    rw.erase_op(op);
    true
}

pub(super) fn cases_like_default(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    drop_cases(rw, op, |op, _, at| {
        op.successors()[at] == op.successors()[0]
            && op.successor_operands(at) == op.successor_operands(0)
    })
}

pub(super) fn constant_flag(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let flag = rw.constant(rw.op(op).operand(0));
    let taken = flag.and_then(|flag| Some(successor_for(rw.op(op), flag.as_int()?)));
    taken.is_some_and(|taken| take_successor(rw, op, taken))
}

/// The only way here is a switch on the same flag, which tells something of its value.
pub(super) fn repeated_flag(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let Some(edge) = rw.op(op).block().and_then(|block| rw.only_edge(block)) else { return false };
    let earlier = rw.op(edge.op);
    if !earlier.is("cf.switch") || earlier.operand(0) != rw.op(op).operand(0) {
        return false;
    }

    match edge.index.checked_sub(1) {
        Some(case) => case_value(earlier, case)
            .is_some_and(|value| take_successor(rw, op, successor_for(rw.op(op), &value))),
        None => {
            let excluded: HashSet<ApInt> = case_values(earlier).collect();
            drop_cases(rw, op, |_, value, _| excluded.contains(value))
        }
    }
}
