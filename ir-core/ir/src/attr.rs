//! Attributes: immutable, shared, and compared by fingerprint.

use crate::Name;
use crate::affine::{AffineMap, IntegerSet};
use crate::num::{ApFloat, ApInt, FloatKind};
use crate::spec::ParamSpec;
use crate::types::{INDEX_WIDTH, Type};
use node::{Cache, Digest, Node, Summary};
use std::sync::Arc;

mod dense;
mod dict;
mod location;
pub(crate) mod node;
pub(crate) mod resources;
mod walk;

pub use dense::{Dense, DenseArray};
pub use dict::Attrs;
pub use location::Location;
pub use resources::Resources;
pub use walk::{Part, Replacer, Walker};

/// A dialect's type or attribute. Parameters that are types are wrapped in [`AttrKind::Type`].
#[derive(Clone)]
pub struct Instance {
    pub def: &'static ParamSpec,
    pub params: Vec<Attr>,
}

impl Instance {
    /// The full name, such as `llvm.ptr`.
    pub fn name(&self) -> &'static str {
        self.def.name.as_str()
    }

    /// The parameters that tell this instance from others: for a nominal one, not its body.
    pub fn identifying_params(&self) -> &[Attr] {
        match (self.def.identity, self.params.first()) {
            (Some(count), Some(first)) if !first.is_absent() => {
                &self.params[..count.min(self.params.len())]
            }
            _ => &self.params,
        }
    }

    /// Like `==`, but the bodies of nominal instances must agree too.
    pub fn identical(&self, other: &Instance) -> bool {
        self.name() == other.name()
            && self.params.len() == other.params.len()
            && self.params.iter().zip(&other.params).all(|(a, b)| a.identical(b))
    }
}

impl PartialEq for Instance {
    fn eq(&self, other: &Instance) -> bool {
        self.name() == other.name() && self.identifying_params() == other.identifying_params()
    }
}

impl Eq for Instance {}

impl std::fmt::Debug for Instance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{:?}", self.name(), self.params)
    }
}

/// What an attribute is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AttrKind {
    /// An optional parameter that was left out.
    Absent,
    Unit,
    /// An integer or `index`; booleans have type `i1`.
    Int(ApInt, Type),
    Float(ApFloat, Type),
    String(Box<[u8]>, Option<Type>),
    Type(Type),
    Array(Vec<Attr>),
    Dict(Attrs),
    /// The path of `@a::@b`.
    Symbol(Vec<Name>),
    AffineMap(AffineMap),
    IntegerSet(IntegerSet),
    DenseArray(DenseArray),
    Dense(Dense),
    /// One string for a splat, or one for each element.
    DenseStrings {
        ty: Type,
        strings: Vec<Box<[u8]>>,
    },
    /// `indices` and `values` are dense elements.
    Sparse {
        ty: Type,
        indices: Attr,
        values: Attr,
    },
    DenseResource {
        ty: Type,
        key: Name,
    },
    Strided {
        offset: i64,
        strides: Vec<i64>,
    },
    /// Told from its like by the number it was written with.
    Distinct {
        id: u64,
        inner: Attr,
    },
    Location(Location),
    Dialect(Instance),
    /// `text` is all that follows `#dialect.`, or what stands inside `#dialect<...>`.
    Opaque {
        dialect: Name,
        text: Name,
        ty: Option<Type>,
    },
}

/// An attribute. Cloning, comparing and hashing take constant time.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Attr(Arc<Node<AttrKind>>);

thread_local! {
    static CACHE: Cache<AttrKind> = Cache::new();
    static ABSENT: Attr = Attr::new(AttrKind::Absent);
    static UNIT: Attr = Attr::new(AttrKind::Unit);
}

fn summarize(kind: &AttrKind) -> Summary {
    let mut digest = Digest::new(b'a', kind);
    match kind {
        AttrKind::Absent | AttrKind::Unit => {}
        AttrKind::Int(value, ty) => {
            digest.bulk(value, value.width() as usize / 64);
            digest.ty(ty);
        }
        AttrKind::Float(value, ty) => {
            digest.data(value);
            digest.ty(ty);
        }
        AttrKind::String(bytes, ty) => {
            digest.bulk(bytes, bytes.len());
            digest.types(ty.as_slice());
        }
        AttrKind::Type(ty) => digest.ty(ty),
        AttrKind::Array(items) => digest.attrs(items),
        AttrKind::Dict(entries) => {
            for (name, value) in entries.iter() {
                digest.bulk(name, name.len());
                digest.attr(value);
            }
        }
        AttrKind::Symbol(path) => digest.bulk(path, path.iter().map(|name| name.len()).sum()),
        AttrKind::AffineMap(map) => digest.bulk(map, map.results.len()),
        AttrKind::IntegerSet(set) => digest.data(set),
        AttrKind::DenseArray(array) => array.digest(&mut digest),
        AttrKind::Dense(dense) => {
            digest.bulk(&dense.bytes(), dense.bytes().len());
            digest.ty(dense.ty());
        }
        AttrKind::DenseStrings { ty, strings } => {
            digest.bulk(strings, strings.iter().map(|string| string.len() + 1).sum());
            digest.ty(ty);
        }
        AttrKind::Sparse { ty, indices, values } => {
            digest.ty(ty);
            digest.attr(indices);
            digest.attr(values);
        }
        AttrKind::DenseResource { ty, key } => {
            digest.bulk(key, key.len());
            digest.ty(ty);
        }
        AttrKind::Strided { offset, strides } => digest.bulk(&(offset, strides), strides.len()),
        AttrKind::Distinct { id, inner } => {
            digest.data(id);
            digest.attr(inner);
        }
        AttrKind::Location(location) => location.digest(&mut digest),
        AttrKind::Dialect(instance) => digest.instance(instance),
        AttrKind::Opaque { dialect, text, ty } => {
            digest.bulk(&(dialect, text), text.len());
            digest.types(ty.as_slice());
            digest.mark_opaque();
        }
    }
    digest.finish()
}

