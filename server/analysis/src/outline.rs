//! The symbol tables and aliases of a document: a unit's only view of its neighbours.

use crate::slots::Slots;
use crate::split::UnitKind;
use crate::syntax::Syntax;
use ir::parse::Alias;
use ir::{FxHashMap, Lookup, Name, Outline, Symbol, Symbols, Trait};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// The top level of a chunk, or a module whose ops are units.
pub(crate) struct Table {
    /// The unit that starts the chunk or opens the module.
    pub header: usize,
    pub chunk: usize,
}

/// How the units nest. It changes only when the cuts do.
#[derive(Default)]
pub(crate) struct Structure {
    pub tables: Vec<Table>,
    /// The table that each unit lies in.
    pub homes: Vec<usize>,
    /// The units of each chunk.
    pub chunks: Vec<Range<usize>>,
}

impl Structure {
    pub fn of(slots: &Slots) -> Structure {
        let (mut structure, mut open) = (Structure::default(), Vec::new());
        for (index, _, slot) in slots.iter() {
            let kind = slot.shape.kind;
            if kind == UnitKind::ChunkStart {
                open = vec![structure.tables.len()];
                structure.chunks.push(index..index);
            } else if kind == UnitKind::ModuleClose && open.len() > 1 {
                open.pop();
            }
            let chunk = structure.chunks.len() - 1;
            structure.chunks[chunk].end = index + 1;
            structure.homes.push(open[open.len() - 1]);
            if kind == UnitKind::ModuleOpen {
                open.push(structure.tables.len());
            }
            if matches!(kind, UnitKind::ChunkStart | UnitKind::ModuleOpen) {
                structure.tables.push(Table { header: index, chunk });
            }
        }
        structure
    }

    pub fn chunk_of(&self, unit: usize) -> usize {
        self.tables[self.homes[unit]].chunk
    }

    /// The table that a module's header opens.
    pub fn opened_by(&self, header: usize) -> Option<usize> {
        self.tables.binary_search_by_key(&header, |table| table.header).ok()
    }
}

/// For each chunk, every alias with the unit that defines it first.
#[derive(Default)]
pub(crate) struct AliasIndex(pub Vec<FxHashMap<Name, (usize, Alias)>>);

impl AliasIndex {
    /// An alias as the unit `reader` sees it.
    pub fn get(
        &self,
        chunk: usize,
        reader: usize,
        name: &str,
        may_come_later: bool,
    ) -> Option<Alias> {
        let (definer, alias) = self.0.get(chunk)?.get(name)?;
        (*definer < reader || (may_come_later && *definer != reader)).then(|| alias.clone())
    }
}

#[derive(Default)]
pub(crate) struct SymbolIndex {
    /// For each table, every symbol with the unit that defines it first.
    pub tables: Vec<FxHashMap<Name, usize>>,
    /// Every dialect that has an op in the document, with the first unit that holds one.
    pub dialects: FxHashMap<Name, usize>,
}

impl SymbolIndex {
    pub fn of(slots: &Slots, structure: &Structure) -> SymbolIndex {
        let mut index = SymbolIndex::empty(structure);
        slots.iter().for_each(|(unit, _, slot)| index.add(unit, &slot.unit.syntax, structure));
        index
    }

    pub fn empty(structure: &Structure) -> SymbolIndex {
        let tables = vec![FxHashMap::default(); structure.tables.len()];
        SymbolIndex { tables, dialects: FxHashMap::default() }
    }

    /// Units must be added in order.
    pub fn add(&mut self, unit: usize, syntax: &Syntax, structure: &Structure) {
        for symbol in &syntax.symbols {
            self.tables[structure.homes[unit]].entry(symbol.name.clone()).or_insert(unit);
        }
        for (dialect, _) in &syntax.dialects {
            if !self.dialects.contains_key(dialect) {
                self.dialects.insert(dialect.clone(), unit);
            }
        }
    }
}

/// What a unit asked about other symbols, and the answers.
#[derive(Clone, Default)]
pub(crate) struct Reads {
    lookups: Vec<(Vec<Name>, Lookup)>,
    redefinitions: Vec<(Name, bool)>,
}

