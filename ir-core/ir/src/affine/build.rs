//! Operators on expressions, with the local rules that keep them in canonical form:
//! constants go right and are merged, and symbolic terms follow those with dimensions.

use std::ops::{Add, Mul, Neg, Rem, Sub};

use super::{AffineExpr, AffineKind, AffineOp};

impl AffineExpr {
    /// `lhs op rhs`, simplified.
    pub fn binary(op: AffineOp, lhs: Self, rhs: Self) -> Self {
        let simplified = match (lhs.as_constant(), rhs.as_constant(), op) {
            (Some(a), Some(b), _) => op.apply(a, b).map(Self::constant),
            (_, _, AffineOp::Add) => simplify_sum(&lhs, &rhs),
            (_, _, AffineOp::Mul) => simplify_product(&lhs, &rhs),
            (_, Some(by), AffineOp::Mod) => simplify_remainder(&lhs, by),
            (_, Some(by), _) => simplify_quotient(op, &lhs, by),
            _ => None,
        };
        simplified.unwrap_or_else(|| {
            if matches!(op, AffineOp::Add | AffineOp::Mul) && is_out_of_order(&lhs, &rhs) {
                Self::unsimplified(op, rhs, lhs)
            } else {
                Self::unsimplified(op, lhs, rhs)
            }
        })
    }

    pub fn floor_div(&self, divisor: impl Into<Self>) -> Self {
        Self::binary(AffineOp::FloorDiv, self.clone(), divisor.into())
    }

    pub fn ceil_div(&self, divisor: impl Into<Self>) -> Self {
        Self::binary(AffineOp::CeilDiv, self.clone(), divisor.into())
    }
}

macro_rules! operators {
    ($($operand:ty),*) => {$(
        impl<T: Into<AffineExpr>> Add<T> for $operand {
            type Output = AffineExpr;
            fn add(self, rhs: T) -> AffineExpr {
                AffineExpr::binary(AffineOp::Add, self.into(), rhs.into())
            }
        }
        impl<T: Into<AffineExpr>> Sub<T> for $operand {
            type Output = AffineExpr;
            fn sub(self, rhs: T) -> AffineExpr {
                AffineExpr::binary(AffineOp::Add, self.into(), rhs.into().neg())
            }
        }
        impl<T: Into<AffineExpr>> Mul<T> for $operand {
            type Output = AffineExpr;
            fn mul(self, rhs: T) -> AffineExpr {
                AffineExpr::binary(AffineOp::Mul, self.into(), rhs.into())
            }
        }
        impl<T: Into<AffineExpr>> Rem<T> for $operand {
            type Output = AffineExpr;
            fn rem(self, rhs: T) -> AffineExpr {
                AffineExpr::binary(AffineOp::Mod, self.into(), rhs.into())
            }
        }
        impl Neg for $operand {
            type Output = AffineExpr;
            fn neg(self) -> AffineExpr {
                AffineExpr::binary(AffineOp::Mul, self.into(), AffineExpr::constant(-1))
            }
        }
    )*};
}

operators!(AffineExpr, &AffineExpr);

fn is_out_of_order(lhs: &AffineExpr, rhs: &AffineExpr) -> bool {
    match (lhs.kind(), rhs.kind()) {
        (AffineKind::Dim(a), AffineKind::Dim(b))
        | (AffineKind::Symbol(a), AffineKind::Symbol(b)) => a > b,
        _ => false,
    }
}

/// `(e, c)` such that the expression is `e * c`.
fn split_coefficient(expr: &AffineExpr) -> (&AffineExpr, i64) {
    expr.as_binary_with_constant(AffineOp::Mul).unwrap_or((expr, 1))
}

