//! Ops that become one llvm op, or a few, for each row of their vectors.

use super::types::is_computable;
use super::{Cx, one};
use dialects_llvm::{attrs, types as llvm};
use ir::rewrite::Values;
use ir::{Attr, Attrs, OpId, OpRef, Type, ValueId};

/// An op on a vector of more rows than this is left as it is.
const MAX_ROWS: i64 = 4096;

/// The flag `fastmathFlags` for the op's `fastmath`.
pub(super) fn fast_math(op: OpRef<'_>) -> Attrs {
    // arith has `reassoc` in the lowest bit, and llvm in the highest of the seven.
    let bits = op.enum_value("fastmath").filter(|&bits| bits != 0);
    let flags = bits.map(|bits| Attr::i64((bits >> 1 | (bits & 1) << 6) as i64));
    flags
        .map(|it| ("fastmathFlags", attrs::record("fastmath", &[("value", it)])))
        .into_iter()
        .collect()
}

/// The sizes of the arrays that hold the rows of a vector; none for any other type.
pub(super) fn row_shape(ty: &Type) -> Option<&[i64]> {
    let rows = ty.shape().filter(|_| ty.is_vector()).and_then(<[i64]>::split_last);
    let rows = rows.map_or(&[][..], |(_, rows)| rows);
    let count = rows.iter().try_fold(1i64, |count, &size| count.checked_mul(size))?;
    (count <= MAX_ROWS).then_some(rows)
}

impl Cx<'_, '_, '_> {
    /// `None` if the op works on floats that LLVM knows only as bits.
    pub(super) fn require_computable(&self, op: OpId) -> Option<()> {
        let op = self.rw.op(op);
        let mut values = op.operands().iter().chain(op.results());
        values.all(|&value| is_computable(self.rw.ty(value))).then_some(())
    }

    /// The op's result, from what `build` makes of each row of the operands and of the result type.
    pub(super) fn by_rows(
        &mut self,
        op: OpId,
        operands: &[ValueId],
        mut build: impl FnMut(&mut Self, &[ValueId], Type) -> Option<ValueId>,
    ) -> Option<Values> {
        let ty = self.result_type(op, 0)?;
        let shape = row_shape(self.rw.op(op).operand_type(0))?.to_vec();
        if shape.is_empty() {
            return one(build(self, operands, ty)?);
        }
        let mut position = vec![0; shape.len()];
        let row_type = llvm::member(&ty, &position).ok()?;
        let mut whole = self.poison(ty);
        for mut number in 0..shape.iter().product() {
            for (index, size) in position.iter_mut().zip(&shape).rev() {
                (*index, number) = (number % size, number / size);
            }
            let rows: Option<Values> =
                operands.iter().map(|&it| self.extract(it, &position)).collect();
            let row = build(self, &rows?, row_type.clone())?;
            whole = self.insert(whole, &position, row);
        }
        one(whole)
    }

    /// The op `name` with the attributes `attrs`.
    pub(super) fn with_attrs(
        &mut self,
        op: OpId,
        operands: &[ValueId],
        name: &str,
        attrs: &Attrs,
    ) -> Option<Values> {
        self.by_rows(op, operands, |cx, row, ty| {
            Some(cx.rw.create(name).operands(row).result(ty).attrs(attrs.clone()).value())
        })
    }

    /// The op `name` with the attributes of `op`, whose flags are translated.
    pub(super) fn renamed(&mut self, op: OpId, operands: &[ValueId], name: &str) -> Option<Values> {
        let (old, spec) = (self.rw.op(op), self.rw.registry.op(name)?);
        let mut attrs = old.attrs().clone();
        if spec.attr_slot("fastmathFlags").is_some() && attrs.remove("fastmath").is_some() {
            attrs.extend(fast_math(old));
        }
        if old.spec.is_inherent("overflowFlags") {
            attrs.set("overflowFlags", Attr::i32(old.enum_value("overflowFlags")? as i32));
        }
        self.with_attrs(op, operands, name, &attrs)
    }

    /// As [`Self::renamed`], with the name that `table` has for the op's.
    pub(super) fn by_table(
        &mut self,
        op: OpId,
        operands: &[ValueId],
        table: fn(&str) -> Option<&'static str>,
    ) -> Option<Values> {
        self.require_computable(op)?;
        let name = table(self.rw.op(op).name().split_once('.')?.1)?;
        self.renamed(op, operands, name)
    }

    /// A cast between integers and `index`.
    pub(super) fn index_cast(
        &mut self,
        op: OpId,
        operands: &[ValueId],
        is_signed: bool,
    ) -> Option<Values> {
        if self.rw.op(op).result_type(0).is_memref() {
            return None;
        }
        if self.result_type(op, 0)? == *self.rw.ty(operands[0]) {
            return one(operands[0]);
        }
        self.by_rows(op, operands, |cx, row, ty| Some(cx.resize(row[0], ty, is_signed)))
    }
}
