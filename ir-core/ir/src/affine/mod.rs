//! Affine expressions, maps and integer sets.
//!
//! Expressions are simplified as they are built, by the same rules as in MLIR, so that both
//! print the same text. A rule whose arithmetic would overflow is not applied.

mod build;
mod display;
mod expr;
mod map;
mod set;
mod simplify;
#[cfg(test)]
mod tests;

pub use display::AffineId;
pub use expr::{AffineExpr, AffineKind, AffineOp};
pub use map::AffineMap;
pub use set::{AffineConstraint, IntegerSet};
