//! The `arith` dialect: integer and float arithmetic on scalars, vectors and tensors.

mod build;
mod casts;
mod compare;
mod eval;
mod flags;
mod fold;
mod patterns;
mod syntax;
mod verify;

pub use build::{
    cmpi, constant, constant_bool, constant_index, constant_int, materialize, reduction_identity,
    reduction_op,
};
pub(crate) use build::{not, select};
pub use compare::Predicate;
pub(crate) use eval::{divide, reduce, run_constant, shift};
pub(crate) use flags::FastMath;
pub(crate) use patterns::negated;

use ir::spec::{Dialect, Hooks};

pub static DIALECT: Dialect = Dialect::new("arith", &[include_str!("ops.decl")], &[], bind);

fn bind(hooks: &mut Hooks) {
    hooks.dialect.materialize = Some(materialize);
    syntax::bind(hooks);
    verify::bind(hooks);
    eval::bind(hooks);
    fold::bind(hooks);
    casts::bind(hooks);
    compare::bind(hooks);
    patterns::bind(hooks);
}
