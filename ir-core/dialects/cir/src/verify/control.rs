//! Where terminators may stand, and what they may carry.

use crate::control::{case_values, loop_region, owner};
use crate::{constants, types};
use ir::interfaces::differ;
use ir::{Attr, Checked, Hooks, OpRef, Trait, Type, require};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("break").verify(|op| placed(op, "a loop or switch"));
    hooks.op("continue").verify(|op| placed(op, "a loop"));
    hooks.op("case").verify(case);
    hooks.op("yield").verify(yielded);
    hooks.op("return").verify(returned);
    hooks.op("condition").verify(condition);
    hooks.op("Loop").verify_regions(has_condition);
    hooks.op("switch.flat").verify(|op| {
        let (values, targets) = (case_values(op).len(), op.successors().len() - 1);
        require!(op, values == targets, "has {values} case values for {targets} case destinations");
        are_values_of(op, op.operand_type(0))
    });
}

fn placed(op: OpRef<'_>, place: &str) -> Checked {
    let is_placed = owner(op).is_some() || op.ancestors().any(|outer| outer.has(Trait::Unknown));
    require!(op, is_placed, "must be within {place}");
    Ok(())
}

fn are_values_of(op: OpRef<'_>, ty: &Type) -> Checked {
    for value in case_values(op) {
        let fits = constants::as_int(value).is_some() && value.ty() == Some(ty);
        require!(
            op,
            fits || ty.is_unknown(),
            "case value {value} is not an integer of type '{ty}'"
        );
    }
    Ok(())
}

fn case(op: OpRef<'_>) -> Checked {
    placed(op, "a switch")?;
    let (kind, count) = (op.enum_case("kind").unwrap_or_default(), case_values(op).len());
    let expected = match kind {
        "default" => 0,
        "equal" => 1,
        "range" => 2,
        _ => count,
    };
    require!(op, count == expected, "of kind '{kind}' needs {expected} values, but has {count}");
    owner(op).map_or(Ok(()), |switch| are_values_of(op, switch.operand_type(0)))
}

fn yielded(op: OpRef<'_>) -> Checked {
    let Some(parent) = op.parent().filter(|parent| !parent.has(Trait::Unknown)) else {
        return Ok(());
    };
    require!(op, !parent.is("cir.func"), "cannot end a function's body, which needs 'cir.return'");
    if parent.dialect_name() != "cir" {
        return Ok(());
    }
    let (given, expected) = (op.operand_types(), parent.result_types());
    require!(
        op,
        given.len() == expected.len() && !given.iter().zip(&expected).any(|(a, b)| differ(a, b)),
        "yields ({}), but the enclosing '{}' gives ({})",
        ir::quoted(&given),
        parent.name(),
        ir::quoted(&expected)
    );
    Ok(())
}

fn returned(op: OpRef<'_>) -> Checked {
    require!(op, op.operands().len() <= 1, "expects at most 1 return operand");
    let function = op.ancestors().find(|outer| outer.is("cir.func"));
    let signature = function.and_then(|it| it.attr("function_type")).and_then(Attr::as_type);
    let Some(signature) = signature.and_then(types::as_function) else { return Ok(()) };

    let given = op.operand_types().pop().unwrap_or_else(types::void);
    let expected = signature.result.unwrap_or_else(types::void);
    // A coroutine's result is made by its promise.
    let is_coroutine = function.is_some_and(|it| it.attr("coroutine").is_some());
    require!(
        op,
        is_coroutine || !differ(&given, &expected),
        "returns '{given}' but enclosing function returns '{expected}'"
    );
    Ok(())
}

fn condition(op: OpRef<'_>) -> Checked {
    let is_placed = op.parent().is_some_and(|parent| {
        parent.has(Trait::Unknown) || loop_region(parent, "cond") == op.parent_region()
    });
    require!(op, is_placed, "condition must be within a conditional region");
    Ok(())
}

fn has_condition(op: OpRef<'_>) -> Checked {
    let blocks = loop_region(op, "cond").into_iter().flat_map(|region| op.body.blocks(region));
    require!(
        op,
        !blocks.filter_map(|block| op.body.terminator(block)).any(|last| last.is("cir.yield")),
        "expected condition region to terminate with 'cir.condition'"
    );
    Ok(())
}
