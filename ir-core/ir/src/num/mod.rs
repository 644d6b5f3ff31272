//! Integers of any fixed width, and floats of every format that MLIR has.

mod decimal;
mod float;
mod format;
mod int;
#[cfg(test)]
mod tests;

pub use float::ApFloat;
pub use format::FloatKind;
pub use int::ApInt;
pub use rustc_apfloat::Round;
