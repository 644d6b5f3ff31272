//! ClangIR's `cir` dialect, as far as C programs need it. See docs/clangir.md.

pub mod arithmetic;
pub mod constants;
pub mod control;
mod effects;
mod fold;
mod generations;
mod syntax;
pub mod types;
mod verify;

pub use generations::build;

use ir::{Dialect, Hooks, Registry};

pub static DIALECT: Dialect = Dialect::new(
    "cir",
    &[
        include_str!("declarations/types.decl"),
        include_str!("declarations/memory.decl"),
        include_str!("declarations/arithmetic.decl"),
        include_str!("declarations/control.decl"),
        include_str!("declarations/builtins.decl"),
    ],
    &[],
    bind,
);

fn bind(hooks: &mut Hooks) {
    hooks.transform("pointee", |ty| types::pointee(ty).cloned());
    hooks.transform("lane", |ty| types::as_vector(ty).map(|(_, lane)| lane.clone()));
    hooks.op("br").pattern(control::merge_branch);
    syntax::bind(hooks);
    generations::bind(hooks);
    verify::bind(hooks);
    effects::bind(hooks);
    fold::bind(hooks);
}

pub fn register(registry: &mut Registry) {
    registry.add_dialect(&DIALECT);
}
