//! The ops that the greedy driver has yet to look at.

use crate::{Body, OpId, RegionId};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

/// A stack in which each op stands at most once.
#[derive(Default)]
pub(super) struct Worklist {
    stack: Vec<OpId>,
    members: FxHashSet<OpId>,
    /// Ops outside it are never added.
    scope: Option<RegionId>,
    /// If given, the only ops that may be added.
    allowed: Option<FxHashSet<OpId>>,
    allows_new: bool,
}

impl Worklist {
    pub fn within(scope: RegionId) -> Worklist {
        const USUAL_OPS: usize = 100;
        let members = FxHashSet::with_capacity_and_hasher(USUAL_OPS, Default::default());
        let stack = Vec::with_capacity(USUAL_OPS);
        Worklist { scope: Some(scope), members, stack, ..Worklist::default() }
    }

    pub fn only(ops: &[OpId], scope: Option<RegionId>, allows_new: bool) -> Worklist {
        let allowed = Some(ops.iter().copied().collect());
        Worklist { scope, allowed, allows_new, ..Worklist::default() }
    }

    pub fn admit(&mut self, op: OpId) {
        if let Some(allowed) = self.allowed.as_mut().filter(|_| self.allows_new) {
            allowed.insert(op);
        }
    }

    pub fn add(&mut self, op: OpId) {
        if self.allowed.as_ref().is_none_or(|allowed| allowed.contains(&op))
            && self.members.insert(op)
        {
            self.stack.push(op);
        }
    }

    /// A change to an op may let the ops around it simplify too.
    pub fn add_with_ancestors(&mut self, body: &Body, op: OpId) {
        let mut chain = SmallVec::<[OpId; 8]>::new();
        let mut current = Some(op);
        while let Some(op) = current {
            chain.push(op);
            let region = body.op(op).parent_region();
            if region == self.scope {
                return chain.into_iter().for_each(|op| self.add(op));
            }
            current = region.and_then(|region| body.region_parent(region));
        }
    }

    /// `op` is about to be erased: an operand left with one user or none may now simplify.
    pub fn forget(&mut self, body: &Body, op: OpId) {
        const USES_LOOKED_AT: usize = 64;
        for &operand in body.op(op).operands() {
            let definition = body.is_live_value(operand).then(|| body.defining_op(operand));
            let Some(definition) = definition.flatten() else { continue };
            let mut others = body.users(operand).take(USES_LOOKED_AT).filter(|&user| user != op);
            if others.next().is_none_or(|first| others.all(|user| user == first)) {
                self.add_with_ancestors(body, definition.id);
            }
        }
    }

    pub fn pop(&mut self, body: &Body) -> Option<OpId> {
        loop {
            let op = self.stack.pop()?;
            self.members.remove(&op);
            if body.is_live(op) {
                return Some(op);
            }
        }
    }

    pub fn reverse(&mut self) {
        self.stack.reverse();
    }

    pub fn clear(&mut self) {
        self.stack.clear();
        self.members.clear();
    }

    pub fn len(&self) -> usize {
        self.stack.len()
    }
}
