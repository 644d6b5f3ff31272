//! Finds the values that are constant, assuming at first that no code runs.

use crate::symbol_uses::{Names, callee, for_each_target, is_hidden};
use ir::interfaces::{ConditionalBranch, RegionBranch};
use ir::rewrite::{Fold, Folded, fold_with};
use ir::spec::{Dialect, Trait};
use ir::{Attr, BlockId, Body, Budget, OpId, OpRef, Spent, ValueId};
use ir::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// What is known of a value that some run defines.
#[derive(Clone)]
pub(super) enum Fact {
    /// With the dialect that can make an op for it.
    Constant(Attr, &'static Dialect),
    Varies,
}

impl Fact {
    /// Takes in another way to define the value, and says whether that changed anything.
    fn widen(&mut self, other: &Fact) -> bool {
        match (&*self, other) {
            (Fact::Varies, _) => return false,
            (Fact::Constant(old, _), Fact::Constant(new, _)) if old == new => return false,
            _ => *self = Fact::Varies,
        }
        true
    }
}

pub(super) type Facts = FxHashMap<ValueId, Fact>;

struct Solver<'a> {
    body: &'a Body,
    facts: Facts,
    live: FxHashSet<BlockId>,
    pending: VecDeque<OpId>,
    queued: FxHashSet<OpId>,
    callees: FxHashMap<OpId, OpId>,
    /// The calls of each function that can run.
    callers: FxHashMap<OpId, Vec<OpId>>,
    /// The ops in those lists.
    linked: FxHashSet<OpId>,
    /// What the exits of each function that can run give, taken together; empty if that is not known.
    returned: FxHashMap<OpId, Vec<Fact>>,
    /// Functions that only the known calls enter.
    closed: FxHashSet<OpId>,
    /// Ops that folded to a value other than their operands, by that value.
    readers: FxHashMap<ValueId, Vec<OpId>>,
}

pub(super) fn solve(
    body: &Body,
    root: OpId,
    sees_all_callers: bool,
    budget: &mut Budget,
) -> Result<Facts, Spent> {
    let mut solver = Solver {
        body,
        facts: Facts::default(),
        live: FxHashSet::default(),
        pending: VecDeque::new(),
        queued: FxHashSet::default(),
        callees: FxHashMap::default(),
        callers: FxHashMap::default(),
        returned: FxHashMap::default(),
        linked: FxHashSet::default(),
        closed: FxHashSet::default(),
        readers: FxHashMap::default(),
    };
    solver.find_calls(&Names::of(body, root), root, sees_all_callers);
    solver.enter_regions(body.op(root));
    while let Some(op) = solver.pending.pop_front() {
        budget.charge(1)?;
        solver.queued.remove(&op);
        solver.visit(body.op(op));
    }
    Ok(solver.facts)
}

