//! Applies folds and patterns until nothing changes, in the order that MLIR's driver does.

use super::dead::Obstacles;
use super::worklist::Worklist;
use super::{ConstantPool, Pattern, Rewriter, erase_unreachable_blocks, simplify_regions};
use crate::{Body, Budget, FxHashMap, OpId, OpRef, RegionId, Spent};

/// Which patterns the driver tries on an op, in order.
#[derive(Clone, Copy)]
pub enum Patterns<'p> {
    /// Those bound to the op's declaration.
    Canonical,
    /// Those bound to ops of these names.
    CanonicalOf(&'p [&'p str]),
    /// Pairs of an op name and a pattern. The empty name stands for every op.
    Listed(&'p [(&'p str, Pattern)]),
    Custom(&'p dyn Fn(&mut Rewriter<'_>, OpId) -> bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegionSimplify {
    Disabled,
    /// Erases unreachable blocks, dead ops and dead block arguments.
    Normal,
    /// Also merges blocks that are alike.
    Aggressive,
}

/// An interface for ops with regions: a pattern that the driver tries wherever it folds. It serves
/// where MLIR has a fold that changes control flow.
pub struct AlwaysApplied(pub Pattern);

/// The settings of the driver.
#[derive(Clone, Copy)]
pub struct Greedy<'p> {
    pub patterns: Patterns<'p>,
    pub top_down: bool,
    pub regions: RegionSimplify,
    pub max_iterations: u64,
    /// Successful patterns in one iteration.
    pub max_rewrites: u64,
    pub folds: bool,
    pub hoists_constants: bool,
    /// For [`Self::run_on_ops`]: whether the ops that rewrites make are visited too.
    pub visits_new_ops: bool,
}

/// Rewrites that undo each other end here: an iteration makes at most this many changes for each op
/// that it starts with, and a few more.
const CHANGES_PER_OP: u64 = 64;
const SPARE_CHANGES: u64 = 10_000;

impl<'p> Greedy<'p> {
    /// The settings of MLIR's `applyPatternsGreedily`.
    pub fn new(patterns: Patterns<'p>) -> Greedy<'p> {
        Greedy {
            patterns,
            top_down: false,
            regions: RegionSimplify::Aggressive,
            max_iterations: 10,
            max_rewrites: u64::MAX,
            folds: true,
            hoists_constants: true,
            visits_new_ops: true,
        }
    }

    /// The settings of `canonicalize`.
    pub fn canonicalize() -> Greedy<'p> {
        Greedy {
            top_down: true,
            regions: RegionSimplify::Normal,
            ..Greedy::new(Patterns::Canonical)
        }
    }

    /// Rewrites all that lies inside `root`, and says whether anything changed.
    pub fn run(
        &self,
        rw: &mut Rewriter<'_>,
        root: OpId,
        budget: &mut Budget,
    ) -> Result<bool, Spent> {
        let before = rw.changes;
        for index in 0..rw.op(root).regions().len() {
            let region = rw.op(root).region(index);
            listening(rw, Worklist::within(region), |rw| self.iterate(rw, region, budget))?;
        }
        Ok(rw.changes != before)
    }

    /// Rewrites only `ops`, last first, and what is made from them. Regions are not simplified.
    pub fn run_on_ops(
        &self,
        rw: &mut Rewriter<'_>,
        ops: &[OpId],
        budget: &mut Budget,
    ) -> Result<bool, Spent> {
        let ops: Vec<OpId> = ops.iter().copied().filter(|&op| rw.is_live(op)).collect();
        let mut worklist = Worklist::only(&ops, common_region(rw, &ops), self.visits_new_ops);
        ops.iter().for_each(|&op| worklist.add_with_ancestors(rw, op));
        listening(rw, worklist, |rw| self.drain(rw, budget))
    }

    fn iterate(
        &self,
        rw: &mut Rewriter<'_>,
        region: RegionId,
        budget: &mut Budget,
    ) -> Result<(), Spent> {
        for _ in 0..self.max_iterations {
            worklist(rw).clear();
            self.seed(rw, region, &mut ConstantPool::default());
            if self.top_down {
                worklist(rw).reverse();
            }
            // Only unreachable code can define a value by itself, which folds must not meet.
            let mut changed = erase_unreachable_blocks(rw, region);
            changed |= self.drain(rw, budget)?;
            if self.regions != RegionSimplify::Disabled {
                changed |= simplify_regions(rw, region, self.regions == RegionSimplify::Aggressive);
            }
            if !changed {
                break;
            }
        }
        Ok(())
    }

