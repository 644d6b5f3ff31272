//! Verifiers of structured ops, and of the ops in their bodies.

use super::structure::{
    self, MEMOIZED_MAPS, Structure, argument_type, inputs_and_outputs, operand_sizes,
};
use super::verify_contraction;
use crate::destination;
use dialects_scalar::memref::shape::sizes;
use dialects_scalar::memref::slice::{kept, listed};
use ir::affine::AffineMap;
use ir::spec::Hooks;
use ir::{Attr, Checked, DYNAMIC, OpRef, Trait, ValueId, joined, require};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.dialect.verify_attribute = Some(attribute);
    hooks.op("Structured").verify_regions(structured);
    hooks.op("yield").verify(yield_op);
    hooks.op("index").verify(index);
    hooks.op("fill").verify(fill);
    hooks.op("map").verify(map);
    hooks.op("reduce").verify(reduce);
    hooks.op("transpose").verify(transpose);
    hooks.op("broadcast").verify(broadcast);
}

fn attribute(op: OpRef<'_>, name: &str, _: &Attr) -> Checked {
    if name == MEMOIZED_MAPS {
        return Ok(());
    }
    Err(op.plain_error(format!("attribute '\"{name}\"' not supported by the linalg dialect")))
}

fn structured(op: OpRef<'_>) -> Checked {
    destination::verify(op, op.operand_group(0).len()..op.operands().len())?;
    require!(
        op,
        structure::is_on_tensors(op) || structure::is_on_buffers(op) || op.operands().is_empty(),
        "expected to have pure tensor or buffer semantics"
    );
    let structure = Structure::of(op);
    indexing(op, &structure)?;
    let loops = structure.reductions.len();
    for (index, map) in structure.maps.iter().enumerate() {
        require!(
            op,
            map.dims as usize == loops,
            "expected indexing_map #{index} to have {loops} dim(s) to match the number of loops"
        );
    }
    require!(op, op.entry_block(0).is_some(), "expects to have 1 region with 1 block");
    let arguments = op.region_arguments(0);
    require!(
        op,
        arguments.len() == op.operands().len(),
        "expected as many non-induction variable region arguments as the number of input/output operands"
    );
    for (index, &argument) in arguments.iter().enumerate() {
        let (found, wanted) = (op.body.ty(argument), argument_type(op.operand_type(index)));
        require!(
            op,
            *found == wanted,
            "expected type of bb argument #{index} ('{found}') to match element or self type of the corresponding operand ('{wanted}')"
        );
    }
    if op.spec.has_tag("contraction") { verify_contraction::body(op, &structure) } else { Ok(()) }
}

/// Checks that the maps fit the operands, and stay inside those whose sizes are known.
fn indexing(op: OpRef<'_>, structure: &Structure) -> Checked {
    let (maps, operands) = (&structure.maps, op.operands().len());
    require!(
        op,
        maps.len() == operands,
        "expected the number of indexing_map ({}) to be equal to the number of input/output operands ({operands})",
        maps.len()
    );
    let sizes_of = |operand: usize| operand_sizes(op.operand_type(operand));
    for (index, map) in maps.iter().enumerate() {
        require!(op, map.symbols == 0, "unexpected symbols in indexing_map #{index}");
        let (rank, results) = (sizes_of(index).len(), map.results.len());
        require!(
            op,
            rank == results,
            "expected operand #{index} rank ({rank}) to match the result rank of indexing_map ({results})"
        );
    }
    let Some(sources) = structure.loop_sources() else {
        return Err(op.error(format!(
            "invalid indexing maps are non-invertible: ({})",
            AffineMap::concat(maps)
        )));
    };
    let ranges: Vec<i64> = sources.iter().map(|&(operand, dim)| sizes_of(operand)[dim]).collect();
    if ranges.contains(&DYNAMIC) {
        return Ok(());
    }
    let (first, last): (Vec<i64>, Vec<i64>) = ranges.iter().map(|range| (0, range - 1)).unzip();
    for (index, map) in maps.iter().enumerate() {
        for (dim, (subscript, &size)) in map.results.iter().zip(sizes_of(index)).enumerate() {
            let ends = subscript.evaluate(&first, &[]).zip(subscript.evaluate(&last, &[]));
            let Some((start, end)) = ends.filter(|_| size != DYNAMIC && size != 0) else {
                continue;
            };
            require!(
                op,
                start.min(end) >= 0,
                "unexpected result less than 0 at expression #{dim} in {map}"
            );
            let needed = start.max(end).saturating_add(1);
            let is_exact = subscript.as_dim().is_some();
            require!(
                op,
                needed == size || (needed < size && !is_exact),
                "inferred input/output operand #{index} has shape's dimension #{dim} to be {}{needed}, but found {size}",
                if is_exact { "" } else { "greater than or equal to " }
            );
        }
    }
    Ok(())
}

