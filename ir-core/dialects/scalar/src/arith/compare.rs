//! Comparisons: their predicates, folds and patterns.

use super::build::{cmpi, constant, constant_bool};
use crate::lanes::{fold_numbers, is_int};
use ir::num::Round;
use ir::spec::Hooks;
use ir::{ApFloat, ApInt, Attr, Fold, OpId, OpRef, Rewriter};
use std::cmp::Ordering;

/// How `arith.cmpi` and `index.cmp` compare.
#[derive(Clone, Copy, Debug, PartialEq, std::cmp::Eq)]
pub enum Predicate {
    Eq,
    Ne,
    Slt,
    Sle,
    Sgt,
    Sge,
    Ult,
    Ule,
    Ugt,
    Uge,
}

use Predicate::*;

impl Predicate {
    const ALL: [Predicate; 10] = [Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge];

    /// The predicate of a verified `arith.cmpi` or `index.cmp`.
    pub fn of(op: OpRef<'_>) -> Predicate {
        let number = op.enum_value("predicate").or_else(|| op.enum_value("pred")).unwrap_or(0);
        Predicate::ALL.get(number as usize).copied().unwrap_or(Eq)
    }

    /// The `predicate` attribute of `arith.cmpi`.
    pub fn attr(self) -> Attr {
        Attr::i64(self as i64)
    }

    /// The predicate that holds exactly when this one does not.
    pub(crate) fn inverted(self) -> Predicate {
        [Ne, Eq, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult][self as usize]
    }

    /// The predicate for the same test with the operands exchanged.
    pub fn swapped(self) -> Predicate {
        [Eq, Ne, Sgt, Sge, Slt, Sle, Ugt, Uge, Ult, Ule][self as usize]
    }

    pub(crate) fn is_signed(self) -> bool {
        matches!(self, Slt | Sle | Sgt | Sge)
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Eq | Ne)
    }

    pub fn accepts(self, order: Ordering) -> bool {
        match self {
            Eq => order.is_eq(),
            Ne => order.is_ne(),
            Slt | Ult => order.is_lt(),
            Sle | Ule => order.is_le(),
            Sgt | Ugt => order.is_gt(),
            Sge | Uge => order.is_ge(),
        }
    }

    pub fn holds(self, lhs: &ApInt, rhs: &ApInt) -> bool {
        self.accepts(if self.is_signed() { lhs.scmp(rhs) } else { lhs.ucmp(rhs) })
    }
}

/// Whether an `arith.cmpf` is true for operands in this order; `None` means that one is NaN.
pub(super) fn float_predicate_holds(op: OpRef<'_>, order: Option<Ordering>) -> bool {
    const FIRST_UNORDERED: u64 = 8;
    let number = op.enum_value("predicate").unwrap_or(0);
    let Some(order) = order else { return number >= FIRST_UNORDERED };
    match number {
        1 | 8 => order.is_eq(),
        2 | 9 => order.is_gt(),
        3 | 10 => order.is_ge(),
        4 | 11 => order.is_lt(),
        5 | 12 => order.is_le(),
        6 | 13 => order.is_ne(),
        _ => matches!(number, 7 | 15),
    }
}

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("cmpi").fold(fold_cmpi).pattern(equality_of_extensions);
    hooks.op("cmpf").fold(fold_cmpf).pattern(compare_converted_integer);
}

fn fold_cmpi(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    let (predicate, lhs, rhs) = (Predicate::of(op), op.operand(0), op.operand(1));
    if lhs == rhs {
        let answer = Attr::bool(predicate.accepts(Ordering::Equal));
        return Attr::splat(op.result_type(0), answer).map(Fold::constant);
    }
    let is_bool = |value: &ir::ValueId| op.body.ty(*value).element_or_self().is_int(1);
    if predicate == Ne && is_int(&constants[1], ApInt::is_zero) {
        let extension =
            ["arith.extsi", "arith.extui"].iter().find_map(|name| op.body.defined_by(lhs, name));
        if let Some(flag) = Some(extension.map_or(lhs, |it| it.operand(0))).filter(is_bool) {
            return Some(Fold::value(flag));
        }
    }
    if predicate == Eq && is_bool(&lhs) && is_int(&constants[1], ApInt::is_one) {
        return Some(Fold::value(lhs));
    }
    match constants {
        [Some(_), None] => Some(Fold::in_place(
            [rhs, lhs],
            op.attrs().clone().with("predicate", predicate.swapped().attr()),
        )),
        [Some(_), _] => fold_numbers(op, constants),
        _ => None,
    }
}

