//! Canonicalization of the ops that make, measure, join and reshape tensors.

use super::casts::{joined_sizes, more_precise, skip_maker};
use super::tensor_like;
use super::verify::concatenated;
use crate::destination::output_for;
use dialects_scalar::memref::mixed::{self, Mixed};
use dialects_scalar::memref::shape::{self, cast, replace_with_cast, sizes};
use dialects_scalar::memref::{self, reshape, reshape_patterns};
use ir::spec::Hooks;
use ir::{DYNAMIC, Mapping, OpId, Rewriter, Type, ValueId};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("dim").pattern(measure_earlier).pattern(measure_maker);
    hooks.op("empty").pattern(constant_sizes);
    hooks.op("generate").pattern(constant_sizes);
    hooks.op("extract").pattern(extract_of_index_cast).pattern(extract_of_generate);
    hooks
        .op("concat")
        .pattern(concat_of_one)
        .pattern(sharpen_concat_inputs)
        .pattern(sharpen_concat_result);
    hooks
        .op("collapse_shape")
        .pattern(reshape_patterns::merge_alike)
        .pattern(reshape_patterns::collapse_of_expand)
        .pattern(reshape_of_elements)
        .pattern(collapse_of_cast);
    hooks
        .op("expand_shape")
        .pattern(reshape_patterns::merge_alike)
        .pattern(reshape_patterns::expand_of_collapse)
        .pattern(expand_of_cast)
        .pattern(reshape_of_elements);
}

/// Makes a `tensor.dim` look past a cast, a reshape, or an op that computes into an output.
pub fn measure_earlier(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let (source, index) = (rw.op(op).operand(0), rw.op(op).operand(1));
    if let Some(output) = output_for(rw, source) {
        rw.set_operand(op, 0, output);
        return true;
    }
    let Some(shape) = rw.defined_by(source, "tensor.reshape").map(|reshape| reshape.operand(1))
    else {
        return skip_maker(rw, op, "tensor.cast", |source, _| source.rank() != Some(0));
    };
    let size = shape::read_size(rw, shape, index);
    rw.replace_op(op, &[size]);
    true
}

/// Takes a size from the op that made the tensor from nothing, or from a buffer.
fn measure_maker(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let (Some(maker), index) = (rw.defining_op(view.operand(0)), view.operand(1)) else {
        return false;
    };
    if maker.is("bufferization.to_tensor") && maker.operand_type(0).is_memref() {
        let buffer = maker.operand(0);
        rw.create("memref.dim").operands([buffer, index]).result(Type::index()).replace(op);
        return true;
    }
    let all = sizes(view.operand_type(0));
    let dim = rw
        .constant_int(index)
        .map(|dim| dim as usize)
        .filter(|&dim| all.get(dim) == Some(&DYNAMIC));
    let Some(dim) =
        dim.filter(|_| maker.is("tensor.empty") || maker.is("bufferization.alloc_tensor"))
    else {
        return false;
    };
    let size = match maker.operand_group(0).get(mixed::dynamic_count(&all[..dim])) {
        Some(&size) => size,
        None => {
            let copied = maker.value("copy");
            memref::dim(rw, copied, dim)
        }
    };
    rw.replace_op(op, &[size]);
    true
}

/// `empty(%c4) : tensor<?xf32>` becomes a cast of `empty() : tensor<4xf32>`.
fn constant_sizes(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let Some(sizes) = mixed::sharper_sizes(view, &view.spec.operands[0].name) else { return false };
    let ty = tensor_like(view.result_type(0), mixed::entries(&sizes));
    let new = rw.remake(op, &[ty]);
    rw.set_operands(new, &mixed::values(&sizes));
    let result = rw.op(new).result(0);
    replace_with_cast(rw, op, result)
}

/// Casts the one element that is read, and not all.
fn extract_of_index_cast(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let Some(source) =
        rw.defined_by(view.operand(0), "arith.index_cast").map(|cast| cast.operand(0))
    else {
        return false;
    };
    let (indices, from, to) = (
        view.group("indices").to_vec(),
        rw.ty(source).element_or_self().clone(),
        view.result_type(0).clone(),
    );
    let element =
        rw.create("tensor.extract").operand(source).operands(indices).result(from).value();
    rw.create("arith.index_cast").operand(element).result(to).replace(op);
    true
}

