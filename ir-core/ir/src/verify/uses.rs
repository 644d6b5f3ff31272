//! Dominance and isolation.

use super::Verifier;
use crate::{BlockId, Def, Diagnostic, OpId, OpRef, RegionId, Trait, ValueId};

/// One of the regions around the op being verified.
pub(super) struct Level {
    holder: OpId,
    holder_order: u64,
    region: RegionId,
    block: BlockId,
    is_isolated: bool,
    is_reachable: bool,
}

impl<'a> Verifier<'a> {
    pub(super) fn enter(&mut self, holder: OpRef<'_>, region: RegionId, block: BlockId) {
        let is_reachable = self.dominance.is_reachable(self.body, block);
        self.enclosing.push(Level {
            holder: holder.id,
            holder_order: holder.order(),
            region,
            block,
            is_isolated: holder.has(Trait::Isolated),
            is_reachable,
        });
    }

    pub(super) fn enter_ancestors(&mut self, root: OpId) {
        let op = self.body.op(root);
        if let (Some(holder), Some(region), Some(block)) =
            (op.parent(), op.parent_region(), op.block())
        {
            self.enter_ancestors(holder.id);
            self.enter(holder, region, block);
        }
    }

    #[inline]
    pub(super) fn check_uses(&mut self, op: OpRef<'a>) {
        if !op.successors().is_empty()
            && self.body.next_op(op.id).is_some()
            && !super::is_doubtful(op)
            && !op.has(Trait::Terminator)
        {
            self.errors.push(
                *op.plain_error("operation with block successors must terminate its parent block"),
            );
        }
        if op.is_unparsed() {
            return;
        }
        for (index, &value) in op.operands().iter().enumerate() {
            if !self.is_defined_above(op, value)
                && let Some(error) = self.misuse(op, index, value)
            {
                return self.late_errors.push(*error);
            }
        }
    }

    /// The usual case: the value comes earlier in this block, or in one around it.
    #[inline]
    pub(super) fn is_defined_above(&self, op: OpRef<'_>, value: ValueId) -> bool {
        let Some((home, defined)) = self.body.place_of(value) else { return false };
        let mut used = op.order();
        for level in self.enclosing.iter().rev() {
            if level.block == home || level.is_isolated {
                return level.block == home && defined < used;
            }
            used = level.holder_order;
        }
        false
    }

    fn misuse(&mut self, op: OpRef<'a>, index: usize, value: ValueId) -> Option<Box<Diagnostic>> {
        let body = self.body;
        if !body.is_live_value(value) {
            return Some(op.error(format!("operand #{index} is a value that was erased")));
        }
        let home = body.defining_region(value)?;
        let level = self.enclosing.iter().rposition(|level| level.region == home);
        if level.is_none()
            && body.region_parent(home).is_some_and(|holder| body.op(holder).is_unparsed())
        {
            return None;
        }
        let holds_home =
            |level: &&Level| level.is_isolated && !body.is_defined_inside(value, level.holder);
        let crossed = &self.enclosing[level.map_or(0, |level| level + 1)..];
        if let Some(barrier) = crossed.iter().rfind(holds_home) {
            let error = op.error("using value defined outside the region");
            return Some(
                error.note(
                    body.op(barrier.holder).span(),
                    "required by region isolation constraints",
                ),
            );
        }
        let peer = crossed.first().map_or(op.id, |level| level.holder);
        let is_fine = self.enclosing.last().is_some_and(|level| !level.is_reachable)
            || (level.is_some() && self.dominance.reaches_peer(body, value, peer));
        (!is_fine).then(|| not_dominating(op, index, value))
    }
}

#[cold]
fn not_dominating(op: OpRef<'_>, index: usize, value: ValueId) -> Box<Diagnostic> {
    let body = op.body;
    let (home, own) = (body.defining_region(value), op.parent_region());
    let encloses = |outer: Option<RegionId>, inner: Option<RegionId>| {
        let holder = inner.and_then(|region| body.region_parent(region));
        outer
            .zip(holder)
            .is_some_and(|(outer, holder)| body.ancestor_in_region(holder, outer).is_some())
    };
    let relation = match () {
        () if body.defining_block(value) == op.block() => "in the same block",
        () if home == own => "in the same region",
        () if encloses(home, own) => "in a parent region",
        () if encloses(own, home) => "in a child region",
        () => "neither in a parent nor in a child region",
    };
    let error = op.plain_error(format!("operand #{index} does not dominate this use"));
    match (body.def(value), home) {
        (Def::Argument(block, _), Some(region)) => {
            let position = body.blocks(region).position(|other| other == block).unwrap_or(0);
            let span =
                body.region_parent(region).map_or(op.span(), |holder| body.op(holder).span());
            error.note(
                span,
                format!("operand defined as a block argument (block #{position} {relation})"),
            )
        }
        _ => error
            .note(body.value_origin(value).span, format!("operand defined here (op {relation})")),
    }
}
