//! The buffers of a run.
//!
//! A buffer holds values rather than bytes, in pages that exist only once they are written.

use super::inputs::seeded_element;
use super::{Run, Stop, Value, View};
use crate::attr::Dense;
use crate::num::ApInt;
use crate::{Name, Type};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

const PAGE: i64 = 32;
/// Elements of one buffer.
const MAX_BUFFER_ELEMENTS: i64 = 1 << 32;
/// Elements of all live pages, with the lanes of the vectors in them.
const MAX_WRITTEN_ELEMENTS: usize = 1 << 24;
const MAX_LIVE_BUFFERS: usize = 1 << 20;
/// Elements that are read out of a memref at once.
const MAX_COPIED_ELEMENTS: i64 = 1 << 22;

/// What a buffer holds before it is written.
#[derive(Clone, Debug)]
pub enum Fill {
    Uninitialized,
    /// Made-up values that depend only on this number and their position.
    Seeded(u64),
    Constant(Dense),
}

pub(super) struct Buffer {
    element: Type,
    len: i64,
    fill: Fill,
    pages: FxHashMap<i64, Vec<Value>>,
    is_on_heap: bool,
    is_constant: bool,
}

impl Buffer {
    pub(super) fn initial(&self, cell: i64) -> Run<Value> {
        match &self.fill {
            Fill::Uninitialized => Value::poison(&self.element),
            Fill::Seeded(seed) => seeded_element(*seed, cell, &self.element),
            Fill::Constant(dense) => {
                dense.get(cell as usize).map_or(Ok(Value::Poison), |attr| Value::of_attr(&attr))
            }
        }
    }

    pub(super) fn get(&self, cell: i64) -> Run<Value> {
        match self.pages.get(&(cell / PAGE)).and_then(|page| page.get((cell % PAGE) as usize)) {
            Some(value) => Ok(value.clone()),
            None => self.initial(cell),
        }
    }

    /// The cells that may have been written, in no order.
    pub(super) fn written_cells(&self) -> impl Iterator<Item = i64> {
        self.pages.iter().flat_map(|(page, cells)| page * PAGE..page * PAGE + cells.len() as i64)
    }

    fn page_weight(&self) -> usize {
        (PAGE.min(self.len) as usize)
            .saturating_mul(self.element.element_count().unwrap_or(1) as usize)
            .saturating_mul(
                self.element.element_or_self().bit_width().unwrap_or(1).div_ceil(64).max(1)
                    as usize,
            )
    }

    /// The first cell of an element of `view`, and for a view of bytes as wider numbers, their size.
    fn locate(&self, view: &View, indices: &[i64]) -> Run<(i64, Option<i64>)> {
        let mut size = None;
        if view.element.bit_width() != self.element.bit_width() || view.element.is_shaped() {
            size = view.element.storage_width().map(|width| i64::from(width.div_ceil(8)));
            if view.element != self.element && (size.is_none() || !self.element.is_int(8)) {
                let message =
                    format!("a buffer of '{}' is used as '{}'", self.element, view.element);
                return Err(Stop::unsupported(message));
            }
        }
        let cells = size.unwrap_or(1);
        let cell = view.address(indices)?.saturating_mul(cells).saturating_add(view.base);
        if cell < 0 || cell > self.len - cells {
            return Err(Stop::undefined("the access lies outside the allocation"));
        }
        Ok((cell, size))
    }
}

/// All buffers of a run.
#[derive(Default)]
pub struct Memory {
    pub(super) buffers: FxHashMap<u64, Buffer>,
    pub(super) globals: IndexMap<Name, View>,
    allocations: u64,
    /// Each buffer on the stack, with the bytes in use up to its end.
    stack: Vec<(u64, u64)>,
    /// The most that the stack has held.
    pub(super) stack_bytes: u64,
    written: usize,
}

fn freed() -> Stop {
    Stop::undefined("the buffer has been freed")
}

impl Memory {
    pub(super) fn add_buffer(&mut self, element: Type, len: i64, fill: Fill) -> Run<u64> {
        if len > MAX_BUFFER_ELEMENTS {
            return Err(Stop::limit(format!("of {MAX_BUFFER_ELEMENTS} elements in one buffer")));
        }
        if self.buffers.len() >= MAX_LIVE_BUFFERS {
            return Err(Stop::limit(format!("of {MAX_LIVE_BUFFERS} live buffers")));
        }
        let pages = FxHashMap::default();
        let buffer = Buffer { element, len, fill, pages, is_on_heap: false, is_constant: false };
        self.allocations += 1;
        self.buffers.insert(self.allocations, buffer);
        Ok(self.allocations)
    }

    fn add_view(&mut self, ty: &Type, sizes: Vec<i64>, fill: Fill) -> Run<View> {
        let view = View::of_type(ty, sizes)?;
        Ok(View { buffer: self.add_buffer(view.element.clone(), view.extent(), fill)?, ..view })
    }

    fn buffer_mut(&mut self, view: &View) -> Run<&mut Buffer> {
        self.buffers.get_mut(&view.buffer).ok_or_else(freed)
    }

    /// A buffer for the memref type `ty` that lives until it is freed.
    pub fn allocate(&mut self, ty: &Type, sizes: Vec<i64>, fill: Fill) -> Run<View> {
        let view = self.add_view(ty, sizes, fill)?;
        self.buffer_mut(&view)?.is_on_heap = true;
        Ok(view)
    }

