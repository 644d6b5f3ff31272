//! Integer and float literals.

use super::{Parser, Tok, Token};
use crate::attr::Attr;
use crate::num::{ApFloat, ApInt, FloatKind};
use crate::types::Type;
use crate::{Checked, Diagnostic, Span, limits};
use num_bigint::BigUint;

/// A token that should be a number, and whether a minus stood before it.
#[derive(Clone, Copy)]
pub(super) struct Literal {
    pub(super) token: Token,
    pub(super) negative: bool,
}

/// The value of an integer token, if it fits.
pub(super) fn small_magnitude(text: &str) -> Option<u64> {
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

/// Refuses a number whose bits would take far more memory than its text.
pub(super) fn check_stored_width(span: Span, width: u32) -> Checked {
    if width <= limits::INTEGER_BITS {
        return Ok(());
    }
    Err(Diagnostic::error(
        span,
        format!("integer constant exceeds the limit of {} bits", limits::INTEGER_BITS),
    ))
}

impl Parser<'_> {
    /// Consumes an optional minus and then any token.
    pub(super) fn literal(&mut self) -> Literal {
        let negative = self.eat(Tok::Minus);
        Literal { token: self.bump(), negative }
    }

    /// The value of an integer token, if it fits `width` bits.
    fn magnitude(&self, span: Span, width: u32) -> Checked<Option<ApInt>> {
        let text = self.text_of(span);
        if let Some(value) = small_magnitude(text) {
            let fits = 64 - value.leading_zeros() <= width;
            return Ok(fits.then(|| ApInt::from_u64(width, value)));
        }
        let (digits, radix) = text.strip_prefix("0x").map_or((text, 10), |digits| (digits, 16));
        if digits.len() > limits::INTEGER_DIGITS {
            let limit = limits::INTEGER_DIGITS;
            let message = format!("integer literal exceeds the limit of {limit} digits");
            return Err(Diagnostic::error(span, message));
        }
        let value = BigUint::parse_bytes(digits.as_bytes(), radix);
        Ok(value
            .filter(|value| value.bits() <= width.into())
            .map(|v| ApInt::from_biguint(width, v)))
    }

    /// The literal as a value of an integer or index type, if it is in range.
    pub(super) fn integer_value(&self, literal: Literal, ty: &Type) -> Checked<Option<ApInt>> {
        let width = ty.storage_width().unwrap_or(64);
        let Some(magnitude) = self.magnitude(literal.token.span, width)? else { return Ok(None) };
        if literal.negative {
            check_stored_width(literal.token.span, width)?;
            return Ok(Some(magnitude.neg()).filter(ApInt::is_negative));
        }
        let overflows = (ty.is_signed() || ty.is_index()) && magnitude.is_negative();
        Ok((!overflows).then_some(magnitude))
    }

    /// The literal as a float: decimal with a point, or the bits in hexadecimal.
    pub(super) fn float_value(&self, literal: Literal, kind: FloatKind) -> Checked<ApFloat> {
        let (span, text) = (literal.token.span, self.text_of(literal.token.span));
        let message = match literal.token.kind {
            Tok::Float => match text.parse::<f64>() {
                // As in MLIR, every decimal literal is read as an f64 first.
                Ok(value) => {
                    return Ok(ApFloat::from_f64(
                        kind,
                        if literal.negative { -value } else { value },
                    ));
                }
                Err(_) => "floating point value too large",
            },
            Tok::Int if !text.starts_with("0x") => {
                let message = "unexpected decimal integer literal for a floating point value";
                let note = "add a trailing dot to make the literal a float";
                return Err(Diagnostic::error(span, message).note(span, note));
            }
            Tok::Int if literal.negative => {
                "hexadecimal float literal should not have a leading minus"
            }
            Tok::Int => match self.magnitude(span, kind.width())? {
                Some(bits) => return Ok(ApFloat::from_ap_bits(kind, &bits)),
                None => "hexadecimal float constant out of range for type",
            },
            _ => "expected floating point literal",
        };
        Err(Diagnostic::error(span, message))
    }

    /// A number, with `: type` unless the type is given.
    pub(super) fn number_attr(&mut self, given: Option<&Type>) -> Checked<Attr> {
        let negative = self.eat(Tok::Minus);
        if !self.at(Tok::Int) && !self.at(Tok::Float) {
            return Err(self.wrong_token("expected constant integer or floating point value"));
        }
        let literal = Literal { token: self.bump(), negative };
        let is_float = literal.token.kind == Tok::Float;
        let default = || if is_float { Type::f64() } else { Type::i64() };
        let ty = self.given_or_trailing_type(given)?.filter(|ty| !ty.is_unknown());
        let ty = ty.unwrap_or_else(default);
        if let Some(kind) = ty.as_float() {
            return Ok(Attr::ap_float(self.float_value(literal, kind)?));
        }
        if is_float {
            let message = "floating point value not valid for specified type";
            return Err(self.plain_error(self.span(), message));
        }
        let message = if !ty.is_int_or_index() {
            "integer literal not valid for specified type"
        } else if negative && ty.is_unsigned() {
            "negative integer literal not valid for unsigned integer type"
        } else if let Some(value) = self.integer_value(literal, &ty)? {
            return Ok(Attr::ap_int(value, ty));
        } else {
            "integer constant out of range for attribute"
        };
        Err(Diagnostic::error(literal.token.span, message))
    }

    /// An integer that fits `width` bits as signed or as unsigned; `true` and `false` are 1 and 0.
    pub fn optional_ap_int(&mut self, width: u32) -> Checked<Option<ApInt>> {
        if let Some(word) = self.one_of(&["true", "false"]) {
            return Ok(Some(ApInt::from_u64(width, (word == "true").into())));
        }
        if !self.at(Tok::Int) && !self.at(Tok::Minus) {
            return Ok(None);
        }
        let start = self.span();
        let negative = self.eat(Tok::Minus);
        let span = self.span();
        self.expect_or(Tok::Int, "expected integer value")?;
        let value = self.magnitude(span, width)?.map(|n| if negative { n.neg() } else { n });
        match value.filter(|value| !negative || value.is_negative() || value.is_zero()) {
            None => Err(self.error(self.span_from(start), "integer value too large")),
            value => Ok(value),
        }
    }

    pub fn optional_i64(&mut self) -> Checked<Option<i64>> {
        Ok(self.optional_ap_int(64)?.and_then(|value| value.to_i64()))
    }

    pub fn i64(&mut self) -> Checked<i64> {
        self.optional_i64()?.ok_or_else(|| self.error(self.span(), "expected integer value"))
    }

    /// A float literal with no type after it.
    pub fn float_of(&mut self, kind: FloatKind) -> Checked<ApFloat> {
        let negative = self.eat(Tok::Minus);
        let value = self.float_value(Literal { token: self.token(), negative }, kind)?;
        self.bump();
        Ok(value)
    }

    pub fn f64(&mut self) -> Checked<f64> {
        self.float_of(FloatKind::F64).map(ApFloat::to_f64)
    }
}
