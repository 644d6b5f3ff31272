//! Verifiers.

use super::tensor_like;
use dialects_scalar::memref::shape::{self, sizes};
use dialects_scalar::memref::slice::{self, Mismatch};
use dialects_scalar::memref::{mixed, reshape};
use ir::spec::Hooks;
use ir::{Checked, DYNAMIC, OpRef, Trait, Type, require};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks
        .op("cast")
        .cast_compatible(|from, to| matches!((from, to), ([a], [b]) if are_cast_compatible(a, b)));
    hooks.op("bitcast").cast_compatible(|from, to| {
        matches!((from, to), ([a], [b]) if shape::may_have_same_shape(a, b)
            && a.element_or_self().bit_width() == b.element_or_self().bit_width())
    });
    hooks.op("empty").verify(dynamic_sizes);
    hooks
        .op("splat")
        .verify(|op| shape::verify_dynamic_count(op, op.result_type(0), op.operands().len() - 1));
    hooks.op("generate").verify(dynamic_sizes).verify_regions(generate_body);
    hooks.op("from_elements").verify(from_elements);
    hooks.op("dim").speculatable(shape::is_dim_speculatable);
    hooks.op("extract").verify(|op| indices(op, "tensor", " for extract_element"));
    hooks.op("insert").verify(|op| indices(op, "dest", ""));
    hooks.op("extract_slice").verify(|op| part_of(op, op.operand_type(0), op.result_type(0)));
    hooks.op("insert_slice").verify(|op| part_of(op, op.operand_type(1), op.operand_type(0)));
    hooks.op("parallel_insert_slice").verify(parallel_insert_slice);
    hooks.op("gather").verify(gather);
    hooks.op("scatter").verify(scatter);
    hooks.op("concat").verify(concat);
    hooks.op("pad").verify(pad).verify_regions(pad_body);
    hooks.op("reshape").verify(reshape_by_operand);
    hooks.op("collapse_shape").verify(collapse_shape);
    hooks.op("expand_shape").verify(expand_shape);
}

pub(super) fn are_cast_compatible(a: &Type, b: &Type) -> bool {
    a.element() == b.element() && shape::may_have_same_shape(a, b)
}

fn dynamic_sizes(op: OpRef<'_>) -> Checked {
    shape::verify_dynamic_count(op, op.result_type(0), op.operands().len())
}

fn yields_element(op: OpRef<'_>) -> bool {
    let yielded = op.region_terminator(0).and_then(|end| end.operands().first());
    yielded.is_none_or(|&value| Some(op.body.ty(value)) == op.result_type(0).element())
}

fn generate_body(op: OpRef<'_>) -> Checked {
    let arguments = op.region_arguments(0);
    if !arguments.iter().all(|&argument| op.body.ty(argument).is_index()) {
        return Err(op.plain_error("all body arguments must be index"));
    }
    if arguments.len() != sizes(op.result_type(0)).len() {
        return Err(op.plain_error("must have one body argument per input dimension"));
    }
    require!(
        op,
        yields_element(op),
        "body must be terminated with a `yield` operation of the tensor element type"
    );
    Ok(())
}

fn from_elements(op: OpRef<'_>) -> Checked {
    let (ty, elements) = (op.result_type(0), op.operands());
    require!(
        op,
        ty.element_count() == Some(elements.len() as i64)
            && elements.iter().all(|&element| Some(op.body.ty(element)) == ty.element()),
        "failed to verify that operand types match result element type"
    );
    Ok(())
}

fn indices(op: OpRef<'_>, tensor: &str, context: &str) -> Checked {
    require!(
        op,
        sizes(op.type_of(tensor)).len() == op.group("indices").len(),
        "incorrect number of indices{context}"
    );
    Ok(())
}

/// Checks that the slice of `op` takes a `part` out of `whole`.
fn part_of(op: OpRef<'_>, whole: &Type, part: &Type) -> Checked {
    slice::verify_lists(op, sizes(whole).len(), sizes(whole).len())?;
    let full = tensor_like(whole, op.ints("static_sizes").to_vec());
    Err(op.plain_error(match slice::reduction_mismatch(&full, part) {
        None => return slice::verify_bounds(op, whole),
        Some(Mismatch::Rank) => "expected rank to be smaller or equal to the other rank. ".into(),
        Some(Mismatch::Sizes) => {
            format!("expected type to be '{full}' or a rank-reduced version. (size mismatch) ")
        }
        Some(Mismatch::Element) => {
            format!("expected element type to be '{}'", full.element_or_self())
        }
    }))
}

fn parallel_insert_slice(op: OpRef<'_>) -> Checked {
    let may_combine = |parent: OpRef<'_>| {
        parent.is("scf.forall.in_parallel")
            || parent.has(Trait::Unknown)
            || parent.spec.dialect.is_imported()
    };
    if let Some(parent) = op.parent().filter(|&parent| !may_combine(parent)) {
        return Err(
            op.plain_error(format!("expected InParallelOpInterface parent, got:{}", parent.name()))
        );
    }
    part_of(op, op.operand_type(1), op.operand_type(0))
}

