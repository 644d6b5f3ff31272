//! Whether a constant's attribute suits its type.

use ir::spec::Hooks;
use ir::{Attr, AttrKind, Checked, OpRef, Type, require};

use crate::types;

/// Whether `ty` is the array that holds exactly these bytes.
pub(super) fn holds_string(ty: &Type, bytes: &[u8]) -> bool {
    types::as_array(ty)
        .is_some_and(|(length, element)| length == bytes.len() as u64 && element.is_int(8))
}

fn saturated_count(shaped: &Type) -> u64 {
    let sizes = shaped.shape().unwrap_or_default().iter();
    sizes.fold(1, |count, &size| count.saturating_mul(size as u64))
}

/// The scalar inside nested arrays and vectors, their number, and whether any vector is scalable.
fn scalars(mut ty: &Type) -> (&Type, u64, bool) {
    let mut count = 1u64;
    while let Some((length, element)) = types::as_array(ty) {
        (ty, count) = (element, count.saturating_mul(length));
    }
    let lanes = if ty.is_vector() { saturated_count(ty) } else { 1 };
    (
        if ty.is_vector() { ty.element_or_self() } else { ty },
        count.saturating_mul(lanes),
        ty.is_scalable(),
    )
}

/// A float may also be given as the bits of an integer type.
fn float(op: OpRef, given: &Type, scalar: &Type) -> Checked {
    let width = given.bit_width().unwrap_or(0);
    if scalar.is_float() {
        require!(op, scalar == given, "attribute and type have different float semantics");
    } else if scalar.is_integer() {
        require!(op, scalar.bit_width() == Some(width), "expected integer type of width {width}");
    }
    Ok(())
}

fn elements(op: OpRef, value: &Attr, shaped: &Type, ty: &Type) -> Checked {
    let (scalar, count, is_scalable) = scalars(ty);
    if is_scalable {
        let is_splat = value.as_dense().is_some_and(|dense| dense.is_splat());
        require!(op, is_splat, "scalable vector type requires a splat attribute");
        return Ok(());
    }
    require!(op, ty.is_vector() || types::as_array(ty).is_some(), "expected vector or array type");
    let given = saturated_count(shaped);
    require!(
        op,
        count == given,
        "type and attribute have a different number of elements: {count} vs. {given}"
    );
    match shaped.element_or_self() {
        element if element.is_float() => float(op, element, scalar)?,
        element if element.is_integer() => {
            require!(
                op,
                scalar.is_integer(),
                "expected integer element type for integer elements attribute"
            );
        }
        _ => {}
    }
    Ok(())
}

fn is_marker(attr: &Attr) -> bool {
    matches!(attr.instance().map(|it| it.name()), Some("llvm.zero" | "llvm.undef"))
}

/// Nested lists give the dimensions of an array, and the innermost give its structs.
fn array_of_structs(op: OpRef, value: &Attr, ty: &Type, dimension: usize) -> Checked {
    let Some((length, element)) = types::as_array(ty).filter(|_| !is_marker(value)) else {
        return Ok(());
    };
    let Some(items) = value.as_array() else {
        return Err(op.error(format!("expected an array attribute in dimension {dimension}")));
    };
    require!(
        op,
        items.len() as u64 == length,
        "array attribute size does not match array type size in dimension {dimension}: {} vs. {length}",
        items.len()
    );
    if types::as_array(element).is_some() {
        return items
            .iter()
            .try_for_each(|item| array_of_structs(op, item, element, dimension + 1));
    }
    let Some(size) = types::as_struct(element).map(|parts| parts.fields.unwrap_or_default().len())
    else {
        return Err(op.error("for array with an array attribute must have a struct element type"));
    };
    for (position, item) in items.iter().enumerate().filter(|(_, item)| !is_marker(item)) {
        let Some(fields) = item.as_array() else {
            return Err(op.error(format!("nested attribute for struct element at index {position} must be a zero, or undef, or array attribute")));
        };
        require!(
            op,
            fields.len() == size,
            "nested array attribute size for struct element at index {position} must match struct size: {} vs. {size}",
            fields.len()
        );
    }
    Ok(())
}

fn fields(op: OpRef, items: &[Attr], ty: &Type) -> Checked {
    let Some(parts) = types::as_struct(ty) else {
        return Err(op.error("expected array or struct type for array attribute"));
    };
    let fields = parts.fields.unwrap_or_default();
    require!(op, items.len() == fields.len(), "expected array attribute of size {}", fields.len());
    for (position, (item, field)) in items.iter().zip(fields.iter()).enumerate() {
        require!(
            op,
            field.storage_width().is_some(),
            "expected struct element types to be floating point type or integer type"
        );
        require!(
            op,
            item.to_bits().is_some(),
            "expected element of array attribute to be floating point or integer"
        );
        require!(
            op,
            item.ty() == Some(field),
            "struct element at index {position} is of wrong type"
        );
    }
    Ok(())
}

fn constant(op: OpRef) -> Checked {
    let ty = op.result_type(0);
    let Some(value) = op.attr("value").filter(|it| !it.has_opaque() && !ty.has_opaque()) else {
        return Ok(());
    };
    match value.kind() {
        AttrKind::String(bytes, _) => {
            require!(
                op,
                holds_string(ty, bytes),
                "expected array type of {} i8 elements for the string constant",
                bytes.len()
            );
        }
        AttrKind::Array(_) if types::as_array(ty).is_some() => array_of_structs(op, value, ty, 0)?,
        AttrKind::Array(items) if types::target_name(ty).is_none() => fields(op, items, ty)?,
        _ if types::as_struct(ty).is_some() => {
            return Err(op.error("expected array attribute for struct type"));
        }
        _ if types::target_name(ty).is_some() => {
            return Err(op.error("does not support target extension type."));
        }
        AttrKind::Int(..) => require!(op, ty.is_integer(), "expected integer type"),
        AttrKind::Float(_, given) => float(op, given, scalars(ty).0)?,
        _ => match value.ty().filter(|_| value.is_elements()) {
            Some(shaped) => elements(op, value, shaped, ty)?,
            None => {
                return Err(op.error("only supports integer, float, string or elements attributes"));
            }
        },
    }
    Ok(())
}

fn zero(op: OpRef) -> Checked {
    let has_zero =
        types::target_name(op.result_type(0)).is_none_or(|name| name.starts_with("spirv."));
    require!(op, has_zero, "target extension type does not support zero-initializer");
    Ok(())
}

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("mlir.constant").verify(constant);
    hooks.op("mlir.zero").verify(zero);
}
