//! The fold and the patterns that `collapse_shape` and `expand_shape` have in common on memrefs and
//! on tensors.

use super::layout;
use super::mixed::{self, Mixed};
use super::reshape::{self, Groups, members};
use super::shape::{self, replace_with_cast, sizes};
use ir::{Attr, AttrKind, DYNAMIC, Fold, OpId, OpRef, Rewriter, Type, ValueId};

fn name(ty: &Type, expands: bool) -> &'static str {
    match (ty.is_tensor(), expands) {
        (true, true) => "tensor.expand_shape",
        (true, false) => "tensor.collapse_shape",
        (false, true) => "memref.expand_shape",
        (false, false) => "memref.collapse_shape",
    }
}

fn expands(op: OpRef<'_>) -> bool {
    op.name().ends_with("expand_shape")
}

pub fn output_shape(expand: OpRef<'_>) -> Vec<Mixed> {
    mixed::of(expand, "static_output_shape", "output_shape")
}

pub fn collapse(rw: &mut Rewriter<'_>, source: ValueId, groups: &Groups, ty: Type) -> ValueId {
    rw.create(name(&ty, false))
        .operand(source)
        .attr("reassociation", reshape::attr(groups))
        .result(ty)
        .value()
}

pub fn expand(
    rw: &mut Rewriter<'_>,
    source: ValueId,
    groups: &Groups,
    output: &[Mixed],
    ty: Type,
) -> ValueId {
    let op = rw.create(name(&ty, true)).operand(source).operands(mixed::values(output));
    op.attr("reassociation", reshape::attr(groups))
        .attr("static_output_shape", mixed::attr(output))
        .result(ty)
        .value()
}

/// Folds a reshape that changes nothing, that has a constant operand, or that undoes another.
pub fn fold(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    let ty = op.result_type(0);
    if op.operand_type(0) == ty {
        return Some(Fold::value(op.operand(0)));
    }
    if let Some(elements) = constants[0].as_ref().and_then(Attr::as_dense) {
        return Some(Fold::constant(Attr::new(AttrKind::Dense(elements.reshape(ty.clone())?))));
    }
    let earlier = op.body.defined_by(op.operand(0), name(ty, !expands(op)))?;
    let is_unambiguous = |sizes: &[i64]| mixed::dynamic_count(sizes) < 2;
    let groups = reshape::groups(op);
    let undoes = is_unambiguous(ty.shape()?)
        || (groups == reshape::groups(earlier)
            && (!expands(op)
                || groups.iter().all(|group| is_unambiguous(&members(sizes(ty), group)))));
    (earlier.operand_type(0) == ty && undoes).then(|| Fold::value(earlier.operand(0)))
}

/// The reshape that gives the operand of `op`, if no layout or unknown rank is in the way.
fn earlier<'a>(op: OpRef<'a>, expands: bool) -> Option<OpRef<'a>> {
    let earlier = op.body.defined_by(op.operand(0), name(op.result_type(0), expands))?;
    let types = [earlier.operand_type(0), op.operand_type(0), op.result_type(0)];
    types.iter().all(|ty| ty.rank().is_some() && layout::is_identity(ty)).then_some(earlier)
}

/// Replaces `op` with one reshape of `source`, which expands if there is an `output` shape.
fn replace(
    rw: &mut Rewriter<'_>,
    op: OpId,
    source: ValueId,
    groups: &Groups,
    output: Option<&[Mixed]>,
) -> bool {
    let ty = rw.op(op).result_type(0).clone();
    let new = match output {
        Some(output) => expand(rw, source, groups, output, ty),
        None => collapse(rw, source, groups, ty),
    };
    rw.replace_op(op, &[new]);
    true
}

/// Merges two expansions, or two collapses.
pub fn merge_alike(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let Some(first) = earlier(view, expands(view)) else { return false };
    let (fine, coarse) = if expands(view) { (view, first) } else { (first, view) };
    let fine = reshape::groups(fine);
    let merge = |group: &Vec<usize>| {
        group.iter().filter_map(|&dim| fine.get(dim)).flatten().copied().collect()
    };
    let groups = reshape::groups(coarse).iter().map(merge).collect();
    let (source, output) = (first.operand(0), expands(view).then(|| output_shape(view)));
    replace(rw, op, source, &groups, output.as_deref())
}

