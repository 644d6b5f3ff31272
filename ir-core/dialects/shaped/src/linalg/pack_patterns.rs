//! Canonicalization of `linalg.pack` and `linalg.unpack`.

use super::patterns::with_operand_types;
use super::structure::listed;
use super::verify_layout::tiles;
use crate::destination::output_for;
use crate::tensor::casts::compute_on_precise_operands;
use crate::tensor::tensor_like;
use dialects_scalar::memref::shape::sizes;
use ir::spec::Hooks;
use ir::{DYNAMIC, OpId, OpRef, Rewriter};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks
        .op("pack")
        .pattern(undo)
        .pattern(needless_padding)
        .pattern(share_sizes)
        .pattern(compute_on_precise_operands);
    hooks
        .op("unpack")
        .pattern(undo)
        .pattern(overwritten_output)
        .pattern(share_sizes)
        .pattern(compute_on_precise_operands);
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
