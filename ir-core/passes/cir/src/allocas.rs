//! `cir-hoist-allocas`

use ir::pass::{PassContext, PassResult};
use ir::{BlockId, OpRef};

/// The entry block of the function, or of a region of another dialect, which may become a function.
fn home(op: OpRef<'_>) -> Option<BlockId> {
    let is_boundary = |outer: OpRef<'_>| {
        outer.dialect_name() != "cir" || outer.is("cir.func") || outer.is("cir.global")
    };
    let mut chain = std::iter::once(op).chain(op.ancestors());
    op.body
        .entry_block(chain.find(|inner| inner.parent().is_some_and(is_boundary))?.parent_region()?)
}

pub(crate) fn run(cx: &mut PassContext<'_>) -> PassResult {
    for op in crate::ops_named(cx, &["cir.alloca"]).into_iter().rev() {
        cx.charge(1)?;
        let alloca = cx.rw.op(op);
        let is_movable =
            |&home: &BlockId| alloca.block() != Some(home) && alloca.operands().is_empty();
        let Some(home) = home(alloca).filter(is_movable) else { continue };
        cx.rw.insert_op(op, cx.rw.point_at_start(home));
        // A loop may now initialize it more than once.
        cx.rw.attrs_mut(op).remove("constant");
    }
    Ok(())
}
