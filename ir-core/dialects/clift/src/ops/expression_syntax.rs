//! The syntax of expressions, which leaves out the types that follow from the others.

use ir::parse::{Delimiter, Operand, Parser, Tok};
use ir::print::Printer;
use ir::spec::{Hooks, ParsedArg, PrintedArg};
use ir::{Body, Checked, OpRef, OpState, Type, ValueId};

use super::expressions::complete;
use super::has_unknown_type;
use crate::types::shape::{self, Shape, equivalent, unqualified};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.directive("Types", parse_types, print_types);
    hooks.directive("OperandTypes", parse_operand_types, print_operand_types);
    hooks.directive("PointerTypes", parse_pointer_types, |printer, args| {
        print_tuple(printer, &args[1..])
    });
    hooks.directive("TernaryTypes", parse_ternary_types, |printer, args| {
        print_tuple(printer, &args[..if args[1].types == args[2].types { 2 } else { 3 }]);
    });
    hooks.op("call").parse(parse_call).print(print_call).fits_syntax(implies_result);
    hooks.op("aggregate").parse(parse_aggregate).print(print_aggregate);
    hooks.op("offset").fits_syntax(implies_result);
}

/// Beside a type that is not understood, nothing has checked that the result's type follows from the others.
fn implies_result(op: OpRef<'_>) -> bool {
    !has_unknown_type(op) || op.result_type(0).is_unknown()
}

/// `T` for both operands, or `(T, U)`.
fn parse_operand_types(parser: &mut Parser<'_>, args: &mut [ParsedArg]) -> Checked {
    let is_pair = parser.eat(Tok::LParen);
    args[0].types = vec![parser.ty()?];
    args[1].types = args[0].types.clone();
    if is_pair {
        parser.expect(Tok::Comma)?;
        args[1].types = vec![parser.ty()?];
        parser.expect(Tok::RParen)?;
    }
    Ok(())
}

fn print_operand_types(printer: &mut Printer<'_>, args: &[PrintedArg<'_>]) {
    if args[0].types == args[1].types {
        printer.types(&args[0].types)
    } else {
        print_tuple(printer, args)
    }
}

fn print_tuple(printer: &mut Printer<'_>, args: &[PrintedArg<'_>]) {
    printer.write("(");
    printer.types(args.iter().flat_map(|arg| &arg.types));
    printer.write(")");
}

fn common_type(lhs: &Type, rhs: &Type) -> Option<Type> {
    match lhs.has_opaque() || rhs.has_opaque() {
        true => Some(Type::unknown()),
        false => equivalent(lhs, rhs).then(|| unqualified(lhs)),
    }
}

/// The operand types, and `-> R` unless the result has their common type.
fn parse_types(parser: &mut Parser<'_>, args: &mut [ParsedArg]) -> Checked {
    parse_operand_types(parser, &mut args[1..])?;
    let result = if parser.eat(Tok::Arrow) {
        Some(parser.ty()?)
    } else {
        common_type(&args[1].types[0], &args[2].types[0])
    };
    let missing = || {
        parser.error(parser.span_from(parser.name_span()), "expected arrow followed by result type")
    };
    args[0].types = vec![result.ok_or_else(missing)?];
    Ok(())
}

fn print_types(printer: &mut Printer<'_>, args: &[PrintedArg<'_>]) {
    print_operand_types(printer, &args[1..]);
    if common_type(&args[1].types[0], &args[2].types[0]).as_slice() != args[0].types {
        printer.write(" -> ");
        printer.types(&args[0].types);
    }
}

/// `(T, U)`, of which one is the pointer and gives the result's type.
fn parse_pointer_types(parser: &mut Parser<'_>, args: &mut [ParsedArg]) -> Checked {
    let start = parser.span();
    if !parser.at(Tok::LParen) {
        parser.expect(Tok::LParen)?;
    }
    parse_operand_types(parser, &mut args[1..])?;
    let (lhs, rhs) = (&args[1].types[0], &args[2].types[0]);
    args[0].types = vec![match (shape::pointer(lhs), shape::pointer(rhs)) {
        (Some(_), None) => unqualified(lhs),
        (None, Some(_)) => unqualified(rhs),
        _ if lhs.has_opaque() || rhs.has_opaque() => Type::unknown(),
        _ => {
            return Err(parser.error(parser.span_from(start), "Expected exactly one pointer type."));
        }
    }];
    Ok(())
}

