//! Reads an op by recalling an earlier one that differs only in the names of its values.
//!
//! IR repeats a few phrases, such as `arith.addi %_, %_ : i32`. What the rules make of a line depends
//! on its text, on which of its operands are the same, on their types, and on the token after it. Any
//! rule that looks at more calls [`Parser::depend_on_context`], and its line is never recalled.

use super::bindings::mix;
use super::lexer::word_at;
use super::{Lexer, Named, Parser, Tok, Token};
use crate::body::Leaf;
use crate::spec::{Dialect, OpSpec};
use crate::{Attrs, BlockId, OpId, OpState, Origin, SmallVec, Span, Type, ValueId, limits};
use std::cell::{Cell, RefCell};

const SLOTS: usize = 4096;
/// Only shorter texts are recalled.
pub(super) const MAX_BYTES: usize = 256;
/// Below this depth, no such text can reach the limit on nesting.
pub(super) const MAX_DEPTH: u32 = limits::NESTING - 2 * MAX_BYTES as u32;
/// A few bytes can spell a large constant, which a cache would keep alive.
const MAX_WEIGHT: u64 = 64;
const MAX_MENTIONS: usize = 16;
/// Enough for the line, its names, and the token after it.
const MAX_WORDS: usize = 128;

/// Its lists lie inline where they can, since recalling one waits mostly for memory.
struct Phrase {
    words: SmallVec<[u64; 12]>,
    /// Of each distinct value that it mentions.
    types: SmallVec<[Type; 3]>,
    /// The op around it, if its name leaves out the dialect.
    parent: Option<Option<&'static OpSpec>>,
    name_length: usize,
    spec: &'static OpSpec,
    /// Positions in `types`.
    operands: SmallVec<[u8; 8]>,
    result_types: SmallVec<[Type; 2]>,
    attrs: Attrs,
}

#[derive(Default)]
struct Slot {
    phrase: Option<Box<Phrase>>,
    /// The hash of the last line that missed. A line is kept at its second miss, so that those which
    /// never come again push nothing out.
    missed: u64,
}

thread_local!(static CACHE: RefCell<Vec<Slot>> = const { RefCell::new(Vec::new()) });

/// The first `length` items count.
struct Short<T, const N: usize> {
    items: [T; N],
    length: usize,
}

impl<T: Copy + Default, const N: usize> Default for Short<T, N> {
    fn default() -> Self {
        Short { items: [T::default(); N], length: 0 }
    }
}

impl<T, const N: usize> std::ops::Deref for Short<T, N> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.length]
    }
}

/// The line being read, from the op's name on.
#[derive(Default)]
pub(super) struct Line {
    /// Its text in words of up to eight bytes, with a number for each name; then its surroundings.
    words: Short<u64, MAX_WORDS>,
    mentions: Short<(Span, ValueId), MAX_MENTIONS>,
    values: Short<ValueId, MAX_MENTIONS>,
    /// The names that the rules have looked up, while they read a line that may be kept.
    pub looked_up: Option<Vec<Span>>,
    is_contextual: Cell<bool>,
}

/// What [`Parser::keep_phrase`] needs to know of a line from before the rules read it.
pub(super) struct Candidate {
    slot: usize,
    end: usize,
    types: SmallVec<[Type; 3]>,
    scratch_uses: u64,
}

/// How many bytes of the word come before a `%`.
#[inline]
fn bytes_before_name(word: u64) -> usize {
    const ONES: u64 = u64::MAX / 0xFF;
    let zeroed = word ^ (ONES * u64::from(b'%'));
    (zeroed.wrapping_sub(ONES) & !zeroed & (ONES << 7)).trailing_zeros() as usize / 8
}

