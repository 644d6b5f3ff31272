//! The type rules that instructions and constant expressions share.

use super::parser::Parser;
use super::tree::*;
use super::types::{Type, TypeId, Types};
use super::{Result, fail};

impl Plain {
    pub fn is_cast(self) -> bool {
        (Plain::Trunc as u8..=Plain::AddrSpaceCast as u8).contains(&(self as u8))
    }

    pub fn is_float_arithmetic(self) -> bool {
        (Plain::FAdd as u8..=Plain::FNeg as u8).contains(&(self as u8))
    }
}

impl Opcode {
    /// Whether it takes two operands of one type.
    pub fn is_binary(self) -> bool {
        match self {
            Opcode::Plain(plain) => plain as u8 <= Plain::FRem as u8,
            _ => matches!(self, Opcode::ICmp(_) | Opcode::FCmp(_)),
        }
    }
}

fn is_valid_cast(types: &Types, cast: Plain, from: TypeId, to: TypeId) -> bool {
    use Type::{Float, Int, Pointer};
    let same_shape = types.shape(from) == types.shape(to);
    let lanes = |ty| types.shape(ty).unwrap_or((1, false));
    let size = |ty| match types[ty] {
        Type::X86Amx => Some((8192, false)),
        _ => Some((u64::from(types.scalar_width(ty)?) * u64::from(lanes(ty).0), lanes(ty).1)),
    };
    match (cast, types.scalar(from), types.scalar(to)) {
        (Plain::BitCast, Pointer(a), Pointer(b)) => a == b && lanes(from) == lanes(to),
        (Plain::BitCast, ..) => size(from).is_some() && size(from) == size(to),
        _ if !same_shape => false,
        (Plain::Trunc, Int(a), Int(b)) => a > b,
        (Plain::ZExt | Plain::SExt, Int(a), Int(b)) => a < b,
        (Plain::FPTrunc, Float(a), Float(b)) => a.width() > b.width(),
        (Plain::FPExt, Float(a), Float(b)) => a.width() < b.width(),
        (Plain::AddrSpaceCast, Pointer(a), Pointer(b)) => a != b,
        (Plain::FPToUI | Plain::FPToSI, Float(_), Int(_))
        | (Plain::UIToFP | Plain::SIToFP, Int(_), Float(_))
        | (Plain::PtrToInt, Pointer(_), Int(_))
        | (Plain::IntToPtr, Int(_), Pointer(_)) => true,
        _ => false,
    }
}

