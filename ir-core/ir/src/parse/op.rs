//! One operation: its result names, the choice of syntax, and recovery when that fails.

use super::aliases::{Located, Trailing};
use super::phrases::Candidate;
use super::{Named, Parser, Tok};
use crate::diagnostic::nearest;
use crate::spec::OpSpec;
use crate::{
    BlockId, Checked, Diagnostic, OpId, OpState, Origin, RegionId, SmallVec, Span, Trait, builtin,
    limits,
};

/// The op being read.
#[derive(Default)]
pub(super) struct Frame<'a> {
    pub start: u32,
    pub spec: Option<&'static OpSpec>,
    pub name_span: Option<Span>,
    /// Its name as written, while its custom syntax is read.
    pub custom_name: Option<&'a str>,
    /// The op around it; `None` if that has no declaration.
    pub parent: Option<&'static OpSpec>,
    /// It is written in a syntax that is not known, so what looks like its regions may not be.
    pub is_guessed: bool,
    pub is_in_guessed: bool,
    pub regions: SmallVec<[RegionId; 2]>,
    /// It uses a broken alias, whose error is enough.
    pub is_tainted: bool,
    /// It was read to its end, but is not to be verified.
    pub is_faulty: bool,
}

/// `%name` or `%name:count`.
pub(super) type ResultGroup = (Span, usize);

impl<'a> Parser<'a> {
    /// Reports a fault of the current op, which is then read to its end but not verified.
    pub fn report_in_op(&mut self, diagnostic: Box<Diagnostic>) {
        self.frame.is_faulty = true;
        self.report(diagnostic);
    }

    /// The span of the current op's name.
    pub fn name_span(&self) -> Span {
        self.frame.name_span.unwrap_or(self.span())
    }

    /// Reads one op into `block`, whatever the text holds. It consumes at least one token.
    pub(super) fn operation(&mut self, block: BlockId) {
        self.halted |= self.options.cancel.is_cancelled();
        let (start, first_occurrence) = (self.span(), self.index.occurrences.len());
        let end = start.end as usize;
        let has_one_result = self.at(Tok::Percent)
            && matches!(
                self.text.as_bytes()[end..],
                [b' ', b'=', b' ', b'a'..=b'z' | b'A'..=b'Z' | b'"', ..]
            );
        let recalled = match self.token().kind {
            Tok::Percent if has_one_result => self.recall_phrase(block, end + 3, true),
            Tok::Bare | Tok::String => self.recall_phrase(block, start.start as usize, false),
            _ => Err(None),
        };
        let op = match recalled {
            Ok(op) if has_one_result => {
                self.define(start, 0, self.body.op(op).result(0));
                op
            }
            Ok(op) => op,
            Err(candidate) => self.operation_by_rules(block, candidate),
        };
        if self.options.index || self.index.occurrences.len() > first_occurrence {
            self.index.extents.insert(op, self.span_from(start));
            self.mark_symbol_definition(op, first_occurrence);
        }
    }

    #[inline(never)]
    fn operation_by_rules(&mut self, block: BlockId, candidate: Option<Candidate>) -> OpId {
        let (parent, is_in_guessed) = (self.frame.spec, self.frame.is_guessed);
        let frame = Frame { start: self.span().start, parent, is_in_guessed, ..Frame::default() };
        let outer = std::mem::replace(&mut self.frame, frame);
        let first_occurrence = self.index.occurrences.len();
        let mut groups = SmallVec::<[ResultGroup; 2]>::new();
        let mut state = OpState::new(builtin::unknown_spec(), Origin::default());
        let read = (self.result_names(&mut groups))
            .and_then(|()| self.after_results(&groups, &mut state, candidate));
        let location = read.unwrap_or_else(|error| {
            state = self.recover(error, &groups, first_occurrence);
            Trailing::None
        });
        self.update_operands(&mut state);
        let op = self.body.append_op(block, state);
        self.locate(Located::Op(op), location);
        if self.frame.is_faulty || self.frame.is_tainted {
            self.body.degrade(op);
        }
        self.frame = outer;
        self.bind_results(op, &groups);
        op
    }

    fn result_names(&mut self, groups: &mut SmallVec<[ResultGroup; 2]>) -> Checked {
        let mut total = 0;
        while self.at(Tok::Percent) || !groups.is_empty() {
            let span = self.span();
            self.expect_or(Tok::Percent, "expected valid ssa identifier")?;
            let count = if self.eat(Tok::Colon) { self.result_count(total) } else { Ok(1) };
            groups.push((span, *count.as_ref().unwrap_or(&1)));
            total += count?;
            if !self.eat(Tok::Comma) {
                return self.expect_or(Tok::Equal, "expected '=' after SSA name");
            }
        }
        Ok(())
    }

    fn result_count(&mut self, earlier: usize) -> Checked<usize> {
        if !self.at(Tok::Int) {
            return Err(self.wrong_token("expected integer number of results"));
        }
        let count: usize = self.spelling().parse().unwrap_or(usize::MAX);
        let message = match count {
            0 => "expected named operation to have at least 1 result".to_owned(),
            _ if count.saturating_add(earlier) > limits::RESULTS => {
                format!("the number of results exceeds the limit of {}", limits::RESULTS)
            }
            _ => return self.expect(Tok::Int).map(|()| count),
        };
        Err(Diagnostic::error(self.span(), message))
    }

