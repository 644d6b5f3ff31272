//! Ops that compute into given outputs: a memref is written, and a tensor has a result of its type.

use crate::linalg::{inputs_and_outputs, is_structured};
use ir::{Body, Checked, Def, OpRef, ValueId, require};
use std::ops::Range;

/// Checks the operands at `outputs` against the results.
pub(crate) fn verify(op: OpRef<'_>, outputs: Range<usize>) -> Checked {
    for index in outputs.clone() {
        let ty = op.operand_type(index);
        require!(
            op,
            ty.is_tensor() || ty.is_memref(),
            "expected that operand #{index} is a tensor or a memref"
        );
    }
    let tensors: Vec<usize> = outputs.filter(|&index| op.operand_type(index).is_tensor()).collect();
    let mut results = op.result_types();
    results.retain(ir::Type::is_tensor);
    require!(
        op,
        results.len() == tensors.len(),
        "expected the number of tensor results ({}) to be equal to the number of output tensors ({})",
        results.len(),
        tensors.len()
    );
    for (index, result) in tensors.into_iter().zip(&results) {
        let ty = op.operand_type(index);
        require!(
            op,
            ty == result,
            "expected type of operand #{index} ('{ty}') to match type of corresponding result ('{result}')"
        );
    }
    Ok(())
}

/// The output that a result of a tensor or linalg op is computed into.
pub(crate) fn output_for(body: &Body, result: ValueId) -> Option<ValueId> {
    let Def::Result(op, position) = body.def(result) else { return None };
    let (op, position) = (body.op(op), position as usize);
    match op.name() {
        _ if is_structured(op) => inputs_and_outputs(op).1.get(position).copied(),
        "tensor.insert" | "tensor.insert_slice" | "bufferization.materialize_in_destination" => {
            Some(op.operand(1))
        }
        _ if op.spec.has_tag("into_second_operand") => Some(op.operand(1)),
        _ => None,
    }
}
