//! Verifiers of the ops that sum products, some of which take indexing maps of the user's choice.

use super::named::Named;
use super::structure::{Structure, inputs_and_outputs};
use ir::affine::AffineMap;
use ir::spec::Hooks;
use ir::{Checked, OpRef, Trait, ValueId, require};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("matmul").verify(matmul);
    hooks.op("batch_matmul").verify(batched);
    hooks.op("batch_reduce_matmul").verify(batched);
    hooks.op("contract").verify(contract);
}

/// The maps that `op` has, and those that it has by default.
fn given_and_usual(op: OpRef<'_>) -> (Vec<AffineMap>, Vec<AffineMap>) {
    (
        Structure::of(op).maps,
        op.interface::<Named>().map(|named| named.maps(op.attrs())).unwrap_or_default(),
    )
}

fn is_subset(given: &AffineMap, usual: &AffineMap) -> bool {
    given.results.iter().all(|subscript| usual.results.contains(subscript))
}

/// Whether the subscripts depend on these loops, one each.
fn follows(map: &AffineMap, dims: &[u32]) -> bool {
    map.results.len() == dims.len()
        && map.results.iter().zip(dims).all(|(subscript, &dim)| subscript.uses_dim(dim))
}

fn matmul(op: OpRef<'_>) -> Checked {
    let (given, usual) = given_and_usual(op);
    for (given, usual) in given.iter().zip(&usual).take(2) {
        require!(op, is_subset(given, usual), "Unexpected dim expression in map result.");
        require!(
            op,
            given.results.len() >= 2 || follows(given, &[2]),
            "Invalid broadcast requested, should be (d2)."
        );
    }
    Ok(())
}

fn batched(op: OpRef<'_>) -> Checked {
    const BATCH: u32 = 0;
    const M: u32 = 1;
    const N: u32 = 2;
    const K: u32 = 3;
    let (given, usual) = given_and_usual(op);
    require!(op, given.len() == 3, "Indexing_map attribute must have 3 affine maps.");
    for ((given, usual), matrix) in given.iter().zip(&usual).zip([[M, K], [K, N]]) {
        require!(
            op,
            is_subset(given, usual),
            "Unexpected result dim expression (outside the set of default result dims)."
        );
        require!(op, given.results.len() <= 3, "no. of result dim expressions exceeds 3.");
        if given.results.len() < 3 {
            let is_valid =
                follows(given, &[K]) || follows(given, &[BATCH, K]) || follows(given, &matrix);
            require!(op, is_valid, "Invalid broadcast requested.");
        } else {
            require!(op, given.results[0].uses_dim(BATCH), "Invalid batch dimension expression.");
        }
    }
    let (output, dims) = (&given[2], usual[2].dim_positions().unwrap_or_default());
    let found = output.results.len();
    require!(op, found == dims.len(), "expects {} dims, but got ({found}).", dims.len());
    require!(op, follows(output, &dims), "Invalid output map result dimension.");
    Ok(())
}

fn contract(op: OpRef<'_>) -> Checked {
    let maps = Structure::of(op).maps;
    let fail = |message: &str| Err(op.plain_error(message));
    let loops = maps.first().map_or(0, |map| map.dims);
    for (map, ty) in maps.iter().zip(op.operand_types()).take(3) {
        if !map.is_projected_permutation(false) {
            return fail("provided affine_map is not a projected permutation");
        } else if ty.is_shaped() && ty.rank() != Some(map.results.len()) {
            return fail("ranks of shaped operand and results of corresponding affine_map differ");
        } else if !ty.is_shaped() && !map.results.is_empty() {
            return fail("affine_map specifies shaped access while operand has non-shaped type");
        } else if map.dims != loops {
            return fail("iteration spaces of provided affine_maps differ");
        }
    }
    let used = Vec::from_iter(maps.iter().take(3).map(AffineMap::used_inputs));
    let mut contracts = false;
    for dim in 0..loops as usize {
        let in_inputs = used.iter().take(2).filter(|used| used[dim]).count();
        match (in_inputs, used.get(2).is_some_and(|output| output[dim])) {
            (0, false) => {
                return fail(&format!(
                    "iteration space dim at index {dim} not used to access any operand"
                ));
            }
            (1, false) => {
                return fail(&format!(
                    "iteration space dim at index {dim} is neither a contracting dim nor of parallel iteration type"
                ));
            }
            (_, in_output) => contracts |= !in_output,
        }
    }
    if contracts { Ok(()) } else { fail("'indexing_maps' do not specify a contracting dimension") }
}

/// Checks what all contractions have in common, once the op is known to be a sound structured op.
pub(super) fn body(op: OpRef<'_>, structure: &Structure) -> Checked {
    Err(op.plain_error(if !matches!(inputs_and_outputs(op), ([_, _], [_])) {
        "expected op with 2 inputs and 1 output"
    } else if !structure.reductions.contains(&true) {
        "expected at least 1 reduction"
    } else if !structure.maps.iter().all(|map| map.is_projected_permutation(false)) {
        "expected indexing maps to be projected permutations"
    } else if adds_product(op) != Some(true)
        && !op.body.children(op.id).any(|it| op.body.op(it).has(Trait::Unknown))
    {
        "expected add/mul op in the body"
    } else {
        return Ok(());
    }))
}

/// Whether the body is `out + a * b`, give or take conversions.
fn adds_product(op: OpRef<'_>) -> Option<bool> {
    const PAIRS: [[&str; 2]; 4] = [
        ["arith.mulf", "arith.addf"],
        ["arith.muli", "arith.addi"],
        ["complex.mul", "complex.add"],
        ["arith.andi", "arith.ori"],
    ];
    // Each step goes to an earlier op, unless the body is also wrong in its dominance.
    let steps = op.body.children(op.id).count();
    let source = |value: ValueId| {
        let operand_of = |&value: &ValueId| {
            let step = op
                .body
                .defining_op(value)
                .filter(|it| it.operands().len() == 1 && it.is_effect_free());
            step.map(|step| step.operand(0))
        };
        std::iter::successors(Some(value), operand_of).take(steps + 1).last().unwrap_or(value)
    };
    let binary = |value: ValueId| {
        let made = op.body.defining_op(source(value))?;
        let &[lhs, rhs] = made.operands() else { return None };
        Some((made.name(), source(lhs), source(rhs)))
    };
    let &[a, b, out] = op.region_arguments(0) else { return None };
    let (sum, lhs, rhs) = binary(*op.region_terminator(0)?.operands().first()?)?;
    let (product, x, y) = binary(if lhs == out { rhs } else { (rhs == out).then_some(lhs)? })?;
    Some(PAIRS.contains(&[product, sum]) && ([x, y] == [a, b] || [x, y] == [b, a]))
}