/// Checks the `gather_dims` or `scatter_dims` that index the operand `indexed`.
fn coordinate_dims(op: OpRef<'_>, attr: &str, indexed: &str) -> Checked {
    let (dims, rank) = (op.ints(attr), sizes(op.type_of(indexed)).len());
    require!(op, !dims.is_empty(), "{attr} must be non-empty");
    require!(op, dims.len() <= rank, "{attr} overflow {indexed} rank");
    require!(
        op,
        sizes(op.type_of("indices")).last() == Some(&(dims.len() as i64)),
        "{attr} length must match the size of last dimension of indices"
    );
    for &dim in dims {
        require!(op, dim >= 0, "{attr} value must be non-negative");
        require!(op, dim < rank as i64, "{attr} value must be smaller than {indexed} rank");
    }
    require!(op, dims.is_sorted_by(|a, b| a < b), "{attr} values must be strictly increasing");
    Ok(())
}

/// Checks the type of the elements that are gathered from, or scattered into, `indexed`.
fn picked_type(op: OpRef<'_>, dims: &[i64], indexed: &Type, role: &str, found: &Type) -> Checked {
    let batch = sizes(op.type_of("indices")).split_last().map_or(&[][..], |(_, batch)| batch);
    let with_picked_as = |unit: Option<i64>| {
        let rest = sizes(indexed).iter().enumerate().filter_map(|(dim, &size)| {
            if dims.binary_search(&(dim as i64)).is_ok() { unit } else { Some(size) }
        });
        tensor_like(indexed, batch.iter().copied().chain(rest).collect())
    };
    let (full, reduced) = (with_picked_as(Some(1)), with_picked_as(None));
    require!(
        op,
        *found == full || *found == reduced,
        "{role} type mismatch: expected '{full}' or its rank-reduced variant '{reduced}' (got: '{found}')"
    );
    Ok(())
}

fn gather(op: OpRef<'_>) -> Checked {
    coordinate_dims(op, "gather_dims", "source")?;
    picked_type(op, op.ints("gather_dims"), op.operand_type(0), "result", op.result_type(0))
}

fn scatter(op: OpRef<'_>) -> Checked {
    coordinate_dims(op, "scatter_dims", "dest")?;
    require!(op, op.attr("unique").is_some(), "requires 'unique' attribute to be set");
    picked_type(op, op.ints("scatter_dims"), op.operand_type(1), "source", op.operand_type(0))
}

/// The sizes of `inputs` joined along `dim`, or the other dimension in which they differ.
pub(super) fn concatenated(inputs: &[Type], dim: usize) -> Result<Vec<i64>, usize> {
    let size_at = |index: usize| {
        let mut all = inputs.iter().map(|input| sizes(input)[index]);
        if index == dim {
            return Ok(all.fold(0, shape::add));
        }
        let known = all.find(|&size| size != DYNAMIC).unwrap_or(DYNAMIC);
        if all.all(|size| shape::may_be_equal(size, known)) { Ok(known) } else { Err(index) }
    };
    (0..inputs.first().map_or(0, |first| sizes(first).len())).map(size_at).collect()
}

fn concat(op: OpRef<'_>) -> Checked {
    let (inputs, result) = (op.operand_types(), op.result_type(0));
    require!(op, !inputs.is_empty(), "requires at least one input");
    require!(
        op,
        inputs.iter().all(|it| it.rank() == result.rank()),
        "rank of concatenated inputs must match result rank"
    );
    require!(
        op,
        inputs.iter().all(|it| it.element() == result.element()),
        "inputs and result element type must match"
    );
    let dim = op.int("dim").unwrap_or(0) as usize;
    require!(op, dim < sizes(result).len(), "concatenation dim must be less than the tensor rank");
    let joined = concatenated(&inputs, dim).map_err(|other| {
        op.error(format!(
            "static concatenation size mismatch along non-concatenated dimension {other}"
        ))
    })?;
    let inferred = Type::tensor(joined, result.element_or_self().clone());
    require!(
        op,
        shape::may_have_same_shape(&inferred, result),
        "result type '{result}'does not match inferred shape '{inferred}' static sizes"
    );
    Ok(())
}

pub(super) fn padded(source: &[i64], low: &[i64], high: &[i64]) -> Vec<i64> {
    let margins = low.iter().zip(high).map(|(&low, &high)| shape::add(low, high));
    source.iter().zip(margins).map(|(&size, margin)| shape::add(size, margin)).collect()
}

