//! Ops that compute values or access memory.

use super::clauses::{self, ALIGN, Clause, Clauses, Form, VOLATILE};
use super::{Line, typed_operand};
use ir::parse::{Delimiter, Parser, Tok};
use ir::print::Printer;
use ir::{Attr, Checked, Hooks, OpRef, OpState};

pub(crate) const OVERFLOW: Clauses = Clauses::leading(&[
    Clause("nsw", "no_signed_wrap", Form::Flag),
    Clause("nuw", "no_unsigned_wrap", Form::Flag),
    Clause("sat", "saturated", Form::Flag),
    Clause("", "direction", Form::Choice(&["left", "right"])),
]);
const POISON: Clauses = Clauses::closed(&[
    Clause("poison_zero", "poison_zero", Form::Flag),
    Clause("min_is_poison", "min_is_poison", Form::Flag),
]);
const ACCESS: Clauses = Clauses::leading(&[
    Clause("deref", "isDeref", Form::Flag),
    VOLATILE,
    Clause("nontemporal", "is_nontemporal", Form::Flag),
    ALIGN,
    Clause("syncscope", "sync_scope", Form::Word),
    Clause("atomic", "mem_order", Form::Word),
]);
const ALIASING: Clauses = Clauses::trailing(&[Clause("tbaa", "tbaa", Form::Attr)]);

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("Uniform").parse(parse_uniform).print(|p, op| {
        let operands = if op.operands().len() == 2 { " %0, %1" } else { " %0" };
        let line = Line::new(p, op).clauses(&OVERFLOW).form(operands).clauses(&POISON);
        line.form(" : R").clauses(&clauses::NONE).dict();
    });
    hooks.op("const").parse(parse_constant).print(|p, op| {
        p.write(" ");
        op.attr("value").into_iter().for_each(|value| p.attr(value));
        p.attr_dict(op.attrs(), &["value"]);
    });
    hooks.op("load").parse(parse_load).print(|p, op| {
        Line::new(p, op).clauses(&ACCESS).form(" %0 : T0, R").clauses(&ALIASING).dict();
    });
    hooks.op("store").parse(parse_store).print(|p, op| {
        Line::new(p, op).clauses(&ACCESS).form(" %0, %1 : T0, T1").clauses(&ALIASING).dict();
    });
    hooks.op("copy").parse(parse_copy).print(print_copy);
    hooks.op("shift").parse(parse_shift).print(|p, op| {
        p.write(if op.attr("isShiftleft").is_some() { "(left, " } else { "(right, " });
        let line = Line::new(p, op).form("%0 : T0, %1 : T1)").clauses(&OVERFLOW);
        line.form(" -> R").hide("isShiftleft").dict();
    });
    for name in ["get_bitfield", "set_bitfield"] {
        hooks.op(name).parse(parse_bitfield).print(print_bitfield);
    }
}

/// `nsw %a, %b : T`, for operands and a result of one type.
pub(crate) fn parse_uniform(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    OVERFLOW.parse(p, state)?;
    let operands = p.operands(Delimiter::None)?;
    POISON.parse(p, state)?;
    let ty = if p.eat(Tok::Arrow) { p.ty()? } else { p.colon_type()? };
    p.add_operands(state, &operands, &ty);
    state.result_types.push(ty);
    clauses::NONE.parse_with_dict(p, state)
}

fn parse_constant(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let (span, value) = (p.span(), p.attr()?);
    let ty = value.ty().filter(|ty| !ty.is_none()).cloned();
    let ty = ty.or_else(|| value.has_opaque().then(ir::Type::unknown));
    state.result_types.push(ty.ok_or_else(|| p.error(span, "expected an attribute with a type"))?);
    state.attrs.set("value", value);
    p.attr_dict(&mut state.attrs)
}

fn parse_load(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    ACCESS.parse(p, state)?;
    typed_operand(p, state)?;
    p.expect(Tok::Comma)?;
    state.result_types.push(p.ty()?);
    ALIASING.parse_with_dict(p, state)
}

fn parse_store(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    ACCESS.parse(p, state)?;
    let (span, operands) = (p.span(), p.operands(Delimiter::None)?);
    p.attr_dict(&mut state.attrs)?;
    let types = p.colon_types()?;
    p.add_typed_operands(state, &operands, &types, span)?;
    ALIASING.parse_with_dict(p, state)
}

pub(crate) const SOURCE: Clauses =
    Clauses::closed(&[Clause("align", "src_alignment", Form::Number)]);
pub(crate) const DESTINATION: Clauses =
    Clauses::leading(&[Clause("align", "dst_alignment", Form::Number), VOLATILE]);

/// `%src to %dst : P`
fn parse_copy(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let source = p.operand()?;
    SOURCE.parse(p, state)?;
    p.expect_keyword("to")?;
    let destination = p.operand()?;
    DESTINATION.parse_with_dict(p, state)?;
    let ty = p.colon_type()?;
    p.add_operands(state, &[destination, source], &ty);
    ALIASING.parse_with_dict(p, state)
}

fn print_copy(p: &mut Printer<'_>, op: OpRef<'_>) {
    let line = Line::new(p, op).form(" %1").clauses(&SOURCE).form(" to %0").clauses(&DESTINATION);
    line.form(" : T0").clauses(&ALIASING).dict();
}

/// `(left, %a : T, %n : U) -> T`
fn parse_shift(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    p.expect(Tok::LParen)?;
    if p.eat_keyword("left") {
        state.attrs.set("isShiftleft", Attr::unit());
    } else {
        p.expect_keyword("right")?;
    }
    typed_operands(p, state)?;
    OVERFLOW.parse(p, state)?;
    p.expect(Tok::Arrow)?;
    state.result_types.push(p.ty()?);
    p.attr_dict(&mut state.attrs)
}

/// `, %a : T, %b : U)`
fn typed_operands(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    while p.eat(Tok::Comma) {
        typed_operand(p, state)?;
    }
    p.expect(Tok::RParen)
}

const BITFIELD: Clauses = Clauses::closed(&[ALIGN]);

/// `align(4) (#info, %p : P, %v : T) {is_volatile} -> T`
fn parse_bitfield(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    BITFIELD.parse(p, state)?;
    p.expect(Tok::LParen)?;
    state.attrs.set("bitfield_info", p.attr()?);
    typed_operands(p, state)?;
    p.attr_dict(&mut state.attrs)?;
    p.expect(Tok::Arrow)?;
    state.result_types.push(p.ty()?);
    Ok(())
}

fn print_bitfield(p: &mut Printer<'_>, op: OpRef<'_>) {
    let open = if op.attr("alignment").is_some() { " (" } else { "(" };
    Line::new(p, op).clauses(&BITFIELD).form(open);
    op.attr("bitfield_info").into_iter().for_each(|info| p.attr(info));
    let operands = if op.operands().len() == 2 { ", %0 : T0, %1 : T1)" } else { ", %0 : T0)" };
    Line::new(p, op).form(operands).hide_clauses(&BITFIELD).hide("bitfield_info").dict();
    Line::new(p, op).form(" -> R");
}
