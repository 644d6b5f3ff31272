//! `inline`: callees first, each simplified before it is copied into its callers.

mod graph;
mod legal;
mod splice;
mod threshold;

use crate::symbol_uses::{Names, callee, for_each_target, is_hidden};
use graph::components;
use ir::pass::{Failure, PassContext, PassInfo, PassOption, PassResult, Pipeline};
use ir::spec::Trait;
use ir::{Body, OpId, OpRef};
use ir::{FxHashMap, FxHashSet};
use threshold::Threshold;

pub(crate) fn info() -> PassInfo {
    PassInfo::new("inline", "Replaces calls by the bodies of the functions that they call", run)
        .whole_module()
        .option(PassOption::pipeline(
            "default-pipeline",
            "canonicalize",
            "Simplifies each function between rounds",
        ))
        .option(PassOption::pipeline(
            "op-pipelines",
            "",
            "Takes its place for some ops, as in `func.func(cse)`",
        ))
        .option(PassOption::int(
            "max-iterations",
            4,
            "Rounds for each group of functions that call each other",
        ))
        .option(PassOption::int(
            "inlining-threshold",
            -1,
            "The largest callee to inline, in percent of its caller's ops; -1 for no limit",
        ))
}

const MANY_CALLS: usize = 64;
/// Calls that double at each level end here: the module may grow by this factor, and by so many ops more.
const GROWTH: usize = 16;
const SPARE_OPS: usize = 500_000;

struct Inliner {
    /// What each function called when the pass began.
    edges: FxHashMap<OpId, Vec<OpId>>,
    /// The same, as pairs of a caller and a callee.
    pairs: FxHashSet<(OpId, OpId)>,
    names: Names,
    /// The references in each function to functions that may be erased, and the total for each of those.
    references: FxHashMap<OpId, Vec<OpId>>,
    counts: FxHashMap<OpId, usize>,
    dead: FxHashSet<OpId>,
    most_ops: usize,
    /// The ops that came into a caller so far. In a chain of calls each op comes into every link above it.
    brought: usize,
}

/// A call to look at, and the inlining that brought it here.
struct Call {
    op: OpId,
    caller: OpId,
    history: Option<usize>,
}

fn run(cx: &mut PassContext<'_>) -> PassResult {
    let root = cx.rw.op(cx.root);
    if !root.has(Trait::SymbolTable) {
        return Err(root
            .error(" was scheduled to run under the inliner, but does not define a symbol table")
            .into());
    }
    let pipeline = |name| Pipeline::parse(cx.options.text(name), cx.registry).unwrap_or_default();
    let (default, special) = (pipeline("default-pipeline"), pipeline("op-pipelines"));
    let (mut inliner, functions) = Inliner::new(cx);
    for mut group in components(&functions, &inliner.edges) {
        for _ in 0..cx.options.int("max-iterations").max(1) {
            for &function in &group {
                let own = pipeline_for(&special, cx.rw.op(function).name());
                cx.run_nested(own.as_ref().unwrap_or(&default), function)?;
                inliner.recount(&cx.rw, function);
            }
            let progressed = inliner.inline_calls(cx, &group)?;
            group.retain(|function| !inliner.dead.contains(function));
            if !progressed {
                break;
            }
        }
    }
    for function in functions.into_iter().filter(|function| inliner.dead.contains(function)) {
        if cx.rw.is_live(function) {
            cx.rw.erase_op(function);
        }
    }
    Ok(())
}

fn pipeline_for(pipelines: &Pipeline, op_name: &str) -> Option<Pipeline> {
    let own =
        pipelines.steps.iter().filter(|step| step.path.first().is_some_and(|name| name == op_name));
    let steps = Vec::from_iter(
        own.map(|step| ir::pass::Step { path: step.path[1..].to_vec(), ..step.clone() }),
    );
    (!steps.is_empty()).then_some(Pipeline { steps })
}

/// Visits the ops of a function, but not those of functions inside it.
fn walk_own<'a>(body: &'a Body, function: OpId, visit: &mut impl FnMut(OpRef<'a>)) {
    body.walk_while(function, &mut |op| {
        let is_own = op.id == function || !op.has(Trait::Function);
        if is_own {
            visit(op);
        }
        is_own
    });
}

impl Inliner {
    fn new(cx: &PassContext<'_>) -> (Inliner, Vec<OpId>) {
        let body = cx.body();
        let mut functions = Vec::new();
        body.walk(cx.root, &mut |op| {
            functions
                .extend((op.has(Trait::Function) && op.entry_block(0).is_some()).then_some(op.id));
        });
        let erasable =
            functions.iter().filter(|&&it| cx.outline.is_none() && is_hidden(body.op(it), cx.root));
        let mut inliner = Inliner {
            edges: FxHashMap::default(),
            pairs: FxHashSet::default(),
            names: Names::of(body, cx.root),
            references: FxHashMap::default(),
            counts: erasable.map(|&function| (function, 0)).collect(),
            dead: FxHashSet::default(),
            brought: 0,
            most_ops: SPARE_OPS + GROWTH * body.op_count(),
        };
        for &function in &functions {
            let mut callees = Vec::new();
            walk_own(body, function, &mut |op| callees.extend(callee(&inliner.names, op)));
            inliner.pairs.extend(callees.iter().map(|&callee| (function, callee)));
            inliner.edges.insert(function, callees);
            inliner.recount(body, function);
        }
        inliner.recount(body, cx.root);
        (inliner, functions)
    }