    fn seed(&self, rw: &mut Rewriter<'_>, region: RegionId, pool: &mut ConstantPool) {
        let mut next_block = rw.entry_block(region);
        while let Some(block) = next_block {
            let mut next = rw.first_op(block);
            while let Some(op) = next {
                next = rw.next_op(op);
                if self.hoists_constants && !pool.adopt(rw, op) {
                    continue;
                }
                if self.top_down {
                    worklist(rw).add(op);
                } else if let Some(worklist) = &mut rw.worklist
                    && rw.body.op(op).regions().is_empty()
                {
                    worklist.add_with_ancestors(rw.body, op);
                }
                for index in 0..rw.op(op).regions().len() {
                    self.seed(rw, rw.op(op).region(index), pool);
                }
                worklist(rw).add(op);
            }
            next_block = rw.next_block(block);
        }
    }

    fn drain(&self, rw: &mut Rewriter<'_>, budget: &mut Budget) -> Result<bool, Spent> {
        let most_changes = SPARE_CHANGES + CHANGES_PER_OP * worklist(rw).len() as u64;
        let (mut changes, mut rewrites, mut obstacles) = (0, 0, Obstacles::default());
        while changes < most_changes && rewrites < self.max_rewrites {
            let Some(op) = rw.worklist.as_mut().and_then(|worklist| worklist.pop(rw.body)) else {
                break;
            };
            budget.charge(1)?;
            if obstacles.is_dead(rw.op(op), rw.changes) {
                rw.erase_op(op);
            } else if !(self.folds && (rw.fold_op(op) || apply_always(rw, op))) {
                if !self.apply_patterns(rw, op) {
                    continue;
                }
                rewrites += 1;
            }
            changes += 1;
        }
        Ok(changes > 0)
    }

    fn apply_patterns(&self, rw: &mut Rewriter<'_>, op: OpId) -> bool {
        let spec = rw.op(op).spec;
        let mut apply = |pattern: &dyn Fn(&mut Rewriter<'_>, OpId) -> bool| {
            rw.at(op);
            pattern(rw, op)
        };
        match self.patterns {
            Patterns::CanonicalOf(names) if !names.iter().any(|&name| spec.name == name) => false,
            Patterns::Canonical | Patterns::CanonicalOf(_) => {
                spec.hooks.patterns.iter().any(|pattern| apply(pattern))
            }
            Patterns::Listed(patterns) => patterns
                .iter()
                .any(|(name, pattern)| (name.is_empty() || spec.name == *name) && apply(pattern)),
            Patterns::Custom(pattern) => apply(pattern),
        }
    }
}

impl Body {
    /// Whether ops for which `is_link` holds feed each other in a longer chain than people write.
    /// Patterns that look through such ops must then go top down, or each would walk the chain.
    pub fn has_long_chain(&self, root: OpId, is_link: impl Fn(OpRef<'_>) -> bool) -> bool {
        const LONG: usize = 32;
        let mut lengths: FxHashMap<OpId, usize> = FxHashMap::default();
        let mut ends_long_chain = |op: OpRef<'_>| {
            let sources = op.operands().iter().filter_map(|&it| self.defining_op(it));
            let length = 1 + sources.filter_map(|it| lengths.get(&it.id)).max().unwrap_or(&0);
            lengths.insert(op.id, length);
            length > LONG
        };
        self.find_op(root, |op| is_link(op) && ends_long_chain(op)).is_some()
    }
}

fn apply_always(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let pattern = (!view.regions().is_empty()).then(|| view.interface::<AlwaysApplied>()).flatten();
    pattern.is_some_and(|AlwaysApplied(pattern)| {
        rw.at(op);
        pattern(rw, op)
    })
}

fn worklist<'r>(rw: &'r mut Rewriter<'_>) -> &'r mut Worklist {
    rw.worklist.get_or_insert_default()
}

fn listening<'a, T>(
    rw: &mut Rewriter<'a>,
    worklist: Worklist,
    run: impl FnOnce(&mut Rewriter<'a>) -> T,
) -> T {
    let outer = (rw.worklist.replace(worklist), std::mem::take(&mut rw.scratch));
    let outcome = run(rw);
    (rw.worklist, rw.scratch) = outer;
    outcome
}

/// The innermost region that holds all the ops.
fn common_region(body: &Body, ops: &[OpId]) -> Option<RegionId> {
    let mut region = body.op(*ops.first()?).parent_region()?;
    for &op in ops {
        while body.ancestor_in_region(op, region).is_none() {
            region = body.op(body.region_parent(region)?).parent_region()?;
        }
    }
    Some(region)
}
