//! Tests of the general passes, the control-flow dialects and the pass runner.

mod meaning;
mod pipelines;
mod programs;
mod runner;

use ir::parse::{ParseOptions, parse};
use ir::pass::{Outcome, Pipeline, RunOptions};
use ir::{Body, Registry, VerifyOptions};

fn registry() -> Registry {
    let mut registry = Registry::new();
    dialects_scalar::register(&mut registry);
    dialects_shaped::register(&mut registry);
    passes_general::register(&mut registry);
    registry
}

fn read(text: &str, registry: &Registry) -> Body {
    let parsed = parse(text, registry, &ParseOptions::default());
    assert!(!parsed.has_errors(), "{:?}\n{text}", parsed.diagnostics);
    assert_eq!(ir::verify(&parsed.body, parsed.body.root(), &VerifyOptions::default()), []);
    parsed.body
}

fn transformed(body: &Body, pipeline: &str, registry: &Registry) -> Body {
    let mut body = body.clone();
    let report =
        Pipeline::parse(pipeline, registry).unwrap().run(&mut body, &RunOptions::new(registry));
    assert!(matches!(report.outcome, Outcome::Done), "{pipeline}: {:?}", report.outcome);
    body
}

fn printed(body: &Body) -> String {
    ir::print::print(body, body.root(), &Default::default()).text
}

#[test]
fn files() {
    ir_driver::testing::check_folder(&registry(), "tests/files");
}
