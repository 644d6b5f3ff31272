//! Which conversions are valid, and how they fold and combine.

use super::flags::{FastMath, OVERFLOW, overflow_attr, overflow_flags};
use crate::lanes::{fold_constants, fold_lanes, uniform_int};
use crate::memref::shape::are_compatible;
use ir::interpret::Value;
use ir::spec::Hooks;
use ir::{Attr, Checked, FloatKind, Fold, OpId, OpRef, Rewriter, Type, ValueId, require};

pub(super) fn bind(hooks: &mut Hooks) {
    let widens = |from: &[Type], to: &[Type]| converts(from, to, |a, b| width(a) < width(b));
    let narrows = |from: &[Type], to: &[Type]| converts(from, to, |a, b| width(a) > width(b));
    hooks
        .op("conversion")
        .predicates(verify_tensor_dimensions)
        .cast_compatible(|from, to| converts(from, to, |_, _| true));
    hooks.op("scaled_resize").predicates(verify_tensor_dimensions);
    hooks.op("extui").cast_compatible(widens).fold(fold_extension);
    hooks
        .op("extsi")
        .cast_compatible(widens)
        .fold(fold_extension)
        .pattern(sign_extension_of_zero_extension);
    hooks.op("trunci").cast_compatible(narrows).fold(fold_trunci);
    hooks.op("trunci").pattern(truncation_of_extension).pattern(truncation_of_signed_shift);
    hooks.op("extf").cast_compatible(widens).fold(fold_extf);
    hooks.op("truncf").cast_compatible(narrows).fold(fold_truncf).pattern(truncation_of_conversion);
    hooks.op("scaling_extf").cast_compatible(widens);
    hooks.op("scaling_truncf").cast_compatible(narrows);
    hooks
        .op("index_conversion")
        .cast_compatible(|from, to| converts(from, to, |a, b| a.is_index() != b.is_index()))
        .pattern(index_round_trip)
        .pattern(index_of_extension);
    hooks
        .op("bitcast")
        .cast_compatible(|from, to| converts(from, to, |a, b| width(a) == width(b)))
        .pattern(|rw, op| bypass(rw, op, "arith.bitcast", "arith.bitcast"));
}

fn width(ty: &Type) -> u32 {
    ty.element_or_self().storage_width().unwrap_or(0)
}

fn converts(from: &[Type], to: &[Type], elements_fit: fn(&Type, &Type) -> bool) -> bool {
    let ([from, ..], [to]) = (from, to) else { return false };
    let shapes_fit = match (from.shape(), to.shape()) {
        (Some(a), Some(b)) => are_compatible(a, b),
        _ => from.is_shaped() == to.is_shaped(),
    };
    shapes_fit
        && from.encoding() == to.encoding()
        && elements_fit(from.element_or_self(), to.element_or_self())
}

fn dimensions(ty: &Type) -> &[i64] {
    ty.shape().filter(|_| ty.is_tensor()).unwrap_or(&[])
}

fn verify_tensor_dimensions(op: OpRef<'_>) -> Checked {
    let (from, to) = (op.operand_type(0), op.result_type(0));
    require!(
        op,
        dimensions(from) == dimensions(to) || from.is_opaque() || to.is_opaque(),
        "failed to verify that input and output have the same tensor dimensions"
    );
    Ok(())
}

/// The operand of the conversion `name`, if that feeds `op`.
fn source(op: OpRef<'_>, name: &str) -> Option<ValueId> {
    op.body.defined_by(op.operand(0), name).map(|inner| inner.operand(0))
}

fn fold_extension(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    source(op, op.name())
        .map(|value| Fold::operands([value]))
        .or_else(|| fold_constants(op, constants))
}

/// `op` applied to `value` directly, where that is wider than the result or has its type.
fn narrowed(op: OpRef<'_>, value: ValueId) -> Option<Fold> {
    let (from, to) = (op.body.ty(value), op.result_type(0));
    if width(from) > width(to) {
        Some(Fold::operands([value]))
    } else {
        (from == to).then(|| Fold::value(value))
    }
}

