//! Exact float arithmetic.
//!
//! An operation runs in `f128` and rounds to odd, so that rounding once more into the narrower
//! format gives the correctly rounded result.

use super::format::decompose;
use super::{ApInt, FloatKind};
use num_bigint::{BigInt, BigUint};
use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float, Round, Status, StatusAnd};
use std::cmp::Ordering;

const NEAREST: Round = Round::NearestTiesToEven;

/// A float of some format. `==` compares bits; a result has the format of `self`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ApFloat {
    kind: FloatKind,
    // Two words rather than a u128, whose alignment would enlarge every attribute.
    words: [u64; 2],
}

impl ApFloat {
    pub fn from_bits(kind: FloatKind, bits: u128) -> ApFloat {
        let bits = bits & kind.mask();
        ApFloat { kind, words: [bits as u64, (bits >> 64) as u64] }
    }

    pub fn from_ap_bits(kind: FloatKind, bits: &ApInt) -> ApFloat {
        ApFloat::from_bits(kind, bits.zext(kind.width()).to_u128().unwrap_or(0))
    }

    /// Rounds to nearest.
    pub fn from_f64(kind: FloatKind, value: f64) -> ApFloat {
        if kind == FloatKind::F32 && !value.is_nan() {
            return ApFloat::from_f32(value as f32);
        }
        ApFloat::from_bits(FloatKind::F64, value.to_bits().into()).convert(kind).0
    }

    pub fn from_f32(value: f32) -> ApFloat {
        ApFloat::from_bits(FloatKind::F32, value.to_bits().into())
    }

    /// Reads decimal or C hexadecimal notation, rounding once.
    pub fn parse(kind: FloatKind, text: &str) -> Option<ApFloat> {
        let native = match kind {
            FloatKind::F32 => text.parse().ok().map(ApFloat::from_f32),
            FloatKind::F64 => text.parse().ok().map(|value| ApFloat::from_f64(kind, value)),
            _ => None,
        };
        native.or_else(|| {
            let result = Quad::from_str_r(text, ApFloat::first_rounding(kind)).ok()?;
            Some(ApFloat::round_again(kind, result))
        })
    }

    /// Rounds to nearest.
    pub fn from_int(kind: FloatKind, value: &ApInt, signed: bool) -> ApFloat {
        let negative = signed && value.is_negative();
        let magnitude = if negative { value.neg() } else { value.clone() };
        let shift = magnitude.active_bits().saturating_sub(128);
        let sticky = u128::from(magnitude.trailing_zeros() < shift);
        let top = magnitude.lshr(shift).to_u128().unwrap_or(0) | sticky;
        let result = Quad::from_u128_r(top, ApFloat::first_rounding(kind))
            .map(|quad| if negative { -quad } else { quad }.scalbn(shift as i32));
        ApFloat::round_again(kind, result)
    }

    fn from_quad(kind: FloatKind, value: Quad) -> ApFloat {
        ApFloat::from_bits(kind, kind.encode(value, NEAREST))
    }

    fn first_rounding(kind: FloatKind) -> Round {
        if kind == FloatKind::F128 { NEAREST } else { Round::TowardZero }
    }

    fn round_again(kind: FloatKind, result: StatusAnd<Quad>) -> ApFloat {
        let is_odd = kind != FloatKind::F128
            && result.status.contains(Status::INEXACT)
            && result.value.is_finite();
        ApFloat::from_quad(kind, Quad::from_bits(result.value.to_bits() | u128::from(is_odd)))
    }

    pub fn zero(kind: FloatKind) -> ApFloat {
        ApFloat::from_bits(kind, 0)
    }

    pub fn one(kind: FloatKind) -> ApFloat {
        ApFloat::from_f64(kind, 1.0)
    }

    pub fn infinity(kind: FloatKind) -> ApFloat {
        ApFloat::from_quad(kind, Quad::INFINITY)
    }

