//! `dense<...>`, `sparse<...>`, `dense_resource<...>` and `array<...>`.

use super::number::{Literal, check_stored_width};
use super::{Delimiter, Parser, Tok, unescape};
use crate::attr::resources::decode_hex_string;
use crate::attr::{Attr, AttrKind, Dense, DenseArray};
use crate::num::ApInt;
use crate::types::Type;
use crate::{Checked, Diagnostic, Span, joined, limits};

/// Elements as they are written, before their type is known.
#[derive(Default)]
struct Elements {
    /// Empty for a lone element.
    shape: Vec<i64>,
    literals: Vec<Literal>,
    /// A lone string, which for a numeric type holds the bytes in hexadecimal.
    string: Option<Span>,
}

impl Parser<'_> {
    pub(super) fn dense_elements(&mut self, start: Span, given: Option<&Type>) -> Checked<Attr> {
        self.expect_or(Tok::Less, "expected '<' after 'dense'")?;
        let elements = if self.at(Tok::Greater) { Elements::default() } else { self.elements()? };
        self.expect(Tok::Greater)?;
        let ty = self.elements_type(start, given)?;
        self.build_elements(start, &elements, ty)
    }

    fn elements_type(&mut self, start: Span, given: Option<&Type>) -> Checked<Type> {
        let ty = self.required_type(given)?;
        let message = if ty.is_opaque() || ty.has_static_shape() {
            return Ok(ty);
        } else if ty.is_shaped() {
            "elements literal type must have static shape"
        } else {
            "elements literal must be a shaped type"
        };
        Err(Diagnostic::error(start, message))
    }

    fn required_type(&mut self, given: Option<&Type>) -> Checked<Type> {
        self.given_or_trailing_type(given)?.ok_or_else(|| self.wrong_token("expected ':'"))
    }

    fn elements(&mut self) -> Checked<Elements> {
        let string = self.at(Tok::String).then(|| self.span());
        let mut literals = Vec::new();
        let shape = self.element_or_list(&mut literals)?;
        Ok(Elements { shape, literals, string })
    }

    /// Gives the shape of what was read.
    fn element_or_list(&mut self, literals: &mut Vec<Literal>) -> Checked<Vec<i64>> {
        if !self.at(Tok::LSquare) {
            self.element(literals)?;
            return Ok(Vec::new());
        }
        let mut item_shape: Option<Vec<i64>> = None;
        let items = self.list(Delimiter::Square, |parser| {
            let shape = parser.nested(|parser| parser.element_or_list(literals))?;
            if *item_shape.get_or_insert_with(|| shape.clone()) == shape {
                return Ok(());
            }
            let message = "tensor literal is invalid; ranks are not consistent between elements";
            Err(parser.plain_error(parser.span(), message))
        })?;
        Ok([items.len() as i64].into_iter().chain(item_shape.unwrap_or_default()).collect())
    }

    fn element(&mut self, literals: &mut Vec<Literal>) -> Checked {
        match (self.token().kind, self.spelling()) {
            (Tok::Int | Tok::Float | Tok::String, _) | (Tok::Bare, "true" | "false") => {}
            (Tok::Minus, _) if matches!(self.peek().kind, Tok::Int | Tok::Float) => {}
            (Tok::Minus, _) => {
                self.bump();
                let message = "expected integer or floating point literal";
                return Err(self.plain_error(self.span(), message));
            }
            (Tok::LParen, _) => {
                self.bump();
                self.nested(|parser| parser.element(literals))?;
                self.expect_or(Tok::Comma, "expected ',' between complex elements")?;
                self.nested(|parser| parser.element(literals))?;
                return self.expect_or(Tok::RParen, "expected ')' after complex elements");
            }
            _ => {
                let message = "expected element literal of primitive type";
                return Err(self.plain_error(self.span(), message));
            }
        }
        literals.push(self.literal());
        Ok(())
    }

    fn build_elements(&self, start: Span, elements: &Elements, ty: Type) -> Checked<Attr> {
        let Some(element) = ty.element().filter(|element| !element.is_unknown()) else {
            return Ok(self.unchecked_elements(start, ty));
        };
        check_stored_width(start, Dense::number_type(element).storage_width().unwrap_or(0))?;
        let size = Dense::element_size(element);
        if let (Some(string), Some(_)) = (elements.string, size) {
            return self.hex_elements(start, string, ty);
        }
        if let Some(message) = shape_fault(elements, &ty) {
            return Err(Diagnostic::error(start, message));
        }
        let Some(size) = size else { return self.string_elements(start, elements, ty) };
        if size.saturating_mul(elements.literals.len()) > limits::CONSTANT_BYTES {
            let message = format!("constant exceeds the limit of {} bytes", limits::CONSTANT_BYTES);
            return Err(Diagnostic::error(start, message));
        }
        let mut bytes = Vec::new();
        for &literal in &elements.literals {
            self.element_bits(literal, Dense::number_type(element))?.append_le_bytes(&mut bytes);
        }
        let dense = Dense::from_bytes(ty.clone(), bytes);
        dense.map(|dense| Attr::new(AttrKind::Dense(dense))).ok_or_else(|| {
            let count = elements.literals.len();
            Diagnostic::error(start, format!("parsed {count} elements, which do not fill '{ty}'"))
        })
    }

    /// Elements of a type that we know nothing about are kept as text.
    fn unchecked_elements(&self, start: Span, ty: Type) -> Attr {
        let written = self.text_of(self.span_from(start));
        let text = written.rfind(':').map_or(written, |colon| written[..colon].trim_end());
        Attr::new(AttrKind::Opaque { dialect: "".into(), text: text.into(), ty: Some(ty) })
    }

    fn element_bits(&self, literal: Literal, ty: &Type) -> Checked<ApInt> {
        if let Some(kind) = ty.as_float() {
            return Ok(self.float_value(literal, kind)?.to_ap_bits());
        }
        let message = match literal.token.kind {
            _ if literal.negative && ty.is_unsigned() => {
                "expected unsigned integer elements, but parsed negative value"
            }
            Tok::Float => "expected integer elements, but parsed floating-point",
            Tok::Bare if ty.bit_width() == Some(1) => {
                return Ok(ApInt::from_bool(self.text_of(literal.token.span) == "true"));
            }
            Tok::Bare => "expected i1 type for 'true' or 'false' values",
            _ => match self.integer_value(literal, ty)? {
                Some(value) => return Ok(value),
                None => "integer constant out of range for type",
            },
        };
        Err(Diagnostic::error(literal.token.span, message))
    }

    fn string_elements(&self, start: Span, elements: &Elements, ty: Type) -> Checked<Attr> {
        let string = |literal: &Literal| match self.text_of(literal.token.span) {
            text if literal.token.kind == Tok::String => Ok(unescape(text).into()),
            text => Err(Diagnostic::error(start, format!("expected string token, got {text}"))),
        };
        let mut strings: Vec<Box<[u8]>> =
            elements.literals.iter().map(string).collect::<Checked<_>>()?;
        if strings.windows(2).all(|pair| pair[0] == pair[1]) {
            strings.truncate(1);
        }
        Ok(Attr::new(AttrKind::DenseStrings { ty, strings }))
    }

    fn hex_elements(&self, start: Span, string: Span, ty: Type) -> Checked<Attr> {
        let bytes = decode_hex_string(self.text_of(string)).ok_or_else(|| {
            Diagnostic::error(string, "expected string containing hex digits starting with `0x`")
        })?;
        let is_packed = ty.element_or_self().bit_width() == Some(1);
        let bytes = if is_packed { unpack_bits(&bytes, ty.element_count()) } else { Some(bytes) };
        match bytes.and_then(|bytes| Dense::from_bytes(ty.clone(), bytes)) {
            Some(dense) => Ok(Attr::new(AttrKind::Dense(dense))),
            None => {
                let message =
                    format!("elements hex data size is invalid for provided type: '{ty}'");
                Err(Diagnostic::error(start, message))
            }
        }
    }

    pub(super) fn dense_resource(&mut self, given: Option<&Type>) -> Checked<Attr> {
        self.expect_or(Tok::Less, "expected '<' after 'dense_resource'")?;
        let key = self.resource_key("expected identifier key for 'resource' entry")?;
        self.expect(Tok::Greater)?;
        let start = if given.is_some() { self.span() } else { self.peek().span };
        let ty = self.required_type(given)?;
        if !ty.is_shaped() && !ty.is_opaque() {
            return Err(Diagnostic::error(start, "`dense_resource` expected a shaped type"));
        }
        Ok(Attr::new(AttrKind::DenseResource { ty, key }))
    }

    pub(super) fn sparse_elements(&mut self, start: Span, given: Option<&Type>) -> Checked<Attr> {
        self.expect_or(Tok::Less, "Expected '<' after 'sparse'")?;
        let mut written = None;
        if !self.at(Tok::Greater) {
            let indices = (self.span(), Elements { string: None, ..self.elements()? });
            self.expect(Tok::Comma)?;
            written = Some((indices, (self.span(), self.elements()?)));
        }
        self.expect(Tok::Greater)?;
        let ty = self.elements_type(start, given)?;
        let (Some(shape), Some(element)) = (ty.shape(), ty.element()) else {
            return Ok(self.unchecked_elements(start, ty));
        };
        let lone_count = i64::from(written.is_some());
        let ((indices_at, indices), (values_at, values)) =
            written.unwrap_or_else(|| ((start, Elements::default()), (start, Elements::default())));
        let shape_or = |elements: &Elements, lone: Vec<i64>| {
            if elements.shape.is_empty() { lone } else { elements.shape.clone() }
        };
        let indices_shape = shape_or(&indices, vec![lone_count, shape.len() as i64]);
        let values_type = Type::tensor(shape_or(&values, vec![indices_shape[0]]), element.clone());
        let indices =
            self.build_elements(indices_at, &indices, Type::tensor(indices_shape, Type::i64()))?;
        let values = self.build_elements(values_at, &values, values_type)?;
        match sparse_fault(&ty, &indices, &values) {
            Some(message) => Err(Diagnostic::error(start, message)),
            None => Ok(Attr::new(AttrKind::Sparse { ty, indices, values })),
        }
    }

    pub(super) fn dense_array(&mut self) -> Checked<Attr> {
        self.expect_or(Tok::Less, "expected '<' after 'array'")?;
        let span = self.span();
        let element = self.ty()?;
        let Some(width) = element.storage_width() else {
            let message = format!("expected integer or float type, got: '{element}'");
            return Err(Diagnostic::error(span, message));
        };
        check_stored_width(span, width)?;
        if width != 1 && !width.is_multiple_of(8) {
            return Err(Diagnostic::error(span, "element type bitwidth must be a multiple of 8"));
        }
        let mut numbers = Vec::new();
        if !self.at(Tok::Greater) {
            self.expect_or(Tok::Colon, "expected ':' after dense array type")?;
            let mut room = limits::CONSTANT_BYTES;
            numbers = self.list(Delimiter::None, |parser| {
                room = room.checked_sub(width as usize / 8).ok_or_else(|| {
                    let limit = limits::CONSTANT_BYTES;
                    Diagnostic::error(span, format!("constant exceeds the limit of {limit} bytes"))
                })?;
                parser.array_element(&element)
            })?;
        }
        self.expect_or(Tok::Greater, "expected '>' to close an array attribute")?;
        Ok(Attr::new(AttrKind::DenseArray(DenseArray::from_numbers(element, numbers))))
    }

    fn array_element(&mut self, ty: &Type) -> Checked<ApInt> {
        if let Some(kind) = ty.as_float() {
            return Ok(self.float_of(kind)?.to_ap_bits());
        }
        let negative = self.eat(Tok::Minus);
        let is_bool = ty.bit_width() == Some(1);
        let message = match (self.token().kind, self.spelling()) {
            (Tok::Bare, word @ ("true" | "false")) if is_bool => {
                self.bump();
                return Ok(ApInt::from_bool(word == "true"));
            }
            (Tok::Bare, "true" | "false") => "expected i1 type for 'true' or 'false' values",
            (Tok::Int, _) => {
                let literal = Literal { token: self.bump(), negative };
                match self.integer_value(literal, ty)? {
                    _ if is_bool => "expected 'true' or 'false' values for i1 type",
                    Some(value) => return Ok(value),
                    None => "integer constant out of range",
                }
            }
            _ => "expected integer literal",
        };
        Err(self.plain_error(self.span(), message))
    }

    /// An `array<element: ...>` written as `[1, 2]`.
    pub fn bare_dense_array(&mut self, element: &Type) -> Checked<Attr> {
        let width = element.storage_width().unwrap_or(64);
        let numbers = self.list(Delimiter::Square, |parser| match element.as_float() {
            Some(kind) => Ok(parser.float_of(kind)?.to_ap_bits()),
            None => parser
                .optional_ap_int(width)?
                .ok_or_else(|| parser.error(parser.span(), "expected integer value")),
        })?;
        Ok(Attr::new(AttrKind::DenseArray(DenseArray::from_numbers(element.clone(), numbers))))
    }
}

