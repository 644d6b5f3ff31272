//! The final diagnostics of a text: ours, the tool's, validation, `expected-*` and `CHECK` lines.

use std::collections::HashSet;
use std::ops::Range;

use ir::{Cancel, Diagnostic, Severity, Span};

use crate::lit::script::RunLine;
use crate::passes::split_flag;
use crate::slice::Chunk;
use crate::{Expectations, Origin, Plan, native};

/// Which functions to run before and after each pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Validate {
    #[default]
    No,
    Focus,
    All,
}

/// How much work a call may do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    /// An offset in the function in view.
    pub focus: Option<usize>,
    /// For a quick first answer: a tool runs only on that function, cached results stand for the
    /// others, and `CHECK` lines are left out.
    pub only_in_view: bool,
    /// Whether a tool also gets the whole module.
    pub whole_module: bool,
    pub validate: Validate,
}

/// Spans that may overlap, for asking whether one holds an offset.
struct Covered(Vec<Span>);

impl Covered {
    fn new(mut spans: Vec<Span>) -> Covered {
        spans.sort();
        spans.dedup_by(|later, earlier| {
            let overlaps = later.start <= earlier.end;
            earlier.end = if overlaps { earlier.end.max(later.end) } else { earlier.end };
            overlaps
        });
        Covered(spans)
    }

    fn holds(&self, offset: u32) -> bool {
        self.0[..self.0.partition_point(|span| span.start <= offset)]
            .last()
            .is_some_and(|span| span.touches(offset))
    }
}

impl Plan {
    /// All the diagnostics of a text that is not kept open.
    pub fn check(&self, text: &str, effort: Effort, cancel: &Cancel) -> Vec<Diagnostic> {
        let document = self.document(text, cancel);
        document.lower(cancel);
        self.finish(text, document.diagnostics(), effort, cancel)
    }

    /// Completes `native`, the diagnostics of the verifier and the built-in passes. The result is
    /// sorted, and is meaningless if the call was cancelled.
    pub fn finish(
        &self,
        text: &str,
        native: Vec<Diagnostic>,
        effort: Effort,
        cancel: &Cancel,
    ) -> Vec<Diagnostic> {
        let mut all = native;
        let needs_chunks = self.tool.is_some() || effort.validate == Validate::All;
        let chunks =
            if needs_chunks { Chunk::all(text, self.project.registry()) } else { Vec::new() };
        let mut judged = Covered(Vec::new());
        if let Some(tool) = &self.tool {
            let findings = tool.check(self, &chunks, effort, cancel);
            judged = Covered::new(findings.judged);
            // Our hint that a dialect's ops go unchecked is no longer true either.
            let is_verdict = |ours: &Diagnostic| {
                ours.is_error()
                    || ours.severity == Severity::Hint && ours.message.starts_with("dialect ")
            };
            all.retain(|ours| !(is_verdict(ours) && judged.holds(ours.span.start)));
            all.extend(findings.diagnostics);
        }
        match (effort.validate, effort.focus) {
            (Validate::All, _) => all.extend(self.miscompiles(&chunks, cancel)),
            (Validate::Focus, Some(offset)) => {
                all.extend(
                    self.validate(text, offset, cancel).map(|(_, found)| found).unwrap_or_default(),
                );
            }
            _ => {}
        }
        self.settle_expectations(text, &judged, &mut all);
        all.extend(self.mistake().map(|mistake| self.general_error(mistake)));
        if !effort.only_in_view {
            all.extend(self.project.live_checks(text, &self.run_lines, cancel));
        }
        all.sort_by_key(|diagnostic| diagnostic.span.start);
        let mut seen = HashSet::new();
        all.retain(|diagnostic| seen.insert((diagnostic.span, diagnostic.message.clone())));
        all
    }

    fn settle_expectations(&self, text: &str, judged: &Covered, all: &mut Vec<Diagnostic>) {
        let expectations = Expectations::scan(text);
        if expectations.is_empty() {
            return;
        }
        let registry = self.project.registry();
        let chunks = ir::parse::split_chunks(text);
        let chunk_of = |offset: u32| {
            chunks.partition_point(|chunk| chunk.start <= offset as usize).saturating_sub(1)
        };
        let with_errors = |all: &[Diagnostic]| {
            let mut counts = vec![0; chunks.len()];
            all.iter()
                .filter(|found| found.is_error())
                .for_each(|found| counts[chunk_of(found.span.start)] += 1);
            counts
        };
        let before = with_errors(all);
        let mut unmet = expectations.settle(all);
        let after = with_errors(all);

        // We read on where `mlir-opt` stops, and what we find there does not fail the test.
        let stops_as_expected = |(index, chunk): (usize, &Range<usize>)| {
            if after[index] == 0 || after[index] == before[index] || self.tool.is_some() {
                return false;
            }
            let mut errors = native::errors_of_mlir_opt(&text[chunk.clone()], registry);
            errors.iter_mut().for_each(|error| error.shift(chunk.start));
            let has_errors = errors.iter().any(Diagnostic::is_error);
            expectations.settle(&mut errors);
            has_errors && !errors.iter().any(Diagnostic::is_error)
        };
        let is_excused: Vec<bool> = chunks.iter().enumerate().map(stops_as_expected).collect();
        for found in all
            .iter_mut()
            .filter(|found| found.is_error() && is_excused[chunk_of(found.span.start)])
        {
            found.severity = Severity::Hint;
        }

        let mut is_known: Vec<Option<bool>> = vec![None; chunks.len()];
        unmet.retain(|unmet| {
            let index = chunk_of(unmet.span.start);
            let knows_all = || {
                native::unknown_dialect(
                    &text[chunks[index].clone()],
                    registry,
                    native::Need::Verifiers,
                )
                .is_none()
            };
            match self.tool {
                _ if !self.runs_what_is_verified() => false,
                Some(_) => judged.holds(unmet.span.start),
                None => *is_known[index].get_or_insert_with(knows_all),
            }
        });
        all.extend(unmet);
        all.extend_from_slice(expectations.malformed());
    }

    /// Whether the expectations are about this pipeline, so that one that is not met is certainly wrong.
    fn runs_what_is_verified(&self) -> bool {
        let verifies = |line: &&RunLine| {
            let arguments = line.invocations().flat_map(|invocation| &invocation.arguments);
            arguments
                .filter_map(|argument| split_flag(argument))
                .any(|(flag, _)| flag == "verify-diagnostics")
        };
        let mut verifying = self.run_lines.iter().filter(verifies).peekable();
        let is_ours = verifying.peek().is_none() || verifying.any(|line| line.span == self.span);
        let is_replaced = self.origin == Origin::Request && !self.run_lines.is_empty();
        self.is_runnable && is_ours && !is_replaced
    }
}
