//! One run of a given pipeline, or of the automatic one.

use super::subject::Subject;
use crate::Document;
use ir::pass::{FailureKind, Outcome, Pipeline, RunOptions, Stage, Step};
use ir::{Body, Cancel, Diagnostic, Outline, Severity, Span};

/// Why a pipeline did not run to its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stopped {
    /// The pass that did not finish, if one was started.
    pub pass: Option<&'static str>,
    pub reason: String,
    /// In the document.
    pub span: Option<Span>,
}

#[derive(Default)]
pub(super) struct Run {
    /// With the subject's spans.
    pub diagnostics: Vec<Diagnostic>,
    pub stopped: Option<Stopped>,
}

/// `pipeline`: `None` chooses each pass from the dialects that the IR holds at that point.
pub(super) fn run(
    document: &Document,
    subject: &mut Subject,
    outline: Option<&dyn Outline>,
    pipeline: Option<&Pipeline>,
    cancel: &Cancel,
    observe: &mut dyn FnMut(Stage<'_>),
) -> Run {
    let options = RunOptions {
        outline: outline.filter(|_| !subject.frame.is_own_module),
        inputs: Some(&document.inputs),
        cancel: cancel.clone(),
        ..RunOptions::new(&document.registry)
    };
    let mut run = Run::default();
    if let Some(pipeline) = pipeline {
        run.extend(subject, pipeline, &options, false, observe);
        return run;
    }
    let mut steps = document.registry.automatic.clone();
    steps.sort_by_key(|step| step.order);
    for step in steps {
        let Some(pass) = document.registry.pass(step.pass) else { continue };
        if run.stopped.is_none() && holds_any(&subject.body, step.dialects) {
            run.extend(
                subject,
                &Pipeline { steps: vec![Step::new(pass)] },
                &options,
                true,
                observe,
            );
        }
    }
    run
}

fn holds_any(body: &Body, dialects: &[&str]) -> bool {
    let is_wanted = |op: ir::OpRef<'_>| {
        op.id != body.root()
            && (dialects.contains(&op.spec.dialect.name) || dialects.contains(&&*op.spec.name))
    };
    dialects.is_empty() || body.find_op(body.root(), is_wanted).is_some()
}

impl Run {
    fn extend(
        &mut self,
        subject: &mut Subject,
        pipeline: &Pipeline,
        options: &RunOptions<'_>,
        is_automatic: bool,
        observe: &mut dyn FnMut(Stage<'_>),
    ) {
        let report = pipeline.run_observed(&mut subject.body, options, observe);
        if !is_automatic {
            self.diagnostics.extend(report.diagnostics);
        }
        let stop = |pass: Option<&'static str>, cause: &Diagnostic| {
            Some(Stopped {
                pass,
                reason: cause.message.clone(),
                span: subject.frame.placed(cause.span),
            })
        };
        match report.outcome {
            Outcome::Done => {}
            Outcome::Cancelled => {
                self.stopped = Some(Stopped { pass: None, reason: "cancelled".into(), span: None })
            }
            Outcome::Declined(cause) => {
                self.stopped = stop(pipeline.steps.first().map(|step| step.pass.name), &cause)
            }
            Outcome::Failed(failure) => {
                self.stopped = stop(Some(failure.pass), &failure.diagnostic);
                // Nobody asked for an automatic pass, so only a fault of its own is worth a word.
                match (is_automatic, failure.kind) {
                    (false, _) => self.diagnostics.push(*failure.diagnostic),
                    (true, FailureKind::Refused | FailureKind::Budget) => {}
                    (true, _) => self
                        .diagnostics
                        .push(Diagnostic { severity: Severity::Warning, ..*failure.diagnostic }),
                }
            }
        }
    }
}