    /// A buffer that lives until the innermost allocation scope ends.
    pub fn allocate_on_stack(&mut self, ty: &Type, sizes: Vec<i64>) -> Run<View> {
        let view = self.add_view(ty, sizes, Fill::Uninitialized)?;
        let bits = view.element.element_or_self().bit_width().unwrap_or(64);
        let lanes = view.element.element_count().unwrap_or(1) as u64;
        let bytes =
            (view.extent() as u64).saturating_mul(lanes).saturating_mul(bits.div_ceil(8).into());
        let top = self.stack.last().map_or(0, |(_, top)| *top).saturating_add(bytes);
        self.stack.push((view.buffer, top));
        self.stack_bytes = self.stack_bytes.max(top);
        Ok(view)
    }

    /// The buffer of a global, which is made on first use.
    pub fn global(&mut self, name: &str, ty: &Type, fill: Fill, is_constant: bool) -> Run<View> {
        if let Some(view) = self.globals.get(name) {
            return Ok(view.clone());
        }
        let view = self.add_view(ty, ty.shape().unwrap_or(&[]).to_vec(), fill)?;
        self.buffer_mut(&view)?.is_constant = is_constant;
        self.globals.insert(name.into(), view.clone());
        Ok(view)
    }

    pub fn free(&mut self, view: &View) -> Run {
        if !self.buffer_mut(view)?.is_on_heap {
            return Err(Stop::undefined("the buffer was not allocated on the heap"));
        }
        self.release(view.buffer);
        Ok(())
    }

    fn release(&mut self, buffer: u64) {
        if let Some(buffer) = self.buffers.remove(&buffer) {
            self.written -= buffer.pages.len() * buffer.page_weight();
        }
    }

    pub(super) fn stack_mark(&self) -> usize {
        self.stack.len()
    }

    pub(super) fn unwind_stack(&mut self, mark: usize) {
        self.stack.split_off(mark).into_iter().for_each(|(buffer, _)| self.release(buffer));
    }

    pub(super) fn is_writable(&self, view: &View) -> bool {
        self.buffers.get(&view.buffer).is_some_and(|buffer| !buffer.is_constant)
    }

    pub fn load(&self, view: &View, indices: &[i64]) -> Run<Value> {
        let buffer = self.buffers.get(&view.buffer).ok_or_else(freed)?;
        let (cell, size) = buffer.locate(view, indices)?;
        let Some(size) = size else {
            return Ok(reinterpreted(buffer.get(cell)?, &buffer.element, &view.element));
        };
        let mut bytes = Vec::new();
        for cell in cell..cell + size {
            let Some(byte) = buffer.get(cell)?.to_bits() else { return Ok(Value::Poison) };
            byte.append_le_bytes(&mut bytes);
        }
        let width = view.element.storage_width().unwrap_or(8);
        Ok(Value::from_bits(ApInt::from_le_bytes(width, &bytes), &view.element))
    }

    pub fn store(&mut self, view: &View, indices: &[i64], value: Value) -> Run {
        let buffer = self.buffers.get_mut(&view.buffer).ok_or_else(freed)?;
        if buffer.is_constant {
            return Err(Stop::undefined("the buffer is constant"));
        }
        let (cell, size) = buffer.locate(view, indices)?;
        let Some(size) = size else {
            let value = reinterpreted(value, &view.element, &buffer.element);
            return write(buffer, &mut self.written, cell, value);
        };
        let bits = value.to_bits();
        (0..size).try_for_each(|byte| {
            let part = |bits: &ApInt| Value::Int(bits.extract(8 * byte as u32, 8));
            write(buffer, &mut self.written, cell + byte, bits.as_ref().map_or(Value::Poison, part))
        })
    }

    /// All elements of a memref, in row-major order.
    pub fn contents(&self, view: &View) -> Run<Vec<Value>> {
        let count = view.element_count();
        if count.saturating_mul(view.element.element_count().unwrap_or(1)) > MAX_COPIED_ELEMENTS {
            return Err(Stop::limit(format!("of {MAX_COPIED_ELEMENTS} elements read at once")));
        }
        (0..count).map(|position| self.load(view, &view.indices_of(position))).collect()
    }

    /// A value with its memref, if it is one, replaced by nested lists of its elements.
    pub fn snapshot(&self, value: &Value) -> Run<Value> {
        match value {
            Value::Memref(view) => Ok(Value::nested(&self.contents(view)?, &view.sizes)),
            _ => Ok(value.clone()),
        }
    }
}

fn reinterpreted(value: Value, from: &Type, to: &Type) -> Value {
    if from == to {
        value
    } else {
        value.to_bits().map_or(value, |bits| Value::from_bits(bits, to))
    }
}

fn write(buffer: &mut Buffer, written: &mut usize, cell: i64, value: Value) -> Run {
    let (page, slot) = (cell / PAGE, (cell % PAGE) as usize);
    if let Some(cells) = buffer.pages.get_mut(&page) {
        cells[slot] = value;
        return Ok(());
    }
    if written.saturating_add(buffer.page_weight()) > MAX_WRITTEN_ELEMENTS {
        return Err(Stop::limit(format!("of {MAX_WRITTEN_ELEMENTS} elements in memory")));
    }
    let range = page * PAGE..buffer.len.min((page + 1) * PAGE);
    let mut cells: Vec<Value> = range.map(|cell| buffer.initial(cell)).collect::<Run<_>>()?;
    cells[slot] = value;
    *written += buffer.page_weight();
    buffer.pages.insert(page, cells);
    Ok(())
}
