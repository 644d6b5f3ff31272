//! Calls, invokes and landing pads.

use ir::Lookup;
use ir::interfaces::{differ, verify_weights};
use ir::spec::Hooks;
use ir::{Attr, Checked, OpRef, Symbols, ValueId, require};

use super::enclosing_function;
use crate::types::{self, Function};

/// The operands that the callee receives.
fn arguments(op: OpRef<'_>) -> &[ValueId] {
    let operands = op.group("callee_operands");
    if op.attr("callee").is_some() { operands } else { operands.get(1..).unwrap_or_default() }
}

fn bundles(op: OpRef) -> Checked {
    let tags = op.attr("op_bundle_tags").and_then(Attr::as_array).unwrap_or_default();
    if tags.iter().any(|tag| tag.as_bytes().is_none()) {
        return Err(op.plain_error("operand bundle tag must be a StringAttr"));
    }
    match (op.ints("op_bundle_sizes").len(), tags.len()) {
        (wanted, found) if wanted == found => Ok(()),
        (wanted, found) => Err(op.plain_error(format!(
            "expected {wanted} operand bundle tags, but actually got {found}"
        ))),
    }
}

fn variadic_type(op: OpRef) -> Checked {
    let Some(stated) = op.type_attr("var_callee_type").and_then(types::as_function) else {
        return Ok(());
    };
    let arguments = arguments(op);
    require!(op, stated.is_variadic, "expected var_callee_type to be a variadic function type");
    require!(
        op,
        stated.parameters.len() <= arguments.len(),
        "expected var_callee_type to have at most {} parameters",
        arguments.len()
    );
    for (parameter, &argument) in stated.parameters.iter().zip(arguments) {
        let given = op.body.ty(argument);
        require!(
            op,
            !differ(parameter, given),
            "var_callee_type parameter type mismatch: '{parameter}' != '{given}'"
        );
    }
    match op.results().first().map(|&result| op.body.ty(result)) {
        None => require!(op, stated.value().is_none(), "expected var_callee_type to return void"),
        Some(result) => require!(
            op,
            !differ(stated.result, result),
            "var_callee_type return type mismatch: '{}' != '{result}'",
            stated.result
        ),
    }
    Ok(())
}

fn callee(op: OpRef, symbols: &Symbols) -> Checked {
    variadic_type(op)?;
    let Some(name) = op.attr("callee").and_then(Attr::as_flat_symbol) else {
        require!(
            op,
            !op.operands().is_empty(),
            "must have either a `callee` attribute or at least an operand"
        );
        let target = op.operand_type(0);
        require!(
            op,
            types::is_pointer(target) || target.is_opaque(),
            "indirect call expects a pointer as callee: '{target}'"
        );
        return Ok(());
    };
    let symbol = match symbols.lookup_attr(op, "callee") {
        Lookup::Found(symbol) => symbol,
        Lookup::Missing => {
            return Err(
                op.error(format!("'{name}' does not reference a symbol in the current scope"))
            );
        }
        Lookup::Unknown => return Ok(()),
    };
    require!(
        op,
        symbol.is("llvm.func") || symbol.is("llvm.mlir.ifunc"),
        "'{name}' does not reference a valid LLVM function or IFunc"
    );
    let Some(ty) = symbol.type_attr("function_type").or(symbol.type_attr("i_func_type")) else {
        return Ok(());
    };
    let Some(function) = types::as_function(ty) else {
        return Err(op.error(format!("callee does not have a functional type: '{ty}'")));
    };
    signature(op, function)
        .map_err(|error| error.help_at(symbol.place(), format!("the callee has type '{ty}'")))
}

fn signature(op: OpRef, function: Function) -> Checked {
    let (given, wanted) = (arguments(op).len(), function.parameters.len());
    if function.is_variadic {
        require!(
            op,
            op.attr("var_callee_type").is_some(),
            "missing var_callee_type attribute for vararg call"
        );
        require!(
            op,
            given >= wanted,
            "incorrect number of operands ({given}) for varargs callee (expecting at least: {wanted})"
        );
    } else {
        require!(
            op,
            given == wanted,
            "incorrect number of operands ({given}) for callee (expecting: {wanted})"
        );
    }
    for (position, parameter) in function.parameters.iter().enumerate() {
        let given = op.operand_type(position);
        require!(
            op,
            !differ(given, parameter),
            "operand type mismatch for operand {position}: '{given}' != '{parameter}'"
        );
    }
    match (op.results().first().map(|&result| op.body.ty(result)), function.value()) {
        (None, Some(_)) => Err(op.error("expected function call to produce a value")),
        (Some(_), None) => {
            Err(op.error("calling function with void result must not produce values"))
        }
        (Some(given), Some(wanted)) if differ(given, wanted) => {
            Err(op.error(format!("result type mismatch: '{given}' != '{wanted}'")))
        }
        _ => Ok(()),
    }
}

fn invoke(op: OpRef) -> Checked {
    verify_weights(op)?;
    variadic_type(op)?;
    let problem = match op.body.first_op(op.successors()[1]).map(|first| op.body.op(first)) {
        None => "must have at least one operation in unwind destination",
        Some(first) if first.name() != "llvm.landingpad" => {
            "first operation in unwind destination should be a llvm.landingpad operation"
        }
        Some(_) => return bundles(op),
    };
    Err(op.plain_error(problem))
}

fn landing_pad(op: OpRef) -> Checked {
    if enclosing_function(op).is_some_and(|function| function.attr("personality").is_none()) {
        return Err(op.plain_error("llvm.landingpad needs to be in a function with a personality"));
    }
    if op.operands().is_empty() && op.attr("cleanup").is_none() {
        return Err(op.plain_error(
            "landingpad instruction expects at least one clause or cleanup attribute",
        ));
    }
    for (position, &clause) in op.operands().iter().enumerate() {
        let source = op.body.defining_op(clause);
        match source.map(OpRef::name) {
            _ if types::as_array(op.body.ty(clause)).is_some()
                || op.body.ty(clause).is_opaque() => {}
            Some("llvm.mlir.zero" | "llvm.mlir.addressof" | "llvm.bitcast") => {}
            _ => {
                let problem = format!(
                    "clause #{position} is not a known constant - null, addressof, bitcast"
                );
                return Err(op.plain_error(problem));
            }
        }
    }
    Ok(())
}

fn intrinsic_call(op: OpRef) -> Checked {
    let is_intrinsic =
        op.attr("intrin").and_then(Attr::as_bytes).is_some_and(|it| it.starts_with(b"llvm."));
    require!(op, is_intrinsic, "intrinsic name must start with 'llvm.'");
    bundles(op)
}

fn inline_assembly(op: OpRef) -> Checked {
    require!(
        op,
        op.enum_case("tail_call_kind") != Some("musttail"),
        "tail call kind 'musttail' is not supported by this operation"
    );
    Ok(())
}

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("call").verify(bundles).verify_symbols(callee);
    hooks.op("invoke").verify(invoke);
    hooks.op("landingpad").verify(landing_pad);
    hooks.op("call_intrinsic").verify(intrinsic_call);
    hooks.op("intr.assume").verify(bundles);
    hooks.op("inline_asm").verify(inline_assembly);
}
