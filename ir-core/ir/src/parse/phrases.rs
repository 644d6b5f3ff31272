//! Reads an op by recalling an earlier one that differs only in the names of its values.
//!
//! IR repeats a few phrases, such as `arith.addi %_, %_ : i32`. What the rules make of a line depends
//! on its text, on which of its operands are the same, on their types, on its aliases, and on the token
//! after it. Any rule that looks at more calls [`Parser::depend_on_context`], and its line is never recalled.

use super::line::{Fingerprint, MAX_BYTES};
use super::ties::Ties;
use super::{Lexer, Named, Parser, Tok, Token};
use crate::body::Leaf;
use crate::spec::{Dialect, OpSpec};
use crate::verify::is_familiar;
use crate::{Attrs, BlockId, OpId, OpState, Origin, SmallVec, Span, Type, limits};
use std::cell::RefCell;
use std::num::NonZeroU16;

const SLOTS: usize = 4096;
/// Below this depth, no text that is recalled can reach the limit on nesting.
pub(super) const MAX_DEPTH: u32 = limits::NESTING - 2 * MAX_BYTES as u32;
/// A few bytes can spell a large constant, which a cache would keep alive.
const MAX_WEIGHT: u64 = 64;

struct Phrase {
    fingerprint: Fingerprint,
    /// The op around it, if its name leaves out the dialect.
    parent: Option<Option<&'static OpSpec>>,
    name_length: u32,
    spec: &'static OpSpec,
    /// Positions among the line's values.
    operands: SmallVec<[u8; 16]>,
    result_type: Option<Type>,
    attrs: Attrs,
    ties: Option<Box<Ties>>,
    /// The verifier has found that such an op meets its declaration.
    is_familiar: bool,
}

/// The phrases lie side by side behind a small table, since recalling one waits mostly for memory.
struct Cache {
    positions: [Option<NonZeroU16>; SLOTS],
    phrases: Vec<Phrase>,
    /// Tells the last line that missed each slot. A line is kept at its second miss, so that those
    /// which never come again push nothing out.
    missed: [u32; SLOTS],
}

thread_local! {
    static CACHE: RefCell<Cache> =
        const { RefCell::new(Cache { positions: [None; SLOTS], phrases: Vec::new(), missed: [0; SLOTS] }) };
}

impl Cache {
    #[inline]
    fn slot_of(fingerprint: Fingerprint) -> usize {
        fingerprint.0[0] as usize % SLOTS
    }

    /// The phrase in the line's slot, which may be another.
    #[inline]
    fn occupant(&mut self, fingerprint: Fingerprint) -> Option<&mut Phrase> {
        let position = self.positions[Cache::slot_of(fingerprint)]?;
        self.phrases.get_mut(usize::from(position.get()) - 1)
    }

    fn misses_again(&mut self, fingerprint: Fingerprint) -> bool {
        let mark = fingerprint.0[1] as u32;
        std::mem::replace(&mut self.missed[Cache::slot_of(fingerprint)], mark) == mark
    }

    fn keep(&mut self, phrase: Phrase) {
        if let Some(occupant) = self.occupant(phrase.fingerprint) {
            *occupant = phrase;
        } else {
            let slot = Cache::slot_of(phrase.fingerprint);
            self.phrases.push(phrase);
            self.positions[slot] = NonZeroU16::new(self.phrases.len() as u16);
        }
    }
}

/// What [`Parser::keep_phrase`] needs to know of a line from before the rules read it.
pub(super) struct Candidate {
    fingerprint: Fingerprint,
    end: usize,
    scratch_uses: u64,
}

