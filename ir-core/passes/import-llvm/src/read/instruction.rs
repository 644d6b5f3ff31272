//! The syntax of instructions.

use super::parser::Parser;
use super::tree::*;
use super::types::{Type, TypeId};
use super::{Result, fail};

/// Positions are the numbers that the llvm dialect uses.
const ORDERINGS: [&str; 8] =
    ["-", "unordered", "monotonic", "-", "acquire", "release", "acq_rel", "seq_cst"];

fn flag_named(word: &str) -> Flags {
    match word {
        "nsw" => Flags::NSW,
        "nuw" => Flags::NUW,
        "inbounds" => Flags::INBOUNDS,
        "nusw" => Flags::NUSW,
        "exact" => Flags::EXACT,
        "disjoint" => Flags::DISJOINT,
        "nneg" => Flags::NNEG,
        "samesign" => Flags::SAMESIGN,
        "volatile" => Flags::VOLATILE,
        "atomic" => Flags::ATOMIC,
        "weak" => Flags::WEAK,
        "inalloca" => Flags::INALLOCA,
        "swifterror" => Flags::SWIFTERROR,
        "nnan" => Flags(1),
        "ninf" => Flags(2),
        "nsz" => Flags(4),
        "arcp" => Flags(8),
        "contract" => Flags(16),
        "afn" => Flags(32),
        "reassoc" => Flags(64),
        "fast" => Flags::FAST_MATH,
        _ => Flags::default(),
    }
}

fn allowed_flags(instruction: &str) -> Flags {
    match instruction {
        "add" | "sub" | "mul" | "shl" | "trunc" => Flags::NSW | Flags::NUW,
        "getelementptr" => Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
        "udiv" | "sdiv" | "lshr" | "ashr" => Flags::EXACT,
        "or" => Flags::DISJOINT,
        "zext" | "uitofp" => Flags::NNEG,
        "icmp" => Flags::SAMESIGN,
        "load" | "store" => Flags::ATOMIC | Flags::VOLATILE,
        "atomicrmw" => Flags::VOLATILE,
        "cmpxchg" => Flags::WEAK | Flags::VOLATILE,
        "alloca" => Flags::INALLOCA | Flags::SWIFTERROR,
        "fadd" | "fsub" | "fmul" | "fdiv" | "frem" | "fneg" | "fcmp" | "fptrunc" | "fpext"
        | "select" | "phi" | "call" => Flags::FAST_MATH,
        _ => Flags::default(),
    }
}

