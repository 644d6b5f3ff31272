//! Builtin types, and the `!name` forms of aliases and dialects.

use super::literals::TYPES;
use super::{Delimiter, Parser, Tok};
use crate::attr::{Attr, AttrKind, Instance};
use crate::num::FloatKind;
use crate::types::{DYNAMIC, MAX_INTEGER_WIDTH, Signedness, Type, TypeKind};
use crate::{Checked, Diagnostic, Name, Span};

/// What follows a `!` or `#`.
pub(super) enum Extended {
    Alias(Span),
    Known(Instance),
    Opaque { dialect: Name, text: Name },
}

/// The signedness and the digits of a name such as `si32`.
fn integer_type_name(word: &str) -> Option<(Signedness, &str)> {
    let (signedness, digits) = match word.as_bytes() {
        [b'i', _, ..] => (Signedness::Signless, &word[1..]),
        [b's', b'i', _, ..] => (Signedness::Signed, &word[2..]),
        [b'u', b'i', _, ..] => (Signedness::Unsigned, &word[2..]),
        _ => return None,
    };
    digits.bytes().all(|byte| byte.is_ascii_digit()).then_some((signedness, digits))
}

/// A dialect decides for itself where its types may stand, so those are never refused.
fn is_foreign(ty: &Type) -> bool {
    ty.is_opaque() || ty.instance().is_some()
}

fn is_vector_element(ty: &Type) -> bool {
    ty.storage_width().is_some() || is_foreign(ty)
}

fn is_tensor_element(ty: &Type) -> bool {
    is_vector_element(ty) || ty.is_vector() || ty.as_complex().is_some()
}

