//! The dialect's attributes.

use crate::{constants, types};
use ir::parse::{Delimiter, Parser, Tok};
use ir::print::Printer;
use ir::{ApInt, Attr, Checked, Hooks, Instance, Type};

/// Attributes that are a list of other attributes, each with an optional `key =`.
const LISTS: [&str; 9] = [
    "const_vector",
    "const_complex",
    "global_view",
    "block_addr_info",
    "block_addr_diff",
    "bitfield_info",
    "tbaa_scalar",
    "tbaa_struct",
    "tbaa_tag",
];

pub(super) fn bind(hooks: &mut Hooks) {
    hooks
        .attr("int")
        .print(print_scalar)
        .parse(|p| parse_typed(p, |p, ty| Ok(constants::number(integer(p, ty)?, ty))));
    hooks.attr("fp").print(print_scalar).parse(|p| {
        parse_typed(p, |p, ty| {
            let kind = types::as_float(ty).ok_or_else(|| wrong_type(p))?;
            p.float_of(kind).map(Attr::ap_float)
        })
    });
    hooks.attr("bool").parse(parse_bool).print(print_scalar);
    hooks.attr("bool").alias(|it| Some(it.params[0].as_bool()?.to_string()));
    hooks.attr("ptr").parse(parse_pointer).print(|p, it| match it.params[0].as_i64() {
        Some(0) => p.write("<null>"),
        address => write!(p, "<{} : i64>", address.unwrap_or_default()),
    });
    hooks.attr("const_array").parse(parse_array).print(|p, it| {
        p.write("<");
        p.attr(&it.params[0]);
        p.write(if it.params[2].is_unit() { ", trailing_zeros>" } else { ">" });
    });
    for name in ["const_record", "const_struct"] {
        hooks.attr(name).parse(parse_record).print(|p, it| {
            p.write("<{");
            p.list(it.params[0].as_array().unwrap_or_default(), Printer::attr);
            p.write("}>");
        });
    }
    for name in LISTS {
        hooks.attr(name).parse(parse_list).print(print_list);
    }
    for name in ["tbaa_scalar", "tbaa_struct", "tbaa_tag", "tbaa_omnipotent_char"] {
        hooks.attr(name).alias(|it| Some(it.def.mnemonic().into()));
    }
    hooks
        .attr("bitfield_info")
        .alias(|it| Some(format!("bfi_{}", it.params[0].as_array()?.first()?.as_str()?)));
    hooks.attr("extra").alias(|_| Some("fn_attr".into())).parse(parse_extra).print(|p, it| {
        p.write("(");
        p.attr(&it.params[0]);
        p.write(")");
    });
}

fn wrong_type(p: &Parser<'_>) -> Box<ir::Diagnostic> {
    p.error(p.span(), "invalid kind of type specified")
}

/// A number that fits the integer type `ty`.
pub(crate) fn integer(p: &mut Parser<'_>, ty: &Type) -> Checked<ApInt> {
    let int = types::as_int(ty).ok_or_else(|| wrong_type(p))?;
    let (span, wide) = (p.span(), int.width.max(128) + 2);
    let value = p.optional_ap_int(wide)?.ok_or_else(|| p.error(span, "expected integer value"))?;
    let narrow = value.trunc(int.width);
    let widened = if int.is_signed { narrow.sext(wide) } else { narrow.zext(wide) };
    // Clang reads a literal into 64 bits, where -1 is the largest unsigned value.
    if widened != value && !(int.width == 64 && narrow.sext(wide) == value) {
        return Err(p.error(p.span_from(span), "integer value too large for the given type"));
    }
    Ok(narrow)
}

