//! Changing IR: the rewriter, folds, the greedy driver and region simplification.

mod blocks;
mod builder;
mod constants;
mod dead;
mod fold;
mod greedy;
mod merge;
mod regions;
mod worklist;

pub use builder::OpBuilder;
pub use constants::ConstantPool;
pub use fold::{Constants, Fold, Folded, fold, fold_with};
pub use greedy::{AlwaysApplied, Greedy, Patterns, RegionSimplify};
pub use regions::{blocks_in_post_order, erase_unreachable_blocks, simplify_regions};

use crate::{Attr, Attrs, BlockId, Body, InsertPoint, Mapping, OpId, OpState, Origin};
use crate::{Registry, Scratch, Type, Use, ValueId};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::ops::{Deref, DerefMut};
use worklist::Worklist;

/// Rewrites the op and answers true, or changes nothing and answers false. It starts with the
/// rewriter just before the op.
pub type Pattern = fn(&mut Rewriter<'_>, OpId) -> bool;

/// A short list of values, to hold while the body changes.
pub type Values = SmallVec<[ValueId; 4]>;

/// Changes a [`Body`], and tells the greedy driver which ops to look at again.
///
/// All of the body's methods can be called on it. Those that the driver must hear of are
/// overridden here.
pub struct Rewriter<'a> {
    body: &'a mut Body,
    pub registry: &'a Registry,
    /// What new ops inherit.
    pub origin: Origin,
    /// Lasts while one pass runs on its ops, and is shared with the passes that it runs. Each run
    /// of the greedy driver has one of its own.
    pub scratch: Scratch,
    point: Option<InsertPoint>,
    changes: u64,
    worklist: Option<Worklist>,
}

impl Deref for Rewriter<'_> {
    type Target = Body;

    #[inline]
    fn deref(&self) -> &Body {
        self.body
    }
}

impl DerefMut for Rewriter<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Body {
        self.changes += 1;
        self.body
    }
}

