//! The option `inlining-threshold`: the largest callee, in percent of its caller.

use ir::{Body, FxHashMap, OpId};

pub(super) struct Threshold {
    percent: Option<usize>,
    /// The ops in each function that was asked about.
    sizes: FxHashMap<OpId, usize>,
}

impl Threshold {
    pub(super) fn new(percent: i64) -> Threshold {
        let percent = usize::try_from(percent).ok().filter(|&it| it < u32::MAX as usize);
        Threshold { percent, sizes: FxHashMap::default() }
    }

    pub(super) fn admits(&mut self, body: &Body, caller: OpId, callee: OpId) -> bool {
        let mut size = |function| {
            *self.sizes.entry(function).or_insert_with(|| body.pre_order(function).len() - 1)
        };
        self.percent.is_none_or(|percent| {
            percent > 0 && size(callee) * 100 / size(caller).max(1) <= percent
        })
    }

    /// Inlining gave the module `added` more ops, and moved those of `emptied` into the caller.
    pub(super) fn record(&mut self, caller: OpId, added: isize, emptied: Option<OpId>) {
        let moved = emptied.and_then(|callee| self.sizes.remove(&callee)).unwrap_or(0);
        self.sizes
            .entry(caller)
            .and_modify(|size| *size = (*size + moved).saturating_add_signed(added));
    }
}
