//! What a Clift type is, and the categories that the verifiers ask about.

use ir::{Attr, Instance, Type, TypeKind};

use super::defined::{Defined, DefinedKind};

/// The kind of a void, integer or floating-point type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrimitiveKind {
    Void,
    Generic,
    PointerOrNumber,
    Number,
    Unsigned,
    Signed,
    Float,
}

impl PrimitiveKind {
    const KEYWORDS: [(PrimitiveKind, &str); 7] = [
        (Self::Void, "void"),
        (Self::Generic, "generic"),
        (Self::PointerOrNumber, "pointer_or_number"),
        (Self::Number, "number"),
        (Self::Unsigned, "unsigned"),
        (Self::Signed, "signed"),
        (Self::Float, "float"),
    ];

    pub(super) fn parse(keyword: &str) -> Option<PrimitiveKind> {
        Self::KEYWORDS.iter().find(|(_, text)| *text == keyword).map(|(kind, _)| *kind)
    }

    pub fn keyword(self) -> &'static str {
        Self::KEYWORDS[self as usize].1
    }

    pub(crate) fn is_integer(self) -> bool {
        !matches!(self, Self::Void | Self::Float)
    }
}

/// The one view of `!clift.void`, `!clift.int` and `!clift.float`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Primitive {
    pub kind: PrimitiveKind,
    /// In bytes.
    pub size: u64,
}

impl Primitive {
    /// The name in rev.ng's C, such as `uint8_t`.
    pub fn c_name(self) -> String {
        let stem = match self.kind {
            PrimitiveKind::Void => return "void".into(),
            PrimitiveKind::Signed => "int",
            PrimitiveKind::Unsigned => "uint",
            kind => kind.keyword(),
        };
        format!("{stem}{}_t", u128::from(self.size) * 8)
    }
}

