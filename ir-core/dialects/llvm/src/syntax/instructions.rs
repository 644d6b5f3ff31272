//! The syntax of instructions other than calls.

use ir::parse::{Delimiter, Operand, Parser, Tok};
use ir::print::Printer;
use ir::spec::{Hooks, ParsedArg, PrintedArg};
use ir::{Attr, AttrKind, Checked, OpRef, OpState, Type};

use super::{parse_flag, print_flag, print_other_attrs};
use crate::attrs::count_of;
use crate::{DIALECT, DYNAMIC_INDEX, types};

fn parse_overflow(p: &mut Parser, args: &mut [ParsedArg]) -> Checked {
    if p.eat_keyword("overflow") {
        let flags = DIALECT.enumeration("IntegerOverflowFlags");
        p.expect(Tok::Less)?;
        args[0].attr = Some(flags.attr(p.enum_value(flags)?));
        p.expect(Tok::Greater)?;
    }
    Ok(())
}

fn print_overflow(p: &mut Printer, args: &[PrintedArg]) {
    if let Some(bits @ 1..) = args[0].attr.as_ref().and_then(count_of) {
        write!(p, " overflow<{}>", DIALECT.enumeration("IntegerOverflowFlags").text(bits));
    }
}

fn parse_predicate(p: &mut Parser, args: &mut [ParsedArg], enumeration: &str) -> Checked {
    let (span, cases) = (p.span(), DIALECT.enumeration(enumeration));
    let name = p.string()?;
    let Some(value) = cases.value(&name) else {
        return Err(
            p.error(span, format!("'{name}' is an incorrect value of the 'predicate' attribute"))
        );
    };
    args[0].attr = Some(cases.attr(value));
    Ok(())
}

fn print_predicate(p: &mut Printer, args: &[PrintedArg], enumeration: &str) {
    let keyword = args[0]
        .attr
        .as_ref()
        .and_then(|it| DIALECT.enumeration(enumeration).keyword(count_of(it)?));
    p.string(keyword.unwrap_or_default());
}

fn ints(argument: &ParsedArg) -> &[i64] {
    argument.attr.as_ref().and_then(Attr::as_ints).unwrap_or_default()
}

/// `MemberType(member, container, position)`
fn parse_member_type(p: &mut Parser, args: &mut [ParsedArg]) -> Checked {
    let container = args[1].types.first().cloned().unwrap_or_else(Type::unknown);
    let member =
        types::member(&container, ints(&args[2])).map_err(|problem| p.error(p.span(), problem))?;
    args[0].types.push(member);
    Ok(())
}

/// The type that the syntax of a shuffle implies for its result.
fn shuffled(operand: &Type, lanes: usize) -> Option<Type> {
    if operand.is_opaque() {
        return Some(Type::unknown());
    }
    (lanes > 0 && operand.is_vector() && operand.rank() == Some(1))
        .then(|| operand.with_shape(vec![lanes as i64]))
}

/// `ShuffleType(operand, result, mask)`
fn parse_shuffle_type(p: &mut Parser, args: &mut [ParsedArg]) -> Checked {
    let result = args[0].types.first().and_then(|ty| shuffled(ty, ints(&args[2]).len()));
    let result =
        result.ok_or_else(|| p.error(p.span(), "expected an LLVM compatible vector type"))?;
    args[1].types.push(result);
    Ok(())
}

/// Reads `^block(%a : i32)` into the arguments for successors, their operands and those' types.
fn parse_destination(p: &mut Parser, args: &mut [ParsedArg]) -> Checked {
    args[0].blocks.push(p.successor()?);
    let (operands, types) =
        if p.at(Tok::LParen) { parse_typed_operands(p)? } else { Default::default() };
    args[1].segments.push(operands.len());
    args[1].operands.extend(operands);
    args[2].types.extend(types);
    Ok(())
}

/// `(%a, %b : i32, f32)` or `()`.
pub(super) fn parse_typed_operands(p: &mut Parser) -> Checked<(Vec<Operand>, Vec<Type>)> {
    p.expect(Tok::LParen)?;
    if p.eat(Tok::RParen) {
        return Ok(Default::default());
    }
    let (span, operands, types) = (p.span(), p.operands(Delimiter::None)?, p.colon_types()?);
    if operands.len() != types.len() {
        let (found, wanted) = (operands.len(), types.len());
        return Err(p.error(
            span,
            format!(
                "number of operands and types do not match: got {found} operands and {wanted} types"
            ),
        ));
    }
    p.expect(Tok::RParen)?;
    Ok((operands, types))
}

