//! Float formats, and the conversion of each to and from `f128`, which holds all their values.

use rustc_apfloat::ieee::{Quad, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round};

/// A float format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatKind {
    F4E2M1FN,
    F6E2M3FN,
    F6E3M2FN,
    F8E5M2,
    F8E4M3,
    F8E4M3FN,
    F8E5M2FNUZ,
    F8E4M3FNUZ,
    F8E4M3B11FNUZ,
    F8E3M4,
    F8E8M0FNU,
    BF16,
    F16,
    TF32,
    F32,
    F64,
    F80,
    F128,
}

/// How a format encodes what is not a finite number.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Specials {
    Ieee,
    /// No infinity; NaN has all bits set.
    NanAllOnes,
    /// No infinity; NaN takes the place of negative zero.
    NanNegativeZero,
    FiniteOnly,
}

struct Format {
    name: &'static str,
    width: u32,
    /// Counts the implicit leading bit.
    precision: u32,
    bias: i32,
    specials: Specials,
}

const QUAD_FRACTION_BITS: u32 = 112;
const QUAD_BIAS: i32 = 16383;

fn low_bits(count: u32) -> u128 {
    u128::MAX.checked_shr(128 - count).unwrap_or(0)
}

impl FloatKind {
    /// All formats, in the order of their declaration.
    pub const ALL: [FloatKind; 18] = {
        use FloatKind::*;
        [
            F4E2M1FN,
            F6E2M3FN,
            F6E3M2FN,
            F8E5M2,
            F8E4M3,
            F8E4M3FN,
            F8E5M2FNUZ,
            F8E4M3FNUZ,
            F8E4M3B11FNUZ,
            F8E3M4,
            F8E8M0FNU,
            BF16,
            F16,
            TF32,
            F32,
            F64,
            F80,
            F128,
        ]
    };

    const fn format(self) -> Format {
        use Specials::*;
        let (name, width, precision, bias, specials) = match self {
            FloatKind::F4E2M1FN => ("f4E2M1FN", 4, 2, 1, FiniteOnly),
            FloatKind::F6E2M3FN => ("f6E2M3FN", 6, 4, 1, FiniteOnly),
            FloatKind::F6E3M2FN => ("f6E3M2FN", 6, 3, 3, FiniteOnly),
            FloatKind::F8E5M2 => ("f8E5M2", 8, 3, 15, Ieee),
            FloatKind::F8E4M3 => ("f8E4M3", 8, 4, 7, Ieee),
            FloatKind::F8E4M3FN => ("f8E4M3FN", 8, 4, 7, NanAllOnes),
            FloatKind::F8E5M2FNUZ => ("f8E5M2FNUZ", 8, 3, 16, NanNegativeZero),
            FloatKind::F8E4M3FNUZ => ("f8E4M3FNUZ", 8, 4, 8, NanNegativeZero),
            FloatKind::F8E4M3B11FNUZ => ("f8E4M3B11FNUZ", 8, 4, 11, NanNegativeZero),
            FloatKind::F8E3M4 => ("f8E3M4", 8, 5, 3, Ieee),
            FloatKind::F8E8M0FNU => ("f8E8M0FNU", 8, 1, 127, NanAllOnes),
            FloatKind::BF16 => ("bf16", 16, 8, 127, Ieee),
            FloatKind::F16 => ("f16", 16, 11, 15, Ieee),
            FloatKind::TF32 => ("tf32", 19, 11, 127, Ieee),
            FloatKind::F32 => ("f32", 32, 24, 127, Ieee),
            FloatKind::F64 => ("f64", 64, 53, 1023, Ieee),
            FloatKind::F80 => ("f80", 80, 64, QUAD_BIAS, Ieee),
            FloatKind::F128 => ("f128", 128, 113, QUAD_BIAS, Ieee),
        };
        Format { name, width, precision, bias, specials }
    }

