//! What each op does in a run.

use ir::interpret::{Eval, Flow, Machine, Run, Stop, Value};
use ir::spec::Hooks;
use ir::{Attr, OpRef, ValueId};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("return").interface(Eval(|machine, op| machine.exit(op)));
    hooks.op("func").interface(Eval(|_, _| Ok(Flow::Next)));
    hooks.op("constant").interface(Eval(|machine, op| {
        machine.define(op, op.attr("value").cloned().map(Value::Function))
    }));
    hooks.op("call").interface(Eval(|machine, op| {
        let callee = op.attr("callee").ok_or_else(|| Stop::unsupported("it names no callee"))?;
        call(machine, op, callee, op.operands())
    }));
    hooks.op("call_indirect").interface(Eval(|machine, op| {
        let callee = machine.get(op.operand(0))?.function()?.clone();
        call(machine, op, &callee, &op.operands()[1..])
    }));
}

fn call<'a>(
    machine: &mut Machine<'a>,
    op: OpRef<'a>,
    callee: &Attr,
    arguments: &[ValueId],
) -> Run<Flow> {
    let results = machine.call_symbol(op, callee, machine.values(arguments)?)?;
    machine.define(op, results)
}
