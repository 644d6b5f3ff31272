//! `affine-loop-invariant-code-motion`: moves what is the same in every iteration before the loop.

use crate::alias::{Aliases, Root, Touch};
use crate::bounds::{is_inside, is_plainly_inside};
use crate::legalize::legalize_applies;
use crate::space::Space;
use crate::trips::{spans_at_least, trip_count};
use dialects_scalar::affine::{Access, For};
use ir::effects::EffectKind;
use ir::pass::{PassContext, PassInfo, PassResult};
use ir::{FxHashMap, FxHashSet, OpId, OpRef, Trait};

pub(crate) fn info() -> PassInfo {
    let summary = "Moves invariant ops, loads and stores among them, out of affine loops.";
    PassInfo::new("affine-loop-invariant-code-motion", summary, run).on("func.func")
}

fn run(cx: &mut PassContext<'_>) -> PassResult {
    let mut hoister = Hoister::default();
    cx.rw.walk(cx.root, &mut |op| hoister.note_frees(op));
    hoister.visit(cx, cx.root)?;
    if cx.rw.has_changed() { legalize_applies(cx) } else { Ok(()) }
}

#[derive(Default)]
struct Hoister {
    aliases: Aliases,
    /// The ops that free each buffer.
    frees: FxHashMap<Root, Vec<OpId>>,
    /// The ops whose effects, with those of the ops inside, are unknown. They may never return.
    opaque: FxHashSet<OpId>,
}

impl Hoister {
    fn note_frees(&mut self, op: OpRef<'_>) {
        let effects = op.own_effects().into_iter().flatten();
        for buffer in effects.filter(|it| it.kind == EffectKind::Free).filter_map(|it| it.on) {
            self.frees.entry(self.aliases.root(op.body, buffer)).or_default().push(op.id);
        }
    }

    /// Hoists from the loops at or below `id`, inner ones first, and gives all that their ops touch.
    fn visit(&mut self, cx: &mut PassContext<'_>, id: OpId) -> PassResult<Traffic> {
        let (mut traffic, mut holds_opaque) = (Traffic::default(), false);
        for child in Vec::from_iter(cx.rw.children(id)) {
            traffic.absorb(self.visit(cx, child)?);
            holds_opaque |= self.opaque.contains(&child);
        }
        let op = cx.rw.op(id);
        self.aliases.touches(op).into_iter().for_each(|touch| traffic.add(touch));
        if op.own_effects().is_none() || (holds_opaque && op.has(Trait::RecursiveEffects)) {
            self.opaque.insert(id);
        }
        let Some(counter) = For::of(op) else { return Ok(traffic) };
        let always_runs =
            trip_count(counter).map_or_else(|| spans_at_least(counter, 1), |trips| trips > 0);
        let mut facts = Loop { id, traffic: &traffic, would_run: always_runs };
        let mut ops = Vec::from_iter(cx.rw.ops(counter.block()));
        ops.pop();
        cx.charge(ops.len())?;
        for op in ops {
            if facts.can_hoist(cx.rw.op(op), self) {
                cx.rw.move_before(op, id);
            } else if self.opaque.contains(&op) {
                facts.would_run = false;
            }
        }
        Ok(traffic)
    }
}

#[derive(Default)]
struct Traffic {
    reads: Tally,
    writes: Tally,
}

impl Traffic {
    fn add(&mut self, touch: Touch) {
        if touch.is_write { &mut self.writes } else { &mut self.reads }.add(touch.root, 1);
    }

    fn absorb(&mut self, other: Traffic) {
        self.reads.absorb(other.reads);
        self.writes.absorb(other.writes);
    }
}

/// How often a loop reads, or writes, each piece of memory.
#[derive(Default)]
struct Tally {
    by_root: FxHashMap<Root, usize>,
    by_class: [usize; Root::CLASSES],
}

impl Tally {
    fn add(&mut self, root: Root, count: usize) {
        self.by_class[root.class()] += count;
        *self.by_root.entry(root).or_default() += count;
    }

    /// The smaller one is copied, so that a deep nest does not copy everything at each level.
    fn absorb(&mut self, mut other: Tally) {
        if other.by_root.len() > self.by_root.len() {
            std::mem::swap(self, &mut other);
        }
        other.by_root.into_iter().for_each(|(root, count)| self.add(root, count));
    }

    fn touching(&self, root: &Root) -> usize {
        let aliased = root.aliased_classes();
        let others: usize =
            self.by_class.iter().zip(aliased).filter(|it| it.1).map(|it| it.0).sum();
        others + self.by_root.get(root).filter(|_| !aliased[root.class()]).unwrap_or(&0)
    }
}

struct Loop<'t> {
    id: OpId,
    traffic: &'t Traffic,
    /// The loop runs at least once, and nothing that stays in it can keep control from the op in hand.
    would_run: bool,
}

impl Loop<'_> {
    fn can_hoist(&self, candidate: OpRef<'_>, hoister: &mut Hoister) -> bool {
        let body = candidate.body;
        // Whatever else is defined in the loop and visible here lies directly in it.
        let varies = |&value: &_| body.defining_block(value) == candidate.block();
        let obstacle = body.find_op(candidate.id, |op| {
            op.operands().iter().any(varies) || !self.is_steady(op, hoister)
        });
        obstacle.is_none()
    }

    /// Whether running the op once, before the loop, is as good as running it in each iteration.
    fn is_steady(&self, op: OpRef<'_>, hoister: &mut Hoister) -> bool {
        let (would_run, Traffic { reads, writes }) = (self.would_run, self.traffic);
        let Some(access) = Access::of(op) else {
            let is_harmless = would_run || op.has(Trait::Terminator) || is_speculatable_itself(op);
            let is_structure = matches!(op.name(), "affine.for" | "affine.if" | "affine.parallel");
            return is_harmless && (is_structure || op.is_effect_free());
        };
        let root = hoister.aliases.root(op.body, access.memref);
        if access.is_write {
            return would_run && writes.touching(&root) == 1 && reads.touching(&root) == 0;
        }
        let is_live = || {
            let mut frees = hoister.frees.get(&root).into_iter().flatten();
            frees.all(|&free| follows(op.body.op(free), op.body.op(self.id)))
        };
        writes.touching(&root) == 0 && (would_run || (self.stays_inside(access) && is_live()))
    }

    /// Whether the access would be in bounds if it ran before the loop.
    fn stays_inside(&self, access: Access<'_>) -> bool {
        if is_plainly_inside(access) {
            return true;
        }
        let mut space = Space::around(access.op.body.op(self.id));
        let inner: Vec<_> = access.op.ancestors().take_while(|op| op.id != self.id).collect();
        inner.into_iter().rev().for_each(|op| space.enter_loop(op));
        is_inside(space, access)
    }
}

/// Whether `op` comes after `other`, or after an op around it, in one block.
fn follows(op: OpRef<'_>, other: OpRef<'_>) -> bool {
    let peer =
        std::iter::once(other).chain(other.ancestors()).find(|peer| peer.block() == op.block());
    peer.is_some_and(|peer| op.body.is_before(peer.id, op.id))
}

/// The ops inside are judged one by one.
fn is_speculatable_itself(op: OpRef<'_>) -> bool {
    match op.name() {
        "affine.for" => trip_count(For(op)).is_some() || For(op).step() == 1,
        "affine.if" | "affine.parallel" => true,
        _ => op.is_speculatable(),
    }
}
