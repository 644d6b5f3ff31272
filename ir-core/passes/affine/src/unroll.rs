//! `affine-loop-unroll`.

use crate::legalize::legalize_applies;
use crate::trips::{spans_at_least, trip_count, trip_counts};
use dialects_scalar::affine::{Applied, For};
use dialects_scalar::arith;
use ir::affine::{AffineExpr, AffineMap};
use ir::pass::{Failure, PassContext, PassInfo, PassOption, PassResult};
use ir::rewrite::Values;
use ir::{Attr, Body, Mapping, OpId, Rewriter, Trait};

/// The most ops that unrolling may leave in a body.
const MAX_OPS: u64 = 2_000_000;
const FULLY: i64 = -1;

pub(crate) fn info() -> PassInfo {
    PassInfo::new("affine-loop-unroll", "Unrolls the innermost affine loops.", run)
        .on_functions()
        .option(PassOption::int(
            "unroll-factor",
            4,
            "The copies of the body in one iteration; -1 unrolls fully.",
        ))
        .option(PassOption::flag(
            "unroll-up-to-factor",
            false,
            "Also unrolls loops with fewer iterations than the factor.",
        ))
        .option(PassOption::int(
            "unroll-num-reps",
            1,
            "How often the loops that are then innermost are unrolled.",
        ))
        .option(PassOption::int(
            "unroll-full-threshold",
            1,
            "With the factor -1, unrolls all loops of at most this many iterations.",
        ))
        .option(PassOption::flag(
            "cleanup-unroll",
            false,
            "Unrolls fully where a cleanup loop would be needed.",
        ))
}

fn run(cx: &mut PassContext<'_>) -> PassResult {
    let factor = cx.options.int("unroll-factor");
    cx.require(cx.root, factor > 0 || factor == FULLY, "the unroll factor is positive, or -1")?;
    if factor == FULLY && cx.options.is_given("unroll-full-threshold") {
        let threshold = cx.options.int("unroll-full-threshold").max(0).unsigned_abs();
        let is_short = |&op: &OpId| {
            For::of(cx.rw.op(op)).and_then(trip_count).is_some_and(|trips| trips <= threshold)
        };
        for op in Vec::from_iter(cx.rw.post_order(cx.root).into_iter().filter(is_short)) {
            unroll_fully(cx, op)?;
        }
    } else {
        for _ in 0..cx.options.int("unroll-num-reps") {
            let (before, mut loops) = (cx.rw.changes(), Vec::new());
            find_innermost(&cx.rw, cx.root, &mut loops);
            for op in loops {
                unroll(cx, op, factor)?;
            }
            if cx.rw.changes() == before {
                break;
            }
        }
    }
    if cx.rw.has_changed() { legalize_applies(cx) } else { Ok(()) }
}

fn find_innermost(body: &Body, op: OpId, loops: &mut Vec<OpId>) {
    let before = loops.len();
    body.children(op).for_each(|child| find_innermost(body, child, loops));
    if loops.len() == before && body.op(op).is("affine.for") {
        loops.push(op);
    }
}

fn unroll(cx: &mut PassContext<'_>, op: OpId, factor: i64) -> PassResult {
    if factor == FULLY {
        return unroll_fully(cx, op);
    }
    let trips = trip_count(For(cx.rw.op(op))).filter(|_| cx.options.flag("unroll-up-to-factor"));
    unroll_by(cx, op, factor.unsigned_abs().min(trips.unwrap_or(u64::MAX)))
}

fn unroll_fully(cx: &mut PassContext<'_>, op: OpId) -> PassResult {
    trip_count(For(cx.rw.op(op))).map_or(Ok(()), |trips| unroll_by(cx, op, trips))
}

fn unroll_by(cx: &mut PassContext<'_>, op: OpId, factor: u64) -> PassResult {
    if factor <= 1 {
        inline_if_single(&mut cx.rw, op);
        return Ok(());
    }
    let counter = For(cx.rw.op(op));
    let (step, trips, size) =
        (counter.step(), trip_count(counter), cx.rw.pre_order(op).len() as u64);
    let stride = i64::try_from(factor).ok().and_then(|factor| factor.checked_mul(step));
    let is_empty = cx.rw.first_op(counter.block()) == cx.rw.last_op(counter.block());
    let (Some(counts), Some(stride), false) = (trip_counts(counter), stride, is_empty) else {
        return Ok(());
    };
    // Bounds so far apart that their distance overflows would give the cleanup loop a wrong start.
    if trips.is_some() && counts.map.as_constants().is_none() {
        return Ok(());
    }
    let is_short = trips.is_some_and(|trips| trips < factor);
    let divides = match trips {
        Some(trips) => trips % factor == 0,
        None => counts.map.results.iter().all(|count| count.largest_known_divisor() % factor == 0),
    };
    let has_single_bounds = counter.lower_map().results.len() == 1 && counts.map.results.len() == 1;
    if is_short
        || !(divides || has_single_bounds)
        || (!divides && cx.options.flag("cleanup-unroll"))
    {
        let is_forced = cx.options.flag("cleanup-unroll") && (is_short || has_single_bounds);
        return if is_forced { unroll_fully(cx, op) } else { Ok(()) };
    }
    let added = size.saturating_mul(factor);
    if added.saturating_add(cx.rw.op_count() as u64) > MAX_OPS {
        return Err(Failure::precondition(
            counter.0,
            format!("unrolling leaves at most {MAX_OPS} ops"),
        ));
    }
    cx.charge(added as usize)?;
    if !divides {
        split_off_remainder(&mut cx.rw, op, &counts, stride / step);
    }
    cx.rw.set_attr(op, "step", Attr::index(stride));
    repeat_body(&mut cx.rw, op, stride / step, step);
    inline_if_single(&mut cx.rw, op);
    Ok(())
}

