//! `linalg-generalize-named-ops`

use dialects_shaped::linalg::{Structure, inputs_and_outputs, is_structured};
use ir::pass::PassInfo;
use ir::rewrite::{Greedy, Patterns};
use ir::{OpId, Rewriter};

pub(crate) fn info() -> PassInfo {
    PassInfo::new(
        "linalg-generalize-named-ops",
        "Spells out named linalg ops as linalg.generic",
        |cx| cx.rewrite(&Greedy::new(Patterns::Custom(&generalize))).map(drop),
    )
}

fn generalize(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    if !is_structured(view) || view.is("linalg.generic") {
        return false;
    }
    let (inputs, outputs) = inputs_and_outputs(view);
    let (inputs, outputs, results) = (inputs.to_vec(), outputs.to_vec(), view.result_types());
    let (attrs, body) = (Structure::of(view).generic_attrs(), view.region(0));
    let body = rw.take_region(body);
    rw.create("linalg.generic")
        .group(inputs)
        .group(outputs)
        .results(results)
        .attrs(attrs)
        .region(body)
        .replace(op);
    true
}
