//! The syntax that a format cannot express, and the names of results.

use dialects_scalar::memref::name_after_op;
use ir::parse::{Delimiter, Operand, Parser, Tok};
use ir::print::Printer;
use ir::spec::Hooks;
use ir::{Checked, OpRef, OpState, Span, Type};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("from_elements").parse(parse_from_elements).print(print_from_elements);
    for op in
        ["cast", "concat", "dim", "from_elements", "gather", "rank", "reshape", "scatter", "splat"]
    {
        hooks.op(op).names(name_after_op);
    }
    hooks.op("extract").names(|op, name| name(op.result(0), "extracted"));
    hooks.op("insert").names(|op, name| name(op.result(0), "inserted"));
    hooks.op("generate").names(|op, name| name(op.result(0), "generated"));
    hooks.op("collapse_shape").names(|op, name| name(op.result(0), "collapsed"));
    hooks.op("expand_shape").names(|op, name| name(op.result(0), "expanded"));
    hooks.op("extract_slice").names(|op, name| name(op.result(0), "extracted_slice"));
    hooks.op("insert_slice").names(|op, name| name(op.result(0), "inserted_slice"));
    hooks.op("pad").names(|op, name| name(op.result(0), "padded"));
}

fn parse_from_elements(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let start = parser.span();
    let elements = parser.operands(Delimiter::None)?;
    parser.attr_dict(&mut state.attrs)?;
    parser.expect(Tok::Colon)?;
    let (type_start, ty) = (parser.span(), parser.ty()?);
    if !ty.is_tensor() || ty.rank().is_none() {
        let message =
            format!("invalid kind of type specified: expected builtin.tensor, but found '{ty}'");
        return Err(parser.error(type_start, message));
    }
    let Some(count) = ty.element_count() else {
        let message =
            format!("'result' must be statically shaped tensor of any type values, but got '{ty}'");
        return Err(parser.error(parser.name_span(), message));
    };
    add_elements(parser, state, (start, &elements), ty, count)
}

/// Ends the parsing of an op that builds a `ty` from `count` elements, whose list begins at `start`.
pub(crate) fn add_elements(
    parser: &mut Parser<'_>,
    state: &mut OpState,
    (start, elements): (Span, &[Operand]),
    ty: Type,
    count: i64,
) -> Checked {
    if count != elements.len() as i64 {
        let found = elements.len();
        let message = format!(
            "number of operands and types do not match: got {found} operands and {count} types"
        );
        return Err(parser.error(start, message));
    }
    parser.add_operands(state, elements, ty.element_or_self());
    state.result_types.push(ty);
    Ok(())
}

pub(crate) fn print_from_elements(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(" ");
    printer.values(op.operands());
    printer.attr_dict(op.attrs(), &[]);
    printer.write(" : ");
    printer.ty(op.result_type(0));
}
