//! The `cf` dialect. A block's arguments are converted with the first branch to it.

use super::types::{Types, retyped};
use super::{Cx, Lowering, done};
use dialects_llvm::build::Step;
use dialects_llvm::types as llvm;
use ir::rewrite::Values;
use ir::{Attr, Attrs, BlockId, Body, FxHashSet, OpId, OpState, Type, ValueId};

pub(super) fn pattern(name: &str) -> Option<Lowering> {
    Some(match name {
        "br" => |cx, op, operands| branch(cx, op, operands, "llvm.br"),
        "cond_br" => |cx, op, operands| branch(cx, op, operands, "llvm.cond_br"),
        "switch" => switch,
        "assert" => assert,
        _ => return None,
    })
}

/// The blocks whose arguments must keep their types, since a branch to them cannot be converted.
pub(super) fn pinned_blocks(body: &Body, root: OpId, types: &mut Types) -> FxHashSet<BlockId> {
    let mut staying = Vec::new();
    body.walk(root, &mut |op| {
        let mut is_convertible = |&value: &ValueId| types.convert(body.ty(value)).is_some();
        if !op.successors().is_empty()
            && (op.spec.dialect.name != "cf" || !op.operands().iter().all(&mut is_convertible))
        {
            staying.push(op.id);
        }
    });
    let (mut pinned, mut seen) = (FxHashSet::default(), FxHashSet::default());
    while let Some(op) = staying.pop() {
        let successors = if seen.insert(op) { body.op(op).successors() } else { &[] };
        for &block in successors {
            let changes = |&it: &ValueId| types.convert(body.ty(it)).as_ref() != Some(body.ty(it));
            if !pinned.contains(&block) && body.arguments(block).iter().any(changes) {
                pinned.insert(block);
                staying.extend(body.block_uses(block).map(|edge| edge.op));
            }
        }
    }
    pinned
}

fn branch(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId], name: &str) -> Option<Values> {
    branch_like(cx, cx.rw.op(op).state(), operands, name)
}

fn switch(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    let mut state = cx.rw.op(op).state();
    if let Some(cases) = state.attrs.get("case_values") {
        state.attrs.set("case_values", retyped(cases, cx.rw.ty(operands[0]))?);
    }
    branch_like(cx, state, operands, "llvm.switch")
}

fn branch_like(
    cx: &mut Cx<'_, '_, '_>,
    mut state: OpState,
    operands: &[ValueId],
    name: &str,
) -> Option<Values> {
    (state.spec, state.operands) = (cx.rw.registry.op(name)?, operands.into());
    if state.successors.iter().any(|block| cx.target.pinned.contains(block)) {
        return None;
    }
    for &block in &state.successors {
        cx.convert_block(block)?;
    }
    cx.rw.insert(state);
    done()
}

/// Prints the message and aborts, unless the condition holds.
fn assert(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    let region = cx.rw.op(op).parent_region().filter(|_| cx.may_branch(op))?;
    let message = cx.rw.op(op).attr("msg")?.as_bytes()?;
    let bytes: Vec<i64> = message.iter().map(|&byte| i64::from(byte as i8)).chain([0]).collect();
    let text = Attr::dense_ints(Type::tensor(vec![bytes.len() as i64], Type::i8()), &bytes)?;
    let ty = llvm::array(bytes.len() as u64, Type::i8());
    let attrs = Attrs::new()
        .with("global_type", Attr::of_type(ty.clone()))
        .with("linkage", dialects_llvm::attrs::linkage("private")?)
        .with("constant", Attr::unit())
        .with("value", text);
    let name = cx.add_global(op, "assert_msg", attrs)?;
    let (success, failure) = (cx.continuation(op)?, cx.rw.append_block(region));
    cx.branch(operands[0], [success, failure], &[]);
    cx.rw.at_end(failure);
    let global = cx.address_of(&name, cx.pointer_type());
    let first = cx.address(global, ty, &[Step::Fixed(0)]);
    cx.call_library(op, "puts", &[first], None)?;
    cx.call_library(op, "abort", &[], None)?;
    cx.rw.create("llvm.unreachable").build();
    done()
}
