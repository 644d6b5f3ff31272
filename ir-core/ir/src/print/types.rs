//! Builtin types.

use super::{PrintOptions, Printer};
use crate::attr::Attr;
use crate::types::{DYNAMIC, Signedness, Type, TypeKind};
use std::fmt;

impl Printer<'_> {
    pub fn ty(&mut self, ty: &Type) {
        if ty.depth() == 1 && ty.instance().is_none() && self.options.known_aliases.is_empty() {
            self.type_in_full(ty);
        } else if !self.alias_for_type(ty) {
            self.as_alias_level(|printer| printer.type_in_full(ty));
        }
    }

    pub fn types<'t>(&mut self, types: impl IntoIterator<Item = &'t Type>) {
        self.list(types, Self::ty);
    }

    /// What follows an arrow.
    pub fn result_types(&mut self, types: &[Type]) {
        match types {
            [only] if only.as_function().is_none() => self.ty(only),
            _ => self.parenthesized_types(types),
        }
    }

    fn parenthesized_types(&mut self, types: &[Type]) {
        self.write("(");
        self.types(types);
        self.write(")");
    }

    pub fn function_type(&mut self, inputs: &[Type], results: &[Type]) {
        self.parenthesized_types(inputs);
        self.write(" -> ");
        self.result_types(results);
    }

    /// Sizes as in `4x?`.
    pub fn dimensions(&mut self, sizes: &[i64]) {
        for (position, &size) in sizes.iter().enumerate() {
            if position > 0 {
                self.write("x");
            }
            self.static_or_question(size);
        }
    }

    pub(super) fn static_or_question(&mut self, value: i64) {
        if value == DYNAMIC { self.write("?") } else { self.integer(value) }
    }

    fn shape_and_element(&mut self, shape: Option<&[i64]>, element: &Type) {
        match shape {
            None => self.write("*x"),
            Some([]) => {}
            Some(sizes) => {
                self.dimensions(sizes);
                self.write("x");
            }
        }
        self.ty(element);
    }

    pub(super) fn type_in_full(&mut self, ty: &Type) {
        match ty.kind() {
            TypeKind::Integer { width, signedness } => {
                self.write(match signedness {
                    Signedness::Signless => "i",
                    Signedness::Signed => "si",
                    Signedness::Unsigned => "ui",
                });
                self.integer(*width);
            }
            TypeKind::Index => self.write("index"),
            TypeKind::Float(kind) => self.write(kind.name()),
            TypeKind::None => self.write("none"),
            TypeKind::Complex(element) => {
                self.write("complex<");
                self.ty(element);
                self.write(">");
            }
            TypeKind::Tuple(members) => {
                self.write("tuple<");
                self.types(members);
                self.write(">");
            }
            TypeKind::Function { inputs, results } => self.function_type(inputs, results),
            TypeKind::Vector { shape, scalable, element } => {
                self.write("vector<");
                for (size, &is_scalable) in shape.iter().zip(scalable) {
                    if is_scalable { write!(self, "[{size}]x") } else { write!(self, "{size}x") }
                }
                self.ty(element);
                self.write(">");
            }
            TypeKind::Tensor { shape, element, encoding } => {
                self.write("tensor<");
                self.shape_and_element(shape.as_deref(), element);
                if let Some(encoding) = encoding {
                    self.write(", ");
                    self.attr(encoding);
                }
                self.write(">");
            }
            TypeKind::MemRef { shape, element, layout, space } => {
                self.write("memref<");
                self.shape_and_element(shape.as_deref(), element);
                for attr in layout.iter().chain(space) {
                    self.write(", ");
                    self.attr_without_default_type(attr);
                }
                self.write(">");
            }
            TypeKind::Dialect(instance) => self.instance(instance),
            TypeKind::Opaque { dialect, text } => self.opaque('!', dialect, text),
            TypeKind::Unknown => self.write("<<UNKNOWN TYPE>>"),
        }
    }

    /// `!dialect.text` where that reads back, else `!dialect<text>`.
    pub(super) fn opaque(&mut self, sigil: char, dialect: &str, text: &str) {
        let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "._".contains(c));
        let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
            && (rest.is_empty() || (rest.starts_with('<') && rest.ends_with('>')));
        if is_plain {
            write!(self, "{sigil}{dialect}.{text}");
        } else {
            write!(self, "{sigil}{dialect}<{text}>");
        }
    }
}

/// Without aliases, shared parts can make the text exponentially long.
const MAX_DISPLAYED_BYTES: usize = 1 << 20;

/// Prints a type or attribute alone, without aliases.
fn alone(f: &mut fmt::Formatter<'_>, print: impl FnOnce(&mut Printer<'_>)) -> fmt::Result {
    let options = PrintOptions { local_scope: true, ..PrintOptions::default() };
    let mut printer = Printer::detached(&options);
    printer.aliases.length_limit = Some(MAX_DISPLAYED_BYTES);
    print(&mut printer);
    f.pad(&printer.finish().text)
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        alone(f, |printer| printer.ty(self))
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Attr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        alone(f, |printer| printer.attr(self))
    }
}

impl fmt::Debug for Attr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
