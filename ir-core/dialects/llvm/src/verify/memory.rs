//! Addresses, allocations and accesses, atomic ones too.

use ir::{Checked, Hooks, OpRef, Type, require};

use crate::{DIALECT, DYNAMIC_INDEX, types};

fn address(op: OpRef) -> Checked {
    let indices = op.ints("rawConstantIndices");
    let is_dynamic = |index: i64| index == i64::from(DYNAMIC_INDEX);
    let dynamic = indices.iter().filter(|&&index| is_dynamic(index)).count();
    require!(
        op,
        dynamic + 1 == op.operands().len(),
        "expected as many dynamic indices as specified in 'rawConstantIndices'"
    );
    require!(op, op.int("noWrapFlags") != Some(1), "'inbounds_flag' cannot be used directly.");
    let Some(mut current) = op.type_attr("elem_type") else { return Ok(()) };
    for (position, &index) in indices.iter().enumerate().skip(1) {
        current = match (types::as_struct(current), types::as_array(current)) {
            (Some(parts), _) if parts.fields.is_some() || parts.is_opaque => {
                require!(
                    op,
                    !is_dynamic(index),
                    "expected index {position} indexing a struct to be constant"
                );
                let field = usize::try_from(index).ok().and_then(|index| parts.fields?.get(index));
                field.ok_or_else(|| {
                    op.error(format!("index {position} indexing a struct is out of bounds"))
                })?
            }
            (_, Some((_, element))) => element,
            (None, _) if current.is_vector() => current.element_or_self(),
            (None, _) if !current.is_opaque() => {
                return Err(
                    op.error(format!("type '{current}' cannot be indexed (index #{position})"))
                );
            }
            _ => break,
        };
    }
    Ok(())
}

fn alloca(op: OpRef) -> Checked {
    let is_storable = op
        .type_attr("elem_type")
        .and_then(types::target_name)
        .is_none_or(types::is_storable_target);
    require!(op, is_storable, "this target extension type cannot be used in alloca");
    Ok(())
}

fn ordering(op: OpRef, slot: &str) -> &'static str {
    DIALECT
        .enumeration("AtomicOrdering")
        .keyword(op.int(slot).unwrap_or(0) as u64)
        .unwrap_or_default()
}

fn is_atomic_type(ty: &Type) -> bool {
    let has_atomic_width =
        ty.bit_width().is_some_and(|width| width >= 8 && width.is_power_of_two());
    has_atomic_width || ty.is_opaque() || types::is_pointer(ty) || *ty == types::ppc_fp128()
}

fn access(op: OpRef, ty: &Type, forbidden: &str) -> Checked {
    let ordering = ordering(op, "ordering");
    if ordering == "not_atomic" {
        require!(
            op,
            op.attr("syncscope").is_none(),
            "expected syncscope to be null for non-atomic access"
        );
        return Ok(());
    }
    require!(op, is_atomic_type(ty), "unsupported type '{ty}' for atomic access");
    require!(
        op,
        ordering != forbidden && ordering != "acq_rel",
        "unsupported ordering '{ordering}'"
    );
    require!(op, op.attr("alignment").is_some(), "expected alignment for atomic access");
    Ok(())
}

fn dereferenceable(op: OpRef) -> Checked {
    let is_pointer = types::is_pointer(op.result_type(0)) || op.result_type(0).is_opaque();
    require!(
        op,
        is_pointer || op.attr("dereferenceable").is_none(),
        "expected op to return a single LLVM pointer type"
    );
    Ok(())
}

fn is_ordered(ordering: &str) -> bool {
    !matches!(ordering, "not_atomic" | "unordered")
}

fn atomic_update(op: OpRef) -> Checked {
    let ty = op.type_of("val");
    match DIALECT.enumeration("AtomicBinOp").keyword(op.int("bin_op").unwrap_or(0) as u64) {
        _ if ty.has_opaque() => {}
        Some("xchg") => {
            require!(op, is_atomic_type(ty), "unexpected LLVM IR type for 'xchg' bin_op")
        }
        Some(operation) if operation.starts_with('f') => {
            let lanes = if ty.is_vector() { " for vector element" } else { "" };
            require!(
                op,
                types::is_float(ty.element_or_self()),
                "expected LLVM IR floating point type{lanes}"
            );
        }
        _ => require!(
            op,
            [8, 16, 32, 64].iter().any(|&width| ty.is_int(width)) || ty.is_int(128),
            "expected LLVM IR integer type"
        ),
    }
    require!(op, is_ordered(ordering(op, "ordering")), "expected at least 'monotonic' ordering");
    Ok(())
}

fn exchange(op: OpRef) -> Checked {
    let (success, failure) = (ordering(op, "success_ordering"), ordering(op, "failure_ordering"));
    require!(op, is_atomic_type(op.type_of("val")), "unexpected LLVM IR type");
    require!(
        op,
        is_ordered(success) && is_ordered(failure),
        "ordering must be at least 'monotonic'"
    );
    require!(
        op,
        !matches!(failure, "release" | "acq_rel"),
        "failure ordering cannot be 'release' or 'acq_rel'"
    );
    Ok(())
}

fn fence(op: OpRef) -> Checked {
    let ordering = ordering(op, "ordering");
    require!(
        op,
        is_ordered(ordering) && ordering != "monotonic",
        "can be given only acquire, release, acq_rel, and seq_cst orderings"
    );
    Ok(())
}

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("inttoptr").verify(dereferenceable);
    hooks.op("getelementptr").verify(address);
    hooks.op("alloca").verify(alloca);
    hooks
        .op("load")
        .verify(|op| dereferenceable(op).and_then(|()| access(op, op.result_type(0), "release")));
    hooks.op("store").verify(|op| access(op, op.operand_type(0), "acquire"));
    hooks.op("atomicrmw").verify(atomic_update);
    hooks.op("cmpxchg").verify(exchange);
    hooks.op("fence").verify(fence);
}
