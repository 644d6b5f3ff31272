//! Tells whether two printed functions are the same but for names that the printer chose.

use std::collections::HashMap;
use std::hash::Hash;

use ir::parse::Tok;
use siphasher::sip128::{Hasher128, SipHasher13};

use super::{Chunk, Item, Role, tokens};

impl Chunk<'_> {
    /// For each unit, by its path.
    pub fn fingerprints(&self) -> HashMap<String, u128> {
        // Aliases come first among the items, each after those that it uses.
        let mut aliases: HashMap<&str, u128> = HashMap::new();
        for item in self.items.iter().filter(|item| item.role == Role::Definition) {
            if let Some(name) = item.name.as_deref().filter(|name| name.starts_with(['#', '!'])) {
                aliases.insert(name, self.fingerprint(item, 1, &aliases));
            }
        }
        self.units()
            .map(|unit| (self.path(unit), self.fingerprint(&self.items[unit], 0, &aliases)))
            .collect()
    }

    fn fingerprint(&self, item: &Item, skipped: usize, aliases: &HashMap<&str, u128>) -> u128 {
        let mut hasher = SipHasher13::new();
        let mut numbers: HashMap<&str, usize> = HashMap::new();
        let mut previous = ["", ""];
        for token in
            item.parts.iter().flat_map(|part| tokens(self.document, part.range())).skip(skipped)
        {
            let text = &self.document[token.span.range()];
            if matches!(token.kind, Tok::Percent | Tok::Caret) || previous == ["distinct", "["] {
                let next = numbers.len();
                numbers.entry(text).or_insert(next).hash(&mut hasher);
            } else if let Some(value) = aliases.get(text) {
                value.hash(&mut hasher);
            } else {
                text.hash(&mut hasher);
            }
            previous = [previous[1], text];
        }
        hasher.finish128().as_u128()
    }
}
