//! Converts debug info nodes and locations.
//!
//! Metadata is a graph and attributes are trees. A cycle is cut where it returns to a composite type
//! or a subprogram, with a placeholder that names that node. Whatever holds a placeholder is valid
//! only inside the node that it names, so it is forgotten when that node is finished.

use dialects_llvm::attrs::{self, record};
use ir::Attr;
use ir::attr::Location;
use ir::parse::is_bare_identifier;
use rustc_hash::FxHashMap;

use super::debug_schema::{Form, Schema, schema};
use super::{Importer, number, string};
use crate::read::tree::{Field, Metadata, NodeId};
use crate::read::{Result, fail};

/// How many nodes may be open at once. Each takes two levels of an attribute at most.
const MAX_DEPTH: usize = ir::limits::EXPANDED_DEPTH as usize / 2 - 8;
/// Cutting cycles can convert a node many times. Past this many times the number of nodes, members
/// of composite types are left out.
const MAX_REPETITION: usize = 200;

struct Open {
    node: NodeId,
    /// The outer nodes, by their place in the stack, that the result has placeholders for.
    needs: Vec<usize>,
    /// The results to forget when this node is finished.
    dependents: Vec<NodeId>,
}

#[derive(Default)]
pub(super) struct Cache {
    /// With the innermost open node that the result needs, if any.
    results: FxHashMap<NodeId, (Option<Attr>, Option<usize>)>,
    stack: Vec<Open>,
    /// For each open node, its first place in the stack and how often it is there.
    places: FxHashMap<NodeId, (usize, u32)>,
    identities: FxHashMap<NodeId, Attr>,
    recursion_ids: FxHashMap<NodeId, Attr>,
    locations: FxHashMap<NodeId, Option<Attr>>,
    conversions: usize,
}

impl Cache {
    fn need(&mut self, place: usize) {
        if let Some(open) = self.stack.last_mut()
            && let Err(position) = open.needs.binary_search(&place)
        {
            open.needs.insert(position, place);
        }
    }

    fn remember(&mut self, node: NodeId, result: Option<Attr>, needed: Option<usize>) {
        self.results.entry(node).or_insert((result, needed));
        if let Some(place) = needed {
            self.stack[place].dependents.push(node);
            self.need(place);
        }
    }
}

impl<'m> Importer<'m> {
    /// The attribute for a node, unless MLIR has none for its kind.
    pub(super) fn debug_node(&mut self, node: NodeId) -> Result<Option<Attr>> {
        if let Some((known, needed)) = self.debug_info.results.get(&node).cloned() {
            needed.into_iter().for_each(|place| self.debug_info.need(place));
            return Ok(known);
        }
        let source = &self.module.nodes[node.index()];
        if source.kind == "DIExpression" {
            let expression = self.debug_expression(node)?;
            self.debug_info.remember(node, Some(expression.clone()), None);
            return Ok(Some(expression));
        }
        let Some(schema) = schema(source.kind) else {
            self.drop_at(source.span, &format!("the debug info '!{}'", source.kind));
            self.debug_info.remember(node, None, None);
            return Ok(None);
        };
        let place = self.debug_info.stack.len();
        let visits = self.debug_info.places.entry(node).or_insert((place, 0));
        if visits.1 > 0 && schema.can_recur {
            let first = visits.0;
            let id = self.recursion_id(node);
            let placeholder =
                record(schema.mnemonic, &[("recId", id), ("isRecSelf", Attr::bool(true))]);
            self.debug_info.remember(node, Some(placeholder.clone()), Some(first));
            return Ok(Some(placeholder));
        }
        if place >= MAX_DEPTH {
            let message = format!("debug info is cyclic, or deeper than the limit of {MAX_DEPTH}");
            return fail(source.span, message);
        }
        visits.1 += 1;
        self.debug_info.conversions += 1;
        self.debug_info.stack.push(Open { node, needs: Vec::new(), dependents: Vec::new() });
        let fields = self.debug_fields(node, schema)?;
        self.close_node(schema, fields)
    }

