//! Canonicalization patterns of `affine.linearize_index` and `affine.delinearize_index`.

use super::basis::stored_basis;
use super::{Applied, Extent, padded_basis};
use crate::arith;
use ir::affine::{AffineExpr, AffineMap};
use ir::rewrite::Values;
use ir::{Attr, Body, Def, Hooks, OpId, Rewriter, Type, ValueId};
use std::ops::Range;

pub(super) fn bind(hooks: &mut Hooks) {
    hooks
        .op("delinearize_index")
        .pattern(cancel_common_tail)
        .pattern(drop_unit_results)
        .pattern(split_last_part);
    hooks
        .op("linearize_index")
        .pattern(cancel_runs)
        .pattern(drop_leading_zero)
        .pattern(drop_unit_indices);
}

/// The operands of an `affine.linearize_index`, each index with its extent.
struct Combination {
    indices: Vec<ValueId>,
    basis: Vec<Extent>,
    is_disjoint: bool,
}

impl Combination {
    fn of(body: &Body, op: OpId) -> Self {
        let op = body.op(op);
        let is_disjoint = super::is_disjoint(op);
        Self { indices: op.operand_group(0).to_vec(), basis: padded_basis(op), is_disjoint }
    }

    /// What a delinearization splits, if that is a disjoint combination.
    fn split_by(body: &Body, op: OpId) -> Option<Self> {
        let source = body.defined_by(body.op(op).operand(0), "affine.linearize_index")?;
        Some(Self::of(body, source.id)).filter(|source| source.is_disjoint)
    }

    /// Combines only the indices in `range`.
    fn build(&self, rw: &mut Rewriter<'_>, range: Range<usize>) -> ValueId {
        let (sizes, values) = stored_basis(&self.basis[range.clone()]);
        let op = rw.create("affine.linearize_index").group(&self.indices[range]).group(values);
        let op = op
            .attr("static_basis", sizes)
            .optional_attr("disjoint", self.is_disjoint.then(Attr::unit));
        op.result(Type::index()).value()
    }

    fn replace(&self, rw: &mut Rewriter<'_>, op: OpId) -> bool {
        let value = match self.indices.len() {
            0 => arith::constant_index(rw, 0),
            count => self.build(rw, 0..count),
        };
        rw.replace_op(op, &[value]);
        true
    }
}

fn delinearize(rw: &mut Rewriter<'_>, index: ValueId, basis: &[Extent]) -> Values {
    if basis.is_empty() {
        return Values::new();
    }
    let (sizes, values) = stored_basis(basis);
    let op = rw.create("affine.delinearize_index").operand(index).group(values);
    op.attr("static_basis", sizes).results(basis.iter().map(|_| Type::index())).values()
}

fn size(body: &Body, extent: Extent) -> Option<i64> {
    match extent {
        Extent::Absent => None,
        Extent::Static(size) => Some(size),
        Extent::Dynamic(value) => body.constant_int(value),
    }
}

/// An index whose size is one is zero.
fn drop_unit_results(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let basis = padded_basis(rw.op(op));
    let is_unit: Vec<bool> = basis.iter().map(|&extent| size(rw, extent) == Some(1)).collect();
    if !is_unit.contains(&true) {
        return false;
    }
    let zero = arith::constant_index(rw, 0);
    let kept: Vec<Extent> = basis.iter().zip(&is_unit).filter(|it| !it.1).map(|it| *it.0).collect();
    let index = rw.op(op).operand(0);
    let mut parts = delinearize(rw, index, &kept).into_iter();
    let results: Values = is_unit
        .iter()
        .filter_map(|&is_unit| if is_unit { Some(zero) } else { parts.next() })
        .collect();
    rw.replace_op(op, &results);
    true
}

/// Splitting a disjoint combination by the same last sizes gives its last indices back.
fn cancel_common_tail(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let Some(source) = Combination::split_by(rw, op) else { return false };
    let basis = padded_basis(rw.op(op));
    let pairs = source.basis.iter().rev().zip(basis.iter().rev());
    let mut common = pairs.take_while(|(a, b)| a == b && **a != Extent::Absent).count();
    let results: Values = if common > 0 && source.basis == basis {
        source.indices.into()
    } else {
        // The outermost result is not reduced by its size, so it must take all that is left.
        common -= usize::from(common == basis.len() && common > 0);
        if common == 0 {
            return false;
        }
        let head = source.indices.len() - common;
        let rest = source.build(rw, 0..head);
        let mut results = delinearize(rw, rest, &basis[..basis.len() - common]);
        results.extend_from_slice(&source.indices[head..]);
        results
    };
    if results.iter().any(|&value| rw.defining_op(value).is_some_and(|maker| maker.id == op)) {
        return false;
    }
    rw.replace_op(op, &results);
    true
}

/// If the last sizes multiply to the last size of a disjoint combination, they split only its last index.
fn split_last_part(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let Some(source) = Combination::split_by(rw, op) else { return false };
    let Some(&Extent::Static(target)) = source.basis.last() else { return false };
    let basis = padded_basis(rw.op(op));
    let (mut product, mut head) = (1_i64, basis.len());
    while product < target
        && let Some(&Extent::Static(size)) = basis[..head].last()
    {
        (product, head) = (product.saturating_mul(size), head - 1);
    }
    let last = source.indices.len() - 1;
    if product != target || basis.len() - head < 2 || (head == 0 && last > 0) {
        return false;
    }
    let rest = source.build(rw, 0..last);
    let mut results = delinearize(rw, rest, &basis[..head]);
    results.extend(delinearize(rw, source.indices[last], &basis[head..]));
    rw.replace_op(op, &results);
    true
}

