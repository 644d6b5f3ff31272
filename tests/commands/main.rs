//! The command line as a user sees it.

#[path = "../support/mod.rs"]
mod support;

use std::path::Path;

use support::{Finished, folder_with, product, run};

const VALID: &str = "\
func.func @twice(%a: i8) -> i8 {
  %x = arith.addi %a, %a : i8
  %y = arith.addi %a, %a : i8
  return %y : i8
}
";
const BROKEN: &str = "func.func @f() -> i8 {\n  return %gone : i8\n}\n";

fn call(arguments: &str, input: impl AsRef<[u8]>) -> Finished {
    run(&mut product(&arguments.split(' ').collect::<Vec<_>>()), input)
}

fn call_in(folder: &Path, arguments: &str) -> Finished {
    run(product(&arguments.split(' ').collect::<Vec<_>>()).current_dir(folder), "")
}

#[test]
fn check_gives_the_same_error_however_the_file_was_saved() {
    let clean = call("check -", BROKEN);
    assert_eq!((clean.status, clean.out.as_str()), (1, ""));
    assert!(
        clean.err.starts_with(
            "<stdin>:2:10: error: use of undeclared SSA value name\n2 |   return %gone : i8\n"
        ),
        "{}",
        clean.err
    );
    let windows = format!("\u{feff}{}", BROKEN.replace('\n', "\r\n"));
    assert_eq!(call("check -", &windows), clean);
    assert_eq!(call("check -", BROKEN.replace('\n', "\r")), clean);
    assert_eq!(
        call("check -", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()),
        clean
    );
}

#[test]
fn what_is_not_text_is_named() {
    for command in ["check -", "opt", "fmt -"] {
        for (input, message) in [
            (&b"\n// \xe9\n"[..], "line 2 holds the byte 0xe9"),
            (b"ML\xefR\x0d", "this is MLIR bytecode"),
        ] {
            let done = call(command, input);
            assert!(done.status == 1 && done.err.contains(message), "{command}: {done:?}");
        }
    }
}

#[test]
fn a_wrong_call_exits_with_2_and_suggests() {
    for (arguments, message) in [
        ("check --pipeline csse -", "did you mean 'cse'?"),
        ("check --pipelin cse -", "--pipeline"),
        ("check --tool ./no-such-opt -", "does not exist"),
        ("check no-such.mlir", "no-such.mlir:1:1: error: cannot read the file"),
        ("preview --function twise -", "did you mean '@twice'?"),
        ("opt --canonicalise", "did you mean '--canonicalize'?"),
        ("opt a.mlir b.mlir", "expected one input file"),
        ("translate", "--import-llvm"),
    ] {
        let done = call(arguments, VALID);
        assert!(done.status == 2 && done.err.contains(message), "{arguments}: {done:?}");
    }
}

#[test]
fn a_folder_is_checked_with_its_settings_as_json() {
    let files = [
        ("a/ok.mlir", VALID),
        ("b.mlir", BROKEN),
        (".hidden/c.mlir", BROKEN),
        ("mlir-analyzer.toml", "\npipline = 'cse'"),
    ];
    let done = call_in(folder_with(&files).path(), "check --format json .");
    let found: Vec<serde_json::Value> = serde_json::from_str(&done.out).unwrap();
    let name = |it: &serde_json::Value| {
        Path::new(it["file"].as_str().unwrap()).file_name().unwrap().display().to_string()
    };
    let places: Vec<_> =
        found.iter().map(|it| format!("{}:{} {}", name(it), it["line"], it["severity"])).collect();
    assert_eq!(places, ["mlir-analyzer.toml:2 \"warning\"", "b.mlir:2 \"error\""]);
    assert_eq!((done.status, done.err.as_str()), (1, ""));
}

#[test]
fn settings_that_cannot_be_read_are_never_passed_over() {
    let folder =
        folder_with(&[("mlir-analyzer.toml", "```toml\npipeline = 'cse'\n```"), ("a.mlir", VALID)]);
    for command in ["check", "preview", "reduce"] {
        let done = call_in(folder.path(), &format!("{command} a.mlir"));
        assert!(
            done.status == 1 && done.err.contains("mlir-analyzer.toml:1:"),
            "{command}: {done:?}"
        );
    }
}

#[test]
fn a_long_line_is_shown_in_part() {
    let done = call("check -", format!("{}%", " ".repeat(1 << 20)));
    assert!(done.status == 1 && done.err.len() < 1000, "{}", done.err.len());
}

#[test]
fn preview_shows_a_diff_for_each_pass() {
    let expected = "\
=== @twice (built-in: cse,sccp)
--- input (4 ops)
  func.func @twice(%a: i8) -> i8 {
    %x = arith.addi %a, %a : i8
    %y = arith.addi %a, %a : i8
    return %y : i8
  }
--- cse (3 ops)
  func.func @twice(%a: i8) -> i8 {
-   %x = arith.addi %a, %a : i8
    %y = arith.addi %a, %a : i8
    return %y : i8
  }
--- sccp: no change
";
    assert_eq!(call("preview --pipeline cse,sccp -", VALID).out, expected);
    assert_eq!(call("preview -", format!("{BROKEN}{VALID}")).status, 1);
    assert_eq!(call("preview --function twice -", format!("{BROKEN}{VALID}")).status, 0);
}

