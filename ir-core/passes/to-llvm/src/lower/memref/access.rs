//! Reading and writing elements, and promises about their addresses.

use super::given;
use crate::lower::types::{is_computable, record};
use crate::lower::{Cx, one};
use dialects_llvm::build::case;
use ir::rewrite::Values;
use ir::{Attr, Attrs, InsertPoint, OpId, Type, ValueId};

/// The address that the operands from number `first` on select.
fn address(
    cx: &mut Cx<'_, '_, '_>,
    op: OpId,
    operands: &[ValueId],
    first: usize,
) -> Option<ValueId> {
    let is_in_bounds = cx.rw.op(op).is("memref.load") || cx.rw.op(op).is("memref.store");
    cx.element_address(&given(cx, op, first), operands[first], &operands[first + 1..], is_in_bounds)
}

fn hints(cx: &Cx<'_, '_, '_>, op: OpId) -> Attrs {
    let is_nontemporal = cx.rw.op(op).attr("nontemporal").and_then(Attr::as_bool) == Some(true);
    let mut attrs = cx.attrs_named(op, &["alignment"]);
    attrs.extend(is_nontemporal.then(|| ("nontemporal", Attr::unit())));
    attrs
}

pub(super) fn load(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    let (ty, address, hints) =
        (cx.result_type(op, 0)?, address(cx, op, operands, 0)?, hints(cx, op));
    Some(cx.rw.create("llvm.load").operand(address).result(ty).attrs(hints).values())
}

pub(super) fn store(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    let (address, hints) = (address(cx, op, operands, 1)?, hints(cx, op));
    Some(cx.rw.create("llvm.store").operands([operands[0], address]).attrs(hints).values())
}

pub(super) fn prefetch(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    let (address, old) = (address(cx, op, operands, 0)?, cx.rw.op(op));
    let flag = |name| Some(Attr::i32(old.attr(name)?.as_bool()?.into()));
    let attrs = Attrs::new()
        .with("rw", flag("isWrite")?)
        .with("hint", old.attr("localityHint")?.clone())
        .with("cache", flag("isDataCache")?);
    Some(cx.rw.create("llvm.intr.prefetch").operand(address).attrs(attrs).values())
}

/// The width of a value that LLVM can change atomically.
fn atomic_width(ty: &Type) -> Option<u32> {
    ty.bit_width().filter(|width| matches!(width, 8 | 16 | 32 | 64))
}

pub(super) fn atomic(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    let kind = match cx.rw.op(op).enum_case("kind")? {
        "assign" => "xchg",
        "addi" => "add",
        "addf" => "fadd",
        "andi" => "_and",
        "ori" => "_or",
        "xori" => "_xor",
        "maxs" => "max",
        "maxu" => "umax",
        "mins" => "min",
        "minu" => "umin",
        "maximumf" => "fmaximum",
        "minimumf" => "fminimum",
        "maxnumf" => "fmax",
        "minnumf" => "fmin",
        _ => return None,
    };
    let ty = cx
        .result_type(op, 0)
        .filter(|ty| atomic_width(ty).is_some() && is_computable(&given(cx, op, 0)))?;
    let address = address(cx, op, operands, 1)?;
    let update = cx.rw.create("llvm.atomicrmw").operands([address, operands[0]]).result(ty);
    let update = update.attr("bin_op", case("AtomicBinOp", kind)?);
    Some(update.attr("ordering", case("AtomicOrdering", "acq_rel")?).values())
}

fn as_type(cx: &mut Cx<'_, '_, '_>, value: ValueId, ty: &Type) -> ValueId {
    if cx.rw.ty(value) == ty { value } else { cx.unary("llvm.bitcast", value, ty.clone()) }
}

/// Runs the body until no one else has changed the element meanwhile.
pub(super) fn atomic_loop(
    cx: &mut Cx<'_, '_, '_>,
    op: OpId,
    operands: &[ValueId],
) -> Option<Values> {
    let (ty, body) = (cx.result_type(op, 0)?, cx.rw.op(op).entry_block(0)?);
    let bits = Type::int(atomic_width(&ty).filter(|_| cx.may_branch(op))?);
    let last = cx.rw.last_op(body).filter(|&it| cx.rw.op(it).is("memref.atomic_yield"))?;
    let address = address(cx, op, operands, 0)?;
    let initial = cx.load(address, ty.clone());
    let after = cx.continuation(op)?;
    let attempt = cx.block_before(after, std::slice::from_ref(&ty))?;
    cx.jump(attempt, &[initial]);
    let current = cx.rw.arguments(attempt)[0];
    cx.map(cx.rw.arguments(body)[0], &[current]);
    while let Some(inner) = cx.rw.first_op(body).filter(|&inner| inner != last) {
        cx.rw.insert_op(inner, InsertPoint::end(attempt));
    }
    let updated = cx.operand(cx.rw.op(last).operand(0))?;
    cx.rw.at_end(attempt);
    let [expected, updated] = [current, updated].map(|value| as_type(cx, value, &bits));
    let exchange = cx.rw.create("llvm.cmpxchg").operands([address, expected, updated]);
    let outcome = exchange
        .result(record(vec![bits, Type::i1()]))
        .attr("success_ordering", case("AtomicOrdering", "acq_rel")?)
        .attr("failure_ordering", case("AtomicOrdering", "monotonic")?)
        .value();
    let outcome = cx.fields(outcome, 2)?;
    let seen = as_type(cx, outcome[0], &ty);
    cx.branch(outcome[1], [after, attempt], &[seen]);
    one(seen)
}

fn assume(cx: &mut Cx<'_, '_, '_>, truth: ValueId, tag: &str, pair: [ValueId; 2]) {
    let assume = cx.rw.create("llvm.intr.assume").operand(truth).group(pair);
    assume
        .attr("op_bundle_sizes", Attr::i32_array(&[2]))
        .attr("op_bundle_tags", Attr::array(vec![Attr::string(tag)]))
        .build();
}

pub(super) fn assume_alignment(
    cx: &mut Cx<'_, '_, '_>,
    op: OpId,
    operands: &[ValueId],
) -> Option<Values> {
    let first = address(cx, op, operands, 0)?;
    let truth = cx.constant(Attr::bool(true), Type::i1());
    let alignment = cx.index(cx.rw.op(op).int("alignment")?);
    assume(cx, truth, "align", [first, alignment]);
    one(operands[0])
}

/// One promise is made for each pair, so only this many memrefs take part.
const MAX_DISTINCT: usize = 64;

pub(super) fn distinct_objects(
    cx: &mut Cx<'_, '_, '_>,
    op: OpId,
    operands: &[ValueId],
) -> Option<Values> {
    if operands.len() > 1 {
        let mut firsts = Vec::new();
        for index in 0..operands.len().min(MAX_DISTINCT) {
            firsts.push(address(cx, op, &operands[..=index], index)?);
        }
        let truth = cx.constant(Attr::bool(true), Type::i1());
        for (index, &first) in firsts.iter().enumerate() {
            for &other in &firsts[index + 1..] {
                assume(cx, truth, "separate_storage", [first, other]);
            }
        }
    }
    Some(operands.into())
}
