//! The types that views of a buffer have.

use super::mixed::{self, Mixed};
use super::reshape;
use super::shape::{self, add, multiply, sizes};
use super::slice::{self, Slice};
use ir::affine::{AffineExpr, AffineMap};
use ir::{Attr, DYNAMIC, FxHashMap, Type};

/// A memref with the element and memory space of `like`.
pub fn memref_like(like: &Type, sizes: Vec<i64>, layout: Option<Attr>) -> Type {
    Type::memref_with(sizes, like.element_or_self().clone(), layout, like.memory_space().cloned())
}

fn strided_like(like: &Type, sizes: Vec<i64>, strides: Vec<i64>, offset: i64) -> Type {
    memref_like(like, sizes, Some(Attr::strided(strides, offset)))
}

/// Whether the layout maps each index to itself, however it is written.
pub fn is_identity(ty: &Type) -> bool {
    ty.layout().is_none_or(|layout| {
        let is_map = layout.as_affine_map().is_some();
        let is_unit = |(strides, offset): (Vec<i64>, i64)| offset == 0 && strides == [1];
        !is_map && ty.strides_and_offset().is_some_and(is_unit)
    })
}

/// The number of symbols in the layout's affine map.
pub(super) fn symbol_count(ty: &Type) -> usize {
    match (ty.layout().map(Attr::as_affine_map), ty.strides_and_offset()) {
        (Some(Some(map)), _) => map.symbols as usize,
        (Some(None), Some((strides, offset))) => {
            mixed::dynamic_count(&strides) + usize::from(offset == DYNAMIC)
        }
        _ => 0,
    }
}

/// Whether two types have the same sizes and place their elements alike.
pub(super) fn are_equivalent(a: &Type, b: &Type) -> bool {
    memref_like(a, sizes(a).to_vec(), b.layout().cloned()) == *b
        && a.strides_and_offset() == b.strides_and_offset()
}

/// A strided type as MLIR's messages write it: with an affine map, or with none if it is row-major.
pub(super) fn canonical(ty: &Type) -> Type {
    let plain = memref_like(ty, sizes(ty).to_vec(), None);
    let Some((strides, offset)) = ty.strides_and_offset().filter(|_| !are_equivalent(ty, &plain))
    else {
        return plain;
    };
    let mut symbols = 0;
    let mut factor = |number: i64| {
        symbols += u32::from(number == DYNAMIC);
        if number == DYNAMIC {
            AffineExpr::symbol(symbols - 1)
        } else {
            AffineExpr::constant(number)
        }
    };
    let (start, dims) = (factor(offset), strides.len() as u32);
    if dims > AffineExpr::MAX_DEPTH / 2 {
        return ty.clone();
    }
    let address = (0..dims)
        .zip(strides)
        .fold(start, |sum, (dim, stride)| sum + AffineExpr::dim(dim) * factor(stride));
    let map = AffineMap::new(dims, symbols, vec![address]).simplified();
    memref_like(ty, sizes(ty).to_vec(), Some(Attr::affine_map(map)))
}

/// The type of a subview that keeps every dimension.
pub fn subview(source: &Type, slice: &Slice) -> Option<Type> {
    let (strides, offset) = source.strides_and_offset()?;
    let steps =
        slice.offsets.iter().zip(&strides).map(|(at, &stride)| multiply(at.entry(), stride));
    let offset = steps.fold(offset, add);
    let strides =
        slice.strides.iter().zip(&strides).map(|(step, &stride)| multiply(step.entry(), stride));
    Some(strided_like(source, mixed::entries(&slice.sizes), strides.collect(), offset))
}

/// `ty` less some dimensions.
pub(super) fn without_dims(ty: &Type, dropped: &[bool]) -> Option<Type> {
    let (strides, offset) = ty.strides_and_offset()?;
    Some(strided_like(ty, slice::kept(sizes(ty), dropped), slice::kept(&strides, dropped), offset))
}

