//! Converts debug records, and the `llvm.dbg.*` calls that older versions write for them.

use ir::{Attr, Def, InsertPoint, OpState, ValueId};

use super::Importer;
use super::calls::Site;
use super::function::Frame;
use crate::read::Result;
use crate::read::tree::*;

impl<'m> Importer<'m> {
    /// The name of the intrinsic, if the instruction calls one.
    fn called_intrinsic(&self, frame: &Frame, instruction: &Instruction) -> Option<&'m str> {
        let Opcode::Call(index) = instruction.opcode else { return None };
        let Value::Constant(callee) = Site::new(frame, instruction, index).callee? else {
            return None;
        };
        match &self.module.symbols[self.symbol_of(callee)?.index()].name {
            Name::Text(name) => name.strip_prefix("llvm."),
            Name::Number(_) => None,
        }
    }

    /// Which debug record the instruction is, in either spelling.
    pub(super) fn record_kind(&self, frame: &Frame, instruction: &Instruction) -> Option<Opcode> {
        match instruction.opcode {
            kind @ (Opcode::DebugValue
            | Opcode::DebugAssign
            | Opcode::DebugDeclare
            | Opcode::DebugLabel) => Some(kind),
            _ => match self.called_intrinsic(frame, instruction)? {
                "dbg.value" => Some(Opcode::DebugValue),
                "dbg.assign" => Some(Opcode::DebugAssign),
                "dbg.declare" => Some(Opcode::DebugDeclare),
                "dbg.label" => Some(Opcode::DebugLabel),
                _ => None,
            },
        }
    }

    /// The record's metadata operands. The origin becomes the record's.
    fn open_record(&mut self, frame: &Frame, record: &Instruction) -> Result<Vec<Metadata>> {
        let operands = frame.operands(record).iter().filter_map(|operand| match operand {
            Value::Metadata(index) => Some(frame.source.metadata[*index as usize]),
            _ => None,
        });
        let operands: Vec<Metadata> = operands.collect();
        self.locate_instruction(record)?;
        if let (false, Some(&Metadata::Node(last))) =
            (matches!(record.opcode, Opcode::Call(_)), operands.last())
        {
            self.origin.location = self.location(last)?;
        }
        Ok(operands)
    }

    /// Converts the labels that stand before `next`, and keeps the rest for [`Self::debug_records`].
    pub(super) fn records_before<'f>(
        &mut self,
        frame: &mut Frame<'f>,
        next: &Instruction,
        records: impl Iterator<Item = &'f Instruction>,
    ) -> Result<()> {
        for record in records {
            match self.record_kind(frame, record) {
                // As `mlir-translate` does.
                _ if self.called_intrinsic(frame, next).is_some() => {
                    self.drop_at(record.span, "a debug record that precedes an intrinsic");
                }
                Some(Opcode::DebugLabel) => self.debug_label(frame, record)?,
                _ => frame.records.push(record),
            }
        }
        Ok(())
    }

    fn debug_label(&mut self, frame: &Frame, record: &Instruction) -> Result<()> {
        let operands = self.open_record(frame, record)?;
        let Some(label) = self.debug_operand(operands.first(), "DILabel")? else {
            self.drop_here("a debug label");
            return Ok(());
        };
        let mut state = self.state("llvm.intr.dbg.label")?;
        state.attrs.set("label", label);
        self.insert(state);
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
    pub(super) fn debug_records(&mut self, frame: &Frame) -> Result<()> {
        for record in &frame.records {
            match self.variable_record(frame, record)? {
                Some((state, point)) => {
                    self.point = point;
                    self.insert(state);
                }
                None => {
                    self.drop_here("a debug record of an assignment, or without a single value")
                }
            }
        }
        Ok(())
    }

    fn variable_record(
        &mut self,
        frame: &Frame,
        record: &Instruction,
    ) -> Result<Option<(OpState, InsertPoint)>> {
        let operands = self.open_record(frame, record)?;
        if !matches!(operands.first(), Some(Metadata::Local(_) | Metadata::Constant(_))) {
            return Ok(None);
        }
        let Some(variable) = self.debug_operand(operands.get(1), "DILocalVariable")? else {
            return Ok(None);
        };
        // An assignment is dropped, but as with `mlir-translate` its address leaves a constant.
        let is_assignment = self.record_kind(frame, record) == Some(Opcode::DebugAssign);
        let value = match operands
            .get(if is_assignment { 4 } else { 0 })
            .copied()
            .unwrap_or(Metadata::Null)
        {
            Metadata::Local(local) => frame.values[local.index()],
            Metadata::Constant(constant) => Some(self.constant(constant)?),
            _ => None,
        };
        let Some((value, point)) =
            value.filter(|_| !is_assignment).and_then(|it| Some((it, self.point_after_value(it)?)))
        else {
            return Ok(None);
        };
        let is_address = self.record_kind(frame, record) == Some(Opcode::DebugDeclare);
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
