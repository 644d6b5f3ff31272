//! MLIR's tokens. Keywords and names of integer types are bare identifiers.

use super::window::{WIDTH, Window};
use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tok {
    End,
    /// A character that starts no token, a bare sigil, or a string that is not closed.
    Error,
    Bare,
    /// `@name` or `@"name"`
    At,
    /// `#name` or `#0`
    Hash,
    /// `%name`
    Percent,
    /// `^name`
    Caret,
    /// `!name`
    Bang,
    Int,
    Float,
    String,
    Arrow,
    Colon,
    Comma,
    Ellipsis,
    Equal,
    Greater,
    Less,
    LBrace,
    RBrace,
    LParen,
    RParen,
    LSquare,
    RSquare,
    Minus,
    Plus,
    Question,
    Slash,
    Star,
    Bar,
    /// `{-#`
    TrailerOpen,
    /// `#-}`
    TrailerClose,
}

/// In the order of [`Tok`].
const PUNCTUATION: [(Tok, &str); 21] = [
    (Tok::Arrow, "->"),
    (Tok::Colon, ":"),
    (Tok::Comma, ","),
    (Tok::Ellipsis, "..."),
    (Tok::Equal, "="),
    (Tok::Greater, ">"),
    (Tok::Less, "<"),
    (Tok::LBrace, "{"),
    (Tok::RBrace, "}"),
    (Tok::LParen, "("),
    (Tok::RParen, ")"),
    (Tok::LSquare, "["),
    (Tok::RSquare, "]"),
    (Tok::Minus, "-"),
    (Tok::Plus, "+"),
    (Tok::Question, "?"),
    (Tok::Slash, "/"),
    (Tok::Star, "*"),
    (Tok::Bar, "|"),
    (Tok::TrailerOpen, "{-#"),
    (Tok::TrailerClose, "#-}"),
];

impl Tok {
    /// The text of a punctuation token; empty for any other.
    #[inline]
    pub fn spelling(self) -> &'static str {
        let position = (self as usize).wrapping_sub(PUNCTUATION[0].0 as usize);
        PUNCTUATION.get(position).map_or("", |(_, text)| text)
    }

    pub(crate) fn punctuation(text: &str) -> Option<Tok> {
        PUNCTUATION.iter().find(|(_, spelling)| *spelling == text).map(|(kind, _)| *kind)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: Tok,
    pub span: Span,
}

/// Skips white space, comments and byte order marks. As an iterator it stops before [`Tok::End`].
#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

/// The token that a mark, a small letter or `%` starts, where that byte alone tells; otherwise an error.
static PLAIN_STARTS: [Tok; 256] = {
    let (mut kinds, mut at) = ([Tok::Error; 256], 0);
    while at < PUNCTUATION.len() {
        if let (kind, &[mark]) = (PUNCTUATION[at].0, PUNCTUATION[at].1.as_bytes())
            && !matches!(mark, b'-' | b'/' | b'{')
        {
            kinds[mark as usize] = kind;
        }
        at += 1;
    }
    let mut letter = b'a' as usize;
    while letter <= b'z' as usize {
        kinds[letter] = Tok::Bare;
        letter += 1;
    }
    kinds[b'%' as usize] = Tok::Percent;
    kinds
};

