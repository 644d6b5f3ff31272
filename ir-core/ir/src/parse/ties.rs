//! What ties a recalled line to its document: the aliases that it uses, and the spellings that it shows.

use super::{Alias, Parser};
use crate::{Attr, Name, Span};

struct AliasUse {
    name: Name,
    /// Stands for the alias's value, which a cache should not keep alive.
    contents: [u64; 2],
    /// Names of values differ in length, so `offset` counts from the end of the last one before it.
    values_before: usize,
    offset: u32,
}

#[derive(Default)]
pub(super) struct Ties {
    aliases: Vec<AliasUse>,
    spellings: Vec<(&'static str, Attr)>,
}

impl Ties {
    pub fn is_empty(&self) -> bool {
        self.aliases.is_empty() && self.spellings.is_empty()
    }
}

impl Parser<'_> {
    /// Records a choice between spellings in [`crate::Body::spellings`]. The first for a key stays.
    pub fn note_spelling(&mut self, key: &'static str, choice: Attr) {
        self.keep_first_spelling(key, &choice);
        if self.line.may_be_kept() {
            self.line.ties.spellings.push((key, choice));
        }
    }

    fn keep_first_spelling(&mut self, key: &'static str, choice: &Attr) {
        if !self.body.spellings.contains(key) {
            self.body.spellings.set(key, choice.clone());
        }
    }

    /// The rules have found that the name at `span` means `alias`.
    pub(super) fn tie_to_alias(&mut self, span: Span, alias: &Alias) {
        let Some(contents) = alias.contents().filter(|_| self.line.may_be_kept()) else {
            return self.depend_on_context();
        };
        let values_before = self.line.spans().partition_point(|value| value.end <= span.start);
        let offset = span.start - self.line.end_of_values(values_before);
        let name = self.text_of(span).into();
        self.line.ties.aliases.push(AliasUse { name, contents, values_before, offset });
    }

    /// If each alias means here what it meant before, does to the document what the rules would.
    #[inline(never)]
    pub(super) fn renew(&mut self, ties: &Ties) -> bool {
        let meaning = |name| self.find_alias(name, false)?.contents();
        if !ties.aliases.iter().all(|used| meaning(&used.name) == Some(used.contents)) {
            return false;
        }
        for used in &ties.aliases {
            let start = (self.line.end_of_values(used.values_before) + used.offset) as usize;
            self.record_alias(Span::new(start, start + used.name.len()));
        }
        for (key, choice) in &ties.spellings {
            self.keep_first_spelling(key, choice);
        }
        true
    }
}
