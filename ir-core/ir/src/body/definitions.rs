//! The types that a text spells out, for dialects whose types may be mentioned by name alone.

use crate::{Span, Type};
use rustc_hash::FxHashMap;

/// One place where a type is written in full.
#[derive(Clone, Debug)]
pub struct Definition {
    pub ty: Type,
    /// The token that identifies it.
    pub name: Span,
    /// Its parameters, with their angle brackets.
    pub span: Span,
}

/// Filled by a dialect's parser. It holds types that no op uses, too.
#[derive(Clone, Debug, Default)]
pub struct Definitions {
    all: Vec<Definition>,
    first: FxHashMap<Type, usize>,
    /// The text was a whole chunk, so a type that has no definition here has none at all.
    pub is_whole: bool,
}

impl Definitions {
    pub fn add(&mut self, definition: Definition) {
        self.first.entry(definition.ty.clone()).or_insert(self.all.len());
        self.all.push(definition);
    }

    /// The first definition of a type that equals `ty`.
    pub fn get(&self, ty: &Type) -> Option<&Definition> {
        self.first.get(ty).map(|&index| &self.all[index])
    }

    /// In the order in which they end in the text.
    pub fn iter(&self) -> impl Iterator<Item = &Definition> {
        self.all.iter()
    }
}
