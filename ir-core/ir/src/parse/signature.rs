//! Pieces of syntax that many ops share: type lists and function signatures.

use super::{Argument, Delimiter, Parser, Tok};
use crate::spec::{OpSpec, Slot};
use crate::{Attr, Attrs, Checked, Span, Type};

/// `(%a: i32 {attributes}, ...) -> (i32 {attributes})`
#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub arguments: Vec<Argument>,
    pub is_variadic: bool,
    pub results: Vec<Type>,
    pub result_attrs: Vec<Attrs>,
}

impl Signature {
    pub fn inputs(&self) -> Vec<Type> {
        self.arguments.iter().map(|argument| argument.ty.clone()).collect()
    }

    /// Sets `arg_attrs` and `res_attrs`, each only if some dictionary in it has an entry.
    pub fn add_attrs_to(&self, attrs: &mut Attrs) {
        let arguments: Vec<&Attrs> =
            self.arguments.iter().map(|argument| &argument.attrs).collect();
        for (name, dictionaries) in
            [("arg_attrs", arguments), ("res_attrs", self.result_attrs.iter().collect())]
        {
            if dictionaries.iter().any(|entries| !entries.is_empty()) {
                attrs.set(
                    name,
                    Attr::array(dictionaries.into_iter().cloned().map(Attr::dict).collect()),
                );
            }
        }
    }
}

impl Parser<'_> {
    /// `: type`
    pub fn colon_type(&mut self) -> Checked<Type> {
        self.expect(Tok::Colon)?;
        self.ty()
    }

    /// `: type, type`
    pub fn colon_types(&mut self) -> Checked<Vec<Type>> {
        self.expect(Tok::Colon)?;
        self.types()
    }

    /// `-> type` or `-> (type, type)`; none if no arrow is next.
    pub fn optional_arrow_types(&mut self) -> Checked<Vec<Type>> {
        if self.eat(Tok::Arrow) { self.result_types() } else { Ok(Vec::new()) }
    }

    /// Refuses a declared attribute that breaks its constraint, in a dictionary written at `span`.
    pub fn check_inherent_attrs(&self, op: &OpSpec, attrs: &Attrs, span: Span) -> Checked {
        let unmet = op.unmet_attrs(attrs).min_by_key(|slot| &slot.name);
        let Some(Slot { name, constraint, .. }) = unmet else { return Ok(()) };
        let message = format!(
            "'{}' op attribute '{name}' failed to satisfy constraint: {}",
            op.name, constraint.description
        );
        Err(self.error(span, message))
    }

    /// `attributes {...}`, if that is next.
    pub fn attr_dict_with_keyword(&mut self, attrs: &mut Attrs) -> Checked {
        if !self.eat_keyword("attributes") {
            return Ok(());
        }
        if !self.at(Tok::LBrace) {
            return Err(self.wrong_token("expected '{' in attribute dictionary"));
        }
        self.attr_dict(attrs)
    }

    /// The arguments either all have names, or none has.
    pub fn signature(&mut self, may_be_variadic: bool) -> Checked<Signature> {
        let mut signature = Signature::default();
        self.list(Delimiter::Paren, |parser| {
            if signature.is_variadic {
                let message = "variadic arguments must be in the end of the argument list";
                return Err(parser.error(parser.span(), message));
            }
            if may_be_variadic && parser.eat(Tok::Ellipsis) {
                signature.is_variadic = true;
                return Ok(());
            }
            let argument =
                parser.signature_argument(signature.arguments.last().map(Argument::is_named))?;
            signature.arguments.push(argument);
            Ok(())
        })?;
        if !self.eat(Tok::Arrow) {
            return Ok(signature);
        }
        let results = match self.at(Tok::LParen) {
            true => self.list(Delimiter::Paren, Self::type_with_attrs)?,
            false => vec![(self.ty()?, Attrs::new())],
        };
        (signature.results, signature.result_attrs) = results.into_iter().unzip();
        Ok(signature)
    }

    fn type_with_attrs(&mut self) -> Checked<(Type, Attrs)> {
        let (ty, mut attrs) = (self.ty()?, Attrs::new());
        self.attr_dict(&mut attrs).map(|()| (ty, attrs))
    }

    fn signature_argument(&mut self, are_named: Option<bool>) -> Checked<Argument> {
        match (self.at(Tok::Percent), are_named) {
            (true, Some(false)) => {
                Err(self.error(self.span(), "expected type instead of SSA identifier"))
            }
            (false, Some(true)) => Err(self.error(self.span(), "expected SSA identifier")),
            (true, _) => self.argument(true, true),
            (false, _) => {
                let start = self.span().start;
                let (ty, attrs) = self.type_with_attrs()?;
                let location = self.trailing_location()?;
                Ok(Argument { span: Span { start, end: start }, ty, attrs, location })
            }
        }
    }
}
