//! Merges blocks that differ only in the outside values that they use.

use super::regions::{erase_passed_arguments, forwarded};
use super::{Rewriter, Values};
use crate::{Attrs, BlockId, Body, RegionId, Type, Use, ValueId};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// One piece of what makes two blocks alike.
#[derive(PartialEq, Eq, Hash)]
enum Feature<'a> {
    Op(&'a str, &'a Attrs, &'a [BlockId]),
    Defines(&'a Type),
    /// By the order of definition in the block.
    UsesInner(usize),
    UsesOuter(&'a Type),
}

/// `None` if the block cannot be merged.
fn shape(body: &Body, block: BlockId) -> Option<Vec<Feature<'_>>> {
    let (mut features, mut inner) = (Vec::new(), FxHashMap::<ValueId, usize>::default());
    inner.extend(body.arguments(block).iter().copied().zip(0..));
    features.extend(body.arguments(block).iter().map(|&value| Feature::Defines(body.ty(value))));
    for op in body.ops(block).map(|op| body.op(op)) {
        if !op.regions().is_empty()
            || op.foreign().is_some_and(|foreign| foreign.properties.is_some())
        {
            return None;
        }
        features.push(Feature::Op(op.name(), op.attrs(), op.successors()));
        for &value in op.operands() {
            features.push(
                inner
                    .get(&value)
                    .map_or(Feature::UsesOuter(body.ty(value)), |&at| Feature::UsesInner(at)),
            );
        }
        for &value in op.results() {
            inner.insert(value, inner.len());
            features.push(Feature::Defines(body.ty(value)));
        }
    }
    let escapes =
        |&value: &ValueId| body.users(value).any(|user| body.op(user).block() != Some(block));
    (!inner.keys().any(escapes)).then_some(features)
}

fn has_plain_edges(body: &Body, block: BlockId) -> bool {
    let is_plain = |edge: Use| {
        body.op(edge.op).results().is_empty() && forwarded(body.op(edge.op), edge.index).is_some()
    };
    body.block_uses(block).all(is_plain)
}

pub(super) fn merge_alike_blocks(rw: &mut Rewriter<'_>, region: RegionId) {
    /// Merging makes predecessors alike in turn; longer chains wait for the next iteration.
    const ROUNDS: usize = 16;
    for _ in 0..ROUNDS {
        let mut groups = IndexMap::<_, Vec<BlockId>, FxBuildHasher>::default();
        for block in rw.blocks(region).skip(1) {
            if let Some(shape) = shape(rw, block) {
                groups.entry(shape).or_default().push(block);
            }
        }
        let before = rw.changes();
        for group in Vec::from_iter(groups.into_values().filter(|group| group.len() > 1)) {
            // An earlier merge may have changed these blocks.
            let first = shape(rw, group[0]);
            if first.is_some() && group[1..].iter().all(|&block| shape(rw, block) == first) {
                merge(rw, &group);
            }
        }
        if rw.changes() == before {
            break;
        }
    }
}

fn merge(rw: &mut Rewriter<'_>, group: &[BlockId]) {
    let leader = group[0];
    let operands = |&block: &BlockId| {
        Vec::from_iter(rw.ops(block).flat_map(|op| rw.op(op).operands()).copied())
    };
    let rows = Vec::from_iter(group.iter().map(operands));
    let uses = rw
        .ops(leader)
        .flat_map(|op| (0..rw.op(op).operands().len()).map(move |index| Use { op, index }));
    // Each new argument, as the value that each block needs for it, with the leader's uses of it.
    let mut columns = IndexMap::<Values, Vec<Use>, FxBuildHasher>::default();
    for (position, found) in uses.enumerate() {
        let column: Values = rows.iter().map(|row| row[position]).collect();
        if rw.defining_block(column[0]) != Some(leader)
            && column.iter().any(|&value| value != column[0])
        {
            columns.entry(column).or_default().push(found);
        }
    }
    let jumps_within = |&block: &BlockId| rw.predecessors(block).any(|from| group.contains(&from));
    let can_pass = |edge: Use| {
        columns.keys().all(|column| rw.op(edge.op).may_also_pass(edge.index, rw.ty(column[0])))
    };
    let takes_columns = |&block: &BlockId| {
        has_plain_edges(rw, block) && !jumps_within(&block) && rw.block_uses(block).all(can_pass)
    };
    if !columns.is_empty() && !group.iter().all(takes_columns) {
        return;
    }
    let mut extended = Vec::new();
    for (row, &block) in group.iter().enumerate() {
        for edge in Vec::from_iter(rw.block_uses(block)) {
            if !columns.is_empty() {
                let mut passed = Values::from_slice(
                    rw.op(edge.op).successor_operands(edge.index).unwrap_or(&[]),
                );
                passed.extend(columns.keys().map(|column| column[row]));
                extended.push((edge, passed));
            }
            rw.set_successor(edge.op, edge.index, leader);
        }
    }
    rw.set_edge_operands(extended);
    for (column, uses) in columns {
        let ty = rw.ty(column[0]).clone();
        let argument = rw.add_argument(leader, ty);
        uses.into_iter().for_each(|found| rw.set_operand(found.op, found.index, argument));
    }
    group[1..].iter().for_each(|&block| rw.erase_block(block));
}

/// Replaces each block argument that gets the same value from every branch by that value.
pub(super) fn erase_uniform_arguments(rw: &mut Rewriter<'_>, region: RegionId) {
    let mut replaced = Vec::new();
    for block in Vec::from_iter(rw.blocks(region).skip(1)) {
        if rw.arguments(block).is_empty() || !has_plain_edges(rw, block) {
            continue;
        }
        let mut doomed = vec![false; rw.arguments(block).len()];
        for (index, doomed) in doomed.iter_mut().enumerate() {
            let passed = |edge: Use| {
                rw.op(edge.op).successor_operands(edge.index).map(|values| values[index])
            };
            let first = rw.block_uses(block).next().and_then(passed);
            if let Some(value) =
                first.filter(|_| rw.block_uses(block).all(|edge| passed(edge) == first))
            {
                rw.replace_all_uses(rw.arguments(block)[index], value);
                *doomed = true;
            }
        }
        if doomed.contains(&true) {
            replaced.push((block, doomed));
        }
    }
    erase_passed_arguments(rw, &replaced);
}