fn set_bound(rw: &mut Rewriter<'_>, op: OpId, side: &str, bound: &Applied) {
    rw.set_group(op, &format!("{side}BoundOperands"), &bound.operands);
    rw.set_attr(op, &format!("{side}BoundMap"), Attr::affine_map(bound.map.clone()));
}

/// Ends the loop after a multiple of `factor` iterations, and leaves the rest to a copy of it.
fn split_off_remainder(rw: &mut Rewriter<'_>, op: OpId, counts: &Applied, factor: i64) {
    let counter = For(rw.op(op));
    let both = counter.lower().joined(counts);
    let (start, count) = (&both.map.results[0], &both.map.results[1]);
    let middle = start + (count - count % factor) * counter.step();
    let end = both.with_results([middle.clone()]).composed(rw).canonical(rw);
    // If the bounds may be the wrong way round, the middle may lie below the start.
    let resume = match trip_count(counter).is_some() || spans_at_least(counter, 0) {
        true => end.clone(),
        false => both.with_results([start.clone(), middle]).composed(rw).canonical(rw),
    };
    rw.after(op);
    let cleanup = rw.insert_clone(op, &mut Mapping::default());
    let results = rw.results_of(op);
    for (&early, late) in results.iter().zip(rw.results_of(cleanup)) {
        rw.replace_all_uses(early, late);
    }
    rw.set_group(cleanup, "inits", &results);
    set_bound(rw, cleanup, "lower", &resume);
    inline_if_single(rw, cleanup);
    set_bound(rw, op, "upper", &end);
}

fn repeat_body(rw: &mut Rewriter<'_>, op: OpId, copies: i64, step: i64) {
    let counter = For(rw.op(op));
    let (variable, carried) = (counter.induction_variable(), Values::from_slice(counter.carried()));
    let (yielded, is_counted) = (Values::from_slice(counter.yielded()), rw.is_used(variable));
    let mut ops: Vec<OpId> = rw.ops(counter.block()).collect();
    let Some(end) = ops.pop() else { return };
    let mut latest = yielded.clone();
    rw.at(op);
    rw.before(end);
    for copy in 1..copies {
        let mut mapping = Mapping::default();
        mapping.map(&carried, &latest);
        if is_counted {
            let map = AffineMap::new(1, 0, vec![AffineExpr::dim(0) + copy * step]);
            mapping.map(&[variable], &[Applied::new(map, &[variable]).build(rw, "affine.apply")]);
        }
        for &original in &ops {
            rw.insert_clone(original, &mut mapping);
        }
        latest = yielded.iter().map(|&value| mapping.get(value)).collect();
    }
    rw.set_operands(end, &latest);
}

/// Replaces a loop of one iteration by its body.
fn inline_if_single(rw: &mut Rewriter<'_>, op: OpId) {
    let counter = For(rw.op(op));
    let (lower, block, variable) = (counter.lower(), counter.block(), counter.induction_variable());
    if trip_count(counter) != Some(1) || lower.map.results.len() != 1 {
        return;
    }
    let mut arguments = Values::from_slice(counter.inits());
    let top = counter
        .0
        .ancestors()
        .find(|op| op.might_have(Trait::Isolated))
        .and_then(|op| op.entry_block(0));
    let top = top.filter(|&top| {
        rw.block_region(top).is_some_and(|region| rw.ancestor_in_region(op, region).is_some())
    });
    rw.at(op);
    let start = match lower.map.as_single_constant() {
        Some(start) => {
            top.into_iter().for_each(|top| rw.at_start(top));
            arith::constant_index(rw, start)
        }
        None if lower.map == AffineMap::identity(1) => lower.operands[0],
        None => lower.build(rw, "affine.apply"),
    };
    let is_unneeded = !rw.is_used(variable) && !lower.operands.contains(&start);
    arguments.insert(0, start);
    rw.replace_with_block(op, block, &arguments);
    if let Some(unused) = rw.defining_op(start).filter(|_| is_unneeded) {
        rw.erase_op(unused.id);
    }
}
