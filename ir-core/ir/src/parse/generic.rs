//! The generic form that every op has.

use super::{Delimiter, Parser, Tok, unescape};
use crate::spec::{OPERAND_SEGMENTS, RESULT_SEGMENTS};
use crate::{Attr, Checked, Diagnostic, Foreign, OpState, Origin, Span, builtin};

impl Parser<'_> {
    pub(super) fn generic_op(&mut self) -> Checked<OpState> {
        let mut state = self.generic_name()?;
        self.expect_or(Tok::LParen, "expected '(' to start operand list")?;
        let operands = self.operands(Delimiter::None)?;
        self.expect_or(Tok::RParen, "expected ')' to end operand list")?;
        if self.at(Tok::LSquare) {
            if !state.spec.has(crate::Trait::Terminator) && state.foreign.is_none() {
                return Err(self.plain_error(self.span(), "successors in non-terminator"));
            }
            state.successors = self.list(Delimiter::Square, Self::successor)?.into();
        }
        if self.eat(Tok::Less) {
            let properties = self.attr()?;
            self.expect_or(Tok::Greater, "expected '>' to close properties")?;
            self.set_properties(&mut state, properties)?;
        }
        if self.eat(Tok::LParen) {
            state.regions = self.list(Delimiter::None, |parser| parser.region(&[]))?.into();
            self.expect_or(Tok::RParen, "expected ')' to end region list")?;
        }
        self.attr_dict(&mut state.attrs)?;
        self.expect_or(Tok::Colon, "expected ':' followed by operation type")?;
        let start = self.span();
        let ty = self.ty()?;
        let span = self.span_from(start);
        let (inputs, results) =
            ty.as_function().ok_or_else(|| Diagnostic::error(span, "expected function type"))?;
        if inputs.len() != operands.len() {
            let plural = if operands.len() == 1 { "" } else { "s" };
            let message = format!(
                "expected {} operand type{plural} but had {}",
                operands.len(),
                inputs.len()
            );
            return Err(Diagnostic::error(span, message));
        }
        self.add_typed_operands(&mut state, &operands, inputs, span)?;
        state.result_types = results.into();
        Ok(state)
    }

    fn generic_name(&mut self) -> Checked<OpState> {
        let bytes = unescape(self.spelling());
        let (name, span) = (String::from_utf8_lossy(&bytes), self.bump().span);
        self.frame.name_span = Some(span);
        if name.is_empty() {
            return Err(Diagnostic::error(span, "empty operation name is invalid"));
        }
        if name.contains('\0') {
            return Err(Diagnostic::error(span, "null character not allowed in operation name"));
        }
        self.frame.spec = self.registry.op(&name);
        let mut state =
            OpState::new(self.frame.spec.unwrap_or_else(builtin::unknown_spec), Origin::at(span));
        if self.frame.spec.is_none() {
            self.check_unregistered(&name, span);
            state.foreign = Some(Box::new(Foreign { name: name.into(), ..Foreign::default() }));
        }
        Ok(state)
    }

    /// Reports `name` if its dialect is loaded, and certainly has no such op.
    pub fn check_unregistered(&mut self, name: &str, span: Span) {
        let Some((prefix, mnemonic)) = name.split_once('.') else { return };
        if self
            .registry
            .dialect(prefix)
            .is_some_and(|it| !it.is_open() && !it.declares_op(mnemonic))
        {
            let message = format!(
                "unregistered operation '{name}' found in dialect ('{prefix}') that does not allow unknown operations"
            );
            self.report(Diagnostic::error(span, message));
        }
    }

    /// As in MLIR, an entry that the op does not declare is dropped.
    pub(crate) fn set_properties(&self, state: &mut OpState, properties: Attr) -> Checked {
        if let Some(foreign) = &mut state.foreign {
            foreign.properties = Some(properties);
            return Ok(());
        }
        let entries = properties.as_dict().ok_or_else(|| {
            let message = format!(
                "invalid properties {properties} for op {}: expected DictionaryAttr to set properties",
                state.spec.name
            );
            Diagnostic::error(state.origin.span, message)
        })?;
        for (name, value) in entries.iter() {
            let name = match name.as_str() {
                "operand_segment_sizes" => OPERAND_SEGMENTS.into(),
                "result_segment_sizes" => RESULT_SEGMENTS.into(),
                _ => name.clone(),
            };
            if state.spec.is_inherent(&name) {
                state.attrs.set(name, value.clone());
            }
        }
        Ok(())
    }
}
