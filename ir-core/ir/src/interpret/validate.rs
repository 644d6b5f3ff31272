//! Looks for inputs on which a function behaves differently after a pass.
//!
//! The later function may refine the earlier one: poison may become any value, and a run with
//! undefined behaviour may do anything. Finding no difference proves nothing.

use super::inputs::{Arguments, Outside, OutsideCall};
use super::memory::Buffer;
use super::{Machine, Memory, Run, Stop, StopKind, Value};
use crate::{Budget, Cancel, Diagnostic, OpRef, Span};
use std::collections::BTreeSet;

/// A lowered function may take this many times the steps.
const STEP_ALLOWANCE: u64 = 16;
/// A function that runs into a limit this often, and never ends, is given up.
const MAX_FRUITLESS_TRIALS: u32 = 3;
/// A function that fitted well into this, and no longer fits, would crash when compiled.
const USUAL_STACK_BYTES: u64 = 8 << 20;

#[derive(Clone, Debug)]
pub struct ValidationOptions {
    pub trials: u32,
    pub seed: u64,
    /// The steps that one run of the earlier function may take.
    pub steps: u64,
    pub cancel: Cancel,
}

impl Default for ValidationOptions {
    fn default() -> ValidationOptions {
        ValidationOptions { trials: 24, seed: 0, steps: 200_000, cancel: Cancel::default() }
    }
}

#[derive(Clone, Debug)]
pub enum Validation {
    /// No difference showed in this many runs, which is at least one.
    Agrees {
        runs: u32,
    },
    Differs(Counterexample),
    /// No run could be compared, for this reason.
    Skipped(String),
}

/// Inputs on which the two functions differ.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// One for each argument, such as `%n = 3`.
    pub inputs: Vec<String>,
    /// The two outcomes, such as `result 0 is 7`.
    pub before: String,
    pub after: String,
}

impl Counterexample {
    /// The error that blames `pass`, to stand at `span`.
    pub fn diagnostic(&self, span: Span, pass: &str, function: &str) -> Box<Diagnostic> {
        let Counterexample { inputs, before, after } = self;
        let message = format!(
            "pass '{pass}' changes what @{function} computes: before it, {before}; after it, {after}"
        );
        let error = Diagnostic::error(span, message);
        if inputs.is_empty() { error } else { error.help(format!("inputs: {}", inputs.join("; "))) }
    }
}

/// All that can be seen of one run.
struct Observed {
    results: Run<Vec<Value>>,
    calls: Vec<OutsideCall>,
    memory: Memory,
    arguments: Vec<Value>,
    inputs: Vec<String>,
}

/// Compares two versions of a function, each in its own body, where its callees are looked up too.
pub fn validate(before: OpRef<'_>, after: OpRef<'_>, options: &ValidationOptions) -> Validation {
    let types = |function: OpRef<'_>| function.body.types(function.region_arguments(0));
    if before.entry_block(0).is_none() || after.entry_block(0).is_none() {
        return Validation::Skipped("the function has no body".into());
    }
    if types(before) != types(after) {
        return Validation::Skipped("the pass changed the types of the arguments".into());
    }
    let (mut runs, mut fruitless) = (0, 0);
    let mut reason = "no trial was asked for".to_string();
    for trial in 0..options.trials {
        match run_trial(before, after, options, trial) {
            Ok(Some(counterexample)) => return Validation::Differs(counterexample),
            Ok(None) => runs += 1,
            Err(stop) => {
                fruitless += u32::from(stop.kind != StopKind::Undefined);
                reason = stop.diagnostic.message;
                if stop.kind == StopKind::Cancelled
                    || (runs == 0 && fruitless >= MAX_FRUITLESS_TRIALS)
                {
                    break;
                }
            }
        }
    }
    if runs > 0 { Validation::Agrees { runs } } else { Validation::Skipped(reason) }
}

