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
    check_edits(
        &[("arith.extsi %x :", "arith.extsi (("), ("%v, %m[", "%m, %m[")],
        expect![[r#"
        3:22: Error: expected SSA operand
        9:18: Error: use of value '%m' expects different type than prior uses: 'f32' vs 'memref<8xf32>'
          6:19: prior use here
    "#]],
    );
}

#[test]
fn one_function_reports_several() {
    check_edits(
        &[("affine.apply #shift(%i)", "affine.aply #shift(%i)"), ("store %v", "store %w")],
        expect![[r#"
            8:13: Error: custom op 'affine.aply' is unknown
              did you mean 'affine.apply'?
            9:18: Error: use of undeclared SSA value name
        "#]],
    );
}

#[test]
fn a_missing_brace_stays_in_its_function() {
    check_edits(
        &[("%wide : i64\n}", "%wide : i64\n"), ("%v, %m[", "%m, %m[")],
        expect![[r#"
        4:21: Error: expected operation name in quotes
          2:34: this '{' is never closed
        9:18: Error: use of value '%m' expects different type than prior uses: 'f32' vs 'memref<8xf32>'
          6:19: prior use here
    "#]],
    );
}

#[test]
fn an_extra_brace_stays_in_its_function() {
    check_edits(
        &[("  return\n", "  return\n  }\n")],
        expect![[r#"
        12:4: Error: expected operation name in quotes
          13:1: this '}' closes nothing
    "#]],
    );
}

#[test]
fn a_broken_header_keeps_callers_quiet() {
    check_edits(
        &[("(%x: i32)", "(%x: )")],
        expect![[r#"
        2:21: Error: expected non-function type
    "#]],
    );
}

#[test]
fn a_changed_signature_reaches_callers() {
    check_edits(
        &[("%x: i32", "%x: i16"), ("%x : i32", "%x : i16")],
        expect![[r#"
        14:8: Error: 'func.call' op operand type mismatch: expected operand type 'i16', but provided 'i32' for operand number 0
          2:1: @first has the type '(i16) -> i64'
    "#]],
    );
}

#[test]
fn a_changed_alias_reaches_its_users() {
    check_edits(
        &[("<(d0)", "<(d0, d1)")],
        expect![[r#"
        8:13: Error: custom op 'affine.apply' dimension or symbol index mismatch
          it takes 2 in '(...)' and 0 in '[...]', but is given 1 and 0
    "#]],
    );
}

#[test]
fn a_broken_alias_keeps_its_users_quiet() {
    check_edits(
        &[("d0 + 1", "d0 +")],
        expect![[r#"
        1:34: Error: missing right operand of binary operator
    "#]],
    );
}

#[test]
fn a_second_definition_of_a_symbol_is_an_error() {
    check_edits(
        &[("@second", "@first")],
        expect![[r#"
        6:1: Error: redefinition of symbol named 'first'
          2:1: see existing symbol definition here
    "#]],
    );
}

#[test]
fn chunks_share_no_names() {
    check_edits(
        &[("func.func @third", "// -----\nfunc.func @third")],
        expect![[r#"
        15:8: Error: 'func.call' op 'first' does not reference a valid function
    "#]],
    );
}

#[test]
fn a_longer_rule_is_no_separator() {
    check_edits(&[("func.func @third", "// ----------\nfunc.func @third")], expect![""]);
}

#[test]
fn a_module_that_is_never_closed_is_an_error() {
    check(
        "module {\n  func.func private @f()\n",
        expect![[r#"
        1:9: Error: expected operation name in quotes
          1:8: this '{' is never closed
    "#]],
    );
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
    check(
        text,
        expect![[r#"
        1:1: Hint: dialect 'toy' is not loaded, so its ops are not checked; name its TableGen file in a [[dialect]] table of mlir-analyzer.toml
        6:12: Error: 'arith.extsi' op operand type 'i32' and result type 'i16' are cast incompatible
        9:15: Error: use of undeclared SSA value name
        11:22: Error: use of value '%sum' expects different type than prior uses: 'f32' vs 'i32'
          3:3: prior use here
        11:28: Error: use of value '%sum' expects different type than prior uses: 'f32' vs 'i32'
          3:3: prior use here
    "#]],
    );
}
