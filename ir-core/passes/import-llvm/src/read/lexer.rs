//! Cuts LLVM IR into tokens.

use std::borrow::Cow;

use super::tree::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    End,
    /// One of `=,*|:(){}[]<>!`.
    Punctuation(u8),
    Ellipsis,
    Word,
    /// A word, number or string, and the colon after it.
    Label,
    Number,
    String,
    /// A sigil, one of `%@$!#^`, and the name or number after it.
    Sigil(u8),
    Invalid(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub span: Span,
}

const IS_NAME_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_');
        byte += 1;
    }
    table
};

/// The first token at or after `position`.
pub(super) fn token_at(text: &str, mut position: usize) -> Token {
    let bytes = text.as_bytes();
    let at = |index: usize| bytes.get(index).copied().unwrap_or(0);
    let token = |kind, start: usize, end: usize| Token { kind, span: Span::new(start, end) };
    loop {
        match at(position) {
            b' ' | b'\n' | b'\t' | b'\r' => position += 1,
            b';' => {
                let rest = &bytes[position..];
                position += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            }
            b'/' if at(position + 1) == b'*' => {
                match memchr::memmem::find(&bytes[position + 2..], b"*/") {
                    Some(length) => position += length + 4,
                    None => {
                        return token(
                            Kind::Invalid("unterminated comment"),
                            position,
                            position + 2,
                        );
                    }
                }
            }
            _ => break,
        }
    }
    let start = position;
    let name_end = |mut end: usize| {
        while IS_NAME_BYTE[at(end) as usize] {
            end += 1;
        }
        end
    };
    let quoted = |quote: usize, kind| match memchr::memchr(b'"', &bytes[quote + 1..]) {
        Some(length) => token(kind, start, quote + length + 2),
        None => token(Kind::Invalid("end of file in string constant"), start, quote + 1),
    };
    match at(start) {
        _ if start >= bytes.len() => token(Kind::End, bytes.len(), bytes.len()),
        byte @ (b'=' | b',' | b'*' | b'|' | b':' | b'(' | b')' | b'{' | b'}' | b'[' | b']'
        | b'<' | b'>') => token(Kind::Punctuation(byte), start, start + 1),
        b'"' => match quoted(start, Kind::String) {
            Token { kind: Kind::String, span } if at(span.end as usize) == b':' => {
                token(Kind::Label, start, span.end as usize + 1)
            }
            string => string,
        },
        sigil @ (b'%' | b'@' | b'$') if at(start + 1) == b'"' => {
            quoted(start + 1, Kind::Sigil(sigil))
        }
        sigil @ (b'%' | b'@' | b'$' | b'!' | b'#' | b'^') => {
            let mut end = name_end(start + 1);
            while sigil == b'!' && at(end) == b'\\' {
                end = name_end(end + 1);
            }
            match sigil {
                b'$' if at(end) == b':' => token(Kind::Label, start, end + 1),
                _ if end > start + 1 => token(Kind::Sigil(sigil), start, end),
                b'!' => token(Kind::Punctuation(sigil), start, end),
                _ => token(Kind::Invalid("expected a name after this sign"), start, end),
            }
        }
        first if first == b'+' || IS_NAME_BYTE[first as usize] => {
            let mut end = name_end(start + 1);
            if at(end) == b':' {
                return token(Kind::Label, start, end + 1);
            }
            let kind = match first {
                b'0'..=b'9' | b'-' | b'+' => {
                    if at(end) == b'+' && matches!(at(end - 1), b'e' | b'E') {
                        end = name_end(end + 1);
                    }
                    Kind::Number
                }
                b'u' | b's' if bytes[start + 1..end].starts_with(b"0x") => Kind::Number,
                b'.' if &bytes[start..end] == b"..." => Kind::Ellipsis,
                _ => Kind::Word,
            };
            token(kind, start, end)
        }
        _ => {
            let length = text[start..].chars().next().map_or(1, char::len_utf8);
            token(
                Kind::Invalid("this character may stand only in a comment or between quotes"),
                start,
                start + length,
            )
        }
    }
}

/// Resolves `\\` and `\xx`. Any other backslash stands for itself.
pub(crate) fn unescape(text: &str) -> Cow<'_, [u8]> {
    let mut rest = text.as_bytes();
    if memchr::memchr(b'\\', rest).is_none() {
        return Cow::Borrowed(rest);
    }
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|value| value as u8);
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some(&first) = rest.first() {
        let (byte, length) = match *rest {
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => match (digit(high), digit(low)) {
                (Some(high), Some(low)) => (high << 4 | low, 3),
                _ => (first, 1),
            },
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    Cow::Owned(bytes)
}
