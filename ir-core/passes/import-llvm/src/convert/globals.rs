//! Converts comdats, variables and aliases, and names symbols.

use dialects_llvm::attrs;
use ir::{Attr, AttrKind, Attrs, InsertPoint, OpState, RegionId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::constants::Pool;
use super::{Importer, number, set_flag, string};
use crate::read::tree::*;
use crate::read::types::TypeId;
use crate::read::{Result, fail};

const COMDAT_TABLE: &str = "__llvm_global_comdat";

pub(super) struct Symbols<'m> {
    references: Vec<Option<Attr>>,
    nameless: usize,
    /// The numbers of the blocks whose address is taken.
    block_tags: FxHashMap<(SymbolId, &'m Name<'m>), u32>,
}

impl<'m> Symbols<'m> {
    pub fn new(module: &'m Module<'m>, bodies: &Bodies) -> Symbols<'m> {
        let mut taken: FxHashMap<SymbolId, FxHashSet<&Name>> = FxHashMap::default();
        for constant in &module.constants {
            if let ConstantKind::BlockAddress(function, label) = &constant.kind {
                taken.entry(*function).or_default().insert(label);
            }
        }
        let mut block_tags = FxHashMap::default();
        for (symbol, labels) in taken {
            let Some(index) = module.function_index(symbol) else { continue };
            let (function, Some(body)) = (&module.functions[index], &bodies[index]) else {
                continue;
            };
            // LLVM numbers blocks as it first meets them, and meets an earlier address first.
            let is_early =
                module.symbols[symbol.index()].first_mention.start < function.header.start;
            let mentioned = body.locals.iter().filter(|local| local.ty == TypeId::LABEL);
            let mut order: Vec<u32> = mentioned.map(|local| local.block).collect();
            let name = |block: u32| &body.blocks[block as usize].name;
            if is_early {
                order.sort_by_key(
                    |&block| if labels.contains(name(block)) { block } else { u32::MAX },
                );
            }
            let tags: FxHashMap<&Name, u32> = order.into_iter().map(name).zip(0..).collect();
            block_tags.extend(labels.iter().filter_map(|&it| Some(((symbol, it), *tags.get(it)?))));
        }
        Symbols { references: vec![None; module.symbols.len()], nameless: 0, block_tags }
    }
}

impl<'m> Importer<'m> {
    /// The reference `@name`.
    pub(super) fn symbol(&mut self, id: SymbolId) -> Result<Attr> {
        if let Some(known) = &self.symbols.references[id.index()] {
            return Ok(known.clone());
        }
        let symbol = &self.module.symbols[id.index()];
        let reference = match &symbol.name {
            _ if symbol.definition.is_none() => {
                return fail(symbol.first_mention, "an intrinsic can only be called");
            }
            Name::Text(name) if !name.is_empty() => Attr::symbol(name),
            _ => {
                self.symbols.nameless += 1;
                Attr::symbol(&format!("mlir.llvm.nameless_global_{}", self.symbols.nameless - 1))
            }
        };
        Ok(self.symbols.references[id.index()].insert(reference).clone())
    }

    pub(super) fn address_of(&mut self, id: SymbolId) -> Result<OpState> {
        let mut state = self.state("llvm.mlir.addressof")?;
        state.attrs.set("global_name", self.symbol(id)?);
        Ok(state)
    }

    pub(super) fn symbol_of(&self, constant: ConstId) -> Option<SymbolId> {
        match self.module.constant(constant).kind {
            ConstantKind::Symbol(symbol) => Some(symbol),
            _ => None,
        }
    }

    pub(super) fn block_tag(&self, function: SymbolId, label: &Name) -> Option<Attr> {
        let tags: &FxHashMap<(SymbolId, &Name), u32> = &self.symbols.block_tags;
        let tag = *tags.get(&(function, label))?;
        Some(attrs::record("blocktag", &[("id", number(tag.into()))]))
    }

