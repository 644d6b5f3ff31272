//! The tokens of the declaration language.

use crate::Name;
use crate::parse::unescape;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Word<'a> {
    End,
    /// Letters, digits and `_.-`, perhaps after `$`, `!` or `#`.
    Name(&'a str),
    Number(i128),
    /// In double quotes, with MLIR's escapes.
    Text(Name),
    /// In backticks.
    Literal(&'a str),
    Mark(char),
}

#[derive(Clone)]
pub(crate) struct Words<'a> {
    rest: &'a str,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Words<'a> {
        Words { rest: text }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.ceil_char_boundary(length));
        self.rest = rest;
        taken
    }

    fn take_name(&mut self) -> &'a str {
        let in_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '-' | '$');
        self.take(self.rest[1..].find(|c| !in_name(c)).map_or(self.rest.len(), |at| at + 1))
    }

    pub fn next(&mut self) -> Word<'a> {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with("//") {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
        }
        let mut chars = self.rest.chars();
        match (chars.next(), chars.next().unwrap_or(' ')) {
            (None, _) => Word::End,
            (Some('a'..='z' | 'A'..='Z' | '_'), _)
            | (Some('$' | '!' | '#'), 'a'..='z' | 'A'..='Z' | '_') => Word::Name(self.take_name()),
            (Some('0'..='9'), _) | (Some('-'), '0'..='9') => {
                let text = self.take_name();
                let hex = text.strip_prefix("0x").map(|digits| i128::from_str_radix(digits, 16));
                hex.unwrap_or_else(|| text.parse()).map_or(Word::Name(text), Word::Number)
            }
            (Some('`'), _) => {
                let length = self.rest[1..].find('`').map_or(self.rest.len(), |at| at + 2);
                Word::Literal(self.take(length).trim_matches('`'))
            }
            (Some('"'), _) => {
                let length = crate::parse::Lexer::new(self.rest).next_token().span.end;
                Word::Text(String::from_utf8_lossy(&unescape(self.take(length as usize))).into())
            }
            (Some(mark), _) => {
                self.take(1);
                Word::Mark(mark)
            }
        }
    }

    pub fn peek(&self) -> Word<'a> {
        self.clone().next()
    }

    fn eat_word(&mut self, wanted: &Word<'_>) -> bool {
        let mut ahead = self.clone();
        let found = ahead.next() == *wanted;
        if found {
            *self = ahead;
        }
        found
    }

    pub fn eat(&mut self, mark: char) -> bool {
        self.eat_word(&Word::Mark(mark))
    }

    pub fn eat_name(&mut self, name: &str) -> bool {
        self.eat_word(&Word::Name(name))
    }

    fn unexpected<T>(&self, wanted: &str) -> Result<T, String> {
        let found: String = self.rest.trim_start().chars().take(40).collect();
        Err(format!("expected {wanted} at `{found}`"))
    }

    pub fn expect(&mut self, mark: char) -> Result<(), String> {
        if self.eat(mark) { Ok(()) } else { self.unexpected(&format!("`{mark}`")) }
    }

    pub fn expect_end(&self) -> Result<(), String> {
        if self.peek() == Word::End { Ok(()) } else { self.unexpected("the end") }
    }

    fn wanted<T>(&mut self, what: &str, pick: fn(Word<'a>) -> Option<T>) -> Result<T, String> {
        let before = self.clone();
        pick(self.next()).map_or_else(|| before.unexpected(what), Ok)
    }

    pub fn name(&mut self) -> Result<&'a str, String> {
        self.wanted("a name", |word| if let Word::Name(name) = word { Some(name) } else { None })
    }

    pub fn number(&mut self) -> Result<i128, String> {
        self.wanted("a number", |word| if let Word::Number(n) = word { Some(n) } else { None })
    }

    pub fn text(&mut self) -> Result<Name, String> {
        self.wanted("a string", |word| if let Word::Text(text) = word { Some(text) } else { None })
    }

    pub fn literal(&mut self) -> Result<&'a str, String> {
        self.wanted(
            "backticks",
            |word| if let Word::Literal(text) = word { Some(text) } else { None },
        )
    }

    /// One or more items with commas between them.
    pub fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        let mut items = vec![item(self)?];
        while self.eat(',') && self.peek() != Word::End {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Whatever `inner` reads, in parentheses.
    pub fn enclosed<T>(
        &mut self,
        inner: impl FnOnce(&mut Self) -> Result<T, String>,
    ) -> Result<T, String> {
        self.expect('(')?;
        let value = inner(self)?;
        self.expect(')').map(|()| value)
    }
}
