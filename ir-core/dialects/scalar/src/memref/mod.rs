//! The `memref` dialect: buffers and views of them. Its public modules also serve the other dialects
//! that slice and reshape.

mod eval;
mod fold;
pub mod layout;
pub mod mixed;
mod patterns;
pub(crate) mod prefetch;
pub mod reshape;
pub mod reshape_patterns;
pub mod shape;
pub mod slice;
mod syntax;
mod verify;
mod verify_views;
mod view_patterns;

pub(crate) use eval::transfer;
pub(crate) use fold::skip_casts;
pub use fold::{fold_operand_casts, fold_rank, only_forgets, static_size};
pub use shape::dim;
pub use syntax::name_after_op;
pub use verify_views::metadata_types;

use crate::arith;
use ir::spec::{Dialect, Hooks};

pub static DIALECT: Dialect =
    Dialect::new("memref", &[include_str!("ops.decl")], &[&arith::DIALECT], bind);

fn bind(hooks: &mut Hooks) {
    eval::bind(hooks);
    hooks.dialect.materialize = Some(arith::materialize);
    hooks.attr_test("power_of_two", |attr| {
        attr.as_i64().is_some_and(|value| value > 0 && value.count_ones() == 1)
    });
    mixed::bind(hooks);
    syntax::bind(hooks);
    verify::bind(hooks);
    verify_views::bind(hooks);
    fold::bind(hooks);
    patterns::bind(hooks);
    view_patterns::bind(hooks);
}
