//! A plan as the smallest text edits, which leave the user's layout, comments and aliases alone.

use dialects_clift::{Defined, Description};
use ir::advice::{Edits, Neighbours, UnitView};
use ir::parse::Tok;
use ir::{Attr, Attrs, Checked, Diagnostic, OpRef, Span};
use ir::{FxHashMap, FxHashSet};

use super::tokens::{self, Item};
use super::unit_of;
use crate::import::{OpChange, Plan, Setting, TypeChange, argument_attrs};
use crate::ops::used_symbol;

pub(super) fn of_plan(plan: &Plan<'_>, neighbours: &dyn Neighbours) -> Checked<Edits> {
    let mut all = Edits::new();
    let renames = plan.renames();
    for changes in plan.ops.chunk_by(|a, b| std::ptr::eq(a.op.body, b.op.body)) {
        let Some(unit) = unit_of(changes[0].op, neighbours) else { continue };
        let mut editor = Editor::new(unit, &mut all)?;
        for change in changes {
            editor.op(change, change.op.symbol_name().and_then(|old| renames.get(old)).copied());
        }
    }
    let mut seen = FxHashSet::default();
    for unit in
        renames.keys().flat_map(|old| neighbours.users(old)).filter(|unit| seen.insert(unit.start))
    {
        let mut editor = Editor::new(unit, &mut all)?;
        unit.body.walk(unit.body.root(), &mut |op| editor.symbol_use(op, &renames));
    }
    let mut seen = FxHashSet::default();
    for unit in plan
        .types
        .keys()
        .flat_map(|ty| neighbours.definers(ty))
        .filter(|unit| seen.insert(unit.start))
    {
        for definition in unit.body.definitions.iter() {
            if let Some((change, defined)) =
                plan.types.get(&definition.ty).zip(Defined::of(&definition.ty))
            {
                Editor::new(unit, &mut all)?.definition(definition.span, defined, change);
            }
        }
    }
    all.sort_by_key(|(span, _)| *span);
    Ok(all)
}

struct Editor<'a> {
    unit: UnitView<'a>,
    edits: &'a mut Edits,
}

