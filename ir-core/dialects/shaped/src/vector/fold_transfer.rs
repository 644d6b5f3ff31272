//! Folds of loads, stores and transfers.

use super::lanes::{MAX_CHAIN, is_masked, uniform_mask};
use super::patterns::pattern;
use super::shape::dims;
use super::transfer::{in_bounds, is_read, permutation, vector_type};
use crate::tensor;
use dialects_scalar::memref::{self, shape::sizes};
use ir::rewrite::Constants;
use ir::spec::{Hooks, OPERAND_SEGMENTS};
use ir::{Attr, DYNAMIC, Fold, OpId, OpRef, Rewriter};

const READ: &str = "vector.transfer_read";
const WRITE: &str = "vector.transfer_write";

pub(super) fn bind(hooks: &mut Hooks) {
    for op in ["load", "store", "maskedload", "maskedstore"] {
        hooks.op(op).fold(memref::fold_operand_casts);
    }
    hooks.op("transfer_read").fold(|op, constants| {
        read_of_write(op)
            .or_else(|| simplify(op, constants))
            .or_else(|| tensor::fold_operand_casts(op, constants))
    });
    hooks
        .op("transfer_write")
        .fold(|op, constants| write_of_read(op).or_else(|| simplify(op, constants)))
        .pattern(pattern!(skip_overwritten));
}

fn simplify(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    prove_in_bounds(op)
        .or_else(|| drop_full_mask(op))
        .or_else(|| memref::fold_operand_casts(op, constants))
}

fn prove_in_bounds(op: OpRef<'_>) -> Option<Fold> {
    let (map, shape, old) = (permutation(op)?, sizes(op.type_of("base")), in_bounds(op));
    let lanes = dims(vector_type(op));
    let fits = |result: usize| -> Option<bool> {
        let dim = map.results[result].as_dim()? as usize;
        let start = op.body.constant_int(op.group("indices")[dim])?;
        let end = start.checked_add(lanes[result].size)?;
        Some(shape[dim] != DYNAMIC && !lanes[result].is_scalable && start >= 0 && end <= shape[dim])
    };
    let mut new: Vec<bool> = (0..old.len()).map(|at| old[at] || fits(at) == Some(true)).collect();
    // A broadcast dimension reads where the others do.
    if map.results.iter().zip(&new).all(|(expr, &fits)| fits || expr.as_dim().is_none()) {
        new.fill(true);
    }
    (new != old).then(|| {
        let flags = Attr::array(new.into_iter().map(Attr::bool).collect());
        Fold::in_place(op.operands(), op.attrs().clone().with("in_bounds", flags))
    })
}

fn drop_full_mask(op: OpRef<'_>) -> Option<Fold> {
    uniform_mask(op.body, op.optional_value("mask")?)?.then_some(())?;
    let count = op.group("indices").len() as i32;
    let segments = if is_read(op) { [1, count, 1, 0] } else { [1, 1, count, 0] };
    let attrs = op.attrs().clone().with(OPERAND_SEGMENTS, Attr::i32_array(&segments));
    Some(Fold::in_place(op.operands().split_last()?.1, attrs))
}

/// Whether every lane is moved.
fn is_plain(op: OpRef<'_>) -> bool {
    op.optional_value("mask").is_none() && !is_masked(op) && !in_bounds(op).contains(&false)
}

fn is_same_block(a: OpRef<'_>, b: OpRef<'_>) -> bool {
    a.group("indices") == b.group("indices")
        && vector_type(a) == vector_type(b)
        && a.attr("permutation_map") == b.attr("permutation_map")
}

/// Whether two transfers of one shape have constant indices that keep them apart.
fn are_disjoint(a: OpRef<'_>, b: OpRef<'_>) -> bool {
    let Some(map) = permutation(a).filter(|&map| Some(map) == permutation(b)) else { return false };
    let (lanes, body) = (dims(vector_type(a)), a.body);
    let is_apart = |(dim, (&x, &y))| {
        let extent = map.result_of_dim(dim).map(|result| lanes[result]);
        let distance = body.constant_int(x).zip(body.constant_int(y)).map(|(x, y)| x.abs_diff(y));
        extent.is_none_or(|it| !it.is_scalable)
            && distance.is_some_and(|it| it >= extent.map_or(1, |it| it.size as u64))
    };
    vector_type(a) == vector_type(b)
        && (0..).zip(a.group("indices").iter().zip(b.group("indices"))).any(is_apart)
}

fn read_of_write(op: OpRef<'_>) -> Option<Fold> {
    let mut tensor = Some(op.operand(0)).filter(|_| !is_masked(op))?;
    for _ in 0..MAX_CHAIN {
        let write = op.body.defined_by(tensor, WRITE)?;
        if is_plain(write) && op.optional_value("mask").is_none() && is_same_block(write, op) {
            return Some(Fold::value(write.operand(0)));
        }
        are_disjoint(write, op).then_some(())?;
        tensor = write.operand(1);
    }
    None
}

fn write_of_read(op: OpRef<'_>) -> Option<Fold> {
    let read = op.body.defined_by(op.operand(0), READ)?;
    let (source, ty) = (read.operand(0), op.operand_type(1));
    let is_unmasked = |op: OpRef<'_>| op.optional_value("mask").is_none() && !is_masked(op);
    if !ty.is_tensor() || read.operand_type(0) != ty || !is_unmasked(read) || !is_unmasked(op) {
        return None;
    }
    let copies_all = |op: OpRef<'_>| {
        permutation(op).is_some_and(|map| map.is_identity())
            && !vector_type(op).is_scalable()
            && sizes(vector_type(op)) == sizes(ty)
            && op.group("indices").iter().all(|&index| op.body.constant_int(index) == Some(0))
    };
    let puts_back = source == op.operand(1) && is_same_block(read, op);
    (puts_back || (copies_all(read) && copies_all(op))).then(|| Fold::value(source))
}

/// Makes a chain of writes to a tensor pass by one whose block `op` writes again.
fn skip_overwritten(rw: &mut Rewriter<'_>, op: OpId) -> Option<()> {
    let view = Some(rw.op(op)).filter(|&view| !is_masked(view))?;
    let mut later = view;
    for _ in 0..MAX_CHAIN {
        let earlier = rw.defined_by(later.operand(1), WRITE)?;
        if is_same_block(earlier, view) && earlier.group("mask") == view.group("mask") {
            let (later, tensor) = (later.id, earlier.operand(1));
            rw.set_operand(later, 1, tensor);
            return Some(());
        }
        rw.only_use(earlier.result(0)).filter(|_| are_disjoint(earlier, view))?;
        later = earlier;
    }
    None
}
