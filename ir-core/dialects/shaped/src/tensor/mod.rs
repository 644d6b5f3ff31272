//! The `tensor` dialect: making, slicing and reshaping values of many elements.

pub(crate) mod casts;
mod fold;
mod pad_patterns;
mod patterns;
mod slice_patterns;
mod syntax;
mod verify;

pub(crate) use casts::fold_operand_casts;
pub(crate) use fold::{resized_splat, unchanged};
pub(crate) use pad_patterns::{margins, sum, uniform_padding};
pub use patterns::measure_earlier;
pub(crate) use syntax::{parse_from_elements, print_from_elements};

use dialects_scalar::{complex, memref};
use ir::spec::{Dialect, Hooks};
use ir::{Type, TypeKind};

pub static DIALECT: Dialect =
    Dialect::new("tensor", &[include_str!("ops.decl")], &[&memref::DIALECT], bind);

fn bind(hooks: &mut Hooks) {
    hooks.dialect.materialize = Some(complex::materialize);
    syntax::bind(hooks);
    verify::bind(hooks);
    fold::bind(hooks);
    casts::bind(hooks);
    patterns::bind(hooks);
    slice_patterns::bind(hooks);
    pad_patterns::bind(hooks);
}

/// A tensor with the element and encoding of `like`.
pub(crate) fn tensor_like(like: &Type, sizes: Vec<i64>) -> Type {
    let (element, encoding) = (like.element_or_self().clone(), like.encoding().cloned());
    Type::new(TypeKind::Tensor { shape: Some(sizes), element, encoding })
}
