//! Builds and reads the attributes that are values.

use crate::{DIALECT, types};
use ir::types::Signedness;
use ir::{ApFloat, ApInt, Attr, Type};

/// The first parameter of an attribute of this name, which is its value or its list of values.
fn payload<'a>(attr: &'a Attr, name: &str) -> Option<&'a Attr> {
    attr.instance().filter(|it| it.name() == name)?.params.first()
}

pub fn is(attr: &Attr, name: &str) -> bool {
    payload(attr, name).is_some()
}

pub(crate) fn make(mnemonic: &str, value: Attr, ty: &Type) -> Attr {
    DIALECT.make_attr(mnemonic, vec![value, Attr::of_type(ty.clone())])
}

/// `#cir.poison`, `#cir.undef` or `#cir.zero`.
pub(crate) fn marker(mnemonic: &str, ty: &Type) -> Attr {
    DIALECT.make_attr(mnemonic, vec![Attr::of_type(ty.clone())])
}

pub(crate) fn number(value: ApInt, ty: &Type) -> Attr {
    let is_signed = types::as_int(ty).is_some_and(|it| it.is_signed);
    let signedness = if is_signed { Signedness::Signed } else { Signedness::Unsigned };
    let storage = Type::integer(value.width(), signedness);
    Attr::ap_int(value, storage)
}

/// The value must be as wide as the type.
pub fn int(value: ApInt, ty: &Type) -> Attr {
    make("int", number(value, ty), ty)
}

pub fn as_int(attr: &Attr) -> Option<&ApInt> {
    payload(attr, "cir.int")?.as_int()
}

/// The value of an integer constant as its type reads it, if that fits.
pub fn as_i64(attr: &Attr) -> Option<i64> {
    payload(attr, "cir.int")?.as_i64()
}

pub(crate) fn float(value: ApFloat, ty: &Type) -> Attr {
    make("fp", Attr::ap_float(value), ty)
}

pub fn as_float(attr: &Attr) -> Option<ApFloat> {
    payload(attr, "cir.fp")?.as_float().copied()
}

pub(crate) fn boolean(value: bool) -> Attr {
    make("bool", Attr::bool(value), &types::boolean())
}

pub fn as_bool(attr: &Attr) -> Option<bool> {
    payload(attr, "cir.bool")?.as_bool()
}

pub fn as_address(attr: &Attr) -> Option<i64> {
    payload(attr, "cir.ptr")?.as_i64()
}

pub fn as_string(attr: &Attr) -> Option<&[u8]> {
    payload(attr, "cir.const_array")?.as_bytes()
}

pub fn vector(lanes: Vec<Attr>, ty: &Type) -> Attr {
    make("const_vector", Attr::array(vec![Attr::array(lanes)]), ty)
}

/// The elements, members, lanes or parts of an aggregate.
pub fn elements(attr: &Attr) -> Option<&[Attr]> {
    match attr.instance()?.name() {
        "cir.const_vector" => fields(attr).first()?.as_array(),
        "cir.const_array" | "cir.const_record" | "cir.const_struct" | "cir.const_complex" => {
            Some(fields(attr)).filter(|_| as_string(attr).is_none())
        }
        _ => None,
    }
}

/// What stands between the angle brackets of an attribute such as `#cir.global_view`.
pub fn fields(attr: &Attr) -> &[Attr] {
    attr.instance().and_then(|it| it.params.first()?.as_array()).unwrap_or_default()
}

/// The function and the labels whose addresses the attribute itself takes.
pub fn as_labels(attr: &Attr) -> Option<(&str, impl Iterator<Item = &str>)> {
    let takes_address = is(attr, "cir.block_addr_info") || is(attr, "cir.block_addr_diff");
    let (function, labels) = fields(attr).split_first().filter(|_| takes_address)?;
    Some((function.as_flat_symbol()?, labels.iter().filter_map(Attr::as_str)))
}

pub struct Bitfield<'a> {
    pub storage: &'a Type,
    pub size: u32,
    pub offset: u32,
    pub is_signed: bool,
}

pub fn as_bitfield(attr: &Attr) -> Option<Bitfield<'_>> {
    let keys = attr.instance()?.param("keys")?.as_array()?;
    let field = |key| fields(attr).get(keys.iter().position(|it| it.as_str() == Some(key))?);
    let count = |key| u32::try_from(field(key)?.as_i64()?).ok();
    Some(Bitfield {
        storage: field("storage_type")?.as_type()?,
        size: count("size")?,
        offset: count("offset")?,
        is_signed: field("is_signed")?.as_bool()?,
    })
}
