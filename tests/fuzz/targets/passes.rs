//! Valid IR through the passes of its `RUN:` line, and then through a few others.
#![no_main]

use fuzz::REGISTRY;
use ir::pass::{FailureKind, Outcome, Pipeline, RunOptions, Step};

const OTHER_PASSES: usize = 4;
/// Far below the product's budget, so that a run stays short.
const STEPS: u64 = 20_000;

fuzz::target!(|text| {
    let parsed = ir::parse::parse(text, &REGISTRY, &Default::default());
    if parsed.has_errors() || !fuzz::is_valid(&parsed.body) {
        return;
    }
    let mut steps = fuzz::plan(text).native_pipeline().map_or(Vec::new(), |named| named.steps);
    let passes: Vec<_> = REGISTRY.passes().collect();
    let mut rng = fastrand::Rng::with_seed(text.bytes().map(u64::from).sum());
    steps.extend((0..OTHER_PASSES).map(|_| Step::new(passes[rng.usize(..passes.len())])));
    steps.extend(REGISTRY.pass("canonicalize").map(Step::new));

    let options = RunOptions { steps: Some(STEPS), verifies: true, ..RunOptions::new(&REGISTRY) };
    let mut body = parsed.body;
    for step in steps {
        let mut changed = body.clone();
        match (Pipeline { steps: vec![step] }).run(&mut changed, &options).outcome {
            Outcome::Done => body = changed,
            Outcome::Failed(failure) if failure.kind == FailureKind::InvalidOutput => {
                panic!("{}\n{:#?}", failure.diagnostic.message, failure.diagnostic.notes)
            }
            Outcome::Failed(_) => {}
            Outcome::Declined(_) | Outcome::Cancelled => return,
        }
    }
    fuzz::assert_readable(&body);
});