fn simplify_sum(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    if lhs.as_constant().is_some() && rhs.as_constant().is_some() {
        return None;
    }
    if lhs.as_constant().is_some()
        || (lhs.is_symbolic_or_constant() && !rhs.is_symbolic_or_constant())
    {
        return Some(rhs + lhs);
    }
    let offset = lhs.as_binary_with_constant(AffineOp::Add);
    match (offset, rhs.as_constant()) {
        (_, Some(0)) => return Some(lhs.clone()),
        (Some((base, a)), Some(b)) => return Some(base + a.checked_add(b)?),
        _ => {}
    }
    let ((first, a), (second, b)) = (split_coefficient(lhs), split_coefficient(rhs));
    if first == second {
        return Some(first * a.checked_add(b)?);
    }
    // A constant base is left from an overflow; moving it would go round in circles.
    if let Some((base, offset)) = offset.filter(|(base, _)| base.as_constant().is_none()) {
        return Some(base + rhs + offset);
    }
    recognise_remainder(lhs, rhs)
}

/// `e - (e floordiv q) * q` is `e mod q`.
fn recognise_remainder(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    let (scaled, factor) = rhs.as_binary(AffineOp::Mul)?;
    if factor.as_constant() == Some(-1)
        && let Some((quotient, multiplier)) = scaled.as_binary(AffineOp::Mul)
    {
        let (dividend, divisor) = quotient.as_binary(AffineOp::FloorDiv)?;
        return (divisor == multiplier && dividend == lhs).then(|| lhs % divisor);
    }
    let (dividend, divisor) = scaled.as_binary(AffineOp::FloorDiv)?;
    if let Some(divisor) = divisor.as_constant().filter(|&divisor| divisor > 0)
        && dividend == lhs
        && factor.as_constant() == Some(-divisor)
    {
        return Some(lhs % divisor);
    }
    let (rest, last) = lhs.as_binary(AffineOp::Add)?;
    last.as_constant().is_none().then_some(())?;
    Some(rest + simplify_sum(last, rhs)?)
}

fn simplify_product(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    if !lhs.is_symbolic_or_constant() && !rhs.is_symbolic_or_constant() {
        return None;
    }
    if !rhs.is_symbolic_or_constant() || lhs.as_constant().is_some() {
        return Some(rhs * lhs);
    }
    match (lhs.as_binary_with_constant(AffineOp::Mul), rhs.as_constant()) {
        (_, Some(1)) => Some(lhs.clone()),
        (_, Some(0)) => Some(rhs.clone()),
        (Some((base, a)), Some(b)) => Some(base * a.checked_mul(b)?),
        (Some((base, factor)), None) if base.as_constant().is_none() => Some(base * rhs * factor),
        _ => None,
    }
}

fn simplify_quotient(op: AffineOp, lhs: &AffineExpr, divisor: i64) -> Option<AffineExpr> {
    match divisor {
        0 => return None,
        1 => return Some(lhs.clone()),
        _ => {}
    }
    if let Some((base, factor)) = lhs.as_binary_with_constant(AffineOp::Mul)
        && factor.checked_rem(divisor) == Some(0)
    {
        return Some(base * (factor / divisor));
    }
    let (first, second) = lhs.as_binary(AffineOp::Add)?;
    (op == AffineOp::FloorDiv && (first.is_multiple_of(divisor) || second.is_multiple_of(divisor)))
        .then(|| first.floor_div(divisor) + second.floor_div(divisor))
}

fn simplify_remainder(lhs: &AffineExpr, modulus: i64) -> Option<AffineExpr> {
    if modulus < 1 {
        return None;
    }
    if lhs.is_multiple_of(modulus) {
        return Some(AffineExpr::constant(0));
    }
    if let Some((first, second)) = lhs.as_binary(AffineOp::Add) {
        if first.is_multiple_of(modulus) {
            return Some(second % modulus);
        }
        return second.is_multiple_of(modulus).then(|| first % modulus);
    }
    let (base, inner) = lhs.as_binary_with_constant(AffineOp::Mod)?;
    (inner >= 1 && inner % modulus == 0).then(|| base % modulus)
}