impl Attr {
    pub fn new(kind: AttrKind) -> Attr {
        let summary = summarize(&kind);
        Attr(CACHE.with(|cache| cache.share(kind, summary)))
    }

    pub fn kind(&self) -> &AttrKind {
        &self.0.kind
    }

    pub(crate) fn summary(&self) -> &Summary {
        &self.0.summary
    }

    /// A hash of the contents that stands for the attribute.
    pub fn fingerprint(&self) -> u128 {
        self.0.summary.wide_fingerprint()
    }

    /// How deeply types and attributes nest here.
    pub fn depth(&self) -> usize {
        self.0.summary.depth as usize
    }

    /// The number of nodes when written out without aliases. One with a name counts as one.
    pub fn weight(&self) -> u64 {
        self.0.summary.weight
    }

    /// Whether some part is opaque or unknown.
    pub fn has_opaque(&self) -> bool {
        self.0.summary.has_opaque
    }

    /// Like `==`, but the bodies of nominal instances must agree too.
    pub fn identical(&self, other: &Attr) -> bool {
        self.0.summary.contents == other.0.summary.contents
    }

    pub fn absent() -> Attr {
        ABSENT.with(Attr::clone)
    }

    pub fn unit() -> Attr {
        UNIT.with(Attr::clone)
    }

    pub fn bool(value: bool) -> Attr {
        Attr::ap_int(ApInt::from_bool(value), Type::i1())
    }

    /// An integer, wrapped or sign-extended to the width of `ty`.
    pub fn int(value: i64, ty: Type) -> Attr {
        Attr::ap_int(ApInt::from_i64(ty.bit_width().unwrap_or(INDEX_WIDTH), value), ty)
    }

    /// An integer that already has the width of `ty`.
    pub fn ap_int(value: ApInt, ty: Type) -> Attr {
        Attr::new(AttrKind::Int(value, ty))
    }

    pub fn i64(value: i64) -> Attr {
        Attr::int(value, Type::i64())
    }

    pub fn i32(value: i32) -> Attr {
        Attr::int(value.into(), Type::i32())
    }

    pub fn index(value: i64) -> Attr {
        Attr::int(value, Type::index())
    }

    /// A float, rounded to the format of `ty`.
    pub fn float(value: f64, ty: Type) -> Attr {
        Attr::ap_float(ApFloat::from_f64(ty.as_float().unwrap_or(FloatKind::F64), value))
    }

    pub fn ap_float(value: ApFloat) -> Attr {
        Attr::new(AttrKind::Float(value, Type::float(value.kind())))
    }

    pub fn string(text: &str) -> Attr {
        Attr::new(AttrKind::String(text.as_bytes().into(), None))
    }

    pub fn of_type(ty: Type) -> Attr {
        Attr::new(AttrKind::Type(ty))
    }

    pub fn array(items: Vec<Attr>) -> Attr {
        Attr::new(AttrKind::Array(items))
    }

    pub fn dict(entries: Attrs) -> Attr {
        Attr::new(AttrKind::Dict(entries))
    }

    /// The flat reference `@name`.
    pub fn symbol(name: &str) -> Attr {
        Attr::new(AttrKind::Symbol(vec![name.into()]))
    }

    /// `array<element: ...>` for an integer type of up to 64 bits.
    pub fn int_array(element: Type, values: Vec<i64>) -> Attr {
        Attr::new(AttrKind::DenseArray(DenseArray::from_ints(element, values)))
    }

    pub fn i32_array(values: &[i32]) -> Attr {
        Attr::int_array(Type::i32(), values.iter().map(|&value| value.into()).collect())
    }

    pub fn i64_array(values: &[i64]) -> Attr {
        Attr::int_array(Type::i64(), values.to_vec())
    }

    pub fn bool_array(values: &[bool]) -> Attr {
        Attr::int_array(Type::i1(), values.iter().map(|&value| value.into()).collect())
    }

