//! The syntax and checks of `func.func`.

use ir::interfaces::{parse_function_body, print_function_body, verify_function};
use ir::parse::Parser;
use ir::print::Printer;
use ir::{Attr, Attrs, Checked, OpRef, OpState, Type};

/// The attributes that a function's header spells in its own way.
const HEADER_ATTRS: [&str; 5] =
    ["sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs"];

/// The input and result types of a `func.func`.
pub fn signature<'a>(op: OpRef<'a>) -> (&'a [Type], &'a [Type]) {
    op.type_attr("function_type").and_then(Type::as_function).unwrap_or_default()
}

/// `private @name(%a: i32) -> i32 attributes {...} {...}`
pub(super) fn parse(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    if let Some(visibility) = parser.one_of(&["public", "private", "nested"]) {
        state.attrs.set("sym_visibility", Attr::string(visibility));
    }
    state.attrs.set("sym_name", Attr::string(&parser.symbol_name()?));
    let signature = parser.signature(false)?;
    let ty = Type::function(signature.inputs(), signature.results.clone());
    state.attrs.set("function_type", Attr::of_type(ty));
    let (start, mut attrs) = (parser.span(), Attrs::new());
    parser.attr_dict_with_keyword(&mut attrs)?;
    if let Some(name) = HEADER_ATTRS[..3].iter().find(|name| attrs.contains(name)) {
        let rule = "is an inferred attribute and should not be specified in the explicit attribute dictionary";
        return Err(parser.error(start, format!("'{name}' {rule}")));
    }
    state.attrs.extend(attrs);
    signature.add_attrs_to(&mut state.attrs);
    parse_function_body(parser, state, &signature)
}

pub(super) fn print(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(" ");
    if let Some(visibility) = op.string("sym_visibility") {
        write!(printer, "{visibility} ");
    }
    printer.symbol_name(op.symbol_name().unwrap_or_default());
    let (inputs, results) = signature(op);
    printer.signature(op, Some(0), (inputs, false, results));
    printer.attr_dict_with_keyword(op.attrs(), &HEADER_ATTRS);
    print_function_body(printer, op);
}

pub(super) fn verify(op: OpRef<'_>) -> Checked {
    if op.entry_block(0).is_none() && op.string("sym_visibility").is_none_or(|it| it == "public") {
        let error = op.error("symbol declaration cannot have public visibility");
        return Err(error.help("a function without a body must be marked `private`"));
    }
    let (inputs, results) = signature(op);
    verify_function(op, inputs, results)
}
