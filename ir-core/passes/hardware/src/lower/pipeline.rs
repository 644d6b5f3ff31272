//! A pipeline is one group that stays active until the last iteration has left it.
//!
//! A token enters a chain of one-bit registers with each iteration, so link `t` is true when some iteration
//! is in its cycle `t`. The links enable the memories and registers, and link II asks the condition for the
//! next iteration. There is no `par`, no prologue and no epilogue, and so no trip count is special.

use super::function::{Lowering, width};
use super::netlist::{CellId, GroupId, Guard, Statement, Wire};
use crate::operators::{Kind, Operator};
use crate::stages::{Stages, Timed};
use crate::value_name;
use ir::pass::PassResult;
use ir::{Diagnostic, FxHashMap, FxHashSet, OpRef, Severity, ValueId};

/// The longest interval, and the latest start, that get a chain.
const CYCLES: i64 = 1 << 14;

/// A value that differs between iterations.
struct Signal {
    wire: Wire,
    /// The cycle of its iteration in which `wire` has it. A carried value is there for II cycles up to this.
    ready: i64,
    /// Each of these holds it for the next II cycles.
    copies: Vec<Wire>,
    is_carried: bool,
    /// For a carried value that is needed just as the previous iteration computes it: the mux that forwards it.
    bypass: Option<CellId>,
}

struct Pipeline<'p, 'a> {
    lowering: &'p mut Lowering<'a>,
    op: OpRef<'a>,
    stages: &'p Stages<'a>,
    name: String,
    run: GroupId,
    chain: Vec<Wire>,
    /// The registers that hold tokens, which start empty.
    links: Vec<CellId>,
    signals: FxHashMap<ValueId, Signal>,
}

impl<'a> Lowering<'a> {
    pub fn pipeline(&mut self, op: OpRef<'a>, control: &mut Vec<Statement>) -> PassResult {
        let planned = match Stages::of(op) {
            Ok(stages) => self.plan(&stages)?.map(|updates| (stages, updates)),
            Err(inner) => Err(format!("'{}' takes no fixed number of cycles", inner.name())),
        };
        let (stages, updates) = match planned {
            Ok(planned) => planned,
            Err(cause) => {
                let message = format!("the iterations of this pipeline will not overlap: {cause}");
                self.warnings.push(*Diagnostic::new(Severity::Warning, op.span(), message));
                return self.sequential_pipeline(op, control);
            }
        };
        let name = self.net.numbered("pipeline");
        let [init, run] = ["init", "run"].map(|part| self.net.group(&format!("{name}_{part}")));
        let (chain, links, signals) = (Vec::new(), Vec::new(), FxHashMap::default());
        Pipeline { lowering: self, op, stages: &stages, name, run, chain, links, signals }
            .build(init, &updates)?;
        control.extend([self.net.enable(init), self.net.enable(run)]);
        Ok(())
    }

    /// The cycles until an operator's result is on its output.
    fn delay(&self, operator: Operator<'_>) -> PassResult<i64> {
        Ok(match operator.kind {
            Kind::Combinational | Kind::Store => 0,
            Kind::Load => self.memory(operator.op, operator.op.operand(0))?.read_latency(),
            Kind::Multiply | Kind::Divide => operator.latency() - 1,
        })
    }

    /// The cycle in which each carried value is updated, or why the hardware cannot keep to the schedule.
    fn plan(&mut self, stages: &Stages<'a>) -> PassResult<Result<Vec<i64>, String>> {
        let interval = stages.interval;
        if !(1..=CYCLES).contains(&interval) {
            return Ok(Err(format!("II is not between 1 and {CYCLES}")));
        }
        let (mut earliest, mut ports) = (FxHashMap::default(), FxHashSet::default());
        for &Timed { operator, start, .. } in &stages.operators {
            let name = operator.op.name();
            if start > CYCLES {
                return Ok(Err(format!("a stage starts after cycle {CYCLES}")));
            }
            if operator.occupancy() > interval {
                return Ok(Err(format!("'{name}' needs an II of {}", operator.occupancy())));
            }
            if let Some(memory) = operator.memory()
                && !ports.insert((self.memory(operator.op, memory)?.read_data, start % interval))
            {
                let memory = value_name(self.body, memory, "a memory");
                return Ok(Err(format!(
                    "two accesses need the one port of {memory} in the same cycle"
                )));
            }
            let ready = start + self.delay(operator)?;
            earliest.extend(operator.result().map(|result| (result, ready)));
        }
        let mut updates = vec![0; stages.arguments.len()];
        let mut has_moved = true;
        while std::mem::take(&mut has_moved) {
            self.budget.charge(updates.len() as u64)?;
            for (at, update) in updates.iter_mut().enumerate() {
                let ready = earliest.get(&stages.source(stages.next[at])).copied().unwrap_or(0);
                has_moved |= ready > *update;
                *update = ready.max(*update);
                earliest.insert(stages.arguments[at], *update - interval);
            }
        }
        let uses = stages
            .operators
            .iter()
            .flat_map(|it| it.operator.inputs().chain(it.when).map(|value| (value, it.start)));
        for (value, cycle) in uses.chain([(stages.condition, 0)]) {
            if let Some(ready) = earliest.get(&stages.source(value)).filter(|&&ready| ready > cycle)
            {
                let name = value_name(self.body, stages.source(value), "a value");
                return Ok(Err(format!(
                    "{name} is used in cycle {cycle}, but is ready only in cycle {ready}"
                )));
            }
        }
        Ok(Ok(updates))
    }
}

