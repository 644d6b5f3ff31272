//! The syntax that formats cannot express.

use super::ports::list;
use super::{Port, component_attrs, component_ports, group_name};
use crate::hw;
use ir::parse::{Argument, Delimiter, Operand, Parser, Tok};
use ir::print::{Printer, RegionStyle};
use ir::{Attr, Attrs, Checked, Hooks, OpRef, OpState, RegionId, Type, ValueId};

const BODY: RegionStyle = RegionStyle::new(false, true);

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("Component").parse(parse_component).print(print_component);
    hooks.op("assign").parse(parse_assign).print(print_assign);
    hooks.op("group_done").parse(parse_signal).print(print_signal);
    hooks.op("group_go").print(print_signal).parse(|parser, state| {
        state.result_types.push(Type::i1());
        parse_signal(parser, state)
    });
    hooks.op("cycle").parse(parse_cycle).print(print_cycle);
    hooks.op("Branch").parse(parse_if).print(print_if);
    hooks.op("invoke").parse(parse_invoke).print(print_invoke);
    hooks.directive(
        "Parameters",
        |parser, arguments| {
            let mut attrs = Attrs::new();
            hw::parse_parameters(parser, &mut attrs)?;
            arguments[0].attr = attrs.remove("parameters");
            Ok(())
        },
        |printer, _| hw::print_parameters(printer, printer.current_op().attrs()),
    );
}

/// A region that has a block even if it is empty.
fn block(parser: &mut Parser<'_>, arguments: &[Argument]) -> Checked<RegionId> {
    let region = parser.region(arguments)?;
    if parser.body.entry_block(region).is_none() {
        parser.body.append_block(region);
    }
    Ok(region)
}

fn parse_component(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let name = parser.symbol_name()?;
    let mut arguments = parser.list(Delimiter::Paren, |parser| parser.argument(true, true))?;
    let inputs = arguments.len();
    parser.expect(Tok::Arrow)?;
    arguments.extend(parser.list(Delimiter::Paren, |parser| parser.argument(true, true))?);
    let port = |(index, argument): (usize, &Argument)| Port {
        name: parser.text_of(argument.span).trim_start_matches('%').into(),
        ty: argument.ty.clone(),
        is_input: index < inputs,
        attrs: argument.attrs.clone(),
    };
    let ports: Vec<Port> = arguments.iter().enumerate().map(port).collect();
    state.attrs.extend(component_attrs(&name, &ports));
    state.regions.push(block(parser, &arguments)?);
    parser.attr_dict(&mut state.attrs)
}

fn print_component(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(" ");
    printer.symbol_name(op.symbol_name().unwrap_or_default());
    let ports = component_ports(op.attrs());
    for (opening, inputs) in [("(", true), (") -> (", false)] {
        printer.write(opening);
        let side = ports.iter().zip(op.region_arguments(0)).filter(|it| it.0.is_input == inputs);
        printer
            .list(side, |printer, (port, &value)| printer.argument(value, true, Some(&port.attrs)));
    }
    printer.write(") ");
    printer.region(op.region(0), BODY);
    let written = ["sym_name", "function_type", "portNames", "portAttributes", "portDirections"];
    printer.attr_dict(op.attrs(), &written);
}

/// `[%guard ?] %source {attributes} : type`; the type is also that of `destination`.
fn parse_guarded(
    parser: &mut Parser<'_>,
    state: &mut OpState,
    destination: Option<Operand>,
) -> Checked {
    let first = parser.operand()?;
    let (source, guard) =
        if parser.eat(Tok::Question) { (parser.operand()?, Some(first)) } else { (first, None) };
    parser.attr_dict(&mut state.attrs)?;
    let ty = parser.colon_type()?;
    parser.add_operands(state, destination.as_slice(), &ty);
    parser.add_operands(state, &[source], &ty);
    parser.add_operands(state, guard.as_slice(), &Type::i1());
    Ok(())
}

fn parse_signal(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    parse_guarded(parser, state, None)
}

fn print_signal(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(" ");
    if let Some(guard) = op.optional_value("guard") {
        printer.value(guard);
        printer.write(" ? ");
    }
    printer.value(op.value("src"));
    printer.attr_dict(op.attrs(), &[]);
    printer.write(" : ");
    printer.ty(op.type_of("src"));
}

fn parse_assign(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let destination = parser.operand()?;
    parser.expect(Tok::Equal)?;
    parse_guarded(parser, state, Some(destination))
}

