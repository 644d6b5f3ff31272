//! Affine analysis and the passes built on it.

mod lower;

use ir::Registry;
use ir::registry::AutomaticStep;

pub fn register(registry: &mut Registry) {
    registry.add_pass(lower::info());
    registry.automatic.push(AutomaticStep {
        order: 500,
        pass: "lower-affine",
        dialects: &["affine"],
    });
}
