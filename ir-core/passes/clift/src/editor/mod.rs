//! What the editor shows of the model: mismatches, hovers, definitions, and the import as an action.

mod edits;
mod hover;
mod tokens;

use ir::advice::{Action, Advice, AdviceContext, Advisor, Edits, Neighbours, Target, UnitView};
use ir::{Diagnostic, OpRef, Place, Symbol, Type};

use crate::import::{self, Module};
use crate::ops::handle_of;
use crate::verify::{symbol_faults, type_faults};
use crate::{IMPORT_PASS, source};

pub(crate) struct ModelAdvisor;

impl Advisor for ModelAdvisor {
    /// A unit answers only for the handles in its own text, so an edit costs the same whatever it refers to.
    fn diagnostics(&self, context: &AdviceContext<'_>) -> Vec<Diagnostic> {
        let Some((_, model)) = source::of_document(context.inputs) else { return Vec::new() };
        let mut faults = Vec::new();
        for definition in context.body.definitions.iter() {
            faults.extend(
                type_faults(model, &definition.ty)
                    .into_iter()
                    .map(|message| (definition.name, message)),
            );
        }
        context.body.walk(context.body.root(), &mut |op| {
            let at_handle =
                |message| (tokens::handle_span(context.text, op).unwrap_or(op.span()), message);
            faults.extend(symbol_faults(model, op).into_iter().map(at_handle));
        });
        faults.into_iter().map(|(span, message)| *Diagnostic::error(span, message)).collect()
    }

    fn hover(&self, context: &AdviceContext<'_>, target: Target) -> Option<Advice> {
        hover::of_handle(context, target).or_else(|| hover::of_type(context, target))
    }

    fn definition(&self, context: &AdviceContext<'_>, target: Target) -> Option<Place> {
        hover::definition(context, target)
    }

    fn actions(&self, context: &AdviceContext<'_>) -> Vec<Action> {
        let Some(op) =
            own_symbol(context.body).filter(|_| source::of_document(context.inputs).is_some())
        else {
            return Vec::new();
        };
        let own = op
            .symbol_name()
            .filter(|_| op.is("clift.func"))
            .map(|name| format!("{IMPORT_PASS} to @{name}"));
        own.into_iter().chain([module_title()]).map(|title| Action { title }).collect()
    }

    fn edits(
        &self,
        context: &AdviceContext<'_>,
        action: &Action,
    ) -> Result<Edits, Vec<Diagnostic>> {
        let Some(((_, model), own)) =
            source::of_document(context.inputs).zip(own_symbol(context.body))
        else {
            return Ok(Vec::new());
        };
        let neighbours = context.neighbours;
        let roots = if action.title == module_title() {
            neighbours.symbols(|symbol| symbol.spec.has_tag("global"))
        } else {
            let chosen = own.symbol_name().and_then(|name| neighbours.symbol(name));
            let is_other =
                |unit: &UnitView<'_>| chosen.is_none_or(|chosen| chosen.start != unit.start);
            chosen
                .into_iter()
                .chain(neighbours.symbols(is_shared).into_iter().filter(is_other))
                .collect()
        };
        let roots: Vec<OpRef<'_>> = roots.iter().filter_map(|unit| own_symbol(unit.body)).collect();
        match import::plan(model, &Units(neighbours), &roots) {
            Ok(plan) => edits::of_plan(&plan, neighbours).map_err(|fault| vec![*fault]),
            Err(faults) => {
                Err(faults.into_iter().map(|fault| in_document(fault, neighbours)).collect())
            }
        }
    }
}

fn module_title() -> String {
    format!("{IMPORT_PASS} to the module")
}

fn is_shared(symbol: &Symbol) -> bool {
    import::is_shared(
        &symbol.spec.name,
        symbol.attr("handle").and_then(|handle| handle.as_str()).unwrap_or_default(),
    )
}

/// The function or global that a unit consists of.
fn own_symbol(body: &ir::Body) -> Option<OpRef<'_>> {
    body.top_level()
        .next()
        .map(|op| body.op(op))
        .filter(|op| op.is("clift.func") || op.is("clift.global"))
}

/// The unit that holds an op.
fn unit_of<'a>(op: OpRef<'_>, neighbours: &'a dyn Neighbours) -> Option<UnitView<'a>> {
    neighbours.symbol(own_symbol(op.body)?.symbol_name()?)
}

fn in_document((op, message): import::Fault<'_>, neighbours: &dyn Neighbours) -> Diagnostic {
    let unit = unit_of(op, neighbours);
    let is_about_handle = !handle_of(op).is_empty() && message.contains(handle_of(op));
    let handle =
        unit.filter(|_| is_about_handle).and_then(|unit| tokens::handle_span(unit.text, op));
    *Diagnostic::error(
        handle.unwrap_or(op.span()).shifted(unit.map_or(0, |unit| unit.start)),
        message,
    )
}

struct Units<'a>(&'a dyn Neighbours);

impl<'a> Module<'a> for Units<'a> {
    fn symbol(&self, name: &str) -> Option<OpRef<'a>> {
        let body = self.0.symbol(name)?.body;
        body.top_level().next().map(|op| body.op(op))
    }

    fn definition(&self, ty: &Type) -> Option<Type> {
        Some(self.0.definers(ty).first()?.body.definitions.get(ty)?.ty.clone())
    }
}
