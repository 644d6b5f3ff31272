//! `alloc_tensor(%n) copy(%t) size_hint=%h : tensor<?xf32>`

use ir::parse::{Delimiter, Parser, Tok};
use ir::print::Printer;
use ir::spec::OPERAND_SEGMENTS;
use ir::{Checked, OpRef, OpState, Type};

pub(super) fn parse_alloc_tensor(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let sizes = parser.operands(Delimiter::Paren)?;
    let (mut copy, mut hint) = (Vec::new(), Vec::new());
    if parser.eat_keyword("copy") {
        parser.expect(Tok::LParen)?;
        copy.push(parser.operand()?);
        parser.expect(Tok::RParen)?;
    }
    if parser.eat_keyword("size_hint") {
        parser.expect(Tok::Equal)?;
        hint.push(parser.operand()?);
    }
    parser.attr_dict(&mut state.attrs)?;
    parser.expect(Tok::Colon)?;
    let (start, ty) = (parser.span(), parser.ty()?);
    if !ty.is_tensor() {
        return Err(parser.error(start, "invalid kind of type specified"));
    }
    parser.add_operands(state, &sizes, &Type::index());
    parser.add_operands(state, &copy, &ty);
    parser.add_operands(state, &hint, &Type::index());
    state.set_segments(&[sizes.len(), copy.len(), hint.len()]);
    state.result_types.push(ty);
    Ok(())
}

pub(super) fn print_alloc_tensor(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write("(");
    printer.values(op.group("dynamic_sizes"));
    printer.write(")");
    if let Some(copy) = op.optional_value("copy") {
        printer.write(" copy(");
        printer.value(copy);
        printer.write(")");
    }
    if let Some(hint) = op.optional_value("size_hint") {
        printer.write(" size_hint=");
        printer.value(hint);
    }
    printer.attr_dict(op.attrs(), &[OPERAND_SEGMENTS]);
    printer.write(" : ");
    printer.ty(op.result_type(0));
}
