//! Packed numbers: `dense<...>` and `array<...>`.

use super::node::Digest;
use super::{Attr, AttrKind};
use crate::num::{ApFloat, ApInt};
use crate::types::Type;
use std::sync::Arc;

/// The elements of a shaped constant, little-endian, each number in whole bytes.
///
/// Elements that are all equal are stored once. A complex element is two numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dense {
    ty: Type,
    bytes: Arc<Vec<u8>>,
}

impl Dense {
    /// The type of the numbers that elements of this type are made of.
    pub fn number_type(element: &Type) -> &Type {
        element.as_complex().unwrap_or(element)
    }

    /// The bytes that one element takes, if it is numeric.
    pub fn element_size(element: &Type) -> Option<usize> {
        let size = Dense::number_type(element).storage_width()?.div_ceil(8).max(1) as usize;
        Some(if element.as_complex().is_some() { 2 * size } else { size })
    }

    /// Takes the bytes of one element, or of all.
    pub fn from_bytes(ty: Type, mut bytes: Vec<u8>) -> Option<Dense> {
        let size = Dense::element_size(ty.element()?)?;
        let is_whole = ty.element_count().and_then(|count| size.checked_mul(count as usize));
        if !ty.has_static_shape() || (bytes.len() != size && Some(bytes.len()) != is_whole) {
            return None;
        }
        if bytes.len() > size && bytes[size..] == bytes[..bytes.len() - size] {
            bytes.truncate(size);
        }
        bytes.shrink_to_fit();
        Some(Dense { ty, bytes: Arc::new(bytes) })
    }

    /// Takes the bit patterns of the numbers of one element, or of all.
    pub fn from_numbers(ty: Type, numbers: impl IntoIterator<Item = ApInt>) -> Option<Dense> {
        let mut bytes = Vec::new();
        numbers.into_iter().for_each(|number| number.append_le_bytes(&mut bytes));
        Dense::from_bytes(ty, bytes)
    }

    /// The same elements in another shape.
    pub fn reshape(&self, ty: Type) -> Option<Dense> {
        let fits = self.is_splat() || ty.element_count() == self.ty.element_count();
        (fits && ty.has_static_shape() && ty.element() == self.ty.element())
            .then(|| Dense { ty, bytes: self.bytes.clone() })
    }

    pub fn ty(&self) -> &Type {
        &self.ty
    }

    pub fn element_type(&self) -> &Type {
        self.ty.element_or_self()
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The number of elements that the type has.
    pub fn len(&self) -> usize {
        self.ty.element_count().map_or(usize::MAX, |count| count as usize)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn is_splat(&self) -> bool {
        Dense::element_size(self.element_type()) == Some(self.bytes.len())
    }

    /// The bits of the number at `index`, where a complex element counts as two.
    pub fn number(&self, index: usize) -> Option<ApInt> {
        let width = Dense::number_type(self.element_type()).storage_width()?;
        let size = width.div_ceil(8).max(1) as usize;
        let index = if self.is_splat() { index % (self.bytes.len() / size) } else { index };
        let bytes = self.bytes.get(index.checked_mul(size)?..)?.get(..size)?;
        Some(ApInt::from_le_bytes(width, bytes))
    }

    /// The element at `index` in row-major order. A complex one is an array of two.
    pub fn get(&self, index: usize) -> Option<Attr> {
        let element = self.element_type();
        let Some(part) = element.as_complex() else {
            return Some(Attr::from_bits(self.number(index)?, element));
        };
        let real = index.checked_mul(2)?;
        let parts = [self.number(real)?, self.number(real + 1)?];
        Some(Attr::array(parts.map(|bits| Attr::from_bits(bits, part)).into()))
    }

    /// All elements; a splat is repeated.
    pub fn iter(&self) -> impl Iterator<Item = Attr> {
        (0..self.len()).map_while(|index| self.get(index))
    }

    /// All elements of an integer constant, sign-extended; a splat is repeated.
    pub fn ints(&self) -> Option<impl Iterator<Item = i64>> {
        let element = self.element_type();
        (element.is_int_or_index() && element.storage_width()? <= 64)
            .then(|| (0..self.len()).map_while(|index| self.number(index)?.to_i64()))
    }
}

/// The elements of an `array<type: ...>`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DenseArray {
    element: Type,
    /// One sign-extended word for each element; wider elements take several, lowest first.
    words: Vec<i64>,
    /// The total size of the words up to the end of each [`RUN`], so that finding a segment is quick.
    totals: Box<[usize]>,
}

const RUN: usize = 64;

fn total_size(sizes: &[i64]) -> usize {
    sizes.iter().map(|&size| size.clamp(0, u32::MAX.into()) as usize).sum()
}

impl DenseArray {
    pub(super) fn from_ints(element: Type, words: Vec<i64>) -> DenseArray {
        let totals = words.chunks_exact(RUN).scan(0, |total, run| {
            *total += total_size(run);
            Some(*total)
        });
        DenseArray { element, totals: totals.collect(), words }
    }

    /// Where part number `index` lies in a list that is cut into parts of these sizes.
    pub(crate) fn segment(&self, index: usize) -> std::ops::Range<usize> {
        let (before, rest) = self.words.split_at(index.min(self.words.len()));
        let runs = before.len() / RUN;
        let start = self.totals[..runs].last().unwrap_or(&0) + total_size(&before[runs * RUN..]);
        start..start + rest.get(..1).map_or(0, total_size)
    }

