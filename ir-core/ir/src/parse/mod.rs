//! Text to IR. Broken text is the normal input: an op that cannot be read is kept as an unparsed
//! op, and reading resumes at the next one.
//! This file holds the state and the token cursor; the rules are in its siblings.

mod affine;
mod aliases;
mod attrs;
mod bindings;
mod chunk;
mod dense;
mod generic;
mod index;
mod instance;
mod lexer;
mod line;
mod literals;
mod location;
mod number;
mod op;
mod phrases;
mod region;
mod scope;
mod signature;
mod ties;
mod trailer;
mod types;
mod unparsed;
mod unparsed_layout;
mod window;

pub use aliases::{Alias, AliasDefinition, Aliases};
pub(crate) use chunk::parse_alone;
pub use chunk::{ParseOptions, Parsed, is_separator, parse, parse_attr, parse_type, split_chunks};
pub use index::{Index, Named, Occurrence};
pub use lexer::{Lexer, Tok, Token, is_bare_identifier, symbol_of, unescape};
pub use region::Argument;
pub use scope::Operand;
pub use signature::Signature;

use crate::{Body, Checked, Diagnostic, Name, OpId, Registry, Scratch, Span, limits};

/// What encloses a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delimiter {
    /// Nothing; the list has at least one item.
    None,
    Paren,
    Square,
    Angle,
    Brace,
}

impl Delimiter {
    fn tokens(self) -> Option<(Tok, Tok)> {
        match self {
            Delimiter::None => None,
            Delimiter::Paren => Some((Tok::LParen, Tok::RParen)),
            Delimiter::Square => Some((Tok::LSquare, Tok::RSquare)),
            Delimiter::Angle => Some((Tok::Less, Tok::Greater)),
            Delimiter::Brace => Some((Tok::LBrace, Tok::RBrace)),
        }
    }
}