/// The structured op around `op`; `None` if the op there is not known well enough to tell.
fn enclosing<'a>(op: OpRef<'a>) -> Checked<Option<OpRef<'a>>> {
    match op.parent() {
        Some(parent) if parent.has(Trait::Unknown) || parent.spec.dialect.is_imported() => Ok(None),
        Some(parent) if structure::is_structured(parent) => Ok(Some(parent)),
        _ => Err(op.error("expected parent op with LinalgOp interface")),
    }
}

fn yield_op(op: OpRef<'_>) -> Checked {
    let has_one_region =
        |parent: OpRef<'_>| parent.regions().len() == 1 || parent.has(Trait::Unknown);
    require!(
        op,
        op.parent().is_some_and(has_one_region),
        "expected single non-empty parent region"
    );
    let Some(parent) = enclosing(op)? else { return Ok(()) };
    let (outputs, values) = (inputs_and_outputs(parent).1, op.operands());
    require!(
        op,
        outputs.len() == values.len(),
        "expected number of yield values ({}) to match the number of inits / outs operands of the enclosing LinalgOp ({})",
        values.len(),
        outputs.len()
    );
    for (index, &output) in outputs.iter().enumerate() {
        let (found, wanted) = (op.operand_type(index), argument_type(op.body.ty(output)));
        require!(
            op,
            *found == wanted,
            "type of yield operand {} ('{found}') doesn't match the element type of the enclosing linalg.generic op ('{wanted}')",
            index + 1
        );
    }
    Ok(())
}

fn index(op: OpRef<'_>) -> Checked {
    let Some(parent) = enclosing(op)? else { return Ok(()) };
    let (dim, loops) = (op.int("dim").unwrap_or(0), structure::loop_count(parent));
    require!(
        op,
        dim < loops as i64,
        "expected dim ({dim}) to be lower than the number of loops ({loops}) of the enclosing LinalgOp"
    );
    Ok(())
}

fn fill(op: OpRef<'_>) -> Checked {
    let (&[value], &[output]) = inputs_and_outputs(op) else {
        return Err(op.plain_error("expected op with 1 input and 1 output"));
    };
    let (value, element) = (op.body.ty(value), op.body.ty(output).element_or_self());
    if value.is_tensor() || value.is_memref() {
        return Err(op.plain_error("expected op with scalar input"));
    }
    require!(
        op,
        value == element,
        "expected fill value type ('{value}') to match output element type ('{element}')"
    );
    Ok(())
}

fn map(op: OpRef<'_>) -> Checked {
    let (inputs, arguments) = (op.group("inputs"), op.region_arguments(0));
    require!(
        op,
        inputs.len() + 1 == arguments.len(),
        "expects number of operands to match the arity of mapper, but got: {} and {}",
        inputs.len() + 1,
        arguments.len()
    );
    for (&input, &argument) in inputs.iter().zip(arguments) {
        let (element, argument) = (op.body.ty(input).element_or_self(), op.body.ty(argument));
        require!(
            op,
            element == argument,
            "expected element type of input '{element}' to match bbArg type '{argument}'"
        );
    }
    let wanted = sizes(op.type_of("init"));
    for found in inputs.iter().map(|&input| sizes(op.body.ty(input))) {
        require!(
            op,
            found == wanted,
            "expected shape of input ({}) to match shape of output ({})",
            joined(found),
            joined(wanted)
        );
    }
    Ok(())
}

