//! One module for each command. Each returns its exit status.

mod check;
mod cut;
mod format;
mod preview;
mod test;

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use clap::CommandFactory;
use ir::Registry;
use ir_driver::WRONG_CALL;
use tools::{UserSettings, Workspace};

use crate::arguments::{Arguments, Command, InputStyle, LogLevel, Server};
use crate::documents::Refusal;

pub fn run(registry: Registry, command: Command) -> u8 {
    let workspace = Workspace::new(Arc::new(registry));
    let status = match command {
        Command::Check(arguments) => check::run(&workspace, &arguments),
        Command::Preview(arguments) => preview::run(&workspace, &arguments),
        Command::Fmt(arguments) => format::run(&arguments),
        Command::Test(arguments) => test::run(&workspace, arguments),
        Command::Reduce(arguments) => cut::reduce(&workspace, &arguments),
        Command::Extract(arguments) => cut::extract(&workspace, &arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "mlir-analyzer", &mut script);
            Ok(ir_driver::write_stdout(&String::from_utf8_lossy(&script)))
        }
        Command::Opt(_) | Command::Translate(_) | Command::Run(_) => {
            Ok(fail(WRONG_CALL, "the command must come first"))
        }
    };
    status.unwrap_or_else(|refusal| refusal.report())
}

/// `opt`, `translate` and `run`.
pub fn drive(registry: Registry, words: &[String]) -> ExitCode {
    let file = ir_driver::input_file(&registry, words);
    let user = UserSettings { root: std::env::current_dir().ok(), ..UserSettings::default() };
    let project = Workspace::new(Arc::new(registry)).project(file.as_deref().map(Path::new), &user);
    let dialects = |text: &str| {
        project
            .with_dialects(&tools::mentioned_dialects(text), &ir::Cancel::default())
            .registry()
            .clone()
    };
    let call = ir_driver::Call {
        inputs: Some(project.inputs()),
        dialects: Some(&dialects),
        shortcut: Some(analysis::transformed),
        ..Default::default()
    };
    ir_driver::main(project.registry(), words, call)
}

pub fn serve(registry: Registry, flags: &Server) -> ExitCode {
    let options = lsp::Options {
        delimited: flags.lit_test || flags.input_style == Some(InputStyle::Delimited),
        pretty: flags.lit_test || flags.pretty,
        verbose: flags.lit_test || flags.log == Some(LogLevel::Verbose),
        release_memory: Some(crate::allocator::release_unused),
    };
    lsp::serve_with(registry, options)
}

pub fn fail(status: u8, message: &str) -> u8 {
    Refusal { status, file: None, message: message.into() }.report()
}
