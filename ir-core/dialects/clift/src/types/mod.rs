//! Clift's types and attributes.

mod c_attribute;
mod defined;
mod parse;
mod print;
mod rules;
pub(crate) mod shape;
mod walk;

pub use c_attribute::CAttribute;
pub use defined::{Defined, DefinedKind, Description, Member};
pub use print::identifier;
pub(crate) use rules::{check_return_type, is_arithmetic};
pub use walk::TypeWalker;
pub(crate) use walk::{holds_types, parts_of};

use ir::spec::Hooks;

pub(crate) fn bind(hooks: &mut Hooks) {
    // One reader serves all types, since a spelling does not always decide the type.
    hooks.dialect.respelled = Some(|parser, is_type, mnemonic| {
        let ty = if is_type { parse::any_type(parser, mnemonic)? } else { None };
        Ok(ty.and_then(|ty| ty.instance().cloned()))
    });
    for mnemonic in [
        "void", "int", "float", "ptr", "array", "const", "struct", "union", "enum", "typedef",
        "func",
    ] {
        hooks.ty(mnemonic).mnemonic(print::mnemonic).print(print::parameters).alias(print::alias);
    }
    c_attribute::bind(hooks);
}
