//! Simplifies the users of a tensor that `linalg.fill` gave.

use super::fold::copies;
use crate::tensor::{margins, sum, uniform_padding};
use dialects_scalar::memref;
use dialects_scalar::memref::mixed::Mixed;
use dialects_scalar::memref::shape::sizes;
use dialects_scalar::memref::slice::Slice;
use ir::spec::Hooks;
use ir::{Body, DYNAMIC, Mapping, OpId, OpRef, Rewriter, ValueId};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("fill").pattern(|rw, fill| {
        let users: Vec<OpId> =
            rw.op(fill).results().iter().flat_map(|&result| rw.users(result)).collect();
        users.into_iter().any(|user| simplify_user(rw, fill, user))
    });
}

fn fill_of(body: &Body, value: ValueId) -> Option<OpRef<'_>> {
    body.defined_by(value, "linalg.fill").filter(|&fill| copies(fill))
}

fn simplify_user(rw: &mut Rewriter<'_>, fill: OpId, op: OpId) -> bool {
    let (value, unfilled, filled) =
        (rw.op(fill).operand(0), rw.op(fill).operand(1), rw.op(fill).result(0));
    if fill_of(rw, filled).is_none() {
        return false;
    }
    rw.at(op);
    let view = rw.op(op);
    let is_value = |other: ValueId| are_equal(rw, other, value);
    let reads_filled = view.operand(0) == filled;
    let output = match view.name() {
        "tensor.extract" => {
            rw.replace_op(op, &[value]);
            return true;
        }
        "linalg.copy" if !reads_filled && copies(view) => {
            rw.set_operand(op, 1, unfilled);
            return true;
        }
        "linalg.copy" | "linalg.transpose" if reads_filled && copies(view) => view.operand(1),
        "linalg.pack"
            if reads_filled && view.optional_value("padding_value").is_none_or(is_value) =>
        {
            view.operand(1)
        }
        "tensor.pad" if uniform_padding(view).is_some_and(is_value) => {
            empty_like_pad(rw, op, unfilled)
        }
        "tensor.collapse_shape" | "tensor.expand_shape" | "tensor.concat" => {
            let tensors = view.operands().iter().filter(|&&operand| rw.ty(operand).is_tensor());
            let unfill = |&tensor: &ValueId| {
                Some((tensor, fill_of(rw, tensor).filter(|it| is_value(it.operand(0)))?.operand(1)))
            };
            let Some((old, new)) = tensors.map(unfill).collect::<Option<(Vec<_>, Vec<_>)>>() else {
                return false;
            };
            let mut mapping = Mapping::default();
            mapping.map(&old, &new);
            let reshaped = rw.insert_clone(op, &mut mapping);
            rw.op(reshaped).result(0)
        }
        _ => return false,
    };
    let new = rw.insert_clone(fill, &mut Mapping::default());
    let (result, ty) = (rw.op(new).result(0), rw.ty(output).clone());
    rw.set_operand(new, 1, output);
    rw.set_type(result, ty);
    rw.replace_op(op, &[result]);
    true
}

fn are_equal(body: &Body, a: ValueId, b: ValueId) -> bool {
    a == b || body.constant(a).is_some_and(|it| Some(it) == body.constant(b))
}

/// The size of a dimension, as a number if the type has it.
fn size_of(rw: &mut Rewriter<'_>, tensor: ValueId, dim: usize) -> Mixed {
    match sizes(rw.ty(tensor))[dim] {
        DYNAMIC => Mixed::Dynamic(memref::dim(rw, tensor, dim)),
        size => Mixed::Static(size),
    }
}

/// A `tensor.empty` in the shape that `pad` gives to `source`.
fn empty_like_pad(rw: &mut Rewriter<'_>, pad: OpId, source: ValueId) -> ValueId {
    let (ty, [low, high]) = (rw.op(pad).result_type(0).clone(), margins(rw.op(pad)));
    let mut dynamic = Vec::new();
    for dim in (0..low.len()).filter(|&dim| sizes(&ty)[dim] == DYNAMIC) {
        let size = size_of(rw, source, dim);
        let size = sum(rw, size, low[dim]);
        dynamic.push(sum(rw, size, high[dim]).materialize(rw));
    }
    rw.create("tensor.empty").operands(dynamic).result(ty).value()
}

/// Whether two slices certainly have no element in common.
fn are_disjoint(a: &Slice, b: &Slice) -> bool {
    let span = |slice: &Slice, dim: usize| {
        let [offset, size, stride] =
            [&slice.offsets, &slice.sizes, &slice.strides].map(|list| list[dim].entry());
        let last = i128::from(offset) + (i128::from(size) - 1) * i128::from(stride);
        (offset >= 0 && size > 0 && stride > 0).then_some((i128::from(offset), last))
    };
    (0..a.offsets.len())
        .any(|dim| span(a, dim).zip(span(b, dim)).is_some_and(|(a, b)| a.1 < b.0 || b.1 < a.0))
}

/// How far back a fill is looked for. Directly in a module, insertions may also form a cycle.
const MAX_INSERTIONS: usize = 64;

/// Inserts a tensor without its padding, where the output is still filled with the same value.
pub(crate) fn insert_pad_into_fill(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let keeps_rank = view.is("tensor.insert_slice")
        && view.operand_type(0).rank() == view.operand_type(1).rank();
    let Some(pad) = rw.defined_by(view.operand(0), "tensor.pad").filter(|_| keeps_rank) else {
        return false;
    };
    let (mut slice, [low, high], whole) = (Slice::of(view), margins(pad), view.operand(1));
    let before = |&tensor: &ValueId| {
        let earlier = rw.defined_by(tensor, "tensor.insert_slice")?;
        are_disjoint(&Slice::of(earlier), &slice).then(|| earlier.operand(1))
    };
    let mut earlier = std::iter::successors(Some(whole), before).take(MAX_INSERTIONS);
    let pads_alike = earlier
        .find_map(|tensor| fill_of(rw, tensor))
        .zip(uniform_padding(pad))
        .is_some_and(|(fill, it)| are_equal(rw, fill.operand(0), it));
    let cuts = low.iter().chain(&high).any(|margin| margin.constant(rw).is_some_and(|it| it < 0));
    if !pads_alike || cuts || slice.strides.iter().any(|stride| stride.constant(rw) != Some(1)) {
        return false;
    }
    let (part, ty) = (pad.operand(0), view.result_type(0).clone());
    slice.offsets =
        low.iter().zip(&slice.offsets).map(|(&margin, &offset)| sum(rw, margin, offset)).collect();
    slice.sizes = (0..low.len()).map(|dim| size_of(rw, part, dim)).collect();
    slice.unfold_faults(rw, sizes(&ty));
    slice
        .add_to(rw.create("tensor.insert_slice").group([part]).group([whole]))
        .result(ty)
        .replace(op);
    true
}
