//! One unit: its text parsed and verified, with a log of all that it read from its neighbours.

use crate::lowering::Findings;
use crate::outline::{Reads, SymbolReader};
use crate::syntax::Syntax;
use crate::tree::Tree;
use ir::{Cancel, Diagnostic, Registry, Span};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

pub(crate) struct Unit {
    pub syntax: Arc<Syntax>,
    /// The verifier's diagnostics.
    pub faults: Vec<Diagnostic>,
    /// See [`ir::LocallyVerified::is_unsure`].
    pub is_unsure: bool,
    pub reads: Reads,
    /// Of [`crate::ide::unneeded`], which each edit asks of all units of a short document.
    pub unneeded: OnceLock<Vec<Diagnostic>>,
    findings: Mutex<Option<Arc<Findings>>>,
}

pub(crate) fn internal_error(what: &str, panic: &str) -> Diagnostic {
    *Diagnostic::error(Span::default(), format!("internal error: {what} panicked: {panic}"))
}

impl Unit {
    pub fn unverified(syntax: Arc<Syntax>) -> Unit {
        Unit {
            syntax,
            faults: Vec::new(),
            is_unsure: false,
            reads: Reads::default(),
            unneeded: OnceLock::new(),
            findings: Mutex::default(),
        }
    }

    pub fn verified(
        syntax: Arc<Syntax>,
        tree: &Tree,
        outline: SymbolReader<'_>,
        registry: &Registry,
        cancel: &Cancel,
    ) -> Unit {
        let (body, mut faults) = (&tree.parsed.body, tree.faults(&outline, registry, cancel));
        for symbol in &syntax.symbols {
            let Some((op, span)) = symbol.local else { continue };
            if !body.op(op).is_unparsed() && outline.is_redefinition(&symbol.name) {
                let error = Diagnostic::error(
                    span,
                    format!("redefinition of symbol named '{}'", symbol.name),
                );
                faults.push(*error.note_at(
                    ir::Place::Symbol(symbol.name.clone()),
                    "see existing symbol definition here",
                ));
            }
        }
        let is_unsure = tree.verify_locally(registry, cancel).as_ref().is_ok_and(|it| it.is_unsure);
        Unit { faults, is_unsure, reads: outline.into_reads(), ..Unit::unverified(syntax) }
    }

    /// The same unit with the pipeline yet to run.
    pub fn unlowered(&self) -> Unit {
        Unit {
            faults: self.faults.clone(),
            is_unsure: self.is_unsure,
            reads: self.reads.clone(),
            ..Unit::unverified(self.syntax.clone())
        }
    }

    pub fn findings(&self) -> MutexGuard<'_, Option<Arc<Findings>>> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_errors(&self) -> bool {
        self.syntax.diagnostics().iter().chain(&self.faults).any(Diagnostic::is_error)
    }

    pub fn reports(&self) -> bool {
        !(self.syntax.diagnostics().is_empty() && self.faults.is_empty())
            || self.findings().as_ref().is_some_and(|findings| !findings.diagnostics.is_empty())
    }
}
