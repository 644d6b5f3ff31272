//! From YAML to a [`Model`]. Only the fields that we use are looked at, and all faults are collected.

use std::hash::Hash;
use std::ops::Range;

use ir::{FxHashMap, FxHashSet};

use super::yaml::{Node, Tree};
use super::{Definition, Entry, Fault, Function, Location, Model, Naming, Segment};
use crate::handle::{Address, DefinitionKind, TypeKey, parse_number};

const MAX_FAULTS: usize = 100;

impl Model {
    pub(crate) fn read(text: &str) -> Result<Model, Vec<Fault>> {
        let tree = Tree::parse(text).map_err(|fault| vec![fault])?;
        let mut reader = Reader::default();
        let root = tree.root().ok_or_else(|| vec![Fault::new(0..0, "the model is empty")])?;
        let root = reader.mapping(root, "the model");
        let model = root.map(|root| reader.model(root)).unwrap_or_default();
        reader.faults.sort_by_key(|fault| fault.range.start);
        reader.faults.dedup_by(|a, b| a.range == b.range && a.message == b.message);
        if reader.faults.is_empty() { Ok(model) } else { Err(reader.faults) }
    }
}

/// What a reference to a type definition must lead to.
#[derive(Clone, Copy)]
enum Wanted {
    Prototype,
    Anything,
}

#[derive(Default)]
struct Reader {
    faults: Vec<Fault>,
    references: Vec<(TypeKey, Range<usize>)>,
}

impl Reader {
    fn model(&mut self, root: Node) -> Model {
        let naming =
            self.field_mapping(root, "Configuration").and_then(|c| self.field_mapping(c, "Naming"));
        let definitions = self.keyed(root, "TypeDefinitions", "ID", Self::number, Self::definition);
        let are_definitions_whole = self.faults.is_empty();
        let mut model = Model {
            naming: naming.map(|naming| self.naming(naming)).unwrap_or_default(),
            default_prototype: self.reference(root, "DefaultPrototype", Wanted::Prototype),
            definitions: definitions.into_iter().collect(),
            functions: self.functions(root, "Functions", "Entry", Self::address),
            dynamic_functions: self.functions(
                root,
                "ImportedDynamicFunctions",
                "Name",
                Self::string,
            ),
            segments: self.segments(root),
        };
        model.segments.sort_by(|a, b| (&a.start, a.size).cmp(&(&b.start, b.size)));
        // A definition that failed to read would make every reference to it a second fault.
        for (key, range) in std::mem::take(&mut self.references) {
            if are_definitions_whole && model.definition(key).is_none() {
                self.fault::<()>(range, format!("no type definition has the key '{key}'"));
            }
        }
        model
    }

    fn naming(&mut self, node: Node) -> Naming {
        let mut naming = Naming::default();
        for (key, setting) in naming.settings() {
            let text = self.text(node, key);
            if !text.is_empty() {
                *setting = text;
            }
        }
        naming.reserves_underscore = self.flag(node, "ReserveNamesStartingWithUnderscore");
        naming
    }

    fn definition(&mut self, node: Node, id: &u64) -> Option<Definition> {
        let kind = self.required(node, "Kind")?;
        let kinds = DefinitionKind::ALL.map(DefinitionKind::spelling).join(", ");
        let kind = self.scalar(kind, "Kind", &format!("one of {kinds}"), DefinitionKind::parse)?;
        let members = match kind {
            DefinitionKind::Struct => Some(("Fields", "Offset")),
            DefinitionKind::Union => Some(("Fields", "Index")),
            DefinitionKind::Enum => Some(("Entries", "Value")),
            DefinitionKind::CabiFunction => Some(("Arguments", "Index")),
            DefinitionKind::Typedef | DefinitionKind::RawFunction => None,
        };
        let members = members.map(|(list, key)| self.entries(node, list, key, Self::number));
        let mut definition = Definition {
            key: TypeKey { id: *id, kind },
            entry: self.entry(node),
            members: members.unwrap_or_default(),
            can_contain_code: self.flag(node, "CanContainCode"),
            abi: node.get("ABI").and_then(|abi| self.string(abi, "ABI")),
            argument_registers: Vec::new(),
            return_registers: Vec::new(),
            stack_arguments: None,
            return_value_comment: self.text(node, "ReturnValueComment"),
        };
        definition.members.sort_by_key(|(number, _)| *number);
        if kind == DefinitionKind::RawFunction {
            let architecture =
                node.get("Architecture").and_then(|a| self.string(a, "Architecture"));
            definition.abi = architecture.map(|architecture| format!("raw_{architecture}"));
            definition.argument_registers =
                self.entries(node, "Arguments", "Location", Self::string);
            definition.return_registers =
                self.entries(node, "ReturnValues", "Location", Self::string);
            definition.stack_arguments =
                self.reference(node, "StackArgumentsType", Wanted::Anything);
        }
        Some(definition)
    }

