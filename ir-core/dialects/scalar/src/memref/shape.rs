//! The sizes of memrefs and tensors, any of which may be [`DYNAMIC`], and the ops that read and cast them.

use super::mixed;
use crate::arith;
use ir::{Checked, DYNAMIC, OpId, OpRef, Rewriter, Type, ValueId, require};

/// The sizes of a ranked type; none for any other.
pub fn sizes(ty: &Type) -> &[i64] {
    ty.shape().unwrap_or(&[])
}

/// A sum that overflows is not known.
pub fn add(a: i64, b: i64) -> i64 {
    if a == DYNAMIC || b == DYNAMIC { DYNAMIC } else { a.checked_add(b).unwrap_or(DYNAMIC) }
}

/// A product that overflows is not known.
pub fn multiply(a: i64, b: i64) -> i64 {
    match (a, b) {
        (0, _) | (_, 0) => 0,
        (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
        _ => a.checked_mul(b).unwrap_or(DYNAMIC),
    }
}

/// The number of elements, which is dynamic as soon as one size is.
pub fn product(sizes: &[i64]) -> i64 {
    if sizes.contains(&DYNAMIC) { DYNAMIC } else { sizes.iter().copied().fold(1, multiply) }
}

pub fn may_be_equal(a: i64, b: i64) -> bool {
    a == b || a == DYNAMIC || b == DYNAMIC
}

pub fn are_compatible(a: &[i64], b: &[i64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| may_be_equal(a, b))
}

/// Whether two shaped types, ranked or not, may have the same shape at run time.
pub fn may_have_same_shape(a: &Type, b: &Type) -> bool {
    a.shape().zip(b.shape()).is_none_or(|(a, b)| are_compatible(a, b))
}

/// Whether `precise` knows every entry that `vague` knows.
pub fn is_as_static(precise: &[i64], vague: &[i64]) -> bool {
    precise.len() == vague.len()
        && precise
            .iter()
            .zip(vague)
            .all(|(&precise, &vague)| precise != DYNAMIC || vague == DYNAMIC)
}

/// A size as messages write it.
pub fn describe(size: i64) -> String {
    if size == DYNAMIC { "dynamic".into() } else { size.to_string() }
}

/// Checks that `count` operands are one for each dynamic size of `ty`.
pub fn verify_dynamic_count(op: OpRef<'_>, ty: &Type, count: usize) -> Checked {
    let wanted = mixed::dynamic_count(sizes(ty));
    require!(
        op,
        count == wanted,
        "incorrect number of dynamic sizes, has {count}, expected {wanted}"
    );
    Ok(())
}

/// Whether a `dim` op asks for a dimension that certainly exists.
pub fn is_dim_speculatable(op: OpRef<'_>) -> bool {
    let rank = sizes(op.operand_type(0)).len() as i64;
    op.body.constant_int(op.operand(1)).is_some_and(|index| (0..rank).contains(&index))
}

/// The tensor type with the shape and element of a memref.
pub(super) fn tensor_of(memref: &Type) -> Type {
    let element = memref.element_or_self().clone();
    match memref.shape() {
        Some(sizes) => Type::tensor(sizes.to_vec(), element),
        None => Type::unranked_tensor(element),
    }
}

/// Checks that the results of `op` have the types that its operands and attributes call for.
pub fn verify_inferred(op: OpRef<'_>, inferred: &[Type]) -> Checked {
    let found = op.result_types();
    require!(
        op,
        found == inferred,
        "inferred type(s) {} are incompatible with return type(s) of operation {}",
        ir::quoted(inferred),
        ir::quoted(&found)
    );
    Ok(())
}

/// `value` as a `ty`, through a `memref.cast` or `tensor.cast` if it is not one yet.
pub fn cast(rw: &mut Rewriter<'_>, value: ValueId, ty: &Type) -> ValueId {
    if rw.ty(value) == ty {
        return value;
    }
    rw.create(if ty.is_tensor() { "tensor.cast" } else { "memref.cast" })
        .operand(value)
        .result(ty)
        .value()
}

/// Replaces the one result of `op` with `value`, cast to its type. It answers `true`, as a pattern does.
pub fn replace_with_cast(rw: &mut Rewriter<'_>, op: OpId, value: ValueId) -> bool {
    let ty = rw.op(op).result_type(0).clone();
    let value = cast(rw, value, &ty);
    rw.replace_op(op, &[value]);
    true
}

/// The size of a dimension of a memref or tensor, as a constant or a `dim` op.
pub fn dim(rw: &mut Rewriter<'_>, value: ValueId, dim: usize) -> ValueId {
    let name = if rw.ty(value).is_tensor() { "tensor.dim" } else { "memref.dim" };
    let index = arith::constant_index(rw, dim as i64);
    rw.create(name).operands([value, index]).result(Type::index()).folded()
}

/// Reads size number `index` from the operand `shape` of a `reshape`.
pub fn read_size(rw: &mut Rewriter<'_>, shape: ValueId, index: ValueId) -> ValueId {
    let name = if rw.ty(shape).is_tensor() { "tensor.extract" } else { "memref.load" };
    let element = rw.ty(shape).element_or_self().clone();
    let size = rw.create(name).operands([shape, index]).result(&element).value();
    if element.is_index() {
        return size;
    }
    rw.create("arith.index_cast").operand(size).result(Type::index()).value()
}
