//! Runs a tool on each function in a process of its own, and turns what it says into diagnostics.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use ir::{Cancel, Diagnostic, Registry, Severity, Span};

use super::stderr::{Message, Position};
use super::{Fault, FaultKind, Run, Tool};
use crate::process::Ending;
use crate::slice::{Chunk, ItemId, Slice};
use crate::{Effort, Plan, parallel};

const LARGE_MODULE_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(crate) struct ToolFindings {
    pub diagnostics: Vec<Diagnostic>,
    /// The text on which the tool gave a verdict.
    pub judged: Vec<Span>,
}

/// One tool and pipeline at work on one chunk.
pub(super) struct Job<'a> {
    pub plan: &'a Plan,
    pub tool: &'a Tool,
    pub registry: &'a Registry,
    pub chunk: &'a Chunk<'a>,
    pub cancel: &'a Cancel,
}

/// What the pipeline did with some units and what they need.
pub(super) struct Attempt {
    pub slice: Slice,
    pub run: Arc<Run>,
    pub fault: Option<Fault>,
}

impl Attempt {
    fn is_done(&self) -> bool {
        self.run.ending != Ending::Cancelled
    }

    /// Whether it passed a limit that its size alone can explain.
    fn is_too_large(&self) -> bool {
        self.run.ending.is_limit() && self.slice.text.len() > LARGE_MODULE_BYTES
    }

    fn has_error(&self) -> bool {
        self.fault.as_ref().is_some_and(|fault| fault.kind == FaultKind::Error)
    }

    /// Whether the input was read and verified.
    fn is_accepted(&self) -> bool {
        self.fault.as_ref().is_none_or(|fault| fault.pass().is_some())
    }
}

impl Tool {
    pub fn check(
        &self,
        plan: &Plan,
        chunks: &[Chunk],
        effort: Effort,
        cancel: &Cancel,
    ) -> ToolFindings {
        let registry = plan.project.registry();
        if let Some(reason) = self.unusable(&plan.passes, registry, cancel) {
            return ToolFindings {
                diagnostics: vec![plan.general_error(&reason)],
                judged: Vec::new(),
            };
        }
        let focus = effort.focus.unwrap_or(0);
        // Under a flag that is raised already, a job gets cached results and starts nothing.
        let cached_only = Cancel::default();
        cached_only.cancel();
        let flag = |is_in_view: bool| {
            if is_in_view || !effort.only_in_view { cancel } else { &cached_only }
        };
        let job = |chunk| Job { plan, tool: self, registry, chunk, cancel };
        let jobs: Vec<Job> = chunks.iter().map(job).collect();
        let mut units: Vec<(&Job, ItemId)> =
            jobs.iter().flat_map(|job| job.chunk.units().map(move |unit| (job, unit))).collect();
        // The function in view comes first, and then its neighbours.
        units.sort_by_key(|(job, unit)| job.chunk.distance(*unit, focus));
        let attempts = parallel::map(&units, cancel, |(job, unit)| {
            Job { cancel: flag(job.chunk.distance(*unit, focus) == 0), ..**job }.attempt(&[*unit])
        });
        let mut by_chunk: HashMap<usize, Vec<(ItemId, Attempt)>> = HashMap::new();
        for ((job, unit), attempt) in units.iter().zip(attempts) {
            if attempt.is_done() {
                by_chunk.entry(job.chunk.range.start).or_default().push((*unit, attempt));
            }
        }
        by_chunk.values_mut().for_each(|alone| alone.sort_by_key(|(unit, _)| *unit));
        let report = |job: &Job| {
            let job = Job { cancel: flag(job.chunk.range.contains(&focus)), ..*job };
            job.report(by_chunk.get(&job.chunk.range.start).map_or(&[], Vec::as_slice), effort)
        };
        let mut all = ToolFindings::default();
        for findings in parallel::map(&jobs, cancel, report) {
            all.diagnostics.extend(findings.diagnostics);
            all.judged.extend(findings.judged);
        }
        all
    }
}

