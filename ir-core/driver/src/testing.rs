//! The harness for file tests.
//!
//! Each `.mlir`, `.cir` or `.ll` file starts with a comment such as `// ARGS: opt --cse`, and is run
//! in process, as standard input. `%S` in the arguments is the file's folder. What must hold:
//!
//! - Its standard output and then its standard error equal the sibling `NAME.expected`. With
//!   `UPDATE_EXPECT=1` that file is rewritten. No sibling means no output at all, unless the file
//!   has `CHECK` lines or the run verifies diagnostics; then it means success.
//! - Its `CHECK` lines, if any, match the standard output.
//! - With a line `// REFERENCE: same`, MLIR 22's own tool gives the same standard output and status.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ir::pass::{Outcome, Pipeline, RunOptions};
use ir::{Body, Registry};

use crate::{Call, Output, Source};

/// Checks that the declarations of `registry` compile, runs every test file in and below `folder`, and
/// panics with all that fail. The environment variable `TEST_FILES` keeps only the paths that contain its value.
pub fn check_folder(registry: &Registry, folder: impl AsRef<Path>) {
    assert_eq!(registry.problems(), [""; 0]);
    let mut files = Vec::new();
    collect(folder.as_ref(), &mut files);
    assert!(!files.is_empty(), "no test files in {}", folder.as_ref().display());
    let wanted = std::env::var("TEST_FILES").unwrap_or_default();
    files.retain(|path| path.to_string_lossy().contains(&wanted));
    files.sort();
    let failure =
        |path: &PathBuf| Some(format!("{}: {}", path.display(), check_file(registry, path).err()?));
    let failures: Vec<String> = files.iter().filter_map(failure).collect();
    let (failed, all) = (failures.len(), files.len());
    assert!(failures.is_empty(), "{failed} of {all} files failed\n\n{}", failures.join("\n\n"));
}

/// Runs a command, such as `["opt", "--cse"]`, with `text` as its standard input.
pub fn run_on(text: &str, registry: &Registry, arguments: &[&str]) -> Output {
    let arguments = Vec::from_iter(arguments.iter().map(ToString::to_string));
    crate::run(registry, &arguments, &Call { stdin: Some(text), ..Call::default() })
}

/// The IR of a text that must be valid.
pub fn read(text: &str, registry: &Registry) -> Body {
    let parsed = ir::parse::parse(text, registry, &Default::default());
    assert!(!parsed.has_errors(), "{:?}\n{text}", parsed.diagnostics);
    assert_eq!(ir::verify(&parsed.body, parsed.body.root(), &Default::default()), []);
    parsed.body
}

/// A copy of `body` after a pipeline that must succeed.
pub fn transformed(body: &Body, pipeline: &str, registry: &Registry) -> Body {
    let (mut body, passes) = (body.clone(), Pipeline::parse(pipeline, registry).unwrap());
    let report = passes.run(&mut body, &RunOptions::new(registry));
    assert!(matches!(report.outcome, Outcome::Done), "{pipeline}: {:?}", report.outcome);
    body
}

/// Whether `program` is installed. If not, says that the test skips, or panics when
/// `MLIR_ANALYZER_REQUIRE_TOOLS` is set.
pub fn has_tool(program: &str) -> bool {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&folders).any(|folder| folder.join(program).is_file());
    if !found {
        let required = std::env::var_os("MLIR_ANALYZER_REQUIRE_TOOLS").is_some();
        assert!(!required, "{program} is not installed");
        // The test runner hides what `eprintln!` writes.
        let line = format!("skipped: {program} is not installed\n");
        let _ = std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes());
    }
    found
}

fn collect(folder: &Path, files: &mut Vec<PathBuf>) {
    let entries = std::fs::read_dir(folder).unwrap_or_else(|e| panic!("{}: {e}", folder.display()));
    for path in entries.flatten().map(|entry| entry.path()) {
        if path.is_dir() {
            collect(&path, files);
        } else if path.extension().is_some_and(|end| end == "mlir" || end == "cir" || end == "ll") {
            files.push(path);
        }
    }
}

fn check_file(registry: &Registry, path: &Path) -> Result<(), String> {
    let text = crate::input::read(path)?;
    let first = text.lines().next().and_then(|line| line.split_once("ARGS:"));
    let words = first.and_then(|(_, line)| shlex::split(line));
    let folder = path.parent().unwrap_or(path).to_string_lossy();
    let words = words.ok_or("the first line must be a comment `ARGS: ...`")?;
    let arguments: Vec<String> = words.iter().map(|word| word.replace("%S", &folder)).collect();
    let output = crate::run(registry, &arguments, &Call { stdin: Some(&text), ..Call::default() });

    let options = filecheck::Options::default().lenient();
    let has_checks = !filecheck::directives(&text, &options).is_empty();
    let failures =
        if has_checks { filecheck::check(&text, &output.stdout, &options) } else { vec![] };
    if let Some(failure) = failures.first() {
        let at = failure.directive.as_ref().map_or(0, |directive| directive.start);
        let (line, _) = Source::new("", &text).position(at);
        return Err(format!(
            "line {line}: {}\n{}{}",
            failure.message, output.stdout, output.stderr
        ));
    }
    let verifies = arguments.iter().any(|argument| argument.contains("-verify-diagnostics"));
    if verifies && output.status != 0 && !path.with_extension("expected").exists() {
        return Err(output.stderr);
    }
    compare_with_sibling(path, &output, &folder, has_checks || verifies)?;
    if text.contains("REFERENCE: same") {
        compare_with_reference(path, &arguments, &output)?;
    }
    Ok(())
}

fn compare_with_sibling(
    path: &Path,
    output: &Output,
    folder: &str,
    checks_itself: bool,
) -> Result<(), String> {
    let sibling = path.with_extension("expected");
    let actual =
        format!("{}{}", output.stdout, output.stderr).replace(&format!("{folder}/"), "%S/");
    let expected = match std::fs::read_to_string(&sibling) {
        Ok(expected) => expected.replace("\r\n", "\n"),
        Err(_) if checks_itself && output.status == 0 => return Ok(()),
        Err(_) => String::new(),
    };
    if expected != actual && std::env::var_os("UPDATE_EXPECT").is_some() {
        return std::fs::write(&sibling, actual).map_err(|error| error.to_string());
    }
    same(&expected, &actual, "expected (UPDATE_EXPECT=1 rewrites it)")
}

fn compare_with_reference(path: &Path, arguments: &[String], ours: &Output) -> Result<(), String> {
    let (command, flags) = arguments.split_first().ok_or("ARGS names no command")?;
    let program = format!("mlir-{command}-22");
    if !has_tool(&program) {
        return Ok(());
    }
    let input = std::fs::File::open(path).map_err(|error| error.to_string())?;
    let theirs = Command::new(&program).args(flags).stdin(Stdio::from(input)).output();
    let theirs = theirs.map_err(|error| format!("{program}: {error}"))?;
    if theirs.status.code() != Some(i32::from(ours.status)) {
        let stderr = String::from_utf8_lossy(&theirs.stderr);
        return Err(format!(
            "our status is {}, and {program} has {}\n{stderr}",
            ours.status, theirs.status
        ));
    }
    same(&String::from_utf8_lossy(&theirs.stdout), &ours.stdout, &program)
}

fn same(expected: &str, actual: &str, expected_name: &str) -> Result<(), String> {
    if expected == actual {
        return Ok(());
    }
    let diff = similar::TextDiff::from_lines(expected, actual);
    Err(format!("the output differs\n{}", diff.unified_diff().header(expected_name, "actual")))
}
