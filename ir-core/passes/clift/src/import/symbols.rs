//! The names and comments of functions, their arguments, and globals.

use dialects_clift::{CAttribute, Defined, identifier};
use ir::{Attr, Attrs, OpRef};

use super::{OpChange, Setting, text};
use crate::handle::Handle;
use crate::model::{Definition, Model};
use crate::ops::{C_ATTRIBUTE_KEYS, function_type, handle_of};
use crate::verify::symbol_entry;

/// The new name of a function or global, and what else changes on it.
pub(super) fn change<'a>(model: &Model, op: OpRef<'a>) -> Result<(String, OpChange<'a>), String> {
    let function = symbol_entry(model, op)?;
    let handle = handle_of(op);
    let mut change = OpChange { op, attrs: Vec::new(), arguments: Vec::new() };
    let Some(found) = Handle::parse(handle).and_then(|handle| model.find(&handle)) else {
        return Ok((
            identifier(handle.strip_prefix("/helper-function/").unwrap_or(handle)),
            change,
        ));
    };
    change.attrs.push(text("clift.comment", &found.entry.comment));
    if let Some((prototype, ty)) =
        function.and_then(|function| model.prototype(function)).zip(function_type(op))
    {
        let (here, there) = (ty.type_count(), prototype.argument_count());
        if here != there {
            return Err(format!("'{handle}' has {here} arguments here, but {there} in the model"));
        }
        change.attrs.push(text("clift.return_value_comment", &prototype.return_value_comment));
        change.arguments = arguments(model, prototype, op, ty);
    }
    Ok((found.name, change))
}

fn arguments(
    model: &Model,
    prototype: &Definition,
    op: OpRef<'_>,
    ty: Defined<'_>,
) -> Vec<Vec<Setting>> {
    let (naming, key) = (&model.naming, prototype.key);
    let describe = |handle: String, name: &str, comment: &str| {
        vec![
            text("clift.handle", &handle),
            text("clift.name", name),
            text("clift.comment", comment),
        ]
    };
    let present = op.attr("arg_attrs").and_then(Attr::as_array).unwrap_or_default();
    let present = |index: usize| present.get(index).and_then(Attr::as_dict);
    // The rev.ng that writes function types without C attributes cannot read them on arguments.
    let mark = |index, name, register| {
        ty.c_attributes().map(|_| with_c_attribute(present(index), name, register))
    };
    let mut all = Vec::new();
    for (index, entry) in &prototype.members {
        let name = naming.member(prototype, *index, entry);
        all.push(describe(format!("/cabi-argument/{key}/{index}"), &name, &entry.comment));
    }
    // The registers of a model written by hand may be in any order, so handles count where all have one.
    let registers = &prototype.argument_registers;
    let by_handle = |index| match Handle::parse(present(index)?.get("clift.handle")?.as_str()?)? {
        Handle::RawArgument(owner, register) if owner == key => {
            registers.iter().find(|(name, _)| name == register)
        }
        _ => None,
    };
    let ordered: Option<Vec<_>> = (0..registers.len()).map(by_handle).collect();
    for (register, entry) in ordered.unwrap_or_else(|| registers.iter().collect()) {
        let name = naming.register(entry, register);
        let mut settings =
            describe(format!("/raw-argument/{key}/{register}"), &name, &entry.comment);
        settings.extend(mark(all.len(), "_REG", Some(register.as_str())));
        all.push(settings);
    }
    if prototype.stack_arguments.is_some() {
        let mut settings =
            describe(format!("/raw-stack-arguments/{key}"), &naming.stack_arguments, "");
        settings.extend(mark(all.len(), "_STACK", None));
        all.push(settings);
    }
    all
}

/// The argument's list of C attributes with `name` added or brought up to date.
fn with_c_attribute(attrs: Option<&Attrs>, name: &str, argument: Option<&str>) -> Setting {
    let found =
        C_ATTRIBUTE_KEYS.into_iter().find_map(|key| Some((key, attrs?.get(key)?.as_array()?)));
    let (key, list) = found.unwrap_or((C_ATTRIBUTE_KEYS[0], &[]));
    let mut list = list.to_vec();
    list.retain(|attr| {
        CAttribute::of(attr).is_none_or(|it| it.name != name || it.only_identifier() == argument)
    });
    if !list.iter().filter_map(CAttribute::of).any(|it| it.name == name) {
        list.push(CAttribute::make(name, argument));
    }
    (key, Some(Attr::array(list)))
}
