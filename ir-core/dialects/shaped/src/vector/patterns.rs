//! Canonicalization of the ops that build, take apart and rearrange vectors.

use super::fold::number_list;
use super::fold_position::has_exact_type;
use super::lanes::{
    fits_its_place, fixed_position, is_masked, keeps_order, linear, listed_count, position_of,
    repeated, repeated_scalar,
};
use super::reduce::{kind, reduced_dims};
use super::shape::{Dim, dims, is_broadcastable, lane_count, numbers, rank, vector_or_scalar};
use dialects_scalar::memref::shape::sizes;
use ir::spec::Hooks;
use ir::{Attr, OpId, OpRef, Rewriter, Type, ValueId};

/// Makes a pattern of a function that answers `None` where it does not apply.
macro_rules! pattern {
    ($rewrite:expr) => {
        |rw, op| $rewrite(rw, op).is_some()
    };
}
pub(super) use pattern;

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("broadcast").pattern(pattern!(broadcast_twice));
    hooks.op("extract").pattern(pattern!(part_of_broadcast)).pattern(pattern!(extract_of_maker));
    hooks.op("insert").pattern(pattern!(insert_all)).pattern(pattern!(insertions_to_elements));
    hooks.op("shuffle").pattern(pattern!(shuffle));
    hooks.op("shape_cast").pattern(pattern!(shape_cast));
    hooks.op("transpose").pattern(pattern!(transpose));
    hooks
        .op("extract_strided_slice")
        .pattern(pattern!(slice_of_broadcast))
        .pattern(pattern!(slice_to_extract));
    hooks.op("from_elements").pattern(pattern!(from_elements));
    hooks.op("to_elements").pattern(pattern!(elements_of_broadcast));
    hooks.op("reduction").pattern(pattern!(reduce_one_lane));
    hooks.op("multi_reduction").pattern(pattern!(reduce_unit_dims));
}

/// Replaces `op` by the op called `name` on `operands`.
pub(super) fn replace(
    rw: &mut Rewriter<'_>,
    op: OpId,
    name: &str,
    operands: &[ValueId],
) -> Option<OpId> {
    let ty = rw.op(op).result_type(0).clone();
    Some(rw.create(name).operands(operands).result(ty).replace(op))
}

fn extract(rw: &mut Rewriter<'_>, source: ValueId, at: &[i64]) -> ValueId {
    let ty = vector_or_scalar(&dims(rw.ty(source))[at.len()..], rw.ty(source).element_or_self());
    let position = Attr::i64_array(at);
    rw.create("vector.extract").operand(source).attr("static_position", position).result(ty).value()
}

fn broadcast_twice(rw: &mut Rewriter<'_>, op: OpId) -> Option<OpId> {
    let source = rw.defined_by(rw.op(op).operand(0), "vector.broadcast")?.operand(0);
    replace(rw, op, "vector.broadcast", &[source])
}

fn part_of_broadcast(rw: &mut Rewriter<'_>, op: OpId) -> Option<OpId> {
    let view = rw.op(op);
    let source = repeated(rw, view.operand(0))?;
    (has_exact_type(view) && is_broadcastable(rw.ty(source), view.result_type(0))).then_some(())?;
    replace(rw, op, "vector.broadcast", &[source])
}

fn extract_of_maker(rw: &mut Rewriter<'_>, op: OpId) -> Option<OpId> {
    let view = rw.op(op);
    let (whole, part) = (view.operand_type(0), view.result_type(0));
    let maker = rw.defining_op(view.operand(0)).filter(|_| part.is_vector())?;
    let (name, operands) = match maker.name() {
        "vector.shape_cast" if lane_count(whole) == lane_count(part) => {
            let dropped = dims(whole).into_iter().take(view.ints("static_position").len());
            dropped.into_iter().all(|dim| dim == Dim::UNIT).then_some(())?;
            ("vector.shape_cast", maker.operands().to_vec())
        }
        "vector.from_elements" => {
            let first = linear(fixed_position(view)?, sizes(whole)) as usize;
            let lanes = maker.operands().get(first..first + lane_count(part) as usize)?;
            ("vector.from_elements", lanes.to_vec())
        }
        _ => return None,
    };
    replace(rw, op, name, &operands)
}

