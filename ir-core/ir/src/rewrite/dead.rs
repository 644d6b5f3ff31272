//! Which ops can go without anyone noticing.

use crate::effects::EffectKind;
use crate::spec::Trait;
use crate::{FxHashMap, OpId, OpRef, ValueId};

impl OpRef<'_> {
    /// Whether the op is unused and [`Self::is_removable`].
    pub fn is_trivially_dead(self) -> bool {
        !self.is_used() && self.is_removable()
    }

    /// Whether the op could be erased if its results were unused.
    pub fn is_removable(self) -> bool {
        self.obstacle().is_none()
    }

    /// The op, this one or one inside it, that keeps this one from being erased.
    fn obstacle(self) -> Option<OpId> {
        let is_needed = self.might_have(Trait::Terminator) || self.has(Trait::Symbol);
        if is_needed { Some(self.id) } else { self.first_trace() }
    }

    fn first_trace(self) -> Option<OpId> {
        if self.leaves_trace() {
            return Some(self.id);
        }
        let mut children =
            self.has(Trait::RecursiveEffects).then(|| self.body.children(self.id))?;
        children.find_map(|child| self.body.op(child).first_trace())
    }

    /// Whether the op itself does more than read, or act on what it allocates.
    fn leaves_trace(self) -> bool {
        let Some(effects) = self.own_effects() else { return true };
        let is_allocated = |value: ValueId| {
            self.results().contains(&value)
                && effects.iter().any(|it| it.kind == EffectKind::Allocate && it.on == Some(value))
        };
        effects.iter().any(|it| it.kind != EffectKind::Read && !it.on.is_some_and(is_allocated))
    }
}

/// Remembers what keeps each op with regions alive, since the driver asks again after every change
/// inside it.
#[derive(Default)]
pub(super) struct Obstacles(FxHashMap<OpId, OpId>);

impl Obstacles {
    pub fn is_dead(&mut self, op: OpRef<'_>) -> bool {
        if op.is_used() || !op.has(Trait::RecursiveEffects) {
            return op.is_trivially_dead();
        }
        let body = op.body;
        let still_holds =
            |&it: &OpId| body.is_live(it) && body.contains(op.id, it) && body.op(it).leaves_trace();
        !self.0.get(&op.id).is_some_and(still_holds)
            && op.obstacle().map(|obstacle| self.0.insert(op.id, obstacle)).is_none()
    }
}
