//! Functions, globals and modules.

use super::constants::plain;
use super::emit::case;
use super::{Lowered, Lowering, Source};
use dialects_cir::types::as_function;
use dialects_llvm::attrs::linkage;
use ir::{Attr, Attrs, OpId, Symbol};

const DEFAULT_PRIORITY: i64 = 65535;

pub(super) fn check_convention(op: &Source) -> Lowered<()> {
    match op.string("calling_conv") {
        None | Some("c") => Ok(()),
        Some(other) => Err(format!("the calling convention '{other}' is not modelled")),
    }
}

/// The attributes that functions and globals share.
fn symbol_attrs(op: &Source) -> Lowered<Attrs> {
    if op.has("aliasee") {
        return Err("aliases are not modelled".into());
    }
    let written = op.string("linkage").unwrap_or("external").trim_start_matches("cir_");
    let mut attrs =
        Attrs::new().with("linkage", linkage(written).ok_or("its linkage is not known")?);
    for name in ["sym_name", "alignment", "section"] {
        attrs.extend(op.attr(name).map(|value| (name, value)));
    }
    attrs.extend(op.has("dso_local").then(|| ("dso_local", Attr::unit())));
    if let Some(visibility) = op.string("global_visibility") {
        attrs.set("visibility_", case("Visibility", visibility)?);
    }
    Ok(attrs)
}

impl Lowering<'_, '_> {
    pub(super) fn symbol(&self, name: &Attr) -> Option<&Symbol> {
        self.symbols.get(&(self.module, name.as_flat_symbol()?.into()))
    }

    /// The `llvm.` attributes of the results, and of the arguments from `first` on.
    pub(super) fn signature_attrs(&mut self, op: &Source, first: usize) -> Lowered<Attrs> {
        let mut attrs = Attrs::new();
        for (list, skipped) in [("arg_attrs", first), ("res_attrs", 0)] {
            let Some(dictionaries) = op.attrs.get(list).and_then(Attr::as_array) else { continue };
            let mut converted = Vec::new();
            for dictionary in dictionaries.iter().skip(skipped).filter_map(Attr::as_dict) {
                let mut kept = Attrs::new();
                for (name, value) in dictionary.iter().filter(|(name, _)| name.starts_with("llvm."))
                {
                    let ty = value.as_type().map(|ty| self.types.memory(ty)).transpose()?;
                    kept.set(name.clone(), ty.map_or_else(|| value.clone(), Attr::of_type));
                }
                converted.push(Attr::dict(kept));
            }
            attrs.set(list, Attr::array(converted));
        }
        Ok(attrs)
    }

    /// When a function is lowered alone, the symbols that it names are still ClangIR's. Each gets a
    /// declaration, so that the result verifies.
    pub(super) fn declare_outsiders(&mut self) -> Lowered<()> {
        let outsiders = self.symbols.values().filter(|symbol| symbol.local.is_none());
        let mut outsiders = Vec::from_iter(outsiders.cloned());
        outsiders.sort_by(|a, b| a.name.cmp(&b.name));
        outsiders.dedup_by(|a, b| a.name == b.name);
        let Some(block) = self.rw.op(self.rw.root()).entry_block(0) else { return Ok(()) };
        self.rw.at_end(block);
        for symbol in outsiders {
            let attrs = Attrs::new().with("sym_name", Attr::string(&symbol.name));
            let (name, attrs) = if let Some(ty) = symbol.type_attr("sym_type") {
                let attrs = attrs.with("linkage", linkage("external").expect("it is a linkage"));
                ("mlir.global", attrs.with("global_type", Attr::of_type(self.types.memory(ty)?)))
            } else if let Some(ty) = symbol.type_attr("function_type").and_then(as_function) {
                ("func", attrs.with("function_type", Attr::of_type(self.types.function(&ty)?)))
            } else {
                continue;
            };
            self.create(name, &[]).attrs(attrs).empty_region().build();
        }
        Ok(())
    }

    pub(super) fn function(&mut self, op: &Source) -> Lowered<()> {
        check_convention(op)?;
        let signature = op.attrs.get("function_type").and_then(Attr::as_type).and_then(as_function);
        let ty = self.types.function(&signature.ok_or("it needs a function type")?)?;
        let mut attrs = symbol_attrs(op)?.with("function_type", Attr::of_type(ty));
        attrs.extend(self.signature_attrs(op, 0)?);
        attrs.extend(op.string("inline_kind").map(|kind| (kind, Attr::unit())));
        let region = self.rw.op(op.id).region(0);
        if self.rw.entry_block(region).is_none() && op.string("linkage") != Some("extern_weak") {
            attrs.remove("linkage");
        }
        let body = self.rw.take_region(region);
        self.create("func", &[]).attrs(attrs).region(body).build();
        for list in ["ctors", "dtors"] {
            let Some(priority) = op.attr(&format!("global_{}_priority", &list[..4])) else {
                continue;
            };
            let priority = Attr::i32(priority.as_i64().unwrap_or(DEFAULT_PRIORITY) as i32);
            let name = Attr::symbol(op.string("sym_name").unwrap_or_default());
            let data = dialects_llvm::DIALECT.make_attr("zero", Vec::new());
            let entries = [(list, name), ("priorities", priority), ("data", data)];
            let attrs = entries.into_iter().map(|(key, entry)| (key, Attr::array(vec![entry])));
            self.create(&format!("mlir.global_{list}"), &[]).attrs(attrs.collect()).build();
        }
        Ok(())
    }

    pub(super) fn global(&mut self, op: &Source) -> Lowered<()> {
        if self.rw.children(op.id).next().is_some() {
            return Err("constructors and destructors of globals are not modelled".into());
        }
        let source = op.attrs.get("sym_type").and_then(Attr::as_type).ok_or("it needs a type")?;
        let mut attrs =
            symbol_attrs(op)?.with("global_type", Attr::of_type(self.types.memory(source)?));
        for (old, new) in [("constant", "constant"), ("tls_model", "thread_local_")] {
            attrs.extend(op.has(old).then(|| (new, Attr::unit())));
        }
        let initial = op.attrs.get("initial_value");
        let value = initial.and_then(plain);
        let computed = initial.filter(|_| value.is_none());
        let global = self.create("mlir.global", &[]).attrs(attrs).optional_attr("value", value);
        let global = global.empty_region().build();
        if let Some(initial) = computed {
            let region = self.rw.op(global).region(0);
            let block = self.rw.append_block(region);
            self.rw.at_end(block);
            let value = self.constant(initial)?;
            let value = self.stored(value, source);
            self.create("return", &[value]).build();
        }
        Ok(())
    }

    pub(super) fn module_attributes(&mut self, module: OpId) {
        let attrs = self.rw.attrs_mut(module);
        let triple = attrs.get("cir.triple").cloned();
        attrs.extend(triple.map(|triple| ("llvm.target_triple", triple)));
        attrs.retain(|name, _| !name.starts_with("cir."));
    }
}
