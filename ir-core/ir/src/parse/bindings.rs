//! The value names that are in scope: a hash table whose entries leave in the reverse of their order.

use super::lexer::word_at;
use crate::{Span, ValueId};

/// A name with its result number. Most names fit `head`, and so compare as one number.
#[derive(Clone, Copy, Eq)]
pub(super) struct Key<'a> {
    head: u64,
    tail: &'a [u8],
    pub number: u32,
}

impl<'a> Key<'a> {
    #[inline]
    pub fn new(text: &'a str, span: Span, number: u32) -> Key<'a> {
        let (bytes, name) = (text.as_bytes(), span.range());
        let tail = bytes.get(name.start + 8..name.end).unwrap_or_default();
        Key { head: word_at(bytes, name.start, name.len()), tail, number }
    }

    /// Its upper bits are well mixed.
    #[inline]
    fn scrambled(&self) -> u64 {
        let start = mix(u64::from(self.number), self.head);
        if self.tail.is_empty() {
            return mix(start, 0);
        }
        let starts = (0..self.tail.len()).step_by(8);
        mix(starts.fold(start, |hash, at| mix(hash, word_at(self.tail, at, 8))), 0)
    }
}

/// One step of a quick hash.
#[inline]
pub(super) fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl PartialEq for Key<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (self.head, self.number, self.tail.len()) == (other.head, other.number, other.tail.len())
            && (self.tail.is_empty() || self.tail == other.tail)
    }
}

impl std::hash::Hash for Key<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(self.scrambled());
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Binding {
    pub value: ValueId,
    pub span: Span,
    /// An unparsed header may have declared the name anew, so its type proves nothing.
    pub is_doubtful: bool,
}

struct Entry<'a> {
    key: Key<'a>,
    binding: Binding,
    /// The entry that was first in the bucket before this one.
    older: u32,
    hash: u32,
}

const NONE: u32 = u32::MAX;
const FIRST_BUCKETS: usize = 256;

#[derive(Default)]
pub(super) struct Bindings<'a> {
    entries: Vec<Entry<'a>>,
    /// The newest entry of each. Their number is zero or a power of two.
    buckets: Vec<u32>,
}

impl<'a> Bindings<'a> {
    #[inline]
    fn bucket(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.buckets.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    pub fn get(&self, key: Key<'_>) -> Option<Binding> {
        let bucket = self.bucket((key.scrambled() >> 32) as u32);
        let mut entry = self.entries.get(*self.buckets.get(bucket)? as usize)?;
        while entry.key != key {
            entry = self.entries.get(entry.older as usize)?;
        }
        Some(entry.binding)
    }

    /// Hides any earlier binding of the name.
    #[inline(always)]
    pub fn push(&mut self, key: Key<'a>, binding: Binding) {
        if self.entries.len() * 2 >= self.buckets.len() {
            self.grow();
        }
        let hash = (key.scrambled() >> 32) as u32;
        let bucket = self.bucket(hash);
        let older = std::mem::replace(&mut self.buckets[bucket], self.entries.len() as u32);
        self.entries.push(Entry { key, binding, older, hash });
    }

    #[cold]
    fn grow(&mut self) {
        self.buckets = vec![NONE; FIRST_BUCKETS.max(self.buckets.len() * 2)];
        self.entries.reserve(self.buckets.len() / 2 - self.entries.len());
        for at in 0..self.entries.len() {
            let bucket = self.bucket(self.entries[at].hash);
            self.entries[at].older = std::mem::replace(&mut self.buckets[bucket], at as u32);
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Forgets all but the first `length` bindings, which brings back those that they hid.
    pub fn truncate(&mut self, length: usize) {
        for entry in self.entries[length..].iter().rev() {
            let bucket = self.bucket(entry.hash);
            self.buckets[bucket] = entry.older;
        }
        self.entries.truncate(length);
    }
}
