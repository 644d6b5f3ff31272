//! Reassociations: which dimensions of an expanded shape make up each one of a collapsed shape.

use super::{mixed, shape};
use ir::{Attr, Checked, DYNAMIC, OpRef, require};

pub type Groups = Vec<Vec<usize>>;

/// The `reassociation` of `op`. A negative dimension reads as one that is too large.
pub fn groups(op: OpRef<'_>) -> Groups {
    let dim = |dim: &Attr| dim.as_i64().unwrap_or(-1) as usize;
    let group = |group: &Attr| group.as_array().unwrap_or(&[]).iter().map(dim).collect();
    op.attr("reassociation").and_then(Attr::as_array).unwrap_or(&[]).iter().map(group).collect()
}

pub fn attr(groups: &[Vec<usize>]) -> Attr {
    let group =
        |dims: &Vec<usize>| Attr::array(dims.iter().map(|&dim| Attr::i64(dim as i64)).collect());
    Attr::array(groups.iter().map(group).collect())
}

/// The items of one group.
pub fn members<T: Copy>(items: &[T], group: &[usize]) -> Vec<T> {
    group.iter().filter_map(|&dim| items.get(dim).copied()).collect()
}

pub fn collapsed_sizes(expanded: &[i64], groups: &[Vec<usize>]) -> Vec<i64> {
    groups.iter().map(|group| shape::product(&members(expanded, group))).collect()
}

/// Checks the `output_shape` list of an `expand_shape` against its result.
pub(super) fn verify_output_shape(op: OpRef<'_>) -> Checked {
    let (entries, rank) = (op.ints("static_output_shape"), shape::sizes(op.result_type(0)).len());
    require!(
        op,
        entries.len() == rank,
        "expected number of static shape bounds to be equal to the output rank ({rank}) but found {} inputs instead",
        entries.len()
    );
    verify_output_values(op)
}

/// Checks that an `expand_shape` has an operand for each dynamic entry of its `output_shape`.
pub fn verify_output_values(op: OpRef<'_>) -> Checked {
    let wanted = mixed::dynamic_count(op.ints("static_output_shape"));
    let found = op.group("output_shape").len();
    require!(
        op,
        wanted == found,
        "mismatch in dynamic dims in output_shape and static_output_shape: static_output_shape has {wanted} dynamic dims while output_shape has {found} values"
    );
    Ok(())
}

/// Checks that the groups of a memref reshape turn `expanded` into `collapsed`.
pub(super) fn verify_groups(
    op: OpRef<'_>,
    groups: &Groups,
    collapsed: &[i64],
    expanded: &[i64],
) -> Checked {
    require!(
        op,
        groups.len() == collapsed.len(),
        "invalid number of reassociation groups: found {}, expected {}",
        groups.len(),
        collapsed.len()
    );
    let mut next = 0;
    for (index, (group, &size)) in groups.iter().zip(collapsed).enumerate() {
        for &dim in group {
            require!(op, dim == next, "reassociation indices must be contiguous");
            require!(op, dim < expanded.len(), "reassociation index {dim} is out of bounds");
            next += 1;
        }
        let sizes = members(expanded, group);
        require!(
            op,
            (size == DYNAMIC) == sizes.contains(&DYNAMIC),
            "collapsed dim ({index}) must be dynamic if and only if reassociation group is dynamic"
        );
        let product = shape::product(&sizes);
        require!(
            op,
            size == product,
            "collapsed dim size ({size}) must equal reassociation group size ({product})"
        );
    }
    if collapsed.is_empty() {
        let are_ones = expanded.iter().all(|&size| size == 1);
        require!(op, are_ones, "rank 0 memrefs can only be extended/collapsed with/from ones");
        return Ok(());
    }
    require!(
        op,
        next == expanded.len(),
        "expanded rank ({}) inconsistent with number of reassociation indices ({next})",
        expanded.len()
    );
    Ok(())
}

/// Checks that the shape operand of a `reshape` to a ranked `kind` has one entry for each dimension.
pub fn verify_shape_length(op: OpRef<'_>, rank: usize, kind: &str) -> Checked {
    let length = shape::sizes(op.operand_type(1))[0];
    require!(
        op,
        length != DYNAMIC,
        "cannot use shape operand with dynamic length to reshape to statically-ranked {kind} type"
    );
    require!(
        op,
        length == rank as i64,
        "length of shape operand differs from the result's {kind} rank"
    );
    Ok(())
}
