//! Between LSP's lines and UTF-16 columns, and byte offsets.

use crate::types::{Position, Range};
use ir::Span;
use ropey::Rope;

/// A position past the end of its line or of the text, or inside a surrogate pair, moves back.
pub(crate) fn offset(text: &Rope, position: Position) -> usize {
    let row = position.line as usize;
    let Some(line) = text.get_line(row) else { return text.len_bytes() };
    let breaks =
        line.chars_at(line.len_chars()).reversed().take_while(|c| matches!(c, '\n' | '\r'));
    let content = line.slice(..line.len_chars() - breaks.count());
    let units = (position.character as usize).min(content.len_utf16_cu());
    text.line_to_byte(row) + content.char_to_byte(content.utf16_cu_to_char(units))
}

pub(crate) fn span(text: &Rope, range: Range) -> Span {
    let (start, end) = (offset(text, range.start), offset(text, range.end));
    Span::new(start.min(end), start.max(end))
}

pub(crate) fn position(text: &Rope, offset: u32) -> Position {
    let offset = (offset as usize).min(text.len_bytes());
    let row = text.byte_to_line(offset);
    let column = if text.len_bytes() == text.len_chars() {
        offset - text.line_to_byte(row)
    } else {
        let units = |at: usize| text.char_to_utf16_cu(at);
        units(text.byte_to_char(offset)) - units(text.line_to_char(row))
    };
    Position::new(row as u32, column as u32)
}

pub(crate) fn range(text: &Rope, span: Span) -> Range {
    Range::new(position(text, span.start), position(text, span.end))
}

/// As [`range`], for a text that is no rope yet. It reads all that comes before the span's end.
pub(crate) fn scanned_range(text: &str, span: Span) -> Range {
    let [start, end] = [span.start, span.end].map(|at| text.floor_char_boundary(at as usize));
    let first = scanned(text, 0..start, Position::default());
    Range::new(first, scanned(text, start..end.max(start), first))
}

/// The position after `bytes`, which start at `from`.
fn scanned(text: &str, bytes: std::ops::Range<usize>, from: Position) -> Position {
    let (part, onward) = (&text[bytes.clone()], &text.as_bytes()[bytes.start..]);
    let is_break = |&at: &usize| !onward[at..].starts_with(b"\r\n");
    let breaks = memchr::memchr_iter(b'\n', part.as_bytes()).count()
        + memchr::memchr_iter(b'\r', part.as_bytes()).filter(is_break).count();
    let last_break = memchr::memchr2_iter(b'\n', b'\r', part.as_bytes()).rfind(is_break);
    let (column, rest) = last_break.map_or((from.character, part), |at| (0, &part[at + 1..]));
    let units = if rest.is_ascii() { rest.len() } else { rest.encode_utf16().count() };
    Position::new(from.line + breaks as u32, column + units as u32)
}

/// Converts many offsets that do not decrease, faster than [`position`] would.
pub(crate) struct Sweep<'a> {
    bytes: std::iter::Peekable<ropey::iter::Bytes<'a>>,
    offset: u32,
    position: Position,
}

impl<'a> Sweep<'a> {
    pub fn new(text: &'a Rope, offset: u32) -> Sweep<'a> {
        Sweep {
            bytes: text.bytes_at(offset as usize).peekable(),
            offset,
            position: position(text, offset),
        }
    }

    pub fn advance(&mut self, to: u32) -> Position {
        while self.offset < to
            && let Some(byte) = self.bytes.next()
        {
            self.offset += 1;
            match byte {
                b'\r' if self.bytes.peek() == Some(&b'\n') => {}
                b'\r' | b'\n' => self.position = Position::new(self.position.line + 1, 0),
                // A character counts at its first byte, and twice if it has four.
                0x80..=0xBF => {}
                0xF0.. => self.position.character += 2,
                _ => self.position.character += 1,
            }
        }
        self.position
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_utf16_units_and_moves_back() {
        let text = Rope::from("é😀x\r\n\u{2028}b\rc");
        let at = |line, character| offset(&text, Position::new(line, character));
        assert_eq!([at(0, 1), at(0, 2), at(0, 3), at(0, 99)], [2, 2, 6, 7]);
        assert_eq!([at(1, 1), at(2, 0), at(9, 0)], [12, 14, 15]);
        assert_eq!(position(&text, 6), Position::new(0, 3));
        assert_eq!(position(&text, 99), Position::new(2, 1));
        let mut sweep = Sweep::new(&text, 0);
        for offset in [2, 6, 7, 9, 13, 15] {
            assert_eq!(sweep.advance(offset), position(&text, offset));
        }
    }

    #[test]
    fn scanning_gives_what_the_rope_gives() {
        let text = "é😀x\r\n\u{2028}b\rc\n\n\r\r\nd\r";
        for span in (0..text.len() + 2).flat_map(|end| (0..=end).map(move |at| Span::new(at, end)))
        {
            assert_eq!(scanned_range(text, span), range(&text.into(), span), "{span:?}");
        }
    }
}
