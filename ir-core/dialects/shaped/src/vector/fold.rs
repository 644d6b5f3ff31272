//! Folds of the ops that build and rearrange whole vectors.

use super::fold_position::MAX_COPIED;
use super::lanes::{
    MAX_CHAIN, keeps_order, linear, position_of, repeated_scalar, shifted, tabulate, uniform,
    uniform_bounds,
};
use super::shape::{POISON_INDEX, dims, is_broadcastable, lane_count, numbers, rank};
use crate::tensor::unchanged;
use dialects_scalar::memref::shape::sizes;
use dialects_scalar::ub;
use ir::rewrite::Constants;
use ir::spec::Hooks;
use ir::{Attr, Fold, OpRef};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("broadcast").fold(broadcast);
    hooks.op("shuffle").fold(shuffle);
    hooks.op("shape_cast").fold(shape_cast);
    hooks.op("bitcast").fold(bitcast);
    hooks.op("transpose").fold(|op, constants| {
        let constant = constants[0].as_ref().and_then(|constant| uniform(op, constant));
        constant.or_else(|| unchanged(op).filter(|_| keeps_order(op)))
    });
    hooks.op("extract_strided_slice").fold(extract_slice);
    hooks.op("insert_strided_slice").fold(insert_slice);
    hooks.op("from_elements").fold(from_elements);
    hooks.op("to_elements").fold(|op, _| match repeated_scalar(op.body, op.operand(0)) {
        Some(scalar) => Some(Fold::values(&vec![scalar; op.results().len()])),
        None => Some(Fold::values(
            op.body.defined_by(op.operand(0), "vector.from_elements")?.operands(),
        )),
    });
    hooks.op("constant_mask").fold(|op, _| uniform(op, &Attr::bool(uniform_bounds(op)?)));
}

/// A list of numbers, as the attributes of slices hold it.
pub(super) fn number_list(numbers: &[i64]) -> Attr {
    Attr::array(numbers.iter().copied().map(Attr::i64).collect())
}

fn broadcast(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    unchanged(op).or_else(|| uniform(op, constants[0].as_ref()?)).or_else(|| {
        let cast = op.body.defined_by(op.operand(0), "vector.shape_cast")?;
        let (before, after) = (dims(cast.operand_type(0)), dims(cast.result_type(0)));
        let only_leading_change = before.ends_with(&after) || after.ends_with(&before);
        (only_leading_change && is_broadcastable(cast.operand_type(0), op.result_type(0)))
            .then(|| Fold::operands([cast.operand(0)]))
    })
}

fn shuffle(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    let (mask, count) = (op.ints("mask"), *sizes(op.operand_type(0)).first()?);
    for (input, first) in [(0, 0), (1, count)] {
        let is_in_order = (0..).zip(mask).all(|(step, &entry)| entry - step == first);
        if is_in_order && op.operand_type(input) == op.result_type(0) {
            return Some(Fold::value(op.operand(input)));
        }
    }
    let inputs = [constants[0].as_ref()?, constants[1].as_ref()?];
    let Some(defined) = inputs.into_iter().find(|input| !ub::is_poison(input)) else {
        return Some(Fold::constant(ub::poison()));
    };
    // Any value may stand for poison.
    let filler = defined.as_dense().filter(|_| rank(op.result_type(0)) == 1)?.get(0)?;
    tabulate(op, |lane| {
        let entry = mask[lane as usize];
        let (input, index) =
            if entry < count { (inputs[0], entry) } else { (inputs[1], entry - count) };
        if entry == POISON_INDEX || ub::is_poison(input) {
            return Some(filler.clone());
        }
        input.as_dense()?.get(index as usize)
    })
}

fn shape_cast(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    if let Some(same) = unchanged(op) {
        return Some(same);
    }
    if let Some(constant) = &constants[0] {
        return uniform(op, constant).or_else(|| {
            let dense = constant.as_dense()?;
            tabulate(op, |lane| dense.get(lane as usize))
        });
    }
    let maker = op.body.defining_op(op.operand(0))?;
    (maker.is("vector.shape_cast") || (maker.is("vector.transpose") && keeps_order(maker)))
        .then(|| Fold::operands([maker.operand(0)]))
}

