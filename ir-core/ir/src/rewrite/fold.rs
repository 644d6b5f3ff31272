//! Folds: what an op simplifies to without new ops other than constants.

use super::{Rewriter, Values};
use crate::spec::Trait;
use crate::{Attr, Attrs, OpId, OpRef, OpState, ValueId};
use smallvec::{SmallVec, smallvec};

/// What a fold is given: for each operand, its value if that is constant.
pub type Constants<'a> = &'a [Option<Attr>];

/// What one result folds to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Folded {
    Value(ValueId),
    Constant(Attr),
}

/// The answer of a fold hook. It has no way to speak of blocks, so it cannot change control flow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fold {
    /// One entry for each result.
    Results(SmallVec<[Folded; 1]>),
    /// The same op with other operands, and with other attributes if they are given.
    InPlace { operands: Vec<ValueId>, attrs: Option<Attrs> },
}

/// How often one op is folded in place as it is made.
const IN_PLACE_ROUNDS: usize = 64;

impl Fold {
    pub fn value(value: ValueId) -> Fold {
        Fold::Results(smallvec![Folded::Value(value)])
    }

    pub fn constant(value: Attr) -> Fold {
        Fold::Results(smallvec![Folded::Constant(value)])
    }

    pub fn values(values: &[ValueId]) -> Fold {
        Fold::several(values.iter().copied().map(Folded::Value))
    }

    pub fn several(results: impl IntoIterator<Item = Folded>) -> Fold {
        Fold::Results(results.into_iter().collect())
    }

    /// The same op with these operands.
    pub fn operands(operands: impl Into<Vec<ValueId>>) -> Fold {
        Fold::InPlace { operands: operands.into(), attrs: None }
    }

    /// The same op with these operands and attributes, segment sizes among them.
    pub fn in_place(operands: impl Into<Vec<ValueId>>, attrs: Attrs) -> Fold {
        Fold::InPlace { operands: operands.into(), attrs: Some(attrs) }
    }

    pub fn into_constant(self) -> Option<Attr> {
        let Fold::Results(mut results) = self else { return None };
        match results.pop() {
            Some(Folded::Constant(value)) if results.is_empty() => Some(value),
            _ => None,
        }
    }

    /// Whether applying it would change nothing, or define a value by itself.
    fn is_idle(&self, op: OpRef<'_>) -> bool {
        match self {
            Fold::Results(results) => {
                let is_own = |result: &Folded| match result {
                    Folded::Value(value) => {
                        op.body.defining_op(*value).is_some_and(|it| it.id == op.id)
                    }
                    Folded::Constant(_) => false,
                };
                results.is_empty()
                    || results.len() != op.results().len()
                    || results.iter().any(is_own)
            }
            Fold::InPlace { operands, attrs } => {
                operands == op.operands() && attrs.as_ref().is_none_or(|attrs| attrs == op.attrs())
            }
        }
    }
}

/// Folds the op, given the constants that define its operands.
pub fn fold(op: OpRef<'_>) -> Option<Fold> {
    let traits = [Trait::Commutative, Trait::Idempotent, Trait::Involution, Trait::Cast];
    if op.spec.hooks.fold.is_none() && !traits.into_iter().any(|wanted| op.has(wanted)) {
        return None;
    }
    let constants: SmallVec<[Option<Attr>; 4]> =
        op.operands().iter().map(|&operand| op.body.constant(operand)).collect();
    fold_with(op, &constants)
}

/// Folds the op as if its operands had these values.
pub fn fold_with(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    let is_useful = |fold: &Fold| !fold.is_idle(op);
    let own = op.spec.hooks.fold.and_then(|hook| hook(op, constants)).filter(is_useful);
    own.or_else(|| fold_traits(op, constants).filter(is_useful))
}

fn fold_traits(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    let operands = op.operands();
    if op.has(Trait::Commutative) && !constants.is_sorted_by_key(Option::is_some) {
        let mut order: Vec<usize> = (0..operands.len()).collect();
        order.sort_by_key(|&index| constants[index].is_some());
        return Some(Fold::operands(Vec::from_iter(
            order.into_iter().map(|index| operands[index]),
        )));
    }
    let inner = || op.body.defined_by(*operands.first()?, op.name());
    if op.has(Trait::Idempotent) {
        match *operands {
            [only] if inner().is_some() => return Some(Fold::value(only)),
            [left, right] if left == right => return Some(Fold::value(left)),
            _ => {}
        }
    }
    if op.has(Trait::Involution)
        && let Some(inner) = inner()
    {
        return Some(Fold::value(inner.operand(0)));
    }
    let ty = |&value: &ValueId| op.body.ty(value);
    let is_identity =
        op.has(Trait::Cast) && operands.iter().map(ty).eq(op.results().iter().map(ty));
    is_identity.then(|| Fold::values(operands))
}

impl Rewriter<'_> {
    /// Folds the op once, and says whether that changed or replaced it. Constants go just before it.
    pub fn fold_op(&mut self, op: OpId) -> bool {
        let view = self.op(op);
        if view.has(Trait::Constant) {
            return false;
        }
        match fold(view) {
            None => false,
            Some(Fold::InPlace { operands, attrs }) => {
                self.update(op, &operands, attrs);
                self.touch(op);
                true
            }
            Some(Fold::Results(results)) => {
                self.at(op);
                self.realize(op, &results).map(|values| self.replace_op(op, &values)).is_some()
            }
        }
    }

    /// Makes an op at the insertion point, unless it folds away.
    pub fn insert_or_fold(&mut self, state: OpState) -> Values {
        let op = self.place(state);
        let rounds = if self.op(op).has(Trait::Constant) { 0 } else { IN_PLACE_ROUNDS };
        for _ in 0..rounds {
            match fold(self.op(op)) {
                None => break,
                Some(Fold::InPlace { operands, attrs }) => self.update(op, &operands, attrs),
                Some(Fold::Results(results)) => {
                    let Some(values) = self.realize(op, &results) else { break };
                    self.body.erase_op(op);
                    return values;
                }
            }
        }
        self.touch_new(op);
        self.results_of(op)
    }

    fn update(&mut self, op: OpId, operands: &[ValueId], attrs: Option<Attrs>) {
        if operands.len() == self.op(op).operands().len() {
            // Operands that stay keep their place in the use lists.
            for (index, &operand) in operands.iter().enumerate() {
                if self.op(op).operand(index) != operand {
                    self.body.set_operand(op, index, operand);
                }
            }
        } else {
            self.body.set_operands(op, operands);
        }
        if let Some(attrs) = attrs {
            *self.body.attrs_mut(op) = attrs;
        }
    }

    /// The values for the results of `op`. If one cannot be had, nothing is left behind.
    fn realize(&mut self, op: OpId, results: &[Folded]) -> Option<Values> {
        let mut values = Values::new();
        for (index, result) in results.iter().enumerate() {
            let ty = self.op(op).result_type(index).clone();
            let value = match result {
                Folded::Value(value) => Some(*value).filter(|&value| *self.ty(value) == ty),
                Folded::Constant(value) => self.materialize(op, value, &ty),
            };
            let Some(value) = value else { break };
            values.push(value);
        }
        if values.len() == results.len() {
            return Some(values);
        }
        for (value, result) in values.into_iter().zip(results) {
            if let (Folded::Constant(_), Some(made)) = (result, self.defining_op(value)) {
                self.erase_op(made.id);
            }
        }
        None
    }
}
