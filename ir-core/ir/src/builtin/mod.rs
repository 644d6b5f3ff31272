//! The `builtin` dialect, and the type transforms that every dialect can use.

use crate::spec::OpSpec;
use crate::{Attr, Checked, Def, Dialect, Fold, Hooks, OpRef, Type, require};
use std::sync::LazyLock;

pub static DIALECT: Dialect = Dialect::new("builtin", &[include_str!("ops.decl")], &[], bind);

static NO_DIALECT: Dialect = Dialect::new("", &["op unknown\n  traits unknown"], &[], |_| {});

pub fn module_spec() -> &'static OpSpec {
    static SPEC: LazyLock<&OpSpec> =
        LazyLock::new(|| DIALECT.op("module").expect("it is declared"));
    &SPEC
}

/// The spec of every op that has none of its own.
pub fn unknown_spec() -> &'static OpSpec {
    static SPEC: LazyLock<&OpSpec> =
        LazyLock::new(|| NO_DIALECT.op("unknown").expect("it is declared"));
    &SPEC
}

fn bind(hooks: &mut Hooks) {
    hooks.op("module").verify(verify_module);
    hooks.op("unrealized_conversion_cast").verify(verify_cast).fold(fold_cast);
    hooks.transform("same", |ty| Some(ty.clone()));
    hooks.transform("element", |ty| ty.element().or(ty.as_complex()).cloned());
    hooks.transform("element_or_self", |ty| Some(ty.element_or_self().clone()));
    hooks.transform("i1_like", |ty| Some(ty.with_element(Type::i1())));
}

fn verify_module(op: OpRef<'_>) -> Checked {
    for (name, _) in op.attrs().iter() {
        require!(
            op,
            name.contains('.') || op.spec.is_inherent(name),
            "can only contain attributes with dialect-prefixed names, found: '{name}'"
        );
    }
    Ok(())
}

fn verify_cast(op: OpRef<'_>) -> Checked {
    require!(op, !op.results().is_empty(), "expected at least one result for cast operation");
    Ok(())
}

/// A cast to the same types is its operands, and a cast back is the operands of the first cast.
fn fold_cast(op: OpRef<'_>, _: &[Option<Attr>]) -> Option<Fold> {
    if op.operand_types() == op.result_types() {
        return Some(Fold::values(op.operands()));
    }
    let Def::Result(first, _) = op.body.def(*op.operands().first()?) else { return None };
    let first = op.body.op(first);
    let is_undone = first.spec == op.spec
        && first.results() == op.operands()
        && first.operand_types() == op.result_types();
    is_undone.then(|| Fold::values(first.operands()))
}
