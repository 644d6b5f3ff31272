//! The dimensions of vectors, and what the verifiers share.

use dialects_scalar::memref::shape::sizes;
use ir::{Attr, Checked, OpRef, Type, TypeKind, require};
use std::fmt;

/// The entry of a position or shuffle mask that stands for poison.
pub(super) const POISON_INDEX: i64 = -1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Dim {
    pub size: i64,
    pub is_scalable: bool,
}

impl Dim {
    pub const UNIT: Dim = Dim::fixed(1);

    pub const fn fixed(size: i64) -> Dim {
        Dim { size, is_scalable: false }
    }
}

impl fmt::Display for Dim {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_scalable { write!(out, "[{}]", self.size) } else { write!(out, "{}", self.size) }
    }
}

/// Empty for a scalar.
pub(super) fn dims(ty: &Type) -> Vec<Dim> {
    let pairs = sizes(ty).iter().zip(ty.scalable_dims());
    pairs.map(|(&size, &is_scalable)| Dim { size, is_scalable }).collect()
}

pub(super) fn rank(ty: &Type) -> usize {
    sizes(ty).len()
}

/// The number of elements when `vscale` is 1.
pub(super) fn lane_count(ty: &Type) -> i64 {
    sizes(ty).iter().fold(1, |count: i64, &size| count.saturating_mul(size))
}

pub(super) fn vector_of(dims: &[Dim], element: &Type) -> Type {
    let (shape, scalable) = dims.iter().map(|dim| (dim.size, dim.is_scalable)).unzip();
    Type::new(TypeKind::Vector { shape, scalable, element: element.clone() })
}

pub(super) fn vector_or_scalar(dims: &[Dim], element: &Type) -> Type {
    if dims.is_empty() { element.clone() } else { vector_of(dims, element) }
}

/// The bits of a number in the default data layout.
pub(super) fn bits(ty: &Type) -> Option<i128> {
    if ty.is_index() { Some(64) } else { ty.bit_width().map(i128::from) }
}

/// The bits along the last dimension.
pub(super) fn row_bits(ty: &Type) -> Option<i128> {
    Some(bits(ty.element_or_self())? * i128::from(*sizes(ty).last().unwrap_or(&1)))
}

/// The items of an attribute such as `[1, 2]`.
pub(super) fn numbers(op: OpRef<'_>, name: &str) -> Vec<i64> {
    let items = op.attr(name).and_then(Attr::as_array).unwrap_or(&[]);
    items.iter().filter_map(Attr::as_i64).collect()
}

/// Checks that an operand, which the message calls `what`, has the element type of the result.
pub(super) fn keeps_element(op: OpRef<'_>, operand: usize, what: &str) -> Checked {
    require!(
        op,
        op.operand_type(operand).element_or_self() == op.result_type(0).element_or_self(),
        "failed to verify that {what} and result have same element type"
    );
    Ok(())
}

/// Whether `from` can be stretched to the dimension `to`.
pub(super) fn stretches(from: Dim, to: Dim) -> bool {
    from == to || from == Dim::UNIT
}

pub(super) fn is_broadcastable(from: &Type, to: &Type) -> bool {
    to.is_vector()
        && rank(from) <= rank(to)
        && dims(from).iter().rev().zip(dims(to).iter().rev()).all(|(&a, &b)| stretches(a, b))
}
