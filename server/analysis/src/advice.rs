//! Asks the registry's advisors about a unit, and shows them its neighbours.

use crate::lowering::{Subject, lock};
use crate::syntax::Syntax;
use crate::unit::internal_error;
use crate::{Document, UnitKind, UnitRef};
use ir::advice::{Action, Advice, AdviceContext, Advisor, Edits, Neighbours, Target, UnitView};
use ir::parse::{Alias, Named};
use ir::pass::catch_panic;
use ir::{Cancel, Diagnostic, FxHashMap, Name, Outline, Place, Span, Symbol, Symbols, Type};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::Ordering;
use std::sync::{Mutex, OnceLock, PoisonError};

/// Which units mention what. Each part is built on first use, and outlives the edits that leave it true.
#[derive(Default)]
pub(crate) struct Links {
    /// By table and symbol.
    users: OnceLock<FxHashMap<(usize, Name), Vec<usize>>>,
    /// By chunk and the type's fingerprint.
    definers: OnceLock<FxHashMap<(usize, u128), Vec<usize>>>,
    /// By table and the address of the function that selects.
    selections: Mutex<FxHashMap<(usize, usize), Vec<usize>>>,
}

impl Syntax {
    /// Whether [`Links`] that were built with one of the two hold for the other.
    pub fn links_like(&self, other: &Syntax) -> bool {
        self.mentioned_symbols == other.mentioned_symbols
            && self.defined_types().eq(other.defined_types())
    }
}

impl Document {
    fn units_by<'a, K: Hash + Eq, I: Iterator<Item = K>>(
        &'a self,
        keys: impl Fn(UnitRef<'a>) -> I,
    ) -> FxHashMap<K, Vec<usize>> {
        let mut index: FxHashMap<K, Vec<usize>> = FxHashMap::default();
        for unit in self.units() {
            for key in keys(unit) {
                let units = index.entry(key).or_default();
                if units.last() != Some(&unit.index) {
                    units.push(unit.index);
                }
            }
        }
        index
    }

    fn views(&self, units: Option<&Vec<usize>>) -> Vec<UnitView<'_>> {
        units.into_iter().flatten().map(|&index| self.unit(index).as_view()).collect()
    }

    /// Checks the attributes of modules, which their headers alone cannot: each chunk that an advisor
    /// asks for is read whole. That is skipped while the keys are those of a state that had no fault.
    pub(crate) fn check_modules(&self, cancel: &Cancel) -> Vec<Diagnostic> {
        let (mut state, mut chunks) = (DefaultHasher::new(), Vec::new());
        for (_, page) in self.slots.pages() {
            let page = lock(page);
            page.digest.hash(&mut state);
            chunks.extend_from_slice(&page.chunks);
        }
        chunks.dedup();
        if chunks.is_empty() || self.faultless_modules.load(Ordering::Relaxed) == state.finish() {
            return Vec::new();
        }
        let (mut faults, mut is_complete) = (Vec::new(), true);
        for chunk in chunks {
            let Some(Subject { body, frame }) =
                Subject::of_chunk(self.unit(self.structure.chunks[chunk].start), cancel)
            else {
                is_complete = false;
                continue;
            };
            for module in body
                .pre_order(body.root())
                .into_iter()
                .map(|op| body.op(op))
                .filter(|op| op.is("builtin.module"))
            {
                let outcome = catch_panic(|| {
                    ir::verify_attributes(module, &self.registry).err().map(|fault| *fault)
                });
                faults.extend(
                    outcome
                        .unwrap_or_else(|panic| Some(internal_error("the verifier", &panic)))
                        .map(|mut fault| {
                            fault.shift(frame.start);
                            fault
                        }),
                );
            }
        }
        if is_complete && faults.is_empty() && !cancel.is_cancelled() {
            self.faultless_modules.store(state.finish(), Ordering::Relaxed);
        }
        faults
    }
}

impl Neighbours for UnitRef<'_> {
    fn symbol(&self, name: &str) -> Option<UnitView<'_>> {
        Some(self.document.unit(*self.document.symbols.tables[self.table()].get(name)?).as_view())
    }

    fn symbols(&self, wanted: fn(&Symbol) -> bool) -> Vec<UnitView<'_>> {
        let mut selections =
            self.document.links.selections.lock().unwrap_or_else(PoisonError::into_inner);
        let is_selected = |unit: &UnitRef<'_>| {
            unit.table() == self.table() && UnitRef::symbols(*unit).iter().any(wanted)
        };
        let select = || self.chunk_units().filter(is_selected).map(|unit| unit.index).collect();
        self.document
            .views(Some(selections.entry((self.table(), wanted as usize)).or_insert_with(select)))
    }

    fn users(&self, name: &str) -> Vec<UnitView<'_>> {
        let document = self.document;
        let users = document.links.users.get_or_init(|| {
            document.units_by(|unit| {
                unit.syntax().mentioned_symbols.iter().map(move |name| (unit.table(), name.clone()))
            })
        });
        document.views(users.get(&(self.table(), name.into())))
    }

    fn alias(&self, name: &str) -> Option<Type> {
        match &self.resolve_alias(&format!("!{name}"))?.1.value {
            Alias::Type(ty) => Some(ty.clone()),
            _ => None,
        }
    }

    fn definers(&self, ty: &Type) -> Vec<UnitView<'_>> {
        let document = self.document;
        let definers = document.links.definers.get_or_init(|| {
            document.units_by(|unit| {
                unit.syntax().defined_types().map(move |ty| (unit.chunk(), ty.fingerprint()))
            })
        });
        document.views(definers.get(&(self.chunk(), ty.fingerprint())))
    }
}

