//! `hw.module.extern`, with the type that lists its ports and the attribute for its parameters.

use super::DIALECT;
use crate::calyx::Port;
use ir::parse::{Delimiter, Parser, Tok};
use ir::print::Printer;
use ir::{Attr, Attrs, Checked, Hooks, Instance, OpRef, OpState, Type};

/// Each direction as a module's header writes it, and as its type does.
const DIRECTIONS: [(&str, &str); 3] = [("in", "input"), ("out", "output"), ("inout", "inout")];

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("module.extern").parse(parse).print(print);
    hooks.ty("modty").parse(parse_module_type).print(print_module_type);
    hooks.attr("param.decl").parse(parse_declaration).print(print_declaration);
}

/// A `#hw.param.decl`.
pub struct Parameter<'a> {
    pub name: &'a str,
    pub ty: &'a Type,
    pub value: Option<&'a Attr>,
}

impl<'a> Parameter<'a> {
    fn of(instance: &'a Instance) -> Option<Self> {
        let [name, ty, value] = &instance.params[..] else { return None };
        let value = Some(value).filter(|value| !value.is_absent());
        Some(Parameter { name: name.as_str()?, ty: ty.as_type()?, value })
    }

    /// Those in the attribute `parameters`.
    pub fn list(attrs: &'a Attrs) -> Vec<Self> {
        let list = attrs.get("parameters").and_then(Attr::as_array).unwrap_or_default();
        list.iter().filter_map(|it| Parameter::of(it.instance()?)).collect()
    }

    /// The parameter that gives the width of a type such as `!hw.int<#hw.param.decl.ref<"WIDTH">>`.
    pub fn behind(ty: &Type) -> Option<String> {
        let text = ty.is_opaque().then(|| ty.to_string())?;
        Some(text.strip_prefix("!hw.int<#hw.param.decl.ref<\"")?.split_once('"')?.0.to_owned())
    }
}

fn port_entry(direction: &str, name: &str, ty: Type) -> Attr {
    Attr::array(vec![Attr::string(direction), Attr::string(name), Attr::of_type(ty)])
}

/// The direction, name and type of each port.
fn entries(instance: &Instance) -> impl Iterator<Item = (&str, &str, &Type)> {
    let list = instance.params.first().and_then(Attr::as_array).unwrap_or_default();
    list.iter().filter_map(|entry| match entry.as_array()? {
        [direction, name, ty] => Some((direction.as_str()?, name.as_str()?, ty.as_type()?)),
        _ => None,
    })
}

fn entries_of(attrs: &Attrs) -> impl Iterator<Item = ((&str, &str, &Type), Option<&Attrs>)> {
    let instance = attrs.get("module_type").and_then(|ty| ty.as_type()?.instance());
    let extra = attrs.get("per_port_attrs").and_then(Attr::as_array).unwrap_or_default();
    let all = instance.into_iter().flat_map(entries).enumerate();
    all.map(move |(index, entry)| (entry, extra.get(index).and_then(Attr::as_dict)))
}

/// The ports of the external module that has these attributes.
pub fn ports(attrs: &Attrs) -> Vec<Port> {
    entries_of(attrs)
        .map(|((direction, name, ty), attrs)| Port {
            name: name.into(),
            ty: ty.clone(),
            is_input: direction != "output",
            attrs: attrs.cloned().unwrap_or_default(),
        })
        .collect()
}

fn keyword_or_string(parser: &mut Parser<'_>) -> Checked<String> {
    match parser.optional_string() {
        Some(text) => Ok(text),
        None => parser.keyword().map(str::to_owned),
    }
}

fn parse_module_type(parser: &mut Parser<'_>) -> Checked<Vec<Attr>> {
    let ports = parser.list(Delimiter::Angle, |parser| {
        let direction = parser.one_of(&DIRECTIONS.map(|pair| pair.1));
        let direction = direction.ok_or_else(|| parser.wrong_token("expected port direction"))?;
        let name = keyword_or_string(parser)?;
        Ok(port_entry(direction, &name, parser.colon_type()?))
    })?;
    Ok(vec![Attr::array(ports)])
}

fn print_module_type(printer: &mut Printer<'_>, instance: &Instance) {
    printer.write("<");
    printer.list(entries(instance), |printer, (direction, name, ty)| {
        write!(printer, "{direction} ");
        printer.keyword_or_string(name);
        printer.write(" : ");
        printer.ty(ty);
    });
    printer.write(">");
}

/// `name: type` and perhaps `= value`.
fn parse_parameter(parser: &mut Parser<'_>) -> Checked<Vec<Attr>> {
    let (name, ty) = (keyword_or_string(parser)?, parser.colon_type()?);
    let value = if parser.eat(Tok::Equal) { parser.attr_of(Some(&ty))? } else { Attr::absent() };
    Ok(vec![Attr::string(&name), Attr::of_type(ty), value])
}

fn print_type_and_value(printer: &mut Printer<'_>, parameter: &Parameter<'_>) {
    printer.write(": ");
    printer.ty(parameter.ty);
    if let Some(value) = parameter.value {
        printer.write(" = ");
        printer.attr_without_type(value);
    }
}

