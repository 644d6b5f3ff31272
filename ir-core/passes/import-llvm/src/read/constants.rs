//! The syntax of constants and constant expressions.

use super::lexer::Kind;
use super::parser::Parser;
use super::tree::*;
use super::types::{Type, TypeId};
use super::{Result, fail, numbers};

impl<'a> Parser<'a> {
    pub fn typed_constant(&mut self) -> Result<ConstId> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    pub fn constant(&mut self, ty: TypeId) -> Result<ConstId> {
        let first = self.token.span;
        if matches!(self.module.types[ty], Type::Label | Type::Metadata | Type::Function { .. }) {
            return self
                .error(format!("expected a value of type '{}'", self.module.types.show(ty)));
        }
        let constant = match self.token.kind {
            Kind::Number => self.number(ty)?,
            Kind::Sigil(b'@') => {
                let Type::Pointer(space) = self.module.types[ty] else {
                    return self.error("global variable reference must have pointer type");
                };
                let symbol = self.symbol(Some(space))?;
                self.make(ty, ConstantKind::Symbol(symbol))
            }
            Kind::Punctuation(b'[' | b'{' | b'<') => self.nested(|parser| parser.aggregate(ty))?,
            Kind::Word => self.nested(|parser| parser.keyword_constant(ty))?,
            Kind::Sigil(b'%') => return self.error("a local value cannot be used in a constant"),
            _ => return self.error("expected a value"),
        };
        self.check_type(self.since(first), self.module.constant(constant).ty, ty)?;
        Ok(constant)
    }

    pub fn check_type(&self, span: Span, found: TypeId, expected: TypeId) -> Result<()> {
        if found == expected {
            return Ok(());
        }
        let (found, expected) = (self.module.types.show(found), self.module.types.show(expected));
        fail(span, format!("value has type '{found}' but expected '{expected}'"))
    }

    fn mismatch<T>(&self, span: Span, what: &str, ty: TypeId) -> Result<T> {
        fail(span, format!("{what} is invalid for type '{}'", self.module.types.show(ty)))
    }

    fn number(&mut self, ty: TypeId) -> Result<ConstId> {
        let span = self.token.span;
        let literal = self.bump();
        let kind = match self.module.types[ty] {
            Type::Int(width) => numbers::integer_bits(literal, width),
            Type::Float(float) => numbers::float_bits(literal, float)
                .map(|bits| numbers::wrap(bits.into(), float.width())),
            _ => None,
        };
        match kind {
            Some(kind) => Ok(self.make(ty, kind)),
            None => self.mismatch(span, "this number", ty),
        }
    }

    fn aggregate(&mut self, ty: TypeId) -> Result<ConstId> {
        let first = self.token.span;
        let packed = self.at(b'<') && self.module.types.fields(ty).is_some_and(|it| it.packed);
        if packed {
            self.bump();
        }
        let types = &self.module.types;
        let (open, close, length, element) = match (&types[ty], types.fields(ty)) {
            (&Type::Array(length, element), _) => (b'[', b']', length, Some(element)),
            (&Type::Vector { length, scalable: false, element }, _) => {
                (b'<', b'>', length.into(), Some(element))
            }
            (_, Some(fields)) if fields.packed == packed => {
                (b'{', b'}', fields.types.len() as u64, None)
            }
            _ => return self.mismatch(first, "this initializer", ty),
        };
        if !self.eat(open) {
            return self.mismatch(first, "this initializer", ty);
        }
        let mut elements = Vec::new();
        self.list(close, |parser| {
            let first = parser.token.span;
            let constant = parser.typed_constant()?;
            let types = &parser.module.types;
            if let Some(expected) = element.or_else(|| types.member(ty, elements.len() as u64)) {
                let found = parser.module.constant(constant).ty;
                parser.check_type(parser.since(first), found, expected)?;
            }
            elements.push(constant);
            Ok(())
        })?;
        if packed {
            self.expect(b'>')?;
        }
        if elements.len() as u64 != length {
            return self.mismatch(first, &format!("a list of {} elements", elements.len()), ty);
        }
        Ok(self.make_aggregate(ty, elements))
    }

