//! Converts calls, invokes and inline assembly.

use dialects_llvm::{attrs, types as llvm};
use ir::{Attr, Attrs, InsertPoint, OpState};

use super::function::Frame;
use super::{Importer, number, set_flag, string};
use crate::read::Result;
use crate::read::tree::*;
use crate::read::types::{Type as Source, TypeId};

/// A call with its operands told apart.
pub(super) struct Site<'f> {
    pub call: &'f Call<'f>,
    pub arguments: &'f [Value],
    pub attributes: &'f [AttributesId],
    pub bundled: &'f [Value],
    pub callee: Option<Value>,
}

impl<'f> Site<'f> {
    pub fn new(frame: &Frame<'f>, instruction: &Instruction, index: u32) -> Site<'f> {
        let call = &frame.source.calls[index as usize];
        let attributes = &frame.source.argument_attributes[call.arguments.range()];
        let (arguments, rest) = frame.operands(instruction).split_at(attributes.len());
        let (bundled, rest) = rest.split_at(call.bundles.iter().map(|bundle| bundle.1).sum());
        let callee = rest.first().copied().filter(|_| call.assembly.is_none());
        Site { call, arguments, attributes, bundled, callee }
    }
}

fn tail_kind(call: &Call) -> Attr {
    attrs::record("tailcallkind", &[("tailCallKind", number(call.tail.into()))])
}

impl Importer<'_> {
    fn callee_symbol(&self, site: &Site) -> Option<SymbolId> {
        match site.callee? {
            Value::Constant(constant) => self.symbol_of(constant),
            _ => None,
        }
    }

    pub(super) fn call(
        &mut self,
        frame: &mut Frame,
        instruction: &Instruction,
        index: u32,
    ) -> Result<OpState> {
        let site = Site::new(frame, instruction, index);
        let call = site.call;
        if let Some(assembly) = &call.assembly {
            return self.inline_assembly(frame, &site, assembly);
        }
        let symbol = self.callee_symbol(&site);
        if let Some(symbol) = symbol.filter(|it| self.module.symbols[it.index()].is_intrinsic()) {
            return self.intrinsic_call(frame, instruction, &site, symbol);
        }
        let declared =
            symbol.and_then(|it| self.module.function(it)).filter(|_| call.bundles.is_empty());
        let mut state = self.state("llvm.call")?;
        let promised = declared.map(|function| function.global.attributes).unwrap_or_default();
        state.attrs = self.call_attributes(call.attributes, promised);
        self.call_target(frame, &site, &mut state)?;
        state.set_segments(&[state.operands.len(), 0]);
        if call.tail != 0 {
            state.attrs.set("TailCallKind", tail_kind(call));
        }
        self.apply_flags(instruction.flags, &mut state);
        Ok(state)
    }

    /// Adds what `llvm.call` and `llvm.invoke` share: the callee, the arguments, their attributes.
    fn call_target(&mut self, frame: &Frame, site: &Site, state: &mut OpState) -> Result<()> {
        let (module, call) = (self.module, site.call);
        let symbol = self.callee_symbol(site);
        let declared =
            symbol.and_then(|symbol| match module.symbols[symbol.index()].definition? {
                Definition::Function(index) => Some((symbol, module.functions[index].ty)),
                Definition::Alias(index) if module.aliases[index].is_ifunc => {
                    Some((symbol, module.aliases[index].ty))
                }
                _ => None,
            });
        if let (None, Some(callee)) = (declared, site.callee) {
            state.operands.push(self.value(frame, callee)?);
        }
        for &argument in site.arguments {
            state.operands.push(self.value(frame, argument)?);
        }
        match declared {
            Some((symbol, ty)) if ty == call.ty => state.attrs.set("callee", self.symbol(symbol)?),
            // A direct call must have its callee's type, so this one goes through the address.
            Some((symbol, _)) => {
                let address = self.address_of(symbol)?;
                state.operands.insert(0, self.insert_value(address, llvm::pointer()));
            }
            None => {}
        }
        if let Source::Function { variadic: true, .. } = module.types[call.ty] {
            state.attrs.set("var_callee_type", Attr::of_type(self.ty(call.ty)?));
        }
        if call.convention != 0 {
            state.attrs.set("CConv", self.convention(call.convention)?);
        }
        for (tag, _) in &call.bundles {
            self.drop_here(&format!("the operand bundle '{}'", String::from_utf8_lossy(tag)));
        }
        state.attrs.set("op_bundle_sizes", Attr::i32_array(&[]));
        self.signature_attributes(site.attributes, call.result_attributes, &mut state.attrs)
    }

