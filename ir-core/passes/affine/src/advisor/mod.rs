//! What the affine analysis shows in the editor.

#[cfg(test)]
mod tests;

use crate::alias::Aliases;
use crate::bounds::{Violation, violation};
use crate::constraints::Work;
use crate::dependence::{Dependences, Distance};
use crate::space::{Space, dimensions};
use crate::trips::{spans_at_least, trip_count, trip_counts};
use dialects_scalar::affine::{Access, Applied, For, Parallel};
use ir::advice::{Advice, AdviceContext, Advisor, Target};
use ir::{Body, Cancel, Def, Diagnostic, OpRef, Severity, ValueId};
use std::fmt::Write;

pub(crate) struct AffineAdvisor;

/// The work for one access, on average, and for one hover. Past it, nothing more is claimed.
const WORK_PER_ACCESS: usize = 20_000;
const WORK_PER_HOVER: usize = 4_000_000;
/// A loop with more ops that touch memory is not searched for dependences.
const MAX_MEMORY_OPS: usize = 400;

impl Advisor for AffineAdvisor {
    fn diagnostics(&self, context: &AdviceContext<'_>) -> Vec<Diagnostic> {
        warnings(context.body, context.cancel)
    }

    fn hover(&self, context: &AdviceContext<'_>, target: Target) -> Option<Advice> {
        let lines = match (target.value, target.op) {
            (Some(value), _) => induction_lines(context.body, value)?,
            (_, Some(op)) if target.is_on_op_name => loop_lines(context.body.op(op))?,
            _ => return None,
        };
        Some(Advice { lines, ..Advice::default() })
    }
}

fn name(body: &Body, value: ValueId) -> String {
    body.value_name(value).map_or("a value".into(), |name| format!("%{name}"))
}

fn warnings(body: &Body, cancel: &Cancel) -> Vec<Diagnostic> {
    let (mut warnings, mut work) = (Vec::new(), Work::for_one_query());
    body.walk_while(body.root(), &mut |op| {
        if let Some(access) = Access::of(op) {
            work.grant(WORK_PER_ACCESS);
            warnings
                .extend(violation(access, &mut work).map(|found| out_of_bounds(access, &found)));
        }
        !cancel.is_cancelled()
    });
    warnings
}

fn out_of_bounds(access: Access<'_>, found: &Violation) -> Diagnostic {
    let (body, Violation { dimension, index, size, values }) = (access.op.body, found);
    let values = ir::joined(
        values.iter().map(|&(value, number)| format!("{} = {number}", name(body, value))),
    );
    let when = if values.is_empty() { values } else { format!("when {values}, ") };
    let message = format!(
        "'{}' op is out of bounds: {when}it {} index {index} of dimension {dimension} of {}, which has size {size}",
        access.op.name(),
        if access.is_write { "writes" } else { "reads" },
        name(body, access.memref),
    );
    let mut warning = access.op.plain_error(message);
    warning.severity = Severity::Warning;
    *warning
}

/// The results under the user's names, inside `combiner(...)` if there are several.
fn text(body: &Body, applied: &Applied, combiner: &str) -> String {
    let results = ir::joined(applied.map.results.iter().map(|expr| {
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = expr.write_with(&mut text, &mut |text, id| {
            text.write_str(&name(body, applied.operands[id.operand_index(applied.map.dims)]))
        });
        text
    }));
    if applied.map.results.len() == 1 { results } else { format!("{combiner}({results})") }
}

fn induction_lines(body: &Body, value: ValueId) -> Option<Vec<String>> {
    let Def::Argument(block, position) = body.def(value) else { return None };
    let op = body.op(body.block_parent(block)?);
    let (lower, upper, step) = dimensions(op)?.into_iter().nth(position as usize)?;
    let (mut space, work) = (Space::around(op), &mut Work::new(WORK_PER_HOVER));
    space.enter_loop(op);
    if space.system.is_empty(work) {
        return Some(vec!["Range: empty; the loop's body never runs".into()]);
    }
    let var = space.value(value);
    let (least, most) = (space.system.minimum(&var, work), space.system.maximum(&var, work));
    let step = if step == 1 { String::new() } else { format!(", step {step}") };
    let (shown, is_literal) =
        (name(body, value), lower.operands.is_empty() && upper.operands.is_empty());
    if let (Some(least), Some(most), true) = (least, most, is_literal) {
        return Some(vec![format!("Range: {least} <= {shown} <= {most}{step}")]);
    }
    let (lower, upper) = (text(body, &lower, "max"), text(body, &upper, "min"));
    let mut lines = vec![format!("Range: {lower} <= {shown} < {upper}{step}")];
    lines.extend(
        least
            .zip(most)
            .map(|(least, most)| format!("Over all iterations: {least} <= {shown} <= {most}")),
    );
    Some(lines)
}

