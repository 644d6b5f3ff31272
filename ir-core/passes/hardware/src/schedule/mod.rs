//! `convert-affine-to-loopschedule`: innermost affine loops become pipelines.
//!
//! Dependences are found on the affine ops. These are then lowered, and what was found is carried over to
//! the loops and accesses that stand in the same order in the result.

mod branches;
mod build;
mod problem;

pub(crate) use problem::Problem;

use crate::operators::{self, Operator};
use dialects_hardware::region_ops;
use dialects_scalar::affine::For;
use ir::pass::{Failure, PassContext, PassInfo, PassOption, PassResult, Pipeline, Step};
use ir::{Body, Budget, Diagnostic, FxHashMap, OpId, OpRef, Severity, Spent, ValueId};
use passes_affine::{Dependences, trip_count};

pub(crate) const NAME: &str = "convert-affine-to-loopschedule";

/// In a loop with more accesses, those to one memory stay in order, since comparing all pairs is quadratic.
const COMPARED_ACCESSES: usize = 64;

pub(crate) fn info() -> PassInfo {
    PassInfo::new(
        NAME,
        "Schedules innermost affine loops as pipelines, and lowers all other affine ops.",
        run,
    )
    .aliases(&["convert-affine-to-staticlogic"])
    .on("func.func")
    .option(PassOption::flag(
        "explain",
        false,
        "Adds a remark on each loop that says what limits its interval.",
    ))
}

/// What is known of an affine loop only before it is lowered. Ops are positions in [`landmarks`].
struct Candidate {
    position: usize,
    trip_count: Option<u64>,
    /// An earlier access, a later one, and the iterations between them; unknown for a large loop.
    dependences: Option<Vec<(usize, usize, u64)>>,
}

fn is_loop(op: OpRef<'_>) -> bool {
    matches!(op.name(), "affine.for" | "scf.for")
}

fn is_access(op: OpRef<'_>) -> bool {
    matches!(op.name(), "affine.load" | "affine.store" | "memref.load" | "memref.store")
}

/// The loops and accesses, in the order of the text.
fn landmarks(body: &Body, root: OpId) -> Vec<OpId> {
    body.pre_order(root)
        .into_iter()
        .filter(|&op| is_loop(body.op(op)) || is_access(body.op(op)))
        .collect()
}

fn candidates(body: &Body, ops: &[OpId], budget: &mut Budget) -> Result<Vec<Candidate>, Spent> {
    let mut analysis = Dependences::new(body).with_distinct_arguments();
    let mut found = Vec::new();
    for (position, &id) in ops.iter().enumerate() {
        let Some(counter) = For::of(body.op(id)) else { continue };
        let is_inside = |at: &usize| ops.get(*at).is_some_and(|&op| body.contains(id, op));
        let inside: Vec<usize> = (position + 1..)
            .take_while(|at| is_inside(at) && is_access(body.op(ops[*at])))
            .collect();
        if is_inside(&(position + 1 + inside.len())) || counter.step() == 0 {
            continue;
        }
        let mut dependences = (inside.len() <= COMPARED_ACCESSES).then(Vec::new);
        if let Some(dependences) = &mut dependences {
            for (&from, &to) in
                inside.iter().flat_map(|from| inside.iter().map(move |to| (from, to)))
            {
                budget.charge(10)?;
                if from < to && analysis.in_same_iteration(id, ops[from], ops[to]) {
                    dependences.push((from, to, 0));
                } else if from != to
                    && let Some(distance) = analysis.carried(id, ops[from], ops[to])
                {
                    dependences.push((from, to, distance.least.max(1)));
                }
            }
        }
        found.push(Candidate { position, trip_count: trip_count(counter), dependences });
    }
    Ok(found)
}

fn run(cx: &mut PassContext<'_>) -> PassResult {
    let root = cx.root;
    crate::fold(cx, root)?;
    let before = landmarks(&cx.rw, root);
    let candidates = candidates(&cx.rw, &before, &mut cx.budget)?;
    let lowering = cx.registry.pass("lower-affine");
    let lowering = lowering
        .ok_or_else(|| Failure::precondition(cx.rw.op(root), "lower-affine is available"))?;
    cx.run_nested(&Pipeline { steps: vec![Step::new(lowering)] }, root)?;
    let after = landmarks(&cx.rw, root);
    cx.require(
        root,
        before.len() == after.len(),
        "each affine loop and access is lowered to one op",
    )?;
    crate::fold(cx, root)?;
    for candidate in &candidates {
        if cx.rw.is_live(after[candidate.position]) {
            pipeline(cx, candidate, &after)?;
        }
    }
    Ok(())
}

fn pipeline(cx: &mut PassContext<'_>, candidate: &Candidate, landmarks: &[OpId]) -> PassResult {
    let id = landmarks[candidate.position];
    let span = cx.rw.op(id).span();
    let is_obstacle = |op: OpRef<'_>| {
        let is_branch = op.is("scf.if")
            && op.result_types().iter().all(|ty| operators::bit_width(ty).is_some());
        op.id != id && !is_branch && !op.is("scf.yield") && operators::kind(op).is_none()
    };
    if let Some(obstacle) = cx.rw.find_op(id, is_obstacle) {
        let message = format!(
            "this loop stays sequential: '{}' takes no fixed number of cycles",
            obstacle.name()
        );
        cx.report(Diagnostic::new(Severity::Remark, span, message));
        return Ok(());
    }
    branches::flatten(&mut cx.rw, id);

    let counted = cx.rw.op(id);
    let operators: Vec<Operator<'_>> = region_ops(counted, 0).filter_map(Operator::of).collect();
    let yielded = counted.region_terminator(0).map_or(&[][..], OpRef::operands);
    let carried: Vec<_> =
        counted.region_arguments(0)[1..].iter().copied().zip(yielded.iter().copied()).collect();
    let mut problem = Problem::new(counted.body, operators.clone(), &carried, |value| value);
    match &candidate.dependences {
        Some(dependences) => {
            let nodes: FxHashMap<OpId, usize> =
                operators.iter().enumerate().map(|(at, it)| (it.op.id, at)).collect();
            for &(from, to, distance) in dependences {
                if let Some((&from, &to)) =
                    nodes.get(&landmarks[from]).zip(nodes.get(&landmarks[to]))
                {
                    problem.order(from, to, distance);
                }
            }
        }
        None => keep_accesses_in_order(&mut problem, &operators),
    }
    let schedule = problem.solve(&mut cx.budget)?;
    if cx.options.flag("explain") {
        let (interval, latency) = (schedule.interval, schedule.latency);
        let message = format!("initiation interval {interval}, latency {latency}");
        let remark = Diagnostic::new(Severity::Remark, span, message);
        cx.report(schedule.limits.iter().fold(remark, |remark, limit| remark.help(limit)));
    }
    build::replace_loop(cx, id, &schedule, candidate.trip_count)
}

fn keep_accesses_in_order(problem: &mut Problem<'_>, operators: &[Operator<'_>]) {
    let mut ends: FxHashMap<ValueId, (usize, usize)> = FxHashMap::default();
    for (at, memory) in operators.iter().enumerate().filter_map(|(at, it)| Some((at, it.memory()?)))
    {
        let (_, last) = ends.entry(memory).or_insert((at, at));
        if *last != at {
            problem.order(std::mem::replace(last, at), at, 0);
        }
    }
    let mut ends: Vec<(usize, usize)> = ends.into_values().collect();
    ends.sort_unstable();
    ends.into_iter().for_each(|(first, last)| problem.order(last, first, 1));
}
