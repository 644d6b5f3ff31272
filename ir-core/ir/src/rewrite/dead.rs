//! Which ops can go without anyone noticing.

use crate::OpRef;
use crate::effects::EffectKind;
use crate::spec::Trait;

impl OpRef<'_> {
    /// Whether the op is unused and [`Self::is_removable`].
    pub fn is_trivially_dead(self) -> bool {
        !self.is_used() && self.is_removable()
    }

    /// Whether the op could be erased if its results were unused.
    pub fn is_removable(self) -> bool {
        !self.might_have(Trait::Terminator) && !self.has(Trait::Symbol) && self.leaves_no_trace()
    }

    /// Whether it only reads, or acts on what it allocates itself.
    fn leaves_no_trace(self) -> bool {
        let Some(effects) = self.effects() else { return false };
        let is_allocated = |value| {
            effects.iter().any(|effect| effect.kind == EffectKind::Allocate && effect.value == value)
        };
        effects.iter().all(|effect| {
            effect.kind == EffectKind::Read || (effect.value.is_some() && is_allocated(effect.value))
        })
    }
}
