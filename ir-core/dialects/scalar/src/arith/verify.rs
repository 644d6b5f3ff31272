//! The checks of `constant` and `select`.

use super::syntax::bool_like;
use ir::{AttrKind, Checked, Hooks, OpRef, require};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("constant").verify(constant);
    hooks.op("select").predicates(select);
}

fn constant(op: OpRef<'_>) -> Checked {
    let (ty, Some(value)) = (op.result_type(0), op.attr("value")) else { return Ok(()) };
    require!(op, ty.is_signless() || !ty.is_integer(), "integer return type must be signless");
    // A dialect may define elements of its own.
    let is_foreign =
        matches!(value.kind(), AttrKind::Opaque { .. }) && (ty.is_shaped() || ty.is_opaque());
    require!(
        op,
        value.to_bits().is_some() || value.is_elements() || is_foreign,
        "value must be an integer, float, or elements attribute"
    );
    // The slip in the first word is MLIR's, and `expected-error` lines match on it.
    require!(
        op,
        !ty.is_scalable() || value.splat_value().is_some() || is_foreign,
        "intializing scalable vectors with elements attribute is not supported unless it's a vector splat"
    );
    Ok(())
}

fn select(op: OpRef<'_>) -> Checked {
    let (condition, result) = (op.operand_type(0), op.result_type(0));
    let fits = condition.is_int(1) || (result.is_shaped() && *condition == bool_like(result));
    require!(
        op,
        fits || condition.is_opaque() || result.is_opaque(),
        "failed to verify that condition is signless i1 or has matching shape"
    );
    Ok(())
}
