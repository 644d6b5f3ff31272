//! What the splitter needs to know of one line. No string or comment spans lines, so each stands alone.

use ir::parse::{Lexer, Tok, is_separator};

/// How a line starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Start {
    #[default]
    Blank,
    Separator,
    Alias,
    Trailer,
    Module,
    /// An op that is named like a function or another top-level definition.
    Header,
    /// Any other op without results.
    Op,
    /// An op with results, or a block label.
    Value,
    CloseBrace,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    pub offset: usize,
    text: &'a str,
    pub indent: u32,
    /// Opening minus closing braces, and the lowest that this count gets along the line.
    pub delta: i64,
    pub lowest: i64,
    /// The length without comment and trailing white space.
    code_end: usize,
}

/// One search for strings serves all the braces in so many bytes.
const LOOKAHEAD_BYTES: usize = 1 << 10;

const HEADER_ENDINGS: [&str; 5] = ["func", "module", "global", "component", "circuit"];

static IS_NOTABLE: [bool; 256] = {
    let (mut table, mut at, notable) = ([false; 256], 0, b"\n\r\"/{}");
    while at < notable.len() {
        table[notable[at] as usize] = true;
        at += 1;
    }
    table
};

pub(super) struct Lines<'a> {
    text: &'a str,
    offset: usize,
    /// Where skipping last stopped. To try again before it would be quadratic where lines end in CR alone.
    obstacle: usize,
}

pub(super) fn lines(text: &str, offset: usize) -> Lines<'_> {
    Lines { text, offset, obstacle: 0 }
}

impl Lines<'_> {
    /// False after a last line without a line break. A CR in an open string is none.
    pub fn is_at_line_start(&self) -> bool {
        self.offset <= self.text.len()
    }

    /// Passes over lines that close fewer than `open` braces, and gives their [`Line::delta`]. It stops
    /// at a line with a comment, or with a string before a brace.
    pub fn skip_inside(&mut self, open: i64) -> i64 {
        let (text, start) = (self.text.as_bytes(), self.offset);
        if !(self.obstacle..text.len()).contains(&start) {
            return 0;
        }
        let step = |byte: &u8| i64::from(*byte == b'{') - i64::from(*byte == b'}');
        let line_start = |from: usize, at: usize| {
            memchr::memrchr(b'\n', &text[from..at]).map_or(from, |end| from + end + 1)
        };
        // The line of the latest brace has no `"` or CR before `plain_until`.
        let (mut delta, mut stop, mut plain_until) = (0, text.len(), start);
        for at in memchr::memchr3_iter(b'{', b'}', b'/', &text[start..]).map(|at| start + at) {
            if at > plain_until {
                let ahead = line_start(plain_until, at)..text.len().min(at + LOOKAHEAD_BYTES);
                let next = memchr::memchr2(b'"', b'\r', &text[ahead.clone()]);
                plain_until = next.map_or(ahead.end, |next| ahead.start + next);
            }
            if at > plain_until || text[at] == b'/' || open + delta + step(&text[at]) == 0 {
                stop = at;
                break;
            }
            delta += step(&text[at]);
        }
        (self.offset, self.obstacle) = (line_start(start, stop), stop);
        delta - text[self.offset..stop].iter().map(step).sum::<i64>()
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let line = (self.offset < self.text.len()).then(|| Line::read(self.text, self.offset))?;
        self.offset += line.text.len() + 1;
        Some(line)
    }
}

/// The position after the string whose contents start at `at`, or the end of its line.
fn string_end(bytes: &[u8], mut at: usize) -> usize {
    loop {
        at += memchr::memchr3(b'"', b'\\', b'\n', &bytes[at..]).unwrap_or(bytes.len() - at);
        match (bytes.get(at), bytes.get(at + 1)) {
            (Some(b'"'), _) => return at + 1,
            (Some(b'\\'), Some(b'"' | b'\\')) => at += 2,
            (Some(b'\\'), _) => at += 1,
            _ => return at,
        }
    }
}

