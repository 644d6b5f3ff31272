//! The syntax of types. Inside one of them, the others are written without `!llvm.`.

use ir::FxHashMap;
use ir::parse::{Delimiter, Parser, Tok};
use ir::print::Printer;
use ir::spec::Hooks;
use ir::{Attr, AttrKind, Checked, Instance, Span, Type};

use crate::DIALECT;
use crate::attrs::{count, count_of};
use crate::types::{self, Function, Struct, TypeList};

/// The named structs of the text that is being read.
#[derive(Default)]
struct Structs {
    open: Vec<Attr>,
    bodies: FxHashMap<Attr, Attr>,
}

fn unknown(p: &Parser, span: Span, mnemonic: &str) -> Box<ir::Diagnostic> {
    p.plain_error(span, format!("unknown LLVM type: {mnemonic}"))
}

fn parse_nested(p: &mut Parser) -> Checked<Type> {
    if p.at_type() {
        return p.ty();
    }
    let (span, mnemonic) = (p.span(), p.spelling());
    if !p.eat(Tok::Bare) {
        return Err(p.plain_error(span, "expected valid keyword"));
    }
    let Some(spec) = DIALECT.param_entry(true, mnemonic).and_then(|entry| entry.spec()) else {
        return Err(unknown(p, span, mnemonic));
    };
    Ok(spec.make_type(spec.hooks.parse.map_or(Ok(Vec::new()), |parse| p.nested(parse))?))
}

/// Reads a nested type that is none of those `excluded`.
fn parse_except(p: &mut Parser, excluded: &[&str], what: &str) -> Checked<Type> {
    let start = p.span();
    let ty = parse_nested(p)?;
    if ty
        .instance()
        .is_some_and(|it| it.def.dialect.name == "llvm" && excluded.contains(&it.def.mnemonic()))
    {
        return Err(p.plain_error(p.span_from(start), format!("invalid {what} type: '{ty}'")));
    }
    Ok(ty)
}

const NOT_MEMBERS: [&str; 5] = ["void", "label", "metadata", "func", "token"];

fn print_nested(p: &mut Printer, ty: &Type) {
    // MLIR 22 prints `ppc_fp128` in full, as it does the other floats.
    let is_short = |it: &&Instance| it.def.dialect.name == "llvm" && it.name() != "llvm.ppc_fp128";
    match ty.instance().filter(is_short) {
        Some(instance) => {
            p.write(instance.def.mnemonic());
            if let Some(print) = instance.def.hooks.print {
                print(p, instance);
            }
        }
        None => p.ty(ty),
    }
}

pub(super) fn parse_count(p: &mut Parser) -> Checked<Attr> {
    Ok(count(p.i64()? as u64))
}

fn parse_pointer(p: &mut Parser) -> Checked<Vec<Attr>> {
    if !p.eat(Tok::Less) {
        return Ok(Vec::new());
    }
    let space = parse_count(p)?;
    p.expect(Tok::Greater)?;
    Ok(vec![space])
}

fn print_pointer(p: &mut Printer, pointer: &Instance) {
    if let Some(space @ 1..) = count_of(&pointer.params[0]) {
        write!(p, "<{space}>");
    }
}

fn parse_array(p: &mut Parser) -> Checked<Vec<Attr>> {
    p.expect(Tok::Less)?;
    let length = parse_count(p)?;
    p.expect_keyword("x")?;
    let element = parse_except(p, &NOT_MEMBERS, "array element")?;
    p.expect(Tok::Greater)?;
    Ok(vec![length, Attr::of_type(element)])
}

fn print_array(p: &mut Printer, array: &Instance) {
    write!(p, "<{} x ", count_of(&array.params[0]).unwrap_or(0));
    array.params[1].as_type().into_iter().for_each(|element| print_nested(p, element));
    p.write(">");
}

fn parse_struct_body(p: &mut Parser) -> Checked<Attr> {
    let packed = p.eat_keyword("packed");
    let fields =
        p.list(Delimiter::Paren, |p| parse_except(p, &NOT_MEMBERS, "LLVM structure element"))?;
    Ok(types::struct_body(fields, packed))
}

fn parse_struct(p: &mut Parser) -> Checked<Vec<Attr>> {
    p.expect(Tok::Less)?;
    let start = p.span();
    let params = match p.optional_bytes() {
        Some(name) => parse_named_struct(p, Attr::new(AttrKind::String(name.into(), None)))?,
        None if p.at_keyword("opaque") => {
            return Err(p.plain_error(start, "only identified structs can be opaque"));
        }
        None => vec![parse_struct_body(p)?],
    };
    p.expect(Tok::Greater)?;
    Ok(params)
}

