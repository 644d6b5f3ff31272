//! Hover on loops: the interval that one gets as a pipeline, and what limits it.

use crate::schedule::{self, Problem};
use crate::stages::Stages;
use ir::advice::AdviceContext;
use ir::pass::{Outcome, Pipeline, RunOptions};
use ir::{Body, Budget, InsertPoint, Mapping, OpRef};

/// The work that one hover may spend on scheduling.
const STEPS: u64 = 1_000_000;

/// Schedules a copy of the function. A loop that cannot be a pipeline gets no advice.
pub(super) fn loop_lines(context: &AdviceContext<'_>, counted: OpRef<'_>) -> Option<Vec<String>> {
    let function = counted.ancestors().find(|op| op.is("func.func"))?;
    let mut body = Body::module();
    let copy = body.import_op(context.body, function.id, &mut Mapping::default());
    body.insert_op(copy, InsertPoint::end(body.op(body.root()).entry_block(0)?));
    let pipeline =
        Pipeline::parse(&format!("{}{{explain=true}}", schedule::NAME), context.registry).ok()?;
    let options = RunOptions {
        steps: Some(STEPS),
        verifies: false,
        cancel: context.cancel.clone(),
        ..RunOptions::new(context.registry)
    };
    let report = pipeline.run(&mut body, &options);
    let remark = report
        .diagnostics
        .iter()
        .find(|it| it.span == counted.span() && it.message.starts_with("initiation"));
    let remark = remark.filter(|_| matches!(report.outcome, Outcome::Done))?;
    let limits = remark.notes.iter().map(|note| format!("Limit: {}", note.message));
    Some(
        [format!("As a hardware pipeline: {}", remark.message)].into_iter().chain(limits).collect(),
    )
}

/// Subscripts are no longer affine here, so dependences through memory are not seen.
pub(super) fn pipeline_lines(context: &AdviceContext<'_>, pipeline: OpRef<'_>) -> Vec<String> {
    let interval = pipeline.int("II").unwrap_or_default();
    let mut lines = vec![format!("Pipeline with initiation interval {interval}")];
    let Ok(stages) = Stages::of(pipeline) else { return lines };
    let carried: Vec<_> =
        stages.arguments.iter().copied().zip(stages.next.iter().copied()).collect();
    let operators = stages.operators.iter().map(|timed| timed.operator).collect();
    let problem = Problem::new(context.body, operators, &carried, |value| stages.source(value));
    if let Ok(best) = problem.solve(&mut Budget::new(STEPS, context.cancel.clone())) {
        if best.interval != interval {
            lines.push(format!(
                "Its ports and carried values call for an interval of {}",
                best.interval
            ));
        }
        lines.extend(best.limits.iter().map(|limit| format!("Limit: {limit}")));
    }
    lines
}
