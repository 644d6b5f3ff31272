//! The syntax of functions, locals, loops and switches.

use ir::parse::{Argument, Parser, Tok};
use ir::print::{Printer, RegionStyle};
use ir::spec::Hooks;
use ir::{Attr, Checked, OpRef, OpState, RegionId, Type};

use super::labels;
use crate::DIALECT;
use crate::types::{DefinedKind, shape};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("func").parse(parse_function).print(print_function);
    hooks.op("local").parse(parse_local).print(print_local);
    hooks.op("switch").parse(parse_switch).print(print_switch);
    hooks.op("for").parse(parse_for).print(print_for);
    hooks
        .op("while")
        .parse(|parser, state| parse_loop(parser, state, ["cond", "body"]))
        .print(|printer, op| print_loop(printer, op, ["cond", "body"]));
    hooks
        .op("do_while")
        .parse(|parser, state| parse_loop(parser, state, ["body", "cond"]))
        .print(|printer, op| print_loop(printer, op, ["body", "cond"]));
}

fn parse_function(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    state.attrs.set("sym_name", Attr::string(&parser.symbol_name()?));
    parser.expect(Tok::Less)?;
    let start = parser.span();
    let ty = parser.ty()?;
    if shape::defined(&ty, DefinedKind::Function).is_none() && !ty.has_opaque() {
        return Err(parser.error(
            parser.span_from(start),
            "expected Clift function or pointer-to-function type.",
        ));
    }
    state.attrs.set("function_type", Attr::of_type(ty));
    parser.expect(Tok::Greater)?;
    let start = parser.span();
    let signature = parser.signature(false)?;
    if signature.results.len() > 1 {
        return Err(parser.error(parser.span_from(start), "expected no more than one result"));
    }
    signature.add_attrs_to(&mut state.attrs);
    parser.attr_dict_with_keyword(&mut state.attrs)?;
    let are_named = signature.arguments.first().is_some_and(Argument::is_named);
    state.regions.push(parser.optional_region(if are_named {
        &signature.arguments
    } else {
        &[]
    })?);
    Ok(())
}

fn print_function(printer: &mut Printer<'_>, op: OpRef<'_>) {
    let Some(ty) = op.type_attr("function_type") else { return };
    printer.write(" ");
    printer.symbol_name(op.symbol_name().unwrap_or_default());
    printer.write("<");
    printer.ty(ty);
    printer.write(">");
    let function = shape::callee(ty);
    let inputs: Vec<Type> = match function {
        Some(function) => function.types().cloned().collect(),
        // A type of an unknown dialect does not tell them.
        None => op.body.types(op.region_arguments(0)),
    };
    let result = function.and_then(|function| function.base()).cloned();
    printer.signature(op, Some(0), (&inputs, false, result.as_slice()));
    printer.attr_dict_with_keyword(
        op.attrs(),
        &["sym_name", "function_type", "arg_attrs", "res_attrs"],
    );
    if op.entry_block(0).is_some() {
        printer.write(" ");
        // Without its label, an empty body would read back as none.
        printer.region(
            op.region(0),
            RegionStyle { empty_block: inputs.is_empty(), ..RegionStyle::new(false, true) },
        );
    }
}

/// `{...}`, or `(%variable) {...}` where the variable has type `variable`.
fn parse_region_of(parser: &mut Parser<'_>, variable: Option<&Type>) -> Checked<RegionId> {
    if !parser.eat(Tok::LParen) {
        return parser.region(&[]);
    }
    let mut argument = parser.argument(false, false)?;
    parser.expect(Tok::RParen)?;
    let message = "Region operand requires specifying the type of the variable declared in the init \
                   region of this operation.";
    argument.ty = variable.ok_or_else(|| parser.error(argument.span, message))?.clone();
    parser.region(&[argument])
}

/// ` lead (%variable) {...}`
fn print_region(printer: &mut Printer<'_>, op: OpRef<'_>, lead: &str, region: usize) {
    write!(printer, " {lead} ");
    if let [variable] = op.region_arguments(region) {
        printer.write("(");
        printer.value(*variable);
        printer.write(") ");
    }
    printer.region(op.region(region), RegionStyle::new(false, true));
}