    pub fn nan(kind: FloatKind) -> ApFloat {
        ApFloat::from_quad(kind, Quad::NAN)
    }

    pub fn largest(kind: FloatKind) -> ApFloat {
        ApFloat::from_bits(kind, kind.largest())
    }

    pub fn kind(self) -> FloatKind {
        self.kind
    }

    pub fn to_bits(self) -> u128 {
        u128::from(self.words[1]) << 64 | u128::from(self.words[0])
    }

    pub fn to_ap_bits(self) -> ApInt {
        ApInt::from_u128(self.kind.width(), self.to_bits())
    }

    pub(super) fn quad(self) -> Quad {
        self.kind.decode(self.to_bits())
    }

    /// Exact for all formats but `f80` and `f128`.
    pub fn to_f64(self) -> f64 {
        match self.kind {
            FloatKind::F64 => f64::from_bits(self.words[0]),
            FloatKind::F32 => f32::from_bits(self.words[0] as u32).into(),
            _ => f64::from_bits(FloatKind::F64.encode(self.quad(), NEAREST) as u64),
        }
    }

    /// Rounds toward zero. `None` when the result is not a number of that width.
    pub fn to_int(self, width: u32, signed: bool) -> Option<ApInt> {
        let quad = Some(self.quad()).filter(|quad| quad.is_finite())?;
        let (significand, exponent) = decompose(quad);
        let magnitude = match u32::try_from(exponent) {
            Ok(shift) => BigUint::from(significand) << shift,
            Err(_) => significand.checked_shr(exponent.unsigned_abs()).unwrap_or(0).into(),
        };
        let exact = if quad.is_negative() { -BigInt::from(magnitude) } else { magnitude.into() };
        let result = ApInt::from_bigint(width, exact.clone());
        let back =
            if signed { result.to_bigint() } else { result.to_biguint().into_owned().into() };
        (back == exact).then_some(result)
    }

    /// Rounds to nearest, and tells whether that changed the value.
    pub fn convert(self, kind: FloatKind) -> (ApFloat, bool) {
        self.convert_rounding(kind, NEAREST)
    }

    pub fn convert_rounding(self, kind: FloatKind, round: Round) -> (ApFloat, bool) {
        if kind == self.kind {
            return (self, false);
        }
        let quad = self.quad();
        let result = ApFloat::from_bits(kind, kind.encode(quad, round));
        (result, !result.quad().bitwise_eq(quad))
    }

    pub fn is_nan(self) -> bool {
        self.quad().is_nan()
    }

    pub fn is_infinite(self) -> bool {
        self.quad().is_infinite()
    }

    pub fn is_finite(self) -> bool {
        self.quad().is_finite()
    }

    /// Finite, and neither zero nor subnormal.
    pub fn is_normal(self) -> bool {
        let magnitude = self.to_bits() & !self.kind.sign_bit();
        let has_exponent = magnitude >> (self.kind.precision() - 1) != 0;
        self.is_finite() && (has_exponent || !self.kind.has_sign_and_zero())
    }

    /// Zero of either sign.
    pub fn is_zero(self) -> bool {
        self.quad().is_zero()
    }

    pub fn is_pos_zero(self) -> bool {
        self.quad().is_pos_zero()
    }

    pub fn is_neg_zero(self) -> bool {
        self.quad().is_neg_zero()
    }

    pub fn is_one(self) -> bool {
        self == ApFloat::one(self.kind)
    }

    /// Whether the sign bit is set.
    pub fn is_negative(self) -> bool {
        self.to_bits() & self.kind.sign_bit() != 0
    }

    /// `None` when either is NaN.
    pub fn compare(self, other: ApFloat) -> Option<Ordering> {
        self.quad().partial_cmp(&other.quad())
    }

