//! Making ops.

use super::{BlockId, Body, Def, Op, OpId, OpState, Origin, Rare, Value, ValueId};
use crate::spec::OpSpec;
use crate::{Attrs, Type};
use smallvec::SmallVec;

/// The parts that every op has. `attrs` holds the defaults already.
pub(crate) struct Leaf<O, R> {
    pub spec: &'static OpSpec,
    pub operands: O,
    pub result_types: R,
    pub attrs: Attrs,
    pub origin: Origin,
}

impl Body {
    /// Makes an op that is in no block yet. Attributes that have a default and are not given get it.
    pub fn create_op(&mut self, mut state: OpState) -> OpId {
        state.spec.add_defaults(&mut state.attrs);
        let is_leaf = state.is_leaf();
        let OpState { spec, operands, result_types, attrs, regions, successors, origin, foreign } =
            state;
        let (operands, result_types) = (operands.iter().copied(), result_types.into_iter());
        let op = self.create_leaf(Leaf { spec, operands, result_types, attrs, origin });
        if !is_leaf {
            regions.iter().for_each(|&region| self.regions[region].op = Some(op));
            self.ops[op].rare = Some(Box::new(Rare { regions, foreign, ..Rare::default() }));
            if !successors.is_empty() {
                self.set_successors(op, &successors);
            }
        }
        op
    }

    /// Makes an op at the end of `block`.
    #[inline]
    pub(crate) fn append_op(&mut self, block: BlockId, state: OpState) -> OpId {
        let op = self.create_op(state);
        self.link_last(op, block);
        op
    }

    #[inline]
    pub(crate) fn append_leaf<O, R>(&mut self, block: BlockId, leaf: Leaf<O, R>) -> OpId
    where
        O: Iterator<Item = ValueId>,
        R: Iterator<Item = Type>,
    {
        let op = self.create_leaf(leaf);
        self.link_last(op, block);
        op
    }

    #[inline(always)]
    fn create_leaf<O, R>(&mut self, leaf: Leaf<O, R>) -> OpId
    where
        O: Iterator<Item = ValueId>,
        R: Iterator<Item = Type>,
    {
        let Body { ops, values, uses, .. } = self;
        // Filled in place, since an op is slow to move.
        let op = ops.insert_with_key(|_| Op {
            spec: leaf.spec,
            operands: SmallVec::new(),
            operand_uses: SmallVec::new(),
            results: SmallVec::new(),
            attrs: leaf.attrs,
            rare: None,
            origin: leaf.origin,
            block: None,
            previous: None,
            next: None,
            order: 0,
        });
        let data = &mut ops[op];
        for (index, value) in leaf.operands.enumerate() {
            data.operands.push(value);
            data.operand_uses.push(uses.link(&mut values[value].uses, op, index));
        }
        for (index, ty) in leaf.result_types.enumerate() {
            data.results
                .push(values.insert_with_key(|_| Value::new(ty, Def::Result(op, index as u32))));
        }
        op
    }
}
