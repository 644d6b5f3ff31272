//! The effects of ops that depend on their attributes or operands, and the branches that they take.

use ir::effects::{Effect, EffectKind, Effects};
use ir::interfaces::ConditionalBranch;
use ir::spec::Hooks;
use ir::{Attr, OpRef};

const ANYWHERE: [Effect; 2] =
    [Effect { kind: EffectKind::Write, on: None }, Effect { kind: EffectKind::Read, on: None }];

/// A volatile or ordered access may not move past any other.
fn access(op: OpRef, kind: EffectKind) -> Option<Effects> {
    let mut effects = Effects::from_iter([Effect { kind, on: Some(op.value("addr")) }]);
    if op.attr("volatile_").is_some() || op.int("ordering").is_some_and(|ordering| ordering > 1) {
        effects.extend(ANYWHERE);
    }
    Some(effects)
}

/// Division is safe only by a constant that is neither zero nor, if signed, -1.
fn has_safe_divisor(op: OpRef) -> bool {
    let divisor = op.body.constant(op.operand(1)).and_then(|constant| constant.splat_value());
    let is_signed = op.is("llvm.sdiv") || op.is("llvm.srem");
    divisor
        .as_ref()
        .and_then(Attr::as_int)
        .is_some_and(|it| !(it.is_zero() || is_signed && it.is_all_ones()))
}

fn taken_case(op: OpRef, operands: &[Option<Attr>]) -> Option<usize> {
    let value = operands.first()?.as_ref().filter(|value| value.as_int().is_some())?;
    if value.ty() != Some(op.operand_type(0)) {
        return None;
    }
    let cases = op.attr("case_values").and_then(Attr::as_dense);
    Some(
        cases
            .and_then(|cases| cases.iter().position(|case| case == *value))
            .map_or(0, |case| case + 1),
    )
}

pub(crate) fn bind(hooks: &mut Hooks) {
    hooks.op("load").effects(|op| access(op, EffectKind::Read));
    hooks.op("store").effects(|op| access(op, EffectKind::Write));
    hooks.op("inline_asm").effects(|op| {
        Some(op.attr("has_side_effects").map_or(Effects::new(), |_| Effects::from(ANYWHERE)))
    });
    for division in ["udiv", "sdiv", "urem", "srem"] {
        hooks.op(division).speculatable(has_safe_divisor);
    }
    hooks.op("cond_br").interface(ConditionalBranch {
        taken: |_, operands| Some(usize::from(!operands.first()?.as_ref()?.as_bool()?)),
    });
    hooks.op("switch").interface(ConditionalBranch { taken: taken_case });
}
