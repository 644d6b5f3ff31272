//! Simplifies the users of a tensor that `linalg.fill` gave.

use super::fold::copies;
use crate::tensor::uniform_padding;
use dialects_scalar::memref::shape::sizes;
use ir::spec::Hooks;
use ir::{Body, Mapping, OpId, OpRef, Rewriter, ValueId};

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
    let is_value = |other: ValueId| {
        other == value || rw.constant(other).is_some_and(|it| Some(it) == rw.constant(value))
    };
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
        "tensor.pad"
            if uniform_padding(view).is_some_and(is_value)
                && view.result_type(0).has_static_shape() =>
        {
            let ty = view.result_type(0).clone();
            rw.create("tensor.empty").result(ty).value()
        }
        "tensor.collapse_shape" | "tensor.expand_shape" | "tensor.concat" => {
            let tensors = view
                .operands()
                .iter()
                .filter(|&&operand| !sizes(rw.ty(operand)).is_empty() || operand == filled);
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
