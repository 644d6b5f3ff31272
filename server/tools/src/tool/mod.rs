//! The user's own `mlir-opt`-like program as a back end.

mod fault;
mod functions;
mod stages;
mod stale;
pub(crate) mod stderr;

use std::process::Command;
use std::sync::Arc;

use ir::{Cancel, Severity};

pub(crate) use fault::{Fault, FaultKind, without_particulars};
pub use stages::{ToolPreview, ToolStage};

use crate::Project;
use crate::cache::{self, Cache};
use crate::lit::script;
use crate::passes::Passes;
use crate::process::{self, Ending, Folder, Limits};
use crate::programs::Program;
use crate::slice::{Chunk, ItemId};
use stderr::{Crash, Message};

/// One pass object then serves all functions in order, so that results repeat and stale state shows.
const ONE_THREAD: &str = "--mlir-disable-threading";

#[derive(Clone)]
pub(crate) struct Tool {
    pub program: Program,
    /// Flags that every run gets.
    pub switches: Vec<String>,
    pub limits: Limits,
    /// Whether the passes may print something other than IR, as those of a test may.
    pub prints_anything: bool,
    /// Whether a crash names its stack frames, which takes time.
    pub symbolizes: bool,
    pub cache: Arc<Cache<Run>>,
}

/// What one run of a tool did.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub ending: Ending,
    pub stdout: String,
    pub stderr: String,
    pub messages: Vec<Message>,
    pub crash: Crash,
}

impl Run {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exit(0)
    }

    pub fn first_error(&self) -> Option<&Message> {
        self.messages.iter().find(|message| message.severity == Severity::Error)
    }

    /// Whether it ended in any way but success or an orderly refusal.
    pub fn crashed(&self) -> bool {
        match self.ending {
            Ending::Exit(code) => code != 0 && self.crash.statement.is_some(),
            Ending::Cancelled | Ending::NotStarted(_) => false,
            _ => true,
        }
    }
}

impl Tool {
    pub fn run(&self, passes: &Passes, input: &str, cancel: &Cancel) -> Arc<Run> {
        self.run_with(passes, &[], input, cancel)
    }

    pub fn run_with(
        &self,
        passes: &Passes,
        more: &[&str],
        input: &str,
        cancel: &Cancel,
    ) -> Arc<Run> {
        /// Of the standard error itself, which can hold the whole module.
        const KEPT_BYTES: usize = 16 << 10;
        let mut arguments = self.arguments(passes);
        arguments.extend(more.iter().map(|flag| flag.to_string()));
        let key = cache::key((&self.program, &arguments, self.limits, self.symbolizes, input));
        if let Some(run) = self.cache.get(key) {
            return run;
        }
        let finished = match (!cancel.is_cancelled()).then(Folder::new) {
            None => process::Finished::without_output(Ending::Cancelled),
            Some(Ok(folder)) => {
                let mut command = Command::new(&self.program.path);
                command.args(&arguments).current_dir(folder.path());
                if !self.symbolizes {
                    command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
                }
                process::run(&mut command, input.as_bytes(), self.limits, cancel)
            }
            Some(Err(error)) => {
                process::Finished::without_output(Ending::NotStarted(error.to_string()))
            }
        };
        let stderr = String::from_utf8_lossy(&finished.stderr);
        let run = Arc::new(Run {
            stdout: String::from_utf8_lossy(&finished.stdout).replace("\r\n", "\n"),
            stderr: stderr[..stderr.floor_char_boundary(KEPT_BYTES)].to_string(),
            messages: stderr::messages(&stderr),
            crash: if finished.succeeded() { Crash::default() } else { Crash::read(&stderr) },
            ending: finished.ending,
        });
        if !matches!(run.ending, Ending::Cancelled | Ending::NotStarted(_)) {
            self.cache.insert(key, run.clone(), run.stdout.len() + 2 * run.stderr.len());
        }
        run
    }

    fn arguments(&self, passes: &Passes) -> Vec<String> {
        let mut arguments = self.switches.clone();
        arguments.push(ONE_THREAD.into());
        arguments.extend(passes.flags());
        arguments
    }

    /// The command line of a run, with `input` as its file if there is one.
    pub fn command_line(&self, program: &str, input: Option<&str>, passes: &Passes) -> String {
        let arguments = self.arguments(passes);
        script::quoted(
            [program].into_iter().chain(input).chain(arguments.iter().map(String::as_str)),
        )
    }

    /// A note with the command that runs the passes on these units.
    pub fn reproduction(
        &self,
        project: &Project,
        chunk: &Chunk,
        units: &[ItemId],
        passes: &Passes,
    ) -> String {
        let file = project.path.as_deref().map_or("FILE".into(), |path| path.to_string_lossy());
        let lines: Vec<String> =
            units.iter().map(|unit| format!("--line={}", chunk.line(*unit))).collect();
        let own = crate::programs::own_spelling();
        let extract = [own.as_str(), "extract"].into_iter().chain(lines.iter().map(String::as_str));
        let extract = script::quoted(extract.chain([&*file]));
        format!(
            "to reproduce: {extract} | {}",
            self.command_line(&self.program.spelling(), None, passes)
        )
    }
}
