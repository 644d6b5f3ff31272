//! The symbols of a document, and the calls between them.

use super::cursor::{Cursor, declaration, extent};
use super::elided;
use super::names::{Entity, for_each_symbol, symbol_span};
use super::sketch::Sketch;
use crate::{Document, UnitKind, UnitRef};
use ir::parse::Alias;
use ir::{OpRef, Span, Trait};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Module,
    Function,
    Global,
    Attribute,
    Type,
}

/// A symbol or an alias.
#[derive(Clone, Debug)]
pub struct Item {
    /// With its sigil.
    pub name: String,
    /// Its type, or the op that defines it.
    pub detail: String,
    pub kind: ItemKind,
    pub span: Span,
    pub name_span: Span,
    pub has_body: bool,
    /// How many arguments running it takes, if they can all be typed as numbers.
    pub run_arguments: Option<usize>,
}

/// The mentions of one function in another.
#[derive(Debug)]
pub struct Call {
    pub other: Item,
    pub sites: Vec<Span>,
}

/// In the order of the text. An item holds those that lie in its span.
pub fn outline(document: &Document) -> Vec<Item> {
    let unread = document.units().filter(|unit| unit.syntax().tree.get().is_none());
    ir::parallel::map(unread.collect(), UnitRef::tree);
    let mut items: Vec<Item> = Vec::new();
    let mut modules: Vec<Option<usize>> = Vec::new();
    for unit in document.units() {
        let first = items.len();
        for alias in unit.aliases() {
            let kind = match &alias.value {
                Alias::Attr(attr) if attr.as_location().is_some() => continue,
                _ if alias.name.starts_with('!') => ItemKind::Type,
                _ => ItemKind::Attribute,
            };
            let value = &unit.text()[alias.name_span.end as usize..alias.extent.end as usize];
            items.push(Item {
                name: alias.name.to_string(),
                detail: elided(
                    value.trim_start_matches([' ', '=']).lines().next().unwrap_or_default(),
                ),
                kind,
                span: alias.extent.shifted(unit.start),
                name_span: alias.name_span.shifted(unit.start),
                has_body: false,
                run_arguments: None,
            });
        }
        unit.body().walk_while(unit.body().root(), &mut |op| {
            items.extend(item(unit, op));
            op.might_have(Trait::SymbolTable) || !op.has(Trait::Function)
        });
        items[first..].sort_by_key(|item| item.span.start);
        match unit.kind() {
            UnitKind::ChunkStart => modules.clear(),
            UnitKind::ModuleOpen => modules.push((first < items.len()).then(|| items.len() - 1)),
            _ => {}
        }
        // A module that is never closed reaches as far as its last unit.
        for &module in modules.iter().flatten() {
            items[module].span.end = (unit.start + unit.text().trim_end().len()) as u32;
        }
        if unit.kind() == UnitKind::ModuleClose {
            modules.pop();
        }
    }
    items
}

/// The symbols at the top level and in modules, told from tokens alone. That is far quicker than parsing.
pub fn evident_symbols(text: &str) -> Vec<Item> {
    let mut items = Vec::new();
    for chunk in ir::parse::split_chunks(text) {
        let (start, code) = (chunk.start, &text[chunk]);
        let sketch = Sketch::of(code);
        let name_of = |op: usize| sketch.ops[op].name.map_or("", |name| &code[name.range()]);
        for (index, op) in sketch.ops.iter().enumerate() {
            let is_in_table =
                sketch.parent(index).is_none_or(|parent| name_of(parent).ends_with("module"));
            let Some(symbol) = op.symbol.filter(|_| is_in_table) else { continue };
            items.push(Item {
                name: format!("@{}", ir::parse::symbol_of(&code[symbol.range()])),
                detail: name_of(index).to_owned(),
                kind: match name_of(index) {
                    "module" | "builtin.module" => ItemKind::Module,
                    name if name.contains("global") => ItemKind::Global,
                    _ => ItemKind::Function,
                },
                span: op.span.shifted(start),
                name_span: symbol.shifted(start),
                has_body: code[op.span.range()].ends_with('}'),
                run_arguments: None,
            });
        }
    }
    items
}

