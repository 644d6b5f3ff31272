//! The `mlir-analyzer` program: a language server, and the same analysis on the command line.

mod allocator;
mod arguments;
mod commands;
mod diff;
mod documents;

use std::process::ExitCode;

use clap::Parser;
use ir_driver::{FAILURE, WRONG_CALL};

use arguments::Arguments;

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().collect();
    let registry = ir_core::registry();
    // These take their flags as LLVM's tools do, which clap cannot express.
    if words
        .get(1)
        .is_some_and(|command| ["opt", "translate", "run"].iter().any(|name| command == name))
    {
        return match words[1..]
            .iter()
            .map(|word| word.clone().into_string())
            .collect::<Result<Vec<_>, _>>()
        {
            Ok(words) => commands::drive(registry, &words),
            Err(word) => {
                commands::fail(WRONG_CALL, &format!("the argument {word:?} is not UTF-8")).into()
            }
        };
    }
    let arguments = Arguments::parse_from(arguments::with_double_dashes(words));
    tools::end_children_on_signal();
    let Some(command) = arguments.command else {
        return commands::serve(registry, &arguments.server);
    };
    let status = ir_driver::on_large_stack(|| commands::run(registry, command));
    tools::end_children();
    status
        .unwrap_or_else(|panic| commands::fail(FAILURE, &format!("internal error: {panic}")))
        .into()
}
