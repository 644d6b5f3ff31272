//! Runs a pipeline on a body, and verifies after each pass that changed it.

use super::failure::Scene;
use super::{Failure, FailureKind, PassContext, PassFailure, Pipeline, Step, catch_panic};
use crate::rewrite::Rewriter;
use crate::{Body, Budget, Cancel, Diagnostic, Inputs, OpId, Outline, Registry, Severity};
use crate::{Spent, VerifyOptions};
use std::time::{Duration, Instant};

/// The budget of one pass, unless the caller gives another: so many steps, and more for each op.
const BASE_STEPS: u64 = 4_000_000;
const STEPS_PER_OP: u64 = 2_000;

#[derive(Clone)]
pub struct RunOptions<'a> {
    pub registry: &'a Registry,
    pub outline: Option<&'a dyn Outline>,
    pub inputs: Option<&'a Inputs>,
    /// The lines that the body's spans refer to.
    pub source: Option<&'a crate::print::SourceLines>,
    pub cancel: Cancel,
    /// The budget of each pass.
    pub steps: Option<u64>,
    /// Whether to verify after each pass that changed something.
    pub verifies: bool,
}

impl<'a> RunOptions<'a> {
    pub fn new(registry: &'a Registry) -> RunOptions<'a> {
        let cancel = Cancel::default();
        RunOptions {
            registry,
            outline: None,
            inputs: None,
            source: None,
            cancel,
            steps: None,
            verifies: true,
        }
    }
}

/// What an observer sees after a pass has succeeded.
pub struct Stage<'a> {
    /// Its position in the pipeline.
    pub index: usize,
    pub step: &'a Step,
    pub changed: bool,
    pub time: Duration,
    pub body: &'a Body,
    /// The ops that it ran on.
    pub targets: &'a [OpId],
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Done,
    /// Nothing ran, because this op is in a syntax that was not understood.
    Declined(Box<Diagnostic>),
    Failed(PassFailure),
    Cancelled,
}

#[derive(Clone, Debug)]
pub struct Report {
    pub outcome: Outcome,
    pub changed: bool,
    /// What passes reported, besides the outcome's own diagnostic.
    pub diagnostics: Vec<Diagnostic>,
}

impl Pipeline {
    /// Runs on a verified body. Unless the outcome is `Done` or `Declined`, throw the body away.
    pub fn run(&self, body: &mut Body, options: &RunOptions<'_>) -> Report {
        self.run_observed(body, options, &mut |_| {})
    }

    /// As [`Self::run`], and calls `observe` after each pass.
    pub fn run_observed(
        &self,
        body: &mut Body,
        options: &RunOptions<'_>,
        observe: &mut dyn FnMut(Stage<'_>),
    ) -> Report {
        let mut report = Report { outcome: Outcome::Done, changed: false, diagnostics: Vec::new() };
        if let Some(declined) = self.steps.first().and_then(|first| decline(body, first)) {
            return Report { outcome: Outcome::Declined(declined), ..report };
        }
        for (index, step) in self.steps.iter().enumerate() {
            let (start, targets) = (Instant::now(), step.targets(body, body.root()));
            match run_step(step, body, &targets, options, &mut report.diagnostics) {
                Ok(changed) => {
                    report.changed |= changed;
                    observe(Stage {
                        index,
                        step,
                        changed,
                        time: start.elapsed(),
                        body,
                        targets: &targets,
                    });
                }
                Err(outcome) => return Report { outcome, ..report },
            }
        }
        report
    }
}

fn decline(body: &Body, step: &Step) -> Option<Box<Diagnostic>> {
    let op = body.find_op(body.root(), |op| op.is_unparsed())?;
    let (pass, name) = (step.pass.name, op.name());
    let error =
        op.plain_error(format!("pass '{pass}' cannot run: the syntax of '{name}' is not known"));
    Some(error.help("write the op in generic form, or import its dialect from TableGen"))
}

fn run_step(
    step: &Step,
    body: &mut Body,
    targets: &[OpId],
    options: &RunOptions<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<bool, Outcome> {
    let steps = options.steps.unwrap_or(BASE_STEPS + STEPS_PER_OP * body.op_count() as u64);
    let no_inputs = Inputs::default();
    let mut cx = PassContext {
        root: body.root(),
        rw: Rewriter::new(body, options.registry),
        registry: options.registry,
        options: &step.options,
        budget: Budget::new(steps, options.cancel.clone()),
        inputs: options.inputs.unwrap_or(&no_inputs),
        outline: options.outline,
        source: options.source,
        diagnostics: Vec::new(),
    };
    let ended = catch_panic(|| {
        targets.iter().try_for_each(|&target| {
            cx.root = target;
            cx.rw.clear_point();
            cx.rw.origin = cx.rw.op(target).origin().clone();
            cx.charge(1)?;
            step.pass.run(&mut cx)
        })
    });
    let reported = cx.diagnostics.iter().position(Diagnostic::is_error);
    let ended = match (ended, reported) {
        (Ok(Ok(())), Some(first)) => {
            Ok(Err(Failure::Error(Box::new(cx.diagnostics.remove(first)))))
        }
        (ended, _) => ended,
    };
    diagnostics.append(&mut cx.diagnostics);
    let scene = Scene { pass: step.pass.name, body: &cx.rw, root: cx.rw.root() };
    let here = |message: String| {
        let mut error = Diagnostic::new(Severity::Error, cx.rw.origin.span, message);
        error.location = cx.rw.origin.location.clone();
        error
    };
    let (kind, wording, diagnostic) = match ended {
        Ok(Ok(())) => {
            let changed = cx.rw.has_changed();
            let fault = (changed && options.verifies).then(|| first_fault(&cx.rw, options));
            match fault {
                None | Some(Ok(None)) => return Ok(changed),
                Some(Ok(Some(fault))) => {
                    (FailureKind::InvalidOutput, Some(("", "left invalid IR in")), fault)
                }
                Some(Err(panic)) => {
                    (FailureKind::Panic, Some(("internal error: ", "corrupted")), here(panic))
                }
            }
        }
        Ok(Err(Failure::Spent(Spent::Cancelled))) => return Err(Outcome::Cancelled),
        Ok(Err(Failure::Spent(Spent::Steps))) => {
            let message = format!("it reached the limit of {steps} steps");
            (FailureKind::Budget, Some(("", "ran out of budget on")), here(message))
        }
        Ok(Err(Failure::Error(error))) => (FailureKind::Refused, None, error),
        Ok(Err(Failure::Precondition(error))) => {
            (FailureKind::Refused, Some(("", "failed on")), error)
        }
        Err(panic) => (FailureKind::Panic, Some(("internal error: ", "panicked on")), here(panic)),
    };
    Err(Outcome::Failed(scene.failure(kind, wording, diagnostic)))
}

fn first_fault(body: &Body, options: &RunOptions<'_>) -> Result<Option<Box<Diagnostic>>, String> {
    let verify = VerifyOptions { outline: options.outline, ..VerifyOptions::default() };
    let found = catch_panic(|| crate::verify(body, body.root(), &verify))?;
    Ok(found.into_iter().find(Diagnostic::is_error).map(Box::new))
}
