//! Measures the product beside MLIR's own tools in one run, on Linux, and prints Markdown tables.
//!
//! `cargo bench` runs every part. Arguments after `--` name the parts to run, or files to measure.

mod editing;
mod inputs;
mod measure;
mod others;
#[path = "../support/mod.rs"]
mod support;

/// A name, a measurement, and the programs that it needs.
type Part = (&'static str, fn(), &'static [&'static str]);

const PARTS: &[Part] = &[
    ("sizes", editing::sizes, &["mlir-lsp-server-22", "mlir-opt-22"]),
    ("growth", editing::growth, &[]),
    ("hard", editing::hard_cases, &["mlir-lsp-server-22"]),
    ("features", editing::features, &[]),
    ("endurance", editing::endurance, &[]),
    ("import", others::import, &["clang-22", "mlir-translate-22"]),
    ("calyx", others::calyx, &["circt-opt"]),
    ("clangir", others::clangir, &[]),
    ("clift", others::clift, &[]),
    ("reduce", others::reduce, &["mlir-opt-22"]),
    ("tablegen", others::tablegen, &["llvm-tblgen-22"]),
];

fn main() {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|it| !it.starts_with("--")).collect();
    for (name, part, programs) in PARTS {
        let is_wanted = arguments.is_empty() || arguments.iter().any(|it| it == name);
        if is_wanted && programs.iter().all(|program| ir_driver::testing::has_tool(program)) {
            part();
        }
    }
    for path in arguments.iter().filter(|it| PARTS.iter().all(|part| part.0 != *it)) {
        editing::file(path);
    }
}
