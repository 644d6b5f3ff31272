//! Which calls can be inlined without changing what the program does.

use super::graph::components;

use dialects_scalar::affine::{Role, role};
use ir::interfaces::LoopLike;
use ir::spec::Trait;
use ir::{Attr, Body, OpId, OpRef, RegionId, limits};
use ir::{FxHashMap, FxHashSet};

/// Remembers which ops lie on a cycle of blocks. Inlining makes and breaks no such cycle around an
/// op that is already there.
#[derive(Default)]
pub(super) struct Sites {
    scanned: FxHashSet<RegionId>,
    on_cycle: FxHashSet<OpId>,
    contents: FxHashMap<OpId, Contents>,
}

/// What a callee holds, found once for all its calls.
#[derive(Clone, Copy)]
struct Contents {
    can_move: bool,
    depth: usize,
    has_affine_ops: bool,
    grows_the_stack: bool,
}

impl Contents {
    fn of(callee: OpRef<'_>) -> Contents {
        let body = callee.body;
        Contents {
            can_move: body.find_op(callee.id, |op| op.id != callee.id && !can_move(op)).is_none(),
            depth: depth(callee),
            has_affine_ops: body.find_op(callee.id, is_affine).is_some(),
            grows_the_stack: grows_the_stack(callee),
        }
    }
}

impl Sites {
    pub(super) fn accepts(&mut self, body: &Body, call: OpId, callee: OpId) -> bool {
        let (call, callee) = (body.op(call), body.op(callee));
        let Some(parent) = call.parent() else { return false };
        let signature = callee.type_attr("function_type").and_then(|ty| ty.as_function());
        let table =
            |op: OpRef<'_>| op.ancestors().find(|it| it.has(Trait::SymbolTable)).map(|it| it.id);
        let contents = *self.contents.entry(callee.id).or_insert_with(|| Contents::of(callee));
        call.is("func.call")
            && callee.is("func.func")
            && [call, callee].iter().all(|op| op.attr("no_inline").is_none())
            && signature == Some((&call.operand_types(), &call.result_types()))
            && table(call) == table(callee)
            && !body.contains(callee.id, call.id)
            && !parent.has(Trait::Unknown)
            && (body.only_block(callee.region(0)).is_some_and(|block| ends_in_return(body, block))
                || call.may_split_block())
            && contents.can_move
            && call.ancestors().count() + contents.depth < limits::NESTING as usize
            && match is_affine(parent) {
                true => fits_in_affine_op(call, callee),
                false => parent.has(Trait::AffineScope) || !contents.has_affine_ops,
            }
            && !(contents.grows_the_stack && self.repeats(call))
    }

    /// Says that something was inlined into `function`.
    pub(super) fn forget(&mut self, function: OpId) {
        self.contents.remove(&function);
    }

    /// Records what is known of a call that inlining brought in.
    pub(super) fn mark(&mut self, call: OpId, may_repeat: bool) {
        self.on_cycle.extend(may_repeat.then_some(call));
    }

    /// Whether the op may run many times in one call of its function.
    pub(super) fn repeats(&mut self, op: OpRef<'_>) -> bool {
        let mut around = std::iter::once(op).chain(op.ancestors());
        around
            .find(|op| self.is_boundary(*op))
            .is_some_and(|op| !op.has(Trait::Function) && !op.is("memref.alloca_scope"))
    }

    fn is_boundary(&mut self, op: OpRef<'_>) -> bool {
        if op.has(Trait::Function) || op.is("memref.alloca_scope") || op.has(Trait::Unknown) {
            return true;
        }
        if let Some(region) = op.parent_region().filter(|&region| self.scanned.insert(region)) {
            let body = op.body;
            let blocks = Vec::from_iter(body.blocks(region));
            let edges: FxHashMap<_, _> =
                blocks.iter().map(|&it| (it, body.block_successors(it).to_vec())).collect();
            let is_cycle =
                |blocks: &Vec<_>| blocks.len() > 1 || edges[&blocks[0]].contains(&blocks[0]);
            let cycles = components(&blocks, &edges).into_iter().filter(is_cycle);
            self.on_cycle.extend(cycles.flatten().flat_map(|block| body.ops(block)));
        }
        self.on_cycle.contains(&op.id) || op.interface::<LoopLike>().is_some()
    }
}

fn ends_in_return(body: &Body, block: ir::BlockId) -> bool {
    body.terminator(block).is_some_and(|end| end.is("func.return"))
}

/// Nothing says that an op of an unknown or imported dialect means the same in another function.
fn can_move(op: OpRef<'_>) -> bool {
    !op.has(Trait::Unknown) && !op.spec.dialect.is_imported() && !op.has(Trait::Function)
}

fn depth(op: OpRef<'_>) -> usize {
    1 + op.body.children(op.id).map(|child| depth(op.body.op(child))).max().unwrap_or(0)
}

/// Stack memory is given back only when a function returns or an `alloca_scope` ends.
fn grows_the_stack(callee: OpRef<'_>) -> bool {
    let mut found = false;
    callee.body.walk_while(callee.id, &mut |op| {
        found |= op.is("memref.alloca") || op.is("llvm.alloca");
        !op.is("memref.alloca_scope")
    });
    found
}

fn is_affine(op: OpRef<'_>) -> bool {
    op.dialect_name() == "affine"
}

/// What counts as a dimension or symbol depends on where an op stands.
fn fits_in_affine_op(call: OpRef<'_>, callee: OpRef<'_>) -> bool {
    let body = call.body;
    body.children(callee.id).map(|op| body.op(op)).all(|op| {
        if body.find_op(op.id, is_affine).is_none() {
            return op.is_effect_free();
        }
        op.regions().is_empty() && affine_operands_fit(op, call, callee)
    })
}

/// Inside an affine loop, a value that was valid only for standing at the top of the callee is not.
fn affine_operands_fit(op: OpRef<'_>, call: OpRef<'_>, callee: OpRef<'_>) -> bool {
    let body = op.body;
    let Some(map) = op.attr("map").and_then(Attr::as_affine_map) else {
        return op.is_effect_free();
    };
    let inputs = &op.operands()[op.operands().len().saturating_sub(map.inputs())..];
    inputs.iter().enumerate().all(|(position, &input)| {
        let passed = callee
            .region_arguments(0)
            .iter()
            .position(|&it| it == input)
            .map(|at| call.operand(at));
        let role = match passed {
            Some(value) => role(body, value),
            None if body.constant(input).is_some() => Role::Symbol,
            None if body.defined_by(input, "affine.apply").is_some() => Role::Dimension,
            None => return false,
        };
        role == Role::Symbol || (role == Role::Dimension && position < map.dims as usize)
    })
}
