//! What may be typed at the cursor. The word's sigil and its place in the op decide what is offered.

use super::cursor::{Cursor, Statement, declaration, extent, tokens};
use super::hover::{HoverPart, documentation};
use super::names::{defined_values, occurrences_in};
use super::signature::{call_at, function_types};
use super::{elided, template};
use crate::Document;
use ir::parse::{Alias, Named, Tok};
use ir::spec::{Arity, OpSpec, Verdict};
use ir::{Def, FxHashSet, Span, Trait, Type, ValueId};

/// Past this, the list is cut short and asked for again as the user types.
const MAX_ITEMS: usize = 150;

const TYPES: [&str; 12] =
    ["i1", "i8", "i16", "i32", "i64", "index", "f16", "bf16", "f32", "f64", "si32", "ui32"];
const CONTAINERS: [(&str, &str); 5] = [
    ("memref", "memref<${1:?}x${2:f32}>"),
    ("tensor", "tensor<${1:?}x${2:f32}>"),
    ("vector", "vector<${1:4}x${2:f32}>"),
    ("complex", "complex<${1:f32}>"),
    ("tuple", "tuple<$1>"),
];
const ATTRIBUTES: [(&str, &str); 4] = [
    ("affine_map", "affine_map<(${1:d0}) -> (${2:d0})>"),
    ("affine_set", "affine_set<(${1:d0}) : (${2:d0 >= 0})>"),
    ("dense", "dense<${1:0}>"),
    ("array", "array<${1:i64}: $2>"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Dialect,
    Op,
    Value,
    Block,
    Symbol,
    Attribute,
    Type,
    Keyword,
    Pass,
    Option,
}

#[derive(Clone, Debug)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: String,
    pub documentation: Vec<HoverPart>,
    /// Inserted in place of the label, by editors that know LSP's snippets.
    pub snippet: Option<String>,
}

#[derive(Debug)]
pub struct Completions {
    /// The text that an item replaces.
    pub span: Span,
    /// The most likely first.
    pub items: Vec<Completion>,
    /// Typing on may bring other items.
    pub is_partial: bool,
}

/// Whether the letters typed appear in `name`, in order.
pub fn matches_loosely(typed: &str, name: &str) -> bool {
    let mut rest = name.bytes();
    typed.bytes().all(|typed| rest.any(|own| own.eq_ignore_ascii_case(&typed)))
}

/// Collects the items that match what has been typed.
pub(super) struct Offer<'a> {
    typed: &'a str,
    pub list: Completions,
}

impl<'a> Offer<'a> {
    /// For the word that ends at the cursor.
    pub fn new(cursor: Cursor<'a>, typed: &'a str) -> Offer<'a> {
        let span = cursor.placed(Span::new(cursor.at as usize - typed.len(), cursor.at as usize));
        Offer { typed, list: Completions { span, items: Vec::new(), is_partial: false } }
    }

    fn wants(&mut self, label: &str) -> bool {
        let matches = matches_loosely(self.typed, label);
        self.list.is_partial |= matches && self.is_full();
        matches && !self.is_full()
    }

    fn is_full(&self) -> bool {
        self.list.items.len() >= MAX_ITEMS
    }

    pub fn add(
        &mut self,
        kind: CompletionKind,
        label: &str,
        detail: impl FnOnce() -> String,
    ) -> Option<&mut Completion> {
        self.wants(label).then(|| {
            let (label, detail) = (label.to_owned(), elided(&detail()));
            self.list.items.push_mut(Completion {
                label,
                kind,
                detail,
                documentation: Vec::new(),
                snippet: None,
            })
        })
    }

    fn add_snippets(&mut self, kind: CompletionKind, snippets: &[(&str, &str)]) {
        for (label, snippet) in snippets {
            if let Some(item) = self.add(kind, label, String::new) {
                item.snippet = Some((*snippet).into());
            }
        }
    }
}

