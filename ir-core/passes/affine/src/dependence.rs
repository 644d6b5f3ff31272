//! Dependences through memory between the ops of a loop.

use crate::alias::{Aliases, Root};
use crate::constraints::{Solution, Work};
use crate::space::{Space, are_comparable};
use dialects_scalar::affine::{Access, For};
use ir::{Body, OpId, OpRef};

/// How many iterations lie between two ops that touch one element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Distance {
    /// No dependence is shorter. At least one.
    pub least: u64,
    /// No dependence is longer.
    pub greatest: Option<u64>,
    /// Whether the dependence was proved to occur, for some arguments, and not merely left open.
    pub is_certain: bool,
}

const ANY_DISTANCE: Distance = Distance { least: 1, greatest: None, is_certain: false };

/// Answers questions about one body, which must have verified.
///
/// Any two ops may be asked about. Only their own effects count, not those of the ops inside them.
/// Subscripts are compared for affine loads and stores; for all else, and when the work for a
/// question runs out, the answer is that there may be a dependence.
pub struct Dependences<'a> {
    body: &'a Body,
    aliases: Aliases,
    arguments_are_distinct: bool,
}

enum Conflict<'a> {
    None,
    Possible,
    IfSameElement(Access<'a>, Access<'a>),
}

impl<'a> Dependences<'a> {
    pub fn new(body: &'a Body) -> Self {
        Self { body, aliases: Aliases::default(), arguments_are_distinct: false }
    }

    /// Takes it as given that the function's arguments share no memory with each other or with globals.
    pub fn with_distinct_arguments(self) -> Self {
        Self { arguments_are_distinct: true, ..self }
    }

    /// `is_renewed` tells the allocations that are made anew between the two ops.
    fn conflict(
        &mut self,
        first: OpRef<'a>,
        second: OpRef<'a>,
        is_renewed: impl Fn(&Root) -> bool,
    ) -> Conflict<'a> {
        let (mine, theirs) = (self.aliases.touches(first), self.aliases.touches(second));
        let shares = |a: &Root, b: &Root| match (a, b) {
            _ if a == b => !is_renewed(a),
            (Root::Unknown, _) | (_, Root::Unknown) => a.may_alias(b),
            _ => a.may_alias(b) && !self.arguments_are_distinct,
        };
        if !mine
            .iter()
            .any(|a| theirs.iter().any(|b| (a.is_write || b.is_write) && shares(&a.root, &b.root)))
        {
            return Conflict::None;
        }
        match Access::of(first).zip(Access::of(second)) {
            Some((a, b)) if are_comparable(a, b) => Conflict::IfSameElement(a, b),
            _ => Conflict::Possible,
        }
    }

    /// Whether both ops may touch one element, one of them writing, in the same iteration of the
    /// loop `within`.
    pub fn in_same_iteration(&mut self, within: OpId, first: OpId, second: OpId) -> bool {
        let body = self.body;
        let (a, b) = match self.conflict(body.op(first), body.op(second), |_| false) {
            Conflict::IfSameElement(a, b) => (a, b),
            other => return matches!(other, Conflict::Possible),
        };
        // The outermost op that holds both may run them in different iterations of its own.
        let outermost = a.op.ancestors().take_while(|op| op.id != within).last();
        let shared = outermost.map(|op| op.id).filter(|&op| body.contains(op, second));
        if shared.is_some_and(|shared| body.is_defined_inside(a.memref, shared)) {
            return true;
        }
        let mut space = Space::around(a.op);
        let element = space.element(a);
        shared.into_iter().for_each(|shared| space.begin_second_iteration(shared));
        space.enter(b.op);
        let other = space.element(b);
        space.require_same(&element, &other);
        !space.system.is_empty(&mut Work::for_one_query())
    }

    /// Whether `target` may touch an element that `source` touched in an earlier iteration of the
    /// loop `by`, one of them writing. Both lie in that loop, and outer loops stand still.
    pub fn carried(&mut self, by: OpId, source: OpId, target: OpId) -> Option<Distance> {
        self.carried_within(by, source, target, &mut Work::for_one_query())
    }

    pub(crate) fn carried_within(
        &mut self,
        by: OpId,
        source: OpId,
        target: OpId,
        work: &mut Work,
    ) -> Option<Distance> {
        let body = self.body;
        let is_renewed = |root: &Root| {
            root.allocation().is_some_and(|buffer| body.is_defined_inside(buffer, by))
        };
        let (a, b) = match self.conflict(body.op(source), body.op(target), is_renewed) {
            Conflict::None => return None,
            Conflict::Possible => return Some(ANY_DISTANCE),
            Conflict::IfSameElement(a, b) => (a, b),
        };
        // A view that is made in the loop may show other memory each time.
        let counter = For::of(body.op(by))
            .filter(|it| it.step() > 0 && !body.is_defined_inside(a.memref, by));
        let Some(counter) = counter.filter(|_| !work.is_spent()) else { return Some(ANY_DISTANCE) };
        let mut space = Space::around(a.op);
        let (element, earlier) = (space.element(a), space.value(counter.induction_variable()));
        space.begin_second_iteration(by);
        space.enter(b.op);
        let (other, later) = (space.element(b), space.value(counter.induction_variable()));
        space.require_same(&element, &other);
        space.system.require_less(&earlier, &later);
        match space.system.solve(work) {
            Solution::Empty => return None,
            Solution::Unknown => return Some(ANY_DISTANCE),
            Solution::Point(_) => {}
        }
        let Some(gap) = later.minus(&earlier) else { return Some(ANY_DISTANCE) };
        let iterations = |gap: i128| u64::try_from(gap / i128::from(counter.step())).ok();
        let is_unguarded = |op: OpRef<'_>| {
            op.ancestors().take_while(|op| op.id != by).all(|op| op.dialect_name() == "affine")
        };
        let least = space.system.minimum(&gap, work).and_then(iterations);
        Some(Distance {
            least: least.unwrap_or(1).max(1),
            greatest: space.system.maximum(&gap, work).and_then(iterations),
            is_certain: least.is_some()
                && space.system.is_exact()
                && is_unguarded(a.op)
                && is_unguarded(b.op),
        })
    }
}
