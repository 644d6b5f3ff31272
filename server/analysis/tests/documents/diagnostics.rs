//! Each function reports its own errors, and nothing else.

use crate::{open, replace, report};
use expect_test::{Expect, expect};

const THREE: &str = "\
#shift = affine_map<(d0) -> (d0 + 1)>
func.func @first(%x: i32) -> i64 {
  %wide = arith.extsi %x : i32 to i64
  return %wide : i64
}
func.func @second(%m: memref<8xf32>, %v: f32) {
  affine.for %i = 0 to 7 {
    %next = affine.apply #shift(%i)
    affine.store %v, %m[%next] : memref<8xf32>
  }
  return
}
func.func @third(%y: i32) -> i64 {
  %r = call @first(%y) : (i32) -> i64
  return %r : i64
}
";

fn check(text: &str, expected: Expect) {
    expected.assert_eq(&report(&open(text)));
}

fn check_edits(edits: &[(&str, &str)], expected: Expect) {
    let mut document = open(THREE);
    assert_eq!(report(&document), "");
    for (old, new) in edits {
        replace(&mut document, old, new);
    }
    expected.assert_eq(&report(&document));
}

#[test]
fn every_function_reports_its_own_error() {
    check_edits(&[("arith.extsi %x :", "arith.extsi (("), ("%v, %m[", "%m, %m[")], expect![[""]]);
}

#[test]
fn one_function_reports_several() {
    check_edits(
        &[("affine.apply #shift(%i)", "affine.aply #shift(%i)"), ("store %v", "store %w")],
        expect![[""]],
    );
}

#[test]
fn a_missing_brace_stays_in_its_function() {
    check_edits(&[("%wide : i64\n}", "%wide : i64\n"), ("%v, %m[", "%m, %m[")], expect![[""]]);
}

#[test]
fn an_extra_brace_stays_in_its_function() {
    check_edits(&[("  return\n", "  return\n  }\n")], expect![[""]]);
}

#[test]
fn a_broken_header_keeps_callers_quiet() {
    check_edits(&[("(%x: i32)", "(%x: )")], expect![[""]]);
}

#[test]
fn a_changed_signature_reaches_callers() {
    check_edits(&[("%x: i32", "%x: i16"), ("%x : i32", "%x : i16")], expect![[""]]);
}

#[test]
fn a_changed_alias_reaches_its_users() {
    check_edits(&[("<(d0)", "<(d0, d1)")], expect![[""]]);
}

#[test]
fn a_broken_alias_keeps_its_users_quiet() {
    check_edits(&[("d0 + 1", "d0 +")], expect![[""]]);
}

#[test]
fn a_second_definition_of_a_symbol_is_an_error() {
    check_edits(&[("@second", "@first")], expect![[""]]);
}

#[test]
fn chunks_share_no_names() {
    check_edits(&[("func.func @third", "// -----\nfunc.func @third")], expect![[""]]);
}

#[test]
fn a_longer_rule_is_no_separator() {
    check_edits(&[("func.func @third", "// ----------\nfunc.func @third")], expect![""]);
}

#[test]
fn a_module_that_is_never_closed_is_an_error() {
    check("module {\n  func.func private @f()\n", expect![[""]]);
}

#[test]
fn a_windows_file_reads_like_a_clean_one() {
    let broken = THREE.replace("%v, %m[", "%m, %m[");
    let windows = format!("\u{feff}{}", broken.replace('\n', "\r\n"));
    assert_eq!(report(&open(&windows)), report(&open(&broken)));
    assert!(report(&open(&broken)).starts_with("9:18: Error"));
}

#[test]
fn unknown_dialects_get_one_hint_and_what_is_certain() {
    let text = "\
toy.func public @kernel(%p: !toy.ptr<f32> {toy.align = 16}, %n: i32) {
  %id = toy.program_id x : i32
  %sum = arith.addi %id, %n : i32
  %r:2 = toy.loop %i = %id to %n carrying(%a = %sum,
                                          %b = %p) {
    %bad = arith.extsi %a : i32 to i16
    toy.yield %i, %b
  } otherwise {
    toy.yield %gone, %a
  }
  %late = arith.addf %sum, %sum : f32
  toy.store %r#1, %late
  toy.return
}
toy.extern @helper(%x: i32)
";
    check(text, expect![[""]]);
}