fn parse_local(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let ty = parser.colon_type()?;
    state.result_types.push(ty.clone());
    state.regions.push(if parser.eat(Tok::Equal) {
        parse_region_of(parser, Some(&ty))?
    } else {
        parser.body.new_region()
    });
    parser.attr_dict_with_keyword(&mut state.attrs)
}

fn print_local(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(" : ");
    printer.ty(op.result_type(0));
    if op.entry_block(0).is_some() {
        print_region(printer, op, "=", 0);
    }
    printer.attr_dict_with_keyword(op.attrs(), &[]);
}

fn parse_switch(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    state.regions.push(parser.region(&[])?);
    let mut values = Vec::new();
    while parser.eat_keyword("case") {
        values.push(parser.i64()?);
        state.regions.push(parser.region(&[])?);
    }
    let default =
        if parser.eat_keyword("default") { parser.region(&[])? } else { parser.body.new_region() };
    state.regions.insert(1, default);
    state.attrs.set("case_values", Attr::i64_array(&values));
    parser.attr_dict_with_keyword(&mut state.attrs)?;
    parser.attr_dict(&mut state.attrs)
}

fn print_switch(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(" ");
    printer.region(op.region(0), RegionStyle::FULL);
    for (index, value) in op.ints("case_values").iter().enumerate() {
        print_region(printer, op, &format!("case {}", value.cast_unsigned()), index + 2);
    }
    if op.entry_block(1).is_some() {
        print_region(printer, op, "default", 1);
    }
    printer.attr_dict(op.attrs(), &["case_values"]);
}

fn parse_labels(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let mut found = Vec::new();
    for role in labels::ROLES {
        if parser.eat_keyword(role) {
            let label = parser.operand()?;
            found.push((role, parser.resolve(label, &DIALECT.make_type("label", Vec::new()))));
        }
    }
    state.operands.extend(found.iter().map(|(_, label)| *label));
    state.attrs.set("label_mask", labels::mask_attr(&found));
    Ok(())
}

fn print_labels(printer: &mut Printer<'_>, op: OpRef<'_>) {
    for (role, label) in labels::of_loop(op) {
        write!(printer, " {role} ");
        printer.value(label);
    }
}

fn parse_loop(parser: &mut Parser<'_>, state: &mut OpState, keywords: [&str; 2]) -> Checked {
    parse_labels(parser, state)?;
    for keyword in keywords {
        parser.expect_keyword(keyword)?;
        state.regions.push(parser.region(&[])?);
    }
    parser.attr_dict_with_keyword(&mut state.attrs)
}

fn print_loop(printer: &mut Printer<'_>, op: OpRef<'_>, keywords: [&str; 2]) {
    print_labels(printer, op);
    for (region, keyword) in keywords.into_iter().enumerate() {
        print_region(printer, op, keyword, region);
    }
    printer.attr_dict_with_keyword(op.attrs(), &["label_mask"]);
}

fn parse_for(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    parse_labels(parser, state)?;
    let has_initializer = parser.eat_keyword("init");
    let variable = (has_initializer && parser.eat(Tok::Colon)).then(|| parser.ty()).transpose()?;
    state.regions.push(if has_initializer {
        parser.region(&[])?
    } else {
        parser.body.new_region()
    });
    for keyword in ["cond", "next"] {
        let is_written = parser.eat_keyword(keyword);
        state.regions.push(if is_written {
            parse_region_of(parser, variable.as_ref())?
        } else {
            parser.body.new_region()
        });
    }
    parser.expect_keyword("body")?;
    state.regions.push(parse_region_of(parser, variable.as_ref())?);
    parser.attr_dict_with_keyword(&mut state.attrs)
}

fn print_for(printer: &mut Printer<'_>, op: OpRef<'_>) {
    print_labels(printer, op);
    if op.entry_block(0).is_some() {
        printer.write(" init ");
        if let Some(&variable) = (1..4).find_map(|region| op.region_arguments(region).first()) {
            printer.write(": ");
            printer.ty(op.body.ty(variable));
            printer.write(" ");
        }
        printer.region(op.region(0), RegionStyle::FULL);
    }
    for (region, keyword) in [(1, "cond"), (2, "next"), (3, "body")] {
        if region == 3 || op.entry_block(region).is_some() {
            print_region(printer, op, keyword, region);
        }
    }
    printer.attr_dict_with_keyword(op.attrs(), &["label_mask"]);
}
