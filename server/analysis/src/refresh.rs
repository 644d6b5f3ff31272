//! Brings a document's units up to date with its text: cut, parse, then verify, each only where needed.

use crate::Document;
use crate::outline::{AliasIndex, Structure, SymbolIndex};
use crate::slots::{Slot, Slots};
use crate::split::{UnitKind, keeps_shape, split};
use crate::unit::{Syntax, Unit};
use ir::{Cancel, FxHashMap, parallel};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// From this size on, the rope of a new document is built while its units are read.
const PARALLEL_BYTES: usize = 64 << 10;

/// The new text of each unit that has to be parsed.
type Texts<'t> = BTreeMap<usize, Cow<'t, str>>;

struct Refresh<'a> {
    document: Document,
    cancel: &'a Cancel,
    /// The cuts have changed, and with them the index of each unit.
    is_recut: bool,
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
            Some(texts) => refresh.parse(texts),
            None => {
                let whole = self.text.whole();
                let mut read_all = || {
                    let texts = refresh.recut(&whole);
                    refresh.parse(texts);
                };
                match whole.len() < PARALLEL_BYTES {
                    true => read_all(),
                    false => parallel::join(read_all, || self.rope()).0,
                }
            }
        }
        refresh.verify();
        let is_done = !cancel.is_cancelled();
        if is_done {
            self.text.rope_mut();
            *self = Document { text: self.text.clone(), ..refresh.document };
            self.edited.clear();
        }
        is_done
    }
}

impl Refresh<'_> {
    /// The edited units, if every cut stays where it is.
    fn texts_within_cuts(&self) -> Option<Texts<'static>> {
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
    fn recut<'t>(&mut self, text: &'t str) -> Texts<'t> {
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
                texts.insert(index, text[range.clone()].into());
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

    fn parse(&mut self, mut texts: Texts<'_>) {
        let has_new_aliases = self.parse_aliases(&mut texts);
        self.parse_ops(texts, has_new_aliases);
    }

    /// The unit parsed anew, if it has new text or an alias that it read has changed.
    fn reparse(
        &self,
        index: usize,
        text: Option<Cow<'_, str>>,
        aliases: &AliasIndex,
    ) -> Option<Arc<Syntax>> {
        let (slot, chunk) =
            (self.document.slots.get(index), self.document.structure.chunk_of(index));
        let source =
            |name: &str, may_come_later: bool| aliases.get(chunk, index, name, may_come_later);
        let old = &slot.unit.syntax;
        let is_in_view = text.is_some() && !self.is_recut;
        let text = text.or_else(|| (!old.is_current(&source)).then(|| old.text.as_str().into()))?;
        let (shape, registry) = (&slot.shape, &self.document.registry);
        Some(Arc::new(Syntax::new(text.into(), shape, &source, is_in_view, registry, self.cancel)))
    }

    fn install(&mut self, parsed: Vec<(usize, Arc<Syntax>)>) {
        let slots = &mut self.document.slots;
        self.has_new_symbols |=
            parsed.iter().any(|(index, new)| !new.shows_same(&slots.get(*index).unit.syntax));
        let keeps_links =
            |(index, new): &(usize, Arc<Syntax>)| new.links_like(&slots.get(*index).unit.syntax);
        if self.is_recut || self.has_new_symbols || !parsed.iter().all(keeps_links) {
            self.document.links = Arc::default();
        }
        self.parsed.extend(parsed.iter().map(|(index, _)| index));
        slots.set_units(
            parsed
                .into_iter()
                .map(|(index, syntax)| (index, Arc::new(Unit::unverified(syntax))))
                .collect(),
        );
    }

    /// Aliases build on each other, so they are read in order. Answers whether any has changed.
    fn parse_aliases(&mut self, texts: &mut Texts<'_>) -> bool {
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
            for definition in &new.as_ref().unwrap_or(old).parsed.aliases {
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

    fn parse_ops(&mut self, mut texts: Texts<'_>, has_new_aliases: bool) {
        let mut jobs: Vec<(usize, Option<Cow<'_, str>>)> = Vec::new();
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

    fn verify(&mut self) {
        if self.is_recut || self.has_new_symbols {
            self.document.symbols =
                Arc::new(SymbolIndex::of(&self.document.slots, &self.document.structure));
        }
        let document = &self.document;
        let candidates = match self.is_recut || self.has_new_symbols {
            true => (0..document.slots.len()).collect(),
            false => self.parsed.iter().copied().collect(),
        };
        let verify = |index: usize| {
            let (old, reader) = (&document.slots.get(index).unit, document.reader(index));
            let is_stale = self.parsed.contains(&index) || !reader.confirms(&old.reads);
            let verified = || Unit::verified(old.syntax.clone(), reader, self.cancel);
            is_stale.then(|| (index, Arc::new(verified())))
        };
        let units = parallel::map(candidates, verify).into_iter().flatten().collect();
        self.document.slots.set_units(units);
    }
}
