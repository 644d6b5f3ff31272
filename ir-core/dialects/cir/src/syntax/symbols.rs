//! `cir.func` and `cir.global`.

use super::Line;
use super::clauses::{ANNOTATIONS, CONVENTION, Clause, Clauses, EXTRA, Form, SIDE_EFFECT};
use super::control::{parse_region, print_region};
use crate::DIALECT;
use crate::types::{Function, as_function};
use ir::interfaces::{parse_function_body, print_function_body};
use ir::parse::{Parser, Tok};
use ir::print::Printer;
use ir::{Attr, Checked, Hooks, OpRef, OpState};

const LINKAGES: &[&str] = &[
    "external",
    "available_externally",
    "linkonce",
    "linkonce_odr",
    "weak",
    "weak_odr",
    "appending",
    "internal",
    "cir_private",
    "extern_weak",
    "common",
];
const LINKAGE: Clause = Clause("", "linkage", Form::Choice(LINKAGES));
const COMDAT: Clause = Clause("comdat", "comdat", Form::Flag);
const LOCAL: Clause = Clause("", "dso_local", Form::Choice(&["dso_local", "dsolocal"]));
const EXPOSURE: Clause = Clause("", "global_visibility", Form::Choice(&["hidden", "protected"]));
const ALIAS: Clause = Clause("alias", "aliasee", Form::Attr);

const BEFORE_FUNCTION: Clauses = Clauses::leading(&[
    Clause("builtin", "builtin", Form::Flag),
    Clause("coroutine", "coroutine", Form::Flag),
    Clause("", "inline_kind", Form::Choice(&["no_inline", "always_inline", "inline_hint"])),
    Clause("optnone", "opt_none", Form::Flag),
    Clause("lambda", "lambda", Form::Flag),
    Clause("no_proto", "no_proto", Form::Flag),
    COMDAT,
    LINKAGE,
    Clause("", "sym_visibility", Form::Choice(&["public", "private", "nested"])),
    EXPOSURE,
    LOCAL,
]);
const AFTER_FUNCTION: Clauses = Clauses::trailing(&[
    ALIAS,
    ANNOTATIONS,
    CONVENTION,
    Clause("global_ctor", "global_ctor_priority", Form::Number),
    Clause("global_dtor", "global_dtor_priority", Form::Number),
    Clause("inline", "inline", Form::Word),
    SIDE_EFFECT,
    EXTRA,
]);
const BEFORE_GLOBAL: Clauses = Clauses::leading(&[
    EXPOSURE,
    Clause("constant", "constant", Form::Flag),
    LINKAGE,
    COMDAT,
    Clause(
        "",
        "tls_model",
        Form::Choice(&["tls_dyn", "tls_local_dyn", "tls_init_exec", "tls_local_exec"]),
    ),
    LOCAL,
]);
const GLOBAL_ALIAS: Clauses = Clauses::closed(&[ALIAS]);
const AFTER_GLOBAL: Clauses = Clauses::trailing(&[ANNOTATIONS]);

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("func").parse(parse_function).print(print_function);
    hooks.op("global").parse(parse_global).print(print_global);
}

fn parse_function(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    BEFORE_FUNCTION.parse(p, state)?;
    if state.attrs.get("linkage").and_then(Attr::as_str) == Some("external") {
        state.attrs.remove("linkage");
    }
    state.attrs.set("sym_name", Attr::string(&p.symbol_name()?));
    let (start, signature) = (p.span(), p.signature(true)?);
    if signature.results.len() > 1 {
        return Err(p.error(start, "functions with multiple return types are not supported"));
    }
    let (inputs, result) = (signature.inputs(), signature.results.first().cloned());
    let function = Function { inputs, result, is_variadic: signature.is_variadic };
    let ty = DIALECT.make_type("func", function.into_params());
    state.attrs.set("function_type", Attr::of_type(ty));
    signature.add_attrs_to(&mut state.attrs);
    AFTER_FUNCTION.parse(p, state)?;
    p.attr_dict_with_keyword(&mut state.attrs)?;
    AFTER_FUNCTION.parse(p, state)?;
    parse_function_body(p, state, &signature)
}

fn print_function(p: &mut Printer<'_>, op: OpRef<'_>) {
    Line::new(p, op).clauses(&BEFORE_FUNCTION).form(" ");
    p.symbol_name(op.symbol_name().unwrap_or_default());
    if let Some(Function { inputs, result, is_variadic }) =
        op.type_attr("function_type").and_then(as_function)
    {
        p.signature(op, Some(0), (&inputs, is_variadic, result.as_slice()));
    }
    let line = Line::new(p, op).clauses(&AFTER_FUNCTION).hide_clauses(&BEFORE_FUNCTION);
    let line = line.hide("sym_name").hide("function_type").hide("arg_attrs").hide("res_attrs");
    line.dict_with_keyword();
    print_function_body(p, op);
}

fn parse_global(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    if let Some(visibility) = p.optional_string() {
        state.attrs.set("sym_visibility", Attr::string(&visibility));
    }
    BEFORE_GLOBAL.parse(p, state)?;
    if !state.attrs.contains("linkage") {
        let rule = "expected string or keyword containing one of the following enum values";
        let cases = LINKAGES.join(", ");
        return Err(p.error(p.span(), format!("{rule} for attribute 'linkage' [{cases}]")));
    }
    state.attrs.set("sym_name", Attr::string(&p.symbol_name()?));
    GLOBAL_ALIAS.parse(p, state)?;
    let is_defined = p.eat(Tok::Equal);
    let value = (is_defined && !p.at_keyword("ctor")).then(|| p.attr()).transpose()?;
    let has_constructor = is_defined && p.eat_keyword("ctor");
    let ty = match value.as_ref().and_then(Attr::ty).filter(|ty| !ty.is_none() && !has_constructor)
    {
        Some(ty) => ty.clone(),
        None => p.colon_type()?,
    };
    state.attrs.set("sym_type", Attr::of_type(ty));
    state.attrs.extend(value.map(|value| ("initial_value", value)));
    parse_region(p, state, has_constructor)?;
    let has_destructor = p.eat_keyword("dtor");
    parse_region(p, state, has_destructor)?;
    AFTER_GLOBAL.parse_with_dict(p, state)
}

fn print_global(p: &mut Printer<'_>, op: OpRef<'_>) {
    if let Some(visibility) = op.string("sym_visibility") {
        p.write(" ");
        p.string(visibility);
    }
    Line::new(p, op).clauses(&BEFORE_GLOBAL).form(" ");
    p.symbol_name(op.symbol_name().unwrap_or_default());
    Line::new(p, op).clauses(&GLOBAL_ALIAS);
    let (value, has_constructor) = (op.attr("initial_value"), op.entry_block(0).is_some());
    p.write(if value.is_some() || has_constructor { " =" } else { "" });
    if let Some(value) = value {
        p.write(" ");
        p.attr(value);
    }
    if has_constructor || value.and_then(Attr::ty).is_none() {
        p.write(if has_constructor { " ctor : " } else { " : " });
        op.attr("sym_type").into_iter().for_each(|ty| p.attr(ty));
    }
    for (index, before) in [(0, " "), (1, " dtor ")] {
        if op.entry_block(index).is_some() {
            print_region(p, op, index, before);
        }
    }
    let line = Line::new(p, op).clauses(&AFTER_GLOBAL).hide_clauses(&BEFORE_GLOBAL);
    let line = line.hide_clauses(&GLOBAL_ALIAS).hide("sym_name").hide("sym_type");
    line.hide("sym_visibility").hide("initial_value").dict();
}
