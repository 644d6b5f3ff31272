//! What depends on a unit's text and on aliases alone.

use crate::split::{Shape, UnitKind};
use crate::text::Excerpt;
use crate::tree::{AliasReads, AliasSource, Source, Tree};
use ir::parse::{AliasDefinition, Named};
use ir::{Body, Cancel, Diagnostic, Dialect, Name, Registry, Span, Symbol, Trait, Type};
use std::sync::OnceLock;

pub(crate) struct Syntax {
    pub text: Excerpt,
    pub alias_reads: AliasReads,
    pub symbols: Vec<Symbol>,
    pub mentioned_symbols: Vec<Name>,
    /// The dialect of each op, once, and the first op of it if the dialect is not loaded.
    pub dialects: Vec<(Name, Option<Span>)>,
    /// It holds a symbol table, into which other units may look.
    pub has_nested_symbols: bool,
    /// Empty until it is needed again, if it was [lent](Self::lend_tree) and not given back.
    pub tree: OnceLock<Box<Tree>>,
}

impl Syntax {
    pub fn new(
        text: Excerpt,
        shape: &Shape,
        aliases: AliasSource<'_>,
        is_in_view: bool,
        registry: &Registry,
        cancel: &Cancel,
    ) -> Syntax {
        let source = Source { text: &text, shape, registry, aliases, reads: Default::default() };
        let tree = Tree::new(&source, is_in_view, cancel);
        // Now, while the IR is still in the processor's cache.
        tree.verify_locally(registry, cancel);
        let body = &tree.parsed.body;
        let top_level = || body.top_level().map(|op| body.op(op));
        let has_nested_symbols = shape.kind != UnitKind::ModuleOpen
            && top_level().any(|op| {
                op.symbol_name().is_some()
                    && op.might_have(Trait::SymbolTable)
                    && !op.has(Trait::Unknown)
            });
        let mentions =
            tree.parsed.index.occurrences.iter().filter_map(|found| match &found.named {
                Named::Symbol(name) => Some(name.clone()),
                _ => None,
            });
        Syntax {
            alias_reads: source.reads.into_inner(),
            symbols: top_level().filter_map(Symbol::of).collect(),
            mentioned_symbols: mentions.collect(),
            dialects: dialects_of(body, registry),
            has_nested_symbols,
            tree: Box::new(tree).into(),
            text,
        }
    }

    pub fn empty() -> Syntax {
        let (text, alias_reads, symbols, mentioned_symbols, dialects) = Default::default();
        let tree = Box::new(Tree::empty()).into();
        Syntax {
            text,
            alias_reads,
            symbols,
            mentioned_symbols,
            dialects,
            has_nested_symbols: false,
            tree,
        }
    }

    /// Takes the tree out, if the other fields tell all that other units and the diagnostics need.
    pub fn lend_tree(&mut self) -> Option<Box<Tree>> {
        let is_table = |symbol: &Symbol| {
            symbol.spec.has(Trait::SymbolTable) || symbol.spec.has(Trait::Unknown)
        };
        let is_summed_up = self.diagnostics().is_empty()
            && self.aliases().is_empty()
            && self.defined_types().next().is_none()
            && !self.symbols.iter().any(is_table);
        is_summed_up.then(|| self.tree.take()).flatten()
    }

    /// For parsing the text once more.
    pub fn source<'a>(&'a self, shape: &'a Shape, registry: &'a Registry) -> Source<'a> {
        let reads = self.alias_reads.clone().into();
        Source { text: &self.text, shape, registry, aliases: &|_, _| None, reads }
    }

    pub fn tree(&self, shape: &Shape, registry: &Registry) -> &Tree {
        self.tree.get_or_init(|| self.fresh_tree(shape, registry).into())
    }

    pub fn fresh_tree(&self, shape: &Shape, registry: &Registry) -> Tree {
        Tree::new(&self.source(shape, registry), false, &Cancel::default())
    }

    /// The parser's.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.tree.get().map_or(&[], |tree| &tree.parsed.diagnostics)
    }

    pub fn aliases(&self) -> &[AliasDefinition] {
        self.tree.get().map_or(&[], |tree| &tree.parsed.aliases)
    }

    pub fn defined_types(&self) -> impl Iterator<Item = &Type> {
        let definitions = self.tree.get().map(|tree| tree.parsed.body.definitions.iter());
        definitions.into_iter().flatten().map(|definition| &definition.ty)
    }

    /// Whether every alias that it asked for still gives the same answer.
    pub fn is_current(&self, source: AliasSource<'_>) -> bool {
        self.alias_reads.iter().all(|((name, may_come_later), old)| {
            match (old, source(name, *may_come_later)) {
                (Some(old), Some(new)) => old.reads_like(&new),
                (old, new) => old.is_none() && new.is_none(),
            }
        })
    }

    pub fn defines_same_aliases(&self, other: &Syntax) -> bool {
        let (own, others) = (self.aliases(), other.aliases());
        own.len() == others.len()
            && own.iter().zip(others).all(|(a, b)| a.name == b.name && a.value.reads_like(&b.value))
    }

    /// Whether other units, and the document's summary, would see no difference.
    pub fn shows_same(&self, other: &Syntax) -> bool {
        let kinds = |syntax: &Syntax| {
            syntax.dialects.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>()
        };
        !(self.has_nested_symbols || other.has_nested_symbols)
            && self.symbols.len() == other.symbols.len()
            && self.symbols.iter().zip(&other.symbols).all(|(a, b)| a.reads_like(b))
            && kinds(self) == kinds(other)
    }
}

fn dialects_of(body: &Body, registry: &Registry) -> Vec<(Name, Option<Span>)> {
    let mut found: Vec<(&str, Option<Span>)> = Vec::with_capacity(8);
    // Spares the list all but the first op of a loaded dialect.
    let mut seen: [*const Dialect; 64] = [std::ptr::null(); 64];
    for op in body.all_ops() {
        let dialect = std::ptr::from_ref(op.spec.dialect);
        if op.foreign().is_some() {
            let name = op.dialect_name();
            found.push((name, registry.dialect(name).is_none().then(|| op.span())));
        } else if std::mem::replace(&mut seen[dialect.addr() / size_of::<Dialect>() % 64], dialect)
            != dialect
        {
            found.push((op.spec.dialect.name, None));
        }
    }
    found.sort_unstable();
    found.dedup_by_key(|(name, _)| *name);
    found
        .into_iter()
        .filter(|(name, _)| !name.is_empty())
        .map(|(name, first)| (name.into(), first))
        .collect()
}
