//! The expression tree and questions about it.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_integer::Integer;
use rustc_hash::FxHasher;

use super::AffineId;

/// The operator of a binary affine expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineOp {
    Add,
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
}

impl AffineOp {
    /// The operator as it is written.
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Mul => "*",
            Self::Mod => "mod",
            Self::FloorDiv => "floordiv",
            Self::CeilDiv => "ceildiv",
        }
    }

    /// The exact result, or `None` on overflow, division by zero or a modulus below one.
    pub fn apply(self, lhs: i64, rhs: i64) -> Option<i64> {
        match self {
            Self::Add => lhs.checked_add(rhs),
            Self::Mul => lhs.checked_mul(rhs),
            Self::Mod => (rhs >= 1).then(|| lhs.rem_euclid(rhs)),
            Self::FloorDiv => lhs.checked_div(rhs).map(|_| Integer::div_floor(&lhs, &rhs)),
            Self::CeilDiv => lhs.checked_div(rhs).map(|_| Integer::div_ceil(&lhs, &rhs)),
        }
    }
}

/// An affine or semi-affine expression. Build one with `+`, `-`, `*`, `%`, `floor_div` and
/// `ceil_div`; take one apart with `kind`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct AffineExpr(Repr);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Constant(i64),
    Dim(u32),
    Symbol(u32),
    Binary(Arc<Node>),
}

/// Facts about the whole subtree are kept here, so that building never walks it.
#[derive(Eq)]
struct Node {
    op: AffineOp,
    lhs: AffineExpr,
    rhs: AffineExpr,
    hash: u64,
    divisor: u64,
    depth: u32,
    size: u32,
    symbolic: bool,
    pure: bool,
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
            && self.op == other.op
            && self.rhs == other.rhs
            && self.lhs == other.lhs
    }
}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

/// The top of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AffineKind<'a> {
    Constant(i64),
    Dim(u32),
    Symbol(u32),
    Binary(AffineOp, &'a AffineExpr, &'a AffineExpr),
}

impl From<i64> for AffineExpr {
    fn from(value: i64) -> Self {
        Self::constant(value)
    }
}

impl From<&AffineExpr> for AffineExpr {
    fn from(expr: &AffineExpr) -> Self {
        expr.clone()
    }
}

impl AffineExpr {
    /// The deepest expression that is parsed, or that a rewrite may leave in the IR.
    pub const MAX_DEPTH: u32 = 512;
    /// The most nodes that a rewrite may leave in one expression.
    pub const MAX_SIZE: u32 = 4096;

    pub const fn constant(value: i64) -> Self {
        Self(Repr::Constant(value))
    }

    pub const fn dim(position: u32) -> Self {
        Self(Repr::Dim(position))
    }

    pub const fn symbol(position: u32) -> Self {
        Self(Repr::Symbol(position))
    }

    pub(super) fn unsimplified(op: AffineOp, lhs: Self, rhs: Self) -> Self {
        let mut hasher = FxHasher::default();
        (op, &lhs, &rhs).hash(&mut hasher);
        let (left, right) = (lhs.largest_known_divisor(), rhs.largest_known_divisor());
        let divisor = match (op, rhs.as_constant()) {
            (AffineOp::Add | AffineOp::Mod, _) => left.gcd(&right),
            (AffineOp::Mul, _) => left.checked_mul(right).unwrap_or(left.max(right)),
            (_, Some(by)) if by != 0 && left % right == 0 => left / right,
            _ => 1,
        };
        let pure = lhs.is_pure_affine()
            && rhs.is_pure_affine()
            && match op {
                AffineOp::Add => true,
                AffineOp::Mul => lhs.as_constant().or(rhs.as_constant()).is_some(),
                _ => rhs.as_constant().is_some(),
            };
        Self(Repr::Binary(Arc::new(Node {
            op,
            hash: hasher.finish(),
            divisor,
            depth: lhs.depth().max(rhs.depth()).saturating_add(1),
            size: lhs.size().saturating_add(rhs.size()).saturating_add(1),
            symbolic: lhs.is_symbolic_or_constant() && rhs.is_symbolic_or_constant(),
            pure,
            lhs,
            rhs,
        })))
    }

