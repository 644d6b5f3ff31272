//! Fixed-width integers.

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};
use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;

/// A two's complement integer. Each operation says whether it reads the bits as signed.
///
/// Arithmetic wraps, and a result has the width of `self`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ApInt {
    width: u32,
    bits: Bits,
}

/// `Small` exactly when the width is at most 64. Bits past the width are zero.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Bits {
    Small(u64),
    Big(Box<BigUint>),
}

fn mask(width: u32) -> u64 {
    if width >= 64 { u64::MAX } else { (1 << width) - 1 }
}

fn power_of_two(exponent: u32) -> BigUint {
    BigUint::one() << exponent
}

impl ApInt {
    /// Truncates or zero-extends.
    pub fn from_u64(width: u32, value: u64) -> ApInt {
        if width <= 64 {
            ApInt { width, bits: Bits::Small(value & mask(width)) }
        } else {
            ApInt { width, bits: Bits::Big(Box::new(value.into())) }
        }
    }

    /// Truncates or sign-extends.
    pub fn from_i64(width: u32, value: i64) -> ApInt {
        if width <= 64 || value >= 0 {
            ApInt::from_u64(width, value as u64)
        } else {
            ApInt::from_bigint(width, value.into())
        }
    }

    pub fn from_u128(width: u32, value: u128) -> ApInt {
        if width <= 64 {
            ApInt::from_u64(width, value as u64)
        } else {
            ApInt::from_biguint(width, value.into())
        }
    }

    pub fn from_bool(value: bool) -> ApInt {
        ApInt::from_u64(1, value.into())
    }

    /// Keeps the low `width` bits.
    pub fn from_biguint(width: u32, mut value: BigUint) -> ApInt {
        if width <= 64 {
            return ApInt::from_u64(width, value.iter_u64_digits().next().unwrap_or(0));
        }
        if value.bits() > width.into() {
            value &= power_of_two(width) - 1u8;
        }
        ApInt { width, bits: Bits::Big(Box::new(value)) }
    }

    /// Keeps the low `width` bits of the two's complement.
    pub fn from_bigint(width: u32, value: BigInt) -> ApInt {
        let (sign, magnitude) = value.into_parts();
        let magnitude = ApInt::from_biguint(width, magnitude);
        if sign == Sign::Minus { magnitude.neg() } else { magnitude }
    }

    pub fn from_le_bytes(width: u32, bytes: &[u8]) -> ApInt {
        if width > 64 {
            return ApInt::from_biguint(width, BigUint::from_bytes_le(bytes));
        }
        ApInt::from_u64(width, bytes.iter().rev().fold(0, |word, &byte| word << 8 | byte as u64))
    }

    pub fn zero(width: u32) -> ApInt {
        ApInt::from_u64(width, 0)
    }

    pub fn one(width: u32) -> ApInt {
        ApInt::from_u64(width, 1)
    }

    pub fn all_ones(width: u32) -> ApInt {
        ApInt::from_i64(width, -1)
    }

    pub fn signed_min(width: u32) -> ApInt {
        ApInt::one(width).shl(width.saturating_sub(1))
    }