fn parse_declaration(parser: &mut Parser<'_>) -> Checked<Vec<Attr>> {
    parser.expect(Tok::Less)?;
    let params = parse_parameter(parser)?;
    parser.expect(Tok::Greater)?;
    // The type is written a second time after the attribute.
    if parser.at(Tok::Colon) {
        parser.colon_type()?;
    }
    Ok(params)
}

fn print_declaration(printer: &mut Printer<'_>, instance: &Instance) {
    let Some(parameter) = Parameter::of(instance) else { return };
    printer.write("<");
    printer.string(parameter.name);
    print_type_and_value(printer, &parameter);
    printer.write(">");
    if !parameter.ty.is_none() {
        printer.write(" : ");
        printer.ty(parameter.ty);
    }
}

/// Sets `parameters` from a `<...>`, if one is next.
pub(crate) fn parse_parameters(parser: &mut Parser<'_>, attrs: &mut Attrs) -> Checked {
    let is_next = parser.at(Tok::Less);
    let list = if is_next { parser.list(Delimiter::Angle, parse_parameter)? } else { Vec::new() };
    let list = list.into_iter().map(|params| DIALECT.make_attr("param.decl", params));
    attrs.set("parameters", Attr::array(list.collect()));
    Ok(())
}

pub(crate) fn print_parameters(printer: &mut Printer<'_>, attrs: &Attrs) {
    let parameters = Parameter::list(attrs);
    if !parameters.is_empty() {
        printer.write("<");
        printer.list(&parameters, |printer, parameter| {
            printer.keyword_or_string(parameter.name);
            print_type_and_value(printer, parameter);
        });
        printer.write(">");
    }
}

fn parse_port(parser: &mut Parser<'_>) -> Checked<(Attr, Attr)> {
    let found = DIRECTIONS.into_iter().find(|pair| parser.eat_keyword(pair.0));
    let (_, direction) = found.ok_or_else(|| parser.wrong_token("expected port direction"))?;
    let name = if direction == "output" {
        keyword_or_string(parser)?
    } else {
        let written = parser.spelling();
        parser.expect_or(Tok::Percent, "expected SSA operand")?;
        // A port whose name is no valid value name gives it as a string.
        parser.optional_string().unwrap_or_else(|| written[1..].to_owned())
    };
    let (ty, mut attrs) = (parser.colon_type()?, Attrs::new());
    parser.attr_dict(&mut attrs)?;
    if parser.at_keyword("loc") {
        skip_location(parser)?;
    }
    Ok((port_entry(direction, &name, ty), Attr::dict(attrs)))
}

/// A port's location may name an alias that is defined further down, so it is not read.
fn skip_location(parser: &mut Parser<'_>) -> Checked {
    parser.bump();
    parser.expect(Tok::LParen)?;
    let mut depth = 1_usize;
    while depth > 0 {
        if parser.at(Tok::End) {
            return Err(parser.wrong_token("expected ')' in location"));
        }
        depth = depth + usize::from(parser.at(Tok::LParen)) - usize::from(parser.at(Tok::RParen));
        parser.bump();
    }
    Ok(())
}

fn parse(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    if let Some(visibility) = parser.one_of(&["public", "private", "nested"]) {
        state.attrs.set("sym_visibility", Attr::string(visibility));
    }
    state.attrs.set("sym_name", Attr::string(&parser.symbol_name()?));
    parse_parameters(parser, &mut state.attrs)?;
    let (ports, attrs): (Vec<Attr>, Vec<Attr>) =
        parser.list(Delimiter::Paren, parse_port)?.into_iter().unzip();
    let ty = DIALECT.make_type("modty", vec![Attr::array(ports)]);
    state.attrs.set("module_type", Attr::of_type(ty));
    if attrs.iter().filter_map(Attr::as_dict).any(|attrs| !attrs.is_empty()) {
        state.attrs.set("per_port_attrs", Attr::array(attrs));
    }
    state.regions.push(parser.body.new_region());
    parser.attr_dict_with_keyword(&mut state.attrs)
}

fn print(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(" ");
    if let Some(visibility) = op.string("sym_visibility") {
        write!(printer, "{visibility} ");
    }
    printer.symbol_name(op.symbol_name().unwrap_or_default());
    print_parameters(printer, op.attrs());
    printer.write("(");
    printer.list(entries_of(op.attrs()).enumerate(), |printer, (index, (entry, attrs))| {
        let (direction, name, ty) = entry;
        let word = DIRECTIONS.iter().find(|pair| pair.1 == direction).map_or("in", |pair| pair.0);
        let is_plain = name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "_$.".contains(c));
        write!(printer, "{word} ");
        if word == "out" {
            printer.keyword_or_string(name);
        } else if is_plain {
            write!(printer, "%{name}");
        } else {
            write!(printer, "%{index} ");
            printer.string(name);
        }
        printer.write(" : ");
        printer.ty(ty);
        attrs.into_iter().for_each(|attrs| printer.attr_dict(attrs, &[]));
    });
    printer.write(")");
    let written =
        ["sym_name", "sym_visibility", "module_type", "parameters", "per_port_attrs", "port_locs"];
    printer.attr_dict_with_keyword(op.attrs(), &written);
}
