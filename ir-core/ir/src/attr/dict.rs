//! Named attributes.

use super::Attr;
use crate::{Name, SmallVec};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Most ops have one attribute.
type Entries = SmallVec<[(Name, Attr); 1]>;

/// Attributes sorted by name, each name at most once. Clones share them until one is changed.
#[derive(Clone, Default)]
pub struct Attrs(Option<Arc<Entries>>);

/// Up to this many entries, comparing for equality beats a binary search.
const LINEAR_SEARCH_LIMIT: usize = 8;

impl Attrs {
    pub const fn new() -> Attrs {
        Attrs(None)
    }

    #[inline]
    fn entries(&self) -> &[(Name, Attr)] {
        self.0.as_deref().map_or(&[], |entries| entries)
    }

    fn entries_mut(&mut self) -> &mut Entries {
        Arc::make_mut(self.0.get_or_insert_default())
    }

    fn position(&self, name: &str) -> Result<usize, usize> {
        self.entries().binary_search_by(|(key, _)| key.as_str().cmp(name))
    }

    #[inline]
    pub fn get(&self, name: &str) -> Option<&Attr> {
        let entries = self.entries();
        if entries.len() <= LINEAR_SEARCH_LIMIT {
            return entries.iter().find(|(key, _)| key == name).map(|(_, value)| value);
        }
        self.position(name).ok().map(|at| &entries[at].1)
    }

    #[inline]
    pub fn contains(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn set(&mut self, name: impl Into<Name>, value: Attr) {
        self.set_entry(name.into(), value);
    }

    fn set_entry(&mut self, name: Name, value: Attr) {
        if self.0.is_none() {
            self.0 = Some(Arc::new(Entries::from_buf([(name, value)])));
            return;
        }
        match self.position(&name) {
            Ok(at) => self.entries_mut()[at].1 = value,
            Err(at) => {
                let entries = self.entries_mut();
                if entries.len() == 1 {
                    entries.reserve_exact(3);
                }
                entries.insert(at, (name, value));
            }
        }
    }

    /// These attributes and one more.
    pub fn with(mut self, name: impl Into<Name>, value: Attr) -> Attrs {
        self.set(name, value);
        self
    }

    pub fn remove(&mut self, name: &str) -> Option<Attr> {
        self.position(name).ok().map(|at| self.entries_mut().remove(at).1)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&Name, &Attr) -> bool) {
        if !self.is_empty() {
            self.entries_mut().retain(|(name, value)| keep(name, value));
        }
    }

    #[inline]
    pub fn iter(
        &self,
    ) -> impl DoubleEndedIterator<Item = (&Name, &Attr)> + ExactSizeIterator + Clone {
        self.entries().iter().map(|(name, value)| (name, value))
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.entries().len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.entries().is_empty()
    }
}

impl PartialEq for Attrs {
    fn eq(&self, other: &Attrs) -> bool {
        std::ptr::eq(self.entries(), other.entries()) || self.entries() == other.entries()
    }
}

impl Eq for Attrs {}

impl Hash for Attrs {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.entries().hash(state);
    }
}

impl std::fmt::Debug for Attrs {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}

/// Of entries with one name, the last stays.
impl<N: Into<Name>> Extend<(N, Attr)> for Attrs {
    fn extend<I: IntoIterator<Item = (N, Attr)>>(&mut self, added: I) {
        let mut added = added.into_iter().map(|(name, value)| (name.into(), value)).peekable();
        if added.peek().is_none() {
            return;
        }
        let entries = self.entries_mut();
        entries.reserve_exact(added.size_hint().0);
        entries.extend(added);
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|later, kept| {
            let is_repeat = later.0 == kept.0;
            if is_repeat {
                std::mem::swap(later, kept);
            }
            is_repeat
        });
    }
}

impl<N: Into<Name>> FromIterator<(N, Attr)> for Attrs {
    fn from_iter<I: IntoIterator<Item = (N, Attr)>>(entries: I) -> Attrs {
        let mut attrs = Attrs::new();
        attrs.extend(entries);
        attrs
    }
}

impl IntoIterator for Attrs {
    type Item = (Name, Attr);
    type IntoIter = smallvec::IntoIter<[(Name, Attr); 1]>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.map(Arc::unwrap_or_clone).unwrap_or_default().into_iter()
    }
}
