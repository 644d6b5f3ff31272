//! Which ops can go without anyone noticing.

use crate::effects::EffectKind;
use crate::spec::Trait;
use crate::{OpRef, ValueId};

impl OpRef<'_> {
    /// Whether the op is unused and [`Self::is_removable`].
    pub fn is_trivially_dead(self) -> bool {
        !self.is_used() && self.is_removable()
    }

    /// Whether the op could be erased if its results were unused.
    pub fn is_removable(self) -> bool {
        !self.might_have(Trait::Terminator) && !self.has(Trait::Symbol) && self.leaves_no_trace()
    }

    /// Whether each op in it only reads, or acts on what that op allocates itself.
    fn leaves_no_trace(self) -> bool {
        let Some(effects) = self.own_effects() else { return false };
        let is_allocated = |value: ValueId| {
            self.results().contains(&value)
                && effects
                    .iter()
                    .any(|effect| effect.kind == EffectKind::Allocate && effect.on == Some(value))
        };
        effects
            .iter()
            .all(|effect| effect.kind == EffectKind::Read || effect.on.is_some_and(is_allocated))
            && (!self.has(Trait::RecursiveEffects)
                || self.body.children(self.id).all(|child| self.body.op(child).leaves_no_trace()))
    }
}