impl<'a> Editor<'a> {
    /// Text with an error may hide a use, which a rename would then leave behind.
    fn new(unit: UnitView<'a>, edits: &'a mut Edits) -> Checked<Editor<'a>> {
        if unit.has_errors {
            let line = unit.text.lines().next().unwrap_or_default();
            let message = "the import would change this, but it has errors; nothing was changed";
            return Err(Diagnostic::error(Span::new(unit.start, unit.start + line.len()), message));
        }
        Ok(Editor { unit, edits })
    }

    fn replace(&mut self, span: Span, text: String) {
        self.edits.push((span.shifted(self.unit.start), text));
    }

    fn symbol_use(&mut self, op: OpRef<'_>, renames: &FxHashMap<&str, &str>) {
        let Some(name) = used_symbol(op).and_then(|old| renames.get(old)) else { return };
        let items = tokens::of_op(self.unit.text, op);
        match items.get(1).filter(|item| item.kind == Tok::At) {
            Some(symbol) => self.replace(symbol.span, Attr::symbol(name).to_string()),
            None => self.attrs(op, &items, &[("symbol_name", Some(Attr::symbol(name)))]),
        }
    }

    fn op(&mut self, change: &OpChange<'_>, name: Option<&str>) {
        let op = change.op;
        let mut settings = differing(&change.attrs, Some(op.attrs()));
        if settings.is_empty() && name.is_none() && change.arguments.is_empty() {
            return;
        }
        let items = tokens::of_op(self.unit.text, op);
        if tokens::is_generic(&items) {
            settings.extend(name.map(|name| ("sym_name", Some(Attr::string(name)))));
            settings.extend(differing(argument_attrs(change).as_slice(), Some(op.attrs())));
        } else {
            if let Some((name, symbol)) = name.zip(items.get(1)) {
                self.replace(symbol.span, Attr::symbol(name).to_string());
            }
            self.arguments(change, &items);
        }
        self.attrs(op, &items, &settings);
    }

    fn arguments(&mut self, change: &OpChange<'_>, function: &[Item<'_>]) {
        let list = function
            .iter()
            .find(|item| item.kind == Tok::LParen)
            .map(|list| list.inside())
            .unwrap_or_default();
        let present = change.op.attr("arg_attrs").and_then(Attr::as_array).unwrap_or_default();
        for (index, (argument, settings)) in tokens::split(&list).zip(&change.arguments).enumerate()
        {
            let settings = differing(settings, present.get(index).and_then(Attr::as_dict));
            match tokens::without_location(argument).last() {
                Some(last) if last.kind == Tok::LBrace => self.entries(*last, &settings),
                Some(last) => self.new_dictionary(last.end(), " ", &settings),
                None => {}
            }
        }
    }

    fn attrs(&mut self, op: OpRef<'_>, items: &[Item<'_>], settings: &[Setting]) {
        let dictionaries = tokens::dictionaries(op, items);
        let (mut rest, mut last) = (settings.to_vec(), dictionaries.last().copied());
        let colon = items
            .iter()
            .position(|item| item.kind == Tok::Colon)
            .filter(|_| tokens::is_generic(items));
        // Properties take only the entries that they already have.
        let is_ordinary =
            |dictionary: &Item<'_>| items.iter().any(|item| item.span == dictionary.span);
        if let Some(properties) = dictionaries.first().filter(|first| !is_ordinary(first)) {
            let entries = properties.inside();
            let own: Vec<Setting> =
                rest.extract_if(.., |(key, _)| tokens::entry(&entries, key).is_some()).collect();
            self.entries(*properties, &own);
            last = last.filter(is_ordinary);
        }
        if let Some(dictionary) = last {
            return self.entries(dictionary, &rest);
        }
        let has_body =
            op.is("clift.func") && items.last().is_some_and(|item| item.kind == Tok::LBrace);
        let before = colon.unwrap_or(items.len() - usize::from(has_body));
        let is_plain = colon.is_some() || op.regions().is_empty() || op.is("clift.switch");
        if let Some(anchor) = items[..before].last() {
            self.new_dictionary(anchor.end(), if is_plain { " " } else { " attributes " }, &rest);
        }
    }

    fn new_dictionary(&mut self, at: Span, lead: &str, settings: &[Setting]) {
        let entries: Vec<String> = settings.iter().filter_map(entry_text).collect();
        if !entries.is_empty() {
            self.replace(at, format!("{lead}{{{}}}", entries.join(", ")));
        }
    }

    fn entries(&mut self, dictionary: Item<'_>, settings: &[Setting]) {
        let items = dictionary.inside();
        let entries: Vec<&[Item<'_>]> = tokens::split(&items).collect();
        let extent = |entry: &[Item<'_>]| entry[0].span.to(entry[entry.len() - 1].span);
        let mut has_kept = false;
        for (index, entry) in entries.iter().enumerate() {
            let key = entry[0].value();
            match settings.iter().find(|(name, _)| *name == key).map(entry_text) {
                Some(None) => {
                    // An entry goes with the comma before it, or if it is first with the one after.
                    let mut span = extent(entry);
                    match entries.get(index + 1) {
                        _ if has_kept => span.start = extent(entries[index - 1]).end,
                        Some(next) => span.end = next[0].span.start,
                        None => {}
                    }
                    self.replace(span, String::new());
                    continue;
                }
                Some(Some(text)) => self.replace(extent(entry), text),
                None => {}
            }
            has_kept = true;
        }
        let added = settings.iter().filter(|(key, _)| tokens::entry(&items, key).is_none());
        let added: Vec<String> = added.filter_map(entry_text).collect();
        if !added.is_empty() {
            let end = items.last().map_or(dictionary.span.start + 1, |last| last.span.end);
            self.replace(
                Span { start: end, end },
                format!("{}{}", if has_kept { ", " } else { "" }, added.join(", ")),
            );
        }
    }

    fn definition(&mut self, span: Span, defined: Defined<'_>, change: &TypeChange) {
        let items = tokens::items(self.unit.text, span.start + 1, span.end);
        self.describe(&items, &change.own, defined.name(), defined.comment());
        let members = items
            .iter()
            .find(|item| item.kind == Tok::LBrace)
            .map(|body| body.inside())
            .unwrap_or_default();
        for ((items, new), old) in
            tokens::split(&members).zip(&change.members).zip(defined.members())
        {
            self.describe(items, new, old.name, old.comment);
        }
    }

    /// `items` are a type's or a member's: `"handle" as "name" ... comment "text"`.
    fn describe(&mut self, items: &[Item<'_>], new: &Description, name: &str, comment: &str) {
        let clause = |keyword: &str, text: &str| match text {
            "" => String::new(),
            _ => format!(" {keyword} {}", Attr::string(text)),
        };
        match items {
            _ if new.name == name => {}
            [handle, word, old, ..] if word.is_word("as") => {
                self.replace(handle.end().to(old.span), clause("as", &new.name))
            }
            [handle, ..] => self.replace(handle.end(), clause("as", &new.name)),
            [] => {}
        }
        match items {
            _ if new.comment == comment => {}
            [.., last, word, old] if word.is_word("comment") => {
                self.replace(last.end().to(old.span), clause("comment", &new.comment));
            }
            [.., last] => self.replace(last.end(), clause("comment", &new.comment)),
            [] => {}
        }
    }
}

/// The settings that would change something.
fn differing(settings: &[Setting], attrs: Option<&Attrs>) -> Vec<Setting> {
    settings
        .iter()
        .filter(|(key, value)| attrs.and_then(|attrs| attrs.get(key)) != value.as_ref())
        .cloned()
        .collect()
}

fn entry_text((key, value): &Setting) -> Option<String> {
    value.as_ref().map(|value| format!("{key} = {value}"))
}
