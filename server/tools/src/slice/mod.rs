//! Cuts a function out of a document together with the aliases and symbols that it needs.
//!
//! Only extents and names are used, so it works for dialects that we do not know.

mod excerpt;
mod fingerprint;

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::ops::Range;
use std::sync::OnceLock;

use ir::parse::{Lexer, ParseOptions, Parsed, Tok, Token};
use ir::{OpRef, Registry, Span, Trait};

pub(crate) use excerpt::{Positions, Slice, span_at, unit_at};
pub use excerpt::{extract, function_named};

/// Once a slice holds this much, further functions that it needs are only declared.
const FULL_BODIES_BYTES: usize = 256 << 10;

pub(crate) type ItemId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    /// An op with a body, or all the unnamed ops of one table.
    Unit,
    /// An alias, or a symbol without a body.
    Definition,
    /// A module; its parts are the text before and after its contents.
    Table,
    /// A transform script, or the resources: always needed.
    Context,
}

struct Item {
    role: Role,
    /// With its sigil.
    name: Option<String>,
    parent: Option<ItemId>,
    /// Offsets in the document, as are all here.
    parts: Vec<Span>,
    /// Where a diagnostic about it goes.
    anchor: Span,
    /// The opening brace, if it is a `func.func` that can stand as a declaration.
    body_start: Option<u32>,
    needs: OnceLock<Vec<ItemId>>,
}

/// The items between two `// -----` lines.
pub(crate) struct Chunk<'a> {
    document: &'a str,
    pub range: Range<usize>,
    items: Vec<Item>,
    by_name: HashMap<String, Vec<ItemId>>,
    context: Vec<ItemId>,
    /// The parts of all units, in order.
    unit_parts: Vec<(Span, ItemId)>,
}

pub(crate) fn tokens(text: &str, range: Range<usize>) -> impl Iterator<Item = Token> + '_ {
    let mut lexer = Lexer::starting_at(&text[..range.end], range.start);
    std::iter::from_fn(move || Some(lexer.next_token()).filter(|token| token.kind != Tok::End))
}

fn name_of(text: &str, token: Token) -> Option<String> {
    match token.kind {
        Tok::At => Some(format!("@{}", ir::parse::symbol_of(&text[token.span.range()]))),
        Tok::Hash | Tok::Bang => Some(text[token.span.range()].to_string()),
        _ => None,
    }
}

