//! Verifiers.

use dialects_scalar::memref::shape;
use ir::effects::EffectKind;
use ir::spec::Hooks;
use ir::{Attr, Checked, OpRef, require};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.dialect.verify_attribute = Some(attribute);
    hooks.op("alloc_tensor").verify(alloc_tensor);
    hooks.op("dealloc").verify(dealloc);
    hooks.op("materialize_in_destination").verify(materialize_in_destination);
    hooks.op("to_buffer").verify(matching_types);
    hooks.op("to_tensor").verify(matching_types);
}

fn attribute(op: OpRef<'_>, name: &str, _: &Attr) -> Checked {
    if name != "bufferization.manual_deallocation" {
        return Err(op.plain_error(format!(
            "attribute '\"{name}\"' not supported as an op attribute by the bufferization dialect"
        )));
    }
    let manages_memory = op.own_effects().is_none_or(|effects| {
        effects.iter().any(|effect| matches!(effect.kind, EffectKind::Allocate | EffectKind::Free))
    });
    require!(
        op,
        manages_memory,
        "attribute '{name}' can be used only on ops that have an allocation and/or free side effect"
    );
    Ok(())
}

fn alloc_tensor(op: OpRef<'_>) -> Checked {
    let (ty, sizes) = (op.result_type(0), op.group("dynamic_sizes"));
    match op.optional_value("copy") {
        None => shape::verify_dynamic_count(op, ty, sizes.len()),
        Some(_) if !sizes.is_empty() => {
            Err(op.plain_error("dynamic sizes not needed when copying a tensor"))
        }
        Some(copy) if op.body.ty(copy) != ty => {
            Err(op.plain_error("expected that `copy` and return type match"))
        }
        Some(_) => Ok(()),
    }
}

fn dealloc(op: OpRef<'_>) -> Checked {
    require!(
        op,
        op.group("memrefs").len() == op.group("conditions").len(),
        "must have the same number of conditions as memrefs to deallocate"
    );
    require!(
        op,
        op.group("retained").len() == op.results().len(),
        "must have the same number of updated conditions (results) as retained operands"
    );
    Ok(())
}

fn materialize_in_destination(op: OpRef<'_>) -> Checked {
    let (source, dest) = (op.operand_type(0), op.operand_type(1));
    require!(op, dest.is_tensor() || dest.is_memref(), "'dest' must be a tensor or a memref");
    if dest.is_tensor() {
        require!(op, op.results().len() == 1, "tensor 'dest' implies exactly one tensor result");
        require!(op, op.result_type(0) == dest, "result and 'dest' types must match");
        require!(
            op,
            op.attr("restrict").is_none(),
            "'restrict' is valid only for memref destinations"
        );
    } else {
        require!(op, op.results().is_empty(), "memref 'dest' implies zero results");
    }
    require!(
        op,
        op.attr("writable").is_some() == dest.is_memref(),
        "'writable' must be specified if and only if the destination is of memref type"
    );
    require!(
        op,
        source.rank().is_some() == dest.rank().is_some(),
        "source/destination shapes are incompatible"
    );
    require!(
        op,
        source.rank() == dest.rank(),
        "rank mismatch between source and destination shape"
    );
    require!(
        op,
        shape::may_have_same_shape(source, dest),
        "source/destination shapes are incompatible"
    );
    Ok(())
}

fn matching_types(op: OpRef<'_>) -> Checked {
    let (from, to) = (op.operand_type(0), op.result_type(0));
    let fault = if from.shape() != to.shape() { "shapes" } else { "element types" };
    require!(
        op,
        !from.is_shaped()
            || !to.is_shaped()
            || (from.shape() == to.shape() && from.element() == to.element()),
        "failed to verify that specified tensor and buffer types match: {fault} do not match"
    );
    Ok(())
}