impl Solver<'_> {
    fn find_calls(&mut self, symbols: &Names, root: OpId, sees_all_callers: bool) {
        let body = self.body;
        let mut escaping = FxHashSet::default();
        body.walk(root, &mut |op| {
            if op.has(Trait::Function) && op.id != root && sees_all_callers && is_hidden(op, root) {
                self.closed.insert(op.id);
            }
            let fits = |&it: &OpId| {
                let function = body.op(it);
                it != root
                    && body.contains(root, it)
                    && function.entry_block(0).is_some()
                    && function.region_arguments(0).len() == op.operands().len()
            };
            let mut called = callee(symbols, op).filter(fits);
            if let Some(function) = called {
                self.callees.insert(op.id, function);
            }
            for_each_target(symbols, op, &mut |target| {
                if called.take_if(|called| *called == target).is_none() {
                    escaping.insert(target);
                }
            });
        });
        self.closed.retain(|function| !escaping.contains(function));
    }

    fn enqueue(&mut self, op: OpId) {
        let is_live = self.body.op(op).block().is_some_and(|block| self.live.contains(&block));
        if is_live && self.queued.insert(op) {
            self.pending.push_back(op);
        }
    }

    fn reach(&mut self, block: BlockId) {
        if self.live.insert(block) {
            self.body.ops(block).for_each(|op| self.enqueue(op));
        }
    }

    fn join(&mut self, value: ValueId, fact: Fact) {
        match self.facts.get_mut(&value).map(|known| known.widen(&fact)) {
            Some(false) => return,
            Some(true) => {}
            None => _ = self.facts.insert(value, fact),
        }
        let readers = self.readers.remove(&value).unwrap_or_default();
        self.body.users(value).chain(readers).for_each(|user| self.enqueue(user));
    }

    fn vary(&mut self, values: &[ValueId]) {
        values.iter().for_each(|&value| self.join(value, Fact::Varies));
    }

    fn forward(&mut self, sources: &[ValueId], targets: &[ValueId]) {
        if sources.len() != targets.len() {
            return self.vary(targets);
        }
        for (source, &target) in sources.iter().zip(targets) {
            if let Some(fact) = self.facts.get(source) {
                self.join(target, fact.clone());
            }
        }
    }

    /// Nothing is known of how the op uses its regions.
    fn enter_regions(&mut self, op: OpRef<'_>) {
        for block in (0..op.regions().len()).filter_map(|region| op.entry_block(region)) {
            self.reach(block);
            self.vary(self.body.arguments(block));
        }
    }

    /// `None` until every operand has been reached.
    fn constants(&self, op: OpRef<'_>) -> Option<Vec<Option<Attr>>> {
        let constant = |operand| match self.facts.get(operand)? {
            Fact::Constant(value, _) => Some(Some(value.clone())),
            Fact::Varies => Some(None),
        };
        op.operands().iter().map(constant).collect()
    }

    fn visit(&mut self, op: OpRef<'_>) {
        if op.has(Trait::Function) && self.closed.contains(&op.id) {
            return;
        }
        if op.interface::<RegionBranch>().is_none() {
            self.enter_regions(op);
        }
        // In a graph region it may wait for its own results.
        if op.has(Trait::Unknown) {
            self.vary(op.results());
        }
        let Some(constants) = self.constants(op) else { return };
        if !op.successors().is_empty() {
            self.visit_branch(op, &constants);
        } else if op.might_have(Trait::Terminator)
            && op.block().and_then(|it| self.body.last_op(it)) == Some(op.id)
        {
            self.visit_exit(op, &constants);
        }
        if let Some(&function) = self.callees.get(&op.id) {
            if self.linked.insert(op.id) {
                self.callers.entry(function).or_default().push(op.id);
                self.give_results(function, op.id);
            }
            let function = self.body.op(function);
            function.entry_block(0).into_iter().for_each(|entry| self.reach(entry));
            self.forward(op.operands(), function.region_arguments(0));
        } else if op.interface::<RegionBranch>().is_some() {
            self.follow_edges(op, op, &constants);
        } else if op.regions().is_empty() {
            self.evaluate(op, &constants);
        } else {
            self.vary(op.results());
        }
    }

    fn visit_branch(&mut self, op: OpRef<'_>, constants: &[Option<Attr>]) {
        let taken =
            op.interface::<ConditionalBranch>().and_then(|branch| (branch.taken)(op, constants));
        for (index, &block) in op.successors().iter().enumerate() {
            if taken.is_none_or(|taken| op.successors()[taken] == block) {
                self.reach(block);
                self.forward(
                    op.successor_operands(index).unwrap_or(&[]),
                    self.body.arguments(block),
                );
            }
        }
    }

    fn visit_exit(&mut self, op: OpRef<'_>, constants: &[Option<Attr>]) {
        let Some(parent) = op.parent() else { return };
        if parent.interface::<RegionBranch>().is_some() {
            if op.leaves_region() {
                return self.follow_edges(parent, op, constants);
            }
            self.enter_regions(parent);
            self.vary(parent.results());
        }
        if parent.has(Trait::Function) && self.add_exit(parent.id, op) {
            for call in self.callers.get(&parent.id).cloned().unwrap_or_default() {
                self.give_results(parent.id, call);
            }
        }
    }

    /// Says whether that changes what the function is known to return.
    fn add_exit(&mut self, function: OpId, exit: OpRef<'_>) -> bool {
        let operands = if exit.has(Trait::ReturnLike) { exit.operands() } else { &[] };
        let given = operands.iter().map(|operand| &self.facts[operand]);
        let Some(known) = self.returned.get_mut(&function) else {
            self.returned.insert(function, given.cloned().collect());
            return true;
        };
        if known.len() != operands.len() {
            return !std::mem::take(known).is_empty();
        }
        known
            .iter_mut()
            .zip(given)
            .fold(false, |changed, (known, given)| known.widen(given) | changed)
    }

    fn give_results(&mut self, function: OpId, call: OpId) {
        let Some(returned) = self.returned.get(&function).cloned() else { return };
        let results = self.body.op(call).results();
        if returned.len() != results.len() {
            return self.vary(results);
        }
        results.iter().zip(returned).for_each(|(&result, fact)| self.join(result, fact));
    }

    fn follow_edges(&mut self, op: OpRef<'_>, from: OpRef<'_>, constants: &[Option<Attr>]) {
        let Some(interface) = op.interface::<RegionBranch>() else { return };
        for edge in (interface.edges)(op, from, constants) {
            if let Some(block) = edge.region.and_then(|region| op.entry_block(region)) {
                self.reach(block);
                let arguments = self.body.arguments(block);
                self.vary(&arguments[..edge.first_input.min(arguments.len())]);
            }
            self.forward(edge.passed(from), edge.inputs(op));
        }
    }

    fn evaluate(&mut self, op: OpRef<'_>, constants: &[Option<Attr>]) {
        let folded = match op.results() {
            [] => return,
            &[result] if op.has(Trait::Constant) => self.body.constant(result).map(Fold::constant),
            _ => fold_with(op, constants),
        };
        let Some(Fold::Results(folded)) = folded else { return self.vary(op.results()) };
        for (&result, folded) in op.results().iter().zip(folded) {
            match folded {
                Folded::Constant(value) => {
                    self.join(result, Fact::Constant(value, op.spec.dialect))
                }
                Folded::Value(source) => {
                    if !op.operands().contains(&source) {
                        self.readers.entry(source).or_default().push(op.id);
                    }
                    self.forward(&[source], &[result]);
                }
            }
        }
    }
}
