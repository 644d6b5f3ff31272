//! Verifiers of the ops that view a buffer under another type.

use super::shape::{self, describe, sizes};
use super::slice::{self, Mismatch, Slice};
use super::{layout, reshape};
use ir::spec::Hooks;
use ir::{Attr, Checked, DYNAMIC, OpRef, Type, require};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("cast").cast_compatible(
        |from, to| matches!((from, to), ([a], [b]) if layout::are_cast_compatible(a, b)),
    );
    hooks.op("memory_space_cast").cast_compatible(|from, to| {
        matches!((from, to), ([a], [b])
            if a.element() == b.element() && a.shape() == b.shape() && a.layout() == b.layout())
    });
    hooks.op("assume_alignment").verify(assume_alignment);
    hooks.op("distinct_objects").verify(distinct_objects);
    hooks.op("extract_strided_metadata").verify(extract_strided_metadata);
    hooks.op("subview").verify(subview);
    hooks.op("reinterpret_cast").verify(reinterpret_cast);
    hooks.op("view").verify(view);
    hooks.op("transpose").verify(transpose);
    hooks.op("reshape").verify(reshape_by_operand);
    hooks.op("collapse_shape").verify(collapse_shape);
    hooks.op("expand_shape").verify(expand_shape);
}

fn assume_alignment(op: OpRef<'_>) -> Checked {
    require!(
        op,
        op.int("alignment").is_some_and(|it| it.count_ones() == 1),
        "alignment must be power of 2"
    );
    Ok(())
}

fn distinct_objects(op: OpRef<'_>) -> Checked {
    require!(
        op,
        op.operand_types() == op.result_types(),
        "operand types and result types must match"
    );
    require!(op, !op.operands().is_empty(), "expected at least one operand");
    Ok(())
}

/// The result types of `memref.extract_strided_metadata`.
pub fn metadata_types(source: &Type) -> Vec<Type> {
    let mut types = vec![Type::index(); 2 + 2 * sizes(source).len()];
    types[0] = layout::memref_like(source, Vec::new(), None);
    types
}

fn extract_strided_metadata(op: OpRef<'_>) -> Checked {
    shape::verify_inferred(op, &metadata_types(op.operand_type(0)))
}

fn same_space(op: OpRef<'_>, source_role: &str, result_role: &str) -> Checked {
    let (source, result) = (op.operand_type(0), op.result_type(0));
    if source.memory_space() == result.memory_space() {
        return Ok(());
    }
    Err(op.plain_error(format!(
        "different memory spaces specified for {source_role} type '{source}' and {result_role} memref type '{result}'"
    )))
}

fn subview(op: OpRef<'_>) -> Checked {
    let (source, result) = (op.operand_type(0), op.result_type(0));
    slice::verify_lists(op, sizes(source).len(), sizes(source).len())?;
    same_space(op, "base memref", "subview")?;
    let slice = Slice::of(op);
    let Some(full) = layout::subview(source, &slice) else {
        return Err(op.plain_error(format!("base type '{source}' is not strided")));
    };
    let mismatch_of = |what| {
        format!(
            "expected result type to be '{full}' or a rank-reduced version. (mismatch of result {what})"
        )
    };
    let reduced =
        || layout::without_dims(&full, &layout::dropped_dims(&full, result, &slice.sizes)?);
    let fault = match slice::reduction_mismatch(&full, result) {
        Some(Mismatch::Rank) => {
            "expected result rank to be smaller or equal to the source rank".into()
        }
        Some(Mismatch::Sizes) => mismatch_of("sizes"),
        Some(Mismatch::Element) => {
            format!("expected result element type to be '{}'", full.element_or_self())
        }
        None if reduced()
            .is_some_and(|it| it.strides_and_offset() == result.strides_and_offset()) =>
        {
            return slice::verify_bounds(op, source);
        }
        None => mismatch_of("layout"),
    };
    Err(op.plain_error(format!("{fault}, but got '{result}'")))
}

