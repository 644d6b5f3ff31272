//! The `opt`, `translate` and `run` commands over any registry, terminal diagnostics, and file tests.

pub mod expected;
mod flags;
pub mod input;
mod opt;
mod run;
mod source;
pub mod terminal;
pub mod testing;

use std::borrow::Cow;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ir::pass::catch_panic;
use ir::{Cancel, Inputs, Registry};

pub use source::Source;

use flags::Flags;

/// The exit status when the input has an error.
pub const FAILURE: u8 = 1;
/// The exit status for a wrong call.
pub const WRONG_CALL: u8 = 2;

/// Gives the registry for a text.
pub type RegistryFor<'a> = dyn Fn(&str) -> std::sync::Arc<Registry> + Sync + 'a;

/// The surroundings of a command that runs in this process.
#[derive(Clone, Default)]
pub struct Call<'a> {
    /// Taken in place of the real standard input.
    pub stdin: Option<&'a str>,
    /// The folder that the paths of input and output are relative to, if not the current one.
    pub folder: Option<&'a Path>,
    pub inputs: Option<&'a Inputs>,
    /// Gives the registry for an input's text, with any dialects that have to be loaded for it.
    pub dialects: Option<&'a RegistryFor<'a>>,
    /// Tries to transform and print a large text faster than as one module, with the same result.
    pub shortcut: Option<Shortcut>,
    pub cancel: Cancel,
    /// Whether diagnostics are coloured.
    pub colour: bool,
}

/// The output for a text, a pipeline and these options, or `None` to have it made as one module.
pub type Shortcut = fn(
    &str,
    &ir::pass::Pipeline,
    &ir::pass::RunOptions<'_>,
    &ir::print::PrintOptions,
) -> Option<String>;

impl<'a> Call<'a> {
    fn path(&self, file: &str) -> PathBuf {
        self.folder.unwrap_or(Path::new("")).join(file)
    }

    /// The name and the text of `file`, which is standard input if it is `-`.
    fn read<'f>(&self, file: &'f str) -> Result<(&'f str, Cow<'a, str>), Output> {
        let is_stdin = file == "-";
        let (name, path) =
            if is_stdin { (input::STDIN_NAME, file.into()) } else { (file, self.path(file)) };
        let text = match self.stdin.filter(|_| is_stdin) {
            Some(text) => Ok(text.into()),
            None => input::read(&path).map(Cow::Owned),
        };
        text.map(|text| (name, text)).map_err(|reason| Output {
            stdout: String::new(),
            stderr: format!("{name}:1:1: error: {reason}\n"),
            status: if is_stdin || path.is_file() { FAILURE } else { WRONG_CALL },
        })
    }
}

/// What a command printed, and its exit status.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    pub stdout: String,
    pub stderr: String,
    pub status: u8,
}

impl Output {
    fn error(status: u8, message: impl std::fmt::Display) -> Output {
        Output { stdout: String::new(), stderr: format!("error: {message}\n"), status }
    }
}

/// Runs `arguments`, which start with the command's name, on the real standard streams.
pub fn main(registry: &Registry, arguments: &[String], call: Call) -> ExitCode {
    let colour = terminal::wants_colour(&std::io::stderr());
    let call = Call { colour, ..call };
    let output = run(registry, arguments, &call);
    let _ = std::io::stderr().write_all(output.stderr.as_bytes());
    ExitCode::from(output.status.max(write_stdout(&output.stdout)))
}

/// Returns the exit status that is due. A reader that has gone, as `head` does, is no failure.
pub fn write_stdout(text: &str) -> u8 {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            let _ = writeln!(std::io::stderr(), "error: cannot write the output: {error}");
            FAILURE
        }
        _ => 0,
    }
}

/// Runs `arguments`, which start with the command's name, and returns what it printed.
pub fn run(registry: &Registry, arguments: &[String], call: &Call) -> Output {
    let outcome = on_large_stack(|| match arguments.first().map(String::as_str) {
        Some("opt" | "translate") => match Flags::parse(registry, arguments) {
            Ok(flags) if flags.help => {
                Output { stdout: flags::help(registry, &arguments[0]), ..Output::default() }
            }
            Ok(flags) => opt::run(registry, &flags, call),
            Err(message) => Output::error(WRONG_CALL, message),
        },
        Some("run") => run::run(registry, &arguments[1..], call),
        _ => Output::error(WRONG_CALL, "expected the command 'opt', 'translate' or 'run'"),
    });
    outcome.unwrap_or_else(|panic| Output::error(FAILURE, format!("internal error: {panic}")))
}

/// The file that these arguments read, unless that is standard input.
pub fn input_file(registry: &Registry, arguments: &[String]) -> Option<String> {
    Flags::parse(registry, arguments).ok()?.input.filter(|file| file != "-")
}

/// Why `run` would refuse these arguments as a wrong call, if it would.
pub fn refusal(registry: &Registry, arguments: &[String]) -> Option<String> {
    Flags::parse(registry, arguments).err()
}

/// Runs `work` on a thread whose stack holds the deepest IR. The error is a panic's message.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, String> {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(ir::limits::STACK_BYTES);
        let thread = builder.spawn_scoped(scope, || catch_panic(work));
        let thread = thread.map_err(|error| format!("cannot start a thread: {error}"))?;
        thread.join().unwrap_or_else(|_| Err("a panic".into()))
    })
}