impl Pipeline<'_, '_> {
    fn register(&mut self, role: &str, bits: u32) -> CellId {
        let name = self.lowering.net.numbered(&format!("{}_{role}", self.name));
        self.lowering.net.register(&name, bits)
    }

    /// A token, one cycle later.
    fn link(&mut self, role: &str, token: Wire) -> Wire {
        let register = self.register(role, 1);
        self.links.push(register);
        self.lowering.net.write(self.run, register, token, None);
        self.lowering.net.out(register)
    }

    /// True when an iteration is in this cycle.
    fn valid(&mut self, cycle: i64) -> Wire {
        while self.chain.len() as i64 <= cycle {
            let next = self.link("valid", self.chain[self.chain.len() - 1]);
            self.chain.push(next);
        }
        self.chain[cycle as usize]
    }

    /// The wire that has the value of the iteration which is in this cycle.
    fn at(&mut self, value: ValueId, cycle: i64) -> PassResult<Wire> {
        let (value, interval) = (self.stages.source(value), self.stages.interval);
        let Some(mut signal) = self.signals.remove(&value) else {
            return self.lowering.wire(self.op, value);
        };
        let bits = self.lowering.net.width(signal.wire);
        let wire = if signal.is_carried && cycle == signal.ready - interval {
            let net = &mut self.lowering.net;
            let mux = *signal.bypass.get_or_insert_with(|| net.cell("std_mux", bits, bits));
            net.out(mux)
        } else if cycle <= signal.ready {
            signal.wire
        } else {
            let index = ((cycle - signal.ready - 1) / interval) as usize;
            while signal.copies.len() <= index {
                self.lowering.budget.charge(32)?;
                let enable = self.valid(signal.ready + signal.copies.len() as i64 * interval);
                let (register, from) =
                    (self.register("value", bits), *signal.copies.last().unwrap_or(&signal.wire));
                self.lowering.net.write(self.run, register, from, Some(enable));
                signal.copies.push(self.lowering.net.out(register));
            }
            signal.copies[index]
        };
        self.signals.insert(value, signal);
        Ok(wire)
    }

    fn all_at(&mut self, values: &[ValueId], cycle: i64) -> PassResult<Vec<Wire>> {
        values.iter().map(|&value| self.at(value, cycle)).collect()
    }

    fn access(&mut self, timed: &Timed<'_>, memref: ValueId) -> PassResult<Wire> {
        let &Timed { operator, start, when } = timed;
        let (op, mut enable) = (operator.op, self.valid(start));
        for condition in when.into_iter().chain(operator.condition()) {
            let inputs = [enable, self.at(condition, start)?];
            enable = self.lowering.net.logic("std_and", &inputs, 1);
        }
        let is_store = operator.kind == Kind::Store;
        let data = is_store.then(|| self.at(op.operand(0), start)).transpose()?;
        let indices = self.all_at(&op.operands()[1 + usize::from(is_store)..], start)?;
        let memory = self.lowering.memory(op, memref)?;
        memory.access(&mut self.lowering.net, self.run, Guard::When(enable), &indices, data);
        Ok(memory.read_data)
    }

    /// A multiplier takes new operands in every cycle, and a divider when it is told to.
    fn unit(&mut self, operator: Operator<'_>, start: i64, ready: i64) -> PassResult<Wire> {
        let op = operator.op;
        let inputs = self.all_at(op.operands(), start)?;
        let go = if operator.kind == Kind::Divide {
            self.valid(start)
        } else {
            self.lowering.net.bit(true)
        };
        let cell = self.lowering.unit(op, width(op, op.result_type(0))?);
        for (port, wire) in [("left", inputs[0]), ("right", inputs[1]), ("go", go)] {
            self.lowering.net.drive(self.run, cell, port, wire);
        }
        let result = self.lowering.net.out(cell);
        if !op.is("arith.remsi") {
            return Ok(result);
        }
        let operands = self.all_at(op.operands(), ready)?;
        Ok(self.lowering.truncated_remainder(result, &operands))
    }