/// Prints each successor with its operands, after what `label` writes for it.
fn print_destinations(
    p: &mut Printer,
    args: &[PrintedArg],
    mut label: impl FnMut(&mut Printer, usize),
) {
    p.write("[");
    let mut rest = args[1].values;
    for (index, (&block, &count)) in args[0].blocks.iter().zip(args[1].segments).enumerate() {
        p.write(if index > 0 { "," } else { "" });
        p.newline();
        label(p, index);
        let (values, later) = rest.split_at_checked(count as usize).unwrap_or((rest, &[]));
        p.successor_and_operands(block, values);
        rest = later;
    }
    p.newline();
    p.write("]");
}

/// `Cases(type, values, successors, operands, types)`
fn parse_cases(p: &mut Parser, args: &mut [ParsedArg]) -> Checked {
    let ty = args[0].types.first().filter(|ty| ty.is_integer()).cloned().unwrap_or_else(Type::i64);
    let width = ty.bit_width().unwrap_or(64);
    let values = p.list(Delimiter::Square, |p| {
        let value = p
            .optional_ap_int(width.max(64))?
            .ok_or_else(|| p.error(p.span(), "expected integer value"))?;
        p.expect(Tok::Colon)?;
        parse_destination(p, &mut args[2..])?;
        Ok(value.trunc(width))
    })?;
    if !values.is_empty() {
        let values =
            ir::attr::Dense::from_numbers(Type::vector(vec![values.len() as i64], ty), values);
        args[1].attr = values.map(|dense| Attr::new(AttrKind::Dense(dense)));
    }
    Ok(())
}

fn print_cases(p: &mut Printer, args: &[PrintedArg]) {
    let values = args[1].attr.as_ref().and_then(Attr::as_dense);
    print_destinations(p, &args[2..], |p, index| {
        if let Some(value) = values.and_then(|values| values.number(index)) {
            write!(p, "  {value}: ");
        }
    });
}

fn parse_alloca(p: &mut Parser, state: &mut OpState) -> Checked {
    parse_flag(p, state, "inalloca", "inalloca");
    let count = p.operand()?;
    p.expect_keyword("x")?;
    let element = p.ty()?;
    p.attr_dict(&mut state.attrs)?;
    p.expect(Tok::Colon)?;
    let (span, ty) = (p.span(), p.ty()?);
    match state.attrs.get("alignment").map(Attr::as_int) {
        Some(None) => return Err(p.error(p.name_span(), "expected integer alignment")),
        Some(Some(alignment)) if alignment.is_zero() => _ = state.attrs.remove("alignment"),
        _ => {}
    }
    let Some(([input], [result])) = ty.as_function() else {
        return Err(
            p.error(span, "expected trailing function type with one argument and one result")
        );
    };
    p.add_operands(state, &[count], input);
    state.attrs.set("elem_type", Attr::of_type(element));
    state.result_types.push(result.clone());
    Ok(())
}

fn print_element_type(p: &mut Printer, op: OpRef) {
    op.type_attr("elem_type").into_iter().for_each(|ty| p.ty(ty));
}

fn print_alloca(p: &mut Printer, op: OpRef) {
    print_flag(p, op, "inalloca", "inalloca");
    p.write(" ");
    p.value(op.operand(0));
    p.write(" x ");
    print_element_type(p, op);
    let elided = ["elem_type", "inalloca", "alignment"];
    p.attr_dict(op.attrs(), &elided[..if op.int("alignment") == Some(0) { 3 } else { 2 }]);
    print_signature(p, op);
}

/// ` : (operands) -> result`
fn print_signature(p: &mut Printer, op: OpRef) {
    p.write(" : (");
    p.value_types(op.operands());
    p.write(") -> ");
    p.ty(op.result_type(0));
}

