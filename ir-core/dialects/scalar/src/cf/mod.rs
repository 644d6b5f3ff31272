//! The `cf` dialect: branches between blocks.

mod eval;
mod patterns;
mod switch;
mod switch_patterns;

pub use switch::switch;

use ir::interfaces::{ConditionalBranch, verify_weights};
use ir::{Attr, BlockId, Body, Dialect, Hooks, OpId, OpRef, Rewriter, Use, ValueId};

pub static DIALECT: Dialect = Dialect::new("cf", &[include_str!("ops.decl")], &[], bind);

fn bind(hooks: &mut Hooks) {
    eval::bind(hooks);
    hooks.op("assert").pattern(patterns::erase_true_assert);
    hooks
        .op("br")
        .pattern(|rw, op| rw.join_target(op, |jump| jump.is("cf.br")))
        .pattern(patterns::skip_jumps);
    hooks
        .op("cond_br")
        .verify(verify_weights)
        .interface(ConditionalBranch {
            taken: |_, constants| Some(usize::from(!constants[0].as_ref()?.as_bool()?)),
        })
        .pattern(patterns::constant_condition)
        .pattern(patterns::skip_jumps)
        .pattern(patterns::same_successors)
        .pattern(patterns::repeated_condition)
        .pattern(patterns::propagate_condition)
        .pattern(patterns::unreachable_successor);
    hooks
        .op("switch")
        .parse(switch::parse)
        .print(switch::print)
        .verify(switch::verify)
        .interface(ConditionalBranch {
            taken: |op, constants| {
                Some(switch::successor_for(op, constants[0].as_ref()?.as_int()?))
            },
        })
        .pattern(switch_patterns::only_default)
        .pattern(switch_patterns::cases_like_default)
        .pattern(switch_patterns::constant_flag)
        .pattern(patterns::skip_jumps)
        .pattern(switch_patterns::repeated_flag);
}

/// A block with the values for its arguments.
pub type Target<'a> = (BlockId, &'a [ValueId]);

pub fn branch(rw: &mut Rewriter<'_>, target: BlockId, values: &[ValueId]) -> OpId {
    rw.create("cf.br").group(values).successor(target).build()
}

pub fn conditional_branch(
    rw: &mut Rewriter<'_>,
    condition: ValueId,
    chosen: Target<'_>,
    other: Target<'_>,
) -> OpId {
    let branch = rw.create("cf.cond_br").operand(condition).group(chosen.1).group(other.1);
    branch.successors([chosen.0, other.0]).build()
}

/// The value of a constant `i1`.
pub(crate) fn is_true(body: &Body, value: ValueId) -> Option<bool> {
    body.constant(value).as_ref().and_then(Attr::as_bool)
}

/// The operands of `op` that are `value`.
pub(crate) fn uses_by(op: OpRef<'_>, value: ValueId) -> impl Iterator<Item = Use> {
    let matching = op.operands().iter().enumerate().filter(move |&(_, &operand)| operand == value);
    matching.map(move |(index, _)| Use { op: op.id, index })
}
