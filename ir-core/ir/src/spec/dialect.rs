//! A dialect: an index of its declarations, each compiled when it is first asked for.

use super::constraint::{Form, Test};
use super::words::{Word, Words};
use super::{
    Constraint, DialectHooks, Directive, EnumSpec, Hooks, OpSpec, ParamSpec, Transform, compile,
    expression,
};
use crate::{Attr, Name, Registry, Type, builtin};
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::sync::{Arc, OnceLock};

pub struct Dialect {
    pub name: &'static str,
    sources: &'static [&'static str],
    imports: &'static [&'static Dialect],
    bind: fn(&mut Hooks),
    is_imported: bool,
    index: OnceLock<Index>,
}

#[derive(Default)]
struct Index {
    hooks: Hooks,
    is_open: bool,
    has_open_params: bool,
    is_context_free: bool,
    ops: FxHashMap<&'static str, Item<OpSpec>>,
    templates: FxHashMap<&'static str, &'static str>,
    constraints: FxHashMap<&'static str, Item<Constraint>>,
    /// Attributes, then types.
    params: [FxHashMap<&'static str, ParamEntry>; 2],
    problems: Vec<String>,
}

struct Item<T> {
    keyword: &'static str,
    /// What follows the item's name.
    text: &'static str,
    compiled: OnceLock<Result<T, String>>,
}

impl<T> Item<T> {
    fn new(keyword: &'static str, text: &'static str) -> Item<T> {
        Item { keyword, text, compiled: OnceLock::new() }
    }

    /// Compiles outside the lock, so that declarations that need each other fail instead of hanging.
    #[inline]
    fn get(&self, compile: impl FnOnce() -> Result<T, String>) -> Result<&T, &str> {
        thread_local!(static DEPTH: Cell<u32> = const { Cell::new(0) });
        const MAX_DEPTH: u32 = 64;
        let compiled = match self.compiled.get() {
            Some(compiled) => compiled,
            None if DEPTH.get() >= MAX_DEPTH => return Err("declarations depend on each other"),
            None => {
                DEPTH.set(DEPTH.get() + 1);
                let compiled = compile();
                DEPTH.set(DEPTH.get() - 1);
                self.compiled.get_or_init(|| compiled)
            }
        };
        compiled.as_ref().map_err(String::as_str)
    }
}

/// A declared type or attribute, which may not be compiled yet.
pub struct ParamEntry {
    pub name: Name,
    dialect: &'static Dialect,
    item: Item<ParamSpec>,
}

impl ParamEntry {
    fn compiled(&self) -> Result<&ParamSpec, &str> {
        let is_type = self.item.keyword == "type";
        self.item.get(|| compile::param(self.dialect, &self.name, is_type, self.item.text))
    }

    pub fn spec(&'static self) -> Option<&'static ParamSpec> {
        self.dialect.usable(&self.name, self.compiled())
    }

    pub(super) fn summary(&self) -> Name {
        Words::new(self.item.text).text().unwrap_or_else(|_| self.name.clone())
    }
}

impl std::fmt::Debug for ParamEntry {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.name)
    }
}