fn parse_address(p: &mut Parser, state: &mut OpState) -> Checked {
    if p.at(Tok::Bare) {
        let flags = DIALECT.enumeration("GEPNoWrapFlags");
        state.attrs.set("noWrapFlags", flags.attr(p.enum_value(flags)?));
    }
    let (span, mut operands) = (p.span(), vec![p.operand()?]);
    let indices = p.list(Delimiter::Square, |p| match p.optional_ap_int(32)? {
        Some(index) => Ok(index.to_i64().unwrap_or(0) as i32),
        None => p.operand().map(|index| operands.push(index)).map(|()| DYNAMIC_INDEX),
    })?;
    p.attr_dict(&mut state.attrs)?;
    p.expect(Tok::Colon)?;
    let (type_span, ty) = (p.span(), p.ty()?);
    let Some((inputs, results)) = ty.as_function() else {
        return Err(p.error(type_span, "invalid kind of type specified"));
    };
    p.expect(Tok::Comma)?;
    state.attrs.set("elem_type", Attr::of_type(p.ty()?));
    state.attrs.set("rawConstantIndices", Attr::i32_array(&indices));
    state.result_types.extend(results.iter().cloned());
    p.add_typed_operands(state, &operands, inputs, span)
}

fn print_address(p: &mut Printer, op: OpRef) {
    if let Some(bits @ 1..) = op.int("noWrapFlags") {
        write!(p, " {}", DIALECT.enumeration("GEPNoWrapFlags").text(bits as u64));
    }
    p.write(" ");
    p.value(op.operand(0));
    p.write("[");
    let mut operands = op.operands().iter().skip(1);
    p.list(op.ints("rawConstantIndices"), |p, &index| match index == i64::from(DYNAMIC_INDEX) {
        true => operands.next().into_iter().for_each(|&operand| p.value(operand)),
        false => p.display(index),
    });
    p.write("]");
    p.attr_dict(op.attrs(), &["elem_type", "noWrapFlags", "rawConstantIndices"]);
    print_signature(p, op);
    p.write(", ");
    print_element_type(p, op);
}

fn parse_landing_pad(p: &mut Parser, state: &mut OpState) -> Checked {
    parse_flag(p, state, "cleanup", "cleanup");
    while p.eat(Tok::LParen) {
        if p.one_of(&["catch", "filter"]).is_none() {
            return Err(p.wrong_token("expected 'catch' or 'filter'"));
        }
        let (clause, ty) = (p.operand()?, p.colon_type()?);
        p.add_operands(state, &[clause], &ty);
        p.expect(Tok::RParen)?;
    }
    p.attr_dict(&mut state.attrs)?;
    state.result_types.push(p.colon_type()?);
    Ok(())
}

fn print_landing_pad(p: &mut Printer, op: OpRef) {
    print_flag(p, op, "cleanup", "cleanup");
    for &clause in op.operands() {
        let ty = op.body.ty(clause);
        p.write(if types::as_array(ty).is_some() { " (filter " } else { " (catch " });
        p.value(clause);
        p.write(" : ");
        p.ty(ty);
        p.write(")");
    }
    print_other_attrs(p, op, &["cleanup"]);
    p.write(" : ");
    p.ty(op.result_type(0));
}

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.directive("Overflow", parse_overflow, print_overflow);
    hooks.directive(
        "IntPredicate",
        |p, args| parse_predicate(p, args, "ICmpPredicate"),
        |p, args| print_predicate(p, args, "ICmpPredicate"),
    );
    hooks.directive(
        "FloatPredicate",
        |p, args| parse_predicate(p, args, "FCmpPredicate"),
        |p, args| print_predicate(p, args, "FCmpPredicate"),
    );
    hooks.directive("MemberType", parse_member_type, |_, _| {});
    hooks.directive("ShuffleType", parse_shuffle_type, |_, _| {});
    hooks.op("shufflevector").fits_syntax(|op| {
        shuffled(op.operand_type(0), op.ints("mask").len()).as_ref() == Some(op.result_type(0))
    });
    hooks.directive("Cases", parse_cases, print_cases);
    hooks.directive(
        "Destinations",
        |p, args| p.list(Delimiter::Square, |p| parse_destination(p, args)).map(drop),
        |p, args| print_destinations(p, args, |_, _| {}),
    );
    hooks.op("alloca").parse(parse_alloca).print(print_alloca);
    hooks.op("getelementptr").parse(parse_address).print(print_address);
    hooks.op("landingpad").parse(parse_landing_pad).print(print_landing_pad);
}
