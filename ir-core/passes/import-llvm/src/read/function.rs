//! The syntax of function bodies: blocks, and the names of local values.

use rustc_hash::FxHashMap;

use super::lexer::Kind;
use super::parser::Parser;
use super::tree::*;
use super::types::TypeId;
use super::{Result, fail};

#[derive(Default)]
pub(super) struct Scope<'a> {
    pub is_open: bool,
    pub body: FunctionBody<'a>,
    pub result: Option<TypeId>,
    pub program_address_space: u32,
    names: FxHashMap<Name<'a>, LocalId>,
    next_number: u32,
}

impl<'a> Parser<'a> {
    pub fn open_scope(&mut self, result: TypeId) {
        self.scope = Scope {
            is_open: true,
            result: Some(result),
            program_address_space: self.layout_address_space(b'P'),
            ..Scope::default()
        };
    }

    fn mention(&mut self, name: Name<'a>, ty: TypeId, span: Span) -> LocalId {
        let locals = &mut self.scope.body.locals;
        *self.scope.names.entry(name).or_insert_with(|| {
            locals.push(Local { ty, span, block: 0, is_defined: false });
            LocalId(locals.len() as u32 - 1)
        })
    }

    #[cold]
    fn conflict<T>(&self, used: Span, defined: TypeId, expected: TypeId) -> Result<T> {
        let (name, types) = (self.text_of(used), &self.module.types);
        let (defined, expected) = (types.show(defined), types.show(expected));
        fail(used, format!("'{name}' defined with type '{defined}' but expected '{expected}'"))
    }

    /// Reads a use of `%name`, which may come before its definition.
    pub fn local(&mut self, ty: TypeId) -> Result<LocalId> {
        let span = self.token.span;
        let name = self.name()?;
        let id = self.mention(name, ty, span);
        match self.scope.body.locals[id.index()].ty {
            known if known == ty => Ok(id),
            known => self.conflict(span, known, ty),
        }
    }

    /// Defines a value or label. One without a name takes the next number.
    pub fn define(&mut self, name: Option<Name<'a>>, ty: TypeId, span: Span) -> Result<LocalId> {
        let expected = self.scope.next_number;
        let name = name.unwrap_or(Name::Number(expected));
        if let Name::Number(number) = name {
            if number < expected {
                return fail(span, format!("expected to be numbered '%{expected}' or greater"));
            }
            self.scope.next_number = number.saturating_add(1);
        }
        let id = self.mention(name, ty, span);
        let local = self.scope.body.locals[id.index()];
        if local.is_defined {
            return fail(span, format!("multiple definition of '{}'", self.text_of(span)));
        }
        if local.ty != ty {
            return self.conflict(local.span, ty, local.ty);
        }
        let block = self.scope.body.blocks.len() as u32;
        self.scope.body.locals[id.index()] = Local { ty, span, block, is_defined: true };
        Ok(id)
    }

