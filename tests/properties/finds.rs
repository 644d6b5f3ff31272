//! One small file for each kind of fault that the fuzz targets found.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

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

#[test]
fn an_option_with_both_kinds_of_quote_prints_as_it_reads() {
    let registry = ir_core::registry();
    for value in [r#""a'"b"c""#, r#"{"'" '"'}"#, r#"a)"'""#] {
        let written = format!("convert-to-llvm{{filter-dialects={value}}}");
        let pipeline = ir::pass::Pipeline::parse(&written, &registry).unwrap();
        let again = ir::pass::Pipeline::parse(&pipeline.to_string(), &registry).unwrap();
        assert_eq!(again.steps[0].options, pipeline.steps[0].options, "{pipeline}");
    }
}

#[test]
fn a_hover_folds_no_faulty_op() {
    static FOLDS: AtomicUsize = AtomicUsize::new(0);
    static DIALECT: ir::Dialect =
        ir::Dialect::new("toy", &["op same\n  in x: i1\n  out y: i1"], &[], |hooks| {
            hooks.op("same").fold(|_, _| {
                FOLDS.fetch_add(1, Ordering::Relaxed);
                None
            });
        });
    let mut registry = ir_core::registry();
    registry.add_dialect(&DIALECT);
    let registry = std::sync::Arc::new(registry);
    for (ty, folds) in [("i8", 0), ("i1", 1)] {
        let op = format!("%y = \"toy.same\"(%x) : ({ty}) -> i1");
        let text = format!("func.func @f(%x: {ty}) {{\n  {op}\n  return\n}}");
        let mut document = analysis::Document::new(&text, registry.clone());
        document.refresh(&Default::default());
        analysis::ide::hover(&document, text.find("%y").unwrap(), &Default::default());
        assert_eq!(FOLDS.load(Ordering::Relaxed).min(1), folds, "{ty}");
    }
}

#[test]
fn a_region_is_not_verified_by_the_rules_of_an_unchecked_op() {
    let gather = "vector.gather %m[%i] [%later], %mask, %v : memref<4xf32>, vector<4xindex>, \
        vector<4xi1>, vector<4xf32> into vector<4xf32>";
    let contract = "\"vector.contract\"(%bad, %v, %v) <{indexing_maps = [], iterator_types = []}> \
        : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>";
    for inner in [&gather.replace("%later", "%i"), gather, contract] {
        let text = format!(
            "func.func @f(%m: memref<4xf32>, %i: index, %mask: vector<4xi1>, %v: vector<4xf32>) {{
  %bad = arith.addi %v, %v : vector<4xf32>
  %0 = vector.mask %mask {{ {inner} }} : vector<4xi1> -> vector<4xf32>
  %later = arith.constant 0 : index
  return
}}"
        );
        let found = call("check -", &text).err;
        assert!(found.contains("'arith.addi' op") && !found.contains("internal error"), "{found}");
    }
}

#[test]
fn no_pass_runs_on_an_op_whose_checks_are_in_doubt() {
    let text = "#all = affine_map<(d0, d1) -> (d0, d1)>
func.func @f(%m: memref<4x1xindex>) {
  linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0)>, #all], iterator_types = [\"parallel\", \"parallel\"]}
      outs(%m : memref<4x1xindex>) {
  ^bb0(%a: !my.type, %b: index):
    %i = linalg.index 1 : index
    linalg.yield %i : index
  }
  return
}";
    for pipeline in ["canonicalize", "symbol-dce,canonicalize"] {
        let found = call(&format!("check --pipeline={pipeline} -"), text);
        assert_eq!(found.status, 0, "{}", found.err);
    }
}
