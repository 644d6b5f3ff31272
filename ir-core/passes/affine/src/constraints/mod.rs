//! An exact system of linear constraints over the integers.
//!
//! What cannot be expressed (a product of variables, a number that overflows) is left out, and the
//! system remembers that it now holds too many points. So "empty" and bounds are always true,
//! and a point is a real one only if `is_exact`.

mod linear;
mod omega;
#[cfg(test)]
mod tests;

use ir::FxHashMap;
use ir::affine::{AffineExpr, AffineId, AffineKind, AffineOp};
use num_integer::Integer;

pub(crate) use linear::{Linear, Var};
use omega::{GaveUp, Problem, Row};

/// The solver recurses once per variable, and its rows are dense.
const MAX_VARS: usize = 256;
/// Index values have 64 bits, so a sum that can pass this is as good as unbounded.
const UNBOUNDED: i128 = 1 << 64;

/// The number of coefficients that queries may still touch.
pub(crate) struct Work(usize);

impl Work {
    /// Enough for any loop nest that people write, and spent in a few milliseconds.
    pub(crate) fn for_one_query() -> Self {
        Self(500_000)
    }

    pub(crate) fn new(amount: usize) -> Self {
        Self(amount)
    }

    /// Adds an allowance, so that the total grows with the number of questions but no one takes long.
    pub(crate) fn grant(&mut self, amount: usize) {
        self.0 = (self.0 + amount).min(Self::for_one_query().0);
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.0 == 0
    }

