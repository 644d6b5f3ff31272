//! Folds.

use super::mixed::{self, Mixed};
use super::shape::{self, sizes};
use super::slice::{self, Slice};
use super::{layout, reshape_patterns};
use ir::rewrite::Constants;
use ir::spec::Hooks;
use ir::{Attr, Body, DYNAMIC, Fold, OpRef, Type, ValueId};

pub(super) fn bind(hooks: &mut Hooks) {
    for op in ["dealloc", "load", "prefetch", "dma_start", "dma_wait", "atomic_rmw"] {
        hooks.op(op).fold(fold_operand_casts);
    }
    hooks.op("store").fold(|op, _| skip_casts(op, |index, _| index > 0));
    hooks.op("cast").fold(|op, _| {
        skip_casts(op, |_, source| layout::are_cast_compatible(source, op.result_type(0)))
    });
    hooks.op("copy").fold(copy);
    hooks.op("dim").fold(fold_dim);
    hooks.op("rank").fold(fold_rank);
    hooks.op("assume_alignment").fold(assume_alignment);
    hooks.op("extract_strided_metadata").fold(extract_strided_metadata);
    hooks.op("memory_space_cast").fold(|op, _| {
        Some(Fold::operands([op
            .body
            .defined_by(op.operand(0), "memref.memory_space_cast")?
            .operand(0)]))
    });
    hooks.op("reinterpret_cast").fold(reinterpret_cast);
    hooks.op("subview").fold(subview);
    hooks.op("view").fold(view);
    hooks.op("transpose").fold(transpose);
    hooks.op("collapse_shape").fold(reshape_patterns::fold);
    hooks.op("expand_shape").fold(reshape_patterns::fold);
}

/// Uses the ranked source of a `memref.cast` for each operand that `allows`, given its number and
/// that source's type.
pub(crate) fn skip_casts(op: OpRef<'_>, allows: impl Fn(usize, &Type) -> bool) -> Option<Fold> {
    let source_of = |index: usize| {
        let source = op.body.defined_by(op.operand(index), "memref.cast")?.operand(0);
        let ty = op.body.ty(source);
        (ty.rank().is_some() && allows(index, ty)).then_some(source)
    };
    let indices = 0..op.operands().len();
    indices.clone().find_map(source_of)?;
    Some(Fold::operands(
        indices.map(|index| source_of(index).unwrap_or(op.operand(index))).collect::<Vec<_>>(),
    ))
}

/// The fold of an op that can take the ranked source of any `memref.cast` among its operands.
pub fn fold_operand_casts(op: OpRef<'_>, _: Constants<'_>) -> Option<Fold> {
    skip_casts(op, |_, _| true)
}

/// Whether a cast between ranked memrefs adds nothing to what the type says.
pub fn only_forgets(from: &Type, to: &Type) -> bool {
    from.strides_and_offset().zip(to.strides_and_offset()).is_some_and(|(a, b)| {
        shape::is_as_static(sizes(from), sizes(to))
            && shape::is_as_static(&a.0, &b.0)
            && shape::is_as_static(&[a.1], &[b.1])
    })
}

/// The source of a `memref.cast` that adds nothing to what the type says.
pub(super) fn more_precise(body: &Body, value: ValueId) -> Option<ValueId> {
    let source = body.defined_by(value, "memref.cast")?.operand(0);
    only_forgets(body.ty(source), body.ty(value)).then_some(source)
}

fn copy(op: OpRef<'_>, _: Constants<'_>) -> Option<Fold> {
    let precise = |index| more_precise(op.body, op.operand(index)).unwrap_or(op.operand(index));
    let operands = [precise(0), precise(1)];
    let still_fits = shape::may_have_same_shape(op.body.ty(operands[0]), op.body.ty(operands[1]));
    (still_fits && operands != op.operands()).then(|| Fold::operands(operands))
}

pub fn fold_rank(op: OpRef<'_>, _: Constants<'_>) -> Option<Fold> {
    Some(Fold::constant(Attr::index(op.operand_type(0).rank()? as i64)))
}

/// The dimension that a `dim` op certainly asks for, and its size in the operand's type.
pub fn static_size(op: OpRef<'_>, constants: Constants<'_>) -> Option<(usize, i64)> {
    let dim = usize::try_from(constants.get(1)?.as_ref()?.as_i64()?).ok()?;
    Some((dim, *op.operand_type(0).shape()?.get(dim)?))
}

