//! The layouts of memrefs as strides and an offset.

use super::{DYNAMIC, Type, TypeKind};
use crate::affine::{AffineExpr, AffineKind, AffineMap, AffineOp};
use crate::attr::{Attr, AttrKind};

impl Type {
    /// A memref's layout, unless it is the identity.
    pub fn layout(&self) -> Option<&Attr> {
        match self.kind() {
            TypeKind::MemRef { layout, .. } => layout.as_ref(),
            _ => None,
        }
    }

    /// A memref's memory space, unless it is the default.
    pub fn memory_space(&self) -> Option<&Attr> {
        match self.kind() {
            TypeKind::MemRef { space, .. } => space.as_ref(),
            _ => None,
        }
    }

    /// The strides and offset of a ranked memref whose layout has that form. Any may be [`DYNAMIC`].
    pub fn strides_and_offset(&self) -> Option<(Vec<i64>, i64)> {
        let TypeKind::MemRef { shape: Some(shape), layout, .. } = self.kind() else { return None };
        match layout.as_ref().map(Attr::kind) {
            None => Some((row_major_strides(shape), 0)),
            Some(AttrKind::Strided { offset, strides }) => Some((strides.clone(), *offset)),
            Some(AttrKind::AffineMap(map)) => strides_of_map(map),
            Some(_) => None,
        }
    }
}

fn row_major_strides(shape: &[i64]) -> Vec<i64> {
    let mut strides = vec![0; shape.len()];
    let mut running = 1i64;
    for (stride, &size) in strides.iter_mut().zip(shape).rev() {
        *stride = running;
        let is_known = size > 0 && running != DYNAMIC;
        running = if is_known { running.checked_mul(size).unwrap_or(DYNAMIC) } else { DYNAMIC };
    }
    strides
}

fn strides_of_map(map: &AffineMap) -> Option<(Vec<i64>, i64)> {
    let [address] = map.results.as_slice() else { return None };
    let mut terms = vec![AffineExpr::constant(0); map.dims as usize + 1];
    collect_terms(&address.simplified(map.dims, map.symbols), AffineExpr::constant(1), &mut terms)?;
    let value = |term: &AffineExpr| term.simplified(map.dims, map.symbols).as_constant();
    let mut values: Vec<i64> = terms.iter().map(|term| value(term).unwrap_or(DYNAMIC)).collect();
    let offset = values.pop()?;
    Some((values, offset))
}

/// Adds `expr * factor` to `terms`: the factor of each dimension, and then the offset.
fn collect_terms(expr: &AffineExpr, factor: AffineExpr, terms: &mut [AffineExpr]) -> Option<()> {
    let times =
        |other: &AffineExpr| AffineExpr::binary(AffineOp::Mul, factor.clone(), other.clone());
    if let Some((lhs, rhs)) = expr.as_binary(AffineOp::Add) {
        collect_terms(lhs, factor.clone(), terms)?;
        return collect_terms(rhs, factor, terms);
    }
    if let Some((lhs, rhs)) = expr.as_binary(AffineOp::Mul) {
        let (inner, scale) = if lhs.is_symbolic_or_constant() { (rhs, lhs) } else { (lhs, rhs) };
        return collect_terms(inner, times(scale), terms);
    }
    let (term, addend) = match expr.kind() {
        AffineKind::Binary(..) => return None,
        AffineKind::Dim(position) => (terms.get_mut(position as usize)?, factor.clone()),
        _ => (terms.last_mut()?, times(expr)),
    };
    *term = AffineExpr::binary(AffineOp::Add, term.clone(), addend);
    Some(())
}
