//! Turns a scheduled `scf.for` into a `loopschedule.pipeline`.

use super::problem::Schedule;
use dialects_hardware::region_ops;
use dialects_scalar::arith::{self, Predicate};
use dialects_scalar::scf;
use ir::pass::{PassContext, PassResult};
use ir::types::Signedness;
use ir::{Attr, FxHashMap, InsertPoint, OpId, Rewriter, Type, ValueId};
use std::collections::BTreeMap;

/// The exit test is unsigned, as in CIRCT, wherever that is right.
fn is_below(rw: &mut Rewriter<'_>, counter: ValueId, lower: ValueId, upper: ValueId) -> ValueId {
    let is_natural = |rw: &Rewriter<'_>, value| rw.constant_int(value).is_some_and(|it| it >= 0);
    if !is_natural(rw, lower) {
        return arith::cmpi(rw, Predicate::Slt, counter, upper);
    }
    let is_below = arith::cmpi(rw, Predicate::Ult, counter, upper);
    if is_natural(rw, upper) {
        return is_below;
    }
    let is_entered = arith::cmpi(rw, Predicate::Slt, lower, upper);
    rw.create("arith.andi").operands([is_below, is_entered]).result(Type::i1()).value()
}

pub(super) fn replace_loop(
    cx: &mut PassContext<'_>,
    counted: OpId,
    schedule: &Schedule,
    trip_count: Option<u64>,
) -> PassResult {
    let rw = &mut cx.rw;
    let (operands, old_arguments) =
        (rw.operands_of(counted), rw.op(counted).region_arguments(0).to_vec());
    let (lower, upper, step) = (operands[0], operands[1], operands[2]);
    let (types, result_types) = (rw.types(&old_arguments), rw.op(counted).result_types());
    rw.at(counted);
    let pipeline = rw
        .create("loopschedule.pipeline")
        .operand(lower)
        .operands(&operands[3..])
        .results(result_types)
        .attr("II", Attr::i64(schedule.interval))
        .optional_attr(
            "tripCount",
            trip_count.and_then(|count| count.try_into().ok()).map(Attr::i64),
        )
        .block_region(&types)
        .block_region(&types)
        .build();
    let [tested, arguments] =
        [0, 1].map(|region| rw.op(pipeline).region_arguments(region).to_vec());
    for ((&old, &new), &twin) in old_arguments.iter().zip(&arguments).zip(&tested) {
        rw.copy_value_name(old, twin);
        rw.replace_all_uses(old, new);
    }
    rw.at_end(scf::block_of(rw.op(pipeline), 0));
    let goes_on = is_below(rw, tested[0], lower, upper);
    rw.create("loopschedule.register").operand(goes_on).build();

    let end = scf::terminator_of(rw.op(counted), 0);
    let mut stages: BTreeMap<i64, Vec<OpId>> = BTreeMap::new();
    for (op, &start) in region_ops(rw.op(counted), 0).zip(&schedule.starts) {
        stages.entry(start).or_default().push(op.id);
    }
    rw.before(end);
    let increment =
        rw.create("arith.addi").operands([arguments[0], step]).result(&types[0]).build();
    stages.entry(0).or_default().push(increment);
    let mut next = vec![rw.op(increment).result(0)];
    next.extend(rw.operands_of(end));

    let next = build_stages(cx, pipeline, &stages, &next)?;
    let rw = &mut cx.rw;
    rw.at_end(scf::block_of(rw.op(pipeline), 1));
    rw.create("loopschedule.terminator").group(&next).group(&next[1..]).build();
    rw.replace_with_op(counted, pipeline);
    Ok(())
}

/// Moves the ops into stages, and gives the stage result that stands for each of `next`.
///
/// The counter and the results of ops are handed from stage to stage until their last use. Carried values
/// are read where they are needed, since they need not be ready when an iteration starts.
fn build_stages(
    cx: &mut PassContext<'_>,
    pipeline: OpId,
    stages: &BTreeMap<i64, Vec<OpId>>,
    next: &[ValueId],
) -> PassResult<Vec<ValueId>> {
    let counter = cx.rw.op(pipeline).region_arguments(1)[0];
    let mut last_uses: FxHashMap<ValueId, usize> = FxHashMap::default();
    let mut homes: FxHashMap<ValueId, usize> = [(counter, 0)].into_iter().collect();
    for (index, &op) in
        stages.values().enumerate().flat_map(|(at, ops)| ops.iter().map(move |op| (at, op)))
    {
        homes.extend(cx.rw.op(op).results().iter().map(|&result| (result, index)));
        cx.rw.walk(op, &mut |inner| {
            last_uses.extend(inner.operands().iter().map(|&it| (it, index)))
        });
    }
    // This can be the square of the loop's size, so it is paid for before anything is built.
    let handed_on =
        homes.iter().filter_map(|(value, &home)| last_uses.get(value)?.checked_sub(home));
    cx.charge(8 * handed_on.sum::<usize>())?;
    let mut leaving = vec![Vec::new(); stages.len()];
    for (position, value) in next.iter().enumerate() {
        leaving[homes.get(value).copied().unwrap_or(stages.len() - 1)].push(position);
    }
    let (mut live, mut copies, mut staged) = (vec![counter], FxHashMap::default(), next.to_vec());
    for (index, (&start, ops)) in stages.iter().enumerate() {
        let rw = &mut cx.rw;
        live.extend(ops.iter().flat_map(|&op| rw.op(op).results()));
        live.retain(|value| last_uses.get(value).is_some_and(|&last| last > index));
        // Each carried value gets a result of its own: that is what ties a result to its initial value.
        let mut kept = live.clone();
        kept.extend(leaving[index].iter().map(|&position| next[position]));
        let types = rw.types(&kept);
        rw.at_end(scf::block_of(rw.op(pipeline), 1));
        let start = Attr::int(start, Type::integer(64, Signedness::Signed));
        let stage = rw
            .create("loopschedule.pipeline.stage")
            .attr("start", start)
            .results(types)
            .block_region(&[])
            .build();
        let block = scf::block_of(rw.op(stage), 0);
        ops.iter().for_each(|&op| rw.insert_op(op, InsertPoint::end(block)));
        rw.at_end(block);
        rw.create("loopschedule.register").operands(&kept).build();
        for op in rw.pre_order(stage) {
            let copy = |value: &ValueId| *copies.get(value).unwrap_or(value);
            let operands: Vec<ValueId> = rw.op(op).operands().iter().map(copy).collect();
            rw.set_operands(op, &operands);
        }
        let results = rw.results_of(stage);
        copies.extend(live.iter().copied().zip(results.iter().copied()));
        for (&position, &result) in leaving[index].iter().zip(&results[live.len()..]) {
            staged[position] = result;
        }
    }
    Ok(staged)
}
