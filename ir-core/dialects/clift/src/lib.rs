//! Clift, the C-like dialect of the rev.ng decompiler.

mod module;
mod module_key;
mod ops;
mod types;

pub use types::shape::{Primitive, PrimitiveKind, Shape, size_with};
pub use types::{CAttribute, Defined, DefinedKind, Description, Member, TypeWalker, identifier};

use ir::Registry;
use ir::spec::Dialect;

static DIALECT: Dialect =
    Dialect::new("clift", &[include_str!("types.decl"), include_str!("ops.decl")], &[], |hooks| {
        types::bind(hooks);
        ops::bind(hooks);
        hooks.dialect.verify_attribute = Some(module::verify_attribute);
    });

/// Adds the `clift` dialect.
pub fn register(registry: &mut Registry) {
    registry.add_dialect(&DIALECT);
    registry.advisors.push(std::sync::Arc::new(module_key::ModuleAdvisor));
}
