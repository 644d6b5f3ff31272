//! Folds of `vector.extract` and `vector.insert`.

use super::lanes::{
    MAX_CHAIN, fixed_position, linear, listed_count, position_of, repeated, shifted, tabulate,
    uniform,
};
use super::shape::{POISON_INDEX, dims, lane_count, numbers, rank};
use crate::tensor::unchanged;
use dialects_scalar::memref::mixed::{self, Mixed};
use dialects_scalar::memref::shape::sizes;
use dialects_scalar::ub;
use ir::attr::Dense;
use ir::rewrite::Constants;
use ir::spec::Hooks;
use ir::{Attr, AttrKind, Fold, OpRef, Type, ValueId};

/// A constant with more lanes is not copied for an insertion while others use it.
pub(super) const MAX_COPIED: i64 = 256;

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("extract").fold(extract);
    hooks.op("insert").fold(insert);
}

pub(super) fn position(op: OpRef<'_>) -> Vec<Mixed> {
    mixed::of(op, "static_position", "dynamic_position")
}

/// The same op on other vectors, at another position.
fn moved(op: OpRef<'_>, vectors: &[ValueId], position: &[Mixed]) -> Fold {
    let attrs = op.attrs().clone().with("static_position", mixed::attr(position));
    Fold::in_place([vectors, &mixed::values(position)].concat(), attrs)
}

fn read_from(op: OpRef<'_>, source: ValueId, position: &[i64]) -> Fold {
    if op.body.ty(source) == op.result_type(0) {
        return Fold::value(source);
    }
    moved(op, &[source], &mixed::join(position, &[]))
}

/// Writes constant indices as numbers, and gives poison for a poison index.
fn sharpen(op: OpRef<'_>, vectors: &[ValueId], whole: &Type) -> Option<Fold> {
    let old = position(op);
    if old.contains(&Mixed::Static(POISON_INDEX)) {
        return Some(Fold::constant(ub::poison()));
    }
    let sharper = |(&index, &size): (&Mixed, &i64)| {
        let number = index.constant(op.body).filter(|it| (POISON_INDEX..size).contains(it));
        number.map_or(index, Mixed::Static)
    };
    let new: Vec<Mixed> = old.iter().zip(sizes(whole)).map(sharper).collect();
    (new != old).then(|| moved(op, vectors, &new))
}

/// False where `vector<1xf32>` stands for `f32`, or the reverse.
pub(super) fn has_exact_type(extract: OpRef<'_>) -> bool {
    let depth = extract.ints("static_position").len();
    dims(extract.operand_type(0)).get(depth..) == Some(&dims(extract.result_type(0)))
}

fn extract(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    let (source, ty) = (op.operand(0), op.operand_type(0));
    if !has_exact_type(op) {
        return None;
    }
    let simple = unchanged(op)
        .or_else(|| sharpen(op, &[source], ty))
        .or_else(|| uniform(op, constants[0].as_ref()?))
        .or_else(|| extract_of_broadcast(op));
    if simple.is_some() {
        return simple;
    }
    let at = fixed_position(op)?;
    let first = linear(at, sizes(ty));
    if let Some(constant) = &constants[0] {
        let dense = constant.as_dense()?;
        return tabulate(op, |lane| dense.get((first + lane) as usize));
    }
    let maker = op.body.defining_op(source)?;
    match maker.name() {
        "vector.extract" if has_exact_type(maker) => {
            Some(read_from(op, maker.operand(0), &[fixed_position(maker)?, at].concat()))
        }
        "vector.insert" | "vector.transpose" => extract_of_insertions(op, at),
        "vector.shuffle" if rank(ty) == 1 => {
            let picked = *maker.ints("mask").get(*at.first()? as usize)?;
            let count = *sizes(maker.operand_type(0)).first()?;
            let (input, index) = if picked < count { (0, picked) } else { (1, picked - count) };
            Some(read_from(op, maker.operand(input), &[index]))
        }
        "vector.shape_cast" if !ty.is_scalable() && lane_count(ty) < i64::MAX => {
            let shape = sizes(maker.operand_type(0));
            let depth = shape.strip_suffix(sizes(op.result_type(0)))?.len();
            Some(read_from(op, maker.operand(0), &position_of(first, shape)[..depth]))
        }
        "vector.extract_strided_slice" => {
            let whole = sizes(maker.operand_type(0));
            (whole.get(at.len()..)? == sizes(op.result_type(0))).then(|| {
                read_from(op, maker.operand(0), &shifted(at.to_vec(), &numbers(maker, "offsets")))
            })
        }
        "vector.insert_strided_slice" => extract_of_slices(op, at),
        "vector.from_elements" if !op.result_type(0).is_vector() => {
            maker.operands().get(first as usize).copied().map(Fold::value)
        }
        _ => None,
    }
}