impl<'a> Chunk<'a> {
    pub fn all(document: &'a str, registry: &Registry) -> Vec<Chunk<'a>> {
        let ranges = ir::parse::split_chunks(document).into_iter();
        ranges.map(|range| Chunk::new(document, range, registry)).collect()
    }

    pub fn at(document: &'a str, offset: usize, registry: &Registry) -> Chunk<'a> {
        let range =
            ir::parse::split_chunks(document).into_iter().rfind(|range| range.start <= offset);
        Chunk::new(document, range.unwrap_or(0..0), registry)
    }

    pub fn new(document: &'a str, range: Range<usize>, registry: &Registry) -> Chunk<'a> {
        let options = ParseOptions { index: true, is_fragment: true, ..ParseOptions::default() };
        let mut parsed = ir::parse::parse(&document[range.clone()], registry, &options);
        parsed.index.regions.sort();
        let (items, by_name, context, unit_parts) = Default::default();
        let mut chunk = Chunk { document, range, items, by_name, context, unit_parts };
        for alias in &parsed.aliases {
            let extent = alias.extent.shifted(chunk.range.start);
            chunk.add(Role::Definition, Some(alias.name.to_string()), None, vec![extent], extent);
        }
        chunk.add_table(&parsed, parsed.body.op(parsed.body.root()), None);
        if let Some(at) = chunk.text().find("{-#").map(|at| at + chunk.range.start) {
            let opening =
                tokens(document, chunk.range.clone()).find(|token| token.kind == Tok::TrailerOpen);
            let end = document[at..chunk.range.end].rfind("#-}").map(|end| at + end + 3);
            if let Some(span) =
                opening.zip(end).map(|(open, end)| open.span.to(Span::new(end, end)))
            {
                chunk.add(Role::Definition, Some("dense_resource".into()), None, vec![span], span);
            }
        }
        chunk.unit_parts.sort();
        chunk
    }

    fn add(
        &mut self,
        role: Role,
        name: Option<String>,
        parent: Option<ItemId>,
        parts: Vec<Span>,
        anchor: Span,
    ) -> ItemId {
        let id = self.items.len();
        if let Some(name) = &name {
            self.by_name.entry(name.clone()).or_default().push(id);
        }
        match role {
            Role::Unit => self.unit_parts.extend(parts.iter().map(|part| (*part, id))),
            Role::Context => self.context.push(id),
            Role::Definition | Role::Table => {}
        }
        self.items.push(Item {
            role,
            name,
            parent,
            parts,
            anchor,
            body_start: None,
            needs: OnceLock::new(),
        });
        id
    }

    fn add_table(&mut self, parsed: &Parsed, table: OpRef, parent: Option<ItemId>) {
        let (body, shift) = (&parsed.body, self.range.start);
        let extent_of = |op| parsed.index.extents.get(op).map(|extent| extent.shifted(shift));
        let shares_values = body.children(table.id).any(|op| body.op(op).is_used());
        let mut loose: Vec<Span> = Vec::new();
        for op in body.children(table.id).map(|op| body.op(op)) {
            let Some(extent) = extent_of(op.id) else { continue };
            let name = op.symbol_name().map(|name| format!("@{name}"));
            let mut header = tokens(self.document, extent.range()).take(4);
            let named = header.find(|token| token.kind == Tok::At).filter(|_| name.is_some());
            let anchor = named.map_or(op.span().shifted(shift), |token| token.span);
            let inner: Vec<Span> = body.children(op.id).filter_map(extent_of).collect();
            let takes_outer_values = || {
                let is_outer = |value: &ir::ValueId| !body.is_defined_inside(*value, op.id);
                body.find_op(op.id, |inner| inner.operands().iter().any(is_outer)).is_some()
            };
            if op.attr("transform.with_named_sequence").is_some() {
                self.add(Role::Context, name, parent, vec![extent], anchor);
            } else if op.is_used() || shares_values && takes_outer_values() {
                loose.push(extent);
            } else if let Some((first, last)) =
                inner.first().zip(inner.last()).filter(|_| is_table(op))
            {
                let parts =
                    vec![Span { end: first.start, ..extent }, Span { start: last.end, ..extent }];
                let id = self.add(Role::Table, name, parent, parts, anchor);
                self.add_table(parsed, op, Some(id));
            } else if name.is_some() {
                let role = if inner.is_empty() { Role::Definition } else { Role::Unit };
                let id = self.add(role, name, parent, vec![extent], anchor);
                let regions = &parsed.index.regions;
                let region = regions.get(
                    regions.partition_point(|region| region.shifted(shift).start < extent.start),
                );
                let is_declarable = op.is("func.func") && named.is_some() && role == Role::Unit;
                self.items[id].body_start =
                    region.filter(|_| is_declarable).map(|region| region.shifted(shift).start);
            } else {
                loose.push(extent);
            }
        }
        if let Some(first) =
            loose.first().and_then(|first| tokens(self.document, first.range()).next())
        {
            self.add(Role::Unit, None, parent, loose, first.span);
        }
    }

    pub fn text(&self) -> &'a str {
        &self.document[self.range.clone()]
    }

    pub fn is_blank(&self) -> bool {
        tokens(self.document, self.range.clone()).next().is_none()
    }

    /// Where a diagnostic about the whole chunk goes.
    pub fn head(&self) -> Span {
        let first = tokens(self.document, self.range.clone()).next();
        first.map_or(Span::new(self.range.start, self.range.start), |token| token.span)
    }

    pub fn units(&self) -> impl Iterator<Item = ItemId> + '_ {
        (0..self.items.len()).filter(|id| self.items[*id].role == Role::Unit)
    }

    /// The unit that holds a cursor.
    pub fn unit_at(&self, offset: usize) -> Option<ItemId> {
        let after = self.unit_parts.partition_point(|(part, _)| part.start as usize <= offset);
        self.unit_parts[..after]
            .last()
            .filter(|(part, _)| part.touches(offset as u32))
            .map(|(_, id)| *id)
    }

    pub fn distance(&self, item: ItemId, offset: usize) -> usize {
        let extent = self.extent(item).range();
        extent.start.saturating_sub(offset) + offset.saturating_sub(extent.end)
    }

    pub fn anchor(&self, item: ItemId) -> Span {
        self.items[item].anchor
    }

    /// The text that is the item's own; of a module, only the part before its contents.
    pub fn extent(&self, item: ItemId) -> Span {
        let Item { role, parts, .. } = &self.items[item];
        if *role == Role::Table { parts[0] } else { parts[0].to(parts[parts.len() - 1]) }
    }

    pub fn line(&self, item: ItemId) -> usize {
        let before = &self.document.as_bytes()[..self.anchor(item).start as usize];
        memchr::memchr_iter(b'\n', before).count() + 1
    }

    /// Without its sigil.
    pub fn name(&self, item: ItemId) -> Option<&str> {
        self.items[item].name.as_ref().map(|name| &name[1..])
    }

    /// What a message calls it.
    pub fn title(&self, item: ItemId) -> String {
        self.items[item].name.clone().unwrap_or("the top-level ops".into())
    }

    /// Its name and those of the modules around it, which a pass leaves as they are.
    pub fn path(&self, item: ItemId) -> String {
        let outward = std::iter::successors(Some(item), |id| self.items[*id].parent);
        outward.filter_map(|id| self.items[id].name.as_deref()).collect()
    }

    /// The unit of this chunk that has the path of a unit in another.
    pub fn unit_with_path(&self, path: &str) -> Option<ItemId> {
        self.units().find(|unit| self.path(*unit) == path)
    }

    /// The items that `part` names. A name that several tables define stands for all of them.
    fn named_in(&self, part: Span) -> impl Iterator<Item = ItemId> + '_ {
        let names = tokens(self.document, part.range()).filter_map(|token| {
            let is_resource =
                token.kind == Tok::Bare && &self.document[token.span.range()] == "dense_resource";
            if is_resource { Some("dense_resource".into()) } else { name_of(self.document, token) }
        });
        names.filter_map(|name| self.by_name.get(&name)).flatten().copied()
    }

