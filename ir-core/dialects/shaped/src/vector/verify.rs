//! The types of the ops that build, take apart and rearrange vectors.

use super::shape::{
    Dim, POISON_INDEX, dims, keeps_element, lane_count, numbers, rank, row_bits, stretches,
    vector_of, vector_or_scalar,
};
use crate::tensor::{parse_from_elements, print_from_elements};
use dialects_scalar::memref::mixed;
use dialects_scalar::memref::shape::{sizes, verify_inferred};
use ir::spec::Hooks;
use ir::{Body, Checked, DYNAMIC, OpRef, OpState, Type, ValueId, require};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.transform("doubled", doubled);
    hooks.op("broadcast").predicates(|op| keeps_element(op, 0, "source operand")).verify(broadcast);
    hooks.op("shuffle").infer(infer_shuffle).verify(shuffle).predicates(|op| {
        keeps_element(op, 0, "first operand v1")?;
        keeps_element(op, 1, "second operand v2")
    });
    hooks.op("deinterleave").predicates(deinterleave);
    hooks.op("extract").predicates(|op| keeps_element(op, 0, "operand")).verify(extract);
    hooks.op("insert").predicates(|op| keeps_element(op, 0, "source operand")).verify(insert);
    hooks
        .op("to_elements")
        .infer(infer_elements)
        .predicates(|op| has_elements(op, "source", op.results()));
    hooks
        .op("from_elements")
        .parse(parse_from_elements)
        .print(print_from_elements)
        .predicates(|op| has_elements(op, "dest", op.operands()));
    hooks.op("scalable.insert").verify(|op| is_aligned(op, op.operand_type(0), "source"));
    hooks.op("scalable.extract").verify(|op| is_aligned(op, op.result_type(0), "result"));
    hooks
        .op("insert_strided_slice")
        .predicates(|op| keeps_element(op, 0, "operand #0"))
        .verify(insert_slice);
    hooks
        .op("extract_strided_slice")
        .predicates(|op| keeps_element(op, 0, "operand"))
        .verify(extract_slice);
    hooks.op("shape_cast").verify(shape_cast);
    hooks.op("bitcast").verify(bitcast);
    hooks.op("transpose").predicates(|op| keeps_element(op, 0, "operand")).verify(transpose);
    hooks.op("print").predicates(print);
}

fn doubled(ty: &Type) -> Option<Type> {
    let mut dims = dims(ty);
    let last = dims.pop().unwrap_or(Dim::UNIT);
    dims.push(Dim { size: last.size.checked_mul(2)?, ..last });
    Some(vector_of(&dims, ty.element()?))
}

fn deinterleave(op: OpRef<'_>) -> Checked {
    require!(
        op,
        sizes(op.operand_type(0)).last().is_some_and(|size| size % 2 == 0),
        "failed to verify that the trailing dimension of the source vector has an even number of elements"
    );
    require!(
        op,
        doubled(op.result_type(0)).as_ref() == Some(op.operand_type(0)),
        "failed to verify that the trailing dimension of the results is half the width of source trailing dimension"
    );
    Ok(())
}

fn broadcast(op: OpRef<'_>) -> Checked {
    let (source, result) = (op.operand_type(0), op.result_type(0));
    require!(op, source.is_vector() || !source.is_shaped(), "source type is not a vector");
    require!(op, rank(source) <= rank(result), "source rank higher than destination rank");
    for (from, &to) in dims(source).into_iter().zip(&dims(result)[rank(result) - rank(source)..]) {
        require!(op, stretches(from, to), "dimension mismatch ({from} vs. {to})");
    }
    Ok(())
}

fn infer_shuffle(body: &Body, state: &OpState) -> Option<Vec<Type>> {
    let first = body.ty(*state.operands.first()?);
    let count = state.attrs.get("mask")?.as_ints()?.len() as i64;
    let shape = [&[count], sizes(first).get(1..).unwrap_or(&[])].concat();
    Some(vec![if first.is_unknown() {
        Type::unknown()
    } else {
        Type::vector(shape, first.element_or_self().clone())
    }])
}

fn shuffle(op: OpRef<'_>) -> Checked {
    let (first, second) = (sizes(op.operand_type(0)), sizes(op.operand_type(1)));
    let (result, mask) = (sizes(op.result_type(0)), op.ints("mask"));
    require!(
        op,
        first.len() == second.len() && result.len() == first.len().max(1),
        "rank mismatch"
    );
    require!(
        op,
        (1..first.len()).all(|dim| first[dim] == result[dim] && second[dim] == result[dim]),
        "dimension mismatch"
    );
    require!(op, !mask.is_empty(), "invalid mask length");
    require!(op, mask.len() as i64 == result[0], "mask length mismatch");
    let choices = first.first().unwrap_or(&1).saturating_add(*second.first().unwrap_or(&1));
    for (number, entry) in (1..).zip(mask) {
        require!(op, (POISON_INDEX..choices).contains(entry), "mask index #{number} out of range");
    }
    verify_inferred(
        op,
        &[Type::vector(result.to_vec(), op.result_type(0).element_or_self().clone())],
    )
}

