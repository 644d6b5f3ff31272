//! The `llvm` dialect, which mirrors LLVM IR, and `dlti`, which describes the target.

pub mod attrs;
pub mod build;
pub mod dlti;
mod effects;
mod fold;
mod syntax;
pub mod types;
mod verify;

use ir::spec::{Dialect, Hooks};

/// In the `rawConstantIndices` of `llvm.getelementptr`, stands for the next index operand.
pub const DYNAMIC_INDEX: i32 = i32::MIN;

pub static DIALECT: Dialect = Dialect::new(
    "llvm",
    &[
        include_str!("declarations/types.decl"),
        include_str!("declarations/enums.decl"),
        include_str!("declarations/dwarf.decl"),
        include_str!("declarations/attributes.decl"),
        include_str!("declarations/debug_info.decl"),
        include_str!("declarations/arithmetic.decl"),
        include_str!("declarations/memory.decl"),
        include_str!("declarations/control.decl"),
        include_str!("declarations/globals.decl"),
        include_str!("declarations/intrinsics.decl"),
        include_str!("declarations/vector_intrinsics.decl"),
    ],
    &[],
    bind,
);

pub fn register(registry: &mut ir::Registry) {
    registry.add_dialect(&DIALECT);
    registry.add_dialect(&dlti::DIALECT);
}

fn bind(hooks: &mut Hooks) {
    types::bind(hooks);
    attrs::bind(hooks);
    syntax::bind(hooks);
    verify::bind(hooks);
    effects::bind(hooks);
    fold::bind(hooks);
}
