//! Passes for any dialect, and the lowering of structured control flow.

mod canonicalize;
mod cse;
mod for_to_while;
mod inline;
mod licm;
mod sccp;
mod scf_to_cf;
mod symbol_dce;
mod symbol_uses;

use ir::Registry;
use ir::registry::AutomaticStep;

/// Other dialects have their own ways to be simplified.
const UPSTREAM: &[&str] =
    &["affine", "arith", "cf", "func", "linalg", "memref", "scf", "tensor", "vector"];

pub fn register(registry: &mut Registry) {
    let passes = [
        canonicalize::info(),
        cse::info(),
        symbol_dce::info(),
        inline::info(),
        sccp::info(),
        licm::info(),
        for_to_while::info(),
        scf_to_cf::info(),
    ];
    passes.into_iter().for_each(|pass| registry.add_pass(pass));
    registry.automatic.extend([
        AutomaticStep { order: 300, pass: "canonicalize", dialects: UPSTREAM },
        AutomaticStep { order: 310, pass: "cse", dialects: UPSTREAM },
        AutomaticStep { order: 600, pass: "convert-scf-to-cf", dialects: &["scf"] },
    ]);
}