fn fold_dim(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    let (dim, size) = static_size(op, constants)?;
    if size != DYNAMIC {
        return Some(Fold::constant(Attr::index(size)));
    }
    let maker = op.body.defining_op(op.operand(0))?;
    let sizes = match maker.name() {
        "memref.alloc" | "memref.alloca" => {
            mixed::join(sizes(op.operand_type(0)), maker.group("dynamicSizes"))
        }
        "memref.view" => mixed::join(sizes(op.operand_type(0)), maker.group("sizes")),
        "memref.reinterpret_cast" => Slice::of(maker).sizes,
        "memref.subview" => slice::kept(&Slice::of(maker).sizes, &dropped_dims(maker)?),
        _ => return fold_operand_casts(op, constants),
    };
    Some(sizes.get(dim)?.into_fold())
}

/// The dimensions that a `memref.subview` leaves out.
pub(super) fn dropped_dims(subview: OpRef<'_>) -> Option<Vec<bool>> {
    let slice = Slice::of(subview);
    layout::dropped_dims(
        &layout::subview(subview.operand_type(0), &slice)?,
        subview.result_type(0),
        &slice.sizes,
    )
}

fn assume_alignment(op: OpRef<'_>, _: Constants<'_>) -> Option<Fold> {
    let earlier = op.body.defined_by(op.operand(0), "memref.assume_alignment")?;
    (earlier.int("alignment") == op.int("alignment")).then(|| Fold::value(op.operand(0)))
}

fn extract_strided_metadata(op: OpRef<'_>, _: Constants<'_>) -> Option<Fold> {
    // What only the cast's type knows goes to the users first.
    let knows_more = super::view_patterns::known_metadata(op).next().is_some();
    skip_casts(op, |_, source| !knows_more && source.strides_and_offset().is_some())
}

/// Whether the type alone says where each element lies.
fn is_fully_static(ty: &Type) -> bool {
    ty.has_static_shape()
        && ty
            .strides_and_offset()
            .is_some_and(|(strides, offset)| offset != DYNAMIC && !strides.contains(&DYNAMIC))
}

fn reinterpret_cast(op: OpRef<'_>, _: Constants<'_>) -> Option<Fold> {
    let keeps_memory = |maker: &OpRef<'_>| match maker.name() {
        "memref.reinterpret_cast" | "memref.cast" => true,
        "memref.subview" => {
            Slice::of(*maker).offsets.iter().all(|offset| offset.constant(op.body) == Some(0))
        }
        _ => false,
    };
    if let Some(maker) = op.body.defining_op(op.operand(0)).filter(keeps_memory) {
        return Some(Fold::operands([&[maker.operand(0)], &op.operands()[1..]].concat()));
    }
    let ty = op.result_type(0);
    (op.operand_type(0) == ty && is_fully_static(ty) && op.ints("static_offsets") == [0])
        .then(|| Fold::value(op.operand(0)))
}

fn subview(op: OpRef<'_>, _: Constants<'_>) -> Option<Fold> {
    let (source, ty) = (op.operand(0), op.result_type(0));
    if op.operand_type(0) != ty {
        return None;
    }
    let takes_all = || {
        let (slice, outer) = (Slice::of(op), op.body.defined_by(source, "memref.subview")?);
        let outer_sizes: Vec<Mixed> = Slice::of(outer).sizes;
        Some(slice.is_dense_from_origin(op.body) && slice.sizes == outer_sizes)
    };
    (is_fully_static(ty) || takes_all() == Some(true)).then(|| Fold::value(source))
}

fn view(op: OpRef<'_>, _: Constants<'_>) -> Option<Fold> {
    let ty = op.result_type(0);
    (op.operand_type(0) == ty
        && ty.has_static_shape()
        && op.body.constant_int(op.operand(1)) == Some(0))
    .then(|| Fold::value(op.operand(0)))
}

fn transpose(op: OpRef<'_>, _: Constants<'_>) -> Option<Fold> {
    let order = op.attr("permutation")?.as_affine_map()?;
    if order.is_identity() && op.operand_type(0) == op.result_type(0) {
        return Some(Fold::value(op.operand(0)));
    }
    let earlier = op.body.defined_by(op.operand(0), "memref.transpose")?;
    let both = order.compose(earlier.attr("permutation")?.as_affine_map()?);
    Some(Fold::in_place(
        [earlier.operand(0)],
        op.attrs().clone().with("permutation", Attr::affine_map(both)),
    ))
}