    pub fn from_name(name: &str) -> Option<FloatKind> {
        FloatKind::ALL.into_iter().rev().find(|kind| kind.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.format().name
    }

    pub fn width(self) -> u32 {
        self.format().width
    }

    /// The bits of the significand, with the leading one.
    pub fn precision(self) -> u32 {
        self.format().precision
    }

    pub fn has_infinity(self) -> bool {
        self.format().specials == Specials::Ieee
    }

    pub fn has_nan(self) -> bool {
        self.format().specials != Specials::FiniteOnly
    }

    /// All formats do but `f8E8M0FNU`, which holds only powers of two.
    pub fn has_sign_and_zero(self) -> bool {
        self != FloatKind::F8E8M0FNU
    }

    pub fn has_negative_zero(self) -> bool {
        self.has_sign_and_zero() && self.format().specials != Specials::NanNegativeZero
    }

    pub(super) fn mask(self) -> u128 {
        low_bits(self.width())
    }

    pub(super) fn sign_bit(self) -> u128 {
        if self.has_sign_and_zero() { 1 << (self.width() - 1) } else { 0 }
    }

    /// The bits of the largest finite value.
    pub(super) fn largest(self) -> u128 {
        let all = self.mask() & !self.sign_bit();
        match self.format().specials {
            _ if self == FloatKind::F80 => X87DoubleExtended::largest().to_bits(),
            Specials::Ieee => all - (1 << (self.precision() - 1)),
            Specials::NanAllOnes => all - 1,
            Specials::NanNegativeZero | Specials::FiniteOnly => all,
        }
    }

    pub(super) fn decode(self, bits: u128) -> Quad {
        match self {
            FloatKind::F128 => return Quad::from_bits(bits),
            FloatKind::F80 => return X87DoubleExtended::from_bits(bits).convert(&mut false).value,
            _ => {}
        }
        let Format { precision, bias, specials, .. } = self.format();
        let fraction_bits = precision - 1;
        let sign = u128::from(bits & self.sign_bit() != 0) << 127;
        let magnitude = bits & !self.sign_bit();
        let fraction = magnitude & low_bits(fraction_bits);
        let widened = fraction << (QUAD_FRACTION_BITS - fraction_bits);
        let field = (magnitude >> fraction_bits) as i32;
        let quad = |exponent: i32, fraction: u128| {
            sign | ((exponent + QUAD_BIAS) as u128) << QUAD_FRACTION_BITS | fraction
        };
        Quad::from_bits(match specials {
            Specials::Ieee if magnitude > self.largest() => quad(QUAD_BIAS + 1, widened),
            Specials::NanAllOnes if magnitude > self.largest() => sign | Quad::NAN.to_bits(),
            Specials::NanNegativeZero if bits == self.sign_bit() => sign | Quad::NAN.to_bits(),
            _ if field > 0 || !self.has_sign_and_zero() => quad(field - bias, widened),
            _ if fraction == 0 => sign,
            _ => {
                let shift = fraction_bits - fraction.ilog2();
                quad(1 - bias - shift as i32, widened << shift & low_bits(QUAD_FRACTION_BITS))
            }
        })
    }

    /// Rounds to this format. What a format cannot hold becomes NaN, or else its largest value.
    pub(super) fn encode(self, value: Quad, round: Round) -> u128 {
        match self {
            FloatKind::F128 => return value.to_bits(),
            FloatKind::F80 => {
                let narrow: X87DoubleExtended = value.convert_r(round, &mut false).value;
                return narrow.to_bits();
            }
            _ => {}
        }
        let Format { precision, bias, specials, .. } = self.format();
        let fraction_bits = precision - 1;
        let negative = value.is_negative();
        let sign = if negative { self.sign_bit() } else { 0 };
        let beyond = match specials {
            Specials::Ieee | Specials::NanAllOnes => sign | (self.largest() + 1),
            Specials::NanNegativeZero => self.sign_bit(),
            Specials::FiniteOnly => sign | self.largest(),
        };
        if value.is_nan() && specials == Specials::Ieee {
            let payload = value.to_bits() >> (QUAD_FRACTION_BITS - fraction_bits);
            return beyond | 1 << (fraction_bits - 1) | payload & low_bits(fraction_bits);
        }
        if !value.is_finite() || (negative && !value.is_zero() && !self.has_sign_and_zero()) {
            return beyond;
        }
        let (significand, exponent) = decompose(value);
        let min_exponent = i32::from(self.has_sign_and_zero()) - bias;
        let leading = (exponent + QUAD_FRACTION_BITS as i32).max(min_exponent);
        let dropped = (leading - fraction_bits as i32 - exponent).min(120) as u32;
        let (kept, rest) = (significand >> dropped, significand & low_bits(dropped));
        let half = 1 << (dropped - 1);
        let rounds_up = match round {
            Round::NearestTiesToEven => rest > half || (rest == half && kept & 1 == 1),
            Round::NearestTiesToAway => rest >= half,
            Round::TowardPositive => rest != 0 && !negative,
            Round::TowardNegative => rest != 0 && negative,
            Round::TowardZero => false,
        };
        // The leading one of a normal number, and any carry, add to the exponent field.
        let mut magnitude =
            (((leading - min_exponent) as u128) << fraction_bits) + kept + u128::from(rounds_up);
        if !self.has_sign_and_zero() {
            magnitude = magnitude.saturating_sub(1);
        }
        if magnitude > self.largest() {
            let inward = if negative { Round::TowardPositive } else { Round::TowardNegative };
            let saturates = round == Round::TowardZero || round == inward;
            return if saturates { sign | self.largest() } else { beyond };
        }
        if magnitude == 0 && !self.has_negative_zero() { 0 } else { sign | magnitude }
    }
}

/// A finite value's magnitude as `significand * 2^exponent`.
pub(super) fn decompose(value: Quad) -> (u128, i32) {
    let bits = value.abs().to_bits();
    let field = (bits >> QUAD_FRACTION_BITS) as i32;
    let leading_one = u128::from(field != 0) << QUAD_FRACTION_BITS;
    let exponent = field.max(1) - QUAD_BIAS - QUAD_FRACTION_BITS as i32;
    (leading_one | bits & low_bits(QUAD_FRACTION_BITS), exponent)
}