fn print_assign(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(" ");
    printer.value(op.operand(0));
    printer.write(" =");
    print_signal(printer, op);
}

fn parse_cycle(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let is_range = parser.eat(Tok::LSquare);
    state.attrs.set("start", parser.attr_of(Some(&Type::i32()))?);
    if is_range {
        parser.expect(Tok::Colon)?;
        state.attrs.set("end", parser.attr_of(Some(&Type::i32()))?);
        parser.expect(Tok::RSquare)?;
    }
    state.result_types.push(Type::i1());
    parser.attr_dict(&mut state.attrs)
}

fn print_cycle(printer: &mut Printer<'_>, op: OpRef<'_>) {
    let start = op.int("start").unwrap_or_default();
    match op.int("end") {
        Some(end) => write!(printer, " [{start}:{end}]"),
        None => write!(printer, " {start}"),
    }
    printer.attr_dict(op.attrs(), &["start", "end"]);
}

fn parse_if(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let condition = parser.operand()?;
    parser.add_operands(state, &[condition], &Type::i1());
    if state.spec.name == "calyx.if" && parser.eat_keyword("with") {
        state.attrs.set("groupName", Attr::symbol(&parser.symbol_name()?));
    }
    state.regions.push(block(parser, &[])?);
    let has_else = parser.eat_keyword("else");
    state.regions.push(if has_else { block(parser, &[])? } else { parser.body.new_region() });
    parser.attr_dict(&mut state.attrs)
}

fn print_if(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(" ");
    printer.value(op.operand(0));
    if let Some(group) = group_name(op) {
        printer.write(" with ");
        printer.symbol_name(group);
    }
    printer.write(" ");
    printer.region(op.region(0), BODY);
    if op.entry_block(1).is_some() {
        printer.write(" else ");
        printer.region(op.region(1), BODY);
    }
    printer.attr_dict(op.attrs(), &["groupName"]);
}

fn parse_invoke(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    state.attrs.set("callee", Attr::symbol(&parser.symbol_name()?));
    let reference = |parser: &mut Parser<'_>| {
        let name = parser.keyword()?;
        parser.expect(Tok::Equal)?;
        Ok(Attr::dict(Attrs::new().with(name, Attr::symbol(parser.keyword()?))))
    };
    let has_references = parser.at(Tok::LSquare);
    let references =
        if has_references { parser.list(Delimiter::Square, reference)? } else { Vec::new() };
    state.attrs.set("refCellsMap", Attr::array(references));
    let connection = |parser: &mut Parser<'_>| {
        let port = parser.operand()?;
        parser.expect(Tok::Equal)?;
        Ok((port, parser.operand()?))
    };
    let (ports, inputs): (Vec<Operand>, Vec<Operand>) =
        parser.list(Delimiter::Paren, connection)?.into_iter().unzip();
    parser.expect(Tok::Arrow)?;
    let (start, types) = (parser.span(), parser.result_types()?);
    for (names, operands) in [("portNames", ports), ("inputNames", inputs)] {
        parser.add_typed_operands(state, &operands, &types, start)?;
        let written = operands.iter().map(|operand| Attr::string(parser.text_of(operand.span)));
        state.attrs.set(names, Attr::array(written.collect()));
    }
    parser.attr_dict(&mut state.attrs)
}

/// The ports that an invoke drives, and what it drives them from.
pub(super) fn connections(op: OpRef<'_>) -> (&[ValueId], &[ValueId]) {
    op.operands().split_at(op.operands().len() / 2)
}

fn print_invoke(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(" ");
    op.attr("callee").into_iter().for_each(|callee| printer.attr(callee));
    if op.attr("refCellsMap").is_some() {
        printer.write("[");
        let references = list(op.attrs(), "refCellsMap").iter().filter_map(Attr::as_dict);
        printer.list(references.flat_map(Attrs::iter), |printer, (name, cell)| {
            write!(printer, "{name} = {}", cell.as_flat_symbol().unwrap_or_default());
        });
        printer.write("]");
    }
    printer.write("(");
    let (ports, inputs) = connections(op);
    printer.list(ports.iter().zip(inputs), |printer, (&port, &input)| {
        printer.value(port);
        printer.write(" = ");
        printer.value(input);
    });
    printer.write(") -> (");
    printer.value_types(inputs);
    printer.write(")");
    printer.attr_dict(op.attrs(), &["callee", "refCellsMap", "portNames", "inputNames"]);
}
