//! Finds an integer point that meets linear constraints, by Pugh's Omega test.
//!
//! Equalities are removed by unimodular changes of variable. Inequalities lose one variable at a
//! time by Fourier-Motzkin elimination. Where that is not exact for integers, the "dark shadow"
//! is tried, and then the few planes just inside each lower bound.

use std::collections::BTreeMap;

use num_integer::Integer;

use super::Work;

/// Coefficients, one per variable, followed by the constant.
pub(super) type Row = Vec<i128>;
/// Values of the variables, followed by 1.
type Point = Vec<i128>;

/// The work ran out, or a number did not fit.
pub(super) struct GaveUp;

/// Numbers are kept below this, so that a sum of two products cannot overflow.
const MAX_MAGNITUDE: u128 = 1 << 120;

fn checked(value: Option<i128>) -> Result<i128, GaveUp> {
    value.filter(|value| value.unsigned_abs() < MAX_MAGNITUDE).ok_or(GaveUp)
}

/// `a × first + b × second`
fn combine(a: i128, first: &Row, b: i128, second: &Row, work: &mut Work) -> Result<Row, GaveUp> {
    work.spend(first.len())?;
    let entry = |(x, y): (&i128, &i128)| {
        checked(checked(a.checked_mul(*x))?.checked_add(checked(b.checked_mul(*y))?))
    };
    first.iter().zip(second).map(entry).collect()
}

fn dot(row: &Row, point: &Point) -> Result<i128, GaveUp> {
    let mut products = row.iter().zip(point);
    products.try_fold(0_i128, |sum, (a, x)| checked(sum.checked_add(checked(a.checked_mul(*x))?)))
}

fn coefficient_gcd(row: &Row) -> i128 {
    row[..row.len() - 1].iter().fold(0, |gcd, value| if gcd == 1 { 1 } else { value.gcd(&gcd) })
}

#[derive(Clone)]
pub(super) struct Problem {
    pub(super) vars: usize,
    pub(super) equalities: Vec<Row>,
    pub(super) inequalities: Vec<Row>,
}

impl Problem {
    pub(super) fn solve(self, work: &mut Work) -> Result<Option<Point>, GaveUp> {
        for value in self.equalities.iter().chain(&self.inequalities).flatten() {
            checked(Some(*value))?;
        }
        self.search(work)
    }

    fn search(mut self, work: &mut Work) -> Result<Option<Point>, GaveUp> {
        let mut changes = Vec::new();
        loop {
            if !self.remove_equalities(&mut changes, work)? || !self.tighten(work)? {
                return Ok(None);
            }
            if self.equalities.is_empty() {
                break;
            }
        }
        let Some(mut point) = self.eliminate(work)? else { return Ok(None) };
        for (var, change) in changes.iter().rev() {
            point[*var] = checked(point[*var].checked_add(dot(change, &point)?))?;
        }
        Ok(Some(point))
    }

    /// Each change `(x, row)` replaces `x` by `x + row`. Returns false if there is no solution.
    fn remove_equalities(
        &mut self,
        changes: &mut Vec<(usize, Row)>,
        work: &mut Work,
    ) -> Result<bool, GaveUp> {
        while let Some(mut row) = self.equalities.pop() {
            let gcd = coefficient_gcd(&row);
            let used = (0..self.vars).filter(|&var| row[var] != 0);
            let Some(var) = used.min_by_key(|&var| row[var].abs()) else {
                if row[self.vars] != 0 {
                    return Ok(false);
                }
                continue;
            };
            if row[self.vars] % gcd != 0 {
                return Ok(false);
            }
            row.iter_mut().for_each(|value| *value /= gcd);
            // A unit coefficient removes the variable; any other makes a step of Euclid's algorithm.
            let pivot = row[var];
            let mut change: Row = row.iter().map(|value| -(value / pivot)).collect();
            if pivot.abs() != 1 {
                change[var] = 0;
                self.equalities.push(row);
            }
            for other in self.equalities.iter_mut().chain(&mut self.inequalities) {
                if other[var] != 0 {
                    *other = combine(1, other, other[var], &change, work)?;
                }
            }
            changes.push((var, change));
        }
        Ok(true)
    }

