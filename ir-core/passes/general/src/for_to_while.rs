//! `scf-for-to-while`

use crate::scf_to_cf::in_range;
use dialects_scalar::scf::{block_of, terminator_of};
use ir::pass::PassInfo;
use ir::rewrite::{Greedy, Patterns, Values};
use ir::{OpId, Rewriter};

pub(crate) fn info() -> PassInfo {
    PassInfo::new("scf-for-to-while", "Rewrites each scf.for as an scf.while", |cx| {
        cx.rewrite(&Greedy::new(Patterns::Listed(&[("scf.for", rewrite)]))).map(drop)
    })
}

fn rewrite(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let (source, end, step) = (block_of(view, 0), terminator_of(view, 0), view.operand(2));
    let (inits, attrs) =
        ([&view.operands()[..1], &view.operands()[3..]].concat(), view.attrs().clone());
    let types = rw.types(&inits);
    let new = rw.create("scf.while").group(&inits).results(&types).attrs(attrs);
    let new = new.block_region(&types).block_region(&types).build();
    let (head, body) = (block_of(rw.op(new), 0), block_of(rw.op(new), 1));
    let arguments = Values::from_slice(rw.arguments(head));
    rw.at_end(head);
    let goes_on = in_range(rw, op, arguments[0]);
    rw.create("scf.condition").operand(goes_on).group(arguments).build();
    let arguments = Values::from_slice(rw.arguments(body));
    rw.at_end(body);
    let next = rw.create("arith.addi").operands([arguments[0], step]).result(&types[0]).value();
    rw.merge_blocks(source, body, &arguments);
    rw.set_operands(end, &[&[next], rw.op(end).operands()].concat());
    rw.replace_op(op, &rw.results_of(new)[1..]);
    true
}
