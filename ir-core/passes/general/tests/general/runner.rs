//! What the runner makes of passes that go wrong.

use crate::{read, registry};
use ir::pass::{
    FailureKind, Outcome, PassContext, PassFailure, PassInfo, PassResult, Pipeline, RunOptions,
};
use ir::rewrite::{Greedy, Patterns};
use ir::{OpId, Registry};

const TEXT: &str = "func.func @fine() {
  return
}
func.func @square(%x: i32) -> i32 {
  %product = arith.muli %x, %x : i32
  return %product : i32
}";

fn product(cx: &PassContext<'_>) -> OpId {
    cx.body().find_op(cx.root, |op| op.is("arith.muli")).unwrap().id
}

fn with_pass(run: fn(&mut PassContext<'_>) -> PassResult) -> (Registry, Pipeline) {
    let mut registry = registry();
    registry.add_pass(PassInfo::new("faulty", "Goes wrong", run));
    let pipeline = Pipeline::parse("faulty,cse", &registry).unwrap();
    (registry, pipeline)
}

/// Checks what all failures share: no later pass runs, and a note shows the IR of the function.
fn failure(run: fn(&mut PassContext<'_>) -> PassResult) -> (FailureKind, String) {
    let (registry, pipeline) = with_pass(run);
    let options = RunOptions { steps: Some(1000), ..RunOptions::new(&registry) };
    let report =
        pipeline.run_observed(&mut read(TEXT, &registry), &options, &mut |_| unreachable!());
    let Outcome::Failed(PassFailure { pass, kind, diagnostic }) = report.outcome else {
        panic!("{:?}", report.outcome)
    };
    assert_eq!((pass, &TEXT[diagnostic.span.range()]), ("faulty", "arith.muli"));
    let snapshot = &diagnostic.notes.last().unwrap().message;
    assert!(snapshot.contains("%product = ") && !snapshot.contains("fine"), "{snapshot}");
    (kind, diagnostic.message)
}

#[test]
fn a_precondition_is_worded_as_an_assertion() {
    let (kind, message) = failure(|cx| cx.require(product(cx), false, "the operands differ"));
    assert_eq!(kind, FailureKind::Refused);
    assert_eq!(
        message,
        "pass 'faulty' failed on @square: `the operands differ` does not hold for 'arith.muli'"
    );
}

#[test]
fn an_error_keeps_its_message() {
    let returned = failure(|cx| Err(cx.rw.op(product(cx)).error("is unwelcome").into()));
    let reported = failure(|cx| {
        cx.report(cx.rw.op(product(cx)).error("is unwelcome"));
        Ok(())
    });
    assert_eq!(returned, (FailureKind::Refused, "'arith.muli' op is unwelcome".into()));
    assert_eq!(reported, returned);
}

#[test]
fn invalid_output_is_blamed_on_the_pass() {
    let (kind, message) = failure(|cx| {
        let op = product(cx);
        cx.rw.set_operand(op, 0, cx.rw.op(op).result(0));
        Ok(())
    });
    assert_eq!(kind, FailureKind::InvalidOutput);
    assert_eq!(
        message,
        "pass 'faulty' left invalid IR in @square: operand #0 does not dominate this use"
    );
}

#[test]
fn a_panic_is_caught() {
    let (kind, message) = failure(|cx| {
        cx.rw.at(product(cx));
        panic!("on purpose")
    });
    assert_eq!(kind, FailureKind::Panic);
    assert!(
        message.starts_with("internal error: pass 'faulty' panicked on @square: on purpose"),
        "{message}"
    );
}

#[test]
fn a_panic_in_a_nested_pipeline_names_its_op_too() {
    let (kind, _) = failure(|cx| {
        let mut inner = Registry::new();
        inner.add_pass(PassInfo::new("inner", "Panics", |cx| {
            cx.rw.at(product(cx));
            panic!("on purpose")
        }));
        cx.run_nested(&Pipeline::parse("inner", &inner).unwrap(), cx.root)
    });
    assert_eq!(kind, FailureKind::Panic);
}

#[test]
fn an_endless_pass_runs_out_of_budget() {
    let (kind, message) = failure(|cx| {
        cx.rw.at(product(cx));
        loop {
            cx.charge(1)?;
        }
    });
    assert_eq!(kind, FailureKind::Budget);
    assert_eq!(
        message,
        "pass 'faulty' ran out of budget on @square: it reached the limit of 1000 steps"
    );
}

#[test]
fn a_pattern_that_always_applies_ends() {
    let (registry, pipeline) = with_pass(|cx| {
        let restless = Patterns::Listed(&[("arith.muli", |rw, op| {
            rw.touch(op);
            true
        })]);
        cx.rewrite(&Greedy::new(restless)).map(drop)
    });
    let mut stages = Vec::new();
    let mut observe =
        |stage: ir::pass::Stage<'_>| stages.push((stage.step.pass.name, stage.changed));
    pipeline.run_observed(&mut read(TEXT, &registry), &RunOptions::new(&registry), &mut observe);
    assert_eq!(stages, [("faulty", true), ("cse", false)]);
}

#[test]
fn a_cancelled_run_reports_nothing() {
    let (registry, pipeline) = with_pass(|_| unreachable!());
    let options = RunOptions::new(&registry);
    options.cancel.cancel();
    assert!(matches!(
        pipeline.run(&mut read(TEXT, &registry), &options).outcome,
        Outcome::Cancelled
    ));
}

#[test]
fn unknown_syntax_is_declined() {
    let (registry, pipeline) = with_pass(|_| unreachable!());
    let mut body = read("func.func @f(%x: i32) {\n  toy.print %x : i32\n  return\n}", &registry);
    let outcome = pipeline.run(&mut body, &RunOptions::new(&registry)).outcome;
    assert!(
        matches!(&outcome, Outcome::Declined(why) if why.message.contains("'toy.print'")),
        "{outcome:?}"
    );
}