fn extract_of_generate(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let generate =
        rw.defined_by(view.operand(0), "tensor.generate").filter(|it| it.is_effect_free());
    let Some((block, end)) = generate.and_then(|it| it.entry_block(0).zip(it.region_terminator(0)))
    else {
        return false;
    };
    let (mut mapping, element, end) = (Mapping::default(), end.operand(0), end.id);
    mapping.map(rw.arguments(block), view.group("indices"));
    for inner in rw.ops(block).filter(|&inner| inner != end).collect::<Vec<_>>() {
        rw.insert_clone(inner, &mut mapping);
    }
    rw.replace_op(op, &[mapping.get(element)]);
    true
}

fn concat_of_one(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let &[only] = rw.op(op).operands() else { return false };
    replace_with_cast(rw, op, only)
}

fn concatenated_sizes(rw: &Rewriter<'_>, op: OpId) -> Option<(usize, Vec<i64>)> {
    let dim = rw.op(op).int("dim")? as usize;
    Some((dim, concatenated(&rw.op(op).operand_types(), dim).ok()?))
}

/// Tells each input the sizes that the others know.
fn sharpen_concat_inputs(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let Some((dim, mut known)) = concatenated_sizes(rw, op) else { return false };
    known[dim] = DYNAMIC;
    let old = rw.operands_of(op);
    let sharpen = |&input: &ValueId| {
        let ty = tensor_like(rw.ty(input), joined_sizes(sizes(rw.ty(input)), &known));
        cast(rw, input, &ty)
    };
    let new: Vec<ValueId> = old.iter().map(sharpen).collect();
    if new == *old {
        return false;
    }
    rw.set_operands(op, &new);
    true
}

fn sharpen_concat_result(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let old = rw.op(op).result_type(0);
    let Some((_, known)) =
        concatenated_sizes(rw, op).filter(|(_, known)| !shape::is_as_static(sizes(old), known))
    else {
        return false;
    };
    let ty = tensor_like(old, joined_sizes(sizes(old), &known));
    let new = rw.remake(op, &[ty]);
    let result = rw.op(new).result(0);
    replace_with_cast(rw, op, result)
}

/// Makes a `splat` or `from_elements` in its final shape.
fn reshape_of_elements(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let is_static =
        view.operand_type(0).has_static_shape() && view.result_type(0).has_static_shape();
    let maker = rw
        .defining_op(view.operand(0))
        .filter(|it| it.is("tensor.splat") || it.is("tensor.from_elements"));
    let Some(maker) = maker.filter(|_| is_static) else { return false };
    let (spec, elements, ty) = (maker.spec, rw.operands_of(maker.id), view.result_type(0).clone());
    rw.create_spec(spec).operands(elements).result(ty).replace(op);
    true
}

fn collapse_of_cast(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let (groups, Some(source)) = (reshape::groups(view), more_precise(rw, view.operand(0))) else {
        return false;
    };
    let ty =
        tensor_like(view.result_type(0), reshape::collapsed_sizes(sizes(rw.ty(source)), &groups));
    let new = reshape_patterns::collapse(rw, source, &groups, ty);
    replace_with_cast(rw, op, new)
}

/// Writes constant sizes as numbers in the groups whose total the source of a cast knows.
fn expand_of_cast(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let (groups, Some(source)) = (reshape::groups(view), more_precise(rw, view.operand(0))) else {
        return false;
    };
    let (old, mut output) = (sizes(view.result_type(0)), reshape_patterns::output_shape(view));
    let mut new = old.to_vec();
    for (group, &total) in
        groups.iter().zip(sizes(rw.ty(source))).filter(|(_, total)| **total != DYNAMIC)
    {
        for &dim in group.iter().filter(|&&dim| old[dim] == DYNAMIC) {
            if let Some(size) = output[dim].constant(rw).filter(|&size| size >= 0) {
                (output[dim], new[dim]) = (Mixed::Static(size), size);
            }
        }
        if !shape::may_be_equal(total, shape::product(&reshape::members(&new, group))) {
            return false;
        }
    }
    if new == old {
        return false;
    }
    let (input, from) = (
        view.operand(0),
        tensor_like(view.operand_type(0), reshape::collapsed_sizes(&new, &groups)),
    );
    let ty = tensor_like(view.result_type(0), new);
    let input = cast(rw, input, &from);
    let new = reshape_patterns::expand(rw, input, &groups, &output, ty);
    replace_with_cast(rw, op, new)
}
