//! Structured ops that may leave out a `cir.yield`, and branches with lists of targets.

use super::attrs::integer;
use super::clauses::{Clause, Clauses, Form};
use super::{Line, typed_operand};
use crate::control::{add_cases, add_targets, case_values, new_state};
use crate::{constants, types};
use ir::parse::{Delimiter, Parser, Tok};
use ir::print::{Printer, RegionStyle};
use ir::spec::OPERAND_SEGMENTS;
use ir::{Checked, Hooks, InsertPoint, OpRef, OpState, Trait};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("scope").parse(parse_scope).print(|p, op| {
        print_region(p, op, 0, " ");
        Line::new(p, op).form(if op.results().is_empty() { "" } else { " : R" }).dict();
    });
    hooks.op("if").parse(parse_if).print(|p, op| {
        Line::new(p, op).form(" %0");
        print_region(p, op, 0, " ");
        if op.entry_block(1).is_some() {
            print_region(p, op, 1, " else ");
        }
        Line::new(p, op).dict();
    });
    hooks.op("ternary").parse(parse_ternary).print(|p, op| {
        Line::new(p, op).form("(%0");
        print_region(p, op, 0, ", true ");
        print_region(p, op, 1, ", false ");
        let form = if op.results().is_empty() { ") : (T0) -> ()" } else { ") : (T0) -> R" };
        Line::new(p, op).form(form).dict();
    });
    hooks.op("switch.flat").parse(parse_flat_switch).print(print_flat_switch);
    hooks.op("indirect_br").parse(parse_indirect).print(print_indirect);
}

/// Whether an op that is not modelled, or could not be read, looks like a terminator.
fn may_end_block(op: OpRef<'_>) -> bool {
    let declared = op.foreign().and_then(|foreign| foreign.declared);
    (op.dialect_name() != "cir" && op.results().is_empty())
        || declared.is_some_and(|spec| spec.has(Trait::Terminator))
        || matches!(
            op.name(),
            "cir.resume" | "cir.resume.flat" | "cir.co_return" | "cir.eh.terminate"
        )
}

/// Reads a region, if `is_present`, and ends it with a `cir.yield` where that was left out.
pub(super) fn parse_region(p: &mut Parser<'_>, state: &mut OpState, is_present: bool) -> Checked {
    if !is_present {
        state.regions.push(p.body.new_region());
        return Ok(());
    }
    let region = p.region(&[])?;
    state.regions.push(region);
    let block = p.body.last_block(region).unwrap_or_else(|| p.body.append_block(region));
    let is_only = p.body.only_block(region).is_some();
    let is_ended = p.body.last_op(block).map(|op| p.body.op(op)).is_some_and(|last| {
        last.has(Trait::Terminator)
            || (last.might_have(Trait::Terminator) && (!is_only || may_end_block(last)))
    });
    if !is_ended {
        if !is_only {
            p.report_in_op(p.error(p.name_span(), "multi-block region must not omit terminator"));
        }
        let terminator = p.body.create_op(new_state("yield", &state.origin));
        p.body.insert_op(terminator, InsertPoint::end(block));
    }
    Ok(())
}

pub(super) fn print_region(p: &mut Printer<'_>, op: OpRef<'_>, index: usize, before: &str) {
    let last = op.body.only_block(op.region(index)).and_then(|block| op.body.terminator(block));
    let is_implied = last.is_some_and(|last| last.is("cir.yield") && last.operands().is_empty());
    p.write(before);
    p.region(op.region(index), RegionStyle::new(false, !is_implied));
}

fn parse_scope(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    parse_region(p, state, true)?;
    if p.eat(Tok::Colon) {
        state.result_types.push(p.ty()?);
    }
    p.attr_dict(&mut state.attrs)
}

fn parse_if(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let condition = p.operand()?;
    p.add_operands(state, &[condition], &types::boolean());
    parse_region(p, state, true)?;
    let has_else = p.eat_keyword("else");
    parse_region(p, state, has_else)?;
    p.attr_dict(&mut state.attrs)
}

fn parse_ternary(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    p.expect(Tok::LParen)?;
    let condition = p.operand()?;
    for arm in ["true", "false"] {
        p.expect(Tok::Comma)?;
        p.expect_keyword(arm)?;
        parse_region(p, state, true)?;
    }
    p.expect(Tok::RParen)?;
    p.expect(Tok::Colon)?;
    let (span, ty) = (p.span(), p.function_type()?);
    let (inputs, results) = ty.as_function().unwrap_or_default();
    p.add_typed_operands(state, &[condition], inputs, span)?;
    state.result_types.extend(results.iter().cloned());
    p.attr_dict(&mut state.attrs)
}

fn parse_flat_switch(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let ty = typed_operand(p, state)?;
    p.expect(Tok::Comma)?;
    let default = p.successor_and_operands()?;
    let cases = p.list(Delimiter::Square, |p| {
        let value = constants::int(integer(p, &ty)?, &ty);
        p.expect(Tok::Colon)?;
        Ok((value, p.successor_and_operands()?))
    })?;
    add_cases(state, default, cases);
    p.attr_dict(&mut state.attrs)
}

/// Prints the successors from `first` on in brackets, one on each line after its label.
fn print_targets(p: &mut Printer<'_>, op: OpRef<'_>, first: usize, sizes: &str, labels: &[String]) {
    let mut rest = op.operand_group(op.spec.operands.len() - 1);
    p.write(" [");
    for (index, (&block, &count)) in op.successors()[first..].iter().zip(op.ints(sizes)).enumerate()
    {
        p.write(if index > 0 { "," } else { "" });
        p.newline();
        write!(p, "  {}", labels.get(index).map_or("", String::as_str));
        p.successor_and_operands(block, rest.split_off(..count as usize).unwrap_or_default());
    }
    p.newline();
    p.write("]");
}

fn print_flat_switch(p: &mut Printer<'_>, op: OpRef<'_>) {
    Line::new(p, op).form(" %0 : T0, ");
    p.successor_and_operands(op.successors()[0], op.group("defaultOperands"));
    let is_signed = types::as_int(op.operand_type(0)).is_some_and(|it| it.is_signed);
    let values = case_values(op).iter().filter_map(constants::as_int);
    let labels = Vec::from_iter(values.map(|value| format!("{}: ", value.to_decimal(is_signed))));
    print_targets(p, op, 1, "case_operand_segments", &labels);
    p.attr_dict(op.attrs(), &["case_values", "case_operand_segments", OPERAND_SEGMENTS]);
}

const POISON: Clauses = Clauses::closed(&[Clause("poison", "poison", Form::Flag)]);

fn parse_indirect(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let address = p.operand()?;
    POISON.parse(p, state)?;
    let ty = p.colon_type()?;
    p.add_operands(state, &[address], &ty);
    p.expect(Tok::Comma)?;
    add_targets(
        state,
        p.list(Delimiter::Square, Parser::successor_and_operands)?,
        "operand_segments",
    );
    p.attr_dict(&mut state.attrs)
}

fn print_indirect(p: &mut Printer<'_>, op: OpRef<'_>) {
    Line::new(p, op).form(" %0").clauses(&POISON).form(" : T0,");
    print_targets(p, op, 0, "operand_segments", &[]);
    p.attr_dict(op.attrs(), &["poison", "operand_segments"]);
}
