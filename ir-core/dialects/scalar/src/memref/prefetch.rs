//! What `memref.prefetch` and `affine.prefetch` write after the element that they name.

use crate::syntax::attr_of_kind;
use ir::parse::{Parser, Tok};
use ir::print::Printer;
use ir::{Attr, Checked, OpRef, OpState, Type};

/// `, read, locality<3>, data {...}`
pub(crate) fn parse_hints(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    parser.expect(Tok::Comma)?;
    let direction = parser.keyword()?;
    parser.expect(Tok::Comma)?;
    parser.expect_keyword("locality")?;
    parser.expect(Tok::Less)?;
    let locality = attr_of_kind(parser, Some(&Type::i32()), |attr| attr.as_int().is_some())?;
    parser.expect(Tok::Greater)?;
    parser.expect(Tok::Comma)?;
    let cache = parser.keyword()?;
    parser.attr_dict(&mut state.attrs)?;
    if !matches!(direction, "read" | "write") {
        return Err(parser.error(parser.name_span(), "rw specifier has to be 'read' or 'write'"));
    }
    if !matches!(cache, "data" | "instr") {
        return Err(parser.error(parser.name_span(), "cache type has to be 'data' or 'instr'"));
    }
    state.attrs.set("localityHint", locality);
    state.attrs.set("isWrite", Attr::bool(direction == "write"));
    state.attrs.set("isDataCache", Attr::bool(cache == "data"));
    Ok(())
}

/// Prints the hints, the attributes that are not `shown` already, and the type.
pub(crate) fn print_hints(printer: &mut Printer<'_>, op: OpRef<'_>, shown: &[&str]) {
    let is_set = |name| op.attr(name).and_then(Attr::as_bool) == Some(true);
    let direction = if is_set("isWrite") { "write" } else { "read" };
    let cache = if is_set("isDataCache") { "data" } else { "instr" };
    write!(printer, ", {direction}, locality<{}>, {cache}", op.int("localityHint").unwrap_or(0));
    printer.attr_dict(op.attrs(), &[shown, &["localityHint", "isWrite", "isDataCache"]].concat());
    printer.write(" : ");
    printer.ty(op.operand_type(0));
}
