//! Constants, arithmetic, and the parts of aggregates.

use crate::arithmetic;
use crate::constants::{self, elements};
use crate::types::{self, as_array, as_complex, as_float, as_int, as_record, as_vector, pointee};
use ir::interfaces::differ;
use ir::{Attr, Checked, Hooks, OpRef, Type, require};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("const").verify(|op| {
        let Some(value) = op.attr("value") else { return Ok(()) };
        require!(
            op,
            value.ty().is_some_and(|ty| !differ(ty, op.result_type(0))),
            "failed to verify that all of {{value, res}} have same type"
        );
        constant(op, value)
    });
    hooks.op("alloca").verify(|op| {
        require!(
            op,
            op.type_attr("allocaType") == pointee(op.result_type(0)),
            "failed to verify that 'allocaType' matches pointee type of 'addr'"
        );
        Ok(())
    });
    for name in ["binop", "Binary", "unary", "Unary"] {
        hooks.op(name).verify(operator);
    }
    hooks.op("copy").verify(|op| {
        let is_sized = !pointee(op.operand_type(0)).is_some_and(types::is_void);
        require!(op, is_sized, "missing data layout for pointee type");
        Ok(())
    });
    hooks.op("shift").verify(shift);
    hooks.op("get_element").verify(|op| {
        let base = pointee(op.operand_type(0));
        let element = base.and_then(as_array).map(|(_, element)| element);
        require!(
            op,
            element.or(base) == pointee(op.result_type(0)),
            "failed to verify that type of 'result' matches element type of 'base'"
        );
        Ok(())
    });
    hooks.op("get_member").verify(|op| {
        let record = pointee(op.operand_type(0)).filter(|ty| as_record(ty).is_some());
        let record = record.ok_or_else(|| op.error("expected pointer to a record type"))?;
        member(op, record, op.int("index_attr"), pointee(op.result_type(0)))
    });
    hooks.op("extract_member").verify(|op| member_value(op, op.result_type(0)));
    hooks.op("insert_member").verify(|op| member_value(op, op.operand_type(1)));
    hooks.op("get_bitfield").verify(bitfield);
    hooks.op("set_bitfield").verify(bitfield);
    hooks.op("complex.create").verify(|op| {
        require!(
            op,
            as_complex(op.result_type(0)) == Some(op.operand_type(0)),
            "operand type of cir.complex.create does not match its result type"
        );
        Ok(())
    });
    hooks.op("Part").verify(part);
    hooks.op("vec.create").verify(create_vector);
    hooks.op("vec.shuffle").verify(shuffle);
    hooks.op("vec.cmp").verify(|op| same_length(op, op.operand_type(0), op.result_type(0)));
    for name in ["vec.ternary", "vec.shuffle.dynamic"] {
        hooks.op(name).verify(|op| same_length(op, op.operand_type(0), op.operand_type(1)));
    }
}

/// Checks a value attribute against its type, and so each one inside it.
pub(super) fn constant(op: OpRef<'_>, value: &Attr) -> Checked {
    let mut outcome = Ok(());
    ir::attr::Walker::default().walk(ir::attr::Part::Attr(value), &mut |part| match part {
        ir::attr::Part::Attr(attr) if outcome.is_ok() && attr.as_int().is_none() => {
            outcome = one_constant(op, attr);
            true
        }
        _ => false,
    });
    outcome
}

fn one_constant(op: OpRef<'_>, value: &Attr) -> Checked {
    let (Some(instance), Some(ty)) = (value.instance(), value.ty()) else { return Ok(()) };
    let items = elements(value).unwrap_or_default();
    let is_of = |item: &Attr, ty: &Type| item.ty().is_none_or(|found| !differ(found, ty));
    let is_right_kind = match instance.name() {
        "cir.bool" => types::is_bool(ty),
        "cir.ptr" => pointee(ty).is_some(),
        "cir.const_array" => as_array(ty).is_some(),
        "cir.const_vector" => as_vector(ty).is_some(),
        "cir.const_complex" => as_complex(ty).is_some(),
        "cir.const_record" | "cir.const_struct" => as_record(ty).is_some(),
        _ => return Ok(()),
    };
    require!(op, is_right_kind || ty.has_opaque(), "invalid kind of type specified for {value}");
    if let Some((size, element)) = as_array(ty) {
        let text = constants::as_string(value);
        require!(
            op,
            text.is_none() || as_int(element).is_some_and(|it| it.width == 8),
            "constant array element for string literals expects !cir.int<u, 8> element type"
        );
        let count = text.map_or(items.len(), <[u8]>::len) as u64;
        let may_be_short = text.is_some() || instance.param("trailing_zeros").is_some();
        require!(
            op,
            count == size || (count < size && may_be_short),
            "constant array size should match type size"
        );
        require!(
            op,
            items.iter().all(|item| is_of(item, element)),
            "constant array element should match array element type"
        );
    } else if let Some((size, lane)) = as_vector(ty).or(as_complex(ty).map(|part| (2, part))) {
        require!(op, items.len() as u64 == size, "number of constant elements should match '{ty}'");
        require!(
            op,
            items.iter().all(|item| is_of(item, lane)),
            "constant type should match '{lane}'"
        );
    } else if let Some(record) = as_record(ty).filter(|it| it.members.is_some() && !it.is_union()) {
        let count = record.members.unwrap_or_default().len();
        require!(op, items.len() <= count, "number of elements must match");
        for (index, item) in items.iter().enumerate() {
            let Some(member) = record.member(index as i64) else { continue };
            let is_flexible = as_array(member).is_some_and(|(size, _)| size == 0);
            require!(
                op,
                is_flexible || is_of(item, member),
                "element at index {index} has type '{}' but the expected type for this element is '{member}'",
                item.ty().unwrap_or(member)
            );
        }
    }
    Ok(())
}

