//! State that a pass carries from one function to the next: a module fails although each of its
//! functions passes alone, or a function comes out differently among others.

use std::collections::HashMap;

use ir::{Diagnostic, Place, Severity};

use super::fault::EMPTY_MODULE;
use super::functions::Job;
use super::{Fault, FaultKind, Tool};
use crate::passes::{Passes, Step};
use crate::shrink::fewest;
use crate::slice::{Chunk, ItemId};

const ADVICE: &str = "the pass may be keeping state from one function to the next";

impl Job<'_> {
    pub fn fails_together(&self, fault: &Fault) -> Diagnostic {
        let quick = Tool { symbolizes: false, ..self.tool.clone() };
        let signature = fault.signature();
        let fails = |units: &[ItemId]| {
            let run = quick.run(&fault.passes, &self.chunk.slice(units).text, self.cancel);
            let kind = quick.fault_kind(&run, self.registry, self.cancel);
            kind.is_some_and(|kind| {
                Fault { kind, passes: fault.passes.clone(), run }.signature() == signature
            })
        };
        let units = fewest(self.chunk.units().collect(), |units| units.len() > 1 && fails(units));
        let subject = format!("{} together, though each passes alone", self.titles(&units));
        let span = units.last().map_or(self.chunk.head(), |last| self.chunk.anchor(*last));
        let mut diagnostic = fault.diagnostic(self.tool, &subject, span);
        diagnostic = self.point_to(diagnostic, &units, &fault.passes);
        *if fault.kind == FaultKind::Error { diagnostic } else { diagnostic.help(ADVICE) }
    }

    /// Looks at the first function that differs only, since one cause is enough.
    pub fn differs_together(&self) -> Option<Diagnostic> {
        let all = &self.plan.passes;
        let passes =
            all.prefix(all.steps.iter().take_while(|step| self.is_function_pass(step)).count());
        if passes.steps.is_empty() {
            return None;
        }
        let units: Vec<ItemId> = self.chunk.units().collect();
        let together = self.outputs(&passes, &units);
        let differs = |passes: &Passes, unit: ItemId, among: &HashMap<String, u128>| {
            let path = self.chunk.path(unit);
            let alone = self.outputs(passes, &[unit]);
            among.get(&path).zip(alone.get(&path)).is_some_and(|(among, alone)| among != alone)
        };
        let unit = *units.iter().find(|unit| differs(&passes, **unit, &together))?;
        let passes = (1..=passes.steps.len())
            .map(|length| passes.prefix(length))
            .find(|passes| differs(passes, unit, &self.outputs(passes, &units)))?;
        let others = units.iter().copied().filter(|other| *other != unit).collect();
        let mut set = fewest(others, |others| {
            differs(&passes, unit, &self.outputs(&passes, &[others, &[unit]].concat()))
        });
        let message = format!(
            "pass '{}' of {} turns {} into something else when {} in the module too",
            passes.steps.last()?.name,
            self.tool.program.name(),
            self.chunk.title(unit),
            self.titles(&set) + if set.len() == 1 { " is" } else { " are" },
        );
        set.push(unit);
        let diagnostic = Diagnostic::new(Severity::Warning, self.chunk.anchor(unit), message);
        Some(*self.point_to(diagnostic, &set, &passes).help(ADVICE))
    }

    /// A fingerprint of each function that the passes make of these units.
    fn outputs(&self, passes: &Passes, units: &[ItemId]) -> HashMap<String, u128> {
        let run = self.tool.run(passes, &self.chunk.slice(units).text, self.cancel);
        let text = if run.succeeded() { run.stdout.as_str() } else { "" };
        Chunk::new(text, 0..text.len(), self.registry).fingerprints()
    }

    /// Whether the pass sees one function at a time. Of a pass that nests itself, the tool is asked.
    fn is_function_pass(&self, step: &Step) -> bool {
        let is_function = |anchor: &str| {
            !anchor.ends_with("module") && !anchor.ends_with("circuit") || anchor == "hw.module"
        };
        if let Some(anchor) = step.anchors.last() {
            return is_function(anchor);
        }
        let alone = self.plan.passes.with_steps(vec![step.clone()]);
        let run = self.tool.run_with(&alone, &["--dump-pass-pipeline"], EMPTY_MODULE, self.cancel);
        let dumped = run
            .stderr
            .split_once("builtin.module(")
            .map(|(_, rest)| Passes::parse(&format!("builtin.module({rest}")));
        let is_nested = |step: &Step| step.anchors.last().is_some_and(|anchor| is_function(anchor));
        dumped
            .and_then(Result::ok)
            .is_some_and(|dumped| !dumped.steps.is_empty() && dumped.steps.iter().all(is_nested))
    }

    fn titles(&self, units: &[ItemId]) -> String {
        const NAMED: usize = 6;
        let mut titles: Vec<String> =
            units.iter().take(NAMED).map(|unit| self.chunk.title(*unit)).collect();
        titles.extend((units.len() > NAMED).then(|| format!("{} more", units.len() - NAMED)));
        match titles.split_last() {
            Some((last, others)) if !others.is_empty() => {
                format!("{} and {last}", others.join(", "))
            }
            _ => titles.concat(),
        }
    }

    fn point_to(
        &self,
        mut diagnostic: Box<Diagnostic>,
        units: &[ItemId],
        passes: &Passes,
    ) -> Box<Diagnostic> {
        for unit in units.iter().take(units.len().saturating_sub(1)) {
            let note = format!("{} is needed for it", self.chunk.title(*unit));
            diagnostic = diagnostic.help_at(Place::Span(self.chunk.anchor(*unit)), note);
        }
        diagnostic.help(self.tool.reproduction(&self.plan.project, self.chunk, units, passes))
    }
}
