//! A unit's IR after each pass, with every line traced to its source.

use super::run::{Stopped, run};
use super::subject::Subject;
use crate::UnitRef;
use ir::pass::Pipeline;
use ir::print::{PrintOptions, Printed, print_ops};
use ir::{Body, Cancel, OpId, Span};
use std::time::Duration;

/// Constants of more elements than this are left out.
const LARGEST_SHOWN_CONSTANT: usize = 64;

#[derive(Clone, Debug)]
pub struct PreviewStage {
    /// `input` for the first stage.
    pub pass: String,
    pub text: String,
    /// For each line of the text, the name of the op in the document that it came from.
    pub sources: Vec<Option<Span>>,
    pub changed: bool,
    pub op_count: usize,
    pub time: Duration,
}

#[derive(Clone, Debug, Default)]
pub struct Preview {
    /// The input, then one stage for each pass that finished.
    pub stages: Vec<PreviewStage>,
    pub stopped: Option<Stopped>,
}

/// What an observer sees before the first pass, and after each.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    /// `None` for the input.
    pub step: Option<&'a ir::pass::Step>,
    pub changed: bool,
    pub time: Duration,
    pub body: &'a Body,
    /// The ops that stand for the unit.
    pub ops: &'a [OpId],
    /// The offset in the document from which the body's spans count.
    pub start: usize,
}

/// A unit after the last pass that changed it.
pub(crate) struct Lowered {
    pub pass: &'static str,
    pub body: Body,
    pub ops: Vec<OpId>,
    pub start: usize,
}

impl<'a> Moment<'a> {
    /// For IR that comes from elsewhere than a run.
    pub(crate) fn of(body: &'a Body, ops: &'a [OpId], start: usize) -> Moment<'a> {
        Moment { step: None, changed: true, time: Duration::ZERO, body, ops, start }
    }

    /// For each line of `printed`, the name of the op in the document that it came from.
    pub(super) fn sources(&self, printed: &Printed) -> Vec<Option<Span>> {
        let mut line_end = 0;
        let source = |line: &str| {
            let first = line_end + line.len() - line.trim_start().len();
            line_end += line.len();
            let mark =
                printed.marks[..printed.marks.partition_point(|mark| mark.offset <= first)].last();
            let span = self.body.op(mark.filter(|_| printed.ops.contains(&first))?.op).span();
            (span.end > 0).then(|| span.shifted(self.start))
        };
        printed.text.split_inclusive('\n').map(source).collect()
    }

    pub(crate) fn stage(&self, previous: Option<&PreviewStage>) -> PreviewStage {
        let pass = self.step.map_or("input", |step| step.pass.name).to_owned();
        if let Some(previous) = previous.filter(|_| !self.changed) {
            return PreviewStage { pass, changed: false, time: self.time, ..previous.clone() };
        }
        let options = PrintOptions {
            keep_names: true,
            trace: true,
            elide_above: Some(LARGEST_SHOWN_CONSTANT),
            ..Default::default()
        };
        let printed = print_ops(self.body, self.ops, &options);
        let mut op_count = 0;
        self.ops.iter().for_each(|&op| self.body.walk(op, &mut |_| op_count += 1));
        let changed = previous.is_some_and(|previous| previous.text != printed.text);
        PreviewStage {
            pass,
            sources: self.sources(&printed),
            text: printed.text,
            changed,
            op_count,
            time: self.time,
        }
    }
}

