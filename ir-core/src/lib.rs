//! Every built-in dialect and pass in one registry.

pub fn registry() -> ir::Registry {
    let mut registry = ir::Registry::new();
    dialects_cir::register(&mut registry);
    dialects_clift::register(&mut registry);
    dialects_hardware::register(&mut registry);
    dialects_llvm::register(&mut registry);
    dialects_scalar::register(&mut registry);
    passes_affine::register(&mut registry);
    dialects_shaped::register(&mut registry);
    passes_cir::register(&mut registry);
    passes_clift::register(&mut registry);
    passes_general::register(&mut registry);
    passes_hardware::register(&mut registry);
    passes_import_llvm::register(&mut registry);
    passes_linalg::register(&mut registry);
    passes_to_llvm::register(&mut registry);
    registry
}
