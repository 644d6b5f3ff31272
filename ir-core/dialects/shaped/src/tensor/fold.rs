//! Folds.

use super::casts::fold_operand_casts;
use dialects_scalar::memref::shape::sizes;
use dialects_scalar::memref::slice::Slice;
use dialects_scalar::memref::{self, mixed, reshape_patterns};
use ir::rewrite::Constants;
use ir::spec::Hooks;
use ir::{Attr, AttrKind, DYNAMIC, Fold, OpRef, Type, ValueId};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("dim").fold(dim);
    hooks.op("rank").fold(memref::fold_rank);
    hooks.op("extract").fold(extract);
    hooks.op("insert").fold(|op, constants| {
        (constants[1].as_ref()?.splat_value()? == *constants[0].as_ref()?)
            .then(|| Fold::value(op.operand(1)))
    });
    hooks.op("from_elements").fold(|op, constants| {
        let elements: Vec<Attr> = constants.iter().cloned().collect::<Option<_>>()?;
        Attr::dense(op.result_type(0).clone(), &elements).map(Fold::constant)
    });
    hooks.op("splat").fold(|op, constants| {
        let number = constants[0]
            .clone()
            .filter(|it| it.to_bits().is_some() && op.result_type(0).has_static_shape())?;
        Attr::splat(op.result_type(0), number).map(Fold::constant)
    });
    hooks.op("gather").fold(resized_splat);
    hooks.op("concat").fold(|op, _| (op.operands().len() == 1).then(|| unchanged(op))?);
    hooks.op("pad").fold(|op, _| {
        // A negative margin would shift the elements.
        let cuts = super::margins(op)
            .iter()
            .flatten()
            .any(|it| it.constant(op.body).is_some_and(|it| it < 0));
        (op.result_type(0).has_static_shape() && op.attr("nofold").is_none() && !cuts)
            .then(|| unchanged(op))?
    });
    hooks.op("extract_slice").fold(extract_slice);
    hooks.op("insert_slice").fold(insert_slice);
    hooks.op("reshape").fold(reshape);
    hooks.op("collapse_shape").fold(reshape_patterns::fold);
    hooks.op("expand_shape").fold(reshape_patterns::fold);
}

/// The first operand, if the result has its type.
pub(crate) fn unchanged(op: OpRef<'_>) -> Option<Fold> {
    (op.operand_type(0) == op.result_type(0)).then(|| Fold::value(op.operand(0)))
}

/// The fold of an op whose result has only elements of its first operand, if these are all alike.
pub(crate) fn resized_splat(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    let element =
        constants[0].as_ref().filter(|_| op.result_type(0).has_static_shape())?.splat_value()?;
    Attr::splat(op.result_type(0), element).map(Fold::constant)
}

fn dim(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    let (dim, size) = memref::static_size(op, constants)?;
    if size != DYNAMIC {
        return Some(Fold::constant(Attr::index(size)));
    }
    let (maker, ty) = (op.body.defining_op(op.operand(0))?, op.operand_type(0));
    let sizes = match maker.name() {
        "tensor.generate" => mixed::join(sizes(ty), maker.operands()),
        "tensor.extract_slice" if maker.operand_type(0).rank() == ty.rank() => {
            Slice::of(maker).sizes
        }
        _ => return fold_operand_casts(op, constants),
    };
    Some(sizes.get(dim)?.into_fold())
}

/// The row-major position of constant indices that lie inside a static shape.
fn position(ty: &Type, indices: Constants<'_>) -> Option<usize> {
    let step = |position: i64, (index, &size): (&Option<Attr>, &i64)| {
        let index = index.as_ref()?.as_i64().filter(|index| (0..size).contains(index))?;
        position.checked_mul(size)?.checked_add(index)
    };
    indices.iter().zip(sizes(ty)).try_fold(0, step).map(|position| position as usize)
}