    fn close_node(
        &mut self,
        schema: &Schema,
        mut fields: Option<Vec<(&'static str, Attr)>>,
    ) -> Result<Option<Attr>> {
        let Some(Open { node, mut needs, dependents }) = self.debug_info.stack.pop() else {
            return Ok(None);
        };
        if needs.last() == Some(&self.debug_info.stack.len()) {
            needs.pop();
            fields.iter_mut().for_each(|fields| fields.push(("recId", self.recursion_id(node))));
        }
        let result = fields.map(|fields| record(schema.mnemonic, &fields));
        if result.as_ref().is_some_and(|attr| attr.depth() > 2 * MAX_DEPTH) {
            let message = format!("debug info is deeper than the limit of {MAX_DEPTH}");
            return fail(self.module.nodes[node.index()].span, message);
        }
        let cache = &mut self.debug_info;
        for dependent in dependents {
            if cache.results.get(&dependent).is_some_and(|known| known.1.is_some()) {
                cache.results.remove(&dependent);
            }
        }
        match cache.places.get_mut(&node) {
            Some((_, visits @ 2..)) => *visits -= 1,
            _ => _ = cache.places.remove(&node),
        }
        needs.iter().for_each(|&place| cache.need(place));
        cache.remember(node, result.clone(), needs.last().copied());
        Ok(result)
    }

    fn recursion_id(&mut self, node: NodeId) -> Attr {
        let fresh = self.distinct();
        self.debug_info.recursion_ids.entry(node).or_insert(fresh).clone()
    }

    fn field(&self, node: NodeId, key: &str) -> Metadata {
        let is_wanted = |field: &&Field| self.text(field.key) == key;
        self.module
            .node_fields(node)
            .iter()
            .find(is_wanted)
            .map_or(Metadata::Null, |field| field.value)
    }

    fn words(&self, node: NodeId, key: &str) -> &'m str {
        match self.field(node, key) {
            Metadata::Words(span) => self.text(span),
            _ => "",
        }
    }

    /// The fields of the attribute, unless one that it needs has no conversion.
    fn debug_fields(
        &mut self,
        node: NodeId,
        schema: &Schema,
    ) -> Result<Option<Vec<(&'static str, Attr)>>> {
        let mut fields = Vec::with_capacity(schema.fields.len() + 1);
        for &(key, name, form) in schema.fields {
            let given = self.field(node, key);
            // A field may name a node of any kind, and one of the wrong kind has no conversion.
            let is_node = matches!(given, Metadata::Node(_))
                && !matches!(form, Form::Flags | Form::SubprogramFlags | Form::Keyword(..));
            let fits = |value: &Attr| !is_node || attrs::fits(schema.mnemonic, name, value);
            match (self.debug_field(node, given, form)?.filter(fits), form) {
                (Some(value), _) => fields.push((name, value)),
                (None, Form::Required) => return Ok(None),
                (None, Form::RequiredIfGiven | Form::Signature) if given != Metadata::Null => {
                    return Ok(None);
                }
                (None, _) => {}
            }
        }
        let has = |name| fields.iter().any(|field| field.0 == name);
        let is_complete = match schema.mnemonic {
            "di_composite_type" => {
                has("baseType") || self.words(node, "tag") != "DW_TAG_array_type"
            }
            "di_compile_unit" => has("id"),
            "di_subrange" => has("count") || has("upperBound"),
            "di_generic_subrange" => has("lowerBound") && has("stride"),
            _ => true,
        };
        Ok(is_complete.then_some(fields))
    }

