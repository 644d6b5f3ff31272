//! The types that each kind of `cir.cast` converts between.

use crate::types::{self, as_complex, as_float, as_int, as_vector, pointee};
use ir::{Checked, OpRef, Type, require};

/// A test of a type, and its name in messages.
type Class = (fn(&Type) -> bool, &'static str);

const INT: Class = (|ty| as_int(ty).is_some(), "!cir.int");
const FLOAT: Class = (|ty| as_float(ty).is_some(), "!cir.float");
const BOOL: Class = (types::is_bool, "!cir.bool");
const POINTER: Class = (|ty| pointee(ty).is_some(), "!cir.ptr");
const INT_COMPLEX: Class = (|ty| as_complex(ty).is_some_and(INT.0), "integer !cir.complex");
const FLOAT_COMPLEX: Class =
    (|ty| as_complex(ty).is_some_and(FLOAT.0), "floating point !cir.complex");

fn classes(kind: &str) -> Option<(Class, Class)> {
    Some(match kind {
        "integral" => (INT, INT),
        "int_to_bool" => (INT, BOOL),
        "int_to_float" => (INT, FLOAT),
        "int_to_ptr" => (INT, POINTER),
        "int_to_complex" => (INT, INT_COMPLEX),
        "floating" => (FLOAT, FLOAT),
        "float_to_int" => (FLOAT, INT),
        "float_to_bool" => (FLOAT, BOOL),
        "float_to_complex" => (FLOAT, FLOAT_COMPLEX),
        "bool_to_int" => (BOOL, INT),
        "bool_to_float" => (BOOL, FLOAT),
        "ptr_to_int" => (POINTER, INT),
        "ptr_to_bool" => (POINTER, BOOL),
        "array_to_ptrdecay" | "address_space" => (POINTER, POINTER),
        "float_complex" => (FLOAT_COMPLEX, FLOAT_COMPLEX),
        "float_complex_to_real" => (FLOAT_COMPLEX, FLOAT),
        "float_complex_to_bool" => (FLOAT_COMPLEX, BOOL),
        "float_complex_to_int_complex" => (FLOAT_COMPLEX, INT_COMPLEX),
        "int_complex" => (INT_COMPLEX, INT_COMPLEX),
        "int_complex_to_real" => (INT_COMPLEX, INT),
        "int_complex_to_bool" => (INT_COMPLEX, BOOL),
        "int_complex_to_float_complex" => (INT_COMPLEX, FLOAT_COMPLEX),
        _ => return None,
    })
}

pub(super) fn verify(op: OpRef<'_>) -> Checked {
    let kind = op.enum_case("kind").unwrap_or_default();
    let (mut source, mut result) = (op.operand_type(0), op.result_type(0));
    if POINTER.0(source) && POINTER.0(result) && kind != "address_space" {
        require!(
            op,
            types::address_space(source) == types::address_space(result),
            "result type address space does not match the address space of the operand"
        );
    }
    let Some((from, to)) = classes(kind) else { return Ok(()) };
    if let (Some(first), Some(second)) = (as_vector(source), as_vector(result)) {
        require!(op, first.0 == second.0, "requires vectors of the same number of elements");
        (source, result) = (first.1, second.1);
    }
    if from.1 == to.1 && kind != "integral" {
        require!(
            op,
            from.0(source) && to.0(result),
            "requires {} type for source and result",
            to.1
        );
    }
    require!(op, to.0(result), "requires {} type for result", to.1);
    require!(op, from.0(source), "requires {} type for source", from.1);
    match kind {
        "array_to_ptrdecay" => {
            let array = pointee(source).and_then(types::as_array);
            let (_, element) = array.ok_or_else(|| op.error("requires !cir.array pointee"))?;
            require!(
                op,
                Some(element) == pointee(result),
                "requires same type for array element and pointee result"
            );
        }
        "address_space" => require!(
            op,
            pointee(source) == pointee(result),
            "requires two types differ in addrspace only"
        ),
        "int_to_complex" | "float_to_complex" => require!(
            op,
            as_complex(result) == Some(source),
            "requires source type match result element type"
        ),
        "int_complex_to_real" | "float_complex_to_real" => require!(
            op,
            as_complex(source) == Some(result),
            "requires source element type match result type"
        ),
        _ => {}
    }
    Ok(())
}
