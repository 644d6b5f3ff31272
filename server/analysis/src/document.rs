//! A document: its text, its units, and the edits that they have yet to catch up with.

use crate::advice::Links;
use crate::outline::{AliasIndex, Structure, SymbolIndex, SymbolReader};
use crate::slots::{Placed, Slots};
use crate::text::Text;
use crate::view::UnitRef;
use ir::pass::Pipeline;
use ir::{Diagnostic, Inputs, Name, Registry, Severity};
use ropey::Rope;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, OnceLock};

/// A clone is a cheap snapshot, and shares what the pipeline finds with the original.
///
/// After [`Document::new`], [`Document::edit`] or [`Document::set_registry`], call
/// [`Document::refresh`] before asking about anything but the text.
#[derive(Clone)]
pub struct Document {
    pub(crate) text: Text,
    pub(crate) registry: Arc<Registry>,
    pub(crate) pipeline: Option<Arc<Pipeline>>,
    pub(crate) inputs: Arc<Inputs>,
    pub(crate) slots: Slots,
    /// The units whose text has changed.
    pub(crate) edited: BTreeSet<usize>,
    pub(crate) structure: Arc<Structure>,
    pub(crate) aliases: Arc<AliasIndex>,
    pub(crate) symbols: Arc<SymbolIndex>,
    pub(crate) links: Arc<Links>,
    /// A hash of the last state in which the attributes of all modules verified.
    pub(crate) faultless_modules: Arc<AtomicU64>,
    /// What the checks of whole modules and a pipeline with module passes found in the current text.
    pub(crate) module_findings: Arc<OnceLock<Vec<Diagnostic>>>,
}

impl Document {
    pub fn new(text: impl Into<String>, registry: Arc<Registry>) -> Document {
        Document {
            text: Text::new(text.into()),
            registry,
            pipeline: None,
            inputs: Arc::default(),
            slots: Slots::default(),
            edited: BTreeSet::new(),
            structure: Arc::default(),
            aliases: Arc::default(),
            symbols: Arc::default(),
            links: Arc::default(),
            faultless_modules: Arc::default(),
            module_findings: Arc::default(),
        }
    }

    /// The first call builds it, which takes a tenth of the time that reading the document does.
    pub fn rope(&self) -> &Rope {
        self.text.rope()
    }

    /// All of the text, until the first edit.
    pub fn unedited_text(&self) -> Option<&str> {
        self.text.unedited()
    }

    pub fn len_bytes(&self) -> usize {
        self.unedited_text().map_or_else(|| self.rope().len_bytes(), str::len)
    }

    pub fn registry(&self) -> &Arc<Registry> {
        &self.registry
    }

    /// `None` is the automatic pipeline.
    pub fn pipeline(&self) -> Option<&Pipeline> {
        self.pipeline.as_deref()
    }

    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    /// The text of a range of bytes, which is clipped to the document and to whole characters.
    pub fn text(&self, range: Range<usize>) -> String {
        let Some(text) = self.unedited_text() else {
            return self.rope().slice(self.chars(range)).into();
        };
        let start = text.floor_char_boundary(range.start);
        text[start..text.floor_char_boundary(range.end).max(start)].into()
    }

    fn chars(&self, bytes: Range<usize>) -> Range<usize> {
        let at = |byte: usize| self.rope().byte_to_char(byte.min(self.rope().len_bytes()));
        at(bytes.start)..at(bytes.end.max(bytes.start))
    }

    /// Replaces a range of bytes, clipped as in [`Self::text`]. It parses nothing.
    pub fn edit(&mut self, range: Range<usize>, text: &str) {
        let chars = self.chars(range);
        let range = self.rope().char_to_byte(chars.start)..self.rope().char_to_byte(chars.end);
        let rope = self.text.rope_mut();
        rope.remove(chars.clone());
        rope.insert(chars.start, text);
        self.module_findings = Arc::default();
        let mut touched: Vec<(usize, Range<usize>)> = self
            .slots
            .reaching(range.start)
            .take_while(|&(_, start, _)| start <= range.end)
            .map(|(index, start, slot)| (index, start..start + slot.length))
            .collect();
        // Text typed between two units joins the second, unless it is whole lines.
        let joins_first = range.is_empty() && text.ends_with('\n');
        let owner = touched.iter().position(|(_, old)| joins_first || old.end > range.start);
        touched.drain(..owner.unwrap_or(touched.len().saturating_sub(1)));
        for (position, (index, old)) in touched.into_iter().enumerate() {
            let removed = old.end.min(range.end).saturating_sub(old.start.max(range.start));
            if position == 0 || removed > 0 {
                self.slots.set_length(
                    index,
                    old.len() - removed + if position == 0 { text.len() } else { 0 },
                );
                self.edited.insert(index);
            }
        }
    }

