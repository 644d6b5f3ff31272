//! Shrinks an input and its pipeline while the same failure remains.
//!
//! Whole functions go first, as text. Then the IR inside is simplified, by the steps of `simplify`.

mod simplify;

use std::time::Duration;

use ir::parse::ParseOptions;
use ir::pass::{Outcome, Pipeline, catch_panic};
use ir::print::{PrintOptions, print, print_ops};
use ir::{Body, Cancel};

use crate::lit::script;
use crate::passes::Passes;
use crate::process::Ending;
use crate::shrink::fewest;
use crate::slice::{Chunk, ItemId, unit_at};
use crate::tool::{Fault, Tool, without_particulars};
use crate::{Plan, native};

/// While shrinking, a run that takes this long counts as a hang. The result gets the whole limit.
const SHORT_HANG: Duration = Duration::from_secs(1);

#[derive(Clone)]
struct Failure {
    /// What must stay the same.
    signature: String,
    summary: String,
    /// Up to the one at fault.
    passes: Passes,
    /// The function whose result changes, if that is the failure.
    miscompiled: Option<String>,
    is_hang: bool,
}

struct Reducer<'a> {
    /// Its tool is set up for speed.
    plan: Plan,
    failure: Failure,
    /// The smallest text so far.
    text: String,
    cancel: &'a Cancel,
    progress: &'a dyn Fn(&str),
}

impl Plan {
    /// A small test file that fails as the function at `offset` does, or else its chunk. Without an
    /// offset, the first failure of the text is taken.
    pub fn reduce(
        &self,
        text: &str,
        offset: Option<usize>,
        cancel: &Cancel,
        progress: &dyn Fn(&str),
    ) -> Result<String, String> {
        self.require_runnable()?;
        let registry = self.project.registry();
        if let Some(reason) =
            self.tool.as_ref().and_then(|tool| tool.unusable(&self.passes, registry, cancel))
        {
            return Err(reason);
        }
        progress("looking for a failure");
        let (start, failure) = self
            .first_failure(text, offset, cancel)
            .ok_or("nothing fails here, so there is nothing to reduce")?;
        let mut plan = self.clone();
        if let Some(tool) = &mut plan.tool {
            tool.symbolizes = false;
            tool.limits.time =
                if failure.is_hang { tool.limits.time.min(SHORT_HANG) } else { tool.limits.time };
        }
        let mut reducer =
            Reducer { plan, failure: failure.clone(), text: start.clone(), cancel, progress };
        reducer.run();
        if cancel.is_cancelled() {
            return Err("cancelled".into());
        }
        let again = self.failure(
            &reducer.failure.passes,
            &reducer.text,
            failure.miscompiled.as_deref(),
            cancel,
        );
        Ok(
            match again.filter(|again| {
                again.signature == failure.signature || failure.is_hang && again.is_hang
            }) {
                Some(again) => self.test_file(&again, &reducer.text),
                None => self.test_file(&failure, &start),
            },
        )
    }

    fn first_failure(
        &self,
        text: &str,
        offset: Option<usize>,
        cancel: &Cancel,
    ) -> Option<(String, Failure)> {
        let registry = self.project.registry();
        let attempt = |text: String, function: Option<&str>| {
            let failure =
                self.failure(&self.passes_for(&text, function, cancel), &text, function, cancel)?;
            Some((text, failure))
        };
        let alone = |chunk: &Chunk, unit: ItemId| {
            let text = chunk.slice(&[unit]).text;
            attempt(text.clone(), None).or_else(|| attempt(text, Some(chunk.name(unit)?)))
        };
        if let Some(offset) = offset {
            let of_function =
                unit_at(text, offset, registry).ok().and_then(|(chunk, unit)| alone(&chunk, unit));
            return of_function
                .or_else(|| attempt(Chunk::at(text, offset, registry).whole().text, None));
        }
        let chunks = Chunk::all(text, registry);
        (chunks.iter().find_map(|chunk| attempt(chunk.whole().text, None))).or_else(|| {
            chunks.iter().find_map(|chunk| chunk.units().find_map(|unit| alone(chunk, unit)))
        })
    }

    /// How the passes fail on a text; with a function's name, how they change what it computes.
    fn failure(
        &self,
        passes: &Passes,
        text: &str,
        function: Option<&str>,
        cancel: &Cancel,
    ) -> Option<Failure> {
        let registry = self.project.registry();
        let plain = |passes: Passes, summary: String| {
            let signature = format!(
                "{:?} {}",
                passes.steps.last().map(|step| &step.name),
                without_particulars(&summary)
            );
            Failure { signature, summary, passes, miscompiled: None, is_hang: false }
        };
        if let Some(name) = function {
            let comparison = self.compare(passes, text, name, cancel);
            let signature = comparison.faulty_pass()?.to_string();
            let (passes, counterexample) = comparison.miscompile?;
            let error = counterexample.diagnostic(ir::Span::default(), &signature, name);
            let lines =
                std::iter::once(&error.message).chain(error.notes.iter().map(|note| &note.message));
            let summary = lines.map(String::as_str).collect::<Vec<_>>().join("\n");
            return Some(Failure {
                signature,
                miscompiled: Some(name.into()),
                ..plain(passes, summary)
            });
        }
        if let Some(tool) = &self.tool {
            return tool
                .fault(&self.passes_of_tool(passes), text, registry, cancel)
                .map(|fault| from_fault(tool, fault));
        }
        let mut body = match native::read(text, registry) {
            Ok(body) => body,
            Err(error) => return Some(plain(passes.prefix(0), error.message)),
        };
        let mut done = 0;
        let pipeline = Pipeline::parse(&passes.text(), registry).ok()?;
        match pipeline
            .run_observed(&mut body, &self.run_options(cancel), &mut |stage| done = stage.index + 1)
            .outcome
        {
            Outcome::Failed(failure) => {
                Some(plain(passes.prefix(done + 1), failure.diagnostic.message))
            }
            _ => None,
        }
    }

