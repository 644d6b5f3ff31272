//! Folds and canonicalization.

use crate::tensor::casts::compute_on_precise_operands;
use crate::tensor::tensor_like;
use dialects_scalar::arith;
use dialects_scalar::memref::shape::replace_with_cast;
use dialects_scalar::memref::{fold_operand_casts, layout, mixed};
use ir::spec::Hooks;
use ir::{Attr, Fold, OpId, OpRef, Rewriter, ValueId};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("alloc_tensor").pattern(constant_sizes);
    hooks.op("clone").fold(fold_operand_casts);
    hooks.op("to_tensor").fold(to_tensor);
    hooks.op("to_buffer").fold(to_buffer).pattern(round_trip_by_cast);
    hooks.op("dealloc").pattern(idle_deallocations);
    hooks.op("materialize_in_destination").pattern(compute_on_precise_operands);
}

/// Gives back the tensor of a buffer that nothing can have written since it was taken.
fn to_tensor(op: OpRef<'_>, _: &[Option<Attr>]) -> Option<Fold> {
    let taken = op.body.defined_by(op.operand(0), "bufferization.to_buffer")?;
    (op.body.next_op(taken.id) == Some(op.id) && taken.operand_type(0) == op.result_type(0))
        .then(|| Fold::value(taken.operand(0)))
}

fn original_buffer(to_buffer: OpRef<'_>) -> Option<ValueId> {
    Some(to_buffer.body.defined_by(to_buffer.operand(0), "bufferization.to_tensor")?.operand(0))
}

fn to_buffer(op: OpRef<'_>, _: &[Option<Attr>]) -> Option<Fold> {
    original_buffer(op).filter(|&buffer| op.body.ty(buffer) == op.result_type(0)).map(Fold::value)
}

/// A buffer that went through a tensor is cast, if the cast cannot fail.
fn round_trip_by_cast(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let Some(buffer) = original_buffer(view) else { return false };
    let (from, to) = (rw.ty(buffer), view.result_type(0));
    layout::are_cast_compatible(from, to)
        && dialects_scalar::memref::only_forgets(from, to)
        && replace_with_cast(rw, op, buffer)
}

fn constant_sizes(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let Some(sizes) = mixed::sharper_sizes(view, "dynamic_sizes") else { return false };
    let ty = tensor_like(view.result_type(0), mixed::entries(&sizes));
    let new = rw.remake(op, &[ty]);
    rw.set_group(new, "dynamic_sizes", &mixed::values(&sizes));
    let result = rw.op(new).result(0);
    replace_with_cast(rw, op, result)
}

/// Drops the buffers whose condition is false, and the op once there is none.
fn idle_deallocations(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let pairs = view.group("memrefs").iter().copied().zip(view.group("conditions").iter().copied());
    let (buffers, conditions): (Vec<_>, Vec<_>) =
        pairs.filter(|&(_, condition)| rw.constant_int(condition) != Some(0)).unzip();
    let (before, results) = (view.group("memrefs").len(), view.results().len());
    if buffers.is_empty() {
        let unowned = arith::constant_bool(rw, false);
        rw.replace_op(op, &vec![unowned; results]);
    } else if buffers.len() < before {
        rw.set_group(op, "memrefs", &buffers);
        rw.set_group(op, "conditions", &conditions);
    } else {
        return false;
    }
    true
}