    fn forget(&mut self, function: OpId) {
        for target in self.references.remove(&function).unwrap_or_default() {
            self.counts.entry(target).and_modify(|count| *count -= 1);
        }
    }

    fn recount(&mut self, body: &Body, function: OpId) {
        self.forget(function);
        let mut targets = Vec::new();
        body.walk_while(function, &mut |op| {
            let is_own =
                op.id == function || !op.has(Trait::Function) || op.entry_block(0).is_none();
            if is_own {
                for_each_target(&self.names, op, &mut |target| targets.push(target));
            }
            is_own
        });
        self.count(function, targets);
    }

    fn count(&mut self, function: OpId, mut targets: Vec<OpId>) {
        targets.retain(|target| self.counts.get_mut(target).map(|count| *count += 1).is_some());
        self.references.entry(function).or_default().append(&mut targets);
    }

    /// Says whether any call was inlined.
    fn inline_calls(&mut self, cx: &mut PassContext<'_>, group: &[OpId]) -> PassResult<bool> {
        let mut calls = std::collections::VecDeque::new();
        let mut sites = legal::Sites::default();
        let mut threshold = Threshold::new(cx.options.int("inlining-threshold"));
        for &caller in group {
            if self.counts.get(&caller) == Some(&0) {
                self.dead.insert(caller);
                continue;
            }
            if self.brought > self.most_ops
                && group.len() == 1
                && self.counts.get(&caller) == Some(&1)
            {
                // Its one caller will take it and then its callees, which moves each op only once.
                continue;
            }
            walk_own(&cx.rw, caller, &mut |op| {
                calls.extend(op.has(Trait::Call).then_some(Call {
                    op: op.id,
                    caller,
                    history: None,
                }));
            });
        }
        // Among many calls the last goes first, so that splitting a block moves each op only once.
        if calls.len() > MANY_CALLS {
            calls.make_contiguous().reverse();
        }
        let mut history: Vec<(OpId, Option<usize>)> = Vec::new();
        while let Some(call) = calls.pop_front() {
            let target = callee(&self.names, cx.rw.op(call.op))
                .filter(|_| !self.dead.contains(&call.caller));
            let Some(target) = target.filter(|target| !self.dead.contains(target)) else {
                continue;
            };
            let is_last_use = self.counts.get(&target) == Some(&1);
            let mut path = std::iter::successors(call.history, |&at| history[at].1);
            let recurses =
                [target, call.caller].iter().any(|&it| self.pairs.contains(&(target, it)));
            if target == call.caller
                || !self.edges.contains_key(&target)
                || recurses
                || (!is_last_use && path.any(|at| history[at].0 == target))
                || !threshold.admits(&cx.rw, call.caller, target)
                || !sites.accepts(&cx.rw, call.op, target)
            {
                continue;
            }
            if cx.rw.op_count() > self.most_ops {
                let condition = format!("inlining keeps the module within {} ops", self.most_ops);
                return Err(Failure::precondition(cx.rw.op(call.op), condition));
            }
            let may_repeat = cx.rw.only_block(cx.rw.op(target).region(0)).is_none()
                || sites.repeats(cx.rw.op(call.op));
            let before = cx.rw.op_count();
            let brought = splice::inline(&mut cx.rw, call.op, target, is_last_use);
            let added = cx.rw.op_count() as isize - before as isize;
            threshold.record(call.caller, added, is_last_use.then_some(target));
            sites.forget(call.caller);
            cx.charge(brought.len())?;
            self.brought += brought.len();
            history.push((target, call.history));
            let mut targets = Vec::new();
            for op in brought.into_iter().map(|op| cx.rw.op(op)) {
                for_each_target(&self.names, op, &mut |target| targets.push(target));
                if op.has(Trait::Call) {
                    sites.mark(op.id, may_repeat);
                    calls.push_back(Call {
                        op: op.id,
                        caller: call.caller,
                        history: Some(history.len() - 1),
                    });
                }
            }
            self.count(call.caller, targets);
            self.release(call.caller, target);
            if is_last_use {
                self.forget(target);
                self.dead.insert(target);
            }
        }
        Ok(!history.is_empty())
    }

    /// One reference from `function` to `target` is gone.
    fn release(&mut self, function: OpId, target: OpId) {
        if !self.counts.contains_key(&target) {
            return;
        }
        let references = self.references.entry(function).or_default();
        if let Some(at) = references.iter().rposition(|&it| it == target) {
            references.swap_remove(at);
            self.counts.entry(target).and_modify(|count| *count -= 1);
        }
    }
}
