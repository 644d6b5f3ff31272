//! Making the dialect's types, and taking them apart.

use ir::spec::Hooks;
use ir::{Attr, FloatKind, Instance, Type};

use crate::DIALECT;
use crate::attrs::{count, count_of};

/// `!llvm.void`
pub fn void() -> Type {
    DIALECT.make_type("void", Vec::new())
}

/// `!llvm.token`
pub fn token() -> Type {
    DIALECT.make_type("token", Vec::new())
}

/// `!llvm.label`
pub fn label() -> Type {
    DIALECT.make_type("label", Vec::new())
}

/// `!llvm.metadata`
pub fn metadata() -> Type {
    DIALECT.make_type("metadata", Vec::new())
}

/// `!llvm.ppc_fp128`
pub fn ppc_fp128() -> Type {
    DIALECT.make_type("ppc_fp128", Vec::new())
}

/// `!llvm.x86_amx`
pub fn x86_amx() -> Type {
    DIALECT.make_type("x86_amx", Vec::new())
}

/// `!llvm.ptr`
pub fn pointer() -> Type {
    thread_local!(static POINTER: Type = pointer_in(0));
    POINTER.with(Type::clone)
}

/// `!llvm.ptr<address_space>`
pub fn pointer_in(address_space: u32) -> Type {
    DIALECT.make_type("ptr", vec![count(address_space.into())])
}

/// `!llvm.array<length x element>`
pub fn array(length: u64, element: Type) -> Type {
    DIALECT.make_type("array", vec![count(length), Attr::of_type(element)])
}

pub(crate) fn type_list(types: Vec<Type>) -> Attr {
    Attr::array(types.into_iter().map(Attr::of_type).collect())
}

/// A struct's body is whether it is packed, and then its fields. It is the key of a literal struct.
/// A named struct's key is its name; its body is a unit if it is opaque, and absent where the struct
/// is mentioned inside itself.
pub(crate) fn struct_body(fields: Vec<Type>, packed: bool) -> Attr {
    Attr::array(
        [Attr::bool(packed)].into_iter().chain(fields.into_iter().map(Attr::of_type)).collect(),
    )
}

/// `!llvm.struct<(fields)>`
pub fn literal_struct(fields: Vec<Type>, packed: bool) -> Type {
    DIALECT.make_type("struct", vec![struct_body(fields, packed)])
}

/// `!llvm.struct<"name", (fields)>`
pub fn named_struct(name: &str, fields: Vec<Type>, packed: bool) -> Type {
    DIALECT.make_type("struct", vec![Attr::string(name), struct_body(fields, packed)])
}

/// `!llvm.struct<"name", opaque>`
pub fn opaque_struct(name: &str) -> Type {
    DIALECT.make_type("struct", vec![Attr::string(name), Attr::unit()])
}

/// `!llvm.func<result (parameters)>`. A function that returns nothing has the result [`void`].
pub fn function(result: Type, parameters: Vec<Type>, is_variadic: bool) -> Type {
    let params = vec![Attr::of_type(result), type_list(parameters), Attr::bool(is_variadic)];
    DIALECT.make_type("func", params)
}

/// `!llvm.target<"name", types, numbers>`
pub fn target(name: &str, types: Vec<Type>, numbers: &[u32]) -> Type {
    let numbers = Attr::array(numbers.iter().map(|&number| count(number.into())).collect());
    DIALECT.make_type("target", vec![Attr::string(name), type_list(types), numbers])
}

fn params<'a>(ty: &'a Type, name: &str) -> Option<&'a [Attr]> {
    ty.instance().filter(|instance| instance.name() == name).map(|instance| &instance.params[..])
}

pub fn is_void(ty: &Type) -> bool {
    params(ty, "llvm.void").is_some()
}

pub fn is_pointer(ty: &Type) -> bool {
    params(ty, "llvm.ptr").is_some()
}

/// The address space of a pointer.
pub fn address_space(ty: &Type) -> Option<u32> {
    count_of(params(ty, "llvm.ptr")?.first()?).map(|space| space as u32)
}

/// The length and element type of an array.
pub fn as_array(ty: &Type) -> Option<(u64, &Type)> {
    let [length, element] = params(ty, "llvm.array")? else { return None };
    Some((count_of(length)?, element.as_type()?))
}

/// A list of types inside another type.
#[derive(Clone, Copy, Default)]
pub struct TypeList<'a>(&'a [Attr]);

impl<'a> TypeList<'a> {
    pub(crate) fn of(list: &'a Attr) -> TypeList<'a> {
        TypeList(list.as_array().unwrap_or_default())
    }

    pub fn len(self) -> usize {
        self.0.len()
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    pub fn get(self, index: usize) -> Option<&'a Type> {
        self.0.get(index)?.as_type()
    }

    pub fn iter(self) -> impl Iterator<Item = &'a Type> {
        self.0.iter().filter_map(Attr::as_type)
    }
}

/// The parts of a struct type.
#[derive(Clone, Copy)]
pub struct Struct<'a> {
    pub name: Option<&'a [u8]>,
    /// Missing if the struct is opaque, or is mentioned inside itself.
    pub fields: Option<TypeList<'a>>,
    pub is_packed: bool,
    pub is_opaque: bool,
}

