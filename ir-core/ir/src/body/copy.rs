//! Deep copies of ops and regions, within a body or from another.

use super::{BlockId, Body, OpId, RegionId, ValueId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// What each original stands for in the copy. Fill it beforehand to substitute values.
#[derive(Clone, Debug, Default)]
pub struct Mapping {
    pub values: FxHashMap<ValueId, ValueId>,
    pub blocks: FxHashMap<BlockId, BlockId>,
}

impl Mapping {
    pub fn map(&mut self, originals: &[ValueId], copies: &[ValueId]) {
        self.values.extend(originals.iter().copied().zip(copies.iter().copied()));
    }

    /// The copy of `value`, or the value itself.
    pub fn get(&self, value: ValueId) -> ValueId {
        self.values.get(&value).copied().unwrap_or(value)
    }
}

/// Operands and successors are filled in last, since a use may precede its definition.
struct Copier<'a> {
    target: &'a mut Body,
    source: Option<&'a Body>,
    mapping: &'a mut Mapping,
    copied: Vec<(OpId, OpId)>,
}

impl Body {
    /// A copy of `op` that is in no block yet.
    pub fn clone_op(&mut self, op: OpId, mapping: &mut Mapping) -> OpId {
        Copier::run(self, None, mapping, |copier| copier.op(op))
    }

    /// A copy of an op of another body. A value from outside the op that `mapping` lacks is pending.
    pub fn import_op(&mut self, source: &Body, op: OpId, mapping: &mut Mapping) -> OpId {
        Copier::run(self, Some(source), mapping, |copier| copier.op(op))
    }

    /// A copy of `region` that no op holds yet. Arguments that `mapping` already has are left out.
    pub fn clone_region(&mut self, region: RegionId, mapping: &mut Mapping) -> RegionId {
        Copier::run(self, None, mapping, |copier| copier.region(region, true))
    }
}

impl<'a> Copier<'a> {
    fn run<T>(
        target: &'a mut Body,
        source: Option<&'a Body>,
        mapping: &'a mut Mapping,
        copy: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mut copier = Copier { target, source, mapping, copied: Vec::new() };
        let copy = copy(&mut copier);
        for (original, copy) in std::mem::take(&mut copier.copied) {
            copier.connect(original, copy);
        }
        copy
    }

    fn source(&self) -> &Body {
        self.source.unwrap_or(self.target)
    }

    fn op(&mut self, original: OpId) -> OpId {
        let view = self.source().op(original);
        let regions: SmallVec<[RegionId; 2]> = view.regions().into();
        let mut state = view.state();
        state.operands.clear();
        state.successors.clear();
        state.regions = regions.into_iter().map(|region| self.region(region, false)).collect();
        let copy = self.target.create_op(state);
        for index in 0..self.target.ops[copy].results.len() {
            self.pair(
                self.source().ops[original].results[index],
                self.target.ops[copy].results[index],
            );
        }
        self.copied.push((original, copy));
        copy
    }

    fn pair(&mut self, original: ValueId, copy: ValueId) {
        self.target.values[copy].name = self.source().values[original].name.clone();
        self.mapping.values.insert(original, copy);
    }

    fn region(&mut self, original: RegionId, substitutes_arguments: bool) -> RegionId {
        let region = self.target.new_region();
        let mut next_block = self.source().entry_block(original);
        while let Some(block) = next_block {
            let copy = self.target.append_block(region);
            self.mapping.blocks.insert(block, copy);
            self.target.blocks[copy].name = self.source().blocks[block].name.clone();
            for argument in self.source().blocks[block].arguments.clone() {
                if substitutes_arguments && self.mapping.values.contains_key(&argument) {
                    continue;
                }
                let ty = self.source().ty(argument).clone();
                let added = self.target.add_argument(copy, ty);
                if let Some(origin) = self.source().argument_origins.get(&argument).cloned() {
                    self.target.set_argument_origin(added, origin);
                }
                self.pair(argument, added);
            }
            let mut next_op = self.source().first_op(block);
            while let Some(op) = next_op {
                let op_copy = self.op(op);
                self.target.insert_op(op_copy, super::InsertPoint::end(copy));
                next_op = self.source().next_op(op);
            }
            next_block = self.source().next_block(block);
        }
        region
    }

    fn connect(&mut self, original: OpId, copy: OpId) {
        let view = self.source().op(original);
        let mut operands: SmallVec<[ValueId; 4]> = view.operands().into();
        let block = |block: &BlockId| self.mapping.blocks.get(block).copied().unwrap_or(*block);
        let successors: SmallVec<[BlockId; 2]> = view.successors().iter().map(block).collect();
        for operand in &mut operands {
            *operand = match (self.mapping.values.get(operand), self.source) {
                (Some(&mapped), _) => mapped,
                (None, None) => *operand,
                (None, Some(source)) => {
                    let pending = self.target.pending_value(source.ty(*operand).clone());
                    self.mapping.values.insert(*operand, pending);
                    pending
                }
            };
        }
        self.target.set_operands(copy, &operands);
        if !successors.is_empty() {
            self.target.set_successors(copy, &successors);
        }
    }
}
