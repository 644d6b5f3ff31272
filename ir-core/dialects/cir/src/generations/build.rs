//! Builds ops in the generation that the text was written in.

use super::{BINARY, Feature, UNARY};
use crate::{DIALECT, types};
use ir::{Attr, Rewriter, Type, ValueId};

/// The attribute that gives an op such as `cast` or `case` one of its kinds.
pub fn kind(op: &str, keyword: &str) -> Attr {
    DIALECT.op(op).and_then(|spec| spec.enum_attr("kind", keyword)).expect("the kind is declared")
}

fn with_kind(rw: &mut Rewriter<'_>, op: &str, word: &str, values: &[ValueId], ty: Type) -> ValueId {
    rw.create(&format!("cir.{op}")).attr("kind", kind(op, word)).operands(values).result(ty).value()
}

fn arithmetic(rw: &mut Rewriter<'_>, older: Feature, name: &str, values: &[ValueId]) -> ValueId {
    let ty = rw.ty(values[0]).clone();
    if older.is_old_in(|key| rw.spellings.get(key)) {
        return with_kind(rw, older.0.trim_start_matches("cir."), name, values, ty);
    }
    rw.create(&format!("cir.{name}")).operands(values).result(ty).value()
}

pub fn not(rw: &mut Rewriter<'_>, value: ValueId) -> ValueId {
    arithmetic(rw, UNARY, "not", &[value])
}

/// Subtracts integers, wrapping around.
pub fn sub(rw: &mut Rewriter<'_>, lhs: ValueId, rhs: ValueId) -> ValueId {
    arithmetic(rw, BINARY, "sub", &[lhs, rhs])
}

pub fn compare(rw: &mut Rewriter<'_>, kind: &str, lhs: ValueId, rhs: ValueId) -> ValueId {
    with_kind(rw, "cmp", kind, &[lhs, rhs], types::boolean())
}

pub fn cast(rw: &mut Rewriter<'_>, kind: &str, value: ValueId, ty: Type) -> ValueId {
    with_kind(rw, "cast", kind, &[value], ty)
}

pub fn constant(rw: &mut Rewriter<'_>, value: Attr, ty: &Type) -> ValueId {
    rw.create("cir.const").attr("value", value).result(ty).value()
}
