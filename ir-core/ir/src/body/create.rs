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

/// As `enumerate`, `map` and `collect`, but much faster where the items fit inline.
#[inline(always)]
fn mapped<I: ExactSizeIterator, T: Copy + Default, const N: usize>(
    mut items: I,
    mut convert: impl FnMut(usize, I::Item) -> T,
) -> SmallVec<[T; N]> {
    let (mut inline, count) = ([T::default(); N], items.len());
    if count > N {
        return SmallVec::from_vec(items.enumerate().map(|(at, item)| convert(at, item)).collect());
    }
    for (at, place) in inline.iter_mut().enumerate() {
        let Some(item) = items.next() else { break };
        *place = convert(at, item);
    }
    SmallVec::from_buf_and_len(inline, count)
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
        O: ExactSizeIterator<Item = ValueId> + Clone,
        R: ExactSizeIterator<Item = Type>,
    {
        let op = self.create_leaf(leaf);
        self.link_last(op, block);
        op
    }

    #[inline(always)]
    fn create_leaf<O, R>(&mut self, leaf: Leaf<O, R>) -> OpId
    where
        O: ExactSizeIterator<Item = ValueId> + Clone,
        R: ExactSizeIterator<Item = Type>,
    {
        let Body { ops, values, uses, .. } = self;
        ops.insert_with_key(|op| Op {
            spec: leaf.spec,
            operand_uses: mapped(leaf.operands.clone(), |index, value| {
                uses.link(&mut values[value].uses, op, index)
            }),
            operands: mapped(leaf.operands, |_, value| value),
            results: mapped(leaf.result_types, |index, ty| {
                values.insert(Value::new(ty, Def::Result(op, index as u32)))
            }),
            attrs: leaf.attrs,
            rare: None,
            origin: leaf.origin,
            block: None,
            previous: None,
            next: None,
            order: 0,
        })
    }
}
