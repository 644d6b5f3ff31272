//! `clift-verify-against-model`: do the handles lead to entries of the right kind?

use dialects_clift::{
    CAttribute, Defined, DefinedKind, Primitive, PrimitiveKind, Shape, TypeWalker,
};
use ir::FxHashSet;
use ir::pass::{PassContext, PassResult};
use ir::{Attr, Diagnostic, OpRef, Type};

use crate::handle::{DefinitionKind, Handle};
use crate::model::{Definition, Function, Model};
use crate::ops::{C_ATTRIBUTE_KEYS, function_type, handle_of};

pub(crate) fn run(cx: &mut PassContext<'_>, model: &Model) -> PassResult {
    let body = cx.body();
    let definition = |ty: &Type| body.definitions.get(ty).map(|definition| definition.ty.clone());
    let mut walker = TypeWalker::new(&definition);
    let mut seen = FxHashSet::default();
    let mut errors = Vec::new();
    body.walk(cx.root, &mut |op| {
        walker.op(op, &mut |ty| {
            for message in
                type_faults(model, ty).into_iter().filter(|message| seen.insert(message.clone()))
            {
                let span = body.definitions.get(ty).map_or(op.span(), |definition| definition.name);
                errors.push(Diagnostic::error(span, message));
            }
        });
        errors.extend(symbol_faults(model, op).into_iter().map(|message| op.plain_error(message)));
    });
    errors.into_iter().for_each(|error| cx.report(error));
    Ok(())
}

fn contains(what: &str, handle: &str) -> String {
    format!("Clift ModuleOp contains {what}: '{handle}'")
}

/// What is wrong with the type itself, leaving aside the types inside it.
pub(crate) fn type_faults(model: &Model, ty: &Type) -> Vec<String> {
    match Shape::of(ty) {
        Shape::Primitive(primitive) if !is_in_model(primitive) => {
            let Primitive { kind, size } = primitive;
            vec![format!("the model has no {} primitive type of {size} bytes", kind.keyword())]
        }
        Shape::Defined(defined) => match type_definition(model, defined) {
            Ok(definition) => definition
                .map(|definition| attribute_faults(defined, definition))
                .unwrap_or_default(),
            Err(fault) => vec![fault],
        },
        _ => Vec::new(),
    }
}

fn is_in_model(Primitive { kind, size }: Primitive) -> bool {
    let (is_integer, is_float) =
        (matches!(size, 1 | 2 | 4 | 8 | 16), matches!(size, 2 | 4 | 8 | 10 | 12 | 16));
    match kind {
        PrimitiveKind::Void => true,
        PrimitiveKind::Float => is_float,
        PrimitiveKind::Generic => is_integer || is_float,
        _ => is_integer,
    }
}

/// Checks a type's handle. The ranks that the model does not list give no definition.
pub(crate) fn type_definition<'m>(
    model: &'m Model,
    defined: Defined<'_>,
) -> Result<Option<&'m Definition>, String> {
    let fault = |what: &str| contains(what, defined.handle());
    let unknown = || fault("DefinedType with invalid handle");
    let (kind, rank) = match Handle::parse(defined.handle()).ok_or_else(unknown)? {
        Handle::TypeDefinition(key) => {
            let definition = model.definition(key).ok_or_else(unknown)?;
            let (fits, name) = match defined.kind {
                DefinedKind::Struct => (key.kind == DefinitionKind::Struct, "StructType"),
                DefinedKind::Union => (key.kind == DefinitionKind::Union, "UnionType"),
                DefinedKind::Enum => (key.kind == DefinitionKind::Enum, "EnumType"),
                DefinedKind::Typedef => (key.kind == DefinitionKind::Typedef, "TypedefType"),
                DefinedKind::Function => (key.kind.is_function(), "FunctionType"),
            };
            return if fits {
                Ok(Some(definition))
            } else {
                Err(fault(&format!("{name} with invalid handle")))
            };
        }
        Handle::HelperFunction(_) => (DefinedKind::Function, "HelperFunction"),
        Handle::HelperStructType(_) => (DefinedKind::Struct, "HelperStructType"),
        Handle::ArtificialStruct(_) => (DefinedKind::Struct, "ArtificialStruct"),
        Handle::OpaqueType(_) => (DefinedKind::Struct, "OpaqueType"),
        _ => return Err(unknown()),
    };
    let wanted = if kind == DefinedKind::Struct { "struct" } else { "function" };
    if defined.kind == kind {
        Ok(None)
    } else {
        Err(fault(&format!("non-{wanted} type with {rank} handle")))
    }
}

/// Compares a list of C attributes with the one that the model implies: a name, and its argument if
/// it takes one. With `is_required`, leaving it out is a fault too.
fn list_faults(
    list: &Attr,
    expected: Option<(&str, Option<&str>)>,
    is_required: bool,
    owner: &str,
) -> Vec<String> {
    let Some(list) = list.as_array() else { return Vec::new() };
    let mut faults = Vec::new();
    let mut count = 0;
    for attribute in list.iter().filter_map(CAttribute::of) {
        let Some((name, argument)) = expected.filter(|(name, _)| *name == attribute.name) else {
            faults.push(format!(
                "the model does not allow the C attribute `{}` on '{owner}'",
                attribute.name
            ));
            continue;
        };
        count += 1;
        match (argument, attribute.only_identifier()) {
            (None, _) if attribute.arguments.is_some() => {
                faults.push(format!("`{name}` takes no arguments, on '{owner}'"))
            }
            (Some(_), None) => {
                faults.push(format!("`{name}` takes exactly one identifier, on '{owner}'"))
            }
            (Some(wanted), Some(found)) if wanted != found => {
                faults.push(format!(
                    "`{name}` is '{found}' on '{owner}', but '{wanted}' in the model"
                ));
            }
            _ => {}
        }
    }
    match (expected, count) {
        (Some((name, _)), 0) if is_required => {
            faults.push(format!("the model requires `{name}` on '{owner}'"))
        }
        (Some((name, _)), 2..) => faults.push(format!("`{name}` is repeated on '{owner}'")),
        _ => {}
    }
    faults
}

