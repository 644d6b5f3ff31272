//! What the fuzz targets share. docs/extending.md tells how to run them.

mod mutate;

use std::backtrace::Backtrace;
use std::fmt;
use std::panic::PanicHookInfo;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, Once};

use ir::print::{PrintOptions, print};
use ir::{Body, Registry, VerifyOptions};
use tools::{Plan, Project, UserSettings, Workspace};

pub use mutate::mutate;

/// Names a folder for the finds. Fuzzing then goes on after one.
const FINDS_FOLDER: &str = "FUZZ_FINDS";

pub static REGISTRY: LazyLock<Arc<Registry>> = LazyLock::new(|| Arc::new(ir_core::registry()));

static PROJECT: LazyLock<Project> =
    LazyLock::new(|| Workspace::new(REGISTRY.clone()).project(None, &UserSettings::default()));

/// The first panic of the current run, whether or not the product caught it.
static PANIC: Mutex<Option<Find>> = Mutex::new(None);

struct Find {
    message: String,
    trace: Backtrace,
}

impl fmt::Display for Find {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}\n{}", self.message, self.trace)
    }
}

/// Declares a target from a function of the input's text.
#[macro_export]
macro_rules! target {
    ($check:expr) => {
        libfuzzer_sys::fuzz_target!(|data: &[u8]| $crate::run(data, $check));
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate(data, size, most, seed)
        });
    };
}

pub fn run(data: &[u8], check: fn(&str)) {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        // The product's own hook, which hides the panics that it catches, must come first.
        let _ = ir::pass::catch_panic(|| ());
        std::panic::set_hook(Box::new(record));
    });
    let text = String::from_utf8_lossy(data);
    // A thread for each run would spend much of its time waiting to be scheduled.
    let _ = stacker::grow(ir::limits::STACK_BYTES, || ir::pass::catch_panic(|| check(&text)));
    let Some(find) = PANIC.lock().ok().and_then(|mut first| first.take()) else { return };
    let Some(folder) = std::env::var_os(FINDS_FOLDER) else {
        eprintln!("{find}");
        std::process::abort();
    };
    keep(Path::new(&folder), &find, data);
}

fn record(panic: &PanicHookInfo<'_>) {
    let place = panic.location().map(|at| {
        format!("{}:{}", at.file().rsplit("/src/").next().unwrap_or_default(), at.line())
    });
    let message = panic.payload_as_str().unwrap_or("a panic");
    if let Ok(mut first) = PANIC.lock() {
        let message = format!("{} {message}", place.unwrap_or_default());
        first.get_or_insert_with(|| Find { message, trace: Backtrace::force_capture() });
    }
}

/// Keeps the shortest input for each kind of find.
fn keep(folder: &Path, find: &Find, data: &[u8]) {
    let title = find.message.lines().next().unwrap_or_default();
    let words = title.split(|char: char| !char.is_ascii_alphabetic()).filter(|it| it.len() > 2);
    let mut name = words.collect::<Vec<_>>().join("-");
    name.truncate(80);
    let input = folder.join(name);
    eprintln!("find: {}", input.display());
    if !input.metadata().is_ok_and(|known| known.len() <= data.len() as u64) {
        let _ = std::fs::create_dir_all(folder);
        let _ = std::fs::write(input.with_extension("why"), find.to_string());
        let _ = std::fs::write(input, data);
    }
}

/// What the `RUN:` lines of `text` ask for. They are only read.
pub fn plan(text: &str) -> Plan {
    PROJECT.plan(text, None)
}

pub fn is_valid(body: &Body) -> bool {
    first_error(body).is_none()
}

fn first_error(body: &Body) -> Option<ir::Diagnostic> {
    // Otherwise a check may fail in silence, where it meets a type of an unknown dialect.
    let options =
        VerifyOptions { registry: Some(&REGISTRY), first_error_only: true, ..Default::default() };
    ir::verify(body, body.root(), &options).into_iter().find(ir::Diagnostic::is_error)
}

/// Valid IR prints as text that reads as valid IR again.
pub fn assert_readable(body: &Body) {
    let text = print(body, body.root(), &PrintOptions::default()).text;
    let again = ir::parse::parse(&text, &REGISTRY, &Default::default());
    let error = again.diagnostics.into_iter().find(ir::Diagnostic::is_error);
    if let Some(error) = error.or_else(|| first_error(&again.body)) {
        let before = text.get(..error.span.start as usize).unwrap_or_default();
        let line = text[before.rfind('\n').map_or(0, |at| at + 1)..].lines().next();
        let kind = match body.find_op(body.root(), |op| op.is_unparsed()) {
            Some(_) => "unreadable unknown syntax",
            None => "unreadable",
        };
        panic!("{kind}: {}\n{}\n{text}", error.message, line.unwrap_or_default());
    }
}
