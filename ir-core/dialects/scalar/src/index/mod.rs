//! The `index` dialect: arithmetic on an integer whose width only the target knows.

mod eval;
mod fold;

use ir::spec::{Dialect, Hooks};
use ir::{Attr, OpId, OpRef, Rewriter, Type, ValueId};

pub static DIALECT: Dialect = Dialect::new("index", &[include_str!("ops.decl")], &[], bind);

fn bind(hooks: &mut Hooks) {
    hooks.dialect.materialize = Some(materialize);
    hooks.op("constant").names(name_constant);
    hooks.op("bool.constant").names(name_constant);
    hooks
        .op("conversion")
        .cast_compatible(|from, to| from.iter().chain(to).filter(|ty| ty.is_index()).count() == 1);
    eval::bind(hooks);
    fold::bind(hooks);
}

fn materialize(rw: &mut Rewriter<'_>, value: &Attr, ty: &Type) -> Option<OpId> {
    let name = match value.as_int().and(value.ty()).filter(|&own| own == ty)? {
        ty if ty.is_index() => "index.constant",
        ty if ty.is_int(1) => "index.bool.constant",
        _ => return None,
    };
    Some(rw.create(name).attr("value", value.clone()).result(ty).build())
}

fn name_constant(op: OpRef<'_>, name: &mut dyn FnMut(ValueId, &str)) {
    match op.attr("value").map(|value| (value.as_bool(), value.as_int())) {
        Some((Some(flag), _)) => name(op.result(0), &flag.to_string()),
        Some((_, Some(value))) => name(op.result(0), &format!("idx{value}")),
        _ => {}
    }
}
