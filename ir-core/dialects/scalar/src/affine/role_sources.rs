//! The ops that [`super::role`] looks at, which a pass that changes types must leave alone.
//!
//! Inside a loop, an index may be a symbol only because of the ops that compute it. The cast that
//! would stand for it after a conversion is none.

use super::Access;
use ir::{Body, FxHashSet, OpId, OpRef, Trait, ValueId};

/// The ops that compute the inputs of the affine ops among `ops`, as far as they decide their roles.
pub fn role_sources(body: &Body, ops: &[OpId]) -> FxHashSet<OpId> {
    let mut waiting: Vec<(OpRef<'_>, ValueId)> = Vec::new();
    for op in ops.iter().map(|&op| body.op(op)) {
        if is_affine(op) && !op.has(Trait::Terminator) {
            let stored = usize::from(Access::of(op).is_some_and(|access| access.is_write));
            let inputs = op.operands()[stored..].iter().filter(|&&it| body.ty(it).is_index());
            waiting.extend(inputs.map(|&input| (op, input)));
        }
    }
    let mut found = FxHashSet::default();
    while let Some((user, value)) = waiting.pop() {
        if let Some(op) = body.defining_op(value).filter(|&op| is_looked_at(op, user))
            && found.insert(op.id)
        {
            waiting.extend(op.operands().iter().map(|&operand| (op, operand)));
        }
    }
    found
}

fn is_affine(op: OpRef<'_>) -> bool {
    op.name().starts_with("affine.")
}

/// At the top level any index is a symbol. Even there, a `dim` or a division asks whether its operand is a
/// constant, and a size is traced through casts to the op that made the buffer.
fn is_looked_at(op: OpRef<'_>, user: OpRef<'_>) -> bool {
    op.parent().is_some_and(|parent| !parent.has(Trait::AffineScope))
        || (op.has(Trait::Constant) && !is_affine(user))
        || user.is("memref.cast")
}
