//! Builders of `scf` ops. Their blocks come empty: the caller adds the terminators.

use ir::{OpId, Rewriter, Type, ValueId};

/// `scf.for`. The arguments of its block are the induction variable and one for each of `inits`.
pub fn for_loop(
    rw: &mut Rewriter<'_>,
    [lower, upper, step]: [ValueId; 3],
    inits: &[ValueId],
) -> OpId {
    let mut types = rw.types(inits);
    types.insert(0, rw.ty(lower).clone());
    let loop_op = rw.create("scf.for").operands([lower, upper, step]).group(inits);
    loop_op.results(&types[1..]).block_region(&types).build()
}

/// `scf.parallel`, given the lower bounds, upper bounds and steps.
pub fn parallel(
    rw: &mut Rewriter<'_>,
    [lower, upper, steps]: [&[ValueId]; 3],
    inits: &[ValueId],
) -> OpId {
    let (types, indices) = (rw.types(inits), vec![Type::index(); steps.len()]);
    let loop_op = rw.create("scf.parallel").group(lower).group(upper).group(steps).group(inits);
    loop_op.results(types).block_region(&indices).build()
}

/// `scf.if`. Without `has_else`, its second region has no block.
pub fn if_op(rw: &mut Rewriter<'_>, condition: ValueId, types: &[Type], has_else: bool) -> OpId {
    let op = rw.create("scf.if").operand(condition).results(types).block_region(&[]);
    if has_else { op.block_region(&[]) } else { op.empty_region() }.build()
}

pub fn yield_op(rw: &mut Rewriter<'_>, values: &[ValueId]) -> OpId {
    rw.create("scf.yield").group(values).build()
}
