//! Erases unreachable blocks, and ops and block arguments that only dead code needs.

use super::Rewriter;
use super::merge::{erase_uniform_arguments, merge_alike_blocks};
use crate::spec::Trait;
use crate::{BlockId, Body, Def, OpId, OpRef, RegionId, ValueId};
use rustc_hash::FxHashSet;

/// Simplifies `region` and all inside it, and says whether anything changed.
pub fn simplify_regions(rw: &mut Rewriter<'_>, region: RegionId, merges_blocks: bool) -> bool {
    let before = rw.changes();
    let graphs = branching_regions(rw, region);
    if graphs.is_empty() {
        sweep(rw, region, &|op| op.is_trivially_dead());
    } else {
        erase_unreachable_in(rw, &graphs);
        erase_dead_code(rw, region);
        for graph in if merges_blocks { branching_regions(rw, region) } else { Vec::new() } {
            merge_alike_blocks(rw, graph);
            erase_uniform_arguments(rw, graph);
        }
    }
    rw.changes() != before
}

/// The blocks that the entry reaches, each after its successors except along back edges.
pub fn blocks_in_post_order(body: &Body, region: RegionId) -> Vec<BlockId> {
    let mut seen: FxHashSet<BlockId> = body.entry_block(region).into_iter().collect();
    let mut stack: Vec<(BlockId, usize)> = seen.iter().map(|&entry| (entry, 0)).collect();
    let mut order = Vec::new();
    while let Some((block, visited)) = stack.last_mut() {
        *visited += 1;
        match body.block_successors(*block).get(*visited - 1) {
            Some(&next) => stack.extend(seen.insert(next).then_some((next, 0))),
            None => order.extend(stack.pop().map(|(block, _)| block)),
        }
    }
    order
}

/// The regions of several blocks, from `region` inward.
fn branching_regions(body: &Body, region: RegionId) -> Vec<RegionId> {
    let branches = |region: &RegionId| body.entry_block(*region) != body.last_block(*region);
    let mut found = Vec::from_iter(Some(region).filter(branches));
    for op in body.blocks(region).flat_map(|block| body.ops(block)) {
        body.walk(op, &mut |op| found.extend(op.regions().iter().copied().filter(branches)));
    }
    found
}

/// Erases the blocks, at any depth in `region`, that no path reaches.
pub fn erase_unreachable_blocks(rw: &mut Rewriter<'_>, region: RegionId) -> bool {
    let before = rw.changes();
    erase_unreachable_in(rw, &branching_regions(rw, region));
    rw.changes() != before
}

fn erase_unreachable_in(rw: &mut Rewriter<'_>, regions: &[RegionId]) {
    for &region in regions.iter().rev() {
        let reached: FxHashSet<BlockId> = blocks_in_post_order(rw, region).into_iter().collect();
        let dead: Vec<BlockId> =
            rw.blocks(region).filter(|block| !reached.contains(block)).collect();
        // A block that stays may use the values of the others, or branch to them.
        let pins = |op: OpId| rw.find_op(op, |inner| inner.has(Trait::PinsBlock)).is_some();
        if dead.iter().flat_map(|&block| rw.ops(block)).any(pins) {
            continue;
        }
        for block in dead {
            rw.erase_block(block);
        }
    }
}

/// Erases the ops that `is_dead` selects, users before definitions.
fn sweep(rw: &mut Rewriter<'_>, region: RegionId, is_dead: &dyn Fn(OpRef<'_>) -> bool) {
    let mut next_block = rw.last_block(region);
    while let Some(block) = next_block {
        let mut next = rw.last_op(block);
        while let Some(op) = next {
            next = rw.previous_op(op);
            if is_dead(rw.op(op)) {
                rw.erase_op(op);
                continue;
            }
            for index in 0..rw.op(op).regions().len() {
                sweep(rw, rw.op(op).region(index), is_dead);
            }
        }
        next_block = rw.previous_block(block);
    }
}