    /// Whether the units are those of the current text.
    pub fn is_fresh(&self) -> bool {
        self.edited.is_empty() && self.slots.len() > 0
    }

    pub fn set_registry(&mut self, registry: Arc<Registry>) {
        if !Arc::ptr_eq(&self.registry, &registry) {
            (self.registry, self.slots, self.module_findings) =
                (registry, Slots::default(), Arc::default());
            self.edited.clear();
        }
    }

    pub fn set_pipeline(&mut self, pipeline: Option<Pipeline>) {
        let spelled = |pipeline: &Pipeline| format!("{pipeline:#}");
        if self.pipeline().map(spelled) != pipeline.as_ref().map(spelled) {
            self.pipeline = pipeline.map(Arc::new);
            self.forget_findings();
        }
    }

    pub fn set_inputs(&mut self, inputs: Inputs) {
        let is_same = inputs.keys().eq(self.inputs.keys())
            && inputs.values().zip(self.inputs.values()).all(|(new, old)| Arc::ptr_eq(new, old));
        if !is_same {
            self.inputs = Arc::new(inputs);
            self.forget_findings();
        }
    }

    fn forget_findings(&mut self) {
        let units = self
            .slots
            .iter()
            .map(|(index, _, slot)| (index, Arc::new(slot.unit.unlowered())))
            .collect();
        self.slots.set_units(units);
        self.module_findings = Arc::default();
    }

    pub(crate) fn reader(&self, unit: usize) -> SymbolReader<'_> {
        SymbolReader::new(&self.slots, &self.structure, &self.symbols, unit)
    }

    pub(crate) fn view<'a>(&'a self, (index, start, slot): Placed<'a>) -> UnitRef<'a> {
        UnitRef { document: self, index, start, slot, passing_tree: None }
    }

    pub(crate) fn unit(&self, index: usize) -> UnitRef<'_> {
        self.view((index, self.slots.offset(index), self.slots.get(index)))
    }

    /// In the order of the text, which they cover without gaps.
    pub fn units(&self) -> impl Iterator<Item = UnitRef<'_>> {
        self.slots.iter().map(|placed| self.view(placed))
    }

    pub(crate) fn units_in(&self, units: Range<usize>) -> impl Iterator<Item = UnitRef<'_>> {
        let start = self.slots.offset(units.start);
        units.scan(start, move |next, index| {
            let slot = self.slots.get(index);
            Some(self.view((index, std::mem::replace(next, *next + slot.length), slot)))
        })
    }

    /// The units from the one that holds `offset` onward.
    pub fn units_from(&self, offset: usize) -> impl Iterator<Item = UnitRef<'_>> {
        let (offset, last) = (offset.min(self.len_bytes()), self.slots.len().saturating_sub(1));
        let is_above =
            move |&(index, start, slot): &Placed<'_>| start + slot.length <= offset && index < last;
        self.slots.reaching(offset).skip_while(is_above).map(|placed| self.view(placed))
    }

    pub fn unit_at(&self, offset: usize) -> Option<UnitRef<'_>> {
        self.units_from(offset).next()
    }

    pub fn uses_dialect(&self, name: &str) -> bool {
        self.symbols.dialects.contains_key(name)
    }

    /// The dialects that have ops in the document but are not loaded, sorted.
    pub fn unknown_dialects(&self) -> Vec<&Name> {
        let mut names: Vec<&Name> =
            self.symbols.dialects.keys().filter(|it| self.registry.dialect(it).is_none()).collect();
        names.sort();
        names
    }

    /// All that is known so far, with spans in the document, in the order of the text.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut all: Vec<Diagnostic> =
            self.slots.reporting().flat_map(|placed| self.view(placed).diagnostics()).collect();
        all.extend(self.module_findings.get().into_iter().flatten().cloned());
        all.extend(self.unknown_dialects().into_iter().filter_map(|name| self.dialect_hint(name)));
        all.sort_by_key(|diagnostic| diagnostic.span.start);
        all
    }

    fn dialect_hint(&self, dialect: &Name) -> Option<Diagnostic> {
        let unit = self.unit(*self.symbols.dialects.get(dialect)?);
        let span = unit.syntax().dialects.iter().find(|(name, _)| name == dialect)?.1?;
        let message = format!(
            "dialect '{dialect}' is not loaded, so its ops are not checked; \
             name its TableGen file in a [[dialect]] table of mlir-analyzer.toml"
        );
        Some(*Diagnostic::new(Severity::Hint, span.shifted(unit.start), message))
    }
}
