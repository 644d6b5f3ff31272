//! Runs the pipeline on a private copy of each unit, and keeps only what it has to say.

mod apply;
mod preview;
mod run;
mod subject;

pub(crate) use preview::Lowered;
pub use preview::{Moment, Preview, PreviewStage};
pub use run::Stopped;

use crate::outline::{Reads, SymbolIndex};
use crate::{Document, UnitKind, UnitRef};
use ir::{Cancel, Diagnostic, parallel};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
pub(crate) use subject::Subject;

/// What the pipeline found in one unit.
pub(crate) struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    /// See [`ir::advice::Advisor::module_key`].
    module_key: u64,
    reads: Reads,
    /// The symbols under which `reads` were made.
    symbols: Weak<SymbolIndex>,
}

/// Sums up a page of units that all have their findings, so that the next run need not look at them.
#[derive(Clone, Default)]
pub(crate) struct Settled {
    /// The symbols under which the findings are current.
    symbols: Weak<SymbolIndex>,
    /// A hash of the units' module keys and tables.
    pub digest: u64,
    /// The chunks in which a unit has a module key.
    pub chunks: Vec<usize>,
}

pub(crate) fn lock(page: &Mutex<Settled>) -> MutexGuard<'_, Settled> {
    page.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Document {
    /// Runs the pipeline wherever it has not run yet, on all cores. What it finds joins
    /// [`Self::diagnostics`]. Answers false if it was cancelled; the units that were done stay done.
    pub fn lower(&self, cancel: &Cancel) -> bool {
        let symbols = Arc::downgrade(&self.symbols);
        let pages: Vec<_> =
            self.slots.pages().filter(|(_, page)| !lock(page).symbols.ptr_eq(&symbols)).collect();
        let units = pages.iter().flat_map(|(units, _)| self.units_in(units.clone()));
        let due: Vec<UnitRef<'_>> = units.filter(|unit| !unit.has_current_findings()).collect();
        parallel::map(due, |unit| {
            if !cancel.is_cancelled() {
                UnitRef { passing_tree: unit.tree_if_missing().as_ref(), ..unit }.find(cancel);
            }
        });
        for (units, page) in pages {
            let settled = self.settle(units);
            if !cancel.is_cancelled() {
                *lock(page) = settled;
            }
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

    fn settle(&self, units: Range<usize>) -> Settled {
        let (mut digest, mut chunks) = (DefaultHasher::new(), Vec::new());
        for unit in self.units_in(units) {
            if unit.slot.unit.reports() {
                self.slots.mark_reporting(unit.index);
            }
            let key = unit.slot.unit.findings().as_ref().map_or(0, |findings| findings.module_key);
            (key, unit.table()).hash(&mut digest);
            if key != 0 && chunks.last() != Some(&unit.chunk()) {
                chunks.push(unit.chunk());
            }
        }
        Settled { symbols: Arc::downgrade(&self.symbols), digest: digest.finish(), chunks }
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
