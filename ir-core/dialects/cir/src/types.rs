//! Builds and reads the dialect's types.

use crate::DIALECT;
use ir::{Attr, FloatKind, Type};

fn params<'a>(ty: &'a Type, name: &str) -> Option<&'a [Attr]> {
    ty.instance().filter(|it| it.name() == name).map(|it| it.params.as_slice())
}

pub(crate) fn type_list(attr: &Attr) -> Option<Vec<Type>> {
    Some(attr.as_array()?.iter().filter_map(Attr::as_type).cloned().collect())
}

pub(crate) fn list_attr(types: Vec<Type>) -> Attr {
    Attr::array(types.into_iter().map(Attr::of_type).collect())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Int {
    pub is_signed: bool,
    pub width: u32,
}

pub fn int(Int { is_signed, width }: Int) -> Type {
    DIALECT.make_type("int", vec![Attr::bool(is_signed), Attr::i64(width.into())])
}

pub fn as_int(ty: &Type) -> Option<Int> {
    let params = params(ty, "cir.int")?;
    Some(Int { is_signed: params[0].as_bool()?, width: params[1].as_i64()?.try_into().ok()? })
}

pub(crate) fn boolean() -> Type {
    DIALECT.make_type("bool", Vec::new())
}

pub fn is_bool(ty: &Type) -> bool {
    params(ty, "cir.bool").is_some()
}

pub(crate) fn void() -> Type {
    DIALECT.make_type("void", Vec::new())
}

pub fn is_void(ty: &Type) -> bool {
    params(ty, "cir.void").is_some()
}

pub fn as_float(ty: &Type) -> Option<FloatKind> {
    let instance = ty.instance()?;
    Some(match instance.name() {
        "cir.float" => FloatKind::F32,
        "cir.double" => FloatKind::F64,
        "cir.f16" => FloatKind::F16,
        "cir.bf16" => FloatKind::BF16,
        "cir.f80" => FloatKind::F80,
        "cir.f128" => FloatKind::F128,
        "cir.long_double" => as_float(instance.params[0].as_type()?)?,
        _ => return None,
    })
}

pub fn pointee(ty: &Type) -> Option<&Type> {
    params(ty, "cir.ptr")?[0].as_type()
}

/// What a pointer type says after its pointee, as it was written.
pub fn address_space(ty: &Type) -> Option<&Attr> {
    params(ty, "cir.ptr").map(|params| &params[1]).filter(|space| !space.is_absent())
}

fn sized<'a>(ty: &'a Type, name: &str) -> Option<(u64, &'a Type)> {
    let params = params(ty, name)?;
    Some((params[1].as_i64()?.try_into().ok()?, params[0].as_type()?))
}

pub fn as_array(ty: &Type) -> Option<(u64, &Type)> {
    sized(ty, "cir.array")
}

pub fn as_vector(ty: &Type) -> Option<(u64, &Type)> {
    sized(ty, "cir.vector")
}

pub fn is_scalable(ty: &Type) -> bool {
    params(ty, "cir.vector").is_some_and(|params| params[2].as_bool() == Some(true))
}

/// The type of a vector's lanes, or any other type itself.
pub fn scalar(ty: &Type) -> &Type {
    as_vector(ty).map_or(ty, |(_, lane)| lane)
}

pub fn as_complex(ty: &Type) -> Option<&Type> {
    params(ty, "cir.complex")?[0].as_type()
}

pub struct Function {
    pub inputs: Vec<Type>,
    /// `None` for a function that returns void.
    pub result: Option<Type>,
    pub is_variadic: bool,
}

impl Function {
    pub(crate) fn into_params(self) -> Vec<Attr> {
        let result = self.result.filter(|ty| !is_void(ty)).map_or_else(Attr::absent, Attr::of_type);
        vec![list_attr(self.inputs), result, Attr::bool(self.is_variadic)]
    }

    pub(crate) fn from_params(params: &[Attr]) -> Option<Function> {
        Some(Function {
            inputs: type_list(&params[0])?,
            result: params[1].as_type().cloned(),
            is_variadic: params[2].as_bool()?,
        })
    }
}

pub fn as_function(ty: &Type) -> Option<Function> {
    Function::from_params(params(ty, "cir.func")?)
}

#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub name: Option<&'a str>,
    /// `struct`, `union` or `class`.
    pub kind: &'a str,
    /// `None` if it is incomplete, or mentioned by name alone.
    pub members: Option<&'a [Attr]>,
    /// A union's padding, where that is written apart from the members.
    pub padding: Option<&'a Type>,
    flags: &'a [Attr],
}

impl<'a> Record<'a> {
    pub(crate) fn from_params(params: &'a [Attr]) -> Option<Record<'a>> {
        Some(Record {
            name: params[0].as_str(),
            kind: params[1].as_str()?,
            members: params[2].as_array(),
            flags: params[3].as_array()?,
            padding: params[5].as_type(),
        })
    }

    /// Whether it is marked `packed`, `padded` or `incomplete`.
    pub fn has(self, flag: &str) -> bool {
        self.flags.iter().any(|it| it.as_str() == Some(flag))
    }

    pub fn is_union(self) -> bool {
        self.kind == "union"
    }

    pub fn member(self, index: i64) -> Option<&'a Type> {
        self.members?.get(usize::try_from(index).ok()?)?.as_type()
    }
}

pub fn as_record(ty: &Type) -> Option<Record<'_>> {
    Record::from_params(params(ty, "cir.record")?)
}