impl<'a> UnitRef<'a> {
    fn as_view(self) -> UnitView<'a> {
        UnitView {
            start: self.start,
            text: self.text(),
            body: self.body(),
            has_errors: self.has_errors(),
        }
    }

    /// Each advisor's answer, or the message of its panic. A unit with an error gets none.
    fn ask<T>(
        self,
        outline: &dyn Outline,
        cancel: &Cancel,
        question: impl Fn(&dyn Advisor, &AdviceContext<'_>) -> T,
    ) -> Vec<Result<T, String>> {
        let Document { registry, inputs, .. } = self.document;
        if !self.is_sound() || self.kind() == UnitKind::ModuleClose {
            return Vec::new();
        }
        let (body, text) = (self.body(), self.text());
        let symbols = &Symbols::new(body, Some(outline));
        let context =
            AdviceContext { body, text, symbols, neighbours: &self, registry, inputs, cancel };
        registry
            .advisors
            .iter()
            .map(|advisor| catch_panic(|| question(&**advisor, &context)))
            .collect()
    }

    fn answers<T>(
        self,
        question: impl Fn(&dyn Advisor, &AdviceContext<'_>) -> T,
    ) -> impl Iterator<Item = T> {
        self.ask(&self.outline(), &Cancel::default(), question).into_iter().flatten()
    }

    /// The advisors' diagnostics, with the unit's own spans, and their module key.
    pub(crate) fn advised_findings(
        self,
        outline: &dyn Outline,
        cancel: &Cancel,
    ) -> (Vec<Diagnostic>, u64) {
        let (mut diagnostics, mut module_key) = (Vec::new(), 0);
        for answer in self.ask(outline, cancel, |advisor, context| {
            (advisor.diagnostics(context), advisor.module_key(context))
        }) {
            let (found, key) =
                answer.unwrap_or_else(|panic| (vec![internal_error("an advisor", &panic)], 0));
            diagnostics.extend(found);
            module_key ^= key;
        }
        (diagnostics, module_key)
    }

    fn target(self, offset: usize) -> Target {
        let offset = offset.saturating_sub(self.start) as u32;
        let op = self.names().op_at(offset).filter(|&op| self.body().is_live(op));
        let value = self.names().occurrence_at(offset).and_then(|found| match found.named {
            Named::Value(value) => Some(value),
            _ => None,
        });
        Target {
            offset,
            op,
            is_on_op_name: op.is_some_and(|op| self.body().op(op).span().touches(offset)),
            value,
        }
    }

    /// What advisors add to the hover at an offset of the document. Spans are in the document.
    pub fn advised_hover(self, offset: usize) -> Vec<Advice> {
        let target = self.target(offset);
        let placed = |advice: Advice| Advice {
            span: advice.span.map(|span| span.shifted(self.start)),
            ..advice
        };
        self.answers(|advisor, context| advisor.hover(context, target))
            .flatten()
            .map(placed)
            .collect()
    }

    /// Where an advisor finds the definition of what stands at an offset of the document.
    pub fn advised_definition(self, offset: usize) -> Option<Place> {
        let target = self.target(offset);
        Some(
            match self
                .answers(|advisor, context| advisor.definition(context, target))
                .flatten()
                .next()?
            {
                Place::Span(span) => Place::Span(span.shifted(self.start)),
                place => place,
            },
        )
    }

    pub fn advised_actions(self) -> Vec<Action> {
        self.answers(|advisor, context| advisor.actions(context)).flatten().collect()
    }

    /// The edits of one of [`Self::advised_actions`], or what prevents it. Spans are in the document.
    pub fn advised_edits(self, action: &Action, cancel: &Cancel) -> Result<Edits, Vec<Diagnostic>> {
        let answers = self.ask(&self.outline(), cancel, |advisor, context| {
            advisor.actions(context).contains(action).then(|| advisor.edits(context, action))
        });
        match answers.into_iter().find_map(Result::transpose) {
            Some(Ok(outcome)) => outcome,
            Some(Err(panic)) => Err(vec![self.placed(internal_error("an advisor", &panic))]),
            None => {
                Err(vec![self.placed(*Diagnostic::error(
                    Span::default(),
                    "the action no longer applies here",
                ))])
            }
        }
    }
}
