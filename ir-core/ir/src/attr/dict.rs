//! Named attributes.

use super::Attr;
use crate::Name;

/// Attributes sorted by name, each name at most once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attrs(Vec<(Name, Attr)>);

/// Up to this many entries, comparing for equality beats a binary search.
const LINEAR_SEARCH_LIMIT: usize = 8;

impl Attrs {
    pub const fn new() -> Attrs {
        Attrs(Vec::new())
    }

    fn position(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(key, _)| key.as_str().cmp(name))
    }

    pub fn get(&self, name: &str) -> Option<&Attr> {
        if self.0.len() <= LINEAR_SEARCH_LIMIT {
            return self.0.iter().find(|(key, _)| key == name).map(|(_, value)| value);
        }
        self.position(name).ok().map(|at| &self.0[at].1)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn set(&mut self, name: impl Into<Name>, value: Attr) {
        let name = name.into();
        match self.position(&name) {
            Ok(at) => self.0[at].1 = value,
            Err(at) => {
                // Most ops have one attribute, and a vector's first growth is to four.
                if self.0.len() < 2 {
                    self.0.reserve_exact(1);
                }
                self.0.insert(at, (name, value));
            }
        }
    }

    /// These attributes and one more.
    pub fn with(mut self, name: impl Into<Name>, value: Attr) -> Attrs {
        self.set(name, value);
        self
    }

    pub fn remove(&mut self, name: &str) -> Option<Attr> {
        self.position(name).ok().map(|at| self.0.remove(at).1)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&Name, &Attr) -> bool) {
        self.0.retain(|(name, value)| keep(name, value));
    }

    pub fn iter(
        &self,
    ) -> impl DoubleEndedIterator<Item = (&Name, &Attr)> + ExactSizeIterator + Clone {
        self.0.iter().map(|(name, value)| (name, value))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Of entries with one name, the last stays.
impl<N: Into<Name>> Extend<(N, Attr)> for Attrs {
    fn extend<I: IntoIterator<Item = (N, Attr)>>(&mut self, entries: I) {
        self.0.extend(entries.into_iter().map(|(name, value)| (name.into(), value)));
        self.0.sort_by(|a, b| a.0.cmp(&b.0));
        self.0.dedup_by(|later, kept| {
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
        attrs.0.shrink_to_fit();
        attrs
    }
}

impl IntoIterator for Attrs {
    type Item = (Name, Attr);
    type IntoIter = std::vec::IntoIter<(Name, Attr)>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
