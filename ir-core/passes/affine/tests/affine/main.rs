mod analysis;
mod programs;
mod results;

use ir::Registry;
use ir_driver::testing::read;

fn registry() -> Registry {
    let mut registry = Registry::new();
    dialects_scalar::register(&mut registry);
    dialects_shaped::register(&mut registry);
    passes_general::register(&mut registry);
    passes_affine::register(&mut registry);
    registry
}

#[test]
fn files() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files");
    ir_driver::testing::check_folder(&registry(), folder);
}
