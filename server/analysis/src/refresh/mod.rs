//! Brings a document's units up to date with its text: cut, parse, then verify, each only where needed.

mod first_reading;

use crate::Document;
use crate::outline::{AliasIndex, Structure, SymbolIndex};
use crate::slots::{Slot, Slots};
use crate::split::{UnitKind, keeps_shape, split};
use crate::syntax::Syntax;
use crate::text::Excerpt;
use crate::unit::Unit;
use ir::{Cancel, FxHashMap, parallel};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// From this size on, a document that is read whole keeps the IR of a unit only once it is asked for.
const LARGE_BYTES: usize = 256 << 10;

/// The new text of each unit that has to be parsed.
type Texts = BTreeMap<usize, Excerpt>;

struct Refresh<'a> {
    document: Document,
    cancel: &'a Cancel,
    /// The cuts have changed, and with them the index of each unit.
    is_recut: bool,
    /// The units that were parsed, and not verified since.
    parsed: BTreeSet<usize>,
    /// Some unit shows its neighbours something new.
    has_new_symbols: bool,
}

impl Document {
    /// Parses and verifies what has changed. If that is cancelled, it answers false and changes nothing.
    /// The thread needs a stack of [`ir::limits::STACK_BYTES`].
    pub fn refresh(&mut self, cancel: &Cancel) -> bool {
        if self.is_fresh() {
            return true;
        }
        let mut refresh = Refresh {
            document: self.clone(),
            cancel,
            is_recut: false,
            parsed: BTreeSet::new(),
            has_new_symbols: false,
        };
        match refresh.texts_within_cuts() {
            Some(texts) => refresh.update(texts),
            None => {
                let (whole, is_given) = self.text.whole();
                let is_large_and_new = whole.len() >= LARGE_BYTES && self.slots.len() == 0;
                if is_large_and_new {
                    refresh.read_first(&whole);
                } else {
                    let texts = refresh.recut(&whole, is_given);
                    refresh.update(texts);
                }
            }
        }
        let is_done = !cancel.is_cancelled();
        if is_done {
            *self = refresh.document;
            self.edited.clear();
        }
        is_done
    }
}

