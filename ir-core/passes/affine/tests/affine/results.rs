//! No pass changes what a program computes.

use crate::{programs::program, read, registry};
use ir::interpret::{Validation, ValidationOptions, validate};
use ir::pass::{Outcome, Pipeline, RunOptions};

fn check(pipeline: &str) {
    let seeds = std::env::var("AFFINE_SEEDS").map_or(20, |count| count.parse().unwrap());
    let registry = registry();
    let passes = Pipeline::parse(pipeline, &registry).unwrap();
    let mut changed = 0;
    for seed in 0..seeds {
        let text = program(seed);
        let before = read(&text, &registry);
        let mut after = before.clone();
        let report = passes.run(&mut after, &RunOptions::new(&registry));
        assert!(matches!(report.outcome, Outcome::Done), "{:?}\n{text}", report.outcome);
        changed += u64::from(report.changed);
        let [before, after] =
            [&before, &after].map(|body| body.op(body.top_level().last().unwrap()));
        let verdict =
            validate(before, after, &ValidationOptions { trials: 10, seed, ..Default::default() });
        assert!(matches!(verdict, Validation::Agrees { .. }), "seed {seed}: {verdict:?}\n{text}");
    }
    assert!(changed > seeds / 4, "only {changed} programs were changed");
}

#[test]
fn scalar_replacement() {
    check("affine-scalrep");
}

#[test]
fn hoisting() {
    check("affine-loop-invariant-code-motion");
}

#[test]
fn unrolling() {
    check("affine-loop-unroll{unroll-factor=3 unroll-num-reps=2}");
    check("affine-loop-unroll{unroll-factor=-1 unroll-full-threshold=4}");
}

#[test]
fn simplification() {
    check("affine-simplify-structures");
    check("canonicalize");
}

#[test]
fn lowering() {
    check("lower-affine");
}

#[test]
fn all_in_a_row() {
    check(
        "affine-loop-unroll{unroll-factor=2},canonicalize,affine-loop-invariant-code-motion,\
         affine-scalrep,affine-simplify-structures,lower-affine",
    );
}
