//! Definitions and uses of `#name` and `!name`, and trailing locations, whose aliases may come later.

use super::{Named, Parser, Tok};
use crate::{Attr, AttrKind, Checked, Diagnostic, FxHashMap, Name, OpId, Span, Type, ValueId};

#[derive(Clone, Debug)]
pub enum Alias {
    Type(Type),
    Attr(Attr),
    /// Its definition has an error, so its users stay quiet.
    Broken,
}

impl Alias {
    /// Whether a unit that read one of the two would see no difference in the other.
    pub fn reads_like(&self, other: &Alias) -> bool {
        self.contents() == other.contents()
    }

    /// The fingerprint of all that its value holds. Those of types and attributes differ.
    pub(super) fn contents(&self) -> Option<[u64; 2]> {
        match self {
            Alias::Type(ty) => Some(ty.contents_fingerprint()),
            Alias::Attr(attr) => Some(attr.summary().contents),
            Alias::Broken => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct AliasDefinition {
    /// With its sigil.
    pub name: Name,
    pub name_span: Span,
    pub extent: Span,
    pub value: Alias,
}

/// The aliases that are defined outside the text being parsed.
pub trait Aliases {
    /// `name` has its sigil. Only a location may use a definition that comes later.
    fn get(&self, name: &str, may_come_later: bool) -> Option<Alias>;
}

/// A `loc(...)` after an op or an argument.
#[derive(Clone, Debug, Default)]
pub(super) enum Trailing {
    #[default]
    None,
    Known(Attr),
    /// The alias at this span, which is not defined yet.
    Later(Span),
}

#[derive(Clone, Copy)]
pub(super) enum Located {
    Op(OpId),
    Argument(ValueId),
}

#[derive(Default)]
pub(super) struct Defined<'a> {
    by_name: FxHashMap<&'a str, usize>,
    pub definitions: Vec<AliasDefinition>,
    awaited: Vec<(Located, Span)>,
}

impl Parser<'_> {
    pub(super) fn find_alias(&self, name: &str, may_come_later: bool) -> Option<Alias> {
        match self.aliases.by_name.get(name) {
            Some(&at) => Some(self.aliases.definitions[at].value.clone()),
            None => self.options.aliases?.get(name, may_come_later),
        }
    }

    fn use_alias(&mut self, span: Span) -> Checked<Alias> {
        let name = self.text_of(span);
        self.record_alias(span);
        let alias = self.find_alias(name, false).ok_or_else(|| {
            self.depend_on_context();
            Diagnostic::error(span, format!("undefined symbol alias id '{}'", &name[1..]))
        })?;
        self.tie_to_alias(span, &alias);
        self.frame.is_tainted |= matches!(alias, Alias::Broken);
        Ok(alias)
    }

    pub(super) fn alias_type(&mut self, span: Span) -> Checked<Type> {
        Ok(if let Alias::Type(ty) = self.use_alias(span)? { ty } else { Type::unknown() })
    }

    pub(super) fn alias_attr(&mut self, span: Span) -> Checked<Attr> {
        let Alias::Attr(attr) = self.use_alias(span)? else {
            let text = self.text_of(span).into();
            return Ok(Attr::new(AttrKind::Opaque { dialect: Name::default(), text, ty: None }));
        };
        Ok(attr)
    }

    /// Reads `#name = attribute` or `!name = type`, and recovers by itself.
    pub(super) fn alias_definition(&mut self) {
        self.frame.is_tainted = false;
        let is_type = self.at(Tok::Bang);
        let name_span = self.bump().span;
        let name = self.text_of(name_span);
        self.record(name_span, Named::Alias(name.into()), true);
        let is_new = self.find_alias(name, false).is_none();
        let value = self.alias_value(is_type, name_span, is_new).unwrap_or_else(|error| {
            if !self.frame.is_tainted {
                self.report(error);
            }
            self.skip_rest_of_alias();
            Alias::Broken
        });
        if is_new {
            let value = if self.frame.is_tainted { Alias::Broken } else { value };
            self.aliases.by_name.insert(name, self.aliases.definitions.len());
            let extent = self.span_from(name_span);
            self.aliases.definitions.push(AliasDefinition {
                name: name.into(),
                name_span,
                extent,
                value,
            });
        }
    }

    fn alias_value(&mut self, is_type: bool, name_span: Span, is_new: bool) -> Checked<Alias> {
        let (kind, name) =
            (if is_type { "type" } else { "attribute" }, &self.text_of(name_span)[1..]);
        if !is_new {
            return Err(Diagnostic::error(
                name_span,
                format!("redefinition of {kind} alias id '{name}'"),
            ));
        }
        if name.contains('.') {
            let message = format!("{kind} names with a '.' are reserved for dialect-defined names");
            return Err(Diagnostic::error(name_span, message));
        }
        if !self.eat(Tok::Equal) {
            return Err(self.wrong_token(format!("expected '=' in {kind} alias definition")));
        }
        if is_type { self.ty().map(Alias::Type) } else { self.attr().map(Alias::Attr) }
    }

    #[inline]
    pub(super) fn trailing_location(&mut self) -> Checked<Trailing> {
        if self.at_keyword("loc") { self.written_location() } else { Ok(Trailing::None) }
    }

    fn written_location(&mut self) -> Checked<Trailing> {
        self.bump();
        self.expect_or(Tok::LParen, "expected '(' in location")?;
        let is_alias = self.at(Tok::Hash) && !self.spelling().contains('.');
        let location = if is_alias && self.peek().kind != Tok::Less {
            self.record(self.span(), Named::Alias(self.spelling().into()), false);
            Trailing::Later(self.bump().span)
        } else {
            Trailing::Known(self.location()?)
        };
        self.expect_or(Tok::RParen, "expected ')' in location")?;
        Ok(location)
    }

    /// Gives `op` the location that the alias at `span` will turn out to be.
    pub(super) fn await_location(&mut self, op: OpId, span: Span) {
        self.record_alias(span);
        self.locate(Located::Op(op), Trailing::Later(span));
    }

    #[inline]
    pub(super) fn locate(&mut self, target: Located, location: Trailing) {
        match (location, target) {
            (Trailing::None, _) => {}
            (Trailing::Later(span), _) => self.aliases.awaited.push((target, span)),
            (Trailing::Known(location), Located::Op(op)) if self.body.is_live(op) => {
                self.body.origin_mut(op).location = Some(location);
            }
            (Trailing::Known(location), Located::Argument(value))
                if self.body.is_live_value(value) =>
            {
                let origin =
                    crate::Origin { location: Some(location), ..self.body.value_origin(value) };
                self.body.set_argument_origin(value, origin);
            }
            (Trailing::Known(_), _) => {}
        }
    }

    pub(super) fn resolve_awaited_locations(&mut self) {
        for (target, span) in std::mem::take(&mut self.aliases.awaited) {
            let message = match self.find_alias(self.text_of(span), true) {
                None => "operation location alias was never defined".to_owned(),
                Some(Alias::Attr(attr)) if attr.as_location().is_some() => {
                    self.locate(target, Trailing::Known(attr));
                    continue;
                }
                Some(Alias::Attr(attr)) if !attr.has_opaque() && attr.instance().is_none() => {
                    format!("expected location, but found '{attr}'")
                }
                Some(_) => continue,
            };
            if !self.halted {
                self.report(Diagnostic::error(span, message));
            }
        }
    }
}
