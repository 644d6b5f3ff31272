mod analysis;
mod programs;
mod results;

use ir::{Body, Registry};

fn registry() -> Registry {
    let mut registry = Registry::new();
    dialects_scalar::register(&mut registry);
    dialects_shaped::register(&mut registry);
    passes_general::register(&mut registry);
    passes_affine::register(&mut registry);
    registry
}

fn parse(registry: &Registry, text: &str) -> Body {
    let parsed = ir::parse::parse(text, registry, &Default::default());
    assert_eq!(parsed.diagnostics, [], "{text}");
    assert_eq!(ir::verify(&parsed.body, parsed.body.root(), &Default::default()), [], "{text}");
    parsed.body
}

#[test]
fn files() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files");
    ir_driver::testing::check_folder(&registry(), folder);
}
