//! Labels: who may assign them and jump to them, and the removal of those that nothing jumps to.

use ir::spec::{Hooks, Trait};
use ir::types::Signedness;
use ir::{Attr, Checked, OpId, OpRef, Rewriter, Type, ValueId};

use super::ensure;

/// The labels that a loop may have, in the order of its operands. Each has a bit in its mask.
pub(super) const ROLES: [&str; 2] = ["break", "continue"];

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("make_label").verify(make_label).pattern(drop_unused);
    hooks.op("goto").verify(|op| {
        let is_nested = op
            .ancestors()
            .any(|outer| outer.spec.has_tag("loop") && outer.operands().contains(&op.operand(0)));
        ensure(op, !is_nested, "may not target a nesting loop label.")
    });
    hooks.op("break_to").verify(|op| loop_jump(op, "break"));
    hooks.op("continue_to").verify(|op| loop_jump(op, "continue"));
}

pub(super) fn mask(op: OpRef<'_>) -> Option<u64> {
    op.attr("label_mask")?.as_int()?.to_u64()
}

pub(super) fn mask_attr(labels: &[(&str, impl Sized)]) -> Attr {
    let bit = |(role, _): &(&str, _)| if *role == ROLES[0] { 1 } else { 2 };
    Attr::int(labels.iter().map(bit).sum(), Type::integer(2, Signedness::Unsigned))
}

/// The labels of a loop with their roles; none for any other op.
pub(super) fn of_loop(op: OpRef<'_>) -> impl Iterator<Item = (&'static str, ValueId)> {
    let mask = mask(op).filter(|_| op.spec.has_tag("loop")).unwrap_or(0);
    let roles = ROLES.into_iter().enumerate().filter(move |(bit, _)| mask >> bit & 1 == 1);
    roles.map(|(_, role)| role).zip(op.operands().iter().copied())
}

fn users(op: OpRef<'_>, label: ValueId) -> impl Iterator<Item = OpRef<'_>> {
    op.body.users(label).map(move |user| op.body.op(user))
}

fn assigns(op: &OpRef<'_>) -> bool {
    op.is("clift.assign_label") || op.spec.has_tag("loop")
}

fn make_label(op: OpRef<'_>) -> Checked {
    let users = || users(op, op.result(0));
    let assignments = users().filter(assigns).count();
    ensure(op, assignments <= 1, "may only have one assignment.")?;
    let is_lost = assignments == 0
        && users().any(|user| user.spec.has_tag("jump"))
        && !users().any(|user| user.has(Trait::Unknown));
    ensure(op, !is_lost, "with a use by a jump operation must have an assignment.")
}

fn loop_jump(op: OpRef<'_>, role: &str) -> Checked {
    let Some(label) = op.optional_value("label") else {
        let is_in_loop =
            op.ancestors().any(|outer| outer.spec.has_tag("loop") || outer.has(Trait::Unknown));
        return ensure(op, is_in_loop, "without a label must lie inside a loop.");
    };
    let has_label = |other: OpRef<'_>| of_loop(other).any(|own| own == (role, label));
    if op.ancestors().any(|outer| has_label(outer) || outer.has(Trait::Unknown)) {
        return Ok(());
    }
    ensure(op, users(op, label).any(has_label), format_args!("must target a loop {role} label."))?;
    ensure(op, false, "must target a nesting loop label.")
}

fn drop_unused(rw: &mut Rewriter<'_>, id: OpId) -> bool {
    let label = rw.op(id).result(0);
    if !users(rw.op(id), label).all(|user| assigns(&user)) {
        return false;
    }
    for user in rw.users(label).collect::<Vec<_>>() {
        if rw.op(user).is("clift.assign_label") {
            rw.erase_op(user);
            continue;
        }
        let kept: Vec<_> = of_loop(rw.op(user)).filter(|(_, own)| *own != label).collect();
        rw.set_attr(user, "label_mask", mask_attr(&kept));
        rw.set_operands(user, &kept.iter().map(|(_, own)| *own).collect::<Vec<_>>());
    }
    rw.erase_op(id);
    true
}
