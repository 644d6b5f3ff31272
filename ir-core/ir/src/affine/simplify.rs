//! Simplification by flattening: an expression becomes a sum of dimensions, symbols and opaque
//! "local" terms (quotients and semi-affine products), which is then rebuilt in a fixed order.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use num_integer::Integer;
use rustc_hash::FxBuildHasher;

use super::{AffineExpr, AffineKind, AffineOp};

impl AffineExpr {
    /// The expression with like terms collected, for a map with these counts of inputs.
    /// It is unchanged if a coefficient would overflow or a constant divisor is not positive.
    pub fn simplified(&self, dims: u32, symbols: u32) -> Self {
        if self.depth() == 1 {
            return self.clone();
        }
        let expr = cancel_symbols(self);
        let mut flattener = Flattener::default();
        let Some(sum) = flattener.flatten(&expr) else {
            return expr;
        };
        let mut rebuilt = flattener.rebuild(&sum);
        if !expr.is_pure_affine() && rebuilt != expr {
            rebuilt = flattener.rebuild_semi_affine(&sum, dims.max(symbols));
        }
        if rebuilt.is_within_limits() { rebuilt } else { expr }
    }

    /// The coefficient of each dimension, of each symbol, and the constant; `None` unless the
    /// expression is a plain sum of those.
    pub fn coefficients(&self, dims: u32, symbols: u32) -> Option<Vec<i64>> {
        let (dims, inputs) = (dims as usize, dims as usize + symbols as usize);
        let mut flattener = Flattener::default();
        let mut coefficients = vec![0; inputs + 1];
        for (term, coefficient) in flattener.flatten(self)? {
            let index = match term {
                Term::Dim(position) => position as usize,
                Term::Symbol(position) => dims + position as usize,
                Term::One => inputs,
                Term::Local(_) => return None,
            };
            *coefficients.get_mut(index)? = coefficient;
        }
        flattener.locals.is_empty().then_some(coefficients)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Term {
    Dim(u32),
    Symbol(u32),
    Local(usize),
    One,
}

/// Coefficients by term; none is zero.
type Sum = BTreeMap<Term, i64>;

#[derive(Default)]
struct Flattener {
    locals: IndexSet<AffineExpr, FxBuildHasher>,
}

fn add_term(sum: &mut Sum, term: Term, coefficient: i64) -> Option<()> {
    match sum.get(&term).unwrap_or(&0).checked_add(coefficient)? {
        0 => sum.remove(&term),
        total => sum.insert(term, total),
    };
    Some(())
}

/// Divides `sum` and the positive `divisor` by their common factor.
fn reduce(sum: &Sum, divisor: i64) -> (Sum, i64) {
    let coefficients = sum.values().map(|value| value.unsigned_abs());
    let common = coefficients.fold(divisor.unsigned_abs(), |a, b| a.gcd(&b)) as i64;
    let reduced = sum.iter().map(|(&term, value)| (term, value / common));
    (reduced.collect(), divisor / common)
}

impl Flattener {
    fn local(&mut self, expr: AffineExpr) -> Option<Term> {
        expr.is_within_limits().then(|| Term::Local(self.locals.insert_full(expr).0))
    }

    fn flatten(&mut self, expr: &AffineExpr) -> Option<Sum> {
        let (op, lhs, rhs) = match expr.kind() {
            AffineKind::Constant(0) => return Some(Sum::new()),
            AffineKind::Constant(value) => return Some(Sum::from([(Term::One, value)])),
            AffineKind::Dim(position) => return Some(Sum::from([(Term::Dim(position), 1)])),
            AffineKind::Symbol(position) => return Some(Sum::from([(Term::Symbol(position), 1)])),
            AffineKind::Binary(op, lhs, rhs) => (op, lhs, rhs),
        };
        let (mut left, right) = (self.flatten(lhs)?, self.flatten(rhs)?);
        match (op, rhs.as_constant()) {
            (AffineOp::Add, _) => {
                for (term, coefficient) in right {
                    add_term(&mut left, term, coefficient)?;
                }
                Some(left)
            }
            (_, None) => {
                let opaque = AffineExpr::binary(op, self.rebuild(&left), self.rebuild(&right));
                Some(Sum::from([(self.local(opaque)?, 1)]))
            }
            (AffineOp::Mul, Some(factor)) => {
                for coefficient in left.values_mut() {
                    *coefficient = coefficient.checked_mul(factor)?;
                }
                Some(left)
            }
            (_, Some(..=0)) => None,
            (_, Some(by)) => self.flatten_division(op, left, by),
        }
    }

    fn flatten_division(&mut self, op: AffineOp, mut left: Sum, by: i64) -> Option<Sum> {
        let (dividend, divisor) = reduce(&left, by);
        match (op, divisor) {
            (AffineOp::Mod, 1) => Some(Sum::new()),
            (_, 1) => Some(dividend),
            (AffineOp::Mod, _) => {
                let quotient = self.local(self.rebuild(&dividend).floor_div(divisor))?;
                add_term(&mut left, quotient, -by)?;
                Some(left)
            }
            _ => {
                let quotient = AffineExpr::binary(op, self.rebuild(&dividend), divisor.into());
                Some(Sum::from([(self.local(quotient)?, 1)]))
            }
        }
    }

    fn term(&self, term: Term) -> AffineExpr {
        match term {
            Term::Dim(position) => AffineExpr::dim(position),
            Term::Symbol(position) => AffineExpr::symbol(position),
            Term::Local(index) => self.locals[index].clone(),
            Term::One => AffineExpr::constant(1),
        }
    }

    fn rebuild<'a>(&self, terms: impl IntoIterator<Item = (&'a Term, &'a i64)>) -> AffineExpr {
        let add = |sum, (&term, &coefficient)| sum + self.term(term) * coefficient;
        terms.into_iter().fold(AffineExpr::constant(0), add)
    }

    /// Rebuilds with terms grouped by the position of their first variable: those of a dimension
    /// before those of the symbol with the same position, and compound terms last.
    fn rebuild_semi_affine(&self, sum: &Sum, positions: u32) -> AffineExpr {
        let mut before = 0_i64;
        let mut after = i64::from(positions);
        let (dims, others): (Vec<_>, Vec<_>) =
            (sum.iter()).partition(|(term, _)| matches!(term, Term::Dim(_)));
        let mut terms: Vec<_> = Vec::with_capacity(sum.len());
        for entry in others.into_iter().chain(dims) {
            let expr = self.term(*entry.0);
            let (first, second) = match (entry.0, expr.kind()) {
                (Term::Local(_), AffineKind::Binary(_, lhs, rhs)) => (lhs.kind(), rhs.kind()),
                (Term::Local(_), _) => (AffineKind::Constant(0), AffineKind::Constant(0)),
                (_, leaf) => (leaf, AffineKind::Constant(0)),
            };
            let key = match (first, second) {
                (AffineKind::Dim(dim), AffineKind::Constant(_)) => {
                    before -= 1;
                    (dim, before)
                }
                (AffineKind::Dim(dim), AffineKind::Symbol(other) | AffineKind::Dim(other)) => {
                    (dim, i64::from(other))
                }
                (AffineKind::Symbol(symbol), AffineKind::Constant(_) | AffineKind::Symbol(_)) => {
                    after += 1;
                    (symbol, after)
                }
                _ => (u32::MAX, 0),
            };
            terms.push((key, entry));
        }
        terms.sort_by_key(|(key, _)| *key);
        self.rebuild(terms.into_iter().map(|(_, entry)| entry))
    }
}

/// Carries out divisions by a symbol that is a factor of the dividend.
fn cancel_symbols(expr: &AffineExpr) -> AffineExpr {
    let AffineKind::Binary(op, lhs, rhs) = expr.kind() else {
        return expr.clone();
    };
    if expr.is_pure_affine() {
        return expr.clone();
    }
    let (lhs, rhs) = (cancel_symbols(lhs), cancel_symbols(rhs));
    let by_symbol = rhs.as_symbol().is_some();
    let cancelled = match op {
        AffineOp::Mod
            if (by_symbol && divide_exactly(&lhs, &rhs).is_some())
                || subtracts_own_remainder(&lhs, &rhs) =>
        {
            Some(AffineExpr::constant(0))
        }
        AffineOp::FloorDiv | AffineOp::CeilDiv if by_symbol => divide_rounding(op, &lhs, &rhs),
        _ => None,
    };
    cancelled.unwrap_or_else(|| AffineExpr::binary(op, lhs, rhs))
}

fn divide_exactly(expr: &AffineExpr, symbol: &AffineExpr) -> Option<AffineExpr> {
    match expr.kind() {
        AffineKind::Constant(0) => Some(expr.clone()),
        AffineKind::Symbol(_) if expr == symbol => Some(AffineExpr::constant(1)),
        AffineKind::Binary(op @ (AffineOp::Add | AffineOp::Mod), lhs, rhs) => {
            let (lhs, rhs) = (divide_exactly(lhs, symbol)?, divide_exactly(rhs, symbol)?);
            Some(AffineExpr::binary(op, lhs, rhs))
        }
        AffineKind::Binary(AffineOp::Mul, lhs, rhs) => match divide_exactly(lhs, symbol) {
            Some(quotient) => Some(quotient * rhs),
            None => Some(lhs * divide_exactly(rhs, symbol)?),
        },
        _ => None,
    }
}

/// Two divisions that round the same way can change places.
fn divide_rounding(op: AffineOp, expr: &AffineExpr, symbol: &AffineExpr) -> Option<AffineExpr> {
    if let Some((dividend, divisor)) = expr.as_binary(op) {
        let quotient = divide_rounding(op, dividend, symbol)?;
        return Some(AffineExpr::binary(op, quotient, divisor.clone()));
    }
    let Some((lhs, rhs)) = expr.as_binary(AffineOp::Add) else {
        return divide_exactly(expr, symbol);
    };
    match divide_exactly(rhs, symbol) {
        Some(exact) => Some(divide_rounding(op, lhs, symbol)? + exact),
        None => Some(divide_exactly(lhs, symbol)? + divide_rounding(op, rhs, symbol)?),
    }
}

/// Whether `expr` is `x - x mod modulus` for some `x`.
fn subtracts_own_remainder(expr: &AffineExpr, modulus: &AffineExpr) -> bool {
    let mut pending = vec![expr];
    while let Some(term) = pending.pop() {
        if let Some((lhs, rhs)) = term.as_binary(AffineOp::Add) {
            pending.extend([lhs, rhs]);
        } else if let Some((remainder, -1)) = term.as_binary_with_constant(AffineOp::Mul)
            && let Some((dividend, by)) = remainder.as_binary(AffineOp::Mod)
            && by == modulus
            && Flattener::default()
                .flatten(&(expr + remainder - dividend))
                .is_some_and(|difference| difference.is_empty())
        {
            return true;
        }
    }
    false
}