    fn needs(&self, id: ItemId) -> &[ItemId] {
        let item = &self.items[id];
        item.needs.get_or_init(|| {
            let is_namesake =
                |other: &ItemId| item.role == Role::Unit && self.items[*other].name == item.name;
            let named = item
                .parts
                .iter()
                .flat_map(|part| self.named_in(*part))
                .filter(|other| !is_namesake(other));
            named.chain(item.parent).collect::<BTreeSet<_>>().into_iter().collect()
        })
    }

    /// Whether a function that `unit` needs has the same fault, and answers for it. Of those that
    /// need each other, the first does.
    pub fn inherits(&self, unit: ItemId, faults: &HashMap<ItemId, String>) -> bool {
        let needed = self.closure(&[unit]).0.into_iter();
        let mut alike =
            needed.filter(|other| *other != unit && faults.get(other) == faults.get(&unit));
        alike.any(|other| other < unit || !self.closure(&[other]).0.contains(&unit))
    }

    /// The items that are needed in full, and those that are only declared.
    fn closure(&self, units: &[ItemId]) -> (BTreeSet<ItemId>, BTreeSet<ItemId>) {
        let (mut full, mut declared) = (BTreeSet::new(), BTreeSet::new());
        let mut queue: VecDeque<ItemId> = units.iter().chain(&self.context).copied().collect();
        let mut added_bytes = 0;
        for taken in 0.. {
            let Some(id) = queue.pop_front() else { break };
            let (item, is_added) = (&self.items[id], taken >= units.len());
            match item.body_start.filter(|_| is_added && added_bytes > FULL_BODIES_BYTES) {
                _ if full.contains(&id) || declared.contains(&id) => {}
                Some(end) => {
                    declared.insert(id);
                    queue.extend(self.named_in(Span { end, ..item.parts[0] }).chain(item.parent));
                }
                None => {
                    full.insert(id);
                    added_bytes += if is_added && item.role == Role::Unit {
                        self.extent(id).range().len()
                    } else {
                        0
                    };
                    queue.extend(self.needs(id));
                }
            }
        }
        (full, declared)
    }
}

/// Whether the ops inside can be taken one at a time.
fn is_table(op: OpRef) -> bool {
    let is_symbol =
        |child| op.body.op(child).symbol_name().is_some() && op.body.op(child).results().is_empty();
    op.is("builtin.module")
        || op.might_have(Trait::SymbolTable)
            && !op.has(Trait::Function)
            && op.body.children(op.id).all(is_symbol)
}