impl Job<'_> {
    pub fn attempt(&self, units: &[ItemId]) -> Attempt {
        self.attempt_on(self.chunk.slice(units))
    }

    fn attempt_on(&self, slice: Slice) -> Attempt {
        let passes = &self.plan.passes;
        let fault = self.tool.fault(passes, &slice.text, self.registry, self.cancel);
        let run = fault.as_ref().map_or_else(
            || self.tool.run(passes, &slice.text, self.cancel),
            |fault| fault.run.clone(),
        );
        Attempt { slice, run, fault }
    }

    fn report(&self, alone: &[(ItemId, Attempt)], effort: Effort) -> ToolFindings {
        let mut findings = ToolFindings::default();
        // A test's expectations are about the whole chunk. And a function may fail alone only because
        // the pipeline counts on another, so an error is believed only if the whole fails too.
        let is_test = self.chunk.text().contains("expected-");
        let needs_whole = effort.whole_module
            && alone.iter().all(|(_, attempt)| attempt.fault.is_none())
            || is_test
            || alone.iter().any(|(_, attempt)| attempt.has_error());
        let whole =
            (needs_whole && !self.chunk.is_blank()).then(|| self.attempt_on(self.chunk.whole()));
        let whole = whole.filter(|whole| whole.is_done() && !whole.is_too_large());
        let whole_suffices = whole
            .as_ref()
            .is_some_and(|whole| whole.fault.is_none() || is_test && whole.has_error());

        let signatures: HashMap<ItemId, String> = alone
            .iter()
            .filter_map(|(unit, attempt)| Some((*unit, attempt.fault.as_ref()?.signature())))
            .collect();
        for (unit, attempt) in alone {
            if attempt.is_accepted() {
                findings
                    .judged
                    .extend(attempt.slice.items.iter().map(|item| self.chunk.extent(*item)));
            }
            match &attempt.fault {
                Some(fault) if fault.kind != FaultKind::Error => {
                    if !self.chunk.inherits(*unit, &signatures) {
                        findings.diagnostics.push(self.crash(*unit, fault));
                    }
                }
                _ if whole_suffices => {}
                _ => self.add_messages(Some(*unit), attempt, whole.as_ref(), &mut findings),
            }
        }
        let is_complete = alone.len() == self.chunk.units().count();
        let Some(whole) = whole.filter(|_| is_complete || whole_suffices) else { return findings };
        if whole.is_accepted() || whole_suffices {
            findings.judged.push(Span::new(self.chunk.range.start, self.chunk.range.end));
        }
        let only_together =
            signatures.is_empty() && alone.len() > 1 && !whole_suffices && whole.is_accepted();
        match &whole.fault {
            Some(fault) if only_together => findings.diagnostics.push(self.fails_together(fault)),
            Some(fault) if fault.kind != FaultKind::Error && signatures.is_empty() => {
                findings.diagnostics.push(*fault.diagnostic(
                    self.tool,
                    "the module",
                    self.chunk.head(),
                ));
            }
            Some(_) if !signatures.is_empty() && !whole_suffices && whole.is_accepted() => {}
            _ => self.add_messages(None, &whole, None, &mut findings),
        }
        if whole.fault.is_none() && effort.whole_module && alone.len() > 1 {
            findings.diagnostics.extend(self.differs_together());
        }
        findings
    }

    fn crash(&self, unit: ItemId, fault: &Fault) -> Diagnostic {
        let diagnostic =
            fault.diagnostic(self.tool, &self.chunk.title(unit), self.chunk.anchor(unit));
        *diagnostic.help(self.tool.reproduction(
            &self.plan.project,
            self.chunk,
            &[unit],
            &fault.passes,
        ))
    }

    /// Adds what the tool said of `unit`, or of anything if there is none.
    fn add_messages(
        &self,
        unit: Option<ItemId>,
        attempt: &Attempt,
        whole: Option<&Attempt>,
        findings: &mut ToolFindings,
    ) {
        let fallback = unit.map_or(self.chunk.head(), |unit| self.chunk.anchor(unit));
        let subject = unit.map_or("the module".into(), |unit| self.chunk.title(unit));
        if let Some(fault) =
            attempt.fault.as_ref().filter(|fault| fault.run.first_error().is_none())
        {
            findings.diagnostics.push(*fault.diagnostic(self.tool, &subject, fallback));
        }
        let said_of_whole: BTreeSet<&str> =
            whole.iter().flat_map(|whole| &whole.run.messages).map(|m| m.text.as_str()).collect();
        let positions = attempt.slice.positions();
        for message in &attempt.run.messages {
            let place = message.position.as_ref().and_then(|at| positions.span(at));
            let owner = place.and_then(|span| self.chunk.unit_at(span.start as usize));
            let is_own = match (unit, owner) {
                (Some(unit), Some(owner)) => unit == owner,
                (Some(_), None) => {
                    let is_elsewhere =
                        message.position.as_ref().is_some_and(|at| at.line > 0) && place.is_none();
                    is_elsewhere
                        || message.severity != Severity::Error
                        || said_of_whole.contains(message.text.as_str())
                }
                (None, _) => true,
            };
            if !is_own {
                continue;
            }
            let mut diagnostic = self.message(message, place.unwrap_or(fallback), &positions);
            if diagnostic.is_error() {
                findings.judged.extend(owner.map(|owner| self.chunk.extent(owner)).or(place));
                let pass = attempt
                    .fault
                    .as_ref()
                    .and_then(Fault::pass)
                    .map(|pass| format!("pass '{pass}' of "));
                diagnostic = diagnostic.help(format!(
                    "reported by {}{}",
                    pass.unwrap_or_default(),
                    self.tool.program.name()
                ));
            }
            findings.diagnostics.push(*diagnostic);
        }
    }

    fn message(
        &self,
        message: &Message,
        span: Span,
        positions: &crate::slice::Positions,
    ) -> Box<Diagnostic> {
        let mut diagnostic = Diagnostic::new(message.severity, span, &message.text);
        let elsewhere = |at: &Position| (at.line > 0 && !at.is_in_input()).then(|| at.place());
        if let Some(file) = message.position.as_ref().and_then(elsewhere) {
            diagnostic = diagnostic.help_at(file, "the op is from here");
        }
        for (position, text) in &message.notes {
            let place = position
                .as_ref()
                .and_then(|at| positions.span(at).map(ir::Place::Span).or(elsewhere(at)));
            diagnostic = diagnostic.note_at(place.unwrap_or(ir::Place::Span(span)), text);
        }
        diagnostic
    }
}
