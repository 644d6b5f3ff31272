//! `cir-flatten-cfg`. It only lays regions out as blocks: it folds nothing and merges no block.
//!
//! Outer and later ops go first, so that each op and block moves once, and so that the terminators
//! found in a region still are its own.

use dialects_cir::control::{case_values, flat_switch, loop_region, owner};
use dialects_cir::{build, constants, types};
use ir::pass::{PassContext, PassResult};
use ir::{ApInt, Attr, BlockId, FxHashMap, OpId, RegionId, Rewriter, Trait, Type, ValueId};

/// A range of cases that spans less than this is listed value by value.
const LISTED_RANGE: u64 = 64;

pub(crate) fn run(cx: &mut PassContext<'_>) -> PassResult {
    let mut members: FxHashMap<OpId, Vec<OpId>> = FxHashMap::default();
    for op in crate::ops_named(cx, &["cir.break", "cir.continue", "cir.case"]) {
        let inner = cx.rw.op(op);
        let Some(outer) = owner(inner) else { continue };
        let mut between = inner.ancestors().take_while(|it| it.id != outer.id);
        let is_direct = !between.any(|it| it.has(Trait::Unknown));
        cx.require(op, is_direct, "no op that is not modelled between it and its loop or switch")?;
        members.entry(outer.id).or_default().push(op);
    }
    for op in cx.rw.post_order(cx.root).into_iter().rev() {
        if !cx.rw.is_live(op) || cx.rw.op(op).has(Trait::Unknown) {
            continue;
        }
        cx.charge(1)?;
        cx.require(op, has_own_terminators(cx.rw.op(op)), "regions that end in ClangIR ops")?;
        let flatten: fn(&mut Rewriter<'_>, OpId, &[OpId]) = match cx.rw.op(op).spec.name.as_str() {
            "cir.scope" => |rw, op, _| scope(rw, op),
            "cir.if" | "cir.ternary" => |rw, op, _| choice(rw, op),
            "cir.for" | "cir.while" | "cir.do" => repetition,
            "cir.switch" => switch,
            _ => continue,
        };
        cx.require(
            op,
            cx.rw.op(op).may_split_block(),
            "a region around it that may have more blocks",
        )?;
        flatten(&mut cx.rw, op, members.get(&op).map_or(&[], Vec::as_slice));
    }
    Ok(())
}

/// After an op of another dialect, it is not known whether a `cir.yield` was left out.
fn has_own_terminators(op: ir::OpRef<'_>) -> bool {
    let blocks = op.regions().iter().flat_map(|&region| op.body.blocks(region));
    let mut ends = blocks.filter_map(|block| op.body.terminator(block));
    op.dialect_name() != "cir" || op.has(Trait::Symbol) || ends.all(|it| it.dialect_name() == "cir")
}

fn branch(rw: &mut Rewriter<'_>, target: BlockId, values: &[ValueId]) {
    rw.create("cir.br").operands(values).successor(target).build();
}

fn branch_on(rw: &mut Rewriter<'_>, condition: ValueId, targets: [BlockId; 2]) {
    rw.create("cir.brcond").operand(condition).successors(targets).build();
}

/// Replaces a terminator by a branch with the same operands.
fn redirect(rw: &mut Rewriter<'_>, op: OpId, target: BlockId) {
    rw.at(op);
    branch(rw, target, &rw.operands_of(op));
    rw.erase_op(op);
}

fn terminators(rw: &Rewriter<'_>, region: RegionId, name: &str) -> Vec<OpId> {
    let last = rw.blocks(region).filter_map(|block| rw.terminator(block));
    last.filter(|op| op.is(name)).map(|op| op.id).collect()
}

/// Moves what follows `op` into a new block.
fn split_after(rw: &mut Rewriter<'_>, op: OpId) -> BlockId {
    rw.split_block(rw.point_after(op))
}

/// Moves a region's blocks before `next`, with its yields leading to `exit`. Gives where it starts.
fn lay_out(rw: &mut Rewriter<'_>, region: RegionId, next: BlockId, exit: BlockId) -> BlockId {
    let (Some(entry), Some(outer)) = (rw.entry_block(region), rw.block_region(next)) else {
        return exit;
    };
    terminators(rw, region, "cir.yield").into_iter().for_each(|op| redirect(rw, op, exit));
    rw.inline_region(region, outer, Some(next));
    entry
}

/// Erases `op`, whose results become arguments of `exit`.
fn finish(rw: &mut Rewriter<'_>, op: OpId, exit: BlockId) {
    let types = rw.op(op).result_types();
    let arguments = Vec::from_iter(types.into_iter().map(|ty| rw.add_argument(exit, ty)));
    rw.replace_op(op, &arguments);
}

fn scope(rw: &mut Rewriter<'_>, op: OpId) {
    let region = rw.op(op).region(0);
    let first = rw.only_block(region).and_then(|block| rw.first_op(block));
    let is_empty =
        rw.entry_block(region).is_none() || first.is_some_and(|it| rw.op(it).is("cir.yield"));
    if is_empty && rw.op(op).results().is_empty() {
        return rw.erase_op(op);
    }
    let exit = split_after(rw, op);
    let entry = lay_out(rw, region, exit, exit);
    rw.at(op);
    branch(rw, entry, &[]);
    finish(rw, op, exit);
}

