//! Ops whose syntax has changed.

use super::{
    ALLOCA, BINARY, CALL, CAST, COMPARE, DIFFERENCE, ELEMENT, LABEL_ADDRESS, STRIDE, UNARY,
};
use crate::syntax::clauses::{self, Clause, Clauses, Form};
use crate::syntax::{Line, kind, typed_operand, values};
use crate::types;
use ir::parse::{Delimiter, Parser, Tok};
use ir::print::Printer;
use ir::{Attr, AttrKind, Checked, Hooks, OpRef, OpState, Type};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("cast").parse(parse_cast).print(print_cast);
    hooks.op("cmp").parse(parse_compare).print(print_compare);
    hooks.op("binop").print(print_with_kind).parse(|p, state| {
        BINARY.note(p, true);
        parse_with_kind(p, state, None)
    });
    hooks.op("unary").print(print_with_kind).parse(|p, state| {
        UNARY.note(p, true);
        parse_with_kind(p, state, Some(Tok::Comma))
    });
    hooks.op("Binary").parse(|p, state| {
        BINARY.note(p, false);
        values::parse_uniform(p, state)
    });
    hooks.op("Unary").parse(|p, state| {
        UNARY.note(p, false);
        values::parse_uniform(p, state)
    });
    hooks.op("OlderBits").parse(parse_older_bits).print(|p, op| {
        Line::new(p, op).form("(%0 : T0)").clauses(&ZERO).form(" : R").dict();
    });
    hooks.op("alloca").parse(parse_alloca).print(print_alloca);
    hooks.op("ptr_stride").parse(parse_stride).print(print_stride);
    hooks.op("ptr_diff").parse(parse_difference).print(print_difference);
    hooks.op("get_element").parse(parse_element).print(print_element);
    hooks.op("call").parse(parse_call).print(print_call);
    hooks.op("block_address").parse(parse_label_address).print(print_label_address);
}

