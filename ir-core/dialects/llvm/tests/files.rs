#[test]
fn files() {
    let mut registry = ir::Registry::new();
    dialects_llvm::register(&mut registry);
    passes_general::register(&mut registry);
    ir_driver::testing::check_folder(&registry, "tests/files");
}
