//! Runs a function before and after each pass, ours or the tool's, and reports a difference.

use std::collections::HashMap;

use ir::interpret::{Counterexample, Validation, ValidationOptions, validate};
use ir::pass::{Pipeline, RunOptions};
use ir::{Body, Cancel, Diagnostic, OpRef, Trait};

use crate::passes::Passes;
use crate::slice::{Chunk, ItemId, unit_at};
use crate::{Origin, Plan, native, parallel};

/// A function without arguments is run once, and so may run longer.
const STEPS_WITHOUT_ARGUMENTS: u64 = 5_000_000;

/// What running one function through a pipeline showed.
#[derive(Default)]
pub(crate) struct Comparison {
    /// The passes up to the first that changed what it computes.
    pub miscompile: Option<(Passes, Counterexample)>,
    compared_passes: usize,
    runs: u32,
    /// Why the first pass that could not be compared was not.
    skipped: Option<String>,
}

impl Comparison {
    /// Takes in what the last of `passes` did.
    fn record(&mut self, passes: Passes, outcome: Validation) {
        match outcome {
            Validation::Differs(counterexample) => self.miscompile = Some((passes, counterexample)),
            Validation::Agrees { runs } => {
                self.compared_passes += 1;
                self.runs += runs;
            }
            Validation::Skipped(reason) => {
                let pass = passes.steps.last().map_or("", |step| &step.name);
                self.skipped.get_or_insert(format!("at '{pass}', {reason}"));
            }
        }
    }

    pub fn faulty_pass(&self) -> Option<&str> {
        Some(&self.miscompile.as_ref()?.0.steps.last()?.name)
    }
}

fn function<'a>(body: &'a Body, name: &str) -> Option<OpRef<'a>> {
    body.find_op(body.root(), |op| {
        op.has(Trait::Function) && op.symbol_name() == Some(name) && op.entry_block(0).is_some()
    })
}

fn run_both(before: OpRef, after: OpRef, cancel: &Cancel) -> Validation {
    let usual = ValidationOptions { cancel: cancel.clone(), ..ValidationOptions::default() };
    match validate(before, after, &usual) {
        Validation::Skipped(_) if before.region_arguments(0).is_empty() => validate(
            before,
            after,
            &ValidationOptions { trials: 1, steps: STEPS_WITHOUT_ARGUMENTS, ..usual },
        ),
        outcome => outcome,
    }
}

impl Plan {
    /// A summary for the user, and the error if a pass changes what the function at `offset` computes.
    pub fn validate(
        &self,
        text: &str,
        offset: usize,
        cancel: &Cancel,
    ) -> Result<(String, Vec<Diagnostic>), String> {
        self.require_runnable()?;
        let (chunk, unit) = unit_at(text, offset, self.project.registry())?;
        let comparison = self.compare_unit(&chunk, unit, cancel);
        if let Some(error) = self.report(&chunk, unit, &comparison) {
            return Ok((error.message.clone(), vec![error]));
        }
        let Comparison { compared_passes, runs, skipped, .. } = comparison;
        let title = chunk.title(unit);
        let summary = match (compared_passes, skipped) {
            (0, Some(reason)) => format!("{title} could not be validated: {reason}"),
            (0, None) => format!("no pass changes {title}"),
            (_, skipped) => {
                let rest =
                    skipped.map(|reason| format!("; not compared: {reason}")).unwrap_or_default();
                format!(
                    "no difference in {runs} runs of {title}, around {compared_passes} of the passes{rest}"
                )
            }
        };
        Ok((summary, Vec::new()))
    }

