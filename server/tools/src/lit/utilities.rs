//! The small commands that `RUN:` lines use beside MLIR's tools, done here without a process.

use std::path::Path;

use crate::process::{Ending, Finished};

pub(super) const NAMES: [&str; 7] = ["cat", "cmp", "count", "diff", "echo", "false", "true"];

/// Paths are relative to `folder`.
pub(super) fn run(name: &str, arguments: &[String], stdin: &[u8], folder: &Path) -> Finished {
    let read = |file: &String| match file.as_str() {
        "-" => Ok(stdin.to_vec()),
        file => ir_driver::input::read_bytes(&folder.join(file))
            .map_err(|reason| format!("{file}: {reason}")),
    };
    let (flags, files): (Vec<&String>, Vec<&String>) =
        arguments.iter().partition(|argument| argument.starts_with('-') && *argument != "-");
    let printed = match (name, files.as_slice()) {
        ("true", _) => Ok(Vec::new()),
        ("echo", _) => Ok(format!("{}\n", arguments.join(" ")).into_bytes()),
        ("cat", []) => Ok(stdin.to_vec()),
        ("cat", files) => {
            files.iter().copied().map(read).collect::<Result<Vec<_>, _>>().map(|all| all.concat())
        }
        ("count", [wanted]) => match memchr::memchr_iter(b'\n', stdin).count() {
            lines if wanted.parse() == Ok(lines) => Ok(Vec::new()),
            lines => Err(format!("expected {wanted} lines, but got {lines}")),
        },
        ("cmp" | "diff", [left, right]) => {
            let loose = flags.iter().any(|flag| matches!(flag.as_str(), "-w" | "-b" | "-B"));
            read(left).and_then(|left| compare(&left, &read(right)?, loose))
        }
        ("false", _) => Err(String::new()),
        _ => Err("wrong number of arguments".into()),
    };
    match printed {
        Ok(stdout) => Finished { ending: Ending::Exit(0), stdout, stderr: Vec::new() },
        Err(reason) => {
            Finished { ending: Ending::Exit(1), stdout: Vec::new(), stderr: reason.into_bytes() }
        }
    }
}

fn compare(left: &[u8], right: &[u8], ignores_whitespace: bool) -> Result<Vec<u8>, String> {
    let solid = |text: &[u8]| {
        text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<_>>()
    };
    if left == right || ignores_whitespace && solid(left) == solid(right) {
        return Ok(Vec::new());
    }
    let same = left.iter().zip(right).take_while(|(a, b)| a == b).count();
    Err(format!(
        "the files differ at line {}",
        memchr::memchr_iter(b'\n', &left[..same]).count() + 1
    ))
}
