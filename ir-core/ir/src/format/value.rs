//! One attribute or parameter, in the form that its constraint gives it.

use super::{Format, Kind};
use crate::diagnostic::joined;
use crate::parse::{Delimiter, Parser, Tok, is_bare_identifier, parse_alone};
use crate::print::Printer;
use crate::spec::{Arity, EnumSpec, Form, ParamEntry, ParamSpec, Slot};
use crate::{Attr, AttrKind, Checked, Registry, Type, TypeKind};

/// A default in a declaration, written in the slot's own form or in full.
pub(crate) fn read_default(text: &str, slot: &Slot, registry: &Registry) -> Checked<Attr> {
    parse_alone(text, registry, |parser| parser.slot_value(slot))
        .or_else(|_| parse_alone(text, registry, |parser| parser.attr()))
}

impl ParamSpec {
    /// Whether its syntax, without the mnemonic, may start at the parser's next token.
    fn starts_at(&self, parser: &Parser<'_>) -> bool {
        let format = self.format.as_ref().filter(|_| self.hooks.parse.is_none());
        let Some(Format { elements, forms, .. }) = format else { return parser.at(Tok::Less) };
        match elements.iter().map(|it| &it.kind).find(|kind| !kind.is_white_space()) {
            Some(Kind::Token(token)) => parser.at(*token),
            Some(Kind::Keyword(word)) => parser.at_keyword(word),
            Some(Kind::Item { item: super::Item::Attr(slot), .. }) => {
                !matches!(forms[*slot], Form::Stripped(_) | Form::Type(_))
                    && forms[*slot].starts_at(parser)
            }
            _ => parser.at(Tok::Less),
        }
    }
}