fn extract_of_broadcast(op: OpRef<'_>) -> Option<Fold> {
    let input = repeated(op.body, op.operand(0))?;
    if op.body.ty(input) == op.result_type(0) {
        return Some(Fold::value(input));
    }
    let input_dims = dims(op.body.ty(input));
    let leading = input_dims.strip_suffix(&dims(op.result_type(0))[..])?;
    let added = rank(op.operand_type(0)).checked_sub(input_dims.len())?;
    let old = position(op);
    let indices = leading.iter().zip(old.get(added..)?);
    let new: Vec<Mixed> = indices
        .map(
            |(dim, &index)| {
                if dim.size == 1 && !dim.is_scalable { Mixed::Static(0) } else { index }
            },
        )
        .collect();
    op.body.ty(input).is_vector().then(|| moved(op, &[input], &new))
}

/// Looks past transpositions, and insertions elsewhere, for where the lanes at `at` come from.
fn extract_of_insertions(op: OpRef<'_>, wanted: &[i64]) -> Option<Fold> {
    // Negative entries stand for the dimensions of the result, which must end up last and in order.
    let kept: Vec<i64> = (1..=rank(op.result_type(0)) as i64).map(|dim| -dim).collect();
    let (mut source, mut at) = (op.operand(0), [wanted, &kept].concat());
    for _ in 0..MAX_CHAIN {
        if let Some(transpose) = op.body.defined_by(source, "vector.transpose") {
            for (&dim, index) in transpose.ints("permutation").iter().zip(at.clone()) {
                *at.get_mut(dim as usize)? = index;
            }
            source = transpose.operand(0);
            continue;
        }
        let Some(insert) = op.body.defined_by(source, "vector.insert") else {
            return (source != op.operand(0)).then_some(read_from(
                op,
                source,
                at.strip_suffix(&kept[..])?,
            ));
        };
        let written = fixed_position(insert)?;
        if let Some(rest) = at.strip_prefix(written) {
            return Some(read_from(op, insert.operand(0), rest.strip_suffix(&kept[..])?));
        }
        if written.iter().zip(&at).all(|(&written, &read)| read < 0 || read == written) {
            return None;
        }
        source = insert.operand(1);
    }
    None
}

fn extract_of_slices(op: OpRef<'_>, at: &[i64]) -> Option<Fold> {
    let mut source = op.operand(0);
    for _ in 0..MAX_CHAIN {
        let insert = op.body.defined_by(source, "vector.insert_strided_slice")?;
        let part = sizes(insert.operand_type(0));
        let leading = rank(insert.result_type(0)).checked_sub(part.len())?;
        let extents = std::iter::repeat_n(&1, leading).chain(part);
        let inner: Vec<i64> =
            at.iter().zip(numbers(insert, "offsets")).map(|(index, start)| index - start).collect();
        if inner.iter().zip(extents).all(|(index, &extent)| (0..extent).contains(index)) {
            return (part.ends_with(sizes(op.result_type(0))) && leading <= inner.len())
                .then(|| read_from(op, insert.operand(0), &inner[leading..]));
        }
        source = insert.operand(1);
    }
    None
}

fn insert(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    let (part, whole, ty) = (op.operand(0), op.operand(1), op.result_type(0));
    if let Some(simple) = unchanged(op).or_else(|| sharpen(op, &[part, whole], ty)) {
        return Some(simple);
    }
    if let Some(earlier) = op.body.defined_by(whole, "vector.insert")
        && position(earlier) == position(op)
    {
        return Some(moved(op, &[part, earlier.operand(1)], &position(op)));
    }
    let (new, old) = (constants[0].as_ref()?, constants[1].as_ref()?.as_dense()?);
    if lane_count(ty) > MAX_COPIED && op.body.only_use(whole).is_none() {
        return None;
    }
    let first = linear(fixed_position(op)?, sizes(ty)) as usize;
    listed_count(ty)?;
    // Bytes are copied, not lanes, since a chain of insertions asks for the whole constant each time.
    let new = match new.as_dense() {
        Some(dense) => lane_bytes(dense)?,
        None => {
            let mut bytes = Vec::new();
            new.to_bits()?.append_le_bytes(&mut bytes);
            bytes
        }
    };
    let (mut bytes, start) = (lane_bytes(old)?, first * Dense::element_size(ty.element()?)?);
    bytes.get_mut(start..start + new.len())?.copy_from_slice(&new);
    Some(Fold::constant(Attr::new(AttrKind::Dense(Dense::from_bytes(ty.clone(), bytes)?))))
}

/// The bytes of all lanes, also of a splat.
fn lane_bytes(dense: &Dense) -> Option<Vec<u8>> {
    let copies = if dense.is_splat() { listed_count(dense.ty())? as usize } else { 1 };
    let fits = dense.bytes().len().saturating_mul(copies) <= ir::limits::CONSTANT_BYTES;
    fits.then(|| dense.bytes().repeat(copies))
}