    pub(super) fn comdats(&mut self) -> Result<()> {
        let module = self.module;
        let variables = module.variables.iter().map(|variable| &variable.global);
        let globals = variables.chain(module.functions.iter().map(|function| &function.global));
        let used: indexmap::IndexSet<usize> = globals.filter_map(|global| global.comdat).collect();
        let Some(&first) = used.first() else { return Ok(()) };
        let region = self.body.new_region();
        let inside = InsertPoint::end(self.body.append_block(region));
        let outside = std::mem::replace(&mut self.point, inside);
        for index in used {
            let comdat = &module.comdats[index];
            self.locate_global(comdat.span);
            let mut selector = self.state("llvm.comdat_selector")?;
            selector.attrs.set("sym_name", Attr::string(&comdat.name));
            selector.attrs.set("comdat", self.case("Comdat", comdat.selection.unwrap_or("any"))?);
            self.insert(selector);
        }
        self.point = outside;
        self.locate_global(module.comdats[first].span);
        let mut table = self.state("llvm.comdat")?;
        table.attrs.set("sym_name", Attr::string(COMDAT_TABLE));
        table.regions.push(region);
        self.insert(table);
        Ok(())
    }

    /// The number of a case of one of the dialect's enums.
    pub(super) fn case(&self, enumeration: &str, keyword: &str) -> Result<Attr> {
        match attrs::case_number(enumeration, keyword) {
            Some(value) => Ok(number(value)),
            None => self.error(format!("'{keyword}' has no counterpart in the llvm dialect")),
        }
    }

    /// Gives the ops that follow the location of the module.
    pub(super) fn locate_global(&mut self, span: Span) {
        self.locate(span, self.body.op(self.body.root()).origin().location.clone());
    }

    /// The attributes that variables, aliases and functions share.
    pub(super) fn symbol_attributes(&mut self, global: &Global) -> Result<Attrs> {
        let mut all = Attrs::new();
        let reference = self.symbol(global.symbol)?;
        all.set("sym_name", Attr::string(reference.as_flat_symbol().unwrap_or_default()));
        let linkage = self.case("Linkage", global.linkage.unwrap_or("external"))?;
        all.set("linkage", attrs::record("linkage", &[("linkage", linkage)]));
        all.set("visibility_", self.case("Visibility", global.visibility.unwrap_or(""))?);
        set_flag(&mut all, "dso_local", global.dso_local);
        set_flag(&mut all, "thread_local_", global.thread_local);
        if let Some(keyword) = global.unnamed_addr {
            all.set("unnamed_addr", self.case("UnnamedAddr", keyword)?);
        }
        all.extend(global.section.as_deref().map(|section| ("section", string(section))));
        all.extend(global.alignment.map(|alignment| ("alignment", number(alignment))));
        if let Some(index) = global.comdat {
            let path = vec![COMDAT_TABLE.into(), (*self.module.comdats[index].name).into()];
            all.set("comdat", Attr::new(AttrKind::Symbol(path)));
        }
        Ok(all)
    }

    /// Fills `region` with the ops that compute a constant and return it.
    fn initializer(&mut self, region: RegionId, constant: ConstId) -> Result<()> {
        let entry = self.body.append_block(region);
        self.pool = Pool::at(entry);
        let outside = std::mem::replace(&mut self.point, InsertPoint::end(entry));
        let mut done = self.state("llvm.return")?;
        done.operands.push(self.constant(constant)?);
        self.insert(done);
        self.point = outside;
        Ok(())
    }