/// Whether `text` can be written without quotes.
pub fn is_bare_identifier(text: &[u8]) -> bool {
    matches!(text.first(), Some(b'a'..=b'z' | b'A'..=b'Z' | b'_'))
        && text
            .iter()
            .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.'))
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Lexer<'a> {
        Lexer { text, at: 0 }
    }

    #[inline]
    pub fn starting_at(text: &'a str, at: usize) -> Lexer<'a> {
        Lexer { text, at: text.floor_char_boundary(at) }
    }

    /// The end of the `%name` that starts at `at`.
    #[inline(always)]
    pub(super) fn value_name_end(text: &str, at: usize) -> usize {
        match Window::at(text.as_bytes(), at + 1).suffix_bytes() {
            WIDTH => Lexer { text, at }.next_token().span.end as usize,
            length => at + 1 + length,
        }
    }

    #[inline]
    fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    /// `run` counts the bytes to skip at the start of a window.
    #[inline(always)]
    fn skip_run(&mut self, run: impl Fn(Window) -> usize) {
        loop {
            let length = run(Window::at(self.text.as_bytes(), self.at));
            self.at += length;
            if length < WIDTH {
                return;
            }
        }
    }

    #[inline]
    fn skip_trivia(&mut self) {
        self.at += usize::from(self.byte(0) == b' ');
        while !matches!(self.byte(0), b'!'..=b'.' | b'0'..=b'~') {
            match self.byte(0) {
                b'\n' => {
                    self.at += 1;
                    self.skip_run(Window::spaces);
                }
                b' ' | b'\t' | b'\r' | 0 if self.at < self.text.len() => self.at += 1,
                b'/' if self.byte(1) == b'/' => {
                    let rest = &self.text.as_bytes()[self.at..];
                    self.at += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
                }
                0xEF if self.text[self.at..].starts_with('\u{feff}') => self.at += 3,
                _ => return,
            }
        }
    }

    #[inline(always)]
    pub fn next_token(&mut self) -> Token {
        let (kind, start) = self.next_kind_and_start();
        Token { kind, span: Span::new(start, self.at) }
    }

    /// A pair comes back in registers, where a whole token would go through memory.
    /// It knows the usual token: a mark or a short name, after a space or a short indentation.
    #[inline(never)]
    fn next_kind_and_start(&mut self) -> (Tok, usize) {
        let ahead =
            self.text.as_bytes().get(self.at..).and_then(<[u8]>::first_chunk::<{ 3 * WIDTH }>);
        let Some(ahead) = ahead else { return self.any_token() };
        let gap = match ahead[0] {
            b'\n' => 1 + Window::at(ahead, 1).spaces().min(WIDTH),
            first => usize::from(first == b' '),
        };
        let (kind, rest) = (PLAIN_STARTS[usize::from(ahead[gap])], Window::at(ahead, gap + 1));
        let length = match kind {
            Tok::Error => WIDTH,
            Tok::Bare => rest.name_bytes(false),
            Tok::Percent => Some(rest.suffix_bytes()).filter(|&length| length > 0).unwrap_or(WIDTH),
            _ => 0,
        };
        if length >= WIDTH {
            return self.any_token();
        }
        let start = self.at + gap;
        self.at = start + 1 + length;
        (kind, start)
    }

    #[inline(never)]
    fn any_token(&mut self) -> (Tok, usize) {
        self.skip_trivia();
        let start = self.at;
        (if start < self.text.len() { self.scan() } else { Tok::End }, start)
    }

    #[inline]
    fn scan(&mut self) -> Tok {
        let first = self.byte(0);
        self.at += 1;
        match first {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                self.skip_run(|window| window.name_bytes(false));
                Tok::Bare
            }
            b'0'..=b'9' => self.number(first),
            b'%' => self.suffix(Tok::Percent),
            b'^' => self.suffix(Tok::Caret),
            b'!' => self.suffix(Tok::Bang),
            b'#' if self.eat("-}") => Tok::TrailerClose,
            b'#' => self.suffix(Tok::Hash),
            b'@' if self.eat("\"") => self.string(Tok::At),
            b'@' if self.byte(0).is_ascii_alphabetic() || self.byte(0) == b'_' => {
                self.skip_run(|window| window.name_bytes(false));
                Tok::At
            }
            b'"' => self.string(Tok::String),
            b'-' if self.eat(">") => Tok::Arrow,
            b'.' if self.eat("..") => Tok::Ellipsis,
            b'{' if self.eat("-#") => Tok::TrailerOpen,
            b':' => Tok::Colon,
            b',' => Tok::Comma,
            b'=' => Tok::Equal,
            b'>' => Tok::Greater,
            b'<' => Tok::Less,
            b'{' => Tok::LBrace,
            b'}' => Tok::RBrace,
            b'(' => Tok::LParen,
            b')' => Tok::RParen,
            b'[' => Tok::LSquare,
            b']' => Tok::RSquare,
            b'-' => Tok::Minus,
            b'+' => Tok::Plus,
            b'?' => Tok::Question,
            b'/' => Tok::Slash,
            b'*' => Tok::Star,
            b'|' => Tok::Bar,
            _ => {
                self.at = self.text.ceil_char_boundary(self.at);
                Tok::Error
            }
        }
    }

    #[inline(always)]
    fn eat(&mut self, expected: &str) -> bool {
        let found = self.text.as_bytes()[self.at..].starts_with(expected.as_bytes());
        self.at += if found { expected.len() } else { 0 };
        found
    }

    #[inline(always)]
    fn suffix(&mut self, kind: Tok) -> Tok {
        let start = self.at;
        if self.byte(0).is_ascii_digit() {
            self.skip_run(Window::digits);
        } else {
            self.skip_run(|window| window.name_bytes(true));
        }
        if self.at == start { Tok::Error } else { kind }
    }

    fn number(&mut self, first: u8) -> Tok {
        if first == b'0' && self.byte(0) == b'x' && self.byte(1).is_ascii_hexdigit() {
            let digits = self.text.as_bytes()[self.at + 1..].iter();
            self.at += 1 + digits.take_while(|byte| byte.is_ascii_hexdigit()).count();
            return Tok::Int;
        }
        self.skip_run(Window::digits);
        if !self.eat(".") {
            return Tok::Int;
        }
        self.skip_run(Window::digits);
        let sign = usize::from(matches!(self.byte(1), b'+' | b'-'));
        if matches!(self.byte(0), b'e' | b'E') && self.byte(1 + sign).is_ascii_digit() {
            self.at += 1 + sign;
            self.skip_run(Window::digits);
        }
        Tok::Float
    }

    /// A faulty string still ends at its quote or its line, so that lexing resumes sensibly.
    fn string(&mut self, mut kind: Tok) -> Tok {
        loop {
            let rest = &self.text.as_bytes()[self.at..];
            self.at += memchr::memchr3(b'"', b'\\', b'\n', rest).unwrap_or(rest.len());
            if self.eat("\"") {
                return kind;
            }
            if !self.eat("\\") {
                return Tok::Error;
            }
            match (self.byte(0), self.byte(1)) {
                (b'"' | b'\\' | b'n' | b't', _) => self.at += 1,
                (high, low) if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {}
                _ => kind = Tok::Error,
            }
        }
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        Some(self.next_token()).filter(|token| token.kind != Tok::End)
    }
}

