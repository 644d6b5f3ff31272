//! How control moves through the ops with regions.

use super::For;
use ir::interfaces::{Edge, Edges, LoopLike, RegionBranch};
use ir::{Attr, Hooks, OpRef, smallvec};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks
        .op("for")
        .interface(RegionBranch { edges: loop_edges })
        .interface(LoopLike {
            induction_variables: |op| op.region_arguments(0).get(..1).unwrap_or(&[]),
            trip_count: |op| For(op).literal_trip_count(),
        })
        // A larger step may jump over the greatest index, and then the loop never ends.
        .speculatable(|op| For(op).step() == 1);
    hooks.op("if").interface(RegionBranch { edges: branch_edges });
    hooks.op("parallel").interface(LoopLike {
        induction_variables: |op| op.region_arguments(0),
        trip_count: |_| None,
    });
}

fn loop_edges(op: OpRef<'_>, from: OpRef<'_>, _: &[Option<Attr>]) -> Edges {
    let is_entry = from.id == op.id;
    let passed = if is_entry { op.operand_range(2) } else { 0..from.operands().len() };
    let (enter, leave) = (Edge::to_region(0, passed.clone(), 1), Edge::to_results(passed));
    match (is_entry, For(op).literal_trip_count()) {
        (true, Some(0)) | (false, Some(1)) => smallvec![leave],
        (true, Some(_)) => smallvec![enter],
        _ => smallvec![enter, leave],
    }
}

fn branch_edges(op: OpRef<'_>, from: OpRef<'_>, _: &[Option<Attr>]) -> Edges {
    if from.id != op.id {
        return smallvec![Edge::to_results(0..from.operands().len())];
    }
    let otherwise =
        op.entry_block(1).map_or(Edge::to_results(0..0), |_| Edge::to_region(1, 0..0, 0));
    smallvec![Edge::to_region(0, 0..0, 0), otherwise]
}
