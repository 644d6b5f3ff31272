//! The symbols that converted ops refer to.

use super::{Cx, func, memref, types};
use ir::pass::Failure;
use ir::rewrite::Values;
use ir::{Attr, Attrs, FxHashMap, Name, OpId, Origin, Symbol, Trait, Type, ValueId};

/// The symbols of a table as they were when it was listed, and those added since.
struct Table {
    symbols: FxHashMap<Name, Symbol>,
    next_suffix: usize,
    /// The insertions into the table's block that `symbols` accounts for.
    insertions: u64,
}

#[derive(Default)]
pub(super) struct Tables(FxHashMap<OpId, Table>);

impl Cx<'_, '_, '_> {
    fn table_around(&self, op: OpId) -> Option<OpId> {
        Some(self.rw.op(op).ancestors().find(|it| it.has(Trait::SymbolTable))?.id)
    }

    fn is_converted(&self, table: OpId) -> bool {
        self.rw.contains(self.target.root, table)
    }

    /// A table around the converted op is listed once for all the functions that the pass runs on.
    fn tables_for(&mut self, table: OpId) -> &mut FxHashMap<OpId, Table> {
        match self.is_converted(table) {
            true => &mut self.target.symbols.0,
            false => &mut self.rw.scratch.get::<Tables>().0,
        }
    }

    fn table(&mut self, table: OpId) -> Option<&mut Table> {
        let insertions = self.rw.insertions(self.rw.op(table).entry_block(0)?);
        let is_converted = self.is_converted(table);
        // In a nested pipeline, other passes run between two functions, and may add symbols.
        let is_current = |listed: &Table| is_converted || listed.insertions == insertions;
        if !self.tables_for(table).get(&table).is_some_and(is_current) {
            let symbols = self.rw.children(table).filter_map(|it| Symbol::of(self.rw.op(it)));
            let symbols = symbols.map(|symbol| (symbol.name.clone(), symbol)).collect();
            self.tables_for(table).insert(table, Table { symbols, next_suffix: 0, insertions });
        }
        self.tables_for(table).get_mut(&table)
    }

    /// The symbol that `name` means at `op`.
    pub(super) fn lookup(&mut self, op: OpId, name: &str) -> Option<Symbol> {
        let table = self.table_around(op)?;
        let listed = self.table(table)?.symbols.get(name).cloned();
        let inside = listed.and_then(|listed| match self.is_converted(table) {
            true => Some(listed),
            // Those passes may also have changed or erased it.
            false => Symbol::of(self.rw.op(listed.local.filter(|it| self.rw.is_live(it.0))?.0)),
        });
        let outline = self.target.outline.filter(|_| table == self.rw.root());
        inside.or_else(|| Some(Symbol { local: None, ..outline?.lookup(&[name.into()]).found()? }))
    }

    /// Adds an op without a body at the start of the table around `op`, after a look-up there.
    fn declare(&mut self, op: OpId, kind: &str, attrs: Attrs, origin: Origin) -> Option<()> {
        let table = self.table_around(op)?;
        let start = self.rw.point_at_start(self.rw.op(table).entry_block(0)?);
        let made = self.rw.with_point(start, |rw| {
            rw.origin = origin;
            rw.create(kind).attrs(attrs).empty_region().build()
        });
        let symbol = Symbol::of(self.rw.op(made))?;
        let listed = self.tables_for(table).get_mut(&table)?;
        listed.symbols.insert(symbol.name.clone(), symbol);
        listed.insertions += 1;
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
            let suffix = &mut self.table(self.table_around(op)?)?.next_suffix;
            name = format!("{stem}_{suffix}");
            *suffix += 1;
        }
        let attrs = attrs.with("sym_name", Attr::string(&name));
        self.declare(op, "llvm.mlir.global", attrs, self.rw.origin.clone())?;
        Some(name)
    }
}
