//! The stated limits on input. Past one, the answer is a diagnostic that names it.

/// Levels of regions, types, attributes or affine expressions written inside one another.
pub const NESTING: u32 = 1024;
/// Levels of a type or attribute once its aliases are expanded.
pub const EXPANDED_DEPTH: u32 = 8192;
/// Parts of a type or attribute once its aliases are expanded.
pub const EXPANDED_WEIGHT: u64 = 1 << 24;
/// Results of one op.
pub const RESULTS: usize = 1 << 20;
/// Errors reported for one function, or for one input of `opt`.
pub const ERRORS: usize = 1000;
/// Bytes in one file, so that every offset fits a `u32`.
pub const FILE_BYTES: usize = 2 << 30;
/// The stack of any thread that parses, verifies, rewrites or prints; it holds the depths above.
pub const STACK_BYTES: usize = 128 << 20;
/// Digits of one integer literal; converting them takes quadratic time.
pub const INTEGER_DIGITS: usize = 100_000;
/// Bytes of one constant that is written out element by element.
pub const CONSTANT_BYTES: usize = 1 << 30;
/// Bits of an integer that is stored in full: a negative one, an element, or a computed one.
pub const INTEGER_BITS: u32 = 1 << 16;
