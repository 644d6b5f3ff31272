//! Each case states its verdict, which FileCheck 22 must share when it is installed.

use std::io::Write;
use std::process::{Command, Stdio};

use filecheck::{Options, check};

/// Flags, check file, input, and whether it passes.
const CASES: &[(&str, &str, &str, bool)] = &[
    ("", "CHECK: a  b", "x a \t b y", true),
    ("", "CHECK: b\nCHECK: a", "a\nb", false),
    ("", "// CHECK: a\r\n// CHECK-NEXT: b{{$}}\r\n", "a\r\nb\r\n", true),
    ("", "CHECK: a\nCHECK-NEXT: b", "a\n\nb", false),
    ("", "CHECK: a\nCHECK-NEXT: b", "a b\nb", false),
    ("", "CHECK: a\nCHECK-SAME: b", "a\nb", false),
    ("", "CHECK-NEXT: a", "a", false),
    ("", "CHECK: a\nCHECK-EMPTY:\nCHECK-NEXT: b", "a\n\nb", true),
    ("", "CHECK: a\nCHECK-EMPTY:", "a\nb\n\n", false),
    ("", "CHECK: a\nCHECK-NOT: x\nCHECK: b", "x a b x", true),
    ("", "CHECK: a\nCHECK-NOT: x", "a b x", false),
    ("", "CHECK-DAG: b\nCHECK-DAG: a\nCHECK: c", "a b c", true),
    ("", "CHECK-DAG: a\nCHECK-DAG: a", "a", false),
    ("--allow-deprecated-dag-overlap", "CHECK-DAG: a\nCHECK-DAG: a", "a", true),
    ("", "CHECK-DAG: b\nCHECK-NOT: x\nCHECK-DAG: a", "a b", false),
    ("", "CHECK-COUNT-3: a\nCHECK-NOT: a", "a a\na", true),
    ("", "CHECK-COUNT-3: a", "a a", false),
    ("", "CHECK-COUNT-0: a", "a", false),
    ("", "CHECK-LABEL: f\nCHECK: x\nCHECK-LABEL: g", "f\ng\nx\ng", false),
    ("", "CHECK-LABEL: [[A:.]]", "f", false),
    ("", "CHECK{LITERAL}: [[a]] {{b}}", "[[a]] {{b}}", true),
    ("", "CHECK: a\nCHECK_NEXT: b", "a\nb", false),
    ("", "CHECK: a\nCHECK-DAG-NOT: b", "a", false),
    ("", "CHECK: a\nXCHECK: b\nCHECK-OTHER: c\nCOM: CHECK: d", "a", true),
    ("", "CHECK:", "a", false),
    ("", "nothing", "a", false),
    ("", "CHECK-NOT: a", "", false),
    ("--allow-empty", "CHECK-NOT: a", "", true),
    ("", "CHECK: [[A:a|ab]]\nCHECK: <[[A]]>", "ab <ab>", true),
    ("", "CHECK: [[A:.*]], [[B:.*]]\nCHECK: <[[A]]>", "a, b, c\n<a, b>", true),
    ("", "CHECK: [[A:[a-z]+]] = [[A]]", "ab = c\nd = d", true),
    ("", "CHECK: [[A:[a-z]+]] = [[A]]", "ab = c", false),
    ("", "CHECK: [[[A:.]]]\nCHECK: [[A]]", "[q] q", true),
    ("", "CHECK: a\nCHECK-NOT: [[MISSING]]", "a", false),
    ("", "CHECK: {{\\d}}", "d", true),
    ("", "CHECK: a{{\\n}}b", "a\nb", false),
    ("", "CHECK: a{{[^x]}}b", "a\nb", false),
    ("", "CHECK: a{{[[:space:]]+}}b", "a\n b", true),
    ("", "CHECK: {{[]\\]+}}x", "]\\x", true),
    ("", "CHECK: {{{.*}}}", "{a}", true),
    ("", "CHECK: {{(a{2})}}b", "aab", true),
    ("", "CHECK: {{.*?}}", "a", false),
    ("", "CHECK: {{a|}}", "a", false),
    ("", "CHECK: {{a)}}", "a)", false),
    ("", "CHECK: a\nCHECK-SAME: {{^}}b", "ab", true),
    ("", "CHECK: é{{..}}ü", "ééü", true),
    ("", "CHECK: r[[#N:]]\nCHECK: r[[#N+1]] [[#mul(N, 2) - 1]]", "r4 r5 7", true),
    ("", "CHECK: [[#%#.4x,N:]]\nCHECK: [[#N+1]] [[#%d,N-256]]", "0x00ff 0x0100 -1", true),
    ("", "CHECK: [[#N:]] [[#N]]", "1 1", false),
    ("", "CHECK: [[#N:]]\nCHECK: [[#N-2]]", "1 -1", false),
    ("", "\nCHECK: [[@LINE+1]] [[# @LINE - 1]]", "3 1", true),
    ("-DA=x -D#%X,N=10", "CHECK: [[A]] [[#N+1]]", "x B", true),
    ("--enable-var-scope", "CHECK: [[A:a]]\nCHECK-LABEL: f\nCHECK: [[A]]", "a f a", false),
    ("--enable-var-scope", "CHECK: [[$A:a]]\nCHECK-LABEL: f\nCHECK: [[$A]]", "a f a", true),
    ("--check-prefixes=A,B", "A: a\nB-NEXT: b\nCHECK: c", "a\nb", true),
    ("--check-prefixes=A,B", "A: a", "a", false),
    ("--check-prefixes A,B --allow-unused-prefixes", "A: a", "a", true),
    ("--implicit-check-not=x", "CHECK: a", "a x", false),
    ("--match-full-lines", "CHECK: a", "a b\n  a ", true),
    ("--match-full-lines", "CHECK: a", "a b", false),
    ("--strict-whitespace", "CHECK: a b", "a  b", false),
    ("--ignore-case", "CHECK: a{{b}}", "AB", true),
];

