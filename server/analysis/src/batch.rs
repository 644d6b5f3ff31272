//! `opt` on all cores: each function is parsed, transformed and printed alone.

use crate::{Document, UnitKind, UnitRef};
use ir::pass::{Outcome, Pipeline, RunOptions};
use ir::print::{Member, PrintOptions, print_with_members};
use ir::{Body, OpRef, Symbol, Trait, parallel};
use std::sync::atomic::{AtomicBool, Ordering};

/// What `opt` prints for `text` after `pipeline`. It answers only where function by function is sure
/// to give the same as the whole module at once; so never if there is anything to report.
pub fn transformed(
    text: &str,
    pipeline: &Pipeline,
    run: &RunOptions<'_>,
    print: &PrintOptions,
) -> Option<String> {
    if pipeline.needs_module() || print.generic || print.debug_info {
        return None;
    }
    let mut document = Document::new(text, run.registry.clone().into());
    document.refresh(&run.cancel).then_some(())?;
    let (shell, units) = document.plain_module().filter(|_| document.diagnostics().is_empty())?;
    let has_failed = AtomicBool::new(false);
    let members = parallel::map(units, |unit| {
        let body = (!has_failed.load(Ordering::Relaxed))
            .then(|| unit.transformed(&shell, pipeline, run))
            .flatten();
        has_failed.fetch_or(body.is_none(), Ordering::Relaxed);
        body.map(|body| Member::new(body, print))
    });
    let printed =
        print_with_members(&shell, &members.into_iter().collect::<Option<Vec<_>>>()?, print);
    // Freeing takes a while, and nothing waits for it.
    drop(
        std::thread::Builder::new()
            .stack_size(ir::limits::STACK_BYTES)
            .spawn(move || drop(document)),
    );
    Some(printed)
}

impl Document {
    /// The one module, written or implied, without its ops; and the units that hold those.
    fn plain_module(&self) -> Option<(Body, Vec<UnitRef<'_>>)> {
        let (mut shell, mut units) = (Body::module(), Vec::new());
        let code = self
            .units()
            .filter(|unit| unit.index > 0 && unit.kind() != UnitKind::Aliases)
            .collect::<Vec<_>>();
        let is_written = code.first()?.kind() == UnitKind::ModuleOpen;
        for (position, &unit) in code.iter().enumerate() {
            match unit.kind() {
                UnitKind::Op => units.push(unit),
                UnitKind::ModuleOpen if position == 0 && !unit.slot.shape.is_generic => {
                    *shell.attrs_mut(shell.root()) = code.get(1)?.table_attrs()?.clone();
                }
                UnitKind::ModuleClose if is_written && position == code.len() - 1 => {}
                _ => return None,
            }
        }
        // A dialect's check of a module's attribute may look at all ops at once.
        let is_checked = |name: &str| {
            let dialect =
                name.split_once('.').and_then(|(prefix, _)| self.registry.dialect(prefix));
            dialect.is_some_and(|dialect| dialect.hooks().verify_attribute.is_some())
        };
        let is_plain = !shell.op(shell.root()).attrs().iter().any(|(name, _)| is_checked(name))
            && self
                .units()
                .all(|unit| unit.kind() != UnitKind::Aliases || unit.body().op_count() == 1)
            && units.len() > 1;
        is_plain.then_some((shell, units))
    }
}

/// An op that no pass on the module would remove, merge with another, or read in another way.
fn stands_alone(op: OpRef<'_>) -> bool {
    op.has(Trait::Symbol)
        && op.results().is_empty()
        && (op.has(Trait::Isolated) || op.regions().is_empty())
}

impl UnitRef<'_> {
    fn transformed(self, shell: &Body, pipeline: &Pipeline, run: &RunOptions<'_>) -> Option<Body> {
        let mut body =
            self.tree_if_missing().map_or_else(|| self.body().clone(), |it| it.parsed.body);
        let source = &body;
        // The editor's verifier is more lenient than `opt`'s wherever something is unknown.
        let is_unknown = |op: OpRef<'_>| {
            let arguments = (0..op.regions().len()).flat_map(|region| op.region_arguments(region));
            op.foreign().is_some()
                || op.results().iter().chain(arguments).any(|&value| source.ty(value).has_opaque())
                || op.attrs().iter().any(|(_, value)| value.has_opaque())
        };
        let is_plain = source.spellings.is_empty()
            && source.resources.is_empty()
            && self.aliases().is_empty()
            && source.top_level().all(|op| stands_alone(source.op(op)))
            && !source.all_ops().any(is_unknown);
        let outline = is_plain.then(|| self.outline())?;
        let attrs = shell.op(shell.root()).attrs();
        *body.attrs_mut(body.root()) = attrs.clone();
        let report =
            pipeline.run(&mut body, &RunOptions { outline: Some(&outline), ..run.clone() });
        let symbols: Option<Vec<Symbol>> =
            body.top_level().map(|op| Symbol::of(body.op(op))).collect();
        let shows_same = symbols.is_some_and(|new| {
            new.len() == self.symbols().len()
                && new.iter().zip(self.symbols()).all(|(new, old)| new.reads_like(old))
        });
        let is_done = matches!(report.outcome, Outcome::Done) && report.diagnostics.is_empty();
        (is_done && shows_same && body.op(body.root()).attrs() == attrs).then_some(body)
    }
}
