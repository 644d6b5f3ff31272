//! Affine maps.

use super::{AffineExpr, AffineId};

/// A function from dimensions and symbols to a list of indices.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct AffineMap {
    pub dims: u32,
    pub symbols: u32,
    pub results: Vec<AffineExpr>,
}

impl AffineMap {
    pub fn new(dims: u32, symbols: u32, results: Vec<AffineExpr>) -> Self {
        Self { dims, symbols, results }
    }

    /// `() -> (value)`
    pub fn constant(value: i64) -> Self {
        Self::new(0, 0, vec![value.into()])
    }

    /// `()[s0] -> (s0)`
    pub fn symbol_identity() -> Self {
        Self::new(0, 1, vec![AffineExpr::symbol(0)])
    }

    pub fn identity(dims: u32) -> Self {
        Self::projection(dims, 0..dims)
    }

    /// The identity on the last `results` of `dims` dimensions.
    pub fn minor_identity(dims: u32, results: u32) -> Self {
        Self::projection(dims, dims.saturating_sub(results)..dims)
    }

    /// The map whose results are the dimensions at `positions`.
    pub fn projection(dims: u32, positions: impl IntoIterator<Item = u32>) -> Self {
        let results = positions.into_iter().map(AffineExpr::dim).collect();
        Self::new(dims, 0, results)
    }