fn usable(entry: &'static ParamEntry) -> Option<&'static ParamSpec> {
    entry.spec().filter(|spec| !spec.is_opaque)
}

impl Form {
    pub(super) fn starts_at(&self, parser: &Parser<'_>) -> bool {
        let stripped =
            |entry: &'static ParamEntry| usable(entry).is_some_and(|spec| spec.starts_at(parser));
        let at_number = matches!(parser.token().kind, Tok::Int | Tok::Float | Tok::Minus)
            || parser.at_keyword("true")
            || parser.at_keyword("false");
        match self {
            Form::Full => parser.at_attr() && !(parser.at(Tok::LBrace) || parser.at_keyword("loc")),
            Form::Starting(token) => parser.at(*token),
            Form::Number(_) | Form::TypedNumber => at_number,
            Form::Enum(spec) => match parser.token().kind {
                Tok::String => spec.value(parser.spelling().trim_matches('"')).is_some(),
                _ => spec.cases.iter().any(|case| parser.at_keyword(&case.0)),
            },
            Form::Stripped(entry) => parser.at(Tok::Hash) || stripped(entry),
            Form::DenseArray(_) => parser.at(Tok::LSquare),
            Form::String => parser.at(Tok::String),
            Form::SymbolName => parser.at(Tok::At),
            Form::Unit => parser.at_keyword("unit"),
            Form::Type(entry) => parser.at_type() || entry.is_some_and(stripped),
        }
    }

    pub(super) fn read(&self, parser: &mut Parser<'_>, slot: &Slot) -> Checked<Attr> {
        if slot.arity == Arity::Many {
            return parser.list(Delimiter::None, |parser| self.read_one(parser)).map(Attr::array);
        }
        if let Form::Enum(spec) = self
            && spec.separator.is_none()
            && !self.starts_at(parser)
            && parser.at(Tok::Bare)
            && slot.name != "value"
        {
            let (name, cases) = (&slot.name, joined(spec.cases.iter().map(|case| &case.0)));
            let message = format!(
                "expected string or keyword containing one of the following enum values for \
                 attribute '{name}' [{cases}]"
            );
            return Err(parser.error(parser.span(), message));
        }
        self.read_one(parser)
    }

    fn read_one(&self, parser: &mut Parser<'_>) -> Checked<Attr> {
        let start = parser.span();
        let is_full = parser.at(Tok::Hash);
        let attr = match self {
            Form::Full | Form::TypedNumber | Form::Unit => parser.attr()?,
            Form::Starting(_) | Form::String => parser.attr_of(Some(&Type::none()))?,
            Form::Number(ty) => parser.attr_of(Some(ty))?,
            Form::Enum(spec) => spec.attr(parser.enum_value(spec)?),
            Form::Stripped(entry) => match usable(entry).filter(|_| !is_full) {
                Some(spec) => {
                    Attr::new(AttrKind::Dialect(parser.nested(|it| it.instance_body(spec, start))?))
                }
                None => parser.attr()?,
            },
            Form::DenseArray(_) if is_full => parser.attr()?,
            Form::DenseArray(element) => parser.bare_dense_array(element)?,
            Form::SymbolName => Attr::string(&parser.symbol_name()?),
            Form::Type(entry) => Attr::of_type(parser.stripped_type(*entry)?),
        };
        let is_right_kind = match (self, attr.kind()) {
            (_, AttrKind::Opaque { .. }) => true,
            (Form::String, kind) => matches!(kind, AttrKind::String(..)),
            (Form::Starting(Tok::At), kind) => matches!(kind, AttrKind::Symbol(_)),
            (Form::Starting(Tok::LSquare), kind) => matches!(kind, AttrKind::Array(_)),
            (Form::Number(_) | Form::TypedNumber, kind) => {
                matches!(kind, AttrKind::Int(..) | AttrKind::Float(..))
            }
            (Form::Stripped(entry), _) => {
                attr.instance().is_some_and(|it| it.def.name == entry.name)
            }
            _ => true,
        };
        if is_right_kind {
            Ok(attr)
        } else {
            Err(parser.error(parser.span_from(start), "invalid kind of attribute specified"))
        }
    }

    /// `is_param`: in a type or attribute, where flags need no quotes and types may be stripped.
    pub(super) fn write(&self, printer: &mut Printer<'_>, attr: &Attr, is_param: bool) {
        match (self, attr.kind()) {
            (Form::Number(_) | Form::String | Form::Starting(_), _) => {
                printer.attr_without_type(attr)
            }
            (Form::Enum(spec), AttrKind::Int(value, _)) => {
                let text = spec.text(value.to_u64().unwrap_or(0));
                let is_plain = (is_param && spec.separator.is_some() && !spec.is_quoted)
                    || is_bare_identifier(text.as_bytes());
                if is_plain { printer.write(&text) } else { printer.string(&text) }
            }
            (Form::Stripped(_), _) => printer.stripped_attr(attr),
            (Form::DenseArray(_), AttrKind::DenseArray(_)) => printer.bare_dense_array(attr),
            (Form::SymbolName, _) => printer.symbol_name(attr.as_str().unwrap_or_default()),
            (Form::Type(Some(_)), AttrKind::Type(ty)) if is_param => printer.stripped_type(ty),
            _ => printer.attr(attr),
        }
    }
}

impl Parser<'_> {
    /// Reads an attribute or parameter as a format would.
    pub fn slot_value(&mut self, slot: &Slot) -> Checked<Attr> {
        slot.constraint.form().read(self, slot)
    }

    /// A keyword, flags with their separator, or either in quotes.
    pub fn enum_value(&mut self, spec: &EnumSpec) -> Checked<u64> {
        let separator = spec.separator.as_ref().and_then(|text| Tok::punctuation(text.trim()));
        let mut all = 0;
        loop {
            let span = self.span();
            let text =
                self.optional_keyword().map(str::to_owned).or_else(|| self.optional_string());
            all |= text.and_then(|text| spec.value(&text)).ok_or_else(|| {
                let cases = joined(spec.cases.iter().map(|case| &case.0));
                self.error(span, format!("expected {} to be one of: {cases}", spec.name))
            })?;
            // A comma may also end the flags, before another parameter.
            let continues = separator.is_some_and(|token| self.at(token))
                && (!self.at(Tok::Comma)
                    || self.lookahead().nth(1).is_some_and(|it| it.kind != Tok::Equal));
            if !continues {
                return Ok(all);
            }
            self.bump();
        }
    }

    /// A type; if `entry` is given, it may lack its dialect and mnemonic.
    pub fn stripped_type(&mut self, entry: Option<&'static ParamEntry>) -> Checked<Type> {
        let start = self.span();
        match entry.and_then(usable).filter(|_| !self.at(Tok::Bang)) {
            Some(spec) if spec.starts_at(self) || !self.at_type() => Ok(Type::new(
                TypeKind::Dialect(self.nested(|parser| parser.instance_body(spec, start))?),
            )),
            _ => self.ty(),
        }
    }
}

impl Printer<'_> {
    /// Prints an op's attribute as a format would.
    pub fn slot_value(&mut self, slot: &Slot, attr: &Attr) {
        slot.constraint.form().write(self, attr, false);
    }
}
