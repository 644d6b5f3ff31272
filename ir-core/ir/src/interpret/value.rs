//! Values at run time.

use super::{Run, Stop, View};
use crate::attr::{AttrKind, Dense};
use crate::limits::INTEGER_BITS;
use crate::num::{ApFloat, ApInt, FloatKind};
use crate::{Attr, Type, joined};
use std::fmt;
use std::rc::Rc;

/// The most elements of one vector or tensor.
const MAX_LANES: i64 = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Int(ApInt),
    Float(ApFloat),
    Complex(Rc<[ApFloat; 2]>),
    /// The result of an invalid operation, or of reading memory that nothing has written.
    Poison,
    /// The elements of a vector or tensor, in row-major order.
    Lanes(Rc<[Value]>),
    Memref(Rc<View>),
    /// A function, by its symbol.
    Function(Attr),
}

/// The number of elements in a value of a shaped type.
pub(super) fn lane_count(ty: &Type) -> Run<usize> {
    match ty.element_count().filter(|_| !ty.is_scalable()) {
        Some(count) if count <= MAX_LANES / words(ty.element_or_self())? as i64 => {
            Ok(count as usize)
        }
        Some(_) => Err(Stop::limit(format!("of {MAX_LANES} elements in one value"))),
        None => Err(Stop::unsupported(format!("'{ty}' has no fixed size"))),
    }
}

/// The machine words in a scalar, which is what wide arithmetic is charged by.
pub(super) fn words(ty: &Type) -> Run<u64> {
    match ty.bit_width().unwrap_or(1) {
        width @ ..=INTEGER_BITS => Ok(width.div_ceil(64).max(1).into()),
        _ => Err(Stop::limit(format!("of {INTEGER_BITS} bits in one integer"))),
    }
}

impl Value {
    pub fn index(value: i64) -> Value {
        Value::Int(ApInt::from_i64(crate::types::INDEX_WIDTH, value))
    }

    pub fn bool(value: bool) -> Value {
        Value::Int(ApInt::from_bool(value))
    }

    /// The value of a number, of a pair of floats, or of dense elements.
    pub fn of_attr(attr: &Attr) -> Run<Value> {
        let unsupported = || Stop::unsupported("constants of this kind have no value here");
        Ok(match attr.kind() {
            AttrKind::Int(value, _) => Value::Int(value.clone()),
            AttrKind::Float(value, _) => Value::Float(*value),
            AttrKind::Array(parts) => {
                let part = |index: usize| parts.get(index)?.as_float().copied();
                Value::Complex(Rc::new(part(0).zip(part(1)).ok_or_else(unsupported)?.into()))
            }
            AttrKind::Dense(dense) => return Value::of_elements(dense),
            _ => return Err(unsupported()),
        })
    }

    pub fn of_elements(dense: &Dense) -> Run<Value> {
        let elements = dense.iter().take(lane_count(dense.ty())?);
        elements.map(|element| Value::of_attr(&element)).collect::<Run<_>>().map(Value::Lanes)
    }

    /// Poison of a type: in every lane, if it has lanes.
    pub fn poison(ty: &Type) -> Run<Value> {
        if !ty.is_vector() && !ty.is_tensor() {
            return Ok(Value::Poison);
        }
        Ok(Value::Lanes(std::iter::repeat_n(Value::Poison, lane_count(ty)?).collect()))
    }

    pub fn is_poison(&self) -> bool {
        matches!(self, Value::Poison)
    }

    pub fn lanes(&self) -> Option<&[Value]> {
        match self {
            Value::Lanes(lanes) => Some(lanes),
            _ => None,
        }
    }

    fn is_not(&self, expected: &str) -> Stop {
        match self {
            Value::Poison => Stop::undefined("it depends on a poison or uninitialized value"),
            _ => Stop::unsupported(format!("an operand is not {expected}")),
        }
    }

    /// The integer. For this and the accessors below, poison is undefined behaviour.
    pub fn int(&self) -> Run<&ApInt> {
        match self {
            Value::Int(value) => Ok(value),
            _ => Err(self.is_not("an integer")),
        }
    }

    pub fn float(&self) -> Run<ApFloat> {
        match self {
            Value::Float(value) => Ok(*value),
            _ => Err(self.is_not("a float")),
        }
    }

    pub fn complex(&self) -> Run<[ApFloat; 2]> {
        match self {
            Value::Complex(parts) => Ok(**parts),
            _ => Err(self.is_not("a complex number")),
        }
    }

    pub fn view(&self) -> Run<Rc<View>> {
        match self {
            Value::Memref(view) => Ok(view.clone()),
            _ => Err(self.is_not("a memref")),
        }
    }

    pub fn function(&self) -> Run<&Attr> {
        match self {
            Value::Function(symbol) => Ok(symbol),
            _ => Err(self.is_not("a function")),
        }
    }

    /// The bits of an integer or float.
    pub fn to_bits(&self) -> Option<ApInt> {
        match self {
            Value::Int(value) => Some(value.clone()),
            Value::Float(value) => Some(value.to_ap_bits()),
            _ => None,
        }
    }

    /// The integer or float of type `ty` that has these bits.
    pub fn from_bits(bits: ApInt, ty: &Type) -> Value {
        match ty.as_float() {
            Some(kind) => Value::Float(ApFloat::from_ap_bits(kind, &bits)),
            None => Value::Int(bits),
        }
    }

    /// Elements in row-major order as nested lists of that shape.
    pub fn nested(elements: &[Value], shape: &[i64]) -> Value {
        match (shape, elements) {
            ([], [only]) => only.clone(),
            ([rows @ (1..), inner @ ..], [_, ..]) if !inner.is_empty() => {
                let row = elements.len().div_ceil(*rows as usize);
                Value::Lanes(elements.chunks(row).map(|row| Value::nested(row, inner)).collect())
            }
            _ => Value::Lanes(elements.into()),
        }
    }
}

/// The shortest decimal that reads back as the same value.
fn decimal(value: ApFloat) -> String {
    match value.kind() {
        FloatKind::F80 | FloatKind::F128 if value.is_finite() => value.to_string(),
        FloatKind::F64 => format!("{:?}", value.to_f64()),
        _ => format!("{:?}", value.to_f64() as f32),
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Int(value) => write!(f, "{value}"),
            Value::Float(value) => f.write_str(&decimal(*value)),
            Value::Complex(parts) => write!(f, "({}, {})", decimal(parts[0]), decimal(parts[1])),
            Value::Poison => f.write_str("poison"),
            Value::Lanes(lanes) => write!(f, "[{}]", joined(lanes.iter())),
            Value::Memref(view) => write!(f, "a memref of shape [{}]", joined(&view.sizes)),
            Value::Function(symbol) => write!(f, "{symbol}"),
        }
    }
}
