//! The names and comments of types and their members.

use dialects_clift::{Defined, DefinedKind, Description, identifier};
use ir::FxHashSet;
use ir::Type;

use super::TypeChange;
use crate::handle::Handle;
use crate::model::{Definition, Model};
use crate::verify::type_definition;

fn described(name: String, comment: &str) -> Description {
    Description { name, comment: comment.to_owned() }
}

/// What a type that has a handle and is written in full gets from the model.
pub(super) fn change(model: &Model, ty: &Type) -> Result<Option<TypeChange>, String> {
    let Some(defined) = Defined::of(ty).filter(|defined| !defined.is_reference()) else {
        return Ok(None);
    };
    let change = from_model(model, defined)?;
    let mut names = FxHashSet::default();
    match change
        .members
        .iter()
        .find(|member| !member.name.is_empty() && !names.insert(&member.name))
    {
        Some(member) => Err(format!(
            "two members of '{}' would both be named '{}'",
            defined.handle(),
            member.name
        )),
        None => Ok(Some(change)),
    }
}

fn from_model(model: &Model, defined: Defined<'_>) -> Result<TypeChange, String> {
    let naming = &model.naming;
    let unknown = || format!("the model has no entry for '{}'", defined.handle());
    let handle = Handle::parse(defined.handle());
    if let (Some(Handle::RawStackArguments(key)), DefinedKind::Struct) = (&handle, defined.kind) {
        let function = model.definition(*key).ok_or_else(unknown)?;
        let fields =
            function.stack_arguments.and_then(|key| model.definition(key)).ok_or_else(unknown)?;
        let own = described(naming.definition(function), &fields.entry.comment);
        return Ok(TypeChange { own, members: members(model, defined, fields)? });
    }
    if let Some(definition) = type_definition(model, defined)? {
        let own = described(naming.definition(definition), &definition.entry.comment);
        return Ok(TypeChange { own, members: members(model, defined, definition)? });
    }
    let (name, members) = match handle.ok_or_else(unknown)? {
        Handle::HelperFunction(name) => (identifier(name), Vec::new()),
        Handle::HelperStructType(name) => {
            let fields =
                (0..defined.type_count()).map(|index| described(format!("field_{index}"), ""));
            (naming.returned_struct(&identifier(name)), fields.collect())
        }
        // The name follows the struct's own size, whatever the handle says.
        Handle::OpaqueType(_) => {
            let fields =
                defined.members().map(|field| described(field.name.to_owned(), field.comment));
            (naming.opaque_type(defined.class_size().unwrap_or_default()), fields.collect())
        }
        Handle::ArtificialStruct(key) => {
            let function = model.definition(key).ok_or_else(unknown)?;
            (
                naming.returned_struct(&naming.definition(function)),
                returned_registers(model, defined, function)?,
            )
        }
        _ => return Err(unknown()),
    };
    Ok(TypeChange { own: described(name, ""), members })
}

/// Members are matched by offset, index or value, and not by their own handles.
fn members(
    model: &Model,
    defined: Defined<'_>,
    definition: &Definition,
) -> Result<Vec<Description>, String> {
    let what = match defined.kind {
        DefinedKind::Struct => "field at offset",
        DefinedKind::Union => "field with index",
        _ => "entry with value",
    };
    let describe = |number: u64| {
        let missing = || format!("the model has no {what} {number} in '{}'", defined.handle());
        let entry = definition.member(number).ok_or_else(missing)?;
        Ok(described(model.naming.member(definition, number, entry), &entry.comment))
    };
    defined.members().map(|member| describe(member.number)).collect()
}

fn returned_registers(
    model: &Model,
    defined: Defined<'_>,
    function: &Definition,
) -> Result<Vec<Description>, String> {
    let registers = &function.return_registers;
    let (here, there) = (defined.type_count(), registers.len());
    if here != there {
        return Err(format!(
            "'{}' has {here} fields here, but {there} return values in the model",
            defined.handle()
        ));
    }
    let by_handle = |handle| match Handle::parse(handle)? {
        Handle::ReturnRegister(_, register) => registers.iter().find(|(name, _)| name == register),
        _ => None,
    };
    let ordered: Option<Vec<_>> = defined.members().map(|field| by_handle(field.handle)).collect();
    let ordered = ordered.unwrap_or_else(|| registers.iter().collect()).into_iter();
    Ok(ordered
        .map(|(register, entry)| described(model.naming.register(entry, register), &entry.comment))
        .collect())
}
