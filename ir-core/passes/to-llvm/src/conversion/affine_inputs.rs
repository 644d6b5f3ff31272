//! The ops that a conversion must leave to affine ops.
//!
//! Inside a loop, an index may be a symbol only because of the ops that compute it. The cast that
//! would stand for it after a conversion is none.

use dialects_scalar::affine::Access;
use ir::{Body, FxHashSet, OpId, Trait, ValueId};

/// The ops that compute the inputs of the affine ops among `ops`, below the top level of their scope.
pub(super) fn affine_inputs(body: &Body, ops: &[OpId]) -> FxHashSet<OpId> {
    let mut waiting: Vec<ValueId> = Vec::new();
    for op in ops.iter().map(|&op| body.op(op)) {
        if op.name().starts_with("affine.") && !op.has(Trait::Terminator) {
            let stored = usize::from(Access::of(op).is_some_and(|access| access.is_write));
            waiting.extend(op.operands()[stored..].iter().filter(|&&it| body.ty(it).is_index()));
        }
    }
    let mut found = FxHashSet::default();
    while let Some(value) = waiting.pop() {
        if let Some(op) = body.defining_op(value)
            && op.parent().is_some_and(|parent| !parent.has(Trait::AffineScope))
            && found.insert(op.id)
        {
            waiting.extend(op.operands());
        }
    }
    found
}