impl Parser<'_> {
    /// Checks the operands and gives the result type. `target` is the type after `to`.
    pub fn result_type(
        &mut self,
        opcode: Opcode,
        operands: &[Value],
        target: Option<TypeId>,
        span: Span,
    ) -> Result<TypeId> {
        if let Some(ty) = self.infer(opcode, operands, target) {
            return Ok(ty);
        }
        let types = &self.module.types;
        let shown: Vec<String> = (operands.iter().take(8))
            .map(|&value| match value {
                Value::Index(index) => format!("index {index}"),
                _ => format!("'{}'", types.show(self.type_of(value))),
            })
            .collect();
        let (word, shown) = (self.text_of(span).split([' ', '(']).next(), shown.join(", "));
        let word = word.unwrap_or_default();
        match target {
            Some(to) => fail(span, format!("invalid {word} from {shown} to '{}'", types.show(to))),
            None => fail(span, format!("invalid operands for {word}: {shown}")),
        }
    }

    fn infer(&mut self, opcode: Opcode, of: &[Value], target: Option<TypeId>) -> Option<TypeId> {
        let operand = |position: usize| of.get(position).map(|&value| self.type_of(value));
        let (first, types) = (operand(0)?, &self.module.types);
        let is_integer = |ty: TypeId| matches!(types[ty], Type::Int(_));
        let lane = match types[first] {
            Type::Vector { element, .. } => Some(element),
            _ => None,
        };
        if opcode.is_binary() && (of.len() != 2 || operand(1)? != first) {
            return None;
        }
        let (ty, is_valid) = match (opcode, of.len()) {
            (Opcode::Plain(Plain::VaArg), 1) => (target?, matches!(types[first], Type::Pointer(_))),
            (Opcode::Plain(cast), 1) if cast.is_cast() => {
                (target?, is_valid_cast(types, cast, first, target?))
            }
            _ if target.is_some() => return None,
            (Opcode::GetElementPtr(source), _) => return self.address_type(source, of),
            (Opcode::ICmp(_) | Opcode::FCmp(_), _) => {
                return match (opcode, types.scalar(first)) {
                    (Opcode::ICmp(_), Type::Int(_) | Type::Pointer(_))
                    | (Opcode::FCmp(_), Type::Float(_)) => {
                        Some(self.module.types.shaped_like(first, TypeId::I1))
                    }
                    _ => None,
                };
            }
            (Opcode::Plain(plain), count) if plain.is_float_arithmetic() => {
                let is_float = matches!(types.scalar(first), Type::Float(_));
                (first, is_float && (opcode.is_binary() || count == 1))
            }
            _ if opcode.is_binary() => (first, matches!(types.scalar(first), Type::Int(_))),
            (Opcode::Plain(Plain::Freeze), 1) => (first, true),
            (Opcode::Plain(Plain::Select), 3) => {
                let ty = operand(1)?;
                let fits = lane.is_none() || types.shape(first) == types.shape(ty);
                (ty, fits && *types.scalar(first) == Type::Int(1) && operand(2)? == ty)
            }
            (Opcode::Plain(Plain::ExtractElement), 2) => (lane?, is_integer(operand(1)?)),
            (Opcode::Plain(Plain::InsertElement), 3) => {
                (first, lane? == operand(1)? && is_integer(operand(2)?))
            }
            (Opcode::ShuffleVector, 3) => {
                let (mask, element) = (operand(2)?, lane?);
                let is_valid = operand(1)? == first
                    && matches!(of[2], Value::Constant(_))
                    && *types.scalar(mask) == Type::Int(32)
                    && types.shape(mask)?.1 == types.shape(first)?.1;
                return is_valid.then(|| self.module.types.shaped_like(mask, element));
            }
            (Opcode::ExtractValue, 2..) => (self.member_at(first, &of[1..])?, true),
            (Opcode::InsertValue, 3..) => (first, self.member_at(first, &of[2..])? == operand(1)?),
            _ => return None,
        };
        is_valid.then_some(ty)
    }

    fn member_at(&self, aggregate: TypeId, path: &[Value]) -> Option<TypeId> {
        path.iter().try_fold(aggregate, |ty, step| match step {
            Value::Index(index) => self.module.types.member(ty, (*index).into()),
            _ => None,
        })
    }

    fn address_type(&mut self, source: TypeId, operands: &[Value]) -> Option<TypeId> {
        let types = &self.module.types;
        let base = self.type_of(operands[0]);
        let Type::Pointer(space) = *types.scalar(base) else { return None };
        let (mut widest, mut current) = (base, source);
        for (position, &index) in operands[1..].iter().enumerate() {
            let ty = self.type_of(index);
            match (types.scalar(ty), types.shape(widest), types.shape(ty)) {
                (Type::Int(_), None, Some(_)) => widest = ty,
                (Type::Int(_), lanes, own) if own.is_none() || own == lanes => {}
                _ => return None,
            }
            current = match (&types[current], index) {
                _ if position == 0 => current,
                (Type::Array(_, element) | Type::Vector { element, .. }, _) => *element,
                (_, Value::Constant(id)) => types.member(current, self.module.small_value(id)?)?,
                _ => return None,
            };
        }
        if widest == base {
            return Some(base);
        }
        let pointer = self.intern(Type::Pointer(space));
        Some(self.module.types.shaped_like(widest, pointer))
    }
}
