//! The reader's state, and its moves over tokens.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::function::Scope;
use super::lexer::{Kind, Token, token_at, unescape};
use super::tree::*;
use super::{MAX_NESTING, Result, fail};

pub(super) struct Parser<'a> {
    pub text: &'a str,
    pub token: Token,
    previous_end: u32,
    depth: u32,
    pub module: Module<'a>,
    pub bodies: Bodies<'a>,
    pub symbols: FxHashMap<Name<'a>, SymbolId>,
    pub comdats: FxHashMap<Cow<'a, str>, usize>,
    pub numbered_nodes: FxHashMap<u32, NodeId>,
    /// Attribute sets by their text, so that each is stored and converted once.
    pub attribute_sets: FxHashMap<&'a str, AttributesId>,
    pub block_addresses: Vec<(ConstId, Span)>,
    /// The fields of the metadata nodes that are being read, innermost last.
    pub open_fields: Vec<Field>,
    /// The function that is being read.
    pub scope: Scope<'a>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Parser<'a> {
        let start = if text.starts_with('\u{feff}') { 3 } else { 0 };
        // Reserved once, since a growing table leaves copies of itself behind.
        let nodes = memchr::memmem::find_iter(text.as_bytes(), b"\n!").count().min(text.len() / 32);
        Parser {
            text,
            token: token_at(text, start),
            previous_end: 0,
            depth: 0,
            module: Module {
                text,
                attribute_sets: vec![Vec::new()],
                nodes: Vec::with_capacity(2 * nodes),
                fields: Vec::with_capacity(8 * nodes),
                ..Module::default()
            },
            bodies: Vec::new(),
            symbols: FxHashMap::default(),
            comdats: FxHashMap::default(),
            numbered_nodes: FxHashMap::with_capacity_and_hasher(nodes, Default::default()),
            attribute_sets: FxHashMap::default(),
            block_addresses: Vec::new(),
            open_fields: Vec::new(),
            scope: Scope::default(),
        }
    }

    pub fn text_of(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    /// The text of the current token.
    pub fn spelling(&self) -> &'a str {
        self.text_of(self.token.span)
    }

    /// Moves to the next token, and returns the text of the one passed.
    pub fn bump(&mut self) -> &'a str {
        let passed = self.token.span;
        self.previous_end = passed.end;
        self.token = token_at(self.text, passed.end as usize);
        self.text_of(passed)
    }

    pub fn peek(&self) -> Token {
        token_at(self.text, self.token.span.end as usize)
    }

    /// From the start of `first` to the end of the last token passed.
    pub fn since(&self, first: Span) -> Span {
        Span { start: first.start, end: self.previous_end.max(first.start) }
    }

    #[cold]
    pub fn error<T>(&self, message: impl Into<String>) -> Result<T> {
        match self.token.kind {
            Kind::Invalid(reason) => fail(self.token.span, reason),
            _ => fail(self.token.span, message),
        }
    }

    /// Records that the text from `first` on has no counterpart in MLIR.
    pub fn ignore(&mut self, first: Span, what: &'static str) {
        self.module.ignored.push((self.since(first), what));
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= MAX_NESTING {
            return self.error(format!("nesting is deeper than the limit of {MAX_NESTING}"));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    pub fn at(&self, punctuation: u8) -> bool {
        matches!(self.token.kind, Kind::Punctuation(found) if found == punctuation)
    }

    pub fn at_sigil(&self, sigil: u8) -> bool {
        matches!(self.token.kind, Kind::Sigil(found) if found == sigil)
    }

    pub fn eat(&mut self, punctuation: u8) -> bool {
        let found = self.at(punctuation);
        if found {
            self.bump();
        }
        found
    }

    pub fn expect(&mut self, punctuation: u8) -> Result<()> {
        if self.eat(punctuation) {
            return Ok(());
        }
        self.error(format!("expected '{}'", char::from(punctuation)))
    }

    /// The current token if it is a word, and otherwise the empty string.
    pub fn word(&self) -> &'a str {
        if matches!(self.token.kind, Kind::Word) { self.spelling() } else { "" }
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.word() == word;
        if found {
            self.bump();
        }
        found
    }

    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { self.error(format!("expected '{word}'")) }
    }

    pub fn eat_any(&mut self, words: &[&str]) -> Option<&'a str> {
        words.contains(&self.word()).then(|| self.bump())
    }

    /// Reads one of `words`, and returns its position.
    pub fn choice(&mut self, words: &[&str], what: &str) -> Result<u8> {
        let word = self.word();
        match words.iter().position(|known| *known == word) {
            Some(position) => {
                self.bump();
                Ok(position as u8)
            }
            None => self.error(format!("expected {what}")),
        }
    }

    /// Passes a comma, unless metadata attachments follow it.
    pub fn eat_operand_comma(&mut self) -> bool {
        self.at(b',') && !matches!(self.peek().kind, Kind::Sigil(b'!')) && self.eat(b',')
    }

    /// Reads items separated by commas, and the `close` after them.
    pub fn list(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if self.eat(close) {
                return Ok(());
            }
            if !self.eat(b',') {
                return self.error(format!("expected ',' or '{}'", char::from(close)));
            }
        }
    }

    pub fn parenthesized<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(b'(')?;
        let inner = read(self)?;
        self.expect(b')')?;
        Ok(inner)
    }

    /// Passes balanced parentheses, and returns the text inside.
    pub fn skip_parentheses(&mut self) -> Result<&'a str> {
        let start = self.token.span.end as usize;
        self.expect(b'(')?;
        let mut open = 1usize;
        loop {
            match self.token.kind {
                Kind::Punctuation(b'(') => open += 1,
                Kind::Punctuation(b')') => open -= 1,
                Kind::End | Kind::Invalid(_) => return self.error("expected ')'"),
                _ => {}
            }
            let end = self.token.span.start as usize;
            self.bump();
            if open == 0 {
                return Ok(self.text[start..end].trim());
            }
        }
    }

    pub fn unsigned<T: std::str::FromStr>(&mut self) -> Result<T> {
        let digits = self.spelling();
        if self.token.kind != Kind::Number || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return self.error("expected an unsigned integer");
        }
        let Ok(value) = digits.parse() else { return self.error("this number is too large") };
        self.bump();
        Ok(value)
    }

    /// Reads a string, and returns the span between its quotes.
    pub fn string_span(&mut self) -> Result<Span> {
        let Token { kind: Kind::String, span } = self.token else {
            return self.error("expected string constant");
        };
        self.bump();
        Ok(Span { start: span.start + 1, end: span.end - 1 })
    }

    pub fn string(&mut self) -> Result<Bytes<'a>> {
        let span = self.string_span()?;
        Ok(unescape(self.text_of(span)))
    }

    /// Reads a label, or a sigil with its name.
    pub fn name(&mut self) -> Result<Name<'a>> {
        let Token { kind, span } = self.token;
        let text = self.bump();
        let name = if matches!(kind, Kind::Label) { &text[..text.len() - 1] } else { &text[1..] };
        if let Some(quoted) = name.strip_prefix('"') {
            return Ok(Name::Text(decode_name(&quoted[..quoted.len() - 1], span)?));
        }
        if !name.bytes().all(|byte| byte.is_ascii_digit()) {
            return Ok(Name::Text(Cow::Borrowed(name)));
        }
        name.parse().map(Name::Number).or_else(|_| fail(span, "this number is too large"))
    }

    /// Reads `align N` after its keyword.
    pub fn alignment(&mut self) -> Result<u64> {
        let span = self.token.span;
        let value: u64 = self.unsigned()?;
        if !value.is_power_of_two() {
            return fail(span, "alignment is not a power of two");
        }
        if value > 1 << 32 {
            return fail(span, "alignment is larger than the limit of 2^32");
        }
        Ok(value)
    }
}

pub(super) fn decode_name(quoted: &str, span: Span) -> Result<Cow<'_, str>> {
    match unescape(quoted) {
        Cow::Borrowed(_) => Ok(Cow::Borrowed(quoted)),
        Cow::Owned(bytes) => match String::from_utf8(bytes) {
            Ok(name) => Ok(Cow::Owned(name)),
            Err(_) => fail(span, "names that are not valid UTF-8 are not supported"),
        },
    }
}
