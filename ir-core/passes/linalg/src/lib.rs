//! Turns linalg's named ops into `linalg.generic`, and any structured op on buffers into loops.

mod generalize;
mod loops;

use ir::Registry;
use ir::registry::AutomaticStep;

pub fn register(registry: &mut Registry) {
    registry.add_pass(generalize::info());
    loops::infos().into_iter().for_each(|pass| registry.add_pass(pass));
    registry.automatic.extend([
        AutomaticStep { order: 390, pass: "linalg-generalize-named-ops", dialects: &["linalg"] },
        AutomaticStep { order: 400, pass: "convert-linalg-to-loops", dialects: &["linalg"] },
    ]);
}
