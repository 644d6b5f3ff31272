//! Regions, their blocks, and the arguments that an op's header declares for them.

use super::aliases::{Located, Trailing};
use super::{Delimiter, Operand, Parser, Tok};
use crate::{
    Attrs, BlockId, Checked, Diagnostic, OpState, Origin, Place, RegionId, Span, Trait, Type,
};

/// An argument of a region's entry block, as the op's header names it.
#[derive(Clone, Debug)]
pub struct Argument {
    /// The `%name`; empty if the header gives only a type.
    pub span: Span,
    /// Unknown until the syntax or the hook gives it.
    pub ty: Type,
    pub attrs: Attrs,
    pub(super) location: Trailing,
}

impl Argument {
    pub fn new(span: Span, ty: Type) -> Argument {
        Argument { span, ty, attrs: Attrs::new(), location: Trailing::None }
    }

    pub fn is_named(&self) -> bool {
        self.span.start < self.span.end
    }
}

impl Parser<'_> {
    /// `%name`, then `: type` and `{attributes}` if asked for, then perhaps a location.
    pub fn argument(&mut self, with_type: bool, with_attrs: bool) -> Checked<Argument> {
        let mut argument = Argument::new(self.span(), Type::unknown());
        self.expect_or(Tok::Percent, "expected SSA operand")?;
        if self.at(Tok::Hash) {
            return Err(self.plain_error(self.span(), "result number not allowed in argument list"));
        }
        if with_type {
            self.expect(Tok::Colon)?;
            argument.ty = self.ty()?;
        }
        if with_attrs {
            self.attr_dict(&mut argument.attrs)?;
        }
        argument.location = self.trailing_location()?;
        Ok(argument)
    }

    pub fn arguments(&mut self, delimiter: Delimiter, with_types: bool) -> Checked<Vec<Argument>> {
        if delimiter == Delimiter::None && !self.at(Tok::Percent) {
            return Ok(Vec::new());
        }
        self.list_in(delimiter, " in argument list", |parser| parser.argument(with_types, false))
    }

    /// `(%argument = %operand, ...)`
    pub fn assignments(&mut self) -> Checked<(Vec<Argument>, Vec<Operand>)> {
        self.expect(Tok::LParen)?;
        if self.eat(Tok::RParen) {
            return Ok(Default::default());
        }
        let mut operands = Vec::new();
        let arguments = self.list(Delimiter::None, |parser| {
            let argument = parser.argument(false, false)?;
            parser.expect(Tok::Equal)?;
            operands.push(parser.operand()?);
            Ok(argument)
        })?;
        self.expect_or(Tok::RParen, "expected ',' or ')'")?;
        Ok((arguments, operands))
    }

    /// `{...}`. Faults inside are reported, not returned. `{}` with no arguments has no block.
    pub fn region(&mut self, arguments: &[Argument]) -> Checked<RegionId> {
        self.region_with(arguments, false)
    }

    /// As [`Self::region`], but names from outside may be defined again.
    pub fn shadowing_region(&mut self, arguments: &[Argument]) -> Checked<RegionId> {
        self.region_with(arguments, true)
    }

    /// Gives an empty region if no `{` is next.
    pub fn optional_region(&mut self, arguments: &[Argument]) -> Checked<RegionId> {
        if self.at(Tok::LBrace) { self.region(arguments) } else { Ok(self.body.new_region()) }
    }

    fn region_with(&mut self, arguments: &[Argument], may_shadow: bool) -> Checked<RegionId> {
        let open = self.span();
        self.expect_or(Tok::LBrace, "expected '{' to begin a region")?;
        self.depend_on_context();
        let region = self.body.new_region();
        self.frame.regions.push(region);
        let scope = self.open_scope();
        if may_shadow {
            self.scopes.shadow_floor = self.frame.start;
        }
        if self.frame.spec.is_none_or(|spec| spec.has(Trait::Isolated)) || self.frame.is_guessed {
            self.scopes.dominance_floor = self.frame.start;
        }
        let outcome = self.nested(|parser| {
            parser.blocks(region, arguments);
            Ok(())
        });
        if !self.eat(Tok::RBrace) && !self.halted && !self.scopes.is_cut_short {
            let error = self.wrong_token("expected operation name in quotes");
            self.report(error.help_at(Place::Span(open), "this '{' is never closed"));
            (self.scopes.is_unbalanced, self.scopes.is_cut_short) = (true, true);
        }
        self.close_scope(scope);
        if self.options.index {
            self.index.regions.push(self.span_from(open));
        }
        outcome.map(|()| region)
    }

    fn blocks(&mut self, region: RegionId, arguments: &[Argument]) {
        let is_named = arguments.first().is_some_and(Argument::is_named);
        if is_named && self.at(Tok::Caret) {
            let message = "invalid block name in region with named arguments";
            self.report_in_op(self.plain_error(self.span(), message));
        }
        let has_entry =
            is_named || !(self.at(Tok::Caret) || (arguments.is_empty() && self.at(Tok::RBrace)));
        let mut current = has_entry.then(|| self.body.append_block(region));
        if let Some(entry) = current.filter(|_| is_named) {
            arguments.iter().for_each(|argument| self.entry_argument(entry, argument));
        }
        while !self.halted {
            match (self.token().kind, current) {
                (Tok::RBrace | Tok::End, _) => break,
                (Tok::Caret, _) | (_, None) => current = Some(self.block_header(region)),
                (_, Some(block)) => self.operation(block),
            }
        }
    }

    fn entry_argument(&mut self, block: BlockId, argument: &Argument) {
        let Some(previous) = self.clash(argument.span) else {
            return self.add_named(block, argument);
        };
        let name = self.text_of(argument.span);
        let message = format!("region entry argument '{name}' is already in use");
        self.report(
            Diagnostic::error(argument.span, message).note(previous, "previously referenced here"),
        );
        let floor = std::mem::replace(&mut self.scopes.shadow_floor, u32::MAX);
        self.add_named(block, argument);
        self.scopes.shadow_floor = floor;
    }

    pub(super) fn add_named(&mut self, block: BlockId, argument: &Argument) {
        let value = self.body.add_argument(block, argument.ty.clone());
        self.body.set_argument_origin(value, Origin::at(argument.span));
        self.locate(Located::Argument(value), argument.location.clone());
        self.define(argument.span, 0, value);
    }

    fn block_header(&mut self, region: RegionId) -> BlockId {
        if self.body.entry_block(region).is_some() {
            self.scopes.dominance_floor = self.span().start;
        }
        let block = self.define_block();
        self.body.insert_block(block, region, None);
        let name = self.frame.custom_name.take();
        if let Err(error) = self.block_arguments(block) {
            self.report(error);
            self.scopes.is_unbalanced = true;
            while !self.at_line_start() && !matches!(self.token().kind, Tok::RBrace | Tok::End) {
                let token = self.bump();
                if token.kind == Tok::Percent && self.clash(token.span).is_none() {
                    self.add_named(block, &Argument::new(token.span, Type::unknown()));
                }
            }
        }
        self.frame.custom_name = name;
        block
    }

    fn block_arguments(&mut self, block: BlockId) -> Checked {
        if self.at(Tok::LParen) {
            self.list(Delimiter::Paren, |parser| {
                let mut argument = Argument::new(parser.span(), Type::unknown());
                parser.expect_or(Tok::Percent, "expected SSA operand")?;
                let typed = parser
                    .expect_or(Tok::Colon, "expected ':' and type for SSA operand")
                    .and_then(|()| Ok((parser.ty()?, parser.trailing_location()?)))
                    .map(|(ty, location)| (argument.ty, argument.location) = (ty, location));
                parser.add_named(block, &argument);
                typed
            })?;
        }
        self.expect_or(Tok::Colon, "expected ':' after block name")
    }

    /// Gives the region a block, and ends it with the implicit terminator of the op being read.
    pub fn ensure_terminator(&mut self, region: RegionId, state: &OpState) {
        let block = self.body.last_block(region).unwrap_or_else(|| self.body.append_block(region));
        let is_ended = self.body.last_op(block).map(|op| self.body.op(op)).is_some_and(|last| {
            last.has(Trait::Terminator) || last.foreign().is_some_and(crate::Foreign::is_doubtful)
        });
        let name = state.spec.implicit_terminator.as_ref().filter(|_| !is_ended);
        if let Some(spec) = name.and_then(|name| self.registry.op(name)) {
            let mut terminator = OpState::new(spec, state.origin.clone());
            if spec.has(Trait::OperandSegments) {
                terminator.set_segments(&vec![0; spec.operands.len()]);
            }
            self.body.append_op(block, terminator);
        }
    }
}
