//! Where control goes in each `scf` op.

use ir::OpRef;
use ir::interfaces::{Edge, Edges};
use ir::rewrite::Constants;

fn leave(terminator: OpRef<'_>) -> Edges {
    Edges::from_iter([Edge::to_results(0..terminator.operands().len())])
}

fn enter(op: OpRef<'_>, region: usize) -> Edge {
    if op.entry_block(region).is_some() {
        Edge::to_region(region, 0..0, 0)
    } else {
        Edge::to_results(0..0)
    }
}

pub(super) fn execute_region(op: OpRef<'_>, from: OpRef<'_>, _: Constants<'_>) -> Edges {
    if from.id == op.id { Edges::from_iter([enter(op, 0)]) } else { leave(from) }
}

pub(super) fn for_loop(op: OpRef<'_>, from: OpRef<'_>, _: Constants<'_>) -> Edges {
    let carried = if from.id == op.id { 3 } else { 0 }..from.operands().len();
    Edges::from_iter([Edge::to_region(0, carried.clone(), 1), Edge::to_results(carried)])
}

pub(super) fn if_op(op: OpRef<'_>, from: OpRef<'_>, constants: Constants<'_>) -> Edges {
    if from.id != op.id {
        return leave(from);
    }
    let known = constants.first().and_then(|it| it.as_ref()?.as_bool());
    (0..2).filter(|&region| known != Some(region == 1)).map(|region| enter(op, region)).collect()
}

/// The region of an `scf.index_switch` that a selector picks.
pub(super) fn picked_region(op: OpRef<'_>, selector: i64) -> usize {
    op.ints("cases").iter().position(|&case| case == selector).map_or(0, |case| case + 1)
}

pub(super) fn index_switch(op: OpRef<'_>, from: OpRef<'_>, constants: Constants<'_>) -> Edges {
    if from.id != op.id {
        return leave(from);
    }
    match constants.first().and_then(|it| it.as_ref()?.as_i64()) {
        Some(selector) => Edges::from_iter([enter(op, picked_region(op, selector))]),
        None => (0..op.regions().len()).map(|region| enter(op, region)).collect(),
    }
}

pub(super) fn while_loop(_: OpRef<'_>, from: OpRef<'_>, constants: Constants<'_>) -> Edges {
    let count = from.operands().len();
    if !from.is("scf.condition") {
        return Edges::from_iter([Edge::to_region(0, 0..count, 0)]);
    }
    let known = constants.first().and_then(|it| it.as_ref()?.as_bool());
    let edges = [(true, Edge::to_region(1, 1..count, 0)), (false, Edge::to_results(1..count))];
    edges.into_iter().filter(|(holds, _)| known != Some(!holds)).map(|(_, edge)| edge).collect()
}
