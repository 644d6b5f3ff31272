//! Making ops: `rw.create("arith.addi").operands([a, b]).value()`.

use super::{Rewriter, Values};
use crate::spec::{OpSpec, Trait};
use crate::{Attr, Attrs, BlockId, Name, OpId, OpState, RegionId, Type, ValueId};
use smallvec::SmallVec;
use std::borrow::Borrow;

/// An op being described. Result types that are not given are inferred.
#[must_use]
pub struct OpBuilder<'r, 'a> {
    rw: &'r mut Rewriter<'a>,
    state: OpState,
    groups: SmallVec<[usize; 6]>,
}

impl<'a> Rewriter<'a> {
    /// Starts an op of a registered dialect.
    pub fn create<'r>(&'r mut self, name: &str) -> OpBuilder<'r, 'a> {
        let spec = self.registry.op(name).unwrap_or_else(|| panic!("no op '{name}' is declared"));
        self.create_spec(spec)
    }

    pub fn create_spec<'r>(&'r mut self, spec: &'static OpSpec) -> OpBuilder<'r, 'a> {
        let state = OpState::new(spec, self.origin.clone());
        OpBuilder { rw: self, state, groups: SmallVec::new() }
    }
}

impl OpBuilder<'_, '_> {
    /// Fills the next declared slot with one value.
    pub fn operand(self, value: ValueId) -> Self {
        self.group([value])
    }

    /// Adds operands. For an op with segment sizes, each of them fills one slot.
    pub fn operands(mut self, values: impl IntoIterator<Item = impl Borrow<ValueId>>) -> Self {
        let has_segments = self.state.spec.has(Trait::OperandSegments);
        for value in values {
            self.state.operands.push(*value.borrow());
            self.groups.extend(has_segments.then_some(1));
        }
        self
    }

    /// Fills the next declared slot, which is optional or variadic. Slots left out at the end are empty.
    pub fn group(mut self, values: impl IntoIterator<Item = impl Borrow<ValueId>>) -> Self {
        let before = self.state.operands.len();
        self.state.operands.extend(values.into_iter().map(|value| *value.borrow()));
        self.groups.push(self.state.operands.len() - before);
        self
    }

    pub fn result(mut self, ty: impl Borrow<Type>) -> Self {
        self.state.result_types.push(ty.borrow().clone());
        self
    }

    pub fn results(mut self, types: impl IntoIterator<Item = impl Borrow<Type>>) -> Self {
        self.state.result_types.extend(types.into_iter().map(|ty| ty.borrow().clone()));
        self
    }

    pub fn attr(mut self, name: impl Into<Name>, value: Attr) -> Self {
        self.state.attrs.set(name, value);
        self
    }

    pub fn optional_attr(self, name: impl Into<Name>, value: Option<Attr>) -> Self {
        match value {
            Some(value) => self.attr(name, value),
            None => self,
        }
    }

    pub fn attrs(mut self, attrs: Attrs) -> Self {
        self.state.attrs.extend(attrs);
        self
    }

    /// Adds a region that no op holds.
    pub fn region(mut self, region: RegionId) -> Self {
        self.state.regions.push(region);
        self
    }

    pub fn empty_region(self) -> Self {
        let region = self.rw.new_region();
        self.region(region)
    }

    /// Adds a region of one empty block with arguments of these types.
    pub fn block_region(self, types: &[Type]) -> Self {
        let (region, _) = self.rw.region_with_block(types);
        self.region(region)
    }

    pub fn successor(mut self, block: BlockId) -> Self {
        self.state.successors.push(block);
        self
    }

    pub fn successors(mut self, blocks: impl IntoIterator<Item = impl Borrow<BlockId>>) -> Self {
        self.state.successors.extend(blocks.into_iter().map(|block| *block.borrow()));
        self
    }

    fn complete(&mut self) {
        let spec = self.state.spec;
        if spec.has(Trait::OperandSegments) {
            let slots = spec.operands.len();
            assert!(self.groups.len() <= slots, "'{}' needs its operands in groups", spec.name);
            self.groups.resize(slots, 0);
            self.state.set_segments(&self.groups);
        }
        if self.state.result_types.is_empty() && !spec.results.is_empty() {
            spec.add_defaults(&mut self.state.attrs);
            let inferred = spec.hooks.infer.and_then(|infer| infer(self.rw, &self.state));
            self.state.result_types.extend(inferred.into_iter().flatten());
        }
    }

    /// Makes the op at the insertion point.
    pub fn build(mut self) -> OpId {
        self.complete();
        self.rw.insert(self.state)
    }

    /// Makes the op, and gives its first result.
    pub fn value(mut self) -> ValueId {
        self.complete();
        let op = self.rw.insert(self.state);
        self.rw.op(op).result(0)
    }

    pub fn values(mut self) -> Values {
        self.complete();
        let op = self.rw.insert(self.state);
        self.rw.results_of(op)
    }

    /// Makes the op, and replaces `old` with it.
    pub fn replace(mut self, old: OpId) -> OpId {
        self.complete();
        let op = self.rw.insert(self.state);
        self.rw.replace_with_op(old, op);
        op
    }

    /// What the op folds to, or else the results of the op.
    pub fn folded_values(mut self) -> Values {
        self.complete();
        self.rw.insert_or_fold(self.state)
    }

    /// The first of [`Self::folded_values`].
    pub fn folded(self) -> ValueId {
        self.folded_values()[0]
    }
}