/// What is wrong with the text of a [`Tok::Error`].
pub(crate) fn fault(text: &str) -> &'static str {
    let unquoted = text.strip_prefix('@').unwrap_or(text).strip_prefix('"');
    match (unquoted, text) {
        (Some(rest), _) if rest.ends_with('"') && !rest.ends_with("\\\"") => {
            "unknown escape in string literal"
        }
        (Some(_), _) => "expected '\"' in string literal",
        (_, "@") => "@ identifier expected to start with letter or '_'",
        (_, "%") => "invalid SSA name",
        (_, "^") => "invalid block name",
        (_, "#") => "invalid attribute name",
        (_, "!") => "invalid type identifier",
        (_, ".") => "expected three consecutive dots for an ellipsis",
        _ => "unexpected character",
    }
}

/// The bytes that a [`Tok::String`] stands for.
pub fn unescape(literal: &str) -> Vec<u8> {
    let inner = literal.strip_prefix('"').unwrap_or(literal);
    let mut rest = inner.strip_suffix('"').unwrap_or(inner).as_bytes();
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some(at) = memchr::memchr(b'\\', rest) {
        bytes.extend_from_slice(&rest[..at]);
        let digit = |index: usize| rest.get(at + index).and_then(|&b| char::from(b).to_digit(16));
        let (byte, length) = match (rest.get(at + 1), digit(1), digit(2)) {
            (_, Some(high), Some(low)) => ((high * 16 + low) as u8, 3),
            (Some(b'n'), ..) => (b'\n', 2),
            (Some(b't'), ..) => (b'\t', 2),
            (Some(&other), ..) => (other, 2),
            (None, ..) => (b'\\', 1),
        };
        bytes.push(byte);
        rest = &rest[at + length..];
    }
    bytes.extend_from_slice(rest);
    bytes
}

/// The name in a [`Tok::At`].
pub fn symbol_of(token: &str) -> crate::Name {
    match token.strip_prefix('@').unwrap_or(token) {
        quoted if quoted.starts_with('"') => String::from_utf8_lossy(&unescape(quoted)).into(),
        bare => bare.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_token_reads_as_any_other_does() {
        let marks = PUNCTUATION.map(|(_, spelling)| spelling);
        let others = ["%", "%", "a", "_", "7", "$", "#", "\"", " ", "\n", "\r", "é", "\0"];
        let (pieces, mut random) = ([&marks[..], &others].concat(), fastrand::Rng::with_seed(1));
        for _ in 0..500 {
            let mut run = |_| {
                let count = if random.u8(..4) == 0 { random.usize(..2 * WIDTH + 2) } else { 1 };
                pieces[random.usize(..pieces.len())].repeat(count)
            };
            let text: String = (0..80).map(&mut run).collect();
            for (at, _) in text.char_indices() {
                let [mut usual, mut any] = [(); 2].map(|()| Lexer::starting_at(&text, at));
                let found = (usual.next_kind_and_start(), usual.at);
                assert_eq!(found, (any.any_token(), any.at), "{:?}", &text[at..]);
            }
        }
    }
}
