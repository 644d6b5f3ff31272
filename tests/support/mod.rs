//! Runs the product and its peers as processes.
#![allow(dead_code, reason = "each test program uses its own part")]

pub mod client;

use std::io::Write;
use std::process::{Command, Stdio};

pub const PRODUCT: &str = env!("CARGO_BIN_EXE_mlir-analyzer");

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

/// The product, with its caches kept apart from the user's.
pub fn product(arguments: &[&str]) -> Command {
    let mut command = Command::new(PRODUCT);
    command.args(arguments).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}
