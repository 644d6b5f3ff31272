//! The ops that must agree with a function's signature: calls, returns and `func.constant`.

use super::signature;
use ir::interfaces::differ;
use ir::parse::{Delimiter, Parser, Tok};
use ir::print::Printer;
use ir::{Attr, Checked, Hooks, Lookup, OpId, OpRef, OpState, Rewriter, Symbol, Symbols};
use ir::{Place, Type, ValueId, quoted, require};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("return").verify(verify_return);
    hooks.op("call").verify_symbols(verify_call);
    hooks
        .op("call_indirect")
        .parse(parse_call_indirect)
        .print(print_call_indirect)
        .verify(verify_call_indirect)
        .pattern(call_directly);
    hooks.op("constant").verify_symbols(verify_constant).names(|op, name| name(op.result(0), "f"));
}

/// The position of the first value that is not of the type in the same position.
fn mismatch(op: OpRef<'_>, values: &[ValueId], types: &[Type]) -> Option<usize> {
    values.iter().zip(types).position(|(&value, ty)| differ(op.body.ty(value), ty))
}

fn verify_return(op: OpRef<'_>) -> Checked {
    let Some(function) = op.parent().filter(|parent| parent.is("func.func")) else { return Ok(()) };
    let (name, (_, results)) = (function.symbol_name().unwrap_or_default(), signature(function));
    let (given, wanted) = (op.operands().len(), results.len());
    let error = if given != wanted {
        op.error(format!("has {given} operands, but enclosing function (@{name}) returns {wanted}"))
    } else if let Some(index) = mismatch(op, op.operands(), results) {
        let (given, wanted) = (op.operand_type(index), &results[index]);
        op.plain_error(format!(
            "type of return operand {index} ('{given}') doesn't match function result type ('{wanted}') in function @{name}"
        ))
    } else {
        return Ok(());
    };
    Err(error.help_at(Place::Span(function.span()), "the results are declared here"))
}

/// The function that an attribute names: `Err` if there certainly is none, `None` if that is not known.
fn named_function(op: OpRef<'_>, attr: &str, symbols: &Symbols<'_>) -> Result<Option<Symbol>, ()> {
    match symbols.lookup_attr(op, attr) {
        Lookup::Found(symbol) if symbol.is("func.func") => Ok(Some(symbol)),
        Lookup::Unknown => Ok(None),
        Lookup::Found(_) | Lookup::Missing => Err(()),
    }
}

fn symbol_in<'a>(op: OpRef<'a>, attr: &str) -> &'a str {
    op.attr(attr).and_then(Attr::as_flat_symbol).unwrap_or_default()
}

fn verify_call(op: OpRef<'_>, symbols: &Symbols<'_>) -> Checked {
    let missing =
        |()| op.error(format!("'{}' does not reference a valid function", symbol_in(op, "callee")));
    let Some(callee) = named_function(op, "callee", symbols).map_err(missing)? else {
        return Ok(());
    };
    let Some(ty) = callee.type_attr("function_type") else { return Ok(()) };
    let Some((inputs, results)) = ty.as_function() else { return Ok(()) };
    let error = if inputs.len() != op.operands().len() {
        op.error("incorrect number of operands for callee")
    } else if let Some(index) = mismatch(op, op.operands(), inputs) {
        let (wanted, given) = (&inputs[index], op.operand_type(index));
        op.error(format!(
            "operand type mismatch: expected operand type '{wanted}', but provided '{given}' for operand number {index}"
        ))
    } else if results.len() != op.results().len() {
        op.error("incorrect number of results for callee")
    } else if let Some(index) = mismatch(op, op.results(), results) {
        op.error(format!("result type mismatch at index {index}"))
            .note(op.span(), format!("      op result types: {}", quoted(op.result_types())))
            .note(op.span(), format!("function result types: {}", quoted(results)))
    } else {
        return Ok(());
    };
    Err(error.help_at(callee.place(), format!("@{} has the type '{ty}'", callee.name)))
}

fn verify_constant(op: OpRef<'_>, symbols: &Symbols<'_>) -> Checked {
    let missing =
        |()| op.error(format!("reference to undefined function '{}'", symbol_in(op, "value")));
    let Some(function) = named_function(op, "value", symbols).map_err(missing)? else {
        return Ok(());
    };
    let Some(ty) = function.type_attr("function_type").filter(|ty| differ(ty, op.result_type(0)))
    else {
        return Ok(());
    };
    let error = op.error("reference to function with mismatched type");
    Err(error.help_at(function.place(), format!("@{} has the type '{ty}'", function.name)))
}

fn parse_call_indirect(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let callee = parser.operand()?;
    parser.expect(Tok::LParen)?;
    let (start, operands) = (parser.span(), parser.operands(Delimiter::None)?);
    parser.expect(Tok::RParen)?;
    parser.attr_dict(&mut state.attrs)?;
    parser.expect(Tok::Colon)?;
    let (type_span, ty) = (parser.span(), parser.ty()?);
    let (inputs, results) = ty
        .as_function()
        .ok_or_else(|| parser.error(type_span, "invalid kind of type specified"))?;
    state.result_types = results.into();
    parser.add_operands(state, &[callee], &ty);
    parser.add_typed_operands(state, &operands, inputs, start)
}

fn print_call_indirect(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(" ");
    printer.value(op.operand(0));
    printer.write("(");
    printer.values(&op.operands()[1..]);
    printer.write(")");
    printer.attr_dict(op.attrs(), &[]);
    printer.write(" : ");
    printer.ty(op.operand_type(0));
}

fn verify_call_indirect(op: OpRef<'_>) -> Checked {
    let Some((inputs, results)) = op.operand_type(0).as_function() else { return Ok(()) };
    let fit = |values: &[ValueId], types: &[Type]| {
        values.len() == types.len() && mismatch(op, values, types).is_none()
    };
    require!(
        op,
        fit(&op.operands()[1..], inputs),
        "failed to verify that callee input types match argument types"
    );
    require!(
        op,
        fit(op.results(), results),
        "failed to verify that callee result types match result types"
    );
    Ok(())
}

fn call_directly(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let (operands, types) = (rw.operands_of(op), rw.op(op).result_types());
    let Some(callee) = rw.constant(operands[0]).filter(|it| it.as_flat_symbol().is_some()) else {
        return false;
    };
    rw.create("func.call").attr("callee", callee).group(&operands[1..]).results(types).replace(op);
    true
}
