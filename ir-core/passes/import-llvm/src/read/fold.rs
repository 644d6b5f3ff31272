//! Builds constants in the canonical form that LLVM gives them.

use num_bigint::BigInt;

use super::numbers::wrap;
use super::parser::Parser;
use super::tree::*;
use super::types::{Type, TypeId};

impl Module<'_> {
    /// Whether every bit of the constant is zero.
    pub fn is_zero(&self, id: ConstId) -> bool {
        match &self.constant(id).kind {
            ConstantKind::Zero | ConstantKind::Bits(0) => true,
            ConstantKind::WideBits(bits) => bits.bits() == 0,
            _ => false,
        }
    }

    /// The bits of a scalar, or of each element of a uniform vector, if they fit.
    pub fn small_value(&self, id: ConstId) -> Option<u64> {
        match &self.constant(id).kind {
            ConstantKind::Bits(bits) => Some(*bits),
            ConstantKind::WideBits(bits) => bits.try_into().ok(),
            ConstantKind::Zero => Some(0),
            ConstantKind::Splat(element) => self.small_value(*element),
            _ => None,
        }
    }

    pub fn bits(&self, id: ConstId) -> Option<BigInt> {
        match &self.constant(id).kind {
            ConstantKind::Bits(bits) => Some((*bits).into()),
            ConstantKind::WideBits(bits) => Some(bits.clone().into()),
            _ => None,
        }
    }
}

impl<'a> Module<'a> {
    pub fn intern_constant(&mut self, ty: TypeId, kind: ConstantKind<'a>) -> ConstId {
        ConstId(self.constants.insert_full(Constant { ty, kind }).0 as u32)
    }

    pub fn zero(&mut self, ty: TypeId) -> ConstId {
        let kind = match self.types[ty] {
            Type::Int(width) => wrap(BigInt::ZERO, width),
            Type::Float(float) => wrap(BigInt::ZERO, float.width()),
            _ => ConstantKind::Zero,
        };
        self.intern_constant(ty, kind)
    }
}

impl<'a> Parser<'a> {
    pub fn make(&mut self, ty: TypeId, kind: ConstantKind<'a>) -> ConstId {
        self.module.intern_constant(ty, kind)
    }

    fn kind(&self, id: ConstId) -> &ConstantKind<'a> {
        &self.module.constant(id).kind
    }

    pub fn make_string(&mut self, ty: TypeId, bytes: Bytes<'a>) -> ConstId {
        let is_zero = bytes.iter().all(|&byte| byte == 0);
        self.make(ty, if is_zero { ConstantKind::Zero } else { ConstantKind::String(bytes) })
    }

    pub fn make_aggregate(&mut self, ty: TypeId, elements: Vec<ConstId>) -> ConstId {
        let all = |kind: ConstantKind| elements.iter().all(|&id| *self.kind(id) == kind);
        let is_bits = |id: &ConstId| matches!(self.kind(*id), ConstantKind::Bits(_));
        let kind = match self.module.types[ty] {
            Type::Array(0, _) => ConstantKind::Poison,
            _ if elements.iter().all(|&id| self.module.is_zero(id)) => ConstantKind::Zero,
            _ if all(ConstantKind::Poison) => ConstantKind::Poison,
            _ if all(ConstantKind::Undef) => ConstantKind::Undef,
            Type::Vector { .. } if elements.iter().all(|&id| id == elements[0]) => {
                ConstantKind::Splat(elements[0])
            }
            Type::Array(_, TypeId::I8) if elements.iter().all(is_bits) => {
                let bytes = elements.iter().filter_map(|&id| self.module.small_value(id));
                ConstantKind::String(bytes.map(|byte| byte as u8).collect())
            }
            _ => ConstantKind::Aggregate(elements.into()),
        };
        self.make(ty, kind)
    }

    pub fn make_splat(&mut self, ty: TypeId, element: ConstId) -> ConstId {
        let kind = match (self.kind(element), self.module.types.shape(ty)) {
            _ if self.module.is_zero(element) => ConstantKind::Zero,
            (ConstantKind::Undef, _) => ConstantKind::Undef,
            (ConstantKind::Poison, _) => ConstantKind::Poison,
            (_, Some((_, true))) => {
                // A scalable splat is spelled as a shuffle of its first lane.
                let poison = self.make(ty, ConstantKind::Poison);
                let lane = self.module.zero(TypeId::I64);
                let insert = Opcode::Plain(Plain::InsertElement);
                let seed = self.unfolded(ty, insert, Flags::default(), vec![poison, element, lane]);
                let mask_type = self.module.types.shaped_like(ty, TypeId::I32);
                let operands = vec![seed, poison, self.module.zero(mask_type)];
                return self.unfolded(ty, Opcode::ShuffleVector, Flags::default(), operands);
            }
            _ => ConstantKind::Splat(element),
        };
        self.make(ty, kind)
    }

    fn unfolded(&mut self, ty: TypeId, opcode: Opcode, flags: Flags, of: Vec<ConstId>) -> ConstId {
        let expression = Expression { opcode, flags, operands: of.into() };
        self.make(ty, ConstantKind::Expression(Box::new(expression)))
    }

    pub fn make_expression(
        &mut self,
        ty: TypeId,
        opcode: Opcode,
        flags: Flags,
        operands: Vec<ConstId>,
    ) -> ConstId {
        self.fold(ty, opcode, &operands)
            .unwrap_or_else(|| self.unfolded(ty, opcode, flags, operands))
    }

    fn fold(&mut self, ty: TypeId, opcode: Opcode, operands: &[ConstId]) -> Option<ConstId> {
        use Plain::*;
        let (&first, rest) = operands.split_first()?;
        let keeps_type = self.module.constant(first).ty == ty;
        let width = match self.module.types[ty] {
            Type::Int(width) => Some(width),
            Type::Float(float) => Some(float.width()),
            _ => None,
        };
        let kind = match opcode {
            Opcode::GetElementPtr(_) => {
                let stays = keeps_type && rest.iter().all(|&index| self.module.is_zero(index));
                return stays.then_some(first);
            }
            Opcode::Plain(BitCast) if keeps_type => return Some(first),
            Opcode::Plain(cast @ (Trunc | BitCast | PtrToInt | IntToPtr | AddrSpaceCast)) => {
                match self.kind(first) {
                    ConstantKind::Undef => ConstantKind::Undef,
                    ConstantKind::Poison => ConstantKind::Poison,
                    _ if cast != AddrSpaceCast && self.module.is_zero(first) => {
                        return Some(self.module.zero(ty));
                    }
                    _ => wrap(self.module.bits(first)?, width?),
                }
            }
            Opcode::Plain(operation @ (Add | Sub | Mul | Xor)) => {
                let second = *rest.first()?;
                if operation != Mul && self.module.is_zero(second) {
                    return Some(first);
                }
                let (left, right) = (self.module.bits(first)?, self.module.bits(second)?);
                let value = match operation {
                    Add => left + right,
                    Sub => left - right,
                    Mul => left * right,
                    _ => left ^ right,
                };
                wrap(value, width?)
            }
            _ => return None,
        };
        Some(self.make(ty, kind))
    }
}