impl Parser<'_> {
    pub fn flags(&mut self, instruction: &str) -> Flags {
        let mut flags = Flags::default();
        loop {
            let flag = flag_named(self.word());
            if flag == Flags::default() || !allowed_flags(instruction).has(flag) {
                return flags;
            }
            flags = flags | flag;
            self.bump();
        }
    }

    pub fn predicate(&mut self, instruction: &str) -> Result<Opcode> {
        match instruction {
            "icmp" => self.choice(&INT_PREDICATES, "icmp predicate (e.g. 'eq')").map(Opcode::ICmp),
            _ => self.choice(&FLOAT_PREDICATES, "fcmp predicate (e.g. 'oeq')").map(Opcode::FCmp),
        }
    }

    /// Reads an instruction from its keyword up to its attachments, and gives its result type.
    pub fn instruction(&mut self) -> Result<(Opcode, Flags, TypeId)> {
        let first = self.token.span;
        let mut word = self.bump();
        let tail = ["tail", "musttail", "notail"].iter().position(|marker| *marker == word);
        if tail.is_some() {
            self.expect_word("call")?;
            word = "call";
        }
        let mut flags = self.flags(word);
        let (opcode, ty) = match word {
            "load" | "store" | "alloca" | "fence" | "atomicrmw" | "cmpxchg" => {
                self.memory_instruction(word, flags, first)?
            }
            "br" | "ret" | "switch" | "indirectbr" | "resume" | "unreachable" => {
                (self.terminator(word)?, TypeId::VOID)
            }
            "call" => {
                let (call, ty) = self.call(tail.map_or(0, |position| position as u8 + 1))?;
                (Opcode::Call(call), ty)
            }
            "invoke" => {
                let (call, ty) = self.call(0)?;
                for keyword in ["to", "unwind"] {
                    self.expect_word(keyword)?;
                    self.label_operand()?;
                }
                (Opcode::Invoke(call), ty)
            }
            "phi" => (Opcode::Phi, self.phi()?),
            "landingpad" => {
                let ty = self.ty()?;
                if self.eat_word("cleanup") {
                    flags = Flags::CLEANUP;
                }
                while self.eat_any(&["catch", "filter"]).is_some() {
                    let clause = self.typed_constant()?;
                    self.scope.body.operands.push(Value::Constant(clause));
                }
                (Opcode::LandingPad, ty)
            }
            "callbr" | "catchswitch" | "catchpad" | "catchret" | "cleanuppad" | "cleanupret"
            | "ptrtoaddr" => {
                return fail(first, format!("'{word}' has no counterpart in the llvm dialect"));
            }
            _ => self.computation(word, first)?,
        };
        Ok((opcode, flags, ty))
    }

    /// Reads an instruction whose result type follows from its operands.
    fn computation(&mut self, word: &str, first: Span) -> Result<(Opcode, TypeId)> {
        let start = self.scope.body.operands.len();
        let opcode = match word {
            "getelementptr" => {
                let source = self.ty()?;
                self.expect(b',')?;
                Opcode::GetElementPtr(source)
            }
            "icmp" | "fcmp" => self.predicate(word)?,
            "shufflevector" => Opcode::ShuffleVector,
            "extractvalue" => Opcode::ExtractValue,
            "insertvalue" => Opcode::InsertValue,
            _ => match Plain::from_word(word) {
                Some(plain) => Opcode::Plain(plain),
                None => return fail(first, format!("expected instruction opcode, found '{word}'")),
            },
        };
        let ty = self.typed_operand()?;
        let mut target = None;
        match opcode {
            _ if opcode.is_binary() => {
                self.expect(b',')?;
                self.operand(ty)?;
            }
            Opcode::Plain(Plain::VaArg) => {
                self.expect(b',')?;
                target = Some(self.ty()?);
            }
            Opcode::Plain(plain) if plain.is_cast() => {
                self.expect_word("to")?;
                target = Some(self.ty()?);
            }
            Opcode::ExtractValue | Opcode::InsertValue => {
                if opcode == Opcode::InsertValue {
                    self.expect(b',')?;
                    self.typed_operand()?;
                }
                while self.eat_operand_comma() {
                    let index = self.unsigned()?;
                    self.scope.body.operands.push(Value::Index(index));
                }
            }
            _ => {
                while self.eat_operand_comma() {
                    self.typed_operand()?;
                }
            }
        }
        let operands = std::mem::take(&mut self.scope.body.operands);
        let result = self.result_type(opcode, &operands[start..], target, self.since(first));
        self.scope.body.operands = operands;
        Ok((opcode, result?))
    }

    fn phi(&mut self) -> Result<TypeId> {
        let first = self.token.span;
        let ty = self.ty()?;
        if matches!(self.module.types[ty], Type::Label | Type::Metadata | Type::Function { .. }) {
            return fail(first, "phi node must have first class type");
        }
        while self.eat(b'[') {
            self.operand(ty)?;
            self.expect(b',')?;
            self.operand(TypeId::LABEL)?;
            self.expect(b']')?;
            if !self.eat_operand_comma() {
                break;
            }
        }
        Ok(ty)
    }

    fn terminator(&mut self, word: &str) -> Result<Opcode> {
        let first = self.token.span;
        Ok(match word {
            "br" => {
                if self.word() != "label" {
                    if self.typed_operand()? != TypeId::I1 {
                        return fail(self.since(first), "branch condition must have 'i1' type");
                    }
                    self.expect(b',')?;
                    self.label_operand()?;
                    self.expect(b',')?;
                }
                self.label_operand()?;
                Opcode::Br
            }
            "ret" => {
                let ty = self.any_type()?;
                if ty != TypeId::VOID {
                    self.operand(ty)?;
                }
                self.check_type(self.since(first), ty, self.scope.result.unwrap_or(ty))?;
                Opcode::Ret
            }
            "switch" => self.switch()?,
            "indirectbr" => {
                self.pointer_operand()?;
                self.expect(b',')?;
                self.expect(b'[')?;
                self.list(b']', Self::label_operand)?;
                Opcode::IndirectBr
            }
            "resume" => self.typed_operand().map(|_| Opcode::Resume)?,
            _ => Opcode::Unreachable,
        })
    }

    fn switch(&mut self) -> Result<Opcode> {
        let first = self.token.span;
        let ty = self.typed_operand()?;
        if !matches!(self.module.types[ty], Type::Int(_)) {
            return fail(self.since(first), "switch condition must have integer type");
        }
        self.expect(b',')?;
        self.label_operand()?;
        self.expect(b'[')?;
        let mut seen = rustc_hash::FxHashSet::default();
        while !self.eat(b']') {
            let first = self.token.span;
            let case = self.typed_constant()?;
            let (span, constant) = (self.since(first), self.module.constant(case));
            self.check_type(span, constant.ty, ty)?;
            if !matches!(constant.kind, ConstantKind::Bits(_) | ConstantKind::WideBits(_)) {
                return fail(span, "case value is not a constant integer");
            }
            if !seen.insert(case) {
                return fail(span, "duplicate case value in switch");
            }
            self.scope.body.operands.push(Value::Constant(case));
            self.expect(b',')?;
            self.label_operand()?;
        }
        Ok(Opcode::Switch)
    }

    fn pointer_operand(&mut self) -> Result<()> {
        let first = self.token.span;
        let ty = self.typed_operand()?;
        match self.module.types[ty] {
            Type::Pointer(_) => Ok(()),
            _ => fail(self.since(first), "this operand must be a pointer"),
        }
    }

    fn memory_instruction(
        &mut self,
        word: &str,
        flags: Flags,
        first: Span,
    ) -> Result<(Opcode, TypeId)> {
        match word {
            "load" | "store" => {
                let is_load = word == "load";
                let ty = if is_load { self.ty()? } else { self.typed_operand()? };
                if matches!(self.module.types[ty], Type::Label | Type::Metadata) {
                    return fail(self.since(first), "loading unsized types is not allowed");
                }
                self.expect(b',')?;
                self.pointer_operand()?;
                let atomic =
                    if flags.has(Flags::ATOMIC) { self.atomic()? } else { Access::default() };
                let access = self.aligned(atomic)?;
                Ok(if is_load {
                    (Opcode::Load(access), ty)
                } else {
                    (Opcode::Store(access), TypeId::VOID)
                })
            }
            "alloca" => self.alloca(),
            "fence" => Ok((Opcode::Fence(self.atomic()?), TypeId::VOID)),
            "atomicrmw" => {
                let operation = self.choice(&ATOMIC_OPERATIONS, "binary operation in atomicrmw")?;
                self.pointer_operand()?;
                self.expect(b',')?;
                let ty = self.typed_operand()?;
                let access = self.atomic()?;
                Ok((Opcode::AtomicRmw(operation, self.aligned(access)?), ty))
            }
            _ => {
                self.pointer_operand()?;
                self.expect(b',')?;
                let compared = self.typed_operand()?;
                self.expect(b',')?;
                let ty = self.typed_operand()?;
                self.check_type(self.since(first), ty, compared)?;
                let access = self.atomic()?;
                let failure = self.ordering()?;
                let fields = super::types::Fields { types: [ty, TypeId::I1].into(), packed: false };
                Ok((
                    Opcode::CmpXchg(failure, self.aligned(access)?),
                    self.intern(Type::Struct(fields)),
                ))
            }
        }
    }

    fn ordering(&mut self) -> Result<u8> {
        self.choice(&ORDERINGS, "ordering on atomic instruction")
    }

    fn atomic(&mut self) -> Result<Access> {
        let has_scope = self.eat_word("syncscope");
        let scope =
            if has_scope { self.parenthesized(Self::string_span)? } else { Span::default() };
        Ok(Access { scope, ordering: self.ordering()?, alignment: None })
    }

    fn aligned(&mut self, mut access: Access) -> Result<Access> {
        if self.eat_operand_comma() {
            self.expect_word("align")?;
            access.alignment = Some(self.alignment()?.trailing_zeros() as u8);
        }
        Ok(access)
    }

    fn alloca(&mut self) -> Result<(Opcode, TypeId)> {
        let allocated = self.ty()?;
        let (mut count, mut alignment, mut space) = (None, None, 0);
        while self.eat_operand_comma() {
            let first = self.token.span;
            if self.eat_word("align") {
                alignment = Some(self.alignment()?.trailing_zeros() as u8);
            } else if let Some(stated) = self.address_space()? {
                space = stated;
            } else {
                let ty = self.ty()?;
                if count.is_some() || !matches!(self.module.types[ty], Type::Int(_)) {
                    return fail(first, "expected one element count of integer type");
                }
                count = Some(self.value(ty)?);
            }
        }
        let count =
            count.unwrap_or_else(|| Value::Constant(self.make(TypeId::I32, ConstantKind::Bits(1))));
        self.scope.body.operands.push(count);
        Ok((Opcode::Alloca(allocated, alignment), self.intern(Type::Pointer(space))))
    }
}
