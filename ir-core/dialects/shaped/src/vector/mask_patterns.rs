//! Canonicalization of masks, and of the ops whose mask is all set or all clear.

use super::lanes::{is_masked, uniform_mask};
use super::mask::first_inside;
use super::memory::has_unit_last_stride;
use super::patterns::{pattern, replace};
use super::shape::{Dim, dims, numbers, rank};
use dialects_scalar::arith;
use dialects_scalar::memref::shape::sizes;
use ir::spec::Hooks;
use ir::{Attr, Body, OpId, Rewriter, ValueId};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("create_mask").pattern(pattern!(constant_bounds));
    hooks.op("extract").pattern(pattern!(row_of_mask));
    hooks.op("extract_strided_slice").pattern(pattern!(slice_of_mask));
    hooks.op("shape_cast").pattern(pattern!(mask_without_unit_dims));
    hooks.op("mask").pattern(pattern!(unmask));
    for op in ["MaskedRead", "MaskedWrite", "gather", "scatter"] {
        hooks.op(op).pattern(pattern!(uniform_access));
    }
}

fn constant_mask(rw: &mut Rewriter<'_>, op: OpId, mut bounds: Vec<i64>) -> Option<OpId> {
    if bounds.contains(&0) {
        bounds.fill(0);
    }
    let (ty, bounds) = (rw.op(op).result_type(0).clone(), Attr::i64_array(&bounds));
    Some(rw.create("vector.constant_mask").attr("mask_dim_sizes", bounds).result(ty).replace(op))
}

/// The `n` of `n * vscale`.
fn vscale_factor(body: &Body, value: ValueId) -> Option<i64> {
    let is_vscale = |value| body.defined_by(value, "vector.vscale").is_some();
    if is_vscale(value) {
        return Some(1);
    }
    let product = body.defined_by(value, "arith.muli")?;
    let scaled = (0..2).find(|&side| is_vscale(product.operand(side)))?;
    body.constant_int(product.operand(1 - scaled))
}

fn constant_bounds(rw: &mut Rewriter<'_>, op: OpId) -> Option<OpId> {
    let view = rw.op(op);
    let dims = dims(view.result_type(0)).into_iter().chain([Dim::UNIT]);
    let bound = |(&value, dim): (&ValueId, Dim)| match rw.constant_int(value) {
        Some(number) => (!dim.is_scalable || number <= 0).then(|| number.clamp(0, dim.size)),
        None => vscale_factor(rw, value).filter(|&factor| factor >= dim.size).map(|_| dim.size),
    };
    let bounds = view.operands().iter().zip(dims).map(bound).collect::<Option<_>>()?;
    constant_mask(rw, op, bounds)
}

fn row_of_mask(rw: &mut Rewriter<'_>, op: OpId) -> Option<OpId> {
    let view = rw.op(op);
    let bounds = rw.defined_by(view.operand(0), "vector.create_mask")?.operands().to_vec();
    let (ty, whole) = (view.result_type(0).clone(), dims(view.operand_type(0)));
    let depth = view.ints("static_position").len();
    (ty.is_vector() && depth + rank(&ty) == whole.len()).then_some(())?;
    let mut is_clear = uniform_mask(rw, view.operand(0)) == Some(false);
    let mut is_known = true;
    for (dim, &index) in view.ints("static_position").iter().enumerate() {
        match rw.constant_int(bounds[dim]) {
            Some(bound) if index >= 0 => is_clear |= index >= bound,
            Some(bound) => is_known &= bound >= whole[dim].size && !whole[dim].is_scalable,
            None => is_known = false,
        }
    }
    if is_clear {
        let clear = arith::constant(rw, Attr::splat(&ty, Attr::bool(false))?);
        rw.replace_op(op, &[clear]);
        return Some(op);
    }
    is_known.then_some(())?;
    replace(rw, op, "vector.create_mask", &bounds[depth..])
}

fn slice_of_mask(rw: &mut Rewriter<'_>, op: OpId) -> Option<OpId> {
    let view = rw.op(op);
    let (maker, offsets) = (rw.defining_op(view.operand(0))?, numbers(view, "offsets"));
    if maker.is("vector.create_mask") {
        let mut bounds = maker.operands().to_vec();
        for (bound, offset) in bounds.iter_mut().zip(offsets) {
            let offset = arith::constant_index(rw, offset);
            *bound = rw
                .create("arith.subi")
                .operands([*bound, offset])
                .result(ir::Type::index())
                .value();
        }
        return replace(rw, op, "vector.create_mask", &bounds);
    }
    let mut bounds =
        maker.is("vector.constant_mask").then(|| maker.ints("mask_dim_sizes"))?.to_vec();
    for ((bound, offset), &size) in bounds.iter_mut().zip(offsets).zip(sizes(view.result_type(0))) {
        *bound = (*bound - offset).clamp(0, size);
    }
    constant_mask(rw, op, bounds)
}