impl Refresh<'_> {
    /// The edited units, if every cut stays where it is.
    fn texts_within_cuts(&self) -> Option<Texts> {
        let Document { slots, edited, .. } = &self.document;
        let last = slots.len().checked_sub(1)?;
        let within = |&index: &usize| {
            let (start, slot) = (slots.offset(index), slots.get(index));
            let text = self.document.text(start..start + slot.length);
            keeps_shape(&text, &slot.shape, index == 0, index == last)
                .then_some((index, text.into()))
        };
        edited.iter().map(within).collect()
    }

    /// Cuts the whole text anew, and keeps each unit whose text and role are as they were.
    /// Without `shares_text` new units get copies, so that a few do not keep all of it alive.
    fn recut(&mut self, text: &Arc<String>, shares_text: bool) -> Texts {
        let document = &mut self.document;
        let kept = document.slots.iter().filter(|(index, ..)| !document.edited.contains(index));
        let old: FxHashMap<(usize, usize), &Slot> =
            kept.map(|(_, start, slot)| ((start, slot.length), slot)).collect();
        let (segments, placeholder) =
            (split(text), Arc::new(Unit::unverified(Arc::new(Syntax::empty()))));
        let (mut slots, mut texts) = (Vec::with_capacity(segments.len()), Texts::new());
        for (index, segment) in segments.iter().enumerate() {
            let range =
                segment.offset..segments.get(index + 1).map_or(text.len(), |next| next.offset);
            let shape = segment.shape;
            let role =
                |shape: &crate::split::Shape| (shape.kind, shape.is_generic, shape.is_unclosed);
            let same = old
                .get(&(range.start, range.len()))
                .filter(|slot| role(&slot.shape) == role(&shape));
            if same.is_none() {
                let shared = Excerpt { whole: text.clone(), range: range.clone() };
                texts.insert(index, if shares_text { shared } else { shared.to_string().into() });
            }
            slots.push(Slot {
                length: range.len(),
                shape,
                unit: same.map_or(&placeholder, |slot| &slot.unit).clone(),
            });
        }
        document.slots = Slots::new(&slots);
        document.structure = Arc::new(Structure::of(&document.slots));
        self.is_recut = true;
        texts
    }

    fn update(&mut self, mut texts: Texts) {
        let has_new_aliases = self.parse_aliases(&mut texts);
        self.parse_ops(texts, has_new_aliases);
        let Document { slots, structure, .. } = &self.document;
        if self.is_recut || self.has_new_symbols {
            self.document.symbols = Arc::new(SymbolIndex::of(slots, structure));
            self.verify((0..self.document.slots.len()).collect());
        } else {
            self.verify(self.parsed.iter().copied().collect());
        }
    }

    /// The unit parsed anew, if it has new text or an alias that it read has changed.
    fn reparse(&self, index: usize, text: Option<Excerpt>, aliases: &AliasIndex) -> Option<Syntax> {
        let (slot, chunk) =
            (self.document.slots.get(index), self.document.structure.chunk_of(index));
        let source =
            |name: &str, may_come_later: bool| aliases.get(chunk, index, name, may_come_later);
        let old = &slot.unit.syntax;
        let is_in_view = text.is_some() && !self.is_recut;
        let text = text.or_else(|| (!old.is_current(&source)).then(|| old.text.clone()))?;
        let (shape, registry) = (&slot.shape, &self.document.registry);
        Some(Syntax::new(text, shape, &source, is_in_view, registry, self.cancel))
    }

    fn install(&mut self, parsed: Vec<(usize, Syntax)>) {
        let slots = &mut self.document.slots;
        self.has_new_symbols |=
            parsed.iter().any(|(index, new)| !new.shows_same(&slots.get(*index).unit.syntax));
        let keeps_links =
            |(index, new): &(usize, Syntax)| new.links_like(&slots.get(*index).unit.syntax);
        if self.is_recut || self.has_new_symbols || !parsed.iter().all(keeps_links) {
            self.document.links = Arc::default();
        }
        self.parsed.extend(parsed.iter().map(|(index, _)| index));
        slots.set_units(
            parsed
                .into_iter()
                .map(|(index, syntax)| (index, Arc::new(Unit::unverified(syntax.into()))))
                .collect(),
        );
    }

    /// Aliases build on each other, so they are read in order. Answers whether any has changed.
    fn parse_aliases(&mut self, texts: &mut Texts) -> bool {
        let Document { slots, structure, .. } = &self.document;
        let is_alias = |index: usize| slots.get(index).shape.kind == UnitKind::Aliases;
        if !self.is_recut && !texts.keys().any(|&index| is_alias(index)) {
            return false;
        }
        let mut aliases = AliasIndex(vec![FxHashMap::default(); structure.chunks.len()]);
        let (mut parsed, mut has_changed) = (Vec::new(), self.is_recut);
        for index in (0..slots.len()).filter(|&index| is_alias(index)) {
            let old = &slots.get(index).unit.syntax;
            let new = self.reparse(index, texts.remove(&index), &aliases);
            for definition in new.as_ref().unwrap_or(old).aliases() {
                let entry = aliases.0[structure.chunk_of(index)].entry(definition.name.clone());
                entry.or_insert_with(|| (index, definition.value.clone()));
            }
            has_changed |= new.as_ref().is_some_and(|new| !new.defines_same_aliases(old));
            parsed.extend(new.map(|new| (index, new)));
        }
        self.document.aliases = Arc::new(aliases);
        self.install(parsed);
        has_changed
    }

    fn parse_ops(&mut self, mut texts: Texts, has_new_aliases: bool) {
        let mut jobs: Vec<(usize, Option<Excerpt>)> = Vec::new();
        if has_new_aliases {
            for (index, _, slot) in
                self.document.slots.iter().filter(|(.., slot)| slot.shape.kind != UnitKind::Aliases)
            {
                let text = texts.remove(&index);
                if text.is_some() || !slot.unit.syntax.alias_reads.is_empty() {
                    jobs.push((index, text));
                }
            }
        }
        jobs.extend(texts.into_iter().map(|(index, text)| (index, Some(text))));
        let parse =
            |(index, text)| Some((index, self.reparse(index, text, &self.document.aliases)?));
        let parsed = parallel::map(jobs, parse).into_iter().flatten().collect();
        self.install(parsed);
    }

    /// Of the `candidates`, verifies those that were parsed, or would now find other symbols.
    fn verify(&mut self, candidates: Vec<usize>) {
        let document = &self.document;
        let verify = |index: usize| {
            let (slot, reader) = (document.slots.get(index), document.reader(index));
            let old = &slot.unit;
            let is_stale = self.parsed.contains(&index) || !reader.confirms(&old.reads);
            is_stale.then(|| {
                let (syntax, tree) =
                    (old.syntax.clone(), old.syntax.tree(&slot.shape, &document.registry));
                (
                    index,
                    Unit::verified(syntax, tree, reader, &document.registry, self.cancel).into(),
                )
            })
        };
        let units = parallel::map(candidates, verify).into_iter().flatten().collect();
        self.document.slots.set_units(units);
    }
}
