//! Runs the product and its peers as processes.
#![allow(dead_code, reason = "each test program uses its own part")]

pub mod client;

use std::io::Write;
use std::process::{Command, Stdio};

pub const PRODUCT: &str = env!("CARGO_BIN_EXE_mlir-analyzer");

/// Stands in for a user's `mlir-opt`.
pub const STAND_IN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tools/tests/stand-ins/toy-opt");

#[derive(Debug, PartialEq)]
pub struct Finished {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Finished {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = std::thread::scope(|scope| {
        // The program may rightly exit before it has read everything.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Finished {
        status: output.status.code().unwrap_or(-1),
        out: text(&output.stdout),
        err: text(&output.stderr),
    }
}

/// A temporary folder that holds these files. Its name has a space, as users' folders do.
pub fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::Builder::new().prefix("a folder ").tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

#[cfg(unix)]
pub fn write_script(path: &std::path::Path, commands: &str) {
    std::fs::write(path, format!("#!/bin/sh\n{commands}\n")).unwrap();
    std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
}

/// The product, with its caches kept apart from the user's.
pub fn product(arguments: &[&str]) -> Command {
    let mut command = Command::new(PRODUCT);
    command.args(arguments).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}