fn arguments(flags: &str) -> Vec<String> {
    flags.split_whitespace().map(str::to_string).collect()
}

#[test]
fn gives_the_stated_verdicts() {
    for &(flags, checks, input, passes) in CASES {
        let failures = check(checks, input, &Options::parse(&arguments(flags)).unwrap());
        assert_eq!(failures.is_empty(), passes, "{flags} {checks:?} on {input:?}: {failures:?}");
    }
    assert!(Options::parse(&arguments("--check-prefix=A,B")).is_err());
}

#[test]
fn filecheck_gives_the_same_verdicts() {
    if Command::new("FileCheck-22").arg("--version").output().is_err() {
        assert!(std::env::var_os("MLIR_ANALYZER_REQUIRE_TOOLS").is_none(), "no FileCheck-22");
        return eprintln!("skipped: FileCheck-22 is not installed");
    }
    let path = format!("{}/checks.txt", env!("CARGO_TARGET_TMPDIR"));
    for &(flags, checks, input, passes) in CASES {
        std::fs::write(&path, checks).unwrap();
        let mut command = Command::new("FileCheck-22");
        command.arg(&path).args(arguments(flags)).stdin(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        assert_eq!(child.wait().unwrap().success(), passes, "{flags} {checks:?} on {input:?}");
    }
}

#[test]
fn each_label_reports_its_failure_with_the_nearest_line() {
    let checks = "CHECK-LABEL: @f\nCHECK: arith.addi %a\nCHECK-LABEL: @g\nCHECK-NOT: call\n";
    let input = "@f\n  memref.load\n  arith.addi %b\n@g\n  call @f\n";
    let shown: Vec<_> = check(checks, input, &Options::default())
        .into_iter()
        .map(|failure| (&checks[failure.directive.unwrap()], failure.input.unwrap().text))
        .collect();
    let expected = [("CHECK: arith.addi %a", "arith.addi %b"), ("CHECK-NOT: call", "call @f")];
    assert_eq!(shown, expected.map(|(directive, line)| (directive, line.to_string())));
}
