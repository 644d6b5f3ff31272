//! Runs the pipeline on a private copy of each unit, and keeps only what it has to say.

mod apply;
mod preview;
mod run;
mod subject;

pub use preview::{Moment, Preview, PreviewStage};
pub use run::Stopped;

use crate::outline::{Reads, SymbolIndex};
use crate::{Document, UnitKind, UnitRef};
use ir::{Cancel, Diagnostic, parallel};
use std::sync::{Arc, Weak};
pub(crate) use subject::Subject;

/// What the pipeline found in one unit.
pub(crate) struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    /// See [`ir::advice::Advisor::module_key`].
    pub module_key: u64,
    reads: Reads,
    /// The symbols under which `reads` were made.
    symbols: Weak<SymbolIndex>,
}

impl Document {
    /// Runs the pipeline wherever it has not run yet, on all cores. What it finds joins
    /// [`Self::diagnostics`]. Answers false if it was cancelled; the units that were done stay done.
    pub fn lower(&self, cancel: &Cancel) -> bool {
        let due: Vec<UnitRef<'_>> =
            self.units().filter(|unit| !unit.has_current_findings()).collect();
        parallel::map(due, |unit| {
            if !cancel.is_cancelled() {
                unit.find(cancel);
            }
        });
        for (index, _, _) in self.slots.iter().filter(|(.., slot)| slot.unit.reports()) {
            self.slots.mark_reporting(index);
        }
        if self.module_findings.get().is_none() && !cancel.is_cancelled() {
            let mut found = self.check_modules(cancel);
            if self.needs_module() && found.is_empty() {
                let starts =
                    self.units().filter(|unit| unit.kind() == UnitKind::ChunkStart).collect();
                found = parallel::map(starts, |start| start.find_in_chunk(cancel)).concat();
            }
            if !cancel.is_cancelled() {
                self.module_findings.get_or_init(|| found);
            }
        }
        !cancel.is_cancelled()
    }

    fn needs_module(&self) -> bool {
        self.pipeline().is_some_and(ir::pass::Pipeline::needs_module)
    }
}

impl UnitRef<'_> {
    fn has_current_findings(self) -> bool {
        self.slot.unit.findings().as_ref().is_some_and(|findings| {
            std::ptr::eq(findings.symbols.as_ptr(), Arc::as_ptr(&self.document.symbols))
                || self.document.reader(self.index).confirms(&findings.reads)
        })
    }

    fn find(self, cancel: &Cancel) {
        let reader = self.document.reader(self.index);
        let (mut diagnostics, module_key) = self.advised_findings(&reader, cancel);
        if self.is_lowerable() && !self.document.needs_module() {
            let mut subject = Subject::of_unit(self);
            let run = run::run(
                self.document,
                &mut subject,
                Some(&reader),
                self.document.pipeline(),
                cancel,
                &mut |_| {},
            );
            diagnostics.extend(run.diagnostics);
        }
        if !cancel.is_cancelled() {
            let symbols = Arc::downgrade(&self.document.symbols);
            *self.slot.unit.findings() = Some(Arc::new(Findings {
                diagnostics,
                module_key,
                reads: reader.into_reads(),
                symbols,
            }));
        }
    }

    /// A module pass stops at its first failure. Each other function then gets a run of its own, with
    /// the symbols that it needs, so that all of them report their own.
    fn find_in_chunk(self, cancel: &Cancel) -> Vec<Diagnostic> {
        let run_on = |mut subject: Subject| {
            let run = run::run(
                self.document,
                &mut subject,
                None,
                self.document.pipeline(),
                cancel,
                &mut |_| {},
            );
            let shift = |mut diagnostic: Diagnostic| {
                diagnostic.shift(subject.frame.start);
                diagnostic
            };
            run.diagnostics.into_iter().map(shift).collect::<Vec<_>>()
        };
        let mut found = Subject::of_chunk(self, cancel).map(run_on);
        if found.as_ref().is_none_or(|found| found.iter().any(Diagnostic::is_error)) {
            let found = found.get_or_insert_default();
            for unit in self.chunk_units().take_while(|_| !cancel.is_cancelled()) {
                let is_own = |diagnostic: &Diagnostic| {
                    unit.range().contains(&(diagnostic.span.start as usize))
                };
                if !found.iter().any(is_own) {
                    found.extend(
                        Subject::with_callees(unit)
                            .map(run_on)
                            .into_iter()
                            .flatten()
                            .filter(is_own),
                    );
                }
            }
        }
        found.unwrap_or_default()
    }
}