fn insert_all(rw: &mut Rewriter<'_>, op: OpId) -> Option<OpId> {
    let view = Some(rw.op(op)).filter(|&view| fits_its_place(view))?;
    let (part, whole) = (view.operand(0), view.operand(1));
    let leading = view.ints("static_position").len();
    if rw.ty(part).is_vector() && dims(rw.ty(whole))[..leading].iter().all(|&it| it == Dim::UNIT) {
        return replace(rw, op, "vector.broadcast", &[part]);
    }
    let scalar = repeated_scalar(rw, part).filter(|&it| Some(it) == repeated_scalar(rw, whole))?;
    replace(rw, op, "vector.broadcast", &[scalar])
}

/// Turns a chain of insertions that writes every lane into one `vector.from_elements`.
fn insertions_to_elements(rw: &mut Rewriter<'_>, op: OpId) -> Option<OpId> {
    let view = rw.op(op);
    let continues = |user: OpRef<'_>| user.is("vector.insert") && user.operand(1) == view.result(0);
    if rw.users(view.result(0)).any(|user| continues(rw.op(user))) {
        return None;
    }
    let (shape, count) = (sizes(view.result_type(0)), listed_count(view.result_type(0))? as usize);
    let mut is_written = vec![false; count];
    let (mut parts, mut missing, mut insert) = (Vec::new(), count, view);
    loop {
        let first = linear(fixed_position(insert)?, shape) as usize;
        let lanes =
            is_written.get_mut(first..first + lane_count(insert.operand_type(0)) as usize)?;
        missing -= lanes.iter().filter(|&&it| !it).count();
        lanes.fill(true);
        parts.push((first, insert.operand(0)));
        if missing == 0 {
            break;
        }
        rw.only_use(insert.operand(1)).filter(|_| parts.len() <= 2 * count)?;
        insert = rw.defined_by(insert.operand(1), "vector.insert")?;
    }
    let mut elements = vec![view.operand(0); count];
    for (first, part) in parts.into_iter().rev() {
        let ty = rw.ty(part).clone();
        let Some(element) = ty.element() else {
            elements[first] = part;
            continue;
        };
        let types = vec![element; lane_count(&ty) as usize];
        let lanes = rw.create("vector.to_elements").operand(part).results(types).values();
        elements[first..first + lanes.len()].copy_from_slice(&lanes);
    }
    replace(rw, op, "vector.from_elements", &elements)
}

fn shuffle(rw: &mut Rewriter<'_>, op: OpId) -> Option<OpId> {
    let view = rw.op(op);
    let (inputs, mask) = ([view.operand(0), view.operand(1)], view.ints("mask"));
    let scalar = repeated_scalar(rw, inputs[0]);
    if let Some(scalar) = scalar.filter(|_| scalar == repeated_scalar(rw, inputs[1])) {
        return replace(rw, op, "vector.broadcast", &[scalar]);
    }
    let ty = view.operand_type(0);
    if let ([], &[picked @ (0 | 1)]) = (sizes(ty), mask) {
        return replace(rw, op, "vector.broadcast", &[inputs[picked as usize]]);
    }
    let half = mask.len() as i64 / 2;
    let alternates = (0..half).flat_map(|lane| [lane, half + lane]).eq(mask.iter().copied());
    (alternates && rank(ty) <= 1 && lane_count(ty) == half && ty == view.operand_type(1))
        .then_some(())?;
    replace(rw, op, "vector.interleave", &inputs)
}

fn shape_cast(rw: &mut Rewriter<'_>, op: OpId) -> Option<OpId> {
    let view = rw.op(op);
    let maker = rw.defined_by(view.operand(0), "vector.broadcast")?;
    let (operands, source) = ([maker.operand(0)], maker.operand_type(0));
    let (from, to) = (dims(view.operand_type(0)), dims(view.result_type(0)));
    let proper = |dims: &[Dim]| dims.iter().filter(|&&it| it != Dim::UNIT).count();
    if source.is_vector() && proper(&dims(source)) == proper(&from) {
        return replace(rw, op, "vector.shape_cast", &operands);
    }
    // The lanes of the source must repeat in the same way in both shapes.
    let own = dims(source).into_iter().skip_while(|&it| it == Dim::UNIT).count();
    let repeats_alike = from.iter().rev().take(own).eq(to.iter().rev().take(own));
    (repeats_alike && is_broadcastable(source, view.result_type(0))).then_some(())?;
    replace(rw, op, "vector.broadcast", &operands)
}

