//! Integer arithmetic, and the float ops that only move bits.

use super::function::{Lowering, refusal, unsupported, width};
use super::netlist::{CellId, GroupId, Guard, Statement, Wire};
use crate::operators::INDEX_BITS;
use ir::pass::PassResult;
use ir::{ApInt, OpRef};

pub(super) fn mnemonic(op: OpRef<'_>) -> &str {
    op.name().split_once('.').map_or("", |parts| parts.1)
}

/// The cell for a predicate of `arith.cmpi`.
fn comparator(predicate: &str) -> String {
    format!("std_{}", if predicate == "ne" { "neq" } else { predicate.trim_start_matches('u') })
}

impl Lowering<'_> {
    /// The result of an op that takes no time, given the wires of its operands.
    pub fn combinational(&mut self, op: OpRef<'_>, inputs: &[Wire]) -> PassResult<Wire> {
        let bits = width(op, op.result_type(0))?;
        let net = &mut self.net;
        let result = match mnemonic(op) {
            "constant" => return self.constant(op, bits),
            "addi" => net.logic("std_add", inputs, bits),
            "subi" => net.logic("std_sub", inputs, bits),
            "andi" => net.logic("std_and", inputs, bits),
            "ori" => net.logic("std_or", inputs, bits),
            "xori" => net.logic("std_xor", inputs, bits),
            "shli" => net.logic("std_lsh", inputs, bits),
            "shrui" => net.logic("std_rsh", inputs, bits),
            "shrsi" => net.logic("std_srsh", inputs, bits),
            "select" => net.logic("std_mux", inputs, bits),
            "cmpi" => {
                net.logic(&comparator(op.enum_case("predicate").unwrap_or_default()), inputs, 1)
            }
            name @ ("minsi" | "minui" | "maxsi" | "maxui") => {
                let predicate =
                    format!("{}{}t", &name[3..4], if name.starts_with("min") { 'l' } else { 'g' });
                let is_first = net.logic(&comparator(&predicate), inputs, 1);
                net.logic("std_mux", &[is_first, inputs[0], inputs[1]], bits)
            }
            "absf" => {
                let mask = net.constant(ApInt::signed_max(bits));
                net.logic("std_and", &[mask, inputs[0]], bits)
            }
            "negf" => {
                let sign = net.constant(ApInt::signed_min(bits));
                net.logic("std_xor", &[sign, inputs[0]], bits)
            }
            _ if net.width(inputs[0]) == bits => return Ok(inputs[0]),
            _ if net.width(inputs[0]) > bits => net.logic("std_slice", inputs, bits),
            "extsi" | "index_cast" => net.logic("std_signext", inputs, bits),
            _ => net.logic("std_pad", inputs, bits),
        };
        if let Some(feeder) = self.net.feeder(result) {
            self.net.groups[feeder].name = self.net.numbered(&self.label).into();
        }
        if inputs.iter().any(|input| self.unreadable.contains(input)) {
            self.unreadable.insert(result);
        }
        Ok(result)
    }

    /// A constant that `op` needs, on `bits` wires.
    pub fn integer(&mut self, op: OpRef<'_>, number: &ApInt, bits: u32) -> PassResult<Wire> {
        if number.significant_bits() > bits {
            let cause =
                format!("an index has {INDEX_BITS} bits in hardware, which do not hold {number}");
            return Err(refusal(op, &cause, "compute with i64 instead"));
        }
        Ok(self.net.constant(number.sext(bits)))
    }

    fn constant(&mut self, op: OpRef<'_>, bits: u32) -> PassResult<Wire> {
        let value = op.attr("value").ok_or_else(|| unsupported(op))?;
        let wire = match value.as_int() {
            Some(number) => self.integer(op, number, bits)?,
            None => {
                let wire = self.net.literal(value.clone(), bits);
                self.unreadable.insert(wire);
                wire
            }
        };
        // CIRCT declares a constant of the source second, not first.
        self.net.order.swap(0, 1);
        Ok(wire)
    }

    /// The multiplier or divider for an op.
    pub fn unit(&mut self, op: OpRef<'_>, bits: u32) -> CellId {
        let cell = match mnemonic(op) {
            "muli" => "std_mult_pipe",
            "divui" => "std_divu_pipe",
            "divsi" => "std_divs_pipe",
            "remui" => "std_remu_pipe",
            _ => "std_rems_pipe",
        };
        self.net.cell(cell, bits, bits)
    }

    /// A register for the op's result, which from now on stands for it.
    pub fn result_register(&mut self, op: OpRef<'_>) -> PassResult<CellId> {
        let name = self.net.numbered(mnemonic(op));
        let register = self.net.register(&name, width(op, op.result_type(0))?);
        self.values.insert(op.result(0), self.net.out(register));
        Ok(register)
    }

    /// Has the group keep a cell going until it is done.
    pub fn start(&mut self, group: GroupId, cell: CellId) {
        let (go, done, always) =
            (self.net.port(cell, "go"), self.net.port(cell, "done"), self.net.bit(true));
        self.net.assign(group, go, Guard::Unless(done), always);
    }

    /// Runs a cell on the op's operands, and keeps its result. Gives the group and the register.
    pub fn run_unit(
        &mut self,
        op: OpRef<'_>,
        cell: CellId,
        control: &mut Vec<Statement>,
    ) -> PassResult<(GroupId, CellId)> {
        let (inputs, register, group) =
            (self.wires(op, op.operands())?, self.result_register(op)?, self.op_group());
        for (port, input) in ["left", "right"].into_iter().zip(inputs) {
            self.net.drive(group, cell, port, input);
        }
        self.net.write(group, register, self.net.out(cell), Some(self.net.port(cell, "done")));
        self.start(group, cell);
        self.net.wait(group, register);
        control.push(self.net.enable(group));
        Ok((group, register))
    }

    pub fn multicycle(&mut self, op: OpRef<'_>, control: &mut Vec<Statement>) -> PassResult {
        let cell = self.unit(op, width(op, op.result_type(0))?);
        let (_, register) = self.run_unit(op, cell, control)?;
        if op.is("arith.remsi") {
            let remainder =
                self.truncated_remainder(self.net.out(register), &self.wires(op, op.operands())?);
            let group = self.net.numbered_group("fix_sign");
            control.extend(self.net.write_all(group, &[register], &[remainder]));
        }
        Ok(())
    }

    /// Calyx's remainder has the sign of the divisor, and that of `arith.remsi` the sign of the dividend.
    pub fn truncated_remainder(&mut self, floored: Wire, operands: &[Wire]) -> Wire {
        let (net, dividend, divisor) = (&mut self.net, operands[0], operands[1]);
        let bits = net.width(floored);
        let (zero, signs) =
            (net.constant(ApInt::zero(bits)), net.logic("std_xor", &[floored, dividend], bits));
        let tests =
            [net.logic("std_slt", &[signs, zero], 1), net.logic("std_neq", &[floored, zero], 1)];
        let (is_off, moved) =
            (net.logic("std_and", &tests, 1), net.logic("std_sub", &[floored, divisor], bits));
        net.logic("std_mux", &[is_off, moved, floored], bits)
    }
}
