//! Reading one unit of a document.

use crate::slots::Slot;
use crate::syntax::Syntax;
use crate::tree::Tree;
use crate::{Document, UnitKind};
use ir::parse::{Alias, AliasDefinition, Index};
use ir::{Attrs, Body, Diagnostic, Name, OpId, Outline, Place, Span, Symbol, Symbols};
use std::ops::Range;

/// A unit in its place. The spans in its body and its index count from [`UnitRef::start`].
#[derive(Clone, Copy)]
pub struct UnitRef<'a> {
    pub document: &'a Document,
    /// Its position among the document's units.
    pub index: usize,
    pub start: usize,
    pub(crate) slot: &'a Slot,
    /// Stands in for a tree that the unit does not keep.
    pub(crate) passing_tree: Option<&'a Tree>,
}

impl<'a> UnitRef<'a> {
    pub(crate) fn syntax(self) -> &'a Syntax {
        &self.slot.unit.syntax
    }

    /// From now on the unit keeps it.
    pub(crate) fn tree(self) -> &'a Tree {
        self.passing_tree
            .unwrap_or_else(|| self.syntax().tree(&self.slot.shape, &self.document.registry))
    }

    /// A tree for one job, unless the unit keeps one.
    pub(crate) fn tree_if_missing(self) -> Option<Tree> {
        let parse = || self.syntax().fresh_tree(&self.slot.shape, &self.document.registry);
        self.syntax().tree.get().is_none().then(parse)
    }

    pub fn kind(self) -> UnitKind {
        self.slot.shape.kind
    }

    /// Whole lines, with the comments and blank lines that follow the code.
    pub fn text(self) -> &'a str {
        &self.syntax().text
    }

    /// The line break that it uses.
    pub(crate) fn newline(self) -> &'static str {
        if self.text().contains("\r\n") { "\r\n" } else { "\n" }
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.slot.length
    }

    /// A module that holds the unit's ops. That of a module's header holds that module, empty.
    pub fn body(self) -> &'a Body {
        &self.tree().parsed.body
    }

    pub fn names(self) -> &'a Index {
        self.tree().index(|| self.syntax().source(&self.slot.shape, &self.document.registry))
    }

    /// The symbols that it defines in its table; `local` is their op in [`Self::body`].
    pub fn symbols(self) -> &'a [Symbol] {
        &self.syntax().symbols
    }

    pub fn aliases(self) -> &'a [AliasDefinition] {
        self.syntax().aliases()
    }

    /// Whether it has an error of syntax or verification.
    pub fn has_errors(self) -> bool {
        self.slot.unit.has_errors()
    }

    /// Whether it has no error, and failed no check that unknown types leave in doubt.
    pub(crate) fn is_sound(self) -> bool {
        !self.has_errors() && !self.slot.unit.is_unsure
    }

    /// Whether it holds ops that passes can be run on.
    pub fn is_lowerable(self) -> bool {
        let is_degraded = |op: ir::OpRef<'_>| {
            op.foreign().is_some_and(|it| it.declared.is_some() && it.unparsed.is_none())
        };
        !matches!(self.kind(), UnitKind::ModuleOpen | UnitKind::ModuleClose)
            && self.body().top_level().next().is_some()
            && self.is_sound()
            && self.body().find_op(self.body().root(), is_degraded).is_none()
    }

    /// A number that the units of one symbol table share.
    pub fn table(self) -> usize {
        self.document.structure.homes[self.index]
    }

    /// The header of the module that holds the unit.
    pub fn parent(self) -> Option<UnitRef<'a>> {
        let header = self.document.unit(self.document.structure.tables[self.table()].header);
        Some(header).filter(|header| header.kind() == UnitKind::ModuleOpen)
    }

    /// The attributes of the module that holds the unit.
    pub fn table_attrs(self) -> Option<&'a Attrs> {
        let body = self.parent()?.body();
        Some(body.op(body.top_level().last()?).attrs())
    }

    /// The number of its chunk, from 0.
    pub fn chunk(self) -> usize {
        self.document.structure.chunk_of(self.index)
    }

    pub fn chunk_units(self) -> impl Iterator<Item = UnitRef<'a>> {
        self.document.units_in(self.document.structure.chunks[self.chunk()].clone())
    }

    pub fn chunk_range(self) -> Range<usize> {
        let Document { structure, slots, .. } = self.document;
        let units = &structure.chunks[self.chunk()];
        slots.offset(units.start)..slots.offset(units.end)
    }

    /// The other symbols of its table, for [`Symbols::new`].
    pub fn outline(self) -> impl Outline + 'a {
        self.document.reader(self.index)
    }

    /// The definition of `@a::@b`, as seen from the unit's table.
    pub fn resolve_symbol(self, path: &[Name]) -> Option<(UnitRef<'a>, OpId)> {
        let (holder, rest) = self.document.reader(self.index).holder(path)?;
        let holder = self.document.unit(holder);
        let symbols = Symbols::new(holder.body(), None);
        let op =
            rest.iter().try_fold(holder.body().root(), |table, name| symbols.child(table, name))?;
        Some((holder, op))
    }

    /// The definition of `#name` or `!name` in the unit's chunk.
    pub fn resolve_alias(self, name: &str) -> Option<(UnitRef<'a>, &'a AliasDefinition)> {
        let own =
            |unit: UnitRef<'a>| Some((unit, unit.aliases().iter().find(|it| it.name == name)?));
        own(self)
            .or_else(|| own(self.document.unit(self.document.aliases.0[self.chunk()].get(name)?.0)))
    }

    /// The aliases that other units of its chunk define, in no order, and whether each is above this unit.
    pub fn chunk_aliases(self) -> impl Iterator<Item = (&'a Name, &'a Alias, bool)> {
        let aliases = self.document.aliases.0[self.chunk()].iter();
        aliases.map(move |(name, (definer, alias))| (name, alias, *definer < self.index))
    }

    /// Makes the spans of a diagnostic on this unit refer to the document.
    pub fn placed(self, mut diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.shift(self.start);
        for note in &mut diagnostic.notes {
            if let Some(Place::Symbol(name)) = &note.place {
                note.place = self.symbol_span(name).map(Place::Span);
            }
        }
        diagnostic
    }

    fn symbol_span(self, name: &Name) -> Option<Span> {
        let (holder, op) = self.resolve_symbol(std::slice::from_ref(name))?;
        Some(holder.body().op(op).span().shifted(holder.start))
    }

    /// With spans in the document.
    pub fn diagnostics(self) -> Vec<Diagnostic> {
        let unit = &self.slot.unit;
        let findings = unit.findings().clone();
        let late = findings.iter().flat_map(|findings| &findings.diagnostics);
        let all = unit.syntax.diagnostics().iter().chain(&unit.faults).chain(late);
        all.map(|diagnostic| self.placed(diagnostic.clone())).collect()
    }
}