fn transpose(rw: &mut Rewriter<'_>, op: OpId) -> Option<OpId> {
    let view = rw.op(op);
    let (maker, order) = (rw.defining_op(view.operand(0))?, view.ints("permutation"));
    let (operands, ty) = (maker.operands().to_vec(), view.result_type(0).clone());
    let reordered = |items: &[i64]| -> Option<Vec<i64>> {
        order.iter().map(|&dim| items.get(dim as usize).copied()).collect()
    };
    match maker.name() {
        "vector.transpose" => {
            let order = Attr::i64_array(&reordered(maker.ints("permutation"))?);
            let new = rw.create("vector.transpose").operands(operands).attr("permutation", order);
            Some(new.result(ty).replace(op))
        }
        "vector.constant_mask" => {
            let bounds = Attr::i64_array(&reordered(maker.ints("mask_dim_sizes"))?);
            Some(
                rw.create("vector.constant_mask")
                    .attr("mask_dim_sizes", bounds)
                    .result(ty)
                    .replace(op),
            )
        }
        "vector.create_mask" if !order.is_empty() => {
            let bounds: Vec<ValueId> = order.iter().map(|&dim| operands[dim as usize]).collect();
            replace(rw, op, "vector.create_mask", &bounds)
        }
        "vector.shape_cast" if keeps_order(view) => replace(rw, op, "vector.shape_cast", &operands),
        "vector.from_elements" => {
            let moved = |lane: i64| {
                let mut at = vec![0; order.len()];
                for (&dim, index) in order.iter().zip(position_of(lane, sizes(&ty))) {
                    at[dim as usize] = index;
                }
                operands[linear(&at, sizes(view.operand_type(0))) as usize]
            };
            let elements: Vec<ValueId> = (0..operands.len() as i64).map(moved).collect();
            replace(rw, op, "vector.from_elements", &elements)
        }
        "vector.broadcast" => {
            let source = maker.operand_type(0);
            let mut own = (order.len() - rank(source)..).zip(dims(source));
            let stay = own.all(|(at, dim)| dim == Dim::UNIT || order[at] == at as i64);
            (stay && is_broadcastable(source, &ty)).then_some(())?;
            replace(rw, op, "vector.broadcast", &operands)
        }
        _ => None,
    }
}

fn slice_of_broadcast(rw: &mut Rewriter<'_>, op: OpId) -> Option<OpId> {
    let view = rw.op(op);
    let mut source = rw.defined_by(view.operand(0), "vector.broadcast")?.operand(0);
    let (ty, part) = (rw.ty(source).clone(), sizes(view.result_type(0)));
    let added = part.len() - rank(&ty);
    let mut offsets = numbers(view, "offsets");
    offsets.resize(part.len(), 0);
    let slice = |(dim, &size): (usize, &i64)| {
        if size == 1 { (0, 1) } else { (offsets[added + dim], part[added + dim]) }
    };
    let (starts, extents): (Vec<i64>, Vec<i64>) = sizes(&ty).iter().enumerate().map(slice).unzip();
    if extents != sizes(&ty) {
        source = rw
            .create("vector.extract_strided_slice")
            .operand(source)
            .attr("offsets", number_list(&starts))
            .attr("sizes", number_list(&extents))
            .attr("strides", number_list(&vec![1; starts.len()]))
            .result(ty.with_shape(extents))
            .value();
    }
    replace(rw, op, "vector.broadcast", &[source])
}

/// A slice that is one whole row is a `vector.extract`.
fn slice_to_extract(rw: &mut Rewriter<'_>, op: OpId) -> Option<OpId> {
    let view = rw.op(op);
    let (whole, part) = (sizes(view.operand_type(0)), sizes(view.result_type(0)));
    let (source, mut offsets) = (view.operand(0), numbers(view, "offsets"));
    let mut depth = (0..whole.len()).rfind(|&dim| whole[dim] != part[dim])? + 1;
    let is_row = depth < whole.len() && part[..depth].iter().all(|&size| size == 1);
    (is_row && !view.operand_type(0).is_scalable()).then_some(())?;
    while depth + 1 < offsets.len() && part[depth] == 1 {
        depth += 1;
    }
    offsets.truncate(depth);
    let row = extract(rw, source, &offsets);
    replace(rw, op, "vector.shape_cast", &[row])
}

