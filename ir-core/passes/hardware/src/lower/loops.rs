//! Loops whose iterations run one after another.

use super::Style;
use super::function::{Lowering, Reserved, width};
use super::netlist::{Statement, Wire};
use dialects_hardware::region_ops;
use dialects_scalar::scf::for_trip_count;
use ir::OpRef;
use ir::pass::PassResult;

impl<'a> Lowering<'a> {
    /// Makes the registers of all loops and branches, inner ones first, and the groups that start them.
    pub fn reserve_statements(&mut self, function: OpRef<'a>) -> PassResult {
        let (body, ops) = (self.body, self.body.post_order(function.id));
        for kind in ["scf.while", "scf.for", "scf.if"] {
            // The branches of a pipeline mostly become guards, so they wait until it is known.
            let is_wanted = |op: &OpRef<'_>| {
                op.is(kind) && !op.ancestors().any(|it| it.is("loopschedule.pipeline"))
            };
            ops.iter()
                .map(|&op| body.op(op))
                .filter(is_wanted)
                .try_for_each(|op| self.reserve(op))?;
        }
        Ok(())
    }

    fn reserve(&mut self, op: OpRef<'a>) -> PassResult {
        self.net.origin = op.origin().clone();
        let reserved = match op.name() {
            "scf.if" => self.reserve_branch(op)?,
            "scf.for" => self.reserve_counter(op)?,
            "scf.while" | "loopschedule.pipeline" => {
                let name = self.net.numbered("while");
                let registers =
                    self.registers(op, &format!("{name}_arg"), op.region_arguments(0))?;
                let groups = (0..registers.len())
                    .map(|at| self.net.group(&format!("assign_{name}_init_{at}")))
                    .collect();
                Reserved { name, registers, groups }
            }
            _ => return Ok(()),
        };
        self.reserved.insert(op.id, reserved);
        Ok(())
    }

    fn reserve_counter(&mut self, op: OpRef<'a>) -> PassResult<Reserved> {
        let (name, arguments) = (self.net.numbered("for"), op.region_arguments(0));
        let counter =
            self.net.register(&format!("{name}_induction_var"), width(op, op.operand_type(0))?);
        self.values.insert(arguments[0], self.net.out(counter));
        let mut registers = vec![counter];
        registers.extend(self.registers(op, &format!("{name}_arg"), &arguments[1..])?);
        Ok(Reserved {
            groups: vec![self.net.group(&format!("init_{name}_induction_var"))],
            name,
            registers,
        })
    }

    /// Gives the carried values their initial values, side by side.
    fn initialize(&mut self, op: OpRef<'a>, control: &mut Vec<Statement>) -> PassResult<Reserved> {
        let reserved = self.reserved[&op.id].clone();
        let mut arms = Vec::new();
        for (at, value) in self.wires(op, op.operands())?.into_iter().enumerate() {
            arms.extend(
                self.net
                    .write_all(reserved.groups[at], &reserved.registers[at..=at], &[value])
                    .map(|it| vec![it]),
            );
        }
        control.extend((!arms.is_empty()).then(|| Statement::Par(arms.into())));
        Ok(reserved)
    }

    /// Runs `test` before each look at `goes_on`, and `body` while that is true.
    fn repeat_while(
        &mut self,
        mut test: Vec<Statement>,
        goes_on: Wire,
        mut body: Vec<Statement>,
        control: &mut Vec<Statement>,
    ) -> PassResult {
        let mut latch = Vec::new();
        let condition = self.condition(goes_on, [&body, &test], &mut latch)?;
        test.extend(latch);
        control.extend(test.iter().cloned());
        body.extend(test);
        control.push(Statement::While(condition, self.never_empty(body).into()));
        Ok(())
    }

    fn latch_arguments(&mut self, reserved: &Reserved, values: &[Wire]) -> Option<Statement> {
        let group = self.net.group(&format!("assign_{}_latch", reserved.name));
        self.net.write_all(group, &reserved.registers, values)
    }

    pub fn while_loop(&mut self, op: OpRef<'a>, control: &mut Vec<Statement>) -> PassResult {
        let reserved = self.initialize(op, control)?;
        let (test, condition) = self.inner(op, 0)?;
        let goes_on = self.wire(condition, condition.operand(0))?;
        self.alias(condition, op.region_arguments(1), &condition.operands()[1..])?;
        self.alias(condition, op.results(), &condition.operands()[1..])?;
        let (mut body, end) = self.inner(op, 1)?;
        body.extend(self.latch_arguments(&reserved, &self.wires(end, end.operands())?));
        self.repeat_while(test, goes_on, body, control)
    }

    pub fn counted_loop(&mut self, op: OpRef<'a>, control: &mut Vec<Statement>) -> PassResult {
        let Reserved { name, registers, groups } = self.reserved[&op.id].clone();
        let operands = self.wires(op, op.operands())?;
        let (upper, step, counter) = (operands[1], operands[2], self.net.out(registers[0]));
        control.extend(self.net.write_all(
            groups[0],
            &registers,
            &[&operands[..1], &operands[3..]].concat(),
        ));
        let (mut body, end) = self.inner(op, 0)?;
        if self.module.style == Style::Scf && !end.operands().is_empty() {
            let message = "Currently do not support non-empty yield operations inside for loops. \
                           Run --scf-for-to-while before running --scf-to-calyx.";
            return Err(end.plain_error(message).into());
        }
        let bits = self.net.width(counter);
        let (group, adder) = (
            self.net.group(&format!("incr_{name}_induction_var")),
            self.net.cell("std_add", bits, bits),
        );
        self.net.drive(group, adder, "left", counter);
        self.net.drive(group, adder, "right", step);
        let next = [vec![self.net.out(adder)], self.wires(end, end.operands())?].concat();
        body.extend(self.net.write_all(group, &registers, &next));
        let count = for_trip_count(op).and_then(|count| i32::try_from(count).ok());
        match count.filter(|_| self.module.style == Style::Scf) {
            Some(count) => control.push(Statement::Repeat(count, body.into())),
            None => {
                let comparator =
                    if op.attr("unsignedCmp").is_some() { "std_lt" } else { "std_slt" };
                let goes_on = self.net.logic(comparator, &[counter, upper], 1);
                if self.unreadable.contains(&upper) {
                    self.unreadable.insert(goes_on);
                }
                self.repeat_while(Vec::new(), goes_on, body, control)?;
            }
        }
        self.alias(op, op.results(), &op.region_arguments(0)[1..])
    }

    /// Runs the stages of a pipeline in order, with no overlap of iterations.
    pub fn sequential_pipeline(
        &mut self,
        op: OpRef<'a>,
        control: &mut Vec<Statement>,
    ) -> PassResult {
        let body = self.body;
        body.post_order(op.id).into_iter().try_for_each(|inner| self.reserve(body.op(inner)))?;
        let reserved = self.initialize(op, control)?;
        self.alias(op, op.region_arguments(1), op.region_arguments(0))?;
        let (test, condition) = self.inner(op, 0)?;
        let (goes_on, mut iteration) = (self.wire(condition, condition.operand(0))?, Vec::new());
        for stage in region_ops(op, 1) {
            if stage.is("loopschedule.terminator") {
                self.keep_results(op, stage, &mut iteration)?;
                iteration.extend(
                    self.latch_arguments(&reserved, &self.wires(stage, stage.operand_group(0))?),
                );
                break;
            }
            let when = self.wires(stage, stage.operands())?.pop();
            let (statements, end) = self.inner(stage, 0)?;
            self.alias(end, stage.results(), end.operands())?;
            match when {
                Some(when) => self.choice(when, [statements, Vec::new()], &mut iteration)?,
                None => iteration.extend(statements),
            }
        }
        self.repeat_while(test, goes_on, iteration, control)
    }

    /// A result that is also carried shares its register, and so is the initial value if nothing runs.
    fn keep_results(
        &mut self,
        op: OpRef<'a>,
        end: OpRef<'a>,
        iteration: &mut Vec<Statement>,
    ) -> PassResult {
        for (&result, &value) in op.results().iter().zip(end.operand_group(1)) {
            let wire = match end.operand_group(0).iter().position(|&next| next == value) {
                Some(position) => self.wire(end, op.region_arguments(0)[position])?,
                None => self.latch("result", self.wire(end, value)?, iteration),
            };
            self.values.insert(result, wire);
        }
        Ok(())
    }
}