    pub fn affine_map(map: AffineMap) -> Attr {
        Attr::new(AttrKind::AffineMap(map))
    }

    pub fn integer_set(set: IntegerSet) -> Attr {
        Attr::new(AttrKind::IntegerSet(set))
    }

    pub fn strided(strides: Vec<i64>, offset: i64) -> Attr {
        Attr::new(AttrKind::Strided { offset, strides })
    }

    pub fn location(location: Location) -> Attr {
        Attr::new(AttrKind::Location(location))
    }

    pub fn is_absent(&self) -> bool {
        matches!(self.kind(), AttrKind::Absent)
    }

    pub fn is_unit(&self) -> bool {
        matches!(self.kind(), AttrKind::Unit)
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self.kind() {
            AttrKind::Int(value, ty) if ty.is_int(1) => Some(!value.is_zero()),
            _ => None,
        }
    }

    pub fn as_int(&self) -> Option<&ApInt> {
        match self.kind() {
            AttrKind::Int(value, _) => Some(value),
            _ => None,
        }
    }

    /// An integer's value: signed, unless its type is unsigned. So `true` is -1.
    pub fn as_i64(&self) -> Option<i64> {
        match self.kind() {
            AttrKind::Int(value, ty) if ty.is_unsigned() => value.to_u64()?.try_into().ok(),
            AttrKind::Int(value, _) => value.to_i64(),
            _ => None,
        }
    }

    pub fn as_float(&self) -> Option<&ApFloat> {
        match self.kind() {
            AttrKind::Float(value, _) => Some(value),
            _ => None,
        }
    }

    /// The text of a string that is valid UTF-8.
    pub fn as_str(&self) -> Option<&str> {
        std::str::from_utf8(self.as_bytes()?).ok()
    }

    pub fn as_bytes(&self) -> Option<&[u8]> {
        match self.kind() {
            AttrKind::String(bytes, _) => Some(bytes),
            _ => None,
        }
    }

    pub fn as_type(&self) -> Option<&Type> {
        match self.kind() {
            AttrKind::Type(ty) => Some(ty),
            _ => None,
        }
    }

    pub fn as_array(&self) -> Option<&[Attr]> {
        match self.kind() {
            AttrKind::Array(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_dict(&self) -> Option<&Attrs> {
        match self.kind() {
            AttrKind::Dict(entries) => Some(entries),
            _ => None,
        }
    }

    pub fn as_symbol(&self) -> Option<&[Name]> {
        match self.kind() {
            AttrKind::Symbol(path) => Some(path),
            _ => None,
        }
    }

    pub fn as_flat_symbol(&self) -> Option<&str> {
        match self.as_symbol()? {
            [name] => Some(name),
            _ => None,
        }
    }

    pub fn as_dense_array(&self) -> Option<&DenseArray> {
        match self.kind() {
            AttrKind::DenseArray(array) => Some(array),
            _ => None,
        }
    }

    /// The elements of an integer `array<...>`, sign-extended; booleans are 0 and 1.
    pub fn as_ints(&self) -> Option<&[i64]> {
        self.as_dense_array()?.ints()
    }

    pub fn as_dense(&self) -> Option<&Dense> {
        match self.kind() {
            AttrKind::Dense(dense) => Some(dense),
            _ => None,
        }
    }

    pub fn as_affine_map(&self) -> Option<&AffineMap> {
        match self.kind() {
            AttrKind::AffineMap(map) => Some(map),
            _ => None,
        }
    }

    pub fn as_integer_set(&self) -> Option<&IntegerSet> {
        match self.kind() {
            AttrKind::IntegerSet(set) => Some(set),
            _ => None,
        }
    }

    pub fn as_location(&self) -> Option<&Location> {
        match self.kind() {
            AttrKind::Location(location) => Some(location),
            _ => None,
        }
    }

    pub fn instance(&self) -> Option<&Instance> {
        match self.kind() {
            AttrKind::Dialect(instance) => Some(instance),
            _ => None,
        }
    }

    /// Whether this is `dense<...>`, `sparse<...>` or `dense_resource<...>`.
    pub fn is_elements(&self) -> bool {
        matches!(
            self.kind(),
            AttrKind::Dense(_)
                | AttrKind::DenseStrings { .. }
                | AttrKind::Sparse { .. }
                | AttrKind::DenseResource { .. }
        )
    }

    /// The type of a typed attribute.
    pub fn ty(&self) -> Option<&Type> {
        match self.kind() {
            AttrKind::Int(_, ty)
            | AttrKind::Float(_, ty)
            | AttrKind::DenseStrings { ty, .. }
            | AttrKind::Sparse { ty, .. }
            | AttrKind::DenseResource { ty, .. } => Some(ty),
            AttrKind::Dense(dense) => Some(dense.ty()),
            AttrKind::String(_, ty) | AttrKind::Opaque { ty, .. } => ty.as_ref(),
            AttrKind::Dialect(instance) => instance.params.get(instance.def.self_type?)?.as_type(),
            _ => None,
        }
    }
}
