fn registry() -> ir::Registry {
    let mut registry = ir::Registry::new();
    dialects_scalar::register(&mut registry);
    dialects_hardware::register(&mut registry);
    passes_general::register(&mut registry);
    registry
}

#[test]
fn declarations_compile() {
    assert_eq!(registry().problems(), Vec::<String>::new());
}

#[test]
fn files() {
    ir_driver::testing::check_folder(&registry(), "tests/files");
}
