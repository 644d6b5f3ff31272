//! Tests of the general passes, the control-flow dialects and the pass runner.

mod meaning;
mod pipelines;
mod programs;
mod runner;

use ir::{Body, Registry};
use ir_driver::testing::{read, transformed};

fn registry() -> Registry {
    let mut registry = Registry::new();
    dialects_scalar::register(&mut registry);
    dialects_shaped::register(&mut registry);
    passes_general::register(&mut registry);
    registry
}

fn printed(body: &Body) -> String {
    ir::print::print(body, body.root(), &Default::default()).text
}

#[test]
fn files() {
    ir_driver::testing::check_folder(&registry(), "tests/files");
}
