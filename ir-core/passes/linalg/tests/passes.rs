use ir::interpret::{Validation, ValidationOptions, validate};
use ir::{Body, OpRef, Registry};
use ir_driver::testing::{read, transformed};

fn registry() -> Registry {
    let mut registry = Registry::new();
    dialects_scalar::register(&mut registry);
    dialects_shaped::register(&mut registry);
    passes_affine::register(&mut registry);
    passes_general::register(&mut registry);
    passes_linalg::register(&mut registry);
    registry
}

fn function(body: &Body) -> OpRef<'_> {
    body.op(body.top_level().next().unwrap())
}

fn program(op: &str) -> String {
    let op = op
        .replace("SQUARE", "memref<3x3xi32>")
        .replace("LINE", "memref<3xi32>")
        .replace("CUBE", "memref<1x7x1xi32>");
    format!(
        "func.func @f(%a: memref<3x3xi32>, %b: memref<3x3xi32>, %c: memref<3x3xi32>, %v: memref<3xi32>,
                      %image: memref<1x7x1xi32>, %pooled: memref<1x3x1xi32>) {{\n{op}\nreturn\n}}"
    )
}

const MATMUL: &str = "linalg.matmul ins(%a, %b : SQUARE, SQUARE) outs(%c : SQUARE)";

#[test]
fn files() {
    ir_driver::testing::check_folder(
        &registry(),
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files"),
    );
}

#[test]
fn lowering_keeps_results_and_leaves_no_linalg_op() {
    let registry = registry();
    let ops = [
        MATMUL,
        "linalg.matvec ins(%a, %v : SQUARE, LINE) outs(%v : LINE)",
        "linalg.transpose ins(%a : SQUARE) outs(%b : SQUARE) permutation = [1, 0]",
        "linalg.broadcast ins(%v : LINE) outs(%b : SQUARE) dimensions = [0]",
        "linalg.reduce { arith.subi } ins(%a : SQUARE) outs(%v : LINE) dimensions = [0]",
        "linalg.pooling_nwc_max {strides = dense<2> : tensor<1xi64>} ins(%image, %v : CUBE, LINE) outs(%pooled : memref<1x3x1xi32>)",
        "linalg.map outs(%a : SQUARE) (%old: i32) {
           %column = linalg.index 1 : index
           %new = arith.index_cast %column : index to i32
           linalg.yield %new : i32
         }",
    ];
    for op in ops {
        let before = read(&program(op), &registry);
        for pipeline in [
            "linalg-generalize-named-ops,convert-linalg-to-loops,lower-affine,convert-scf-to-cf",
            "convert-linalg-to-affine-loops",
            "convert-linalg-to-parallel-loops",
        ] {
            let after = transformed(&before, pipeline, &registry);
            assert!(
                after
                    .pre_order(after.root())
                    .iter()
                    .all(|&op| after.op(op).dialect_name() != "linalg")
            );
            let verdict =
                validate(function(&before), function(&after), &ValidationOptions::default());
            assert!(
                matches!(verdict, Validation::Agrees { .. }),
                "{pipeline} on {op}: {verdict:?}"
            );
        }
    }
}

#[test]
fn validation_notices_a_wrong_lowering() {
    let registry = registry();
    let swapped = read(&program(&MATMUL.replace("%a, %b", "%b, %a")), &registry);
    let (before, after) = (
        read(&program(MATMUL), &registry),
        transformed(&swapped, "convert-linalg-to-loops", &registry),
    );
    let verdict = validate(function(&before), function(&after), &ValidationOptions::default());
    assert!(matches!(verdict, Validation::Differs(_)), "{verdict:?}");
}
