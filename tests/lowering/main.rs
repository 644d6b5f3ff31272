//! Lowering all the way to the llvm dialect: one function at a time, and programs that then run.

#[path = "../support/mod.rs"]
mod support;

use analysis::{Document, UnitRef};
use ir::Cancel;
use ir::pass::Pipeline;
use ir_driver::testing::has_tool;
use std::process::Command;
use support::{product, run};

const PROGRAM: &str = include_str!("program.mlir");

fn open(text: &str) -> Document {
    let mut document = Document::new(text, ir_core::registry().into());
    document.refresh(&Cancel::default());
    document
}

fn unit<'a>(document: &'a Document, text: &str, near: &str) -> UnitRef<'a> {
    document.unit_at(text.find(near).unwrap()).unwrap()
}

#[test]
fn the_automatic_pipeline_ends_in_llvm_for_each_function_alone() {
    let document = open(PROGRAM);
    for function in ["func.func @sum", "func.func @main"] {
        let preview = unit(&document, PROGRAM, function).preview(None, &Cancel::default());
        assert_eq!(preview.stopped, None);
        let text = &preview.stages.last().unwrap().text;
        for dialect in ["affine.", "arith.", "builtin.", " cf.", "func.", "memref."] {
            assert!(!text.contains(dialect), "{text}");
        }
    }
    document.lower(&Cancel::default());
    assert!(document.diagnostics().is_empty());
}

#[test]
fn applying_declares_only_what_the_file_lacks() {
    let mut text = format!("llvm.func @free(!llvm.ptr)\n{PROGRAM}");
    let document = open(&text);
    let pipeline = Pipeline::parse("convert-to-llvm", document.registry()).unwrap();
    let main = unit(&document, &text, "func.func @main");
    for (span, new) in main.apply(Some(&pipeline), &Cancel::default()).unwrap().into_iter().rev() {
        text.replace_range(span.range(), &new);
    }
    assert!(text.contains("llvm.call @sum(") && text.contains("addressof @table"), "{text}");
    for definition in ["func @malloc", "func @free", "func @sum", "global"] {
        assert_eq!(text.matches(&format!(".{definition}")).count(), 1, "{definition} in {text}");
    }
}

#[test]
fn a_lowered_program_computes_the_same() {
    let before = run(&mut product(&["run", "--entry", "main", "-"]), PROGRAM);
    assert_eq!(before.out.trim(), "109", "{}", before.err);
    if !has_tool("mlir-runner-22") {
        return;
    }
    let passes = ["--expand-strided-metadata", "--lower-affine", "--convert-scf-to-cf"];
    let lowered = run(product(&["opt"]).args(passes).arg("--convert-to-llvm"), PROGRAM);
    let mut runner = Command::new("mlir-runner-22");
    let after = run(runner.args(["-e", "main", "--entry-point-result=i32"]), &lowered.out);
    assert_eq!(after.out.trim(), "109", "{}{}", lowered.err, after.err);
}

#[test]
fn a_clangir_function_is_lowered_alone_and_leads_to_its_source() {
    let text = r#"cir.global external @count = #cir.int<1> : !cir.int<s, 32>
cir.func private @log(!cir.ptr<!cir.int<s, 32>>, ...)
cir.func @main() {
  %0 = cir.get_global @count : !cir.ptr<!cir.int<s, 32>>
  cir.scope {
    cir.call @log(%0) : (!cir.ptr<!cir.int<s, 32>>) -> () loc(#call)
  }
  cir.return
}
#call = loc(fused["main.c":7:3, "main.c":7:12])
"#;
    let document = open(text);
    let main = unit(&document, text, "cir.func @main");
    let preview = main.preview(None, &Cancel::default());
    assert_eq!(preview.stopped, None);
    let lowered = &preview.stages.last().unwrap().text;
    assert!(lowered.contains("llvm.call @log") && !lowered.contains("cir."), "{lowered}");
    let source = ir::Place::File { path: "main.c".into(), line: 7, column: 3 };
    assert_eq!(main.advised_definition(text.find("cir.call").unwrap()), Some(source));
}