/// Each item starts on a line that is not indented.
fn items(source: &'static str) -> impl Iterator<Item = &'static str> {
    let lines =
        std::iter::once(0).chain(memchr::memchr_iter(b'\n', source.as_bytes()).map(|at| at + 1));
    let starts_item = |at: &usize| source.as_bytes().get(*at).is_some_and(u8::is_ascii_alphabetic);
    let mut starts = lines.filter(starts_item).peekable();
    std::iter::from_fn(move || {
        Some(&source[starts.next()?..*starts.peek().unwrap_or(&source.len())])
    })
}

/// The first word, which ends at white space or a colon, and the rest.
pub(super) fn first_word(text: &'static str) -> (&'static str, &'static str) {
    let text = text.trim_start();
    text.split_at(text.find(|c: char| c.is_whitespace() || c == ':').unwrap_or(text.len()))
}

impl Dialect {
    /// The declarations in `sources` may use the constraints, types, attributes, templates and
    /// directives of `imports`.
    pub const fn new(
        name: &'static str,
        sources: &'static [&'static str],
        imports: &'static [&'static Dialect],
        bind: fn(&mut Hooks),
    ) -> Dialect {
        Dialect { name, sources, imports, bind, is_imported: false, index: OnceLock::new() }
    }

    /// A dialect whose declarations were made at run time. Ops refer to it for as long as the
    /// process lives, so it is never freed: load each version of it once.
    pub fn imported(
        name: String,
        source: String,
        imports: Vec<&'static Dialect>,
        bind: fn(&mut Hooks),
    ) -> &'static Dialect {
        let sources = vec![&*source.leak()].leak();
        let dialect = Dialect::new(name.leak(), sources, imports.leak(), bind);
        Box::leak(Box::new(Dialect { is_imported: true, ..dialect }))
    }

    pub fn is_imported(&self) -> bool {
        self.is_imported
    }

    #[inline]
    fn index(&'static self) -> &'static Index {
        self.index.get_or_init(|| {
            let mut index = Index::default();
            (self.bind)(&mut index.hooks);
            for item in self.sources.iter().flat_map(|source| items(source)) {
                self.enter(&mut index, item);
            }
            index
        })
    }

    fn enter(&'static self, index: &mut Index, item: &'static str) {
        let (keyword, rest) = first_word(item);
        let (name, text) = first_word(rest);
        let is_repeated = match keyword {
            "open" => std::mem::replace(&mut index.is_open, true),
            "open_params" => std::mem::replace(&mut index.has_open_params, true),
            "context_free" => std::mem::replace(&mut index.is_context_free, true),
            "op" => index.ops.insert(name, Item::new(keyword, text)).is_some(),
            "template" => index.templates.insert(name, text).is_some(),
            "constraint" | "enum" => {
                index.constraints.insert(name, Item::new(keyword, text)).is_some()
            }
            "type" | "attr" => {
                let full_name = format!("{}.{name}", self.name).into();
                let entry =
                    ParamEntry { name: full_name, dialect: self, item: Item::new(keyword, text) };
                index.params[usize::from(keyword == "type")].insert(name, entry).is_some()
            }
            _ => return index.problems.push(format!("unknown item `{keyword} {name}`")),
        };
        if is_repeated {
            index.problems.push(format!("`{keyword} {name}` is declared twice"));
        }
    }

    /// A faulty declaration counts as missing. In a built-in dialect it is a bug that tests catch.
    fn usable<T>(&self, name: &str, compiled: Result<T, &str>) -> Option<T> {
        if let Err(problem) = &compiled {
            debug_assert!(self.is_imported, "faulty declaration of `{name}`: {problem}");
        }
        compiled.ok()
    }

    /// Whether ops, types and attributes that are not declared may still exist.
    pub fn is_open(&'static self) -> bool {
        self.index().is_open
    }

    /// Whether types and attributes that are not declared may still exist.
    pub(crate) fn has_open_params(&'static self) -> bool {
        self.is_open() || self.index().has_open_params
    }

    /// Whether its parse hooks promise to look only at the text, and at the types of operands.
    #[inline]
    pub(crate) fn is_context_free(&'static self) -> bool {
        self.is_imported || self.index().is_context_free
    }

    pub fn hooks(&'static self) -> &'static DialectHooks {
        &self.index().hooks.dialect
    }

    pub(super) fn bindings(&'static self) -> &'static Hooks {
        &self.index().hooks
    }

    /// Whether there is a declaration, usable or not, of the op with this name after the dot.
    pub fn declares_op(&'static self, mnemonic: &str) -> bool {
        self.index().ops.contains_key(mnemonic)
    }

    /// The op with this name after the dot.
    #[inline]
    pub fn op(&'static self, mnemonic: &str) -> Option<&'static OpSpec> {
        let item = self.index().ops.get(mnemonic)?;
        self.usable(mnemonic, item.get(|| compile::op(self, mnemonic, item.text)))
    }

    /// The mnemonics of all ops, sorted.
    pub fn op_names(&'static self) -> Vec<&'static str> {
        sorted(self.index().ops.keys().copied())
    }

    /// The mnemonics of all types, or of all attributes, sorted.
    pub fn param_names(&'static self, of_types: bool) -> Vec<&'static str> {
        sorted(self.index().params[usize::from(of_types)].keys().copied())
    }

    pub fn param_entry(
        &'static self,
        is_type: bool,
        mnemonic: &str,
    ) -> Option<&'static ParamEntry> {
        self.index().params[usize::from(is_type)].get(mnemonic)
    }

    fn declared(&'static self, is_type: bool, mnemonic: &str) -> &'static ParamSpec {
        let spec = self.param_entry(is_type, mnemonic).and_then(ParamEntry::spec);
        spec.unwrap_or_else(|| panic!("`{}.{mnemonic}` is not declared", self.name))
    }

    /// An instance of a type that the dialect is known to declare.
    pub fn make_type(&'static self, mnemonic: &str, params: Vec<Attr>) -> Type {
        self.declared(true, mnemonic).make_type(params)
    }

    /// An instance of an attribute that the dialect is known to declare.
    pub fn make_attr(&'static self, mnemonic: &str, params: Vec<Attr>) -> Attr {
        self.declared(false, mnemonic).make_attr(params)
    }

    /// A constraint or enum of this dialect.
    pub fn constraint(&'static self, name: &str) -> Option<&'static Constraint> {
        self.usable(name, self.compiled_constraint(name)?)
    }

    /// An enum that the dialect is known to declare.
    pub fn enumeration(&'static self, name: &str) -> &'static EnumSpec {
        let spec = self.constraint(name).and_then(Constraint::enumeration);
        spec.unwrap_or_else(|| panic!("`{}` declares no enum `{name}`", self.name))
    }

    fn compiled_constraint(
        &'static self,
        name: &str,
    ) -> Option<Result<&'static Constraint, &'static str>> {
        let item = self.index().constraints.get(name)?;
        Some(item.get(|| {
            let words = &mut Words::new(item.text);
            let constraint = if item.keyword == "enum" {
                let spec = EnumSpec::read(name, words)?;
                let description = spec.description.clone();
                Constraint::new(Test::Enum(Arc::new(spec)), description)
            } else {
                let description =
                    matches!(words.peek(), Word::Text(_)).then(|| words.text()).transpose()?;
                words.expect('=')?;
                let mut constraint = expression::read(self, words)?;
                constraint.description = description.unwrap_or(constraint.description);
                constraint
            };
            words.expect_end().map(|()| constraint)
        }))
    }

    fn visible(&'static self) -> impl Iterator<Item = &'static Dialect> {
        [self].into_iter().chain(self.imports.iter().copied()).chain([&builtin::DIALECT])
    }

    pub(super) fn visible_constraint(
        &'static self,
        name: &str,
    ) -> Option<Result<Constraint, String>> {
        self.visible().find_map(|dialect| {
            if let Some(declared) = dialect.compiled_constraint(name) {
                return Some(
                    declared.cloned().map_err(|problem| format!("in `{name}`: {problem}")),
                );
            }
            let hooks = dialect.bindings();
            let of_attr = || hooks.attr_tests.get(name).map(|test| Test::OfAttr(*test, Form::Full));
            let test = hooks.type_tests.get(name).copied().map(Test::Hooked).or_else(of_attr)?;
            Some(Ok(Constraint::new(test, name)))
        })
    }

    /// The declaration that `!dialect.name` or `#dialect.name` means.
    pub(super) fn visible_entry(&'static self, name: &str) -> Option<&'static ParamEntry> {
        let (prefix, mnemonic) = name.strip_prefix(['!', '#'])?.split_once('.')?;
        self.visible().find(|it| it.name == prefix)?.param_entry(name.starts_with('!'), mnemonic)
    }

    pub(super) fn visible_template(
        &'static self,
        name: &str,
    ) -> Option<(&'static Dialect, &'static str)> {
        self.visible().find_map(|dialect| Some((dialect, *dialect.index().templates.get(name)?)))
    }

    pub(super) fn visible_transform(&'static self, name: &str) -> Option<Transform> {
        self.visible().find_map(|dialect| dialect.bindings().transforms.get(name).copied())
    }

    /// The hook for `custom<name>`, from this dialect or one that it imports.
    pub fn directive(&'static self, name: &str) -> Option<Directive> {
        self.visible().find_map(|dialect| dialect.bindings().directives.get(name).copied())
    }

    /// Serves the MLIR text inside declarations.
    pub(super) fn own_registry(&'static self) -> Registry {
        let mut registry = Registry::new();
        self.imports.iter().for_each(|import| registry.add_dialect(import));
        registry.add_dialect(self);
        registry
    }

    /// Compiles everything, and lists faulty declarations and hooks that are bound to nothing.
    pub fn problems(&'static self) -> Vec<String> {
        let index = self.index();
        let mut problems = index.problems.clone();
        let mut note = |name: &str, problem: Option<&str>| {
            problems.extend(problem.map(|problem| format!("{}.{name}: {problem}", self.name)));
        };
        for name in index.constraints.keys() {
            note(name, self.compiled_constraint(name).and_then(Result::err));
        }
        for (name, entry) in index.params.iter().flatten() {
            note(name, entry.compiled().err());
        }
        for (name, item) in &index.ops {
            note(name, item.get(|| compile::op(self, name, item.text)).err());
        }
        for name in index.hooks.ops.keys().map(Name::as_str) {
            let is_declared = index.ops.contains_key(name) || self.visible_template(name).is_some();
            note(name, (!is_declared).then_some("hooks for an op that is not declared"));
        }
        for (is_type, name) in index.hooks.params.keys() {
            let is_declared = self.param_entry(*is_type, name).is_some();
            note(
                name,
                (!is_declared).then_some("hooks for a type or attribute that is not declared"),
            );
        }
        problems.sort();
        problems
    }
}

fn sorted(names: impl Iterator<Item = &'static str>) -> Vec<&'static str> {
    let mut names: Vec<&str> = names.collect();
    names.sort_unstable();
    names
}