    pub(super) fn variable(&mut self, variable: &'m Variable<'m>) -> Result<()> {
        let global = &variable.global;
        self.locate_global(global.span);
        if let Name::Text(name) = &self.module.symbols[global.symbol.index()].name {
            match &**name {
                "llvm.global_ctors" => {
                    return self.structors(variable, "llvm.mlir.global_ctors", "ctors");
                }
                "llvm.global_dtors" => {
                    return self.structors(variable, "llvm.mlir.global_dtors", "dtors");
                }
                _ => {}
            }
        }
        let mut state = self.state("llvm.mlir.global")?;
        state.attrs = self.symbol_attributes(global)?;
        state.attrs.set("global_type", Attr::of_type(self.ty(variable.ty)?));
        state.attrs.set("addr_space", Attr::i32(global.address_space as i32));
        set_flag(&mut state.attrs, "constant", variable.is_constant);
        set_flag(&mut state.attrs, "externally_initialized", variable.externally_initialized);
        let mut expressions = Vec::new();
        for attachment in &self.module.attachments[global.attachments.range()] {
            match self.text(attachment.kind) {
                "dbg" => expressions.extend(self.debug_node(attachment.node)?),
                _ => self.drop_attachment(attachment),
            }
        }
        if !expressions.is_empty() {
            state.attrs.set("dbg_exprs", Attr::array(expressions));
        }
        let passed = self.passthrough(global.attributes, |_| true);
        state.attrs.extend(passed.map(|list| ("target_specific_attrs", list)));
        let region = self.body.new_region();
        if let Some(constant) = variable.initializer {
            match self.attribute(constant)? {
                Some(value) => state.attrs.set("value", value),
                None => self.initializer(region, constant)?,
            }
        }
        state.regions.push(region);
        self.insert(state);
        Ok(())
    }

    /// The members of an aggregate that is spelled out or zero.
    fn members(&self, id: ConstId) -> Option<&'m [ConstId]> {
        match &self.module.constant(id).kind {
            ConstantKind::Aggregate(members) => Some(members),
            ConstantKind::Zero | ConstantKind::Poison => Some(&[]),
            _ => None,
        }
    }

    /// Converts the list of static constructors or destructors.
    fn structors(
        &mut self,
        variable: &Variable,
        op: &'static str,
        slot: &'static str,
    ) -> Result<()> {
        let malformed = "expected an array of { i32 priority, ptr function, ptr data }";
        let Some(entries) = variable.initializer.and_then(|list| self.members(list)) else {
            return self.error(malformed);
        };
        let (mut functions, mut priorities, mut data) = (Vec::new(), Vec::new(), Vec::new());
        for &entry in entries {
            let Some(&[priority, function, ref rest @ ..]) = self.members(entry) else {
                return self.error(malformed);
            };
            let (Some(priority), Some(function)) =
                (self.module.small_value(priority), self.symbol_of(function))
            else {
                return self.error(malformed);
            };
            priorities.push(Attr::i32(priority as i32));
            functions.push(self.symbol(function)?);
            data.push(match rest.first().and_then(|&owner| self.symbol_of(owner)) {
                Some(owner) => self.symbol(owner)?,
                None => attrs::record("zero", &[]),
            });
        }
        let mut state = self.state(op)?;
        let lists = [(slot, functions), ("priorities", priorities), ("data", data)];
        state.attrs.extend(lists.map(|(name, list)| (name, Attr::array(list))));
        self.insert(state);
        Ok(())
    }

    pub(super) fn alias(&mut self, alias: &Alias) -> Result<()> {
        self.locate_global(alias.global.span);
        let mut state =
            self.state(if alias.is_ifunc { "llvm.mlir.ifunc" } else { "llvm.mlir.alias" })?;
        state.attrs = self.symbol_attributes(&alias.global)?;
        let ty = Attr::of_type(self.ty(alias.ty)?);
        if alias.is_ifunc {
            let Some(resolver) = self.symbol_of(alias.target) else {
                return self.error("an ifunc's resolver must be a function");
            };
            let resolver_type = self.ty(self.module.constant(alias.target).ty)?;
            state.attrs.set("i_func_type", ty);
            state.attrs.set("resolver", self.symbol(resolver)?);
            state.attrs.set("resolver_type", Attr::of_type(resolver_type));
            state.attrs.set("address_space", Attr::i32(alias.global.address_space as i32));
        } else {
            state.attrs.set("alias_type", ty);
            let region = self.body.new_region();
            self.initializer(region, alias.target)?;
            state.regions.push(region);
        }
        self.insert(state);
        Ok(())
    }
}
