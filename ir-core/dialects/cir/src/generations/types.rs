//! Records, vectors and function types.

use super::{FUNCTION_TYPE, Generation};
use crate::DIALECT;
use crate::syntax::types::size;
use crate::types::{Function, Record, as_record, list_attr, void};
use ir::attr::{Part, Walker};
use ir::parse::{Delimiter, Parser, Tok};
use ir::print::Printer;
use ir::{Attr, Checked, Definition, Hooks, Instance, Type};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.ty("vector").parse(parse_vector).print(print_vector);
    hooks.ty("func").parse(parse_function).print(print_function);
    hooks.ty("record").parse(|p| parse_record(p, "record")).print(print_record);
    hooks.ty("record").alias(record_alias).mnemonic(|_, it| match generation(it) {
        Generation::B => "record",
        Generation::C if it.params[1].as_str() == Some("union") => "union",
        _ => "struct",
    });
    hooks.dialect.respelled = Some(|p, is_type, mnemonic| {
        if !is_type || !matches!(mnemonic, "struct" | "union") {
            return Ok(None);
        }
        Ok(DIALECT.make_type("record", parse_record(p, mnemonic)?).instance().cloned())
    });
}

/// Records and vectors carry their generation, since they often reach a function through an alias.
fn generation(instance: &Instance) -> Generation {
    instance.params.last().map_or(Generation::C, Generation::of)
}

fn parse_vector(p: &mut Parser<'_>) -> Checked<Vec<Attr>> {
    p.expect(Tok::Less)?;
    let (start, is_old, is_scalable) = (p.span(), p.at_type(), p.eat(Tok::LSquare));
    let (element, count) = if is_old {
        let element = p.ty()?;
        p.expect_keyword("x")?;
        (element, size(p)?)
    } else {
        let count = size(p)?;
        if is_scalable {
            p.expect(Tok::RSquare)?;
        }
        p.expect_keyword("x")?;
        (p.ty()?, count)
    };
    if count == 0 {
        return Err(p.error(start, "the number of vector elements must be non-zero"));
    }
    p.expect(Tok::Greater)?;
    let generation = if is_old { Generation::A } else { Generation::C };
    Ok(vec![Attr::of_type(element), Attr::i64(count), Attr::bool(is_scalable), generation.attr()])
}

fn print_vector(p: &mut Printer<'_>, it: &Instance) {
    let count = it.params[1].as_i64().unwrap_or_default();
    let is_old = generation(it) == Generation::A;
    match it.params[2].as_bool() {
        _ if is_old => p.write("<"),
        Some(true) => write!(p, "<[{count}] x "),
        _ => write!(p, "<{count} x "),
    }
    p.attr(&it.params[0]);
    if is_old {
        write!(p, " x {count}");
    }
    p.write(">");
}

fn parse_function(p: &mut Parser<'_>) -> Checked<Vec<Attr>> {
    p.expect(Tok::Less)?;
    let is_old = !p.at(Tok::LParen);
    let mut result = FUNCTION_TYPE.note(p, is_old).then(|| p.ty()).transpose()?;
    let mut is_variadic = false;
    let inputs = p.list(Delimiter::Paren, |p| {
        if is_variadic {
            return Err(p.error(p.span(), "variadic `...` must be the last parameter"));
        }
        is_variadic = p.eat(Tok::Ellipsis);
        (!is_variadic).then(|| p.ty()).transpose()
    })?;
    if !is_old && p.eat(Tok::Arrow) {
        result = Some(p.ty()?);
    }
    p.expect(Tok::Greater)?;
    let inputs = inputs.into_iter().flatten().collect();
    Ok(Function { inputs, result, is_variadic }.into_params())
}

fn print_function(p: &mut Printer<'_>, it: &Instance) {
    let Some(function) = Function::from_params(&it.params) else { return };
    let is_old = FUNCTION_TYPE.is_old(p);
    p.write("<");
    if is_old {
        p.ty(&function.result.clone().unwrap_or_else(void));
        p.write(" ");
    }
    p.write("(");
    p.types(&function.inputs);
    if function.is_variadic {
        p.write(if function.inputs.is_empty() { "..." } else { ", ..." });
    }
    p.write(")");
    if let Some(result) = function.result.filter(|_| !is_old) {
        p.write(" -> ");
        p.ty(&result);
    }
    p.write(">");
}

