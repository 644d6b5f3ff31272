//! Reading types, in both the older and the newer spelling.

use ir::parse::{Delimiter, Parser, Tok};
use ir::{Attr, Checked, Definition, Diagnostic, Type};

use super::defined::{Defined, DefinedKind, Description, Draft};
use super::rules;
use super::shape::{self, PrimitiveKind, Shape, number_attr};
use crate::DIALECT;

pub(super) fn any_type(parser: &mut Parser<'_>, mnemonic: &str) -> Checked<Option<Type>> {
    let read: fn(&mut Parser<'_>, &str) -> Checked<Type> = match mnemonic {
        "void" => return Ok(Some(DIALECT.make_type("void", vec![Attr::bool(false)]))),
        "primitive" | "int" | "float" => primitive,
        "ptr" => pointer,
        "array" => array,
        "const" => |parser, _| Ok(constant(&value_type(parser)?)),
        _ if DefinedKind::parse(mnemonic).is_some() => defined,
        _ => return Ok(None),
    };
    let start = parser.span();
    parser.expect(Tok::Less)?;
    let name = parser.span();
    let ty = read(parser, mnemonic)?;
    parser.expect(Tok::Greater)?;
    if mnemonic != "const" {
        rules::check(&ty).map_err(|message| Diagnostic::error(start.to(name), message))?;
    }
    // `const` may give back the type inside it, which has been entered already.
    if !Defined::of(&ty).is_some_and(|defined| defined.is_reference() || mnemonic == "const") {
        let span = parser.span_from(start);
        parser.body.definitions.add(Definition { ty: ty.clone(), name, span });
    }
    Ok(Some(ty))
}

/// A size, an offset or a count.
fn unsigned(parser: &mut Parser<'_>) -> Checked<u64> {
    if parser.at(Tok::Minus) {
        return Err(parser.plain_error(parser.span(), "expected an integer that is not negative"));
    }
    Ok(parser.i64()?.cast_unsigned())
}

fn value_type(parser: &mut Parser<'_>) -> Checked<Type> {
    let start = parser.span();
    let ty = parser.ty()?;
    if shape::is_value(&ty) || ty.is_opaque() {
        return Ok(ty);
    }
    let message =
        format!("invalid kind of type specified: expected a Clift value type, but got '{ty}'");
    Err(Diagnostic::error(parser.span_from(start), message))
}

fn primitive(parser: &mut Parser<'_>, mnemonic: &str) -> Checked<Type> {
    let (start, is_older) = (parser.span(), mnemonic == "primitive");
    let kind = if mnemonic == "float" {
        Some(PrimitiveKind::Float)
    } else {
        PrimitiveKind::parse(parser.keyword()?)
    };
    let Some(kind) = kind.filter(|kind| mnemonic != "int" || kind.is_integer()) else {
        let others = if is_older { "void, float, " } else { "" };
        let message =
            format!("expected one of {others}generic, pointer_or_number, number, unsigned, signed");
        return Err(Diagnostic::error(start, message));
    };
    let size = unsigned(parser)?;
    let fault = match kind {
        PrimitiveKind::Void if size != 0 => {
            Some("primitive type of void kind must have size of 0.")
        }
        _ if size != 0 || is_older => None,
        PrimitiveKind::Float => Some("Floating point types must have non-zero size."),
        _ => Some("Integer types must have non-zero size."),
    };
    if let Some(fault) = fault {
        return Err(Diagnostic::error(parser.span_from(start), fault));
    }
    let (size, is_older) = (number_attr(size), Attr::bool(is_older));
    Ok(match kind {
        PrimitiveKind::Void => DIALECT.make_type("void", vec![is_older]),
        PrimitiveKind::Float => DIALECT.make_type("float", vec![size, is_older]),
        _ => DIALECT.make_type("int", vec![Attr::string(kind.keyword()), size, is_older]),
    })
}