/// The outermost layer of a type.
#[derive(Clone, Copy)]
pub enum Shape<'a> {
    Primitive(Primitive),
    Pointer {
        size: u64,
        pointee: &'a Type,
    },
    /// A constant array is one of constant elements.
    Array {
        count: u64,
        element: &'a Type,
    },
    Const(&'a Type),
    Defined(Defined<'a>),
    Label,
    /// Not a Clift type.
    Foreign,
}

pub(super) fn number(attr: &Attr) -> Option<u64> {
    attr.as_i64().map(i64::cast_unsigned)
}

pub(super) fn number_attr(number: u64) -> Attr {
    Attr::i64(number.cast_signed())
}

impl<'a> Shape<'a> {
    pub fn of(ty: &'a Type) -> Shape<'a> {
        ty.instance().map_or(Shape::Foreign, Shape::of_instance)
    }

    pub(super) fn of_instance(instance: &'a Instance) -> Shape<'a> {
        Shape::read(instance).unwrap_or(Shape::Foreign)
    }

    fn read(instance: &'a Instance) -> Option<Shape<'a>> {
        let primitive = |kind, size| Shape::Primitive(Primitive { kind, size });
        Some(match (instance.name().strip_prefix("clift.")?, &instance.params[..]) {
            ("void", _) => primitive(PrimitiveKind::Void, 0),
            ("int", [kind, size, ..]) => {
                primitive(PrimitiveKind::parse(kind.as_str()?)?, number(size)?)
            }
            ("float", [size, ..]) => primitive(PrimitiveKind::Float, number(size)?),
            ("ptr", [size, pointee]) => {
                Shape::Pointer { size: number(size)?, pointee: pointee.as_type()? }
            }
            ("array", [count, element, ..]) => {
                Shape::Array { count: number(count)?, element: element.as_type()? }
            }
            ("const", [inner]) => Shape::Const(inner.as_type()?),
            ("label", _) => Shape::Label,
            _ => Shape::Defined(Defined::of_instance(instance)?),
        })
    }

    /// The shape under all qualifiers and typedefs.
    pub fn resolved(ty: &'a Type) -> Shape<'a> {
        Shape::of(resolve(ty))
    }
}

/// Takes off one qualifier or typedef.
fn peel(ty: &Type) -> Option<&Type> {
    match Shape::of(ty) {
        Shape::Const(inner) => Some(inner),
        Shape::Defined(defined) if defined.kind == DefinedKind::Typedef => defined.base(),
        _ => None,
    }
}

pub(crate) fn resolve(mut ty: &Type) -> &Type {
    while let Some(inner) = peel(ty) {
        ty = inner;
    }
    ty
}

/// `ty`, an array, with other parameters after its count.
pub(super) fn with_element(array: &Instance, element: Type, is_const_outside: bool) -> Type {
    let params =
        vec![array.params[0].clone(), Attr::of_type(element), Attr::bool(is_const_outside)];
    Type::new(TypeKind::Dialect(Instance { def: array.def, params }))
}

pub(crate) fn unqualified(ty: &Type) -> Type {
    match (Shape::of(ty), ty.instance()) {
        (Shape::Const(inner), _) => inner.clone(),
        (Shape::Array { element, .. }, Some(array)) if is_const(element) => {
            with_element(array, unqualified(element), false)
        }
        _ => ty.clone(),
    }
}

/// Whether two types are equal but for their qualifiers.
pub(crate) fn equivalent(a: &Type, b: &Type) -> bool {
    a == b || unqualified(a) == unqualified(b)
}

pub(crate) fn is_const(ty: &Type) -> bool {
    match Shape::of(ty) {
        Shape::Array { element, .. } => is_const(element),
        shape => matches!(shape, Shape::Const(_)),
    }
}

/// Unlike [`is_const`], this looks through typedefs.
pub(crate) fn is_modifiable(ty: &Type) -> bool {
    !std::iter::successors(Some(ty), |ty| peel(ty)).any(is_const)
}

pub(crate) fn is_value(ty: &Type) -> bool {
    !matches!(Shape::of(ty), Shape::Label | Shape::Foreign)
}

pub(crate) fn primitive(ty: &Type) -> Option<Primitive> {
    match Shape::resolved(ty) {
        Shape::Primitive(primitive) => Some(primitive),
        _ => None,
    }
}

pub(crate) fn defined(ty: &Type, kind: DefinedKind) -> Option<Defined<'_>> {
    match Shape::resolved(ty) {
        Shape::Defined(defined) if defined.kind == kind => Some(defined),
        _ => None,
    }
}

/// The size of a pointer, and what it points to.
pub(crate) fn pointer(ty: &Type) -> Option<(u64, &Type)> {
    match Shape::resolved(ty) {
        Shape::Pointer { size, pointee } => Some((size, pointee)),
        _ => None,
    }
}

/// The primitive type of an integer or an enum.
pub(crate) fn integer(ty: &Type) -> Option<Primitive> {
    let ty = defined(ty, DefinedKind::Enum).and_then(Defined::base).unwrap_or(ty);
    primitive(ty).filter(|primitive| primitive.kind.is_integer())
}

/// The function type of a function or of a pointer to one.
pub(crate) fn callee(ty: &Type) -> Option<Defined<'_>> {
    defined(pointer(ty).map_or(ty, |(_, pointee)| pointee), DefinedKind::Function)
}

pub(crate) fn is_void(ty: &Type) -> bool {
    primitive(ty).is_some_and(|primitive| primitive.kind == PrimitiveKind::Void)
}

pub(crate) fn is_float(ty: &Type) -> bool {
    primitive(ty).is_some_and(|primitive| primitive.kind == PrimitiveKind::Float)
}

pub(crate) fn is_primitive_integer(ty: &Type) -> bool {
    primitive(ty).is_some_and(|primitive| primitive.kind.is_integer())
}

pub(crate) fn is_scalar(ty: &Type) -> bool {
    integer(ty).is_some() || is_float(ty) || pointer(ty).is_some()
}

pub(crate) fn is_array(ty: &Type) -> bool {
    matches!(Shape::resolved(ty), Shape::Array { .. })
}

/// Whether values of the type take up memory.
pub(crate) fn is_object(ty: &Type) -> bool {
    is_value(ty) && !is_void(ty) && defined(ty, DefinedKind::Function).is_none()
}

/// The size in bytes. A struct or union that is given by its handle alone has none.
pub(crate) fn size_of(ty: &Type) -> Option<u64> {
    size_with(ty, &|_| None)
}

/// The size in bytes; `definition` completes a struct or union that is given by its handle alone.
pub fn size_with(ty: &Type, definition: &dyn Fn(&Type) -> Option<Type>) -> Option<u64> {
    match Shape::resolved(ty) {
        Shape::Primitive(Primitive { size, .. }) | Shape::Pointer { size, .. } => Some(size),
        Shape::Array { count, element } => size_with(element, definition)?.checked_mul(count),
        Shape::Defined(defined) if defined.kind == DefinedKind::Enum => size_of(defined.base()?),
        Shape::Defined(defined) if defined.is_reference() => {
            Defined::of(&definition(resolve(ty))?)?.class_size()
        }
        Shape::Defined(defined) => defined.class_size(),
        _ => None,
    }
}
