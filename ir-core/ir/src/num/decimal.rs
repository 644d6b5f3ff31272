//! Floats as text, digit for digit as MLIR prints them.

use super::ApFloat;
use super::format::decompose;
use num_bigint::BigUint;
use std::fmt;

const SHORT_DIGITS: usize = 6;
/// Plain notation pads with at most this many zeros.
const MAX_PADDING: i32 = 3;

/// A positive number as `digits * 10^exponent`, without trailing zeros.
struct Decimal {
    digits: String,
    exponent: i32,
}

/// The digits of `significand * 2^exponent`, cut to about `precision`, and their power of ten.
///
/// As in MLIR, the cut comes before rounding, and 59/196 stands for log10(2).
fn leading_digits(significand: u128, exponent: i32, precision: usize) -> (String, i32) {
    let (twos, fives) = (exponent.max(0) as u32, (-exponent).max(0) as u32);
    let excess_tens =
        |bits: u64| (bits.saturating_sub((precision as u64 * 196).div_ceil(59)) * 59 / 196) as u32;
    let scale = 5u128.checked_pow(fives).zip(2u128.checked_pow(twos));
    if let Some(whole) = scale.and_then(|(five, two)| significand.checked_mul(five * two)) {
        let cut = excess_tens((whole.ilog2() + 1).into());
        return ((whole / 10u128.pow(cut)).to_string(), cut as i32 - fives as i32);
    }
    let whole = (BigUint::from(significand) << twos) * BigUint::from(5u8).pow(fives);
    let cut = excess_tens(whole.bits());
    ((whole / BigUint::from(10u8).pow(cut)).to_string(), cut as i32 - fives as i32)
}

impl Decimal {
    fn new(value: ApFloat, precision: usize) -> Decimal {
        let (significand, exponent) = decompose(value.quad());
        let zeros = significand.trailing_zeros();
        let (mut digits, mut exponent) =
            leading_digits(significand >> zeros, exponent + zeros as i32, precision);
        let length = digits.len();
        let rounds_up = digits.as_bytes().get(precision).is_some_and(|&digit| digit >= b'5');
        digits.truncate(precision);
        digits.truncate(digits.trim_end_matches(if rounds_up { '9' } else { '0' }).len());
        exponent += (length - digits.len()) as i32;
        if rounds_up {
            let last = digits.pop().map_or('1', |digit| (digit as u8 + 1) as char);
            digits.push(last);
        }
        Decimal { digits, exponent }
    }

    fn leading_exponent(&self) -> i32 {
        self.exponent + self.digits.len() as i32 - 1
    }

    fn short(&self, sign: &str) -> String {
        let (first, rest) = self.digits.split_at(1);
        format!("{sign}{first}.{rest:0<SHORT_DIGITS$}e{:+03}", self.leading_exponent())
    }

    /// `None` where the text would have no point, and so be read as an integer.
    fn long(&self, sign: &str, precision: usize) -> Option<String> {
        let leading = self.leading_exponent();
        let is_scientific = match self.exponent {
            0.. => self.exponent > MAX_PADDING || leading >= precision as i32,
            _ => leading < -MAX_PADDING,
        };
        if is_scientific {
            let (first, rest) = self.digits.split_at(1);
            Some(format!("{sign}{first}.{rest:0<1}E{leading:+}"))
        } else if self.exponent >= 0 {
            None
        } else if leading >= 0 {
            let (whole, fraction) = self.digits.split_at(leading as usize + 1);
            Some(format!("{sign}{whole}.{fraction}"))
        } else {
            Some(format!("{sign}0.{}{}", "0".repeat((-leading - 1) as usize), self.digits))
        }
    }
}

impl ApFloat {
    /// The decimal literal that MLIR prints, unless it would print the bits in hexadecimal.
    pub fn to_decimal(self) -> Option<String> {
        let sign = if self.is_negative() { "-" } else { "" };
        if !self.is_finite() {
            return None;
        }
        if self.is_zero() {
            return Some(format!("{sign}0.000000e+00"));
        }
        let short = Decimal::new(self, SHORT_DIGITS).short(sign);
        if ApFloat::parse(self.kind(), &short) == Some(self) {
            return Some(short);
        }
        let precision = 2 + self.kind().precision() as usize * 59 / 196;
        Decimal::new(self, precision).long(sign, precision)
    }
}

impl fmt::Display for ApFloat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_decimal() {
            Some(text) => f.write_str(&text),
            None => write!(f, "0x{:X}", self.to_bits()),
        }
    }
}

impl fmt::Debug for ApFloat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} : {}", self.kind().name())
    }
}