    fn passes_of_tool(&self, passes: &Passes) -> Passes {
        if self.pipeline_tool().is_some() { passes.clone() } else { Passes::default() }
    }

    fn test_file(&self, failure: &Failure, text: &str) -> String {
        let command = match self
            .tool
            .as_ref()
            .filter(|_| failure.miscompiled.is_none() || self.pipeline_tool().is_some())
        {
            Some(tool) => tool.command_line(&tool.program.name(), Some("%s"), &failure.passes),
            None => {
                let flags = failure.passes.flags();
                let start = ["mlir-opt", "%s", "--allow-unregistered-dialect"];
                script::quoted(start.into_iter().chain(flags.iter().map(String::as_str)))
            }
        };
        let summary: String = failure.summary.lines().map(|line| format!("// {line}\n")).collect();
        format!("// RUN: {command}\n{summary}{text}")
    }
}

fn from_fault(tool: &Tool, fault: Fault) -> Failure {
    let is_hang = matches!(fault.run.ending, Ending::Time(_));
    let (signature, summary) = (fault.signature(), fault.describe(tool, "this input"));
    Failure { signature, summary, passes: fault.passes, miscompiled: None, is_hang }
}

impl Reducer<'_> {
    fn run(&mut self) {
        while !self.cancel.is_cancelled() {
            let before = (self.text.clone(), self.failure.passes.steps.len());
            self.drop_functions();
            self.drop_passes();
            self.simplify();
            if self.text == before.0 && self.failure.passes.steps.len() == before.1 {
                break;
            }
        }
    }

    fn fails(&self, passes: &Passes, text: &str) -> bool {
        let (plan, wanted) = (&self.plan, &self.failure);
        let found = match plan.tool.as_ref().filter(|_| wanted.miscompiled.is_none()) {
            _ if self.cancel.is_cancelled() => None,
            // One run, with no search for the pass at fault.
            Some(tool) => {
                let run = tool.run(passes, text, self.cancel);
                let kind = tool.fault_kind(&run, plan.project.registry(), self.cancel);
                kind.map(|kind| from_fault(tool, Fault { kind, passes: passes.clone(), run }))
            }
            None => plan.failure(passes, text, wanted.miscompiled.as_deref(), self.cancel),
        };
        found.is_some_and(|found| found.signature == wanted.signature)
    }

    /// Keeps `text` if it still fails.
    fn try_text(&mut self, text: String) -> bool {
        let fails = self.fails(&self.failure.passes, &text);
        if fails {
            (self.progress)(&format!("{} lines", text.lines().count()));
            self.text = text;
        }
        fails
    }

    fn drop_functions(&mut self) {
        let text = self.text.clone();
        let chunk = Chunk::new(&text, 0..text.len(), self.plan.project.registry());
        let units: Vec<ItemId> = chunk.units().collect();
        if self.try_text(chunk.slice(&units).text) {
            fewest(units, |units| self.try_text(chunk.slice(units).text));
        }
    }

    fn drop_passes(&mut self) {
        let passes = self.failure.passes.clone();
        let Some((last, earlier)) = passes.steps.split_last() else { return };
        let with_last =
            |steps: &[_]| passes.with_steps([steps, std::slice::from_ref(last)].concat());
        let needed = fewest(earlier.to_vec(), |steps| self.fails(&with_last(steps), &self.text));
        self.failure.passes = with_last(&needed);
    }

    fn simplify(&mut self) {
        let registry = self.plan.project.registry().clone();
        let parsed = ir::parse::parse(&self.text, &registry, &ParseOptions::default());
        let (has_syntax_errors, mut body) = (parsed.has_errors(), parsed.body);
        let is_valid = native::first_error(&body, &registry).is_none();
        // IR that does not verify is safe to print only in generic form.
        let text_of = |body: &Body| {
            let options =
                PrintOptions { keep_names: true, generic: !is_valid, ..PrintOptions::default() };
            let is_bare = body.op(body.root()).attrs().is_empty()
                && body.top_level().all(|op| !body.op(op).is("builtin.module"));
            let ops: Vec<_> = body.top_level().collect();
            if is_bare {
                print_ops(body, &ops, &options).text
            } else {
                print(body, body.root(), &options).text
            }
        };
        if has_syntax_errors || !self.fails(&self.failure.passes, &text_of(&body)) {
            return;
        }
        for step in simplify::STEPS {
            let ops = step.candidates(&body);
            let mut best = None;
            fewest(ops.clone(), |kept| {
                let kept: ir::FxHashSet<_> = kept.iter().collect();
                let mut changed = body.clone();
                let attempt = catch_panic(|| {
                    for op in ops.iter().rev().filter(|op| !kept.contains(op)) {
                        if changed.is_live(*op) {
                            (step.apply)(&mut changed, *op, &registry)?;
                        }
                    }
                    (!is_valid || native::first_error(&changed, &registry).is_none())
                        .then(|| text_of(&changed))
                });
                let fails = attempt.ok().flatten().is_some_and(|text| self.try_text(text));
                if fails {
                    best = Some(changed);
                }
                fails
            });
            body = best.unwrap_or(body);
        }
    }
}
