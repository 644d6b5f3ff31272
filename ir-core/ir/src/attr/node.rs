//! The shared node behind a type or attribute.
//!
//! A node's fingerprint is made from its own data and its children's fingerprints, so equal values
//! need not be one allocation, and no global table has to be locked or swept.

use super::{Attr, Instance};
use crate::types::Type;
use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_128;

const CACHE_SLOTS: usize = 4096;
/// Larger nodes bypass the cache, which would keep them alive.
const MAX_CACHED_SIZE: u32 = 256;

/// This many bytes of a string or constant weigh as much as a node.
const ITEMS_PER_WEIGHT: u64 = 64;

pub(crate) struct Node<K> {
    pub(crate) summary: Summary,
    pub(crate) kind: K,
}

impl<K> PartialEq for Node<K> {
    #[inline]
    fn eq(&self, other: &Node<K>) -> bool {
        self.summary.fingerprint == other.summary.fingerprint
    }
}

impl<K> Eq for Node<K> {}

impl<K> Hash for Node<K> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.summary.fingerprint[0]);
    }
}

pub(crate) struct Summary {
    pub(crate) fingerprint: [u64; 2],
    /// Differs from `fingerprint` only in covering the bodies of nominal instances.
    pub(crate) contents: [u64; 2],
    pub(crate) weight: u64,
    pub(super) size: u32,
    pub(crate) depth: u16,
    pub(crate) has_opaque: bool,
}

impl Summary {
    pub(crate) fn wide_fingerprint(&self) -> u128 {
        u128::from(self.fingerprint[1]) << 64 | u128::from(self.fingerprint[0])
    }
}

/// Gathers bytes and hashes them at once, which for so few is much faster than a stream.
struct WideHasher {
    buffer: [u8; WideHasher::ROOM],
    length: usize,
}

impl Default for WideHasher {
    #[inline]
    fn default() -> WideHasher {
        WideHasher { buffer: [0; WideHasher::ROOM], length: 0 }
    }
}

impl WideHasher {
    const ROOM: usize = 128;

    #[inline]
    fn words(&self) -> [u64; 2] {
        let hash = xxh3_128(&self.buffer[..self.length]);
        [hash as u64, (hash >> 64) as u64]
    }

    /// Lets two hashes stand for what was gathered and for the bytes that do not fit.
    #[cold]
    fn condense(&mut self, bytes: &[u8]) {
        let hashes = [&self.buffer[..self.length], bytes].map(|part| xxh3_128(part).to_le_bytes());
        self.length = 0;
        self.write(b"<hashes>");
        self.write(hashes.as_flattened());
    }
}

impl Hasher for WideHasher {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        match self.buffer.get_mut(self.length..self.length + bytes.len()) {
            Some(room) => {
                room.copy_from_slice(bytes);
                self.length += bytes.len();
            }
            None => self.condense(bytes),
        }
    }

    fn finish(&self) -> u64 {
        self.words()[0]
    }
}

/// Collects the [`Summary`] of a node.
pub(crate) struct Digest {
    identity: WideHasher,
    /// Fed only by what `identity` leaves out.
    bodies: Option<Box<WideHasher>>,
    children: u64,
    /// Whether the node is printed by a name, however much it holds.
    is_named: bool,
    summary: Summary,
}

impl Digest {
    #[inline]
    pub(crate) fn new<K>(family: u8, kind: &K) -> Digest {
        let mut identity = WideHasher::default();
        (family, std::mem::discriminant(kind)).hash(&mut identity);
        let summary = Summary {
            fingerprint: [0; 2],
            contents: [0; 2],
            weight: 1,
            size: 1,
            depth: 1,
            has_opaque: false,
        };
        Digest { identity, bodies: None, children: 0, is_named: false, summary }
    }

    #[inline]
    pub(crate) fn data(&mut self, data: &impl Hash) {
        data.hash(&mut self.identity);
    }

    /// Adds data that holds `len` items.
    pub(crate) fn bulk(&mut self, data: &impl Hash, len: usize) {
        self.data(data);
        self.summary.weight = self.summary.weight.saturating_add(len as u64 / ITEMS_PER_WEIGHT);
        self.summary.size = self.summary.size.saturating_add(len.try_into().unwrap_or(u32::MAX));
    }

    pub(crate) fn mark_opaque(&mut self) {
        self.summary.has_opaque = true;
    }

    #[inline]
    fn child(&mut self, child: &Summary, identifies: bool) {
        if identifies {
            self.identity.write_u64(child.fingerprint[0]);
            self.identity.write_u64(child.fingerprint[1]);
        }
        if !identifies || child.contents != child.fingerprint {
            (self.children, child.contents).hash(self.bodies.get_or_insert_default());
        }
        self.children += 1;
        let summary = &mut self.summary;
        summary.weight = summary.weight.saturating_add(child.weight);
        summary.size = summary.size.saturating_add(child.size);
        summary.depth = summary.depth.max(child.depth.saturating_add(1));
        summary.has_opaque |= child.has_opaque;
    }

    pub(crate) fn ty(&mut self, ty: &Type) {
        self.child(ty.summary(), true);
    }

    pub(crate) fn types(&mut self, types: &[Type]) {
        self.data(&types.len());
        types.iter().for_each(|ty| self.ty(ty));
    }

    pub(crate) fn attr(&mut self, attr: &Attr) {
        self.child(attr.summary(), true);
    }

    pub(crate) fn attrs(&mut self, attrs: &[Attr]) {
        self.data(&attrs.len());
        attrs.iter().for_each(|attr| self.attr(attr));
    }

    pub(crate) fn optional(&mut self, attr: Option<&Attr>) {
        self.data(&attr.is_some());
        attr.into_iter().for_each(|attr| self.attr(attr));
    }

    pub(crate) fn instance(&mut self, instance: &Instance) {
        let identifying = instance.identifying_params().len();
        self.data(&(instance.name(), identifying));
        for (position, param) in instance.params.iter().enumerate() {
            self.child(param.summary(), position < identifying);
        }
        self.is_named = instance.def.hooks.alias.is_some() || identifying < instance.params.len();
    }

    #[inline]
    pub(crate) fn finish(&mut self) -> Summary {
        let fingerprint = self.identity.words();
        let contents = self.bodies.take().map_or(fingerprint, |mut bodies| {
            fingerprint.hash(&mut bodies);
            bodies.words()
        });
        let weight = if self.is_named { 1 } else { self.summary.weight };
        Summary { fingerprint, contents, weight, ..self.summary }
    }
}

/// A direct-mapped cache that lets equal small nodes share one allocation.
pub(crate) struct Cache<K>(RefCell<Vec<Option<Arc<Node<K>>>>>);

impl<K> Cache<K> {
    pub(crate) fn new() -> Cache<K> {
        Cache(RefCell::new(vec![None; CACHE_SLOTS]))
    }

    pub(crate) fn share(&self, kind: K, summary: Summary) -> Arc<Node<K>> {
        if summary.size > MAX_CACHED_SIZE {
            return Arc::new(Node { summary, kind });
        }
        let mut slots = self.0.borrow_mut();
        match &mut slots[summary.contents[0] as usize % CACHE_SLOTS] {
            Some(node) if node.summary.contents == summary.contents => node.clone(),
            slot => slot.insert(Arc::new(Node { summary, kind })).clone(),
        }
    }
}
