//! CIRCT's `calyx` and `loopschedule` dialects, and the parts of `hw` and `comb` that they use.

pub mod calyx;
pub mod hw;
mod loopschedule;

use ir::print::{PrintOptions, print};
use ir::{Dialect, OpRef, Registry, Trait};

static COMB: Dialect = Dialect::new("comb", &[include_str!("comb.decl")], &[], |_| {});

pub fn register(registry: &mut Registry) {
    for dialect in [&calyx::DIALECT, &loopschedule::DIALECT, &hw::DIALECT, &COMB] {
        registry.add_dialect(dialect);
    }
}

/// The first line of the op in generic form, as CIRCT's messages quote it.
fn generic_line(op: OpRef<'_>) -> String {
    let scope = op.ancestors().find(|it| it.has(Trait::Isolated)).unwrap_or(op);
    let options =
        PrintOptions { generic: true, local_scope: true, trace: true, ..Default::default() };
    let printed = print(op.body, scope.id, &options);
    let mark = printed.marks.iter().find(|mark| mark.op == op.id);
    let line = mark.and_then(|mark| printed.text.get(mark.offset..)?.trim_start().lines().next());
    line.unwrap_or(op.name()).to_owned()
}

/// The ops directly inside `op`.
fn children<'a>(op: OpRef<'a>) -> impl Iterator<Item = OpRef<'a>> {
    op.body.children(op.id).map(move |child| op.body.op(child))
}

/// The ops directly inside one region of `op`.
pub fn region_ops<'a>(op: OpRef<'a>, region: usize) -> impl Iterator<Item = OpRef<'a>> {
    let block = op.regions().get(region).and_then(|&region| op.body.entry_block(region));
    block.into_iter().flat_map(move |block| op.body.ops(block)).map(move |it| op.body.op(it))
}
