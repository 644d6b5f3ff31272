//! The rules that the declarations cannot state.

mod calls;
mod constants;
mod function;
mod globals;
mod instructions;
mod intrinsics;
mod memory;

use ir::spec::Hooks;
use ir::{Attr, OpRef};

pub(crate) fn bind(hooks: &mut Hooks) {
    calls::bind(hooks);
    constants::bind(hooks);
    function::bind(hooks);
    globals::bind(hooks);
    instructions::bind(hooks);
    intrinsics::bind(hooks);
    memory::bind(hooks);
}

/// The keyword of a `#llvm.linkage`.
fn linkage_keyword(linkage: Option<&Attr>) -> &'static str {
    let number = linkage.and_then(|it| it.instance()?.params.first()?.as_i64());
    crate::DIALECT.enumeration("Linkage").keyword(number.unwrap_or(0) as u64).unwrap_or_default()
}

fn enclosing_function(op: OpRef<'_>) -> Option<OpRef<'_>> {
    op.ancestors().find(|outer| outer.is("llvm.func"))
}
