//! Printing types, each in the spelling that it was read in.

use ir::print::Printer;
use ir::{Attr, Instance, Type, TypeKind};

use super::defined::{Defined, DefinedKind};
use super::shape::{self, PrimitiveKind, Shape};

/// The last parameter of a primitive or an array tells which of its two spellings was written.
pub(super) fn is_older_spelling(instance: &Instance) -> bool {
    instance.params.last().and_then(Attr::as_bool) == Some(true)
}

pub(super) fn mnemonic(_: &Printer<'_>, instance: &Instance) -> &'static str {
    match Shape::of_instance(instance) {
        Shape::Primitive(_) if is_older_spelling(instance) => "primitive",
        Shape::Array { .. } if is_older_spelling(instance) => "const",
        _ => instance.def.mnemonic(),
    }
}

/// `text` with an underscore for each character that a C identifier cannot hold.
pub fn identifier(text: &str) -> String {
    text.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect()
}

pub(super) fn alias(instance: &Instance) -> Option<String> {
    let mut name = match Shape::of_instance(instance) {
        Shape::Primitive(primitive) => primitive.c_name(),
        Shape::Defined(defined) if defined.is_reference() => return None,
        Shape::Defined(defined) => {
            let candidates = [defined.name(), defined.handle()];
            identifier(
                candidates
                    .into_iter()
                    .find(|text| !text.is_empty())
                    .unwrap_or(defined.kind.keyword()),
            )
        }
        _ => return None,
    };
    // As rev.ng prints them: a final digit could be mistaken for the number that tells aliases apart.
    if name.ends_with(|c: char| c.is_ascii_digit()) {
        name.push('_');
    }
    Some(name)
}

pub(super) fn parameters(printer: &mut Printer<'_>, instance: &Instance) {
    let is_older = is_older_spelling(instance);
    let shape = Shape::of_instance(instance);
    if !is_older
        && matches!(shape, Shape::Primitive(primitive) if primitive.kind == PrimitiveKind::Void)
    {
        return;
    }
    printer.write("<");
    match shape {
        Shape::Primitive(primitive) => {
            if is_older || primitive.kind.is_integer() {
                write!(printer, "{} ", primitive.kind.keyword());
            }
            printer.display(primitive.size);
        }
        Shape::Pointer { size, pointee } => {
            write!(printer, "{size} to ");
            printer.ty(pointee);
        }
        Shape::Array { element, .. } if is_older => {
            printer.ty(&shape::with_element(instance, shape::unqualified(element), false));
        }
        Shape::Array { count, element } => {
            write!(printer, "{count} x ");
            printer.ty(element);
        }
        Shape::Const(inner) => printer.ty(inner),
        Shape::Defined(defined) if defined.is_reference() => {
            printer.string(defined.handle());
            printer.require_definition(&Type::new(TypeKind::Dialect(instance.clone())));
        }
        Shape::Defined(defined) => definition(printer, defined),
        Shape::Label | Shape::Foreign => {}
    }
    printer.write(">");
}

fn definition(printer: &mut Printer<'_>, defined: Defined) {
    printer.string(defined.handle());
    text_after(printer, "as", defined.name());
    printer.write(" :");
    if let Some(base) = defined.base() {
        printer.write(" ");
        printer.ty(base);
    }
    if defined.kind == DefinedKind::Struct {
        let opaque = if defined.is_opaque() { " opaque" } else { "" };
        write!(printer, "{opaque} size({})", defined.class_size().unwrap_or_default());
    }
    match defined.kind {
        DefinedKind::Typedef => {}
        DefinedKind::Function => {
            printer.write("(");
            printer.types(defined.types());
            printer.write(")");
        }
        _ => members(printer, defined),
    }
    if let Some(attributes) = defined.c_attributes() {
        printer.write(" ");
        printer.attr(attributes);
    }
    text_after(printer, "comment", defined.comment());
}

fn members(printer: &mut Printer<'_>, defined: Defined) {
    // A type printed in place, as in a message, stays on one line.
    let (line, last_line) = if printer.options().local_scope { (" ", " ") } else { ("\n  ", "\n") };
    printer.write(" {");
    let mut separator = "";
    for member in defined.members() {
        write!(printer, "{}{line}", std::mem::replace(&mut separator, ","));
        printer.string(member.handle);
        text_after(printer, "as", member.name);
        printer.write(" : ");
        match defined.kind {
            DefinedKind::Struct => write!(printer, "offset({}) ", member.number),
            DefinedKind::Enum => printer.display(member.number),
            _ => {}
        }
        if let Some(ty) = member.ty {
            printer.ty(ty);
        }
        text_after(printer, "comment", member.comment);
    }
    write!(printer, "{}}}", if separator.is_empty() { "" } else { last_line });
}

fn text_after(printer: &mut Printer<'_>, keyword: &str, text: &str) {
    if !text.is_empty() {
        write!(printer, " {keyword} ");
        printer.string(text);
    }
}
