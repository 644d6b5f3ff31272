//! Casts, aggregates and branches.

use ir::interfaces::{differ, verify_weights};
use ir::spec::Hooks;
use ir::{Attr, Checked, OpRef, Type, require};

use crate::types;

fn extension(op: OpRef) -> Checked {
    let (input, output) = (op.operand_type(0), op.result_type(0));
    let widths = input.element_or_self().bit_width().zip(output.element_or_self().bit_width());
    let Some((from, to)) = widths else { return Ok(()) };
    let problem = match (input.is_vector(), output.is_vector()) {
        (true, false) => "input type is a vector but output type is an integer",
        (false, true) => "input type is an integer but output type is a vector",
        _ if input.shape() != output.shape() || input.is_scalable() != output.is_scalable() => {
            "input and output vectors are of incompatible shape"
        }
        _ if to <= from => {
            "integer width of the output type is smaller or equal to the integer width of the input type"
        }
        _ => return Ok(()),
    };
    Err(op.plain_error(problem))
}

fn bitcast(op: OpRef) -> Checked {
    let (input, output) = (op.operand_type(0), op.result_type(0));
    if input.has_opaque() || output.has_opaque() {
        return Ok(());
    }
    let space = |ty: &Type| types::address_space(ty.element_or_self());
    require!(
        op,
        space(input).is_some() == space(output).is_some(),
        "can only cast pointers from and to pointers"
    );
    if space(input).is_some() {
        require!(
            op,
            input.is_vector() || !output.is_vector(),
            "cannot cast pointer to vector of pointers"
        );
        require!(
            op,
            output.is_vector() || !input.is_vector(),
            "cannot cast vector of pointers to pointer"
        );
        require!(
            op,
            space(input) == space(output),
            "cannot cast pointers of different address spaces, use 'llvm.addrspacecast' instead"
        );
    }
    Ok(())
}

fn member_type(op: OpRef) -> Checked<Type> {
    types::member(op.operand_type(0), op.ints("position")).map_err(|problem| op.error(problem))
}

fn extraction(op: OpRef) -> Checked {
    let (container, member, result) = (op.operand_type(0), member_type(op)?, op.result_type(0));
    require!(
        op,
        !differ(&member, result),
        "Type mismatch: extracting from '{container}' should produce '{member}' but this op returns '{result}'"
    );
    Ok(())
}

fn insertion(op: OpRef) -> Checked {
    let (container, value) = (op.operand_type(0), op.operand_type(1));
    require!(
        op,
        !differ(&member_type(op)?, value),
        "Type mismatch: cannot insert '{value}' into '{container}'"
    );
    Ok(())
}

fn shuffle(op: OpRef) -> Checked {
    let is_splat = op.ints("mask").iter().all(|&lane| lane == 0);
    require!(
        op,
        is_splat || !op.operand_type(0).is_scalable(),
        "expected a splat operation for scalable vectors"
    );
    Ok(())
}

fn switch(op: OpRef) -> Checked {
    verify_weights(op)?;
    let cases = op.attr("case_values").and_then(Attr::as_dense);
    let count = cases.map_or(0, |cases| cases.len());
    require!(
        op,
        count + 1 == op.successors().len(),
        "expects number of case values to match number of case destinations"
    );
    if cases.is_some_and(|cases| differ(cases.element_type(), op.operand_type(0))) {
        return Err(op.plain_error("expects case value type to match condition value type"));
    }
    Ok(())
}

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("sext").verify(extension);
    hooks.op("zext").verify(extension);
    hooks.op("bitcast").verify(bitcast);
    hooks.op("extractvalue").verify(extraction);
    hooks.op("insertvalue").verify(insertion);
    hooks.op("shufflevector").verify(shuffle);
    hooks.op("cond_br").verify(verify_weights);
    hooks.op("switch").verify(switch);
}