impl<'a> Rewriter<'a> {
    /// Until it has an insertion point, the ops that it makes are in no block.
    pub fn new(body: &'a mut Body, registry: &'a Registry) -> Rewriter<'a> {
        Rewriter {
            body,
            registry,
            origin: Origin::default(),
            scratch: Scratch::default(),
            point: None,
            changes: 0,
            worklist: None,
        }
    }

    /// A rewriter of the same body for a nested pass. [`Self::join`] takes over what it did.
    pub(crate) fn fork(&mut self) -> Rewriter<'_> {
        let (origin, scratch) = (self.origin.clone(), std::mem::take(&mut self.scratch));
        Rewriter { origin, scratch, ..Rewriter::new(self.body, self.registry) }
    }

    pub(crate) fn join(&mut self, changes: u64, origin: Origin, scratch: Scratch) {
        self.changes += changes;
        (self.origin, self.scratch) = (origin, scratch);
    }

    pub fn has_changed(&self) -> bool {
        self.changes > 0
    }

    /// A number that grows with every change.
    pub fn changes(&self) -> u64 {
        self.changes
    }

    /// Where new ops go. A point before an op follows that op when it moves.
    pub fn point(&self) -> Option<InsertPoint> {
        match self.point?.before {
            Some(op) => Some(InsertPoint { block: self.op(op).block()?, before: Some(op) }),
            None => self.point,
        }
    }

    pub fn set_point(&mut self, point: InsertPoint) {
        self.point = Some(point);
    }

    pub fn clear_point(&mut self) {
        self.point = None;
    }

    /// New ops go before `op` and inherit its origin.
    pub fn at(&mut self, op: OpId) {
        self.origin = self.op(op).origin().clone();
        self.before(op);
    }

    pub fn before(&mut self, op: OpId) {
        self.point = self.op(op).block().map(|block| InsertPoint { block, before: Some(op) });
    }

    pub fn after(&mut self, op: OpId) {
        self.point = Some(self.point_after(op));
    }

    pub fn at_start(&mut self, block: BlockId) {
        self.point = Some(self.point_at_start(block));
    }

    pub fn at_end(&mut self, block: BlockId) {
        self.point = Some(InsertPoint::end(block));
    }

    /// Runs `build` at `point`, then goes back to the present point and origin.
    pub fn with_point<T>(&mut self, point: InsertPoint, build: impl FnOnce(&mut Self) -> T) -> T {
        let saved = (self.point.replace(point), self.origin.clone());
        let built = build(self);
        (self.point, self.origin) = saved;
        self.point = self.point.filter(|point| point.before.is_none_or(|op| self.is_live(op)));
        built
    }

    /// Says that `op` is new, has moved or was changed in place.
    pub fn touch(&mut self, op: OpId) {
        self.changes += 1;
        if let Some(worklist) = &mut self.worklist {
            worklist.add_with_ancestors(self.body, op);
        }
    }

    fn touch_new(&mut self, op: OpId) {
        if let Some(worklist) = &mut self.worklist {
            worklist.admit(op);
        }
        self.touch(op);
    }

    /// Makes an op at the insertion point.
    pub fn insert(&mut self, state: OpState) -> OpId {
        let op = self.place(state);
        self.touch_new(op);
        op
    }

    fn place(&mut self, state: OpState) -> OpId {
        let op = self.body.create_op(state);
        if let Some(point) = self.point() {
            self.body.insert_op(op, point);
        }
        op
    }

    /// Copies `op`, with all in it, to the insertion point.
    pub fn insert_clone(&mut self, op: OpId, mapping: &mut Mapping) -> OpId {
        let copy = self.body.clone_op(op, mapping);
        if let Some(point) = self.point() {
            self.body.insert_op(copy, point);
        }
        self.touch_tree(copy);
        copy
    }

    fn touch_tree(&mut self, op: OpId) {
        if self.worklist.is_none() || self.op(op).regions().is_empty() {
            return self.touch_new(op);
        }
        for nested in self.pre_order(op) {
            self.touch_new(nested);
        }
    }

    /// Puts the op at `point`, taking it from wherever it was.
    pub fn insert_op(&mut self, op: OpId, point: InsertPoint) {
        self.body.insert_op(op, point);
        self.touch_new(op);
    }

    pub fn move_before(&mut self, op: OpId, anchor: OpId) {
        self.insert_op(op, self.point_before(anchor));
    }

    pub fn move_after(&mut self, op: OpId, anchor: OpId) {
        self.insert_op(op, self.point_after(anchor));
    }

    /// Erases the op with everything in it. Its results must be unused outside it.
    pub fn erase_op(&mut self, op: OpId) {
        self.changes += 1;
        if self.worklist.is_some() {
            for index in (0..self.op(op).regions().len()).rev() {
                while let Some(block) = self.last_block(self.op(op).region(index)) {
                    self.erase_block(block);
                }
            }
        }
        if let Some(worklist) = &mut self.worklist {
            worklist.forget(self.body, op);
        }
        if self.point.is_some_and(|point| point.before == Some(op)) {
            self.point = self.op(op).block().map(|_| self.point_after(op));
        }
        self.body.erase_op(op);
        self.point = self.point.filter(|point| point.before.is_none_or(|op| self.is_live(op)));
    }

    /// Redirects the uses of each result to the value in the same position, and erases the op.
    pub fn replace_op(&mut self, op: OpId, values: &[ValueId]) {
        assert_eq!(self.op(op).results().len(), values.len(), "one replacement for each result");
        for (index, &value) in values.iter().enumerate() {
            self.replace_all_uses(self.op(op).result(index), value);
        }
        // In a cycle of a graph region, a result may turn out to be its own replacement.
        if !self.op(op).is_used() {
            self.erase_op(op);
        }
    }

    /// Replaces `op` with the results of `new`.
    pub fn replace_with_op(&mut self, op: OpId, new: OpId) {
        let values: Values = self.op(new).results().into();
        self.replace_op(op, &values);
    }

    /// Redirects every use of `old`. If `new` has no name, it takes over that of `old`.
    pub fn replace_all_uses(&mut self, old: ValueId, new: ValueId) {
        self.changes += 1;
        if let Some(worklist) = self.worklist.as_mut().filter(|_| old != new) {
            self.body.users(old).for_each(|user| worklist.add_with_ancestors(self.body, user));
        }
        self.body.replace_all_uses(old, new);
    }

    /// Redirects the uses of `old` that `wanted` selects, and says whether there were any.
    pub fn replace_uses_if(
        &mut self,
        old: ValueId,
        new: ValueId,
        mut wanted: impl FnMut(&Body, Use) -> bool,
    ) -> bool {
        let uses: Vec<Use> = self.uses(old).filter(|&found| wanted(self.body, found)).collect();
        for found in &uses {
            self.set_operand(found.op, found.index, new);
        }
        !uses.is_empty()
    }

    pub fn set_operand(&mut self, op: OpId, index: usize, value: ValueId) {
        self.body.set_operand(op, index, value);
        self.touch(op);
    }

    pub fn set_operands(&mut self, op: OpId, operands: &[ValueId]) {
        self.body.set_operands(op, operands);
        self.touch(op);
    }

    pub fn set_group(&mut self, op: OpId, slot: &str, values: &[ValueId]) {
        self.body.set_group(op, slot, values);
        self.touch(op);
    }

    pub fn set_successor(&mut self, op: OpId, index: usize, block: BlockId) {
        self.body.set_successor(op, index, block);
        self.touch(op);
    }

    /// Replaces the values that are passed along each edge. A branch is rewritten once for all of its edges.
    pub fn set_edge_operands(&mut self, edges: Vec<(Use, Values)>) {
        let mut branches: IndexMap<OpId, Vec<(usize, Values)>, FxBuildHasher> = IndexMap::default();
        for (edge, values) in edges {
            branches.entry(edge.op).or_default().push((edge.index, values));
        }
        for (op, lists) in branches {
            self.body.set_successor_operands(op, &lists);
            self.touch(op);
        }
    }

    pub fn attrs_mut(&mut self, op: OpId) -> &mut Attrs {
        self.touch(op);
        self.body.attrs_mut(op)
    }

    pub fn set_attr(&mut self, op: OpId, name: &str, value: Attr) {
        self.attrs_mut(op).set(name, value);
    }

    pub fn operands_of(&self, op: OpId) -> Values {
        self.op(op).operands().into()
    }

    pub fn results_of(&self, op: OpId) -> Values {
        self.op(op).results().into()
    }

    /// Has the dialect of `like` make a constant at the insertion point.
    pub fn materialize(&mut self, like: OpId, value: &Attr, ty: &Type) -> Option<ValueId> {
        let materialize = self.op(like).spec.dialect.hooks().materialize?;
        let constant = materialize(self, value, ty)?;
        Some(self.op(constant).result(0))
    }
}
