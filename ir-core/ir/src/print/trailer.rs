//! The `{-# ... #-}` trailer of resources.

use super::Printer;
use crate::Name;
use crate::attr::Resources;
use crate::attr::resources::Group;
use indexmap::{IndexMap, IndexSet};

impl Printer<'_> {
    /// Of the builtin dialect's resources, only those in `mentioned` are printed.
    pub(super) fn trailer(&mut self, resources: &Resources, mentioned: &IndexSet<Name>) {
        let mut dialects = resources.dialects.clone();
        if let Some(blobs) = dialects.get_mut("builtin") {
            let entry = |key: &Name| {
                let digits = blobs.get(key)?.strip_prefix("\"0x")?.to_ascii_uppercase();
                Some((key.clone(), format!("\"0x{digits}").into()))
            };
            *blobs = mentioned.iter().filter_map(entry).collect();
        }
        let mut sections = vec![
            ("dialect_resources", dialects),
            ("external_resources", resources.external.clone()),
        ];
        sections.retain_mut(|(_, groups)| {
            groups.retain(|_, group| !group.is_empty());
            !groups.is_empty()
        });
        if sections.is_empty() {
            return;
        }
        self.write("\n{-#");
        self.lines(sections, |printer, (name, groups)| printer.resource_section(name, &groups));
        self.write("#-}\n");
    }

    fn resource_section(&mut self, name: &str, groups: &IndexMap<Name, Group>) {
        write!(self, "{name}: {{");
        self.lines(groups, |printer, (owner, group)| {
            write!(printer, "{owner}: {{");
            printer.lines(group, |printer, (key, value)| {
                printer.keyword_or_string(key);
                write!(printer, ": {value}");
            });
            printer.write("}");
        });
        self.write("}");
    }

    /// Indented items, one to a line, with commas.
    fn lines<T>(&mut self, items: impl IntoIterator<Item = T>, mut item: impl FnMut(&mut Self, T)) {
        self.indented(|printer| {
            for (position, value) in items.into_iter().enumerate() {
                printer.write(if position > 0 { "," } else { "" });
                printer.newline();
                item(printer, value);
            }
        });
        self.newline();
    }
}
