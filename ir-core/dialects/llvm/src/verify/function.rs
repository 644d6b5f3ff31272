//! `llvm.func`, its parameters' attributes, and `llvm.return`.

use ir::FxHashSet;
use ir::interfaces::{differ, verify_function};
use ir::spec::Hooks;
use ir::{Attr, Checked, OpRef, Type, require};

use super::{enclosing_function, linkage_keyword};
use crate::types::{self, Function};

fn signature(op: OpRef<'_>) -> Option<Function<'_>> {
    op.type_attr("function_type").and_then(types::as_function)
}

/// What is wrong with an attribute on a parameter or result of type `ty`.
fn parameter_problem(name: &str, value: &Attr, ty: &Type) -> Option<&'static str> {
    let unit = (value.is_unit(), "should be a unit attribute");
    let typed = (value.as_type().is_some(), "should be a type attribute");
    let number = (value.as_int().is_some(), "should be an integer attribute");
    let pointer = (types::is_pointer(ty), "attribute attached to non-pointer LLVM type");
    let integer = (ty.is_integer(), "attribute attached to non-integer LLVM type");
    let (form, owner) = match name.strip_prefix("llvm.")? {
        "noalias" | "readonly" | "readnone" | "writeonly" | "nest" | "nocapture" | "nofree"
        | "nonnull" => (unit, pointer),
        "sret" | "byval" | "byref" | "elementtype" | "inalloca" | "preallocated" => {
            (typed, pointer)
        }
        "signext" | "zeroext" => (unit, integer),
        "align" | "dereferenceable" | "dereferenceable_or_null" => (number, pointer),
        "alignstack" => (number, (true, "")),
        "noundef" | "inreg" | "returned" => (unit, (true, "")),
        _ => return None,
    };
    [form, (owner.0 || ty.is_opaque(), owner.1)].into_iter().find(|rule| !rule.0).map(|rule| rule.1)
}

const PARAMETERS_ONLY: [&str; 16] = [
    "allocalign",
    "allocptr",
    "byval",
    "byref",
    "inalloca",
    "nest",
    "nocapture",
    "nofree",
    "preallocated",
    "readnone",
    "readonly",
    "returned",
    "alignstack",
    "sret",
    "writeonly",
    "elementtype",
];

fn signature_attributes(op: OpRef, slot: &str, types: &[Type]) -> Checked {
    let dictionaries = op.attr(slot).and_then(Attr::as_array).unwrap_or_default();
    for (dictionary, ty) in dictionaries.iter().filter_map(Attr::as_dict).zip(types) {
        for (name, value) in dictionary.iter() {
            let is_misplaced = slot == "res_attrs"
                && name.strip_prefix("llvm.").is_some_and(|it| PARAMETERS_ONLY.contains(&it));
            let problem = if is_misplaced {
                Some("is not a valid result attribute")
            } else {
                parameter_problem(name, value, ty)
            };
            if let Some(problem) = problem {
                return Err(op.plain_error(format!("\"{name}\" {problem}")));
            }
        }
    }
    Ok(())
}

fn function(op: OpRef) -> Checked {
    let Some(signature) = signature(op) else { return Ok(()) };
    let parameters: Vec<Type> = signature.parameters.iter().cloned().collect();
    let result = signature.value().cloned();
    verify_function(op, &parameters, result.as_slice())?;
    signature_attributes(op, "arg_attrs", &parameters)?;
    signature_attributes(op, "res_attrs", result.as_slice())?;
    let linkage = linkage_keyword(op.attr("linkage"));
    require!(op, linkage != "common", "functions cannot have 'common' linkage");
    if op.entry_block(0).is_none() {
        require!(
            op,
            matches!(linkage, "external" | "extern_weak"),
            "external functions must have 'external' or 'extern_weak' linkage"
        );
        return Ok(());
    }
    let has = |flag| op.attr(flag).is_some();
    if has("no_inline") && has("always_inline") {
        return Err(op.plain_error("no_inline and always_inline attributes are incompatible"));
    }
    require!(
        op,
        has("no_inline") || !has("optimize_none"),
        "with optimize_none must also be no_inline"
    );
    Ok(())
}

/// Exceptions have one type throughout a function, and no two blocks have the same tag.
fn function_body(op: OpRef) -> Checked {
    let (mut exception, mut tags) = (None, FxHashSet::default());
    for inner in op.body.children(op.id).map(|child| op.body.op(child)) {
        let (ty, role) = match inner.spec.name.as_str() {
            "llvm.landingpad" => (inner.result_type(0), "result"),
            "llvm.resume" => (inner.operand_type(0), "input"),
            "llvm.blocktag" => {
                match inner.attr("tag").and_then(|tag| tag.instance()?.param("id")?.as_int()) {
                    Some(id) if !tags.insert(id.to_u64()) => {
                        return Err(inner.plain_error(format!(
                            "duplicate block tag '{id}' in the same function: "
                        )));
                    }
                    _ => continue,
                }
            }
            _ => continue,
        };
        if differ(exception.get_or_insert(ty), ty) {
            let name = inner.name();
            return Err(inner.plain_error(format!(
                "'{name}' should have a consistent {role} type inside a function"
            )));
        }
    }
    Ok(())
}

fn returned(op: OpRef) -> Checked {
    let Some((function, signature)) =
        enclosing_function(op).and_then(|it| Some((it, signature(it)?)))
    else {
        return Ok(());
    };
    let problem = match (op.operands().first(), signature.value()) {
        (Some(_), None) => "expected no operands",
        (None, Some(_)) => "expected 1 operand",
        (Some(&value), Some(wanted)) if differ(op.body.ty(value), wanted) => {
            "mismatching result types"
        }
        _ => return Ok(()),
    };
    Err(op.error(problem).note(function.span(), "when returning from function"))
}

pub(super) fn bind(hooks: &mut Hooks) {
    hooks
        .op("func")
        .verify(function)
        .verify_regions(function_body)
        .verify_symbols(super::globals::comdat_use);
    hooks.op("return").verify(returned);
}
