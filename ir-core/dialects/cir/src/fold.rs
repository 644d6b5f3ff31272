//! Folds. Each answers with an existing value or a constant, and leaves all other ops and blocks alone.

use crate::constants::{self, as_bool, as_float, as_int, elements, int, is, marker};
use crate::{arithmetic, types};
use ir::rewrite::Constants;
use ir::{ApInt, Attr, Fold, Hooks, OpRef};
use std::cmp::Ordering;

/// The most casts that are looked through. It also ends the cycles that unreachable code may hold.
const LONGEST_CHAIN: usize = 64;

pub(crate) fn bind(hooks: &mut Hooks) {
    hooks.dialect.materialize = Some(|rw, value, ty| {
        (value.ty() == Some(ty))
            .then(|| rw.create("cir.const").attr("value", value.clone()).result(ty).build())
    });
    hooks.op("cast").fold(cast);
    hooks.op("unary").fold(unary);
    hooks.op("Unary").fold(unary);
    hooks.op("select").fold(select);
    hooks.op("scope").fold(scope);
    for name in ["Bits", "OlderBits"] {
        hooks.op(name).fold(|op, known| poison(op, known).or_else(|| bits(op, known)));
    }
    hooks.op("rotate").fold(|op, known| poison(op, known).or_else(|| rotate(op, known)));
    hooks.op("complex.create").fold(|op, known| {
        let parts = Attr::array(known.iter().cloned().collect::<Option<_>>()?);
        Some(Fold::constant(constants::make("const_complex", parts, op.result_type(0))))
    });
    hooks.op("complex.real").fold(|op, known| part(op, known, 0));
    hooks.op("complex.imag").fold(|op, known| part(op, known, 1));
    hooks.op("vec.create").fold(|op, known| vector(op, known.iter().cloned()));
    hooks.op("vec.extract").fold(|_, known| {
        let index = usize::try_from(constants::as_i64(known[1].as_ref()?)?).ok()?;
        lanes(known, 0)?.get(index).cloned().map(Fold::constant)
    });
    hooks.op("vec.cmp").fold(compare_lanes);
    hooks.op("vec.ternary").fold(|op, known| {
        let arms = lanes(known, 1)?.iter().zip(lanes(known, 2)?);
        let choose = |(condition, (first, second)): (&Attr, (&Attr, &Attr))| {
            Some(if as_int(condition)?.is_zero() { second } else { first }.clone())
        };
        vector(op, lanes(known, 0)?.iter().zip(arms).map(choose))
    });
    hooks.op("vec.shuffle").fold(|op, known| {
        let both = [lanes(known, 0)?, lanes(known, 1)?].concat();
        let pick = |index: &Attr| match usize::try_from(constants::as_i64(index)?) {
            Ok(index) => both.get(index).cloned(),
            Err(_) => Some(marker("undef", types::scalar(op.result_type(0)))),
        };
        vector(op, op.attr("indices")?.as_array()?.iter().map(pick))
    });
    hooks.op("vec.shuffle.dynamic").fold(|op, known| {
        let source = lanes(known, 0)?;
        let mask = source.len().next_power_of_two() - 1;
        let pick = |index: &Attr| source.get(constants::as_i64(index)? as usize & mask).cloned();
        vector(op, lanes(known, 1)?.iter().map(pick))
    });
}

fn poison(op: OpRef<'_>, known: Constants<'_>) -> Option<Fold> {
    let has_poison = known.iter().flatten().any(|value| is(value, "cir.poison"));
    has_poison.then(|| Fold::constant(marker("poison", op.result_type(0))))
}

