//! Types: immutable, shared, and compared by fingerprint.

use crate::Name;
use crate::attr::node::{Cache, Digest, Node, Summary};
use crate::attr::{Attr, AttrKind, Instance};
use crate::num::FloatKind;
use std::sync::Arc;

mod layout;

/// A size, stride or offset known only at run time, written `?`.
pub const DYNAMIC: i64 = i64::MIN;

/// The width at which `index` constants are stored.
pub const INDEX_WIDTH: u32 = 64;

/// The widest integer type.
pub const MAX_INTEGER_WIDTH: u32 = (1 << 24) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    Signless,
    Signed,
    Unsigned,
}

/// What a type is. A `shape` of `None` is unranked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypeKind {
    Integer { width: u32, signedness: Signedness },
    Index,
    Float(FloatKind),
    None,
    Complex(Type),
    Tuple(Vec<Type>),
    Function { inputs: Vec<Type>, results: Vec<Type> },
    Vector { shape: Vec<i64>, scalable: Vec<bool>, element: Type },
    Tensor { shape: Option<Vec<i64>>, element: Type, encoding: Option<Attr> },
    MemRef { shape: Option<Vec<i64>>, element: Type, layout: Option<Attr>, space: Option<Attr> },
    Dialect(Instance),
    // `text` is all that follows `!dialect.`, or what stands inside `!dialect<...>`.
    Opaque { dialect: Name, text: Name },
    // The type of a value that unparsed syntax defines.
    Unknown,
}

/// A type. Cloning, comparing and hashing take constant time.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Type(Arc<Node<TypeKind>>);

thread_local! {
    static CACHE: Cache<TypeKind> = Cache::new();
    // One set for each thread, so that threads do not contend for reference counts.
    static SCALARS: Vec<Type> = {
        let signless = |width| TypeKind::Integer { width, signedness: Signedness::Signless };
        (0..=64)
            .map(signless)
            .chain([TypeKind::Index, TypeKind::None, TypeKind::Unknown])
            .chain(FloatKind::ALL.map(TypeKind::Float))
            .map(|kind| Type(Arc::new(Node { summary: summarize(&kind), kind })))
            .collect()
    };
}

const INDEX_SLOT: usize = 65;
const NONE_SLOT: usize = 66;
const UNKNOWN_SLOT: usize = 67;
const FIRST_FLOAT_SLOT: usize = 68;

fn scalar(slot: usize) -> Type {
    SCALARS.with(|scalars| scalars[slot].clone())
}

fn summarize(kind: &TypeKind) -> Summary {
    let mut digest = Digest::new(b't', kind);
    match kind {
        TypeKind::Integer { width, signedness } => digest.data(&(width, signedness)),
        TypeKind::Index | TypeKind::None => {}
        TypeKind::Float(float) => digest.data(float),
        TypeKind::Complex(element) => digest.ty(element),
        TypeKind::Tuple(types) => digest.types(types),
        TypeKind::Function { inputs, results } => {
            digest.types(inputs);
            digest.types(results);
        }
        TypeKind::Vector { shape, scalable, element } => {
            digest.bulk(&(shape, scalable), shape.len());
            digest.ty(element);
        }
        TypeKind::Tensor { shape, element, encoding } => {
            digest.bulk(shape, shape.as_ref().map_or(0, Vec::len));
            digest.ty(element);
            digest.optional(encoding.as_ref());
        }
        TypeKind::MemRef { shape, element, layout, space } => {
            digest.bulk(shape, shape.as_ref().map_or(0, Vec::len));
            digest.ty(element);
            digest.optional(layout.as_ref());
            digest.optional(space.as_ref());
        }
        TypeKind::Dialect(instance) => digest.instance(instance),
        TypeKind::Opaque { dialect, text } => {
            digest.bulk(&(dialect, text), text.len());
            digest.mark_opaque();
        }
        TypeKind::Unknown => digest.mark_opaque(),
    }
    digest.finish()
}

impl Type {
    /// Makes a type. A memref's identity layout and memory space 0 are dropped, as the defaults.
    pub fn new(mut kind: TypeKind) -> Type {
        match &mut kind {
            TypeKind::Integer { width: width @ 0..=64, signedness: Signedness::Signless } => {
                return scalar(*width as usize);
            }
            TypeKind::Index => return Type::index(),
            TypeKind::Float(float) => return Type::float(*float),
            TypeKind::Vector { shape, scalable, .. } => scalable.resize(shape.len(), false),
            TypeKind::MemRef { layout, space, .. } => {
                layout.take_if(|attr| attr.as_affine_map().is_some_and(|map| map.is_identity()));
                space.take_if(|attr| matches!(attr.kind(), AttrKind::Int(n, _) if n.is_zero()));
            }
            _ => {}
        }
        let summary = summarize(&kind);
        Type(CACHE.with(|cache| cache.share(kind, summary)))
    }

    pub fn kind(&self) -> &TypeKind {
        &self.0.kind
    }

