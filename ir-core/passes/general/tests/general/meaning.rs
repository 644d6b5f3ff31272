//! No pass changes what a program computes.

use crate::programs::program;
use crate::{printed, read, registry, transformed};
use ir::interpret::{Validation, ValidationOptions, validate};
use ir::{Body, OpRef};

fn last_function(body: &Body) -> OpRef<'_> {
    body.op(body.top_level().last().unwrap())
}

fn assert_same_meaning(before: &Body, after: &Body, context: &str) {
    let options = ValidationOptions { trials: 6, steps: 5_000_000, ..ValidationOptions::default() };
    let verdict = validate(last_function(before), last_function(after), &options);
    assert!(
        matches!(verdict, Validation::Agrees { .. }),
        "{context}: {verdict:?}\n{}",
        printed(before)
    );
}

#[test]
fn seeded_programs_keep_their_meaning() {
    let registry = registry();
    let pipelines = [
        "canonicalize",
        "cse,loop-invariant-code-motion",
        "sccp,symbol-dce",
        "inline{default-pipeline=}",
        "inline",
        "scf-for-to-while,canonicalize{top-down=false}",
        "convert-scf-to-cf,sccp,cse,canonicalize{region-simplify=aggressive}",
    ];
    for seed in 0..40 {
        let before = read(&program(seed), &registry);
        for pipeline in pipelines {
            let after = transformed(&before, pipeline, &registry);
            assert_same_meaning(&before, &after, &format!("seed {seed}, {pipeline}"));
        }
    }
}

#[test]
fn programs_that_mlir_gets_wrong_keep_their_meaning() {
    let registry = registry();
    for (text, pipeline) in [
        (include_str!("../cases/canonicalize-while-repeated-operand.mlir"), "canonicalize"),
        (include_str!("../cases/scf-to-cf-wide-switch.mlir"), "convert-scf-to-cf"),
    ] {
        let before = read(text, &registry);
        assert_same_meaning(&before, &transformed(&before, pipeline, &registry), pipeline);
    }
}

#[test]
fn a_stack_allocation_stays_out_of_a_loop() {
    let registry = registry();
    let before = read(include_str!("../cases/inline-alloca-in-loop.mlir"), &registry);
    assert!(printed(&transformed(&before, "inline", &registry)).contains("call @bump"));
}

#[test]
fn an_op_that_folds_to_itself_is_left_alone() {
    let registry = registry();
    let before = read(include_str!("../cases/canonicalize-self-use.mlir"), &registry);
    assert!(
        printed(&transformed(&before, "canonicalize", &registry))
            .contains("%0 = arith.muli %0, %c1_i16")
    );
}

#[test]
fn a_long_chain_of_calls_is_inlined_whole() {
    let link = |number: usize| {
        let visibility = if number < 900 { "private" } else { "" };
        let call = format!("%y = call @f{}(%b) : (i32) -> i32", number.saturating_sub(1));
        format!(
            "func.func {visibility} @f{number}(%x: i32) -> i32 {{
              %a = arith.addi %x, %x : i32
              %b = arith.subi %a, %x : i32
              {}
              return %y : i32
            }}\n",
            if number > 0 { &call } else { "%y = arith.muli %b, %x : i32" }
        )
    };
    let registry = registry();
    let before = read(&(0..=900).map(link).collect::<String>(), &registry);
    let after = transformed(&before, "inline{default-pipeline=''}", &registry);
    assert_eq!(after.top_level().count(), 1);
    assert_eq!(printed(&after).matches("arith.subi").count(), 901);
}