fn operator(op: OpRef<'_>) -> Checked {
    let kind = arithmetic::binary(op).or(arithmetic::unary(op)).unwrap_or_default();
    let ty = types::scalar(op.result_type(0));
    let (is_int, is_float) = (as_int(ty).is_some(), as_float(ty).is_some());
    let has = |flag| op.attr(flag).is_some();
    let (no_wrap, saturates) = (has("no_signed_wrap") || has("no_unsigned_wrap"), has("saturated"));
    if op.operands().len() == 2 {
        require!(
            op,
            is_int || !no_wrap,
            "only operations on integer values may have nsw/nuw flags"
        );
        require!(
            op,
            !no_wrap || matches!(kind, "add" | "sub" | "mul"),
            "The nsw/nuw flags are applicable to opcodes: 'add', 'sub' and 'mul'"
        );
        require!(
            op,
            !saturates || matches!(kind, "add" | "sub"),
            "The saturated flag is applicable to opcodes: 'add' and 'sub'"
        );
        require!(
            op,
            !(no_wrap && saturates),
            "The nsw/nuw flags and the saturated flag are mutually exclusive"
        );
    }
    require!(op, is_float || !op.name().starts_with("cir.f"), "needs floats, but got '{ty}'");
    require!(
        op,
        !is_float || !matches!(kind, "and" | "or" | "xor" | "not"),
        "needs integers or bools, but got '{ty}'"
    );
    Ok(())
}

fn shift(op: OpRef<'_>) -> Checked {
    let (value, amount) = (op.operand_type(0), op.operand_type(1));
    require!(op, value == op.result_type(0), "requires the same type for the value and the result");
    require!(
        op,
        as_vector(value).is_some() == as_vector(amount).is_some(),
        "input types cannot be one vector and one scalar"
    );
    same_length(op, value, amount)
}

fn member(op: OpRef<'_>, record: &Type, index: Option<i64>, found: Option<&Type>) -> Checked {
    let Some(record) = as_record(record).filter(|it| it.members.is_some()) else { return Ok(()) };
    let expected = index.and_then(|index| record.member(index));
    let expected = expected.ok_or_else(|| op.error("member index out of bounds"))?;
    if found.is_some_and(|found| differ(found, expected)) {
        return Err(op.error("member type mismatch").help(format!("the member is '{expected}'")));
    }
    Ok(())
}

fn member_value(op: OpRef<'_>, found: &Type) -> Checked {
    let is_union = as_record(op.operand_type(0)).is_some_and(types::Record::is_union);
    require!(op, !is_union, "{} currently does not support unions", op.name());
    member(op, op.operand_type(0), op.int("index"), Some(found))
}

fn bitfield(op: OpRef<'_>) -> Checked {
    let field = op.attr("bitfield_info").and_then(constants::as_bitfield);
    let needed = "needs a storage_type, size, offset and is_signed in its bit field's description";
    field.map(drop).ok_or_else(|| op.error(needed))
}

fn part(op: OpRef<'_>) -> Checked {
    let (mut whole, mut part) = (Some(op.operand_type(0)), Some(op.result_type(0)));
    if op.name().ends_with("_ptr") {
        (whole, part) = (whole.and_then(pointee), part.and_then(pointee));
    }
    require!(
        op,
        part.is_some() && whole.map(|whole| as_complex(whole).unwrap_or(whole)) == part,
        ": result type does not match operand type"
    );
    Ok(())
}

fn create_vector(op: OpRef<'_>) -> Checked {
    let (ty, count) = (op.result_type(0), op.operands().len());
    let Some((size, lane)) = as_vector(ty) else { return Ok(()) };
    require!(
        op,
        count as u64 == size,
        "operand count of {count} doesn't match vector type '{ty}' element count of {size}"
    );
    for found in op.operand_types() {
        require!(
            op,
            found == *lane,
            "operand type '{found}' doesn't match vector element type '{lane}'"
        );
    }
    Ok(())
}

fn same_length(op: OpRef<'_>, first: &Type, second: &Type) -> Checked {
    require!(
        op,
        as_vector(first).map(|it| it.0) == as_vector(second).map(|it| it.0),
        ": the number of elements in '{first}' and '{second}' don't match"
    );
    Ok(())
}

fn shuffle(op: OpRef<'_>) -> Checked {
    let (from, to) = (op.operand_type(0), op.result_type(0));
    let (Some(source), Some(result), Some(list)) =
        (as_vector(from), as_vector(to), op.attr("indices"))
    else {
        return Ok(());
    };
    let indices = list.as_array().unwrap_or_default();
    require!(
        op,
        indices.len() as u64 == result.0,
        ": the number of elements in {list} and '{to}' don't match"
    );
    require!(op, source.1 == result.1, ": element types of '{from}' and '{to}' don't match");
    for index in indices {
        let index = constants::as_i64(index)
            .ok_or_else(|| op.error("all index values must be integers"))?;
        require!(
            op,
            index == -1 || u64::try_from(index).is_ok_and(|index| index / 2 < source.0),
            ": index for __builtin_shufflevector must be less than the total number of vector elements"
        );
    }
    Ok(())
}
