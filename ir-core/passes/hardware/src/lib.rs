//! Loop scheduling, lowering to Calyx, and Calyx export; docs/hardware.md describes them.

mod advisor;
mod export;
mod lower;
mod operators;
mod schedule;
mod stages;

use ir::pass::{PassContext, PassResult};
use ir::registry::{Direction, Translation};
use ir::rewrite::{Greedy, Patterns, RegionSimplify};
use ir::{Body, OpId, Registry, ValueId};
use std::sync::Arc;

pub fn register(registry: &mut Registry) {
    registry.add_pass(schedule::info());
    lower::infos().into_iter().for_each(|pass| registry.add_pass(pass));
    registry.translations.push(Translation {
        name: "export-calyx",
        summary: "Writes Calyx components in the Calyx compiler's own language.",
        direction: Direction::Export(export::export),
    });
    registry.advisors.push(Arc::new(advisor::HardwareAdvisor));
}

/// Folds, erases what is dead, and gathers the constants, so that none of it becomes hardware.
fn fold(cx: &mut PassContext<'_>, function: OpId) -> PassResult {
    let greedy = Greedy { regions: RegionSimplify::Disabled, ..Greedy::new(Patterns::Listed(&[])) };
    greedy.run(&mut cx.rw, function, &mut cx.budget)?;
    Ok(())
}

/// `%name`, or `fallback` if the source gave the value none.
fn value_name(body: &Body, value: ValueId, fallback: &str) -> String {
    body.value_name(value).map_or_else(|| fallback.to_owned(), |name| format!("%{name}"))
}
