//! `reconcile-unrealized-casts`: erases casts that undo each other or are unused.

use super::CAST;
use ir::pass::{PassContext, PassInfo, PassResult};
use ir::rewrite::Values;
use ir::{FxHashSet, OpId, OpRef, Rewriter};

/// How many casts in a row are searched for a value of the wanted type.
const LONGEST_CHAIN: usize = 256;

pub(crate) fn info() -> PassInfo {
    let summary = "Erases conversion casts that undo each other or are unused";
    PassInfo::new("reconcile-unrealized-casts", summary, run)
}

fn run(cx: &mut PassContext<'_>) -> PassResult {
    let mut casts = Vec::new();
    cx.rw.walk(cx.root, &mut |op| casts.extend(op.is(CAST).then_some(op.id)));
    cx.charge(casts.len())?;
    reconcile(&mut cx.rw, &casts);
    Ok(())
}

/// Bypasses each of `casts` that leads back to types it came from, and erases those left unused.
pub(super) fn reconcile(rw: &mut Rewriter<'_>, casts: &[OpId]) {
    for &cast in casts.iter().rev() {
        for (old, new) in rw.results_of(cast).into_iter().zip(source(rw.op(cast))) {
            rw.replace_all_uses(old, new);
        }
    }
    let mut doomed: FxHashSet<OpId> = casts.iter().copied().collect();
    let is_needed = |&cast: &OpId| {
        let mut users = rw.op(cast).results().iter().flat_map(|&result| rw.users(result));
        users.any(|user| !doomed.contains(&user))
    };
    let mut needed: Vec<OpId> = casts.iter().copied().filter(is_needed).collect();
    while let Some(cast) = needed.pop() {
        if doomed.remove(&cast) {
            let inputs = rw.op(cast).operands().iter();
            needed.extend(inputs.filter_map(|&input| Some(rw.defining_op(input)?.id)));
        }
    }
    let doomed = || casts.iter().copied().filter(|cast| doomed.contains(cast));
    doomed().for_each(|cast| rw.drop_references(cast));
    doomed().for_each(|cast| rw.erase_op(cast));
}

/// The nearest inputs, up the chain of casts, that have the types of the results; or none.
fn source(cast: OpRef<'_>) -> Values {
    let (body, wanted) = (cast.body, cast.result_types());
    let chain = std::iter::successors(Some(cast), |link| {
        let feeder = body.defined_by(*link.operands().first()?, CAST)?;
        (feeder.results() == link.operands()).then_some(feeder)
    });
    let mut inputs = chain.take(LONGEST_CHAIN).map(OpRef::operands);
    let found = inputs.find(|inputs| inputs.iter().map(|&input| body.ty(input)).eq(&wanted));
    let found = found.filter(|inputs| inputs.iter().all(|input| !cast.results().contains(input)));
    found.unwrap_or_default().into()
}
