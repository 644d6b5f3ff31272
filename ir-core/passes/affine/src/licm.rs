//! `affine-loop-invariant-code-motion`: moves what is the same in every iteration before the loop.

use crate::alias::{Aliases, Root};
use crate::bounds::is_inside;
use crate::legalize::legalize_applies;
use crate::space::Space;
use crate::trips::{spans_at_least, trip_count};
use dialects_scalar::affine::{Access, For};
use ir::pass::{PassContext, PassInfo, PassResult};
use ir::{FxHashMap, OpId, OpRef};

pub(crate) fn info() -> PassInfo {
    let summary = "Moves invariant ops, loads and stores among them, out of affine loops.";
    PassInfo::new("affine-loop-invariant-code-motion", summary, run).on("func.func")
}

fn run(cx: &mut PassContext<'_>) -> PassResult {
    let mut aliases = Aliases::default();
    for id in cx.rw.post_order(cx.root) {
        let Some(counter) = For::of(cx.rw.op(id)) else { continue };
        let (ops, mut facts) =
            (Vec::from_iter(cx.rw.ops(counter.block())), Loop::of(counter, &mut aliases));
        cx.charge(facts.size)?;
        for &op in ops.split_last().map_or(&[][..], |(_, others)| others) {
            if facts.can_hoist(cx.rw.op(op), &mut aliases) {
                cx.rw.move_before(op, id);
            } else {
                facts.may_have_stopped |= cx.rw.op(op).effects().is_none();
            }
        }
    }
    if cx.rw.has_changed() { legalize_applies(cx) } else { Ok(()) }
}

/// How often a loop reads, or writes, each piece of memory.
#[derive(Default)]
struct Tally {
    by_root: FxHashMap<Root, usize>,
    by_class: [usize; Root::CLASSES],
}

impl Tally {
    fn add(&mut self, root: Root) {
        self.by_class[root.class()] += 1;
        *self.by_root.entry(root).or_default() += 1;
    }

    fn touching(&self, root: &Root) -> usize {
        let aliased = root.aliased_classes();
        let others: usize =
            self.by_class.iter().zip(aliased).filter(|it| it.1).map(|it| it.0).sum();
        others + self.by_root.get(root).filter(|_| !aliased[root.class()]).unwrap_or(&0)
    }
}

struct Loop {
    id: OpId,
    size: usize,
    reads: Tally,
    writes: Tally,
    always_runs: bool,
    /// An op that stays in the loop, above the present one, may never return.
    may_have_stopped: bool,
}

impl Loop {
    fn of(counter: For<'_>, aliases: &mut Aliases) -> Self {
        let (mut size, mut reads, mut writes) = (0, Tally::default(), Tally::default());
        counter.0.body.walk(counter.0.id, &mut |op| {
            size += 1;
            for touch in aliases.touches(op) {
                if touch.is_write { &mut writes } else { &mut reads }.add(touch.root);
            }
        });
        let always_runs =
            trip_count(counter).map_or_else(|| spans_at_least(counter, 1), |trips| trips > 0);
        Self { id: counter.0.id, size, reads, writes, always_runs, may_have_stopped: false }
    }

    fn can_hoist(&self, candidate: OpRef<'_>, aliases: &mut Aliases) -> bool {
        let body = candidate.body;
        let varies = |&value: &_| {
            body.is_defined_inside(value, self.id) && !body.is_defined_inside(value, candidate.id)
        };
        let obstacle = body.find_op(candidate.id, |op| {
            op.operands().iter().any(varies) || !self.is_steady(op, aliases)
        });
        obstacle.is_none()
    }

    /// Whether running the op once, before the loop, is as good as running it in each iteration.
    fn is_steady(&self, op: OpRef<'_>, aliases: &mut Aliases) -> bool {
        let would_run = self.always_runs && !self.may_have_stopped;
        let Some(access) = Access::of(op) else {
            let is_harmless =
                would_run || op.has(ir::Trait::Terminator) || is_speculatable_itself(op);
            let is_structure = matches!(op.name(), "affine.for" | "affine.if" | "affine.parallel");
            return is_harmless && (is_structure || op.is_effect_free());
        };
        let root = aliases.root(op.body, access.memref);
        if access.is_write {
            return would_run
                && self.writes.touching(&root) == 1
                && self.reads.touching(&root) == 0;
        }
        self.writes.touching(&root) == 0 && (would_run || self.is_safe_to_read(access, &root))
    }

    fn is_safe_to_read(&self, access: Access<'_>, root: &Root) -> bool {
        let body = access.op.body;
        let is_freed = |buffer| {
            body.users(buffer).any(|user| {
                body.op(user).is("memref.dealloc") && !follows(body.op(user), body.op(self.id))
            })
        };
        let mut space = Space::around(body.op(self.id));
        let inner: Vec<_> = access.op.ancestors().take_while(|op| op.id != self.id).collect();
        inner.into_iter().rev().for_each(|op| space.enter_loop(op));
        is_inside(space, access) && !root.allocation().is_some_and(is_freed)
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