impl Parser<'_> {
    /// Says that what is being read depends on more than its own text, or changes more than its op.
    #[inline]
    pub(super) fn depend_on_context(&self) {
        self.line.is_contextual.set(true);
    }

    /// The syntax of `dialect` is about to be read.
    #[inline]
    pub(super) fn enter_dialect(&self, dialect: &'static Dialect) {
        if !dialect.is_context_free() {
            self.depend_on_context();
        }
    }

    /// Where an op that starts at `start` would end, if it fills the line up to its location.
    #[inline]
    fn phrase_end(&self, start: usize) -> Option<usize> {
        let rest = &self.text.as_bytes()[start..];
        let length = memchr::memchr(b'\n', &rest[..rest.len().min(MAX_BYTES)])?;
        let mut line = rest[..length].trim_ascii_end();
        if line.ends_with(b")") {
            line = &line[..memchr::memmem::rfind(line, b" loc(").unwrap_or(line.len())];
        }
        (!matches!(line.last()?, b'{' | 0)).then_some(start + line.len())
    }

    /// Fills `self.line` and gives a hash of its words, unless a name in it is not plainly defined.
    #[inline]
    fn scan_line(&mut self, start: usize, end: usize, next: Token) -> Option<u64> {
        let (bytes, Line { words, mentions, values, .. }) = (self.text.as_bytes(), &mut self.line);
        let (mut at, mut count, mut hash, mut mentioned, mut distinct) = (start, 0, 0, 0, 0);
        let mut add = |word: u64| {
            words.items[count % MAX_WORDS] = word;
            (count, hash) = (count + 1, mix(hash, word));
        };
        while at < end {
            let word = word_at(bytes, at, end - at);
            let length = bytes_before_name(word);
            if length == 8 {
                add(word);
                at += 8;
                continue;
            }
            let span = Span::new(at + length, Lexer::value_name_end(self.text, at + length));
            let value = self.scopes.certain_value(self.text, span)?;
            *mentions.items.get_mut(mentioned)? = (span, value);
            values.items[distinct] = value;
            let position = values.items.iter().position(|&it| it == value)?;
            (mentioned, distinct) = (mentioned + 1, distinct.max(position + 1));
            add(word & (u64::MAX >> (56 - 8 * length)));
            add(position as u64);
            at = span.end as usize;
        }
        add(self.registry.revision() << 16 | u64::from(b'%') << 8 | next.kind as u64);
        if next.kind == Tok::Bare {
            let span = Some(next.span.range()).filter(|span| span.len() <= MAX_BYTES)?;
            span.clone().step_by(8).for_each(|at| add(word_at(bytes, at, span.end - at)));
        }
        (words.length, mentions.length, values.length) = (count, mentioned, distinct);
        Some(hash)
    }

    /// If the op whose name is at `start` is like an earlier one, makes it at the end of `block` and
    /// reads on after it. Otherwise nothing is consumed, and the line may be worth keeping.
    #[inline]
    pub(super) fn recall_phrase(
        &mut self,
        block: BlockId,
        start: usize,
        named_results: usize,
    ) -> Result<OpId, Option<Candidate>> {
        let end = self.phrase_end(start).filter(|_| self.depth < MAX_DEPTH).ok_or(None)?;
        let mut lexer = Lexer::starting_at(self.text, end);
        let next = lexer.next_token();
        let hash = self.scan_line(start, end, next).ok_or(None)?;
        let slot = (hash >> (u64::BITS - SLOTS.ilog2())) as usize;
        let location = self.sure_location(next, &mut lexer).ok_or(None)?;
        let op = CACHE.with_borrow_mut(|slots| {
            if slots.is_empty() {
                slots.resize_with(SLOTS, Slot::default);
            }
            let Slot { phrase, missed } = &mut slots[slot];
            match phrase.as_deref().filter(|phrase| self.is_like(phrase)) {
                Some(phrase) if named_results == phrase.result_types.len() => {
                    Ok(self.make_op(phrase, block, start))
                }
                Some(_) => Err(false),
                None => Err(std::mem::replace(missed, hash) == hash),
            }
        });
        let op = op.map_err(|is_repeated| is_repeated.then(|| self.candidate(slot, end)))?;
        for at in 0..if self.options.index { self.line.mentions.len() } else { 0 } {
            let (span, value) = self.line.mentions[at];
            self.record(span, Named::Value(value), false);
        }
        (self.lexer, self.token, self.previous_end) = (lexer, next, end as u32);
        if let Some((alias, close)) = location {
            self.await_location(op, alias);
            self.token = close;
            self.bump();
        }
        Ok(op)
    }

    /// The alias and the `)` of a `loc(#alias)` at `next`, which `lexer` then passes over. `None` for
    /// any other location, which is left to the rules.
    #[inline]
    fn sure_location(&self, next: Token, lexer: &mut Lexer<'_>) -> Option<Option<(Span, Token)>> {
        if next.kind != Tok::Bare || self.text_of(next.span) != "loc" {
            return Some(None);
        }
        let [open, alias, close] = [(); 3].map(|()| lexer.next_token());
        let is_alias = [open.kind, alias.kind, close.kind] == [Tok::LParen, Tok::Hash, Tok::RParen]
            && !self.text_of(alias.span).contains('.');
        is_alias.then_some(Some((alias.span, close)))
    }

    #[inline]
    fn is_like(&self, phrase: &Phrase) -> bool {
        let Line { words, values, .. } = &self.line;
        phrase.words.len() == words.len()
            && phrase.words.iter().zip(&**words).fold(0, |differs, (a, b)| differs | (a ^ b)) == 0
            && phrase.parent.is_none_or(|parent| parent == self.frame.spec)
            && values.iter().zip(&phrase.types).all(|(&it, ty)| self.body.ty(it).identical(ty))
    }

    #[inline]
    fn make_op(&mut self, phrase: &Phrase, block: BlockId, start: usize) -> OpId {
        let leaf = Leaf {
            spec: phrase.spec,
            operands: phrase
                .operands
                .iter()
                .map(|&at| self.line.values.items[usize::from(at) % MAX_MENTIONS]),
            result_types: phrase.result_types.iter().cloned(),
            attrs: phrase.attrs.clone(),
            origin: Origin::at(Span::new(start, start + phrase.name_length)),
        };
        self.body.append_leaf(block, leaf)
    }

    #[cold]
    fn candidate(&mut self, slot: usize, end: usize) -> Candidate {
        self.line.is_contextual.set(false);
        self.line.looked_up = Some(Vec::new());
        let types = self.line.values.iter().map(|&value| self.body.ty(value).clone()).collect();
        Candidate { slot, end, types, scratch_uses: self.scratch.uses() }
    }

    /// Remembers what the rules made of a line, if nothing else had a say in that.
    #[cold]
    pub(super) fn keep_phrase(&mut self, candidate: Candidate, state: &mut OpState) {
        let Candidate { slot, end, types, scratch_uses } = candidate;
        let (looked_up, name) = (self.line.looked_up.take().unwrap_or_default(), self.name_span());
        let Line { words, mentions, values, is_contextual, .. } = &self.line;
        let stands_alone = !is_contextual.replace(true)
            && !self.frame.is_faulty
            && self.scratch.uses() == scratch_uses
            && self.previous_end as usize == end
            && looked_up.iter().eq(mentions.iter().map(|(span, _)| span))
            && state.is_leaf()
            && state.origin == Origin::at(name)
            && !types.iter().any(Type::is_unknown);
        let is_light = types.iter().chain(&state.result_types).all(|ty| ty.weight() <= MAX_WEIGHT)
            && state.attrs.iter().all(|(_, value)| value.weight() <= MAX_WEIGHT);
        let position = |operand| values.iter().position(|it| it == operand).map(|at| at as u8);
        let operands: Option<SmallVec<[u8; 8]>> = state.operands.iter().map(position).collect();
        let Some(operands) = operands.filter(|_| stands_alone && is_light) else { return };
        state.spec.add_defaults(&mut state.attrs);
        let phrase = Phrase {
            words: words[..].into(),
            types,
            parent: (!self.text_of(name).contains('.')).then_some(self.frame.parent),
            name_length: name.range().len(),
            spec: state.spec,
            operands,
            result_types: state.result_types.as_slice().into(),
            attrs: state.attrs.clone(),
        };
        CACHE.with_borrow_mut(|slots| slots[slot].phrase = Some(Box::new(phrase)));
    }
}
