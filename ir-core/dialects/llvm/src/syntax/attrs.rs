//! The syntax of the attributes that a format cannot describe.

use ir::parse::{Delimiter, Parser, Tok};
use ir::print::Printer;
use ir::spec::Hooks;
use ir::{Attr, Checked, Instance};

use super::types::parse_count;
use crate::DIALECT;
use crate::attrs::count_of;

fn parse_range(p: &mut Parser) -> Checked<Vec<Attr>> {
    p.expect(Tok::Less)?;
    let (span, ty) = (p.span(), p.ty()?);
    let Some(width) = ty.bit_width().filter(|_| ty.is_integer()) else {
        return Err(p.error(span, "invalid kind of type specified"));
    };
    let mut bound = || {
        p.expect(Tok::Comma)?;
        let value =
            p.optional_ap_int(width)?.ok_or_else(|| p.error(p.span(), "expected integer value"))?;
        Checked::Ok(Attr::ap_int(value, ir::Type::int(width)))
    };
    let bounds = vec![bound()?, bound()?];
    p.expect(Tok::Greater)?;
    Ok(bounds)
}

fn print_range(p: &mut Printer, range: &Instance) {
    if let (Some(lower), Some(upper)) = (range.params[0].as_int(), range.params[1].as_int()) {
        write!(p, "<i{}, {lower}, {upper}>", lower.width());
    }
}

/// `DW_OP_name` or `DW_OP_name(arguments)`.
fn parse_operation(p: &mut Parser) -> Checked<Vec<Attr>> {
    let (span, opcode) = (p.span(), p.keyword()?);
    if !opcode.starts_with("DW_OP_") {
        return Err(p.error(
            span,
            format!("invalid debug info debug info operation encoding name: {opcode}"),
        ));
    }
    let argument = |p: &mut Parser| match p.spelling() {
        name if name.starts_with("DW_ATE_") => p.keyword().map(Attr::string),
        _ => parse_count(p),
    };
    let arguments =
        if p.at(Tok::LParen) { p.list(Delimiter::Paren, argument)? } else { Vec::new() };
    Ok(vec![Attr::string(opcode), Attr::array(arguments)])
}

fn print_operation(p: &mut Printer, operation: &Instance) {
    p.write(operation.params[0].as_str().unwrap_or_default());
    if let Some(arguments @ [_, ..]) = operation.params[1].as_array() {
        p.write("(");
        p.list(arguments, |p, argument| match count_of(argument) {
            Some(number) => p.display(number),
            None => p.write(argument.as_str().unwrap_or_default()),
        });
        p.write(")");
    }
}

fn parse_expression(p: &mut Parser) -> Checked<Vec<Attr>> {
    p.expect(Tok::Less)?;
    let operation =
        |p: &mut Parser| Ok(DIALECT.make_attr("di_expression_elem", parse_operation(p)?));
    let operations =
        if p.at(Tok::LSquare) { p.list(Delimiter::Square, operation)? } else { Vec::new() };
    p.expect(Tok::Greater)?;
    Ok(vec![Attr::array(operations)])
}

fn print_expression(p: &mut Printer, expression: &Instance) {
    let Some(operations @ [_, ..]) = expression.params[0].as_array() else { return p.write("<>") };
    p.write("<[");
    p.list(operations.iter().filter_map(Attr::instance), print_operation);
    p.write("]>");
}

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.attr("constant_range").parse(parse_range).print(print_range);
    hooks.attr("di_expression").parse(parse_expression).print(print_expression);
    hooks.attr("di_expression_elem").parse(parse_operation).print(|p, operation| {
        p.write(" ");
        print_operation(p, operation);
    });
}