    fn arithmetic(
        self,
        other: ApFloat,
        native: impl Fn(f64, f64) -> f64,
        soft: impl Fn(Quad, Quad, Round) -> StatusAnd<Quad>,
    ) -> ApFloat {
        if matches!(self.kind, FloatKind::F32 | FloatKind::F64) {
            // An f64 has enough spare bits that rounding twice is harmless for f32.
            let result = native(self.to_f64(), other.to_f64());
            // The bits of a NaN from hardware vary by machine.
            if !result.is_nan() {
                return ApFloat::from_f64(self.kind, result);
            }
        }
        let round = ApFloat::first_rounding(self.kind);
        ApFloat::round_again(self.kind, soft(self.quad(), other.quad(), round))
    }

    /// `self * factor + addend`, rounded once.
    pub fn mul_add(self, factor: ApFloat, addend: ApFloat) -> ApFloat {
        let round = ApFloat::first_rounding(self.kind);
        ApFloat::round_again(self.kind, self.quad().mul_add_r(factor.quad(), addend.quad(), round))
    }

    pub fn round_to_integral(self, round: Round) -> ApFloat {
        ApFloat::from_quad(self.kind, self.quad().round_to_integral(round).value)
    }

    pub fn abs(self) -> ApFloat {
        if self.is_negative() { -self } else { self }
    }

    pub fn copy_sign(self, sign: ApFloat) -> ApFloat {
        if self.is_negative() == sign.is_negative() { self } else { -self }
    }

    /// The lesser, where -0 is less than +0 and NaN wins.
    pub fn minimum(self, other: ApFloat) -> ApFloat {
        self.extreme(other, Ordering::Less)
    }

    /// The greater, where -0 is less than +0 and NaN wins.
    pub fn maximum(self, other: ApFloat) -> ApFloat {
        self.extreme(other, Ordering::Greater)
    }

    /// The lesser, where a number wins over NaN.
    pub fn min_num(self, other: ApFloat) -> ApFloat {
        self.sole_number(other).unwrap_or_else(|| self.minimum(other))
    }

    /// The greater, where a number wins over NaN.
    pub fn max_num(self, other: ApFloat) -> ApFloat {
        self.sole_number(other).unwrap_or_else(|| self.maximum(other))
    }

    fn sole_number(self, other: ApFloat) -> Option<ApFloat> {
        if self.is_nan() { Some(other) } else { other.is_nan().then_some(self) }
    }

    fn extreme(self, other: ApFloat, wanted: Ordering) -> ApFloat {
        match other.compare(self) {
            None => ApFloat::from_quad(self.kind, if self.is_nan() { self } else { other }.quad()),
            Some(order) if order.then(self.is_negative().cmp(&other.is_negative())) == wanted => {
                other
            }
            Some(_) => self,
        }
    }
}

impl FloatKind {
    /// Whether `wider` holds every value of this format exactly.
    pub fn fits_in(self, wider: FloatKind) -> bool {
        let samples = [ApFloat::largest(self), ApFloat::from_bits(self, 1), -ApFloat::zero(self)];
        self.precision() <= wider.precision()
            && (wider.has_infinity() || !self.has_infinity())
            && (wider.has_nan() || !self.has_nan())
            && samples.iter().all(|sample| !sample.convert(wider).1)
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $soft:expr) => {
        impl std::ops::$trait for ApFloat {
            type Output = ApFloat;

            fn $method(self, other: ApFloat) -> ApFloat {
                self.arithmetic(other, <f64 as std::ops::$trait>::$method, $soft)
            }
        }
    };
}

operator!(Add, add, Quad::add_r);
operator!(Sub, sub, Quad::sub_r);
operator!(Mul, mul, Quad::mul_r);
operator!(Div, div, Quad::div_r);
operator!(Rem, rem, |a: Quad, b, _| a.c_fmod(b));

impl std::ops::Neg for ApFloat {
    type Output = ApFloat;

    fn neg(self) -> ApFloat {
        let sign = self.kind.sign_bit();
        if !self.kind.has_negative_zero() && self.to_bits() & !sign == 0 {
            return self;
        }
        ApFloat::from_bits(self.kind, self.to_bits() ^ sign)
    }
}