impl Parser<'_> {
    /// Says that what is being read depends on more than its own text, or changes more than its op.
    #[inline]
    pub fn depend_on_context(&self) {
        self.line.is_contextual.set(true);
    }

    /// The syntax of `dialect` is about to be read.
    #[inline]
    pub(super) fn enter_dialect(&self, dialect: &'static Dialect) {
        if !dialect.is_context_free() {
            self.depend_on_context();
        }
    }

    /// If the op whose name is at `start` is like an earlier one, makes it at the end of `block` and
    /// reads on after it. Otherwise nothing is consumed, and the line may be worth keeping.
    #[inline]
    pub(super) fn recall_phrase(
        &mut self,
        block: BlockId,
        start: usize,
        has_result: bool,
    ) -> Result<OpId, Option<Candidate>> {
        let end = self.line_end(start).filter(|_| self.depth < MAX_DEPTH).ok_or(None)?;
        let mut lexer = Lexer::starting_at(self.text, end);
        let next = lexer.next_token();
        let fingerprint = self.scan_line(start, end, next).ok_or(None)?;
        let location = self.sure_location(next, &mut lexer).ok_or(None)?;
        let op = CACHE.with(|cache| {
            // Whoever is asked for an alias may have to parse its definition meanwhile.
            let mut cache = cache.try_borrow_mut().or(Err(false))?;
            let is_like = |phrase: &&mut Phrase| {
                phrase.fingerprint == fingerprint
                    && phrase.parent.is_none_or(|parent| parent == self.frame.spec)
            };
            match cache.occupant(fingerprint).filter(is_like) {
                Some(phrase) if has_result != phrase.result_type.is_some() => Err(false),
                Some(phrase) if phrase.ties.as_ref().is_none_or(|ties| self.renew(ties)) => {
                    Ok(self.make_op(phrase, block, start))
                }
                _ => Err(cache.misses_again(fingerprint)),
            }
        });
        let op = op.map_err(|is_repeated| {
            is_repeated.then(|| self.candidate(fingerprint, end)).flatten()
        })?;
        for at in 0..if self.options.index { self.line.spans().len() } else { 0 } {
            self.record(self.line.spans()[at], Named::Value(self.line.values()[at]), false);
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
    fn make_op(&mut self, phrase: &mut Phrase, block: BlockId, start: usize) -> OpId {
        let values = self.line.values();
        let leaf = Leaf {
            spec: phrase.spec,
            operands: phrase.operands.iter().map(|&at| values[usize::from(at)]),
            result_types: phrase.result_type.iter().cloned(),
            attrs: phrase.attrs.clone(),
            origin: Origin::at(Span::new(start, start + phrase.name_length as usize)),
        };
        let op = self.body.append_leaf(block, leaf);
        phrase.is_familiar = phrase.is_familiar || is_familiar(self.body.op(op));
        if phrase.is_familiar && self.line.is_dominated {
            self.proven.push(op);
        }
        op
    }

    /// `None` if a type is unknown, since the rules may settle it.
    #[cold]
    fn candidate(&mut self, fingerprint: Fingerprint, end: usize) -> Option<Candidate> {
        let mut types = self.line.values().iter().map(|&value| self.body.ty(value));
        types.all(|ty| !ty.is_unknown()).then(|| {
            self.line.is_contextual.set(false);
            (self.line.looked_up, self.line.ties) = (Some(Vec::new()), Ties::default());
            Candidate { fingerprint, end, scratch_uses: self.scratch.uses() }
        })
    }

    /// Remembers what the rules made of a line, if nothing else had a say in that.
    #[cold]
    pub(super) fn keep_phrase(&mut self, candidate: Candidate, state: &mut OpState) {
        let Candidate { fingerprint, end, scratch_uses } = candidate;
        let (looked_up, name) = (self.line.looked_up.take().unwrap_or_default(), self.name_span());
        let stands_alone = !self.line.is_contextual.replace(true)
            && !self.frame.is_faulty
            && self.scratch.uses() == scratch_uses
            && self.previous_end as usize == end
            && looked_up == self.line.spans()
            && state.is_leaf()
            && state.result_types.len() <= 1
            && state.origin == Origin::at(name);
        let is_light = state.result_types.iter().all(|ty| ty.weight() <= MAX_WEIGHT)
            && state.attrs.iter().all(|(_, value)| value.weight() <= MAX_WEIGHT);
        let position =
            |operand| self.line.values().iter().position(|it| it == operand).map(|at| at as u8);
        let operands: Option<_> = state.operands.iter().map(position).collect();
        let Some(operands) = operands.filter(|_| stands_alone && is_light) else { return };
        state.spec.add_defaults(&mut state.attrs);
        let ties = std::mem::take(&mut self.line.ties);
        let phrase = Phrase {
            fingerprint,
            parent: (!self.text_of(name).contains('.')).then_some(self.frame.parent),
            name_length: name.end - name.start,
            spec: state.spec,
            operands,
            result_type: state.result_types.first().cloned(),
            attrs: state.attrs.clone(),
            ties: (!ties.is_empty()).then(|| Box::new(ties)),
            is_familiar: false,
        };
        CACHE.with_borrow_mut(|cache| cache.keep(phrase));
    }
}