/// One byte for each of `count` bits. A single byte of equal bits is a splat.
fn unpack_bits(packed: &[u8], count: Option<i64>) -> Option<Vec<u8>> {
    if let [byte @ (0 | 0xFF)] = packed {
        return Some(vec![byte & 1]);
    }
    let count = usize::try_from(count?).ok().filter(|count| count.div_ceil(8) == packed.len())?;
    Some((0..count).map(|bit| packed[bit / 8] >> (bit % 8) & 1).collect())
}

fn shape_fault(elements: &Elements, ty: &Type) -> Option<String> {
    let (shape, parsed) = (ty.shape()?, elements.literals.len());
    if !elements.shape.is_empty() && elements.shape != shape {
        return Some(format!(
            "inferred shape of elements literal ([{}]) does not match type ([{}])",
            joined(&elements.shape),
            joined(shape)
        ));
    }
    if parsed == 0 && !shape.contains(&0) {
        return Some(format!("parsed zero elements, but type ('{ty}') expected at least 1"));
    }
    let complex = ty.element().filter(|element| element.as_complex().is_some())?;
    let (expected, named) = match ty.element_count()? {
        1.. if elements.shape.is_empty() => (2, complex),
        0 if parsed == 2 => return None,
        count => (count.saturating_mul(2), ty),
    };
    (parsed as i64 != expected).then(|| {
        format!("parsed {parsed} elements, but type ('{named}') expected {expected} elements")
    })
}

fn sparse_fault(ty: &Type, indices: &Attr, values: &Attr) -> Option<String> {
    let (shape, indices) = (ty.shape()?, indices.as_dense()?);
    let (indices_shape, values_shape) = (indices.ty().shape()?, values.ty()?.shape()?);
    let &[count] = values_shape else {
        return Some("expected 1-d tensor for sparse element values".into());
    };
    if indices_shape != [count, shape.len() as i64]
        && (indices_shape != [count] || shape.len() != 1)
    {
        return Some(format!(
            "expected shape ([{}]); inferred shape of indices literal ([{}]); \
             inferred shape of values literal ([{count}])",
            joined(shape),
            joined(indices_shape)
        ));
    }
    let coordinates: Vec<i64> = indices.ints()?.collect();
    let is_outside =
        |index: &[i64]| index.iter().zip(shape).any(|(at, size)| *at < 0 || at >= size);
    let (position, index) =
        coordinates.chunks(shape.len().max(1)).enumerate().find(|(_, index)| is_outside(index))?;
    Some(format!(
        "sparse index #{position} is not contained within the value shape, with index=[{}], \
         and type='{ty}'",
        joined(index.iter().map(|&at| at as u64))
    ))
}
