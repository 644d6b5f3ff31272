//! One small file for each kind of fault that the fuzz targets found.

use std::path::{Path, PathBuf};

use ir_driver::testing::check_folder;

use crate::call;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/properties/finds")
}

#[test]
fn each_file_gives_its_expected_output() {
    check_folder(&ir_core::registry(), folder());
}

#[test]
fn the_ir_in_each_expected_output_can_be_read() {
    let paths = folder().read_dir().unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|it| it == "expected")) {
        let text = std::fs::read_to_string(&path).unwrap();
        let printed = text.split("<stdin>:").next().unwrap();
        let again = call("opt --allow-unregistered-dialect --split-input-file", printed);
        assert_eq!(again.status, 0, "{}: {}", path.display(), again.err);
    }
}

#[test]
fn an_alias_after_the_end_of_a_module_has_its_place_in_the_outline() {
    let text = "module {\nmodule {\n  func.func private @f()\n} loc(#a)\n#b = 1\n#a = loc(unknown)";
    let mut document = analysis::Document::new(text, ir_core::registry().into());
    document.refresh(&Default::default());
    let items = analysis::ide::outline(&document);
    let alias = items.iter().find(|item| item.name == "#b").unwrap();
    assert_eq!((&text[alias.span.range()], alias.detail.as_str()), ("#b = 1", "1"));
}