    pub(crate) fn miscompiles(&self, chunks: &[Chunk], cancel: &Cancel) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for chunk in chunks.iter().filter(|_| self.is_runnable) {
            let units: Vec<ItemId> = chunk.units().collect();
            let comparisons =
                parallel::map(&units, cancel, |unit| self.compare_unit(chunk, *unit, cancel));
            let faulty = units
                .iter()
                .zip(&comparisons)
                .filter_map(|(unit, one)| Some((*unit, one.faulty_pass()?.to_string())));
            let faulty: HashMap<ItemId, String> = faulty.collect();
            let own = units
                .iter()
                .zip(&comparisons)
                .filter(|(unit, _)| faulty.contains_key(unit) && !chunk.inherits(**unit, &faulty));
            found
                .extend(own.filter_map(|(unit, comparison)| self.report(chunk, *unit, comparison)));
        }
        found
    }

    fn report(&self, chunk: &Chunk, unit: ItemId, comparison: &Comparison) -> Option<Diagnostic> {
        let (passes, counterexample) = comparison.miscompile.as_ref()?;
        let error = counterexample.diagnostic(
            chunk.anchor(unit),
            comparison.faulty_pass()?,
            chunk.name(unit)?,
        );
        Some(*match self.pipeline_tool() {
            Some(tool) => error.help(tool.reproduction(&self.project, chunk, &[unit], passes)),
            None => error,
        })
    }

    fn compare_unit(&self, chunk: &Chunk, unit: ItemId, cancel: &Cancel) -> Comparison {
        let text = chunk.slice(&[unit]).text;
        match chunk.name(unit) {
            Some(name) => {
                self.compare(&self.passes_for(&text, Some(name), cancel), &text, name, cancel)
            }
            None => {
                Comparison { skipped: Some("it is not a function".into()), ..Comparison::default() }
            }
        }
    }

    /// The passes that run on a text. The automatic pipeline chooses them for the function `name`.
    pub(crate) fn passes_for(&self, text: &str, name: Option<&str>, cancel: &Cancel) -> Passes {
        if self.origin != Origin::Automatic {
            return self.passes.clone();
        }
        let document = self.document(text, cancel);
        let is_wanted = |unit: &analysis::UnitRef| {
            unit.symbols().iter().any(|symbol| Some(symbol.name.as_str()) == name)
        };
        let mut steps = Vec::new();
        if let Some(unit) = document.units().find(is_wanted) {
            unit.observe(None, cancel, &mut |moment| {
                steps.extend(moment.step.map(ToString::to_string))
            });
        }
        Passes::parse(&steps.join(",")).unwrap_or_default()
    }

    pub(crate) fn run_options(&self, cancel: &Cancel) -> RunOptions<'_> {
        RunOptions {
            inputs: Some(self.project.inputs()),
            cancel: cancel.clone(),
            ..RunOptions::new(self.project.registry())
        }
    }

    pub(crate) fn compare(
        &self,
        passes: &Passes,
        text: &str,
        name: &str,
        cancel: &Cancel,
    ) -> Comparison {
        let mut comparison = Comparison::default();
        let mut before = match native::read(text, self.project.registry()) {
            Ok(body) => body,
            Err(error) => return Comparison { skipped: Some(error.message), ..comparison },
        };
        self.each_change(passes, text, before.clone(), cancel, &mut |length, after| {
            if comparison.miscompile.is_some() {
                return;
            }
            let outcome =
                match after.clone().map(|after| function(&before, name).zip(function(after, name)))
                {
                    Ok(Some((old, new))) => run_both(old, new, cancel),
                    Ok(None) => Validation::Skipped("it is not a function that can be run".into()),
                    Err(reason) => Validation::Skipped(reason),
                };
            comparison.record(passes.prefix(length), outcome);
            if let Some(after) = after.ok().filter(|after| function(after, name).is_some()) {
                before = after.clone();
            }
        });
        comparison
    }

    /// Calls `visit` with the number of passes run, and the IR or why there is none, after each pass
    /// that changes something or fails.
    fn each_change(
        &self,
        passes: &Passes,
        text: &str,
        mut body: Body,
        cancel: &Cancel,
        visit: &mut dyn FnMut(usize, Result<&Body, String>),
    ) {
        let registry = self.project.registry();
        let Some(tool) = self.pipeline_tool() else {
            let Ok(pipeline) = Pipeline::parse(&passes.text(), registry) else { return };
            let mut done = 0;
            pipeline.run_observed(&mut body, &self.run_options(cancel), &mut |stage| {
                done = stage.index + 1;
                if stage.changed {
                    visit(done, Ok(stage.body));
                }
            });
            if done < passes.steps.len() {
                visit(done + 1, Err("the pass did not finish".into()));
            }
            return;
        };
        let mut previous = None;
        for length in 1..=passes.steps.len() {
            let run = tool.run(&passes.prefix(length), text, cancel);
            if !run.succeeded() {
                return visit(length, Err(format!("{} {}", tool.program.name(), run.ending)));
            }
            if previous.replace(run.clone()).is_none_or(|previous| previous.stdout != run.stdout) {
                let after = native::read(&run.stdout, registry);
                visit(length, after.as_ref().map_err(|error| error.message.clone()));
            }
        }
    }
}
