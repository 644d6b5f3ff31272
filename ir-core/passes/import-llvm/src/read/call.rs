//! The syntax of `call` and `invoke`.

use super::parser::Parser;
use super::tree::*;
use super::types::{Type, TypeId};
use super::{Result, fail};

impl<'a> Parser<'a> {
    /// Reads what follows the keyword and flags. Returns the call's index and its result type.
    pub fn call(&mut self, tail: u8) -> Result<(u32, TypeId)> {
        let convention = self.calling_convention()?;
        let result_attributes = self.attributes()?;
        let space = self.address_space()?.unwrap_or(self.scope.program_address_space);
        let stated = self.any_type()?;
        let (mut assembly, mut callee) = (None, None);
        if self.eat_word("asm") {
            assembly = Some(Box::new(self.inline_assembly()?));
        } else {
            let pointer = self.intern(Type::Pointer(space));
            callee = Some(self.value(pointer)?);
        }
        let first_set = self.scope.body.argument_attributes.len();
        let (ty, result) = self.arguments(stated)?;
        let arguments = Run::new(first_set, self.scope.body.argument_attributes.len());
        let attributes = self.attributes()?;
        let bundles = self.bundles()?;
        let body = &mut self.scope.body;
        body.operands.extend(callee);
        body.calls.push(Call {
            ty,
            tail,
            convention,
            result_attributes,
            attributes,
            arguments,
            bundles,
            assembly,
        });
        Ok((body.calls.len() as u32 - 1, result))
    }

    /// Returns the function type and its result; `stated` is one of the two.
    fn arguments(&mut self, stated: TypeId) -> Result<(TypeId, TypeId)> {
        let first = self.token.span;
        let mut types = Vec::new();
        self.expect(b'(')?;
        // The `...` of a musttail call only repeats what its type says.
        self.parameter_list(|parser| {
            let first = parser.token.span;
            let ty = parser.ty()?;
            let attributes = parser.attributes()?;
            parser.scope.body.argument_attributes.push(attributes);
            parser.operand(ty)?;
            match &parser.module.types[stated] {
                _ if ty == TypeId::LABEL => return fail(first, "a label cannot be an argument"),
                Type::Function { parameters, variadic, .. } => match parameters.get(types.len()) {
                    Some(&expected) => parser.check_type(parser.since(first), ty, expected)?,
                    None if *variadic => {}
                    None => return fail(parser.since(first), "too many arguments specified"),
                },
                _ => {}
            }
            types.push(ty);
            Ok(())
        })?;
        match &self.module.types[stated] {
            Type::Function { parameters, .. } if types.len() < parameters.len() => {
                fail(self.since(first), "not enough parameters specified for call")
            }
            Type::Function { result, .. } => Ok((stated, *result)),
            Type::Label | Type::Metadata => fail(first, "invalid result type for a call"),
            _ => {
                let ty =
                    Type::Function { result: stated, parameters: types.into(), variadic: false };
                Ok((self.intern(ty), stated))
            }
        }
    }

    fn bundles(&mut self) -> Result<Box<[(Bytes<'a>, usize)]>> {
        let mut bundles = Vec::new();
        if self.eat(b'[') {
            self.list(b']', |parser| {
                let tag = parser.string()?;
                let before = parser.scope.body.operands.len();
                parser.expect(b'(')?;
                parser.list(b')', |parser| parser.ty().and_then(|ty| parser.operand(ty)))?;
                bundles.push((tag, parser.scope.body.operands.len() - before));
                Ok(())
            })?;
        }
        Ok(bundles.into())
    }

    fn inline_assembly(&mut self) -> Result<InlineAssembly<'a>> {
        let has_side_effects = self.eat_word("sideeffect");
        let aligns_stack = self.eat_word("alignstack");
        let is_intel = self.eat_word("inteldialect");
        let unwind = self.token.span;
        if self.eat_word("unwind") {
            self.ignore(unwind, "'unwind' on inline assembly");
        }
        let text = self.string()?;
        self.expect(b',')?;
        let constraints = self.string()?;
        Ok(InlineAssembly { text, constraints, has_side_effects, aligns_stack, is_intel })
    }
}
