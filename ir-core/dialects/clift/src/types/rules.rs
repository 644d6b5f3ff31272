//! What a type must satisfy wherever it is written. The rules that need other types are the module's.

use ir::Type;

use super::defined::{Defined, DefinedKind};
use super::print::is_older_spelling;
use super::shape::{self, PrimitiveKind, Shape};

type Verdict = Result<(), String>;

fn ensure(holds: bool, message: &str) -> Verdict {
    if holds { Ok(()) } else { Err(message.into()) }
}

pub(super) fn check(ty: &Type) -> Verdict {
    if ty.has_opaque() {
        return Ok(());
    }
    match Shape::of(ty) {
        Shape::Pointer { size, .. } if size != 4 && size != 8 => {
            Err(format!("invalid pointer size: {size}"))
        }
        Shape::Array { count, element } => {
            ensure(shape::is_object(element), "Array type element type must be an object type.")?;
            ensure(count > 0, "Array type must have no less than one element.")
        }
        Shape::Defined(defined) => match (defined.kind, defined.base()) {
            (DefinedKind::Enum, Some(underlying)) => check_enum(defined, underlying),
            (DefinedKind::Function, Some(result)) => check_function(defined, result),
            _ => check_fields(defined),
        },
        _ => Ok(()),
    }
}

fn check_fields(class: Defined) -> Verdict {
    let Some(field) = class.members().find(|field| !field.ty.is_some_and(shape::is_object)) else {
        return Ok(());
    };
    let offset = if class.kind == DefinedKind::Struct { field.number } else { 0 };
    Err(format!(
        "Struct and union field types must be object types. Field at offset {offset} is not."
    ))
}

fn check_enum(defined: Defined, underlying: &Type) -> Verdict {
    let primitive = shape::primitive(underlying).filter(|_| shape::is_modifiable(underlying));
    let primitive =
        primitive.ok_or("Underlying type of enum must be a non-const primitive type")?;
    ensure(defined.members().next().is_some(), "enum requires at least one field")?;
    let bits = primitive.size.clamp(1, 8) * 8;
    let (min, max) = match primitive.kind {
        PrimitiveKind::Unsigned => (0, (1i128 << bits) - 1),
        PrimitiveKind::Signed => (-(1i128 << (bits - 1)), (1i128 << (bits - 1)) - 1),
        _ => return Err("enum underlying type must be an integral type".into()),
    };
    let mut previous = None;
    for entry in defined.members() {
        let value =
            if min < 0 { entry.number.cast_signed().into() } else { i128::from(entry.number) };
        if value < min {
            return Err(format!(
                "enum field {value} is less than the min value of the underlying type {min}"
            ));
        }
        if value > max {
            return Err(format!(
                "enum field {value} is greater than the max value of the underlying type {max}"
            ));
        }
        ensure(
            previous < Some(entry.number),
            "enum fields must be strictly ordered by their unsigned values",
        )?;
        previous = Some(entry.number);
    }
    Ok(())
}

fn check_function(defined: Defined, result: &Type) -> Verdict {
    for parameter in defined.types() {
        ensure(shape::is_object(parameter), "Function parameter type must be an object type")?;
        ensure(!shape::is_array(parameter), "Function parameter type may not be an array type")?;
    }
    check_return_type(result).map_err(|rule| format!("Function return type {rule}"))
}

/// The error is the end of a sentence about the type.
pub(crate) fn check_return_type(ty: &Type) -> Verdict {
    ensure(shape::is_void(ty) || shape::is_object(ty), "must be an object type or void.")?;
    ensure(!shape::is_array(ty), "cannot be an array type.")?;
    ensure(
        !is_older_pointer_to_array_or_function(ty),
        "cannot be pointer to array or function type.",
    )
}

/// Only the rev.ng that writes `!clift.primitive` refuses to return these.
fn is_older_pointer_to_array_or_function(mut ty: &Type) -> bool {
    let mut is_refused = false;
    loop {
        ty = match Shape::of(ty) {
            Shape::Const(inner) | Shape::Pointer { pointee: inner, .. } => inner,
            Shape::Array { element, .. } => {
                is_refused = true;
                element
            }
            Shape::Defined(defined) if defined.kind == DefinedKind::Function => {
                is_refused = true;
                let Some(result) = defined.base() else { return false };
                result
            }
            Shape::Primitive(_) => {
                return is_refused && ty.instance().is_some_and(is_older_spelling);
            }
            _ => return false,
        };
    }
}

/// Whether operators take the type. Only the rev.ng that writes `!clift.primitive` refuses enums.
pub(crate) fn is_arithmetic(ty: &Type) -> bool {
    match shape::defined(ty, DefinedKind::Enum).and_then(Defined::base) {
        Some(underlying) => !shape::resolve(underlying).instance().is_some_and(is_older_spelling),
        None => shape::is_primitive_integer(ty),
    }
}