    fn spend(&mut self, amount: usize) -> Result<(), GaveUp> {
        self.0 = self.0.saturating_sub(amount);
        if self.is_spent() { Err(GaveUp) } else { Ok(()) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Solution {
    Empty,
    /// A value for each variable; read it with `Linear::at`.
    Point(Vec<i128>),
    /// The work ran out. Callers must assume that there may be a point.
    Unknown,
}

#[derive(Clone, Default)]
pub(crate) struct System {
    vars: usize,
    equalities: Vec<Linear>,
    inequalities: Vec<Linear>,
    quotients: FxHashMap<(Linear, i128), Var>,
    /// Semi-affine terms, so that two mentions of one term are known to be equal.
    opaque: FxHashMap<(AffineOp, Linear, Linear), Var>,
    inexact: bool,
}

impl System {
    pub(crate) fn fresh(&mut self) -> Var {
        self.vars += 1;
        Var(self.vars - 1)
    }

    /// Whether the points of the system are exactly those of what was added to it.
    pub(crate) fn is_exact(&self) -> bool {
        !self.inexact
    }

    /// Records that a constraint was left out.
    pub(crate) fn mark_inexact(&mut self) {
        self.inexact = true;
    }

    /// Adds `lhs == rhs`.
    pub(crate) fn require_equal(&mut self, lhs: &Linear, rhs: &Linear) {
        match lhs.minus(rhs) {
            Some(difference) => self.equalities.push(difference),
            None => self.mark_inexact(),
        }
    }

    /// Adds `lhs <= rhs`.
    pub(crate) fn require_at_most(&mut self, lhs: &Linear, rhs: &Linear) {
        self.require_non_negative(rhs.minus(lhs));
    }

    /// Adds `lhs < rhs`.
    pub(crate) fn require_less(&mut self, lhs: &Linear, rhs: &Linear) {
        self.require_non_negative(rhs.minus(lhs).and_then(|gap| gap.offset(-1)));
    }

    fn require_non_negative(&mut self, sum: Option<Linear>) {
        match sum {
            Some(sum) => self.inequalities.push(sum),
            None => self.mark_inexact(),
        }
    }

    /// `expr` as a sum, with new variables for its quotients. `inputs` are the map's operands,
    /// and may name one variable many times.
    pub(crate) fn linearize(&mut self, expr: &AffineExpr, dims: u32, inputs: &[Linear]) -> Linear {
        let input = |id: AffineId| inputs.get(id.operand_index(dims)).cloned();
        let sum = match expr.kind() {
            AffineKind::Constant(value) => Some(value.into()),
            AffineKind::Dim(position) => input(AffineId::Dim(position)),
            AffineKind::Symbol(position) => input(AffineId::Symbol(position)),
            AffineKind::Binary(op, lhs, rhs) => {
                let lhs = self.linearize(lhs, dims, inputs);
                let rhs = self.linearize(rhs, dims, inputs);
                Some(self.apply(op, lhs, rhs))
            }
        };
        sum.unwrap_or_else(|| {
            self.mark_inexact();
            self.fresh().into()
        })
    }

    /// `lhs op rhs` as a sum.
    pub(crate) fn apply(&mut self, op: AffineOp, lhs: Linear, rhs: Linear) -> Linear {
        if let Some(sum) = self.apply_exactly(op, &lhs, &rhs) {
            return sum;
        }
        self.mark_inexact();
        let next = Var(self.vars);
        let var = *self.opaque.entry((op, lhs, rhs)).or_insert(next);
        self.vars += usize::from(var == next);
        var.into()
    }

    fn apply_exactly(&mut self, op: AffineOp, lhs: &Linear, rhs: &Linear) -> Option<Linear> {
        match (op, rhs.as_constant()) {
            (AffineOp::Add, _) => lhs.plus_scaled(1, rhs),
            (AffineOp::Mul, Some(factor)) => lhs.scaled(factor),
            (AffineOp::Mul, None) => rhs.scaled(lhs.as_constant()?),
            (_, None | Some(..=0)) => None,
            (AffineOp::FloorDiv, Some(by)) => self.quotient(lhs, by),
            (AffineOp::CeilDiv, Some(by)) => self.quotient(&lhs.offset(by - 1)?, by),
            (AffineOp::Mod, Some(by)) => lhs.plus_scaled(-by, &self.quotient(lhs, by)?),
        }
    }

    /// The `q` with `0 <= dividend - divisor × q < divisor`.
    fn quotient(&mut self, dividend: &Linear, divisor: i128) -> Option<Linear> {
        if dividend.terms.iter().all(|term| term.1 % divisor == 0) {
            let terms = dividend.terms.iter().map(|&(var, value)| (var, value / divisor));
            let constant = Integer::div_floor(&dividend.constant, &divisor);
            return Some(Linear { terms: terms.collect(), constant });
        }
        let key = (dividend.clone(), divisor);
        if let Some(&known) = self.quotients.get(&key) {
            return Some(known.into());
        }
        let quotient = self.fresh();
        let remainder = dividend.plus_scaled(-divisor, &quotient.into())?;
        let headroom = remainder.scaled(-1)?.offset(divisor - 1)?;
        self.inequalities.extend([remainder, headroom]);
        self.quotients.insert(key, quotient);
        Some(quotient.into())
    }

    fn row(&self, sum: &Linear) -> Row {
        let mut row = vec![0; self.vars + 1];
        for &(var, coefficient) in &sum.terms {
            row[var.0] = coefficient;
        }
        row[self.vars] = sum.constant;
        row
    }

    pub(crate) fn solve(&self, work: &mut Work) -> Solution {
        self.solve_with(None, work)
    }

    /// Solves as if `non_negative >= 0` had been added.
    pub(crate) fn solve_with(&self, non_negative: Option<&Linear>, work: &mut Work) -> Solution {
        let rows = self.equalities.len() + self.inequalities.len() + 1;
        if self.vars > MAX_VARS || work.spend(rows * (self.vars + 1)).is_err() {
            return Solution::Unknown;
        }
        let inequalities = self.inequalities.iter().chain(non_negative);
        let problem = Problem {
            vars: self.vars,
            equalities: self.equalities.iter().map(|sum| self.row(sum)).collect(),
            inequalities: inequalities.map(|sum| self.row(sum)).collect(),
        };
        match problem.solve(work) {
            Ok(Some(point)) => Solution::Point(point),
            Ok(None) => Solution::Empty,
            Err(GaveUp) => Solution::Unknown,
        }
    }

    /// Whether it is certain that there is no point.
    pub(crate) fn is_empty(&self, work: &mut Work) -> bool {
        self.solve(work) == Solution::Empty
    }

    /// Whether it is certain that `sum` is negative at every point.
    pub(crate) fn excludes(&self, sum: &Linear, work: &mut Work) -> bool {
        self.solve_with(Some(sum), work) == Solution::Empty
    }

    /// The least value of `sum`; `None` if it has none, or if the work runs out.
    pub(crate) fn minimum(&self, sum: &Linear, work: &mut Work) -> Option<i128> {
        let Solution::Point(point) = self.solve(work) else { return None };
        let negated = sum.scaled(-1)?;
        let mut value_at_most = |limit| match self.solve_with(Some(&negated.offset(limit)?), work) {
            Solution::Empty => Some(None),
            Solution::Point(point) => sum.at(&point).map(Some),
            Solution::Unknown => None,
        };
        let (mut reached, mut unreached) = (sum.at(&point)?, -UNBOUNDED);
        if value_at_most(unreached)?.is_some() {
            return None;
        }
        // The first point is often near the least, so strides grow until they must bisect.
        let mut stride = 1_i128;
        while reached - unreached > 1 {
            let limit = reached - stride.min((reached - unreached) / 2);
            match value_at_most(limit)? {
                Some(value) => reached = value,
                None => unreached = limit,
            }
            stride = stride.saturating_mul(4);
        }
        Some(reached)
    }

    /// The greatest value of `sum`, as `minimum`.
    pub(crate) fn maximum(&self, sum: &Linear, work: &mut Work) -> Option<i128> {
        self.minimum(&sum.scaled(-1)?, work).map(|least| -least)
    }
}
