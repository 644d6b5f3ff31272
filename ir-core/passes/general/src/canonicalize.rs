//! `canonicalize`

use ir::pass::{PassContext, PassInfo, PassOption, PassResult};
use ir::rewrite::{Greedy, RegionSimplify};

pub(crate) fn info() -> PassInfo {
    PassInfo::new("canonicalize", "Folds constants, simplifies ops and erases dead code", run)
        .option(PassOption::flag("top-down", true, "Visits ops in the order of the text"))
        .option(PassOption::choice(
            "region-simplify",
            &["normal", "disabled", "aggressive"],
            "Erases dead blocks and block arguments; `aggressive` also merges blocks that are alike",
        ))
        .option(PassOption::int("max-iterations", 10, "Sweeps over the IR; -1 for no limit"))
        .option(PassOption::int("max-num-rewrites", -1, "Patterns applied in one sweep; -1 for no limit"))
        .option(PassOption::flag("test-convergence", false, "Fails if another sweep would still change the IR"))
}

fn run(cx: &mut PassContext<'_>) -> PassResult {
    let limit = |name| u64::try_from(cx.options.int(name)).unwrap_or(u64::MAX);
    let greedy = Greedy {
        top_down: cx.options.flag("top-down"),
        regions: match cx.options.text("region-simplify") {
            "disabled" => RegionSimplify::Disabled,
            "aggressive" => RegionSimplify::Aggressive,
            _ => RegionSimplify::Normal,
        },
        max_iterations: limit("max-iterations"),
        max_rewrites: limit("max-num-rewrites"),
        ..Greedy::canonicalize()
    };
    cx.rewrite(&greedy)?;
    if cx.options.flag("test-convergence") {
        let changed =
            cx.rewrite(&Greedy { max_iterations: 1, hoists_constants: false, ..greedy })?;
        cx.require(cx.root, !changed, "rewriting has converged")?;
    }
    Ok(())
}