impl Parser<'_> {
    pub fn at_type(&self) -> bool {
        let word = self.spelling();
        match self.token().kind {
            Tok::LParen | Tok::Bang => true,
            Tok::Bare => {
                matches!(word, "index" | "none" | "memref" | "tensor" | "vector" | "complex")
                    || word == "tuple"
                    || integer_type_name(word).is_some()
                    || FloatKind::from_name(word).is_some()
            }
            _ => false,
        }
    }

    pub fn ty(&mut self) -> Checked<Type> {
        if self.at(Tok::LParen) { self.function_type() } else { self.non_function_type() }
    }

    pub fn optional_type(&mut self) -> Checked<Option<Type>> {
        if self.at_type() { self.ty().map(Some) } else { Ok(None) }
    }

    /// One or more types, with commas.
    pub fn types(&mut self) -> Checked<Vec<Type>> {
        self.list(Delimiter::None, Self::ty)
    }

    /// What follows an arrow: one type, or a list in parentheses.
    pub fn result_types(&mut self) -> Checked<Vec<Type>> {
        if self.at(Tok::LParen) {
            self.list(Delimiter::Paren, Self::ty)
        } else {
            Ok(vec![self.non_function_type()?])
        }
    }

    pub fn function_type(&mut self) -> Checked<Type> {
        self.composite_type(|parser| {
            let inputs = parser.list(Delimiter::Paren, Self::ty)?;
            parser.expect_or(Tok::Arrow, "expected '->' in function type")?;
            Ok(Type::function(inputs, parser.result_types()?))
        })
    }

    pub fn non_function_type(&mut self) -> Checked<Type> {
        if self.at(Tok::Bang) {
            return self.composite_type(Self::extended_type);
        }
        let word = if self.at(Tok::Bare) { self.spelling() } else { "" };
        let scalar = match word {
            "index" => Type::index(),
            "none" => Type::none(),
            "memref" => return self.shaped_type(Self::memref_type),
            "tensor" => return self.shaped_type(Self::tensor_type),
            "vector" => return self.shaped_type(Self::vector_type),
            "complex" => return self.composite_type(Self::complex_type),
            "tuple" => return self.composite_type(Self::tuple_type),
            _ => match integer_type_name(word) {
                Some((signedness, digits)) => Type::integer(self.width(digits)?, signedness),
                None => Type::float(
                    FloatKind::from_name(word)
                        .ok_or_else(|| self.wrong_token("expected non-function type"))?,
                ),
            },
        };
        self.bump();
        Ok(scalar)
    }

    fn width(&self, digits: &str) -> Checked<u32> {
        let message = match digits.parse() {
            Ok(width) if width <= MAX_INTEGER_WIDTH => return Ok(width),
            Ok(_) => format!("integer bitwidth is limited to {MAX_INTEGER_WIDTH} bits"),
            Err(_) => "invalid integer width".into(),
        };
        Err(self.plain_error(self.span(), message))
    }

    fn shaped_type(&mut self, rule: impl FnOnce(&mut Self) -> Checked<Type>) -> Checked<Type> {
        self.recalled_literal(&TYPES, |parser| parser.composite_type(rule))
    }

    fn composite_type(&mut self, rule: impl FnOnce(&mut Self) -> Checked<Type>) -> Checked<Type> {
        let start = self.span();
        let ty = self.nested(rule)?;
        self.within_limits(self.span_from(start), ty.depth() as u32, ty.weight())?;
        Ok(ty)
    }

    /// A type, and the text that it covers.
    fn spanned_type(&mut self) -> Checked<(Type, Span)> {
        let start = self.span();
        Ok((self.ty()?, self.span_from(start)))
    }

    fn complex_type(&mut self) -> Checked<Type> {
        self.bump();
        self.expect_or(Tok::Less, "expected '<' in complex type")?;
        let (element, span) = self.spanned_type()?;
        self.expect_or(Tok::Greater, "expected '>' in complex type")?;
        if element.bit_width().is_none() && !element.is_unknown() {
            return Err(Diagnostic::error(span, "invalid element type for complex"));
        }
        Ok(Type::complex(element))
    }

    fn tuple_type(&mut self) -> Checked<Type> {
        self.bump();
        Ok(Type::tuple(self.list_in(Delimiter::Angle, " in tuple type", Self::ty)?))
    }

    fn vector_type(&mut self) -> Checked<Type> {
        let start = self.bump().span;
        self.expect_or(Tok::Less, "expected '<' in vector type")?;
        let (mut shape, mut scalable) = (Vec::new(), Vec::new());
        while self.at(Tok::Int) || self.at(Tok::LSquare) {
            if self.adjacent_dimensions(&mut shape, false, true) {
                scalable.resize(shape.len(), false);
                continue;
            }
            let is_scalable = self.eat(Tok::LSquare);
            shape.push(self.dimension()?);
            if is_scalable {
                self.expect_or(Tok::RSquare, "missing ']' closing scalable dimension")?;
            }
            scalable.push(is_scalable);
            self.dimension_separator()?;
        }
        let element = self.ty()?;
        self.expect_or(Tok::Greater, "expected '>' in vector type")?;
        let message = if !is_vector_element(&element) {
            "failed to verify 'elementType': VectorElementTypeInterface instance".into()
        } else if shape.contains(&0) {
            format!(
                "vector types must have positive constant sizes but got {}",
                crate::joined(shape)
            )
        } else {
            return Ok(Type::new(TypeKind::Vector { shape, scalable, element }));
        };
        Err(Diagnostic::error(self.span_from(start), message))
    }

    fn shape(&mut self) -> Checked<Option<Vec<i64>>> {
        if self.eat(Tok::Star) {
            self.dimension_separator()?;
            return Ok(None);
        }
        self.dimensions(true, true).map(Some)
    }

    fn tensor_type(&mut self) -> Checked<Type> {
        self.bump();
        self.expect_or(Tok::Less, "expected '<' in tensor type")?;
        let shape = self.shape()?;
        let (element, span) = self.spanned_type()?;
        let encoding = if self.eat(Tok::Comma) { self.optional_attr(None)? } else { None };
        self.expect_or(Tok::Greater, "expected '>' in tensor type")?;
        if !is_tensor_element(&element) {
            return Err(Diagnostic::error(span, "invalid tensor element type"));
        }
        if shape.is_none() && encoding.is_some() {
            return Err(self.plain_error(self.span(), "cannot apply encoding to unranked tensor"));
        }
        Ok(Type::new(TypeKind::Tensor { shape, element, encoding }))
    }

    fn memref_type(&mut self) -> Checked<Type> {
        let start = self.bump().span;
        self.expect_or(Tok::Less, "expected '<' in memref type")?;
        let shape = self.shape()?;
        let (element, span) = self.spanned_type()?;
        if !is_tensor_element(&element) && !element.is_memref() {
            return Err(Diagnostic::error(span, "invalid memref element type"));
        }
        let (mut layout, mut space) = (None, None);
        if !self.eat(Tok::Greater) {
            self.expect_or(Tok::Comma, "expected ',' or '>' in memref type")?;
            self.list(Delimiter::None, |parser| {
                parser.layout_or_space(shape.is_some(), &mut layout, &mut space)
            })?;
            self.expect_or(Tok::Greater, "expected ',' or '>'")?;
        }
        match memref_fault(shape.as_ref().map_or(0, Vec::len), layout.as_ref(), space.as_ref()) {
            Some(message) => Err(Diagnostic::error(self.span_from(start), message)),
            None => Ok(Type::new(TypeKind::MemRef { shape, element, layout, space })),
        }
    }

    fn layout_or_space(
        &mut self,
        is_ranked: bool,
        layout: &mut Option<Attr>,
        space: &mut Option<Attr>,
    ) -> Checked {
        let attr = self.attr()?;
        let is_layout = match attr.kind() {
            AttrKind::AffineMap(_) | AttrKind::Strided { .. } => true,
            // A dialect's attribute is taken for a layout when a memory space follows it.
            AttrKind::Dialect(_) | AttrKind::Opaque { .. } => {
                is_ranked && layout.is_none() && self.at(Tok::Comma) && !self.layout_follows()
            }
            _ => false,
        };
        let message = match (is_layout, space.is_some()) {
            (false, true) => "multiple memory spaces specified in memref type",
            (true, _) if !is_ranked => "cannot have affine map for unranked memref type",
            (true, true) => "expected memory space to be last in memref type",
            (_, false) => {
                *(if is_layout { layout } else { space }) = Some(attr);
                return Ok(());
            }
        };
        Err(self.plain_error(self.span(), message))
    }

    fn layout_follows(&self) -> bool {
        matches!(self.text_of(self.peek().span), "affine_map" | "strided")
    }

    /// Sizes as in `4x?x`, or with `trailing_x` off as in `4x?`.
    pub fn dimensions(&mut self, allow_dynamic: bool, trailing_x: bool) -> Checked<Vec<i64>> {
        let mut sizes = Vec::new();
        while self.at(Tok::Int) || self.at(Tok::Question) {
            if self.adjacent_dimensions(&mut sizes, allow_dynamic, trailing_x) {
                continue;
            }
            if self.at(Tok::Question) && !allow_dynamic {
                return Err(self.plain_error(self.span(), "expected static shape"));
            }
            sizes.push(if self.eat(Tok::Question) { DYNAMIC } else { self.dimension()? });
            if !trailing_x && !self.at_dimension_separator() {
                break;
            }
            self.dimension_separator()?;
            if !trailing_x && !self.at(Tok::Int) && !self.at(Tok::Question) {
                return Err(self.plain_error(self.span(), "invalid dimension"));
            }
        }
        Ok(sizes)
    }

    /// Reads a run such as `4x?x8x` by characters; as tokens, its rest would be lexed after each `x`.
    fn adjacent_dimensions(
        &mut self,
        sizes: &mut Vec<i64>,
        allow_dynamic: bool,
        trailing_x: bool,
    ) -> bool {
        let is_in_size = |c: char| c.is_ascii_digit() || c == '?';
        let (start, mut rest) =
            (self.span().start as usize, &self.text[self.span().start as usize..]);
        loop {
            let (size, after) = rest.split_at(rest.find(|c| !is_in_size(c)).unwrap_or(0));
            let size = if size == "?" && allow_dynamic { Some(DYNAMIC) } else { size.parse().ok() };
            let after =
                after.strip_prefix('x').filter(|it| trailing_x || it.starts_with(is_in_size));
            let Some((size, after)) = size.zip(after) else { break };
            sizes.push(size);
            rest = after;
        }
        let end = self.text.len() - rest.len();
        if end > start {
            self.reset_to(end as u32);
        }
        end > start
    }

    fn dimension(&mut self) -> Checked<i64> {
        // `0x4` is a zero, the separator and a four.
        if self.at(Tok::Int) && self.spelling().starts_with("0x") {
            self.reset_to(self.span().start + 1);
            return Ok(0);
        }
        let size = self.spelling().parse();
        let size = size.map_err(|_| self.plain_error(self.span(), "invalid dimension"))?;
        self.bump();
        Ok(size)
    }

    fn at_dimension_separator(&self) -> bool {
        self.at(Tok::Bare) && self.spelling().starts_with('x')
    }

    /// The `x` after a size, which may be the start of a longer token.
    pub fn dimension_separator(&mut self) -> Checked {
        if !self.at_dimension_separator() {
            return Err(self.wrong_token("expected 'x' in dimension list"));
        }
        self.reset_to(self.span().start + 1);
        Ok(())
    }

    fn extended_type(&mut self) -> Checked<Type> {
        Ok(Type::new(match self.extended(true)? {
            Extended::Alias(span) => return self.alias_type(span),
            Extended::Known(instance) => TypeKind::Dialect(instance),
            Extended::Opaque { dialect, text } => TypeKind::Opaque { dialect, text },
        }))
    }

    pub(super) fn extended(&mut self, is_type: bool) -> Checked<Extended> {
        let span = self.bump().span;
        let name = self.text_of(Span { start: span.start + 1, end: span.end });
        let has_body = self.at(Tok::Less) && self.span().start == span.end;
        let dotted = name.split_once('.');
        if dotted.is_none() && !has_body {
            return Ok(Extended::Alias(span));
        }
        if let Some(instance) = self.dialect_instance(is_type, name, span)? {
            return Ok(Extended::Known(instance));
        }
        self.reset_to(span.end);
        let end = if has_body { self.angle_body()?.end } else { span.end };
        let dialect = dotted.map_or(name, |(dialect, _)| dialect);
        let start = span.start + dialect.len() as u32 + 2;
        let text = self.text_of(Span { start, end: if dotted.is_some() { end } else { end - 1 } });
        if !super::is_bare_identifier(dialect.as_bytes()) {
            return Err(Diagnostic::error(span, format!("invalid dialect namespace '{dialect}'")));
        }
        Ok(Extended::Opaque { dialect: dialect.into(), text: text.into() })
    }

    /// Skips a `<...>` in which brackets balance, and gives its span with the angle brackets.
    pub fn angle_body(&mut self) -> Checked<Span> {
        if !self.at(Tok::Less) {
            return Err(self.wrong_token("expected '<'"));
        }
        let (start, bytes) = (self.span(), self.text.as_bytes());
        let mut at = start.end as usize;
        let mut open = vec![b'<'];
        while let Some(&innermost) = open.last() {
            let unbalanced = || {
                let bracket = char::from(innermost);
                let message = format!("unbalanced '{bracket}' character in pretty dialect name");
                Diagnostic::error(start, message)
            };
            let byte = *bytes.get(at).filter(|&&byte| byte != 0).ok_or_else(unbalanced)?;
            at += 1;
            match (byte, innermost) {
                (b'<' | b'[' | b'(' | b'{', _) => open.push(byte),
                (b'-', _) if bytes.get(at) == Some(&b'>') => at += 1,
                (b'>', b'<') | (b']', b'[') | (b')', b'(') | (b'}', b'{') => drop(open.pop()),
                // The `>=` of an integer set.
                (b'>', _) if bytes.get(at) == Some(&b'=') => {}
                (b'>' | b']' | b')' | b'}', _) => return Err(unbalanced()),
                (b'"', _) => {
                    let token = super::Lexer::starting_at(self.text, at - 1).next_token();
                    if token.kind == Tok::Error {
                        let fault = super::lexer::fault(self.text_of(token.span));
                        return Err(Diagnostic::error(token.span, fault));
                    }
                    at = token.span.end as usize;
                }
                _ => {}
            }
        }
        self.reset_to(at as u32);
        Ok(self.span_from(start))
    }
}

fn memref_fault(rank: usize, layout: Option<&Attr>, space: Option<&Attr>) -> Option<String> {
    match layout.map(Attr::kind) {
        Some(AttrKind::AffineMap(map)) if map.dims as usize != rank => {
            let dims = map.dims;
            return Some(format!(
                "memref layout mismatch between rank and affine map: {rank} != {dims}"
            ));
        }
        Some(AttrKind::Strided { strides, .. }) if strides.len() != rank => {
            return Some("expected the number of strides to match the rank".into());
        }
        _ => {}
    }
    match space?.kind() {
        AttrKind::Int(..)
        | AttrKind::String(..)
        | AttrKind::Dict(_)
        | AttrKind::Dialect(_)
        | AttrKind::Opaque { .. } => None,
        _ => Some("unsupported memory space Attribute".into()),
    }
}