fn parse_record(p: &mut Parser<'_>, mnemonic: &str) -> Checked<Vec<Attr>> {
    let start = p.span();
    p.expect(Tok::Less)?;
    let written = p.one_of(&["struct", "union", "class"]);
    let generation = match (mnemonic, written) {
        ("record", None) => return Err(p.error(p.span(), "unknown record type")),
        ("record", _) => Generation::B,
        (_, Some(_)) => Generation::A,
        (_, None) => Generation::C,
    };
    let name_span = p.span();
    let quoted = p.optional_string();
    let name = quoted.clone().filter(|name| !name.is_empty());
    let flags =
        Vec::from_iter(std::iter::from_fn(|| p.one_of(&["packed", "padded", "incomplete"])));
    let (mut roles, mut members, mut padding) = (Vec::new(), None, None);
    if p.at(Tok::LBrace) {
        members = Some(p.list(Delimiter::Brace, |p| {
            let role = if p.at_type() { None } else { p.optional_keyword() };
            roles.push(Attr::string(role.unwrap_or_default()));
            p.ty()
        })?);
    } else if name.is_none() {
        let noun = if generation == Generation::A { "structs" } else { "records" };
        return Err(p.error(
            name_span,
            match quoted {
                Some(_) => format!("identified {noun} cannot have an empty name"),
                None => format!("anonymous {noun} must be complete"),
            },
        ));
    }
    if p.eat(Tok::Comma) {
        p.expect_keyword("padding")?;
        p.expect(Tok::Equal)?;
        p.expect(Tok::LBrace)?;
        padding = Some(p.ty()?);
        p.expect(Tok::RBrace)?;
    }
    let ast = p.at(Tok::Hash).then(|| p.attr()).transpose()?;
    p.expect(Tok::Greater)?;
    let name = name.map_or_else(Attr::absent, |name| Attr::string(&name));
    let unbound = match &members {
        Some(members) => unbound_names(members, &name),
        None if flags.contains(&"incomplete") => Vec::new(),
        None => vec![name.clone()],
    };
    let is_definition = members.is_some() && !name.is_absent();
    let params = vec![
        name,
        Attr::string(written.unwrap_or(mnemonic)),
        members.map_or_else(Attr::absent, list_attr),
        Attr::array(flags.into_iter().map(Attr::string).collect()),
        Attr::array(roles),
        padding.map_or_else(Attr::absent, Attr::of_type),
        // As text: an unknown attribute inside a type would silence every check on that type.
        ast.map_or_else(Attr::absent, |ast| Attr::string(&ast.to_string())),
        Attr::array(unbound),
        generation.attr(),
    ];
    if is_definition {
        p.depend_on_context();
        let (ty, span) = (DIALECT.make_type("record", params.clone()), p.span_from(start));
        let earlier = p.body.definitions.get(&ty).and_then(|first| as_record(&first.ty)?.members);
        if earlier.is_some_and(|earlier| Some(earlier) != params[2].as_array()) {
            return Err(p.error(name_span, "record already defined"));
        }
        p.body.definitions.add(Definition { ty, name: name_span, span });
    }
    Ok(params)
}

/// The records, other than `own`, that the members mention by name alone and do not define.
fn unbound_names(members: &[Type], own: &Attr) -> Vec<Attr> {
    let (mut names, mut seen) = (Vec::new(), ir::FxHashSet::from_iter([own.clone()]));
    let mut walker = Walker::default();
    for member in members {
        walker.walk(Part::Type(member), &mut |part| {
            let Part::Type(ty) = part else { return true };
            let Some(record) = ty.instance().filter(|_| as_record(ty).is_some()) else {
                return true;
            };
            let inner = record.param("unbound").and_then(Attr::as_array).unwrap_or_default();
            names.extend(inner.iter().filter(|&name| seen.insert(name.clone())).cloned());
            false
        });
    }
    names
}

/// A record that needs one around it is printed in place, or aliases would define each other.
fn record_alias(it: &Instance) -> Option<String> {
    let record = Record::from_params(&it.params)?;
    let prefix = if generation(it) == Generation::A { "ty" } else { "rec" };
    it.param("unbound")?.as_array()?.is_empty().then(|| match record.name {
        Some(name) => format!("{prefix}_{name}"),
        None => format!("{prefix}_anon_{}", record.kind),
    })
}

fn print_record(p: &mut Printer<'_>, it: &Instance) {
    let Some(record) = Record::from_params(&it.params) else { return };
    let mut gap = "";
    let mut space = |p: &mut Printer<'_>| p.write(std::mem::replace(&mut gap, " "));
    p.write("<");
    if generation(it) != Generation::C {
        space(p);
        p.write(record.kind);
    }
    if let Some(name) = record.name {
        space(p);
        p.string(name);
    }
    let words = |name| it.param(name).and_then(Attr::as_array).unwrap_or_default();
    for flag in words("flags").iter().filter_map(Attr::as_str) {
        space(p);
        p.write(flag);
    }
    if let Some(members) = record.members {
        space(p);
        p.write("{");
        p.list(members.iter().zip(words("roles")), |p, (member, role)| {
            if let Some(role) = role.as_str().filter(|role| !role.is_empty()) {
                write!(p, "{role} ");
            }
            p.attr(member);
        });
        p.write("}");
    }
    if let Some(padding) = record.padding {
        p.write(", padding = {");
        p.ty(padding);
        p.write("}");
    }
    if let Some(ast) = it.param("ast").and_then(Attr::as_str) {
        write!(p, " {ast}");
    }
    p.write(">");
}