    fn operator(&mut self, timed: &Timed<'_>) -> PassResult {
        let (operator, ready) =
            (timed.operator, timed.start + self.lowering.delay(timed.operator)?);
        self.lowering.budget.charge(16)?;
        self.lowering.net.origin = operator.op.origin().clone();
        let mut wire = match operator.memory() {
            Some(memref) => self.access(timed, memref)?,
            None if operator.kind == Kind::Combinational => {
                let inputs = self.all_at(operator.op.operands(), timed.start)?;
                self.lowering.combinational(operator.op, &inputs)?
            }
            None => self.unit(operator, timed.start, ready)?,
        };
        if let Some((condition, otherwise)) = operator.condition().zip(operator.otherwise()) {
            let inputs = [self.at(condition, ready)?, wire, self.at(otherwise, ready)?];
            wire = self.lowering.net.logic("std_mux", &inputs, self.lowering.net.width(wire));
        }
        match operator.result() {
            Some(result) if operator.op.is("arith.constant") && operator.guard.is_none() => {
                self.lowering.values.insert(result, wire);
            }
            Some(result) => {
                self.signals.insert(
                    result,
                    Signal { wire, ready, copies: Vec::new(), is_carried: false, bypass: None },
                );
            }
            None => {}
        }
        Ok(())
    }

    /// Writes each iteration's `value` to a register, in the given cycle.
    fn keep(&mut self, register: CellId, value: ValueId, cycle: i64) -> PassResult {
        let (wire, enable) = (self.at(value, cycle)?, self.valid(cycle));
        self.lowering.net.write(self.run, register, wire, Some(enable));
        Ok(())
    }

    /// Connects the carried values' registers, and the results.
    fn carry(&mut self, registers: &[CellId], updates: &[i64]) -> PassResult {
        let stages = self.stages;
        for ((&register, &next), &update) in registers.iter().zip(stages.next).zip(updates) {
            self.keep(register, next, update)?;
        }
        let shared: FxHashMap<ValueId, CellId> =
            stages.next.iter().copied().zip(registers.iter().copied()).rev().collect();
        for (&result, &value) in self.op.results().iter().zip(stages.results) {
            let register = match shared.get(&value) {
                Some(&register) => register,
                None => {
                    let register =
                        self.register("result", width(self.op, self.op.body.ty(result))?);
                    self.keep(
                        register,
                        value,
                        self.signals.get(&stages.source(value)).map_or(0, |it| it.ready),
                    )?;
                    register
                }
            };
            self.lowering.values.insert(result, self.lowering.net.out(register));
        }
        Ok(())
    }

    fn connect_bypasses(&mut self) -> PassResult {
        for (argument, &next) in self.stages.arguments.iter().zip(self.stages.next) {
            let Signal { wire, ready, bypass: Some(mux), .. } = self.signals[argument] else {
                continue;
            };
            for (port, from) in
                [("cond", self.valid(ready)), ("tru", self.at(next, ready)?), ("fal", wire)]
            {
                self.lowering.net.drive(self.run, mux, port, from);
            }
        }
        Ok(())
    }

    fn build(mut self, init: GroupId, updates: &[i64]) -> PassResult {
        let (op, stages, run) = (self.op, self.stages, self.run);
        let (mut values, mut registers) = (self.lowering.wires(op, op.operands())?, Vec::new());
        for ((&argument, &ready), &value) in stages.arguments.iter().zip(updates).zip(&values) {
            let register = self.register("arg", self.lowering.net.width(value));
            let wire = self.lowering.net.out(register);
            self.signals.insert(
                argument,
                Signal { wire, ready, copies: Vec::new(), is_carried: true, bypass: None },
            );
            registers.push(register);
        }
        let issue = self.lowering.net.cell("std_and", 1, 1);
        self.chain.push(self.lowering.net.out(issue));
        stages.operators.iter().try_for_each(|timed| self.operator(timed))?;
        self.lowering.net.origin = op.origin().clone();
        self.carry(&registers, updates)?;
        let goes_on = self.at(stages.condition, 0)?;
        self.connect_bypasses()?;

        let (first, finished, again) =
            (self.register("first", 1), self.register("finished", 1), self.valid(stages.interval));
        let net = &mut self.lowering.net;
        let (no, yes) = (net.bit(false), net.bit(true));
        net.write(run, first, no, None);
        let is_due = net.logic("std_or", &[net.out(first), again], 1);
        net.drive(run, issue, "left", is_due);
        net.drive(run, issue, "right", goes_on);
        let ends = net.logic("std_not", &[goes_on], 1);
        // When the condition fails, the last iteration is in its cycle II.
        let mut stop = net.logic("std_and", &[is_due, ends], 1);
        self.lowering.budget.charge(32 * self.chain.len() as u64)?;
        for _ in stages.interval + 1..self.chain.len() as i64 {
            stop = self.link("drain", stop);
        }
        let net = &mut self.lowering.net;
        net.write(run, finished, yes, Some(stop));
        net.wait(run, finished);

        values.extend(self.links.iter().map(|_| no));
        for (&register, value) in registers.iter().chain(&self.links).zip(values) {
            net.write(init, register, value, None);
        }
        net.write_all(init, &[first], &[yes]);
        Ok(())
    }
}
