//! Canonicalization of `tensor.pad`.

use super::casts::{is_as_precise, joined_sizes, more_precise};
use super::tensor_like;
use super::verify::padded;
use dialects_scalar::affine;
use dialects_scalar::memref::mixed::{self, Mixed};
use dialects_scalar::memref::shape::{self, replace_with_cast, sizes};
use dialects_scalar::memref::slice::Slice;
use ir::affine::{AffineExpr, AffineMap};
use ir::spec::Hooks;
use ir::{OpId, OpRef, Rewriter, ValueId};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks
        .op("pad")
        .pattern(no_padding)
        .pattern(pad_of_cast)
        .pattern(cast_of_pad)
        .pattern(orthogonal_pads)
        .pattern(constant_margins)
        .pattern(pad_of_pad);
}

/// The one value that a `tensor.pad` pads with, if it is defined outside of it.
pub(crate) fn uniform_padding(pad: OpRef<'_>) -> Option<ValueId> {
    let value = *pad.region_terminator(0)?.operands().first()?;
    (!pad.body.is_defined_inside(value, pad.id)).then_some(value)
}

/// What is added before and after each dimension.
type Margins = [Vec<Mixed>; 2];

pub(crate) fn margins(pad: OpRef<'_>) -> Margins {
    [mixed::of(pad, "static_low", "low"), mixed::of(pad, "static_high", "high")]
}

/// Replaces `op` with a cast of the padding of `source`, whose type knows at least the sizes `known`.
fn repad(
    rw: &mut Rewriter<'_>,
    op: OpId,
    source: ValueId,
    [low, high]: &Margins,
    known: &[i64],
) -> bool {
    let inferred = padded(sizes(rw.ty(source)), &mixed::entries(low), &mixed::entries(high));
    if !shape::are_compatible(&inferred, known)
        || inferred.iter().any(|&size| size < 0 && size != ir::DYNAMIC)
    {
        return false;
    }
    let view = rw.op(op);
    let (ty, attrs, body) = (
        tensor_like(view.result_type(0), joined_sizes(&inferred, known)),
        view.attrs().clone(),
        view.region(0),
    );
    let body = rw.take_region(body);
    let pad = rw
        .create("tensor.pad")
        .group([source])
        .group(mixed::values(low))
        .group(mixed::values(high))
        .attrs(attrs);
    let new = pad
        .attr("static_low", mixed::attr(low))
        .attr("static_high", mixed::attr(high))
        .region(body)
        .result(ty)
        .value();
    replace_with_cast(rw, op, new)
}

/// The source, margins and result sizes.
fn parts(pad: OpRef<'_>) -> (ValueId, Margins, Vec<i64>) {
    (pad.operand(0), margins(pad), sizes(pad.result_type(0)).to_vec())
}

fn no_padding(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let (view, (source, margins, _)) = (rw.op(op), parts(rw.op(op)));
    view.attr("nofold").is_none()
        && margins.iter().flatten().all(|margin| margin.constant(rw) == Some(0))
        && view.operand_type(0).element() == view.result_type(0).element()
        && shape::may_have_same_shape(view.operand_type(0), view.result_type(0))
        && replace_with_cast(rw, op, source)
}

fn pad_of_cast(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let (source, margins, known) = parts(rw.op(op));
    more_precise(rw, source).is_some_and(|source| repad(rw, op, source, &margins, &known))
}

fn cast_of_pad(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let (view, (source, margins, known)) = (rw.op(op), parts(rw.op(op)));
    let user = rw
        .only_use(view.result(0))
        .map(|only| rw.op(only.op))
        .filter(|user| user.is("tensor.cast"));
    let cast = user.filter(|cast| {
        cast.block() == view.block() && is_as_precise(cast.result_type(0), view.result_type(0))
    });
    let sharper =
        cast.map(|cast| sizes(cast.result_type(0)).to_vec()).filter(|sharper| *sharper != known);
    sharper.is_some_and(|sharper| repad(rw, op, source, &margins, &sharper))
}

/// Writes constant margins as numbers, if the result's type gains from that.
fn constant_margins(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let (source, mut margins, known) = parts(rw.op(op));
    margins.iter_mut().for_each(|side| _ = mixed::fold_constants(rw, side, i64::MIN));
    let inferred =
        padded(sizes(rw.ty(source)), &mixed::entries(&margins[0]), &mixed::entries(&margins[1]));
    !shape::is_as_static(&known, &inferred) && repad(rw, op, source, &margins, &known)
}