/// The dimensions of size 1 that a subview leaves out. Where there is a choice, the strides tell.
pub fn dropped_dims(full: &Type, reduced: &Type, slice_sizes: &[Mixed]) -> Option<Vec<bool>> {
    let wanted = slice_sizes.len().checked_sub(reduced.rank()?)?;
    let mut dropped: Vec<bool> =
        slice_sizes.iter().map(|size| wanted > 0 && size.entry() == 1).collect();
    let count = |dropped: &[bool]| dropped.iter().filter(|&&is_dropped| is_dropped).count();
    if count(&dropped) == wanted {
        return Some(dropped);
    }
    let strides = full.strides_and_offset()?.0;
    let mut surplus: FxHashMap<i64, isize> = FxHashMap::default();
    strides.iter().for_each(|&stride| *surplus.entry(stride).or_default() += 1);
    reduced
        .strides_and_offset()?
        .0
        .iter()
        .for_each(|&stride| *surplus.entry(stride).or_default() -= 1);
    for (is_dropped, stride) in dropped.iter_mut().zip(&strides).filter(|(it, _)| **it) {
        match surplus.get_mut(stride)? {
            0 => *is_dropped = false,
            ..0 => return None,
            left => *left -= 1,
        }
    }
    (count(&dropped) == wanted).then_some(dropped)
}

pub(super) fn transposed(source: &Type, permutation: &AffineMap) -> Option<Type> {
    let (strides, offset) = source.strides_and_offset()?;
    Some(strided_like(
        source,
        permutation.permute(sizes(source))?,
        permutation.permute(&strides)?,
        offset,
    ))
}

pub fn expanded(source: &Type, result_sizes: &[i64], groups: &[Vec<usize>]) -> Option<Type> {
    if is_identity(source) {
        return Some(memref_like(source, result_sizes.to_vec(), None));
    }
    let (source_strides, offset) = source.strides_and_offset()?;
    let mut strides = vec![1; result_sizes.len()];
    for (group, mut stride) in groups.iter().zip(source_strides) {
        for &dim in group.iter().rev() {
            *strides.get_mut(dim)? = stride;
            stride = multiply(stride, result_sizes[dim]);
        }
    }
    Some(strided_like(source, result_sizes.to_vec(), strides, offset))
}

/// `None` if the dimensions of some group are certainly not next to each other in memory.
pub fn collapsed(source: &Type, groups: &[Vec<usize>]) -> Option<Type> {
    let result_sizes = reshape::collapsed_sizes(sizes(source), groups);
    if is_identity(source) {
        return Some(memref_like(source, result_sizes, None));
    }
    let (strides, offset) = source.strides_and_offset()?;
    let stride_of = |group: &Vec<usize>| {
        merged_stride(&reshape::members(sizes(source), group), &reshape::members(&strides, group))
    };
    let strides = groups.iter().map(stride_of).collect::<Option<_>>()?;
    Some(strided_like(source, result_sizes, strides, offset))
}

fn merged_stride(sizes: &[i64], strides: &[i64]) -> Option<i64> {
    let innermost = sizes.iter().rposition(|&size| size != 1).unwrap_or(0);
    // A dynamic size may turn out to be 1, and then its stride means nothing.
    let merged = if innermost > 0 && sizes[innermost] == DYNAMIC {
        DYNAMIC
    } else {
        *strides.get(innermost)?
    };
    let mut expected = merged;
    for dim in (1..sizes.len()).rev() {
        expected = multiply(expected, sizes[dim]);
        if sizes[dim - 1] != 1 && !shape::may_be_equal(expected, strides[dim - 1]) {
            return None;
        }
    }
    Some(merged)
}

/// Whether `memref.cast` can turn one type into the other.
pub fn are_cast_compatible(a: &Type, b: &Type) -> bool {
    if !a.is_memref()
        || !b.is_memref()
        || a.element() != b.element()
        || a.memory_space() != b.memory_space()
    {
        return false;
    }
    let (Some(a_sizes), Some(b_sizes)) = (a.shape(), b.shape()) else {
        return a.rank().is_some() || b.rank().is_some();
    };
    let layouts_agree = || {
        let ((a_strides, a_offset), (b_strides, b_offset)) =
            (a.strides_and_offset()?, b.strides_and_offset()?);
        Some(
            shape::may_be_equal(a_offset, b_offset)
                && shape::are_compatible(&a_strides, &b_strides),
        )
    };
    shape::are_compatible(a_sizes, b_sizes)
        && (a.layout() == b.layout() || layouts_agree() == Some(true))
}