    pub(crate) fn summary(&self) -> &Summary {
        &self.0.summary
    }

    /// A hash of the contents that stands for the type.
    pub fn fingerprint(&self) -> u128 {
        self.0.summary.wide_fingerprint()
    }

    /// Like [`Self::fingerprint`], but it covers the bodies of named types too.
    pub fn contents_fingerprint(&self) -> [u64; 2] {
        self.0.summary.contents
    }

    /// How deeply types and attributes nest here; 1 for a scalar.
    pub fn depth(&self) -> usize {
        self.0.summary.depth as usize
    }

    /// The number of nodes when written out without aliases. A type with a name counts as one.
    pub fn weight(&self) -> u64 {
        self.0.summary.weight
    }

    /// Whether some part is opaque or unknown.
    pub fn has_opaque(&self) -> bool {
        self.0.summary.has_opaque
    }

    /// Like `==`, but the bodies of named types must agree too.
    pub fn identical(&self, other: &Type) -> bool {
        self.0.summary.contents == other.0.summary.contents
    }

    /// A signless integer type.
    pub fn int(width: u32) -> Type {
        Type::integer(width, Signedness::Signless)
    }

    pub fn integer(width: u32, signedness: Signedness) -> Type {
        Type::new(TypeKind::Integer { width, signedness })
    }

    pub fn i1() -> Type {
        scalar(1)
    }

    pub fn i8() -> Type {
        scalar(8)
    }

    pub fn i16() -> Type {
        scalar(16)
    }

    pub fn i32() -> Type {
        scalar(32)
    }

    pub fn i64() -> Type {
        scalar(64)
    }

    pub fn index() -> Type {
        scalar(INDEX_SLOT)
    }

    pub fn none() -> Type {
        scalar(NONE_SLOT)
    }

    pub fn unknown() -> Type {
        scalar(UNKNOWN_SLOT)
    }

    pub fn float(kind: FloatKind) -> Type {
        scalar(FIRST_FLOAT_SLOT + kind as usize)
    }

    pub fn f16() -> Type {
        Type::float(FloatKind::F16)
    }

    pub fn f32() -> Type {
        Type::float(FloatKind::F32)
    }

    pub fn f64() -> Type {
        Type::float(FloatKind::F64)
    }

    pub fn complex(element: Type) -> Type {
        Type::new(TypeKind::Complex(element))
    }

    pub fn tuple(types: Vec<Type>) -> Type {
        Type::new(TypeKind::Tuple(types))
    }

    pub fn function(inputs: Vec<Type>, results: Vec<Type>) -> Type {
        Type::new(TypeKind::Function { inputs, results })
    }

    /// A vector with no scalable dimension.
    pub fn vector(shape: Vec<i64>, element: Type) -> Type {
        Type::new(TypeKind::Vector { shape, scalable: Vec::new(), element })
    }

    /// A ranked tensor with no encoding.
    pub fn tensor(shape: Vec<i64>, element: Type) -> Type {
        Type::new(TypeKind::Tensor { shape: Some(shape), element, encoding: None })
    }

    pub fn unranked_tensor(element: Type) -> Type {
        Type::new(TypeKind::Tensor { shape: None, element, encoding: None })
    }

    /// A ranked memref with the identity layout, in the default memory space.
    pub fn memref(shape: Vec<i64>, element: Type) -> Type {
        Type::memref_with(shape, element, None, None)
    }

    pub fn memref_with(
        shape: Vec<i64>,
        element: Type,
        layout: Option<Attr>,
        space: Option<Attr>,
    ) -> Type {
        Type::new(TypeKind::MemRef { shape: Some(shape), element, layout, space })
    }

