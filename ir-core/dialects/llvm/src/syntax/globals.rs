//! The syntax of functions, globals and aliases.

use ir::interfaces::print_function_body;
use ir::parse::{Parser, Signature, Tok};
use ir::print::Printer;
use ir::spec::{Hooks, ParsedArg, PrintedArg};
use ir::{Attr, Checked, OpRef, OpState, Span, Type};

use super::{case_keyword, parse_case, parse_flag, print_case, print_flag};
use crate::attrs::{self, record};
use crate::{DIALECT, types};

const SHOWN_BY_ALL: [&str; 5] = ["sym_name", "linkage", "visibility_", "unnamed_addr", "comdat"];

fn shown(own: &[&'static str]) -> Vec<&'static str> {
    [&SHOWN_BY_ALL[..], own].concat()
}

fn parse_name(p: &mut Parser, state: &mut OpState) -> Checked {
    state.attrs.set("sym_name", Attr::string(&p.symbol_name()?));
    Ok(())
}

fn print_name(p: &mut Printer, op: OpRef) {
    p.write(" ");
    p.symbol_name(op.string("sym_name").unwrap_or_default());
}

fn parse_comdat(p: &mut Parser, state: &mut OpState) -> Checked {
    if p.eat_keyword("comdat") {
        p.expect(Tok::LParen)?;
        state.attrs.set("comdat", p.symbol_ref()?);
        p.expect(Tok::RParen)?;
    }
    Ok(())
}

fn print_comdat(p: &mut Printer, op: OpRef) {
    if let Some(selector) = op.attr("comdat") {
        p.write(" comdat(");
        p.attr(selector);
        p.write(")");
    }
}

fn function_type(p: &Parser, signature: &Signature, span: Span) -> Checked<Type> {
    let (inputs, results) = (signature.inputs(), &signature.results);
    let problem = if results.len() > 1 {
        "expected zero or one function result"
    } else if !inputs.iter().all(types::is_compatible) {
        "expected LLVM type for function arguments"
    } else if !results.iter().all(types::is_compatible) {
        "expected LLVM type for function results"
    } else {
        let result = results.first().cloned().unwrap_or_else(types::void);
        return Ok(types::function(result, inputs, signature.is_variadic));
    };
    Err(p.error(span, format!("failed to construct function type: {problem}")))
}

fn parse_function(p: &mut Parser, state: &mut OpState) -> Checked {
    for slot in ["linkage", "visibility_", "unnamed_addr", "CConv"] {
        parse_case(p, state, slot);
    }
    let span = p.span();
    parse_name(p, state)?;
    let signature = p.signature(true)?;
    state.attrs.set("function_type", Attr::of_type(function_type(p, &signature, span)?));
    signature.add_attrs_to(&mut state.attrs);
    if p.eat_keyword("vscale_range") {
        p.expect(Tok::LParen)?;
        let least = Attr::i32(p.i64()? as i32);
        p.expect(Tok::Comma)?;
        let bounds = [("minRange", least), ("maxRange", Attr::i32(p.i64()? as i32))];
        p.expect(Tok::RParen)?;
        state.attrs.set("vscale_range", record("vscale_range", &bounds));
    }
    parse_comdat(p, state)?;
    p.attr_dict_with_keyword(&mut state.attrs)?;
    state.regions.push(p.optional_region(&signature.arguments)?);
    Ok(())
}

fn print_function(p: &mut Printer, op: OpRef) {
    for slot in ["linkage", "visibility_", "unnamed_addr", "CConv"] {
        print_case(p, op, slot);
    }
    print_name(p, op);
    if let Some(function) = op.type_attr("function_type").and_then(types::as_function) {
        let inputs: Vec<Type> = function.parameters.iter().cloned().collect();
        p.signature(
            op,
            Some(0),
            (&inputs, function.is_variadic, function.value().cloned().as_slice()),
        );
    }
    if let Some(range) = op.attr("vscale_range").and_then(Attr::instance) {
        p.write(" vscale_range(");
        p.list(&range.params, Printer::attr_without_type);
        p.write(")");
    }
    print_comdat(p, op);
    p.attr_dict_with_keyword(
        op.attrs(),
        &shown(&["function_type", "arg_attrs", "res_attrs", "CConv", "vscale_range"]),
    );
    print_function_body(p, op);
}

/// The keywords that globals and aliases start with.
fn parse_prefix(p: &mut Parser, state: &mut OpState) {
    parse_case(p, state, "linkage");
    parse_case(p, state, "visibility_");
    parse_flag(p, state, "thread_local", "thread_local_");
    parse_case(p, state, "unnamed_addr");
}

fn print_prefix(p: &mut Printer, op: OpRef) {
    write!(p, " {}", case_keyword(op, "linkage").map_or("external", |case| case.1));
    print_case(p, op, "visibility_");
    print_flag(p, op, "thread_local", "thread_local_");
    print_case(p, op, "unnamed_addr");
}

fn parse_global(p: &mut Parser, state: &mut OpState) -> Checked {
    parse_prefix(p, state);
    parse_flag(p, state, "constant", "constant");
    parse_name(p, state)?;
    p.expect(Tok::LParen)?;
    let value = if p.at(Tok::RParen) { None } else { Some(p.attr()?) };
    p.expect(Tok::RParen)?;
    parse_comdat(p, state)?;
    p.attr_dict(&mut state.attrs)?;
    let stated = if p.at(Tok::Colon) { p.colon_types()? } else { Vec::new() };
    let ty = match (&stated[..], value.as_ref().and_then(Attr::as_bytes)) {
        ([ty], _) => ty.clone(),
        ([], Some(bytes)) => types::array(bytes.len() as u64, Type::i8()),
        ([], None) => {
            return Err(p.error(p.name_span(), "type can only be omitted for string globals"));
        }
        _ => return Err(p.error(p.name_span(), "expected zero or one type")),
    };
    state.attrs.set("global_type", Attr::of_type(ty));
    state.attrs.extend(value.map(|value| ("value", value)));
    state.regions.push(p.optional_region(&[])?);
    Ok(())
}

fn print_global(p: &mut Printer, op: OpRef) {
    print_prefix(p, op);
    print_flag(p, op, "constant", "constant");
    print_name(p, op);
    p.write("(");
    op.attr("value").into_iter().for_each(|value| p.attr(value));
    p.write(")");
    print_comdat(p, op);
    p.attr_dict(op.attrs(), &shown(&["global_type", "constant", "value", "thread_local_"]));
    if op.attr("value").and_then(Attr::as_bytes).is_none() {
        print_type_and_body(p, op, "global_type");
    }
}

fn print_type_and_body(p: &mut Printer, op: OpRef, slot: &str) {
    p.write(" : ");
    op.type_attr(slot).into_iter().for_each(|ty| p.ty(ty));
    print_function_body(p, op);
}

fn parse_alias(p: &mut Parser, state: &mut OpState) -> Checked {
    parse_prefix(p, state);
    parse_name(p, state)?;
    p.attr_dict(&mut state.attrs)?;
    state.attrs.set("alias_type", Attr::of_type(p.colon_type()?));
    state.regions.push(p.region(&[])?);
    Ok(())
}

fn print_alias(p: &mut Printer, op: OpRef) {
    print_prefix(p, op);
    print_name(p, op);
    p.attr_dict(op.attrs(), &shown(&["alias_type", "thread_local_"]));
    print_type_and_body(p, op, "alias_type");
}

fn parse_linkage(p: &mut Parser, args: &mut [ParsedArg]) -> Checked {
    let case = DIALECT.enumeration("Linkage").cases.iter().find(|case| p.eat_keyword(&case.0));
    args[0].attr = attrs::linkage(case.map_or("external", |case| &case.0));
    Ok(())
}

fn print_linkage(p: &mut Printer, _: &[PrintedArg]) {
    p.write(case_keyword(p.current_op(), "linkage").map_or("external", |case| case.1));
}

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("func").parse(parse_function).print(print_function);
    hooks.op("mlir.global").parse(parse_global).print(print_global);
    hooks.op("mlir.alias").parse(parse_alias).print(print_alias);
    hooks.directive("Linkage", parse_linkage, print_linkage);
}
