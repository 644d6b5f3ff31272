//! Passes and their options in `RUN:` lines.

use super::complete::{CompletionKind, Completions, Offer};
use super::cursor::Cursor;
use super::hover::{Hover, HoverPart};
use ir::Span;

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '_')
}

/// The command up to the word at the cursor, and that word so far without its dashes.
fn split(cursor: Cursor<'_>) -> Option<(&str, &str)> {
    let (_, command) = cursor.text(Span { end: cursor.at, ..cursor.line() }).split_once("RUN:")?;
    let typed = command[command.trim_end_matches(is_in_name).len()..].trim_start_matches('-');
    Some(command.split_at(command.len() - typed.len()))
}

/// The pass whose options follow `before`, as in `pass{a=1 ` and `--pass="a=1 `.
fn pass_with_open_options(before: &str) -> Option<&str> {
    let brace = before.rfind(['{', '}']).filter(|&at| before[at..].starts_with('{'));
    let quote = before.rfind(['"', '\'']).filter(|_| before.matches(['"', '\'']).count() % 2 == 1);
    let head = match (brace, quote) {
        (Some(at), _) => &before[..at],
        (None, Some(at)) => before[..at].strip_suffix('=')?,
        (None, None) => before.strip_suffix('=')?,
    };
    Some(head[head.trim_end_matches(is_in_name).len()..].trim_start_matches('-'))
}

pub(super) fn completions(cursor: Cursor<'_>) -> Option<Completions> {
    let (before, typed) = split(cursor)?;
    let (registry, mut offer) = (cursor.unit.document.registry(), Offer::new(cursor, typed));
    match pass_with_open_options(before).and_then(|name| registry.pass(name)) {
        Some(pass)
            if before.ends_with(['{', '"', '\'', ' '])
                || before.trim_end_matches('=').ends_with(pass.name) =>
        {
            for option in &pass.options {
                if let Some(item) =
                    offer.add(CompletionKind::Option, option.name, || option.doc.into())
                {
                    item.snippet = Some(format!("{}=${{1:{}}}", option.name, option.default));
                }
            }
        }
        None if before.ends_with(['-', '(', ',']) || before.ends_with(", ") => {
            for pass in registry.passes() {
                offer.add(CompletionKind::Pass, pass.name, || pass.summary.into());
            }
        }
        _ => {}
    }
    Some(offer.list)
}

pub(super) fn hover(cursor: Cursor<'_>) -> Option<Hover> {
    let start = cursor.at as usize - split(cursor)?.1.len();
    let rest = &cursor.unit.text()[start..];
    let name = &rest[..rest.len() - rest.trim_start_matches(is_in_name).len()];
    let pass = cursor.unit.document.registry().pass(name)?;
    let options = pass
        .options
        .iter()
        .map(|it| HoverPart::Text(format!("{} ({}): {}", it.name, it.expects(), it.doc)));
    let parts = std::iter::once(HoverPart::Text(pass.summary.into())).chain(options).collect();
    Some(Hover { span: cursor.placed(Span::new(start, start + name.len())), parts })
}
