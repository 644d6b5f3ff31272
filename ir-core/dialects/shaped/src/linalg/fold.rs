//! Folds.

use super::structure::{is_structured, loop_size};
use crate::tensor::resized_splat;
use dialects_scalar::memref::fold_operand_casts;
use dialects_scalar::memref::shape::sizes;
use ir::spec::Hooks;
use ir::{Attr, Fold, OpRef};

pub(super) fn bind(hooks: &mut Hooks) {
    for op in ["InsOuts", "contract", "softmax"] {
        hooks.op(op).fold(fold_operand_casts);
    }
    hooks.op("index").fold(index);
    hooks.op("transpose").fold(|op, _| {
        let keeps_order =
            op.ints("permutation").iter().copied().eq(0..sizes(op.operand_type(0)).len() as i64);
        let result = *op.results().first()?;
        (keeps_order && op.body.ty(result) == op.operand_type(0) && copies(op))
            .then(|| Fold::value(op.operand(0)))
    });
    hooks.op("unpack").fold(resized_splat);
    hooks.op("pack").fold(|op, constants| {
        let pads_alike = op.optional_value("padding_value").is_none()
            || constants[2] == constants[0].as_ref()?.splat_value();
        resized_splat(op, constants).filter(|_| pads_alike)
    });
}

/// Whether the body only yields the element of the first operand.
pub(super) fn copies(op: OpRef<'_>) -> bool {
    op.body.children(op.id).count() == 1
        && op
            .region_terminator(0)
            .is_some_and(|end| Some(end.operands()) == op.region_arguments(0).get(..1))
}

/// The position along a loop of one iteration is zero.
fn index(op: OpRef<'_>, _: &[Option<Attr>]) -> Option<Fold> {
    let parent = op.parent().filter(|&parent| is_structured(parent))?;
    (loop_size(parent, op.int("dim")? as u32)? == 1).then(|| Fold::constant(Attr::index(0)))
}
