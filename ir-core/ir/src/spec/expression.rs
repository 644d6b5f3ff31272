//! Reads constraint expressions.

use super::Dialect;
use super::constraint::{Constraint, Form, Test};
use super::words::{Word, Words};
use crate::diagnostic::joined;
use crate::parse::{Tok, parse_attr, parse_type};
use crate::{Attr, AttrKind, Type, TypeKind};

const MAX_DEPTH: usize = 64;

/// `a | b & ~c`, then perhaps a description in quotes.
pub(super) fn read(dialect: &'static Dialect, words: &mut Words<'_>) -> Result<Constraint, String> {
    Reader { dialect, depth: 0 }.described(words)
}

#[derive(Clone, Copy)]
struct Reader {
    dialect: &'static Dialect,
    depth: usize,
}

impl Reader {
    fn described(self, words: &mut Words<'_>) -> Result<Constraint, String> {
        let conjunction = |words: &mut Words<'_>| chain(words, '&', &|words| self.unary(words));
        let mut constraint = chain(words, '|', &conjunction)?;
        if let Word::Text(_) = words.peek() {
            constraint.description = words.text()?;
        }
        Ok(constraint)
    }

    fn inner(self, words: &mut Words<'_>) -> Result<Constraint, String> {
        words.enclosed(|words| self.described(words))
    }

    fn unary(mut self, words: &mut Words<'_>) -> Result<Constraint, String> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err("the constraint is nested too deeply".into());
        }
        if words.peek() == Word::Mark('(') {
            return self.inner(words);
        }
        match words.next() {
            Word::Mark('~') => {
                let inner = self.unary(words)?;
                let description = format!("not {}", inner.description);
                Ok(Constraint::new(Test::Not(inner), description))
            }
            Word::Literal(text) => self.exactly(text),
            Word::Name(name) if words.peek() == Word::Mark('(') => self.applied(name, words),
            Word::Name(name) => self.named(name),
            other => Err(format!("expected a constraint, found {other:?}")),
        }
    }

    fn exactly(self, text: &str) -> Result<Constraint, String> {
        let registry = self.dialect.own_registry();
        let test = parse_type(text, &registry).map(Test::Exactly).or_else(|_| {
            parse_attr(text, &registry).map(Test::ExactlyAttr).map_err(|error| error.message)
        });
        Ok(Constraint::new(test?, text))
    }

    fn named(self, name: &str) -> Result<Constraint, String> {
        if let Some(entry) = self.dialect.visible_entry(name) {
            return Ok(Constraint::new(Test::Instance(entry), entry.summary()));
        }
        if let Some(declared) = self.dialect.visible_constraint(name) {
            return declared;
        }
        primitive(name).ok_or_else(|| format!("unknown constraint `{name}`"))
    }

    fn applied(self, name: &str, words: &mut Words<'_>) -> Result<Constraint, String> {
        let numbers = |words: &mut Words<'_>| {
            words.enclosed(|words| words.list(|words| Ok(words.number()? as i64)))
        };
        let test = match name {
            "rank" => Test::Rank(numbers(words)?),
            "width" => Test::Width(numbers(words)?),
            "min" => Test::Range(numbers(words)?[0], i64::MAX),
            "max" => Test::Range(i64::MIN, numbers(words)?[0]),
            "count" => numbers(words).map(|count| Test::Count(count[0], count[0]))?,
            "min_count" => Test::Count(numbers(words)?[0], i64::MAX),
            "max_count" => Test::Count(0, numbers(words)?[0]),
            "tagged" => Test::Tagged(words.enclosed(Words::name)?.into()),
            _ => return self.wrapping(name, self.inner(words)?),
        };
        Ok(Constraint::new(test, name))
    }

    /// Descriptions are composed as MLIR's TableGen classes compose theirs.
    fn wrapping(self, name: &str, inner: Constraint) -> Result<Constraint, String> {
        let of = inner.description.clone();
        let (test, description) = match name {
            "element" => (Test::Element(inner), format!("container of {of} values")),
            "typed" => (Test::TypeOf(inner), format!("attribute of {of} type")),
            "type" => (Test::TypeAttr(inner), format!("type attribute of {of}")),
            "int_attr" => {
                (Test::Number(|it| it.as_int().is_some(), inner), format!("{of} attribute"))
            }
            "float_attr" => {
                (Test::Number(|it| it.as_float().is_some(), inner), format!("{of} attribute"))
            }
            "array" => (Test::ArrayOf(inner), format!("{of} array")),
            "dense_array" => {
                let element = inner.only_type().ok_or("dense_array needs one type")?;
                (Test::DenseArray(element.clone()), format!("{element} dense array attribute"))
            }
            container => {
                let outer = self.named(container)?;
                let description = format!("{} of {of} values", outer.description);
                (Test::And(vec![outer, Constraint::new(Test::Element(inner), of)]), description)
            }
        };
        Ok(Constraint::new(test, description))
    }
}