fn element_at(elements: &Attr, indices: Constants<'_>) -> Option<Attr> {
    let position = position(elements.ty()?, indices)?;
    let AttrKind::Sparse { ty, indices: stored, values } = elements.kind() else {
        return elements.as_dense()?.get(position);
    };
    let (stored, values) = (stored.as_dense()?, values.as_dense()?);
    let is_at = |entry: &usize| {
        let coordinate =
            |dim| stored.get(entry * indices.len() + dim).as_ref().and_then(Attr::as_i64);
        indices
            .iter()
            .enumerate()
            .all(|(dim, index)| coordinate(dim) == index.as_ref().and_then(Attr::as_i64))
    };
    // Indices that are all alike are one entry, however many their type claims.
    let entries = if stored.is_splat() { values.len().min(1) } else { values.len() };
    match (0..entries).find(is_at) {
        Some(entry) => values.get(entry),
        None => Attr::zero(ty.element()?),
    }
}

fn extract(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    let position = || position(op.operand_type(0), &constants[1..]);
    if let Some(elements) = &constants[0] {
        return elements
            .splat_value()
            .or_else(|| element_at(elements, &constants[1..]))
            .map(Fold::constant);
    }
    let maker = op.body.defining_op(op.operand(0))?;
    let are_same = |(&a, &b): (&ValueId, &ValueId)| {
        mixed::Mixed::Dynamic(a).equals(mixed::Mixed::Dynamic(b), op.body)
    };
    match maker.name() {
        "tensor.from_elements" => maker.operands().get(position()?).copied().map(Fold::value),
        "tensor.insert" if maker.group("indices").iter().zip(op.group("indices")).all(are_same) => {
            Some(Fold::value(maker.operand(0)))
        }
        _ => None,
    }
}

/// The op called `name` that gives `value`, if it has the same slice as `op`.
fn same_slice<'a>(op: OpRef<'a>, value: ValueId, name: &str) -> Option<OpRef<'a>> {
    op.body.defined_by(value, name).filter(|&other| Slice::of(other) == Slice::of(op))
}

/// Whether the first operand has the result's type, and the slice of `op` is all of it.
fn is_whole(op: OpRef<'_>) -> bool {
    op.operand_type(0) == op.result_type(0)
        && Slice::of(op).is_whole(op.body, sizes(op.result_type(0)))
}

fn extract_slice(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    resized_splat(op, constants)
        .or_else(|| is_whole(op).then(|| Fold::value(op.operand(0))))
        .or_else(|| {
            let insert = same_slice(op, op.operand(0), "tensor.insert_slice")?;
            (insert.operand_type(0) == op.result_type(0)).then(|| Fold::value(insert.operand(0)))
        })
}

fn insert_slice(op: OpRef<'_>, _: Constants<'_>) -> Option<Fold> {
    let (part, whole) = (op.operand(0), op.operand(1));
    if is_whole(op) {
        return Some(Fold::value(part));
    }
    if let Some(overwritten) = same_slice(op, whole, "tensor.insert_slice")
        .filter(|it| it.operand_type(0) == op.operand_type(0))
    {
        return Some(Fold::operands(
            [&[part, overwritten.operand(1)], &op.operands()[2..]].concat(),
        ));
    }
    let puts_back = same_slice(op, part, "tensor.extract_slice")
        .is_some_and(|extract| extract.operand(0) == whole);
    let is_empty = Slice::of(op).sizes.iter().any(|size| size.constant(op.body) == Some(0));
    (puts_back || is_empty).then(|| Fold::value(whole))
}

fn reshape(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    if let Some(constant) = resized_splat(op, constants) {
        return Some(constant);
    }
    let (source, body) = (op.operand(0), op.body);
    if let Some(earlier) = body.defined_by(source, "tensor.reshape") {
        let counts =
            body.ty(earlier.operand(0)).element_count().zip(op.result_type(0).element_count());
        return counts
            .is_none_or(|(a, b)| a == b)
            .then(|| Fold::operands([earlier.operand(0), op.operand(1)]));
    }
    let old = op.operand_type(0).shape()?;
    let is_old_size = |(dim, (&new, &size)): (usize, (&ValueId, &i64))| {
        let measure =
            body.defined_by(new, "tensor.dim").filter(|measure| measure.operand(0) == source);
        body.constant_int(new) == Some(size)
            || measure.is_some_and(|it| body.constant_int(it.operand(1)) == Some(dim as i64))
    };
    let keeps_shape = old.len() <= 1
        || body
            .defined_by(op.operand(1), "tensor.from_elements")?
            .operands()
            .iter()
            .zip(old)
            .enumerate()
            .all(is_old_size);
    keeps_shape.then(|| unchanged(op))?
}
