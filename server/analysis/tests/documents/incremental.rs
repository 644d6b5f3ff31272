//! After any edits, a document gives what a fresh one gives, and it does no more than it must.

use crate::{open, replace, report};
use analysis::Document;
use ir::Cancel;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const SAMPLE: &str = include_str!("sample.mlir");
const KEYSTROKES: [&str; 27] = [
    "",
    "",
    "{",
    "}",
    "(",
    ")",
    "\"",
    "%",
    "//",
    "\n",
    "\r\n",
    "\r",
    " ",
    ",",
    "\n// -----\n",
    "i64",
    "@first",
    "é😀",
    "\n}\n",
    "\nmodule {\n",
    "\n#shift = 1\n",
    "\nfunc.func private @first()\n",
    "\n%top = toy.make\n",
    "-",
    "=",
    "\u{feff}",
    "\n  func.func @new() {\n    return\n  }\n",
];

fn summary(document: &Document) -> String {
    assert!(document.lower(&Cancel::default()));
    let units: Vec<String> =
        document.units().map(|unit| format!("{:?} {:?}", unit.kind(), unit.text())).collect();
    units.join("\n") + "\n" + &report(document)
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_run_of_edits_gives_what_a_fresh_open_gives(
        edits in prop::collection::vec(
            (0.0..1.0f64, any::<bool>(), prop::sample::select(&[0usize, 0, 0, 1, 3, 90][..]), prop::sample::select(&KEYSTROKES[..]), 0..4u8),
            1..10,
        )
    ) {
        let (mut document, mut text) = (open(SAMPLE), SAMPLE.to_owned());
        for (place, is_at_line_start, removed, typed, pause) in edits {
            let mut start = text.floor_char_boundary((place * text.len() as f64) as usize);
            if is_at_line_start {
                start = text[..start].rfind('\n').map_or(0, |at| at + 1);
            }
            let range = start..text.floor_char_boundary(start + removed);
            let old = text[range.clone()].to_owned();
            let mut change = |range: std::ops::Range<usize>, typed: &str, is_checked: bool| {
                text.replace_range(range.clone(), typed);
                document.edit(range, typed);
                if is_checked {
                    assert!(document.refresh(&Cancel::default()));
                    assert_eq!(document.rope().to_string(), text);
                    let found = summary(&document);
                    assert_eq!(found, summary(&open(&text)));
                    assert!(!found.contains("internal error"), "{found}");
                }
            };
            change(range, typed, pause > 0);
            if pause > 1 {
                change(start..start + typed.len(), &old, true);
            }
        }
    }
}

#[test]
fn a_string_left_open_before_a_carriage_return_takes_in_the_next_unit() {
    let mut document = open("toy.a \"x\"\rtoy.b\ntoy.c\n");
    document.edit(8..9, "");
    assert!(document.refresh(&Cancel::default()));
    assert_eq!(summary(&document), summary(&open("toy.a \"x\rtoy.b\ntoy.c\n")));
}

#[test]
fn the_sample_is_cut_at_its_functions() {
    let document = open(SAMPLE);
    let line = |unit: analysis::UnitRef| {
        format!("{:?}: {}\n", unit.kind(), unit.text().lines().next().unwrap().trim())
    };
    expect_test::expect![[r#"
        ChunkStart: // A sample with something of everything that the splitter looks at.
        Aliases: #shift = affine_map<(d0) -> (d0 + 1)>
        ModuleOpen: module @outer attributes {test.note = "{"} {
        Op: memref.global "private" @table : memref<2xi32> = dense<[1, 2]>
        Op: func.func @first(%x: i32) -> i64 {
        Op: func.func @second(%m: !buffer,
        ModuleOpen: module @inner {
        Op: func.func private @first()
        Op: toy.func @third(%y: i32) {
        ModuleClose: }
        Op: func.func @third(%y: i32) -> i64 {
        ModuleClose: } loc(#here)
        Aliases: #here = loc("model.py":3:4)
        ChunkStart: // -----
        Merged: %one = arith.constant 1 : i32
        ChunkStart: // -----
        ModuleOpen: "builtin.module"() ({
        Op: "func.func"() <{function_type = () -> (), sym_name = "generic"}> ({
        ModuleClose: }) : () -> ()
        Op: {-#
        23:5: Hint: dialect 'toy' is not loaded, so its ops are not checked; name its TableGen file in a [[dialect]] table of mlir-analyzer.toml
    "#]]
        .assert_eq(&(document.units().map(line).collect::<String>() + &report(&document)));
}

/// The first line of each unit that `change` makes the document parse again.
fn parsed_again(change: impl FnOnce(&mut Document)) -> Vec<String> {
    let before = open(SAMPLE);
    let mut after = before.clone();
    change(&mut after);
    let is_new =
        |unit: &analysis::UnitRef| !before.units().any(|old| std::ptr::eq(old.body(), unit.body()));
    after.units().filter(is_new).map(|unit| unit.text().trim().chars().take(17).collect()).collect()
}

#[test]
fn an_edit_parses_only_its_function() {
    assert_eq!(parsed_again(|it| replace(it, "0 to 7", "0 to 6")), ["func.func @second"]);
    assert_eq!(parsed_again(|it| replace(it, "0 to 7 {", "0 to 7")), ["func.func @second"]);
    assert_eq!(parsed_again(|it| replace(it, "%x: i32", "%x: i16")), ["func.func @first("]);
    assert_eq!(parsed_again(|it| replace(it, "// A", "\n// A")), ["// A sample with "]);
}

#[test]
fn a_changed_alias_parses_only_its_users() {
    assert_eq!(
        parsed_again(|it| replace(it, "8xf32", "9xf32")),
        ["#shift = affine_m", "func.func @second"]
    );
}

#[test]
fn a_cancelled_refresh_loses_nothing() {
    let (mut document, cancel) = (open(SAMPLE), Cancel::default());
    let at = SAMPLE.find("to i64").unwrap();
    document.edit(at..at + 6, "to i16");
    cancel.cancel();
    assert!(!document.refresh(&cancel));
    assert!(document.refresh(&Cancel::default()));
    assert_eq!(summary(&document), summary(&open(&SAMPLE.replace("to i64", "to i16"))));
}

#[test]
fn edits_reach_across_many_units() {
    let function =
        |n: usize| format!("func.func @f{n}() {{\n  call @f{}() : () -> ()\n  return\n}}\n", n / 2);
    let text: String = (0..400).map(function).collect();
    let mut document = open(&text);
    replace(&mut document, "@f150()", "@f150(%a: i1)");
    assert_eq!(report(&document).lines().filter(|line| line.contains("Error")).count(), 2);
    let removed: String =
        (100..390).map(function).collect::<String>().replacen("@f150()", "@f150(%a: i1)", 1);
    replace(&mut document, &removed, "");
    assert_eq!(summary(&document), summary(&open(&document.rope().to_string())));
}