impl<'a> Line<'a> {
    fn read(text: &'a str, offset: usize) -> Line<'a> {
        let bytes = &text.as_bytes()[offset..];
        let indent = bytes.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let (mut at, mut delta, mut lowest, mut comment) = (indent, 0, 0, None);
        loop {
            at += bytes[at..].iter().take_while(|&&byte| !IS_NOTABLE[byte as usize]).count();
            match bytes.get(at) {
                None | Some(b'\n' | b'\r') => break,
                Some(b'"') => at = string_end(bytes, at + 1) - 1,
                Some(b'{') => delta += 1,
                Some(b'}') => (delta, lowest) = (delta - 1, lowest.min(delta - 1)),
                Some(_) if bytes.get(at + 1) == Some(&b'/') => {
                    comment = Some(at);
                    at +=
                        memchr::memchr2(b'\n', b'\r', &bytes[at..]).unwrap_or(bytes.len() - at) - 1;
                }
                Some(_) => {}
            }
            at += 1;
        }
        let text = &text[offset..offset + at];
        let code_end = bytes[..comment.unwrap_or(at)].trim_ascii_end().len();
        Line { offset, text, indent: indent as u32, delta, lowest, code_end }
    }

    fn code(&self) -> &'a str {
        &self.text[..self.code_end]
    }

    pub fn is_separator(&self) -> bool {
        self.code_end == 0 && is_separator(self.text)
    }

    pub fn is_blank(&self) -> bool {
        self.code_end == 0 || self.code() == "\u{feff}"
    }

    /// Whether what the line says cannot end with it.
    pub fn ends_open(&self) -> bool {
        self.code().ends_with([',', '(', '[', '<', ':', '=']) || self.code().ends_with("->")
    }

    /// Whether the line ends in a brace that, in a module's header, can only open its region.
    pub fn ends_module_header(&self) -> bool {
        let before = self.code().strip_suffix('{').map(str::trim_end);
        before.is_some_and(|it| {
            !it.trim_start().is_empty() && !it.ends_with("attributes") && !it.ends_with('<')
        })
    }

    pub fn is_generic(&self) -> bool {
        self.text.trim_start().starts_with('"')
    }

    /// Whether a second op on the line, outside all braces, has results.
    fn defines_value_later(&self) -> bool {
        let code = self.code();
        if !code.contains('%') || !code.contains('=') {
            return false;
        }
        let (mut depth, mut recent) = (0, [Tok::End; 2]);
        Lexer::new(code).any(|token| {
            depth += i64::from(token.kind == Tok::LBrace) - i64::from(token.kind == Tok::RBrace);
            let follows_results = matches!(recent, [Tok::Percent | Tok::Int, Tok::Equal]);
            recent = [recent[1], token.kind];
            let is_op = matches!(token.kind, Tok::Bare | Tok::String)
                && code[token.span.range()].contains('.');
            depth <= 0 && follows_results && is_op
        })
    }

    pub fn start(&self) -> Start {
        let mut tokens = Lexer::new(self.code());
        let first = tokens.next_token();
        let word = self.text[first.span.range()].trim_matches('"');
        let mut kinds = tokens.map(|token| token.kind);
        match first.kind {
            Tok::End if self.is_separator() => Start::Separator,
            Tok::End => Start::Blank,
            Tok::Hash | Tok::Bang if kinds.next() == Some(Tok::Equal) => Start::Alias,
            Tok::TrailerOpen => Start::Trailer,
            Tok::RBrace => Start::CloseBrace,
            Tok::Caret => Start::Value,
            Tok::Percent => {
                let mut rest = kinds.skip_while(|it| {
                    matches!(it, Tok::Percent | Tok::Comma | Tok::Colon | Tok::Int)
                });
                let defines = rest.next() == Some(Tok::Equal) && rest.next() != Some(Tok::Percent);
                if defines { Start::Value } else { Start::Other }
            }
            Tok::Bare | Tok::String => match (first.kind, kinds.next()) {
                (Tok::String, next) if next != Some(Tok::LParen) => Start::Other,
                (_, Some(Tok::Equal)) => Start::Other,
                _ if self.defines_value_later() => Start::Value,
                _ if word == "module" || word == "builtin.module" => Start::Module,
                (Tok::Bare, _) if !word.contains('.') => Start::Other,
                _ if HEADER_ENDINGS.iter().any(|ending| word.ends_with(ending)) => Start::Header,
                _ => Start::Op,
            },
            _ => Start::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skipping_counts_as_reading_each_line_does() {
        let (alphabet, mut skips) = (['{', '}', '"', '/', '\n', '\r'], 0);
        for number in 0..6_usize.pow(6) {
            let start: String = (0..6).map(|at| alphabet[number / 6_usize.pow(at) % 6]).collect();
            let text = start + "\n}\n}\n";
            let mut skipping = lines(&text, 0);
            let (skipped, mut delta) = (skipping.skip_inside(2), 0);
            for line in lines(&text, 0).take_while(|line| line.offset < skipping.offset) {
                assert!(2 + delta + line.lowest > 0, "{text:?}");
                delta += line.delta;
            }
            assert_eq!(skipped, delta, "{text:?}");
            skips += usize::from(skipped != 0);
        }
        assert!(skips > 1000);
    }
}
