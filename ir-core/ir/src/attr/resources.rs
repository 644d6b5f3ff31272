//! The contents of a file's `{-# ... #-}` trailer.

use super::{Attr, AttrKind, Dense};
use crate::Name;
use indexmap::IndexMap;
use std::sync::Arc;

/// Entries by key. Each value is kept as it was written: `true`, `false` or a quoted string.
pub(crate) type Group = IndexMap<Name, Arc<str>>;

/// Resources, grouped by the dialect or the tool that owns them.
#[derive(Clone, Debug, Default)]
pub struct Resources {
    pub(crate) dialects: IndexMap<Name, Group>,
    pub(crate) external: IndexMap<Name, Group>,
}

impl Resources {
    pub fn is_empty(&self) -> bool {
        self.dialects.is_empty() && self.external.is_empty()
    }

    pub fn merge(&mut self, other: &Resources) {
        for (ours, theirs) in
            [(&mut self.dialects, &other.dialects), (&mut self.external, &other.external)]
        {
            for (owner, group) in theirs {
                ours.entry(owner.clone()).or_default().extend(group.clone());
            }
        }
    }

    /// The elements of a `dense<...>`, `sparse<...>` or `dense_resource<...>`, if they are at hand.
    pub fn elements(&self, attr: &Attr) -> Option<Dense> {
        match attr.kind() {
            AttrKind::DenseResource { ty, key } => Dense::from_bytes(ty.clone(), self.blob(key)?),
            _ => attr.densified().as_ref().unwrap_or(attr).as_dense().cloned(),
        }
    }

    /// The data behind `dense_resource<key>`, without the four bytes that state its alignment.
    pub fn blob(&self, key: &str) -> Option<Vec<u8>> {
        let mut bytes = decode_hex_string(self.dialects.get("builtin")?.get(key)?)?;
        bytes.drain(..bytes.len().min(4));
        Some(bytes)
    }
}

const NOT_HEX: u8 = 0xFF;

static HEX_VALUES: [u8; 256] = {
    let mut values = [NOT_HEX; 256];
    let mut byte = 0;
    while byte < 128 {
        if let Some(value) = (byte as u8 as char).to_digit(16) {
            values[byte] = value as u8;
        }
        byte += 1;
    }
    values
};

/// The bytes of a literal such as `"0x01FF"`, given with its quotes.
pub(crate) fn decode_hex_string(literal: &str) -> Option<Vec<u8>> {
    let digits = literal.strip_prefix("\"0x")?.strip_suffix('"')?.as_bytes();
    let (pairs, []) = digits.as_chunks::<2>() else { return None };
    let mut all_values = 0;
    let decode = |&[high, low]: &[u8; 2]| {
        let (high, low) = (HEX_VALUES[usize::from(high)], HEX_VALUES[usize::from(low)]);
        all_values |= high | low;
        high << 4 | low
    };
    let bytes = pairs.iter().map(decode).collect();
    (all_values != NOT_HEX).then_some(bytes)
}
