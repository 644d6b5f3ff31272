//! Runs the `RUN:` lines of one text.

use std::cell::OnceCell;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use ir::{Cancel, Diagnostic, Place, Span};
use ir_driver::Source;

use super::script::{Expect, Invocation, RunLine, Sink};
use super::{Substitutions, guard, utilities};
use crate::passes::split_flag;
use crate::process::{self, Ending, Finished, Folder};
use crate::programs::{Runner, Unavailable, counterpart};
use crate::tool::stderr::{self, Crash};
use crate::{Project, native};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The file is only open or being checked: see `guard`.
    Editing,
    /// The user asked to run the test.
    Requested,
}

/// Why a line did not pass.
pub(crate) enum Miss {
    /// It cannot be run here.
    Skipped(String),
    /// A program did not end as the line expects.
    Failed(Vec<Diagnostic>),
    /// The output does not match; it came from our own passes if `is_native`.
    Mismatch { failures: Vec<Diagnostic>, is_native: bool },
}

pub(crate) struct Session<'a> {
    project: &'a Project,
    source: Source<'a>,
    purpose: Purpose,
    cancel: &'a Cancel,
    folder: Folder,
    file: PathBuf,
    /// The text is one case of a file, and so may lack some prefixes.
    pub is_part: bool,
    /// For each `Need`.
    unknown_dialect: [OnceCell<Option<String>>; 3],
}

/// An invocation that is ready to run.
struct Stage<'a> {
    invocation: &'a Invocation,
    arguments: Vec<String>,
    work: Work,
}

enum Work {
    Run(Runner),
    FileCheck,
    Utility,
}

pub(crate) fn is_filecheck(invocation: &Invocation) -> bool {
    invocation.program.trim_start_matches('%').starts_with("FileCheck")
}

impl<'a> Session<'a> {
    pub fn new(
        project: &'a Project,
        text: &'a str,
        purpose: Purpose,
        cancel: &'a Cancel,
    ) -> Result<Self, String> {
        let failed = |error: std::io::Error| format!("cannot write a temporary file: {error}");
        let folder = Folder::new().map_err(failed)?;
        let is_saved =
            |path: &&Path| std::fs::read(path).is_ok_and(|saved| saved == text.as_bytes());
        let file = match project
            .path
            .as_deref()
            .filter(|_| purpose == Purpose::Requested)
            .filter(is_saved)
        {
            Some(path) => path.to_path_buf(),
            None => {
                let name = project.path.as_deref().and_then(Path::file_name);
                let copy = folder.path().join(name.unwrap_or("input.mlir".as_ref()));
                // MLIR's tools do not take a byte order mark.
                std::fs::write(
                    &copy,
                    text.replacen('\u{feff}', "   ", usize::from(text.starts_with('\u{feff}'))),
                )
                .map_err(failed)?;
                copy
            }
        };
        let source = Source::new("", text);
        Ok(Session {
            project,
            source,
            purpose,
            cancel,
            folder,
            file,
            is_part: false,
            unknown_dialect: Default::default(),
        })
    }

    pub fn run(&self, line: &RunLine) -> Result<(), Miss> {
        let pipelines = line.pipelines.as_ref().map_err(|reason| Miss::Skipped(reason.clone()))?;
        let prepare =
            |pipeline: &'_ Vec<Invocation>| self.prepare_all(pipeline, line.span).map(drop);
        pipelines.iter().try_for_each(prepare)?;
        pipelines.iter().try_for_each(|pipeline| self.flow(pipeline, line.span).map(drop))
    }

    /// Runs a pipeline, and returns what its last stage printed.
    pub fn flow(&self, pipeline: &[Invocation], span: Span) -> Result<Vec<u8>, Miss> {
        let stages = self.prepare_all(pipeline, span)?;
        let is_native =
            !stages.iter().any(|stage| matches!(stage.work, Work::Run(Runner::Program(_))));
        let broken = |reason: String| Miss::Failed(vec![*Diagnostic::error(span, reason)]);
        let mut flowing = Vec::new();
        for stage in &stages {
            let invocation = stage.invocation;
            if let Some(file) = &invocation.stdin {
                flowing = ir_driver::input::read_bytes(&self.path(file)).map_err(broken)?;
            }
            let finished = match &stage.work {
                Work::Run(runner) => self.start(runner, &stage.arguments, &flowing),
                Work::Utility => utilities::run(
                    &invocation.program,
                    &stage.arguments,
                    &flowing,
                    self.folder.path(),
                ),
                Work::FileCheck => {
                    let failures =
                        self.filecheck(&stage.arguments, &flowing, span).map_err(broken)?;
                    if !failures.is_empty() && invocation.expect == Expect::Success {
                        return Err(Miss::Mismatch { failures, is_native });
                    }
                    Finished::without_output(Ending::Exit(i32::from(!failures.is_empty())))
                }
            };
            match (invocation.expect, &finished.ending) {
                (_, Ending::Cancelled) => return Err(Miss::Skipped("cancelled".into())),
                (Expect::Success, Ending::Exit(0)) | (Expect::Crash, Ending::Signal(_)) => {}
                (Expect::Failure, Ending::Exit(code)) if *code != 0 => {}
                _ => return Err(Miss::Failed(self.explain(invocation, &finished, span))),
            }
            flowing = self.route(invocation, finished).map_err(broken)?;
        }
        Ok(flowing)
    }