pub fn completions(document: &Document, offset: usize) -> Option<Completions> {
    let cursor = Cursor::new(document, offset)?;
    let before = Span { end: cursor.at, ..cursor.line() };
    let last = tokens(cursor.unit.text(), before).last();
    if cursor
        .text(Span { start: last.map_or(before.start, |token| token.span.end), ..before })
        .contains("//")
    {
        return super::run_line::completions(cursor);
    }
    if last.is_some_and(|token| token.kind == Tok::Error && cursor.text(token.span).contains('"')) {
        return None;
    }
    let line = cursor.text(before);
    let stem = line.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_$.".contains(c));
    let typed = &line[stem.strip_suffix(['%', '^', '@', '#', '!']).unwrap_or(stem).len()..];
    let (mut offer, statement) = (Offer::new(cursor, typed), cursor.statement());
    match (typed.bytes().next(), &statement) {
        (Some(b'0'..=b'9'), _) | (Some(b'%'), None) => return None,
        (Some(b'%'), Some(statement)) => values(cursor, statement, &mut offer),
        (Some(b'^'), _) => blocks(cursor, &mut offer),
        (Some(b'@'), _) => symbols(cursor, &mut offer),
        (Some(b'#'), _) => aliases_and_params(cursor, false, &mut offer),
        (Some(b'!'), _) => aliases_and_params(cursor, true, &mut offer),
        (_, None) => ops(cursor, &mut offer),
        (_, Some(statement)) => words(cursor, statement, &mut offer),
    }
    offer.list.items.sort_by_key(|item| !item.label.starts_with(typed));
    Some(offer.list)
}

fn ops(cursor: Cursor<'_>, offer: &mut Offer<'_>) {
    let (registry, typed) = (cursor.unit.document.registry(), offer.typed);
    // A snippet would double the operands of an op that has them already.
    let rest = cursor.text(Span { start: cursor.at, ..cursor.line() });
    let is_last_on_line = rest.trim().is_empty() || rest.trim().starts_with("//");
    let has_results = cursor.text(cursor.line()).trim_start().starts_with('%');
    let add = |offer: &mut Offer<'_>,
               dialect: &'static ir::Dialect,
               mnemonic: &str,
               label: &str| {
        let Some(spec) = offer.wants(label).then(|| dialect.op(mnemonic)).flatten() else { return };
        if let Some(item) = offer.add(CompletionKind::Op, label, || spec.docs.summary.to_string()) {
            item.documentation = documentation(&spec.docs);
            item.snippet = template::snippet(spec, label, has_results).filter(|_| is_last_on_line);
        }
    };
    if let Some((prefix, _)) = typed.split_once('.') {
        let Some(dialect) = registry.dialect(prefix) else { return undeclared_ops(cursor, offer) };
        return dialect
            .op_names()
            .into_iter()
            .for_each(|name| add(offer, dialect, name, &format!("{prefix}.{name}")));
    }
    if let Some(dialect) = registry.dialect(cursor.default_dialect()) {
        dialect.op_names().into_iter().for_each(|name| add(offer, dialect, name, name));
    }
    let loaded = registry.dialects();
    let unknown = cursor.unit.document.unknown_dialects().into_iter().map(|name| name.as_str());
    for name in loaded.iter().map(|dialect| dialect.name).chain(unknown) {
        offer.add(CompletionKind::Dialect, name, || "dialect".into());
    }
    offer.list.is_partial = true;
    for dialect in loaded.into_iter().filter(|_| typed.len() >= 2) {
        for name in dialect
            .op_names()
            .into_iter()
            .filter(|name| name.starts_with(typed) || dialect.name.starts_with(typed))
        {
            add(offer, dialect, name, &format!("{}.{name}", dialect.name));
        }
    }
}

/// Of a dialect that is not loaded, the ops that the document uses elsewhere.
fn undeclared_ops(cursor: Cursor<'_>, offer: &mut Offer<'_>) {
    let prefix = offer.typed.split_inclusive('.').next().unwrap_or_default();
    let mut names = std::collections::BTreeSet::new();
    for unit in cursor.unit.document.units().filter(|unit| unit.text().contains(prefix)) {
        unit.body().walk(unit.body().root(), &mut |op| {
            if op.name().starts_with(prefix)
                && !(unit.index == cursor.unit.index && op.span().touches(cursor.at))
            {
                names.insert(op.name());
            }
        });
    }
    for name in names {
        offer.add(CompletionKind::Op, name, || "used in this file".into());
    }
}

/// The values that an op at `start` can name, the nearest first, each with its spelling.
pub(super) fn values_in_scope(cursor: Cursor<'_>, start: u32) -> Vec<(ValueId, String)> {
    let (unit, body) = (cursor.unit, cursor.unit.body());
    let mut closed: Vec<Span> =
        unit.names().regions.iter().copied().filter(|region| region.end <= start).collect();
    closed.sort();
    closed.dedup_by(|later, earlier| later.start < earlier.end);
    let is_closed = |at: u32| {
        closed[..closed.partition_point(|it| it.start <= at)].last().is_some_and(|it| at < it.end)
    };
    let isolated =
        cursor.holders().find(|op| declaration(*op).is_some_and(|spec| spec.has(Trait::Isolated)));
    let floor = isolated.and_then(|op| extent(unit, op)).map_or(0, |it| it.start);
    let holds_start = |op: ir::OpId| {
        extent(unit, body.op(op)).is_some_and(|it| it.start < start && start <= it.end)
    };

    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    for group in occurrences_in(unit, Span { start: floor, end: start })
        .chunk_by(|a, b| a.span == b.span)
        .rev()
    {
        for (number, (value, span)) in defined_values(unit, group).enumerate() {
            let is_visible = match body.def(value) {
                Def::Result(op, _) => !holds_start(op),
                Def::Argument(block, _) => body.block_parent(block).is_some_and(holds_start),
                Def::Pending => false,
            };
            if is_visible && !is_closed(span.start) && seen.insert((cursor.text(span), number)) {
                let name = cursor.text(span);
                found.push((
                    value,
                    if group.len() > 1 { format!("{name}#{number}") } else { name.to_owned() },
                ));
            }
        }
    }
    found
}