fn argument_names(function: OpRef<'_>) -> Vec<String> {
    let name = |(position, &value)| match function.body.value_name(value) {
        Some(name) => format!("%{name}"),
        None => format!("%arg{position}"),
    };
    function.region_arguments(0).iter().enumerate().map(name).collect()
}

/// Whether the function promises that nothing else reaches this argument's memory.
fn is_restricted(function: OpRef<'_>, position: usize) -> bool {
    let attrs = function.attr("arg_attrs").and_then(|all| all.as_array()?.get(position)?.as_dict());
    attrs.is_some_and(|attrs| attrs.iter().any(|(name, _)| name.ends_with("noalias")))
}

/// An error means that the trial says nothing.
fn run_trial(
    before: OpRef<'_>,
    after: OpRef<'_>,
    options: &ValidationOptions,
    trial: u32,
) -> Run<Option<Counterexample>> {
    let names = argument_names(before);
    let types = before.body.types(before.region_arguments(0));
    let observe = |function: OpRef<'_>, is_reference: bool| {
        let steps = options.steps.saturating_mul(if is_reference { 1 } else { STEP_ALLOWANCE });
        let mut machine = Machine::new(Budget::new(steps, options.cancel.clone()));
        let seed = options.seed.wrapping_add(trial.into());
        machine.outside = Some(Outside { seed, is_reference, calls: Vec::new() });
        let may_alias = |position| !is_restricted(before, position);
        let arguments =
            Arguments::new(&mut machine.memory, &types, &may_alias, options.seed, trial)
                .map_err(|stop| stop.at(function))?;
        let inputs = arguments.describe(&machine.memory, &names);
        let results = machine.call(function, arguments.values.clone()).and_then(|results| {
            let snapshots = results.iter().map(|value| machine.memory.snapshot(value));
            snapshots.collect::<Run<_>>().map_err(|stop| stop.at(function))
        });
        let calls = machine.outside.map_or(Vec::new(), |outside| outside.calls);
        let (memory, arguments) = (machine.memory, arguments.values);
        match &results {
            Err(stop) if !is_comparable(stop, is_reference) => Err(stop.clone()),
            _ => Ok(Observed { results, calls, memory, arguments, inputs }),
        }
    };
    let (old, new) = (observe(before, true)?, observe(after, false)?);
    let difference = first_difference(&old, &new, &names)?;
    Ok(difference.map(|(before, after)| Counterexample { inputs: old.inputs, before, after }))
}

fn is_comparable(stop: &Stop, is_reference: bool) -> bool {
    stop.kind == StopKind::Aborted || (stop.kind == StopKind::Undefined && !is_reference)
}

/// The outcome before the pass and after it, in words.
type Difference = (String, String);

fn first_difference(old: &Observed, new: &Observed, names: &[String]) -> Run<Option<Difference>> {
    let ending = |run: &Observed| match &run.results {
        Ok(_) => "the function returns".to_string(),
        Err(stop) => stop.diagnostic.message.clone(),
    };
    let stop_kind = |run: &Observed| run.results.as_ref().err().map(|stop| stop.kind);
    if stop_kind(old) != stop_kind(new) {
        return Ok(Some((ending(old), ending(new))));
    }
    if let Some(difference) = call_difference(&old.calls, &new.calls) {
        return Ok(Some(difference));
    }
    let (Ok(old_results), Ok(new_results)) = (&old.results, &new.results) else { return Ok(None) };
    let stack = |run: &Observed| run.memory.stack_bytes;
    if stack(old) <= USUAL_STACK_BYTES / 8 && stack(new) > USUAL_STACK_BYTES {
        let needs = |run| format!("its buffers need {} bytes of stack", stack(run));
        return Ok(Some((needs(old), format!("{}, more than a process usually has", needs(new)))));
    }
    let result = |position| format!("result {position}");
    match list_difference(old_results, new_results, result) {
        None => memory_difference(old, new, names),
        difference => Ok(difference),
    }
}