pub(super) fn item(unit: UnitRef<'_>, op: OpRef<'_>) -> Option<Item> {
    let name = op.symbol_name()?;
    let span = extent(unit, op)?;
    let signature = op.type_attr("function_type");
    let has_body = (usize::from(op.is_unparsed())..op.regions().len())
        .any(|region| op.entry_block(region).is_some());
    let kind = match declaration(op) {
        Some(spec) if spec.has(Trait::Function) => ItemKind::Function,
        Some(spec) if spec.has(Trait::SymbolTable) => ItemKind::Module,
        None if has_body || op.name().ends_with("func") => ItemKind::Function,
        _ => ItemKind::Global,
    };
    let is_number =
        |value: &ir::ValueId| op.body.ty(*value).is_int_or_index() || op.body.ty(*value).is_float();
    let arguments = (op.has(Trait::Function) && has_body).then(|| op.region_arguments(0));
    Some(Item {
        name: format!("@{name}"),
        detail: signature.map_or_else(|| op.name().to_owned(), |ty| elided(&ty.to_string())),
        kind,
        span: span.shifted(unit.start),
        name_span: symbol_span(unit, op).unwrap_or(op.span()).shifted(unit.start),
        has_body,
        run_arguments: arguments.filter(|all| all.iter().all(is_number)).map(<[_]>::len),
    })
}

/// The symbol that is named at `offset`, or else the function around it.
pub fn item_at(document: &Document, offset: usize) -> Option<Item> {
    match Entity::at(Cursor::new(document, offset)?) {
        Some((_, Entity::Symbol(unit, op))) => item(unit, unit.body().op(op)),
        _ => function_at(document, offset),
    }
}

/// The innermost symbol, other than a module, whose lines hold `offset`.
pub fn function_at(document: &Document, offset: usize) -> Option<Item> {
    let cursor = Cursor::new(document, offset)?;
    let line = cursor.line();
    let first_word = line.end - cursor.text(line).trim_start().len() as u32;
    let op = cursor.op().or_else(|| Cursor { at: first_word, ..cursor }.op())?;
    let mut items =
        std::iter::once(op).chain(op.ancestors()).filter_map(|op| item(cursor.unit, op));
    items.find(|item| item.kind != ItemKind::Module)
}

/// The symbols that mention the one named at `offset`.
pub fn callers(document: &Document, offset: usize) -> Vec<Call> {
    let mut calls: Vec<Call> = Vec::new();
    for found in
        super::references(document, offset).into_iter().filter(|found| !found.is_definition)
    {
        match calls.last_mut() {
            Some(call) if call.other.span.touches(found.span.start) => call.sites.push(found.span),
            _ => {
                let caller = function_at(document, found.span.start as usize);
                calls.extend(caller.map(|other| Call { other, sites: vec![found.span] }));
            }
        }
    }
    calls
}

/// The functions that the symbol named at `offset` mentions.
pub fn callees(document: &Document, offset: usize) -> Vec<Call> {
    let Some((_, Entity::Symbol(unit, op))) = Cursor::new(document, offset).and_then(Entity::at)
    else {
        return Vec::new();
    };
    let mut sites = std::collections::BTreeMap::new();
    let text = extent(unit, unit.body().op(op)).unwrap_or_default();
    for_each_symbol(unit, text, &|_| true, &mut |span, found| {
        if let Some((definer, callee)) = found {
            let entry = sites.entry((definer.index, callee));
            entry.or_insert_with(|| (definer, Vec::new())).1.push(span.shifted(unit.start));
        }
    });
    let call = |((_, callee), (definer, mut sites)): (_, (UnitRef<'_>, Vec<Span>))| {
        let other =
            item(definer, definer.body().op(callee)).filter(|it| it.kind == ItemKind::Function)?;
        sites.retain(|site| *site != other.name_span);
        (!sites.is_empty()).then_some(Call { other, sites })
    };
    sites.into_iter().filter_map(call).collect()
}