fn loop_lines(op: OpRef<'_>) -> Option<Vec<String>> {
    let Some(counter) = For::of(op) else { return Some(vec![parallel_trips(Parallel::of(op)?)?]) };
    let trips = trip_count(counter);
    let shown = trips.map(|trips| trips.to_string()).or_else(|| {
        let counts = text(op.body, &trip_counts(counter)?, "min");
        Some(if spans_at_least(counter, 0) { counts } else { format!("max(0, {counts})") })
    });
    let mut lines = vec![format!("Trip count: {}", shown.as_deref().unwrap_or("unknown"))];
    let dependences =
        if trips.is_some_and(|trips| trips < 2) { Vec::new() } else { dependence_lines(counter) };
    if dependences.is_empty() {
        lines.push("Carries no dependence: its iterations are independent".into());
    }
    lines.extend(dependences);
    Some(lines)
}

fn parallel_trips(band: Parallel<'_>) -> Option<String> {
    let constants = |bound: &Applied| bound.composed(band.0.body).map.as_constants();
    let trips =
        band.dimensions().into_iter().try_fold(1_u64, |product, (lower, upper, step)| {
            let (start, end) =
                (constants(&lower)?.into_iter().max()?, constants(&upper)?.into_iter().min()?);
            product.checked_mul(
                end.max(start)
                    .abs_diff(start)
                    .div_ceil(u64::try_from(step).ok().filter(|&it| it > 0)?),
            )
        })?;
    Some(format!("Trip count: {trips}"))
}

fn dependence_lines(counter: For<'_>) -> Vec<String> {
    let body = counter.0.body;
    let changing =
        counter.carried().iter().zip(counter.yielded()).filter(|(argument, next)| argument != next);
    let carried = ir::joined(changing.map(|(&argument, _)| name(body, argument)));
    let through_values =
        (!carried.is_empty()).then(|| format!("Carries a dependence through iter_args: {carried}"));
    through_values.into_iter().chain(memory_dependence(counter.0)).collect()
}

/// Describes a certain dependence if there is one, and else the first possible one.
fn memory_dependence(counter: OpRef<'_>) -> Option<String> {
    let (body, mut aliases, mut ops) = (counter.body, Aliases::default(), Vec::new());
    body.walk(counter.id, &mut |op| ops.extend((!aliases.touches(op).is_empty()).then_some(op)));
    if ops.len() > MAX_MEMORY_OPS {
        return Some(format!(
            "May carry a dependence: over {MAX_MEMORY_OPS} ops touch memory, too many to compare"
        ));
    }
    let (mut dependences, mut work, mut possible) =
        (Dependences::new(body), Work::new(WORK_PER_HOVER), None);
    for (source, target) in
        ops.iter().flat_map(|&source| ops.iter().map(move |&target| (source, target)))
    {
        match dependences.carried_within(counter.id, source.id, target.id, &mut work) {
            Some(distance) if distance.is_certain => {
                return Some(describe(source, target, distance));
            }
            Some(distance) => {
                _ = possible.get_or_insert_with(|| describe(source, target, distance))
            }
            None => {}
        }
    }
    possible
}

fn describe(source: OpRef<'_>, target: OpRef<'_>, distance: Distance) -> String {
    let body = source.body;
    let (Some(first), Some(second)) = (Access::of(source), Access::of(target)) else {
        let other = if Access::of(source).is_some() { target } else { source };
        return format!(
            "May carry a dependence: the memory that '{}' touches is not known exactly",
            other.name()
        );
    };
    if first.memref != second.memref && !distance.is_certain {
        let (first, second) = (name(body, first.memref), name(body, second.memref));
        return format!("May carry a dependence: {first} and {second} may share memory");
    }
    let access = |access: Access<'_>| {
        let all = access.indices();
        let subscripts =
            all.map.results.iter().map(|expr| text(body, &all.with_results([expr.clone()]), ""));
        let kind = if access.is_write { "store to" } else { "load of" };
        format!("the {kind} {}[{}]", name(body, access.memref), ir::joined(subscripts))
    };
    let span = match (distance.least, distance.greatest) {
        (least, Some(greatest)) if least == greatest => least.to_string(),
        (least, Some(greatest)) => format!("{least} to {greatest}"),
        (least, None) => format!("{least} or more"),
    };
    let verb = if distance.is_certain { "Carries" } else { "May carry" };
    format!("{verb} a dependence from {} to {}, at distance {span}", access(first), access(second))
}
