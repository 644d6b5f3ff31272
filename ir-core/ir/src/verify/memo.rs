//! Remembers which combinations of op, types and attributes have met their declaration. Most ops
//! repeat one of a few, and the verifier runs after every pass.

use crate::{OpRef, Trait};
use std::cell::Cell;
use std::hash::Hasher;

const SLOTS: usize = 4096;

thread_local!(static PASSED: [Cell<u128>; SLOTS] = const { [const { Cell::new(0) }; SLOTS] });

/// A fingerprint of all that the declared checks and traits read, apart from the op's place.
#[derive(Clone, Copy)]
pub(super) struct Signature(u128);

impl Signature {
    /// `None` for an op whose checks read more than its own types and attributes, and the shape of
    /// its regions.
    #[inline(always)]
    pub fn of(op: OpRef<'_>) -> Option<Signature> {
        if op.has(Trait::Symbol) || op.has(Trait::OptionalSymbol) || op.has(Trait::Unknown) {
            return None;
        }
        let mut signature = Signature(0);
        let counts = [op.regions().len(), op.successors().len()].map(|count| count as u64);
        signature.add([std::ptr::from_ref(op.spec).addr() as u64, op.operands().len() as u64]);
        if !op.is_leaf() {
            signature.add(counts);
        }
        for &region in op.regions() {
            let block = op.body.only_block(region);
            if block.is_none() && op.body.entry_block(region).is_some() {
                return None;
            }
            let shape =
                |block| [op.body.arguments(block).len(), 1 + op.body.ops(block).take(1).count()];
            signature.add(block.map_or([0, 0], shape).map(|count| count as u64));
        }
        for values in [op.operands(), op.results()] {
            values.iter().for_each(|&value| signature.add(op.body.ty(value).summary().contents));
        }
        for (name, value) in op.attrs().iter() {
            let [low, high] = value.summary().contents;
            let mut hasher = rustc_hash::FxHasher::default();
            hasher.write(name.as_bytes());
            signature.add([low ^ hasher.finish(), high]);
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

    /// An op with a dialect's attribute is not recorded, since the hook for that may read anything.
    pub fn record(self, op: OpRef<'_>) {
        if op.attrs().iter().any(|(name, _)| name.contains('.')) {
            return;
        }
        PASSED.with(|passed| passed[self.slot()].set(self.0));
    }
}