impl Reads {
    pub fn missed_a_symbol(&self) -> bool {
        self.lookups.iter().any(|(_, answer)| answer.is_missing())
    }
}

/// Gives each unit that a [`SymbolIndex`] names.
pub(crate) trait Syntaxes: Sync {
    fn syntax(&self, unit: usize) -> &Syntax;
}

impl Syntaxes for Slots {
    fn syntax(&self, unit: usize) -> &Syntax {
        &self.get(unit).unit.syntax
    }
}

/// The symbols as one unit sees them. It logs each question.
pub(crate) struct SymbolReader<'a> {
    units: &'a dyn Syntaxes,
    structure: &'a Structure,
    index: &'a SymbolIndex,
    unit: usize,
    reads: Mutex<Reads>,
}

impl<'a> SymbolReader<'a> {
    pub fn new(
        units: &'a dyn Syntaxes,
        structure: &'a Structure,
        index: &'a SymbolIndex,
        unit: usize,
    ) -> SymbolReader<'a> {
        SymbolReader { units, structure, index, unit, reads: Mutex::default() }
    }

    /// The unit that holds `@a::@b`, and the part of the path that lies inside it.
    pub fn holder<'p>(&self, mut path: &'p [Name]) -> Option<(usize, &'p [Name])> {
        let mut table = self.structure.homes[self.unit];
        loop {
            let unit = *self.index.tables[table].get(path.first()?)?;
            match self.structure.opened_by(unit).filter(|_| path.len() > 1) {
                Some(inner) => (table, path) = (inner, &path[1..]),
                None => return Some((unit, path)),
            }
        }
    }

    fn answer(&self, path: &[Name]) -> Lookup {
        let Some((unit, rest)) = self.holder(path) else { return Lookup::Missing };
        let syntax = self.units.syntax(unit);
        let answer = match syntax.tree.get().map(|tree| &tree.parsed.body) {
            Some(body) => Symbols::new(body, None).lookup_in(body.root(), rest),
            None => {
                let is_named = |symbol: &&Symbol| std::slice::from_ref(&symbol.name) == rest;
                syntax.symbols.iter().find(is_named).cloned().map_or(Lookup::Missing, Lookup::Found)
            }
        };
        match answer {
            Lookup::Found(symbol) => Lookup::Found(Symbol { local: None, ..symbol }),
            other => other,
        }
    }

    /// An unparsed op only seems to define its symbol, so it clashes with nothing.
    fn is_defined_above(&self, name: &Name) -> bool {
        let first = self.index.tables[self.structure.homes[self.unit]]
            .get(name)
            .filter(|&&first| first < self.unit);
        first.is_some_and(|&first| {
            let syntax = self.units.syntax(first);
            syntax
                .symbols
                .iter()
                .any(|symbol| symbol.name == *name && !symbol.spec.has(Trait::Unknown))
        })
    }

    pub fn is_redefinition(&self, name: &Name) -> bool {
        let answer = self.is_defined_above(name);
        self.reads
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .redefinitions
            .push((name.clone(), answer));
        answer
    }

    /// Whether every question in `reads` still has the same answer.
    pub fn confirms(&self, reads: &Reads) -> bool {
        reads.redefinitions.iter().all(|(name, old)| self.is_defined_above(name) == *old)
            && reads.lookups.iter().all(|(path, old)| match (old, self.answer(path)) {
                (Lookup::Found(old), Lookup::Found(new)) => old.reads_like(&new),
                (old, new) => std::mem::discriminant(old) == std::mem::discriminant(&new),
            })
    }

    pub fn into_reads(self) -> Reads {
        let mut reads = self.reads.into_inner().unwrap_or_else(PoisonError::into_inner);
        reads.lookups.sort_by(|a, b| a.0.cmp(&b.0));
        reads.lookups.dedup_by(|a, b| a.0 == b.0);
        reads
    }
}

impl Outline for SymbolReader<'_> {
    fn lookup(&self, path: &[Name]) -> Lookup {
        let answer = self.answer(path);
        self.reads
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .lookups
            .push((path.to_vec(), answer.clone()));
        answer
    }
}
