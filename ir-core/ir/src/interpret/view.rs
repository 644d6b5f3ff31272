//! How a memref reaches the elements of its buffer.

use super::{Run, Stop};
use crate::types::DYNAMIC;
use crate::{Type, joined};

/// A memref: element `i` is at `base + offset + i · strides` in its buffer.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub buffer: u64,
    /// Where the memref's own pointer lies in the buffer, in the buffer's elements.
    pub base: i64,
    pub element: Type,
    pub offset: i64,
    pub sizes: Vec<i64>,
    pub strides: Vec<i64>,
}

impl View {
    pub fn row_major_strides(sizes: &[i64]) -> Vec<i64> {
        let mut strides = vec![1i64; sizes.len()];
        for dim in (1..sizes.len()).rev() {
            strides[dim - 1] = strides[dim].saturating_mul(sizes[dim]);
        }
        strides
    }

    pub fn element_count(&self) -> i64 {
        self.sizes.iter().fold(1, |count, size| count.saturating_mul(*size))
    }

    /// The indices of the element at `position` in row-major order.
    pub fn indices_of(&self, mut position: i64) -> Vec<i64> {
        let mut indices = vec![0; self.sizes.len()];
        for (index, &size) in indices.iter_mut().zip(&self.sizes).rev() {
            (*index, position) = (position % size.max(1), position / size.max(1));
        }
        indices
    }

    /// The part that starts at `offsets` and takes `sizes` elements, `steps` apart.
    pub fn slice(&self, offsets: &[i64], sizes: &[i64], steps: &[i64]) -> Run<View> {
        let dims = || offsets.iter().zip(sizes).zip(steps).zip(&self.strides);
        if !sizes.contains(&0) {
            let last = dims().map(|(((offset, size), step), _)| {
                offset.saturating_add(size.saturating_sub(1).saturating_mul(*step))
            });
            self.address(offsets)?;
            self.address(&last.collect::<Vec<i64>>())?;
        }
        let starts = dims().map(|(((offset, _), _), stride)| offset.wrapping_mul(*stride));
        let offset = starts.fold(self.offset, i64::wrapping_add);
        let strides = dims().map(|((_, step), stride)| step.wrapping_mul(*stride)).collect();
        Ok(View { offset, sizes: sizes.to_vec(), strides, ..self.clone() })
    }

    pub fn may_overlap(&self, other: &View) -> bool {
        let ends_before = |a: &View, b: &View| {
            a.base.saturating_add(a.extent()) <= b.base.saturating_add(b.offset)
                && b.strides.iter().all(|stride| *stride >= 0)
        };
        self.buffer == other.buffer && !ends_before(self, other) && !ends_before(other, self)
    }

    /// A made-up address for the memref's pointer, different for each buffer.
    pub fn pointer(&self) -> i64 {
        ((self.buffer as i64) << 36).wrapping_add(self.base)
    }

    pub(super) fn address(&self, indices: &[i64]) -> Run<i64> {
        let mut address = self.offset;
        for ((index, size), stride) in indices.iter().zip(&self.sizes).zip(&self.strides) {
            if !(0..*size).contains(index) {
                let (indices, sizes) = (joined(indices), joined(&self.sizes));
                return Err(Stop::undefined(format!(
                    "index [{indices}] is out of bounds for sizes [{sizes}]"
                )));
            }
            address = address.saturating_add(index.saturating_mul(*stride));
        }
        Ok(address)
    }

    /// The elements from the pointer to the furthest one that the view reaches.
    pub(super) fn extent(&self) -> i64 {
        let reach = |(size, stride): (&i64, &i64)| (size - 1).saturating_mul(*stride).max(0);
        let reaches = self.sizes.iter().zip(&self.strides).map(reach);
        reaches.fold(self.offset.saturating_add(1), i64::saturating_add)
    }

    /// The layout that `ty` has with these sizes; what it leaves open is filled in row-major order.
    pub(super) fn of_type(ty: &Type, sizes: Vec<i64>) -> Run<View> {
        if let Some(size) = sizes.iter().find(|size| **size < 0) {
            return Err(Stop::undefined(format!("the size {size} is negative")));
        }
        let (mut strides, offset) =
            ty.strides_and_offset().unwrap_or_else(|| (vec![DYNAMIC; sizes.len()], 0));
        let fixed = strides.iter().zip(&sizes).filter(|(stride, _)| **stride != DYNAMIC);
        let mut next = fixed.map(|(stride, size)| stride.saturating_mul(*size)).max().unwrap_or(1);
        for (stride, size) in strides.iter_mut().zip(&sizes).rev().filter(|(s, _)| **s == DYNAMIC) {
            (*stride, next) = (next, next.saturating_mul(*size));
        }
        let offset = if offset == DYNAMIC { 0 } else { offset };
        Ok(View {
            buffer: 0,
            base: 0,
            element: ty.element_or_self().clone(),
            offset,
            sizes,
            strides,
        })
    }
}