    fn substitutions(&self) -> Substitutions<'_> {
        Substitutions { project: self.project, file: &self.file, temporary: self.folder.path() }
    }

    fn path(&self, word: &str) -> PathBuf {
        self.folder.path().join(self.substitutions().apply(word).0)
    }

    fn prepare_all<'p>(
        &self,
        pipeline: &'p [Invocation],
        span: Span,
    ) -> Result<Vec<Stage<'p>>, Miss> {
        let prepare = |invocation| match self.prepare(invocation) {
            Ok(stage) => Ok(stage),
            Err(Unavailable::Unset(reason)) => Err(Miss::Skipped(reason)),
            Err(Unavailable::Broken(reason)) => {
                Err(Miss::Failed(vec![*Diagnostic::error(span, reason)]))
            }
        };
        pipeline.iter().map(prepare).collect()
    }

    fn prepare<'p>(&self, invocation: &'p Invocation) -> Result<Stage<'p>, Unavailable> {
        let name = invocation.program.as_str();
        let written =
            [&invocation.stdout, &invocation.stderr].into_iter().filter_map(|sink| match sink {
                Sink::File { path, .. } => Some(path.clone()),
                _ => None,
            });
        let mut guarded: Vec<String> = written.collect();
        if guarded.iter().any(|path| path.contains("%s")) || guard::refusal(&guarded).is_some() {
            return Err(Unavailable::Unset(
                "output may be redirected only to %t or /dev/null".into(),
            ));
        }
        let substitutions = self.substitutions();
        let (work, arguments) = if is_filecheck(invocation) {
            let files = filecheck::Options::parse(&invocation.arguments).unwrap_or_default();
            guarded.extend(files.check_file.into_iter().chain(files.input_file));
            (
                Work::FileCheck,
                invocation.arguments.iter().map(|word| substitutions.apply(word).0).collect(),
            )
        } else {
            guarded.extend(invocation.arguments.iter().cloned());
            let arguments =
                substitutions.apply_all(&invocation.arguments).map_err(Unavailable::Unset)?;
            let work = match utilities::NAMES.contains(&name) {
                true => Work::Utility,
                false => Work::Run(
                    self.project.runner(name, |command| self.lacking(command, &arguments))?,
                ),
            };
            (work, arguments)
        };
        if self.purpose == Purpose::Editing {
            guarded.extend(invocation.stdin.clone());
            let runs_the_ir = name.contains("runner") && counterpart(name).is_none();
            let refusal = runs_the_ir.then(|| format!("'{name}' runs only when the test is run"));
            if let Some(reason) = refusal.or_else(|| guard::refusal(&guarded)) {
                return Err(Unavailable::Unset(reason));
            }
        }
        Ok(Stage { invocation, arguments, work })
    }

    /// What our own `command` lacks to stand in for the program.
    fn lacking(&self, command: &str, arguments: &[String]) -> Option<String> {
        let call = [&[command.to_string()], arguments].concat();
        let registry = self.project.registry();
        ir_driver::refusal(registry, &call).or_else(|| {
            let has = |wanted| {
                arguments.iter().filter_map(|a| split_flag(a)).any(|(flag, _)| flag == wanted)
            };
            let need = match (has("allow-unregistered-dialect"), has("verify-diagnostics")) {
                (true, _) => native::Need::Syntax,
                (false, true) => native::Need::Verifiers,
                (false, false) => native::Need::Declarations,
            };
            let find = || native::unknown_dialect(self.source.text, registry, need);
            let imports = arguments.iter().any(|argument| argument.contains("-import-"));
            let dialect = self.unknown_dialect[need as usize]
                .get_or_init(find)
                .as_ref()
                .filter(|_| !imports)?;
            Some(format!("the dialect '{dialect}' is not built in"))
        })
    }

    fn start(&self, runner: &Runner, arguments: &[String], stdin: &[u8]) -> Finished {
        match runner {
            Runner::Program(program) => {
                let mut command = Command::new(&program.path);
                command.args(arguments).current_dir(self.folder.path());
                process::run(&mut command, stdin, self.project.file.limits, self.cancel)
            }
            Runner::BuiltIn(command) => {
                let call = ir_driver::Call {
                    dialects: None,
                    shortcut: None,
                    stdin: Some(&String::from_utf8_lossy(stdin)),
                    folder: Some(self.folder.path()),
                    inputs: Some(self.project.inputs()),
                    cancel: self.cancel.clone(),
                    colour: false,
                };
                let arguments = [&[command.to_string()], arguments].concat();
                let output = ir_driver::run(self.project.registry(), &arguments, &call);
                let ending = if self.cancel.is_cancelled() {
                    Ending::Cancelled
                } else {
                    Ending::Exit(output.status.into())
                };
                Finished {
                    ending,
                    stdout: output.stdout.into_bytes(),
                    stderr: output.stderr.into_bytes(),
                }
            }
        }
    }

    /// Sends the output to its files, and returns what goes down the pipe. LLVM's tools buffer only
    /// their standard output, so their diagnostics come first.
    fn route(&self, invocation: &Invocation, finished: Finished) -> Result<Vec<u8>, String> {
        let (mut stdout, mut piped) = (finished.stdout, Vec::new());
        match (&invocation.stderr, &invocation.stdout) {
            (Sink::Pipe, _) => piped = finished.stderr,
            (Sink::File { path, .. }, Sink::File { path: same, .. }) if path == same => {
                stdout.splice(0..0, finished.stderr);
            }
            (Sink::File { path, append }, _) => self.write(path, *append, &finished.stderr)?,
            (Sink::Usual, _) => {}
        }
        match &invocation.stdout {
            Sink::File { path, append } => self.write(path, *append, &stdout)?,
            _ => piped.append(&mut stdout),
        }
        Ok(piped)
    }

    fn write(&self, path: &str, append: bool, bytes: &[u8]) -> Result<(), String> {
        if path == "/dev/null" {
            return Ok(());
        }
        let file = std::fs::File::options()
            .create(true)
            .write(true)
            .append(append)
            .truncate(!append)
            .open(self.path(path));
        file.and_then(|mut file| file.write_all(bytes))
            .map_err(|error| format!("cannot write '{path}': {error}"))
    }

    fn filecheck(
        &self,
        arguments: &[String],
        stdin: &[u8],
        span: Span,
    ) -> Result<Vec<Diagnostic>, String> {
        let mut options = filecheck::Options::parse(arguments)?;
        let read = |file: &str| {
            ir_driver::input::read(&self.folder.path().join(file))
                .map_err(|reason| format!("{file}: {reason}"))
        };
        let check_file = options.check_file.clone().ok_or("FileCheck needs a check file")?;
        let other = (Path::new(&check_file) != self.file).then(|| read(&check_file)).transpose()?;
        let checks = other.as_deref().unwrap_or(self.source.text);
        let input = match options.input_file.as_deref().filter(|file| *file != "-") {
            Some(file) => read(file)?.into(),
            None => String::from_utf8_lossy(stdin),
        };
        if self.is_part {
            options = options.lenient();
            if filecheck::directives(checks, &options).is_empty() {
                return Ok(Vec::new());
            }
        }
        let diagnostic = |failure: filecheck::Failure| {
            let shown = failure
                .input
                .map(|line| format!("; {}: `{}`", line.role, stderr::printable(&line.text)));
            let error = |span| {
                Diagnostic::error(span, format!("{}{}", failure.message, shown.unwrap_or_default()))
            };
            *match (failure.directive, &other) {
                (Some(at), None) => error(Span::new(at.start, at.end)),
                (Some(at), Some(text)) => {
                    let (line, column) = Source::new("", text).position(at.start);
                    let place = Place::File {
                        path: check_file.clone().into(),
                        line: line as u32,
                        column: column as u32,
                    };
                    error(span).help_at(place, "the directive is here")
                }
                (None, _) => error(span),
            }
        };
        Ok(filecheck::check(checks, &input, &options).into_iter().map(diagnostic).collect())
    }

    /// The program's errors on the lines that they are about, or else its ending on the `RUN:` line.
    fn explain(&self, invocation: &Invocation, finished: &Finished, span: Span) -> Vec<Diagnostic> {
        let said = String::from_utf8_lossy(&finished.stderr);
        let placed = |message: stderr::Message| {
            let at = message.position.filter(|at| {
                Path::new(&at.file) == self.file || invocation.stdin.as_deref() == Some("%s")
            })?;
            let span = crate::slice::span_at(&self.source, at.line, at.column)?;
            (message.severity == ir::Severity::Error)
                .then(|| *Diagnostic::error(span, message.text))
        };
        let errors: Vec<Diagnostic> =
            stderr::messages(&said).into_iter().filter_map(placed).collect();
        if !errors.is_empty()
            && matches!(finished.ending, Ending::Exit(1..))
            && invocation.expect == Expect::Success
        {
            return errors;
        }
        let detail = match invocation.expect {
            Expect::Failure if finished.succeeded() => ", but should fail".to_string(),
            Expect::Crash => ", but should crash".to_string(),
            _ => Crash::read(&said)
                .statement
                .or(Some(stderr::first_line(&said))
                    .filter(|line| !line.is_empty() && !line.starts_with("PLEASE")))
                .map(|text| format!(": {text}"))
                .unwrap_or_default(),
        };
        vec![*Diagnostic::error(
            span,
            format!("{} {}{detail}", invocation.program, finished.ending),
        )]
    }
}
