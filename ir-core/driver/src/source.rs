//! A named text, with the lines and columns of its offsets.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// A text and what diagnostics call it. Lines are found on first use.
pub struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
    starts: OnceLock<Arc<[u32]>>,
}

impl<'a> Source<'a> {
    pub fn new(name: &'a str, text: &'a str) -> Source<'a> {
        Source { name, text, starts: OnceLock::new() }
    }

    pub(crate) fn line_starts(&self) -> &Arc<[u32]> {
        self.starts.get_or_init(|| {
            let later = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at as u32 + 1);
            std::iter::once(0).chain(later).collect()
        })
    }

    /// The line, and the column in bytes as MLIR counts it, both from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let offset = offset.min(self.text.len());
        let line = self.line_starts().partition_point(|&start| start as usize <= offset);
        (line, offset - self.line_starts()[line - 1] as usize + 1)
    }

    /// The bytes of a line, counted from 1, without its line break.
    pub fn line(&self, number: usize) -> Option<Range<usize>> {
        let start = *self.line_starts().get(number.checked_sub(1)?)? as usize;
        let end = self.line_starts().get(number).map_or(self.text.len(), |next| *next as usize - 1);
        Some(start..end - usize::from(self.text[start..end].ends_with('\r')))
    }
}
