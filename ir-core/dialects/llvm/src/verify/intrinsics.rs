//! The intrinsics whose types depend on each other.

use ir::{Checked, Hooks, OpRef, Type, require};

use crate::types;

fn sincos(op: OpRef) -> Checked {
    let (ty, result) = (op.operand_type(0), op.result_type(0));
    let is_pair =
        types::as_struct(result).and_then(|it| it.fields).is_some_and(|it| it.iter().eq([ty, ty]));
    require!(
        op,
        is_pair || result.has_opaque() || ty.has_opaque(),
        "expected result type to be an homogeneous struct with two elements matching the operand type, but got '{result}'"
    );
    Ok(())
}

/// The addresses of a gather or scatter are as many as the lanes of its data.
fn lane_addresses(op: OpRef, position: usize, data: &Type) -> Checked {
    let pointers = op.operand_type(position);
    if data.is_vector() && pointers.is_vector() {
        let expected = data.with_element(pointers.element_or_self().clone());
        require!(
            op,
            expected == *pointers,
            "expected operand #{} type to be '{expected}'",
            position + 1
        );
    }
    Ok(())
}

fn subvector(op: OpRef, part: &Type, whole: &Type, rule: &str) -> Checked {
    let bits =
        |ty: &Type| Some(ty.element_count()?.saturating_mul(ty.element()?.bit_width()?.into()));
    let is_small = [part, whole].into_iter().filter_map(bits).all(|bits| bits <= 1 << 17);
    require!(op, is_small, "failed to verify that vectors are not bigger than 2^17 bits.");
    require!(
        op,
        !part.is_scalable() || whole.is_scalable() || whole.is_opaque(),
        "failed to verify that it is not {rule} fixed-length vectors."
    );
    Ok(())
}

fn interleave(op: OpRef) -> Checked {
    let lanes = op.operand_type(0).element_count().zip(op.result_type(0).element_count());
    require!(
        op,
        lanes.is_none_or(|(half, all)| half.checked_mul(2) == Some(all)),
        "failed to verify that result has twice as many elements as 'vec1'"
    );
    Ok(())
}

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("intr.sincos").verify(sincos);
    hooks.op("intr.masked.gather").verify(|op| lane_addresses(op, 0, op.result_type(0)));
    hooks.op("intr.masked.scatter").verify(|op| lane_addresses(op, 1, op.operand_type(0)));
    hooks.op("intr.vector.insert").verify(|op| {
        subvector(op, op.operand_type(1), op.operand_type(0), "inserting scalable into")
    });
    hooks.op("intr.vector.extract").verify(|op| {
        subvector(op, op.result_type(0), op.operand_type(0), "extracting scalable from")
    });
    hooks.op("intr.vector.interleave2").verify(interleave);
}
