//! The order of ops in blocks and of blocks in regions.

use super::{Block, BlockId, Body, Def, OpId, Region, RegionId, ValueId};

/// The place in `block` just before `before`, or its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InsertPoint {
    pub block: BlockId,
    pub before: Option<OpId>,
}

impl InsertPoint {
    pub fn end(block: BlockId) -> InsertPoint {
        InsertPoint { block, before: None }
    }
}

const FIRST_ORDER: u64 = 1 << 62;
const ORDER_GAP: u64 = 1 << 24;

impl Body {
    pub fn point_before(&self, op: OpId) -> InsertPoint {
        InsertPoint { block: self.ops[op].block.expect("the op is in a block"), before: Some(op) }
    }

    pub fn point_after(&self, op: OpId) -> InsertPoint {
        InsertPoint { before: self.ops[op].next, ..self.point_before(op) }
    }

    pub fn point_at_start(&self, block: BlockId) -> InsertPoint {
        InsertPoint { block, before: self.first_op(block) }
    }

    #[inline]
    pub fn first_op(&self, block: BlockId) -> Option<OpId> {
        self.blocks[block].first
    }

    #[inline]
    pub fn last_op(&self, block: BlockId) -> Option<OpId> {
        self.blocks[block].last
    }

    #[inline]
    pub fn next_op(&self, op: OpId) -> Option<OpId> {
        self.ops[op].next
    }

    #[inline]
    pub fn previous_op(&self, op: OpId) -> Option<OpId> {
        self.ops[op].previous
    }