/// A type without a list is in the older spelling, which has no C attributes to compare.
fn attribute_faults(defined: Defined<'_>, definition: &Definition) -> Vec<String> {
    let expected = match (defined.kind, &definition.abi) {
        (DefinedKind::Function, Some(abi)) => Some(("_ABI", Some(abi.as_str()))),
        (DefinedKind::Struct, _) => {
            definition.can_contain_code.then_some(("_CAN_CONTAIN_CODE", None))
        }
        _ => return Vec::new(),
    };
    defined
        .c_attributes()
        .map(|list| list_faults(list, expected, true, defined.handle()))
        .unwrap_or_default()
}

/// Checks the handle of a function or global. Helpers and globals give no function.
pub(crate) fn symbol_entry<'m>(
    model: &'m Model,
    op: OpRef<'_>,
) -> Result<Option<&'m Function>, String> {
    let text = handle_of(op);
    let handle = Handle::parse(text);
    let function = handle.as_ref().and_then(|handle| model.function(handle));
    let fault = match (op.is("clift.func"), &handle, function) {
        (true, _, Some(_)) | (true, Some(Handle::HelperFunction(_)), _) => return Ok(function),
        (true, Some(Handle::Function(_)), _) => "function with invalid isolated handle",
        (true, Some(Handle::DynamicFunction(_)), _) => "function with invalid imported handle",
        (true, ..) => "function with invalid handle",
        (false, Some(segment @ Handle::Segment(..)), _) if model.find(segment).is_some() => {
            return Ok(None);
        }
        (false, Some(Handle::Segment(..)), _) => "global variable with invalid segment handle",
        (false, ..) => "global variable with invalid handle",
    };
    Err(contains(fault, text))
}

/// What is wrong with a function or a global, leaving aside its types. Other ops have no faults.
pub(crate) fn symbol_faults(model: &Model, op: OpRef<'_>) -> Vec<String> {
    if !op.spec.has_tag("global") || op.dialect_name() != "clift" {
        return Vec::new();
    }
    match symbol_entry(model, op) {
        Err(fault) => vec![fault],
        Ok(function) if op.is("clift.func") => function_faults(model, op, function),
        Ok(_) => Vec::new(),
    }
}

fn function_faults(model: &Model, op: OpRef<'_>, function: Option<&Function>) -> Vec<String> {
    let handle = handle_of(op);
    let mut faults = Vec::new();
    if op.entry_block(0).is_some() && !matches!(Handle::parse(handle), Some(Handle::Function(_))) {
        faults.push(contains("non-isolated function with a definition", handle));
    }
    let prototype = function.and_then(|function| model.prototype(function));
    let arguments = op.attr("arg_attrs").and_then(Attr::as_array).unwrap_or_default();
    for (index, attrs) in arguments.iter().enumerate() {
        let register = prototype.and_then(|prototype| prototype.argument_registers.get(index));
        let is_stack = prototype.is_some_and(|it| it.stack_arguments.is_some())
            && index + 1 == arguments.len();
        let expected = register
            .map(|(name, _)| ("_REG", Some(name.as_str())))
            .or(is_stack.then_some(("_STACK", None)));
        for list in C_ATTRIBUTE_KEYS.iter().filter_map(|key| attrs.as_dict()?.get(key)) {
            faults.extend(list_faults(
                list,
                expected,
                false,
                &format!("{handle}, argument {index}"),
            ));
        }
    }
    for list in C_ATTRIBUTE_KEYS.iter().filter_map(|key| op.attr(key)) {
        faults.extend(list_faults(list, None, false, handle));
    }
    let is_newer_spelling = function_type(op).and_then(Defined::c_attributes).is_some();
    for (name, in_model) in [("noreturn", "NoReturn"), ("always_inline", "AlwaysInline")] {
        let is_wanted =
            function.is_some_and(|function| function.attributes.iter().any(|it| it == in_model));
        match (op.attr(name).is_some(), is_wanted) {
            (true, false) => {
                faults.push(format!("'{handle}' is `{name}` here, but not in the model"))
            }
            (false, true) if is_newer_spelling => {
                faults.push(format!("'{handle}' is `{name}` in the model, but not here"))
            }
            _ => {}
        }
    }
    let mut frames = 0;
    op.body.walk(op.id, &mut |inner| frames += usize::from(is_stack_frame(inner)));
    if frames > 1 {
        faults.push(format!("'{handle}' declares {frames} locals as its stack frame"));
    }
    faults
}

fn is_stack_frame(op: OpRef<'_>) -> bool {
    op.is("clift.local")
        && (op.attr("clift.stack_frame").is_some()
            || handle_of(op).starts_with("/stack-frame-variable/"))
}
