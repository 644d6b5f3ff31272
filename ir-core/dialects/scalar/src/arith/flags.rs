//! The promises that `overflow<...>` and `fastmath<...>` make.

use ir::interpret::Value;
use ir::{ApFloat, Attr, OpRef};

pub(super) const OVERFLOW: &str = "overflowFlags";
pub(super) const NO_SIGNED_WRAP: u64 = 1;
pub(super) const NO_UNSIGNED_WRAP: u64 = 2;

pub(super) fn overflow_flags(op: OpRef<'_>) -> u64 {
    op.enum_value(OVERFLOW).unwrap_or(0)
}

pub(super) fn overflow_attr(flags: u64) -> Attr {
    super::DIALECT.make_attr("overflow", vec![Attr::i32(flags as i32)])
}

/// The flags that an operation breaks, given whether it overflows as signed and as unsigned.
pub(super) fn broken_flags(signed: bool, unsigned: bool) -> u64 {
    (u64::from(signed) * NO_SIGNED_WRAP) | (u64::from(unsigned) * NO_UNSIGNED_WRAP)
}

#[derive(Clone, Copy)]
pub(crate) struct FastMath(u64);

impl FastMath {
    pub(crate) const REASSOCIATE: u64 = 1;
    pub(crate) const NO_NANS: u64 = 2;
    pub(crate) const NO_INFINITIES: u64 = 4;
    pub(crate) const NO_SIGNED_ZEROS: u64 = 8;
    pub(crate) const CONTRACT: u64 = 32;

    pub(crate) fn of(op: OpRef<'_>) -> FastMath {
        FastMath(op.enum_value("fastmath").unwrap_or(0))
    }

    pub(crate) fn has(self, flags: u64) -> bool {
        self.0 & flags == flags
    }

    /// Whether a result other than the correctly rounded one is allowed.
    pub(crate) fn allows_other_results(self) -> bool {
        self.0 & !(FastMath::NO_NANS | FastMath::NO_INFINITIES) != 0
    }

    /// Whether the flags promise that no operand or result is this value.
    pub(crate) fn excludes(self, value: &Value) -> bool {
        let excludes = |value: &ApFloat| {
            (self.has(FastMath::NO_NANS) && value.is_nan())
                || (self.has(FastMath::NO_INFINITIES) && value.is_infinite())
        };
        match value {
            Value::Float(value) => excludes(value),
            Value::Complex(parts) => parts.iter().any(excludes),
            _ => false,
        }
    }
}
