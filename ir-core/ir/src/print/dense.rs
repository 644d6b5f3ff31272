//! `dense<...>`, `sparse<...>` and `array<...>`.

use super::Printer;
use crate::attr::{Attr, AttrKind, Dense, DenseArray};
use crate::num::{ApFloat, ApInt};
use crate::types::Type;

/// Constants with more elements than this are printed in hexadecimal.
const MAX_LISTED_ELEMENTS: usize = 100;

impl Printer<'_> {
    /// The integer or float of type `ty` that has these bits, without its type.
    pub fn number(&mut self, bits: &ApInt, ty: &Type) {
        match ty.as_float() {
            Some(kind) => self.display(ApFloat::from_ap_bits(kind, bits)),
            None if ty.is_unsigned() => self.display(bits.to_biguint()),
            None => match bits.to_i64() {
                Some(value) => self.integer(value),
                None => self.display(bits),
            },
        }
    }

    fn element_number(&mut self, bits: &ApInt, ty: &Type) {
        if bits.width() == 1 { self.display(!bits.is_zero()) } else { self.number(bits, ty) }
    }

    pub(super) fn dense_array(&mut self, array: &DenseArray) {
        self.write("array<");
        self.ty(array.element_type());
        self.write(if array.is_empty() { "" } else { ": " });
        self.array_elements(array);
        self.write(">");
    }

    /// An `array<...>` as `[1, 2]`.
    pub fn bare_dense_array(&mut self, attr: &Attr) {
        let Some(array) = attr.as_dense_array() else { return self.attr(attr) };
        self.write("[");
        self.array_elements(array);
        self.write("]");
    }

    fn array_elements(&mut self, array: &DenseArray) {
        let ty = array.element_type();
        self.list(array.numbers(), |printer, bits| printer.element_number(&bits, ty));
    }

    pub(super) fn elements_attr(&mut self, attr: &Attr) {
        if self.is_elided(attr) {
            return self.write("dense_resource<__elided__>");
        }
        if let AttrKind::Sparse { indices, values, .. } = attr.kind() {
            self.write("sparse<");
            if let Some(indices) = indices.as_dense().filter(|indices| !indices.is_empty()) {
                // A lone number reads as one index, however many equal ones it stands for.
                let is_single = indices.ty().shape().and_then(<[i64]>::first) == Some(&1);
                self.listed_numbers(indices, is_single && indices.is_splat());
                self.write(", ");
                self.elements(values);
            }
        } else {
            self.write("dense<");
            self.elements(attr);
        }
        self.write(">");
    }

    fn is_elided(&self, attr: &Attr) -> bool {
        let Some(limit) = self.options.elide_above else { return false };
        match attr.kind() {
            AttrKind::Dense(dense) => !dense.is_splat() && dense.len() > limit,
            AttrKind::DenseStrings { strings, .. } => strings.len() > limit.max(1),
            AttrKind::Sparse { indices, values, .. } => {
                self.is_elided(indices) || self.is_elided(values)
            }
            _ => false,
        }
    }

    fn elements(&mut self, attr: &Attr) {
        match attr.kind() {
            AttrKind::Dense(dense) if dense.is_splat() || dense.len() <= MAX_LISTED_ELEMENTS => {
                self.listed_numbers(dense, dense.is_splat());
            }
            AttrKind::Dense(dense) if dense.element_type().bit_width() == Some(1) => {
                let pack = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit);
                self.hex_string(&dense.bytes().chunks(8).map(pack).collect::<Vec<u8>>());
            }
            AttrKind::Dense(dense) => self.hex_string(dense.bytes()),
            AttrKind::DenseStrings { ty, strings } => {
                self.nested_lists(ty, strings.len() == 1, |printer, index| {
                    strings.get(index).into_iter().for_each(|string| printer.string(string));
                });
            }
            _ => self.attr_without_type(attr),
        }
    }

    fn hex_string(&mut self, bytes: &[u8]) {
        let digit = |value: u8| b"0123456789ABCDEF"[usize::from(value)];
        self.out.reserve(2 * bytes.len() + 4);
        self.write("\"0x");
        for chunk in bytes.chunks(4096) {
            let pairs: Vec<[u8; 2]> =
                chunk.iter().map(|byte| [digit(byte >> 4), digit(byte & 15)]).collect();
            self.write(std::str::from_utf8(pairs.as_flattened()).unwrap_or_default());
        }
        self.write("\"");
    }

    fn listed_numbers(&mut self, dense: &Dense, as_splat: bool) {
        let ty = Dense::number_type(dense.element_type());
        let number = |printer: &mut Self, index| {
            dense.number(index).into_iter().for_each(|bits| printer.element_number(&bits, ty));
        };
        self.nested_lists(dense.ty(), as_splat, |printer, index| {
            if dense.element_type().as_complex().is_none() {
                return number(printer, index);
            }
            printer.write("(");
            number(printer, 2 * index);
            printer.write(",");
            number(printer, 2 * index + 1);
            printer.write(")");
        });
    }

    fn nested_lists(&mut self, ty: &Type, is_splat: bool, element: impl Fn(&mut Self, usize)) {
        if is_splat {
            return element(self, 0);
        }
        let (shape, count) = (ty.shape().unwrap_or(&[]), ty.element_count().unwrap_or(0));
        // The number of lists that begin, or end, at this boundary between elements.
        let lists_at = |boundary: i64| {
            let extents = shape.iter().rev().scan(1, |extent, size| {
                *extent *= size;
                Some(*extent)
            });
            extents.take_while(|extent| boundary % extent == 0).count()
        };
        self.list(0..count, |printer, index| {
            printer.out.extend(std::iter::repeat_n('[', lists_at(index)));
            element(printer, index as usize);
            printer.out.extend(std::iter::repeat_n(']', lists_at(index + 1)));
        });
    }
}
