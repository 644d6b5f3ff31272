//! Use lists of values and blocks. As in MLIR, the newest use comes first.

use super::{BlockId, Body, OpId, ValueId};
use crate::Attr;
use crate::rewrite::Values;
use crate::spec::{Arity, OPERAND_SEGMENTS, Trait};
use smallvec::SmallVec;
use std::ops::Range;

/// Operand or successor number `index` of `op`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    pub op: OpId,
    pub index: usize,
}

pub(super) type UseId = u32;
const NONE: UseId = UseId::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct UseList(UseId);

impl Default for UseList {
    fn default() -> UseList {
        UseList(NONE)
    }
}

#[derive(Clone, Copy, Debug)]
struct Node {
    op: OpId,
    index: u32,
    previous: UseId,
    next: UseId,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Uses {
    nodes: Vec<Node>,
    free: Vec<UseId>,
}

impl Uses {
    pub(super) fn reserve(&mut self, more: usize) {
        self.nodes.reserve(more);
    }

    #[inline]
    pub(super) fn link(&mut self, list: &mut UseList, op: OpId, index: usize) -> UseId {
        let node = Node { op, index: index as u32, previous: NONE, next: list.0 };
        let id = self.free.pop().unwrap_or(self.nodes.len() as UseId);
        match self.nodes.get_mut(id as usize) {
            Some(freed) => *freed = node,
            None => self.nodes.push(node),
        }
        if list.0 != NONE {
            self.nodes[list.0 as usize].previous = id;
        }
        list.0 = id;
        id
    }

    /// `list` is gone when a whole region is erased in an order other than uses first.
    fn unlink(&mut self, list: Option<&mut UseList>, id: UseId) {
        let Node { previous, next, .. } = self.nodes[id as usize];
        self.free.push(id);
        let Some(list) = list else { return };
        match previous {
            NONE => list.0 = next,
            _ => self.nodes[previous as usize].next = next,
        }
        if next != NONE {
            self.nodes[next as usize].previous = previous;
        }
    }

    fn iter(&self, list: UseList) -> impl Iterator<Item = Use> + '_ {
        let node = |id: UseId| self.nodes.get(id as usize);
        std::iter::successors(node(list.0), move |current| node(current.next))
            .map(|node| Use { op: node.op, index: node.index as usize })
    }
}

