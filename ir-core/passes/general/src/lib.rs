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
        AutomaticStep { order: 300, pass: "canonicalize", dialects: &[] },
        AutomaticStep { order: 310, pass: "cse", dialects: &[] },
        AutomaticStep { order: 700, pass: "convert-scf-to-cf", dialects: &["scf"] },
    ]);
}
