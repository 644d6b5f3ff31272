//! Affine analysis and the passes built on it; docs/affine.md describes both.

mod advisor;
mod alias;
mod bounds;
mod constraints;
mod dependence;
mod legalize;
mod licm;
mod lower;
mod scalrep;
mod simplify;
mod space;
mod trips;
mod unroll;

pub use dependence::{Dependences, Distance};
pub use trips::trip_count;

use ir::Registry;
use ir::registry::AutomaticStep;
use std::sync::Arc;

pub fn register(registry: &mut Registry) {
    let passes = [lower::info(), scalrep::info(), licm::info(), unroll::info(), simplify::info()];
    passes.into_iter().for_each(|pass| registry.add_pass(pass));
    registry.automatic.push(AutomaticStep {
        order: 500,
        pass: "lower-affine",
        dialects: &["affine"],
    });
    registry.advisors.push(Arc::new(advisor::AffineAdvisor));
}
