//! The effects of loads and stores.

use ir::effects::{Effect, EffectKind, Effects};
use ir::{Hooks, OpRef};

pub(crate) fn bind(hooks: &mut Hooks) {
    hooks.op("load").effects(|op| access(op, EffectKind::Read));
    hooks.op("store").effects(|op| access(op, EffectKind::Write));
}

/// A volatile or atomic access does more than touch its address.
fn access(op: OpRef<'_>, kind: EffectKind) -> Option<Effects> {
    let is_plain =
        ["is_volatile", "mem_order", "leading_words"].iter().all(|it| op.attr(it).is_none());
    is_plain.then(|| ir::smallvec![Effect { kind, on: op.operands().last().copied() }])
}
