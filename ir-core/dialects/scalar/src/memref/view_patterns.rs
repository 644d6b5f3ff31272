//! Canonicalization of views.

use super::fold::{dropped_dims, more_precise};
use super::mixed::{self, Mixed};
use super::shape::{self, replace_with_cast, sizes};
use super::slice::Slice;
use super::{layout, reshape, reshape_patterns};
use crate::arith;
use ir::spec::Hooks;
use ir::{Attr, Body, DYNAMIC, OpId, OpRef, Rewriter, Type, ValueId};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("subview").pattern(subview_constants).pattern(subview_of_cast).pattern(whole_subview);
    hooks.op("reinterpret_cast").pattern(reassembled_metadata).pattern(reinterpret_constants);
    hooks.op("extract_strided_metadata").pattern(constant_metadata);
    hooks.op("view").pattern(view_constants).pattern(view_of_cast);
    hooks
        .op("collapse_shape")
        .pattern(reshape_patterns::merge_alike)
        .pattern(reshape_patterns::collapse_of_expand)
        .pattern(collapse_of_cast);
    hooks
        .op("expand_shape")
        .pattern(reshape_patterns::merge_alike)
        .pattern(reshape_patterns::expand_of_collapse)
        .pattern(expand_of_cast);
}

/// Replaces a subview with a cast of the one that takes `slice` from `source`.
fn replace_subview(rw: &mut Rewriter<'_>, op: OpId, source: ValueId, slice: &Slice) -> bool {
    let ty = dropped_dims(rw.op(op))
        .and_then(|dropped| layout::without_dims(&layout::subview(rw.ty(source), slice)?, &dropped))
        .filter(|ty| layout::are_cast_compatible(ty, rw.op(op).result_type(0)));
    let Some(ty) = ty.filter(|_| slice.bounds_fault(sizes(rw.ty(source))).is_none()) else {
        return false;
    };
    let new = slice.add_to(rw.create("memref.subview").group([source])).result(ty).value();
    replace_with_cast(rw, op, new)
}

fn subview_constants(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let (source, mut slice) = (rw.op(op).operand(0), Slice::of(rw.op(op)));
    slice.fold_constants(rw) && replace_subview(rw, op, source, &slice)
}

fn subview_of_cast(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let Some(source) = more_precise(rw, view.operand(0)) else { return false };
    let slice = Slice::of(view);
    view.operands().iter().all(|&operand| rw.constant_int(operand).is_none())
        && replace_subview(rw, op, source, &slice)
}

fn whole_subview(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let (source, from) = (view.operand(0), view.operand_type(0));
    layout::are_cast_compatible(from, view.result_type(0))
        && Slice::of(view).is_whole(rw, sizes(from))
        && replace_with_cast(rw, op, source)
}

/// The offset, sizes and strides of a strided type, in the order of `extract_strided_metadata`.
fn metadata_of(ty: &Type) -> Vec<i64> {
    let (strides, offset) = ty.strides_and_offset().unwrap_or_default();
    [&[offset], sizes(ty), &strides].concat()
}

/// `given` metadata of a `ty`, with numbers wherever the type or a constant op gives them.
fn sharpened(body: &Body, given: impl IntoIterator<Item = Mixed>, ty: &Type) -> Vec<Mixed> {
    let sharpen = |(given, known): (Mixed, i64)| {
        if known == DYNAMIC { given.folded(body) } else { Mixed::Static(known) }
    };
    given.into_iter().zip(metadata_of(ty)).map(sharpen).collect()
}

fn flattened(slice: Slice) -> Vec<Mixed> {
    [slice.offsets, slice.sizes, slice.strides].concat()
}

/// The used results of an `extract_strided_metadata` that its operand's type fixes.
pub(super) fn known_metadata(op: OpRef<'_>) -> impl Iterator<Item = (ValueId, i64)> {
    let results = op.results()[1..].iter().copied().zip(metadata_of(op.operand_type(0)));
    results.filter(move |&(result, known)| known != DYNAMIC && op.body.is_used(result))
}

