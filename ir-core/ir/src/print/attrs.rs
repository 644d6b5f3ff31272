//! Builtin attributes and locations.

use super::Printer;
use crate::attr::{Attr, AttrKind, Location};
use crate::num::FloatKind;

impl Printer<'_> {
    pub fn attr(&mut self, attr: &Attr) {
        self.aliased_attr(attr, true);
    }

    pub fn attr_without_type(&mut self, attr: &Attr) {
        self.aliased_attr(attr, false);
    }

    /// Leaves out an `i64` or `f64` that the literal implies, as in arrays.
    pub fn attr_without_default_type(&mut self, attr: &Attr) {
        let is_implied = match attr.kind() {
            AttrKind::Int(_, ty) => ty.is_int(64),
            AttrKind::Float(value, _) => {
                value.kind() == FloatKind::F64 && value.to_decimal().is_some()
            }
            _ => false,
        };
        self.aliased_attr(attr, !is_implied);
    }

    fn aliased_attr(&mut self, attr: &Attr, with_type: bool) {
        if !self.alias_for_attr(attr) {
            self.as_alias_level(|printer| printer.attr_in_full(attr, with_type));
        }
    }

    /// An entry of a dictionary.
    pub fn named_attr(&mut self, name: &str, value: &Attr) {
        self.keyword_or_string(name);
        if !value.is_unit() {
            self.write(" = ");
            self.attr(value);
        }
    }

    pub(super) fn attr_in_full(&mut self, attr: &Attr, with_type: bool) {
        match attr.kind() {
            AttrKind::Absent => self.write("<<NULL ATTRIBUTE>>"),
            AttrKind::Unit => self.write("unit"),
            AttrKind::Int(value, ty) if ty.is_int(1) => return self.display(!value.is_zero()),
            AttrKind::Int(value, ty) => self.number(value, ty),
            AttrKind::Float(value, _) => self.display(value),
            AttrKind::String(bytes, _) => self.string(bytes),
            AttrKind::Type(ty) => self.ty(ty),
            AttrKind::Array(items) => {
                self.write("[");
                self.list(items, Self::attr_without_default_type);
                self.write("]");
            }
            AttrKind::Dict(entries) => {
                self.write("{");
                self.list(entries.iter(), |printer, (name, value)| printer.named_attr(name, value));
                self.write("}");
            }
            AttrKind::Symbol(path) => {
                for (position, name) in path.iter().enumerate() {
                    self.write(if position > 0 { "::" } else { "" });
                    self.symbol_name(name);
                }
            }
            AttrKind::AffineMap(map) => write!(self, "affine_map<{map}>"),
            AttrKind::IntegerSet(set) => write!(self, "affine_set<{set}>"),
            AttrKind::DenseArray(array) => self.dense_array(array),
            AttrKind::Dense(_) | AttrKind::DenseStrings { .. } | AttrKind::Sparse { .. } => {
                self.elements_attr(attr);
            }
            AttrKind::DenseResource { key, .. } => {
                self.aliases.resources.insert(key.clone());
                self.write("dense_resource<");
                self.keyword_or_string(key);
                self.write(">");
            }
            AttrKind::Strided { offset, strides } => {
                self.write("strided<[");
                self.list(strides.iter().copied(), Self::static_or_question);
                self.write("]");
                if *offset != 0 {
                    self.write(", offset: ");
                    self.static_or_question(*offset);
                }
                self.write(">");
            }
            AttrKind::Distinct { inner, .. } => {
                self.write("distinct[");
                self.distinct_number(attr);
                self.write("]<");
                if !inner.is_unit() {
                    self.attr(inner);
                }
                self.write(">");
            }
            AttrKind::Location(location) => {
                self.write("loc(");
                self.location_in_full(location);
                self.write(")");
            }
            AttrKind::Dialect(instance) => self.instance(instance),
            AttrKind::Opaque { dialect, text, .. } if dialect.is_empty() => self.write(text),
            AttrKind::Opaque { dialect, text, .. } => self.opaque('#', dialect, text),
        }
        if let Some(ty) = attr.ty().filter(|ty| with_type && !ty.is_none()) {
            self.write(" : ");
            self.ty(ty);
        }
    }

    /// An op's `loc(...)`. An alias that only ops' locations need is defined after the ops.
    pub fn location(&mut self, location: &Attr) {
        self.write("loc(");
        self.deferring_aliases(|printer| printer.inner_location(location));
        self.write(")");
    }

    /// A block argument's `loc(...)`, whose outermost part is never an alias.
    pub fn argument_location(&mut self, location: &Attr) {
        self.mention_attr(location);
        self.attr_in_full(location, true);
    }

    fn inner_location(&mut self, attr: &Attr) {
        match attr.as_location() {
            Some(_) if self.alias_for_attr(attr) => {}
            Some(location) => self.location_in_full(location),
            None => self.attr(attr),
        }
    }

    fn location_in_full(&mut self, location: &Location) {
        match location {
            Location::Unknown => self.write("unknown"),
            Location::File { file, line, column, end_line, end_column } => {
                self.string(file.as_str());
                write!(self, ":{line}:{column}");
                if end_line != line {
                    write!(self, " to {end_line}:{end_column}");
                } else if end_column != column {
                    write!(self, " to :{end_column}");
                }
            }
            Location::Named { name, child } => {
                self.string(name.as_str());
                if let Some(child) = child {
                    self.write("(");
                    self.inner_location(child);
                    self.write(")");
                }
            }
            Location::CallSite { callee, caller } => {
                self.write("callsite(");
                self.inner_location(callee);
                self.write(" at ");
                self.inner_location(caller);
                self.write(")");
            }
            Location::Fused { parts, metadata } => {
                self.write("fused");
                if let Some(metadata) = metadata {
                    self.write("<");
                    self.attr(metadata);
                    self.write(">");
                }
                self.write("[");
                self.list(parts, Self::inner_location);
                self.write("]");
            }
        }
    }
}
