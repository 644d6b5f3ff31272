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
}