    /// The results of all maps in order. They share dimensions; their symbols are kept apart.
    pub fn concat<'a>(maps: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut all = Self::default();
        for map in maps {
            let shifted = map.results.iter().map(|expr| expr.shifted(0, all.symbols));
            all.results.extend(shifted);
            all.dims = all.dims.max(map.dims);
            all.symbols += map.symbols;
        }
        all
    }

    /// The same inputs with other results.
    pub fn with_results(&self, results: impl IntoIterator<Item = AffineExpr>) -> Self {
        Self::new(self.dims, self.symbols, results.into_iter().collect())
    }

    /// The number of operands that the map takes.
    pub fn inputs(&self) -> usize {
        self.dims as usize + self.symbols as usize
    }

    /// Whether this is `() -> ()`.
    pub fn is_empty(&self) -> bool {
        self.inputs() == 0 && self.results.is_empty()
    }

    /// Whether the results are the dimensions in order. Symbols do not count, as in MLIR.
    pub fn is_identity(&self) -> bool {
        self.results.len() == self.dims as usize && self.ends_with_dims(false)
    }

    pub fn is_minor_identity(&self) -> bool {
        self.symbols == 0 && self.ends_with_dims(false)
    }

    /// As `is_minor_identity`, but any result may be the constant 0 instead.
    pub fn is_minor_identity_with_broadcasting(&self) -> bool {
        self.ends_with_dims(true)
    }

    fn ends_with_dims(&self, allow_zeros: bool) -> bool {
        self.results.len() <= self.dims as usize
            && (self.results.iter().rev().zip((0..self.dims).rev())).all(|(expr, dim)| {
                expr.as_dim() == Some(dim) || (allow_zeros && expr.as_constant() == Some(0))
            })
    }

    pub fn is_permutation(&self) -> bool {
        self.results.len() == self.dims as usize && self.is_projected_permutation(false)
    }

    /// Whether the results are distinct dimensions, or else 0 if `allow_zeros`.
    pub fn is_projected_permutation(&self, allow_zeros: bool) -> bool {
        if self.symbols > 0 || self.results.len() > self.dims as usize {
            return false;
        }
        let mut seen = vec![false; self.dims as usize];
        self.results.iter().all(|expr| match expr.as_dim() {
            Some(dim) => {
                seen.get_mut(dim as usize).is_some_and(|seen| !std::mem::replace(seen, true))
            }
            None => allow_zeros && expr.as_constant() == Some(0),
        })
    }

    /// The dimension of each result, if every result is one.
    pub fn dim_positions(&self) -> Option<Vec<u32>> {
        self.results.iter().map(AffineExpr::as_dim).collect()
    }

    /// The first result that is exactly the dimension `dim`.
    pub fn result_of_dim(&self, dim: u32) -> Option<usize> {
        let is_dim = |expr: &AffineExpr| expr.as_dim() == Some(dim);
        self.results.iter().position(is_dim)
    }

    /// The map from results back to dimensions, if each dimension is some result by itself.
    pub fn inverse_permutation(&self) -> Option<Self> {
        let inverse = self.inverse_with_broadcast();
        inverse.dim_positions().map(|_| inverse)
    }

    /// As `inverse_permutation`, with 0 for each dimension that is no result.
    pub fn inverse_with_broadcast(&self) -> Self {
        let mut results = vec![AffineExpr::constant(0); self.dims as usize];
        for (index, expr) in self.results.iter().enumerate().rev() {
            if let Some(result) = expr.as_dim().and_then(|dim| results.get_mut(dim as usize)) {
                *result = AffineExpr::dim(index as u32);
            }
        }
        Self::new(self.results.len() as u32, 0, results)
    }

    /// Picks from `items` by the results, if every result is a dimension.
    pub fn permute<T: Clone>(&self, items: &[T]) -> Option<Vec<T>> {
        let pick = |expr: &AffineExpr| items.get(expr.as_dim()? as usize).cloned();
        self.results.iter().map(pick).collect()
    }

    pub fn as_single_constant(&self) -> Option<i64> {
        match self.results.as_slice() {
            [only] => only.as_constant(),
            _ => None,
        }
    }

    /// The results, if all are constants.
    pub fn as_constants(&self) -> Option<Vec<i64>> {
        self.results.iter().map(AffineExpr::as_constant).collect()
    }

    pub fn uses_dim(&self, position: u32) -> bool {
        self.results.iter().any(|expr| expr.uses_dim(position))
    }

    /// For each dimension and then each symbol, whether it occurs in a result.
    pub fn used_inputs(&self) -> Vec<bool> {
        let mut used = vec![false; self.inputs()];
        for expr in &self.results {
            expr.for_each_id(&mut |id| {
                if let Some(used) = used.get_mut(id.operand_index(self.dims)) {
                    *used = true;
                }
            });
        }
        used
    }

    /// Whether a rewrite may keep this map; see `AffineExpr::is_within_limits`.
    pub fn is_within_limits(&self) -> bool {
        self.results.iter().all(AffineExpr::is_within_limits)
    }

    /// Replaces dimensions and symbols by position, in a map with the given counts of inputs.
    pub fn substitute(
        &self,
        dims: &[AffineExpr],
        symbols: &[AffineExpr],
        dim_count: u32,
        symbol_count: u32,
    ) -> Self {
        let results = self.results.iter();
        let results = results.map(|expr| expr.substitute(dims, symbols));
        Self::new(dim_count, symbol_count, results.collect())
    }

    /// `self` applied to the results of `inner`. The symbols of `self` come first.
    pub fn compose(&self, inner: &Self) -> Self {
        let shifted = |expr: &AffineExpr| expr.shifted(0, self.symbols);
        let dims: Vec<AffineExpr> = inner.results.iter().map(shifted).collect();
        self.substitute(&dims, &[], inner.dims, self.symbols + inner.symbols)
    }

    /// Drops the dimensions for which `drop` holds and renumbers the rest. Dropped ones read 0.
    pub fn without_dims(&self, drop: impl Fn(u32) -> bool) -> Self {
        let mut kept = 0;
        let renumber = |dim| {
            if drop(dim) {
                return AffineExpr::constant(0);
            }
            kept += 1;
            AffineExpr::dim(kept - 1)
        };
        let dims: Vec<AffineExpr> = (0..self.dims).map(renumber).collect();
        self.substitute(&dims, &[], kept, self.symbols)
    }

    pub fn without_unused_dims(&self) -> Self {
        let used = self.used_inputs();
        self.without_dims(|dim| !used[dim as usize])
    }

    /// The results for `operands`, which are the dimensions followed by the symbols.
    pub fn evaluate(&self, operands: &[i64]) -> Option<Vec<i64>> {
        let input = |id: AffineId| operands.get(id.operand_index(self.dims)).copied();
        let results = self.results.iter();
        results.map(|expr| expr.evaluate_with(&input)).collect()
    }

    /// Each result with like terms collected.
    pub fn simplified(&self) -> Self {
        let results = self.results.iter();
        self.with_results(results.map(|expr| expr.simplified(self.dims, self.symbols)))
    }
}