    pub fn signed_max(width: u32) -> ApInt {
        ApInt::signed_min(width).not()
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    /// The signed value, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        match &self.bits {
            Bits::Small(_) if self.width == 0 => Some(0),
            Bits::Small(word) => Some((*word as i64) << (64 - self.width) >> (64 - self.width)),
            Bits::Big(_) => self.to_bigint().to_i64(),
        }
    }

    /// The unsigned value, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        match &self.bits {
            Bits::Small(word) => Some(*word),
            Bits::Big(big) => big.to_u64(),
        }
    }

    /// The unsigned value, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        match &self.bits {
            Bits::Small(word) => Some((*word).into()),
            Bits::Big(big) => big.to_u128(),
        }
    }

    /// The unsigned value.
    pub fn to_biguint(&self) -> Cow<'_, BigUint> {
        match &self.bits {
            Bits::Small(word) => Cow::Owned((*word).into()),
            Bits::Big(big) => Cow::Borrowed(big),
        }
    }

    /// The signed value.
    pub fn to_bigint(&self) -> BigInt {
        let sign = if self.is_negative() { Sign::Minus } else { Sign::Plus };
        BigInt::from_biguint(sign, self.abs().to_biguint().into_owned())
    }

    /// The bits in 64-bit words, lowest first.
    pub fn words(&self) -> Vec<u64> {
        let mut words = self.to_biguint().to_u64_digits();
        words.resize(self.width.div_ceil(64).max(1) as usize, 0);
        words
    }

    /// Appends the bits in as many bytes as the width needs, and at least one.
    pub fn append_le_bytes(&self, out: &mut Vec<u8>) {
        let size = self.width.div_ceil(8).max(1) as usize;
        match &self.bits {
            Bits::Small(word) => out.extend_from_slice(&word.to_le_bytes()[..size]),
            Bits::Big(big) => {
                let end = out.len() + size;
                out.extend(big.to_bytes_le());
                out.resize(end, 0);
            }
        }
    }

    /// The value in decimal.
    pub fn to_decimal(&self, signed: bool) -> String {
        if signed { self.to_string() } else { self.to_biguint().to_string() }
    }

    pub fn bit(&self, position: u32) -> bool {
        match &self.bits {
            Bits::Small(word) => position < 64 && word >> position & 1 == 1,
            Bits::Big(big) => big.bit(position.into()),
        }
    }

    pub fn is_zero(&self) -> bool {
        self.to_u64() == Some(0)
    }

    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    pub fn is_all_ones(&self) -> bool {
        self.count_ones() == self.width
    }

    pub fn is_negative(&self) -> bool {
        self.width > 0 && self.bit(self.width - 1)
    }

    pub fn is_signed_min(&self) -> bool {
        self.is_negative() && self.count_ones() == 1
    }

    pub fn is_signed_max(&self) -> bool {
        !self.is_negative() && self.count_ones() + 1 == self.width
    }

    pub fn is_power_of_two(&self) -> bool {
        self.count_ones() == 1
    }

    pub fn count_ones(&self) -> u32 {
        match &self.bits {
            Bits::Small(word) => word.count_ones(),
            Bits::Big(big) => big.count_ones() as u32,
        }
    }

    /// The bits needed for the unsigned value.
    pub fn active_bits(&self) -> u32 {
        match &self.bits {
            Bits::Small(word) => 64 - word.leading_zeros(),
            Bits::Big(big) => big.bits() as u32,
        }
    }

    /// The bits needed for the signed value.
    pub fn significant_bits(&self) -> u32 {
        1 + if self.is_negative() { self.not().active_bits() } else { self.active_bits() }
    }

    pub fn leading_zeros(&self) -> u32 {
        self.width - self.active_bits()
    }

    pub fn trailing_zeros(&self) -> u32 {
        match &self.bits {
            Bits::Small(word) => word.trailing_zeros().min(self.width),
            Bits::Big(big) => big.trailing_zeros().map_or(self.width, |count| count as u32),
        }
    }

    /// Zero-extends, or truncates to a smaller width.
    pub fn zext(&self, width: u32) -> ApInt {
        match &self.bits {
            Bits::Small(word) => ApInt::from_u64(width, *word),
            Bits::Big(big) => ApInt::from_biguint(width, (**big).clone()),
        }
    }

    /// Sign-extends, or truncates to a smaller width.
    pub fn sext(&self, width: u32) -> ApInt {
        if self.is_negative() { self.not().zext(width).not() } else { self.zext(width) }
    }

    pub fn trunc(&self, width: u32) -> ApInt {
        self.zext(width)
    }

    /// The `width` bits that start at bit `low`.
    pub fn extract(&self, low: u32, width: u32) -> ApInt {
        self.lshr(low).zext(width)
    }

    /// These bits above those of `low`.
    pub fn concat(&self, low: &ApInt) -> ApInt {
        let width = self.width + low.width;
        self.zext(width).shl(low.width).or(&low.zext(width))
    }

    pub fn reverse_bits(&self) -> ApInt {
        let words = self.words();
        let bytes: Vec<u8> =
            words.iter().rev().flat_map(|word| word.reverse_bits().to_le_bytes()).collect();
        let padded = words.len() as u32 * 64;
        ApInt::from_le_bytes(padded, &bytes).extract(padded - self.width, self.width)
    }

    fn combine(
        &self,
        other: &ApInt,
        small: impl Fn(u64, u64) -> u64,
        big: impl Fn(&BigUint, &BigUint) -> BigUint,
    ) -> ApInt {
        match (&self.bits, &other.bits) {
            (Bits::Small(a), Bits::Small(b)) => ApInt::from_u64(self.width, small(*a, *b)),
            _ => ApInt::from_biguint(self.width, big(&self.to_biguint(), &other.to_biguint())),
        }
    }

    /// An operation on the signed values, and whether its exact result does not fit.
    fn combine_signed(
        &self,
        other: &ApInt,
        small: impl Fn(i128, i128) -> i128,
        big: impl Fn(BigInt, BigInt) -> BigInt,
    ) -> (ApInt, bool) {
        if let (..=64, Some(a), Some(b)) = (self.width, self.to_i64(), other.to_i64()) {
            let exact = small(a.into(), b.into());
            let result = ApInt::from_u64(self.width, exact as u64);
            let overflows = result.to_i64().map(i128::from) != Some(exact);
            return (result, overflows);
        }
        let exact = big(self.to_bigint(), other.to_bigint());
        let result = ApInt::from_bigint(self.width, exact.clone());
        let overflows = result.to_bigint() != exact;
        (result, overflows)
    }

    pub fn add(&self, other: &ApInt) -> ApInt {
        self.combine(other, u64::wrapping_add, |a, b| a + b)
    }

    pub fn sub(&self, other: &ApInt) -> ApInt {
        self.add(&other.neg())
    }

    pub fn mul(&self, other: &ApInt) -> ApInt {
        self.combine(other, u64::wrapping_mul, |a, b| a * b)
    }

    pub fn and(&self, other: &ApInt) -> ApInt {
        self.combine(other, |a, b| a & b, |a, b| a & b)
    }

    pub fn or(&self, other: &ApInt) -> ApInt {
        self.combine(other, |a, b| a | b, |a, b| a | b)
    }

    pub fn xor(&self, other: &ApInt) -> ApInt {
        self.combine(other, |a, b| a ^ b, |a, b| a ^ b)
    }

    pub fn not(&self) -> ApInt {
        self.combine(self, |a, _| !a, |a, _| power_of_two(self.width) - 1u8 - a)
    }

    pub fn neg(&self) -> ApInt {
        let big = |a: &BigUint, _: &BigUint| {
            if a.is_zero() { BigUint::ZERO } else { power_of_two(self.width) - a }
        };
        self.combine(self, |a, _| a.wrapping_neg(), big)
    }

    /// The magnitude; the signed minimum stays as it is.
    pub fn abs(&self) -> ApInt {
        if self.is_negative() { self.neg() } else { self.clone() }
    }

    /// Raises to the unsigned power `exponent`.
    pub fn pow(&self, exponent: &ApInt) -> ApInt {
        (0..exponent.active_bits()).rev().fold(ApInt::one(self.width), |power, position| {
            let squared = power.mul(&power);
            if exponent.bit(position) { squared.mul(self) } else { squared }
        })
    }

    /// `None` for a zero divisor, as in all divisions here.
    pub fn udiv(&self, other: &ApInt) -> Option<ApInt> {
        (!other.is_zero()).then(|| self.combine(other, |a, b| a / b, |a, b| a / b))
    }

    pub fn urem(&self, other: &ApInt) -> Option<ApInt> {
        (!other.is_zero()).then(|| self.combine(other, |a, b| a % b, |a, b| a % b))
    }

    pub fn udiv_ceil(&self, other: &ApInt) -> Option<ApInt> {
        (!other.is_zero()).then(|| self.combine(other, u64::div_ceil, Integer::div_ceil))
    }

    fn divide_signed(
        &self,
        other: &ApInt,
        small: impl Fn(i128, i128) -> i128,
        big: impl Fn(BigInt, BigInt) -> BigInt,
    ) -> Option<ApInt> {
        let (result, overflows) =
            (!other.is_zero()).then(|| self.combine_signed(other, small, big))?;
        (!overflows).then_some(result)
    }

    /// Rounds toward zero. Signed quotients are also `None` for the minimum over -1.
    pub fn sdiv(&self, other: &ApInt) -> Option<ApInt> {
        self.divide_signed(other, |a, b| a / b, |a, b| a / b)
    }

    /// Has the sign of the dividend.
    pub fn srem(&self, other: &ApInt) -> Option<ApInt> {
        self.divide_signed(other, |a, b| a % b, |a, b| a % b)
    }

    pub fn sdiv_floor(&self, other: &ApInt) -> Option<ApInt> {
        self.divide_signed(other, |a, b| Integer::div_floor(&a, &b), |a, b| a.div_floor(&b))
    }

    pub fn sdiv_ceil(&self, other: &ApInt) -> Option<ApInt> {
        self.divide_signed(other, |a, b| Integer::div_ceil(&a, &b), |a, b| a.div_ceil(&b))
    }

    /// The wrapped sum, and whether it overflowed as signed.
    pub fn sadd_overflow(&self, other: &ApInt) -> (ApInt, bool) {
        self.combine_signed(other, |a, b| a + b, |a, b| a + b)
    }

    pub fn ssub_overflow(&self, other: &ApInt) -> (ApInt, bool) {
        self.combine_signed(other, |a, b| a - b, |a, b| a - b)
    }

    pub fn smul_overflow(&self, other: &ApInt) -> (ApInt, bool) {
        self.combine_signed(other, |a, b| a * b, |a, b| a * b)
    }

    pub fn uadd_overflow(&self, other: &ApInt) -> (ApInt, bool) {
        let sum = self.add(other);
        let overflows = sum.ult(self);
        (sum, overflows)
    }

    pub fn usub_overflow(&self, other: &ApInt) -> (ApInt, bool) {
        (self.sub(other), self.ult(other))
    }

    pub fn umul_overflow(&self, other: &ApInt) -> (ApInt, bool) {
        (self.mul(other), !self.umul_high(other).is_zero())
    }

    /// The upper half of the unsigned product.
    pub fn umul_high(&self, other: &ApInt) -> ApInt {
        let small = |a, b| ((u128::from(a) * u128::from(b)) >> self.width) as u64;
        self.combine(other, small, |a, b| (a * b) >> self.width)
    }

    /// The upper half of the signed product.
    pub fn smul_high(&self, other: &ApInt) -> ApInt {
        self.combine_signed(other, |a, b| (a * b) >> self.width, |a, b| (a * b) >> self.width).0
    }

    /// This value as a shift amount, if it is less than its own width.
    pub fn shift_amount(&self) -> Option<u32> {
        self.to_u64().filter(|&amount| amount < self.width.into()).map(|amount| amount as u32)
    }

    /// Shifts by the width or more give zero.
    pub fn shl(&self, amount: u32) -> ApInt {
        let small = |a: u64, _| a.checked_shl(amount).unwrap_or(0);
        self.combine(self, small, |a, _| a << amount.min(self.width))
    }

    pub fn lshr(&self, amount: u32) -> ApInt {
        self.combine(self, |a, _| a.checked_shr(amount).unwrap_or(0), |a, _| a >> amount)
    }

    pub fn ashr(&self, amount: u32) -> ApInt {
        if self.is_negative() { self.not().lshr(amount).not() } else { self.lshr(amount) }
    }

    /// Compares as unsigned.
    pub fn ucmp(&self, other: &ApInt) -> Ordering {
        match (&self.bits, &other.bits) {
            (Bits::Small(a), Bits::Small(b)) => a.cmp(b),
            _ => self.to_biguint().cmp(&other.to_biguint()),
        }
    }

    /// Compares as signed.
    pub fn scmp(&self, other: &ApInt) -> Ordering {
        match (self.to_i64(), other.to_i64()) {
            (Some(a), Some(b)) => a.cmp(&b),
            _ => self.to_bigint().cmp(&other.to_bigint()),
        }
    }

    pub fn ult(&self, other: &ApInt) -> bool {
        self.ucmp(other).is_lt()
    }

    pub fn slt(&self, other: &ApInt) -> bool {
        self.scmp(other).is_lt()
    }

    pub fn umin(&self, other: &ApInt) -> ApInt {
        if self.ult(other) { self } else { other }.clone()
    }

    pub fn umax(&self, other: &ApInt) -> ApInt {
        if self.ult(other) { other } else { self }.clone()
    }

    pub fn smin(&self, other: &ApInt) -> ApInt {
        if self.slt(other) { self } else { other }.clone()
    }

    pub fn smax(&self, other: &ApInt) -> ApInt {
        if self.slt(other) { other } else { self }.clone()
    }
}

/// The signed value in decimal.
impl fmt::Display for ApInt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_i64() {
            Some(value) => value.fmt(f),
            None => self.to_bigint().fmt(f),
        }
    }
}

impl fmt::Debug for ApInt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} : i{}", self.width)
    }
}
