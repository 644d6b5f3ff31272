//! The syntax and checks that the functions of all dialects share.

use super::differ;
use crate::parse::{Parser, Signature, Tok};
use crate::print::{Printer, RegionStyle};
use crate::{Attr, Attrs, Checked, OpRef, OpState, Type, require};

/// Reads the body, if there is one, into the op's next region.
pub fn parse_function_body(
    parser: &mut Parser<'_>,
    state: &mut OpState,
    signature: &Signature,
) -> Checked {
    let (start, has_body) = (parser.span(), parser.at(Tok::LBrace));
    let body = parser.optional_region(&signature.arguments)?;
    state.regions.push(body);
    if has_body && parser.body.entry_block(body).is_none() {
        parser.report_in_op(parser.error(start, "expected non-empty function body"));
    }
    Ok(())
}

/// Prints the first region, if it has a block.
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