fn pad(op: OpRef<'_>) -> Checked {
    let (source, result) = (op.operand_type(0), op.result_type(0));
    let (low, high, rank) = (op.ints("static_low"), op.ints("static_high"), sizes(source).len());
    if low.len() != rank || high.len() != rank {
        return Err(op.plain_error(format!(
            "failed to infer expectedType from sourceType '{source}', specified resultType is '{result}'"
        )));
    }
    let inferred = Type::tensor(padded(sizes(source), low, high), source.element_or_self().clone());
    let differs = |(&wanted, &found): (&i64, &i64)| wanted != DYNAMIC && wanted != found;
    if sizes(result).len() < rank || sizes(&inferred).iter().zip(sizes(result)).any(differs) {
        return Err(op.plain_error(format!(
            "specified type '{result}' does not match the inferred type '{inferred}'"
        )));
    }
    mixed::verify(op, "low", rank, low, op.group("low").len())?;
    mixed::verify(op, "high", rank, high, op.group("high").len())
}

fn pad_body(op: OpRef<'_>) -> Checked {
    let (arguments, rank) = (op.region_arguments(0), sizes(op.result_type(0)).len());
    if arguments.len() != rank {
        return Err(op.plain_error(format!("expected the block to have {rank} arguments")));
    }
    for (index, &argument) in arguments.iter().enumerate() {
        require!(
            op,
            op.body.ty(argument).is_index(),
            "expected block argument {} to be an index",
            index + 1
        );
    }
    require!(op, yields_element(op), "expected yield type to match shape element type");
    Ok(())
}

fn reshape_by_operand(op: OpRef<'_>) -> Checked {
    let (source, result) = (op.operand_type(0), op.result_type(0));
    require!(
        op,
        source.element() == result.element(),
        "element types of source and destination tensor types should be the same"
    );
    let Some(rank) = result.rank() else { return Ok(()) };
    require!(
        op,
        source.element_count().zip(result.element_count()).is_none_or(|(a, b)| a == b),
        "source and destination tensor should have the same number of elements"
    );
    reshape::verify_shape_length(op, rank, "tensor")
}

fn collapse_shape(op: OpRef<'_>) -> Checked {
    require!(
        op,
        !reshape::groups(op).iter().any(Vec::is_empty),
        "reassociation indices must not be empty"
    );
    reassociation(op, op.operand_type(0), op.result_type(0))
}

fn expand_shape(op: OpRef<'_>) -> Checked {
    let found = op.ints("static_output_shape").len();
    let rank = op.result_type(0).rank().unwrap_or(found);
    require!(
        op,
        found == rank,
        "expected number of static shape dims to be equal to the output rank ({rank}) but found {found} inputs instead"
    );
    reshape::verify_output_values(op)?;
    reassociation(op, op.result_type(0), op.operand_type(0))
}

fn reassociation(op: OpRef<'_>, expanded: &Type, collapsed: &Type) -> Checked {
    let (Some(expanded_sizes), Some(collapsed_sizes)) = (expanded.shape(), collapsed.shape())
    else {
        return Err(op.error("expected a source and a result of known rank"));
    };
    let (groups, rank, collapsed_rank) =
        (reshape::groups(op), expanded_sizes.len(), collapsed_sizes.len());
    require!(
        op,
        rank >= collapsed_rank,
        "expected the expanded type, '{expanded}' to have a higher (or same) rank than the collapsed type, '{collapsed}'."
    );
    require!(
        op,
        collapsed_rank == groups.len(),
        "expected collapsed rank ({collapsed_rank}) to equal the number of reassociation maps ({}).",
        groups.len()
    );
    let named = groups.iter().flatten().max().map_or(1, |last| last.wrapping_add(1));
    require!(
        op,
        groups.is_empty() || named == rank,
        "expected reassociation map #0 to have size equal to the expanded rank ({rank}), but it is  {named}."
    );
    let mut dims = 0..;
    for (index, group) in groups.iter().enumerate() {
        let is_contiguous = group.iter().all(|&dim| dims.next() == Some(dim));
        require!(
            op,
            is_contiguous,
            "expected reassociation map #{index} to be valid and contiguous."
        );
    }
    let wanted = reshape::collapsed_sizes(expanded_sizes, &groups);
    for (dim, (&wanted, &found)) in wanted.iter().zip(collapsed_sizes).enumerate() {
        require!(
            op,
            wanted != DYNAMIC || found == DYNAMIC,
            "expected dimension {dim} of collapsed type to be dynamic since one or more of the corresponding dimensions in the expanded type is dynamic"
        );
        require!(
            op,
            wanted == found,
            "expected dimension {dim} of collapsed type to be static value of {wanted}"
        );
    }
    require!(
        op,
        expanded.element() == collapsed.element(),
        "expected collapsed type to be '{}', but got '{collapsed}'",
        Type::tensor(wanted, expanded.element_or_self().clone())
    );
    Ok(())
}