fn constant_metadata(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let known: Vec<_> = known_metadata(rw.op(op)).collect();
    for &(result, number) in &known {
        let constant = arith::constant_index(rw, number);
        rw.replace_all_uses(result, constant);
    }
    !known.is_empty()
}

/// Reinterprets the buffer that was taken apart, or is that buffer if it is put together as it was.
fn reassembled_metadata(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let Some(parts) = rw.defined_by(view.operand(0), "memref.extract_strided_metadata") else {
        return false;
    };
    let (whole, from, to) = (parts.operand(0), parts.operand_type(0), view.result_type(0));
    let taken = sharpened(rw, parts.results()[1..].iter().map(|&part| Mixed::Dynamic(part)), from);
    if taken == sharpened(rw, flattened(Slice::of(view)), to)
        && layout::are_cast_compatible(from, to)
    {
        return replace_with_cast(rw, op, whole);
    }
    rw.set_operand(op, 0, whole);
    true
}

fn reinterpret_constants(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let (source, old_type, old) =
        (view.operand(0), view.result_type(0), flattened(Slice::of(view)));
    let (mut new, rank) = (sharpened(rw, old.clone(), old_type), sizes(old_type).len());
    for (new, &old) in new.iter_mut().zip(&old).take(1 + rank) {
        if new.entry() < 0 {
            *new = old;
        }
    }
    if new == old {
        return false;
    }
    let slice = Slice {
        offsets: new[..1].into(),
        sizes: new[1..][..rank].into(),
        strides: new[1 + rank..].into(),
    };
    let strided = Attr::strided(mixed::entries(&slice.strides), new[0].entry());
    let ty = layout::memref_like(old_type, mixed::entries(&slice.sizes), Some(strided));
    let new = slice.add_to(rw.create("memref.reinterpret_cast").group([source])).result(ty).value();
    replace_with_cast(rw, op, new)
}

fn view_constants(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let Some(sizes) = mixed::sharper_sizes(view, "sizes") else { return false };
    let (ty, leading) = (
        view.result_type(0).with_shape(mixed::entries(&sizes)),
        [view.operand(0), view.operand(1)],
    );
    let new = rw
        .create("memref.view")
        .operands(leading)
        .operands(mixed::values(&sizes))
        .result(ty)
        .value();
    replace_with_cast(rw, op, new)
}

fn view_of_cast(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let Some(source) =
        rw.defined_by(rw.op(op).operand(0), "memref.cast").map(|cast| cast.operand(0))
    else {
        return false;
    };
    let applies = rw.ty(source).rank().is_some() && layout::is_identity(rw.ty(source));
    if applies {
        rw.set_operand(op, 0, source);
    }
    applies
}

fn collapse_of_cast(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let (groups, Some(source)) = (reshape::groups(view), more_precise(rw, view.operand(0))) else {
        return false;
    };
    let ty = layout::collapsed(rw.ty(source), &groups);
    let Some(ty) = ty.filter(|ty| layout::are_cast_compatible(ty, view.result_type(0))) else {
        return false;
    };
    if ty == *view.result_type(0) {
        rw.set_operand(op, 0, source);
        return true;
    }
    let new = reshape_patterns::collapse(rw, source, &groups, ty);
    replace_with_cast(rw, op, new)
}

fn expand_of_cast(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let (groups, Some(source)) = (reshape::groups(view), more_precise(rw, view.operand(0))) else {
        return false;
    };
    let mut output = reshape_patterns::output_shape(view);
    mixed::fold_constants(rw, &mut output, 0);
    let entries = mixed::entries(&output);
    let ty = layout::expanded(rw.ty(source), &entries, &groups).filter(|ty| {
        reshape::collapsed_sizes(&entries, &groups) == shape::sizes(rw.ty(source))
            && layout::are_cast_compatible(ty, view.result_type(0))
    });
    let Some(ty) = ty else { return false };
    let new = reshape_patterns::expand(rw, source, &groups, &output, ty);
    replace_with_cast(rw, op, new)
}
