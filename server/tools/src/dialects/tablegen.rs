//! Runs `llvm-tblgen --dump-json`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use dialects_tablegen::Dialects;
use ir::{Cancel, Place};

use super::Source;
use crate::process::{self, Folder, Limits};
use crate::programs::Program;

const LIMITS: Limits =
    Limits { time: Duration::from_secs(60), memory_bytes: 4 << 30, output_bytes: 1 << 20 };

/// Why a file cannot be loaded.
pub(super) struct Fault {
    pub message: String,
    pub place: Option<Place>,
}

impl Fault {
    pub fn new(message: String) -> Fault {
        Fault { message, place: None }
    }

    pub fn file(&self) -> Option<&Path> {
        if let Some(Place::File { path, .. }) = &self.place { Some(path) } else { None }
    }

    /// From the first line of the form `file:line:column: error: message`.
    fn reported(stderr: &str) -> Option<Fault> {
        let (before, message) = stderr.lines().find_map(|line| line.split_once("error: "))?;
        let mut parts = before.trim_end_matches([' ', ':']).rsplitn(3, ':');
        let mut number = || parts.next()?.parse().ok();
        let position = number().zip(number());
        let place = position.zip(parts.next()).map(|((column, line), path)| Place::File {
            path: path.into(),
            line,
            column,
        });
        Some(Fault { message: message.to_owned(), place })
    }
}

/// The dialects in a file, and all files that were read.
pub(super) fn read(
    program: &Program,
    source: &Source,
    cancel: &Cancel,
) -> Result<(Dialects, Vec<PathBuf>), Fault> {
    let folder =
        Folder::new().map_err(|error| Fault::new(format!("no temporary folder: {error}")))?;
    let mut command = Command::new(&program.path);
    command.current_dir(folder.path()).args(["--dump-json", "-o", "records", "-d", "files"]);
    for include in &source.includes {
        command.arg("-I").arg(include);
    }
    let finished = process::run(command.arg(&source.file), &[], LIMITS, cancel);
    if !finished.succeeded() {
        let fault = Fault::reported(&String::from_utf8_lossy(&finished.stderr));
        return Err(
            fault.unwrap_or_else(|| Fault::new(format!("{} {}", program.name(), finished.ending)))
        );
    }
    let output = |name: &str| {
        std::fs::read(folder.path().join(name))
            .map_err(|_| Fault::new(format!("{} wrote no records", program.name())))
    };
    let mut files = included(&String::from_utf8_lossy(&output("files")?));
    files.insert(0, source.file.display().to_string());
    let dialects = dialects_tablegen::convert(&output("records")?, &files).map_err(Fault::new)?;
    Ok((dialects, files.into_iter().map(PathBuf::from).collect()))
}

/// The paths in `records: a.td b.td`. Spaces in them are not escaped, but all are absolute.
fn included(rule: &str) -> Vec<String> {
    let mut files: Vec<String> = Vec::new();
    for word in rule.trim_end().split(' ').skip(1) {
        match files.last_mut().filter(|_| !Path::new(word).is_absolute()) {
            Some(file) => *file += &format!(" {word}"),
            None => files.push(word.to_owned()),
        }
    }
    files
}
