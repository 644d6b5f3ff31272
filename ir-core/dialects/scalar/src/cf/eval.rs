//! What each op does in a run.

use super::switch::successor_for;
use ir::OpRef;
use ir::interpret::{Eval, Flow, Machine, Run, Stop};
use ir::spec::Hooks;

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("br").interface(Eval(|machine, op| machine.jump(op, 0)));
    hooks.op("cond_br").interface(Eval(|machine, op| {
        machine.jump(op, usize::from(machine.int(op.operand(0))? == 0))
    }));
    hooks.op("switch").interface(Eval(switch));
    hooks.op("assert").interface(Eval(|machine, op| match machine.int(op.operand(0))? {
        0 => Err(Stop::aborted(op.string("msg").unwrap_or_default())),
        _ => Ok(Flow::Next),
    }));
}

fn switch<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let flag = machine.get(op.operand(0))?.int()?;
    machine.jump(op, successor_for(op, flag))
}