pub struct Parser<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
    token: Token,
    previous_end: u32,
    depth: u32,
    options: &'a ParseOptions<'a>,
    pub registry: &'a Registry,
    /// The IR so far. Hooks may add blocks and ops to the regions that they have read, but must leave
    /// the written ones as they are.
    pub body: Body,
    /// State that a dialect keeps while one text is read, such as the records being defined.
    pub scratch: Scratch,
    diagnostics: Vec<Diagnostic>,
    index: Index,
    aliases: aliases::Defined<'a>,
    scopes: scope::Scopes<'a>,
    frame: op::Frame<'a>,
    line: line::Line,
    proven: Vec<OpId>,
    /// Set at a limit or by cancellation: no recovery is tried.
    halted: bool,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, registry: &'a Registry, options: &'a ParseOptions<'a>) -> Parser<'a> {
        Parser { body: Body::module(), ..Parser::without_body(text, registry, options) }
    }

    /// Serves a type or attribute alone, even while the declaration of `builtin.module` is compiled.
    fn without_body(
        text: &'a str,
        registry: &'a Registry,
        options: &'a ParseOptions<'a>,
    ) -> Parser<'a> {
        let mut lexer = Lexer::new(text);
        Parser {
            text,
            token: lexer.next_token(),
            lexer,
            previous_end: 0,
            depth: 0,
            options,
            registry,
            body: Body::rootless(),
            scratch: Scratch::default(),
            diagnostics: Vec::new(),
            index: Index::default(),
            aliases: Default::default(),
            scopes: Default::default(),
            frame: Default::default(),
            line: Default::default(),
            proven: Vec::new(),
            halted: false,
        }
    }

    /// The next token.
    #[inline]
    pub fn token(&self) -> Token {
        self.token
    }

    /// The span of the next token.
    #[inline]
    pub fn span(&self) -> Span {
        self.token.span
    }

    /// From the start of `first` to the end of the last token that was consumed.
    pub fn span_from(&self, first: Span) -> Span {
        Span { start: first.start, end: self.previous_end.max(first.start) }
    }

    /// The text of the next token.
    #[inline]
    pub fn spelling(&self) -> &'a str {
        self.text_of(self.token.span)
    }

    #[inline]
    pub fn text_of(&self, span: Span) -> &'a str {
        self.text.get(span.range()).unwrap_or("")
    }

    /// The tokens after the next one.
    pub fn lookahead(&self) -> Lexer<'a> {
        self.depend_on_context();
        self.lexer.clone()
    }

    /// The token after the next one.
    pub fn peek(&self) -> Token {
        self.lookahead().next_token()
    }

    #[inline]
    pub fn bump(&mut self) -> Token {
        self.previous_end = self.token.span.end;
        std::mem::replace(&mut self.token, self.lexer.next_token())
    }

    /// Goes on reading at a byte offset: to back up, or to split a token such as `4xi32`.
    pub fn reset_to(&mut self, offset: u32) {
        self.lexer = Lexer::starting_at(self.text, offset as usize);
        self.token = self.lexer.next_token();
        self.previous_end = offset;
    }

    #[inline]
    pub fn at(&self, kind: Tok) -> bool {
        self.token.kind == kind
    }

    #[inline]
    pub fn eat(&mut self, kind: Tok) -> bool {
        let found = self.at(kind);
        if found {
            self.bump();
        }
        found
    }

    /// Consumes a punctuation token.
    #[inline]
    pub fn expect(&mut self, kind: Tok) -> Checked {
        if self.eat(kind) {
            return Ok(());
        }
        Err(self.wrong_token(format!("expected '{}'", kind.spelling())))
    }

    #[inline]
    pub fn expect_or(&mut self, kind: Tok, message: &str) -> Checked {
        if self.eat(kind) { Ok(()) } else { Err(self.wrong_token(message)) }
    }

    #[inline]
    pub fn at_keyword(&self, keyword: &str) -> bool {
        self.at(Tok::Bare) && self.spelling() == keyword
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.at_keyword(keyword) && self.eat(Tok::Bare)
    }

    pub fn expect_keyword(&mut self, keyword: &str) -> Checked {
        if self.eat_keyword(keyword) {
            return Ok(());
        }
        Err(self.error(self.span(), format!("expected '{keyword}'")))
    }

    /// Consumes the next token if it is one of `keywords`.
    pub fn one_of(&mut self, keywords: &[&str]) -> Option<&'a str> {
        keywords.contains(&self.spelling()).then(|| self.optional_keyword()).flatten()
    }

    pub fn optional_keyword(&mut self) -> Option<&'a str> {
        let text = self.spelling();
        self.eat(Tok::Bare).then_some(text)
    }

    pub fn keyword(&mut self) -> Checked<&'a str> {
        self.optional_keyword().ok_or_else(|| self.error(self.span(), "expected valid keyword"))
    }

    pub fn optional_bytes(&mut self) -> Option<Vec<u8>> {
        let text = self.spelling();
        self.eat(Tok::String).then(|| unescape(text))
    }

    pub fn optional_string(&mut self) -> Option<String> {
        self.optional_bytes().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }

    pub fn string(&mut self) -> Checked<String> {
        self.optional_string().ok_or_else(|| self.error(self.span(), "expected string"))
    }

    /// Consumes the next token, a [`Tok::At`], and records it as a mention of that symbol.
    pub fn symbol_token(&mut self) -> Name {
        let name = symbol_of(self.spelling());
        let span = self.bump().span;
        self.record(span, Named::Symbol(name.clone()), false);
        name
    }

    pub fn optional_symbol_name(&mut self) -> Option<Name> {
        self.at(Tok::At).then(|| self.symbol_token())
    }

    pub fn symbol_name(&mut self) -> Checked<Name> {
        self.optional_symbol_name()
            .ok_or_else(|| self.error(self.span(), "expected valid '@'-identifier for symbol name"))
    }

    /// Items with commas between them.
    pub fn list<T>(
        &mut self,
        delimiter: Delimiter,
        item: impl FnMut(&mut Self) -> Checked<T>,
    ) -> Checked<Vec<T>> {
        self.list_in(delimiter, "", item)
    }

    /// As [`Self::list`]; `context` ends the message for a missing bracket, as in ` in operand list`.
    pub fn list_in<T>(
        &mut self,
        delimiter: Delimiter,
        context: &str,
        mut item: impl FnMut(&mut Self) -> Checked<T>,
    ) -> Checked<Vec<T>> {
        let mut items = Vec::new();
        let brackets = delimiter.tokens();
        if let Some((open, close)) = brackets {
            self.expect_bracket(open, context)?;
            if self.eat(close) {
                return Ok(items);
            }
        }
        items.push(item(self)?);
        while self.eat(Tok::Comma) {
            items.push(item(self)?);
        }
        if let Some((_, close)) = brackets {
            self.expect_bracket(close, context)?;
        }
        Ok(items)
    }

    fn expect_bracket(&mut self, kind: Tok, context: &str) -> Checked {
        if self.eat(kind) {
            return Ok(());
        }
        Err(self.wrong_token(format!("expected '{}'{context}", kind.spelling())))
    }

    /// Runs one level of a recursive rule, within the limit on nesting.
    #[inline]
    pub fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        if self.depth >= limits::NESTING {
            self.halted = true;
            let message = format!("nesting exceeds the limit of {} levels", limits::NESTING);
            return Err(Diagnostic::error(self.span(), message));
        }
        self.depth += 1;
        let outcome = rule(self);
        self.depth -= 1;
        outcome
    }

    /// Refuses a type or attribute that aliases have made too deep or too large.
    pub fn within_limits(&self, span: Span, depth: u32, weight: u64) -> Checked {
        let (limit, unit) = if depth > limits::EXPANDED_DEPTH {
            (u64::from(limits::EXPANDED_DEPTH), "levels")
        } else if weight > limits::EXPANDED_WEIGHT {
            (limits::EXPANDED_WEIGHT, "parts")
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(span, format!("alias expansion exceeds the limit of {limit} {unit}")))
    }

    /// An error from an op's own syntax, which MLIR starts with `custom op 'name'`.
    #[cold]
    pub fn error(&self, span: Span, message: impl Into<String>) -> Box<Diagnostic> {
        match self.frame.custom_name {
            Some(name) => self.plain_error(span, format!("custom op '{name}' {}", message.into())),
            None => self.plain_error(span, message),
        }
    }

    /// An error from syntax that all ops share. A faulty token there speaks for itself.
    #[cold]
    pub fn plain_error(&self, span: Span, message: impl Into<String>) -> Box<Diagnostic> {
        if self.at(Tok::Error) && span.start >= self.previous_end {
            return Diagnostic::error(self.span(), lexer::fault(self.spelling()))
                .naming_stray(self.spelling());
        }
        Diagnostic::error(span, message)
    }

    /// An error for a token that is missing. As in MLIR, it stands right after the previous token.
    #[cold]
    pub fn wrong_token(&self, message: impl Into<String>) -> Box<Diagnostic> {
        let (start, next) = (self.previous_end, self.span());
        if start == 0 {
            return self.plain_error(next, message);
        }
        let is_same_line = !self.text_of(Span { start, end: next.start }).contains(['\n', '\r']);
        self.plain_error(Span { start, end: if is_same_line { next.end } else { start } }, message)
    }

    /// Reports a fault after which reading can go on.
    pub fn report(&mut self, diagnostic: Box<Diagnostic>) {
        self.depend_on_context();
        let is_last = self.diagnostics.len() + 1 >= limits::ERRORS;
        self.halted |= self.options.first_error_only || is_last;
        self.diagnostics.push(*if is_last { diagnostic.at_error_limit() } else { diagnostic });
    }
}
