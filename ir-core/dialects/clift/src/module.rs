//! The rules for a module that is marked `clift.module`.

use ir::spec::Trait;
use ir::{Attr, Checked, FxHashMap, FxHashSet, OpRef, Type, require};

use crate::ops::ensure;
use crate::types::shape::{self, Shape, size_with};
use crate::types::{Defined, DefinedKind, TypeWalker};

pub(crate) fn verify_attribute(module: OpRef<'_>, name: &str, value: &Attr) -> Checked {
    if name != "clift.module" {
        return Ok(());
    }
    require!(module, value.is_unit(), "expected 'clift.module' attribute to be a unit attribute.");
    require!(
        module,
        module.is("builtin.module"),
        "expected 'clift.module' attribute to be attached to 'builtin.module'"
    );
    let body = module.body;
    let definition = |ty: &Type| body.definitions.get(ty).map(|definition| definition.ty.clone());
    let mut walker = TypeWalker::new(&definition);
    let mut used = Vec::new();
    for id in body.pre_order(module.id) {
        let op = body.op(id);
        if op.has(Trait::Unknown) {
            continue;
        }
        if id != module.id {
            placement(op, op.parent().is_some_and(|parent| parent.id == module.id))?;
        }
        let mut foreign = None;
        walker.op(op, &mut |ty| match Shape::of(ty) {
            Shape::Foreign if !ty.is_unknown() => foreign = Some(ty.clone()),
            Shape::Defined(_) => used.push((op, ty.clone())),
            _ => {}
        });
        if let Some(ty) = foreign {
            return Err(op.plain_error(format!("Clift ModuleOp contains a non-Clift type: '{ty}'")));
        }
    }
    definitions(&used)
}

fn placement(op: OpRef<'_>, is_top_level: bool) -> Checked {
    match (op.spec.has_tag("global"), is_top_level) {
        (true, false) => ensure(op, false, "must be directly nested within a ModuleOp."),
        (false, true) => ensure(op, false, "cannot be directly nested within a ModuleOp."),
        _ => Ok(()),
    }
}

/// Checks the types that have handles; each comes with the first op that uses it.
fn definitions(used: &[(OpRef<'_>, Type)]) -> Checked {
    let used = || used.iter().filter_map(|(op, ty)| Some((*op, ty, Defined::of(ty)?)));
    let mut by_handle: FxHashMap<&str, (&Type, Defined)> = FxHashMap::default();
    for (op, ty, defined) in used().filter(|(.., defined)| !defined.is_reference()) {
        let (first_type, first) = *by_handle.entry(defined.handle()).or_insert((ty, defined));
        if !first.has_structure_of(defined) && !ty.has_opaque() && !first_type.has_opaque() {
            let handle = defined.handle();
            return Err(op.plain_error(format!(
                "Found two distinct type definitions with the same handle: '{handle}'"
            )));
        }
    }
    let definition = |ty: &Type| {
        by_handle
            .get(Defined::of(ty)?.handle())
            .map(|(found, _)| (*found).clone())
            .filter(|found| found == ty)
    };
    let mut finished = FxHashSet::default();
    for (op, ty, defined) in used().filter(|(.., defined)| defined.kind.is_class()) {
        let fault = match defined.is_reference() {
            true if op.body.definitions.is_whole && definition(ty).is_none() => {
                Some("Clift ModuleOp contains an incomplete type")
            }
            true => None,
            false if contains_itself(defined, &by_handle, &mut finished) => {
                Some("Clift ModuleOp contains a recursive class type")
            }
            false => layout(defined, &definition).err(),
        };
        if let Some(fault) = fault {
            let mut error = op.plain_error(format!("{fault}: '{}'", defined.handle()));
            error.span =
                op.body.definitions.get(ty).map_or(error.span, |definition| definition.name);
            return Err(error);
        }
    }
    Ok(())
}

/// The struct or union that an object of this type is made of.
fn class_inside(mut ty: &Type) -> Option<Defined<'_>> {
    while let Shape::Array { element, .. } = Shape::resolved(ty) {
        ty = element;
    }
    Defined::of(shape::resolve(ty)).filter(|defined| defined.kind.is_class())
}

/// Whether following fields by value leads in a circle. `finished` holds the types known not to.
fn contains_itself<'a>(
    class: Defined<'a>,
    by_handle: &FxHashMap<&str, (&Type, Defined<'a>)>,
    finished: &mut FxHashSet<&'a str>,
) -> bool {
    let mut on_path = FxHashSet::from_iter([class.handle()]);
    let mut path = vec![(class.handle(), class.types())];
    while let Some((handle, fields)) = path.last_mut() {
        let Some(field) = fields.next() else {
            finished.insert(*handle);
            on_path.remove(handle);
            path.pop();
            continue;
        };
        let inner = class_inside(field).and_then(|inner| by_handle.get(inner.handle()));
        if let Some((_, inner)) =
            inner.filter(|(_, inner)| inner.kind.is_class() && !finished.contains(inner.handle()))
        {
            if !on_path.insert(inner.handle()) {
                return true;
            }
            path.push((inner.handle(), inner.types()));
        }
    }
    false
}

fn layout(
    class: Defined<'_>,
    definition: &dyn Fn(&Type) -> Option<Type>,
) -> Result<(), &'static str> {
    let mut names = FxHashSet::default();
    let has_repeated_name =
        class.members().any(|field| !field.name.is_empty() && !names.insert(field.name));
    if class.kind == DefinedKind::Union {
        return match (class.type_count(), has_repeated_name) {
            (0, _) => Err("union types must have at least one field"),
            (_, true) => Err("union field names must be empty or unique"),
            _ => Ok(()),
        };
    }
    let size = class
        .class_size()
        .filter(|size| *size > 0)
        .ok_or("struct type cannot have a size of zero")?;
    let mut end = 0;
    for field in class.members() {
        if u128::from(field.number) < end {
            return Err("Fields of structs must be ordered by offset, and they cannot overlap");
        }
        end = u128::from(field.number)
            + u128::from(field.ty.and_then(|ty| size_with(ty, definition)).unwrap_or(0));
    }
    if end > u128::from(size) {
        return Err("offset + size of field of struct type is greater than the struct type size");
    }
    if has_repeated_name { Err("struct field names must be empty or unique") } else { Ok(()) }
}