/// Groups the `fine` groups so that they make up the `coarse` ones, if none straddles two.
fn regrouped(fine: &Groups, coarse: &Groups) -> Option<Groups> {
    let mut rest = fine.iter().enumerate();
    let gather = |target: &Vec<usize>| {
        let mut gathered = Vec::new();
        loop {
            let (index, group) = rest.next().filter(|(_, group)| group.last() <= target.last())?;
            gathered.push(index);
            if group.last() == target.last() {
                return Some(gathered);
            }
        }
    };
    coarse.iter().map(gather).collect()
}

pub fn collapse_of_expand(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let Some(first) = earlier(view, true) else { return false };
    let (source, from, to) = (first.operand(0), first.operand_type(0), view.result_type(0));
    let (split, merged) = (reshape::groups(first), reshape::groups(view));
    let groups = if from.rank() > to.rank() {
        regrouped(&split, &merged)
    } else {
        regrouped(&merged, &split)
    };
    let Some(groups) = groups.filter(|_| from != to) else { return false };
    if from.rank() == to.rank() {
        return replace_with_cast(rw, op, source);
    } else if from.rank() > to.rank() {
        return replace(rw, op, source, &groups, None);
    }
    let parts = output_shape(first);
    let output: Vec<Mixed> =
        merged.iter().map(|group| product(rw, &members(&parts, group))).collect();
    replace(rw, op, source, &groups, Some(&output))
}

fn product(rw: &mut Rewriter<'_>, factors: &[Mixed]) -> Mixed {
    let numbers =
        factors.iter().filter(|factor| factor.as_value().is_none()).map(|factor| factor.entry());
    let number = numbers.fold(1, i64::wrapping_mul);
    let mut values = mixed::values(factors);
    if values.is_empty() {
        return Mixed::Static(number);
    } else if number != 1 {
        values.push(Mixed::Static(number).materialize(rw));
    }
    let multiply =
        |lhs, &rhs| rw.create("arith.muli").operands([lhs, rhs]).result(Type::index()).value();
    Mixed::Dynamic(values[1..].iter().fold(values[0], multiply))
}

pub fn expand_of_collapse(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let Some(first) = earlier(view, false) else { return false };
    let (source, from, to) =
        (first.operand(0), sizes(first.operand_type(0)), sizes(view.result_type(0)));
    let (merged, split) = (reshape::groups(first), reshape::groups(view));
    let (groups, output) = match from.len().cmp(&to.len()) {
        std::cmp::Ordering::Equal => return false,
        std::cmp::Ordering::Greater => (direct_groups(from, &merged, to, &split), None),
        std::cmp::Ordering::Less => {
            (direct_groups(to, &split, from, &merged), Some(output_shape(view)))
        }
    };
    groups.is_some_and(|groups| replace(rw, op, source, &groups, output.as_deref()))
}

/// The groups that collapse `long` straight into `short`, given those that collapse each to one shape.
fn direct_groups(
    long: &[i64],
    long_groups: &Groups,
    short: &[i64],
    short_groups: &Groups,
) -> Option<Groups> {
    if long_groups.is_empty() {
        return groups_between(long, short);
    }
    let mut groups = Groups::new();
    for (long_group, short_group) in long_groups.iter().zip(short_groups) {
        let inner = groups_between(&members(long, long_group), &members(short, short_group))?;
        groups.extend(inner.iter().map(|group| members(long_group, group)));
    }
    Some(groups)
}

/// The groups that certainly collapse `long` into `short`, which has as many elements.
fn groups_between(long: &[i64], short: &[i64]) -> Option<Groups> {
    if short.is_empty() {
        return long.iter().all(|&size| size == 1).then(Groups::new);
    }
    // One group takes what the others leave: the dynamic one, or else the last.
    let open = short.iter().position(|&size| size == DYNAMIC).unwrap_or(short.len() - 1);
    let mut dims = 0..long.len();
    let take = |size: i64, dims: &mut dyn Iterator<Item = usize>| {
        let (mut group, mut product) = (Vec::new(), 1);
        while group.is_empty() || product != size {
            group.push(dims.next()?);
            product = Some(shape::multiply(product, long[*group.last()?]))
                .filter(|&product| product > 0)?;
        }
        group.sort_unstable();
        Some(group)
    };
    let mut groups: Groups =
        short[..open].iter().map(|&size| take(size, &mut dims)).collect::<Option<_>>()?;
    let trailing = short[open + 1..].iter().rev().map(|&size| take(size, &mut dims.by_ref().rev()));
    let trailing: Groups = trailing.collect::<Option<_>>()?;
    groups.push(Some(dims.collect::<Vec<_>>()).filter(|rest| !rest.is_empty())?);
    groups.extend(trailing.into_iter().rev());
    (reshape::collapsed_sizes(long, &groups) == short).then_some(groups)
}