    /// Rounds each inequality to its integer points, keeps the tightest of parallel ones, and
    /// finds opposite pairs that contradict or make an equality.
    fn tighten(&mut self, work: &mut Work) -> Result<bool, GaveUp> {
        work.spend((self.inequalities.len() + 1) * (self.vars + 1))?;
        let mut constants: BTreeMap<Row, i128> = BTreeMap::new();
        for mut row in std::mem::take(&mut self.inequalities) {
            let gcd = coefficient_gcd(&row);
            let constant = row.pop().unwrap_or(0);
            if gcd == 0 {
                if constant < 0 {
                    return Ok(false);
                }
                continue;
            }
            if gcd != 1 {
                row.iter_mut().for_each(|value| *value /= gcd);
            }
            let constant = Integer::div_floor(&constant, &gcd);
            constants.entry(row).and_modify(|old| *old = constant.min(*old)).or_insert(constant);
        }
        for (coefficients, &constant) in &constants {
            let opposite: Row = coefficients.iter().map(|value| -value).collect();
            let row = coefficients.iter().copied().chain([constant]).collect();
            match constants.get(&opposite).map(|other| other + constant) {
                Some(..0) => return Ok(false),
                Some(0) => self.equalities.push(row),
                _ => self.inequalities.push(row),
            }
        }
        Ok(true)
    }

    /// The variable that is cheapest to eliminate, and whether its elimination is exact.
    fn choose(&self) -> Option<(usize, bool)> {
        let costs = (0..self.vars).filter_map(|var| {
            let column = || self.inequalities.iter().map(|row| row[var]);
            let lower = column().filter(|&value| value > 0).count();
            let upper = column().filter(|&value| value < 0).count();
            let inexactness = (column().max()?.min(-column().min()?) - 1).max(0);
            (lower + upper > 0).then_some((inexactness, lower * upper, var))
        });
        costs.min().map(|(inexactness, _, var)| (var, inexactness == 0))
    }

    fn eliminate(&self, work: &mut Work) -> Result<Option<Point>, GaveUp> {
        let Some((var, exact)) = self.choose() else {
            let mut origin = vec![0; self.vars];
            origin.push(1);
            return Ok(Some(origin));
        };
        let Some(point) = self.shadow(var, false, work)?.search(work)? else { return Ok(None) };
        let lifted = self.lift(var, point)?;
        if exact || lifted.is_some() {
            return Ok(lifted);
        }
        match self.shadow(var, true, work)?.search(work)? {
            Some(point) => self.lift(var, point),
            None => self.search_near_lower_bounds(var, work),
        }
    }

    /// The problem without `var`. Every point of the dark shadow has an integer point above it.
    fn shadow(&self, var: usize, dark: bool, work: &mut Work) -> Result<Self, GaveUp> {
        let rows = |sign: i128| self.inequalities.iter().filter(move |r| r[var].signum() == sign);
        let mut inequalities: Vec<Row> = rows(0).cloned().collect();
        for lower in rows(1) {
            for upper in rows(-1) {
                let (a, b) = (-upper[var], lower[var]);
                let mut row = combine(a, lower, b, upper, work)?;
                if dark {
                    row[self.vars] = checked(row[self.vars].checked_sub((a - 1) * (b - 1)))?;
                }
                inequalities.push(row);
            }
        }
        Ok(Self { vars: self.vars, equalities: Vec::new(), inequalities })
    }

    /// Gives `var` the allowed value nearest to zero, if the other values allow any.
    fn lift(&self, var: usize, mut point: Point) -> Result<Option<Point>, GaveUp> {
        point[var] = 0;
        let (mut least, mut most) = (i128::MIN, i128::MAX);
        for row in self.inequalities.iter().filter(|row| row[var] != 0) {
            let slack = Integer::div_floor(&dot(row, &point)?, &row[var].abs());
            if row[var] > 0 {
                least = least.max(-slack);
            } else {
                most = most.min(slack);
            }
        }
        point[var] = least.max(0).min(most);
        Ok((least <= most).then_some(point))
    }

    fn search_near_lower_bounds(
        &self,
        var: usize,
        work: &mut Work,
    ) -> Result<Option<Point>, GaveUp> {
        let steepest = self.inequalities.iter().map(|row| -row[var]).fold(1, i128::max);
        for lower in self.inequalities.iter().filter(|row| row[var] > 0) {
            let reach = checked(steepest.checked_mul(lower[var]))? - steepest - lower[var];
            for distance in 0..=Integer::div_floor(&reach, &steepest) {
                work.spend(self.inequalities.len() * self.vars)?;
                let mut plane = lower.clone();
                plane[self.vars] -= distance;
                let splinter = Self { equalities: vec![plane], ..self.clone() };
                if let Some(point) = splinter.search(work)? {
                    return Ok(Some(point));
                }
            }
        }
        Ok(None)
    }
}
