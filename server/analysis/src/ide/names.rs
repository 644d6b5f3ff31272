//! What a name means, and where else it is written.

use super::cursor::{Cursor, declaration, extent, tokens};
use crate::{Document, UnitRef};
use ir::parse::{Lexer, Named, Occurrence, Tok, Token, symbol_of};
use ir::{BlockId, Name, OpId, OpRef, Place, SecondaryMap, Span, Symbols, ValueId};
use std::cell::OnceCell;

/// Something that has a name. Its unit is the one that defines it.
#[derive(Clone, Copy)]
pub(super) enum Entity<'a> {
    Value(UnitRef<'a>, ValueId),
    Block(UnitRef<'a>, BlockId),
    Symbol(UnitRef<'a>, OpId),
    Alias(UnitRef<'a>, &'a ir::parse::AliasDefinition),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reference {
    pub span: Span,
    pub is_definition: bool,
}

pub fn definition(document: &Document, offset: usize) -> Option<Place> {
    let cursor = Cursor::new(document, offset)?;
    let imported = || {
        let (path, line) = declaration(cursor.op().filter(|op| op.span().touches(cursor.at))?)?
            .docs
            .source
            .as_ref()?;
        Some(Place::File { path: path.as_str().into(), line: *line, column: 1 })
    };
    let own = Entity::at(cursor).and_then(|(_, entity)| entity.definition());
    own.map(Place::Span).or_else(|| cursor.unit.advised_definition(offset)).or_else(imported)
}

/// In the order of the text, the definition among them.
pub fn references(document: &Document, offset: usize) -> Vec<Reference> {
    let entity = Cursor::new(document, offset).and_then(Entity::at);
    entity.map(|(_, entity)| entity.references()).unwrap_or_default()
}

impl<'a> Entity<'a> {
    /// The name under the cursor, with its span in the document.
    pub fn at(cursor: Cursor<'a>) -> Option<(Span, Entity<'a>)> {
        let unit = cursor.unit;
        let mut line = cursor.tokens_to_word();
        // The number in `%r#1` belongs to the name.
        if matches!(line[..], [.., name, number] if name.kind == Tok::Percent && name.span.end == number.span.start)
        {
            line.pop();
        }
        let token = *line.last()?;
        let entity = match token.kind {
            Tok::Percent | Tok::Caret => {
                match unit.names().occurrence_at(token.span.start)?.named {
                    Named::Value(value) if unit.body().is_live_value(value) => {
                        Entity::Value(unit, value)
                    }
                    Named::Block(block) if unit.body().is_live_block(block) => {
                        Entity::Block(unit, block)
                    }
                    _ => return None,
                }
            }
            Tok::At => Resolver::new(unit).resolve(&line)?,
            Tok::Hash | Tok::Bang => {
                let (definer, alias) = unit.resolve_alias(cursor.text(token.span))?;
                Entity::Alias(definer, alias)
            }
            Tok::String => {
                let op = cursor.op().filter(|&op| symbol_span(unit, op) == Some(token.span))?;
                Entity::Symbol(unit, op.id)
            }
            _ => return None,
        };
        Some((cursor.placed(token.span), entity))
    }

    pub fn unit(self) -> UnitRef<'a> {
        let (Entity::Value(unit, _)
        | Entity::Block(unit, _)
        | Entity::Symbol(unit, _)
        | Entity::Alias(unit, _)) = self;
        unit
    }

    pub fn definition(self) -> Option<Span> {
        let local = match self {
            Entity::Value(unit, value) => defining(unit, &Named::Value(value)),
            Entity::Block(unit, block) => defining(unit, &Named::Block(block)),
            Entity::Symbol(unit, op) => symbol_span(unit, unit.body().op(op)),
            Entity::Alias(_, alias) => Some(alias.name_span),
        };
        Some(local?.shifted(self.unit().start))
    }

    pub fn references(self) -> Vec<Reference> {
        let definition = self.definition();
        let mut spans: Vec<Span> = match self {
            Entity::Value(unit, value) => {
                let group = group_of(unit, value);
                mentions(
                    unit,
                    |named| matches!(named, Named::Value(other) if group.contains_key(*other)),
                )
            }
            Entity::Block(unit, block) => mentions(unit, |named| *named == Named::Block(block)),
            Entity::Symbol(unit, op) => symbol_mentions(unit, op),
            Entity::Alias(definer, alias) => alias_mentions(definer, &alias.name),
        };
        spans.extend(definition);
        spans.sort();
        spans.dedup();
        spans
            .into_iter()
            .map(|span| Reference { span, is_definition: Some(span) == definition })
            .collect()
    }
}

/// The occurrences that start inside `span`.
pub(super) fn occurrences_in(unit: UnitRef<'_>, span: Span) -> &[Occurrence] {
    let all = &unit.names().occurrences;
    let first = all.partition_point(|found| found.span.start < span.start);
    &all[first..all.partition_point(|found| found.span.start < span.end).max(first)]
}

/// Each value that has a name, with the span of its definition, in the order of the text.
pub(super) fn defined_values<'a>(
    unit: UnitRef<'a>,
    occurrences: &'a [Occurrence],
) -> impl DoubleEndedIterator<Item = (ValueId, Span)> + 'a {
    occurrences.iter().filter_map(move |found| match found.named {
        Named::Value(value) if found.is_definition && unit.body().is_live_value(value) => {
            Some((value, found.span))
        }
        _ => None,
    })
}

pub(super) fn defining(unit: UnitRef<'_>, named: &Named) -> Option<Span> {
    let found =
        unit.names().occurrences.iter().find(|found| found.is_definition && found.named == *named);
    found.map(|found| found.span)
}

