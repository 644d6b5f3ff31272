//! Passes, pipelines of them, and the runner.

mod failure;
mod options;
mod pipeline;
mod runner;
mod written;

pub use failure::{Failure, FailureKind, PassFailure, catch_panic};
pub use options::{Options, PassOption};
pub use pipeline::{Pipeline, Step};
pub use runner::{Outcome, Report, RunOptions, Stage};
pub use written::{PipelineError, WrittenPipeline, WrittenStep};

use crate::rewrite::{Greedy, Rewriter};
use crate::{Body, Budget, Diagnostic, Inputs, OpId, Outline, Registry, Symbols};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

pub type PassResult<T = ()> = Result<T, Failure>;

/// One run of a pass on one op. A new value is made for each run, so no state outlives it.
pub trait Pass {
    fn run(&mut self, cx: &mut PassContext<'_>) -> PassResult;
}

impl<F: FnMut(&mut PassContext<'_>) -> PassResult> Pass for F {
    fn run(&mut self, cx: &mut PassContext<'_>) -> PassResult {
        self(cx)
    }
}

/// The ops that a pass runs on. Named where it cannot run, it nests itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Any,
    /// Any op that is like a function.
    Function,
    Op(&'static str),
}

/// How much of a document a pass must see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// One function, and the outline of the rest. It may add declarations to the module.
    Function,
    Module,
}

#[derive(Clone, Copy, Debug)]
enum Make {
    Function(fn(&mut PassContext<'_>) -> PassResult),
    Constructor(fn(&Options) -> Box<dyn Pass>),
}

/// What is known about a pass without running it.
#[derive(Clone, Debug)]
pub struct PassInfo {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// One line.
    pub summary: &'static str,
    pub options: Vec<PassOption>,
    pub anchor: Anchor,
    pub scope: Scope,
    make: Make,
}

impl PassInfo {
    /// A pass that runs on any op and needs one function at a time. It finds its options in the context.
    pub fn new(
        name: &'static str,
        summary: &'static str,
        run: fn(&mut PassContext<'_>) -> PassResult,
    ) -> PassInfo {
        PassInfo::made_by(name, summary, Make::Function(run))
    }

    /// As [`Self::new`], for a pass that is a value built from its options.
    pub fn with_constructor(
        name: &'static str,
        summary: &'static str,
        construct: fn(&Options) -> Box<dyn Pass>,
    ) -> PassInfo {
        PassInfo::made_by(name, summary, Make::Constructor(construct))
    }

    fn made_by(name: &'static str, summary: &'static str, make: Make) -> PassInfo {
        let (anchor, scope) = (Anchor::Any, Scope::Function);
        PassInfo { name, aliases: &[], summary, options: Vec::new(), anchor, scope, make }
    }

    pub fn aliases(self, aliases: &'static [&'static str]) -> PassInfo {
        PassInfo { aliases, ..self }
    }

    pub fn option(mut self, option: PassOption) -> PassInfo {
        self.options.push(option);
        self
    }

    /// Runs on each op of this name.
    pub fn on(self, op: &'static str) -> PassInfo {
        PassInfo { anchor: Anchor::Op(op), ..self }
    }

    /// Runs on each op that is like a function.
    pub fn on_functions(self) -> PassInfo {
        PassInfo { anchor: Anchor::Function, ..self }
    }

    /// Needs the bodies of all functions.
    pub fn whole_module(self) -> PassInfo {
        PassInfo { scope: Scope::Module, ..self }
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.aliases.contains(&name)
    }

    fn run(&self, cx: &mut PassContext<'_>) -> PassResult {
        match self.make {
            Make::Function(run) => run(cx),
            Make::Constructor(construct) => construct(cx.options).run(cx),
        }
    }
}

/// All that a pass may use.
pub struct PassContext<'a> {
    /// Reads and changes the body.
    pub rw: Rewriter<'a>,
    /// The op that the pass runs on.
    pub root: OpId,
    pub registry: &'a Registry,
    pub options: &'a Options,
    pub budget: Budget,
    pub inputs: &'a Inputs,
    /// The symbols that lie outside the body.
    pub outline: Option<&'a dyn Outline>,
    /// The lines that the body's spans refer to, if the caller knows them.
    pub source: Option<&'a crate::print::SourceLines>,
    diagnostics: Vec<Diagnostic>,
}

impl PassContext<'_> {
    pub fn body(&self) -> &Body {
        &self.rw
    }

    pub fn symbols(&self) -> Symbols<'_> {
        Symbols::new(&self.rw, self.outline)
    }

    /// Adds a warning or remark. An error makes the pass fail when it ends.
    #[expect(clippy::boxed_local, reason = "diagnostics are built boxed")]
    pub fn report(&mut self, diagnostic: Box<Diagnostic>) {
        self.diagnostics.push(*diagnostic);
    }

    pub fn charge(&mut self, steps: usize) -> PassResult {
        Ok(self.budget.charge(steps as u64)?)
    }

    /// Fails on `op` unless it holds. `condition` states what must be true: "the step is positive".
    pub fn require(&self, op: OpId, holds: bool, condition: &str) -> PassResult {
        if holds { Ok(()) } else { Err(Failure::precondition(self.rw.op(op), condition)) }
    }

    /// Runs the greedy driver on all inside the root.
    pub fn rewrite(&mut self, greedy: &Greedy<'_>) -> PassResult<bool> {
        Ok(greedy.run(&mut self.rw, self.root, &mut self.budget)?)
    }

    /// Runs another pipeline with `root` as its outermost op, as part of this pass.
    pub fn run_nested(&mut self, pipeline: &Pipeline, root: OpId) -> PassResult {
        for step in &pipeline.steps {
            let targets = step.targets(&self.rw, root);
            let mut inner = PassContext {
                rw: self.rw.fork(),
                root,
                registry: self.registry,
                options: &step.options,
                budget: self.budget.clone(),
                inputs: self.inputs,
                outline: self.outline,
                source: self.source,
                diagnostics: Vec::new(),
            };
            let run = |target| {
                inner.root = target;
                inner.rw.clear_point();
                step.pass.run(&mut inner)
            };
            // Even after a panic, the failure is to stand on the op that was being rewritten.
            let outcome = catch_unwind(AssertUnwindSafe(|| targets.into_iter().try_for_each(run)));
            self.budget = inner.budget;
            self.diagnostics.append(&mut inner.diagnostics);
            let (changes, origin, scratch) =
                (inner.rw.changes(), inner.rw.origin, inner.rw.scratch);
            self.rw.join(changes, origin, scratch);
            outcome.unwrap_or_else(|panic| resume_unwind(panic))?;
        }
        Ok(())
    }
}