/// Drops trailing dimensions of size 1, which the mask sets, from the op that makes it.
fn mask_without_unit_dims(rw: &mut Rewriter<'_>, op: OpId) -> Option<OpId> {
    let view = rw.op(op);
    let (maker, kept) = (rw.defining_op(view.operand(0))?, dims(view.result_type(0)));
    (!kept.is_empty() && dims(view.operand_type(0)).starts_with(&kept)).then_some(())?;
    if maker.is("vector.constant_mask") {
        let bounds = maker.ints("mask_dim_sizes")[..kept.len()].to_vec();
        return constant_mask(rw, op, bounds);
    }
    let bounds = maker.is("vector.create_mask").then(|| maker.operands().to_vec())?;
    let (bounds, dropped) = bounds.split_at(kept.len());
    dropped.iter().all(|&bound| rw.constant_int(bound) == Some(1)).then_some(())?;
    replace(rw, op, "vector.create_mask", bounds)
}

fn unmask(rw: &mut Rewriter<'_>, op: OpId) -> Option<()> {
    let view = rw.op(op);
    let (inner, mask) = (first_inside(view)?, view.operand(0));
    let (id, results) = (inner.id, view.region_terminator(0)?.operands().to_vec());
    if !inner.is("vector.yield") {
        uniform_mask(rw, mask)?.then_some(())?;
        rw.move_before(id, op);
    } else if let Some(passthru) = view.optional_value("passthru") {
        let [value] = results[..] else { return None };
        let ty = rw.ty(value);
        (ty == rw.ty(passthru) && ty == view.result_type(0) && dims(ty) == dims(rw.ty(mask)))
            .then_some(())?;
        return replace(rw, op, "arith.select", &[mask, value, passthru]).map(drop);
    } else if rw.types(&results) != view.result_types() {
        return None;
    }
    rw.replace_op(op, &results);
    Some(())
}

/// Whether the lanes of `offsets` are 0, 1, 2 and so on.
fn is_step(body: &Body, offsets: ValueId) -> bool {
    let counts_up = |constant: Attr| {
        let numbers = constant.as_dense().and_then(|dense| dense.ints());
        numbers.is_some_and(|numbers| numbers.zip(0..).all(|(number, lane)| number == lane))
    };
    rank(body.ty(offsets)) == 1
        && !body.ty(offsets).is_scalable()
        && (body.defined_by(offsets, "vector.step").is_some()
            || body.constant(offsets).is_some_and(counts_up))
}

fn uniform_access(rw: &mut Rewriter<'_>, op: OpId) -> Option<()> {
    let view = Some(rw.op(op)).filter(|&view| !is_masked(view))?;
    let (mut operands, results) = (view.operands().to_vec(), view.result_types());
    let (base, alignment) = (operands[0], view.attr("alignment").cloned());
    let (lanes, mask) = (operands.pop()?, operands.pop()?);
    let is_write = view.is("vector.scatter") || results.is_empty();
    let uniform = uniform_mask(rw, mask);
    if uniform == Some(false) {
        let kept = if is_write { base } else { lanes };
        let kept: Vec<ValueId> = results.iter().map(|_| kept).collect();
        (rw.types(&kept) == results).then(|| rw.replace_op(op, &kept))?;
        return Some(());
    }
    let ty = rw.ty(base);
    (ty.is_memref() && has_unit_last_stride(ty) && rank(ty) >= rank(rw.ty(lanes))).then_some(())?;
    let name = if view.is("vector.gather") || view.is("vector.scatter") {
        is_step(rw, operands.pop()?).then_some(())?;
        operands.extend([mask, lanes]);
        if is_write { "vector.maskedstore" } else { "vector.maskedload" }
    } else if is_write {
        uniform?;
        operands.insert(0, lanes);
        "vector.store"
    } else {
        uniform?;
        "vector.load"
    };
    let new = rw.create(name).operands(operands).optional_attr("alignment", alignment);
    new.results(results).replace(op);
    Some(())
}
