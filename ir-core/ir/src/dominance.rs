//! Dominator trees, and dominance between values and ops.

use crate::{BlockId, Body, Def, FxHashMap, OpId, RegionId, Trait, ValueId};

/// The dominator tree of one region's reachable blocks, by the semi-NCA algorithm with no recursion.
pub struct DomTree {
    /// Positions in a depth-first order of the control flow graph; the entry is 0.
    positions: FxHashMap<BlockId, usize>,
    blocks: Vec<BlockId>,
    dominators: Vec<usize>,
    children: Vec<Vec<BlockId>>,
    /// The interval that each subtree covers in a walk of the tree.
    intervals: Vec<(usize, usize)>,
}

impl DomTree {
    pub fn new(body: &Body, region: RegionId) -> DomTree {
        let count = body.blocks(region).count();
        let mut positions = FxHashMap::with_capacity_and_hasher(count, Default::default());
        let (mut blocks, mut parents) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut stack: Vec<(BlockId, usize)> =
            body.entry_block(region).map(|entry| (entry, 0)).into_iter().collect();
        while let Some((block, parent)) = stack.pop() {
            if positions.contains_key(&block) || body.block_region(block) != Some(region) {
                continue;
            }
            positions.insert(block, blocks.len());
            stack.extend(
                body.block_successors(block).iter().rev().map(|&next| (next, blocks.len())),
            );
            blocks.push(block);
            parents.push(parent);
        }
        let predecessors = |at: usize| {
            body.predecessors(blocks[at]).filter_map(|block| positions.get(&block).copied())
        };
        let dominators = immediate_dominators(parents, predecessors);
        let mut sizes = vec![1; blocks.len()];
        (1..blocks.len()).rev().for_each(|at| sizes[dominators[at]] += sizes[at]);
        let mut children = vec![Vec::new(); blocks.len()];
        let (mut intervals, mut next_free) =
            (vec![(0, blocks.len()); blocks.len()], vec![1; blocks.len()]);
        for at in 1..blocks.len() {
            let start = next_free[dominators[at]];
            (intervals[at], next_free[at]) = ((start, start + sizes[at]), start + 1);
            next_free[dominators[at]] += sizes[at];
            children[dominators[at]].push(blocks[at]);
        }
        DomTree { positions, blocks, dominators, children, intervals }
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.positions.contains_key(&block)
    }

    /// A block dominates itself, and every block dominates an unreachable one.
    pub fn dominates(&self, first: BlockId, second: BlockId) -> bool {
        let Some(&second) = self.positions.get(&second) else { return true };
        self.positions.get(&first).is_some_and(|&first| {
            (self.intervals[first].0..self.intervals[first].1).contains(&self.intervals[second].0)
        })
    }

    pub fn immediate_dominator(&self, block: BlockId) -> Option<BlockId> {
        self.positions.get(&block).filter(|&&at| at > 0).map(|&at| self.blocks[self.dominators[at]])
    }

    /// The blocks that `block` immediately dominates.
    pub fn children(&self, block: BlockId) -> &[BlockId] {
        self.positions.get(&block).map_or(&[], |&at| &self.children[at])
    }

    /// The reachable blocks, each after its dominators.
    pub fn blocks(&self) -> &[BlockId] {
        &self.blocks
    }
}

fn immediate_dominators<I: Iterator<Item = usize>>(
    parents: Vec<usize>,
    predecessors: impl Fn(usize) -> I,
) -> Vec<usize> {
    let mut semi: Vec<usize> = (0..parents.len()).collect();
    let (mut best, mut ancestors, mut path) = (semi.clone(), parents.clone(), Vec::new());
    for at in (1..parents.len()).rev() {
        for predecessor in predecessors(at) {
            // Compresses the path through the nodes that are already done, which are those after `at`.
            let mut node = predecessor;
            while node > at && ancestors[node] > at {
                path.push(node);
                node = ancestors[node];
            }
            while let Some(below) = path.pop() {
                best[below] = best[below].min(best[ancestors[below]]);
                ancestors[below] = ancestors[ancestors[below]];
            }
            semi[at] = semi[at].min(best[predecessor]);
        }
        best[at] = semi[at];
    }
    let mut dominators = parents;
    for at in 1..dominators.len() {
        while dominators[at] > semi[at] {
            dominators[at] = dominators[dominators[at]];
        }
    }
    dominators
}

/// Answers dominance questions. It stays right as long as no edge between blocks changes.
#[derive(Default)]
pub struct Dominance {
    trees: FxHashMap<RegionId, DomTree>,
}

impl Body {
    /// Whether a use in the region must come after its definition; not so in a graph region.
    pub fn has_ssa_dominance(&self, region: RegionId) -> bool {
        let may_be_graph = |op: OpId| {
            self.op(op).might_have(Trait::GraphRegion) || self.op(op).has(Trait::MayHaveGraphRegion)
        };
        self.only_block(region).is_none() || !self.region_parent(region).is_some_and(may_be_graph)
    }
}

impl Dominance {
    pub fn new() -> Dominance {
        Dominance::default()
    }

    pub fn tree(&mut self, body: &Body, region: RegionId) -> &DomTree {
        self.trees.entry(region).or_insert_with(|| DomTree::new(body, region))
    }

    pub fn is_reachable(&mut self, body: &Body, block: BlockId) -> bool {
        body.block_region(block).is_some_and(|region| {
            body.entry_block(region) == Some(block) || self.tree(body, region).is_reachable(block)
        })
    }

    /// Whether `value` may be used by `op`.
    pub fn value_dominates(&mut self, body: &Body, value: ValueId, op: OpId) -> bool {
        let peer =
            body.defining_region(value).and_then(|region| body.ancestor_in_region(op, region));
        peer.is_some_and(|peer| self.reaches_peer(body, value, peer))
    }

    /// As [`Self::value_dominates`], for an op that lies directly in the value's region.
    pub(crate) fn reaches_peer(&mut self, body: &Body, value: ValueId, peer: OpId) -> bool {
        let (Some(home), Some(block)) = (body.defining_block(value), body.op(peer).block()) else {
            return false;
        };
        let Some(region) = body.block_region(home) else { return false };
        match body.def(value) {
            _ if home != block => self.tree(body, region).dominates(home, block),
            Def::Result(definition, _) => {
                body.is_before(definition, peer) || !body.has_ssa_dominance(region)
            }
            _ => true,
        }
    }

    /// Whether `first` runs before `second` whenever `second` runs. An op does not dominate itself or
    /// the ops inside it.
    pub fn op_dominates(&mut self, body: &Body, first: OpId, second: OpId) -> bool {
        let (Some(home), Some(region)) = (body.op(first).block(), body.op(first).parent_region())
        else {
            return false;
        };
        let Some(peer) = body.ancestor_in_region(second, region) else { return false };
        match body.op(peer).block() {
            Some(block) if block != home => self.tree(body, region).dominates(home, block),
            _ => body.is_before(first, peer),
        }
    }
}