    pub fn function_body(&mut self) -> Result<FunctionBody<'a>> {
        self.expect(b'{')?;
        if self.at(b'}') {
            return self.error("function body requires at least one basic block");
        }
        while !self.eat(b'}') {
            if self.word() == "uselistorder" {
                self.use_list_order()?;
            } else {
                self.block()?;
            }
        }
        let mut body = std::mem::take(&mut self.scope.body);
        if let Some(&Local { span, .. }) = body.locals.iter().find(|local| !local.is_defined) {
            return fail(span, format!("use of undefined value '{}'", self.text_of(span)));
        }
        check_phis(&body)?;
        body.instructions.shrink_to_fit();
        body.operands.shrink_to_fit();
        body.locals.shrink_to_fit();
        body.calls.shrink_to_fit();
        Ok(body)
    }

    fn block(&mut self) -> Result<()> {
        let span = self.token.span;
        let name = match self.token.kind {
            Kind::Label => self.name()?,
            _ => Name::Number(self.scope.next_number),
        };
        self.define(Some(name.clone()), TypeId::LABEL, span)?;
        let start = self.scope.body.instructions.len();
        let mut phis_may_follow = true;
        loop {
            let instruction = self.statement()?;
            self.scope.body.instructions.push(instruction);
            match instruction.opcode {
                Opcode::Phi if !phis_may_follow => {
                    return fail(instruction.span, "phi nodes must be at the top of their block");
                }
                Opcode::Phi => {}
                opcode if opcode.is_terminator() => break,
                _ => phis_may_follow = false,
            }
        }
        let instructions = Run::new(start, self.scope.body.instructions.len());
        self.scope.body.blocks.push(Block { name, span, instructions });
        Ok(())
    }

    fn statement(&mut self) -> Result<Instruction> {
        let first = self.token.span;
        let name = if self.at_sigil(b'%') { Some(self.name()?) } else { None };
        if name.is_some() {
            self.expect(b'=')?;
        }
        let operands = self.scope.body.operands.len();
        let (opcode, flags, ty) = match self.token.kind {
            Kind::Word => self.instruction()?,
            Kind::Sigil(b'#') => (self.debug_record()?, Flags::default(), TypeId::VOID),
            Kind::Label | Kind::Punctuation(b'}') if name.is_none() => {
                return self.error("expected instruction opcode: a block must end in a terminator");
            }
            _ => return self.error("expected instruction opcode"),
        };
        let attachments = self.module.attachments.len();
        while self.eat(b',') {
            self.attachment()?;
        }
        let result = match (ty, name) {
            (TypeId::VOID, None) => None,
            (TypeId::VOID, _) => {
                return fail(first, "instructions returning void cannot have a name");
            }
            (_, name) => Some(self.define(name, ty, first)?),
        };
        Ok(Instruction {
            span: self.since(first),
            opcode,
            flags,
            ty,
            result,
            operands: Run::new(operands, self.scope.body.operands.len()),
            attachments: Run::new(attachments, self.module.attachments.len()),
        })
    }

    fn debug_record(&mut self) -> Result<Opcode> {
        let first = self.token.span;
        let (opcode, count) = match self.bump() {
            "#dbg_value" => (Opcode::DebugValue, 4),
            "#dbg_assign" => (Opcode::DebugAssign, 7),
            "#dbg_declare" | "#dbg_declare_value" => (Opcode::DebugDeclare, 4),
            "#dbg_label" => (Opcode::DebugLabel, 2),
            _ => return fail(first, "unknown kind of debug record"),
        };
        self.expect(b'(')?;
        for position in 0..count {
            if position > 0 {
                self.expect(b',')?;
            }
            self.operand(TypeId::METADATA)?;
        }
        self.expect(b')')?;
        Ok(opcode)
    }

    pub fn value(&mut self, ty: TypeId) -> Result<Value> {
        if ty == TypeId::METADATA {
            let metadata = self.metadata()?;
            self.scope.body.metadata.push(metadata);
            return Ok(Value::Metadata(self.scope.body.metadata.len() as u32 - 1));
        }
        if self.at_sigil(b'%') {
            return Ok(Value::Local(self.local(ty)?));
        }
        Ok(Value::Constant(self.constant(ty)?))
    }

    /// Reads a value, and adds it to the current instruction.
    pub fn operand(&mut self, ty: TypeId) -> Result<()> {
        let value = self.value(ty)?;
        self.scope.body.operands.push(value);
        Ok(())
    }

    /// Reads a type and an operand of that type, which is neither a label nor metadata.
    pub fn typed_operand(&mut self) -> Result<TypeId> {
        let first = self.token.span;
        let ty = self.ty()?;
        if matches!(ty, TypeId::LABEL | TypeId::METADATA) {
            return fail(first, "expected the type of a value");
        }
        self.operand(ty)?;
        Ok(ty)
    }

    pub fn label_operand(&mut self) -> Result<()> {
        self.expect_word("label")?;
        self.operand(TypeId::LABEL)
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(&self.scope.body, value)
    }
}

impl FunctionBody<'_> {
    /// The index of the block, if the value is a label.
    pub fn label(&self, value: Value) -> Option<u32> {
        let Value::Local(id) = value else { return None };
        let local = &self.locals[id.index()];
        (local.ty == TypeId::LABEL).then_some(local.block)
    }

    pub fn successors(&self, block: u32) -> impl Iterator<Item = u32> {
        let last = self.instructions[self.blocks[block as usize].instructions.range()].last();
        let operands = last.map_or(&[][..], |last| &self.operands[last.operands.range()]);
        operands.iter().filter_map(|&operand| self.label(operand))
    }
}

/// A phi names only predecessors, and gives each of them one value.
fn check_phis(body: &FunctionBody) -> Result<()> {
    let is_phi = |instruction: &&Instruction| instruction.opcode == Opcode::Phi;
    let (mut edges, mut entries) = (Vec::new(), Vec::new());
    for (index, block) in (0..).zip(&body.blocks) {
        for phi in body.instructions[block.instructions.range()].iter().take_while(is_phi) {
            if edges.is_empty() {
                let blocks = 0..body.blocks.len() as u32;
                edges.extend(
                    blocks.flat_map(|from| body.successors(from).map(move |to| (to, from))),
                );
                edges.sort_unstable();
            }
            let pairs = body.operands[phi.operands.range()].chunks_exact(2);
            entries.clear();
            entries.extend(pairs.filter_map(|pair| Some((body.label(pair[1])?, pair[0]))));
            entries.sort_unstable_by_key(|entry| entry.0);
            for same in entries.chunk_by(|a, b| a.0 == b.0) {
                let (from, value) = same[0];
                let name = &body.blocks[from as usize].name;
                if edges.binary_search(&(index, from)).is_err() {
                    return fail(
                        phi.span,
                        format!("this phi has an entry for '%{name}', which is not a predecessor"),
                    );
                }
                if same.iter().any(|entry| entry.1 != value) {
                    return fail(phi.span, format!("this phi has different values for '%{name}'"));
                }
            }
        }
    }
    Ok(())
}

impl Module<'_> {
    pub fn type_of(&self, body: &FunctionBody, value: Value) -> TypeId {
        match value {
            Value::Local(id) => body.locals[id.index()].ty,
            Value::Constant(id) => self.constant(id).ty,
            Value::Metadata(_) => TypeId::METADATA,
            Value::Index(_) => TypeId::I32,
        }
    }
}
