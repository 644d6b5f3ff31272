//! `expected-*` comments, `CHECK` lines, and running the cases of a file.

use ir::Cancel;
use tools::TestOutcome;

use crate::{Folder, WITH_TOOL, functions, shown};

const TWICE: &str = "func.func @twice(%a: i8) -> i8 {
  %x = arith.addi %a, %a : i8
  %y = arith.addi %a, %a : i8
  return %y : i8
}
";

#[test]
fn a_met_expectation_is_quiet_and_an_unmet_one_is_an_error() {
    let text = "// RUN: toy-opt %s -split-input-file -verify-diagnostics
func.func @a() {
  // expected-error @below {{undeclared SSA value}}
  return %x : i8
}
// -----
// expected-warning @+1 {{odd}}
func.func private @b()
// -----
// expected-error @+1 {{only its own verifier knows}}
toy.op
// -----
// expected-error @+1 {{that goes for attributes too}}
func.func private @c() attributes {toy.kernel}
";
    let mut found = Folder::new("").check(text, "");
    found.retain(|found| !found.contains("Hint"));
    assert_eq!(found, ["7 Error: expected warning \"odd\" was not produced"]);
}

#[test]
fn expectations_apply_to_what_the_tool_says() {
    let folder = Folder::new(WITH_TOOL);
    let text = |kind| {
        format!(
            "// RUN: toy-opt %s --remark -verify-diagnostics\n// expected-{kind} @below {{{{seen}}}}\n{}",
            functions("bad")
        )
    };
    assert_eq!(folder.check(&text("remark"), ""), [""; 0]);
    assert_eq!(
        folder.check(&text("error"), ""),
        ["2 Error: expected error \"seen\" was not produced", "3 Remark: seen"]
    );
}

#[test]
fn a_mismatch_is_information_with_our_passes_and_an_error_with_theirs() {
    let text = format!("// RUN: toy-opt %s --cse | FileCheck %s\n// CHECK: arith.addi %b\n{TWICE}");
    let message = "CHECK: expected string not found in input; nearest output:";
    assert_eq!(
        Folder::new("").check(&text, ""),
        [format!("2 Remark: {message} `%0 = arith.addi %arg0, %arg0 : i8`")]
    );
    assert_eq!(
        Folder::new(WITH_TOOL).check(&text, ""),
        [format!("2 Error: {message} `%x = arith.addi %a, %a : i8`")]
    );
}

fn outcomes(text: &str) -> Vec<String> {
    let results = Folder::new(WITH_TOOL.replace("tool =", "tools.real-opt =").as_str())
        .project()
        .run_tests(text, &Cancel::default());
    let show = |result: tools::TestResult| match result.outcome {
        TestOutcome::Passed => format!("{} passed", result.case.name),
        TestOutcome::Failed(failures) => {
            format!("{} failed at {}", result.case.name, shown(text, &failures).concat())
        }
        TestOutcome::Skipped(reason) => format!("{} skipped: {reason}", result.case.name),
    };
    results.into_iter().map(show).collect()
}

#[test]
fn each_case_gets_its_own_result() {
    let case = |name, label| format!("// CHECK-LABEL: @{label}(\n{}// -----\n", functions(name));
    let text = format!(
        "// RUN: toy-opt %s -split-input-file | FileCheck %s\n{}{}{}",
        case("a", "a"),
        case("b", "x"),
        case("c", "c")
    );
    let found = outcomes(&text);
    assert_eq!((found.len(), found[0].as_str(), found[2].as_str()), (3, "@a passed", "@c passed"));
    assert!(found[1].starts_with("@b failed at 7 Error: CHECK-LABEL: expected string not found"));
    let found = outcomes(&format!("{text}toy.func @d\n"));
    assert!(
        found[1].starts_with("@b failed")
            && found[3].starts_with("@d skipped: the dialect 'toy' is not built in"),
        "{found:?}"
    );
}

#[test]
fn run_lines_have_pipes_files_and_not() {
    for (lines, outcome) in [
        ("toy-opt %s -o %t && toy-opt < %t > %t2\n// RUN: diff %t %t2", "passed"),
        (
            "not real-opt %s --refuse 2>&1 | FileCheck %s --check-prefix=E\n// E: error: cannot lower",
            "passed",
        ),
        ("not --crash real-opt %s --assert", "passed"),
        ("toy-opt %s | count 6", "passed"),
        ("false\n// XFAIL: *", "passed"),
        ("not toy-opt %s", "failed at 1 Error: toy-opt exited with status 0, but should fail"),
        (
            "real-opt %s --assert",
            "failed at 1 Error: real-opt crashed (aborted): Assertion `width > 0' failed",
        ),
        ("python %s", "skipped: set 'python' under [tools] in mlir-analyzer.toml"),
        ("toy-opt %s %flags", "skipped: the substitution '%flags' is not known"),
    ] {
        assert_eq!(
            outcomes(&format!("// RUN: {lines}\n{}", functions("bad"))),
            [format!("@bad {outcome}")]
        );
    }
}

fn write_checks(text: &str, pipeline: &str) -> String {
    let offset = text.find("func.func @twice(%").unwrap();
    let edits = Folder::new("")
        .plan(text, pipeline)
        .write_checks(text, offset, &Cancel::default())
        .unwrap();
    let mut text = text.to_string();
    edits.iter().rev().for_each(|(span, new)| text.replace_range(span.range(), new));
    text
}

#[test]
fn check_lines_are_written_and_refreshed() {
    let run = "// RUN: mlir-opt %s --cse | FileCheck %s\n\n";
    let checks = "\
// CHECK-LABEL: func.func @twice(
// CHECK-SAME:      %[[ARG0:.*]]: i8) -> i8 {
// CHECK-NEXT:    %[[V0:.*]] = arith.addi %[[ARG0]], %[[ARG0]] : i8
// CHECK-NEXT:    return %[[V0]] : i8
// CHECK-NEXT:  }
";
    let mut untrusted = Folder::new("");
    untrusted.user.trusted = false;
    let written = write_checks(TWICE, "cse");
    assert_eq!(written, format!("{run}{checks}{TWICE}"));
    assert_eq!(untrusted.check(&written, ""), [""; 0]);
    assert_eq!(write_checks(&written, ""), written);

    let next = format!("// CHECK-LABEL: @next\n{}", functions("next"));
    let stale = TWICE.replace("%y : i8\n", "%y : i8 // CHECK: old\n  // CHECK: older\n");
    let refreshed = write_checks(&format!("{run}// CHECK-LABEL: @twice\n{stale}{next}"), "");
    assert_eq!(refreshed, format!("{run}{checks}{TWICE}{next}"));
}