    fn keyword_constant(&mut self, ty: TypeId) -> Result<ConstId> {
        let first = self.token.span;
        let word = self.bump();
        let kind = match (word, &self.module.types[ty]) {
            ("true", Type::Int(1)) => ConstantKind::Bits(1),
            ("false", Type::Int(1)) => ConstantKind::Bits(0),
            ("null", Type::Pointer(_)) | ("none", Type::Token) => ConstantKind::Zero,
            ("zeroinitializer", _) => return Ok(self.module.zero(ty)),
            ("undef", _) => ConstantKind::Undef,
            ("poison", _) => ConstantKind::Poison,
            ("c", &Type::Array(length, TypeId::I8)) => {
                let bytes = self.string()?;
                if bytes.len() as u64 != length {
                    let what = format!("a string of {} bytes", bytes.len());
                    return self.mismatch(self.since(first), &what, ty);
                }
                return Ok(self.make_string(ty, bytes));
            }
            ("splat", &Type::Vector { element, .. }) => {
                let value = self.parenthesized(Self::typed_constant)?;
                self.check_type(self.since(first), self.module.constant(value).ty, element)?;
                return Ok(self.make_splat(ty, value));
            }
            ("blockaddress", Type::Pointer(_)) => return self.block_address(ty, first),
            ("dso_local_equivalent", Type::Pointer(_)) => {
                let function = self.symbol(None)?;
                self.make(ty, ConstantKind::Symbol(function));
                ConstantKind::DsoLocalEquivalent(function)
            }
            ("true" | "false" | "null" | "none" | "c" | "splat" | "blockaddress", _) => {
                return self.mismatch(first, &format!("'{word}'"), ty);
            }
            ("no_cfi" | "ptrauth" | "ptrtoaddr", _) => {
                return fail(first, format!("'{word}' has no counterpart in the llvm dialect"));
            }
            _ => return self.expression(word, first),
        };
        Ok(self.make(ty, kind))
    }

    fn block_address(&mut self, ty: TypeId, first: Span) -> Result<ConstId> {
        self.expect(b'(')?;
        let function = self.symbol(None)?;
        self.expect(b',')?;
        if !self.at_sigil(b'%') {
            return self.error("expected basic block name in blockaddress");
        }
        let label = Box::new(self.name()?);
        self.expect(b')')?;
        let constant = self.make(ty, ConstantKind::BlockAddress(function, label));
        self.block_addresses.push((constant, self.since(first)));
        Ok(constant)
    }

    /// Reads a constant expression, which is written as an instruction with parentheses.
    pub fn expression(&mut self, word: &str, first: Span) -> Result<ConstId> {
        let flags = self.flags(word);
        if word == "getelementptr" && self.eat_word("inrange") {
            self.skip_parentheses()?;
            self.ignore(first, "'inrange'");
        }
        let mut opcode = match (word, Plain::from_word(word)) {
            ("getelementptr", _) => Opcode::GetElementPtr(TypeId::VOID),
            ("shufflevector", _) => Opcode::ShuffleVector,
            ("icmp" | "fcmp", _) => self.predicate(word)?,
            (_, Some(plain)) if plain != Plain::VaArg => Opcode::Plain(plain),
            _ => return fail(first, format!("expected a value, found '{word}'")),
        };
        self.expect(b'(')?;
        if let Opcode::GetElementPtr(source) = &mut opcode {
            *source = self.ty()?;
            self.expect(b',')?;
        }
        let mut operands = vec![self.typed_constant()?];
        while self.eat(b',') {
            // Older versions mark one index.
            self.eat_word("inrange");
            operands.push(self.typed_constant()?);
        }
        let target = if self.eat_word("to") { Some(self.ty()?) } else { None };
        self.expect(b')')?;
        let values: Vec<Value> = operands.iter().map(|&id| Value::Constant(id)).collect();
        let ty = self.result_type(opcode, &values, target, self.since(first))?;
        Ok(self.make_expression(ty, opcode, flags, operands))
    }
}