type Rule<'a> = &'a dyn Fn(&mut Words<'_>) -> Result<Constraint, String>;

fn chain(words: &mut Words<'_>, mark: char, part: Rule<'_>) -> Result<Constraint, String> {
    let mut parts = vec![part(words)?];
    while words.eat(mark) {
        parts.push(part(words)?);
    }
    if parts.len() == 1 {
        return Ok(parts.remove(0));
    }
    let descriptions: Vec<&str> = parts.iter().map(|part| part.description.as_str()).collect();
    let description = if mark == '|' { descriptions.join(" or ") } else { joined(descriptions) };
    Ok(Constraint::new(if mark == '|' { Test::Or(parts) } else { Test::And(parts) }, description))
}

fn primitive(name: &str) -> Option<Constraint> {
    let test = match name {
        "any" => return Some(Constraint::new(Test::Any, "any type")),
        "unknown" => return Some(Constraint::new(Test::Unknown, "any type")),
        "any_attr" => return Some(Constraint::new(Test::Any, "any attribute")),
        "type" => Test::TypeAttr(Constraint::new(Test::Any, "any type")),
        _ => return type_class(name).or_else(|| attr_class(name)).or_else(|| scalar(name)),
    };
    Some(Constraint::new(test, "any type attribute"))
}

/// `index`, `i32`, `f16` and the like.
fn scalar(name: &str) -> Option<Constraint> {
    let ty = parse_type(name, &crate::Registry::new()).ok()?;
    let description = match (ty.bit_width(), name) {
        (_, "bf16") => "bfloat16 type".to_owned(),
        (Some(width), _) if ty.is_signless() => format!("{width}-bit signless integer"),
        (Some(width), _) if ty.is_signed() => format!("{width}-bit signed integer"),
        (Some(width), _) if ty.is_unsigned() => format!("{width}-bit unsigned integer"),
        (Some(width), "f16" | "f32" | "f64" | "f80" | "f128") => format!("{width}-bit float"),
        (_, "index") => name.to_owned(),
        _ => format!("{name} type"),
    };
    Some(Constraint::new(Test::Exactly(ty), description))
}

fn type_class(name: &str) -> Option<Constraint> {
    let (test, description): (fn(&Type) -> bool, &str) = match name {
        "integer" => (Type::is_integer, "integer"),
        "signless" => (Type::is_signless, "signless integer"),
        "signed" => (Type::is_signed, "signed integer"),
        "unsigned" => (Type::is_unsigned, "unsigned integer"),
        "float" => (Type::is_float, "floating-point"),
        "complex" => (|ty| ty.as_complex().is_some(), "complex-type"),
        "tuple" => (|ty| ty.as_tuple().is_some(), "tuple"),
        "function" => (|ty| ty.as_function().is_some(), "function type"),
        "shaped" => (Type::is_shaped, "shaped"),
        "vector" => (Type::is_vector, "vector"),
        "tensor" => (Type::is_tensor, "tensor"),
        "ranked_tensor" => (|ty| ty.is_tensor() && ty.rank().is_some(), "ranked tensor"),
        "unranked_tensor" => (|ty| ty.is_tensor() && ty.rank().is_none(), "unranked.tensor"),
        "memref" => (|ty| ty.is_memref() && ty.rank().is_some(), "memref"),
        "unranked_memref" => (|ty| ty.is_memref() && ty.rank().is_none(), "unranked.memref"),
        "any_memref" => (Type::is_memref, "ranked or unranked memref"),
        "ranked" => (|ty| ty.rank().is_some(), "ranked"),
        "static" => (Type::has_static_shape, "statically shaped"),
        "scalable" => (Type::is_scalable, "scalable"),
        "strided" => (|ty| ty.strides_and_offset().is_some(), "strided"),
        "dialect_type" => (
            |ty| matches!(ty.kind(), TypeKind::Dialect(_) | TypeKind::Opaque { .. }),
            "dialect type",
        ),
        _ => return None,
    };
    Some(Constraint::new(Test::OfType(test, name.into()), description))
}

fn attr_class(name: &str) -> Option<Constraint> {
    let is_string = |attr: &Attr| attr.as_bytes().is_some();
    let symbol = Form::Starting(Tok::At);
    let (test, form, description): (fn(&Attr) -> bool, Form, &str) = match name {
        "unit" => (Attr::is_unit, Form::Unit, "unit attribute"),
        "bool" => (|it| it.as_bool().is_some(), Form::Number(Type::i1()), "bool attribute"),
        "string" => (is_string, Form::String, "string attribute"),
        "symbol_name" => (is_string, Form::SymbolName, "string attribute"),
        "symbol" => (|it| it.as_symbol().is_some(), symbol, "symbol reference attribute"),
        "flat_symbol" => {
            (|it| it.as_flat_symbol().is_some(), symbol, "flat symbol reference attribute")
        }
        "array" => (|it| it.as_array().is_some(), Form::Starting(Tok::LSquare), "array attribute"),
        "dict" => (
            |it| it.as_dict().is_some(),
            Form::Starting(Tok::LBrace),
            "dictionary of named attribute values",
        ),
        "affine_map" => (|it| it.as_affine_map().is_some(), Form::Full, "AffineMap attribute"),
        "integer_set" => (|it| it.as_integer_set().is_some(), Form::Full, "IntegerSet attribute"),
        "location" => (|it| it.as_location().is_some(), Form::Full, "location attribute"),
        "elements" => (Attr::is_elements, Form::Full, "constant vector/tensor attribute"),
        "dense" => (|it| it.as_dense().is_some(), Form::Full, "dense elements attribute"),
        "typed" => (
            |it| {
                it.ty().is_some()
                    || matches!(it.kind(), AttrKind::String(..) | AttrKind::Opaque { .. })
            },
            Form::Full,
            "TypedAttr instance",
        ),
        _ => return None,
    };
    Some(Constraint::new(Test::OfAttr(test, form), description))
}