fn pointer(parser: &mut Parser<'_>, _: &str) -> Checked<Type> {
    let size = unsigned(parser)?;
    parser.expect_keyword("to")?;
    Ok(DIALECT.make_type("ptr", vec![number_attr(size), Attr::of_type(value_type(parser)?)]))
}

fn array(parser: &mut Parser<'_>, _: &str) -> Checked<Type> {
    let count = unsigned(parser)?;
    parser.expect_keyword("x")?;
    let element = Attr::of_type(value_type(parser)?);
    Ok(DIALECT.make_type("array", vec![number_attr(count), element, Attr::bool(false)]))
}

/// As in C, `const` on an array goes to its elements, and on a function it means nothing.
fn constant(ty: &Type) -> Type {
    match (Shape::of(ty), ty.instance()) {
        (Shape::Const(_), _) => ty.clone(),
        (Shape::Defined(defined), _) if defined.kind == DefinedKind::Function => ty.clone(),
        (Shape::Array { element, .. }, Some(array)) => {
            shape::with_element(array, constant(element), true)
        }
        _ => DIALECT.make_type("const", vec![Attr::of_type(ty.clone())]),
    }
}

fn defined(parser: &mut Parser<'_>, mnemonic: &str) -> Checked<Type> {
    let kind = DefinedKind::parse(mnemonic).unwrap_or(DefinedKind::Function);
    let mut draft = Draft { handle: parser.string()?, ..Draft::default() };
    if kind.is_class() && parser.at(Tok::Greater) {
        return Ok(DIALECT.make_type(mnemonic, Draft::reference(&draft.handle)));
    }
    draft.description.name = text_after(parser, "as")?;
    parser.expect(Tok::Colon)?;
    if kind == DefinedKind::Struct {
        draft.is_opaque = parser.eat_keyword("opaque");
        draft.size = Some(number_after(parser, "size")?);
    } else if kind != DefinedKind::Union {
        draft.base = Some(value_type(parser)?);
    }
    match kind {
        DefinedKind::Typedef => {}
        DefinedKind::Function => {
            draft.types = parser.list_in(Delimiter::Paren, " in parameter list", value_type)?
        }
        _ => {
            let context =
                if kind == DefinedKind::Enum { " in enumerator list" } else { " in field list" };
            parser.list_in(Delimiter::Brace, context, |parser| member(parser, kind, &mut draft))?;
        }
    }
    if kind == DefinedKind::Union {
        // Kept, since unions of unions would take exponential time to measure.
        draft.size = draft.types.iter().try_fold(0, |size, ty| Some(shape::size_of(ty)?.max(size)));
    }
    if parser.at(Tok::LSquare) || parser.at(Tok::Hash) {
        draft.c_attributes = Some(parser.attr()?);
    }
    draft.description.comment = text_after(parser, "comment")?;
    Ok(DIALECT.make_type(mnemonic, draft.into_params()))
}

fn member(parser: &mut Parser<'_>, kind: DefinedKind, draft: &mut Draft) -> Checked {
    let handle = parser.string()?;
    let name = text_after(parser, "as")?;
    parser.expect(Tok::Colon)?;
    let number = match kind {
        DefinedKind::Struct => number_after(parser, "offset")?,
        DefinedKind::Enum => parser.i64()?.cast_unsigned(),
        _ => draft.members.len() as u64,
    };
    if kind.is_class() {
        draft.types.push(value_type(parser)?);
    }
    draft.members.push((
        handle,
        number,
        Description { name, comment: text_after(parser, "comment")? },
    ));
    Ok(())
}

fn text_after(parser: &mut Parser<'_>, keyword: &str) -> Checked<String> {
    if parser.eat_keyword(keyword) { parser.string() } else { Ok(String::new()) }
}

fn number_after(parser: &mut Parser<'_>, keyword: &str) -> Checked<u64> {
    parser.expect_keyword(keyword)?;
    parser.expect(Tok::LParen)?;
    let number = unsigned(parser)?;
    parser.expect(Tok::RParen)?;
    Ok(number)
}
