//! `opt` and `translate`: each part of the input is read, verified, transformed and printed.

use std::fmt::Write;
use std::ops::Range;

use ir::parse::{ParseOptions, Parsed};
use ir::pass::{Outcome, RunOptions, Stage, Step, catch_panic};
use ir::print::{PrintOptions, SourceLines, print};
use ir::registry::Direction;
use ir::{Body, Checked, Diagnostic, OpId, OpRef, Registry, Severity, Span, VerifyOptions};

use crate::expected::Expectations;
use crate::flags::Flags;
use crate::terminal::Reporter;
use crate::{Call, FAILURE, Output, Source};

pub(crate) fn run(registry: &Registry, flags: &Flags, call: &Call) -> Output {
    if let Some(listing) = &flags.listing {
        return Output { stdout: listing.clone(), ..Output::default() };
    }
    let (name, text) = match call.read(flags.input.as_deref().unwrap_or("-")) {
        Ok(input) => input,
        Err(refusal) => return refusal,
    };
    let loaded = call.dialects.filter(|_| flags.translation.is_none()).map(|load| load(&text));
    let registry = loaded.as_deref().unwrap_or(registry);
    let mut output = run_parts(registry, flags, call, &Source::new(name, &text));
    if let Some(target) = flags.output.as_deref().filter(|target| *target != "-") {
        let printed = std::mem::take(&mut output.stdout);
        // A failed run leaves the file as it was, since it may be the input.
        let is_kept = output.status == 0 && target != "/dev/null";
        if let Some(Err(error)) = is_kept.then(|| std::fs::write(call.path(target), printed)) {
            let _ = writeln!(output.stderr, "error: cannot write '{target}': {error}");
            output.status = FAILURE;
        }
    }
    output
}

fn run_parts(registry: &Registry, flags: &Flags, call: &Call, source: &Source) -> Output {
    let mut output = Output::default();
    let mut reporter = Reporter::new(source, call.colour);
    if flags.dump_pipeline {
        let _ = writeln!(output.stderr, "{:#}", flags.pipeline);
    }
    for (index, range) in parts(source.text, flags).into_iter().enumerate() {
        if index > 0 {
            let _ =
                writeln!(output.stdout, "{}", flags.output_marker.as_deref().unwrap_or("// -----"));
        }
        let text = &source.text[range.clone()];
        let mut print = flags.print.clone();
        // An imported op without debug info is at an unknown location, as with `mlir-translate`.
        if (print.debug_info || !flags.pipeline.steps.is_empty()) && flags.translation.is_none() {
            let first_line = source.position(range.start).0 as u32;
            let starts = Source::new("", text).line_starts().clone();
            print.source = Some(SourceLines { path: source.name.into(), first_line, starts });
        }
        let log = &mut output.stderr;
        let mut part = Part { registry, flags, call, print, log, diagnostics: Vec::new() };
        let printed = catch_panic(|| part.run(text));
        let mut diagnostics = part.diagnostics;
        diagnostics.retain(|diagnostic| diagnostic.severity != Severity::Hint);
        match printed {
            Ok(Some(printed)) if output.stdout.is_empty() => output.stdout = printed,
            Ok(printed) => output.stdout += &printed.unwrap_or_default(),
            Err(panic) => {
                diagnostics
                    .push(*Diagnostic::error(Span::default(), format!("internal error: {panic}")));
            }
        }
        if flags.verify_diagnostics {
            diagnostics = Expectations::scan(text).verify(&diagnostics, flags.only_expected);
        }
        for mut diagnostic in diagnostics {
            diagnostic.shift(range.start);
            reporter.write(&diagnostic, &mut output.stderr);
            output.status |= u8::from(diagnostic.is_error());
        }
        if call.cancel.is_cancelled() {
            return Output::error(FAILURE, "cancelled");
        }
    }
    output
}

