//! Canonicalization of `linalg.pack` and `linalg.unpack`.

use super::patterns::with_operand_types;

use super::verify_layout::tiles;
use crate::destination::output_for;
use crate::tensor::casts::{precise_operands, with_operands};
use crate::tensor::tensor_like;
use dialects_scalar::memref::mixed::{self, Mixed};
use dialects_scalar::memref::shape::sizes;
use dialects_scalar::memref::slice::{Slice, listed};
use ir::spec::Hooks;
use ir::{DYNAMIC, OpId, OpRef, Rewriter};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks
        .op("pack")
        .pattern(undo)
        .pattern(needless_padding)
        .pattern(share_sizes)
        .pattern(precise_tiles);
    hooks
        .op("unpack")
        .pattern(undo)
        .pattern(overwritten_output)
        .pattern(slice_of_unpack)
        .pattern(share_sizes)
        .pattern(precise_tiles);
}

/// For each outer dimension of the packed tensor, the dimension of the plain one.
fn outer_order(op: OpRef<'_>) -> Vec<usize> {
    let rank = sizes(op.operand_type(usize::from(op.is("linalg.unpack")))).len();
    match op.ints("outer_dims_perm") {
        [] => (0..rank).collect(),
        order => order.iter().map(|&dim| dim as usize).collect(),
    }
}

/// Removes a pack of an unpack, or the reverse, with the same tiles and no padding.
fn undo(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let inverse = if view.is("linalg.pack") { "linalg.unpack" } else { "linalg.pack" };
    let undoes = |first: &OpRef<'_>| {
        first.operand_type(0) == view.result_type(0)
            && [*first, view]
                .iter()
                .all(|it| it.is("linalg.unpack") || it.optional_value("padding_value").is_none())
            && first.ints("inner_dims_pos") == view.ints("inner_dims_pos")
            && outer_order(*first) == outer_order(view)
            && tiles(*first).into_iter().zip(tiles(view)).all(|(a, b)| a.equals(b, rw))
    };
    let Some(source) =
        rw.defined_by(view.operand(0), inverse).filter(undoes).map(|it| it.operand(0))
    else {
        return false;
    };
    rw.replace_op(op, &[source]);
    true
}

fn needless_padding(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let is_static = !view.ints("static_inner_tiles").contains(&DYNAMIC)
        && view
            .ints("inner_dims_pos")
            .iter()
            .all(|&dim| sizes(view.operand_type(0))[dim as usize] != DYNAMIC);
    let applies = view.optional_value("padding_value").is_some()
        && is_static
        && !super::verify_layout::needs_padding(view);
    if applies {
        rw.set_group(op, "padding_value", &[]);
    }
    applies
}

/// An unpack writes all of its output, so what was computed into that does not matter.
fn overwritten_output(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let Some(earlier) = output_for(rw, rw.op(op).operand(1)) else { return false };
    rw.set_operand(op, 1, earlier);
    true
}

/// Tells each side the sizes of the untiled dimensions that the other knows.
fn share_sizes(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let (mut types, order) = (view.operand_types(), outer_order(view));
    let (plain_at, packed_at) = if view.is("linalg.pack") { (0, 1) } else { (1, 0) };
    let (mut plain, mut packed) =
        (sizes(&types[plain_at]).to_vec(), sizes(&types[packed_at]).to_vec());
    let is_tiled = listed(order.len(), view.ints("inner_dims_pos"));
    for (outer, &dim) in order.iter().enumerate().filter(|(_, dim)| !is_tiled[**dim]) {
        let size = if plain[dim] == DYNAMIC { packed[outer] } else { plain[dim] };
        (plain[dim], packed[outer]) = (size, size);
    }
    types[plain_at] = tensor_like(&types[plain_at], plain);
    types[packed_at] = tensor_like(&types[packed_at], packed);
    with_operand_types(rw, op, &types).is_some()
}

/// Skips casts that only forget sizes. A tile whose size the packed type then has becomes a number.
fn precise_tiles(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let Some(operands) = precise_operands(view) else { return false };
    let (packed, old) = (sizes(rw.ty(operands[usize::from(view.is("linalg.pack"))])), tiles(view));
    let sharpen =
        |(&tile, &size): (&Mixed, &i64)| if size == DYNAMIC { tile } else { Mixed::Static(size) };
    let new: Vec<Mixed> =
        old.iter().zip(&packed[packed.len() - old.len()..]).map(sharpen).collect();
    let leading = operands.len() - view.group("inner_tiles").len();
    // As in `with_operands`, a change to the body itself does not count unless it is kept.
    let retile = |body: &mut ir::Body, tiles: &[Mixed]| {
        body.set_group(op, "inner_tiles", &mixed::values(tiles));
        body.attrs_mut(op).set("static_inner_tiles", mixed::attr(tiles));
    };
    retile(rw, &new);
    let is_kept =
        with_operands(rw, op, &[&operands[..leading], &mixed::values(&new)].concat()).is_some();
    if !is_kept {
        retile(rw, &old);
    }
    is_kept
}

/// Unpacks into a slice of the output, if the only user takes one that cuts just the last tiles short.
fn slice_of_unpack(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let user = rw
        .only_use(view.result(0))
        .map(|only| rw.op(only.op))
        .filter(|user| user.is("tensor.extract_slice"));
    let Some(user) = user.filter(|user| user.result_type(0).rank() == view.result_type(0).rank())
    else {
        return false;
    };
    let (slice, packed, whole) =
        (Slice::of(user), sizes(view.operand_type(0)), sizes(view.result_type(0)));
    let keeps_every_tile = |(outer, dim): (usize, usize)| {
        let (size, tiled) = (
            slice.sizes[dim].entry(),
            view.ints("inner_dims_pos").iter().position(|&it| it == dim as i64),
        );
        let tile = tiled.map_or(1, |at| view.ints("static_inner_tiles")[at]);
        size > 0
            && tile > 0
            && (size - 1) / tile + 1 == packed[outer]
            && (tiled.is_some() || size == whole[dim])
    };
    if user.operands().len() > 1
        || !slice.is_dense_from_origin(rw)
        || !outer_order(view).into_iter().enumerate().all(keeps_every_tile)
    {
        return false;
    }
    let (user, output, ty) = (user.id, view.operand(1), user.result_type(0).clone());
    let part = slice.add_to(rw.create("tensor.extract_slice").group([output])).result(&ty).value();
    let new = rw.remake(op, &[ty]);
    rw.set_operand(new, 1, part);
    rw.replace_with_op(user, new);
    rw.erase_op(op);
    true
}
