//! Source locations, as written in `loc(...)`.

use super::Attr;
use super::node::Digest;
use crate::Name;

/// A location. Those nested in it are location attributes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    Unknown,
    /// `"file":line:column to end_line:end_column`; a point ends where it starts.
    File {
        file: Name,
        line: u32,
        column: u32,
        end_line: u32,
        end_column: u32,
    },
    Named {
        name: Name,
        child: Option<Attr>,
    },
    CallSite {
        callee: Attr,
        caller: Attr,
    },
    Fused {
        parts: Vec<Attr>,
        metadata: Option<Attr>,
    },
}

impl Location {
    pub fn point(file: impl Into<Name>, line: u32, column: u32) -> Location {
        Location::File { file: file.into(), line, column, end_line: line, end_column: column }
    }

    pub(super) fn digest(&self, digest: &mut Digest) {
        digest.data(&std::mem::discriminant(self));
        match self {
            Location::Unknown => {}
            Location::File { file, line, column, end_line, end_column } => {
                digest.bulk(&(file, line, column, end_line, end_column), file.len());
            }
            Location::Named { name, child } => {
                digest.bulk(name, name.len());
                digest.optional(child.as_ref());
            }
            Location::CallSite { callee, caller } => {
                digest.attr(callee);
                digest.attr(caller);
            }
            Location::Fused { parts, metadata } => {
                digest.attrs(parts);
                digest.optional(metadata.as_ref());
            }
        }
    }
}

impl Attr {
    /// The fusion of locations, without repeats, unknown parts or needless nesting.
    pub fn fused_location(locations: Vec<Attr>, metadata: Option<Attr>) -> Attr {
        let mut parts = indexmap::IndexSet::new();
        for location in locations {
            match location.as_location() {
                Some(Location::Fused { parts: inner, metadata: theirs }) if *theirs == metadata => {
                    parts.extend(inner.iter().cloned());
                }
                Some(Location::Unknown) => {}
                _ => parts.extend([location]),
            }
        }
        if parts.is_empty() {
            parts.insert(Attr::location(Location::Unknown));
        }
        match (parts.len(), &metadata) {
            (1, None) => parts[0].clone(),
            _ => Attr::location(Location::Fused { parts: parts.into_iter().collect(), metadata }),
        }
    }
}