fn parse_named_struct(p: &mut Parser, name: Attr) -> Checked<Vec<Attr>> {
    let is_open = p.scratch.get::<Structs>().open.contains(&name);
    match (p.at(Tok::Greater), is_open) {
        (true, true) => return Ok(vec![name]),
        (true, false) => {
            return Err(p.plain_error(
                p.span(),
                "struct without a body only allowed in a recursive struct",
            ));
        }
        _ => p.expect(Tok::Comma)?,
    }
    let start = p.span();
    if is_open {
        return Err(p.plain_error(start, "identifier already used for an enclosing struct"));
    }
    p.scratch.get::<Structs>().open.push(name.clone());
    let body = if p.eat_keyword("opaque") { Ok(Attr::unit()) } else { parse_struct_body(p) };
    p.scratch.get::<Structs>().open.pop();
    let body = body?;
    if *p.scratch.get::<Structs>().bodies.entry(name.clone()).or_insert(body.clone()) == body {
        return Ok(vec![name, body]);
    }
    let problem = match body.is_unit() {
        true => "redeclaring defined struct as opaque",
        false => "identified type already used with a different body",
    };
    Err(p.plain_error(p.span_from(start), problem))
}

fn print_struct(p: &mut Printer, instance: &Instance) {
    let Some(parts) = Struct::of(instance) else { return };
    p.write("<");
    if let Some(name) = parts.name {
        p.string(name);
        p.write(if parts.is_opaque { ", opaque" } else { parts.fields.map_or("", |_| ", ") });
    }
    if let Some(fields) = parts.fields {
        p.write(if parts.is_packed { "packed (" } else { "(" });
        p.list(fields.iter(), print_nested);
        p.write(")");
    }
    p.write(">");
}

fn parse_function(p: &mut Parser) -> Checked<Vec<Attr>> {
    p.expect(Tok::Less)?;
    let result = parse_except(p, &["func", "metadata", "label"], "function result")?;
    let mut is_variadic = false;
    let parameters = p.list(Delimiter::Paren, |p| {
        if is_variadic {
            return Err(p.wrong_token("expected ')'"));
        }
        is_variadic = p.eat(Tok::Ellipsis);
        (!is_variadic).then(|| parse_except(p, &["void", "func"], "function argument")).transpose()
    })?;
    p.expect(Tok::Greater)?;
    let parameters = types::type_list(parameters.into_iter().flatten().collect());
    Ok(vec![Attr::of_type(result), parameters, Attr::bool(is_variadic)])
}

fn print_function(p: &mut Printer, instance: &Instance) {
    let Some(function) = Function::of(&instance.params) else { return };
    p.write("<");
    print_nested(p, function.result);
    p.write(" (");
    p.list(function.parameters.iter(), print_nested);
    if function.is_variadic {
        p.write(if function.parameters.is_empty() { "..." } else { ", ..." });
    }
    p.write(")>");
}

fn parse_target(p: &mut Parser) -> Checked<Vec<Attr>> {
    p.expect(Tok::Less)?;
    let name = Attr::string(&p.string()?);
    let (mut types, mut numbers) = (Vec::new(), Vec::new());
    while p.eat(Tok::Comma) {
        if p.at(Tok::Int) || !numbers.is_empty() {
            numbers.push(parse_count(p)?);
        } else {
            types.push(parse_nested(p)?);
        }
    }
    p.expect(Tok::Greater)?;
    Ok(vec![name, types::type_list(types), Attr::array(numbers)])
}

fn print_target(p: &mut Printer, target: &Instance) {
    p.write("<");
    p.attr(&target.params[0]);
    for ty in TypeList::of(&target.params[1]).iter() {
        p.write(", ");
        p.ty(ty);
    }
    for number in target.params[2].as_array().unwrap_or_default().iter().filter_map(count_of) {
        write!(p, ", {number}");
    }
    p.write(">");
}

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.ty("ptr").parse(parse_pointer).print(print_pointer);
    hooks.ty("array").parse(parse_array).print(print_array);
    hooks.ty("struct").parse(parse_struct).print(print_struct);
    hooks.ty("func").parse(parse_function).print(print_function);
    hooks.ty("target").parse(parse_target).print(print_target);
    hooks.dialect.respelled = Some(|p, is_type, mnemonic| {
        if !is_type || DIALECT.param_entry(true, mnemonic).is_some() {
            return Ok(None);
        }
        let end = p.span_from(Span::default()).end as usize;
        Err(unknown(p, Span::new(end.saturating_sub(mnemonic.len()), end), mnemonic))
    });
}
