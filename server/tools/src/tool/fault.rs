//! Whether a run of a tool went wrong, in which way, and in which pass.

use std::sync::Arc;

use ir::{Cancel, Diagnostic, Registry, Span};

use super::stderr::{Position, first_line};
use super::{Run, Tool};
use crate::native;
use crate::passes::Passes;
use crate::process::Ending;

pub(super) const EMPTY_MODULE: &str = "module {\n}\n";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum FaultKind {
    /// A signal, an assertion, or a limit that was passed.
    Crash,
    /// An orderly failure.
    Error,
    /// It succeeded, but what it printed cannot be read back, for this reason.
    InvalidOutput(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub kind: FaultKind,
    /// The fewest passes of the pipeline that show it. None: reading the input is enough.
    pub passes: Passes,
    pub run: Arc<Run>,
}

impl Tool {
    /// Why the tool cannot run these passes on any input, if that is so.
    pub fn unusable(
        &self,
        passes: &Passes,
        registry: &Registry,
        cancel: &Cancel,
    ) -> Option<String> {
        let name = self.program.name();
        let plain = self.run(&passes.prefix(0), EMPTY_MODULE, cancel);
        let said = |text: &str| match first_line(text) {
            line if line.is_empty() => "nothing".to_string(),
            line => format!("'{}'", &line[..line.floor_char_boundary(200)]),
        };
        let unlike = format!("'{name}' does not work like mlir-opt: given an empty module, it");
        match plain.ending {
            Ending::NotStarted(_) => return Some(format!("'{name}' {}", plain.ending)),
            Ending::Exit(0) if !native::is_valid_module(&plain.stdout, registry) => {
                return Some(format!("{unlike} printed {}", said(&plain.stdout)));
            }
            Ending::Exit(1..) if !plain.crashed() => {
                return Some(format!("{unlike} {} and said {}", plain.ending, said(&plain.stderr)));
            }
            Ending::Exit(0) => {}
            _ => return None,
        }
        // An error about the module is the pass's own affair; one about the call is not.
        let run = self.run(passes, EMPTY_MODULE, cancel);
        let is_about_call = |position: &Option<Position>| {
            position.as_ref().is_some_and(|at| at.file == "<unknown>")
        };
        let refusal = match run.first_error() {
            Some(error)
                if is_about_call(&error.position) && error.text.contains("PassPipeline") =>
            {
                error.text.clone()
            }
            Some(_) => return None,
            None => first_line(&run.stderr),
        };
        let is_refused =
            matches!(run.ending, Ending::Exit(1..)) && !run.crashed() && !refusal.is_empty();
        is_refused.then(|| format!("'{name}' does not take the pipeline: {refusal}"))
    }

    /// How a run went wrong, if it did.
    pub fn fault_kind(&self, run: &Run, registry: &Registry, cancel: &Cancel) -> Option<FaultKind> {
        match run.ending {
            Ending::Cancelled => return None,
            _ if run.crashed() => return Some(FaultKind::Crash),
            Ending::Exit(0) => {}
            _ => return Some(FaultKind::Error),
        }
        let first =
            run.stdout.lines().find(|line| !line.starts_with(['#', '!']) && !line.is_empty());
        if !first.is_some_and(|line| {
            line.starts_with("module") || line.starts_with("\"builtin.module\"")
        }) {
            let is_allowed = self.prints_anything || native::is_valid_module(&run.stdout, registry);
            let reason = format!("it is not a module: '{}'", first_line(first.unwrap_or("")));
            return (!is_allowed).then_some(FaultKind::InvalidOutput(reason));
        }
        if native::is_known_and_valid(&run.stdout, registry) {
            return None;
        }
        let again = self.run(&Passes::default(), &run.stdout, cancel);
        match again.first_error() {
            Some(error) => Some(FaultKind::InvalidOutput(error.text.clone())),
            None if again.crashed() => {
                Some(FaultKind::InvalidOutput(format!("the parser {}", again.ending)))
            }
            // A stand-in for a tool may pass anything on.
            None => native::syntax_error(&run.stdout).map(FaultKind::InvalidOutput),
        }
    }

    /// Runs the passes and, if that goes wrong, ever more of them until it does again.
    pub fn fault(
        &self,
        passes: &Passes,
        input: &str,
        registry: &Registry,
        cancel: &Cancel,
    ) -> Option<Fault> {
        let attempt = |passes: Passes| {
            let run = self.run(&passes, input, cancel);
            Some(Fault { kind: self.fault_kind(&run, registry, cancel)?, passes, run })
        };
        let whole = attempt(passes.clone())?;
        let is_alike = |fault: &Fault| {
            std::mem::discriminant(&fault.kind) == std::mem::discriminant(&whole.kind)
        };
        let earlier = (0..passes.steps.len())
            .filter_map(|length| attempt(passes.prefix(length)))
            .find(is_alike);
        Some(earlier.unwrap_or(whole))
    }
}

impl Fault {
    pub fn pass(&self) -> Option<&str> {
        self.passes.steps.last().map(|step| step.name.as_str())
    }

    /// What stays the same when the input shrinks and the fault remains.
    pub fn signature(&self) -> String {
        let detail = match &self.kind {
            FaultKind::Crash => format!("{} {:?}", self.run.ending, self.run.crash.statement),
            FaultKind::Error => {
                self.run.first_error().map(|error| error.text.clone()).unwrap_or_default()
            }
            FaultKind::InvalidOutput(reason) => format!("invalid {reason}"),
        };
        format!("{:?} {}", self.pass(), without_particulars(&detail))
    }

    /// A sentence, such as "pass 'cse' of my-opt crashed (aborted) on @f: Assertion `x' failed".
    pub fn describe(&self, tool: &Tool, subject: &str) -> String {
        let name = tool.program.name();
        let actor = self.pass().map_or(name.clone(), |pass| format!("pass '{pass}' of {name}"));
        let on = if self.pass().is_some() { "on" } else { "while reading and printing" };
        let (verb, detail) = match &self.kind {
            FaultKind::Crash => (self.run.ending.to_string(), self.run.crash.statement.clone()),
            FaultKind::InvalidOutput(reason) => ("printed invalid IR".into(), Some(reason.clone())),
            FaultKind::Error => {
                let error = self.run.first_error().map(|error| error.text.clone());
                ("failed".into(), error.or(Some(first_line(&self.run.stderr))))
            }
        };
        let detail = detail.filter(|detail| !detail.is_empty()).map(|detail| format!(": {detail}"));
        format!("{actor} {verb} {on} {subject}{}", detail.unwrap_or_default())
    }

    /// The error, with the way to its C++ line.
    pub fn diagnostic(&self, tool: &Tool, subject: &str, span: Span) -> Box<Diagnostic> {
        let mut diagnostic = Diagnostic::error(span, self.describe(tool, subject));
        if let Some(position) = &self.run.crash.position {
            diagnostic = diagnostic.help_at(position.place(), "it stopped here");
        }
        if self.run.ending.is_limit() {
            diagnostic = diagnostic
                .help(format!("[limits] in {} can raise the limit", crate::SETTINGS_FILE));
        }
        let mut unplaced = Vec::new();
        for (function, position) in &self.run.crash.frames {
            match position {
                Some(position) => {
                    diagnostic = diagnostic.help_at(position.place(), format!("in {function}"))
                }
                None => unplaced.push(function.as_str()),
            }
        }
        if !unplaced.is_empty() {
            diagnostic = diagnostic.help(format!("in {}", unplaced.join(", called from ")));
        }
        match self.run.first_error().filter(|_| self.kind == FaultKind::Crash) {
            Some(error) => diagnostic.help(format!("before that it said: {}", error.text)),
            None => diagnostic,
        }
    }
}

/// Without numbers, and the names of values, blocks and symbols.
pub(crate) fn without_particulars(message: &str) -> String {
    let mut is_name = false;
    let keeps = |char: &char| {
        is_name =
            "%^@".contains(*char) || is_name && (char.is_alphanumeric() || "_.$".contains(*char));
        !is_name && !char.is_ascii_digit()
    };
    message.chars().filter(keeps).collect()
}