    fn functions<K: Clone + Eq + Hash>(
        &mut self,
        root: Node,
        list: &str,
        key: &str,
        read_key: fn(&mut Self, Node, &str) -> Option<K>,
    ) -> FxHashMap<K, Function> {
        let functions =
            self.keyed(root, list, key, read_key, |reader, node, _| Some(reader.function(node)));
        functions.into_iter().collect()
    }

    fn function(&mut self, node: Node) -> Function {
        let entry = self.entry(node);
        let stack_frame = match self.field_mapping(node, "StackFrame") {
            Some(frame) => self.entry(frame),
            None => Entry { range: entry.range.clone(), ..Entry::default() },
        };
        let attributes = self.list(node, "Attributes").into_iter();
        let attributes = attributes.filter_map(|item| self.string(item, "Attributes")).collect();
        let comments = self.mappings(node, "Comments").into_iter();
        let comments =
            comments.map(|item| (self.location(item), self.text(item, "Body"))).collect();
        Function {
            entry,
            prototype: self.reference(node, "Prototype", Wanted::Prototype),
            attributes,
            stack_frame,
            locals: self.located(node, "LocalVariables"),
            labels: self.located(node, "GotoLabels"),
            comments,
        }
    }

    fn segments(&mut self, root: Node) -> Vec<Segment> {
        let mut seen = FxHashSet::default();
        let mut segments = Vec::new();
        for node in self.mappings(root, "Segments") {
            let start = self.required(node, "StartAddress");
            let size =
                node.get("VirtualSize").map_or(Some(0), |size| self.number(size, "VirtualSize"));
            let address = start.and_then(|start| self.address(start, "StartAddress"));
            let (Some(at), Some(start), Some(size)) = (start, address, size) else { continue };
            if !seen.insert((start.clone(), size)) {
                self.fault::<()>(at.range(), "another segment has the same start and size".into());
            }
            segments.push(Segment { start, size, entry: self.entry(node) });
        }
        segments
    }

    fn located(&mut self, function: Node, list: &str) -> FxHashMap<Location, Entry> {
        let mut entries = FxHashMap::default();
        for node in self.mappings(function, list) {
            let entry = self.entry(node);
            entries.entry(self.location(node)).or_insert(entry);
        }
        entries
    }

    fn location(&mut self, owner: Node) -> Location {
        let items = self.list(owner, "Location").into_iter();
        let mut addresses: Location =
            items.filter_map(|item| self.address(item, "Location")).collect();
        addresses.sort();
        addresses.dedup();
        addresses
    }

    fn reference(&mut self, owner: Node, field: &str, wanted: Wanted) -> Option<TypeKey> {
        let ty = self.field_mapping(owner, field)?;
        let node = self.required(ty, "Definition")?;
        let expected = "a path such as \"/TypeDefinitions/1-StructDefinition\"";
        let parse = |text: &str| TypeKey::parse(text.strip_prefix("/TypeDefinitions/")?);
        let key = self.scalar(node, "Definition", expected, parse)?;
        if matches!(wanted, Wanted::Prototype) && !key.kind.is_function() {
            return self.fault(
                node.range(),
                format!("'{field}' must name a function definition, not '{key}'"),
            );
        }
        self.references.push((key, node.range()));
        Some(key)
    }

    fn entry(&mut self, node: Node) -> Entry {
        Entry {
            name: self.text(node, "Name"),
            comment: self.text(node, "Comment"),
            range: node.range(),
        }
    }

    fn entries<K: Clone + Eq + Hash>(
        &mut self,
        owner: Node,
        list: &str,
        key: &str,
        read_key: fn(&mut Self, Node, &str) -> Option<K>,
    ) -> Vec<(K, Entry)> {
        self.keyed(owner, list, key, read_key, |reader, node, _| Some(reader.entry(node)))
    }