/// `<value> : type`, where the type says how to read the value.
fn parse_typed(
    p: &mut Parser<'_>,
    value: fn(&mut Parser<'_>, &Type) -> Checked<Attr>,
) -> Checked<Vec<Attr>> {
    let start = p.span();
    p.expect(Tok::Less)?;
    p.eat(Tok::Minus);
    p.bump();
    p.expect(Tok::Greater)?;
    let ty = p.colon_type()?;
    let end = p.span_from(start).end;
    p.reset_to(start.end);
    let value = value(p, &ty)?;
    p.reset_to(end);
    Ok(vec![value, Attr::of_type(ty)])
}

fn print_scalar(p: &mut Printer<'_>, it: &Instance) {
    p.write("<");
    p.attr_without_type(&it.params[0]);
    p.write(">");
}

fn parse_bool(p: &mut Parser<'_>) -> Checked<Vec<Attr>> {
    p.expect(Tok::Less)?;
    let word = p.one_of(&["true", "false"]);
    let word = word.ok_or_else(|| p.error(p.span(), "expected 'true' or 'false'"))?;
    p.expect(Tok::Greater)?;
    Ok(vec![Attr::bool(word == "true"), Attr::of_type(types::boolean())])
}

fn parse_pointer(p: &mut Parser<'_>) -> Checked<Vec<Attr>> {
    p.expect(Tok::Less)?;
    let address = if p.eat_keyword("null") { 0 } else { p.i64()? };
    if p.eat(Tok::Colon) {
        p.ty()?;
    }
    p.expect(Tok::Greater)?;
    Ok(vec![Attr::i64(address)])
}

fn parse_array(p: &mut Parser<'_>) -> Checked<Vec<Attr>> {
    p.expect(Tok::Less)?;
    let (span, value) = (p.span(), p.attr()?);
    if value.as_bytes().is_none() && value.as_array().is_none() {
        return Err(p.error(span, "constant array expects ArrayAttr or StringAttr"));
    }
    let ty = if p.eat(Tok::Colon) { Some(p.ty()?) } else { value.ty().cloned() };
    if ty.is_none() && value.as_bytes().is_some() {
        return Err(p.error(span, "expected type declaration for string literal"));
    }
    let zeros = p.eat(Tok::Comma).then(|| p.expect_keyword("trailing_zeros")).transpose()?;
    p.expect(Tok::Greater)?;
    let zeros = zeros.map_or_else(Attr::absent, |()| Attr::unit());
    Ok(vec![value, ty.map_or_else(Attr::absent, Attr::of_type), zeros])
}

fn parse_record(p: &mut Parser<'_>) -> Checked<Vec<Attr>> {
    p.expect(Tok::Less)?;
    let members = p.list(Delimiter::Brace, Parser::attr)?;
    p.expect(Tok::Greater)?;
    Ok(vec![Attr::array(members)])
}

fn parse_extra(p: &mut Parser<'_>) -> Checked<Vec<Attr>> {
    p.expect(Tok::LParen)?;
    let entries = p.attr()?;
    p.expect(Tok::RParen)?;
    Ok(vec![entries])
}

fn parse_list(p: &mut Parser<'_>) -> Checked<Vec<Attr>> {
    let (mut keys, mut has_keys) = (Vec::new(), false);
    let values = p.list(Delimiter::Angle, |p| {
        let is_keyed = p.at(Tok::Bare) && p.peek().kind == Tok::Equal;
        keys.push(Attr::string(if is_keyed { p.keyword()? } else { "" }));
        has_keys |= is_keyed && p.eat(Tok::Equal);
        if p.at(Tok::LBrace) { parse_members(p) } else { p.attr() }
    })?;
    let keys = if has_keys { Attr::array(keys) } else { Attr::absent() };
    Ok(vec![Attr::array(values), Attr::absent(), keys])
}

/// `{<#a, 0>, <#b, 4>}`, the members of a `#cir.tbaa_struct`.
fn parse_members(p: &mut Parser<'_>) -> Checked<Attr> {
    let member = |p: &mut Parser<'_>| p.list(Delimiter::Angle, Parser::attr).map(Attr::array);
    p.list(Delimiter::Brace, member).map(Attr::array)
}

fn print_list(p: &mut Printer<'_>, it: &Instance) {
    let keys = it.params[2].as_array().unwrap_or_default();
    p.write("<");
    p.list(it.params[0].as_array().unwrap_or_default().iter().enumerate(), |p, (index, value)| {
        let key = keys.get(index).and_then(Attr::as_str).unwrap_or_default();
        if !key.is_empty() {
            write!(p, "{key} = ");
        }
        let Some(members) = value.as_array().filter(|_| key == "members") else {
            return p.attr_without_default_type(value);
        };
        p.write("{");
        p.list(members, |p, member| {
            p.write("<");
            p.list(member.as_array().unwrap_or_default(), Printer::attr_without_default_type);
            p.write(">");
        });
        p.write("}");
    });
    p.write(">");
}
