//! Source locations, as written in `loc(...)`.

use super::Attr;
use super::node::Digest;
use crate::Name;

/// A location. Those nested in it are location attributes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    Unknown,
    /// `"file":line:column to end_line:end_column`; a point ends where it starts.
    File { file: Name, line: u32, column: u32, end_line: u32, end_column: u32 },
    Named { name: Name, child: Option<Attr> },
    CallSite { callee: Attr, caller: Attr },
    Fused { parts: Vec<Attr>, metadata: Option<Attr> },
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
