//! The `linalg` dialect: whole loop nests over tensors or buffers as single ops.

mod eval;
mod fill_patterns;
mod fold;
mod named;
mod pack_patterns;
mod parse;
mod patterns;
mod payload;
mod print;
mod structure;
mod verify;
mod verify_contraction;
mod verify_layout;

pub(crate) use fill_patterns::insert_pad_into_fill;
pub use structure::{Structure, inputs_and_outputs, is_on_buffers, is_structured, operand_sizes};

use crate::tensor;
use dialects_scalar::{arith, memref};
use ir::spec::{Dialect, Hooks};

pub static DIALECT: Dialect = Dialect::new(
    "linalg",
    &[include_str!("ops.decl"), include_str!("named.decl")],
    &[&memref::DIALECT, &tensor::DIALECT],
    bind,
);

fn bind(hooks: &mut Hooks) {
    hooks.dialect.materialize = Some(arith::materialize);
    hooks.attr_test("increasing", |attr| {
        attr.as_ints().is_some_and(|dims| dims.is_sorted_by(|a, b| a < b))
    });
    hooks.op("Structured").effects(structure::effects).speculatable(structure::is_on_tensors);
    hooks.op("softmax").effects(structure::effects);
    for named in named::NAMED {
        hooks.op(named.name).interface(*named);
    }
    eval::bind(hooks);
    fold::bind(hooks);
    patterns::bind(hooks);
    fill_patterns::bind(hooks);
    pack_patterns::bind(hooks);
    parse::bind(hooks);
    print::bind(hooks);
    verify::bind(hooks);
    verify_contraction::bind(hooks);
    verify_layout::bind(hooks);
}
