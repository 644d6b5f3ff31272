//! Converts functions: their blocks, their values and the edges between blocks.
//!
//! Blocks keep the order of the text but are filled in reverse post-order, so that a definition is
//! converted before its uses. Unreachable blocks are left out, since they may use their own results.

use dialects_llvm::attrs;
use ir::{Attr, BlockId, InsertPoint, OpState, RegionId, ValueId};
use rustc_hash::FxHashMap;

use super::constants::Pool;
use super::{Importer, string};
use crate::read::tree::*;
use crate::read::{Result, fail};

/// A phi with more entries than this is searched through a table.
const LINEAR_PHI_ENTRIES: usize = 16;

/// The function that is being converted.
pub(super) struct Frame<'f> {
    pub source: &'f FunctionBody<'f>,
    pub region: RegionId,
    pub values: Vec<Option<ValueId>>,
    blocks: Vec<Option<BlockId>>,
    /// The index of the block that is being filled.
    pub current: u32,
    /// For each large phi, by its result: the value from each block.
    large_phis: FxHashMap<Option<LocalId>, FxHashMap<u32, Value>>,
    /// Debug records wait until all values exist.
    pub records: Vec<&'f Instruction>,
}

impl<'f> Frame<'f> {
    pub fn operands(&self, instruction: &Instruction) -> &'f [Value] {
        &self.source.operands[instruction.operands.range()]
    }

    fn instructions(&self, block: u32) -> &'f [Instruction] {
        &self.source.instructions[self.source.blocks[block as usize].instructions.range()]
    }

    pub fn phis(&self, block: u32) -> impl Iterator<Item = &'f Instruction> + use<'f> {
        self.instructions(block).iter().take_while(|it| it.opcode == Opcode::Phi)
    }

    /// What the phi receives from the current block.
    pub fn incoming(&mut self, phi: &Instruction) -> Option<Value> {
        let pairs = self.operands(phi).chunks_exact(2);
        let is_small = pairs.len() <= LINEAR_PHI_ENTRIES;
        if is_small || !self.large_phis.contains_key(&phi.result) {
            let mut entries = pairs.filter_map(|pair| Some((self.source.label(pair[1])?, pair[0])));
            if is_small {
                return entries.find(|entry| entry.0 == self.current).map(|entry| entry.1);
            }
            let table = entries.collect();
            self.large_phis.insert(phi.result, table);
        }
        self.large_phis.get(&phi.result)?.get(&self.current).copied()
    }

    /// The reachable blocks in reverse post-order.
    fn order(&self) -> Vec<u32> {
        let successors = |block| self.source.successors(block);
        let mut is_seen = vec![false; self.source.blocks.len()];
        is_seen[0] = true;
        let (mut order, mut path) = (Vec::new(), vec![(0, successors(0))]);
        while let Some((block, rest)) = path.last_mut() {
            match rest.find(|&next| !std::mem::replace(&mut is_seen[next as usize], true)) {
                Some(next) => path.push((next, successors(next))),
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }
}

/// The name as a hint for previews, if MLIR can spell it.
fn hint(name: &str) -> Option<ir::Name> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"$._-".contains(&byte);
    let is_usable =
        !name.starts_with(|first: char| first.is_ascii_digit()) && name.bytes().all(is_plain);
    (is_usable && !name.is_empty()).then(|| name.into())
}