/// The type that the operand being typed must have, if the callee, the function or an earlier operand tells.
fn expected_type(cursor: Cursor<'_>, statement: &Statement<'_>) -> Option<Type> {
    if let Some((callee, argument)) = call_at(cursor, statement) {
        return function_types(callee)?.0.into_iter().nth(argument);
    }
    let (spec, index) = (statement.spec?, statement.operands_before(cursor.at));
    if spec.has(Trait::ReturnLike) {
        let holder = cursor.holders().next()?;
        return function_types(holder)
            .map_or_else(|| holder.result_types(), |it| it.1)
            .into_iter()
            .nth(index);
    }
    let are_alike = spec.has(Trait::SameOperandsAndResultType)
        || spec.has(Trait::SameTypeOperands)
        || matches!(&spec.operands[..], [a, b] if a.constraint.description == b.constraint.description);
    let first = statement
        .before
        .iter()
        .find(|token| token.kind == Tok::Percent)
        .filter(|_| are_alike && index > 0)?;
    match cursor.unit.names().occurrence_at(first.span.start)?.named {
        Named::Value(value) if cursor.unit.body().is_live_value(value) => {
            Some(cursor.unit.body().ty(value).clone())
        }
        _ => None,
    }
}

fn allows(spec: &OpSpec, index: usize, ty: &Type) -> bool {
    let variadic = spec.operands.iter().position(|slot| slot.arity != Arity::One);
    let slot = spec.operands.get(variadic.map_or(index, |first| index.min(first)));
    slot.is_none_or(|slot| slot.constraint.check_type(ty) != Verdict::Fails)
}

fn values(cursor: Cursor<'_>, statement: &Statement<'_>, offer: &mut Offer<'_>) {
    let (body, index) = (cursor.unit.body(), statement.operands_before(cursor.at));
    let expected = expected_type(cursor, statement);
    let annotation = Span::new(0, statement.after.lines().next().map_or(0, str::len))
        .shifted(cursor.at as usize);
    let mut ranks = ir::FxHashMap::default();
    let mut found = values_in_scope(cursor, statement.start);
    found.sort_by_cached_key(|(value, _)| {
        let ty = body.ty(*value);
        *ranks.entry(ty.fingerprint()).or_insert_with(|| {
            let written = super::hints::spellings(cursor.unit, annotation, ty);
            let is_allowed = statement.spec.is_none_or(|spec| allows(spec, index, ty));
            (
                expected.as_ref() != Some(ty),
                !is_allowed,
                written.first().map_or(u32::MAX, |span| span.start),
            )
        })
    });
    for (value, name) in found {
        let ty = body.ty(value);
        offer.add(CompletionKind::Value, &name, || {
            if ty.is_unknown() { String::new() } else { ty.to_string() }
        });
    }
}

fn blocks(cursor: Cursor<'_>, offer: &mut Offer<'_>) {
    let body = cursor.unit.body();
    let Some(region) = cursor.op().and_then(|op| op.parent_region()) else { return };
    // Nothing may branch to an entry block.
    for block in body.blocks(region).skip(1) {
        if let Some(name) = body.block_name(block) {
            offer.add(CompletionKind::Block, &format!("^{name}"), || {
                ir::joined(body.types(body.arguments(block)))
            });
        }
    }
}

/// Visits the symbols that the cursor can name, the nearest tables first, until `visit` answers false.
pub(super) fn visit_symbols<'a>(
    cursor: Cursor<'a>,
    visit: &mut dyn FnMut(&'a str, ir::OpRef<'a>) -> bool,
) {
    let (own, body) = (cursor.unit, cursor.unit.body());
    let tables =
        cursor.holders().filter(|op| op.id != body.root() && op.might_have(Trait::SymbolTable));
    let nested = tables.flat_map(|table| body.children(table.id)).map(|op| body.op(op));
    let neighbours = own.chunk_units().filter(|unit| unit.table() == own.table());
    let outer = neighbours.flat_map(|unit| {
        unit.symbols().iter().filter_map(move |it| Some(unit.body().op(it.local?.0)))
    });
    nested.chain(outer).all(|op| op.symbol_name().is_none_or(|name| visit(name, op)));
}

