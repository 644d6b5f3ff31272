//! `cir-canonicalize` and `cir-simplify`. Each visits only its own kinds of ops, and keeps
//! unreachable blocks, which diagnostics about the C source need.

use crate::MOST_LANES;
use dialects_cir::control::{case_values, merge_branch};
use dialects_cir::{build, constants, types};
use ir::pass::{PassContext, PassResult};
use ir::rewrite::{Greedy, Pattern, Patterns};
use ir::{Attr, OpId, OpRef, Rewriter};

pub(crate) fn canonicalize(cx: &mut PassContext<'_>) -> PassResult {
    let may_go = |op: OpRef<'_>| op.spec.hooks.fold.is_some() || op.is("cir.switch");
    rewrite(cx, &[("cir.br", merge_branch)], may_go)
}

pub(crate) fn simplify(cx: &mut PassContext<'_>) -> PassResult {
    let patterns: [(&str, Pattern); 4] = [
        ("cir.ternary", ternary_to_select),
        ("cir.select", select_of_bools),
        ("cir.case", join_cases),
        ("cir.vec.splat", constant_splat),
    ];
    rewrite(cx, &patterns, |_| false)
}

/// Applies the patterns to their ops, folds those and the `others`, and erases what that leaves unused.
fn rewrite(
    cx: &mut PassContext<'_>,
    patterns: &[(&str, Pattern)],
    others: fn(OpRef<'_>) -> bool,
) -> PassResult {
    loop {
        let (mut chosen, mut used) = (Vec::new(), Vec::new());
        cx.body().walk_post(cx.root, &mut |op| {
            if op.dialect_name() == "cir" && !op.has(ir::Trait::Unknown) {
                let is_chosen = others(op) || patterns.iter().any(|(name, _)| op.is(name));
                chosen.extend(is_chosen.then_some(op.id));
                used.extend(op.is_used().then_some(op.id));
            }
        });
        // The driver takes the last first, and merging blocks from the top moves each op once.
        chosen.reverse();
        if !Greedy::new(Patterns::Listed(patterns)).run_on_ops(
            &mut cx.rw,
            &chosen,
            &mut cx.budget,
        )? {
            return Ok(());
        }
        let mut has_erased = false;
        for op in used.into_iter().rev() {
            if cx.rw.is_live(op) && cx.rw.op(op).is_trivially_dead() {
                cx.rw.erase_op(op);
                has_erased = true;
            }
        }
        if !has_erased {
            return Ok(());
        }
    }
}

/// `c ? x : 1` → `select c, x, 1`, where neither arm computes anything.
fn ternary_to_select(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let ternary = rw.op(op);
    let arm = |index: usize| {
        let block = rw.only_block(ternary.region(index))?;
        let last = rw.terminator(block).filter(|it| it.is("cir.yield"))?;
        let (value, first) = (*last.operands().first()?, rw.op(rw.first_op(block)?));
        let is_constant = first.is("cir.const") && rw.next_op(first.id) == Some(last.id);
        (first.id == last.id || is_constant).then_some((value, is_constant.then_some(first.id)))
    };
    let (Some(first), Some(second)) = (arm(0), arm(1)) else { return false };
    let operands = [ternary.operand(0), first.0, second.0];
    let ty = ternary.result_type(0).clone();
    first.1.into_iter().chain(second.1).for_each(|constant| rw.move_before(constant, op));
    rw.create("cir.select").operands(operands).result(ty).replace(op);
    true
}

/// `select c, true, false` → `c`, and `select c, false, true` → `not c`
fn select_of_bools(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let operands = rw.operands_of(op);
    let arm = |index: usize| constants::as_bool(&rw.constant(operands[index])?);
    let value = match (arm(1), arm(2)) {
        _ if !types::is_bool(rw.ty(operands[0])) => return false,
        (Some(true), Some(false)) => operands[0],
        (Some(false), Some(true)) => build::not(rw, operands[0]),
        _ => return false,
    };
    rw.replace_op(op, &[value]);
    true
}

fn is_equal_case(op: OpRef<'_>) -> bool {
    op.is("cir.case") && op.enum_case("kind") == Some("equal")
}

fn only_falls_through(op: OpRef<'_>) -> bool {
    let first = || op.body.first_op(op.body.only_block(op.region(0))?);
    is_equal_case(op) && first().is_some_and(|first| op.body.op(first).is("cir.yield"))
}

/// `case 1: case 2: body` → `case anyof(1, 2): body`, applied at the first case of a run.
fn join_cases(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let falls = |&op: &OpId| only_falls_through(rw.op(op));
    if rw.previous_op(op).as_ref().is_some_and(falls) {
        return false;
    }
    let following = std::iter::successors(Some(op), |&op| rw.next_op(op));
    let mut run = Vec::from_iter(following.take_while(falls));
    let next = run.last().and_then(|&last| rw.next_op(last));
    run.extend(next.filter(|&next| is_equal_case(rw.op(next))));
    let Some((&last, joined)) = run.split_last().filter(|_| run.len() > 1) else { return false };
    let values = run.iter().flat_map(|&case| case_values(rw.op(case))).cloned().collect();
    rw.set_attr(last, "value", Attr::array(values));
    rw.set_attr(last, "kind", build::kind("case", "anyof"));
    joined.iter().for_each(|&case| rw.erase_op(case));
    true
}

fn constant_splat(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let ty = rw.op(op).result_type(0).clone();
    let is_number =
        |it: &Attr| constants::as_int(it).is_some() || constants::as_float(it).is_some();
    let lane = rw.constant(rw.op(op).operand(0)).filter(is_number);
    let count = types::as_vector(&ty).map(|it| it.0).filter(|_| !types::is_scalable(&ty));
    let (Some(lane), Some(count @ ..=MOST_LANES)) = (lane, count) else { return false };
    let value = build::constant(rw, constants::vector(vec![lane; count as usize], &ty), &ty);
    rw.replace_op(op, &[value]);
    true
}