fn bitcast(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    if let Some(same) = unchanged(op) {
        return Some(same);
    }
    if let Some(earlier) = op.body.defined_by(op.operand(0), "vector.bitcast") {
        return Some(Fold::operands([earlier.operand(0)]));
    }
    let (from, to) = (op.operand_type(0).element()?, op.result_type(0).element()?);
    let is_widened = (from.is_integer() && to.is_integer())
        || (*from == ir::Type::f16() && *to == ir::Type::f32());
    let (narrow, wide) = (from.bit_width()?, to.bit_width()?);
    if !is_widened || narrow >= wide || wide > 1024 || wide.checked_rem(narrow)? != 0 {
        return None;
    }
    let part = constants[0].as_ref()?.splat_value()?.to_bits()?;
    let bits = (1..wide / narrow).fold(part.clone(), |bits, _| bits.concat(&part));
    uniform(op, &Attr::from_bits(bits, to))
}

fn extract_slice(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    if let Some(same) = unchanged(op) {
        return Some(same);
    }
    let (whole, part) = (sizes(op.operand_type(0)), sizes(op.result_type(0)));
    let offsets = numbers(op, "offsets");
    if let Some(constant) = &constants[0] {
        let dense = constant.as_dense()?;
        return uniform(op, constant).or_else(|| {
            tabulate(op, |lane| {
                dense.get(linear(&shifted(position_of(lane, part), &offsets), whole) as usize)
            })
        });
    }
    let mut source = op.operand(0);
    for _ in 0..MAX_CHAIN {
        let insert = op.body.defined_by(source, "vector.insert_strided_slice")?;
        let written = sizes(insert.operand_type(0));
        if written.len() != whole.len() || offsets.len() != whole.len() {
            return None;
        }
        let inner: Vec<i64> =
            offsets.iter().zip(numbers(insert, "offsets")).map(|(at, start)| at - start).collect();
        let ranges = || inner.iter().zip(part).zip(written);
        if ranges().all(|((&start, size), &limit)| start >= 0 && start + size <= limit) {
            let attrs = op.attrs().clone().with("offsets", number_list(&inner));
            return Some(Fold::in_place([insert.operand(0)], attrs));
        }
        if ranges().all(|((&start, size), &limit)| start < limit && start + size > 0) {
            return None;
        }
        source = insert.operand(1);
    }
    None
}

fn insert_slice(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    let (part, whole, offsets) = (op.operand(0), op.operand(1), numbers(op, "offsets"));
    let scalar = repeated_scalar(op.body, part);
    let puts_back = op
        .body
        .defined_by(part, "vector.extract_strided_slice")
        .is_some_and(|slice| slice.operand(0) == whole && numbers(slice, "offsets") == offsets);
    if let Some(same) = unchanged(op) {
        return Some(same);
    }
    if puts_back || (scalar.is_some() && scalar == repeated_scalar(op.body, whole)) {
        return Some(Fold::value(whole));
    }
    let (new, old) = (constants[0].as_ref()?.as_dense()?, constants[1].as_ref()?.as_dense()?);
    if lane_count(old.ty()) > MAX_COPIED && op.body.only_use(whole).is_none() {
        return None;
    }
    let extents = [&vec![1; rank(old.ty()) - rank(new.ty())], sizes(new.ty())].concat();
    let back: Vec<i64> = offsets.iter().map(|offset| -offset).collect();
    tabulate(op, |lane| {
        let inner = shifted(position_of(lane, sizes(old.ty())), &back);
        match inner.iter().zip(&extents).all(|(index, &extent)| (0..extent).contains(index)) {
            true => new.get(linear(&inner, &extents) as usize),
            false => old.get(lane as usize),
        }
    })
}

fn from_elements(op: OpRef<'_>, constants: Constants<'_>) -> Option<Fold> {
    if let Some(split) = op.body.defined_by(*op.operands().first()?, "vector.to_elements") {
        return (split.results() == op.operands() && split.operand_type(0) == op.result_type(0))
            .then(|| Fold::value(split.operand(0)));
    }
    tabulate(op, |lane| constants[lane as usize].clone().filter(|it| it.to_bits().is_some()))
}
