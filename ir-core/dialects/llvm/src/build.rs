//! Makes the ops that every lowering to this dialect needs.
//!
//! Result types are given, since an operand may still have its unconverted type.

use crate::attrs::case_number;
use ir::rewrite::OpBuilder;
use ir::{Attr, Attrs, Rewriter, Type, ValueId};
use std::cmp::Ordering;

/// A case of one of the dialect's enums, as an op's attribute holds it.
pub fn case(enumeration: &str, keyword: &str) -> Option<Attr> {
    Some(Attr::i64(case_number(enumeration, keyword)? as i64))
}

pub fn constant(rw: &mut Rewriter<'_>, value: Attr, ty: &Type) -> ValueId {
    rw.create("llvm.mlir.constant").attr("value", value).result(ty).value()
}

/// Brings an integer of `width` bits, or a vector of them, to the width of `ty`.
pub fn resize(
    rw: &mut Rewriter<'_>,
    value: ValueId,
    width: u32,
    is_signed: bool,
    ty: &Type,
) -> ValueId {
    let name = match width.cmp(&lane_width(ty)) {
        Ordering::Equal => return value,
        Ordering::Greater => "llvm.trunc",
        Ordering::Less if is_signed => "llvm.sext",
        Ordering::Less => "llvm.zext",
    };
    rw.create(name).operand(value).result(ty).value()
}

/// The width of a number, or of a vector's lanes; 0 for any other type.
pub fn lane_width(ty: &Type) -> u32 {
    ty.element_or_self().bit_width().unwrap_or_default()
}

pub fn extract(rw: &mut Rewriter<'_>, whole: ValueId, position: &[i64], ty: &Type) -> ValueId {
    let op = rw.create("llvm.extractvalue").operand(whole).result(ty);
    op.attr("position", Attr::i64_array(position)).value()
}

pub fn insert(
    rw: &mut Rewriter<'_>,
    whole: ValueId,
    position: &[i64],
    part: ValueId,
    ty: &Type,
) -> ValueId {
    let op = rw.create("llvm.insertvalue").operands([whole, part]).result(ty);
    op.attr("position", Attr::i64_array(position)).value()
}

/// An index of `getelementptr`.
#[derive(Clone, Copy)]
pub enum Step {
    Fixed(i32),
    By(ValueId),
}

/// Starts a `getelementptr` into objects of the type `element`.
pub fn address<'r, 'a>(
    rw: &'r mut Rewriter<'a>,
    base: ValueId,
    element: Type,
    steps: &[Step],
    ty: &Type,
) -> OpBuilder<'r, 'a> {
    let (mut op, mut fixed) = (rw.create("llvm.getelementptr").operands([base]), Vec::new());
    for &step in steps {
        fixed.push(match step {
            Step::Fixed(number) => number,
            Step::By(value) => {
                op = op.operands([value]);
                crate::DYNAMIC_INDEX
            }
        });
    }
    let op = op.attr("rawConstantIndices", Attr::i32_array(&fixed));
    op.attr("elem_type", Attr::of_type(element)).result(ty)
}

pub fn address_of(rw: &mut Rewriter<'_>, symbol: Attr, ty: &Type) -> ValueId {
    rw.create("llvm.mlir.addressof").attr("global_name", symbol).result(ty).value()
}

/// Starts a call. `attrs` names the callee, or else the first operand points to it.
pub fn call<'r, 'a>(
    rw: &'r mut Rewriter<'a>,
    attrs: Attrs,
    operands: &[ValueId],
    result: Option<Type>,
) -> OpBuilder<'r, 'a> {
    let call = rw.create("llvm.call").attrs(attrs).group(operands).results(result);
    call.attr("op_bundle_sizes", Attr::i32_array(&[]))
}
