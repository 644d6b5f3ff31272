//! Integers, pointers and arrays.

use super::clauses::{pieces, print_pieces};
use ir::parse::{Parser, Tok};
use ir::{Attr, Checked, Hooks, Instance};

const WIDEST: i64 = ir::limits::INTEGER_BITS as i64;

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.ty("void").alias(|_| Some("void".into()));
    hooks.ty("int").parse(parse_int).alias(int_alias).print(|p, it| {
        let (sign, width) = sign_and_width(it);
        write!(p, "<{sign}, {width}{}>", if it.params[2].is_unit() { ", bitint" } else { "" });
    });
    hooks.ty("ptr").parse(parse_pointer).print(|p, it| {
        p.write("<");
        p.attr(&it.params[0]);
        if let Some(space) = it.param("space") {
            p.write(", ");
            print_pieces(p, space);
        }
        p.write(">");
    });
    hooks.ty("array").parse(parse_array).print(|p, it| {
        p.write("<");
        p.attr(&it.params[0]);
        write!(p, " x {}>", it.params[1].as_i64().unwrap_or_default());
    });
}

pub(crate) fn size(p: &mut Parser<'_>) -> Checked<i64> {
    let (span, size) = (p.span(), p.i64()?);
    if size < 0 { Err(p.error(span, "expected a size from 0 to 2^63 - 1")) } else { Ok(size) }
}

fn parse_int(p: &mut Parser<'_>) -> Checked<Vec<Attr>> {
    p.expect(Tok::Less)?;
    let sign = p.one_of(&["s", "u"]).ok_or_else(|| p.error(p.span(), "expected 's' or 'u'"))?;
    p.expect(Tok::Comma)?;
    let (span, width) = (p.span(), p.i64()?);
    if !(1..=WIDEST).contains(&width) {
        return Err(p.error(span, format!("expected integer width to be from 1 up to {WIDEST}")));
    }
    let bitint = p.eat(Tok::Comma).then(|| p.expect_keyword("bitint")).transpose()?;
    p.expect(Tok::Greater)?;
    let bitint = bitint.map_or_else(Attr::absent, |()| Attr::unit());
    Ok(vec![Attr::bool(sign == "s"), Attr::i64(width), bitint])
}

fn sign_and_width(it: &Instance) -> (char, i64) {
    let sign = if it.params[0].as_bool() == Some(true) { 's' } else { 'u' };
    (sign, it.params[1].as_i64().unwrap_or_default())
}

fn int_alias(it: &Instance) -> Option<String> {
    let (sign, width) = sign_and_width(it);
    let suffix = if it.params[2].is_unit() { "_bitint" } else { "" };
    (width >= 8 && width.count_ones() == 1).then(|| format!("{sign}{width}i{suffix}"))
}

fn parse_pointer(p: &mut Parser<'_>) -> Checked<Vec<Attr>> {
    p.expect(Tok::Less)?;
    let pointee = Attr::of_type(p.ty()?);
    let space = if p.eat(Tok::Comma) { pieces(p)? } else { Attr::absent() };
    p.expect(Tok::Greater)?;
    Ok(vec![pointee, space])
}

fn parse_array(p: &mut Parser<'_>) -> Checked<Vec<Attr>> {
    p.expect(Tok::Less)?;
    let element = Attr::of_type(p.ty()?);
    p.expect_keyword("x")?;
    let size = Attr::i64(size(p)?);
    p.expect(Tok::Greater)?;
    Ok(vec![element, size])
}
