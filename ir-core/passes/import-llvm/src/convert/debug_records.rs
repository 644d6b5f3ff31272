//! Converts debug records, and the `llvm.dbg.*` calls that older versions write for them.

use ir::{Attr, Def, InsertPoint, OpState, ValueId};

use super::Importer;
use super::calls::Site;
use super::function::Frame;
use crate::read::Result;
use crate::read::tree::*;

impl<'m> Importer<'m> {
    /// The record's kind and its metadata operands, with the origin set to its own.
    fn open_record(
        &mut self,
        frame: &Frame<'m>,
        record: &Instruction,
    ) -> Result<(Opcode, Vec<Metadata>)> {
        let operands = frame.operands(record).iter().filter_map(|operand| match operand {
            Value::Metadata(index) => Some(frame.source.metadata[*index as usize]),
            _ => None,
        });
        let operands: Vec<Metadata> = operands.collect();
        self.locate_instruction(record)?;
        let Opcode::Call(index) = record.opcode else {
            if let Some(&Metadata::Node(location)) = operands.get(3).or(operands.last()) {
                // An assignment has three more operands, before its location.
                let location = match operands[..] {
                    [_, _, _, _, _, _, Metadata::Node(last)] => last,
                    _ => location,
                };
                self.origin.location = self.location(location)?;
            }
            return Ok((record.opcode, operands));
        };
        let callee = match Site::new(frame, record, index).callee {
            Some(Value::Constant(callee)) => self.symbol_of(callee),
            _ => None,
        };
        let opcode =
            match callee.map(|it| self.module.symbols[it.index()].name.to_string()).as_deref() {
                Some("llvm.dbg.label") => Opcode::DebugLabel,
                Some("llvm.dbg.declare") => Opcode::DebugDeclare,
                _ => Opcode::DebugValue,
            };
        Ok((opcode, operands))
    }

    /// Converts a label now, and keeps a variable's record for [`Self::debug_records`].
    pub(super) fn debug_record(
        &mut self,
        frame: &mut Frame<'m>,
        record: &'m Instruction,
    ) -> Result<()> {
        if matches!(record.opcode, Opcode::DebugValue | Opcode::DebugDeclare) {
            frame.records.push(record);
            return Ok(());
        }
        let (opcode, operands) = self.open_record(frame, record)?;
        if opcode != Opcode::DebugLabel {
            frame.records.push(record);
        } else if let Some(label) = self.debug_operand(operands.first(), "DILabel")? {
            let mut state = self.state("llvm.intr.dbg.label")?;
            state.attrs.set("label", label);
            self.insert(state);
        } else {
            self.drop_here("a debug label");
        }
        Ok(())
    }

    fn debug_operand(&mut self, operand: Option<&Metadata>, kind: &str) -> Result<Option<Attr>> {
        match operand {
            Some(&Metadata::Node(node)) if self.module.nodes[node.index()].kind == kind => {
                self.debug_node(node)
            }
            _ => Ok(None),
        }
    }

    /// Puts each variable's record right after the definition of its value.
    pub(super) fn debug_records(&mut self, frame: &Frame<'m>) -> Result<()> {
        for record in &frame.records {
            match self.variable_record(frame, record)? {
                Some((state, point)) => {
                    self.point = point;
                    self.insert(state);
                }
                None => self.drop_here("a debug record that has no single value"),
            }
        }
        Ok(())
    }

    fn variable_record(
        &mut self,
        frame: &Frame<'m>,
        record: &Instruction,
    ) -> Result<Option<(OpState, InsertPoint)>> {
        let (opcode, operands) = self.open_record(frame, record)?;
        if !matches!(operands.first(), Some(Metadata::Local(_) | Metadata::Constant(_))) {
            return Ok(None);
        }
        let Some(variable) = self.debug_operand(operands.get(1), "DILocalVariable")? else {
            return Ok(None);
        };
        let value = match operands[0] {
            Metadata::Local(local) => frame.values[local.index()],
            Metadata::Constant(constant) => Some(self.constant(constant)?),
            _ => None,
        };
        let Some((value, point)) = value.and_then(|it| Some((it, self.point_after_value(it)?)))
        else {
            return Ok(None);
        };
        let is_address = opcode == Opcode::DebugDeclare;
        if is_address && dialects_llvm::types::address_space(self.body.ty(value)).is_none() {
            return Ok(None);
        }
        let mut state =
            self.state(if is_address { "llvm.intr.dbg.declare" } else { "llvm.intr.dbg.value" })?;
        state.operands.push(value);
        state.attrs.set("varInfo", variable);
        let expression = self.debug_operand(operands.get(2), "DIExpression")?;
        state.attrs.extend(expression.map(|expression| ("locationExpr", expression)));
        Ok(Some((state, point)))
    }

    fn point_after_value(&self, value: ValueId) -> Option<InsertPoint> {
        let body = &self.body;
        match body.def(value) {
            Def::Result(op, _) => match body.op(op).successors().first() {
                // An invoke's result exists only on its normal edge.
                Some(&normal) if body.predecessors(normal).nth(1).is_some() => None,
                Some(&normal) => Some(body.point_before(body.last_op(normal)?)),
                None => Some(body.point_after(op)),
            },
            Def::Argument(block, _) => match body.first_op(block) {
                Some(first) if body.op(first).is("llvm.landingpad") => {
                    Some(body.point_after(first))
                }
                _ => Some(body.point_at_start(block)),
            },
            Def::Pending => None,
        }
    }
}
