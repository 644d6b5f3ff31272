//! One unit: its text parsed and verified, with a log of all that it read from its neighbours.

use crate::lowering::Findings;
use crate::outline::{Reads, SymbolReader};
use crate::split::{Shape, UnitKind};
use ir::parse::{Alias, Aliases, Index, Named, ParseOptions, Parsed, parse};
use ir::pass::catch_panic;
use ir::{
    Body, Cancel, Diagnostic, FxHashMap, LocallyVerified, Name, Registry, Span, Symbol, Trait,
    VerifyOptions,
};
use std::cell::RefCell;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// Answers for an alias, given whether its definition may come later.
pub(crate) type AliasSource<'a> = &'a dyn Fn(&str, bool) -> Option<Alias>;

/// What depends on the unit's text and on aliases alone.
pub(crate) struct Syntax {
    pub text: String,
    pub parsed: Parsed,
    pub alias_reads: FxHashMap<(Name, bool), Option<Alias>>,
    pub symbols: Vec<Symbol>,
    /// The dialect of each op, once, and the first op of it if the dialect is not loaded.
    pub dialects: Vec<(Name, Option<Span>)>,
    /// It holds a symbol table, into which other units may look.
    pub has_nested_symbols: bool,
    /// Or the verifier's panic.
    locally_verified: Result<LocallyVerified, String>,
    /// Present if `parsed` lists only symbols. Most units of a large file are never looked at.
    late_index: Option<OnceLock<Index>>,
}

pub(crate) struct Unit {
    pub syntax: Arc<Syntax>,
    /// The verifier's diagnostics.
    pub faults: Vec<Diagnostic>,
    pub reads: Reads,
    findings: Mutex<Option<Arc<Findings>>>,
}

struct AliasLog<'a> {
    source: AliasSource<'a>,
    reads: RefCell<FxHashMap<(Name, bool), Option<Alias>>>,
}

impl AliasLog<'_> {
    fn options(&self) -> ParseOptions<'_> {
        ParseOptions { is_fragment: true, aliases: Some(self), ..Default::default() }
    }
}

impl Aliases for AliasLog<'_> {
    fn get(&self, name: &str, may_come_later: bool) -> Option<Alias> {
        let mut reads = self.reads.borrow_mut();
        reads
            .entry((name.into(), may_come_later))
            .or_insert_with(|| (self.source)(name, may_come_later))
            .clone()
    }
}

pub(crate) fn internal_error(what: &str, panic: &str) -> Diagnostic {
    *Diagnostic::error(Span::default(), format!("internal error: {what} panicked: {panic}"))
}

/// The text around a module's header or end that makes it a whole op.
fn completion(shape: &Shape) -> (&'static str, &'static str) {
    match (shape.kind, shape.is_generic) {
        (UnitKind::ModuleOpen, _) if shape.is_unclosed => ("", ""),
        (UnitKind::ModuleOpen, false) => ("", "\n}"),
        (UnitKind::ModuleOpen, true) => ("", "\n^bb0:\n}) : () -> ()"),
        (UnitKind::ModuleClose, false) => ("module {", ""),
        (UnitKind::ModuleClose, true) => ("\"builtin.module\"() ({^bb0:", ""),
        _ => ("", ""),
    }
}

/// Makes the spans of a text that had `before` bytes put in front refer to its own `length` bytes.
fn confine(parsed: &mut Parsed, before: usize, length: usize) {
    let moved = |offset: u32| (offset as usize).saturating_sub(before).min(length);
    let confined = |span: Span| Span::new(moved(span.start), moved(span.end));
    for diagnostic in &mut parsed.diagnostics {
        diagnostic.span = confined(diagnostic.span);
        diagnostic.notes.retain(|_| before == 0);
    }
    for alias in &mut parsed.aliases {
        (alias.name_span, alias.extent) = (confined(alias.name_span), confined(alias.extent));
    }
    let index = &mut parsed.index;
    index.occurrences.retain(|found| !matches!(found.named, Named::Block(_)));
    index.occurrences.iter_mut().for_each(|found| found.span = confined(found.span));
    index.extents.values_mut().chain(&mut index.regions).for_each(|span| *span = confined(*span));
    for op in parsed.body.pre_order(parsed.body.root()) {
        let origin = parsed.body.origin_mut(op);
        origin.span = confined(origin.span);
    }
}

fn parse_unit(
    text: &str,
    shape: &Shape,
    registry: &Registry,
    options: &ParseOptions<'_>,
) -> Parsed {
    let parsed = catch_panic(|| match completion(shape) {
        ("", "") => parse(text, registry, options),
        (before, after) => {
            let mut parsed = parse(&format!("{before}{text}{after}"), registry, options);
            confine(&mut parsed, before.len(), text.len());
            parsed
        }
    });
    parsed.unwrap_or_else(|panic| {
        Parsed::new(Body::module(), vec![internal_error("the parser", &panic)])
    })
}