impl UnitRef<'_> {
    /// Runs `pipeline`, or else the document's, on a copy of the unit.
    pub fn preview(self, pipeline: Option<&Pipeline>, cancel: &Cancel) -> Preview {
        let mut stages: Vec<PreviewStage> = Vec::new();
        let stopped = self.observe(pipeline, cancel, &mut |moment| {
            if moment.step.is_none() {
                stages.clear();
            }
            stages.push(moment.stage(stages.last()));
        });
        if stages.is_empty() {
            stages.push(self.source_stage());
        }
        Preview { stages, stopped }
    }

    pub(crate) fn lowered(
        self,
        pipeline: Option<&Pipeline>,
        cancel: &Cancel,
    ) -> (Option<Lowered>, Option<Stopped>) {
        let mut last = None;
        let stopped = self.observe(
            pipeline,
            cancel,
            &mut |Moment { step, changed, body, ops, start, .. }| {
                if changed || step.is_none() {
                    let pass = step.map(|step| step.pass.name);
                    last = pass.map(|pass| Lowered {
                        pass,
                        body: body.clone(),
                        ops: ops.to_vec(),
                        start,
                    });
                }
            },
        );
        (last, stopped)
    }

    /// The text as it stands, for a unit that cannot be printed.
    fn source_stage(self) -> PreviewStage {
        let (text, mut next) = (self.text().to_owned(), self.start);
        let whole_line = |line: &str| {
            let start = next;
            next += line.len();
            Some(Span::new(start, start + line.trim_end().len()))
        };
        let sources = text.split_inclusive('\n').map(whole_line).collect();
        let op_count = self.body().op_count() - 1;
        PreviewStage {
            pass: "input".into(),
            text,
            sources,
            changed: false,
            op_count,
            time: Duration::ZERO,
        }
    }

    /// As [`Self::preview`], for callers that want the IR itself. If a module pass fails on another
    /// function, the run starts again without that one, and `observer` sees the input a second time.
    pub fn observe(
        self,
        pipeline: Option<&Pipeline>,
        cancel: &Cancel,
        observer: &mut dyn FnMut(Moment<'_>),
    ) -> Option<Stopped> {
        if !self.is_lowerable() {
            return Some(self.obstacle());
        }
        let pipeline = pipeline.or(self.document.pipeline());
        if !pipeline.is_some_and(Pipeline::needs_module) {
            return self.observe_on(Subject::of_unit(self), pipeline, cancel, observer);
        }
        let mut stopped = Some(Stopped {
            pass: None,
            reason: "a symbol that it needs has an error".into(),
            span: None,
        });
        if let Some(chunk) = Subject::of_chunk(self, cancel) {
            stopped = self.observe_on(chunk, pipeline, cancel, observer);
            let span = stopped.as_ref()?.span;
            if span.is_none_or(|span| self.range().contains(&(span.start as usize))) {
                return stopped;
            }
        }
        Subject::with_callees(self)
            .map_or(stopped, |subject| self.observe_on(subject, pipeline, cancel, observer))
    }

    fn observe_on(
        self,
        mut subject: Subject,
        pipeline: Option<&Pipeline>,
        cancel: &Cancel,
        observer: &mut dyn FnMut(Moment<'_>),
    ) -> Option<Stopped> {
        let (frame, outline) = (subject.frame.clone(), self.outline());
        let outline = frame.focus.is_none().then_some(&outline as &dyn ir::Outline);
        let mut show =
            |step: Option<&ir::pass::Step>, changed: bool, time: Duration, body: &Body| {
                observer(Moment {
                    step,
                    changed,
                    time,
                    body,
                    ops: &frame.shown(body, outline),
                    start: frame.start,
                });
            };
        show(None, false, Duration::ZERO, &subject.body);
        let mut observe = |stage: ir::pass::Stage<'_>| {
            show(Some(stage.step), stage.changed, stage.time, stage.body)
        };
        run(self.document, &mut subject, outline, pipeline, cancel, &mut observe).stopped
    }

    fn obstacle(self) -> Stopped {
        let error = self.diagnostics().into_iter().find(ir::Diagnostic::is_error);
        let reason = match &error {
            Some(error) => format!("no pass runs while there is an error: {}", error.message),
            None if self.kind() == crate::UnitKind::Op && self.body().op_count() > 1 => {
                "no pass runs while an alias, a value or a type that it uses is in doubt".to_owned()
            }
            None => "there is no function here".to_owned(),
        };
        Stopped { pass: None, reason, span: error.map(|error| error.span) }
    }
}
