//! Making the `arith` ops that other dialects and passes need.

use super::Predicate;
use crate::ub;
use ir::{ApFloat, ApInt, Attr, OpId, Rewriter, Type, ValueId};

/// The `arith.constant` or `ub.poison` for a folded value, if there is one. It suits any dialect.
pub fn materialize(rw: &mut Rewriter<'_>, value: &Attr, ty: &Type) -> Option<OpId> {
    if ub::is_poison(value) {
        return ub::materialize(rw, value, ty);
    }
    let element = ty.element_or_self();
    let is_number = value.as_int().is_some() || value.as_float().is_some() || value.is_elements();
    (is_number && value.ty() == Some(ty) && (element.is_signless() || !element.is_integer()))
        .then(|| rw.create("arith.constant").attr("value", value.clone()).result(ty).build())
}

/// An `arith.constant` of a typed attribute.
pub fn constant(rw: &mut Rewriter<'_>, value: Attr) -> ValueId {
    let ty = value.ty().cloned().unwrap_or_else(Type::none);
    rw.create("arith.constant").attr("value", value).result(ty).value()
}

pub fn constant_index(rw: &mut Rewriter<'_>, value: i64) -> ValueId {
    constant(rw, Attr::index(value))
}

pub fn constant_bool(rw: &mut Rewriter<'_>, value: bool) -> ValueId {
    constant(rw, Attr::bool(value))
}

/// An integer constant; a splat if `ty` has a static shape.
pub fn constant_int(rw: &mut Rewriter<'_>, value: i64, ty: &Type) -> ValueId {
    let scalar = Attr::int(value, ty.element_or_self().clone());
    constant(rw, Attr::splat(ty, scalar.clone()).unwrap_or(scalar))
}

pub fn cmpi(rw: &mut Rewriter<'_>, predicate: Predicate, lhs: ValueId, rhs: ValueId) -> ValueId {
    let ty = super::syntax::bool_like(rw.ty(lhs));
    rw.create("arith.cmpi")
        .attr("predicate", predicate.attr())
        .operands([lhs, rhs])
        .result(ty)
        .value()
}

/// The op that combines two values for a case of `AtomicRMWKind`, such as `arith.maxsi` for `maxs`.
pub fn reduction_op(kind: &str) -> Option<String> {
    match kind {
        "assign" => None,
        "maxs" | "maxu" | "mins" | "minu" => Some(format!("arith.{kind}i")),
        _ => Some(format!("arith.{kind}")),
    }
}

/// The scalar that leaves any other unchanged under a case of `AtomicRMWKind`.
pub fn reduction_identity(kind: &str, ty: &Type) -> Option<Attr> {
    if let Some(format) = ty.as_float() {
        return Some(Attr::ap_float(match kind {
            "addf" => ApFloat::zero(format),
            "mulf" => ApFloat::one(format),
            "maximumf" => -ApFloat::infinity(format),
            "minimumf" => ApFloat::infinity(format),
            "maxnumf" => -ApFloat::nan(format),
            "minnumf" => ApFloat::nan(format),
            _ => return None,
        }));
    }
    let width = ty.storage_width()?;
    let value = match kind {
        "addi" | "ori" | "xori" | "maxu" => ApInt::zero(width),
        "muli" => ApInt::one(width),
        "andi" | "minu" => ApInt::all_ones(width),
        "maxs" => ApInt::signed_min(width),
        "mins" => ApInt::signed_max(width),
        _ => return None,
    };
    Some(Attr::ap_int(value, ty.clone()))
}

pub(crate) fn select(
    rw: &mut Rewriter<'_>,
    condition: ValueId,
    chosen: ValueId,
    other: ValueId,
) -> ValueId {
    let ty = rw.ty(chosen).clone();
    rw.create("arith.select").operands([condition, chosen, other]).result(ty).value()
}

/// The opposite of a scalar condition.
pub(crate) fn not(rw: &mut Rewriter<'_>, condition: ValueId) -> ValueId {
    let all_set = constant_bool(rw, true);
    rw.create("arith.xori").operands([condition, all_set]).result(Type::i1()).value()
}
