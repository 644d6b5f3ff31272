//! What the editor draws over the text: colours, omitted types, and code that does nothing.

use super::cursor::{extent, tokens};
use super::names::{defined_values, occurrences_in};
use super::{Edit, elided};
use crate::{Document, UnitRef};
use ir::dominance::DomTree;
use ir::parse::{Alias, Lexer, Named, Tok};
use ir::{Def, Diagnostic, OpRef, SecondaryMap, Severity, Span, Trait, Type};

/// Of an op that is longer, only the end is searched for types.
const MAX_SEARCHED_BYTES: u32 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum HighlightKind {
    Op,
    Result,
    Argument,
    Block,
    Symbol,
    Attribute,
    Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Highlight {
    pub span: Span,
    pub kind: HighlightKind,
    pub is_definition: bool,
    pub is_constant: bool,
}

/// The units that `span` reaches, each with its own part of the span.
pub(super) fn units_in(
    document: &Document,
    span: Span,
) -> impl Iterator<Item = (UnitRef<'_>, Span)> {
    let units = document
        .units_from(span.start as usize)
        .take_while(move |unit| unit.start <= span.end as usize);
    units.map(move |unit| {
        let local = |offset: u32| (offset as usize).saturating_sub(unit.start);
        (unit, Span::new(local(span.start), local(span.end)))
    })
}

/// The names in `span`, in order.
pub fn highlights(document: &Document, span: Span) -> Vec<Highlight> {
    let mut all = Vec::new();
    for (unit, span) in units_in(document, span) {
        let (body, first) = (unit.body(), all.len());
        let mut add = |span: Span, kind, is_definition, is_constant| {
            if span.start < span.end {
                all.push(Highlight {
                    span: span.shifted(unit.start),
                    kind,
                    is_definition,
                    is_constant,
                });
            }
        };
        for found in occurrences_in(unit, span) {
            let (kind, is_constant) = match &found.named {
                Named::Value(value) if body.is_live_value(*value) => match body.defining_op(*value)
                {
                    Some(op) => (HighlightKind::Result, op.has(Trait::Constant)),
                    None => (HighlightKind::Argument, false),
                },
                Named::Block(_) => (HighlightKind::Block, false),
                Named::Symbol(_) => (HighlightKind::Symbol, false),
                Named::Alias(name) if name.starts_with('!') => (HighlightKind::Type, false),
                Named::Alias(_) => (HighlightKind::Attribute, false),
                _ => continue,
            };
            add(found.span, kind, found.is_definition, is_constant);
        }
        for op in unit.names().extents.keys().filter(|&op| body.is_live(op)).map(|op| body.op(op)) {
            if (span.start..span.end).contains(&op.span().start) && !op.name().is_empty() {
                add(op.span(), HighlightKind::Op, false, false);
            }
        }
        all[first..].sort();
    }
    all.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    all
}

/// The types of the values defined in `span` that the text does not spell. Each stands at its span's end.
pub fn inlay_hints(document: &Document, span: Span) -> Vec<Edit> {
    let mut hints = Vec::new();
    for (unit, span) in units_in(document, span) {
        let body = unit.body();
        for group in occurrences_in(unit, span).chunk_by(|a, b| a.span == b.span) {
            let mut values = defined_values(unit, group);
            // A group such as `%r:2` has no place for a hint.
            let (Some((value, name)), None) = (values.next(), values.next()) else { continue };
            let ty = body.ty(value);
            let is_written = match body.def(value) {
                _ if ty.is_unknown() => true,
                Def::Result(op, _) => mentions_type(unit, body.op(op), ty),
                _ => {
                    Lexer::starting_at(unit.text(), name.end as usize).next_token().kind
                        == Tok::Colon
                }
            };
            if !is_written {
                hints.push((name.shifted(unit.start), format!(": {}", elided(&ty.to_string()))));
            }
        }
    }
    hints
}

/// Whether the op's own text spells `ty` whole, not as the element of another type.
fn mentions_type(unit: UnitRef<'_>, op: OpRef<'_>, ty: &Type) -> bool {
    let Some(whole) = extent(unit, op) else { return true };
    let text = unit.text();
    let own =
        Span { start: op.span().end.max(whole.end.saturating_sub(MAX_SEARCHED_BYTES)), ..whole };
    let parts = match op.regions() {
        [] => vec![own],
        _ => {
            let rest = text.get(op.span().end as usize..whole.end as usize).unwrap_or_default();
            let head = rest.find("{\n").or(rest.find("{\r")).unwrap_or(rest.len());
            let tail = rest.rfind('\n').unwrap_or(rest.len());
            [Span::new(0, head), Span::new(tail, rest.len())]
                .map(|it| it.shifted(op.span().end as usize))
                .into()
        }
    };
    parts.into_iter().any(|part| !spellings(unit, part, ty).is_empty())
}

/// Where `span` spells `ty` whole, or names it by an alias.
pub(super) fn spellings(unit: UnitRef<'_>, span: Span, ty: &Type) -> Vec<Span> {
    let (text, printed) = (unit.text(), ty.to_string());
    let is_same = |written: Span| {
        let written = &text[written.range()];
        let stem = |name: &'_ str| name.split('<').next().map(str::to_owned);
        let is_alias = || matches!(unit.resolve_alias(written), Some((_, it)) if matches!(&it.value, Alias::Type(own) if own == ty));
        let parses_alike = || {
            ir::parse::parse_type(written, unit.document.registry())
                .map_or(true, |parsed| parsed == *ty)
        };
        written == printed
            || (written.starts_with('!') && is_alias())
            || (written.ends_with('>') && stem(written) == stem(&printed) && parses_alike())
    };
    let (mut found, mut depth, mut head) = (Vec::new(), 0, Span::default());
    for token in tokens(text, span) {
        match token.kind {
            Tok::Less => depth += 1,
            Tok::Greater if depth > 0 => {
                depth -= 1;
                found.extend(
                    Some(head.to(token.span)).filter(|&whole| depth == 0 && is_same(whole)),
                );
            }
            _ if depth == 0 => {
                head = token.span;
                found.extend(
                    Some(head).filter(|&word| {
                        matches!(token.kind, Tok::Bare | Tok::Bang) && is_same(word)
                    }),
                );
            }
            _ => {}
        }
    }
    found
}

/// Hints on the unit's unused values and unreachable blocks. A unit with an error gets none, since a
/// use may be what is being typed.
pub fn unneeded(unit: UnitRef<'_>) -> Vec<Diagnostic> {
    if unit.has_errors() {
        return Vec::new();
    }
    let hints = unit.slot.unit.unneeded.get_or_init(|| find_unneeded(unit));
    let placed =
        |hint: &Diagnostic| Diagnostic { span: hint.span.shifted(unit.start), ..hint.clone() };
    hints.iter().map(placed).collect()
}

fn find_unneeded(unit: UnitRef<'_>) -> Vec<Diagnostic> {
    let (body, occurrences) = (unit.body(), &unit.names().occurrences);
    let mut hints = Vec::new();
    let mut hint =
        |span: Span, message: String| hints.push(*Diagnostic::new(Severity::Hint, span, message));
    let mut trees = SecondaryMap::new();
    for group in
        occurrences.chunk_by(|a, b| a.span == b.span).filter(|group| group[0].is_definition)
    {
        let (span, name) = (group[0].span, &unit.text()[group[0].span.range()]);
        match group[0].named {
            Named::Value(value) if body.is_live_value(value) && !name.starts_with("%_") => {
                let holder = body.defining_block(value).and_then(|block| body.block_parent(block));
                // What an unknown op declares may be a port or a label, which needs no use.
                let is_understood = body
                    .defining_op(value)
                    .or(holder.map(|op| body.op(op)))
                    .is_some_and(|op| !op.is_unparsed());
                if is_understood
                    && defined_values(unit, group).all(|(member, _)| !body.is_used(member))
                {
                    hint(span, format!("'{name}' is never used"));
                }
            }
            Named::Block(block) if body.is_live_block(block) => {
                let Some(region) = body.block_region(block) else { continue };
                let is_understood =
                    body.region_parent(region).is_some_and(|op| !body.op(op).has(Trait::Unknown));
                let Some(tree) = trees.entry(region).filter(|_| is_understood) else { continue };
                if !tree.or_insert_with(|| DomTree::new(body, region)).is_reachable(block) {
                    let last = body.last_op(block).and_then(|op| extent(unit, body.op(op)));
                    hint(span.to(last.unwrap_or(span)), format!("'{name}' is never reached"));
                }
            }
            _ => {}
        }
    }
    hints
}
