//! Pieces of custom syntax that several dialects share.

use ir::parse::Parser;
use ir::print::Printer;
use ir::{Attr, Checked, OpRef, Span, Type, ValueId};

/// A type of the builtin `kind` that `accepts` tells. Another is an error at `span`.
pub fn type_of_kind(
    parser: &mut Parser<'_>,
    span: Span,
    kind: &str,
    accepts: fn(&Type) -> bool,
) -> Checked<Type> {
    let ty = parser.ty()?;
    if accepts(&ty) {
        return Ok(ty);
    }
    let message =
        format!("invalid kind of type specified: expected builtin.{kind}, but found '{ty}'");
    Err(parser.error(span, message))
}

pub(crate) fn ranked_memref_type(parser: &mut Parser<'_>, span: Span) -> Checked<Type> {
    type_of_kind(parser, span, "memref", |ty| ty.is_memref() && ty.rank().is_some())
}

/// An attribute of the kind that `accepts` tells.
pub(crate) fn attr_of_kind(
    parser: &mut Parser<'_>,
    ty: Option<&Type>,
    accepts: impl Fn(&Attr) -> bool,
) -> Checked<Attr> {
    let span = parser.span();
    let attr = parser.attr_of(ty)?;
    if accepts(&attr) {
        Ok(attr)
    } else {
        Err(parser.error(span, "invalid kind of attribute specified"))
    }
}

/// `<opening>%argument = %operand, ...)`, unless there are none.
pub(crate) fn print_assignments(
    printer: &mut Printer<'_>,
    opening: &str,
    arguments: &[ValueId],
    operands: &[ValueId],
) {
    if !operands.is_empty() {
        printer.write(opening);
        printer.list(arguments.iter().zip(operands), |printer, (&argument, &operand)| {
            printer.value(argument);
            printer.write(" = ");
            printer.value(operand);
        });
        printer.write(")");
    }
}

/// ` -> (types)`, unless the op has no results.
pub(crate) fn print_results(printer: &mut Printer<'_>, op: OpRef<'_>) {
    if !op.results().is_empty() {
        printer.write(" -> (");
        printer.value_types(op.results());
        printer.write(")");
    }
}
