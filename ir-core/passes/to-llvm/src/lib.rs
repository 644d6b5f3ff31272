//! Type conversion, and lowering to the llvm dialect.

mod conversion;
mod lower;
mod strided;

use ir::Registry;
use ir::registry::AutomaticStep;

/// The views that have no lowering of their own.
const VIEWS: &[&str] = &["memref.subview", "memref.expand_shape", "memref.collapse_shape"];

pub fn register(registry: &mut Registry) {
    let others = [strided::info(), conversion::reconcile::info()];
    lower::passes().into_iter().chain(others).for_each(|pass| registry.add_pass(pass));
    registry.automatic.extend([
        AutomaticStep { order: 800, pass: "expand-strided-metadata", dialects: VIEWS },
        AutomaticStep { order: 810, pass: "lower-affine", dialects: &["affine.apply"] },
        AutomaticStep { order: 900, pass: "convert-to-llvm", dialects: lower::DIALECTS },
        AutomaticStep {
            order: 990,
            pass: "reconcile-unrealized-casts",
            dialects: &[conversion::CAST],
        },
    ]);
}
