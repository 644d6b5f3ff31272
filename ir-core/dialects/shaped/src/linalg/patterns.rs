//! Canonicalization of structured ops.

use super::fold::copies;
use super::structure::{Structure, inputs_and_outputs, is_on_buffers, is_on_tensors};
use crate::tensor::casts::{compute_on_precise_operands, is_as_precise, with_operands};
use crate::tensor::tensor_like;
use dialects_scalar::memref::shape::{self, cast, sizes};
use dialects_scalar::memref::slice::listed;
use ir::spec::Hooks;
use ir::{Attr, DYNAMIC, Def, OpId, OpRef, Rewriter, Type, ValueId};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks
        .op("Structured")
        .pattern(on_empty_buffer)
        .pattern(cast_of_result)
        .pattern(share_sizes)
        .pattern(compute_on_precise_operands);
    hooks.op("softmax").pattern(compute_on_precise_operands);
    hooks.op("generic").pattern(identity);
    hooks.op("copy").pattern(copy_onto_itself);
    hooks.op("transpose").pattern(transpose_of_transpose);
    hooks.op("broadcast").pattern(identity).pattern(broadcast_of_broadcast);
}

/// Erases an op on buffers that has a loop of no iterations.
fn on_empty_buffer(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let is_empty = |&operand: &ValueId| sizes(rw.ty(operand)).contains(&0);
    let is_idle = is_on_buffers(view) && view.operands().iter().any(is_empty);
    if is_idle {
        rw.erase_op(op);
    }
    is_idle
}

/// Gives operands these types by casts, unless the op would then not be valid.
pub(super) fn with_operand_types(rw: &mut Rewriter<'_>, op: OpId, types: &[Type]) -> Option<OpId> {
    let old = rw.operands_of(op);
    if rw.types(&old) == types {
        return None;
    }
    // Placeholders stand for the casts until it is clear that they are needed.
    let placeholders: Vec<ValueId> = types.iter().map(|ty| rw.pending_value(ty.clone())).collect();
    let trial: Vec<ValueId> = old
        .iter()
        .zip(&placeholders)
        .map(|(&old, &new)| if rw.ty(old) == rw.ty(new) { old } else { new })
        .collect();
    let new = with_operands(rw, op, &trial);
    if let Some(new) = new {
        rw.before(new);
        let operands: Vec<ValueId> =
            old.iter().zip(types).map(|(&operand, ty)| cast(rw, operand, ty)).collect();
        rw.set_operands(new, &operands);
    }
    placeholders.into_iter().for_each(|placeholder| rw.discard_pending(placeholder));
    new
}

/// Gives an output the sizes that a cast of its result, in the same block, states.
fn cast_of_result(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let sharper = |(index, &result): (usize, &ValueId)| {
        let mut casts = rw
            .users(result)
            .map(|user| rw.op(user))
            .filter(|it| it.is("tensor.cast") && it.block() == view.block());
        let cast = casts.find(|it| {
            it.result_type(0) != rw.ty(result) && is_as_precise(it.result_type(0), rw.ty(result))
        })?;
        Some((view.operand_group(0).len() + index, cast.result_type(0).clone()))
    };
    let Some((output, ty)) = view.results().iter().enumerate().find_map(sharper) else {
        return false;
    };
    let mut types = view.operand_types();
    types[output] = ty;
    with_operand_types(rw, op, &types).is_some()
}

