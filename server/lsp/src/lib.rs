//! The Language Server Protocol front end. UTF-16 ends here; docs/protocol.md lists what it adds to LSP.
//!
//! The main thread applies each edit as it arrives, and verifies once no more are waiting. Requests and
//! pipelines run on workers, each on a snapshot of the document.

mod capabilities;
mod checking;
mod diagnostics;
mod files_on_disk;
mod handlers;
mod job;
mod main_loop;
mod open;
mod positions;
mod progress;
mod server;
mod service;
mod transport;
mod warm_up;

use service::types;
use std::process::ExitCode;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What `mlir-lsp-server`'s flags ask for, and what the program around the server supplies.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Messages come without headers, with `// -----` between them, and are handled one at a time.
    pub delimited: bool,
    /// The output is indented.
    pub pretty: bool,
    /// Each incoming message is logged to standard error.
    pub verbose: bool,
    /// Has the allocator return what the calling thread no longer uses to the system.
    pub release_memory: Option<fn()>,
}

/// Serves on standard input and output until the client leaves.
pub fn serve(registry: ir::Registry) -> ExitCode {
    serve_with(registry, Options::default())
}

pub fn serve_with(registry: ir::Registry, options: Options) -> ExitCode {
    let served = ir_driver::on_large_stack(|| main_loop::run(registry, options));
    tools::end_children();
    served.and_then(|status| status.map_err(|error| error.to_string())).unwrap_or_else(|reason| {
        log(&format!("internal error: {reason}"));
        ExitCode::FAILURE
    })
}

/// A panic is caught and reported where it happens, so a poisoned lock is no reason for another.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Standard error may be closed too.
fn log(line: &str) {
    use std::io::Write;
    writeln!(std::io::stderr(), "mlir-analyzer: {line}").ok();
}
