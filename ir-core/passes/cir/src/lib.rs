//! ClangIR's passes, from simplification to the `llvm` dialect. See docs/clangir.md.

mod allocas;
mod flatten;
mod gotos;
mod llvm;
mod simplify;
mod source;

use ir::pass::{PassContext, PassInfo, PassResult};
use ir::registry::AutomaticStep;
use ir::{OpId, Registry};

/// The most lanes of a vector that is spelled out lane by lane.
const MOST_LANES: u64 = 1 << 12;

type Run = fn(&mut PassContext<'_>) -> PassResult;

/// In the order of the automatic pipeline.
const PASSES: [(&str, &str, Run); 6] = [
    (
        "cir-canonicalize",
        "Folds ClangIR ops, merges blocks, and erases empty scopes and switches",
        simplify::canonicalize,
    ),
    (
        "cir-simplify",
        "Turns simple ternaries into selects, and joins cases that fall through",
        simplify::simplify,
    ),
    ("cir-hoist-allocas", "Moves allocas of a fixed size to the entry block", allocas::run),
    ("cir-flatten-cfg", "Turns structured control flow into branches", flatten::run),
    ("cir-goto-solver", "Turns gotos and labels into branches", gotos::run),
    ("cir-to-llvm", "Lowers ClangIR to the llvm dialect", llvm::run),
];

pub fn register(registry: &mut Registry) {
    for (order, (name, summary, run)) in (100..).step_by(20).zip(PASSES) {
        let older: &[&str] = if name == "cir-canonicalize" { &["cir-merge-cleanups"] } else { &[] };
        registry.add_pass(PassInfo::new(name, summary, run).aliases(older));
        registry.automatic.push(AutomaticStep { order, pass: name, dialects: &["cir"] });
    }
    registry.advisors.push(std::sync::Arc::new(source::SourceLines));
}

/// The ops of these names at or below the root, outer ones first.
fn ops_named(cx: &PassContext<'_>, names: &[&str]) -> Vec<OpId> {
    let mut found = Vec::new();
    cx.body().walk(cx.root, &mut |op| {
        found.extend((names.contains(&op.name()) && !op.has(ir::Trait::Unknown)).then_some(op.id));
    });
    found
}
