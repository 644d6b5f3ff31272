//! Folds.

use super::view::map_attr;
use super::{Applied, For, Parallel, condition};
use crate::memref::{fold_operand_casts, skip_casts};
use crate::ub;
use ir::affine::{AffineExpr, AffineKind, AffineMap, AffineOp};
use ir::spec::OPERAND_SEGMENTS;
use ir::{Attr, Body, Fold, Hooks, OpRef, Trait, ValueId};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("apply").fold(apply);
    hooks.op("Extreme").fold(extreme);
    hooks.op("for").fold(counted_loop);
    hooks.op("if").fold(conditional);
    hooks.op("parallel").fold(parallel);
    hooks.op("load").fold(|op, _| skip_casts(op, |_, _| true).or_else(|| constant_element(op)));
    hooks.op("store").fold(|op, _| skip_casts(op, |operand, _| operand > 0));
    for name in ["prefetch", "dma_start", "dma_wait"] {
        hooks.op(name).fold(fold_operand_casts);
    }
}

/// The map with each result that the constants decide replaced by its value.
fn partly_evaluated(map: &AffineMap, constants: &[Option<Attr>]) -> AffineMap {
    let input =
        |id: ir::affine::AffineId| constants.get(id.operand_index(map.dims))?.as_ref()?.as_i64();
    let evaluated =
        |expr: &AffineExpr| expr.evaluate_with(&input).map_or_else(|| expr.clone(), Into::into);
    map.with_results(map.results.iter().map(evaluated))
}

fn apply(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    let applied = Applied::of(op);
    let expr = applied.map.results.first()?;
    if let Some(operand) = applied.operand_for(expr) {
        return Some(Fold::value(operand));
    }
    let value = |expr: &AffineExpr| {
        expr.evaluate_with(&|id| {
            constants.get(id.operand_index(applied.map.dims))?.as_ref()?.as_i64()
        })
    };
    if let Some(value) = value(expr) {
        return Some(Fold::constant(Attr::index(value)));
    }
    let mut is_undefined = false;
    expr.walk(&mut |part| {
        is_undefined |= match part.kind() {
            AffineKind::Binary(AffineOp::Add | AffineOp::Mul, ..) => false,
            AffineKind::Binary(op, lhs, rhs) => {
                value(rhs).is_some_and(|by| op.apply(0, by).is_none()) && value(lhs).is_some()
            }
            _ => false,
        }
    });
    is_undefined.then(|| Fold::constant(ub::poison()))
}

fn extreme(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    let map = partly_evaluated(map_attr(op, "map"), constants);
    if map == AffineMap::symbol_identity() {
        return Some(Fold::value(op.operand(0)));
    }
    let Some(values) = map.as_constants() else {
        return Some(Fold::in_place(
            op.operands(),
            op.attrs().clone().with("map", Attr::affine_map(map)),
        ));
    };
    let value =
        if op.is("affine.min") { values.into_iter().min() } else { values.into_iter().max() };
    Some(Fold::constant(Attr::index(value?)))
}

fn canonical_bound(body: &Body, bound: Applied, is_lower: bool) -> Applied {
    if bound.operands.is_empty() && bound.map.as_single_constant().is_some() {
        return bound;
    }
    let constants: Vec<Option<Attr>> =
        bound.operands.iter().map(|&value| body.constant(value)).collect();
    let values = partly_evaluated(&bound.map, &constants).as_constants().into_iter().flatten();
    if let Some(value) = if is_lower { values.max() } else { values.min() } {
        return Applied::new(AffineMap::constant(value), &[]);
    }
    let composed = |bound: &Applied| bound.composed(body).canonical(body);
    let new = match is_lower {
        true => composed(&bound).without_dominated(body, true),
        false => composed(&bound.without_dominated(body, false)),
    };
    let new = new.deduplicated();
    if new.map == bound.map || !new.is_well_formed() { bound } else { new }
}

fn counted_loop(op: OpRef<'_>, _: &[Option<Attr>]) -> Option<Fold> {
    let counter = For(op);
    let lower = canonical_bound(op.body, counter.lower(), true);
    let upper = canonical_bound(op.body, counter.upper(), false);
    if lower.map == *counter.lower_map() && upper.map == *counter.upper_map() {
        return final_values(counter).map(|values| Fold::values(&values));
    }
    let groups = [&lower.operands[..], &upper.operands, counter.inits()];
    let attrs = (op.attrs().clone())
        .with(OPERAND_SEGMENTS, Attr::i32_array(&groups.map(|group| group.len() as i32)))
        .with("lowerBoundMap", Attr::affine_map(lower.map.clone()))
        .with("upperBoundMap", Attr::affine_map(upper.map.clone()));
    Some(Fold::in_place(groups.concat(), attrs))
}

/// The results of a loop that never runs, or whose body only passes values on.
fn final_values(counter: For<'_>) -> Option<Vec<ValueId>> {
    let (body, trips) = (counter.0.body, counter.literal_trip_count());
    if trips == Some(0) {
        return Some(counter.inits().to_vec());
    }
    if body.first_op(counter.block()) != body.last_op(counter.block()) || counter.step() < 1 {
        return None;
    }
    let result = |(at, &value): (usize, &ValueId)| match body.def(value) {
        ir::Def::Argument(block, position) if block == counter.block() => {
            let from = (position as usize).checked_sub(1)?;
            (from == at || trips == Some(1)).then(|| counter.inits()[from])
        }
        _ => trips.map(|_| value),
    };
    counter.yielded().iter().enumerate().map(result).collect()
}

fn conditional(op: OpRef<'_>, _: &[Option<Attr>]) -> Option<Fold> {
    let set = condition(op)?;
    let mut sides = Applied::new(set.to_map(), op.operands());
    if op.operands().iter().any(|&operand| op.body.defined_by(operand, "affine.apply").is_some()) {
        sides = sides.composed(op.body);
    }
    let sides = Some(sides.canonical(op.body)).filter(Applied::is_well_formed)?;
    let attrs = op.attrs().clone().with("condition", Attr::integer_set(set.with_map(&sides.map)));
    Some(Fold::in_place(&sides.operands[..], attrs))
}

fn parallel(op: OpRef<'_>, _: &[Option<Attr>]) -> Option<Fold> {
    let [lower, upper] = Parallel(op).bounds().map(|bounds| bounds.composed(op.body));
    let attrs = (op.attrs().clone())
        .with("lowerBoundsMap", Attr::affine_map(lower.map))
        .with("upperBoundsMap", Attr::affine_map(upper.map));
    Some(Fold::in_place([lower.operands, upper.operands].concat(), attrs))
}

/// A load from a constant global that lies in the same body.
fn constant_element(op: OpRef<'_>) -> Option<Fold> {
    let body = op.body;
    let name =
        body.defined_by(op.operand(0), "memref.get_global")?.attr("name")?.as_flat_symbol()?;
    let table = op.ancestors().find(|op| op.has(Trait::SymbolTable))?;
    let global = body.symbol_in(table.id, name)?;
    let elements = global.attr("constant").and(global.attr("initial_value"))?;
    if let Some(splat) = elements.splat_value() {
        return Some(Fold::constant(splat));
    }
    let (elements, indices) = (elements.as_dense()?, map_attr(op, "map").as_constants()?);
    let position =
        indices.iter().zip(elements.ty().shape()?).try_fold(0, |position, (index, &size)| {
            (0..size).contains(index).then(|| position * size + index)
        })?;
    elements.get(position as usize).map(Fold::constant)
}
