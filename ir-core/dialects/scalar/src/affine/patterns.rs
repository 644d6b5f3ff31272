//! Canonicalization patterns of the ops that hold a map or a set.

use super::applied::Inputs;
use super::view::map_attr;
use super::{Applied, condition};
use ir::{Attr, Hooks, OpId, Rewriter};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("apply").pattern(|rw, op| simplify_map(rw, op, 0));
    hooks.op("Read").pattern(|rw, op| simplify_map(rw, op, 1));
    hooks.op("prefetch").pattern(|rw, op| simplify_map(rw, op, 1));
    hooks.op("Write").pattern(|rw, op| simplify_map(rw, op, 2));
    hooks
        .op("Extreme")
        .pattern(single_result_is_apply)
        .pattern(|rw, op| replace_map(rw, op, 0, Applied::of(rw.op(op)).deduplicated()))
        .pattern(merge_nested)
        .pattern(|rw, op| simplify_map(rw, op, 0))
        .pattern(sort_results);
    hooks.op("if").pattern(drop_empty_else).pattern(take_known_branch);
}

/// Remakes the op if `new` differs from its map, whose operands start at number `first`.
fn replace_map(rw: &mut Rewriter<'_>, op: OpId, first: usize, new: Applied) -> bool {
    let old = rw.op(op);
    if (new.map == *map_attr(old, "map") && new.operands[..] == old.operands()[first..])
        || !new.is_well_formed()
    {
        return false;
    }
    let mut state = old.state();
    state.attrs.retain(|name, _| old.spec.is_inherent(name));
    state.attrs.set("map", Attr::affine_map(new.map));
    state.operands.truncate(first);
    state.operands.extend(new.operands);
    let remade = rw.insert(state);
    rw.replace_with_op(op, remade);
    true
}

fn simplify_map(rw: &mut Rewriter<'_>, op: OpId, first: usize) -> bool {
    let (map, operands) = (map_attr(rw.op(op), "map"), &rw.op(op).operands()[first..]);
    if operands.is_empty() && map.results.iter().all(|expr| expr.depth() == 1) {
        return false;
    }
    let new = Applied::new(map.clone(), operands).composed(rw).canonical(rw).narrowed(rw);
    // In unreachable code an op may use its own result.
    !rw.op(op).results().iter().any(|result| new.operands.contains(result))
        && replace_map(rw, op, first, new)
}

fn single_result_is_apply(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let mut applied = Applied::of(rw.op(op));
    if applied.map.results.len() != 1 {
        return false;
    }
    // Unlike this op, `affine.apply` refuses a dimension in the place of a symbol.
    let symbols = &applied.operands[applied.map.dims as usize..];
    if symbols.iter().any(|&symbol| super::role(rw, symbol) == super::Role::Dimension) {
        applied = applied.canonical(rw);
    }
    if !applied.is_well_formed() {
        return false;
    }
    let value = applied.build(rw, "affine.apply");
    rw.replace_op(op, &[value]);
    true
}

/// The results that one `affine.min` or `affine.max` may grow to, and that are put in order.
const MAX_RESULTS: usize = 256;

/// `min(a, min(b, c))` is `min(a, b, c)`.
fn merge_nested(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let outer = Applied::of(rw.op(op));
    let source = |expr| {
        rw.defined_by(outer.operand_for(expr)?, rw.op(op).name()).filter(|inner| inner.id != op)
    };
    let mut inputs = Inputs::default();
    inputs.append(&outer);
    let mut results: Vec<_> =
        outer.map.results.iter().filter(|expr| source(expr).is_none()).cloned().collect();
    for inner in outer.map.results.iter().filter_map(source) {
        results.extend(inputs.append(&Applied::of(inner)));
    }
    results.len() <= MAX_RESULTS && replace_map(rw, op, 0, inputs.finish(results))
}

fn sort_results(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let applied = Applied::of(rw.op(op));
    let map = &applied.map;
    // Each key is as long as the list of operands.
    if map.results.len() > MAX_RESULTS {
        return false;
    }
    let keyed = map
        .results
        .iter()
        .map(|expr| Some((expr.coefficients(map.dims, map.symbols)?, expr.clone())));
    let Some(mut keyed) = keyed.collect::<Option<Vec<_>>>() else { return false };
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    replace_map(rw, op, 0, applied.with_results(keyed.into_iter().map(|(_, expr)| expr)))
}

fn drop_empty_else(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let is_idle =
        |&block: &_| rw.first_op(block) == rw.last_op(block) && rw.op(op).results().is_empty();
    let Some(block) = rw.op(op).entry_block(1).filter(is_idle) else { return false };
    rw.erase_block(block);
    rw.touch(op);
    true
}

/// Only the canonical sets `0 == 0` and `1 == 0` count, as in MLIR.
fn take_known_branch(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let region = match condition(rw.op(op)).map(|set| set.constraints.as_slice()) {
        Some([only]) if only.is_equality => only.expr.as_constant(),
        _ => None,
    };
    let Some(region @ (0 | 1)) = region else { return false };
    match rw.op(op).entry_block(region as usize) {
        Some(block) => rw.replace_with_block(op, block, &[]),
        None => rw.erase_op(op),
    }
    true
}
