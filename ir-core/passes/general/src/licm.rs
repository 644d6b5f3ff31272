//! `loop-invariant-code-motion`

use ir::interfaces::LoopLike;
use ir::pass::{PassContext, PassInfo, PassResult};
use ir::spec::Trait;
use ir::{Body, OpId};

pub(crate) fn info() -> PassInfo {
    PassInfo::new(
        "loop-invariant-code-motion",
        "Moves pure ops out of the loops that they do not depend on",
        run,
    )
}

fn run(cx: &mut PassContext<'_>) -> PassResult {
    let mut loops = Vec::new();
    cx.rw.walk_post(cx.root, &mut |op| loops.extend(op.interface::<LoopLike>().map(|_| op.id)));
    for loop_op in loops {
        for op in Vec::from_iter(cx.rw.children(loop_op)) {
            cx.charge(1)?;
            if is_invariant(&cx.rw, op, loop_op) {
                cx.rw.move_before(op, loop_op);
            }
        }
    }
    Ok(())
}

fn is_invariant(body: &Body, op: OpId, loop_op: OpId) -> bool {
    // Whatever else is defined in the loop and visible here lies directly in it.
    let varies = |&value| {
        body.defining_block(value).and_then(|block| body.block_parent(block)) == Some(loop_op)
    };
    let view = body.op(op);
    !view.has(Trait::Terminator)
        && view.is_pure()
        && body.find_op(op, |inner| inner.operands().iter().any(varies)).is_none()
}
