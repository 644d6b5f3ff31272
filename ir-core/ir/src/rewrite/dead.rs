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
pub(super) struct Obstacles {
    known: FxHashMap<OpId, OpId>,
    /// The ops from the last obstacle outward, which it keeps alive too. The driver asks about them next.
    holders: Vec<OpId>,
    /// The rewriter's count of changes when `holders` was filled.
    changes: u64,
}

impl Obstacles {
    pub fn is_dead(&mut self, op: OpRef<'_>, changes: u64) -> bool {
        if op.is_used() || !op.has(Trait::RecursiveEffects) {
            return op.is_trivially_dead();
        }
        if self.changes == changes && self.holders.pop_if(|holder| *holder == op.id).is_some() {
            return false;
        }
        let body = op.body;
        let still_holds =
            |&it: &OpId| body.is_live(it) && body.contains(op.id, it) && body.op(it).leaves_trace();
        let known = self.known.get(&op.id).copied().filter(still_holds);
        let Some(obstacle) = known.or_else(|| op.obstacle()) else { return true };
        self.known.insert(op.id, obstacle);
        if obstacle != op.id {
            let around = body.op(obstacle).ancestors().map(|it| it.id);
            self.holders.clear();
            self.holders.extend(around.take_while(|&it| it != op.id));
            self.changes = changes;
        }
        false
    }
}
