//! `cse`

use ir::dominance::DomTree;
use ir::effects::EffectKind;
use ir::pass::{PassContext, PassInfo, PassResult};
use ir::{
    BlockId, Budget, FxHashMap, FxHashSet, Mapping, OpId, OpRef, RegionId, Rewriter, SmallVec,
    Trait, ValueId,
};
use std::hash::{BuildHasher, Hash, Hasher};

pub(crate) fn info() -> PassInfo {
    PassInfo::new("cse", "Reuses the results of equal ops, and erases dead ones", run)
}

fn run(cx: &mut PassContext<'_>) -> PassResult {
    let mut table = Table::default();
    table.nested(&mut cx.rw, cx.root, &mut cx.budget)
}

struct Known {
    op: OpId,
    hash: u64,
    /// The state of memory that the op read, if it reads.
    memory: Option<u64>,
    /// The entry with the same hash that this one hides.
    hidden: Option<usize>,
}

/// The ops that dominate the one in hand.
#[derive(Default)]
struct Table {
    entries: Vec<Known>,
    newest: FxHashMap<u64, usize>,
    /// Entries below it lie outside an isolated op.
    floor: usize,
    /// The last number given to a state of memory.
    states: u64,
}

impl Table {
    fn push(&mut self, op: OpId, hash: u64, memory: Option<u64>) {
        let hidden = self.newest.insert(hash, self.entries.len());
        self.entries.push(Known { op, hash, memory, hidden });
    }

    fn truncate(&mut self, length: usize) {
        for known in self.entries.drain(length..).rev() {
            match known.hidden {
                Some(hidden) => self.newest.insert(known.hash, hidden),
                None => self.newest.remove(&known.hash),
            };
        }
    }

    fn find(&self, op: OpRef<'_>, hash: u64, memory: Option<u64>) -> Option<OpId> {
        let chain =
            std::iter::successors(self.newest.get(&hash).copied(), |&at| self.entries[at].hidden);
        let visible = chain.take_while(|&at| at >= self.floor).map(|at| &self.entries[at]);
        let mut current = visible.take_while(|known| known.memory == memory);
        current
            .find(|known| are_equal(op.body.op(known.op), op, &mut Mapping::default()))
            .map(|known| known.op)
    }

    fn new_state(&mut self) -> u64 {
        self.states += 1;
        self.states
    }

    fn nested(&mut self, rw: &mut Rewriter<'_>, op: OpId, budget: &mut Budget) -> PassResult {
        let floor = self.floor;
        if rw.op(op).might_have(Trait::Isolated) {
            self.floor = self.entries.len();
        }
        for index in 0..rw.op(op).regions().len() {
            self.region(rw, rw.op(op).region(index), budget)?;
        }
        self.floor = floor;
        Ok(())
    }

    fn region(
        &mut self,
        rw: &mut Rewriter<'_>,
        region: RegionId,
        budget: &mut Budget,
    ) -> PassResult {
        let outer = self.entries.len();
        if let Some(block) = rw.only_block(region) {
            self.block(rw, block, budget)?;
        } else if let Some(entry) = rw.entry_block(region) {
            let (tree, mut pending) = (DomTree::new(rw, region), vec![(entry, outer)]);
            while let Some((block, dominating)) = pending.pop() {
                self.truncate(dominating);
                self.block(rw, block, budget)?;
                pending
                    .extend(tree.children(block).iter().map(|&child| (child, self.entries.len())));
            }
        }
        self.truncate(outer);
        Ok(())
    }

    fn block(&mut self, rw: &mut Rewriter<'_>, block: BlockId, budget: &mut Budget) -> PassResult {
        let (mut next, mut memory) = (rw.first_op(block), self.new_state());
        while let Some(op) = next {
            budget.charge(1)?;
            next = rw.next_op(op);
            if !rw.op(op).regions().is_empty() {
                self.nested(rw, op, budget)?;
            }
            let view = rw.op(op);
            if view.is_trivially_dead() {
                rw.erase_op(op);
                continue;
            }
            let (mut reads, mut allocates) = (false, false);
            let keeps_memory = view.all_effects(&mut |effect| {
                reads |= effect.kind == EffectKind::Read;
                allocates |= effect.kind != EffectKind::Read;
                effect.kind != EffectKind::Write
            });
            if !keeps_memory {
                memory = self.new_state();
            }
            let has_simple_regions =
                view.regions().iter().all(|&it| rw.entry_block(it) == rw.last_block(it));
            let is_candidate =
                keeps_memory && !allocates && !(reads && view.has(Trait::RecursiveEffects));
            if !is_candidate
                || !has_simple_regions
                || view.results().is_empty()
                || view.has(Trait::Terminator)
            {
                continue;
            }
            let (hash, memory) = (hash(view), reads.then_some(memory));
            match self.find(view, hash, memory) {
                Some(earlier) => rw.replace_with_op(op, earlier),
                None => self.push(op, hash, memory),
            }
        }
        Ok(())
    }
}

fn hash(op: OpRef<'_>) -> u64 {
    let build = FxHashMap::<(), ()>::default().hasher().to_owned();
    let mut hasher = build.build_hasher();
    let mut inside = FxHashSet::<ValueId>::default();
    op.body.walk(op.id, &mut |inner| {
        (std::ptr::from_ref(inner.spec), inner.attrs()).hash(&mut hasher);
        inner.results().iter().for_each(|&result| op.body.ty(result).hash(&mut hasher));
        // A sum, since the operands may commute.
        let outer = inner.operands().iter().filter(|it| !inside.contains(*it));
        let mixed = outer.map(|operand| build.hash_one(build.hash_one(operand)));
        hasher.write_u64(mixed.fold(0, u64::wrapping_add));
        if inner.id != op.id {
            inside.extend(inner.results().iter().copied());
        }
        for block in inner.regions().iter().flat_map(|&region| op.body.blocks(region)) {
            inside.extend(op.body.arguments(block).iter().copied());
        }
    });
    hasher.finish()
}

/// `pairs` maps the values defined inside `first` so far to those of `second`.
fn are_equal(first: OpRef<'_>, second: OpRef<'_>, pairs: &mut Mapping) -> bool {
    let body = first.body;
    let same_types = |a: &[ValueId], b: &[ValueId]| {
        a.iter().map(|&it| body.ty(it)).eq(b.iter().map(|&it| body.ty(it)))
    };
    let [mut ours, mut theirs]: [SmallVec<[ValueId; 4]>; 2] =
        [first.operands().iter().map(|&it| pairs.get(it)).collect(), second.operands().into()];
    if first.has(Trait::Commutative) {
        ours.sort_unstable();
        theirs.sort_unstable();
    }
    let same_region =
        |(&a, &b): (&RegionId, &RegionId)| match (body.only_block(a), body.only_block(b)) {
            (Some(a), Some(b)) => {
                pairs.map(body.arguments(a), body.arguments(b));
                same_types(body.arguments(a), body.arguments(b))
                    && body.ops(a).count() == body.ops(b).count()
                    && body.ops(a).zip(body.ops(b)).all(|(a, b)| {
                        pairs.map(body.op(a).results(), body.op(b).results());
                        are_equal(body.op(a), body.op(b), pairs)
                    })
            }
            _ => body.entry_block(a).is_none() && body.entry_block(b).is_none(),
        };
    std::ptr::eq(first.spec, second.spec)
        && ours == theirs
        && (first.attrs(), first.foreign()) == (second.attrs(), second.foreign())
        && same_types(first.results(), second.results())
        && first.regions().len() == second.regions().len()
        && first.regions().iter().zip(second.regions()).all(same_region)
}