impl Importer<'_> {
    pub(super) fn function(
        &mut self,
        function: &Function,
        body: Option<&FunctionBody>,
    ) -> Result<()> {
        let global = &function.global;
        if body.is_none() && self.intrinsic(global.symbol).is_some() {
            return Ok(());
        }
        self.locate(global.span, None);
        let attachments = &self.module.attachments[global.attachments.range()];
        if let Some(subprogram) = attachments.iter().find(|it| self.text(it.kind) == "dbg") {
            self.origin.location = self.function_location(subprogram.node)?;
        }
        let is_intrinsic = self.module.symbols[global.symbol.index()].is_intrinsic();
        let mut state = self.state("llvm.func")?;
        state.attrs = self.function_attributes(global.attributes, is_intrinsic);
        state.attrs.extend(self.symbol_attributes(global)?);
        state.attrs.set("function_type", Attr::of_type(self.ty(function.ty)?));
        state.attrs.set("CConv", self.convention(function.convention)?);
        state
            .attrs
            .extend(function.collector.as_deref().map(|name| ("garbageCollector", string(name))));
        match function.personality.map(|constant| self.symbol_of(constant)) {
            Some(Some(routine)) => state.attrs.set("personality", self.symbol(routine)?),
            Some(None) => self.drop_at(function.header, "a personality that is not a function"),
            None => {}
        }
        if global.address_space != 0 {
            self.drop_at(function.header, "the address space of a function");
        }
        self.origin.span = function.header;
        let (parameters, result) = (&function.parameter_attributes, function.result_attributes);
        self.signature_attributes(parameters, result, &mut state.attrs)?;
        self.attach(attachments, &mut state)?;
        let region = self.body.new_region();
        state.regions.push(region);
        self.insert(state);
        if let Some(source) = body {
            let outside = self.point;
            self.function_body(function, source, region)?;
            self.point = outside;
        }
        Ok(())
    }

    pub(super) fn convention(&mut self, convention: u32) -> Result<Attr> {
        match attrs::calling_convention(convention.into()) {
            Some(attr) => Ok(attr),
            None => self.error(format!(
                "calling convention {convention} has no counterpart in the llvm dialect"
            )),
        }
    }

    fn function_body(
        &mut self,
        function: &Function,
        source: &FunctionBody,
        region: RegionId,
    ) -> Result<()> {
        let mut frame = Frame {
            source,
            region,
            values: vec![None; source.locals.len()],
            blocks: vec![None; source.blocks.len()],
            current: 0,
            large_phis: FxHashMap::default(),
            records: Vec::new(),
        };
        let order = frame.order();
        let blocks: Vec<BlockId> = order.iter().map(|_| self.body.new_block()).collect();
        for (&index, &block) in order.iter().zip(&blocks) {
            frame.blocks[index as usize] = Some(block);
        }
        for (block, text) in frame.blocks.iter().zip(&source.blocks) {
            let Some(block) = *block else {
                self.drop_at(text.span, "an unreachable block");
                continue;
            };
            self.body.insert_block(block, region, None);
            if let Name::Text(name) = &text.name {
                self.body.set_block_name(block, hint(name));
            }
        }
        self.pool = Pool::at(blocks[0]);
        for parameter in 0..function.parameter_attributes.len() {
            self.origin.span = source.locals[parameter].span;
            self.argument(&mut frame, blocks[0], LocalId(parameter as u32))?;
        }
        for (index, block) in order.into_iter().zip(blocks) {
            frame.current = index;
            self.point = InsertPoint::end(block);
            self.block(&mut frame, function.global.symbol)?;
        }
        self.debug_records(&frame)
    }

    fn argument(&mut self, frame: &mut Frame, block: BlockId, local: LocalId) -> Result<()> {
        let ty = self.ty(frame.source.locals[local.index()].ty)?;
        let argument = self.body.add_argument(block, ty);
        self.body.set_argument_origin(argument, self.origin.clone());
        self.bind(frame, local, argument);
        Ok(())
    }

    pub(super) fn bind(&mut self, frame: &mut Frame, local: LocalId, value: ValueId) {
        frame.values[local.index()] = Some(value);
        let written = self.text(frame.source.locals[local.index()].span);
        if let Some(name) = written.strip_prefix('%').and_then(hint) {
            self.body.set_value_name(value, &name);
        }
    }

    fn block(&mut self, frame: &mut Frame, function: SymbolId) -> Result<()> {
        let text = &frame.source.blocks[frame.current as usize];
        let mut tag = self.block_tag(function, &text.name);
        let mut records = Vec::new();
        for instruction in frame.instructions(frame.current) {
            if instruction.opcode != Opcode::Phi
                && let Some(tag) = tag.take()
            {
                self.locate_instruction(instruction)?;
                let mut state = self.state("llvm.blocktag")?;
                state.attrs.set("tag", tag);
                self.insert(state);
            }
            if self.record_kind(frame, instruction).is_some() {
                records.push(instruction);
                continue;
            }
            self.records_before(frame, instruction, records.drain(..))?;
            self.locate_instruction(instruction)?;
            match (instruction.opcode, instruction.result) {
                (Opcode::Phi, _) if frame.current == 0 => {
                    return self.error("the entry block cannot have phi nodes");
                }
                (Opcode::Phi, Some(result)) => self.argument(frame, self.point.block, result)?,
                _ => self.instruction(frame, instruction)?,
            }
        }
        Ok(())
    }

    pub(super) fn locate_instruction(&mut self, instruction: &Instruction) -> Result<()> {
        self.locate(instruction.span, None);
        let attachments = &self.module.attachments[instruction.attachments.range()];
        if let Some(location) = attachments.iter().find(|it| self.text(it.kind) == "dbg") {
            self.origin.location = self.location(location.node)?;
        }
        Ok(())
    }

    pub(super) fn value(&mut self, frame: &Frame, value: Value) -> Result<ValueId> {
        match value {
            Value::Constant(id) => self.constant(id),
            Value::Local(id) => frame.values[id.index()].map_or_else(
                || {
                    let name = self.text(frame.source.locals[id.index()].span);
                    self.error(format!("the definition of '{name}' does not dominate this use"))
                },
                Ok,
            ),
            _ => self.error("a call that takes metadata has no counterpart in the llvm dialect"),
        }
    }

    /// Adds a successor and the values for its phis, and returns how many there are.
    pub(super) fn edge(
        &mut self,
        frame: &mut Frame,
        label: Value,
        state: &mut OpState,
    ) -> Result<usize> {
        let target = frame.source.label(label).filter(|&index| index != 0);
        let Some((target, block)) = target.and_then(|it| Some((it, frame.blocks[it as usize]?)))
        else {
            return self.error("the entry block cannot have predecessors");
        };
        state.successors.push(block);
        let before = state.operands.len();
        for phi in frame.phis(target) {
            let Some(incoming) = frame.incoming(phi) else {
                let name = &frame.source.blocks[frame.current as usize].name;
                return fail(
                    phi.span,
                    format!("this phi has no entry for its predecessor '%{name}'"),
                );
            };
            state.operands.push(self.value(frame, incoming)?);
        }
        Ok(state.operands.len() - before)
    }
}
