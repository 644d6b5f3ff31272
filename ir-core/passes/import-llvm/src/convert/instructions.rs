//! Converts instructions other than calls.

use dialects_llvm::{DYNAMIC_INDEX, attrs};
use ir::attr::Dense;
use ir::{Attr, AttrKind, OpState, Type, ValueId};
use smallvec::SmallVec;

use super::function::Frame;
use super::{Importer, number, set_flag, string};
use crate::read::tree::*;
use crate::read::types::{Type as Source, TypeId};
use crate::read::{Result, unescape};

/// The attributes of `getelementptr`, by source type, flags and constant indices.
pub(super) type Addresses = ir::FxHashMap<(TypeId, i32, SmallVec<[i32; 4]>), ir::Attrs>;

impl Importer<'_> {
    pub(super) fn instruction(
        &mut self,
        frame: &mut Frame,
        instruction: &Instruction,
    ) -> Result<()> {
        let (opcode, flags, operands) =
            (instruction.opcode, instruction.flags, frame.operands(instruction));
        let state = match opcode {
            Opcode::Call(index) => self.call(frame, instruction, index)?,
            Opcode::Invoke(index) => return self.invoke(frame, instruction, index),
            Opcode::Br | Opcode::Switch | Opcode::IndirectBr => {
                self.branch(frame, opcode, operands)?
            }
            _ => {
                let is_mask = |position| opcode == Opcode::ShuffleVector && position == 2;
                let mut values = SmallVec::<[ValueId; 4]>::new();
                for (position, &operand) in operands.iter().enumerate() {
                    if !matches!(operand, Value::Index(_)) && !is_mask(position) {
                        values.push(self.value(frame, operand)?);
                    }
                }
                match opcode {
                    Opcode::Alloca(..)
                    | Opcode::Load(_)
                    | Opcode::Store(_)
                    | Opcode::AtomicRmw(..)
                    | Opcode::CmpXchg(..)
                    | Opcode::Fence(_) => self.memory(frame, instruction, &values)?,
                    _ => self.computation(opcode, flags, operands, &values)?,
                }
            }
        };
        self.finish(frame, instruction, state)
    }

    /// Adds the result and the metadata, and inserts the op.
    pub(super) fn finish(
        &mut self,
        frame: &mut Frame,
        instruction: &Instruction,
        mut state: OpState,
    ) -> Result<()> {
        self.attach(&self.module.attachments[instruction.attachments.range()], &mut state)?;
        let Some(result) = instruction.result else {
            self.insert(state);
            return Ok(());
        };
        let ty = self.ty(instruction.ty)?;
        let value = self.insert_value(state, ty);
        self.bind(frame, result, value);
        Ok(())
    }

    /// The op for an instruction or constant expression, given the values of its operands.
    pub(super) fn computation(
        &mut self,
        opcode: Opcode,
        flags: Flags,
        operands: &[Value],
        values: &[ValueId],
    ) -> Result<OpState> {
        let mut state = self.state(match opcode {
            Opcode::Plain(plain) => plain.op_name(),
            Opcode::ICmp(_) => "llvm.icmp",
            Opcode::FCmp(_) => "llvm.fcmp",
            Opcode::GetElementPtr(_) => "llvm.getelementptr",
            Opcode::ShuffleVector => "llvm.shufflevector",
            Opcode::ExtractValue => "llvm.extractvalue",
            Opcode::InsertValue => "llvm.insertvalue",
            Opcode::LandingPad => "llvm.landingpad",
            Opcode::Ret => "llvm.return",
            Opcode::Resume => "llvm.resume",
            _ => "llvm.unreachable",
        })?;
        state.operands.extend_from_slice(values);
        match (opcode, operands) {
            (Opcode::ICmp(predicate) | Opcode::FCmp(predicate), _) => {
                state.attrs.set("predicate", number(predicate.into()));
            }
            (Opcode::GetElementPtr(source), [_, indices @ ..]) => {
                self.address(source, flags, indices, &mut state)?;
                return Ok(state);
            }
            (Opcode::ShuffleVector, [_, _, Value::Constant(mask)]) => {
                state.attrs.set("mask", self.shuffle_mask(*mask)?);
            }
            (Opcode::ExtractValue | Opcode::InsertValue, _) => {
                let indices = operands.iter().filter_map(|operand| match operand {
                    Value::Index(index) => Some(i64::from(*index)),
                    _ => None,
                });
                state.attrs.set("position", Attr::i64_array(&indices.collect::<Vec<_>>()));
            }
            _ => {}
        }
        self.apply_flags(flags, &mut state);
        Ok(state)
    }

    pub(super) fn apply_flags(&mut self, flags: Flags, state: &mut OpState) {
        if flags == Flags::default() {
            return;
        }
        let overflow = i32::from(flags.has(Flags::NSW)) | i32::from(flags.has(Flags::NUW)) << 1;
        if overflow != 0 {
            state.attrs.set("overflowFlags", Attr::i32(overflow));
        }
        for (flag, name) in [
            (Flags::EXACT, "isExact"),
            (Flags::DISJOINT, "isDisjoint"),
            (Flags::NNEG, "nonNeg"),
            (Flags::CLEANUP, "cleanup"),
            (Flags::VOLATILE, "volatile_"),
            (Flags::WEAK, "weak"),
            (Flags::INALLOCA, "inalloca"),
        ] {
            set_flag(&mut state.attrs, name, flags.has(flag));
        }
        if flags.has(Flags::SAMESIGN | Flags::SWIFTERROR) {
            self.drop_here(if flags.has(Flags::SAMESIGN) { "'samesign'" } else { "'swifterror'" });
        }
        match flags.0 & Flags::FAST_MATH.0 {
            0 => {}
            bits if has_slot(state, "fastmathFlags") => {
                state.attrs.set(
                    "fastmathFlags",
                    attrs::record("fastmath", &[("value", number(bits.into()))]),
                );
            }
            _ => self.drop_here(&format!("the fast-math flags of '{}'", state.spec.name)),
        }
    }

    /// Indices into structs become constants of the op; all others stay operands.
    fn address(
        &mut self,
        source: TypeId,
        flags: Flags,
        indices: &[Value],
        state: &mut OpState,
    ) -> Result<()> {
        let types = &self.module.types;
        let mut raw = SmallVec::<[i32; 4]>::new();
        let mut current = source;
        for (position, index) in indices.iter().enumerate() {
            let mut constant = DYNAMIC_INDEX;
            match (&types[current], index) {
                _ if position == 0 => {}
                (Source::Array(_, element) | Source::Vector { element, .. }, _) => {
                    current = *element
                }
                (_, Value::Constant(id)) => {
                    let field = self.module.small_value(*id).unwrap_or(0);
                    (constant, current) =
                        (field as i32, types.member(current, field).unwrap_or(current));
                }
                _ => {}
            }
            raw.push(constant);
        }
        let mut is_operand = std::iter::once(true).chain(raw.iter().map(|&it| it == DYNAMIC_INDEX));
        state.operands.retain(|_| is_operand.next().unwrap_or(true));
        let inbounds = if flags.has(Flags::INBOUNDS) { 3 } else { 0 };
        let wrap = inbounds
            | i32::from(flags.has(Flags::NUSW)) << 1
            | i32::from(flags.has(Flags::NUW)) << 2;
        let key = (source, wrap, raw);
        if let Some(known) = self.addresses.get(&key) {
            state.attrs = known.clone();
            return Ok(());
        }
        state.attrs.set("elem_type", Attr::of_type(self.ty(source)?));
        state.attrs.set("noWrapFlags", Attr::i32(wrap));
        state.attrs.set("rawConstantIndices", Attr::i32_array(&key.2));
        self.addresses.insert(key, state.attrs.clone());
        Ok(())
    }

    fn shuffle_mask(&mut self, mask: ConstId) -> Result<Attr> {
        let constant = self.module.constant(mask);
        let length = self.ty(constant.ty)?.shape().map_or(0, |shape| shape[0] as usize);
        self.spell_out(length as u64)?;
        let lane = |&id: &ConstId| self.module.small_value(id).map_or(-1, |lane| lane as i32);
        let lanes = match &constant.kind {
            ConstantKind::Aggregate(lanes) => lanes.iter().map(lane).collect(),
            ConstantKind::Expression(_) => return self.error("a shuffle mask must list its lanes"),
            _ => vec![lane(&mask); length],
        };
        Ok(Attr::i32_array(&lanes))
    }

    fn memory(
        &mut self,
        frame: &Frame,
        instruction: &Instruction,
        values: &[ValueId],
    ) -> Result<OpState> {
        let (name, access) = match instruction.opcode {
            Opcode::Alloca(_, alignment) => {
                ("llvm.alloca", Access { alignment, ..Access::default() })
            }
            Opcode::Load(access) => ("llvm.load", access),
            Opcode::Store(access) => ("llvm.store", access),
            Opcode::AtomicRmw(_, access) => ("llvm.atomicrmw", access),
            Opcode::CmpXchg(_, access) => ("llvm.cmpxchg", access),
            Opcode::Fence(access) => ("llvm.fence", access),
            _ => return self.error("internal error: not a memory instruction"),
        };
        let mut state = self.state(name)?;
        state.operands.extend_from_slice(values);
        let mut ordering = "ordering";
        match instruction.opcode {
            Opcode::Alloca(ty, _) => state.attrs.set("elem_type", Attr::of_type(self.ty(ty)?)),
            Opcode::AtomicRmw(operation, _) => state.attrs.set("bin_op", number(operation.into())),
            Opcode::CmpXchg(failure, _) => {
                state.attrs.set("failure_ordering", number(failure.into()));
                ordering = "success_ordering";
            }
            _ => {}
        }
        if access.ordering != 0 {
            state.attrs.set(ordering, number(access.ordering.into()));
        }
        if access.scope.start != access.scope.end {
            state.attrs.set("syncscope", string(&unescape(self.text(access.scope))));
        }
        let operand_type = |position: usize| {
            self.module.type_of(frame.source, frame.operands(instruction)[position])
        };
        let alignment = match (access.alignment, instruction.opcode) {
            (Some(logarithm), _) => Some(1 << logarithm),
            (_, Opcode::Alloca(ty, _)) => Some(self.alignments(ty).1),
            (_, Opcode::Load(_)) => {
                Some(self.ty(instruction.ty).map(|_| self.alignments(instruction.ty).0)?)
            }
            (_, Opcode::Store(_)) => Some(self.alignments(operand_type(0)).0),
            (_, Opcode::Fence(_)) => None,
            _ => Some(self.natural_size(operand_type(1))),
        };
        state.attrs.extend(alignment.map(|bytes| ("alignment", number(bytes))));
        self.apply_flags(instruction.flags, &mut state);
        Ok(state)
    }

    fn branch(&mut self, frame: &mut Frame, opcode: Opcode, operands: &[Value]) -> Result<OpState> {
        match (opcode, operands) {
            (Opcode::Br, &[condition, yes, no]) => {
                let mut state = self.state("llvm.cond_br")?;
                let counts =
                    [1, self.edge(frame, yes, &mut state)?, self.edge(frame, no, &mut state)?];
                state.operands.insert(0, self.value(frame, condition)?);
                state.set_segments(&counts);
                Ok(state)
            }
            (Opcode::Br, _) => {
                let mut state = self.state("llvm.br")?;
                self.edge(frame, operands[0], &mut state)?;
                Ok(state)
            }
            (Opcode::Switch, _) => self.switch(frame, operands),
            _ => {
                let mut state = self.state("llvm.indirectbr")?;
                state.operands.push(self.value(frame, operands[0])?);
                let counts = self.edges(frame, operands[1..].iter(), &mut state)?;
                state.attrs.set("indbr_operand_segments", counts);
                Ok(state)
            }
        }
    }

    /// Adds successors, and returns the array of their operand counts.
    fn edges<'v>(
        &mut self,
        frame: &mut Frame,
        labels: impl Iterator<Item = &'v Value>,
        state: &mut OpState,
    ) -> Result<Attr> {
        let counts = labels.map(|&label| Ok(self.edge(frame, label, state)? as i32));
        Ok(Attr::i32_array(&counts.collect::<Result<Vec<_>>>()?))
    }

    fn switch(&mut self, frame: &mut Frame, operands: &[Value]) -> Result<OpState> {
        let mut state = self.state("llvm.switch")?;
        let condition = self.value(frame, operands[0])?;
        state.operands.push(condition);
        let defaults = self.edge(frame, operands[1], &mut state)?;
        let counts = self.edges(frame, operands.iter().skip(3).step_by(2), &mut state)?;
        state.attrs.set("case_operand_segments", counts);
        state.set_segments(&[1, defaults, state.operands.len() - 1 - defaults]);
        let mut cases = Vec::new();
        for operand in operands.iter().skip(2).step_by(2) {
            if let Value::Constant(case) = operand {
                cases.extend(self.attribute(*case)?.and_then(|value| value.to_bits()));
            }
        }
        if !cases.is_empty() {
            let ty = Type::vector(vec![cases.len() as i64], self.body.ty(condition).clone());
            let cases =
                Dense::from_numbers(ty, cases).map(|dense| Attr::new(AttrKind::Dense(dense)));
            state.attrs.extend(cases.map(|cases| ("case_values", cases)));
        }
        Ok(state)
    }
}

/// Whether the op declares an attribute of that name.
pub(super) fn has_slot(state: &OpState, name: &str) -> bool {
    state.spec.attr_slot(name).is_some()
}
