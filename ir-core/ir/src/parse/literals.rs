//! Knows types and attributes such as `memref<4xf32>` by their text, since IR spells a few again and again.

use super::Parser;
use super::line::MAX_BYTES;
use super::phrases::MAX_DEPTH;
use crate::{Attr, Checked, Type};
use std::cell::RefCell;
use std::hash::BuildHasher;
use std::thread::LocalKey;

const SLOTS: usize = 256;

type Cache<T> = RefCell<Vec<Option<(Box<[u8]>, T)>>>;

thread_local! {
    pub(super) static TYPES: Cache<Type> = RefCell::new(vec![None; SLOTS]);
    pub(super) static ATTRS: Cache<Attr> = RefCell::new(vec![None; SLOTS]);
}

/// The text up to the bracket that seems to close the first `<`. `None` if it names an alias, a symbol
/// or a dialect, whose meaning depends on more than the text.
fn bracketed(text: &[u8]) -> Option<&[u8]> {
    let mut depth = 0;
    for (at, &byte) in text.iter().enumerate().take(MAX_BYTES) {
        match byte {
            b'#' | b'!' | b'@' => return None,
            b'<' | b'>' if text.get(at + 1) == Some(&b'=') => {}
            b'<' => depth += 1,
            b'>' if text[..at].ends_with(b"-") => {}
            b'>' if depth <= 1 => return Some(&text[..=at]),
            b'>' => depth -= 1,
            _ => {}
        }
    }
    None
}

impl Parser<'_> {
    /// Reads `keyword<...>` by `rule`, which must not look past the closing bracket.
    pub(super) fn recalled_literal<T: Clone>(
        &mut self,
        cache: &'static LocalKey<Cache<T>>,
        rule: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        let start = self.span().start;
        let text = bracketed(&self.text.as_bytes()[start as usize..]);
        let Some(text) = text.filter(|_| self.depth < MAX_DEPTH) else { return rule(self) };
        let slot = rustc_hash::FxBuildHasher.hash_one(text) as usize % SLOTS;
        let end = start + text.len() as u32;
        let known = cache.with_borrow(|slots| {
            slots[slot].as_ref().filter(|known| *known.0 == *text).map(|known| known.1.clone())
        });
        if let Some(known) = known {
            self.reset_to(end);
            return Ok(known);
        }
        let scratch_uses = self.scratch.uses();
        let read = rule(self)?;
        if (self.previous_end, self.scratch.uses()) == (end, scratch_uses) {
            cache.with_borrow_mut(|slots| slots[slot] = Some((text.into(), read.clone())));
        }
        Ok(read)
    }
}