fn reduce(op: OpRef<'_>) -> Checked {
    let (inputs, outputs) = inputs_and_outputs(op);
    require!(op, !inputs.is_empty(), "expected at least one input and one output");
    let sizes_of = |value: ValueId| sizes(op.body.ty(value));
    for (role, values) in [("input", inputs), ("output", outputs)] {
        if let Some(index) = values.iter().position(|&value| sizes_of(value) != sizes_of(values[0]))
        {
            return Err(op.error(format!(
                "expects all {role}s to have the same shapes. Shape at {role}-index {index} is not equal to the shape at {role}-index 0."
            )));
        }
    }
    let (input, output, dims) = (sizes_of(inputs[0]), sizes_of(outputs[0]), op.ints("dimensions"));
    require!(
        op,
        dims.iter().all(|dim| (0..input.len() as i64).contains(dim)),
        "dimensions for reduction should be in the range [0, {}].",
        input.len() as i64 - 1
    );
    let reduced = kept(input, &listed(input.len(), dims));
    require!(
        op,
        reduced.len() == output.len(),
        "number of dimensions after reduction {} doesn't match the init rank {}",
        reduced.len(),
        output.len()
    );
    require!(
        op,
        reduced == output,
        "init dimensions [{}] doesn't match input dimensions after reduction [{}]",
        joined(output),
        joined(&reduced)
    );
    let arguments = op.region_arguments(0);
    require!(
        op,
        arguments.len() == op.operands().len(),
        "mismatching number of operands and block arguments"
    );
    for (index, &argument) in arguments.iter().enumerate() {
        let (element, argument) = (op.operand_type(index).element_or_self(), op.body.ty(argument));
        let role = if index < inputs.len() { "input" } else { "output" };
        require!(
            op,
            element == argument,
            "{role} element type '{element}' does not match corresponding block argument type '{argument}'"
        );
    }
    Ok(())
}

fn transpose(op: OpRef<'_>) -> Checked {
    let (input, output, order) =
        (sizes(op.operand_type(0)), sizes(op.operand_type(1)), op.ints("permutation"));
    require!(op, !listed(order.len(), order).contains(&false), "permutation is not valid");
    let rank = input.len();
    require!(
        op,
        rank == output.len(),
        "input rank {rank} does not match init rank {}",
        output.len()
    );
    require!(
        op,
        rank == order.len(),
        "size of permutation {} does not match the argument rank {rank}",
        order.len()
    );
    for (dim, (&found, &from)) in output.iter().zip(order).enumerate() {
        let wanted = input[from as usize];
        require!(
            op,
            found == wanted,
            "dim(result, {dim}) = {found} doesn't match dim(input, permutation[{dim}]) = {wanted}"
        );
    }
    Ok(())
}

fn broadcast(op: OpRef<'_>) -> Checked {
    let (input, output, dims) =
        (sizes(op.operand_type(0)), sizes(op.operand_type(1)), op.ints("dimensions"));
    let rank = output.len();
    require!(
        op,
        input.len() + dims.len() == rank,
        "input rank plus added dimensions does not match init rank. input rank: {}, dimensions size: {}, init rank: {rank}",
        input.len(),
        dims.len()
    );
    for (index, dim) in dims.iter().enumerate() {
        require!(
            op,
            (0..rank as i64).contains(dim),
            "dimension {index} is out of range. expected range: [0, {}], got: {dim}",
            rank - 1
        );
    }
    let is_added = listed(rank, dims);
    for (from, (to, &size)) in (0..rank).filter(|&dim| !is_added[dim]).zip(input).enumerate() {
        require!(
            op,
            size == output[to],
            "input dim {from} should match init dim {to}. input: {size}, init: {}",
            output[to]
        );
    }
    Ok(())
}