    pub fn unranked_memref(element: Type, space: Option<Attr>) -> Type {
        Type::new(TypeKind::MemRef { shape: None, element, layout: None, space })
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.kind(), TypeKind::Unknown)
    }

    /// Whether the type itself, rather than a part of it, is opaque or unknown.
    pub fn is_opaque(&self) -> bool {
        matches!(self.kind(), TypeKind::Unknown | TypeKind::Opaque { .. })
    }

    pub fn is_none(&self) -> bool {
        matches!(self.kind(), TypeKind::None)
    }

    pub fn is_index(&self) -> bool {
        matches!(self.kind(), TypeKind::Index)
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.kind(), TypeKind::Integer { .. })
    }

    pub fn signedness(&self) -> Option<Signedness> {
        match self.kind() {
            TypeKind::Integer { signedness, .. } => Some(*signedness),
            _ => None,
        }
    }

    pub fn is_signless(&self) -> bool {
        self.signedness() == Some(Signedness::Signless)
    }

    pub fn is_signed(&self) -> bool {
        self.signedness() == Some(Signedness::Signed)
    }

    pub fn is_unsigned(&self) -> bool {
        self.signedness() == Some(Signedness::Unsigned)
    }

    /// Whether this is the signless integer type of that width.
    pub fn is_int(&self, width: u32) -> bool {
        self.is_signless() && self.bit_width() == Some(width)
    }

    pub fn is_int_or_index(&self) -> bool {
        self.is_integer() || self.is_index()
    }

    pub fn is_float(&self) -> bool {
        matches!(self.kind(), TypeKind::Float(_))
    }

    pub fn is_vector(&self) -> bool {
        matches!(self.kind(), TypeKind::Vector { .. })
    }

    pub fn is_tensor(&self) -> bool {
        matches!(self.kind(), TypeKind::Tensor { .. })
    }

    pub fn is_memref(&self) -> bool {
        matches!(self.kind(), TypeKind::MemRef { .. })
    }

    pub fn is_shaped(&self) -> bool {
        self.element().is_some()
    }

    pub fn as_float(&self) -> Option<FloatKind> {
        match self.kind() {
            TypeKind::Float(kind) => Some(*kind),
            _ => None,
        }
    }

    /// The type of a complex number's two parts.
    pub fn as_complex(&self) -> Option<&Type> {
        match self.kind() {
            TypeKind::Complex(element) => Some(element),
            _ => None,
        }
    }

    pub fn as_tuple(&self) -> Option<&[Type]> {
        match self.kind() {
            TypeKind::Tuple(types) => Some(types),
            _ => None,
        }
    }

    /// The inputs and results of a function type.
    pub fn as_function(&self) -> Option<(&[Type], &[Type])> {
        match self.kind() {
            TypeKind::Function { inputs, results } => Some((inputs, results)),
            _ => None,
        }
    }

    pub fn instance(&self) -> Option<&Instance> {
        match self.kind() {
            TypeKind::Dialect(instance) => Some(instance),
            _ => None,
        }
    }

    /// The width of an integer or float type. `index` has none.
    pub fn bit_width(&self) -> Option<u32> {
        match self.kind() {
            TypeKind::Integer { width, .. } => Some(*width),
            TypeKind::Float(kind) => Some(kind.width()),
            _ => None,
        }
    }

    /// The width at which constants of an integer, float or `index` type are stored.
    pub fn storage_width(&self) -> Option<u32> {
        if self.is_index() { Some(INDEX_WIDTH) } else { self.bit_width() }
    }

    /// The element type of a vector, tensor or memref.
    pub fn element(&self) -> Option<&Type> {
        match self.kind() {
            TypeKind::Vector { element, .. }
            | TypeKind::Tensor { element, .. }
            | TypeKind::MemRef { element, .. } => Some(element),
            _ => None,
        }
    }

    pub fn element_or_self(&self) -> &Type {
        self.element().unwrap_or(self)
    }

    /// The sizes of a ranked shaped type.
    pub fn shape(&self) -> Option<&[i64]> {
        match self.kind() {
            TypeKind::Vector { shape, .. } => Some(shape),
            TypeKind::Tensor { shape, .. } | TypeKind::MemRef { shape, .. } => shape.as_deref(),
            _ => None,
        }
    }

    pub fn rank(&self) -> Option<usize> {
        self.shape().map(<[i64]>::len)
    }

    /// Which dimensions of a vector are scalable; empty for other types.
    pub fn scalable_dims(&self) -> &[bool] {
        match self.kind() {
            TypeKind::Vector { scalable, .. } => scalable,
            _ => &[],
        }
    }

    pub fn is_scalable(&self) -> bool {
        self.scalable_dims().contains(&true)
    }

    pub fn has_static_shape(&self) -> bool {
        self.shape().is_some_and(|shape| !shape.contains(&DYNAMIC))
    }

    /// The product of a static shape, unless it overflows.
    pub fn element_count(&self) -> Option<i64> {
        let shape = self.shape().filter(|shape| !shape.contains(&DYNAMIC))?;
        if shape.contains(&0) {
            return Some(0);
        }
        shape.iter().try_fold(1i64, |count, size| count.checked_mul(*size))
    }

    pub fn encoding(&self) -> Option<&Attr> {
        match self.kind() {
            TypeKind::Tensor { encoding, .. } => encoding.as_ref(),
            _ => None,
        }
    }

    /// The same container around another element type. A scalar gives `new` itself.
    pub fn with_element(&self, new: Type) -> Type {
        if self.element().is_none() {
            return new;
        }
        let mut kind = self.kind().clone();
        if let TypeKind::Vector { element, .. }
        | TypeKind::Tensor { element, .. }
        | TypeKind::MemRef { element, .. } = &mut kind
        {
            *element = new;
        }
        Type::new(kind)
    }

    /// The same container with another shape. Other types come back unchanged.
    pub fn with_shape(&self, new: Vec<i64>) -> Type {
        let mut kind = self.kind().clone();
        match &mut kind {
            TypeKind::Vector { shape, .. } => *shape = new,
            TypeKind::Tensor { shape, .. } | TypeKind::MemRef { shape, .. } => *shape = Some(new),
            _ => return self.clone(),
        }
        Type::new(kind)
    }
}