    fn after_results(
        &mut self,
        groups: &[ResultGroup],
        state: &mut OpState,
        candidate: Option<Candidate>,
    ) -> Checked<Trailing> {
        let named: usize = groups.iter().map(|group| group.1).sum();
        match self.token().kind {
            Tok::Bare => self.custom_op(named, state)?,
            Tok::String => *state = self.generic_op()?,
            _ => return Err(self.wrong_token("expected operation name in quotes")),
        }
        if let Some(candidate) = candidate {
            self.keep_phrase(candidate, state);
        }
        self.frame.custom_name = None;
        let location = self.trailing_location()?;
        let message = match (state.result_types.len(), groups.first()) {
            (0, Some(_)) => "cannot name an operation with no results".to_owned(),
            (made, Some(_)) if made != named => {
                format!("operation defines {made} results but was provided {named} to bind")
            }
            _ => return Ok(location),
        };
        state.result_types = (0..named).map(|_| crate::Type::unknown()).collect();
        self.report_in_op(Diagnostic::error(groups[0].0, message));
        Ok(location)
    }

    /// The declared op that `name` means inside `parent`.
    pub(super) fn find_op(
        &self,
        name: &str,
        parent: Option<&'static OpSpec>,
    ) -> Option<&'static OpSpec> {
        if name.contains('.') {
            return self.registry.op(name);
        }
        self.registry.dialect(&parent?.default_dialect)?.op(name)
    }

    fn custom_op(&mut self, named_results: usize, state: &mut OpState) -> Checked {
        let name = self.spelling();
        let span = self.bump().span;
        self.frame.name_span = Some(span);
        self.frame.spec = self.find_op(name, self.frame.parent);
        let Some(spec) = self.frame.spec.filter(|spec| !spec.has(Trait::OpaqueSyntax)) else {
            if self.frame.spec.is_none() {
                self.check_may_exist(name, span)?;
            }
            self.frame.is_guessed = true;
            self.depend_on_context();
            *state = self.unparsed_op(named_results, false);
            return Ok(());
        };
        self.frame.custom_name = Some(&spec.name);
        self.enter_dialect(spec.dialect);
        (state.spec, state.origin) = (spec, Origin::at(span));
        match (spec.hooks.parse, &spec.format) {
            (Some(parse), _) => parse(self, state),
            (None, Some(format)) => format.parse_op(self, state),
            (None, None) => Err(self.error(span, "has no custom assembly form")),
        }
    }

    /// Fails if there is certainly no op called `name`.
    fn check_may_exist(&self, name: &str, span: Span) -> Checked {
        let (prefix, mnemonic) = match (name.split_once('.'), self.frame.parent) {
            (Some(parts), _) => parts,
            (None, Some(parent)) if !parent.dialect.is_imported() => {
                (parent.default_dialect.as_str(), name)
            }
            (None, _) => return Ok(()),
        };
        let is_prefixed = name.contains('.');
        let Some(dialect) = self.registry.dialect(prefix) else {
            let message = format!("Dialect `' not found for custom op '{name}' ");
            return if prefix.is_empty() { Err(Diagnostic::error(span, message)) } else { Ok(()) };
        };
        if dialect.is_open() || dialect.declares_op(mnemonic) {
            return Ok(());
        }
        let tried =
            if is_prefixed { String::new() } else { format!(" (tried '{prefix}.{name}' as well)") };
        let error = Diagnostic::error(span, format!("custom op '{name}' is unknown{tried}"));
        Err(match nearest(mnemonic, dialect.op_names()) {
            Some(similar) if is_prefixed => {
                error.help(format!("did you mean '{prefix}.{similar}'?"))
            }
            Some(similar) => error.help(format!("did you mean '{similar}'?")),
            None => error,
        })
    }

    /// Reports the error, and keeps the op as unparsed. Regions that were read are not read again,
    /// which would cost twice as much at each level of nesting.
    #[cold]
    fn recover(
        &mut self,
        error: Box<Diagnostic>,
        groups: &[ResultGroup],
        first_occurrence: usize,
    ) -> OpState {
        let is_misguessed = self.frame.is_in_guessed && self.frame.name_span.is_none();
        let is_repeated = self.scopes.is_cut_short || (self.halted && !self.diagnostics.is_empty());
        if !(self.frame.is_tainted || is_misguessed || is_repeated) {
            self.report(error);
        }
        (self.frame.custom_name, self.line.looked_up) = (None, None);
        match self.frame.name_span {
            Some(name) if self.frame.regions.is_empty() && !self.halted => {
                self.index.occurrences.truncate(first_occurrence);
                self.reset_to(name.end);
            }
            None if self.span().start == self.frame.start && !self.at(Tok::LBrace) => {
                self.bump();
            }
            _ => {}
        }
        self.frame.is_guessed = is_misguessed;
        self.unparsed_op(groups.iter().map(|group| group.1).sum(), true)
    }

    fn bind_results(&mut self, op: OpId, groups: &[ResultGroup]) {
        let mut index = 0;
        for &(span, count) in groups {
            for number in 0..count as u32 {
                self.define(span, number, self.body.op(op).result(index));
                index += 1;
            }
        }
    }

    #[inline(never)]
    fn mark_symbol_definition(&mut self, op: OpId, first_occurrence: usize) {
        let op = self.body.op(op);
        let is_symbol = op.might_have(Trait::Symbol) || op.has(Trait::OptionalSymbol);
        let Some(name) = is_symbol.then(|| op.string("sym_name")).flatten() else { return };
        let mentions = self.index.occurrences.iter_mut().skip(first_occurrence);
        let mut symbols = mentions.filter(|found| matches!(found.named, Named::Symbol(_)));
        if let Some(found) =
            symbols.next().filter(|found| found.named == Named::Symbol(name.into()))
        {
            // In generic form the name is a string, and a mention of it is a use.
            found.is_definition |= !self.text[op.span().range()].starts_with('"');
        }
    }
}