fn reinterpret_cast(op: OpRef<'_>) -> Checked {
    let (source, result) = (op.operand_type(0), op.result_type(0));
    slice::verify_lists(op, 1, sizes(result).len())?;
    same_space(op, "source", "result")?;
    if source.element() != result.element() {
        return Err(op.plain_error(format!(
            "different element types specified for source type '{source}' and result memref type '{result}'"
        )));
    }
    let (strides, offset) = result.strides_and_offset().unwrap_or_default();
    for (noun, in_type) in [("size", sizes(result)), ("offset", &[offset]), ("stride", &strides)] {
        let pairs = in_type.iter().zip(op.ints(&format!("static_{noun}s")));
        if let Some((dim, (found, &wanted))) =
            pairs.enumerate().find(|(_, (a, b))| **a != DYNAMIC && a != b)
        {
            let place = if noun == "offset" { String::new() } else { format!(" in dim = {dim}") };
            let wanted = describe(wanted);
            return Err(op.plain_error(format!(
                "expected result type with {noun} = {wanted} instead of {found}{place}"
            )));
        }
    }
    Ok(())
}

fn view(op: OpRef<'_>) -> Checked {
    for (role, ty) in [("base", op.operand_type(0)), ("result", op.result_type(0))] {
        if !layout::is_identity(ty) {
            return Err(op.plain_error(format!("unsupported map for {role} memref type '{ty}'")));
        }
    }
    same_space(op, "base memref", "view")?;
    shape::verify_dynamic_count(op, op.result_type(0), op.group("sizes").len())
}

fn transpose(op: OpRef<'_>) -> Checked {
    let (source, result) = (op.operand_type(0), op.result_type(0));
    let Some(map) = op.attr("permutation").and_then(Attr::as_affine_map) else { return Ok(()) };
    require!(op, map.is_permutation(), "expected a permutation map");
    require!(
        op,
        map.dims as usize == sizes(source).len(),
        "expected a permutation map of same rank as the input"
    );
    let Some(wanted) = layout::transposed(source, map) else { return Ok(()) };
    require!(
        op,
        layout::are_equivalent(&wanted, result),
        "result type '{result}' is not equivalent to the canonical transposed input type '{}'",
        layout::canonical(&wanted)
    );
    Ok(())
}

fn reshape_by_operand(op: OpRef<'_>) -> Checked {
    let (source, result) = (op.operand_type(0), op.result_type(0));
    require!(
        op,
        source.element() == result.element(),
        "element types of source and destination memref types should be the same"
    );
    require!(op, layout::is_identity(source), "source memref type should have identity affine map");
    let Some(rank) = result.rank() else { return Ok(()) };
    require!(op, layout::is_identity(result), "result memref type should have identity affine map");
    reshape::verify_shape_length(op, rank, "memref")
}

fn collapse_shape(op: OpRef<'_>) -> Checked {
    let (source, result) = (op.operand_type(0), op.result_type(0));
    let (from, to) = (sizes(source).len(), sizes(result).len());
    require!(
        op,
        from >= to,
        "has source rank {from} and result rank {to}. This is not a collapse ({from} < {to})."
    );
    let groups = reshape::groups(op);
    reshape::verify_groups(op, &groups, sizes(result), sizes(source))?;
    let Some(wanted) = layout::collapsed(source, &groups) else {
        return Err(op.error("invalid source layout map or collapsing non-contiguous dims"));
    };
    require!(
        op,
        wanted == *result,
        "expected collapsed type to be '{wanted}' but found '{result}'"
    );
    Ok(())
}

fn expand_shape(op: OpRef<'_>) -> Checked {
    let (source, result) = (op.operand_type(0), op.result_type(0));
    let (from, to) = (sizes(source).len(), sizes(result).len());
    require!(
        op,
        from <= to,
        "has source rank {from} and result rank {to}. This is not an expansion ({from} > {to})."
    );
    let groups = reshape::groups(op);
    reshape::verify_groups(op, &groups, sizes(source), sizes(result))?;
    let Some(wanted) = layout::expanded(source, sizes(result), &groups) else {
        return Err(op.error("invalid source layout map"));
    };
    require!(op, wanted == *result, "expected expanded type to be '{wanted}' but found '{result}'");
    reshape::verify_output_shape(op)?;
    for (position, (&size, &given)) in
        sizes(result).iter().zip(op.ints("static_output_shape")).enumerate()
    {
        require!(
            op,
            size == DYNAMIC || size == given,
            "invalid output shape provided at pos {position}"
        );
    }
    Ok(())
}