fn kind_of(op: OpRef<'_>) -> &'static str {
    op.enum_case("kind").unwrap_or_default()
}

/// `(kind, %v : T), U` or `kind %v : T -> U`
fn parse_cast(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let is_old = p.eat(Tok::LParen);
    kind(p, state)?;
    if CAST.note(p, is_old) {
        p.expect(Tok::Comma)?;
        typed_operand(p, state)?;
        p.expect(Tok::RParen)?;
    } else {
        typed_operand(p, state)?;
    }
    p.expect(if is_old { Tok::Comma } else { Tok::Arrow })?;
    state.result_types.push(p.ty()?);
    clauses::NONE.parse_with_dict(p, state)
}

fn print_cast(p: &mut Printer<'_>, op: OpRef<'_>) {
    let form = if CAST.is_old(p) { "(K, %0 : T0), R" } else { " K %0 : T0 -> R" };
    Line::new(p, op).form(form).clauses(&clauses::NONE).dict();
}

/// `(kind, %a, %b) nsw : T`, with a result type after `separator`.
fn parse_with_kind(p: &mut Parser<'_>, state: &mut OpState, separator: Option<Tok>) -> Checked {
    p.expect(Tok::LParen)?;
    kind(p, state)?;
    p.expect(Tok::Comma)?;
    let operands = p.operands(Delimiter::None)?;
    p.expect(Tok::RParen)?;
    values::OVERFLOW.parse(p, state)?;
    let ty = p.colon_type()?;
    p.add_operands(state, &operands, &ty);
    let result = separator.map(|token| p.expect(token).and_then(|()| p.ty())).transpose()?;
    state.result_types.push(result.unwrap_or(ty));
    clauses::NONE.parse_with_dict(p, state)
}

fn print_with_kind(p: &mut Printer<'_>, op: OpRef<'_>) {
    write!(p, "({}, ", kind_of(op));
    p.values(op.operands());
    let types = if op.is("cir.binop") { " : T0" } else { " : T0, R" };
    let line = Line::new(p, op).form(")").clauses(&values::OVERFLOW).form(types);
    line.clauses(&clauses::NONE).hide("kind").dict();
}

/// `(kind, %a, %b) : T, !cir.bool` or `kind %a, %b : T`
fn parse_compare(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    if COMPARE.note(p, p.at(Tok::LParen)) {
        return parse_with_kind(p, state, Some(Tok::Comma));
    }
    kind(p, state)?;
    let operands = p.operands(Delimiter::None)?;
    let ty = p.colon_type()?;
    p.add_operands(state, &operands, &ty);
    state.result_types.push(types::boolean());
    clauses::NONE.parse_with_dict(p, state)
}

fn print_compare(p: &mut Printer<'_>, op: OpRef<'_>) {
    if COMPARE.is_old(p) {
        return print_with_kind(p, op);
    }
    Line::new(p, op).form(" K %0, %1 : T0").clauses(&clauses::NONE).dict();
}

const ZERO: Clauses =
    Clauses::closed(&[Clause("", "poison_zero", Form::Choice(&["poison_zero", "zero_poison"]))]);

/// `(%x : T) : U`
fn parse_older_bits(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    p.expect(Tok::LParen)?;
    typed_operand(p, state)?;
    p.expect(Tok::RParen)?;
    ZERO.parse(p, state)?;
    state.result_types.push(p.colon_type()?);
    p.attr_dict(&mut state.attrs)
}

const VARIABLE_FLAGS: [Clause; 3] = [
    Clause("init", "init", Form::Flag),
    Clause("const", "constant", Form::Flag),
    Clause("cleanup_dest_slot", "cleanup_dest_slot", Form::Flag),
];
const VARIABLE: Clauses = Clauses::leading(&VARIABLE_FLAGS);
const ALIGNED: Clauses = Clauses::closed(&[clauses::ALIGN]);
const ANNOTATED: Clauses = Clauses::trailing(&[clauses::ANNOTATIONS]);

/// `T, P, %n : I, ["x", init]` or `"x" align(4) size(%n) init : P`
fn parse_alloca(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let (allocated, pointer);
    if ALLOCA.note(p, !p.at(Tok::String)) {
        allocated = p.ty()?;
        p.expect(Tok::Comma)?;
        pointer = p.ty()?;
        p.expect(Tok::Comma)?;
        if p.at(Tok::Percent) {
            typed_operand(p, state)?;
            p.expect(Tok::Comma)?;
        }
        p.expect(Tok::LSquare)?;
        state.attrs.set("name", Attr::string(&p.string()?));
        while p.eat(Tok::Comma) {
            VARIABLE.parse(p, state)?;
        }
        p.expect(Tok::RSquare)?;
    } else {
        state.attrs.set("name", Attr::string(&p.string()?));
        ALIGNED.parse(p, state)?;
        Clauses::closed(&VARIABLE_FLAGS).parse(p, state)?;
        if p.eat_keyword("size") {
            p.expect(Tok::LParen)?;
            let count = p.operand()?;
            let usual = || types::int(types::Int { is_signed: false, width: 64 });
            let ty = count.known_value().map_or_else(usual, |value| p.body.ty(value).clone());
            p.add_operands(state, &[count], &ty);
            p.expect(Tok::RParen)?;
        }
        VARIABLE.parse(p, state)?;
        pointer = p.colon_type()?;
        allocated = types::pointee(&pointer).cloned().unwrap_or_else(Type::none);
    }
    state.attrs.set("allocaType", Attr::of_type(allocated));
    state.result_types.push(pointer);
    ANNOTATED.parse_with_dict(p, state)
}

fn print_alloca(p: &mut Printer<'_>, op: OpRef<'_>) {
    let (name, is_sized) = (op.string("name").unwrap_or_default(), !op.operands().is_empty());
    p.write(" ");
    let line = if ALLOCA.is_old(p) {
        op.attr("allocaType").into_iter().for_each(|ty| p.attr(ty));
        Line::new(p, op).form(if is_sized { ", R, %0 : T0, [" } else { ", R, [" });
        p.string(name);
        Line::new(p, op).clauses_after(&VARIABLE, ", ").form("]")
    } else {
        p.string(name);
        let line = Line::new(p, op).clauses(&ALIGNED).form(if is_sized { " size(%0)" } else { "" });
        line.clauses(&VARIABLE).form(" : R")
    };
    line.clauses(&ANNOTATED).hide("name").hide("allocaType").dict();
}

/// `: (T, U) -> R`, for operands that were read.
fn functional_type(
    p: &mut Parser<'_>,
    state: &mut OpState,
    uses: &[ir::parse::Operand],
) -> Checked {
    p.expect(Tok::Colon)?;
    let start = p.span();
    let signature = p.signature(false)?;
    p.add_typed_operands(state, uses, &signature.inputs(), start)?;
    signature.add_attrs_to(&mut state.attrs);
    state.result_types.extend(signature.results);
    Ok(())
}

const BOUNDS: Clauses = Clauses::leading(&[Clause("inbounds", "inbounds", Form::Flag)]);

/// `(%p : P, %i : I), P` or `%p, %i : (P, I) -> P`
fn parse_stride(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let is_old = p.eat(Tok::LParen);
    if STRIDE.note(p, is_old) {
        p.list(Delimiter::None, |p| typed_operand(p, state))?;
        p.expect(Tok::RParen)?;
        p.expect(Tok::Comma)?;
        state.result_types.push(p.ty()?);
    } else {
        BOUNDS.parse(p, state)?;
        let operands = p.operands(Delimiter::None)?;
        functional_type(p, state, &operands)?;
    }
    p.attr_dict(&mut state.attrs)
}

fn print_stride(p: &mut Printer<'_>, op: OpRef<'_>) {
    if STRIDE.is_old(p) {
        return Line::new(p, op).form("(%0 : T0, %1 : T1), R").dict();
    }
    Line::new(p, op).clauses(&BOUNDS).form(" %0, %1 : (T0, T1) -> R").dict();
}

/// `(%a, %b) : P -> I` or `%a, %b : P -> I`
fn parse_difference(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let is_old = DIFFERENCE.note(p, p.at(Tok::LParen));
    let operands = p.operands(if is_old { Delimiter::Paren } else { Delimiter::None })?;
    let ty = p.colon_type()?;
    p.add_operands(state, &operands, &ty);
    p.expect(Tok::Arrow)?;
    state.result_types.push(p.ty()?);
    p.attr_dict(&mut state.attrs)
}

fn print_difference(p: &mut Printer<'_>, op: OpRef<'_>) {
    let form = if DIFFERENCE.is_old(p) { "(%0, %1) : T0 -> R" } else { " %0, %1 : T0 -> R" };
    Line::new(p, op).form(form).dict();
}

/// `%p[%i] : (P, I) -> Q` or `%p[%i : I] : P -> Q`
fn parse_element(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let base = p.operand()?;
    p.expect(Tok::LSquare)?;
    let index = p.operand()?;
    let is_old = p.eat(Tok::RSquare);
    if ELEMENT.note(p, is_old) {
        functional_type(p, state, &[base, index])?;
    } else {
        let index_type = p.colon_type()?;
        p.expect(Tok::RSquare)?;
        p.attr_dict(&mut state.attrs)?;
        let base_type = p.colon_type()?;
        p.add_operands(state, &[base], &base_type);
        p.add_operands(state, &[index], &index_type);
        p.expect(Tok::Arrow)?;
        state.result_types.push(p.ty()?);
    }
    p.attr_dict(&mut state.attrs)
}

fn print_element(p: &mut Printer<'_>, op: OpRef<'_>) {
    let is_old = ELEMENT.is_old(p);
    let form = if is_old { " %0[%1] : (T0, T1) -> R" } else { " %0[%1 : T1] : T0 -> R" };
    Line::new(p, op).form(form).dict();
}

const CALL_PREFIX: Clauses = Clauses::closed(&[Clause("exception", "exception", Form::Flag)]);
const CALL_FLAGS: Clauses = Clauses::trailing(&[
    Clause("musttail", "musttail", Form::Flag),
    Clause("nothrow", "nothrow", Form::Flag),
    clauses::CONVENTION,
    clauses::SIDE_EFFECT,
    clauses::EXTRA,
]);

/// `@f(%a) : (T) -> R`, whose flags follow the type or else the arguments.
fn parse_call(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    CALL_PREFIX.parse(p, state)?;
    let mut operands = Vec::from_iter(p.optional_operand()?);
    if operands.is_empty() {
        state.attrs.set("callee", p.symbol_ref()?);
    }
    operands.extend(p.operands(Delimiter::Paren)?);
    if CALL_FLAGS.parse(p, state)? {
        CALL.note(p, false);
    }
    p.attr_dict(&mut state.attrs)?;
    functional_type(p, state, &operands)?;
    if CALL_FLAGS.parse(p, state)? {
        CALL.note(p, true);
    }
    Ok(())
}

fn print_call(p: &mut Printer<'_>, op: OpRef<'_>) {
    let (is_old, callee) = (CALL.is_old(p), op.attr("callee"));
    Line::new(p, op).clauses(&CALL_PREFIX).form(if callee.is_some() { " " } else { " %0" });
    callee.into_iter().for_each(|callee| p.attr(callee));
    p.write("(");
    p.values(op.operands().get(usize::from(callee.is_none())..).unwrap_or_default());
    let line = Line::new(p, op).form(")").hide("callee").hide("arg_attrs").hide("res_attrs");
    let line = line.hide_clauses(&CALL_PREFIX);
    if is_old { line.hide_clauses(&CALL_FLAGS) } else { line.clauses(&CALL_FLAGS) }.dict();
    p.write(" : ");
    p.signature(op, None, (&op.operand_types(), false, &op.result_types()));
    let line = Line::new(p, op).form(if op.results().is_empty() { " -> ()" } else { "" });
    if is_old {
        line.clauses(&CALL_FLAGS);
    }
}

/// `<@f, "label"> -> P` or `<@f, "label"> : P`
fn parse_label_address(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let entry = crate::DIALECT.param_entry(false, "block_addr_info");
    let spec = entry.and_then(|entry| entry.spec()).expect("the attribute is declared");
    let info = p.instance_body(spec, p.span())?;
    state.attrs.set("block_addr_info", Attr::new(AttrKind::Dialect(info)));
    let is_old = p.eat(Tok::Arrow);
    state.result_types.push(if LABEL_ADDRESS.note(p, is_old) { p.ty()? } else { p.colon_type()? });
    p.attr_dict(&mut state.attrs)
}

fn print_label_address(p: &mut Printer<'_>, op: OpRef<'_>) {
    p.write(" ");
    op.attr("block_addr_info").into_iter().for_each(|info| p.stripped_attr(info));
    let form = if LABEL_ADDRESS.is_old(p) { " -> R" } else { " : R" };
    Line::new(p, op).form(form).hide("block_addr_info").dict();
}
