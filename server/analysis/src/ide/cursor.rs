//! What lies at an offset.

use super::sketch::{Sketch, line_end, line_start};
use crate::{Document, UnitRef};
use ir::parse::{Lexer, Tok, Token};
use ir::spec::OpSpec;
use ir::{OpRef, Span};

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub unit: UnitRef<'a>,
    /// Counts from the unit's start, as do all spans that a cursor gives.
    pub at: u32,
}

/// The op being typed, which need not parse.
pub(super) struct Statement<'a> {
    pub spec: Option<&'static OpSpec>,
    /// The tokens between the op's name and the cursor.
    pub before: Vec<Token>,
    /// The text from the cursor to the op's end.
    pub after: &'a str,
    pub start: u32,
}

impl<'a> Cursor<'a> {
    pub fn new(document: &'a Document, offset: usize) -> Option<Cursor<'a>> {
        let unit = document.unit_at(offset)?;
        Some(Cursor {
            unit,
            at: unit.text().floor_char_boundary(offset.saturating_sub(unit.start)) as u32,
        })
    }

    pub fn text(self, span: Span) -> &'a str {
        self.unit.text().get(span.range()).unwrap_or_default()
    }

    pub fn placed(self, span: Span) -> Span {
        span.shifted(self.unit.start)
    }

    pub fn line(self) -> Span {
        let (text, at) = (self.unit.text(), self.at as usize);
        Span::new(line_start(text, at), line_end(text, at))
    }

    /// The tokens of the line, up to the word that the cursor touches. Empty if it touches none.
    pub fn tokens_to_word(self) -> Vec<Token> {
        let mut tokens: Vec<Token> = tokens(self.unit.text(), self.line())
            .take_while(|token| token.span.start <= self.at)
            .collect();
        tokens.pop_if(|last| !last.kind.spelling().is_empty());
        if !tokens.last().is_some_and(|last| last.span.touches(self.at)) {
            tokens.clear();
        }
        tokens
    }

    pub fn op(self) -> Option<OpRef<'a>> {
        Some(self.unit.body().op(self.unit.names().op_at(self.at)?))
    }

    /// The ops with a region that holds the cursor, innermost first.
    pub fn holders(self) -> impl Iterator<Item = OpRef<'a>> {
        let regions = self.unit.names().regions.iter();
        let region =
            regions.filter(|it| it.start < self.at && self.at <= it.end).max_by_key(|it| it.start);
        let holder = region.and_then(|region| Cursor { at: region.start, ..self }.op());
        std::iter::successors(holder, |op| op.parent())
    }

    /// The dialect whose ops need no prefix here.
    pub fn default_dialect(self) -> &'a str {
        self.holders()
            .next()
            .map_or("builtin", |op| declaration(op).map_or("", |spec| &spec.default_dialect))
    }

    /// `None` where an op's name, or nothing yet, is being typed.
    pub fn statement(self) -> Option<Statement<'a>> {
        let text = self.unit.text();
        let sketch = Sketch::of(text);
        let line = self.line().start;
        let mut around = sketch.ancestry(sketch.op_before(self.at)?);
        let index = around.find(|&op| sketch.ops[op].span.end > line)?;
        let op = &sketch.ops[index];
        let is_inside = |region: &super::sketch::Region| {
            region.span.start < self.at && self.at < region.span.end
        };
        let is_in_region =
            sketch.regions.iter().any(|region| region.op == index && is_inside(region));
        let is_alias = text[op.span.range()].starts_with(['#', '!']);
        let name = op.name.or(is_alias.then_some(Span { end: op.span.start, ..op.span }));
        let name = name.filter(|name| name.end < self.at && !is_in_region)?;
        let (written, registry) =
            (self.text(name).trim_matches('"'), self.unit.document.registry());
        let spec =
            registry.op(written).or_else(|| registry.dialect(self.default_dialect())?.op(written));
        let before = tokens(text, Span { start: name.end, end: self.at }).collect();
        let after = self.text(Span { start: self.at, end: op.span.end.max(self.at) });
        Some(Statement { spec, before, after, start: op.span.start })
    }
}

impl Statement<'_> {
    /// How many operands are complete before the cursor at `at`.
    pub fn operands_before(&self, at: u32) -> usize {
        self.before.iter().filter(|token| token.kind == Tok::Percent && token.span.end < at).count()
    }
}

pub(super) fn tokens(text: &str, span: Span) -> Lexer<'_> {
    Lexer::starting_at(&text[..text.floor_char_boundary(span.end as usize)], span.start as usize)
}

/// The op's declaration, even if its text is broken.
pub(super) fn declaration(op: OpRef<'_>) -> Option<&'static OpSpec> {
    op.foreign().map_or(Some(op.spec), |foreign| foreign.declared)
}

/// The op's whole text. An implicit op has none.
pub(super) fn extent(unit: UnitRef<'_>, op: OpRef<'_>) -> Option<Span> {
    // An outline of the document should not need the full index of each unit.
    let of_symbol = unit.tree().parsed.index.extents.get(op.id);
    of_symbol.or_else(|| unit.names().extents.get(op.id)).copied()
}