fn parts(text: &str, flags: &Flags) -> Vec<Range<usize>> {
    match &flags.split_marker {
        Some(marker) => {
            let mut start = 0;
            let range = |part: &str| {
                let range = start..start + part.len();
                start = range.end + marker.len();
                range
            };
            text.split(marker.as_str()).map(range).collect()
        }
        None if flags.split => ir::parse::split_chunks(text),
        None => std::iter::once(0..text.len()).collect(),
    }
}

fn unregistered(op: OpRef) -> Diagnostic {
    let (name, dialect) = (op.name(), op.dialect_name());
    let message = match op.is_unparsed() {
        true => format!("Dialect `{dialect}' not found for custom op '{name}'"),
        false => "operation being parsed with an unregistered dialect".into(),
    };
    *op.plain_error(message)
        .help("--allow-unregistered-dialect accepts the ops of unknown dialects")
}

/// An op whose text would have to state a type that only an unknown dialect could tell.
fn unprintable(body: &Body) -> Option<Diagnostic> {
    let lacks_type = |op: OpRef| {
        let mut values = op.operands().iter().chain(op.results());
        !op.is_unparsed() && values.any(|&value| body.ty(value).is_unknown())
    };
    let op = body.find_op(body.root(), lacks_type)?;
    let name = op.name();
    let message = format!("'{name}' cannot be printed: the type of one of its values is not known");
    Some(*op.plain_error(message).help("write the ops whose syntax is not known in generic form"))
}

/// The work on one part of the input.
struct Part<'a> {
    registry: &'a Registry,
    flags: &'a Flags,
    call: &'a Call<'a>,
    print: PrintOptions,
    log: &'a mut String,
    diagnostics: Vec<Diagnostic>,
}

/// Below this, starting threads costs more than it saves.
const SHORTCUT_BYTES: usize = 32 << 10;

