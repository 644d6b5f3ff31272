//! The layouts of memrefs as strides and an offset.

use super::{DYNAMIC, Type, TypeKind};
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