/// The values that share a name, as those of `%r:2` do.
fn group_of(unit: UnitRef<'_>, value: ValueId) -> SecondaryMap<ValueId, ()> {
    let written = occurrences_in(unit, defining(unit, &Named::Value(value)).unwrap_or_default());
    defined_values(unit, written)
        .map(|(member, _)| member)
        .chain([value])
        .map(|member| (member, ()))
        .collect()
}

fn mentions(unit: UnitRef<'_>, wanted: impl Fn(&Named) -> bool) -> Vec<Span> {
    let found = unit.names().occurrences.iter().filter(|found| wanted(&found.named));
    found.map(|found| found.span.shifted(unit.start)).collect()
}

/// The `@name` that an op defines, or in generic form the string after `sym_name =`.
pub(super) fn symbol_span(unit: UnitRef<'_>, op: OpRef<'_>) -> Option<Span> {
    let (name, text) = (op.symbol_name()?, unit.text());
    let is_generic = text.get(op.span().range())?.starts_with('"');
    let mut recent = ["", ""];
    let mut own = tokens(text, Span { start: op.span().end, end: extent(unit, op)?.end });
    let found = own.find(|token| {
        let spelling = &text[token.span.range()];
        let is_name = recent == ["sym_name", "="] || (token.kind == Tok::At && !is_generic);
        recent = [recent[1], spelling];
        is_name && symbol_of(spelling) == name
    });
    found.map(|token| token.span)
}

/// Tokens are searched, not the parser's index, to reach into attributes of unknown dialects too.
fn alias_mentions(definer: UnitRef<'_>, name: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    for unit in definer.chunk_units().filter(|unit| unit.text().contains(name)) {
        let text = unit.text();
        let is_mention = |span: &Span| {
            &text[span.range()] == name && !text[span.end as usize..].starts_with('<')
        };
        spans.extend(
            Lexer::new(text)
                .map(|token| token.span)
                .filter(is_mention)
                .map(|span| span.shifted(unit.start)),
        );
    }
    spans
}

fn symbol_mentions(definer: UnitRef<'_>, op: OpId) -> Vec<Span> {
    let Some(name) = definer.body().op(op).symbol_name() else { return Vec::new() };
    let may_mention =
        |unit: &UnitRef<'_>| unit.text().contains(name) || unit.text().contains("@\"");
    let mut spans = Vec::new();
    for unit in definer.chunk_units().filter(may_mention) {
        let whole = Span::new(0, unit.text().len());
        for_each_symbol(unit, whole, &|written| written == name, &mut |span, found| {
            if matches!(found, Some((holder, id)) if holder.index == definer.index && id == op) {
                spans.push(span.shifted(unit.start));
            }
        });
    }
    spans
}

/// Visits each `@name` in `span` that `wanted` selects, with its definition.
pub(super) fn for_each_symbol<'a>(
    unit: UnitRef<'a>,
    span: Span,
    wanted: &dyn Fn(&str) -> bool,
    visit: &mut dyn FnMut(Span, Option<(UnitRef<'a>, OpId)>),
) {
    let (resolver, mut path) = (Resolver::new(unit), Vec::new());
    for token in tokens(unit.text(), span) {
        match token.kind {
            Tok::At | Tok::Colon => path.push(token),
            _ => path.clear(),
        }
        if token.kind == Tok::At && wanted(&symbol_of(&unit.text()[token.span.range()])) {
            visit(token.span, resolver.find(&path));
        }
    }
}

/// Resolves the symbol references of one unit.
struct Resolver<'a> {
    unit: UnitRef<'a>,
    symbols: Symbols<'a>,
    ops_by_start: OnceCell<Vec<(u32, OpId)>>,
}

impl<'a> Resolver<'a> {
    fn new(unit: UnitRef<'a>) -> Resolver<'a> {
        Resolver { unit, symbols: Symbols::new(unit.body(), None), ops_by_start: OnceCell::new() }
    }

    fn resolve(&self, tokens: &[Token]) -> Option<Entity<'a>> {
        self.find(tokens).map(|(unit, op)| Entity::Symbol(unit, op))
    }

    /// The definition of the `@a::@b` that `tokens` end in.
    fn find(&self, mut tokens: &[Token]) -> Option<(UnitRef<'a>, OpId)> {
        let (offset, mut path) = (tokens.last()?.span.start, Vec::<Name>::new());
        while let [rest @ .., last] = tokens
            && last.kind == Tok::At
        {
            path.push(symbol_of(&self.unit.text()[last.span.range()]));
            tokens = match rest {
                [outer @ .., first, second] if [first.kind, second.kind] == [Tok::Colon; 2] => {
                    outer
                }
                _ => &[],
            };
        }
        path.reverse();
        let inside = |table: OpRef<'_>| {
            path.iter().try_fold(table.id, |at, name| self.symbols.child(at, name))
        };
        let local = self.op_at(offset).and_then(|op| op.ancestors().find_map(inside));
        local.map(|op| (self.unit, op)).or_else(|| self.unit.resolve_symbol(&path))
    }

    fn op_at(&self, offset: u32) -> Option<OpRef<'a>> {
        let (unit, body) = (self.unit, self.unit.body());
        let ops = self.ops_by_start.get_or_init(|| {
            let live = unit.names().extents.iter().filter(|(op, _)| body.is_live(*op));
            let mut ops: Vec<(u32, OpId)> = live.map(|(op, extent)| (extent.start, op)).collect();
            ops.sort();
            ops
        });
        let last = body.op(ops[..ops.partition_point(|(start, _)| *start <= offset)].last()?.1);
        let holds = |op: &OpRef<'_>| extent(unit, *op).is_some_and(|extent| extent.touches(offset));
        std::iter::once(last).chain(last.ancestors()).find(holds)
    }
}
