//! Integer sets.

use super::{AffineExpr, AffineMap};

/// `expr == 0` or `expr >= 0`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineConstraint {
    pub expr: AffineExpr,
    pub is_equality: bool,
}

impl AffineConstraint {
    /// Whether the constraint holds when its expression has this value.
    pub fn holds_for(&self, value: i64) -> bool {
        value == 0 || (value > 0 && !self.is_equality)
    }
}

/// The points that meet every constraint.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct IntegerSet {
    pub dims: u32,
    pub symbols: u32,
    pub constraints: Vec<AffineConstraint>,
}

impl IntegerSet {
    /// The set with the one constraint `1 == 0`.
    pub fn empty(dims: u32, symbols: u32) -> Self {
        Self::constant(dims, symbols, 1)
    }

    /// The set with the one constraint `0 == 0`.
    pub fn universe(dims: u32, symbols: u32) -> Self {
        Self::constant(dims, symbols, 0)
    }

    fn constant(dims: u32, symbols: u32, value: i64) -> Self {
        let constraint = AffineConstraint { expr: value.into(), is_equality: true };
        Self { dims, symbols, constraints: vec![constraint] }
    }

    /// The number of operands that the set takes.
    pub fn inputs(&self) -> usize {
        self.dims as usize + self.symbols as usize
    }

    /// The left sides of the constraints.
    pub fn to_map(&self) -> AffineMap {
        let results = self.constraints.iter().map(|each| each.expr.clone());
        AffineMap::new(self.dims, self.symbols, results.collect())
    }

    /// The same relations over the inputs and results of `map`; the inverse of `to_map`.
    pub fn with_map(&self, map: &AffineMap) -> Self {
        let pairs = self.constraints.iter().zip(&map.results);
        let constraints = pairs.map(|(old, expr)| AffineConstraint {
            expr: expr.clone(),
            is_equality: old.is_equality,
        });
        Self { dims: map.dims, symbols: map.symbols, constraints: constraints.collect() }
    }

    /// Whether the point is in the set, or `None` if a constraint cannot be evaluated.
    pub fn contains(&self, operands: &[i64]) -> Option<bool> {
        let values = self.to_map().evaluate(operands)?;
        let mut pairs = self.constraints.iter().zip(values);
        Some(pairs.all(|(constraint, value)| constraint.holds_for(value)))
    }
}