fn has_all_indices(op: OpRef<'_>) -> Checked {
    require!(
        op,
        mixed::dynamic_count(op.ints("static_position")) == op.group("dynamic_position").len(),
        "mismatch between dynamic and static positions (kDynamic marker but no corresponding dynamic position) -- this can only happen due to an incorrect fold/rewrite"
    );
    Ok(())
}

fn lies_inside(op: OpRef<'_>, whole: &Type, bound: &str) -> Checked {
    for (number, (&index, &size)) in (1..).zip(op.ints("static_position").iter().zip(sizes(whole)))
    {
        require!(
            op,
            index == DYNAMIC || (POISON_INDEX..size).contains(&index),
            "expected position attribute #{number} to be a non-negative integer smaller than the corresponding {bound}"
        );
    }
    Ok(())
}

fn extract(op: OpRef<'_>) -> Checked {
    let (source, result) = (op.operand_type(0), op.result_type(0));
    let depth = op.ints("static_position").len();
    require!(
        op,
        !result.is_vector() || rank(result) > 0,
        "expected a scalar instead of a 0-d vector as the result type"
    );
    has_all_indices(op)?;
    require!(
        op,
        depth <= rank(source),
        "expected position attribute of rank no greater than vector rank"
    );
    lies_inside(op, source, "vector dimension or poison (-1)")?;
    let inferred = vector_or_scalar(&dims(source)[depth..], source.element_or_self());
    let holds_only =
        |a: &Type, b: &Type| a.is_vector() && sizes(a) == [1] && a.element() == Some(b);
    if holds_only(&inferred, result) || holds_only(result, &inferred) {
        return Ok(());
    }
    verify_inferred(op, &[inferred])
}

fn insert(op: OpRef<'_>) -> Checked {
    let (part, whole) = (op.operand_type(0), op.operand_type(1));
    let depth = op.ints("static_position").len();
    require!(
        op,
        !part.is_vector() || rank(part) > 0,
        "expected a scalar instead of a 0-d vector as the source operand"
    );
    has_all_indices(op)?;
    require!(
        op,
        depth <= rank(whole),
        "expected position attribute of rank no greater than dest vector rank"
    );
    require!(
        op,
        !part.is_vector() || depth + rank(part) == rank(whole),
        "expected position attribute rank + source rank to match dest vector rank"
    );
    require!(
        op,
        part.is_vector() || depth == rank(whole),
        "expected position attribute rank to match the dest vector rank"
    );
    lies_inside(op, whole, "dest vector dimension")
}

fn infer_elements(body: &Body, state: &OpState) -> Option<Vec<Type>> {
    let source = body.ty(*state.operands.first()?);
    let count = Some(lane_count(source))
        .filter(|count| (0..=ir::limits::RESULTS as i64).contains(count))?;
    Some(vec![source.element()?.clone(); count as usize])
}

fn has_elements(op: OpRef<'_>, slot: &str, elements: &[ValueId]) -> Checked {
    let ty = op.type_of(slot);
    require!(
        op,
        lane_count(ty) == elements.len() as i64
            && elements.iter().all(|&element| op.body.ty(element) == ty.element_or_self()),
        "failed to verify that shaped type '{slot}' matches 'elements' element count and types"
    );
    Ok(())
}

fn is_aligned(op: OpRef<'_>, part: &Type, what: &str) -> Checked {
    let position = op.int("pos").unwrap_or(0) as u64;
    require!(
        op,
        position.checked_rem(lane_count(part) as u64) == Some(0),
        "failed to verify that position is a multiple of the {what} length."
    );
    Ok(())
}

/// Checks offsets, which start at 0, or sizes, which start at 1.
fn confined(op: OpRef<'_>, what: &str, values: &[i64], shape: &[i64], least: i64) -> Checked {
    for (dim, (value, size)) in values.iter().zip(shape).enumerate() {
        let end = size.saturating_add(least);
        require!(
            op,
            (least..end).contains(value),
            "expected {what} dimension {dim} to be confined to [{least}, {end})"
        );
    }
    Ok(())
}

/// Checks the strides, and that the block ends inside `shape`.
fn ends_inside(op: OpRef<'_>, what: &str, extents: &[i64], shape: &[i64]) -> Checked {
    require!(
        op,
        numbers(op, "strides").iter().all(|&stride| stride == 1),
        "expected strides to be confined to [1, 2)"
    );
    for (dim, (offset, extent)) in numbers(op, "offsets").into_iter().zip(extents).enumerate() {
        require!(
            op,
            offset.saturating_add(*extent) <= shape[dim],
            "expected sum(offsets, {what}) dimension {dim} to be confined to [1, {})",
            shape[dim].saturating_add(1)
        );
    }
    Ok(())
}

