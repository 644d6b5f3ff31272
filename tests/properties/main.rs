//! What holds for every input, tried on seeded programs.

mod finds;
mod limits;
#[path = "../../ir-core/passes/general/tests/general/programs.rs"]
mod programs;
#[path = "../support/mod.rs"]
mod support;

use support::{Finished, product, run};

/// `opt` works function by function on more text than this.
const LARGE: usize = 32 << 10;

fn call(arguments: &str, input: &str) -> Finished {
    run(&mut product(&arguments.split_whitespace().collect::<Vec<_>>()), input)
}

fn opt(flags: &str, input: &str) -> String {
    let finished = call(&format!("opt {flags}"), input);
    assert_eq!((finished.status, finished.err.as_str()), (0, ""), "opt {flags}");
    finished.out
}

/// Functions with control flow, and one whose maps and set need aliases, some shared with other seeds.
fn functions(seed: u64) -> String {
    let (rows, factor) = (4 + seed % 5, 2 + seed % 3);
    let control = programs::program(seed).replace('@', &format!("@s{seed}_"));
    format!(
        "{control}func.func @loops{seed}(%m: memref<?x?xf32>, %n: index, %x: f32) {{
  affine.for %i = 0 to {rows} {{
    affine.for %j = 0 to min affine_map<()[s0] -> (s0, {rows})>()[%n] {{
      %k = affine.apply affine_map<(d0, d1) -> (d0 * {factor} + d1 mod {rows})>(%i, %j)
      affine.if affine_set<(d0) : (d0 - {factor} >= 0)>(%j) {{
        affine.store %x, %m[%i, %k] : memref<?x?xf32>
      }}
    }}
  }}
  return
}}
"
    )
}

fn large_module() -> String {
    let mut text = String::new();
    for seed in 100.. {
        text += &functions(seed);
        if text.len() > LARGE && seed > 108 {
            break;
        }
    }
    text
}

#[test]
fn printing_and_parsing_changes_nothing() {
    for pipeline in ["", "--lower-affine --convert-scf-to-cf"] {
        let custom = opt(pipeline, &(0..12).map(functions).collect::<String>());
        let generic = opt("--mlir-print-op-generic", &custom);
        assert_eq!(opt("", &custom), custom);
        assert_eq!(opt("", &generic), custom);
        assert_eq!(opt("--mlir-print-op-generic", &generic), generic);
    }
}

#[test]
fn passes_in_any_order_keep_the_ir_valid() {
    use ir::pass::{FailureKind, Outcome, Pipeline, RunOptions, Step};
    let registry = ir_core::registry();
    let passes: Vec<_> = registry.passes().collect();
    let options = RunOptions { verifies: true, ..RunOptions::new(&registry) };
    let mut changes = 0;
    for seed in 0..6 {
        let mut body = ir::parse::parse(&functions(seed), &registry, &Default::default()).body;
        let mut order = passes.clone();
        order.sort_by_key(|pass| {
            let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
            pass.name.bytes().fold(seed, mix) % 1009
        });
        for pass in order {
            let mut changed = body.clone();
            let report = Pipeline { steps: vec![Step::new(pass)] }.run(&mut changed, &options);
            changes += usize::from(report.changed);
            match report.outcome {
                Outcome::Done => body = changed,
                Outcome::Failed(failure) if failure.kind == FailureKind::Refused => {}
                other => panic!("seed {seed}, {}: {other:?}", pass.name),
            }
        }
        opt("", &ir::print::print(&body, body.root(), &Default::default()).text);
    }
    assert!(changes > 20, "only {changes} passes had anything to do");
}

#[test]
fn output_does_not_depend_on_the_number_of_threads() {
    let valid = large_module();
    let broken = valid.replace("%m[%i, %k]", "%m[%i, %gone]");
    for (arguments, input, status) in [
        (&["opt", "--canonicalize", "--cse", "--lower-affine"][..], &valid, 0),
        (&["opt", "--inline", "--symbol-dce"], &valid, 0),
        (&["opt", "--cse"], &broken, 1),
        (&["check", "--format=json", "-"], &valid, 0),
        (&["check", "--format=json", "-"], &broken, 1),
    ] {
        let on = |threads| run(product(arguments).env("RAYON_NUM_THREADS", threads), input);
        let alone = on("1");
        assert_eq!(alone.status, status, "{arguments:?}: {}", alone.err);
        assert_eq!(on("4"), alone, "{arguments:?}");
    }
}

#[test]
fn a_large_module_gives_the_same_output_function_by_function_as_whole() {
    let with_aliases = large_module();
    let without = opt("--lower-affine", &with_aliases);
    for (input, flags) in [
        (&with_aliases, "--mlir-print-op-generic"),
        (&with_aliases, "--affine-loop-unroll=unroll-factor=2"),
        (&opt("", &with_aliases), "--canonicalize --cse"),
        (&without, "--convert-scf-to-cf --convert-to-llvm"),
    ] {
        let whole = opt(&format!("{flags} --verify-roundtrip"), input);
        assert!(opt(flags, input) == whole, "opt {flags}");
    }
}