/// What is needed, found by assuming that nothing is, so that dead cycles go too.
struct Liveness<'a> {
    body: &'a Body,
    ops: FxHashSet<OpId>,
    arguments: FxHashSet<ValueId>,
    pending: Vec<ValueId>,
}

impl Liveness<'_> {
    fn need_op(&mut self, op: OpRef<'_>) {
        if !self.ops.insert(op.id) {
            return;
        }
        if op.successors().is_empty() {
            return self.pending.extend(op.operands());
        }
        let mut is_forwarded = vec![false; op.operands().len()];
        for (index, &successor) in op.successors().iter().enumerate() {
            let arguments = self.body.arguments(successor);
            match forwarded(op, index) {
                Some(range) => is_forwarded[range].fill(true),
                None => self.pending.extend(arguments),
            }
        }
        let own = op.operands().iter().zip(is_forwarded).filter(|(_, is_forwarded)| !is_forwarded);
        self.pending.extend(own.map(|(&operand, _)| operand));
    }

    fn propagate(&mut self) {
        let body = self.body;
        while let Some(value) = self.pending.pop() {
            match body.def(value) {
                Def::Result(op, _) => self.need_op(body.op(op)),
                Def::Argument(block, index) if self.arguments.insert(value) => {
                    for edge in body.block_uses(block) {
                        let branch = body.op(edge.op);
                        let range = forwarded(branch, edge.index);
                        self.pending
                            .extend(range.map(|it| branch.operand(it.start + index as usize)));
                    }
                }
                _ => {}
            }
        }
    }
}

/// The operands that become a successor's arguments, if they account for all of them.
pub(super) fn forwarded(branch: OpRef<'_>, successor: usize) -> Option<std::ops::Range<usize>> {
    let count = branch.body.arguments(branch.successors()[successor]).len();
    branch.successor_operand_range(successor).filter(|range| range.len() == count)
}

fn erase_dead_code(rw: &mut Rewriter<'_>, region: RegionId) {
    let body: &Body = rw;
    let mut live = Liveness {
        body,
        ops: Default::default(),
        arguments: Default::default(),
        pending: Vec::new(),
    };
    let mut inner_blocks = Vec::from_iter(body.blocks(region).skip(1));
    for op in body.blocks(region).flat_map(|block| body.ops(block)) {
        body.walk(op, &mut |op| {
            if op.has(Trait::Terminator) || !op.is_removable() {
                live.need_op(op);
            }
            inner_blocks
                .extend(op.regions().iter().flat_map(|&region| body.blocks(region).skip(1)));
        });
    }
    live.propagate();
    let Liveness { ops, arguments, .. } = live;
    let dead_arguments = |block: BlockId| {
        let is_dead = Vec::from_iter(rw.arguments(block).iter().map(|it| !arguments.contains(it)));
        is_dead.contains(&true).then_some((block, is_dead))
    };
    let doomed = Vec::from_iter(inner_blocks.into_iter().filter_map(dead_arguments));
    erase_passed_arguments(rw, &doomed);
    sweep(rw, region, &|op| !ops.contains(&op.id));
}

/// Erases the marked arguments of each block, and what the branches into it pass to them.
pub(super) fn erase_passed_arguments(rw: &mut Rewriter<'_>, doomed: &[(BlockId, Vec<bool>)]) {
    let mut edges = Vec::new();
    for (block, doomed) in doomed {
        for edge in rw.block_uses(*block) {
            let passed = rw.op(edge.op).successor_operands(edge.index).unwrap_or(&[]);
            let kept = passed.iter().zip(doomed).filter(|(_, doomed)| !**doomed);
            edges.push((edge, kept.map(|(&value, _)| value).collect()));
        }
    }
    // One such argument may be passed to another, so all branches let go before any is erased.
    rw.set_edge_operands(edges);
    doomed.iter().for_each(|(block, doomed)| rw.erase_arguments(*block, |index| doomed[index]));
}