fn drop_leading_zero(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let mut whole = Combination::of(rw, op);
    if whole.indices.first().and_then(|&first| rw.constant_int(first)) != Some(0) {
        return false;
    }
    whole.indices.remove(0);
    whole.basis.remove(0);
    whole.replace(rw, op)
}

/// An index of size one adds nothing if it is known, or promised, to be zero.
fn drop_unit_indices(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let whole = Combination::of(rw, op);
    let counts = |&(index, extent): &(ValueId, Extent)| {
        size(rw, extent) != Some(1) || !(whole.is_disjoint || rw.constant_int(index) == Some(0))
    };
    let (indices, basis): (Vec<_>, _) =
        whole.indices.iter().copied().zip(whole.basis.iter().copied()).filter(counts).unzip();
    indices.len() < whole.indices.len() && Combination { indices, basis, ..whole }.replace(rw, op)
}

/// Consecutive results of `split`, from number `first` on, that are combined again by the same sizes.
struct Run {
    split: OpId,
    first: usize,
    indices: Range<usize>,
}

fn run_at(body: &Body, whole: &Combination, start: usize) -> Option<Run> {
    let Def::Result(split, first) = body.def(whole.indices[start]) else { return None };
    let (source, first) =
        (Some(body.op(split)).filter(|op| op.is("affine.delinearize_index"))?, first as usize);
    let next = source.results().get(first + 1)?;
    whole.indices.get(start + 1).filter(|&index| index == next)?;
    let basis = padded_basis(source);
    let may_start = basis[first] == whole.basis[start]
        || (first == 0 && (start == 0 || (whole.is_disjoint && basis[0] == Extent::Absent)));
    let parts = source.results().iter().zip(&basis).skip(first + 1);
    let indices = whole.indices.iter().zip(&whole.basis).skip(start + 1);
    let length = 1 + parts.zip(indices).take_while(|(part, index)| part == index).count();
    let product =
        whole.basis[start..start + length].iter().filter_map(|&extent| size(body, extent));
    let fits = product
        .into_iter()
        .try_fold(1_i64, |product, size| product.checked_mul(size).filter(|_| size > 0));
    (may_start && length > 1 && fits.is_some()).then_some(Run {
        split,
        first,
        indices: start..start + length,
    })
}

fn product(rw: &mut Rewriter<'_>, extents: &[Extent]) -> Extent {
    let (mut product, mut symbols) = (AffineExpr::constant(1), Vec::new());
    for &extent in extents {
        product = match (size(rw, extent), extent) {
            (Some(size), _) => product * size,
            (_, Extent::Dynamic(value)) => {
                symbols.push(value);
                product * AffineExpr::symbol(symbols.len() as u32 - 1)
            }
            _ => return Extent::Absent,
        };
    }
    match product.as_constant() {
        Some(size) => Extent::Static(size),
        None => {
            let map = AffineMap::new(0, symbols.len() as u32, vec![product]);
            Extent::Dynamic(Applied::new(map, &symbols).build(rw, "affine.apply"))
        }
    }
}

/// Whether the product of the run's sizes can be computed where the run is split.
fn can_multiply(body: &Body, whole: &Combination, run: &Run) -> bool {
    let own = &body.op(run.split).operands()[1..];
    whole.basis[run.indices.clone()].iter().all(|extent| match extent {
        Extent::Dynamic(value) => {
            let is_available = own.contains(value)
                || body.constant_int(*value).is_some()
                || ir::dominance::Dominance::new().value_dominates(body, *value, run.split);
            is_available && super::role(body, *value) != super::Role::Dimension
        }
        _ => true,
    })
}

/// Each run becomes one index, which a coarser delinearization gives directly.
fn cancel_runs(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let mut whole = Combination::of(rw, op);
    let (mut runs, mut start) = (Vec::<Run>::new(), 0);
    while start < whole.indices.len() {
        let is_usable = |run: &Run| {
            runs.iter().all(|other| other.split != run.split) && can_multiply(rw, &whole, run)
        };
        let run = run_at(rw, &whole, start).filter(is_usable);
        start = run.as_ref().map_or(start + 1, |run| run.indices.end);
        runs.extend(run);
    }
    let (mut merged, mut replaced) = (Vec::new(), Vec::new());
    for run in &runs {
        let (sizes, mut index) = (&whole.basis[run.indices.clone()], rw.op(run.split).operand(0));
        let mut basis = padded_basis(rw.op(run.split));
        rw.before(run.split);
        let extent = product(rw, sizes);
        if sizes.len() < basis.len() {
            basis.splice(run.first..run.first + sizes.len(), [extent]);
            let mut results = delinearize(rw, index, &basis).to_vec();
            index = results[run.first];
            results.splice(run.first..=run.first, delinearize(rw, index, sizes));
            replaced.push((run.split, results));
        }
        merged.push((index, extent));
    }
    for (run, (index, extent)) in runs.iter().zip(merged).rev() {
        whole.indices.splice(run.indices.clone(), [index]);
        whole.basis.splice(run.indices.clone(), [extent]);
    }
    rw.before(op);
    let has_changed = !runs.is_empty() && whole.replace(rw, op);
    replaced.into_iter().for_each(|(split, results)| rw.replace_op(split, &results));
    has_changed
}