    /// Takes the bit patterns of the elements.
    pub fn from_numbers(element: Type, numbers: impl IntoIterator<Item = ApInt>) -> DenseArray {
        let mut words = Vec::new();
        for number in numbers {
            match number.to_i64() {
                Some(word) if number.width() == 1 => words.push(-word),
                Some(word) if number.width() <= 64 => words.push(word),
                _ => words.extend(number.words().into_iter().map(|word| word as i64)),
            }
        }
        DenseArray::from_ints(element, words)
    }

    pub fn element_type(&self) -> &Type {
        &self.element
    }

    fn width(&self) -> u32 {
        self.element.storage_width().unwrap_or(64)
    }

    fn words_per_element(&self) -> usize {
        self.width().div_ceil(64).max(1) as usize
    }

    pub fn len(&self) -> usize {
        self.words.len() / self.words_per_element()
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub(super) fn ints(&self) -> Option<&[i64]> {
        (!self.element.is_float() && self.width() <= 64).then_some(&self.words)
    }

    /// The bit patterns of the elements.
    pub fn numbers(&self) -> impl Iterator<Item = ApInt> {
        self.words.chunks(self.words_per_element()).map(|words| match words {
            [word] => ApInt::from_i64(self.width(), *word),
            _ => {
                let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
                ApInt::from_le_bytes(self.width(), &bytes)
            }
        })
    }

    pub(super) fn digest(&self, digest: &mut Digest) {
        digest.bulk(&self.words, self.words.len());
        digest.ty(&self.element);
    }
}

impl Attr {
    /// The integer or float of type `ty` that has these bits.
    pub fn from_bits(bits: ApInt, ty: &Type) -> Attr {
        match ty.as_float() {
            Some(kind) => Attr::ap_float(ApFloat::from_ap_bits(kind, &bits)),
            None => Attr::ap_int(bits, ty.clone()),
        }
    }

    /// The bits of an integer or float.
    pub fn to_bits(&self) -> Option<ApInt> {
        match self.kind() {
            AttrKind::Int(value, _) => Some(value.clone()),
            AttrKind::Float(value, _) => Some(value.to_ap_bits()),
            _ => None,
        }
    }

    /// `dense<...> : ty` from one element or from all. A complex element is an array of two.
    pub fn dense(ty: Type, elements: &[Attr]) -> Option<Attr> {
        let width = Dense::number_type(ty.element()?).storage_width()?;
        let mut bytes = Vec::new();
        for element in elements {
            for number in element.as_array().unwrap_or(std::slice::from_ref(element)) {
                number.to_bits().filter(|bits| bits.width() == width)?.append_le_bytes(&mut bytes);
            }
        }
        Some(Attr::new(AttrKind::Dense(Dense::from_bytes(ty, bytes)?)))
    }

    /// `dense<...> : ty` for an integer element type, from one value or from all.
    pub fn dense_ints(ty: Type, values: &[i64]) -> Option<Attr> {
        let width = ty.element().filter(|element| element.is_int_or_index())?.storage_width()?;
        let numbers = values.iter().map(|&value| ApInt::from_i64(width, value));
        Some(Attr::new(AttrKind::Dense(Dense::from_numbers(ty, numbers)?)))
    }

    /// A constant of `ty` with `scalar` in every lane; `scalar` itself when `ty` is not shaped.
    pub fn splat(ty: &Type, scalar: Attr) -> Option<Attr> {
        if ty.is_shaped() { Attr::dense(ty.clone(), &[scalar]) } else { Some(scalar) }
    }

    /// The same elements as a `dense<...>`, for a sparse constant of moderate size.
    pub fn densified(&self) -> Option<Attr> {
        const MAX_BYTES: usize = 16 << 20;
        let AttrKind::Sparse { ty, indices, values } = self.kind() else { return None };
        let (shape, values) = (ty.shape()?, values.as_dense()?);
        let size = Dense::element_size(values.element_type())?;
        let length = size.checked_mul(ty.element_count()? as usize).filter(|&n| n <= MAX_BYTES)?;
        let mut bytes = vec![0; length];
        let coordinates: Vec<i64> = indices.as_dense()?.ints()?.collect();
        // Of two entries for one index, the first counts.
        for entry in (0..values.len()).rev() {
            let index = coordinates.get(entry * shape.len()..)?.iter().zip(shape);
            let position = index.fold(0, |position, (at, size)| position * size + at) as usize;
            let value =
                values.bytes().chunks(size).nth(if values.is_splat() { 0 } else { entry })?;
            bytes.chunks_mut(size).nth(position)?.copy_from_slice(value);
        }
        Some(Attr::new(AttrKind::Dense(Dense::from_bytes(ty.clone(), bytes)?)))
    }

    /// The value in every lane of a splat, or a number itself.
    pub fn splat_value(&self) -> Option<Attr> {
        match self.kind() {
            AttrKind::Int(..) | AttrKind::Float(..) => Some(self.clone()),
            AttrKind::Dense(dense) if dense.is_splat() => dense.get(0),
            _ => None,
        }
    }

    /// The zero of a numeric type, or of a statically shaped type of such.
    pub fn zero(ty: &Type) -> Option<Attr> {
        if let Some(element) = ty.element() {
            let bytes = vec![0; Dense::element_size(element)?];
            return Some(Attr::new(AttrKind::Dense(Dense::from_bytes(ty.clone(), bytes)?)));
        }
        Some(Attr::from_bits(ApInt::zero(ty.storage_width()?), ty))
    }
}
