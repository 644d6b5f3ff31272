//! Where names and ops stand in the text: what navigation needs.

use super::Parser;
use crate::{BlockId, Name, OpId, SecondaryMap, Span, ValueId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Named {
    Value(ValueId),
    Block(BlockId),
    Symbol(Name),
    /// With its `#` or `!`.
    Alias(Name),
    /// A `%name` that nothing defines.
    Undefined,
}

#[derive(Clone, Debug)]
pub struct Occurrence {
    /// The name with its sigil, and without a result number.
    pub span: Span,
    pub named: Named,
    pub is_definition: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Index {
    /// In the order of the text. The definition of `%r:2` occurs once for each of its values.
    pub occurrences: Vec<Occurrence>,
    /// From each op's first result name to its last token. Implicit ops have none.
    pub extents: SecondaryMap<OpId, Span>,
    /// Each region, with its braces.
    pub regions: Vec<Span>,
}

impl Index {
    /// The name under a cursor.
    pub fn occurrence_at(&self, offset: u32) -> Option<&Occurrence> {
        let after = self.occurrences.partition_point(|found| found.span.start <= offset);
        let span = self.occurrences[..after].last()?.span;
        let first = self.occurrences.partition_point(|found| found.span.start < span.start);
        self.occurrences.get(first).filter(|_| span.touches(offset))
    }

    /// The innermost op whose text holds a cursor.
    pub fn op_at(&self, offset: u32) -> Option<OpId> {
        let holders = self.extents.iter().filter(|(_, extent)| extent.touches(offset));
        holders.max_by_key(|(_, extent)| extent.start).map(|(op, _)| op)
    }

    /// A name that a rule read twice, after backing up, counts once.
    pub(super) fn finish(&mut self) {
        self.occurrences.sort_by_key(|found| found.span.start);
        self.occurrences.dedup_by(|later, earlier| {
            let is_repeated = later.span == earlier.span && !earlier.is_definition;
            if is_repeated {
                std::mem::swap(later, earlier);
            }
            is_repeated
        });
    }
}

impl Parser<'_> {
    #[inline(always)]
    pub(super) fn record(&mut self, span: Span, named: Named, is_definition: bool) {
        if !matches!(named, Named::Value(_)) {
            self.depend_on_context();
        }
        if self.options.index || matches!(named, Named::Symbol(_)) {
            self.index.occurrences.push(Occurrence { span, named, is_definition });
        }
    }

    /// Records the use of an alias. The caller answers for what its meaning does to the line.
    #[inline]
    pub(super) fn record_alias(&mut self, span: Span) {
        if self.options.index {
            let named = Named::Alias(self.text_of(span).into());
            self.index.occurrences.push(Occurrence { span, named, is_definition: false });
        }
    }
}