fn fold_cmpf(op: OpRef<'_>, constants: &[Option<Attr>]) -> Option<Fold> {
    let order = match [0, 1].map(|side| constants[side].as_ref().and_then(Attr::as_float)) {
        [Some(lhs), Some(rhs)] => lhs.compare(*rhs),
        [Some(known), None] | [None, Some(known)] if known.is_nan() => None,
        _ => return None,
    };
    Some(Fold::constant(Attr::bool(float_predicate_holds(op, order))))
}

/// `ext(a) == ext(b)` becomes `a == b`.
fn equality_of_extensions(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let predicate = Predicate::of(rw.op(op));
    let sources = super::patterns::extended_alike(rw.op(op)).filter(|_| predicate.is_equality());
    let Some((_, lhs, rhs)) = sources else { return false };
    let narrow = cmpi(rw, predicate, lhs, rhs);
    rw.replace_op(op, &[narrow]);
    true
}

/// What a comparison of a converted integer with a constant comes to.
enum IntegerTest {
    Always(bool),
    Compare(Predicate, ApInt),
}

/// `sitofp(x) < 4.5` becomes `x <= 4`.
fn compare_converted_integer(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let conversion =
        rw.defining_op(view.operand(0)).filter(|it| it.is("arith.sitofp") || it.is("arith.uitofp"));
    let Some(conversion) = conversion else { return false };
    let (integer, signed) = (conversion.operand(0), conversion.is("arith.sitofp"));
    let ty = rw.ty(integer).clone();
    let bound = rw.constant(view.operand(1)).and_then(|bound| bound.as_float().copied());
    let answer = match bound
        .zip(ty.bit_width())
        .and_then(|(bound, width)| integer_test(view, bound, width, signed))
    {
        None => return false,
        Some(IntegerTest::Always(answer)) => constant_bool(rw, answer),
        Some(IntegerTest::Compare(predicate, bound)) => {
            let bound = constant(rw, Attr::ap_int(bound, ty));
            cmpi(rw, predicate, integer, bound)
        }
    };
    rw.replace_op(op, &[answer]);
    true
}

fn integer_test(op: OpRef<'_>, bound: ApFloat, width: u32, signed: bool) -> Option<IntegerTest> {
    let format = bound.kind();
    let (least, greatest) = match signed {
        true => (ApInt::signed_min(width), ApInt::signed_max(width)),
        false => (ApInt::zero(width), ApInt::all_ones(width)),
    };
    let [least, greatest] = [least, greatest].map(|end| ApFloat::from_int(format, &end, signed));
    if bound.is_nan() || least.is_nan() || greatest.is_nan() || !format.has_infinity() {
        return None;
    }
    let [below, equal, above] = [Ordering::Less, Ordering::Equal, Ordering::Greater]
        .map(|order| float_predicate_holds(op, Some(order)));
    if greatest.compare(bound)?.is_lt() {
        return Some(IntegerTest::Always(below));
    }
    if least.compare(bound)?.is_gt() {
        return Some(IntegerTest::Always(above));
    }
    // Integers that the conversion rounds must all lie on one side of the bound.
    let is_exact = width - u32::from(signed && width > 0) <= format.precision();
    if !is_exact && bound.abs().to_int(format.precision(), false).is_none() {
        return None;
    }
    let whole = bound.to_int(width, signed)?;
    // A fractional bound lies just beyond `whole`, so that integer is on the near side of it.
    let at_whole = match bound.round_to_integral(Round::TowardZero).compare(bound)? {
        Ordering::Equal => equal,
        Ordering::Less => below,
        Ordering::Greater => above,
    };
    let pick = |if_signed, if_unsigned| if signed { if_signed } else { if_unsigned };
    let predicate = match (below, at_whole, above) {
        (true, true, true) | (false, false, false) => return Some(IntegerTest::Always(below)),
        (false, true, false) => Eq,
        (true, false, true) => Ne,
        (true, false, false) => pick(Slt, Ult),
        (true, true, false) => pick(Sle, Ule),
        (false, false, true) => pick(Sgt, Ugt),
        (false, true, true) => pick(Sge, Uge),
    };
    Some(IntegerTest::Compare(predicate, whole))
}
