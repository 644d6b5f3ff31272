//! Converts what describes the module as a whole: its target and its named metadata.

use dialects_llvm::attrs::{checked_record, record};
use ir::Attr;
use ir::attr::Location;

use super::{Importer, number, string};
use crate::read::Result;
use crate::read::tree::*;

impl Importer<'_> {
    fn set_module_attribute(&mut self, name: &'static str, value: Attr) {
        self.body.attrs_mut(self.body.root()).set(name, value);
    }

    pub(super) fn module_attributes(&mut self) -> Result<()> {
        let module = self.module;
        let file = module.source_filename.as_deref().map(String::from_utf8_lossy);
        self.body.origin_mut(self.body.root()).location =
            file.map(|file| Attr::location(Location::point(&*file, 0, 0)));
        let layout = self.data_layout()?;
        self.set_module_attribute("dlti.dl_spec", layout);
        self.set_module_attribute("llvm.target_triple", string(&module.triple));
        let lines = module.assembly.iter().flat_map(|text| text.split(|&byte| byte == b'\n'));
        let lines = lines.filter(|line| !line.is_empty()).map(string).collect();
        self.set_module_attribute("llvm.module_asm", Attr::array(lines));
        Ok(())
    }

    fn strings(&self, node: NodeId) -> Vec<Attr> {
        self.tuple(node).into_iter().filter_map(|item| self.string_attr(item)).collect()
    }

    pub(super) fn named_metadata(&mut self) -> Result<()> {
        let mut flags = None;
        for named in &self.module.named_metadata {
            self.locate_global(named.span);
            let strings: Vec<Attr> = named.nodes.iter().flat_map(|&it| self.strings(it)).collect();
            match (named.name, &strings[..]) {
                ("llvm.module.flags", _) => flags = Some(named),
                ("llvm.ident", [only]) => self.set_module_attribute("llvm.ident", only.clone()),
                ("llvm.commandline", [only]) => {
                    self.set_module_attribute("llvm.commandline", only.clone())
                }
                ("llvm.dependent-libraries", [_, ..]) => {
                    self.set_module_attribute("llvm.dependent_libraries", Attr::array(strings));
                }
                ("llvm.linker.options", _) => {
                    for &node in &named.nodes {
                        let mut state = self.state("llvm.linker_options")?;
                        state.attrs.set("options", Attr::array(self.strings(node)));
                        self.insert(state);
                    }
                }
                // Compile units are reached through the subprograms and variables in them.
                ("llvm.dbg.cu", _) => {}
                _ if named.nodes.is_empty() => {}
                (name, _) => self.drop_here(&format!("the named metadata '!{name}'")),
            }
        }
        flags.map_or(Ok(()), |flags| self.module_flags(flags))
    }

    fn module_flags(&mut self, named: &NamedMetadata) -> Result<()> {
        let mut flags = Vec::new();
        for &node in &named.nodes {
            match self.module_flag(node) {
                Some(flag) => flags.push(flag),
                None => self.drop_at(self.module.nodes[node.index()].span, "a module flag"),
            }
        }
        if !flags.is_empty() {
            self.locate_global(named.span);
            let mut state = self.state("llvm.module_flags")?;
            state.attrs.set("flags", Attr::array(flags));
            self.insert(state);
        }
        Ok(())
    }

    fn module_flag(&mut self, node: NodeId) -> Option<Attr> {
        let [behavior, key, value] = self.tuple(node)[..] else { return None };
        let (mut behavior, key) =
            (self.integer(behavior).filter(|it| (1..=8).contains(it))?, self.bytes(key)?);
        // LLVM relaxes these two as it reads them.
        match (&*key, behavior) {
            (b"PIC Level", 1 | 7) => behavior = 8,
            (b"PIE Level", 1) => behavior = 7,
            _ => {}
        }
        let value = match (value, &*key) {
            (Metadata::Node(list), b"CG Profile") => self.call_graph_profile(list)?,
            (Metadata::Node(list), b"ProfileSummary") => self.profile_summary(list)?,
            (Metadata::Constant(_), _) => Attr::i32(self.integer(value)? as i32),
            _ => self.string_attr(value)?,
        };
        let fields = [("behavior", number(behavior)), ("key", string(&key)), ("value", value)];
        checked_record("mlir.module_flag", &fields)
    }

    fn call_graph_profile(&mut self, list: NodeId) -> Option<Attr> {
        let mut entries = Vec::new();
        for edge in self.nodes(list)? {
            let [from, to, count] = self.tuple(edge)[..] else { return None };
            let mut fields = vec![("count", number(self.integer(count)?))];
            for (name, end) in [("from", from), ("to", to)] {
                if let Metadata::Constant(function) = end {
                    fields.push((name, self.symbol(self.symbol_of(function)?).ok()?));
                }
            }
            entries.push(record("cgprofile_entry", &fields));
        }
        Some(Attr::array(entries))
    }

    fn profile_summary(&mut self, list: NodeId) -> Option<Attr> {
        let mut fields = Vec::new();
        for entry in self.nodes(list)? {
            let [key, value] = self.tuple(entry)[..] else { return None };
            let count = |name| Some((name, number(self.integer(value)?)));
            fields.push(match (&*self.bytes(key)?, value) {
                (b"ProfileFormat", Metadata::String(kind)) => {
                    ("format", self.case("ProfileSummaryFormatKind", self.text(kind)).ok()?)
                }
                (b"TotalCount", _) => count("total_count")?,
                (b"MaxCount", _) => count("max_count")?,
                (b"MaxInternalCount", _) => count("max_internal_count")?,
                (b"MaxFunctionCount", _) => count("max_function_count")?,
                (b"NumCounts", _) => count("num_counts")?,
                (b"NumFunctions", _) => count("num_functions")?,
                (b"IsPartialProfile", _) => count("is_partial_profile")?,
                (b"PartialProfileRatio", Metadata::Constant(ratio)) => {
                    ("partial_profile_ratio", self.attribute(ratio).ok()??)
                }
                (b"DetailedSummary", Metadata::Node(rows)) => {
                    let row = |row| {
                        let [cut_off, least, counts] = self.tuple(row)[..] else { return None };
                        let cell = |name, value| Some((name, number(self.integer(value)?)));
                        let cells = [
                            cell("cut_off", cut_off)?,
                            cell("min_count", least)?,
                            cell("num_counts", counts)?,
                        ];
                        Some(record("profile_summary_detailed", &cells))
                    };
                    (
                        "detailed_summary",
                        Attr::array(self.nodes(rows)?.into_iter().map(row).collect::<Option<_>>()?),
                    )
                }
                _ => return None,
            });
        }
        checked_record("profile_summary", &fields).filter(|_| fields.len() >= 8)
    }
}