fn spans_if_scalable(op: OpRef<'_>, index: usize, size: i64, whole: Dim) -> Checked {
    require!(
        op,
        !whole.is_scalable || size == whole.size,
        "expected size at idx={index} to match the corresponding base size from the input vector ({size} vs {})",
        whole.size
    );
    Ok(())
}

fn insert_slice(op: OpRef<'_>) -> Checked {
    let (part, whole, offsets) = (op.operand_type(0), op.operand_type(1), numbers(op, "offsets"));
    require!(
        op,
        offsets.len() == rank(whole),
        "expected offsets of same size as destination vector rank"
    );
    require!(
        op,
        numbers(op, "strides").len() == rank(part),
        "expected strides of same size as source vector rank"
    );
    require!(
        op,
        rank(part) <= rank(whole),
        "expected source rank to be no greater than destination rank"
    );
    let leading = rank(whole) - rank(part);
    confined(op, "offsets", &offsets, sizes(whole), 0)?;
    let extents = [&vec![0; leading], sizes(part)].concat();
    ends_inside(op, "source vector shape", &extents, sizes(whole))?;
    for (index, (inner, &outer)) in dims(part).iter().zip(&dims(whole)[leading..]).enumerate() {
        require!(
            op,
            inner.is_scalable == outer.is_scalable,
            "mismatching scalable flags (at source vector idx={index})"
        );
        spans_if_scalable(op, index, inner.size, outer)?;
    }
    Ok(())
}

fn extract_slice(op: OpRef<'_>) -> Checked {
    let (whole, offsets, extents) =
        (op.operand_type(0), numbers(op, "offsets"), numbers(op, "sizes"));
    require!(
        op,
        offsets.len() == extents.len() && offsets.len() == numbers(op, "strides").len(),
        "expected offsets, sizes and strides attributes of same size"
    );
    require!(
        op,
        offsets.len() <= rank(whole),
        "expected offsets attribute of rank no greater than vector rank"
    );
    confined(op, "offsets", &offsets, sizes(whole), 0)?;
    confined(op, "sizes", &extents, sizes(whole), 1)?;
    ends_inside(op, "sizes", &extents, sizes(whole))?;
    let expected = whole.with_shape([&extents, &sizes(whole)[extents.len()..]].concat());
    require!(op, *op.result_type(0) == expected, "expected result type to be '{expected}'");
    let mut pairs = extents.into_iter().zip(dims(whole)).enumerate();
    pairs.try_for_each(|(index, (size, dim))| spans_if_scalable(op, index, size, dim))
}

fn shape_cast(op: OpRef<'_>) -> Checked {
    let (source, result) = (op.operand_type(0), op.result_type(0));
    require!(
        op,
        source.element() == result.element(),
        "has different source and result element types"
    );
    let scalable_count = |ty: &Type| ty.scalable_dims().iter().filter(|&&it| it).count() as i64;
    for (what, from, to) in [
        ("elements", lane_count(source), lane_count(result)),
        ("scalable dims", scalable_count(source), scalable_count(result)),
    ] {
        require!(
            op,
            from == to,
            "has different number of {what} at source ({from}) and result ({to})"
        );
    }
    Ok(())
}

fn bitcast(op: OpRef<'_>) -> Checked {
    let (source, result) = (op.operand_type(0), op.result_type(0));
    let pairs = sizes(source).iter().zip(sizes(result));
    for (dim, (from, to)) in pairs.take(rank(source).saturating_sub(1)).enumerate() {
        require!(op, from == to, "dimension size mismatch at: {dim}");
    }
    let what = if rank(source) == 0 { "0-D vector element types" } else { "minor 1-D vectors" };
    require!(
        op,
        row_bits(source).zip(row_bits(result)).is_none_or(|(from, to)| from == to),
        "source/result bitwidth of the {what} must be equal"
    );
    Ok(())
}

fn transpose(op: OpRef<'_>) -> Checked {
    let (source, result) = (sizes(op.operand_type(0)), sizes(op.result_type(0)));
    let (permutation, rank) = (op.ints("permutation"), result.len());
    require!(op, source.len() == rank, "vector result rank mismatch: {rank}");
    require!(op, permutation.len() == rank, "transposition length mismatch: {}", permutation.len());
    let mut is_seen = vec![false; rank];
    for (&dim, &size) in permutation.iter().zip(result) {
        require!(op, (0..rank as i64).contains(&dim), "transposition index out of range: {dim}");
        require!(op, !is_seen[dim as usize], "duplicate position index: {dim}");
        is_seen[dim as usize] = true;
        require!(op, source[dim as usize] == size, "dimension size mismatch at: {dim}");
    }
    Ok(())
}

fn print(op: OpRef<'_>) -> Checked {
    let ends_line = op.enum_case("punctuation").is_none_or(|case| case == "newline");
    require!(
        op,
        op.attr("stringLiteral").is_none() || (op.operands().is_empty() && ends_line),
        "failed to verify that `source` or `punctuation` are not set when printing strings"
    );
    Ok(())
}