    pub fn ops(&self, block: BlockId) -> impl Iterator<Item = OpId> + '_ {
        std::iter::successors(self.first_op(block), |&op| self.next_op(op))
    }

    /// How often an op was put into the block. While this stays, a list of its ops lacks none.
    pub fn insertions(&self, block: BlockId) -> u64 {
        self.blocks[block].insertions
    }

    /// For two ops of one block, whether `first` comes strictly earlier.
    #[inline]
    pub fn is_before(&self, first: OpId, second: OpId) -> bool {
        self.ops[first].order < self.ops[second].order
    }

    /// The block that defines a live value, and the value's [`super::OpRef::order`] there.
    #[inline]
    pub(crate) fn place_of(&self, value: ValueId) -> Option<(BlockId, u64)> {
        match self.values.get(value)?.def {
            Def::Result(op, _) => self.ops.get(op).and_then(|op| Some((op.block?, op.order))),
            Def::Argument(block, _) => Some((block, 0)),
            Def::Pending => None,
        }
    }

    /// Puts the op at `point`, taking it from wherever it was.
    pub fn insert_op(&mut self, op: OpId, point: InsertPoint) {
        if point.before == Some(op) {
            return;
        }
        self.detach_op(op);
        self.link_op(op, point);
    }

    /// Puts an op that is in no block at the end of `block`. This is all that the parser needs.
    #[inline(always)]
    pub(super) fn link_last(&mut self, op: OpId, block: BlockId) {
        let Block { first, last, insertions, .. } = &mut self.blocks[block];
        *insertions += 1;
        first.get_or_insert(op);
        let previous = last.replace(op);
        let order = previous.map_or(FIRST_ORDER, |previous| {
            let previous = &mut self.ops[previous];
            previous.next = Some(op);
            previous.order + ORDER_GAP
        });
        let data = &mut self.ops[op];
        (data.block, data.previous, data.order) = (Some(block), previous, order);
    }

    /// Puts an op that is in no block at `point`.
    #[inline]
    fn link_op(&mut self, op: OpId, point: InsertPoint) {
        let InsertPoint { block, before } = point;
        let Some(next) = before else { return self.link_last(op, block) };
        self.blocks[block].insertions += 1;
        let previous = self.ops[next].previous.replace(op);
        match previous {
            Some(previous) => self.ops[previous].next = Some(op),
            None => self.blocks[block].first = Some(op),
        }
        let data = &mut self.ops[op];
        (data.block, data.previous, data.next) = (Some(block), previous, before);
        self.assign_order(op, previous, next);
    }

    /// Where no number is free, spreads out the shortest run of `n` ops that spans more than `n * n`
    /// numbers, which keeps insertion at amortised logarithmic cost.
    #[inline]
    fn assign_order(&mut self, op: OpId, previous: Option<OpId>, next: OpId) {
        let Some(low) = previous.map(|previous| self.ops[previous].order) else {
            self.ops[op].order = self.ops[next].order - ORDER_GAP;
            return;
        };
        let (mut count, mut end) = (1_u64, Some(next));
        while let Some(crowded) = end.filter(|&end| self.ops[end].order - low <= count * count) {
            (count, end) = (count + 1, self.ops[crowded].next);
        }
        let step = end.map_or(ORDER_GAP, |end| (self.ops[end].order - low) / (count + 1));
        let mut current = op;
        for position in 1..=count {
            self.ops[current].order = low + position * step;
            current = self.ops[current].next.unwrap_or(current);
        }
    }

    /// Takes the op out of its block without erasing it.
    pub fn detach_op(&mut self, op: OpId) {
        let data = &mut self.ops[op];
        let Some(block) = data.block.take() else { return };
        let (previous, next) = (data.previous.take(), data.next.take());
        match previous {
            Some(previous) => self.ops[previous].next = next,
            None => self.blocks[block].first = next,
        }
        match next {
            Some(next) => self.ops[next].previous = previous,
            None => self.blocks[block].last = previous,
        }
    }

    /// A region that no op holds yet.
    pub fn new_region(&mut self) -> RegionId {
        self.regions.insert(Region::default())
    }

    /// A block that is in no region yet.
    pub fn new_block(&mut self) -> BlockId {
        self.blocks.insert(Block::default())
    }

    /// A new block at the end of `region`.
    pub fn append_block(&mut self, region: RegionId) -> BlockId {
        let block = self.new_block();
        self.insert_block(block, region, None);
        block
    }

    #[inline]
    pub fn entry_block(&self, region: RegionId) -> Option<BlockId> {
        self.regions[region].first
    }

    pub fn last_block(&self, region: RegionId) -> Option<BlockId> {
        self.regions[region].last
    }

    #[inline]
    pub fn next_block(&self, block: BlockId) -> Option<BlockId> {
        self.blocks[block].next
    }

    pub fn previous_block(&self, block: BlockId) -> Option<BlockId> {
        self.blocks[block].previous
    }

    pub fn blocks(&self, region: RegionId) -> impl Iterator<Item = BlockId> + '_ {
        std::iter::successors(self.entry_block(region), |&block| self.next_block(block))
    }

    /// The region's block, if it has exactly one.
    #[inline]
    pub fn only_block(&self, region: RegionId) -> Option<BlockId> {
        let Region { first, last, .. } = self.regions[region];
        first.filter(|_| first == last)
    }

    /// Puts the block in `region` before `next`, or at the end, taking it from wherever it was.
    pub fn insert_block(&mut self, block: BlockId, region: RegionId, next: Option<BlockId>) {
        if next == Some(block) {
            return;
        }
        self.detach_block(block);
        let previous = match next {
            Some(next) => self.blocks[next].previous.replace(block),
            None => self.regions[region].last.replace(block),
        };
        match previous {
            Some(previous) => self.blocks[previous].next = Some(block),
            None => self.regions[region].first = Some(block),
        }
        let data = &mut self.blocks[block];
        (data.region, data.previous, data.next) = (Some(region), previous, next);
    }

    pub fn detach_block(&mut self, block: BlockId) {
        let data = &mut self.blocks[block];
        let Some(region) = data.region.take() else { return };
        let (previous, next) = (data.previous.take(), data.next.take());
        match previous {
            Some(previous) => self.blocks[previous].next = next,
            None => self.regions[region].first = next,
        }
        match next {
            Some(next) => self.blocks[next].previous = previous,
            None => self.regions[region].last = previous,
        }
    }

    #[inline]
    pub fn block_region(&self, block: BlockId) -> Option<RegionId> {
        self.blocks[block].region
    }

    #[inline]
    pub fn region_parent(&self, region: RegionId) -> Option<OpId> {
        self.regions[region].op
    }

    /// The op whose region holds the block.
    #[inline]
    pub fn block_parent(&self, block: BlockId) -> Option<OpId> {
        self.region_parent(self.block_region(block)?)
    }
}