/// The slice that `pad` pads at its far ends, if that keeps its rank and skips nothing.
fn padded_slice(pad: OpRef<'_>) -> Option<(ValueId, Slice, Vec<Mixed>)> {
    let (extract, [low, high]) =
        (pad.body.defined_by(pad.operand(0), "tensor.extract_slice")?, margins(pad));
    let (slice, are_all) = (Slice::of(extract), |list: &[Mixed], wanted| {
        list.iter().all(|it| it.constant(pad.body) == Some(wanted))
    });
    (extract.operand_type(0).rank() == extract.result_type(0).rank()
        && are_all(&low, 0)
        && are_all(&slice.strides, 1))
    .then(|| (extract.operand(0), slice, high))
}

/// Merges slice, pad, slice and pad, where each dimension is left whole by one of the two pairs.
fn orthogonal_pads(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let Some((between, mut slice, mut high)) = padded_slice(view) else { return false };
    let first = rw.defined_by(between, "tensor.pad").filter(|&first| {
        first.attr("nofold").is_none()
            && uniform_padding(first).is_some_and(|it| Some(it) == uniform_padding(view))
    });
    let Some((source, outer, outer_high)) = first.and_then(padded_slice) else { return false };
    let is_zero = |index: Mixed| index.constant(rw) == Some(0);
    for (dim, &whole) in sizes(rw.ty(between)).iter().enumerate() {
        if is_zero(outer_high[dim]) && is_zero(outer.offsets[dim]) {
            continue;
        } else if !is_zero(high[dim])
            || !is_zero(slice.offsets[dim])
            || slice.sizes[dim].constant(rw) != Some(whole)
        {
            return false;
        }
        (slice.offsets[dim], slice.sizes[dim], high[dim]) =
            (outer.offsets[dim], outer.sizes[dim], outer_high[dim]);
    }
    let (_, [low, _], known) = parts(view);
    let inferred =
        padded(&mixed::entries(&slice.sizes), &mixed::entries(&low), &mixed::entries(&high));
    if !shape::are_compatible(&inferred, &known)
        || slice.bounds_fault(sizes(rw.ty(source))).is_some()
    {
        return false;
    }
    let ty = tensor_like(view.operand_type(0), mixed::entries(&slice.sizes));
    let part = slice.add_to(rw.create("tensor.extract_slice").group([source])).result(ty).value();
    repad(rw, op, part, &[low, high], &known)
}

/// Merges two paddings with the same value.
fn pad_of_pad(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let (view, (source, outer, known)) = (rw.op(op), parts(rw.op(op)));
    let may_merge = |pad: OpRef<'_>| uniform_padding(pad).filter(|_| pad.attr("nofold").is_none());
    let inner = rw
        .defined_by(source, "tensor.pad")
        .filter(|&inner| may_merge(inner).is_some_and(|it| Some(it) == may_merge(view)));
    let Some((source, inner, _)) = inner.map(parts) else { return false };
    // A negative margin cuts elements off, which no later one brings back.
    if inner
        .iter()
        .chain(&outer)
        .flatten()
        .any(|margin| margin.constant(rw).is_some_and(|it| it < 0))
    {
        return false;
    }
    let [high, low] = [1, 0]
        .map(|side| outer[side].iter().zip(&inner[side]).map(|(&a, &b)| sum(rw, a, b)).collect());
    repad(rw, op, source, &[low, high], &known)
}

/// A number if both terms are constant, and otherwise an `affine.apply`.
pub(crate) fn sum(rw: &mut Rewriter<'_>, a: Mixed, b: Mixed) -> Mixed {
    if let Some(total) = a.constant(rw).zip(b.constant(rw)).and_then(|(a, b)| a.checked_add(b)) {
        return Mixed::Static(total);
    }
    let terms = [a.materialize(rw), b.materialize(rw)];
    let map = AffineMap::new(2, 0, vec![AffineExpr::dim(0) + AffineExpr::dim(1)]);
    Mixed::Dynamic(affine::apply(rw, map, &terms))
}