    fn debug_field(&mut self, node: NodeId, given: Metadata, form: Form) -> Result<Option<Attr>> {
        let words = match given {
            Metadata::Words(span) => self.text(span),
            _ => "",
        };
        Ok(match (form, given) {
            (Form::Identity, _) => self.module.nodes[node.index()].is_distinct.then(|| {
                let fresh = self.distinct();
                self.debug_info.identities.entry(node).or_insert(fresh).clone()
            }),
            (Form::Text, _) => self.bytes(given).filter(|it| !it.is_empty()).map(|it| string(&it)),
            (Form::TextOrEmpty, _) => Some(string(&self.bytes(given).unwrap_or_default())),
            (Form::Number, Metadata::Node(_)) => None,
            (Form::Number | Form::Bound, Metadata::Words(span)) => {
                match words.parse::<u64>().or(words.parse::<i64>().map(|signed| signed as u64)) {
                    Ok(value) => Some(number(value)),
                    Err(_) => return fail(span, "expected an integer"),
                }
            }
            (Form::Number | Form::Bound, Metadata::Constant(_)) => self.integer(given).map(number),
            (Form::Bool(default), _) => {
                Some(Attr::bool(if words.is_empty() { default } else { words == "true" }))
            }
            (Form::Keyword(enumeration, default), _) => {
                let case = |keyword| attrs::case_number(enumeration, keyword).filter(|&it| it != 0);
                case(words).or_else(|| case(default)).map(number)
            }
            (Form::Case(enumeration), _) => {
                let keyword = words.replace("FullDebug", "Full").replace("NoDebug", "None");
                attrs::case_number(enumeration, &keyword).map(number)
            }
            (Form::Flags, _) => Some(number(flag_bits("DIFlags", "DIFlag", words))),
            (Form::SubprogramFlags, _) => {
                Some(self.subprogram_flags(node, words)).filter(|&flags| flags != 0).map(number)
            }
            (Form::List | Form::Signature, Metadata::Node(list)) => {
                self.debug_list(node, list, form)?
            }
            (Form::Expression, Metadata::Node(other))
                if self.module.nodes[other.index()].kind != "DIExpression" =>
            {
                None
            }
            (Form::Extra, Metadata::Node(other))
                if self.module.nodes[other.index()].kind.is_empty() =>
            {
                None
            }
            (
                Form::Node
                | Form::Required
                | Form::RequiredIfGiven
                | Form::Bound
                | Form::Expression
                | Form::Extra,
                Metadata::Node(other),
            ) => self.debug_node(other)?,
            _ => None,
        })
    }

    fn subprogram_flags(&self, node: NodeId, words: &str) -> u64 {
        if !words.is_empty() {
            return flag_bits("DISubprogramFlags", "DISPFlag", words);
        }
        // Older versions have a field for each flag.
        let is = |key, word| u64::from(self.words(node, key) == word);
        is("isLocal", "true") << 2
            | (1 - is("isDefinition", "false")) << 3
            | is("isOptimized", "true") << 4
    }

    /// A list is kept only if all of it has a conversion.
    fn debug_list(&mut self, owner: NodeId, list: NodeId, form: Form) -> Result<Option<Attr>> {
        let is_signature = matches!(form, Form::Signature);
        if !is_signature && self.debug_info.conversions > MAX_REPETITION * self.module.nodes.len() {
            self.drop_at(
                self.module.nodes[owner.index()].span,
                "the members of a deeply recursive type",
            );
            return Ok(None);
        }
        let mut items = Vec::new();
        for field in self.module.node_fields(list) {
            items.push(match field.value {
                Metadata::Node(item) if self.module.nodes[item.index()].kind.is_empty() => {
                    self.annotation(item)
                }
                Metadata::Node(item) => self.debug_node(item)?,
                _ => is_signature.then(|| record("di_null_type", &[])),
            });
        }
        Ok(items.into_iter().collect::<Option<_>>().map(Attr::array))
    }

    fn annotation(&self, node: NodeId) -> Option<Attr> {
        let [name, value] = self.tuple(node)[..] else { return None };
        Some(record(
            "di_annotation",
            &[("name", self.string_attr(name)?), ("value", self.string_attr(value)?)],
        ))
    }

