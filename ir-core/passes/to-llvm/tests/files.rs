use ir::Attr;
use ir::pass::{PassContext, PassInfo, PassResult};

/// Declares the function that the attribute `test.declares` names, as a user's pass might.
fn declare(cx: &mut PassContext<'_>) -> PassResult {
    let mut attrs = cx.rw.op(cx.root).attrs().clone();
    if let Some(name) = attrs.remove("test.declares") {
        cx.rw.at(cx.root);
        let attrs = attrs.with("sym_name", name).with("sym_visibility", Attr::string("private"));
        cx.rw.create("func.func").attrs(attrs).empty_region().build();
    }
    Ok(())
}

#[test]
fn files() {
    let mut registry = ir::Registry::new();
    dialects_scalar::register(&mut registry);
    dialects_llvm::register(&mut registry);
    passes_general::register(&mut registry);
    passes_affine::register(&mut registry);
    passes_to_llvm::register(&mut registry);
    registry.add_pass(PassInfo::new("test-declare", "Adds a declaration", declare));
    ir_driver::testing::check_folder(&registry, "tests/files");
}