    pub fn kind(&self) -> AffineKind<'_> {
        match &self.0 {
            Repr::Constant(value) => AffineKind::Constant(*value),
            Repr::Dim(position) => AffineKind::Dim(*position),
            Repr::Symbol(position) => AffineKind::Symbol(*position),
            Repr::Binary(node) => AffineKind::Binary(node.op, &node.lhs, &node.rhs),
        }
    }

    fn node(&self) -> Option<&Node> {
        match &self.0 {
            Repr::Binary(node) => Some(node),
            _ => None,
        }
    }

    pub fn as_constant(&self) -> Option<i64> {
        match self.0 {
            Repr::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_dim(&self) -> Option<u32> {
        match self.0 {
            Repr::Dim(position) => Some(position),
            _ => None,
        }
    }

    pub fn as_symbol(&self) -> Option<u32> {
        match self.0 {
            Repr::Symbol(position) => Some(position),
            _ => None,
        }
    }

    /// The two sides, if the top operator is `op`.
    pub fn as_binary(&self, op: AffineOp) -> Option<(&Self, &Self)> {
        let node = self.node().filter(|node| node.op == op)?;
        Some((&node.lhs, &node.rhs))
    }

    /// `(e, c)`, if this is `e op c` for a constant `c`.
    pub fn as_binary_with_constant(&self, op: AffineOp) -> Option<(&Self, i64)> {
        let (lhs, rhs) = self.as_binary(op)?;
        Some((lhs, rhs.as_constant()?))
    }

    /// Levels of nesting; a leaf has one.
    pub fn depth(&self) -> u32 {
        self.node().map_or(1, |node| node.depth)
    }

    /// The number of nodes, counting shared ones each time.
    pub fn size(&self) -> u32 {
        self.node().map_or(1, |node| node.size)
    }

    /// Whether a rewrite may keep this expression. Composition can double the size at each step.
    pub fn is_within_limits(&self) -> bool {
        self.depth() <= Self::MAX_DEPTH && self.size() <= Self::MAX_SIZE
    }

    /// Whether no dimension occurs.
    pub fn is_symbolic_or_constant(&self) -> bool {
        self.node().map_or(self.as_dim().is_none(), |node| node.symbolic)
    }

    /// Whether all factors and divisors are constants.
    pub fn is_pure_affine(&self) -> bool {
        self.node().is_none_or(|node| node.pure)
    }

    /// A number that divides every value of the expression; zero if the value is zero.
    pub fn largest_known_divisor(&self) -> u64 {
        match &self.0 {
            Repr::Constant(value) => value.unsigned_abs(),
            Repr::Binary(node) => node.divisor,
            _ => 1,
        }
    }

    pub fn is_multiple_of(&self, factor: i64) -> bool {
        factor != 0 && self.largest_known_divisor().is_multiple_of(factor.unsigned_abs())
    }

    /// Visits every subexpression, operands before their operator.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        if let Some(node) = self.node() {
            node.lhs.walk(visit);
            node.rhs.walk(visit);
        }
        visit(self);
    }

    /// Visits every occurrence of a dimension or symbol, left to right.
    pub fn for_each_id(&self, visit: &mut impl FnMut(AffineId)) {
        self.walk(&mut |expr| match expr.0 {
            Repr::Dim(position) => visit(AffineId::Dim(position)),
            Repr::Symbol(position) => visit(AffineId::Symbol(position)),
            _ => {}
        });
    }

    fn contains(&self, leaf: &Self) -> bool {
        self.node().map_or(self == leaf, |node| node.lhs.contains(leaf) || node.rhs.contains(leaf))
    }

    pub fn uses_dim(&self, position: u32) -> bool {
        self.contains(&Self::dim(position))
    }

    pub fn uses_symbol(&self, position: u32) -> bool {
        self.contains(&Self::symbol(position))
    }

    /// Replaces each subexpression for which `replacement` has an answer, outermost first.
    pub fn replace(&self, replacement: &mut impl FnMut(&Self) -> Option<Self>) -> Self {
        if let Some(replaced) = replacement(self) {
            return replaced;
        }
        let Some(node) = self.node() else {
            return self.clone();
        };
        let (lhs, rhs) = (node.lhs.replace(replacement), node.rhs.replace(replacement));
        if lhs == node.lhs && rhs == node.rhs {
            return self.clone();
        }
        Self::binary(node.op, lhs, rhs)
    }

    /// Replaces dimensions and symbols by position. Those past the end of a list stay.
    pub fn substitute(&self, dims: &[Self], symbols: &[Self]) -> Self {
        self.replace(&mut |expr| match expr.0 {
            Repr::Dim(position) => dims.get(position as usize).cloned(),
            Repr::Symbol(position) => symbols.get(position as usize).cloned(),
            _ => None,
        })
    }

    /// Adds `dims` to the position of every dimension and `symbols` to that of every symbol.
    pub fn shifted(&self, dims: u32, symbols: u32) -> Self {
        self.replace(&mut |expr| match expr.0 {
            Repr::Dim(position) => Some(Self::dim(position + dims)),
            Repr::Symbol(position) => Some(Self::symbol(position + symbols)),
            _ => None,
        })
    }

    /// The value, or `None` if an input is missing or `AffineOp::apply` has no result.
    pub fn evaluate(&self, dims: &[i64], symbols: &[i64]) -> Option<i64> {
        self.evaluate_with(&|id| match id {
            AffineId::Dim(position) => dims.get(position as usize).copied(),
            AffineId::Symbol(position) => symbols.get(position as usize).copied(),
        })
    }

    /// As `evaluate`, asking `input` for the dimensions and symbols that occur.
    pub fn evaluate_with(&self, input: &impl Fn(AffineId) -> Option<i64>) -> Option<i64> {
        match self.kind() {
            AffineKind::Constant(value) => Some(value),
            AffineKind::Dim(position) => input(AffineId::Dim(position)),
            AffineKind::Symbol(position) => input(AffineId::Symbol(position)),
            AffineKind::Binary(op, lhs, rhs) => {
                op.apply(lhs.evaluate_with(input)?, rhs.evaluate_with(input)?)
            }
        }
    }
}