impl<'a> Part<'a> {
    fn run_options(&self) -> RunOptions<'a> {
        RunOptions {
            inputs: self.call.inputs,
            cancel: self.call.cancel.clone(),
            verifies: !self.flags.skip_verify_each,
            ..RunOptions::new(self.registry)
        }
    }

    fn by_shortcut(&self, text: &str) -> Option<String> {
        let flags = self.flags;
        let dumps = |step: &Step| flags.before.includes(step) || flags.after.includes(step);
        let needs_whole = flags.translation.is_some()
            || flags.verify_roundtrip
            || flags.timing
            || self.print.local_scope
            || flags.pipeline.steps.iter().any(dumps);
        let shortcut =
            self.call.shortcut.filter(|_| !needs_whole && text.len() >= SHORTCUT_BYTES)?;
        Some(shortcut(text, &flags.pipeline, &self.run_options(), &self.print)? + "\n")
    }

    /// The output, if there was no error.
    fn run(&mut self, text: &str) -> Option<String> {
        if let Some(printed) = self.by_shortcut(text) {
            return Some(printed);
        }
        let direction = self.flags.translation.map(|translation| translation.direction);
        let parsed = match direction {
            Some(Direction::Import { read, .. }) => read(text.as_bytes(), self.registry),
            _ => self.parse(text),
        };
        let mut body = parsed.body;
        self.keep(parsed.diagnostics)?;
        let (registry, cancel) = (Some(self.registry), self.call.cancel.clone());
        let options =
            VerifyOptions { registry, cancel, first_error_only: true, ..VerifyOptions::default() };
        self.keep(ir::verify(&body, body.root(), &options))?;
        if self.flags.pipeline.steps.is_empty() {
            self.keep(unprintable(&body))?;
        }
        if self.flags.verify_roundtrip {
            let failed =
                [false, true].into_iter().find_map(|generic| self.round_trip(&body, generic).err());
            self.keep(failed.map(|error| *error))?;
        }
        self.transform(&mut body)?;
        if let Some(Direction::Export(write)) = direction {
            return write(&body).map_err(|error| self.diagnostics.push(*error)).ok();
        }
        let only_op = body.top_level().next().filter(|_| body.top_level().nth(1).is_none());
        let top = only_op.filter(|_| {
            self.flags.no_implicit_module && body.op(body.root()).span() == Span::default()
        });
        let mut printed = print(&body, top.unwrap_or(body.root()), &self.print).text;
        if !self.print.local_scope && direction.is_none() {
            printed.push('\n');
        }
        Some(printed)
    }

    /// Records diagnostics, and is `None` if one is an error.
    fn keep(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Option<()> {
        self.diagnostics.extend(diagnostics);
        (!self.diagnostics.iter().any(Diagnostic::is_error)).then_some(())
    }

    fn parse(&self, text: &str) -> Parsed {
        let cancel = self.call.cancel.clone();
        let options = ParseOptions { first_error_only: true, cancel, ..ParseOptions::default() };
        let mut parsed = ir::parse::parse(text, self.registry, &options);
        if !self.flags.allow_unregistered && !parsed.has_errors() {
            let is_unknown = |op: OpRef| {
                op.foreign().is_some() && self.registry.dialect(op.dialect_name()).is_none()
            };
            parsed
                .diagnostics
                .extend(parsed.body.find_op(parsed.body.root(), is_unknown).map(unregistered));
        }
        parsed
    }

    fn round_trip(&self, body: &Body, generic: bool) -> Checked {
        let as_text = |body: &Body, generic| {
            print(body, body.root(), &PrintOptions { generic, ..PrintOptions::default() }).text
        };
        let form = if generic { "generic" } else { "custom" };
        let failed = |reason: &str| {
            let message = format!("the round trip through {form} form failed: {reason}");
            Err(Diagnostic::error(body.op(body.root()).span(), message))
        };
        let again = self.parse(&as_text(body, generic));
        if let Some(error) = again.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
            return failed(&error.message);
        }
        let (before, after) = (as_text(body, true), as_text(&again.body, true));
        match before.lines().zip(after.lines().chain([""])).find(|(old, new)| old != new) {
            Some((old, new)) => failed(&format!("`{}` became `{}`", old.trim(), new.trim())),
            None => Ok(()),
        }
    }

    fn transform(&mut self, body: &mut Body) -> Option<()> {
        let (flags, source) = (self.flags, self.print.source.clone());
        let options = RunOptions { source: source.as_ref(), ..self.run_options() };
        self.dump_before(0, body);
        let report = flags.pipeline.run_observed(body, &options, &mut |stage| self.observe(&stage));
        self.diagnostics.extend(report.diagnostics);
        self.keep(match report.outcome {
            Outcome::Done => None,
            Outcome::Declined(error) => Some(*error),
            Outcome::Failed(failure) => Some(*failure.diagnostic),
            Outcome::Cancelled => return None,
        })
    }

    fn observe(&mut self, stage: &Stage) {
        if self.flags.after.includes(stage.step) && (stage.changed || !self.flags.only_changes) {
            self.dump("After", stage.step, stage.body, stage.targets);
        }
        if self.flags.timing {
            let milliseconds = stage.time.as_secs_f64() * 1e3;
            let _ = writeln!(self.log, "{milliseconds:10.3} ms  {}", stage.step.pass.name);
        }
        self.dump_before(stage.index + 1, stage.body);
    }

    fn dump_before(&mut self, index: usize, body: &Body) {
        let step = self.flags.pipeline.steps.get(index);
        if let Some(step) = step.filter(|step| self.flags.before.includes(step)) {
            self.dump("Before", step, body, &step.targets(body, body.root()));
        }
    }

    fn dump(&mut self, when: &str, step: &Step, body: &Body, targets: &[OpId]) {
        let name = step.pass.name;
        let capitalized = |word: &str| word.get(..1).map(|first| first.to_uppercase() + &word[1..]);
        let title: String = name.split('-').filter_map(capitalized).collect();
        let whole = [body.root()];
        for &op in if self.flags.module_scope { &whole } else { targets } {
            let local_scope = self.print.local_scope || op != body.root();
            let text = print(body, op, &PrintOptions { local_scope, ..self.print.clone() }).text;
            let _ =
                writeln!(self.log, "// -----// IR Dump {when} {title} ({name}) //----- //\n{text}");
        }
    }
}
