//! The IR of one unit, and what the verifier finds in it alone.

use crate::split::{Shape, UnitKind};
use crate::unit::internal_error;
use ir::parse::{Alias, Aliases, Index, Named, ParseOptions, Parsed, parse};
use ir::pass::catch_panic;
use ir::{
    Body, Cancel, Diagnostic, FxHashMap, LocallyVerified, Name, Outline, Registry, Span,
    VerifyOptions,
};
use std::cell::RefCell;
use std::sync::OnceLock;

/// Answers for an alias, given whether its definition may come later.
pub(crate) type AliasSource<'a> = &'a dyn Fn(&str, bool) -> Option<Alias>;
/// The questions that were put to an [`AliasSource`], and its answers.
pub(crate) type AliasReads = FxHashMap<(Name, bool), Option<Alias>>;

/// All that decides a unit's IR. Parsing is deterministic, so each parse gives the same keys.
pub(crate) struct Source<'a> {
    pub text: &'a str,
    pub shape: &'a Shape,
    pub registry: &'a Registry,
    pub aliases: AliasSource<'a>,
    pub reads: RefCell<AliasReads>,
}

impl Aliases for Source<'_> {
    fn get(&self, name: &str, may_come_later: bool) -> Option<Alias> {
        let mut reads = self.reads.borrow_mut();
        reads
            .entry((name.into(), may_come_later))
            .or_insert_with(|| (self.aliases)(name, may_come_later))
            .clone()
    }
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

impl Source<'_> {
    fn parse(&self, index: bool, cancel: &Cancel) -> Parsed {
        let (text, registry, cancel) = (self.text, self.registry, cancel.clone());
        let options = ParseOptions {
            index,
            is_fragment: true,
            aliases: Some(self),
            cancel,
            ..Default::default()
        };
        let parsed = catch_panic(|| match completion(self.shape) {
            ("", "") => parse(text, registry, &options),
            (before, after) => {
                let mut parsed = parse(&format!("{before}{text}{after}"), registry, &options);
                confine(&mut parsed, before.len(), text.len());
                parsed
            }
        });
        parsed.unwrap_or_else(|panic| {
            Parsed::new(Body::module(), vec![internal_error("the parser", &panic)])
        })
    }
}

pub(crate) struct Tree {
    pub parsed: Parsed,
    /// Present if `parsed` lists only symbols. Most units of a large file are never looked at.
    late_index: Option<OnceLock<Index>>,
    /// Or the verifier's panic.
    locally_verified: OnceLock<Result<LocallyVerified, String>>,
}

impl Tree {
    /// With `is_in_view`, the user is about to ask for its names, so they are indexed at once.
    pub fn new(source: &Source<'_>, is_in_view: bool, cancel: &Cancel) -> Tree {
        let parsed = source.parse(is_in_view, cancel);
        if parsed.has_errors() && !is_in_view {
            // An error's advice may point to other names.
            return Tree::new(source, true, cancel);
        }
        Tree {
            parsed,
            late_index: (!is_in_view).then(OnceLock::new),
            locally_verified: OnceLock::new(),
        }
    }

    pub fn empty() -> Tree {
        let parsed = Parsed::new(Body::module(), Vec::new());
        Tree { parsed, late_index: None, locally_verified: OnceLock::new() }
    }

    pub fn index<'s>(&self, source: impl FnOnce() -> Source<'s>) -> &Index {
        match &self.late_index {
            Some(index) => index.get_or_init(|| source().parse(true, &Cancel::default()).index),
            None => &self.parsed.index,
        }
    }

    /// The answer is kept, so `cancel` may be raised only where the tree is then thrown away.
    pub fn verify_locally(
        &self,
        registry: &Registry,
        cancel: &Cancel,
    ) -> &Result<LocallyVerified, String> {
        let Parsed { body, is_whole, proven, .. } = &self.parsed;
        self.locally_verified.get_or_init(|| {
            let options = VerifyOptions {
                registry: Some(registry),
                proven,
                cancel: cancel.clone(),
                ..Default::default()
            };
            let verify = || is_whole.then(|| ir::verify_locally(body, body.root(), &options));
            catch_panic(verify).map(Option::unwrap_or_default)
        })
    }

    /// The verifier's diagnostics.
    pub fn faults(
        &self,
        outline: &dyn Outline,
        registry: &Registry,
        cancel: &Cancel,
    ) -> Vec<Diagnostic> {
        let options =
            VerifyOptions { outline: Some(outline), cancel: cancel.clone(), ..Default::default() };
        let finish = |local: LocallyVerified| {
            catch_panic(|| local.with_symbols(&self.parsed.body, &options))
        };
        (self.verify_locally(registry, &Cancel::default()).clone().and_then(finish))
            .unwrap_or_else(|panic| vec![internal_error("the verifier", &panic)])
    }
}
