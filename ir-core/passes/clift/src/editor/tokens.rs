//! Finding the parts of an op or a type in the text, one level of brackets at a time.

use ir::parse::{Lexer, Tok, unescape};
use ir::{OpRef, Span};

/// A token, or an opening bracket together with all up to its match.
#[derive(Clone, Copy)]
pub(super) struct Item<'t> {
    pub(super) kind: Tok,
    pub(super) span: Span,
    source: &'t str,
}

impl<'t> Item<'t> {
    pub(super) fn text(self) -> &'t str {
        self.source.get(self.span.range()).unwrap_or_default()
    }

    pub(super) fn is_word(self, word: &str) -> bool {
        self.kind == Tok::Bare && self.text() == word
    }

    /// What stands between the brackets.
    pub(super) fn inside(self) -> Vec<Item<'t>> {
        items(self.source, self.span.start + 1, self.span.end)
    }

    pub(super) fn end(self) -> Span {
        Span { start: self.span.end, end: self.span.end }
    }

    /// The value of a string, or the text of any other token.
    pub(super) fn value(self) -> String {
        match self.kind {
            Tok::String => String::from_utf8_lossy(&unescape(self.text())).into_owned(),
            _ => self.text().to_owned(),
        }
    }
}

/// The items from `start` until `end`, or until a bracket closes that was opened before.
pub(super) fn items(source: &str, start: u32, end: u32) -> Vec<Item<'_>> {
    let mut items: Vec<Item<'_>> = Vec::new();
    let mut depth = 0_usize;
    for token in
        Lexer::starting_at(source, start as usize).take_while(|token| token.span.start < end)
    {
        let closes = matches!(token.kind, Tok::RParen | Tok::RSquare | Tok::RBrace | Tok::Greater);
        match items.last_mut() {
            Some(group) if depth > 0 => group.span.end = token.span.end,
            _ if closes => break,
            _ => items.push(Item { kind: token.kind, span: token.span, source }),
        }
        depth +=
            usize::from(matches!(token.kind, Tok::LParen | Tok::LSquare | Tok::LBrace | Tok::Less));
        depth -= usize::from(closes);
    }
    items
}

/// The string or the type's name under a cursor.
pub(super) fn at(source: &str, offset: u32) -> Option<Item<'_>> {
    let line = source.get(..offset as usize)?.rfind(['\n', '\r']).map_or(0, |end| end + 1);
    let tokens = Lexer::starting_at(source, line).take_while(|token| token.span.start <= offset);
    let token = tokens.filter(|token| matches!(token.kind, Tok::String | Tok::Bang)).last()?;
    token.span.touches(offset).then_some(Item { kind: token.kind, span: token.span, source })
}

/// The parts between commas; none is empty.
pub(super) fn split<'i, 't>(items: &'i [Item<'t>]) -> impl Iterator<Item = &'i [Item<'t>]> {
    items.split(|item| item.kind == Tok::Comma).filter(|part| !part.is_empty())
}

pub(super) fn without_location<'i, 't>(items: &'i [Item<'t>]) -> &'i [Item<'t>] {
    match items {
        [rest @ .., word, _] if word.is_word("loc") => rest,
        _ => items,
    }
}

/// An op from its name to its last token, leaving out its location.
pub(super) fn of_op<'t>(source: &'t str, op: OpRef<'_>) -> Vec<Item<'t>> {
    let next = op.body.next_op(op.id).map(|next| op.body.op(next));
    let mut items = items(source, op.span().start, next.map_or(u32::MAX, |next| next.span().start));
    if items.last().is_some_and(|last| last.kind == Tok::Equal) {
        while items.pop().is_some_and(|item| item.kind != Tok::Percent) {}
    }
    items.truncate(without_location(&items).len());
    items
}

/// One entry of a dictionary, starting with its key.
pub(super) fn entry<'i, 't>(entries: &'i [Item<'t>], key: &str) -> Option<&'i [Item<'t>]> {
    split(entries).find(|entry| entry[0].value() == key)
}

/// An op's attribute dictionaries: in generic form there may be properties before the ordinary one.
pub(super) fn dictionaries<'t>(op: OpRef<'_>, items: &[Item<'t>]) -> Vec<Item<'t>> {
    let is_brace = |item: &Item<'_>| item.kind == Tok::LBrace;
    if is_generic(items) {
        let header = items.iter().take_while(|item| item.kind != Tok::Colon);
        let opened = header
            .flat_map(|item| if item.kind == Tok::Less { item.inside() } else { vec![*item] });
        return opened.filter(is_brace).collect();
    }
    let follows = |pair: &&[Item<'_>]| {
        is_brace(&pair[1])
            && (pair[0].is_word("attributes")
                || op.regions().is_empty()
                || (op.is("clift.switch") && is_brace(&pair[0])))
    };
    items.windows(2).filter(follows).map(|pair| pair[1]).collect()
}

pub(super) fn is_generic(op: &[Item<'_>]) -> bool {
    op.first().is_some_and(|name| name.kind == Tok::String)
}

/// The string in an op's `handle = "..."`.
pub(super) fn handle_span(source: &str, op: OpRef<'_>) -> Option<Span> {
    dictionaries(op, &of_op(source, op)).into_iter().find_map(|dictionary| {
        let entries = dictionary.inside();
        Some(entry(&entries, "handle").or_else(|| entry(&entries, "clift.handle"))?.last()?.span)
    })
}