/// `(C, T)` or `(C, T, U)`.
fn parse_ternary_types(parser: &mut Parser<'_>, args: &mut [ParsedArg]) -> Checked {
    parser.expect(Tok::LParen)?;
    args[0].types = vec![parser.ty()?];
    parser.expect(Tok::Comma)?;
    args[1].types = vec![parser.ty()?];
    args[2].types = if parser.eat(Tok::Comma) { vec![parser.ty()?] } else { args[1].types.clone() };
    parser.expect(Tok::RParen)
}

type Arguments = Vec<(Operand, Option<Type>)>;

/// `(%a, %b : T)`, then the attributes and a colon.
fn parse_arguments(parser: &mut Parser<'_>, state: &mut OpState) -> Checked<Arguments> {
    let arguments = parser.list(Delimiter::Paren, |parser| {
        Ok((parser.operand()?, parser.eat(Tok::Colon).then(|| parser.ty()).transpose()?))
    })?;
    parser.attr_dict(&mut state.attrs)?;
    parser.expect(Tok::Colon).map(|()| arguments)
}

/// The type that argument `index` has, unless another is written, in a call or an aggregate of type `whole`.
fn implied_type(body: &Body, whole: &Type, index: usize) -> Option<Type> {
    match shape::callee(whole).map_or_else(|| complete(body, whole), Shape::Defined) {
        Shape::Array { element, .. } => Some(unqualified(element)),
        Shape::Defined(defined) => defined.type_at(index).map(unqualified),
        _ => None,
    }
}

fn resolve_arguments(
    parser: &mut Parser<'_>,
    state: &mut OpState,
    arguments: Arguments,
    whole: &Type,
) {
    for (index, (operand, written)) in arguments.into_iter().enumerate() {
        // An argument too many keeps its own type, so that the verifier can say what is wrong.
        let own = || operand.known_value().map(|value| parser.body.ty(value).clone());
        let ty = written.or_else(|| implied_type(&parser.body, whole, index)).or_else(own);
        state.operands.push(parser.resolve(operand, &ty.unwrap_or_else(Type::unknown)));
    }
}

fn print_arguments(printer: &mut Printer<'_>, op: OpRef<'_>, arguments: &[ValueId], whole: &Type) {
    printer.write("(");
    printer.list(arguments.iter().enumerate(), |printer, (index, &value)| {
        printer.value(value);
        if implied_type(op.body, whole, index).as_ref() != Some(op.body.ty(value)) {
            printer.write(" : ");
            printer.ty(op.body.ty(value));
        }
    });
    printer.write(")");
    printer.attr_dict(op.attrs(), &[]);
    printer.write(" : ");
    printer.ty(whole);
}

fn parse_call(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let callee = parser.operand()?;
    let arguments = parse_arguments(parser, state)?;
    let start = parser.span();
    let ty = parser.ty()?;
    let result = shape::callee(&ty).and_then(|function| function.base()).map(unqualified);
    let result = result.or_else(|| ty.has_opaque().then(Type::unknown));
    let message = "expected Clift function or pointer-to-function type";
    state.result_types.push(result.ok_or_else(|| parser.error(parser.span_from(start), message))?);
    state.operands.push(parser.resolve(callee, &ty));
    resolve_arguments(parser, state, arguments, &ty);
    Ok(())
}

fn print_call(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(" ");
    printer.value(op.operand(0));
    print_arguments(printer, op, op.group("arguments"), op.operand_type(0));
}

fn parse_aggregate(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let arguments = parse_arguments(parser, state)?;
    let ty = parser.ty()?;
    resolve_arguments(parser, state, arguments, &ty);
    state.result_types.push(ty);
    Ok(())
}

fn print_aggregate(printer: &mut Printer<'_>, op: OpRef<'_>) {
    print_arguments(printer, op, op.operands(), op.result_type(0));
}