impl Syntax {
    /// With `is_in_view`, the user is about to ask for its names, so they are indexed at once.
    pub fn new(
        text: String,
        shape: &Shape,
        source: AliasSource<'_>,
        is_in_view: bool,
        registry: &Registry,
        cancel: &Cancel,
    ) -> Syntax {
        let log = AliasLog { source, reads: RefCell::default() };
        let mut options =
            ParseOptions { index: is_in_view, cancel: cancel.clone(), ..log.options() };
        let mut parsed = parse_unit(&text, shape, registry, &options);
        if parsed.has_errors() && !options.index {
            // An error's advice may point to other names.
            options.index = true;
            parsed = parse_unit(&text, shape, registry, &options);
        }
        let late_index = (!options.index).then(OnceLock::new);
        let body = &parsed.body;
        let top_level = || body.top_level().map(|op| body.op(op));
        let symbols = top_level().filter_map(Symbol::of).collect();
        let has_nested_symbols = shape.kind != UnitKind::ModuleOpen
            && top_level().any(|op| {
                op.symbol_name().is_some()
                    && op.might_have(Trait::SymbolTable)
                    && !op.has(Trait::Unknown)
            });
        let dialects = dialects_of(body, registry);
        let options = VerifyOptions {
            registry: Some(registry),
            cancel: cancel.clone(),
            ..Default::default()
        };
        let verify = || parsed.is_whole.then(|| ir::verify_locally(body, body.root(), &options));
        Syntax {
            text,
            alias_reads: log.reads.into_inner(),
            symbols,
            dialects,
            has_nested_symbols,
            locally_verified: catch_panic(verify).map(Option::unwrap_or_default),
            parsed,
            late_index,
        }
    }

    /// Parsing is deterministic, so a second parse gives keys that hold in the first one's body.
    pub fn index(&self, shape: &Shape, registry: &Registry) -> &Index {
        let Some(late_index) = &self.late_index else { return &self.parsed.index };
        late_index.get_or_init(|| {
            let log = AliasLog { source: &|_, _| None, reads: self.alias_reads.clone().into() };
            let options = ParseOptions { index: true, ..log.options() };
            parse_unit(&self.text, shape, registry, &options).index
        })
    }

    pub fn empty() -> Syntax {
        let parsed = Parsed::new(Body::module(), Vec::new());
        let (symbols, dialects) = (Vec::new(), Vec::new());
        Syntax {
            text: String::new(),
            parsed,
            alias_reads: Default::default(),
            symbols,
            dialects,
            has_nested_symbols: false,
            locally_verified: Ok(LocallyVerified::default()),
            late_index: None,
        }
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
        let (own, others) = (&self.parsed.aliases, &other.parsed.aliases);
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
    let mut dialects: FxHashMap<&str, Option<Span>> = FxHashMap::default();
    let mut seen: Vec<&str> = Vec::new();
    for op in body.all_ops() {
        let name = if op.foreign().is_some() { op.dialect_name() } else { op.spec.dialect.name };
        // Comparing addresses spares most ops the hashing.
        if !seen.iter().any(|&it| std::ptr::eq(it, name)) {
            let span = registry.dialect(name).is_none().then(|| op.span());
            dialects.entry(name).and_modify(|first| *first = span.min(*first)).or_insert(span);
            seen.extend(op.foreign().is_none().then_some(name));
        }
    }
    let mut dialects: Vec<(Name, Option<Span>)> = dialects
        .into_iter()
        .filter(|(name, _)| !name.is_empty())
        .map(|(name, first)| (name.into(), first))
        .collect();
    dialects.sort();
    dialects
}

impl Unit {
    pub fn unverified(syntax: Arc<Syntax>) -> Unit {
        Unit { syntax, faults: Vec::new(), reads: Reads::default(), findings: Mutex::default() }
    }

    pub fn verified(syntax: Arc<Syntax>, outline: SymbolReader<'_>, cancel: &Cancel) -> Unit {
        let body = &syntax.parsed.body;
        let options =
            VerifyOptions { outline: Some(&outline), cancel: cancel.clone(), ..Default::default() };
        let finish = |local: LocallyVerified| catch_panic(|| local.with_symbols(body, &options));
        let mut faults = (syntax.locally_verified.clone().and_then(finish))
            .unwrap_or_else(|panic| vec![internal_error("the verifier", &panic)]);
        for symbol in &syntax.symbols {
            let Some((op, span)) = symbol.local else { continue };
            if !body.op(op).is_unparsed() && outline.is_redefinition(&symbol.name) {
                let error = Diagnostic::error(
                    span,
                    format!("redefinition of symbol named '{}'", symbol.name),
                );
                faults.push(*error.note_at(
                    ir::Place::Symbol(symbol.name.clone()),
                    "see existing symbol definition here",
                ));
            }
        }
        Unit { faults, reads: outline.into_reads(), ..Unit::unverified(syntax) }
    }

    /// The same unit with the pipeline yet to run.
    pub fn unlowered(&self) -> Unit {
        Unit {
            faults: self.faults.clone(),
            reads: self.reads.clone(),
            ..Unit::unverified(self.syntax.clone())
        }
    }

    pub fn findings(&self) -> MutexGuard<'_, Option<Arc<Findings>>> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_errors(&self) -> bool {
        self.syntax.parsed.has_errors() || self.faults.iter().any(Diagnostic::is_error)
    }

    pub fn reports(&self) -> bool {
        !(self.syntax.parsed.diagnostics.is_empty() && self.faults.is_empty())
            || self.findings().as_ref().is_some_and(|findings| !findings.diagnostics.is_empty())
    }
}