    /// Reads a list whose items are told apart by the field `key`.
    fn keyed<K: Clone + Eq + Hash, V>(
        &mut self,
        owner: Node,
        list: &str,
        key: &str,
        read_key: fn(&mut Self, Node, &str) -> Option<K>,
        read: fn(&mut Self, Node, &K) -> Option<V>,
    ) -> Vec<(K, V)> {
        let mut seen = FxHashSet::default();
        let mut items = Vec::new();
        for node in self.mappings(owner, list) {
            let Some(key_node) = self.required(node, key) else { continue };
            let Some(value) = read_key(self, key_node, key) else { continue };
            if !seen.insert(value.clone()) {
                let text = key_node.text().unwrap_or_default();
                self.fault::<()>(
                    key_node.range(),
                    format!("another item of '{list}' has the {key} '{text}'"),
                );
            }
            items.extend(read(self, node, &value).map(|item| (value, item)));
        }
        items
    }

    fn mappings<'a>(&mut self, owner: Node<'a>, field: &str) -> Vec<Node<'a>> {
        let mut items = self.list(owner, field);
        items.retain(|item| {
            item.is_map() || self.mapping(*item, &format!("an item of '{field}'")).is_some()
        });
        items
    }

    fn list<'a>(&mut self, owner: Node<'a>, field: &str) -> Vec<Node<'a>> {
        let Some(node) = owner.get(field).filter(|node| !is_null(*node)) else { return Vec::new() };
        let items = node.items().map(Iterator::collect);
        items
            .or_else(|| self.fault(node.range(), format!("'{field}' must be a list")))
            .unwrap_or_default()
    }

    fn field_mapping<'a>(&mut self, owner: Node<'a>, field: &str) -> Option<Node<'a>> {
        let node = owner.get(field).filter(|node| !is_null(*node))?;
        self.mapping(node, &format!("'{field}'"))
    }

    fn mapping<'a>(&mut self, node: Node<'a>, what: &str) -> Option<Node<'a>> {
        if node.is_map() {
            return Some(node);
        }
        self.fault(node.range(), format!("{what} must be a mapping of keys to values"))
    }

    fn required<'a>(&mut self, owner: Node<'a>, field: &str) -> Option<Node<'a>> {
        let start = owner.range().start;
        owner.get(field).or_else(|| self.fault(start..start, format!("'{field}' is missing")))
    }

    fn text(&mut self, owner: Node, field: &str) -> String {
        owner.get(field).and_then(|node| self.string(node, field)).unwrap_or_default()
    }

    fn flag(&mut self, owner: Node, field: &str) -> bool {
        let parse = |text: &str| match text.to_ascii_lowercase().as_str() {
            "true" | "yes" | "y" | "on" => Some(true),
            "false" | "no" | "n" | "off" => Some(false),
            _ => None,
        };
        owner.get(field).and_then(|node| self.scalar(node, field, "true or false", parse))
            == Some(true)
    }

    fn string(&mut self, node: Node, field: &str) -> Option<String> {
        self.scalar(node, field, "text", |text| Some(text.to_owned()))
    }

    fn number(&mut self, node: Node, field: &str) -> Option<u64> {
        self.scalar(node, field, "an unsigned number of at most 64 bits", parse_number)
    }

    fn address(&mut self, node: Node, field: &str) -> Option<Address> {
        self.scalar(node, field, "an address such as \"0x401000:Code_x86_64\"", Address::parse)
    }

    fn scalar<T>(
        &mut self,
        node: Node,
        field: &str,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Option<T> {
        node.text().and_then(parse).or_else(|| {
            let found = node.text().map(|text| format!(", not '{text:.60}'")).unwrap_or_default();
            self.fault(node.range(), format!("'{field}' must be {expected}{found}"))
        })
    }

    fn fault<T>(&mut self, range: Range<usize>, message: String) -> Option<T> {
        if self.faults.len() < MAX_FAULTS {
            self.faults.push(Fault::new(range, message));
        }
        None
    }
}

fn is_null(node: Node) -> bool {
    matches!(node.text(), Some("null" | "Null" | "NULL"))
}
