//! The commands and their flags.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};

/// A language server for MLIR. Without a command, it serves LSP on standard input and output.
#[derive(Parser)]
#[command(name = "mlir-analyzer", version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub server: Server,
}

/// The flags of `mlir-lsp-server`, so that this program can take its place.
#[derive(Args)]
#[command(next_help_heading = "Server options")]
pub struct Server {
    /// Serve on standard input and output, as is the default
    #[arg(long)]
    pub stdio: bool,
    /// How much to log to standard error
    #[arg(long, value_name = "LEVEL")]
    pub log: Option<LogLevel>,
    /// Indent the JSON that is sent
    #[arg(long)]
    pub pretty: bool,
    /// The same as --input-style=delimited --pretty --log=verbose
    #[arg(long)]
    pub lit_test: bool,
    /// How incoming messages are framed
    #[arg(long, value_name = "STYLE")]
    pub input_style: Option<InputStyle>,
    /// Some clients add this by themselves.
    #[arg(long = "clientProcessId", hide = true)]
    pub client_process: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum LogLevel {
    Error,
    Info,
    Verbose,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum InputStyle {
    /// With `Content-Length` headers
    Standard,
    /// Between `// -----` lines
    Delimited,
}

#[derive(Subcommand)]
pub enum Command {
    /// Show the editor's diagnostics for files
    Check(Check),
    /// Show each function's IR stage by stage, as diffs
    Preview(Preview),
    /// Run passes, as mlir-opt does
    #[command(disable_help_flag = true)]
    Opt(Forwarded),
    /// Import LLVM IR or export Calyx, as mlir-translate does
    #[command(disable_help_flag = true)]
    Translate(Forwarded),
    /// Interpret a function and print its results
    #[command(disable_help_flag = true)]
    Run(Forwarded),
    /// Format files in place
    Fmt(Fmt),
    /// Run the RUN lines of test files
    Test(Test),
    /// Print a small input that fails in the same way
    Reduce(Reduce),
    /// Print a function with the aliases and symbols that it needs
    Extract(Extract),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Forwarded {
    #[arg(allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    pub words: Vec<String>,
}

/// Which passes run, and whose.
#[derive(Args, Default)]
pub struct Passes {
    /// `builtin.module(func.func(cse))`, or a plain list such as `cse,inline{max-iterations=2}`
    #[arg(long, short, allow_hyphen_values = true)]
    pub pipeline: Option<String>,
    /// Run the passes with this mlir-opt-like program, in place of the built-in ones
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::ExecutablePath)]
    pub tool: Option<String>,
    /// Let the programs run that mlir-analyzer.toml and RUN lines name
    #[arg(long)]
    pub trust: bool,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub passes: Passes,
    /// Run each function before and after each pass, and compare the results
    #[arg(long)]
    pub validate: bool,
    #[arg(long, default_value = "text")]
    pub format: Format,
    /// Files, folders, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// For people, on standard error
    Text,
    /// One array, on standard output
    Json,
}

#[derive(Args)]
pub struct Preview {
    #[command(flatten)]
    pub passes: Passes,
    /// Only this function
    #[arg(long, short, value_name = "NAME")]
    pub function: Option<String>,
    /// Print each stage in full, not as a diff
    #[arg(long)]
    pub full: bool,
    pub file: PathBuf,
}

#[derive(Args)]
pub struct Fmt {
    /// Change nothing; show what would change, and fail if anything would
    #[arg(long)]
    pub check: bool,
    /// Files, folders, or `-` for standard input and output
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Test {
    /// Take this program for each `*-opt` that a RUN line names
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::ExecutablePath)]
    pub tool: Option<String>,
    /// List the cases that pass, too
    #[arg(long, short)]
    pub verbose: bool,
    /// Running tests implies it.
    #[arg(long, hide = true)]
    pub trust: bool,
    /// Files or folders
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Reduce {
    #[command(flatten)]
    pub passes: Passes,
    /// Reduce the failure of this function, not the first one
    #[arg(long, short, value_name = "NAME")]
    pub function: Option<String>,
    pub file: PathBuf,
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("which").required(true).multiple(true))]
pub struct Extract {
    /// The function of this name; may be repeated
    #[arg(long, short, value_name = "NAME", group = "which")]
    pub function: Vec<String>,
    /// The function on this line; may be repeated
    #[arg(long, value_name = "NUMBER", group = "which")]
    pub line: Vec<usize>,
    pub file: PathBuf,
}

/// `mlir-lsp-server` takes its flags with one dash too.
pub fn with_double_dashes(mut words: Vec<OsString>) -> Vec<OsString> {
    for word in words.iter_mut().skip(1) {
        match word.to_str() {
            Some(flag) if flag.starts_with("--") || flag.len() == 2 => {}
            Some(flag) if flag.starts_with('-') => *word = format!("-{flag}").into(),
            _ => break,
        }
    }
    words
}
