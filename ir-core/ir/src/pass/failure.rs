//! How a pass fails, and how that is told.

use crate::print::{PrintOptions, print};
use crate::{Body, Diagnostic, OpId, OpRef, Spent, verify};
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, set_hook, take_hook};
use std::sync::Once;

/// Why a pass gave up. `?` makes one from a diagnostic or a spent budget.
#[derive(Clone, Debug)]
pub enum Failure {
    /// An error whose message is shown as it is.
    Error(Box<Diagnostic>),
    /// The message states a condition that does not hold.
    Precondition(Box<Diagnostic>),
    Spent(Spent),
}

impl Failure {
    /// `condition` states what must be true of `op`: "the step is positive".
    pub fn precondition(op: OpRef<'_>, condition: impl std::fmt::Display) -> Failure {
        Failure::Precondition(
            op.plain_error(format!("`{condition}` does not hold for '{}'", op.name())),
        )
    }
}

impl From<Box<Diagnostic>> for Failure {
    fn from(diagnostic: Box<Diagnostic>) -> Failure {
        Failure::Error(diagnostic)
    }
}

impl From<Spent> for Failure {
    fn from(spent: Spent) -> Failure {
        Failure::Spent(spent)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// The pass does not apply to this input.
    Refused,
    /// What the pass made does not verify.
    InvalidOutput,
    Budget,
    Panic,
}

/// A failed pass. The body that it ran on must be thrown away.
#[derive(Clone, Debug)]
pub struct PassFailure {
    pub pass: &'static str,
    pub kind: FailureKind,
    /// On the source op, with the IR at that moment in a note.
    pub diagnostic: Box<Diagnostic>,
}

const SNAPSHOT_LINES: usize = 40;

/// The pass and the function that a failure is about.
pub(super) struct Scene<'a> {
    pub pass: &'static str,
    pub body: &'a Body,
    pub root: OpId,
}

impl Scene<'_> {
    /// With `lead`, the message becomes `<lead>pass 'p' <verb> @f: <message>`.
    pub fn failure(
        &self,
        kind: FailureKind,
        wording: Option<(&str, &str)>,
        mut diagnostic: Box<Diagnostic>,
    ) -> PassFailure {
        // A pass that panicked may have left the body in any state.
        let culprit = catch_panic(|| self.culprit(&diagnostic)).ok().flatten();
        let holder = culprit.and_then(|op| {
            std::iter::once(op).chain(op.ancestors()).find(|op| op.symbol_name().is_some())
        });
        let subject =
            holder.and_then(OpRef::symbol_name).map_or("the module".into(), |it| format!("@{it}"));
        let pass = self.pass;
        match wording {
            Some((lead, verb)) => {
                diagnostic.message =
                    format!("{lead}pass '{pass}' {verb} {subject}: {}", diagnostic.message);
            }
            None => diagnostic = diagnostic.help(format!("pass '{pass}' failed on {subject}")),
        }
        let shown = holder.map_or(self.root, |op| op.id);
        // Custom syntax relies on what the verifier checks, and the pass may have stopped halfway.
        let is_sound = || {
            matches!(kind, FailureKind::Refused | FailureKind::Budget)
                && !verify(self.body, shown, &Default::default()).iter().any(Diagnostic::is_error)
        };
        let dangles = |op: OpRef<'_>| op.operands().iter().any(|&it| !op.body.is_live_value(it));
        let snapshot = || {
            let is_printable = self.body.find_op(shown, dangles).is_none();
            is_printable.then(|| self.snapshot(shown, culprit, !is_sound()))
        };
        if let Ok(Some(text)) = catch_panic(snapshot) {
            diagnostic = diagnostic.help(format!("the IR at that moment:\n{text}"));
        }
        PassFailure { pass, kind, diagnostic }
    }

    fn culprit(&self, diagnostic: &Diagnostic) -> Option<OpRef<'_>> {
        let root = self.body.op(self.root);
        let at_span = |op: OpRef<'_>| op.id != self.body.root() && op.span() == diagnostic.span;
        self.body.find_op(self.root, at_span).or(Some(root))
    }

    /// The lines of `op` around the culprit.
    fn snapshot(&self, op: OpId, culprit: Option<OpRef<'_>>, generic: bool) -> String {
        let options = PrintOptions {
            generic,
            local_scope: true,
            keep_names: true,
            trace: true,
            elide_above: Some(16),
            ..PrintOptions::default()
        };
        let printed = print(self.body, op, &options);
        let mark = printed.marks.iter().find(|mark| Some(mark.op) == culprit.map(|op| op.id));
        let before = mark.and_then(|mark| printed.text.get(..mark.offset)).unwrap_or_default();
        let first = before.lines().count().saturating_sub(SNAPSHOT_LINES / 2);
        let mut lines = printed.text.lines().skip(first);
        let mut shown = Vec::from_iter((first > 0).then_some("..."));
        shown.extend(lines.by_ref().take(SNAPSHOT_LINES));
        shown.extend(lines.next().map(|_| "..."));
        shown.join("\n")
    }
}

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static CAUGHT: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Runs `work`. If it panics, nothing is printed, and the error is the panic's message and place.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = take_hook();
        set_hook(Box::new(move |panic| {
            if !IS_CATCHING.get() {
                return usual(panic);
            }
            let place = panic.location().map(|at| format!(" ({}:{})", at.file(), at.line()));
            let message = panic.payload_as_str().unwrap_or("a panic");
            CAUGHT.set(Some(format!("{message}{}", place.unwrap_or_default())));
        }));
    });
    let was_catching = IS_CATCHING.replace(true);
    let outcome = catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    outcome.map_err(|_| CAUGHT.take().unwrap_or_else(|| "a panic".into()))
}