fn choice(rw: &mut Rewriter<'_>, op: OpId) {
    let exit = split_after(rw, op);
    if rw.op(op).is("cir.ternary") {
        // Its arms meet in a block of their own.
        let rest = rw.split_block(rw.point_at_start(exit));
        rw.at(op);
        rw.at_end(exit);
        branch(rw, rest, &[]);
    }
    let arms = [0, 1].map(|index| lay_out(rw, rw.op(op).region(index), exit, exit));
    rw.at(op);
    branch_on(rw, rw.op(op).operand(0), arms);
    finish(rw, op, exit);
}

fn repetition(rw: &mut Rewriter<'_>, op: OpId, jumps: &[OpId]) {
    let [cond, body, step] = ["cond", "body", "step"].map(|name| loop_region(rw.op(op), name));
    let entry = |region: Option<RegionId>| rw.entry_block(region?);
    let (Some(cond), Some(test), Some(body), Some(start)) = (cond, entry(cond), body, entry(body))
    else {
        return;
    };
    let latch = entry(step).unwrap_or(test);
    let exit = split_after(rw, op);
    for &jump in jumps {
        redirect(rw, jump, if rw.op(jump).is("cir.break") { exit } else { latch });
    }
    for condition in terminators(rw, cond, "cir.condition") {
        rw.at(condition);
        branch_on(rw, rw.op(condition).operand(0), [start, exit]);
        rw.erase_op(condition);
    }
    lay_out(rw, cond, exit, exit);
    lay_out(rw, body, exit, latch);
    if let Some(step) = step {
        lay_out(rw, step, exit, test);
    }
    rw.at(op);
    branch(rw, if rw.op(op).is("cir.do") { start } else { test }, &[]);
    rw.erase_op(op);
}

/// Puts a case's blocks in its place, and gives the first.
fn lay_out_case(rw: &mut Rewriter<'_>, case: OpId) -> BlockId {
    let next = split_after(rw, case);
    let entry = lay_out(rw, rw.op(case).region(0), next, next);
    redirect(rw, case, entry);
    let is_lone_branch = rw.first_op(next).is_some_and(|first| rw.op(first).is("cir.br"));
    if is_lone_branch && rw.predecessors(next).next().is_none() {
        rw.erase_block(next);
    }
    entry
}

fn switch(rw: &mut Rewriter<'_>, op: OpId, members: &[OpId]) {
    let (cases, breaks): (Vec<OpId>, Vec<OpId>) =
        members.iter().partition(|&&it| rw.op(it).is("cir.case"));
    if cases.is_empty() && rw.find_op(op, |inner| inner.is("cir.label")).is_none() {
        return rw.erase_op(op);
    }
    let exit = split_after(rw, op);
    breaks.into_iter().for_each(|jump| redirect(rw, jump, exit));
    lay_out(rw, rw.op(op).region(0), exit, exit);
    let mut arms = Vec::new();
    for &case in cases.iter().rev() {
        let (kind, values) = (rw.op(case).enum_case("kind"), case_values(rw.op(case)).to_vec());
        arms.push((kind, values, lay_out_case(rw, case)));
    }
    let (mut default, mut targets, mut ranges) = (exit, Vec::new(), Vec::new());
    for (kind, values, block) in arms.into_iter().rev() {
        match kind {
            Some("default") => default = block,
            Some("range") => ranges.push((values, block)),
            _ => targets.extend(values.into_iter().map(|value| (value, block))),
        }
    }
    rw.at(op);
    let condition = rw.op(op).operand(0);
    let ty = rw.ty(condition).clone();
    for (bounds, block) in ranges {
        let Some((low, span)) = range(&bounds, &ty) else { continue };
        match span.to_u64().filter(|&span| span < LISTED_RANGE) {
            Some(span) => targets.extend((0..=span).map(|offset| {
                (constants::int(low.add(&ApInt::from_u64(low.width(), offset)), &ty), block)
            })),
            None => default = test_range(rw, condition, (low, span), [block, default], exit),
        }
    }
    rw.at(op);
    flat_switch(rw, condition, default, targets);
    rw.erase_op(op);
}

/// The lower bound and the distance to the upper one, unless the range is empty.
fn range(bounds: &[Attr], ty: &Type) -> Option<(ApInt, ApInt)> {
    let (low, high) = (constants::as_int(bounds.first()?)?, constants::as_int(bounds.get(1)?)?);
    let is_empty = if types::as_int(ty)?.is_signed { high.slt(low) } else { high.ult(low) };
    (!is_empty).then(|| (low.clone(), high.sub(low)))
}

/// Builds a block that goes to the first target if `value - low <= span`, unsigned.
fn test_range(
    rw: &mut Rewriter<'_>,
    value: ValueId,
    (low, span): (ApInt, ApInt),
    targets: [BlockId; 2],
    exit: BlockId,
) -> BlockId {
    let (block, region) = (rw.new_block(), rw.block_region(exit).expect("the exit was placed"));
    // A default case may lie in a region that is not flat yet.
    let next = if rw.block_region(targets[1]) == Some(region) { targets[1] } else { exit };
    rw.insert_block(block, region, Some(next));
    rw.at_end(block);
    let ty = rw.ty(value).clone();
    let unsigned = types::int(types::Int { is_signed: false, width: low.width() });
    let low = build::constant(rw, constants::int(low, &ty), &ty);
    let mut offset = build::sub(rw, value, low);
    if ty != unsigned {
        offset = build::cast(rw, "integral", offset, unsigned.clone());
    }
    let span = build::constant(rw, constants::int(span, &unsigned), &unsigned);
    let is_inside = build::compare(rw, "le", offset, span);
    branch_on(rw, is_inside, targets);
    block
}
