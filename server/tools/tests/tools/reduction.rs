//! Inputs and pipelines shrink while their failure remains.

use ir::Cancel;

use crate::{Folder, WITH_TOOL, functions};

fn reduce(text: &str, pipeline: &str) -> Result<String, String> {
    let folder = Folder::new(WITH_TOOL);
    let plan = folder.plan(text, pipeline);
    ir_driver::on_large_stack(|| plan.reduce(text, None, &Cancel::default(), &|_| {})).unwrap()
}

const RUN: &str = "// RUN: toy-opt %s --allow-unregistered-dialect --mlir-disable-threading";

#[test]
fn functions_ops_regions_blocks_and_passes_go() {
    let culprit = r#"func.func @f(%a: i8, %c: i1) -> i8 {
  %x = arith.muli %a, %a : i8
  cf.cond_br %c, ^left, ^right
^left:
  return %x : i8
^right:
  %y = scf.if %c -> i8 {
    %wide = arith.extsi %x : i8 to i16
    %z = "toy.bad"(%wide) : (i16) -> i8
    scf.yield %z : i8
  } else {
    scf.yield %a : i8
  }
  return %y : i8
}
"#;
    let text = functions("a b c d e") + culprit + &functions("g h");
    let expected = format!(
        "{RUN} --assert\n// pass 'assert' of toy-opt crashed (aborted) on this input: Assertion `width > 0' failed\n\
         func.func @f(%wide: i16) {{\n  cf.br ^right\n^right:  // pred: ^bb0\n  %z = \"toy.bad\"(%wide) : (i16) -> i8\n  return\n}}\n"
    );
    assert_eq!(reduce(&text, "one,two,assert,three").unwrap(), expected);
}

#[test]
fn stale_state_keeps_both_functions() {
    assert!(
        reduce(&functions("a b c d e"), "stale")
            .unwrap()
            .ends_with(&format!("failed\n{}", functions("b d")))
    );
}

#[test]
fn a_miscompile_keeps_its_result() {
    let text = "func.func @f(%a: i8, %b: i8) -> i8 {\n  %m = arith.muli %a, %b : i8\n  %s = arith.addi %m, %b : i8\n  \
                %o = arith.xori %s, %a : i8\n  return %o : i8\n}\n";
    let reduced = reduce(text, "miscompile").unwrap();
    assert!(reduced.ends_with("  %s = arith.addi %a, %b : i8\n  return %s : i8\n}\n"), "{reduced}");
}

#[test]
fn input_that_does_not_fail_is_refused() {
    assert_eq!(
        reduce(&functions("a"), "fine").unwrap_err(),
        "nothing fails here, so there is nothing to reduce"
    );
}
