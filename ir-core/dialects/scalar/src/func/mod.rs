//! The `func` dialect: functions and calls.

mod calls;
mod eval;
mod function;

pub use function::signature;

use ir::{Dialect, Hooks};

pub static DIALECT: Dialect = Dialect::new("func", &[include_str!("ops.decl")], &[], bind);

fn bind(hooks: &mut Hooks) {
    eval::bind(hooks);
    hooks.dialect.materialize = Some(|rw, value, ty| {
        let is_function = value.as_flat_symbol().is_some() && ty.as_function().is_some();
        is_function
            .then(|| rw.create("func.constant").attr("value", value.clone()).result(ty).build())
    });
    hooks.op("func").parse(function::parse).print(function::print).verify(function::verify);
    calls::bind(hooks);
}
