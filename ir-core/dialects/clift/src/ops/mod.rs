//! The hooks of Clift's ops.

mod expression_syntax;
mod expressions;
mod labels;
mod statement_syntax;
mod statements;

use std::fmt::Display;

use ir::spec::Hooks;
use ir::{Checked, OpRef};

use crate::types::{DefinedKind, shape};

pub(crate) fn bind(hooks: &mut Hooks) {
    hooks.type_test("is_value", shape::is_value);
    hooks.type_test("is_scalar", shape::is_scalar);
    hooks.type_test("is_integer", |ty| shape::integer(ty).is_some());
    hooks.type_test("is_arithmetic", crate::types::is_arithmetic);
    hooks.type_test("is_pointer", |ty| shape::pointer(ty).is_some());
    hooks.type_test("is_function", |ty| shape::defined(ty, DefinedKind::Function).is_some());
    hooks.type_test("is_const", shape::is_const);
    hooks.type_test("is_modifiable", shape::is_modifiable);
    hooks.transform("unqualified", |ty| Some(shape::unqualified(ty)));
    hooks.transform("pointee", |ty| shape::pointer(ty).map(|(_, pointee)| pointee.clone()));
    expression_syntax::bind(hooks);
    expressions::bind(hooks);
    labels::bind(hooks);
    statement_syntax::bind(hooks);
    statements::bind(hooks);
}

/// rev.ng's messages repeat the op's name after the usual prefix, and its users' tests expect that.
pub(crate) fn ensure(op: OpRef<'_>, holds: bool, rule: impl Display) -> Checked {
    if holds { Ok(()) } else { Err(op.error(format_args!("{} {rule}", op.name()))) }
}

fn has_unknown_type(op: OpRef<'_>) -> bool {
    op.operands().iter().chain(op.results()).any(|&value| op.body.ty(value).has_opaque())
}
