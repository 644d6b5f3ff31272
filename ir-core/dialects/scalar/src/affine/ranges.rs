//! Simplifications that follow from the constant bounds and steps of induction variables.

use super::{Applied, For};
use ir::Body;
use ir::affine::{AffineExpr, AffineKind, AffineOp};
use num_integer::Integer;

/// The least and the greatest value, where known.
type Range = [Option<i64>; 2];

/// What the enclosing loops say about the inputs of one map.
struct Facts<'a> {
    applied: &'a Applied,
    body: &'a Body,
    ranges: Vec<Range>,
}

impl<'a> Facts<'a> {
    fn new(applied: &'a Applied, body: &'a Body) -> Self {
        let range = |&value| For::counting(body, value).map_or([None; 2], induction_range);
        Self { applied, body, ranges: applied.operands.iter().map(range).collect() }
    }

    fn range(&self, expr: &AffineExpr) -> Range {
        match expr.kind() {
            AffineKind::Binary(op @ (AffineOp::FloorDiv | AffineOp::CeilDiv), lhs, rhs) => {
                let by = rhs.as_constant().filter(|&by| by > 0);
                self.range(lhs).map(|bound| op.apply(bound?, by?))
            }
            AffineKind::Binary(AffineOp::Mod, lhs, rhs) => {
                match (self.range(lhs), rhs.as_constant()) {
                    (_, None | Some(..1)) => [None; 2],
                    ([Some(least), Some(most)], Some(by))
                        if least.div_euclid(by) == most.div_euclid(by) =>
                    {
                        [Some(least.rem_euclid(by)), Some(most.rem_euclid(by))]
                    }
                    (_, Some(by)) => [Some(0), Some(by - 1)],
                }
            }
            _ if self.applied.is_too_wide() => [expr.as_constant(); 2],
            _ => {
                let coefficients =
                    expr.coefficients(self.applied.map.dims, self.applied.map.symbols);
                [0, 1].map(|side| {
                    let (&constant, factors) = coefficients.as_ref()?.split_last()?;
                    let mut terms = factors.iter().zip(&self.ranges).filter(|term| *term.0 != 0);
                    terms.try_fold(constant, |sum, (&factor, range)| {
                        sum.checked_add(range[side ^ usize::from(factor < 0)]?.checked_mul(factor)?)
                    })
                })
            }
        }
    }

    fn divisor(&self, expr: &AffineExpr) -> u64 {
        let counted = expr.as_dim().and(self.applied.operand_for(expr));
        let Some(counter) = counted.and_then(|value| For::counting(self.body, value)) else {
            return expr.largest_known_divisor();
        };
        let starts = counter.lower_map().results.iter().map(AffineExpr::largest_known_divisor);
        starts.fold(counter.step().unsigned_abs(), |a, b| a.gcd(&b))
    }

    /// `(m, r, k)` if `sum` is a multiple `m` of `k` plus a constant or dimension `r` in `0..k`.
    fn split<'e>(&self, sum: &'e AffineExpr) -> Option<(&'e AffineExpr, &'e AffineExpr, u64)> {
        let (lhs, rhs) = sum.as_binary(AffineOp::Add)?;
        [(lhs, rhs), (rhs, lhs)].into_iter().find_map(|(multiple, rest)| {
            let [Some(least), Some(most)] = self.range(rest) else { return None };
            let unit = self.divisor(multiple);
            let fits = least >= 0 && most.unsigned_abs() < unit && rest.depth() == 1;
            fits.then_some((multiple, rest, unit))
        })
    }

    fn simplify(&self, expr: &AffineExpr) -> AffineExpr {
        let AffineKind::Binary(op, lhs, rhs) = expr.kind() else { return expr.clone() };
        let expr = AffineExpr::binary(op, self.simplify(lhs), self.simplify(rhs));
        self.simplify_division(&expr).unwrap_or(expr)
    }

    fn simplify_division(&self, expr: &AffineExpr) -> Option<AffineExpr> {
        let AffineKind::Binary(op, lhs, rhs) = expr.kind() else { return None };
        let by = rhs
            .as_constant()
            .filter(|&by| by > 0 && !matches!(op, AffineOp::Add | AffineOp::Mul))?;
        if let [Some(least), Some(most)] = self.range(lhs) {
            if op != AffineOp::Mod && op.apply(least, by) == op.apply(most, by) {
                return op.apply(least, by).map(AffineExpr::from);
            }
            if op == AffineOp::Mod && (0..by).contains(&least) && most < by {
                return Some(lhs.clone());
            }
        }
        let modulus = by.unsigned_abs();
        match (op, self.split(lhs)) {
            (AffineOp::FloorDiv, Some((multiple, _, unit))) if modulus % unit == 0 => {
                Some(multiple.floor_div(by))
            }
            (AffineOp::Mod, Some((_, rest, unit))) if unit % modulus == 0 => Some(rest % by),
            (AffineOp::Mod, None) if self.divisor(lhs).is_multiple_of(modulus) => Some(0.into()),
            _ => None,
        }
    }
}

fn induction_range(counter: For<'_>) -> Range {
    let first = counter.lower_map().as_single_constant();
    let below_end = counter.upper_map().as_single_constant().and_then(|end| end.checked_sub(1));
    let overshoot = || below_end?.checked_sub(first?)?.checked_rem(counter.step());
    [first, below_end.map(|last| last - overshoot().unwrap_or(0))]
}

impl Applied {
    /// Drops the divisions and remainders that make no difference in the ranges of the operands.
    pub(super) fn narrowed(&self, body: &Body) -> Self {
        let facts = Facts::new(self, body);
        self.with_results(self.map.results.iter().map(|expr| facts.simplify(expr)))
    }

    /// Drops the results that cannot be the greatest (if `is_max`) or the least.
    pub(super) fn without_dominated(&self, body: &Body, is_max: bool) -> Self {
        if self.operands.is_empty() {
            return self.clone();
        }
        let facts = Facts::new(self, body);
        let ranges: Vec<Range> = self.map.results.iter().map(|expr| facts.range(expr)).collect();
        // The result whose worst value is best makes redundant those that can do no better.
        let gain = |value: i64| if is_max { i128::from(value) } else { -i128::from(value) };
        let (worst, best) = (usize::from(!is_max), usize::from(is_max));
        let guarantee =
            |at: usize| Some((gain(ranges[at][worst]?), ranges[at][best] != ranges[at][worst]));
        let winner = (0..ranges.len())
            .rev()
            .filter_map(|at| Some((guarantee(at)?, at)))
            .max_by_key(|it| it.0);
        let kept =
            self.map.results.iter().zip(&ranges).enumerate().filter_map(|(at, (expr, range))| {
                let is_beaten =
                    winner.zip(range[best]).is_some_and(|(((floor, _), winner), ceiling)| {
                        at != winner && gain(ceiling) <= floor
                    });
                let constant = range[0].filter(|_| range[0] == range[1]);
                (!is_beaten).then(|| constant.map_or_else(|| expr.clone(), AffineExpr::from))
            });
        self.with_results(kept)
    }

    /// Keeps the first of equal results.
    pub(super) fn deduplicated(&self) -> Self {
        let mut seen = ir::FxHashSet::default();
        self.with_results(self.map.results.iter().filter(|&expr| seen.insert(expr)).cloned())
    }
}
