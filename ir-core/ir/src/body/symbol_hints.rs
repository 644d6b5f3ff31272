//! Finds a symbol in a body that may be changing, where [`crate::Symbols`] cannot be kept.

use super::{Body, OpId, OpRef};
use crate::{FxHashMap, Name};
use std::sync::{Mutex, PoisonError};

/// Where each symbol of a table was when it was last searched. A hint is checked before it is believed.
#[derive(Debug, Default)]
pub(super) struct SymbolHints(Mutex<FxHashMap<(OpId, Name), OpId>>);

impl Clone for SymbolHints {
    fn clone(&self) -> SymbolHints {
        SymbolHints::default()
    }
}

impl Body {
    /// The op called `name` directly inside `table`, whose names must be unique. Only a miss takes a search.
    pub fn symbol_in(&self, table: OpId, name: &str) -> Option<OpRef<'_>> {
        let mut hints = self.symbol_hints.0.lock().unwrap_or_else(PoisonError::into_inner);
        let hinted = hints.get(&(table, name.into())).filter(|&&op| self.is_live(op));
        let is_wanted = |op: &OpRef<'_>| {
            op.symbol_name() == Some(name) && op.parent().is_some_and(|parent| parent.id == table)
        };
        hinted.map(|&op| self.op(op)).filter(is_wanted).or_else(|| {
            let children = || self.children(table).map(|op| self.op(op));
            let found = children().find(is_wanted)?;
            hints.extend(
                children().filter_map(|op| Some(((table, op.symbol_name()?.into()), op.id))),
            );
            Some(found)
        })
    }
}
