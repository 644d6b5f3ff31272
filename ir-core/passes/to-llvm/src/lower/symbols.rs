//! The symbols that converted ops refer to.

use super::{Cx, func, memref, types};
use ir::pass::Failure;
use ir::rewrite::Values;
use ir::{Attr, Attrs, FxHashMap, Name, OpId, Origin, Symbol, Trait, Type, ValueId};
use std::collections::hash_map::Entry;

/// The symbols of each table that is being converted and was looked at, as they were then, and those added since.
#[derive(Default)]
pub(super) struct Tables {
    symbols: FxHashMap<OpId, FxHashMap<Name, Symbol>>,
    next_suffix: usize,
}

impl Cx<'_, '_, '_> {
    fn table_around(&self, op: OpId) -> Option<OpId> {
        Some(self.rw.op(op).ancestors().find(|it| it.has(Trait::SymbolTable))?.id)
    }

    /// The symbol that `name` means at `op`.
    pub(super) fn lookup(&mut self, op: OpId, name: &str) -> Option<Symbol> {
        let table = self.table_around(op)?;
        let inside = match self.target.symbols.symbols.entry(table) {
            Entry::Occupied(known) => known.get().get(name).cloned(),
            // Listing a table around the converted op would cost the whole module for each function.
            Entry::Vacant(_) if !self.rw.contains(self.target.root, table) => {
                self.rw.symbol_in(table, name).and_then(Symbol::of)
            }
            Entry::Vacant(new) => {
                let symbols = self.rw.children(table).filter_map(|it| Symbol::of(self.rw.op(it)));
                let named = symbols.map(|symbol| (symbol.name.clone(), symbol));
                new.insert(named.collect()).get(name).cloned()
            }
        };
        let outline = self.target.outline.filter(|_| table == self.rw.root());
        inside.or_else(|| Some(Symbol { local: None, ..outline?.lookup(&[name.into()]).found()? }))
    }

    /// Adds an op without a body at the start of the table around `op`, which was looked at.
    fn declare(&mut self, op: OpId, kind: &str, attrs: Attrs, origin: Origin) -> Option<()> {
        let table = self.table_around(op)?;
        let start = self.rw.point_at_start(self.rw.op(table).entry_block(0)?);
        let made = self.rw.with_point(start, |rw| {
            rw.origin = origin;
            rw.create(kind).attrs(attrs).empty_region().build()
        });
        let symbol = Symbol::of(self.rw.op(made))?;
        if let Some(symbols) = self.target.symbols.symbols.get_mut(&table) {
            symbols.insert(symbol.name.clone(), symbol);
        }
        Some(())
    }

    /// Makes sure that an llvm op at `op` can refer to the symbol. One from outside the body is
    /// still unconverted there, so it gets a converted declaration here, which has no source.
    pub(super) fn import(&mut self, op: OpId, symbol: &Symbol) -> Option<()> {
        let (kind, attrs) = match symbol.spec.name.as_str() {
            "func.func" => ("llvm.func", self.attrs_of_declaration(&symbol.attrs)?),
            "memref.global" => {
                ("llvm.mlir.global", memref::global_declaration(self, &symbol.attrs)?)
            }
            _ => return Some(()),
        };
        match symbol.local {
            Some(_) => Some(()),
            None => self.declare(
                op,
                kind,
                attrs.with("sym_name", Attr::string(&symbol.name)),
                Origin::default(),
            ),
        }
    }

    fn attrs_of_declaration(&mut self, attrs: &Attrs) -> Option<Attrs> {
        let ty = func::signature(self, attrs)?.to_type(func::is_variadic(attrs));
        Some(Attrs::new().with("function_type", Attr::of_type(ty)))
    }

    /// Calls a function of the C library or of MLIR's runtime, and declares it if need be.
    pub(super) fn call_library(
        &mut self,
        op: OpId,
        name: &str,
        operands: &[ValueId],
        result: Option<Type>,
    ) -> Option<Values> {
        let ty = Attr::of_type(types::function(result.clone(), self.rw.types(operands), false));
        let Some(symbol) = self.lookup(op, name) else {
            let attrs = Attrs::new().with("sym_name", Attr::string(name)).with("function_type", ty);
            self.declare(op, "llvm.func", attrs, self.rw.origin.clone())?;
            return Some(self.call(name, operands, result));
        };
        let attrs = match symbol.spec.name.as_str() {
            "llvm.func" => Some(symbol.attrs.clone()),
            "func.func" if self.target.dialects.contains(&"func") => {
                self.attrs_of_declaration(&symbol.attrs)
            }
            _ => None,
        };
        if attrs.is_some_and(|attrs| attrs.get("function_type") == Some(&ty)) {
            self.import(op, &symbol)?;
        } else {
            let condition = format!("@{name} is undefined, or an llvm.func of type {ty}");
            self.failure = Some(Failure::precondition(self.rw.op(op), condition));
        }
        Some(self.call(name, operands, result))
    }

    /// Adds a global with a new name that starts with `stem`.
    pub(super) fn add_global(&mut self, op: OpId, stem: &str, attrs: Attrs) -> Option<String> {
        let mut name = stem.to_owned();
        while self.lookup(op, &name).is_some() {
            name = format!("{stem}_{}", self.target.symbols.next_suffix);
            self.target.symbols.next_suffix += 1;
        }
        let attrs = attrs.with("sym_name", Attr::string(&name));
        self.declare(op, "llvm.mlir.global", attrs, self.rw.origin.clone())?;
        Some(name)
    }
}
