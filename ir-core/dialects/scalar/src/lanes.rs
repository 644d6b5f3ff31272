//! Elementwise ops. One function says what an op does to one lane, and serves folds and runs alike.

use crate::ub;
use ir::attr::{AttrKind, Dense};
use ir::interpret::{Eval, Flow, Machine, Run, Value};
use ir::rewrite::Folded;
use ir::spec::Hooks;
use ir::{ApFloat, ApInt, Attr, Fold, OpRef, Type, ValueId};
use smallvec::SmallVec;

/// Computes one lane of the result with the given number. It sees no poison, and ignores flags.
pub(crate) type Kernel = fn(OpRef<'_>, usize, &[Value]) -> Run<Value>;

#[derive(Clone, Copy)]
struct Lane(Kernel);

/// Whether an op's flags promise something that these operands of one lane break.
#[derive(Clone, Copy)]
pub(crate) struct BreaksFlags(pub(crate) fn(OpRef<'_>, &[Value]) -> Run<bool>);

/// Gives each op its meaning, and a fold for constant operands that a later binding may replace.
pub(crate) fn bind(hooks: &mut Hooks, kernels: &[(&str, Kernel)]) {
    bind_runs(hooks, kernels);
    for (name, _) in kernels {
        hooks.op(name).fold(fold_constants);
    }
}

/// Gives each op its meaning, and no fold.
pub(crate) fn bind_runs(hooks: &mut Hooks, kernels: &[(&str, Kernel)]) {
    for &(name, kernel) in kernels {
        hooks.op(name).interface(Lane(kernel)).interface(Eval(eval));
    }
}

pub(crate) fn int(value: ApInt) -> Run<Value> {
    Ok(Value::Int(value))
}

pub(crate) fn float(value: ApFloat) -> Run<Value> {
    Ok(Value::Float(value))
}

fn eval<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let Some(&Lane(kernel)) = op.interface() else { return Ok(Flow::Next) };
    let fast_math = crate::arith::FastMath::of(op);
    let is_open = fast_math.allows_other_results() && machine.leaves_choices_open();
    let breaks_flags = op.interface::<BreaksFlags>();
    machine.lanewise(op, |result, operands| {
        if op.spec.hooks.speculatable.is_some() {
            // Only divisions have this hook. Poison might be the value that makes one trap.
            let divisor = operands[1].int()?;
            if operands[0].is_poison() {
                let worst = Value::Int(ApInt::signed_min(divisor.width()));
                kernel(op, result, &[worst, operands[1].clone()])?;
            }
        }
        if is_open || operands.iter().any(Value::is_poison) {
            return Ok(Value::Poison);
        }
        let value = kernel(op, result, operands)?;
        let is_poison = operands.iter().chain([&value]).any(|value| fast_math.excludes(value))
            || breaks_flags.map_or(Ok(false), |test| test.0(op, operands))?;
        Ok(if is_poison { Value::Poison } else { value })
    })
}

/// Folds an op whose operands are all constant, unless some lane has no defined result.
pub(crate) fn fold_constants(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    fold_lanes(op, constants, |_, _| true)
}

/// As [`fold_constants`], for the ops that `mlir-opt` does not fold on poison.
pub(crate) fn fold_numbers(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    constants
        .iter()
        .flatten()
        .all(|attr| !ub::is_poison(attr))
        .then(|| fold_constants(op, constants))?
}

/// As [`fold_constants`], if `allowed` holds for the operands and the result of every lane.
pub(crate) fn fold_lanes(
    op: OpRef<'_>,
    constants: &[Option<Attr>],
    allowed: impl Fn(&[Value], &Value) -> bool,
) -> Option<Fold> {
    if let Some(poison) = constants.iter().flatten().find(|attr| ub::is_poison(attr)) {
        return Some(Fold::several(op.results().iter().map(|_| Folded::Constant(poison.clone()))));
    }
    let Lane(kernel) = op.interface()?;
    let operands: SmallVec<[&Attr; 3]> =
        constants.iter().map(Option::as_ref).collect::<Option<_>>()?;
    let result = |number: usize| {
        map_lanes(&operands, op.result_type(number), |lane| {
            kernel(op, number, lane).ok().filter(|value| allowed(lane, value))
        })
    };
    (0..op.results().len())
        .map(|number| result(number).map(Folded::Constant))
        .collect::<Option<_>>()
        .map(Fold::Results)
}

/// A constant of type `ty` with `compute` of the operands in each lane.
pub(crate) fn map_lanes(
    operands: &[&Attr],
    ty: &Type,
    compute: impl Fn(&[Value]) -> Option<Value>,
) -> Option<Attr> {
    if ty.element_or_self().storage_width()? > ir::limits::INTEGER_BITS {
        return None;
    }
    let operands: SmallVec<[Attr; 3]> =
        operands.iter().map(|&attr| attr.densified().unwrap_or_else(|| attr.clone())).collect();
    let lane = |index: usize| {
        let element = |attr: &Attr| match attr.as_dense() {
            Some(dense) => Some(Value::from_bits(dense.number(index)?, dense.element_type())),
            None => Some(Value::from_bits(attr.to_bits()?, attr.ty()?)),
        };
        compute(&operands.iter().map(element).collect::<Option<SmallVec<[Value; 3]>>>()?)?.to_bits()
    };
    if !ty.is_shaped() {
        return Some(Attr::from_bits(lane(0)?, ty));
    }
    let varying =
        operands.iter().filter_map(|attr| attr.as_dense()).find(|dense| !dense.is_splat());
    let (count, width) = (varying.map_or(1, Dense::len), ty.element()?.storage_width()?);
    if count.saturating_mul(width as usize / 8) > ir::limits::CONSTANT_BYTES {
        return None;
    }
    let mut bytes = Vec::new();
    for index in 0..count {
        lane(index)?.append_le_bytes(&mut bytes);
    }
    Some(Attr::new(AttrKind::Dense(Dense::from_bytes(ty.clone(), bytes)?)))
}

/// The integer that a constant has in every lane.
pub(crate) fn uniform_int(constant: &Option<Attr>) -> Option<ApInt> {
    constant.as_ref()?.splat_value()?.as_int().cloned()
}

/// The float that a constant has in every lane.
pub(crate) fn uniform_float(constant: &Option<Attr>) -> Option<ApFloat> {
    constant.as_ref()?.splat_value()?.as_float().copied()
}

pub(crate) fn is_int(constant: &Option<Attr>, test: fn(&ApInt) -> bool) -> bool {
    uniform_int(constant).is_some_and(|value| test(&value))
}

/// The operands of the binary op `name`, if that defines `value`.
pub(crate) fn operands_of(op: OpRef<'_>, value: ValueId, name: &str) -> Option<(ValueId, ValueId)> {
    op.body.defined_by(value, name).map(|inner| (inner.operand(0), inner.operand(1)))
}

/// The first result of `op` for these scalars, if it is defined.
pub(crate) fn compute(op: OpRef<'_>, operands: &[Value]) -> Option<Value> {
    op.interface::<Lane>()?.0(op, 0, operands).ok()
}