pub(super) fn spelled_symbol(name: &str) -> String {
    ir::Attr::symbol(name).to_string()
}

fn symbols(cursor: Cursor<'_>, offer: &mut Offer<'_>) {
    visit_symbols(cursor, &mut |name, op| {
        let label = if ir::parse::is_bare_identifier(name.as_bytes()) {
            format!("@{name}")
        } else {
            spelled_symbol(name)
        };
        let detail =
            || op.type_attr("function_type").map_or_else(|| op.name().to_owned(), Type::to_string);
        offer.add(CompletionKind::Symbol, &label, detail);
        !offer.list.is_partial
    });
}

fn aliases_and_params(cursor: Cursor<'_>, of_types: bool, offer: &mut Offer<'_>) {
    let (sigil, kind) =
        if of_types { ('!', CompletionKind::Type) } else { ('#', CompletionKind::Attribute) };
    let own = cursor
        .unit
        .aliases()
        .iter()
        .filter(|it| it.extent.end < cursor.at)
        .map(|it| (&it.name, &it.value));
    let above = cursor
        .unit
        .chunk_aliases()
        .filter(|(.., is_above)| *is_above)
        .map(|(name, alias, _)| (name, alias));
    let mut aliases: Vec<_> =
        own.chain(above).filter(|(name, _)| name.starts_with(sigil)).collect();
    aliases.sort_by_key(|(name, alias)| {
        (matches!(alias, Alias::Attr(it) if it.as_location().is_some()), *name)
    });
    for (name, alias) in aliases {
        offer.add(kind, name, || match alias {
            Alias::Type(ty) => ty.to_string(),
            Alias::Attr(attr) => super::hover::shown_constant(attr),
            Alias::Broken => String::new(),
        });
    }
    for dialect in cursor.unit.document.registry().dialects() {
        for name in dialect.param_names(of_types) {
            let summary = || {
                dialect
                    .param_entry(of_types, name)?
                    .spec()
                    .map(|spec| spec.docs.summary.to_string())
            };
            offer.add(kind, &format!("{sigil}{}.{name}", dialect.name), || {
                summary().unwrap_or_default()
            });
        }
    }
}

/// A word without a sigil inside an op: a type after a colon, else a keyword.
fn words(cursor: Cursor<'_>, statement: &Statement<'_>, offer: &mut Offer<'_>) {
    let head = cursor.text(Span { start: statement.start, end: cursor.at });
    let is_type =
        statement.before.iter().any(|token| matches!(token.kind, Tok::Colon | Tok::Arrow))
            || head.starts_with('!');
    if is_type {
        let body = cursor.unit.body();
        let mut seen = FxHashSet::default();
        // The types of the op's own operands are the likeliest.
        let operands =
            occurrences_in(cursor.unit, Span { start: statement.start, end: cursor.at }).iter();
        let operands = operands
            .filter_map(|it| if let Named::Value(value) = it.named { Some(value) } else { None });
        let values = operands
            .chain(values_in_scope(cursor, statement.start).into_iter().map(|(value, _)| value));
        let used = values.filter(|&value| body.is_live_value(value)).map(|value| body.ty(value));
        let used: Vec<String> = used
            .filter(|ty| !ty.is_unknown() && seen.insert(ty.fingerprint()))
            .map(Type::to_string)
            .collect();
        for name in used
            .iter()
            .map(String::as_str)
            .chain(TYPES.into_iter().filter(|name| !used.iter().any(|it| it == name)))
        {
            offer.add(CompletionKind::Type, name, String::new);
        }
        return offer.add_snippets(CompletionKind::Type, &CONTAINERS);
    }
    for slot in statement.spec.iter().flat_map(|spec| &spec.attrs) {
        for (keyword, _) in slot.constraint.enumeration().iter().flat_map(|it| &it.cases) {
            offer.add(CompletionKind::Keyword, keyword, || slot.name.to_string());
        }
    }
    if offer.typed.is_empty() {
        values(cursor, statement, offer);
    }
    let literals = statement.spec.map_or("", |spec| &spec.syntax).split('`').skip(1).step_by(2);
    for keyword in literals.filter(|literal| ir::parse::is_bare_identifier(literal.as_bytes())) {
        offer.add(CompletionKind::Keyword, keyword, String::new);
    }
    offer.add_snippets(CompletionKind::Attribute, &ATTRIBUTES);
}
