//! Remembers which combinations of op, types and attributes have met their declaration. Most ops
//! repeat one of a few, and the verifier runs after every pass.

use crate::{OpRef, Trait};
use std::cell::Cell;
use std::hash::BuildHasher;

const SLOTS: usize = 1024;

thread_local!(static PASSED: [Cell<u128>; SLOTS] = const { [const { Cell::new(0) }; SLOTS] });

/// A fingerprint of all that the declared checks and traits read, apart from the op's place.
#[derive(Clone, Copy)]
pub(super) struct Signature(u128);

impl Signature {
    /// `None` for an op whose checks read more than its own types and attributes.
    #[inline]
    pub fn of(op: OpRef<'_>) -> Option<Signature> {
        let reads_more =
            op.has(Trait::Symbol) || op.has(Trait::OptionalSymbol) || op.has(Trait::Unknown);
        if reads_more
            || !op.regions().is_empty()
            || !op.successors().is_empty()
            || op.spec.hooks.predicates.is_some()
        {
            return None;
        }
        let mut signature = Signature(0);
        signature.add([std::ptr::from_ref(op.spec).addr() as u64, op.operands().len() as u64]);
        for &value in op.operands().iter().chain(op.results()) {
            signature.add(op.body.ty(value).summary().contents);
        }
        for (name, value) in op.attrs().iter() {
            signature.add([rustc_hash::FxBuildHasher.hash_one(name.as_str()), name.len() as u64]);
            signature.add(value.summary().contents);
        }
        Some(signature)
    }

    #[inline]
    fn add(&mut self, [low, high]: [u64; 2]) {
        const ODD: u128 = 0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835;
        self.0 =
            (self.0.rotate_left(61) ^ (u128::from(high) << 64 | u128::from(low))).wrapping_mul(ODD);
    }

    fn slot(self) -> usize {
        (self.0 >> 100) as usize % SLOTS
    }

    #[inline]
    pub fn has_passed(self) -> bool {
        PASSED.with(|passed| passed[self.slot()].get() == self.0)
    }

    pub fn record(self) {
        PASSED.with(|passed| passed[self.slot()].set(self.0));
    }
}
