//! Calyx's rules, in the words of CIRCT's messages.

pub(super) mod cells;
pub(super) mod component;
pub(super) mod control;
pub(super) mod wires;

use ir::{OpRef, Trait};

/// Whether a rule that says "nothing inside does this" can be judged.
fn is_understood(op: OpRef<'_>) -> bool {
    op.body.find_op(op.id, |inner| inner.has(Trait::Unknown)).is_none()
}

fn name(op: OpRef<'_>) -> &str {
    op.symbol_name().unwrap_or_default()
}
