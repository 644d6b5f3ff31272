//! `affine-simplify-structures`: simplifies the maps and sets in attributes, and then the ops that hold them.

use crate::constraints::{Linear, System, Work};
use ir::affine::{AffineConstraint, AffineExpr, IntegerSet};
use ir::pass::{PassContext, PassInfo, PassResult};
use ir::rewrite::{Greedy, Patterns};
use ir::{Attr, FxHashMap, Name};
use num_integer::Integer;

pub(crate) fn info() -> PassInfo {
    let summary =
        "Simplifies affine maps and integer sets, and the loops and conditions that use them.";
    PassInfo::new("affine-simplify-structures", summary, run).on("func.func")
}

const STRUCTURES: [&str; 3] = ["affine.apply", "affine.for", "affine.if"];

fn run(cx: &mut PassContext<'_>) -> PassResult {
    let (mut known, mut structures) = (FxHashMap::default(), Vec::new());
    for op in cx.rw.post_order(cx.root) {
        cx.charge(1)?;
        let mut changes: Vec<(Name, Attr)> = Vec::new();
        for (name, old) in cx.rw.op(op).attrs().iter() {
            if old.as_affine_map().is_some() || old.as_integer_set().is_some() {
                let new = known.entry(old.clone()).or_insert_with(|| simplified(old));
                changes.extend((new != old).then(|| (name.clone(), new.clone())));
            }
        }
        changes.into_iter().for_each(|(name, new)| cx.rw.set_attr(op, &name, new));
        structures.extend(STRUCTURES.contains(&cx.rw.op(op).name()).then_some(op));
    }
    if cx.rw.has_long_chain(cx.root, |op| op.is("affine.apply")) {
        structures.reverse();
    }
    Greedy::new(Patterns::CanonicalOf(&STRUCTURES)).run_on_ops(
        &mut cx.rw,
        &structures,
        &mut cx.budget,
    )?;
    Ok(())
}

fn simplified(attr: &Attr) -> Attr {
    match (attr.as_affine_map(), attr.as_integer_set()) {
        (Some(map), _) => Attr::affine_map(map.simplified()),
        (_, Some(set)) => Attr::integer_set(simplified_set(set)),
        _ => attr.clone(),
    }
}

fn is_empty(set: &IntegerSet) -> bool {
    let mut system = System::default();
    let inputs: Vec<Linear> = (0..set.inputs()).map(|_| system.fresh().into()).collect();
    for constraint in &set.constraints {
        let side = system.linearize(&constraint.expr, set.dims, &inputs);
        match constraint.is_equality {
            true => system.require_equal(&side, &0.into()),
            false => system.require_at_most(&0.into(), &side),
        }
    }
    system.is_empty(&mut Work::for_one_query())
}

/// The coefficients and constant of a plain sum, divided by the coefficients' common factor.
fn reduced(set: &IntegerSet, constraint: &AffineConstraint) -> Option<(Vec<i64>, i64)> {
    let mut coefficients =
        constraint.expr.simplified(set.dims, set.symbols).coefficients(set.dims, set.symbols)?;
    let constant = coefficients.pop()?;
    let common = coefficients.iter().fold(0_u64, |common, value| common.gcd(&value.unsigned_abs()));
    let common = i64::try_from(common.max(1))
        .ok()
        .filter(|common| !constraint.is_equality || constant % common == 0)?;
    Some((
        coefficients.into_iter().map(|value| value / common).collect(),
        constant.div_euclid(common),
    ))
}

/// Equalities come first. Of parallel inequalities only the tightest stays.
fn simplified_set(set: &IntegerSet) -> IntegerSet {
    if is_empty(set) {
        return IntegerSet::empty(set.dims, set.symbols);
    }
    let rows: Vec<_> = set.constraints.iter().map(|constraint| reduced(set, constraint)).collect();
    let mut tightest: FxHashMap<&[i64], (i64, usize)> = FxHashMap::default();
    for (at, row) in rows.iter().enumerate().filter(|&(at, _)| !set.constraints[at].is_equality) {
        if let Some((coefficients, constant)) = row {
            let entry = tightest.entry(coefficients).or_insert((*constant, at));
            *entry = (*constant, at).min(*entry);
        }
    }
    let inputs =
        || (0..set.dims).map(AffineExpr::dim).chain((0..set.symbols).map(AffineExpr::symbol));
    let mut constraints = Vec::new();
    for (at, (old, row)) in set.constraints.iter().zip(&rows).enumerate() {
        let expr = match row {
            None => old.expr.simplified(set.dims, set.symbols),
            Some((coefficients, _)) if !old.is_equality && tightest[&coefficients[..]].1 != at => {
                continue;
            }
            Some((coefficients, constant)) => {
                let terms = inputs().zip(coefficients).map(|(input, &factor)| input * factor);
                terms.fold(AffineExpr::constant(0), |sum, term| sum + term) + *constant
            }
        };
        if !expr.as_constant().is_some_and(|value| old.holds_for(value)) {
            constraints.push(AffineConstraint { expr, is_equality: old.is_equality });
        }
    }
    constraints.sort_by_key(|constraint| !constraint.is_equality);
    if constraints.is_empty() {
        IntegerSet::universe(set.dims, set.symbols)
    } else {
        IntegerSet { constraints, ..*set }
    }
}