fn fold_trunci(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    if let Some(inner) = op.body.defined_by(op.operand(0), "arith.trunci") {
        // A flag now speaks for the bits that both truncations dropped.
        let flags = overflow_attr(overflow_flags(op) & overflow_flags(inner));
        return Some(Fold::in_place(inner.operands(), op.attrs().clone().with(OVERFLOW, flags)));
    }
    let extended = source(op, "arith.extui").or_else(|| source(op, "arith.extsi"));
    extended.and_then(|value| narrowed(op, value)).or_else(|| fold_constants(op, constants))
}

fn fold_exact_conversion(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    fold_lanes(op, constants, |operands, result| match (&operands[0], result) {
        (Value::Float(from), Value::Float(to)) => !from.convert(to.kind()).1,
        _ => false,
    })
}

fn fold_extf(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    let contracts = |op| FastMath::of(op).has(FastMath::CONTRACT);
    match op.body.defined_by(op.operand(0), "arith.truncf") {
        Some(inner)
            if contracts(op) && contracts(inner) && inner.operand_type(0) == op.result_type(0) =>
        {
            Some(Fold::value(inner.operand(0)))
        }
        _ => fold_exact_conversion(op, constants),
    }
}

fn format(ty: &Type) -> Option<FloatKind> {
    ty.element_or_self().as_float()
}

fn fold_truncf(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    let is_exact = |value: &ValueId| {
        let formats = format(op.body.ty(*value)).zip(format(op.operand_type(0)));
        formats.is_some_and(|(narrow, wide)| narrow.fits_in(wide))
    };
    let direct = source(op, "arith.extf").filter(is_exact).and_then(|value| narrowed(op, value));
    direct.or_else(|| fold_exact_conversion(op, constants))
}

/// `op(inner(x))` becomes `new(x)`.
fn bypass(rw: &mut Rewriter<'_>, op: OpId, inner: &str, new: &str) -> bool {
    let Some(value) = source(rw.op(op), inner) else { return false };
    let ty = rw.op(op).result_type(0).clone();
    rw.create(new).operand(value).result(ty).replace(op);
    true
}

fn sign_extension_of_zero_extension(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    bypass(rw, op, "arith.extui", "arith.extui")
}

/// `trunci(ext(x))` becomes `ext(x)` while the result is wider than `x`.
fn truncation_of_extension(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    ["arith.extsi", "arith.extui"].into_iter().any(|name| {
        let view = rw.op(op);
        source(view, name).is_some_and(|value| width(rw.ty(value)) < width(view.result_type(0)))
            && bypass(rw, op, name, name)
    })
}

/// `trunci(shrsi(x, c))` becomes `trunci(shrui(x, c))` when the bits shifted in are those dropped.
fn truncation_of_signed_shift(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let Some(shift) = rw.defined_by(view.operand(0), "arith.shrsi") else { return false };
    let (wide, narrow) = (shift.result_type(0).clone(), view.result_type(0).clone());
    let (operands, exact) = (rw.operands_of(shift.id), shift.attr("isExact").cloned());
    let amount = uniform_int(&rw.constant(operands[1])).and_then(|amount| amount.shift_amount());
    if amount != width(&wide).checked_sub(width(&narrow)) {
        return false;
    }
    let shifted = rw
        .create("arith.shrui")
        .operands(operands)
        .optional_attr("isExact", exact)
        .result(wide)
        .value();
    rw.create("arith.trunci").operand(shifted).result(narrow).replace(op);
    true
}

/// `truncf(sitofp(x))` becomes `sitofp(x)`, unless that would round once where there were two roundings.
fn truncation_of_conversion(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    ["arith.sitofp", "arith.uitofp"].into_iter().any(|name| {
        let view = rw.op(op);
        let precision = format(view.operand_type(0)).map_or(0, FloatKind::precision);
        view.attr("roundingmode").is_none()
            && source(view, name).is_some_and(|value| width(rw.ty(value)) <= precision)
            && bypass(rw, op, name, name)
    })
}

/// A cast there and back is no cast, unless the type between is narrower.
fn index_round_trip(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let (between, ty) = (view.operand_type(0), view.result_type(0));
    let original = source(view, view.name())
        .filter(|&value| rw.ty(value) == ty && width(between) >= width(ty));
    original.map(|value| rw.replace_op(op, &[value])).is_some()
}

fn index_of_extension(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    if rw.op(op).is("arith.index_cast") {
        bypass(rw, op, "arith.extsi", "arith.index_cast")
    } else {
        bypass(rw, op, "arith.extui", "arith.index_castui")
    }
}