impl<'a> Struct<'a> {
    pub(crate) fn of(instance: &'a Instance) -> Option<Struct<'a>> {
        let [key, body] = &instance.params[..] else { return None };
        let parts = key.as_array().or(body.as_array()).and_then(<[Attr]>::split_first);
        Some(Struct {
            name: key.as_bytes(),
            fields: parts.map(|(_, fields)| TypeList(fields)),
            is_packed: parts.is_some_and(|(packed, _)| packed.as_bool() == Some(true)),
            is_opaque: body.is_unit(),
        })
    }
}

pub fn as_struct(ty: &Type) -> Option<Struct<'_>> {
    ty.instance().filter(|instance| instance.name() == "llvm.struct").and_then(Struct::of)
}

/// The parts of a function type.
#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub result: &'a Type,
    pub parameters: TypeList<'a>,
    pub is_variadic: bool,
}

impl<'a> Function<'a> {
    pub(crate) fn of(params: &'a [Attr]) -> Option<Function<'a>> {
        let [result, parameters, is_variadic] = params else { return None };
        let parameters = TypeList::of(parameters);
        Some(Function {
            result: result.as_type()?,
            parameters,
            is_variadic: is_variadic.as_bool()?,
        })
    }

    /// The result, unless it is void.
    pub fn value(self) -> Option<&'a Type> {
        (!is_void(self.result)).then_some(self.result)
    }
}

pub fn as_function(ty: &Type) -> Option<Function<'_>> {
    Function::of(params(ty, "llvm.func")?)
}

/// The name of a target extension type.
pub(crate) fn target_name(ty: &Type) -> Option<&str> {
    params(ty, "llvm.target")?.first()?.as_str()
}

/// The type at a position in nested arrays and structs, or why there is none. It is unknown below
/// a type that is not understood.
pub fn member(container: &Type, position: &[i64]) -> Result<Type, String> {
    let mut current = container;
    for &index in position {
        let next = match (as_array(current), as_struct(current)) {
            (Some((length, element)), _) => {
                (index >= 0 && (index as u64) < length).then_some(element)
            }
            (_, Some(Struct { fields: Some(fields), .. })) => {
                usize::try_from(index).ok().and_then(|index| fields.get(index))
            }
            (_, Some(Struct { is_opaque: true, .. })) => None,
            (_, Some(_)) => return Ok(Type::unknown()),
            _ if current.is_opaque() => return Ok(Type::unknown()),
            _ => return Err(format!("expected LLVM IR structure/array type, got: '{current}'")),
        };
        current = next.ok_or_else(|| format!("position out of bounds: {index}"))?;
    }
    Ok(current.clone())
}

/// Whether LLVM has the float type.
pub fn is_float(ty: &Type) -> bool {
    use FloatKind::*;
    matches!(ty.as_float(), Some(BF16 | F16 | F32 | F64 | F80 | F128))
        || params(ty, "llvm.ppc_fp128").is_some()
}

/// Whether LLVM has the type, whatever is nested in it.
pub(crate) fn is_compatible_outside(ty: &Type) -> bool {
    match ty.instance() {
        Some(instance) => instance.def.dialect.name == "llvm",
        None => ty.is_signless() || is_float(ty) || ty.is_vector() && ty.rank() == Some(1),
    }
}

/// Whether LLVM has the type and all that is nested in it. One that is not understood passes.
pub fn is_compatible(ty: &Type) -> bool {
    if ty.bit_width().is_some() || is_pointer(ty) {
        return is_compatible_outside(ty);
    }
    let mut holds = true;
    let mut walker = ir::attr::Walker::default();
    walker.walk(ir::attr::Part::Type(ty), &mut |part| match part {
        ir::attr::Part::Type(inner) => {
            holds &= inner.is_opaque() || is_compatible_outside(inner);
            true
        }
        // The type of a length is not part of the type.
        ir::attr::Part::Attr(attr) => attr.as_int().is_none(),
    });
    holds
}

fn is_vector(ty: &Type) -> bool {
    let is_lane = |it: &Type| it.is_signless() || is_float(it) || is_pointer(it) || it.is_opaque();
    ty.is_vector() && ty.rank() == Some(1) && ty.element().is_some_and(is_lane)
}

fn is_sized(ty: &Type) -> bool {
    match ty.instance().map(Instance::name) {
        Some("llvm.void" | "llvm.func") => false,
        Some("llvm.struct") => as_struct(ty).is_some_and(|parts| !parts.is_opaque),
        Some("llvm.target") => target_name(ty).is_some_and(is_storable_target),
        _ => is_compatible_outside(ty),
    }
}

pub(crate) fn is_storable_target(name: &str) -> bool {
    name.starts_with("spirv.") || name == "aarch64.svcount"
}

pub(crate) fn bind(hooks: &mut Hooks) {
    hooks.type_test("is_llvm", is_compatible_outside);
    hooks.type_test("is_llvm_float", is_float);
    hooks.type_test("is_llvm_vector", is_vector);
    hooks.type_test("is_sized", is_sized);
    hooks.transform("with_flag", |ty| Some(literal_struct(vec![ty.clone(), Type::i1()], false)));
}
