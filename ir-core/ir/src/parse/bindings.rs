//! The value names that are in scope: a hash table whose entries leave in the reverse of their order.

use super::window::{SALTS, WIDTH, Window, mix};
use crate::body::{NameHint, Padded};
use crate::{Span, ValueId};
use std::hash::BuildHasher;

/// A name without its `%`, and its result number. Most names fit `head`, and so compare in one step.
#[derive(Clone, Copy, Eq)]
pub(super) struct Key<'a> {
    head: Window,
    /// The whole name, if `head` cannot hold it.
    long: Option<&'a str>,
    pub number: u32,
}

impl<'a> Key<'a> {
    #[inline(always)]
    pub fn new(text: &'a str, span: Span, number: u32) -> Key<'a> {
        let name = span.start as usize + 1..span.end as usize;
        let head = Window::at(text.as_bytes(), name.start).first(name.len());
        Key { head, long: if name.len() > WIDTH { text.get(name) } else { None }, number }
    }

    #[inline(always)]
    pub fn name(&self) -> NameHint {
        match self.long {
            None => NameHint::Short(Padded(self.head.bytes())),
            Some(name) => NameHint::Long(name.into()),
        }
    }

    #[inline(always)]
    fn scrambled(&self) -> u64 {
        let [low, high] = self.head.words();
        let high = if let Some(name) = self.long { hash_of_long(name) } else { high };
        mix(mix(low ^ SALTS[0], high ^ SALTS[1]) ^ u64::from(self.number), SALTS[0])
    }
}

#[inline(never)]
fn hash_of_long(name: &str) -> u64 {
    rustc_hash::FxBuildHasher.hash_one(name)
}

impl PartialEq for Key<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (self.head, self.number, self.long) == (other.head, other.number, other.long)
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
    #[inline(always)]
    fn bucket(&self, hash: u32) -> usize {
        hash as usize & self.buckets.len().wrapping_sub(1)
    }

    #[inline(always)]
    pub fn get(&self, key: Key<'_>) -> Option<Binding> {
        let bucket = self.bucket(key.scrambled() as u32);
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
        let hash = key.scrambled() as u32;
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
