//! Renames a value, a block, a symbol or an alias, unless the new name would clash.

use super::Edit;
use super::cursor::{Cursor, extent};
use super::names::{Entity, defined_values};
use crate::{Document, UnitRef};
use ir::parse::{Lexer, Named, Tok, is_bare_identifier, symbol_of};
use ir::{Def, Span, Symbols, ValueId};

const NO_NAME: &str = "there is no value, block, symbol or alias to rename here";

fn target(document: &Document, offset: usize) -> Result<(Span, Entity<'_>), String> {
    Cursor::new(document, offset).and_then(Entity::at).ok_or_else(|| NO_NAME.into())
}

/// The name that a rename at `offset` would change.
pub fn rename_target(document: &Document, offset: usize) -> Result<Span, String> {
    Ok(target(document, offset)?.0)
}

/// `new` may be given with its sigil or without.
pub fn rename(document: &Document, offset: usize, new: &str) -> Result<Vec<Edit>, String> {
    let (span, entity) = target(document, offset)?;
    let (sigil, kind, what) = match entity {
        Entity::Value(..) => ('%', Tok::Percent, "a value"),
        Entity::Block(..) => ('^', Tok::Caret, "a block"),
        Entity::Symbol(..) => ('@', Tok::At, "a symbol"),
        Entity::Alias(_, alias) if alias.name.starts_with('#') => ('#', Tok::Hash, "an alias"),
        Entity::Alias(..) => ('!', Tok::Bang, "an alias"),
    };
    let bare = new.trim().strip_prefix(sigil).unwrap_or(new.trim());
    let needs_quotes =
        kind == Tok::At && !bare.starts_with('"') && !is_bare_identifier(bare.as_bytes());
    let written = if needs_quotes { format!("@\"{bare}\"") } else { format!("{sigil}{bare}") };
    let token = Lexer::new(&written).next_token();
    let is_reserved = matches!(entity, Entity::Alias(..)) && !is_alias_name(bare);
    if token.kind != kind
        || token.span.end as usize != written.len()
        || bare.is_empty()
        || is_reserved
    {
        return Err(format!("'{sigil}{bare}' cannot be the name of {what}"));
    }
    if document.text(span.range()) == written {
        return Ok(Vec::new());
    }
    if clashes(entity, &written) {
        return Err(format!("'{written}' is already the name of {what} here"));
    }
    let as_string =
        if written.ends_with('"') { written[1..].to_owned() } else { format!("\"{bare}\"") };
    let edit = |span: Span| {
        let is_string = document.rope().get_byte(span.start as usize) == Some(b'"');
        (span, if is_string { as_string.clone() } else { written.clone() })
    };
    Ok(entity.references().into_iter().map(|found| edit(found.span)).collect())
}

/// A dot makes a dialect's name, and `#0` reads as a result number.
fn is_alias_name(name: &str) -> bool {
    !name.contains('.') && !name.starts_with(|first: char| first.is_ascii_digit())
}

fn clashes(entity: Entity<'_>, written: &str) -> bool {
    let unit = entity.unit();
    let (body, occurrences) = (unit.body(), &unit.names().occurrences);
    let is_namesake = |span: Span| unit.text().get(span.range()) == Some(written);
    match entity {
        Entity::Value(_, value) => {
            let own = reach(unit, value);
            let mut others =
                defined_values(unit, occurrences).filter(|&(_, span)| is_namesake(span));
            others.any(|(other, _)| {
                reach(unit, other).zip(own).is_none_or(|(a, b)| a.start < b.end && b.start < a.end)
            })
        }
        Entity::Block(_, block) => occurrences.iter().any(|found| match found.named {
            Named::Block(other)
                if found.is_definition && is_namesake(found.span) && body.is_live_block(other) =>
            {
                body.block_region(other) == body.block_region(block)
            }
            _ => false,
        }),
        Entity::Symbol(_, op) => {
            let (name, table) =
                (symbol_of(written), body.op(op).parent().map_or(body.root(), |table| table.id));
            Symbols::new(body, None).child(table, &name).is_some()
                || (table == body.root() && unit.resolve_symbol(&[name]).is_some())
        }
        Entity::Alias(..) => unit.resolve_alias(written).is_some(),
    }
}

/// The text in which the value's name is taken: from its first mention to the end of its scope.
fn reach(unit: UnitRef<'_>, value: ValueId) -> Option<Span> {
    let names = unit.names();
    let first =
        names.occurrences.iter().find(|found| found.named == Named::Value(value))?.span.start;
    let defined = super::names::defining(unit, &Named::Value(value))?.start;
    let regions = names.regions.iter().filter(|region| region.touches(defined));
    let mut end = regions.map(|region| region.end).min().unwrap_or(u32::MAX);
    if let Def::Argument(block, _) = unit.body().def(value) {
        let holder =
            unit.body().block_parent(block).and_then(|op| extent(unit, unit.body().op(op)));
        end = holder.map_or(end, |holder| holder.end.min(end));
    }
    Some(Span { start: first, end })
}
