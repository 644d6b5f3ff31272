//! Types and attributes that a dialect declares.

use super::Printer;
use crate::{Attr, Instance, Type};

impl Printer<'_> {
    /// `!dialect.name<...>` where that reads back, else `!dialect<name ...>`.
    pub(super) fn instance(&mut self, instance: &Instance) {
        let spec = instance.def;
        self.write(if spec.is_type { "!" } else { "#" });
        self.write(spec.dialect.name);
        let dot = self.out.len();
        self.write(".");
        self.write(
            spec.hooks.mnemonic.map_or(spec.mnemonic(), |mnemonic| mnemonic(self, instance)),
        );
        let start = self.out.len();
        self.instance_body(instance);
        let body = &self.out[start..];
        if !(body.is_empty() || (body.starts_with('<') && body.ends_with('>'))) {
            self.out.replace_range(dot..=dot, "<");
            self.write(">");
        }
    }

    /// What follows the mnemonic.
    pub fn instance_body(&mut self, instance: &Instance) {
        match (instance.def.hooks.print, &instance.def.format) {
            (Some(print), _) => print(self, instance),
            (None, Some(format)) => format.print_params(self, instance),
            (None, None) => {}
        }
    }

    fn has_stripped_form(&mut self, instance: Option<&Instance>) -> bool {
        let start = self.out.len();
        if let Some(instance) = instance {
            self.as_alias_level(|printer| printer.instance_body(instance));
        }
        self.out.len() > start
    }

    /// A dialect's type without its dialect and mnemonic, unless nothing would be left.
    pub fn stripped_type(&mut self, ty: &Type) {
        if !self.alias_for_type(ty) && !self.has_stripped_form(ty.instance()) {
            self.ty(ty);
        }
    }

    /// As [`Self::stripped_type`].
    pub fn stripped_attr(&mut self, attr: &Attr) {
        if !self.alias_for_attr(attr) && !self.has_stripped_form(attr.instance()) {
            self.attr(attr);
        }
    }
}
