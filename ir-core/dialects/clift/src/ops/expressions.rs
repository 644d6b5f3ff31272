//! The verifiers of expressions.

use ir::spec::{Hooks, Trait};
use ir::{Body, Checked, Lookup, OpRef, Symbols, Type, ValueId};

use super::{ensure, has_unknown_type};
use crate::types::DefinedKind;
use crate::types::shape::{self, PrimitiveKind, Shape, equivalent, size_of, unqualified};

/// Binds verifiers that have nothing to say about an op with a type that is not understood.
macro_rules! verifiers {
    ($hooks:ident, { $($name:literal => $verify:expr,)* }) => {
        $($hooks.op($name).verify(|op| {
            let verify: fn(OpRef<'_>) -> Checked = $verify;
            if has_unknown_type(op) { Ok(()) } else { verify(op) }
        });)*
    };
}

pub(super) fn bind(hooks: &mut Hooks) {
    verifiers!(hooks, {
        "binary" => |op| all_equivalent(op, &["lhs", "rhs", "result"]),
        "comparison" => |op| all_equivalent(op, &["lhs", "rhs"]),
        "ternary" => |op| all_equivalent(op, &["lhs", "rhs"]),
        "step" => |op| require_lvalue(op, "operand"),
        "addressof" => |op| require_lvalue(op, "operand"),
        "assign" => |op| all_equivalent(op, &["lhs", "rhs"]).and_then(|()| require_lvalue(op, "left operand")),
        "str" => string,
        "offset" => pointer_offset,
        "ptr_diff" => pointer_difference,
        "cast" => cast,
        "decay" => decay,
        "bitcast" => bitcast,
        "resize" => |op| resize(op, !op.is("clift.truncate")),
        "ptr_resize" => same_pointee,
        "indirection" => |op| ensure(op, !shape::is_void(op.result_type(0)), "cannot dereference a pointer to void."),
        "subscript" => |op| ensure(op, shape::is_object(op.result_type(0)), "cannot dereference pointer to non-object type."),
        "access" => access,
        "call" => call,
        "aggregate" => aggregate,
    });
    hooks.op("use").verify_symbols(symbol_use);
}

fn all_equivalent(op: OpRef<'_>, slots: &[&str]) -> Checked {
    if slots
        .iter()
        .all(|slot| equivalent(op.type_of(slot), op.operand_type(op.operands().len() - 1)))
    {
        return Ok(());
    }
    let slots = slots.join(", ");
    Err(op.error(format!(
        "failed to verify that all of {{{slots}}} have same type, ignoring qualifiers"
    )))
}

fn require_lvalue(op: OpRef<'_>, what: &str) -> Checked {
    ensure(op, is_lvalue(op, op.operand(0)), format_args!("{what} must be an lvalue-expression."))
}

fn is_lvalue(user: OpRef<'_>, mut value: ValueId) -> bool {
    // Directly in a module, values may depend on each other in a circle.
    for _ in 0..user.body.op_count() {
        let Some(op) = user.body.defining_op(value) else { return true };
        value = match (op.name(), op.operands()) {
            _ if op.has(Trait::Unknown) || op.spec.has_tag("lvalue") => return true,
            ("clift.local" | "clift.use" | "clift.str", _) => return true,
            ("clift.access", _) if op.attr("indirect").is_some() => return true,
            ("clift.access", &[whole]) | ("clift.comma", &[_, whole]) => whole,
            _ => return false,
        };
    }
    false
}

fn string(op: OpRef<'_>) -> Checked {
    let ty = op.result_type(0);
    let (Shape::Array { count, element }, true) = (Shape::of(ty), shape::is_const(ty)) else {
        return ensure(op, false, "result must have const array type.");
    };
    let is_byte = shape::primitive(element)
        .is_some_and(|it| it.kind == PrimitiveKind::Number && it.size == 1);
    ensure(op, is_byte, "result must have number8_t element type.")?;
    let length = op.attr("value").and_then(|text| text.as_bytes()).map_or(0, <[u8]>::len);
    let message = "result type length must match string length (including null terminator).";
    ensure(op, count == length as u64 + 1, message)
}

fn pointer_offset(op: OpRef<'_>) -> Checked {
    let (lhs, rhs) = (op.operand_type(0), op.operand_type(1));
    let ((size, pointee), pointer, offset) = match (shape::pointer(lhs), shape::pointer(rhs)) {
        (Some(found), None) => (found, lhs, rhs),
        (None, Some(found)) => (found, rhs, lhs),
        _ => return ensure(op, false, "requires exactly one pointer operand."),
    };
    ensure(op, shape::is_primitive_integer(offset), "requires an integer operand.")?;
    ensure(op, op.is("clift.ptr_add") || pointer == lhs, "left operand must have pointer type.")?;
    ensure(op, size_of(offset) == Some(size), "pointer and integer operand sizes must match.")?;
    ensure(op, shape::is_object(pointee), "operand pointee must have object type.")?;
    let is_same = shape::resolve(op.result_type(0)) == shape::resolve(pointer);
    ensure(op, is_same, "result and pointer operand types must match.")
}

fn pointer_difference(op: OpRef<'_>) -> Checked {
    all_equivalent(op, &["lhs", "rhs"])?;
    let Some((size, pointee)) = shape::pointer(op.operand_type(0)) else {
        return ensure(op, false, "requires two pointer operands.");
    };
    ensure(op, shape::is_object(pointee), "operand pointee must have object type.")?;
    let result = shape::primitive(op.result_type(0));
    let fits = result.is_some_and(|it| it.kind == PrimitiveKind::Signed && it.size == size);
    ensure(
        op,
        fits,
        "result must have primitive signed integer type with size matching that of the operand type.",
    )
}

fn cast(op: OpRef<'_>) -> Checked {
    match op.enum_case("kind") {
        Some("bitcast") => bitcast(op),
        Some("decay") => decay(op),
        Some("convert") => convert(op),
        kind => {
            let (from, to) = (op.operand_type(0), op.result_type(0));
            if let Some(result) = shape::integer(to) {
                let argument = shape::integer(from);
                ensure(op, argument.is_some(), "argument must have integer type.")?;
                let is_same_kind = argument.is_some_and(|argument| argument.kind == result.kind);
                ensure(op, is_same_kind, "result and argument types must be equal in kind.")?;
            } else {
                ensure(
                    op,
                    shape::pointer(to).is_some(),
                    "result must have integer or pointer type.",
                )?;
                ensure(op, shape::pointer(from).is_some(), "argument must have pointer type.")?;
                same_pointee(op)?;
            }
            resize(op, kind == Some("extend"))
        }
    }
}

fn same_pointee(op: OpRef<'_>) -> Checked {
    let pointee = |ty| shape::pointer(ty).map(|(_, pointee)| pointee);
    let is_same = pointee(op.operand_type(0)) == pointee(op.result_type(0));
    ensure(op, is_same, "result and argument must have equal pointee types.")
}

fn resize(op: OpRef<'_>, widens: bool) -> Checked {
    let (from, to) = (size_of(op.operand_type(0)), size_of(op.result_type(0)));
    if widens {
        ensure(op, to > from, "result type must be wider than the argument type.")
    } else {
        ensure(op, to < from, "result type must be narrower than the argument type.")
    }
}

fn bitcast(op: OpRef<'_>) -> Checked {
    let (from, to) = (op.operand_type(0), op.result_type(0));
    let fits = |ty| shape::is_object(ty) && !shape::is_array(ty);
    ensure(op, fits(to), "result must have non-array object type.")?;
    ensure(op, fits(from), "argument must have non-array object type.")?;
    let sizes = size_of(from).zip(size_of(to));
    ensure(
        op,
        sizes.is_none_or(|(from, to)| from == to),
        "result and argument types must be equal in size.",
    )
}

fn decay(op: OpRef<'_>) -> Checked {
    let from = op.operand_type(0);
    let Some((_, pointee)) = shape::pointer(op.result_type(0)) else {
        return ensure(op, false, "result must have pointer type.");
    };
    match Shape::resolved(from) {
        Shape::Array { element, .. } => {
            // A const typedef of an array has const elements, though they are not written so.
            let fits = pointee == element
                || (!shape::is_modifiable(from) && *element == unqualified(pointee));
            let message = "the pointee type of the result type must be equal to the element type of the argument type.";
            ensure(op, fits, message)
        }
        Shape::Defined(defined) if defined.kind == DefinedKind::Function => {
            let fits = shape::resolve(pointee) == shape::resolve(from);
            ensure(
                op,
                fits,
                "the pointee type of the result type must be equal to the argument type.",
            )
        }
        _ => ensure(op, false, "argument must have array or function type."),
    }
}

fn convert(op: OpRef<'_>) -> Checked {
    let (from, to) = (op.operand_type(0), op.result_type(0));
    let is_number = |ty| shape::is_float(ty) || shape::integer(ty).is_some();
    ensure(op, is_number(from), "operand must have floating point or integer type")?;
    ensure(op, is_number(to), "result must have floating point or integer type")?;
    let has_float = shape::is_float(from) || shape::is_float(to);
    ensure(op, has_float, "requires either the operand or result to have floating point type.")?;
    ensure(op, !equivalent(from, to), "result type cannot match the operand type.")
}

/// The shape of a type, with the definition of a struct or union that is given by its handle alone.
pub(super) fn complete<'a>(body: &'a Body, ty: &'a Type) -> Shape<'a> {
    match (Shape::resolved(ty), body.definitions.get(shape::resolve(ty))) {
        (Shape::Defined(class), Some(definition)) if class.is_reference() => {
            Shape::of(&definition.ty)
        }
        (shape, _) => shape,
    }
}

fn access(op: OpRef<'_>) -> Checked {
    let ty = op.operand_type(0);
    let pointee = shape::pointer(ty).map(|(_, pointee)| pointee);
    match (op.attr("indirect").is_some(), pointee) {
        (true, None) => return ensure(op, false, "operand must have pointer type."),
        (false, Some(_)) => {
            return ensure(op, false, "needs 'indirect' when its operand has pointer type.");
        }
        _ => {}
    }
    let object = pointee.unwrap_or(ty);
    let class = match complete(op.body, object) {
        Shape::Defined(class) if class.is_reference() => return Ok(()),
        Shape::Defined(class) if class.kind.is_class() => class,
        _ => return ensure(op, false, "operand must have (pointer to) struct or union type."),
    };
    let index = op.int("member_index").and_then(|index| usize::try_from(index).ok());
    let Some(field) = index.and_then(|index| class.type_at(index)) else {
        return ensure(op, false, "struct or union member index out of range.");
    };
    let result = op.result_type(0);
    let fits = result == field || (!shape::is_modifiable(object) && unqualified(result) == *field);
    ensure(op, fits, "result type must match the selected member type.")
}

fn call(op: OpRef<'_>) -> Checked {
    let Some(function) = shape::callee(op.operand_type(0)) else {
        return ensure(
            op,
            false,
            "function argument must have function or pointer-to-function type.",
        );
    };
    let arguments = op.group("arguments");
    let message = "argument count must match the number of function parameters.";
    ensure(op, arguments.len() == function.type_count(), message)?;
    let fit = arguments
        .iter()
        .zip(function.types())
        .all(|(&value, ty)| equivalent(op.body.ty(value), ty));
    ensure(
        op,
        fit,
        "argument types must match the parameter types of the function, ignoring qualifiers.",
    )?;
    let returns = function.base().is_some_and(|ty| equivalent(op.result_type(0), ty));
    ensure(
        op,
        returns,
        "result type must match the return type of the function, ignoring qualifiers.",
    )
}

fn aggregate(op: OpRef<'_>) -> Checked {
    let count = op.operands().len();
    let mut types = op.operands().iter().map(|&value| op.body.ty(value));
    match complete(op.body, op.result_type(0)) {
        Shape::Defined(defined) if defined.kind == DefinedKind::Struct => {
            if defined.is_reference() {
                return Ok(());
            }
            ensure(op, count == defined.type_count(), "must initialize all struct members.")?;
            let fit = types.zip(defined.types()).all(|(ty, field)| equivalent(ty, field));
            ensure(op, fit, "initializer types must match the struct field types.")
        }
        Shape::Array { count: wanted, element } => {
            ensure(op, count as u64 == wanted, "must initialize all array elements.")?;
            let fit = types.all(|ty| equivalent(ty, element));
            ensure(op, fit, "initializer types must match the array element type.")
        }
        _ => ensure(op, false, "result must have struct or array type."),
    }
}

fn symbol_use(op: OpRef<'_>, symbols: &Symbols<'_>) -> Checked {
    let (symbol, slot, what) = match symbols.lookup_attr(op, "symbol_name") {
        Lookup::Unknown => return Ok(()),
        Lookup::Found(symbol) if symbol.is("clift.func") => (symbol, "function_type", "function"),
        Lookup::Found(symbol) if symbol.is("clift.global") => (symbol, "type", "global variable"),
        _ => {
            let message = "must reference a global variable or function in the enclosing 'builtin.module' operation.";
            return ensure(op, false, message);
        }
    };
    let result = op.result_type(0);
    let fits = |ty: &Type| {
        ty.has_opaque() || ty == result || (slot == "function_type" && shape::resolve(ty) == result)
    };
    let holds = has_unknown_type(op) || symbol.type_attr(slot).is_none_or(fits);
    ensure(
        op,
        holds,
        format_args!("result type must match the type of the {what} being referenced."),
    )
    .map_err(|error| error.help_at(symbol.place(), format!("the {what} is declared here")))
}
