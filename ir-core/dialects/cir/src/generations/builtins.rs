//! `cir.va_start`, and the builtins that copy or fill memory.

use super::FILL;
use crate::syntax::Line;
use crate::syntax::values::{DESTINATION, SOURCE};
use ir::parse::{Parser, Tok};
use ir::print::Printer;
use ir::{Checked, Hooks, OpRef, OpState};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("Start").parse(parse_start).print(|p, op| {
        Line::new(p, op).form(if op.operands().len() == 2 { " %0 %1" } else { " %0" }).dict();
        p.write(" : ");
        p.value_types(op.operands());
    });
    hooks.op("Bulk").parse(parse_bulk).print(print_bulk);
    hooks.op("libc.memmove").fits_syntax(|op| op.operand_type(0) == op.operand_type(1));
}

/// `%list %last : P, T`, where the last named argument may be left out.
fn parse_start(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let (span, mut operands) = (p.span(), vec![p.operand()?]);
    operands.extend(p.optional_operand()?);
    p.attr_dict(&mut state.attrs)?;
    let types = p.colon_types()?;
    p.add_typed_operands(state, &operands, &types, span)
}

/// `%n bytes from %src to %dst : I, P -> P`, `… : P, I` for a move, or `%n bytes at %dst to %byte : P, B, I`
fn parse_bulk(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let length = p.operand()?;
    p.expect_keyword("bytes")?;
    let is_at = p.eat_keyword("at");
    if !is_at {
        p.expect_keyword("from")?;
    }
    let first = p.operand()?;
    SOURCE.parse(p, state)?;
    p.eat_keyword("set");
    p.expect_keyword("to")?;
    let second = p.operand()?;
    DESTINATION.parse_with_dict(p, state)?;
    let (span, mut types) = (p.span(), p.colon_types()?);
    let mut operands = [second, first, length];
    if state.spec.name == "cir.libc.memset" {
        FILL.note(p, !is_at);
        operands.swap(0, 1);
    } else if state.spec.name == "cir.libc.memcpy" {
        p.expect(Tok::Arrow)?;
        types.push(p.ty()?);
        types.reverse();
    } else if let Some(pointer) = types.first().cloned() {
        types.insert(0, pointer);
    }
    p.add_typed_operands(state, &operands, &types, span)
}

fn print_bulk(p: &mut Printer<'_>, op: OpRef<'_>) {
    let forms = match op.name() {
        "cir.libc.memset" if !FILL.is_old(p) => [" %2 bytes at %0", " to %1", " : T0, T1, T2"],
        "cir.libc.memset" => [" %2 bytes from %0", " set to %1", " : T0, T1, T2"],
        "cir.libc.memcpy" => [" %2 bytes from %1", " to %0", " : T2, T1 -> T0"],
        _ => [" %2 bytes from %1", " to %0", " : T0, T2"],
    };
    Line::new(p, op).form(forms[0]).clauses(&SOURCE).form(forms[1]).clauses(&DESTINATION).dict();
    Line::new(p, op).form(forms[2]);
}
