//! Guesses from tokens and layout where an unparsed op ends, and which of its braces are regions.

use super::{Lexer, Parser, Tok, Token};
use crate::Span;

/// How far a look ahead goes, so that no guess costs more than a constant.
const LOOKAHEAD: usize = 512;
/// Indentation beyond this column all counts the same.
const DEEPEST_COLUMN: usize = 4096;

/// The progress through one unparsed op.
pub(super) struct Extent {
    /// The op is known to be wrong, so its brackets and trailing commas mean less than its layout.
    is_broken: bool,
    brackets: u32,
    /// Open braces that are not regions.
    braces: u32,
    indent: Option<usize>,
    pub previous: Token,
}

impl Extent {
    pub fn new(is_broken: bool, at: u32) -> Extent {
        let previous = Token { kind: Tok::Bare, span: Span { start: at, end: at } };
        Extent { is_broken, brackets: 0, braces: 0, indent: None, previous }
    }

    pub fn nest(&mut self, kind: Tok) {
        match kind {
            Tok::LParen | Tok::LSquare => self.brackets += 1,
            Tok::RParen | Tok::RSquare => self.brackets = self.brackets.saturating_sub(1),
            Tok::LBrace => self.braces += 1,
            Tok::RBrace => self.braces = self.braces.saturating_sub(1),
            _ => {}
        }
    }

    pub fn has_open_brace(&self) -> bool {
        self.braces > 0
    }

    /// Whether the op cannot end here.
    fn is_open(&self) -> bool {
        self.brackets + self.braces > 0
            || matches!(
                self.previous.kind,
                Tok::Comma | Tok::Colon | Tok::Arrow | Tok::Equal | Tok::Less
            )
    }
}

/// The op name after `%a, %b:2 =`, given the tokens after the first name.
fn name_after_results(tokens: Lexer<'_>) -> Option<Token> {
    let mut rest = tokens.take(LOOKAHEAD);
    loop {
        let wanted = match rest.next()?.kind {
            Tok::Comma => Tok::Percent,
            Tok::Colon => Tok::Int,
            Tok::Equal => break,
            _ => return None,
        };
        rest.next().filter(|token| token.kind == wanted)?;
    }
    let name = rest.next()?;
    let is_generic =
        name.kind == Tok::String && rest.next().is_some_and(|next| next.kind == Tok::LParen);
    Some(name).filter(|_| name.kind == Tok::Bare || is_generic)
}

/// Whether the tokens after a `^name` make it a label.
fn is_label(mut tokens: Lexer<'_>) -> bool {
    let mut depth = 0_u32;
    for token in tokens.by_ref().take(LOOKAHEAD) {
        match token.kind {
            Tok::LParen => depth += 1,
            Tok::RParen if depth > 0 => depth -= 1,
            kind if depth == 0 => return kind == Tok::Colon,
            _ => {}
        }
    }
    depth > 0
}

impl Parser<'_> {
    pub(super) fn at_line_start(&self) -> bool {
        self.text_of(Span { start: self.previous_end, end: self.span().start })
            .contains(['\n', '\r'])
    }

    /// The indentation of the line that holds `offset`.
    fn indent_at(&self, offset: u32) -> usize {
        let from = (offset as usize).saturating_sub(DEEPEST_COLUMN);
        let before = &self.text.as_bytes()[from..offset as usize];
        let line = &before[memchr::memrchr2(b'\n', b'\r', before).map_or(0, |at| at + 1)..];
        line.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
    }

    /// Whether the next token belongs to something after the op.
    pub(super) fn ends_op(&self, extent: &mut Extent) -> bool {
        let kind = self.token().kind;
        if kind == Tok::End
            || kind == Tok::TrailerOpen
            || (kind == Tok::RBrace && extent.braces == 0)
        {
            return true;
        }
        let is_line_start = self.at_line_start();
        let is_aligned = is_line_start
            && self.indent_at(self.span().start)
                <= *extent.indent.get_or_insert_with(|| self.indent_at(self.frame.start));
        let is_free = !extent.is_open() || (is_aligned && extent.is_broken);
        let is_surely_an_op = |name: Token| {
            let text = self.text_of(name.span);
            name.kind == Tok::String
                || text.contains('.')
                || self.find_op(text, self.frame.parent).is_some()
        };
        match kind {
            Tok::Percent if is_free || is_aligned => {
                name_after_results(self.lookahead())
                    .is_some_and(|name| is_surely_an_op(name) || (is_free && is_aligned))
                    && (is_line_start || self.peek().kind != Tok::Comma)
            }
            _ if !is_free => false,
            Tok::Caret => {
                is_line_start && is_label(self.lookahead()) && (is_aligned || extent.is_broken)
            }
            Tok::String => is_line_start && self.peek().kind == Tok::LParen,
            Tok::Hash | Tok::Bang => self.depth == 0 && self.peek().kind == Tok::Equal,
            Tok::Bare if !is_line_start => {
                let spec = self.find_op(self.spelling(), self.frame.parent);
                spec.is_some_and(|spec| {
                    self.spelling().contains('.') || spec.has(crate::Trait::Terminator)
                })
            }
            Tok::Bare if self.peek().kind == Tok::Equal => false,
            Tok::Bare => {
                let is_clause =
                    extent.previous.kind == Tok::RBrace && self.peek().kind == Tok::LBrace;
                let may_be_unknown = extent.is_broken || self.frame.parent.is_none();
                is_surely_an_op(self.token()) || (is_aligned && may_be_unknown && !is_clause)
            }
            _ => false,
        }
    }

    /// Whether the `{` that is next starts a region, and not a dictionary or some other list.
    pub(super) fn opens_region(&self, extent: &Extent) -> bool {
        let mut tokens = self.lookahead();
        let first = tokens.next_token();
        let second = tokens.clone().next_token().kind;
        let is_on_new_line = self.text_of(self.span().to(first.span)).contains(['\n', '\r']);
        match first.kind {
            Tok::RBrace => {
                extent.brackets + extent.braces == 0 && extent.previous.kind != Tok::Equal
            }
            Tok::End => true,
            Tok::Percent => {
                name_after_results(tokens).is_some() || (extent.is_broken && is_on_new_line)
            }
            Tok::Caret => is_label(tokens),
            Tok::String => second == Tok::LParen,
            Tok::Bare if matches!(second, Tok::Equal | Tok::Comma) => false,
            Tok::Bare => {
                let word = self.text_of(first.span);
                let is_known = self.find_op(word, self.frame.spec).is_some();
                let is_dotted = word.contains('.') && second != Tok::RBrace;
                is_known || is_dotted || (is_on_new_line && second != Tok::Colon)
            }
            _ => extent.is_broken && is_on_new_line,
        }
    }

    /// After an error in an alias definition, skips to whatever follows it.
    pub(super) fn skip_rest_of_alias(&mut self) {
        loop {
            let is_next = match self.token().kind {
                Tok::End | Tok::TrailerOpen => true,
                _ if !self.at_line_start() => false,
                Tok::Hash | Tok::Bang => self.peek().kind == Tok::Equal,
                Tok::Percent => true,
                Tok::Bare | Tok::String => self.indent_at(self.span().start) == 0,
                _ => false,
            };
            if is_next {
                return;
            }
            self.bump();
        }
    }
}
