//! The first reading of a large document. Fresh memory costs about as much as parsing does, so units are
//! verified a few at a time, and their IR makes room for that of the next.

use super::Refresh;
use crate::outline::{SymbolIndex, SymbolReader};
use crate::syntax::Syntax;
use crate::text::Excerpt;
use crate::tree::Tree;
use crate::unit::Unit;
use ir::parallel;
use std::sync::Arc;

/// Of text, for each thread.
const WAVE_BYTES: usize = 128 << 10;
/// A longer unit keeps its IR, since the user would notice it being parsed again.
const MAX_LENT_BYTES: usize = 64 << 10;

impl Refresh<'_> {
    /// Leaves the units that did not find a symbol among the earlier ones to [`Self::verify`].
    pub(super) fn read_in_waves(&mut self, text: &Arc<String>) {
        let mut texts = self.recut(text, true);
        self.parse_aliases(&mut texts);
        let long = texts.extract_if(.., |_, text| text.len() > MAX_LENT_BYTES).collect();
        self.parse_ops(long, false);
        let (mut symbols, mut indexed) = (SymbolIndex::empty(&self.document.structure), 0);
        let mut texts = texts.into_iter().peekable();
        while texts.peek().is_some() && !self.cancel.is_cancelled() {
            let mut room = WAVE_BYTES * parallel::threads();
            let mut fits = |(_, text): &(usize, Excerpt)| {
                room.checked_sub(text.len()).map(|rest| room = rest).is_some()
            };
            let trees = self.parse_wave(std::iter::from_fn(|| texts.next_if(&mut fits)).collect());
            let end = texts.peek().map_or(self.document.slots.len(), |(next, _)| *next);
            for unit in std::mem::replace(&mut indexed, end)..end {
                symbols.add(
                    unit,
                    &self.document.slots.get(unit).unit.syntax,
                    &self.document.structure,
                );
            }
            self.verify_wave(trees, &symbols);
        }
    }

    fn parse_wave(&mut self, texts: Vec<(usize, Excerpt)>) -> Vec<(usize, Box<Tree>)> {
        let parse = |(index, text)| {
            let mut syntax: Syntax = self.reparse(index, Some(text), &self.document.aliases)?;
            let tree = syntax.lend_tree().map(|tree| (index, tree));
            Some(((index, syntax), tree))
        };
        let (parsed, trees): (_, Vec<_>) =
            parallel::map(texts, parse).into_iter().flatten().unzip();
        self.install(parsed);
        trees.into_iter().flatten().collect()
    }

    fn verify_wave(&mut self, trees: Vec<(usize, Box<Tree>)>, symbols: &SymbolIndex) {
        let document = &self.document;
        let verify = |(index, tree): (usize, Box<Tree>)| {
            let syntax = &document.slots.get(index).unit.syntax;
            let reader = SymbolReader::new(&document.slots, &document.structure, symbols, index);
            let unit =
                Unit::verified(syntax.clone(), &tree, reader, &document.registry, self.cancel);
            if unit.reads.missed_a_symbol() {
                syntax.tree.get_or_init(|| tree);
            }
            (index, Arc::new(unit))
        };
        let units = parallel::map(trees, verify);
        for (index, _) in &units {
            self.parsed.remove(index);
        }
        self.document.slots.set_units(units);
    }
}
