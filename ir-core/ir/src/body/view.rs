//! Reading one op.

use super::{BlockId, Body, Foreign, Op, OpId, OpState, Origin, RegionId, ValueId};
use crate::spec::{Arity, OPERAND_SEGMENTS, OpSpec, RESULT_SEGMENTS, Slot, Trait, Verdict};
use crate::{Attr, Attrs, Diagnostic, Span, Type};
use std::ops::Range;

/// An op together with its body. Methods that take an index may assume the declared counts, which
/// the verifier checks before it calls a hook.
#[derive(Clone, Copy)]
pub struct OpRef<'a> {
    pub body: &'a Body,
    pub id: OpId,
    pub spec: &'static OpSpec,
    data: &'a Op,
}

impl<'a> OpRef<'a> {
    #[inline]
    pub(super) fn new(body: &'a Body, id: OpId) -> OpRef<'a> {
        OpRef::of(body, id, &body.ops[id])
    }

    #[inline]
    pub(super) fn of(body: &'a Body, id: OpId, data: &'a Op) -> OpRef<'a> {
        OpRef { body, id, spec: data.spec, data }
    }

    /// The full name, as in `arith.addi`.
    #[inline]
    pub fn name(self) -> &'a str {
        self.foreign().map_or(&self.spec.name, |foreign| &foreign.name)
    }

    /// Whether this is the declared op `name`. An unparsed op is not, whatever it is called.
    #[inline]
    pub fn is(self, name: &str) -> bool {
        self.spec.name == name
    }

    pub fn dialect_name(self) -> &'a str {
        self.name().split_once('.').map_or("", |(dialect, _)| dialect)
    }

    #[inline]
    pub fn has(self, wanted: Trait) -> bool {
        self.spec.has(wanted)
    }

    /// Whether the op has the trait, or nothing is known about it.
    #[inline]
    pub fn might_have(self, wanted: Trait) -> bool {
        self.has(wanted) || self.has(Trait::Unknown)
    }

    #[inline]
    pub fn foreign(self) -> Option<&'a Foreign> {
        self.data.rare.as_ref()?.foreign.as_deref()
    }

    /// Whether the op is certainly declared, and without regions and successors.
    #[inline]
    pub(crate) fn is_leaf(self) -> bool {
        self.data.rare.is_none()
    }

    /// Whether the op is written in a custom syntax that was not understood.
    #[inline]
    pub fn is_unparsed(self) -> bool {
        self.foreign().is_some_and(|foreign| foreign.unparsed.is_some())
    }

    #[inline]
    pub fn origin(self) -> &'a Origin {
        &self.data.origin
    }

    pub fn span(self) -> Span {
        self.data.origin.span
    }

    #[inline]
    pub fn operands(self) -> &'a [ValueId] {
        &self.data.operands
    }

    #[inline]
    pub fn operand(self, index: usize) -> ValueId {
        self.data.operands[index]
    }

    #[inline]
    pub fn operand_type(self, index: usize) -> &'a Type {
        self.body.ty(self.operand(index))
    }

    pub fn operand_types(self) -> Vec<Type> {
        self.body.types(self.operands())
    }

    #[inline]
    pub fn results(self) -> &'a [ValueId] {
        &self.data.results
    }

    #[inline]
    pub fn result(self, index: usize) -> ValueId {
        self.data.results[index]
    }

    #[inline]
    pub fn result_type(self, index: usize) -> &'a Type {
        self.body.ty(self.result(index))
    }

    pub fn result_types(self) -> Vec<Type> {
        self.body.types(self.results())
    }

    /// Whether any result has a use.
    pub fn is_used(self) -> bool {
        self.results().iter().any(|&result| self.body.is_used(result))
    }

    /// The operands or results of the declared slot `name`; none if there is no such slot.
    pub fn group(self, name: &str) -> &'a [ValueId] {
        match self.spec.operand_index(name) {
            Some(slot) => self.operand_group(slot),
            None => self.spec.result_index(name).map_or(&[], |slot| self.result_group(slot)),
        }
    }

    /// The value in the declared slot `name`, which is not optional.
    pub fn value(self, name: &str) -> ValueId {
        self.group(name)[0]
    }

    pub fn optional_value(self, name: &str) -> Option<ValueId> {
        self.group(name).first().copied()
    }

    /// The type of [`Self::value`].
    pub fn type_of(self, name: &str) -> &'a Type {
        self.body.ty(self.value(name))
    }

    #[inline]
    pub fn operand_group(self, slot: usize) -> &'a [ValueId] {
        self.operands().get(self.operand_range(slot)).unwrap_or(&[])
    }

    #[inline]
    pub fn result_group(self, slot: usize) -> &'a [ValueId] {
        let range = match self.has(Trait::ResultSegments) {
            true => self.segment(RESULT_SEGMENTS, slot),
            false => slot_range(&self.spec.results, slot, self.results().len()),
        };
        self.results().get(range).unwrap_or(&[])
    }

    /// Which operands fill declared slot number `slot`.
    #[inline]
    pub fn operand_range(self, slot: usize) -> Range<usize> {
        match self.has(Trait::OperandSegments) {
            true => self.segment(OPERAND_SEGMENTS, slot),
            false if slot < self.spec.fixed_operands => slot..slot + 1,
            false => slot_range(&self.spec.operands, slot, self.operands().len()),
        }
    }

    fn segment(self, sizes: &str, index: usize) -> Range<usize> {
        self.attr(sizes).and_then(Attr::as_dense_array).map_or(0..0, |sizes| sizes.segment(index))
    }

    #[inline]
    pub fn attrs(self) -> &'a Attrs {
        &self.data.attrs
    }

    #[inline]
    pub fn attr(self, name: &str) -> Option<&'a Attr> {
        self.data.attrs.get(name)
    }

    pub fn int(self, name: &str) -> Option<i64> {
        self.attr(name)?.as_i64()
    }

    /// A dense array of integers; empty if the attribute is absent.
    pub fn ints(self, name: &str) -> &'a [i64] {
        self.attr(name).and_then(Attr::as_ints).unwrap_or(&[])
    }

    pub fn string(self, name: &str) -> Option<&'a str> {
        self.attr(name)?.as_str()
    }

    /// The type inside a type attribute.
    pub fn type_attr(self, name: &str) -> Option<&'a Type> {
        self.attr(name)?.as_type()
    }

    /// The number in an enum attribute, whether it is a plain integer or a dialect's attribute.
    pub fn enum_value(self, name: &str) -> Option<u64> {
        let attr = self.attr(name)?;
        attr.instance().and_then(|it| it.params.first()).unwrap_or(attr).as_int()?.to_u64()
    }

    /// The keyword of the case in a declared enum attribute.
    pub fn enum_case(self, name: &str) -> Option<&'static str> {
        self.spec.attr_slot(name)?.constraint.enumeration()?.keyword(self.enum_value(name)?)
    }

    /// The name under which the op is entered in its symbol table.
    pub fn symbol_name(self) -> Option<&'a str> {
        self.string("sym_name")
            .or_else(|| self.foreign()?.properties.as_ref()?.as_dict()?.get("sym_name")?.as_str())
    }

    #[inline]
    pub fn regions(self) -> &'a [RegionId] {
        self.data.rare.as_ref().map_or(&[], |rare| &rare.regions)
    }

    pub fn region(self, index: usize) -> RegionId {
        self.regions()[index]
    }

    /// The first block of region number `region`.
    pub fn entry_block(self, region: usize) -> Option<BlockId> {
        self.body.entry_block(*self.regions().get(region)?)
    }

    /// The arguments of [`Self::entry_block`]; none if the region is empty.
    pub fn region_arguments(self, region: usize) -> &'a [ValueId] {
        self.entry_block(region).map_or(&[], |block| self.body.arguments(block))
    }

    /// The last op of [`Self::entry_block`].
    pub fn region_terminator(self, region: usize) -> Option<OpRef<'a>> {
        Some(self.body.op(self.body.last_op(self.entry_block(region)?)?))
    }

    #[inline]
    pub fn successors(self) -> &'a [BlockId] {
        self.data.rare.as_ref().map_or(&[], |rare| &rare.successors)
    }

    /// The values passed to a successor's arguments, if the declaration says which they are.
    pub fn successor_operands(self, successor: usize) -> Option<&'a [ValueId]> {
        self.operands().get(self.successor_operand_range(successor)?)
    }

    pub fn successor_operand_range(self, successor: usize) -> Option<Range<usize>> {
        if !self.has(Trait::Branch) {
            return None;
        }
        Some(self.successor_slot(successor).map_or(0..0, |(_, _, range)| range))
    }

    /// Whether the declaration lets the op pass one more value, of this type, to a successor.
    pub(crate) fn may_also_pass(self, successor: usize, ty: &Type) -> bool {
        self.successor_slot(successor).is_some_and(|(slot, ..)| {
            let slot = &self.spec.operands[slot];
            matches!(slot.arity, Arity::Many | Arity::Nested(_))
                && slot.constraint.check_type(ty) != Verdict::Fails
        })
    }

    /// The operand slot that feeds a successor, the part of it if it is nested, and those operands.
    pub(super) fn successor_slot(self, successor: usize) -> Option<(usize, usize, Range<usize>)> {
        let declared = successor.min(self.spec.successors.len().checked_sub(1)?);
        let slot = self.spec.successors[declared].operands?;
        let (whole, part) = (self.operand_range(slot), successor - declared);
        let Arity::Nested(sizes) = &self.spec.operands[slot].arity else {
            return Some((slot, 0, whole));
        };
        let within = self.segment(sizes, part);
        Some((slot, part, whole.start + within.start..whole.start + within.end))
    }

    #[inline]
    pub fn block(self) -> Option<BlockId> {
        self.data.block
    }

    /// A number above zero that grows along the block.
    #[inline]
    pub(crate) fn order(self) -> u64 {
        self.data.order
    }

    #[inline]
    pub(super) fn next(self) -> Option<OpRef<'a>> {
        self.data.next.map(|next| self.body.op(next))
    }

    /// The region that holds the op.
    #[inline]
    pub fn parent_region(self) -> Option<RegionId> {
        self.body.block_region(self.block()?)
    }

    #[inline]
    pub fn parent(self) -> Option<OpRef<'a>> {
        Some(self.body.op(self.body.block_parent(self.block()?)?))
    }

    /// The enclosing ops, innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = OpRef<'a>> {
        std::iter::successors(self.parent(), |op| op.parent())
    }

    /// The dialect's own implementation of an interface, as bound by [`crate::spec::OpBinding`].
    pub fn interface<T: 'static>(self) -> Option<&'static T> {
        self.spec.interface()
    }

    /// A state for an op like this one, without regions.
    pub fn state(self) -> OpState {
        OpState {
            operands: self.operands().into(),
            result_types: self.results().iter().map(|&value| self.body.ty(value).clone()).collect(),
            attrs: self.attrs().clone(),
            successors: self.successors().into(),
            foreign: self.foreign().cloned().map(Box::new),
            ..OpState::new(self.spec, self.origin().clone())
        }
    }

    /// An error on the op that starts `'name' op`, like MLIR's `emitOpError`.
    #[cold]
    pub fn error(self, message: impl std::fmt::Display) -> Box<Diagnostic> {
        self.plain_error(format!("'{}' op {message}", self.name()))
    }

    /// An error on the op with no prefix, like MLIR's `emitError`.
    #[cold]
    pub fn plain_error(self, message: impl Into<String>) -> Box<Diagnostic> {
        let mut error = Diagnostic::error(self.span(), message);
        error.location = self.origin().location.clone();
        error
    }
}

/// Without segment sizes, the slots of variable size share the spare values equally.
#[inline]
fn slot_range(slots: &[Slot], index: usize, count: usize) -> Range<usize> {
    let variable = |slots: &[Slot]| slots.iter().filter(|slot| slot.arity != Arity::One).count();
    let all = variable(slots);
    if all == 0 {
        return index..index + 1;
    }
    let (each, before) = (count.saturating_sub(slots.len() - all) / all, variable(&slots[..index]));
    let start = index - before + before * each;
    start..start + if slots[index].arity == Arity::One { 1 } else { each }
}