    pub(super) fn invoke(
        &mut self,
        frame: &mut Frame,
        instruction: &Instruction,
        index: u32,
    ) -> Result<()> {
        let site = Site::new(frame, instruction, index);
        let (Some(_), &[.., normal, unwind]) = (site.callee, frame.operands(instruction)) else {
            return self.error("invoking inline assembly has no counterpart in the llvm dialect");
        };
        let mut state = self.state("llvm.invoke")?;
        self.call_target(frame, &site, &mut state)?;
        if site.call.attributes != AttributesId::default() {
            self.drop_here("the function attributes of an invoke");
        }
        let arguments = state.operands.len();
        let result = instruction.result.map(Value::Local);
        let mut phis =
            frame.source.label(normal).map(|block| frame.phis(block)).into_iter().flatten();
        // An op cannot pass its own result to a successor, so that edge gets a block of its own.
        let detour = phis
            .any(|phi| result.is_some() && frame.incoming(phi) == result)
            .then(|| self.body.new_block());
        let passed = match detour {
            Some(block) => {
                state.successors.push(block);
                0
            }
            None => self.edge(frame, normal, &mut state)?,
        };
        let unwound = self.edge(frame, unwind, &mut state)?;
        state.set_segments(&[arguments, passed, unwound, 0]);
        self.finish(frame, instruction, state)?;
        if let Some(block) = detour {
            let mut branch = self.state("llvm.br")?;
            self.edge(frame, normal, &mut branch)?;
            self.body.insert_block(block, frame.region, branch.successors.first().copied());
            self.point = InsertPoint::end(block);
            self.insert(branch);
        }
        Ok(())
    }

    fn inline_assembly(
        &mut self,
        frame: &Frame,
        site: &Site,
        assembly: &InlineAssembly,
    ) -> Result<OpState> {
        let mut state = self.state("llvm.inline_asm")?;
        let mut pointees = Vec::new();
        for (&argument, &set) in site.arguments.iter().zip(site.attributes) {
            state.operands.push(self.value(frame, argument)?);
            let mut pointee = Attrs::new();
            for attribute in self.module.attributes(set) {
                if let Attribute::Keyword("elementtype", AttributeValue::Type(ty)) = attribute {
                    pointee.set("elementtype", Attr::of_type(self.ty(*ty)?));
                }
            }
            pointees.push(pointee);
        }
        if !pointees.iter().all(Attrs::is_empty) {
            state
                .attrs
                .set("operand_attrs", Attr::array(pointees.into_iter().map(Attr::dict).collect()));
        }
        if matches!(self.module.types[site.call.ty], Source::Function { result: TypeId::VOID, .. })
        {
            state.result_types.push(llvm::void());
        }
        state.attrs.set("asm_string", string(&assembly.text));
        state.attrs.set("constraints", string(&assembly.constraints));
        state.attrs.set("tail_call_kind", tail_kind(site.call));
        state.attrs.set("asm_dialect", number(assembly.is_intel.into()));
        set_flag(&mut state.attrs, "has_side_effects", assembly.has_side_effects);
        set_flag(&mut state.attrs, "is_align_stack", assembly.aligns_stack);
        Ok(state)
    }
}
