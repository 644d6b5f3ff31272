//! The `ub` dialect: poison and unreachable code.

use ir::interpret::{Eval, Stop, Value};
use ir::spec::{Dialect, Hooks};
use ir::{Attr, Fold, OpId, Rewriter, Type};

pub static DIALECT: Dialect = Dialect::new("ub", &[include_str!("ops.decl")], &[], bind);

fn bind(hooks: &mut Hooks) {
    hooks.dialect.materialize = Some(materialize);
    hooks
        .op("poison")
        .fold(|op, _| Some(Fold::constant(op.attr("value").cloned().unwrap_or_else(poison))))
        .interface(Eval(|machine, op| {
            machine.charge(op.result_type(0).element_count().unwrap_or(0) as u64)?;
            machine.define(op, [Value::poison(op.result_type(0))?])
        }));
    hooks.op("unreachable").interface(Eval(|_, _| Err(Stop::undefined("it was reached"))));
}

/// `#ub.poison`
pub fn poison() -> Attr {
    DIALECT.make_attr("poison", Vec::new())
}

pub fn is_poison(attr: &Attr) -> bool {
    attr.instance().is_some_and(|instance| instance.name() == "ub.poison")
}

/// The `ub.poison` op for `#ub.poison`.
pub fn materialize(rw: &mut Rewriter<'_>, value: &Attr, ty: &Type) -> Option<OpId> {
    is_poison(value).then(|| rw.create("ub.poison").attr("value", value.clone()).result(ty).build())
}
