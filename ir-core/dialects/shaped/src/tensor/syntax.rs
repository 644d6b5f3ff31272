//! The syntax that a format cannot express, and the names of results.

use dialects_scalar::memref::name_after_op;
use dialects_scalar::syntax::type_of_kind;
use ir::parse::{Delimiter, Parser, Tok};
use ir::print::Printer;
use ir::spec::Hooks;
use ir::{Checked, OpRef, OpState, Type};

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

/// `%a, %b : T`, for a tensor or a vector.
pub(crate) fn parse_from_elements(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let start = parser.span();
    let elements = parser.operands(Delimiter::None)?;
    parser.attr_dict(&mut state.attrs)?;
    parser.expect(Tok::Colon)?;
    let (ty, rule) = if state.spec.name == "vector.from_elements" {
        (
            type_of_kind(parser, parser.span(), "vector", Type::is_vector)?,
            "'dest' must be fixed-length vector",
        )
    } else {
        let is_ranked = |ty: &Type| ty.is_tensor() && ty.rank().is_some();
        (
            type_of_kind(parser, parser.span(), "tensor", is_ranked)?,
            "'result' must be statically shaped tensor",
        )
    };
    let Some(count) = ty.element_count().filter(|_| !ty.is_scalable()) else {
        let message = format!("{rule} of any type values, but got '{ty}'");
        return Err(parser.error(parser.name_span(), message));
    };
    if count != elements.len() as i64 {
        let found = elements.len();
        let message = format!(
            "number of operands and types do not match: got {found} operands and {count} types"
        );
        return Err(parser.error(start, message));
    }
    parser.add_operands(state, &elements, ty.element_or_self());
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