/// Tells each tensor the sizes that other operands know of the same loops.
fn share_sizes(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    if !is_on_tensors(view) || !view.operand_types().iter().any(|ty| sizes(ty).contains(&DYNAMIC)) {
        return false;
    }
    let structure = Structure::of(view);
    let dims: Option<Vec<Vec<u32>>> = structure
        .maps
        .iter()
        .map(|map| map.dim_positions().filter(|_| map.is_projected_permutation(false)))
        .collect();
    let (Some(dims), mut known) = (dims, vec![DYNAMIC; structure.reductions.len()]) else {
        return false;
    };
    for (&operand, dims) in view.operands().iter().zip(&dims) {
        let source = rw.defined_by(operand, "tensor.cast").map(|cast| cast.operand(0));
        let operand = source.filter(|&source| rw.ty(source).has_static_shape()).unwrap_or(operand);
        for (&dim, &size) in dims.iter().zip(sizes(rw.ty(operand))) {
            if known[dim as usize] == DYNAMIC {
                known[dim as usize] = size;
            }
        }
    }
    let sharpen = |(ty, dims): (Type, &Vec<u32>)| {
        let size =
            |(&size, &dim): (&i64, &u32)| if size == DYNAMIC { known[dim as usize] } else { size };
        if ty.is_tensor() && !dims.is_empty() {
            tensor_like(&ty, sizes(&ty).iter().zip(dims).map(size).collect())
        } else {
            ty
        }
    };
    let types: Vec<Type> = view.operand_types().into_iter().zip(&dims).map(sharpen).collect();
    with_operand_types(rw, op, &types).is_some()
}

/// Replaces an op that only passes whole operands on.
fn identity(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let (view, maps) = (rw.op(op), Structure::of(rw.op(op)).maps);
    let Some(end) = view.region_terminator(0).filter(|end| rw.previous_op(end.id).is_none()) else {
        return false;
    };
    if maps.iter().any(|map| *map != maps[0] || !map.is_permutation()) {
        return false;
    }
    let source_of = |&yielded: &ValueId| match rw.def(yielded) {
        Def::Argument(block, at) if Some(block) == end.block() => Some(view.operand(at as usize)),
        _ => None,
    };
    let Some(sources) = end.operands().iter().map(source_of).collect::<Option<Vec<_>>>() else {
        return false;
    };
    if is_on_buffers(view) && sources == inputs_and_outputs(view).1 {
        rw.erase_op(op);
        return true;
    }
    let types = view.result_types();
    let fits = |(&source, ty): (&ValueId, &Type)| {
        let from = rw.ty(source);
        from.is_tensor() && from.encoding() == ty.encoding() && shape::may_have_same_shape(from, ty)
    };
    if !is_on_tensors(view) || !sources.iter().zip(&types).all(fits) {
        return false;
    }
    let results: Vec<ValueId> =
        sources.iter().zip(&types).map(|(&source, ty)| cast(rw, source, ty)).collect();
    rw.replace_op(op, &results);
    true
}

fn copy_onto_itself(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let (&[input], &[output]) = inputs_and_outputs(view) else { return false };
    let applies = input == output && copies(view);
    if applies {
        let results = vec![input; view.results().len()];
        rw.replace_op(op, &results);
    }
    applies
}

/// The op of the same kind that gives the input of `op`, if both only move elements.
fn earlier<'a>(op: OpRef<'a>) -> Option<OpRef<'a>> {
    let earlier = op.body.defined_by(op.operand(0), op.name())?;
    (copies(op) && copies(earlier)).then_some(earlier)
}

fn read_directly(
    rw: &mut Rewriter<'_>,
    op: OpId,
    source: ValueId,
    attr: &str,
    dims: &[i64],
) -> bool {
    rw.set_operand(op, 0, source);
    rw.set_attr(op, attr, Attr::i64_array(dims));
    true
}

fn transpose_of_transpose(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let Some(first) = earlier(rw.op(op)) else { return false };
    let order: Vec<i64> = rw
        .op(op)
        .ints("permutation")
        .iter()
        .map(|&dim| first.ints("permutation")[dim as usize])
        .collect();
    let source = first.operand(0);
    read_directly(rw, op, source, "permutation", &order)
}

fn broadcast_of_broadcast(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let Some(first) = earlier(view) else { return false };
    let (rank, added) = (sizes(view.operand_type(1)).len(), view.ints("dimensions"));
    let is_added = listed(rank, added);
    let positions: Vec<i64> = (0..rank as i64).filter(|&dim| !is_added[dim as usize]).collect();
    let mut dims: Vec<i64> = first
        .ints("dimensions")
        .iter()
        .map(|&dim| positions[dim as usize])
        .chain(added.iter().copied())
        .collect();
    dims.sort_unstable();
    let source = first.operand(0);
    read_directly(rw, op, source, "dimensions", &dims)
}
