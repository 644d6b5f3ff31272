//! Folds and patterns. One that rounding could notice needs `fastmath` flags that allow it.

use crate::arith::FastMath;
use crate::lanes::operands_of;
use ir::spec::Hooks;
use ir::{ApFloat, Attr, Fold, OpId, OpRef, Rewriter, ValueId};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("constant").fold(|op, _| op.attr("value").cloned().map(Fold::constant));
    hooks.op("create").fold(fold_create);
    hooks
        .op("re")
        .fold(|op, constants| fold_part(op, constants, 0))
        .pattern(|rw, op| part_of_negation(rw, op, 0));
    hooks
        .op("im")
        .fold(|op, constants| fold_part(op, constants, 1))
        .pattern(|rw, op| part_of_negation(rw, op, 1));
    hooks.op("neg").fold(|op, _| undo(op, "complex.neg"));
    hooks.op("conj").fold(|op, _| undo(op, "complex.conj"));
    hooks.op("exp").fold(|op, _| undo(op, "complex.log").filter(|_| is_relaxed(op)));
    hooks.op("log").fold(|op, _| undo(op, "complex.exp").filter(|_| is_relaxed(op)));
    hooks.op("add").fold(fold_add);
    hooks.op("sub").fold(fold_sub);
    hooks.op("mul").fold(fold_by_one);
    hooks.op("div").fold(fold_by_one);
    hooks
        .op("bitcast")
        .fold(|op, _| (op.operand_type(0) == op.result_type(0)).then(|| Fold::value(op.operand(0))))
        .pattern(merge_bitcasts);
}

fn is_relaxed(op: OpRef<'_>) -> bool {
    FastMath::of(op).has(FastMath::REASSOCIATE)
}

fn undo(op: OpRef<'_>, inverse: &str) -> Option<Fold> {
    op.body.defined_by(op.operand(0), inverse).map(|inner| Fold::value(inner.operand(0)))
}

fn parts(constant: &Option<Attr>) -> Option<[ApFloat; 2]> {
    let [real, imaginary] = constant.as_ref()?.as_array()? else { return None };
    Some([*real.as_float()?, *imaginary.as_float()?])
}

fn fold_create(op: OpRef<'_>, _: &[Option<Attr>]) -> Option<Fold> {
    let whole = |part, name| op.body.defined_by(op.operand(part), name).map(|it| it.operand(0));
    whole(0, "complex.re").filter(|&number| whole(1, "complex.im") == Some(number)).map(Fold::value)
}

fn fold_part(op: OpRef<'_>, constants: &[Option<Attr>], part: usize) -> Option<Fold> {
    match parts(&constants[0]) {
        Some(parts) => Some(Fold::constant(Attr::ap_float(parts[part]))),
        None => {
            Some(Fold::value(op.body.defined_by(op.operand(0), "complex.create")?.operand(part)))
        }
    }
}

/// The `a` of `(a inverse b) op b`.
fn cancel(op: OpRef<'_>, inverse: &str, inner: ValueId, again: ValueId) -> Option<Fold> {
    let (first, second) = operands_of(op, inner, inverse).filter(|_| is_relaxed(op))?;
    (second == again).then(|| Fold::value(first))
}

/// Whether the constant is a zero that leaves even a zero of either sign unchanged.
fn is_neutral_zero(op: OpRef<'_>, constant: &Option<Attr>, exact: fn(ApFloat) -> bool) -> bool {
    let test =
        if FastMath::of(op).has(FastMath::NO_SIGNED_ZEROS) { ApFloat::is_zero } else { exact };
    parts(constant).is_some_and(|parts| parts.into_iter().all(test))
}

fn fold_add(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    let (lhs, rhs) = (op.operand(0), op.operand(1));
    cancel(op, "complex.sub", lhs, rhs).or_else(|| cancel(op, "complex.sub", rhs, lhs)).or_else(
        || is_neutral_zero(op, &constants[1], ApFloat::is_neg_zero).then(|| Fold::value(lhs)),
    )
}

fn fold_sub(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    cancel(op, "complex.add", op.operand(0), op.operand(1)).or_else(|| {
        is_neutral_zero(op, &constants[1], ApFloat::is_pos_zero).then(|| Fold::value(op.operand(0)))
    })
}

/// Multiplying by one mixes in `0 * part`, which matters for infinities, NaNs and signed zeros.
fn fold_by_one(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    let [real, imaginary] = parts(&constants[1])?;
    let is_allowed = FastMath::of(op).has(FastMath::NO_NANS | FastMath::NO_SIGNED_ZEROS);
    (is_allowed && real.is_one() && imaginary.is_zero()).then(|| Fold::value(op.operand(0)))
}

/// `re(neg(create(a, b)))` becomes `negf(a)`.
fn part_of_negation(rw: &mut Rewriter<'_>, op: OpId, part: usize) -> bool {
    let negation = rw.defined_by(rw.op(op).operand(0), "complex.neg");
    let Some(create) = negation.and_then(|it| rw.defined_by(it.operand(0), "complex.create"))
    else {
        return false;
    };
    let (value, ty) = (create.operand(part), create.operand_type(part).clone());
    rw.create("arith.negf").operand(value).result(ty).replace(op);
    true
}

/// Two bitcasts become one.
fn merge_bitcasts(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let inner = rw
        .defining_op(rw.op(op).operand(0))
        .filter(|it| it.is("complex.bitcast") || it.is("arith.bitcast"));
    let Some(value) = inner.map(|it| it.operand(0)) else { return false };
    let (from, to) = (rw.ty(value), rw.op(op).result_type(0).clone());
    let name = match [from, &to].map(|ty| ty.as_complex().is_some()) {
        [false, false] if [from, &to].iter().all(|ty| ty.is_signless() || ty.is_float()) => {
            "arith.bitcast"
        }
        [from_complex, to_complex] if from_complex != to_complex || *from == to => {
            "complex.bitcast"
        }
        _ => return false,
    };
    rw.create(name).operand(value).result(to).replace(op);
    true
}