fn call_difference(old: &[OutsideCall], new: &[OutsideCall]) -> Option<Difference> {
    (0..old.len().max(new.len())).find_map(|position| {
        let (before, after, number) = (old.get(position), new.get(position), position + 1);
        let describe = |call: Option<&OutsideCall>| match call {
            Some(call) => format!("outside call {number} is to {}", call.name),
            None => format!("there is no outside call {number}"),
        };
        match before.zip(after).filter(|(before, after)| before.name == after.name) {
            Some((before, after)) => list_difference(&before.arguments, &after.arguments, |at| {
                format!("in outside call {number}, to {}, argument {at}", before.name)
            }),
            None => Some((describe(before), describe(after))),
        }
    })
}

fn list_difference(
    old: &[Value],
    new: &[Value],
    label: impl Fn(usize) -> String,
) -> Option<Difference> {
    if old.len() != new.len() {
        let describe = |values: &[Value]| match values.get(old.len().min(new.len())) {
            Some(value) => format!("{} is {value}", label(old.len().min(new.len()))),
            None => format!("{} does not exist", label(values.len())),
        };
        return Some((describe(old), describe(new)));
    }
    let mut pairs = old.iter().zip(new).enumerate();
    pairs.find_map(|(position, (old, new))| value_difference(old, new, &|| label(position)))
}

fn value_difference(old: &Value, new: &Value, label: &dyn Fn() -> String) -> Option<Difference> {
    // Which NaN an operation gives is not specified.
    let same_float = |a: crate::ApFloat, b: crate::ApFloat| a == b || (a.is_nan() && b.is_nan());
    let refines = match (old, new) {
        // A memref in memory is not followed, and buffers have no lasting identity.
        (Value::Poison, _) | (Value::Memref(_), Value::Memref(_)) => true,
        (Value::Lanes(old), Value::Lanes(new)) => {
            return list_difference(old, new, |lane| format!("{}[{lane}]", label()));
        }
        (Value::Float(old), Value::Float(new)) => same_float(*old, *new),
        (Value::Complex(a), Value::Complex(b)) => same_float(a[0], b[0]) && same_float(a[1], b[1]),
        _ => old == new,
    };
    (!refines).then(|| (format!("{} is {old}", label()), format!("{} is {new}", label())))
}

fn memory_difference(old: &Observed, new: &Observed, names: &[String]) -> Run<Option<Difference>> {
    for (argument, name) in old.arguments.iter().zip(names) {
        let Value::Memref(view) = argument else { continue };
        let difference = match [old, new].map(|run| run.memory.buffers.get(&view.buffer)) {
            [Some(_), None] => {
                Some((format!("{name} stays allocated"), format!("{name} is freed")))
            }
            [None, _] => None,
            [old, new] => buffer_difference(old, new, name)?,
        };
        if difference.is_some() {
            return Ok(difference);
        }
    }
    for name in old.memory.globals.keys().chain(new.memory.globals.keys()) {
        let [old, new] = [old, new].map(|run| {
            run.memory.globals.get(name).and_then(|view| run.memory.buffers.get(&view.buffer))
        });
        if let Some(difference) = buffer_difference(old, new, name)? {
            return Ok(Some(difference));
        }
    }
    Ok(None)
}

/// A buffer that one run never made still holds what it started with.
fn buffer_difference(
    old: Option<&Buffer>,
    new: Option<&Buffer>,
    name: &str,
) -> Run<Option<Difference>> {
    let Some(either) = old.or(new) else { return Ok(None) };
    let cells: BTreeSet<i64> = old.into_iter().chain(new).flat_map(Buffer::written_cells).collect();
    for cell in cells {
        let read =
            |buffer: Option<&Buffer>| buffer.map_or_else(|| either.initial(cell), |b| b.get(cell));
        let label = || format!("element {cell} of the memory of {name}");
        if let Some(difference) = value_difference(&read(old)?, &read(new)?, &label) {
            return Ok(Some(difference));
        }
    }
    Ok(None)
}
