//! Sums up the line of an op, but for the names of its values, without reading it by the rules.

use super::ties::Ties;
use super::window::{SALTS, WIDTH, Window, mix};
use super::{Lexer, Parser, Tok, Token};
use crate::{Span, ValueId};
use std::cell::Cell;
use wide::u8x64;

/// Only shorter texts are recalled.
pub(super) const MAX_BYTES: usize = 256;
const MAX_MENTIONS: usize = 16;

/// Stands for a text and its surroundings, as a type's fingerprint does for the type.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Fingerprint(pub [u64; 2]);

impl Fingerprint {
    #[inline(always)]
    fn add(&mut self, [low, high]: [u64; 2]) {
        let [first, second] = self.0;
        self.0 = [mix(low ^ SALTS[0], high ^ first), mix(high ^ SALTS[1], low ^ second)];
    }

    /// Adds what is a hash already. More has to follow.
    #[inline(always)]
    fn add_hash(&mut self, [low, high]: [u64; 2]) {
        self.0 = [self.0[0] ^ low, self.0[1] ^ high];
    }
}

/// The line being read, from the op's name on.
#[derive(Default)]
pub(super) struct Line {
    start: u32,
    spans: [Span; MAX_MENTIONS],
    values: [ValueId; MAX_MENTIONS],
    mentions: usize,
    /// Its values are sure to dominate it.
    pub is_dominated: bool,
    /// The names that the rules have looked up, while they read a line that may be kept.
    pub looked_up: Option<Vec<Span>>,
    /// What else they have found meanwhile.
    pub ties: Ties,
    pub is_contextual: Cell<bool>,
}

impl Line {
    pub fn may_be_kept(&self) -> bool {
        self.looked_up.is_some() && !self.is_contextual.get()
    }

    /// Where the text goes on after the first `count` names.
    pub fn end_of_values(&self, count: usize) -> u32 {
        self.spans()[..count].last().map_or(self.start, |name| name.end)
    }

    /// Of each `%name`.
    #[inline]
    pub fn spans(&self) -> &[Span] {
        &self.spans[..self.mentions]
    }

    #[inline]
    pub fn values(&self) -> &[ValueId] {
        &self.values[..self.mentions]
    }
}

#[inline(always)]
fn line_length(text: &[u8], start: usize) -> Option<usize> {
    let rest = &text[start..text.len().min(start + MAX_BYTES)];
    let ends = |&block: &[u8; 64]| u8x64::from(block).simd_eq(u8x64::splat(b'\n')).to_bitmask();
    match rest.first_chunk().map_or(0, ends) {
        0 => memchr::memchr(b'\n', rest),
        ends => Some(ends.trailing_zeros() as usize),
    }
}

impl Parser<'_> {
    /// Where an op that starts at `start` would end, if it fills the line up to its location.
    #[inline(always)]
    pub(super) fn line_end(&self, start: usize) -> Option<usize> {
        let text = self.text.as_bytes();
        let mut line = text[start..start + line_length(text, start)?].trim_ascii_end();
        if line.ends_with(b")") {
            line = &line[..memchr::memmem::rfind(line, b" loc(").unwrap_or(line.len())];
        }
        (!matches!(line.last()?, b'{' | 0)).then_some(start + line.len())
    }

    /// Fills `self.line`, unless a name in it is not plainly defined. The fingerprint covers the text
    /// between the names, their types, which of them are the same, and the token after the line.
    #[inline(always)]
    pub(super) fn scan_line(
        &mut self,
        start: usize,
        end: usize,
        next: Token,
    ) -> Option<Fingerprint> {
        let (text, line) = (self.text.as_bytes(), &mut self.line);
        let mut fingerprint = Fingerprint([SALTS[1] ^ self.registry.revision(), SALTS[0]]);
        let (mut at, mut mentions, mut earliest) = (start, 0, u32::MAX);
        while at < end {
            let window = Window::at(text, at).first(end - at);
            let length = window.before(b'%');
            fingerprint.add(window.first(length + 1).words());
            at += length;
            if length == WIDTH {
                continue;
            }
            let span = Span::new(at, Lexer::value_name_end(self.text, at));
            let binding = self.scopes.certain(self.text, span)?;
            let is_same = |&value: &ValueId| u64::from(value == binding.value);
            let same = line.values.get(..mentions)?.iter().fold(0, |all, it| 2 * all + is_same(it));
            let [low, high] = self.body.ty(binding.value).contents_fingerprint();
            fingerprint
                .add_hash([low ^ same.wrapping_mul(SALTS[0]), high ^ same.wrapping_mul(SALTS[1])]);
            (*line.spans.get_mut(mentions)?, line.values[mentions]) = (span, binding.value);
            (at, mentions, earliest) =
                (span.end as usize, mentions + 1, earliest.min(binding.span.start));
        }
        (line.start, line.mentions) = (start as u32, mentions);
        line.is_dominated = earliest >= self.scopes.dominance_floor;
        fingerprint.add([next.kind as u64, u64::MAX]);
        if next.kind == Tok::Bare {
            let span = Some(next.span.range()).filter(|span| span.len() <= MAX_BYTES)?;
            let words = |at: usize| Window::at(text, at).first(span.end - at).words();
            span.clone().step_by(WIDTH).for_each(|at| fingerprint.add(words(at)));
        }
        Some(fingerprint)
    }
}
