//! The `scf` dialect: loops and conditionals that hold their bodies in regions.

mod bounds;
mod build;
mod eval;
mod flow;
mod forall_patterns;
mod if_patterns;
mod parse;
mod patterns;
mod print;
mod verify;
mod while_patterns;

pub use bounds::{dimensions, for_trip_count};
pub use build::{for_loop, if_op, parallel, yield_op};
pub use if_patterns::swap_negated_branches;
pub use patterns::{flatten_execute_region, inline_reductions};

use ir::interfaces::{LoopLike, RegionBranch, simplify_forwarded_values, verify_region_branch};
use ir::rewrite::{AlwaysApplied, Values};
use ir::{BlockId, Body, Def, Dialect, Hooks, OpId, OpRef, ValueId};

pub static DIALECT: Dialect = Dialect::new("scf", &[include_str!("ops.decl")], &[], bind);

fn bind(hooks: &mut Hooks) {
    eval::bind(hooks);
    bind_loops(hooks);
    hooks
        .op("execute_region")
        .parse(parse::execute_region)
        .print(print::execute_region)
        .verify(verify::execute_region)
        .verify_regions(verify_region_branch)
        .interface(RegionBranch { edges: flow::execute_region })
        .pattern(patterns::inline_execute_region)
        .pattern(simplify_forwarded_values);
    hooks
        .op("if")
        .parse(parse::if_op)
        .print(print::if_op)
        .verify(verify::if_op)
        .verify_regions(verify_region_branch)
        .interface(RegionBranch { edges: flow::if_op })
        .interface(AlwaysApplied(swap_negated_branches))
        .pattern(if_patterns::combine_adjacent)
        .pattern(if_patterns::combine_nested)
        .pattern(if_patterns::propagate_condition)
        .pattern(if_patterns::select_outer_values)
        .pattern(if_patterns::erase_empty_else)
        .pattern(if_patterns::constant_condition)
        .pattern(if_patterns::forward_results)
        .pattern(simplify_forwarded_values);
    hooks
        .op("index_switch")
        .parse(parse::index_switch)
        .print(print::index_switch)
        .verify(verify::index_switch)
        .verify_regions(verify_region_branch)
        .interface(RegionBranch { edges: flow::index_switch })
        .pattern(patterns::constant_selector)
        .pattern(simplify_forwarded_values);
    hooks
        .op("forall.in_parallel")
        .parse(parse::in_parallel)
        .print(print::in_parallel)
        .verify(verify::in_parallel);
    hooks.op("reduce").verify_regions(verify::reduce);
    hooks.op("reduce.return").verify(verify::reduce_return);
}

fn bind_loops(hooks: &mut Hooks) {
    hooks
        .op("for")
        .parse(parse::for_loop)
        .print(print::for_loop)
        .verify(verify::for_loop)
        .verify_regions(verify::for_regions)
        .speculatable(|op| op.body.constant_int(op.operand(2)) == Some(1))
        .interface(RegionBranch { edges: flow::for_loop })
        .interface(LoopLike {
            induction_variables: |op| &op.region_arguments(0)[..1],
            trip_count: for_trip_count,
        })
        .pattern(patterns::trivial_for)
        .pattern(patterns::carry_uncast_tensor)
        .pattern(simplify_forwarded_values);
    hooks
        .op("forall")
        .parse(parse::forall)
        .print(print::forall)
        .verify(verify::forall)
        .verify_regions(verify::forall_regions)
        .interface(LoopLike {
            induction_variables: |op| &op.region_arguments(0)[..op.ints("staticStep").len()],
            trip_count: bounds::total_trip_count,
        })
        .pattern(forall_patterns::measure_outputs)
        .pattern(forall_patterns::share_uncast_tensors)
        .pattern(forall_patterns::constant_bounds)
        .pattern(forall_patterns::unused_outputs)
        .pattern(forall_patterns::trivial_dimensions)
        .pattern(forall_patterns::fix_single_variables);
    hooks
        .op("parallel")
        .parse(parse::parallel)
        .print(print::parallel)
        .fits_syntax(|op| op.body.types(op.group("initVals")) == op.result_types())
        .verify(verify::parallel)
        .interface(LoopLike {
            induction_variables: |op| op.region_arguments(0),
            trip_count: bounds::total_trip_count,
        })
        .pattern(patterns::trivial_dimensions)
        .pattern(patterns::merge_nested_parallel);
    hooks
        .op("while")
        .parse(parse::while_loop)
        .print(print::while_loop)
        .verify(verify::while_loop)
        .verify_regions(verify_region_branch)
        .interface(RegionBranch { edges: flow::while_loop })
        .interface(LoopLike { induction_variables: |_| &[], trip_count: |_| None })
        .pattern(while_patterns::condition_holds)
        .pattern(while_patterns::repeated_comparison)
        .pattern(while_patterns::align_arguments)
        .pattern(while_patterns::sink_if)
        .pattern(simplify_forwarded_values);
}

/// The block of a region that, in verified IR, has one.
pub fn block_of(op: OpRef<'_>, region: usize) -> BlockId {
    op.entry_block(region).expect("the region has a block")
}

pub fn terminator_of(op: OpRef<'_>, region: usize) -> OpId {
    op.region_terminator(region).expect("the region has a terminator").id
}

/// The operands of a region's terminator; none if the region is empty.
fn yielded(op: OpRef<'_>, region: usize) -> Values {
    op.region_terminator(region).map_or(Values::new(), |end| end.operands().into())
}

/// Which result of `op` the value is, if any.
fn result_number(body: &Body, op: OpId, value: ValueId) -> Option<usize> {
    match body.def(value) {
        Def::Result(maker, index) if maker == op => Some(index as usize),
        _ => None,
    }
}
