//! Builtin attributes, and the `#name` forms of aliases and dialects.

use super::literals::ATTRS;
use super::number::small_magnitude;
use super::types::Extended;
use super::{Delimiter, Parser, Tok};
use crate::attr::{Attr, AttrKind, Attrs};
use crate::types::{DYNAMIC, Type};
use crate::{Checked, Diagnostic, Name};
use rustc_hash::{FxHashMap, FxHashSet};

const KEYWORDS: [&str; 12] = [
    "affine_map",
    "affine_set",
    "array",
    "dense",
    "dense_resource",
    "distinct",
    "false",
    "loc",
    "sparse",
    "strided",
    "true",
    "unit",
];

/// A dictionary with more entries than this finds repeated keys by hashing.
const FEW_ENTRIES: usize = 16;

/// What each `distinct[n]` of the text refers to.
#[derive(Default)]
struct Distincts(FxHashMap<u64, Attr>);

impl Parser<'_> {
    pub fn at_attr(&self) -> bool {
        match self.token().kind {
            Tok::At | Tok::Hash | Tok::Int | Tok::Float | Tok::Minus | Tok::String => true,
            Tok::LBrace | Tok::LSquare => true,
            Tok::Bare if KEYWORDS.contains(&self.spelling()) => true,
            _ => self.at_type(),
        }
    }

    pub fn attr(&mut self) -> Checked<Attr> {
        self.attr_of(None)
    }

    pub fn optional_attr(&mut self, ty: Option<&Type>) -> Checked<Option<Attr>> {
        if self.at_attr() { self.attr_of(ty).map(Some) } else { Ok(None) }
    }

    /// An attribute whose type, when given, is not written after it.
    pub fn attr_of(&mut self, ty: Option<&Type>) -> Checked<Attr> {
        let start = self.span();
        let attr = self.nested(|parser| parser.any_attr(ty))?;
        self.within_limits(self.span_from(start), attr.depth() as u32, attr.weight())?;
        Ok(attr)
    }

    fn any_attr(&mut self, ty: Option<&Type>) -> Checked<Attr> {
        match (self.token().kind, self.spelling()) {
            (Tok::Int | Tok::Float | Tok::Minus, _) => self.number_attr(ty),
            (Tok::String, _) => {
                let bytes = self.optional_bytes().unwrap_or_default();
                let ty = self.given_or_trailing_type(ty)?.filter(|ty| !ty.is_none());
                Ok(Attr::new(AttrKind::String(bytes.into(), ty)))
            }
            (Tok::LSquare, _) => {
                self.bump();
                if self.eat(Tok::RSquare) {
                    return Ok(Attr::array(Vec::new()));
                }
                let items = self.list(Delimiter::None, Self::attr)?;
                self.expect_or(Tok::RSquare, "expected ',' or ']'")?;
                Ok(Attr::array(items))
            }
            (Tok::LBrace, _) => {
                let mut entries = Attrs::new();
                self.attr_dict(&mut entries)?;
                Ok(Attr::dict(entries))
            }
            (Tok::At, _) => self.symbol_ref(),
            (Tok::Hash, _) => self.extended_attr(ty),
            (Tok::Bare, word @ ("affine_map" | "affine_set")) => {
                self.recalled_literal(&ATTRS, |parser| parser.keyword_attr(word, ty))
            }
            (Tok::Bare, word) if KEYWORDS.contains(&word) => self.keyword_attr(word, ty),
            _ if self.at_type() => self.ty().map(Attr::of_type),
            _ => Err(self.wrong_token("expected attribute value")),
        }
    }

    fn keyword_attr(&mut self, keyword: &str, ty: Option<&Type>) -> Checked<Attr> {
        let start = self.bump().span;
        match keyword {
            "true" | "false" => Ok(Attr::bool(keyword == "true")),
            "affine_map" => {
                self.expect_or(Tok::Less, "expected '<' in affine map")?;
                let map = self.affine_map_literal()?;
                self.expect_or(Tok::Greater, "expected '>' in affine map")?;
                Ok(Attr::affine_map(map))
            }
            "affine_set" => {
                self.expect_or(Tok::Less, "expected '<' in integer set")?;
                let set = self.integer_set_literal()?;
                self.expect_or(Tok::Greater, "expected '>' in integer set")?;
                Ok(Attr::integer_set(set))
            }
            "loc" => {
                self.expect_or(Tok::LParen, "expected '(' in inline location")?;
                let location = self.location()?;
                self.expect_or(Tok::RParen, "expected ')' in inline location")?;
                Ok(location)
            }
            "array" => self.dense_array(),
            "dense" => self.dense_elements(start, ty),
            "dense_resource" => self.dense_resource(ty),
            "sparse" => self.sparse_elements(start, ty),
            "strided" => self.strided_layout(),
            "distinct" => self.distinct(ty),
            _ => Ok(Attr::unit()),
        }
    }

    pub(super) fn given_or_trailing_type(&mut self, given: Option<&Type>) -> Checked<Option<Type>> {
        if given.is_none() && self.eat(Tok::Colon) {
            self.ty().map(Some)
        } else {
            Ok(given.cloned())
        }
    }

    /// `@name` or `@outer::@inner`.
    pub fn symbol_ref(&mut self) -> Checked<Attr> {
        let mut path = vec![self.symbol_name()?];
        while self.at(Tok::Colon) && self.peek().kind == Tok::Colon {
            self.bump();
            self.bump();
            if !self.at(Tok::At) {
                let message = "expected nested symbol reference identifier";
                return Err(self.plain_error(self.span(), message));
            }
            path.push(self.symbol_token());
        }
        Ok(Attr::new(AttrKind::Symbol(path)))
    }

    /// Adds the entries of a `{...}`, if one is next.
    pub fn attr_dict(&mut self, attrs: &mut Attrs) -> Checked {
        if !self.at(Tok::LBrace) {
            return Ok(());
        }
        let mut entries: Vec<(Name, Attr)> = Vec::new();
        let mut seen = FxHashSet::default();
        self.list_in(Delimiter::Brace, " in attribute dictionary", |parser| {
            let span = parser.span();
            let name = parser.attr_name()?;
            let mut first_few = entries.iter().take(FEW_ENTRIES);
            if first_few.any(|(key, _)| *key == name)
                || (entries.len() >= FEW_ENTRIES && !seen.insert(name.clone()))
            {
                let message = format!("duplicate key '{name}' in dictionary attribute");
                return Err(Diagnostic::error(span, message));
            }
            let value = if parser.eat(Tok::Equal) { parser.attr()? } else { Attr::unit() };
            entries.push((name, value));
            Ok(())
        })?;
        attrs.extend(entries);
        Ok(())
    }

    fn attr_name(&mut self) -> Checked<Name> {
        let span = self.span();
        if let Some(word) = self.optional_keyword() {
            return Ok(word.into());
        }
        match self.optional_string() {
            Some(name) if !name.is_empty() => Ok(name.into()),
            Some(_) => Err(Diagnostic::error(span, "expected valid attribute name")),
            None => Err(self.wrong_token("expected attribute name")),
        }
    }

    fn extended_attr(&mut self, given: Option<&Type>) -> Checked<Attr> {
        let start = self.span();
        let attr = match self.extended(false)? {
            Extended::Alias(span) => self.alias_attr(span)?,
            Extended::Known(mut instance) => {
                let ty = self.dialect_attr_type(given)?;
                let slot = instance.def.self_type.and_then(|at| instance.params.get_mut(at));
                if let Some(slot) = slot.filter(|slot| ty.is_some() || slot.is_absent()) {
                    *slot = Attr::of_type(ty.unwrap_or_else(Type::none));
                }
                Attr::new(AttrKind::Dialect(instance))
            }
            Extended::Opaque { dialect, text } => {
                let ty = self.dialect_attr_type(given)?.filter(|ty| !ty.is_none());
                Attr::new(AttrKind::Opaque { dialect, text, ty })
            }
        };
        if let (Some(expected), Some(found)) = (given, attr.ty())
            && expected != found
            && !expected.is_none()
            && !expected.has_opaque()
            && !found.has_opaque()
        {
            let message = format!(
                "attribute type different than expected: expected '{expected}', but got '{found}'"
            );
            return Err(Diagnostic::error(self.span_from(start), message));
        }
        Ok(attr)
    }

    /// A dialect's attribute may be followed by its type even where one is given.
    fn dialect_attr_type(&mut self, given: Option<&Type>) -> Checked<Option<Type>> {
        if self.eat(Tok::Colon) { self.ty().map(Some) } else { Ok(given.cloned()) }
    }

    fn strided_layout(&mut self) -> Checked<Attr> {
        self.expect_or(Tok::Less, "expected '<' after 'strided'")?;
        let strides = self.list(Delimiter::Square, Self::stride_or_offset)?;
        if self.eat(Tok::Greater) {
            return Ok(Attr::strided(strides, 0));
        }
        self.expect(Tok::Comma)?;
        if !self.eat_keyword("offset") {
            return Err(self.wrong_token("expected 'offset' after comma"));
        }
        self.expect_or(Tok::Colon, "expected ':' after 'offset'")?;
        let offset = self.stride_or_offset()?;
        self.expect(Tok::Greater)?;
        Ok(Attr::strided(strides, offset))
    }

    fn stride_or_offset(&mut self) -> Checked<i64> {
        if self.eat(Tok::Question) {
            return Ok(DYNAMIC);
        }
        let start = self.span();
        let sign = if self.eat(Tok::Minus) { -1 } else { 1 };
        let value = small_magnitude(self.spelling()).and_then(|value| i64::try_from(value).ok());
        let value = value
            .ok_or_else(|| self.plain_error(start, "expected a 64-bit signed integer or '?'"))?;
        self.bump();
        Ok(sign * value)
    }

    fn distinct(&mut self, ty: Option<&Type>) -> Checked<Attr> {
        let start = self.span();
        self.expect_or(Tok::LSquare, "expected '[' after 'distinct'")?;
        let id = small_magnitude(self.spelling());
        self.expect_or(Tok::Int, "expected distinct ID")?;
        let id =
            id.ok_or_else(|| self.plain_error(self.span(), "expected an unsigned 64-bit integer"))?;
        self.expect_or(Tok::RSquare, "expected ']' to close distinct ID")?;
        self.expect_or(Tok::Less, "expected '<' after distinct ID")?;
        let inner = if self.at(Tok::Greater) { Attr::unit() } else { self.attr_of(ty)? };
        self.expect_or(Tok::Greater, "expected '>' to close distinct attribute")?;
        let first = self.scratch.get::<Distincts>().0.entry(id).or_insert(inner.clone()).clone();
        if first != inner {
            let message =
                format!("referenced attribute does not match previous definition: {first}");
            return Err(Diagnostic::error(self.span_from(start), message));
        }
        Ok(Attr::new(AttrKind::Distinct { id, inner }))
    }
}
