//! Test files in the style of LLVM's `lit`: their `RUN:` lines, cases and `CHECK` lines.

mod cases;
mod execute;
pub(crate) mod guard;
pub(crate) mod script;
mod substitute;
mod utilities;
mod write;

pub use cases::{TestCase, TestOutcome, TestResult, test_cases};
pub(crate) use substitute::Substitutions;