fn cast_kind(op: OpRef<'_>) -> Option<&'static str> {
    op.is("cir.cast").then(|| op.enum_case("kind")).flatten()
}

fn cast(op: OpRef<'_>, known: Constants<'_>) -> Option<Fold> {
    let (kind, from, to) = (cast_kind(op)?, op.operand_type(0), op.result_type(0));
    if let Some(fold) = poison(op, known) {
        return Some(fold);
    }
    if known[0].as_ref().is_some_and(|value| is(value, "cir.undef")) {
        return Some(Fold::constant(marker("undef", to)));
    }
    let source = |cast: &OpRef<'_>| cast.operand(0);
    let mut chain =
        std::iter::successors(Some(op), |it| op.body.defined_by(source(it), "cir.cast"))
            .skip(1)
            .take(LONGEST_CHAIN);
    match kind {
        "integral" | "bitcast" | "address_space" | "float_complex" | "int_complex"
            if from == to =>
        {
            Some(Fold::value(op.operand(0)))
        }
        "integral" => {
            let (value, width) = (as_int(known[0].as_ref()?)?, types::as_int(to)?.width);
            let resized = match types::as_int(from)?.is_signed {
                _ if width <= value.width() => value.trunc(width),
                true => value.sext(width),
                false => value.zext(width),
            };
            Some(Fold::constant(int(resized, to)))
        }
        // An integer that came from a bool is nonzero at every width if the bool was true.
        "int_to_bool" => {
            let first = chain.find(|&cast| cast_kind(cast) != Some("integral"))?;
            (cast_kind(first) == Some("bool_to_int")).then(|| Fold::value(source(&first)))
        }
        "bitcast" if types::pointee(to).and_then(types::as_function).is_some() => {
            let first = chain.next().filter(|&first| cast_kind(first) == Some("bitcast"))?;
            (first.operand_type(0) == to).then(|| Fold::value(source(&first)))
        }
        _ => None,
    }
}

fn unary(op: OpRef<'_>, known: Constants<'_>) -> Option<Fold> {
    let (kind, ty) = (arithmetic::unary(op)?, op.result_type(0));
    let Some(value) = &known[0] else {
        let inner = op.body.defining_op(op.operand(0))?;
        let cancels = kind == "not" && arithmetic::unary(inner) == Some("not");
        return cancels.then(|| Fold::value(inner.operand(0)));
    };
    let folded = match (kind, as_int(value), as_float(value), as_bool(value)) {
        _ if is(value, "cir.poison") => value.clone(),
        ("plus", ..) | ("minus", _, _, Some(_)) => value.clone(),
        ("not", Some(value), ..) => int(value.not(), ty),
        ("not", _, _, Some(value)) => constants::boolean(!value),
        ("minus", Some(value), ..) => int(value.neg(), ty),
        ("minus", _, Some(value), _) => constants::float(-value, ty),
        _ => return None,
    };
    Some(Fold::constant(folded))
}

fn select(op: OpRef<'_>, known: Constants<'_>) -> Option<Fold> {
    let are_alike = op.operand(1) == op.operand(2) || (known[1].is_some() && known[1] == known[2]);
    let condition = known[0].as_ref().and_then(as_bool).or(are_alike.then_some(true))?;
    Some(Fold::value(op.operand(if condition { 1 } else { 2 })))
}

fn scope(op: OpRef<'_>, _: Constants<'_>) -> Option<Fold> {
    let first = op.body.op(op.body.first_op(op.body.only_block(op.region(0))?)?);
    (first.is("cir.yield") && first.operands().len() == 1).then(|| Fold::value(first.operand(0)))
}

fn bits(op: OpRef<'_>, known: Constants<'_>) -> Option<Fold> {
    let (value, ty) = (as_int(known[0].as_ref()?)?, op.result_type(0));
    let (width, wanted) = (value.width(), types::as_int(ty)?.width);
    let count = |count: u32| ApInt::from_u64(wanted.max(32), count.into()).trunc(wanted);
    let result = match arithmetic::bits(op) {
        _ if value.is_zero() && op.attr("poison_zero").is_some() => {
            return Some(Fold::constant(marker("poison", ty)));
        }
        "clrsb" if value.is_negative() => count(value.not().leading_zeros() - 1),
        "clrsb" => count(value.leading_zeros() - 1),
        "clz" => count(value.leading_zeros()),
        "ctz" => count(value.trailing_zeros()),
        "ffs" => count(if value.is_zero() { 0 } else { value.trailing_zeros() + 1 }),
        "parity" => count(value.count_ones() % 2),
        "popcount" => count(value.count_ones()),
        "bitreverse" => value.reverse_bits(),
        "byte_swap" if width % 8 == 0 && width == wanted => {
            let mut bytes = Vec::new();
            value.append_le_bytes(&mut bytes);
            bytes.reverse();
            ApInt::from_le_bytes(width, &bytes)
        }
        _ => return None,
    };
    Some(Fold::constant(int(result, ty)))
}

fn rotate(op: OpRef<'_>, known: Constants<'_>) -> Option<Fold> {
    let width = types::as_int(op.result_type(0))?.width;
    let (value, amount) = (known[0].as_ref().and_then(as_int), known[1].as_ref().and_then(as_int));
    let amount = amount.and_then(ApInt::to_u64).map(|amount| (amount % u64::from(width)) as u32);
    if amount == Some(0) || value.is_some_and(|value| value.is_zero() || value.is_all_ones()) {
        return Some(Fold::value(op.operand(0)));
    }
    let left = if op.string("direction") == Some("left") { amount? } else { width - amount? };
    Some(Fold::constant(int(value?.shl(left).or(&value?.lshr(width - left)), op.result_type(0))))
}

fn part(op: OpRef<'_>, known: Constants<'_>, index: usize) -> Option<Fold> {
    match op.body.defined_by(op.operand(0), "cir.complex.create") {
        Some(whole) => Some(Fold::value(whole.operand(index))),
        None => lanes(known, 0)?.get(index).cloned().map(Fold::constant),
    }
}

fn lanes(known: Constants<'_>, operand: usize) -> Option<&[Attr]> {
    elements(known[operand].as_ref()?)
}

fn vector(op: OpRef<'_>, lanes: impl Iterator<Item = Option<Attr>>) -> Option<Fold> {
    Some(Fold::constant(constants::vector(lanes.collect::<Option<_>>()?, op.result_type(0))))
}

fn compare_lanes(op: OpRef<'_>, known: Constants<'_>) -> Option<Fold> {
    let lane = types::scalar(op.result_type(0));
    let (kind, width) = (op.enum_case("kind")?, types::as_int(lane)?.width);
    let compare = |(lhs, rhs): (&Attr, &Attr)| {
        let order = match types::as_int(lhs.ty()?) {
            Some(ty) if ty.is_signed => Some(as_int(lhs)?.scmp(as_int(rhs)?)),
            Some(_) => Some(as_int(lhs)?.ucmp(as_int(rhs)?)),
            None => as_float(lhs)?.compare(as_float(rhs)?),
        };
        let holds = match order {
            Some(Ordering::Less) => matches!(kind, "lt" | "le" | "ne" | "one"),
            Some(Ordering::Equal) => matches!(kind, "le" | "ge" | "eq"),
            Some(Ordering::Greater) => matches!(kind, "gt" | "ge" | "ne" | "one"),
            None => matches!(kind, "ne" | "uno"),
        };
        Some(int(if holds { ApInt::all_ones(width) } else { ApInt::zero(width) }, lane))
    };
    vector(op, lanes(known, 0)?.iter().zip(lanes(known, 1)?).map(compare))
}