fn from_elements(rw: &mut Rewriter<'_>, op: OpId) -> Option<OpId> {
    let elements = rw.op(op).operands();
    let first = *elements.first()?;
    if elements.iter().all(|&element| element == first) {
        return replace(rw, op, "vector.broadcast", &[first]);
    }
    let reader = rw.defined_by(first, "vector.extract")?;
    let (source, at) = (reader.operand(0), fixed_position(reader)?);
    let shape = sizes(Some(rw.ty(source)).filter(|ty| !ty.is_scalable())?);
    let (start, count) = (linear(at, shape), elements.len() as i64);
    for (step, &element) in (0..).zip(elements) {
        let reader = rw.defined_by(element, "vector.extract").filter(|it| has_exact_type(*it))?;
        let lane = linear(fixed_position(reader)?, shape);
        (reader.operand(0) == source && lane - step == start).then_some(())?;
    }
    let lanes_from =
        |depth: usize| shape[depth..].iter().fold(1i64, |all, &it| all.saturating_mul(it));
    let depth =
        (0..shape.len()).rfind(|&depth| lanes_from(depth) == count && start % count == 0)?;
    let at = at[..depth].to_vec();
    let row = if at.is_empty() { source } else { extract(rw, source, &at) };
    replace(rw, op, "vector.shape_cast", &[row])
}

fn elements_of_broadcast(rw: &mut Rewriter<'_>, op: OpId) -> Option<()> {
    let wide = rw.op(op).operand_type(0).clone();
    let source = rw.defined_by(rw.op(op).operand(0), "vector.broadcast")?.operand(0);
    let ty = rw.ty(source).clone();
    let (count, types) = (listed_count(&wide)?, vec![ty.element()?; listed_count(&ty)? as usize]);
    let lanes = rw.create("vector.to_elements").operand(source).results(types).values();
    let origin = |lane: i64| {
        let at = position_of(lane, sizes(&wide)).split_off(rank(&wide) - rank(&ty));
        let at: Vec<i64> = at.iter().zip(sizes(&ty)).map(|(index, size)| index % size).collect();
        lanes[linear(&at, sizes(&ty)) as usize]
    };
    rw.replace_op(op, &(0..count).map(origin).collect::<Vec<_>>());
    Some(())
}

/// Replaces a reduction by the `arith` op that combines `value` with `acc`.
fn combine(rw: &mut Rewriter<'_>, op: OpId, acc: ValueId, value: ValueId) -> Option<OpId> {
    let view = rw.op(op);
    let (ty, flags) = (view.result_type(0).clone(), view.attr("fastmath").cloned());
    let is_float = ty.element_or_self().is_float();
    let suffix = match kind(view) {
        "add" | "mul" if is_float => "f",
        "add" | "mul" | "and" | "or" | "xor" => "i",
        _ => "",
    };
    let name = format!("arith.{}{suffix}", kind(view));
    let new = rw.create(&name).operands([acc, value]);
    Some(new.optional_attr("fastmath", flags.filter(|_| is_float)).result(ty).replace(op))
}

/// Whether `arith` has an op for the kind of reduction and its element type.
fn is_combinable(op: OpRef<'_>, element: &Type) -> bool {
    let is_integer = element.is_signless() || element.is_index();
    !is_masked(op)
        && match kind(op) {
            "add" | "mul" => is_integer || element.is_float(),
            float if float.ends_with('f') => element.is_float(),
            _ => is_integer,
        }
}

fn reduce_one_lane(rw: &mut Rewriter<'_>, op: OpId) -> Option<()> {
    let view = rw.op(op);
    let (source, acc) = (view.operand(0), view.optional_value("acc"));
    (listed_count(rw.ty(source))? == 1 && is_combinable(view, view.result_type(0))).then_some(())?;
    let at = vec![0; rank(rw.ty(source))];
    let lane = extract(rw, source, &at);
    match acc {
        Some(acc) => drop(combine(rw, op, lane, acc)),
        None => rw.replace_op(op, &[lane]),
    }
    Some(())
}

fn reduce_unit_dims(rw: &mut Rewriter<'_>, op: OpId) -> Option<OpId> {
    let view = rw.op(op);
    let (source, acc, ty) = (view.operand(0), view.operand(1), view.result_type(0).clone());
    let mut pairs = dims(rw.ty(source)).into_iter().zip(reduced_dims(view));
    let is_trivial = pairs.all(|(dim, is_reduced)| !is_reduced || dim == Dim::UNIT);
    (is_trivial && is_combinable(view, ty.element_or_self())).then_some(())?;
    let at = vec![0; rank(rw.ty(source))];
    let value = match ty.is_vector() {
        true => rw.create("vector.shape_cast").operand(source).result(ty).value(),
        false => extract(rw, source, &at),
    };
    combine(rw, op, acc, value)
}
