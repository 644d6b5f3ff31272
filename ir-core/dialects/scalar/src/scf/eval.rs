//! What each op does in a run. Parallel loops run in order.

use super::flow::picked_region;
use ir::interpret::{Eval, Flow, Machine, Run, Stop, Value};
use ir::spec::Hooks;
use ir::{ApInt, OpRef};

pub(super) fn bind(hooks: &mut Hooks) {
    for terminator in ["yield", "condition", "reduce", "reduce.return"] {
        hooks.op(terminator).interface(Eval(|machine, op| machine.exit(op)));
    }
    hooks.op("forall.in_parallel").interface(Eval(|_, _| Ok(Flow::Exit(Vec::new()))));
    hooks.op("execute_region").interface(Eval(|machine, op| machine.enter(op, 0)));
    hooks.op("if").interface(Eval(|machine, op| {
        machine.enter(op, usize::from(machine.int(op.operand(0))? == 0))
    }));
    hooks.op("index_switch").interface(Eval(|machine, op| {
        machine.enter(op, picked_region(op, machine.int(op.operand(0))?))
    }));
    hooks.op("for").interface(Eval(counted_loop));
    hooks.op("while").interface(Eval(while_loop));
    hooks.op("parallel").interface(Eval(parallel));
    hooks.op("forall").interface(Eval(forall));
}

fn counted_loop<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let bound = |index| machine.get(op.operand(index))?.int().cloned();
    let (mut counter, end, step) = (bound(0)?, bound(1)?, bound(2)?);
    let is_unsigned = op.attr("unsignedCmp").is_some();
    let less = if is_unsigned { ApInt::ult } else { ApInt::slt };
    if !less(&ApInt::zero(step.width()), &step) {
        return Err(Stop::undefined(format!("the step {step} is not positive")));
    }
    let mut carried = machine.values(&op.operands()[3..])?;
    while less(&counter, &end) {
        carried.insert(0, Value::Int(counter.clone()));
        carried = machine.in_allocation_scope(|machine| machine.region(op, 0, carried))?;
        let wraps;
        (counter, wraps) =
            if is_unsigned { counter.uadd_overflow(&step) } else { counter.sadd_overflow(&step) };
        if wraps {
            machine.choose("the loop's counter overflows")?;
            break;
        }
    }
    machine.define(op, carried)
}

fn while_loop<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let mut carried = machine.values(op.operands())?;
    loop {
        let mut forwarded = machine.region(op, 0, carried)?;
        if forwarded.is_empty() || forwarded.remove(0).int()?.is_zero() {
            return machine.define(op, forwarded);
        }
        carried = machine.region(op, 1, forwarded)?;
    }
}

fn parallel<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let group = |slot| machine.ints(op.operand_group(slot));
    let (starts, ends, steps) = (group(0)?, group(1)?, group(2)?);
    let mut totals = machine.values(op.operand_group(3))?;
    let reduce = op.region_terminator(0).unwrap_or(op);
    machine.for_each_point(&starts, &ends, &steps, |machine, point| {
        let parts = machine.region(op, 0, point)?;
        for (index, (total, part)) in totals.iter_mut().zip(parts).enumerate() {
            *total = machine
                .region(reduce, index, vec![total.clone(), part])?
                .pop()
                .unwrap_or(Value::Poison);
        }
        Ok(())
    })?;
    machine.define(op, totals)
}

fn forall<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    if !op.results().is_empty() {
        return Err(Stop::unsupported("it has shared outputs"));
    }
    let group = |slot, name| machine.mixed_ints(op.ints(name), op.operand_group(slot));
    let (starts, ends) = (group(0, "staticLowerBound")?, group(1, "staticUpperBound")?);
    let steps = group(2, "staticStep")?;
    machine.for_each_point(&starts, &ends, &steps, |machine, point| {
        machine.region(op, 0, point).map(drop)
    })?;
    Ok(Flow::Next)
}
