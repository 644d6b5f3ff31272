//! Casts and copies, which may forget or assume a rank.

use super::{given, wanted};
use crate::lower::descriptor::{ALIGNED, OFFSET, POINTER_BYTES, RANK, RANKED, SIZES};
use crate::lower::types::element_pointer;
use crate::lower::{Cx, done, one};
use dialects_llvm::build::Step;
use ir::rewrite::Values;
use ir::{OpId, Type, ValueId};

pub(super) fn cast(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    let ty = cx.result_type(op, 0)?;
    match (given(cx, op, 0).rank(), wanted(cx, op)?.rank()) {
        (Some(rank), None) => {
            let unit = cx.index(1);
            let ranked = cx.spill(operands[0], unit);
            let rank = cx.index(rank as i64);
            one(cx.make_struct(ty, &[rank, ranked]))
        }
        (None, Some(_)) => {
            let ranked = cx.extract(operands[0], RANKED)?;
            one(cx.load(ranked, ty))
        }
        _ => one(operands[0]),
    }
}

/// A new unranked memref, whose descriptor is yet to be filled.
pub(super) struct Unranked {
    pub whole: ValueId,
    /// Points to the descriptor.
    pub ranked: ValueId,
    bytes: ValueId,
}

impl Unranked {
    pub fn on_stack(cx: &mut Cx<'_, '_, '_>, rank: ValueId) -> Option<Unranked> {
        let half = cx.make_struct(cx.target.types.unranked(), &[rank]);
        let bytes = cx.descriptor_bytes(half)?;
        let ranked = cx.alloca(Type::i8(), bytes);
        Some(Unranked { whole: cx.insert(half, RANKED, ranked), ranked, bytes })
    }
}

pub(super) fn memory_space_cast(
    cx: &mut Cx<'_, '_, '_>,
    op: OpId,
    operands: &[ValueId],
) -> Option<Values> {
    let (source, target) = (given(cx, op, 0), wanted(cx, op)?);
    let (from, to) = (element_pointer(&source)?, element_pointer(&target)?);
    if source.rank().is_some() {
        let mut parts = cx.unpack(&source, operands[0])?;
        for pointer in &mut parts[..2] {
            *pointer = cx.in_space(*pointer, to.clone());
        }
        return one(cx.pack(&target, &parts)?);
    }
    let (rank, old) = (cx.extract(operands[0], RANK)?, cx.extract(operands[0], RANKED)?);
    let new = Unranked::on_stack(cx, rank)?;
    let pointers = [0, 1].map(|field| {
        let address = cx.field_address(old, &from, field);
        cx.load(address, from.clone())
    });
    for (field, pointer) in (0..).zip(pointers.map(|pointer| cx.in_space(pointer, to.clone()))) {
        let address = cx.field_address(new.ranked, &to, field);
        cx.store(pointer, address);
    }
    let (old_rest, new_rest) =
        (cx.field_address(old, &from, 2), cx.field_address(new.ranked, &to, 2));
    let skipped = cx.index(2 * POINTER_BYTES);
    let rest = cx.binary("llvm.sub", new.bytes, skipped);
    cx.copy_bytes(new_rest, old_rest, rest);
    one(new.whole)
}

/// Whether the elements certainly follow each other without a gap.
fn is_contiguous(memref: &Type) -> bool {
    let (Some(shape), Some((strides, _))) = (memref.shape(), memref.strides_and_offset()) else {
        return false;
    };
    let mut count = 1i64;
    let is_packed = |&(&size, stride): &(&i64, i64)| {
        let follows = stride == count;
        count = count.saturating_mul(size);
        follows
    };
    memref.layout().is_none()
        || (shape.iter().all(|&size| size > 0)
            && shape.iter().zip(strides).rev().skip_while(is_packed).all(|(&size, _)| size == 1))
}

pub(super) fn copy(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    let types = [given(cx, op, 0), given(cx, op, 1)];
    let element = cx.element_type(&types[0])?;
    if !types.iter().all(is_contiguous) {
        return copy_at_run_time(cx, op, operands, &types, element);
    }
    let mut count = cx.index(1);
    for dim in 0..types[0].rank()? as i64 {
        let size = cx.extract(operands[0], &[SIZES, dim])?;
        count = cx.binary("llvm.mul", count, size);
    }
    let element_bytes = cx.size_of(element.clone(), Step::Fixed(1));
    let bytes = cx.binary("llvm.mul", count, element_bytes);
    let [source, target] = [0, 1].map(|side| {
        let (base, offset) =
            (cx.extract(operands[side], ALIGNED)?, cx.extract(operands[side], OFFSET)?);
        Some(cx.address(base, element.clone(), &[Step::By(offset)]))
    });
    cx.copy_bytes(target?, source?, bytes);
    done()
}

/// Calls `memrefCopy` of MLIR's runtime, which takes pointers to unranked memrefs.
fn copy_at_run_time(
    cx: &mut Cx<'_, '_, '_>,
    op: OpId,
    operands: &[ValueId],
    types: &[Type; 2],
    element: Type,
) -> Option<Values> {
    let saved = cx.save_stack();
    let [source, target] = [0, 1].map(|side| {
        let Some(rank) = types[side].rank() else { return Some(operands[side]) };
        let (rank, unit) = (cx.integer(rank as i64, &cx.index_type())?, cx.index(1));
        let ranked = cx.spill(operands[side], unit);
        Some(cx.make_struct(cx.target.types.unranked(), &[rank, ranked]))
    });
    let unit = cx.index(1);
    let [source, target] = [source?, target?].map(|unranked| cx.spill(unranked, unit));
    let element_bytes = cx.size_of(element, Step::Fixed(1));
    cx.call_library(op, "memrefCopy", &[element_bytes, source, target], None)?;
    cx.restore_stack(saved);
    done()
}
