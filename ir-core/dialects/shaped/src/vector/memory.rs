//! Verifiers of loads and stores.

use super::shape::{lane_count, rank};
use dialects_scalar::memref::layout;
use dialects_scalar::memref::shape::sizes;
use ir::spec::Hooks;
use ir::{Checked, OpRef, Type, require};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("load").verify(|op| {
        contiguous(
            op,
            "result",
            "destination memref has lower rank than the result vector",
            "types",
        )
    });
    hooks.op("store").verify(|op| {
        contiguous(
            op,
            "valueToStore",
            "source memref has lower rank than the vector to store",
            "type",
        )
    });
    hooks.op("maskedload").verify(|op| masked(op, "result"));
    hooks.op("maskedstore").verify(|op| masked(op, "valueToStore"));
    hooks.op("expandload").verify(|op| packed(op, "result"));
    hooks.op("compressstore").verify(|op| packed(op, "valueToStore"));
    hooks.op("gather").verify(|op| scattered(op, "result"));
    hooks.op("scatter").verify(|op| scattered(op, "valueToStore"));
    hooks.op("type_cast").verify(type_cast);
}

pub(super) fn has_indices(op: OpRef<'_>, slot: &str) -> Checked {
    let rank = rank(op.type_of("base"));
    require!(op, op.group(slot).len() == rank, "requires {rank} indices");
    Ok(())
}

pub(super) fn has_unit_last_stride(memref: &Type) -> bool {
    memref.strides_and_offset().is_some_and(|(strides, _)| strides.last().is_none_or(|&it| it == 1))
}

fn contiguous(op: OpRef<'_>, slot: &str, rank_message: &str, noun: &str) -> Checked {
    let (base, vector) = (op.type_of("base"), op.type_of(slot));
    require!(
        op,
        (!vector.is_scalable() && lane_count(vector) == 1) || has_unit_last_stride(base),
        "most minor memref dim must have unit stride"
    );
    require!(op, rank(base) >= rank(vector), "{rank_message}");
    let stored = base.element_or_self();
    require!(
        op,
        !stored.is_vector() || stored == vector,
        "base memref and {slot} vector types should match"
    );
    require!(
        op,
        stored.element_or_self() == vector.element_or_self(),
        "base and {slot} element {noun} should match"
    );
    has_indices(op, "indices")
}

fn fits_base(op: OpRef<'_>, slot: &str, indices: &str) -> Checked {
    require!(
        op,
        op.type_of("base").element() == op.type_of(slot).element(),
        "base and {slot} element type should match"
    );
    has_indices(op, indices)
}

fn fits_pass_thru(op: OpRef<'_>, slot: &str) -> Checked {
    require!(
        op,
        slot != "result" || op.type_of("pass_thru") == op.type_of(slot),
        "expected pass_thru of same type as result type"
    );
    Ok(())
}

fn masked(op: OpRef<'_>, slot: &str) -> Checked {
    fits_base(op, slot, "indices")?;
    require!(
        op,
        sizes(op.type_of(slot)) == sizes(op.type_of("mask")),
        "expected {slot} shape to match mask shape"
    );
    fits_pass_thru(op, slot)
}

fn packed(op: OpRef<'_>, slot: &str) -> Checked {
    fits_base(op, slot, "indices")?;
    require!(
        op,
        sizes(op.type_of(slot)).first() == sizes(op.type_of("mask")).first(),
        "expected {slot} dim to match mask dim"
    );
    fits_pass_thru(op, slot)
}

fn scattered(op: OpRef<'_>, slot: &str) -> Checked {
    require!(
        op,
        op.type_of("base").rank().is_some(),
        "requires base to be a memref or ranked tensor type"
    );
    fits_base(op, slot, "offsets")?;
    for other in ["indices", "mask"] {
        require!(
            op,
            sizes(op.type_of(slot)) == sizes(op.type_of(other)),
            "expected {slot} dim to match {other} dim"
        );
    }
    fits_pass_thru(op, slot)
}

fn type_cast(op: OpRef<'_>) -> Checked {
    let (source, result) = (op.operand_type(0), op.result_type(0));
    let plain = layout::memref_like(source, sizes(source).to_vec(), None);
    require!(
        op,
        source.strides_and_offset() == plain.strides_and_offset(),
        "expects operand to be a memref with identity layout"
    );
    require!(op, layout::is_identity(result), "expects result to be a memref with identity layout");
    require!(
        op,
        source.memory_space() == result.memory_space(),
        "expects result in same memory space"
    );
    require!(
        op,
        source.element_or_self().element_or_self() == result.element_or_self().element_or_self(),
        "expects result and operand with same underlying scalar type: '{result}'"
    );
    let all_sizes = |ty: &Type| [sizes(ty), sizes(ty.element_or_self())].concat();
    require!(
        op,
        all_sizes(source) == all_sizes(result),
        "expects concatenated result and operand shapes to be equal: '{result}'"
    );
    Ok(())
}
