//! Float arithmetic, on Calyx's IEEE 754 cells.

use super::arithmetic::mnemonic;
use super::function::{Lowering, refusal, width};
use super::netlist::{CellId, GroupId, Statement, Wire};
use ir::pass::PassResult;
use ir::{OpRef, Type};

impl Lowering<'_> {
    /// Lowers the op if it is one of these, and says whether it was.
    pub fn float(&mut self, op: OpRef<'_>, control: &mut Vec<Statement>) -> PassResult<bool> {
        let (operation, mode) = match op.name() {
            "arith.addf" => ("add", Some(("subOp", false))),
            "arith.subf" => ("add", Some(("subOp", true))),
            "arith.mulf" => ("mul", None),
            "arith.divf" => ("divSqrt", Some(("sqrtOp", false))),
            "math.sqrt" => ("divSqrt", Some(("sqrtOp", true))),
            "arith.cmpf" => ("compare", None),
            "arith.fptosi" | "arith.fptoui" => {
                ("fpToInt", Some(("signedOut", op.is("arith.fptosi"))))
            }
            "arith.sitofp" | "arith.uitofp" => {
                ("intToFp", Some(("signedIn", op.is("arith.sitofp"))))
            }
            _ => return Ok(false),
        };
        let (input, output) = (op.operand_type(0), op.result_type(0));
        let is_foreign =
            |ty: &&Type| ty.is_float() && ![Type::f16(), Type::f32(), Type::f64()].contains(ty);
        if let Some(ty) = [input, output].into_iter().find(is_foreign) {
            return Err(refusal(
                op,
                &format!("Calyx has no arithmetic on '{ty}'"),
                "use f16, f32 or f64",
            ));
        }
        let cell =
            self.net.cell(&format!("ieee754.{operation}"), width(op, input)?, width(op, output)?);
        let groups = match operation {
            "compare" => vec![self.compare(op, cell, control)?],
            "fpToInt" | "intToFp" => self.convert(op, cell, control)?.to_vec(),
            _ => vec![self.run_unit(op, cell, control)?.0],
        };
        if let Some((port, value)) = mode {
            groups.into_iter().for_each(|group| self.net.drive_bit(group, cell, port, value));
        }
        Ok(true)
    }

    /// One group waits for the converter, and the next keeps what it then shows.
    fn convert(
        &mut self,
        op: OpRef<'_>,
        cell: CellId,
        control: &mut Vec<Statement>,
    ) -> PassResult<[GroupId; 2]> {
        let (input, register) = (self.wire(op, op.operand(0))?, self.result_register(op)?);
        let groups = [self.net.numbered_group(&format!("await_{}", mnemonic(op))), self.op_group()];
        for group in groups {
            self.net.drive(group, cell, "in", input);
            self.start(group, cell);
        }
        self.net.wait(groups[0], cell);
        control.push(self.net.enable(groups[0]));
        control.extend(self.net.write_all(groups[1], &[register], &[self.net.out(cell)]));
        Ok(groups)
    }

    /// Keeps one of the comparator's answers, or its opposite. Gives the register's `out` and `done`.
    fn answer(
        &mut self,
        group: GroupId,
        cell: CellId,
        stem: &str,
        (port, is_inverted): (&str, bool),
    ) -> [Wire; 2] {
        let name = self.net.numbered(stem);
        let (register, mut value) = (self.net.register(&name, 1), self.net.port(cell, port));
        if is_inverted {
            value = self.net.logic("std_not", &[value], 1);
        }
        self.net.write(group, register, value, Some(self.net.port(cell, "done")));
        [self.net.out(register), self.net.port(register, "done")]
    }

    fn compare(
        &mut self,
        op: OpRef<'_>,
        cell: CellId,
        control: &mut Vec<Statement>,
    ) -> PassResult<GroupId> {
        let predicate = op.enum_case("predicate").unwrap_or_default();
        let (inputs, register, group) =
            (self.wires(op, op.operands())?, self.result_register(op)?, self.op_group());
        if let "true" | "false" = predicate {
            let bit = self.net.bit(predicate == "true");
            control.extend(self.net.write_all(group, &[register], &[bit]));
            return Ok(group);
        }
        let relation = match predicate.get(1..).unwrap_or_default() {
            "eq" => Some(("eq", false)),
            "ne" => Some(("eq", true)),
            "gt" => Some(("gt", false)),
            "le" => Some(("gt", true)),
            "lt" => Some(("lt", false)),
            "ge" => Some(("lt", true)),
            _ => None,
        };
        self.net.drive(group, cell, "left", inputs[0]);
        self.net.drive(group, cell, "right", inputs[1]);
        self.net.drive_bit(group, cell, "signaling", relation.is_some_and(|it| it.0 != "eq"));
        let is_ordered = predicate.starts_with('o');
        let relation = relation.map(|relation| self.answer(group, cell, "compare_port", relation));
        let [mut value, mut done] =
            self.answer(group, cell, "unordered_port", ("unordered", is_ordered));
        if let Some([holds, is_known]) = relation {
            value =
                self.net.logic(if is_ordered { "std_and" } else { "std_or" }, &[holds, value], 1);
            done = self.net.logic("std_and", &[is_known, done], 1);
        }
        self.net.write(group, register, value, Some(done));
        self.start(group, cell);
        self.net.wait(group, register);
        control.push(self.net.enable(group));
        Ok(group)
    }
}
