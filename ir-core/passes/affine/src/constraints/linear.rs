//! Sums of integer variables. All arithmetic is checked: `None` means overflow.

use smallvec::SmallVec;

/// An integer variable of one `System`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Var(pub(super) usize);

/// `constant + Σ coefficient × variable`. Each variable occurs once, so equal sums compare equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Linear {
    pub(super) terms: SmallVec<[(Var, i128); 2]>,
    pub(super) constant: i128,
}

impl From<Var> for Linear {
    fn from(var: Var) -> Self {
        Self { terms: smallvec::smallvec![(var, 1)], constant: 0 }
    }
}

impl From<i64> for Linear {
    fn from(constant: i64) -> Self {
        Self { terms: SmallVec::new(), constant: constant.into() }
    }
}

impl Linear {
    pub(crate) fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// The number of variables.
    pub(crate) fn len(&self) -> usize {
        self.terms.len()
    }

    /// The coefficient of the variable that `var` consists of.
    pub(crate) fn slope(&self, var: &Self) -> i128 {
        let wanted = var.terms.first().map(|term| term.0);
        self.terms.iter().find(|term| Some(term.0) == wanted).map_or(0, |term| term.1)
    }

    pub(crate) fn split_constant(self) -> (Self, i128) {
        (Self { terms: self.terms, constant: 0 }, self.constant)
    }

    /// `self + factor × other`
    pub(crate) fn plus_scaled(&self, factor: i128, other: &Self) -> Option<Self> {
        let mut sum = self.offset(other.constant.checked_mul(factor)?)?;
        for &(var, coefficient) in &other.terms {
            let scaled = coefficient.checked_mul(factor)?;
            match sum.terms.binary_search_by_key(&var, |term| term.0) {
                Ok(at) => sum.terms[at].1 = sum.terms[at].1.checked_add(scaled)?,
                Err(at) => sum.terms.insert(at, (var, scaled)),
            }
        }
        sum.terms.retain(|term| term.1 != 0);
        Some(sum)
    }

    pub(crate) fn minus(&self, other: &Self) -> Option<Self> {
        self.plus_scaled(-1, other)
    }

    pub(crate) fn scaled(&self, factor: i128) -> Option<Self> {
        Self::default().plus_scaled(factor, self)
    }

    pub(crate) fn offset(&self, by: i128) -> Option<Self> {
        Some(Self { terms: self.terms.clone(), constant: self.constant.checked_add(by)? })
    }

    /// The value at a point that `System::solve` found.
    pub(crate) fn at(&self, point: &[i128]) -> Option<i128> {
        self.terms.iter().try_fold(self.constant, |sum, &(var, coefficient)| {
            sum.checked_add(coefficient.checked_mul(*point.get(var.0)?)?)
        })
    }
}
