//! The first reading of a large document. Fresh memory costs about as much as parsing does, so each unit is
//! verified as soon as those above it are parsed, and its IR makes room for that of the next.

use super::{Refresh, Texts};
use crate::outline::{SymbolIndex, SymbolReader, Syntaxes};
use crate::syntax::Syntax;
use crate::tree::Tree;
use crate::unit::Unit;
use ir::parallel;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

/// A longer unit keeps its IR, since the user would notice it being parsed again.
const MAX_LENT_BYTES: usize = 64 << 10;

/// What the threads share.
struct Reading<'a> {
    refresh: &'a Refresh<'a>,
    /// Taken in the order of the text.
    waiting: Mutex<<Texts as IntoIterator>::IntoIter>,
    parsed: Vec<OnceLock<Arc<Syntax>>>,
    /// The symbols of this many units, from the first on.
    indexed: RwLock<(usize, SymbolIndex)>,
}

impl Refresh<'_> {
    /// The units that did not find a symbol among the earlier ones are verified again at the end.
    pub(super) fn read_first(&mut self, text: &Arc<String>) {
        let mut texts = self.recut(text, true);
        self.parse_aliases(&mut texts);
        let long = texts.extract_if(.., |_, text| text.len() > MAX_LENT_BYTES).collect();
        self.parse_ops(long, false);
        let parsed = self.document.slots.iter().map(|(index, _, slot)| {
            if texts.contains_key(&index) {
                OnceLock::new()
            } else {
                slot.unit.syntax.clone().into()
            }
        });
        let parsed = parsed.collect();
        self.parsed.extend(texts.keys());
        let reading = Reading {
            refresh: self,
            waiting: Mutex::new(texts.into_iter()),
            parsed,
            indexed: RwLock::new((0, SymbolIndex::empty(&self.document.structure))),
        };
        let shares = parallel::together(|| reading.take_part());
        reading.extend_index();
        let (_, symbols) = reading.indexed.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.document.symbols = symbols.into();
        let mut units = Vec::new();
        for (index, unit, is_verified) in shares.into_iter().flatten() {
            if is_verified && !unit.reads.missed_a_symbol() {
                self.parsed.remove(&index);
            }
            units.push((index, unit));
        }
        units.sort_by_key(|(index, _)| *index);
        self.document.slots.set_units(units);
        self.verify(self.parsed.iter().copied().collect());
    }
}

impl Syntaxes for Reading<'_> {
    fn syntax(&self, unit: usize) -> &Syntax {
        self.parsed[unit].get().expect("only parsed units are indexed")
    }
}

impl Reading<'_> {
    /// The units that this thread has read, and whether each is verified.
    fn take_part(&self) -> Vec<(usize, Arc<Unit>, bool)> {
        let (mut units, mut lent) = (Vec::new(), VecDeque::new());
        while let Some((index, syntax, tree)) = self.parse_next() {
            match tree {
                Some(tree) => lent.push_back((index, syntax, tree)),
                None => units.push((index, Unit::unverified(syntax).into(), false)),
            }
            let indexed = self.extend_index();
            while let Some((index, syntax, tree)) = lent.pop_front_if(|unit| unit.0 < indexed) {
                units.push((index, self.verify(index, syntax, tree).into(), true));
            }
        }
        for (index, syntax, tree) in lent {
            syntax.tree.get_or_init(|| tree);
            units.push((index, Unit::unverified(syntax).into(), false));
        }
        units
    }

    fn parse_next(&self) -> Option<(usize, Arc<Syntax>, Option<Box<Tree>>)> {
        let Refresh { document, cancel, .. } = self.refresh;
        let next = self.waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
        let (index, text) = next.filter(|_| !cancel.is_cancelled())?;
        let mut syntax = self.refresh.reparse(index, Some(text), &document.aliases)?;
        let tree = syntax.lend_tree();
        Some((index, self.parsed[index].get_or_init(|| syntax.into()).clone(), tree))
    }

    /// Goes up to the first unit that is not parsed yet, and gives its index.
    fn extend_index(&self) -> usize {
        let (count, symbols) = &mut *self.indexed.write().unwrap_or_else(PoisonError::into_inner);
        while let Some(syntax) = self.parsed.get(*count).and_then(OnceLock::get) {
            symbols.add(*count, syntax, &self.refresh.document.structure);
            *count += 1;
        }
        *count
    }

    fn verify(&self, index: usize, syntax: Arc<Syntax>, tree: Box<Tree>) -> Unit {
        let Refresh { document, cancel, .. } = self.refresh;
        let indexed = self.indexed.read().unwrap_or_else(PoisonError::into_inner);
        let reader = SymbolReader::new(self, &document.structure, &indexed.1, index);
        let unit = Unit::verified(syntax, &tree, reader, &document.registry, cancel);
        drop(indexed);
        if unit.reads.missed_a_symbol() {
            unit.syntax.tree.get_or_init(|| tree);
        }
        unit
    }
}
