//! Symbol look-up, in a body and, through an [`Outline`], beyond it.

use crate::spec::{OpSpec, Trait};
use crate::{Attr, Attrs, Body, Name, OpId, OpRef, Place, Scratch, Span, Type};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// All that one unit may know of a symbol in another.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: Name,
    pub spec: &'static OpSpec,
    pub attrs: Attrs,
    /// Whether its first region has a block.
    pub has_body: bool,
    /// The op and its span, if it lies in the body where the look-up began.
    pub local: Option<(OpId, Span)>,
}

impl Symbol {
    pub fn of(op: OpRef<'_>) -> Option<Symbol> {
        Some(Symbol {
            name: op.symbol_name()?.into(),
            spec: op.spec,
            attrs: op.attrs().clone(),
            has_body: op.entry_block(0).is_some(),
            local: Some((op.id, op.span())),
        })
    }

    pub fn is(&self, op_name: &str) -> bool {
        self.spec.name == op_name
    }

    pub fn attr(&self, name: &str) -> Option<&Attr> {
        self.attrs.get(name)
    }

    pub fn type_attr(&self, name: &str) -> Option<&Type> {
        self.attr(name)?.as_type()
    }

    /// Where a note about the symbol goes.
    pub fn place(&self) -> Place {
        self.local.map_or_else(|| Place::Symbol(self.name.clone()), |(_, span)| Place::Span(span))
    }

    /// Whether a unit that read one of the two would see no difference in the other.
    pub fn reads_like(&self, other: &Symbol) -> bool {
        let same_entry =
            |(a, b): ((&Name, &Attr), (&Name, &Attr))| a.0 == b.0 && a.1.identical(b.1);
        (&self.name, self.spec, self.has_body) == (&other.name, other.spec, other.has_body)
            && self.attrs.len() == other.attrs.len()
            && self.attrs.iter().zip(other.attrs.iter()).all(same_entry)
    }
}

#[derive(Clone, Debug)]
pub enum Lookup {
    Found(Symbol),
    /// Certainly not there.
    Missing,
    /// It, or an op on the way to it, is not understood: nothing may be reported.
    Unknown,
}

impl Lookup {
    pub fn found(self) -> Option<Symbol> {
        if let Lookup::Found(symbol) = self { Some(symbol) } else { None }
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Lookup::Missing)
    }
}

/// The rest of the symbol table that a unit's root module stands for.
pub trait Outline: Sync {
    fn lookup(&self, path: &[Name]) -> Lookup;
}

/// Look-ups in a body that does not change meanwhile. Each table is indexed on first use.
pub struct Symbols<'a> {
    body: &'a Body,
    outline: Option<&'a dyn Outline>,
    tables: RefCell<FxHashMap<OpId, FxHashMap<&'a str, OpId>>>,
    /// For what a dialect finds out about the body, and would otherwise search for at each look-up.
    pub scratch: RefCell<Scratch>,
}

impl<'a> Symbols<'a> {
    pub fn new(body: &'a Body, outline: Option<&'a dyn Outline>) -> Symbols<'a> {
        Symbols { body, outline, tables: RefCell::default(), scratch: RefCell::default() }
    }

    /// The first op called `name` directly inside `table`.
    pub fn child(&self, table: OpId, name: &str) -> Option<OpId> {
        let mut tables = self.tables.borrow_mut();
        let entries = tables.entry(table).or_insert_with(|| {
            let mut entries = FxHashMap::default();
            for op in self.body.children(table) {
                if let Some(name) = self.body.op(op).symbol_name() {
                    entries.entry(name).or_insert(op);
                }
            }
            entries
        });
        entries.get(name).copied()
    }

    /// Resolves `@a::@b` in the symbol table nearest around `from`.
    pub fn lookup(&self, from: OpId, path: &[Name]) -> Lookup {
        let mut is_certain = true;
        for table in self.body.op(from).ancestors().filter(|op| op.might_have(Trait::SymbolTable)) {
            match self.lookup_in(table.id, path) {
                Lookup::Missing if table.has(Trait::Unknown) => is_certain = false,
                // An unknown op in between may be a table with symbols that are not evident.
                _ if !is_certain => return Lookup::Unknown,
                answer => return answer,
            }
        }
        if is_certain { Lookup::Missing } else { Lookup::Unknown }
    }

    /// Resolves the symbol reference in an attribute of `op`; unknown if there is none.
    pub fn lookup_attr(&self, op: OpRef<'_>, attr: &str) -> Lookup {
        op.attr(attr)
            .and_then(Attr::as_symbol)
            .map_or(Lookup::Unknown, |path| self.lookup(op.id, path))
    }

    /// Resolves `@a::@b` inside `table`.
    pub fn lookup_in(&self, table: OpId, path: &[Name]) -> Lookup {
        let mut current = self.body.op(table);
        for (depth, name) in path.iter().enumerate() {
            if !current.might_have(Trait::SymbolTable) {
                return Lookup::Missing;
            }
            current = match (self.child(current.id, name), self.outline) {
                (Some(child), _) => self.body.op(child),
                (None, Some(outline)) if current.id == self.body.root() => {
                    return outline.lookup(path);
                }
                (None, _) if depth > 0 && current.has(Trait::Unknown) => return Lookup::Unknown,
                (None, _) => return Lookup::Missing,
            };
        }
        Symbol::of(current)
            .filter(|_| !current.has(Trait::Unknown))
            .map_or(Lookup::Unknown, Lookup::Found)
    }
}
