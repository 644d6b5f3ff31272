//! `sccp`

mod solver;

use ir::pass::{PassContext, PassInfo, PassResult};
use ir::rewrite::ConstantPool;
use ir::{BlockId, Body, OpId, ValueId};
use solver::{Fact, Facts};

pub(crate) fn info() -> PassInfo {
    let summary = "Propagates constants along the branches, regions and calls that can run";
    PassInfo::new("sccp", summary, run).whole_module()
}

fn run(cx: &mut PassContext<'_>) -> PassResult {
    let mut budget = cx.budget.clone();
    let facts = solver::solve(cx.body(), cx.root, cx.outline.is_none(), &mut budget)?;
    cx.budget = budget;
    let (mut pool, mut pending) = (ConstantPool::default(), Vec::new());
    push_blocks(&cx.rw, cx.root, &mut pending);
    while let Some(block) = pending.pop() {
        for op in Vec::from_iter(cx.rw.ops(block)) {
            let results = cx.rw.results_of(op);
            let replaced =
                results.iter().filter(|&&it| replace(cx, &facts, &mut pool, block, it)).count();
            if replaced > 0 && replaced == results.len() && cx.rw.op(op).is_removable() {
                cx.rw.erase_op(op);
                continue;
            }
            push_blocks(&cx.rw, op, &mut pending);
        }
        for argument in cx.rw.arguments(block).to_vec() {
            replace(cx, &facts, &mut pool, block, argument);
        }
    }
    Ok(())
}

fn push_blocks(body: &Body, op: OpId, pending: &mut Vec<BlockId>) {
    for &region in body.op(op).regions() {
        pending
            .extend(std::iter::successors(body.last_block(region), |&it| body.previous_block(it)));
    }
}

fn replace(
    cx: &mut PassContext<'_>,
    facts: &Facts,
    pool: &mut ConstantPool,
    block: BlockId,
    value: ValueId,
) -> bool {
    let Some(Fact::Constant(constant, dialect)) = facts.get(&value) else { return false };
    cx.rw.origin = cx.rw.value_origin(value);
    let ty = cx.rw.ty(value).clone();
    let made = pool.get(&mut cx.rw, block, dialect, constant, &ty);
    made.map(|made| cx.rw.replace_all_uses(value, made)).is_some()
}