impl Body {
    pub fn uses(&self, value: ValueId) -> impl Iterator<Item = Use> + '_ {
        self.uses.iter(self.values[value].uses)
    }

    /// The op of each use; one that uses the value twice comes twice.
    pub fn users(&self, value: ValueId) -> impl Iterator<Item = OpId> + '_ {
        self.uses(value).map(|found| found.op)
    }

    #[inline]
    pub fn is_used(&self, value: ValueId) -> bool {
        self.values[value].uses.0 != NONE
    }

    /// The value's use, if it has exactly one.
    pub fn only_use(&self, value: ValueId) -> Option<Use> {
        let mut uses = self.uses(value);
        uses.next().filter(|_| uses.next().is_none())
    }

    /// The edges into `block`: each is a terminator and the number of its successor.
    pub fn block_uses(&self, block: BlockId) -> impl Iterator<Item = Use> + '_ {
        self.uses.iter(self.blocks[block].uses)
    }

    /// The edge into `block`, if it has exactly one.
    pub fn only_edge(&self, block: BlockId) -> Option<Use> {
        let mut edges = self.block_uses(block);
        edges.next().filter(|_| edges.next().is_none())
    }

    /// The block that each edge into `block` comes from.
    pub fn predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId> + '_ {
        self.block_uses(block).filter_map(|edge| self.ops[edge.op].block)
    }

    pub fn set_operand(&mut self, op: OpId, index: usize, value: ValueId) {
        let data = &mut self.ops[op];
        let old = std::mem::replace(&mut data.operands[index], value);
        self.uses
            .unlink(self.values.get_mut(old).map(|old| &mut old.uses), data.operand_uses[index]);
        data.operand_uses[index] = self.uses.link(&mut self.values[value].uses, op, index);
    }

    /// Replaces all operands. Segment sizes are left alone: see [`Body::set_group`].
    pub fn set_operands(&mut self, op: OpId, operands: &[ValueId]) {
        let data = &mut self.ops[op];
        for (&old, &id) in data.operands.iter().zip(&data.operand_uses) {
            self.uses.unlink(self.values.get_mut(old).map(|old| &mut old.uses), id);
        }
        data.operands = SmallVec::from_slice(operands);
        data.operand_uses.clear();
        for (index, &value) in operands.iter().enumerate() {
            data.operand_uses.push(self.uses.link(&mut self.values[value].uses, op, index));
        }
    }

    /// Replaces the operands of one declared slot, and keeps the segment sizes in step.
    pub fn set_group(&mut self, op: OpId, slot: &str, values: &[ValueId]) {
        let view = self.op(op);
        let slot = view.spec.operand_index(slot).expect("the op declares the operand");
        self.splice_group(op, slot, view.operand_range(slot), values);
    }

    /// Replaces the values that `op` passes to some of its successors. Any number of them cost one pass
    /// over its operands.
    pub fn set_successor_operands(&mut self, op: OpId, lists: &[(usize, Values)]) {
        let place = |(successor, values): &(usize, Values)| {
            let (slot, part, _) = self.op(op).successor_slot(*successor)?;
            Some((slot, part, values.clone()))
        };
        let mut changes = Vec::from_iter(lists.iter().filter_map(place));
        changes.sort_by_key(|change| change.0);
        for changes in changes.chunk_by(|a, b| a.0 == b.0) {
            let (view, (slot, _, last)) = (self.op(op), &changes[changes.len() - 1]);
            let whole = view.operand_range(*slot);
            let Arity::Nested(sizes) = &view.spec.operands[*slot].arity else {
                self.splice_group(op, *slot, whole, last);
                continue;
            };
            let mut rest = view.operand_group(*slot);
            let take = |&size: &i64| rest.split_off(..size as usize).unwrap_or_default();
            let mut parts = Vec::from_iter(view.ints(sizes).iter().map(take));
            for (_, part, values) in changes {
                parts.get_mut(*part).into_iter().for_each(|old| *old = values);
            }
            let counts = Vec::from_iter(parts.iter().map(|part| part.len() as i32));
            let values = parts.concat();
            self.ops[op].attrs.set(sizes.clone(), Attr::i32_array(&counts));
            self.splice_group(op, *slot, whole, &values);
        }
    }

    fn splice_group(&mut self, op: OpId, slot: usize, range: Range<usize>, values: &[ValueId]) {
        if self.ops[op].spec.has(Trait::OperandSegments) {
            let old = self.op(op).ints(OPERAND_SEGMENTS).iter().enumerate();
            let sizes =
                old.map(|(at, &size)| if at == slot { values.len() as i32 } else { size as i32 });
            let sizes = Attr::i32_array(&Vec::from_iter(sizes));
            self.ops[op].attrs.set(OPERAND_SEGMENTS, sizes);
        }
        let mut operands = self.ops[op].operands.to_vec();
        operands.splice(range, values.iter().copied());
        self.set_operands(op, &operands);
    }

    /// Redirects every use of `old`. If `new` has no name, it takes over that of `old`.
    pub fn replace_all_uses(&mut self, old: ValueId, new: ValueId) {
        if old == new {
            return;
        }
        if self.values[new].name.is_none() {
            self.values[new].name = self.values[old].name.clone();
        }
        loop {
            let Some(found) = self.uses(old).next() else { return };
            self.set_operand(found.op, found.index, new);
        }
    }

    pub fn set_successor(&mut self, op: OpId, index: usize, block: BlockId) {
        let rare = self.ops[op].rare.get_or_insert_default();
        let old = std::mem::replace(&mut rare.successors[index], block);
        self.uses
            .unlink(self.blocks.get_mut(old).map(|old| &mut old.uses), rare.successor_uses[index]);
        rare.successor_uses[index] = self.uses.link(&mut self.blocks[block].uses, op, index);
    }

    pub fn set_successors(&mut self, op: OpId, successors: &[BlockId]) {
        let rare = self.ops[op].rare.get_or_insert_default();
        for (&old, &id) in rare.successors.iter().zip(&rare.successor_uses) {
            self.uses.unlink(self.blocks.get_mut(old).map(|old| &mut old.uses), id);
        }
        rare.successors = SmallVec::from_slice(successors);
        rare.successor_uses.clear();
        for (index, &block) in successors.iter().enumerate() {
            rare.successor_uses.push(self.uses.link(&mut self.blocks[block].uses, op, index));
        }
    }

    /// Redirects every edge into `old`.
    pub fn replace_block_uses(&mut self, old: BlockId, new: BlockId) {
        for edge in self.block_uses(old).collect::<Vec<_>>() {
            self.set_successor(edge.op, edge.index, new);
        }
    }

    /// Makes the op use no value and no block.
    pub fn drop_references(&mut self, op: OpId) {
        self.set_operands(op, &[]);
        if self.ops[op].rare.is_some() {
            self.set_successors(op, &[]);
        }
    }
}
