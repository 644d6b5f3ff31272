//! What ops do to memory, and whether they may run when they otherwise would not.

use crate::spec::{Trait, Typed};
use crate::{OpRef, ValueId};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EffectKind {
    Read,
    Write,
    Allocate,
    Free,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effect {
    pub kind: EffectKind,
    /// Without a value, the effect may be on any memory.
    pub on: Option<ValueId>,
}

pub type Effects = SmallVec<[Effect; 2]>;

impl OpRef<'_> {
    /// The effects of the op itself, apart from the ops inside it; `None` if they are unknown.
    pub fn own_effects(self) -> Option<Effects> {
        if let Some(hook) = self.spec.hooks.effects {
            return hook(self);
        }
        let is_declared = self.has(Trait::KnownEffects) || self.has(Trait::RecursiveEffects);
        if !is_declared || self.has(Trait::UnknownEffects) {
            return None;
        }
        let mut effects = Effects::new();
        for &(kind, target) in &self.spec.effects {
            let values = match target {
                Some(Typed::Operand(slot)) => self.operand_group(slot),
                Some(Typed::Result(slot)) => self.result_group(slot),
                Some(Typed::Attr(_)) | None => {
                    effects.push(Effect { kind, on: None });
                    continue;
                }
            };
            effects.extend(values.iter().map(|&value| Effect { kind, on: Some(value) }));
        }
        Some(effects)
    }

    /// Whether all effects, with those of the ops inside, are known and pass `test`. It stops at the
    /// first that does not.
    pub fn all_effects(self, test: &mut impl FnMut(Effect) -> bool) -> bool {
        self.own_effects().is_some_and(|effects| effects.into_iter().all(&mut *test))
            && (!self.has(Trait::RecursiveEffects)
                || self.body.children(self.id).all(|child| self.body.op(child).all_effects(test)))
    }

    /// All effects, with those of the ops inside; `None` if any is unknown.
    pub fn effects(self) -> Option<Effects> {
        let mut effects = Effects::new();
        let is_known = self.all_effects(&mut |effect| {
            effects.push(effect);
            true
        });
        is_known.then_some(effects)
    }

    pub fn is_effect_free(self) -> bool {
        self.all_effects(&mut |_| false)
    }

    /// Whether the op ends, and has no undefined behaviour, whatever its operands hold.
    pub fn is_speculatable(self) -> bool {
        let is_recursive = self.has(Trait::RecursivelySpeculatable);
        let itself = match self.spec.hooks.speculatable {
            Some(hook) => hook(self),
            None => is_recursive || self.has(Trait::Speculatable),
        };
        itself
            && (!is_recursive
                || self.body.children(self.id).all(|child| self.body.op(child).is_speculatable()))
    }

    pub fn is_pure(self) -> bool {
        self.is_effect_free() && self.is_speculatable()
    }
}