#[test]
fn opt_splits_verifies_and_prints_as_mlir_opt_does() {
    if !ir_driver::testing::has_tool("mlir-opt-22") {
        return;
    }
    let expects = BROKEN.replace(": i8\n", ": i8 // expected-error {{undeclared}}\n");
    let parts = format!("{VALID}// -----\n{expects}// -----\n\"toy.op\"() : () -> ()\n");
    for (flags, input) in [
        ("-split-input-file -cse", parts.as_str()),
        ("--split-input-file --verify-diagnostics", &parts),
        (
            "--split-input-file --verify-diagnostics --allow-unregistered-dialect --verify-roundtrip",
            &parts,
        ),
        ("--split-input-file --output-split-marker=//next --mlir-print-op-generic", &parts),
        ("--pass-pipeline builtin.module(func.func(cse)) --mlir-print-local-scope", VALID),
        ("--no-implicit-module", VALID),
        ("--mlir-print-debuginfo", VALID),
    ] {
        let ours = call(&format!("opt {flags}"), input);
        let theirs = run(std::process::Command::new("mlir-opt-22").args(flags.split(' ')), input);
        assert_eq!((ours.status, ours.out), (theirs.status, theirs.out), "{flags}");
    }
}

#[test]
fn a_failed_run_leaves_the_output_file() {
    let folder = folder_with(&[("a.mlir", BROKEN)]);
    assert_eq!(call_in(folder.path(), "opt a.mlir -o a.mlir").status, 1);
    assert_eq!(std::fs::read_to_string(folder.path().join("a.mlir")).unwrap(), BROKEN);
}

#[test]
fn fmt_checks_and_rewrites() {
    let folder = folder_with(&[("a.mlir", &VALID.replace("\n  ", "\n"))]);
    let statuses =
        ["fmt --check .", "fmt .", "fmt --check ."].map(|call| call_in(folder.path(), call).status);
    assert_eq!(statuses, [1, 0, 0]);
    assert_eq!(std::fs::read_to_string(folder.path().join("a.mlir")).unwrap(), VALID);
}

#[test]
fn test_counts_its_cases() {
    let test = |check: &str| {
        format!("// RUN: toy-opt --cse %s | FileCheck %s\n// CHECK-COUNT-{check}: addi\n{VALID}")
    };
    let folder = folder_with(&[
        ("a.mlir", &test("1")),
        ("b.mlir", &test("2")),
        ("c.mlir", "// RUN: make\n"),
    ]);
    let done = call_in(folder.path(), "test a.mlir b.mlir c.mlir");
    let expected = "FAIL b.mlir:1 @twice\nSKIP c.mlir:1 line 1: set 'make' under [tools] in mlir-analyzer.toml\n1 passed, 1 failed, 1 skipped\n";
    assert_eq!((done.status, done.out.as_str()), (1, expected));
    assert!(done.err.starts_with(
        "b.mlir:2:4: error: CHECK-COUNT-2: expected string not found in input (2 out of 2)"
    ));
}

#[test]
#[cfg(unix)]
fn the_workspace_tool_needs_trust_and_the_reproduction_works() {
    let stand_in = support::STAND_IN;
    let text = format!("{VALID}func.func @bad() {{\n  return\n}}\n");
    let folder = folder_with(&[
        ("it's.mlir", &text),
        ("mlir-analyzer.toml", &format!("tool = '{stand_in}'\npipeline = 'assert'")),
    ]);
    let untrusted = call_in(folder.path(), "check it's.mlir");
    assert!(
        untrusted.status == 0 && untrusted.err.contains("runs only in a trusted workspace"),
        "{untrusted:?}"
    );
    let trusted = call_in(folder.path(), "check --trust it's.mlir");
    let command = trusted.err.split_once("to reproduce: ").unwrap().1;
    let again = run(std::process::Command::new("sh").args(["-c", command]), "");
    assert!(again.err.contains("Assertion `width > 0' failed"), "{again:?}");
}

#[test]
fn completions_name_the_commands() {
    assert!(call("completions bash", "").out.contains("reduce"));
}

#[test]
fn a_pasted_character_that_is_hard_to_see_is_named() {
    let settings =
        folder_with(&[("mlir-analyzer.toml", "pipeline = \"cse\"\u{a0}\n"), ("a.mlir", VALID)]);
    for (finished, named) in [
        (call("check -", VALID.replace("  return", "\u{a0} return")), "U+00A0 is a special space"),
        (call("opt", "module attributes {a.b = “x”} {}"), "U+201C is a typographic quote"),
        (call("translate --import-llvm", "\u{1b}[32m@g = global i8 0"), "colour code"),
        (call_in(settings.path(), "check a.mlir"), "U+00A0"),
    ] {
        assert!(finished.err.contains(named), "{}", finished.err);
    }
}

#[test]
fn opt_refuses_to_print_a_type_that_it_does_not_know() {
    let input = "%a = other.make\nother.scope uses(%a : i8) {\n%b = arith.addi %a, %a : i8\n}";
    let finished = call("opt --allow-unregistered-dialect", input);
    assert!(finished.err.contains("3:6: error: 'arith.addi' cannot be printed"), "{finished:?}");
}
