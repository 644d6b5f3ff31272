//! Rewrites of whole blocks and regions.

use super::Rewriter;
use crate::{BlockId, InsertPoint, Mapping, OpId, OpRef, RegionId, Trait, Type, ValueId};

impl OpRef<'_> {
    /// Whether no declaration forbids further blocks in the region that holds the op.
    pub fn may_split_block(self) -> bool {
        let Some(parent) = self.parent() else { return false };
        let index = parent.regions().iter().position(|&it| Some(it) == self.parent_region());
        let slots = &parent.spec.regions;
        let slot = index.and_then(|index| slots.get(index)).or(slots.last());
        !parent.has(Trait::SingleBlock) && slot.is_none_or(|slot| slot.max_blocks > 1)
    }
}

impl Rewriter<'_> {
    /// A new block in `region` before `next`, or at the end. The insertion point moves into it.
    pub fn create_block(
        &mut self,
        region: RegionId,
        next: Option<BlockId>,
        types: &[Type],
    ) -> BlockId {
        let block = self.new_block();
        self.insert_block(block, region, next);
        for ty in types {
            self.add_argument(block, ty.clone());
        }
        self.at_end(block);
        block
    }

    /// A region, for an op yet to be made, of one empty block. The insertion point stays.
    pub fn region_with_block(&mut self, types: &[Type]) -> (RegionId, BlockId) {
        let region = self.new_region();
        let block = self.append_block(region);
        for ty in types {
            self.add_argument(block, ty.clone());
        }
        (region, block)
    }

    /// Erases the block with its ops. Nothing outside it may use it or its values.
    pub fn erase_block(&mut self, block: BlockId) {
        self.changes += 1;
        while let Some(op) = self.last_op(block) {
            self.erase_op(op);
        }
        self.point = self.point.filter(|point| point.before.is_some() || point.block != block);
        self.body.erase_block(block);
    }

    /// Moves the ops from `point` on into a new block, which follows the old one.
    pub fn split_block(&mut self, point: InsertPoint) -> BlockId {
        let tail = self.new_block();
        if let Some(region) = self.block_region(point.block) {
            self.body.insert_block(tail, region, self.body.next_block(point.block));
        }
        let Some(first) = point.before else { return tail };
        while let Some(op) = self.last_op(point.block) {
            self.insert_op(op, self.point_at_start(tail));
            if op == first {
                break;
            }
        }
        tail
    }

    /// Moves the ops of `source` to `point` and erases it; `arguments` stand for its arguments.
    pub fn inline_block(&mut self, source: BlockId, point: InsertPoint, arguments: &[ValueId]) {
        assert_eq!(self.arguments(source).len(), arguments.len(), "one value for each argument");
        for (index, &value) in arguments.iter().enumerate() {
            self.replace_all_uses(self.arguments(source)[index], value);
        }
        while let Some(op) = self.first_op(source) {
            self.insert_op(op, point);
        }
        if self.point == Some(InsertPoint::end(source)) {
            self.point = Some(point);
        }
        self.erase_block(source);
    }

    /// Inlines `source` at the end of `target`.
    pub fn merge_blocks(&mut self, source: BlockId, target: BlockId, arguments: &[ValueId]) {
        self.inline_block(source, InsertPoint::end(target), arguments);
    }

    /// Replaces `op` by the ops of `block`, and its results by the operands of the terminator.
    pub fn replace_with_block(&mut self, op: OpId, block: BlockId, arguments: &[ValueId]) {
        let terminator = self.last_op(block).expect("the block has a terminator");
        self.inline_block(block, self.point_before(op), arguments);
        let results = self.operands_of(terminator);
        self.replace_op(op, &results);
        self.erase_op(terminator);
    }

    /// Moves the blocks of `source` into `target` before `next`, or to its end.
    pub fn inline_region(&mut self, source: RegionId, target: RegionId, next: Option<BlockId>) {
        while let Some(block) = self.entry_block(source) {
            self.insert_block(block, target, next);
        }
    }

    /// A region, for an op yet to be made, that takes over the blocks of `source`.
    pub fn take_region(&mut self, source: RegionId) -> RegionId {
        let region = self.new_region();
        self.inline_region(source, region, None);
        region
    }

    /// An op like `op`, just before it, that has results of these types and takes over its regions.
    pub fn remake(&mut self, op: OpId, types: &[Type]) -> OpId {
        let mut state = self.op(op).state();
        state.result_types = types.into();
        for index in 0..self.op(op).regions().len() {
            state.regions.push(self.take_region(self.op(op).region(index)));
        }
        self.at(op);
        self.insert(state)
    }

    /// Copies the blocks of `source` into `target` before `next`, or to its end.
    pub fn clone_region_into(
        &mut self,
        source: RegionId,
        target: RegionId,
        next: Option<BlockId>,
        mapping: &mut Mapping,
    ) {
        let copy = self.clone_region(source, mapping);
        let ops: Vec<OpId> = self.blocks(copy).flat_map(|block| self.ops(block)).collect();
        self.inline_region(copy, target, next);
        self.erase_region(copy);
        for op in ops {
            self.touch_tree(op);
        }
    }
}

impl Rewriter<'_> {
    /// Joins the block that `jump` ends with its target, if nothing else leads there. `is_plain` tells
    /// the branches that do nothing but jump, and may go.
    pub fn join_target(&mut self, jump: OpId, is_plain: fn(OpRef<'_>) -> bool) -> bool {
        const LONG_BLOCK: usize = 64;
        let Some((mut block, target)) = joinable(self.op(jump), is_plain) else { return false };
        // A long block is moved once, after the chain of jumps that leads here has been joined.
        let (mut chain, is_long) = (vec![jump], self.ops(target).nth(LONG_BLOCK).is_some());
        while let Some(edge) = self.only_edge(block).filter(|edge| is_long && edge.op != jump)
            && let Some((earlier, _)) = joinable(self.op(edge.op), is_plain)
        {
            chain.push(edge.op);
            block = earlier;
        }
        for jump in chain.into_iter().rev() {
            if let Some((block, target)) = joinable(self.op(jump), is_plain) {
                let values = self.operands_of(jump);
                self.erase_op(jump);
                self.merge_blocks(target, block, &values);
            }
        }
        true
    }
}

/// The block that `jump` ends, and its target, if the two can become one.
fn joinable(jump: OpRef<'_>, is_plain: fn(OpRef<'_>) -> bool) -> Option<(BlockId, BlockId)> {
    let (body, block) = (jump.body, jump.block()?);
    let target = *jump.successors().first().filter(|&&target| target != block && is_plain(jump))?;
    // Only in an unreachable cycle.
    let passes_own = jump.operands().iter().any(|&it| body.defining_block(it) == Some(target));
    body.only_edge(target).filter(|_| !passes_own).map(|_| (block, target))
}
