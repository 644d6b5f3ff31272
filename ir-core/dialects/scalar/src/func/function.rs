//! The syntax and checks that all ops like `func.func` share.

use ir::interfaces::differ;
use ir::parse::{Parser, Signature};
use ir::print::{Printer, RegionStyle};
use ir::{Attr, Attrs, Checked, OpRef, OpState, Type, require};

/// The attributes that a function's header spells in its own way.
pub const HEADER_ATTRS: [&str; 5] =
    ["sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs"];

/// `private @name(%a: i32) -> i32 attributes {...} {...}`
pub fn parse_function(
    parser: &mut Parser<'_>,
    state: &mut OpState,
    may_be_variadic: bool,
    make_type: impl FnOnce(&Signature) -> Result<Type, String>,
) -> Checked {
    if let Some(visibility) = parser.one_of(&["public", "private", "nested"]) {
        state.attrs.set("sym_visibility", Attr::string(visibility));
    }
    state.attrs.set("sym_name", Attr::string(&parser.symbol_name()?));
    let start = parser.span();
    let signature = parser.signature(may_be_variadic)?;
    let unbuilt =
        |reason| parser.error(start, format!("failed to construct function type: {reason}"));
    state.attrs.set("function_type", Attr::of_type(make_type(&signature).map_err(unbuilt)?));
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

/// Reads the body, if there is one, into the op's next region.
pub fn parse_function_body(
    parser: &mut Parser<'_>,
    state: &mut OpState,
    signature: &Signature,
) -> Checked {
    let (start, has_body) = (parser.span(), parser.at(ir::parse::Tok::LBrace));
    let body = parser.optional_region(&signature.arguments)?;
    state.regions.push(body);
    if has_body && parser.body.entry_block(body).is_none() {
        parser.report_in_op(parser.error(start, "expected non-empty function body"));
    }
    Ok(())
}

/// Prints what [`parse_function`] reads, given the inputs, whether more may follow, and the results.
pub fn print_function(
    printer: &mut Printer<'_>,
    op: OpRef<'_>,
    signature: (&[Type], bool, &[Type]),
) {
    printer.write(" ");
    if let Some(visibility) = op.string("sym_visibility") {
        write!(printer, "{visibility} ");
    }
    printer.symbol_name(op.symbol_name().unwrap_or_default());
    printer.signature(op, Some(0), signature);
    printer.attr_dict_with_keyword(op.attrs(), &HEADER_ATTRS);
    print_function_body(printer, op);
}

pub fn print_function_body(printer: &mut Printer<'_>, op: OpRef<'_>) {
    if op.entry_block(0).is_some() {
        printer.write(" ");
        printer.region(op.region(0), RegionStyle::new(false, true));
    }
}

/// Checks the attributes of arguments and results, and the entry block against the signature.
pub fn verify_function(op: OpRef<'_>, inputs: &[Type], results: &[Type]) -> Checked {
    verify_dictionaries(op, "arg_attrs", "argument", inputs.len())?;
    verify_dictionaries(op, "res_attrs", "result", results.len())?;
    let Some(entry) = op.entry_block(0) else { return Ok(()) };
    let (arguments, count) = (op.body.arguments(entry), inputs.len());
    require!(
        op,
        arguments.len() == count,
        "entry block must have {count} arguments to match function signature"
    );
    for (index, (&argument, input)) in arguments.iter().zip(inputs).enumerate() {
        let found = op.body.ty(argument);
        require!(
            op,
            !differ(found, input),
            "type of entry block argument #{index}('{found}') must match the type of the corresponding argument in function signature('{input}')"
        );
    }
    Ok(())
}

fn verify_dictionaries(op: OpRef<'_>, attr: &str, noun: &str, count: usize) -> Checked {
    let Some(dictionaries) = op.attr(attr).and_then(Attr::as_array) else { return Ok(()) };
    let found = dictionaries.len();
    require!(
        op,
        found == count,
        "expects {noun} attribute array to have the same number of elements as the number of function {noun}s, got {found}, but expected {count}"
    );
    for (name, _) in dictionaries.iter().filter_map(Attr::as_dict).flat_map(Attrs::iter) {
        require!(op, name.contains('.'), "{noun}s may only have dialect attributes");
    }
    Ok(())
}
