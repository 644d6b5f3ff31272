//! What Clift's ops say about their place in the model.

use dialects_clift::{Defined, Shape};
use ir::OpRef;

/// The two keys under which rev.ng has kept the C attributes of an argument or a function.
pub(crate) const C_ATTRIBUTE_KEYS: [&str; 2] = ["clift.c_attribute_list", "clift.c_attributes"];

pub(crate) fn handle_of(op: OpRef<'_>) -> &str {
    op.string("handle").or_else(|| op.string("clift.handle")).unwrap_or_default()
}

/// The symbol that a `clift.use` names.
pub(crate) fn used_symbol(op: OpRef<'_>) -> Option<&str> {
    op.attr("symbol_name").filter(|_| op.is("clift.use"))?.as_flat_symbol()
}

pub(crate) fn function_type(function: OpRef<'_>) -> Option<Defined<'_>> {
    match Shape::resolved(function.type_attr("function_type")?) {
        Shape::Defined(defined) => Some(defined),
        _ => None,
    }
}