    fn debug_expression(&mut self, node: NodeId) -> Result<Attr> {
        let mut operations: Vec<(&str, Vec<Attr>)> = Vec::new();
        for field in self.module.node_fields(node) {
            let word = match field.value {
                Metadata::Words(span) => self.text(span),
                _ => "",
            };
            let is_named = |prefix| word.starts_with(prefix) && is_bare_identifier(word.as_bytes());
            match (word.parse::<u64>(), operations.last_mut()) {
                _ if is_named("DW_OP_") => operations.push((word, Vec::new())),
                (Ok(value), Some((_, arguments))) => arguments.push(number(value)),
                (_, Some((_, arguments))) if is_named("DW_ATE_") => {
                    arguments.push(Attr::string(word))
                }
                _ => return fail(self.module.nodes[node.index()].span, "invalid DWARF expression"),
            }
        }
        let elements = operations.into_iter().map(|(opcode, arguments)| {
            record(
                "di_expression_elem",
                &[("opcode", Attr::string(opcode)), ("arguments", Attr::array(arguments))],
            )
        });
        Ok(record("di_expression", &[("operations", Attr::array(elements.collect()))]))
    }

    /// A place in the file of `scope`, fused with the scope.
    fn scoped_location(&mut self, scope: NodeId, line: &str, column: &str) -> Result<Attr> {
        let file = match self.field(scope, "file") {
            Metadata::Node(file) => self.bytes(self.field(file, "filename")).unwrap_or_default(),
            _ => Default::default(),
        };
        let (line, column) = (line.parse().unwrap_or(0), column.parse().unwrap_or(0));
        let point = Attr::location(Location::point(&*String::from_utf8_lossy(&file), line, column));
        Ok(match self.debug_node(scope)? {
            Some(scope) => {
                Attr::location(Location::Fused { parts: vec![point], metadata: Some(scope) })
            }
            None => point,
        })
    }

    pub(super) fn function_location(&mut self, subprogram: NodeId) -> Result<Option<Attr>> {
        self.scoped_location(subprogram, self.words(subprogram, "line"), "0").map(Some)
    }

    /// Converts a `DILocation` and the chain of calls that it was inlined through.
    pub(super) fn location(&mut self, node: NodeId) -> Result<Option<Attr>> {
        let (mut chain, mut next) = (Vec::new(), Metadata::Node(node));
        let mut caller = None;
        while let Metadata::Node(node) = next {
            if let Some(known) = self.debug_info.locations.get(&node) {
                caller = known.clone();
                break;
            }
            let source = &self.module.nodes[node.index()];
            let ("DILocation", Metadata::Node(scope)) = (source.kind, self.field(node, "scope"))
            else {
                return fail(source.span, "expected a !DILocation with a scope");
            };
            if chain.len() >= MAX_DEPTH {
                return fail(
                    source.span,
                    format!("inlining is deeper than the limit of {MAX_DEPTH}"),
                );
            }
            chain.push((
                node,
                self.scoped_location(scope, self.words(node, "line"), self.words(node, "column"))?,
            ));
            next = self.field(node, "inlinedAt");
        }
        for (node, callee) in chain.into_iter().rev() {
            let location = match caller {
                Some(caller) => Attr::location(Location::CallSite { callee, caller }),
                None => callee,
            };
            if location.depth() > 2 * MAX_DEPTH {
                return self.error(format!("inlining is deeper than the limit of {MAX_DEPTH}"));
            }
            caller = Some(location);
            self.debug_info.locations.insert(node, caller.clone());
        }
        Ok(caller)
    }
}

/// The union of flags such as `DIFlagPublic | DIFlagVirtual`, of those that MLIR knows.
fn flag_bits(enumeration: &str, prefix: &str, words: &str) -> u64 {
    let bits = words.split('|').map(str::trim).filter_map(|word| match word.strip_prefix(prefix) {
        Some("MultipleInheritance") => Some(2 << 16),
        Some("VirtualInheritance") => Some(3 << 16),
        Some(name) => attrs::case_number(enumeration, name),
        None => word.parse().ok(),
    });
    let cases = &dialects_llvm::DIALECT.enumeration(enumeration).cases;
    bits.fold(0, |all, bit| all | bit) & cases.iter().fold(0, |known, case| known | case.1)
}
