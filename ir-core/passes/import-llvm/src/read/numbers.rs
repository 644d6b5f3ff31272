//! Integer and floating-point literals.

use num_bigint::{BigInt, BigUint, Sign};
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float as _, FloatConvert};

use super::tree::ConstantKind;
use super::types::Float;

/// Longer literals would take quadratic time to convert.
const MAX_DIGITS: usize = 20_000;

pub(super) fn integer(literal: &str) -> Option<BigInt> {
    if literal.len() > MAX_DIGITS || literal.contains('_') {
        return None;
    }
    let hexadecimal = |digits: &str| BigUint::parse_bytes(digits.as_bytes(), 16).map(BigInt::from);
    if let Some(digits) = literal.strip_prefix("u0x") {
        return hexadecimal(digits);
    }
    if let Some(digits) = literal.strip_prefix("s0x") {
        // The highest bit that is set is the sign.
        let value = hexadecimal(digits)?;
        let bits = value.bits();
        return Some(if bits == 0 { value } else { value - (BigInt::from(1) << bits) });
    }
    literal.parse().ok()
}

/// The literal, wrapped to `width` bits.
pub(super) fn integer_bits(literal: &str, width: u32) -> Option<ConstantKind<'static>> {
    if let (..=64, Ok(value)) = (width, literal.parse::<i64>()) {
        return Some(ConstantKind::Bits(value as u64 & (u64::MAX >> (64 - width))));
    }
    Some(wrap(integer(literal)?, width))
}

pub(super) fn wrap(value: BigInt, width: u32) -> ConstantKind<'static> {
    let fits = value.sign() != Sign::Minus && value.bits() <= u64::from(width);
    let value = if fits { value } else { value & ((BigInt::from(1) << width) - 1) };
    let bits = value.into_parts().1;
    if width > 64 {
        return ConstantKind::WideBits(bits);
    }
    ConstantKind::Bits(bits.iter_u64_digits().next().unwrap_or(0))
}

/// The bits of a literal, if `float` holds its value exactly.
pub(super) fn float_bits(literal: &str, float: Float) -> Option<u128> {
    let hexadecimal = |digits: &str| {
        u128::from_str_radix(digits, 16)
            .ok()
            .filter(|bits| bits.checked_shr(float.width().max(64)).is_none_or(|excess| excess == 0))
    };
    let double = match literal.strip_prefix("0x") {
        Some(digits) => match (digits.bytes().next()?, float) {
            (b'H', Float::Half) | (b'R', Float::Brain) => {
                return hexadecimal(&digits[1..]).filter(|bits| bits >> 16 == 0);
            }
            (b'K', Float::X87) => return hexadecimal(&digits[1..]),
            // These are written with the low half first.
            (b'L', Float::Quad) | (b'M', Float::DoubleDouble) => {
                return Some(hexadecimal(&digits[1..])?.rotate_left(64));
            }
            _ => u64::from_str_radix(digits, 16).ok()?,
        },
        None if literal.contains('.') => literal.parse::<f64>().ok()?.to_bits(),
        None => return None,
    };
    match float {
        Float::Double => Some(double.into()),
        Float::Single => narrow::<Single>(double),
        Float::Half => narrow::<Half>(double),
        Float::Brain => narrow::<BFloat>(double),
        Float::X87 | Float::Quad | Float::DoubleDouble => None,
    }
}

fn narrow<F: rustc_apfloat::Float>(bits: u64) -> Option<u128>
where
    Double: FloatConvert<F>,
{
    let double = Double::from_bits(bits.into());
    let mut is_inexact = false;
    let narrowed: F = double.convert(&mut is_inexact).value;
    // The conversion makes a signalling NaN quiet, which a literal must not do.
    let quiet_bit = if double.is_signaling() { 1 << (F::PRECISION - 2) } else { 0 };
    (!is_inexact).then(|| narrowed.to_bits() & !quiet_bit)
}
