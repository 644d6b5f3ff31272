//! Canonicalization of the ops that make, copy and measure buffers.

use super::mixed;
use super::shape::{read_size, replace_with_cast, sizes};
use ir::effects::EffectKind;
use ir::spec::Hooks;
use ir::{OpId, OpRef, Rewriter, Trait};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("Allocation").pattern(constant_sizes).pattern(unread_buffer);
    hooks.op("realloc").pattern(unread_buffer);
    hooks.op("alloca_scope").pattern(inline_scope).pattern(hoist_from_scope);
    hooks.op("copy").pattern(idle_copy);
    hooks.op("dim").pattern(dim_of_reshape);
}

/// `alloc(%c4) : memref<?xf32>` becomes a cast of `alloc() : memref<4xf32>`.
fn constant_sizes(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let Some(sizes) = mixed::sharper_sizes(view, "dynamicSizes") else { return false };
    let ty = view.result_type(0).with_shape(mixed::entries(&sizes));
    let (spec, symbols, alignment) =
        (view.spec, view.group("symbolOperands").to_vec(), view.attr("alignment").cloned());
    let new = rw
        .create_spec(spec)
        .group(mixed::values(&sizes))
        .group(symbols)
        .optional_attr("alignment", alignment);
    let new = new.result(ty).value();
    replace_with_cast(rw, op, new)
}

/// Erases a buffer that is only stored into and released.
fn unread_buffer(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let buffer = rw.op(op).result(0);
    let is_harmless = |user: OpRef<'_>| {
        user.is("memref.dealloc") || (user.is("memref.store") && user.operand(0) != buffer)
    };
    if !rw.users(buffer).all(|user| is_harmless(rw.op(user))) {
        return false;
    }
    for user in rw.users(buffer).collect::<Vec<_>>() {
        rw.erase_op(user);
    }
    rw.erase_op(op);
    true
}

/// Whether `op`, or an op in it that is in no scope of its own, may reserve stack memory.
fn may_use_stack(op: OpRef<'_>) -> bool {
    let allocates = op.own_effects().is_none_or(|effects| {
        let is_heap =
            matches!(op.name(), "memref.alloc" | "memref.realloc" | "bufferization.clone");
        !is_heap && effects.iter().any(|effect| effect.kind == EffectKind::Allocate)
    });
    allocates || (!op.has(Trait::AllocationScope) && holds_stack_use(op))
}

fn holds_stack_use(op: OpRef<'_>) -> bool {
    op.body.children(op.id).any(|inner| may_use_stack(op.body.op(inner)))
}

/// Whether only a terminator follows `op` in its whole region.
fn ends_region(op: OpRef<'_>) -> bool {
    op.body.next_op(op.id).is_some_and(|next| op.body.op(next).has(Trait::Terminator))
        && op.parent_region().is_some_and(|region| op.body.only_block(region).is_some())
}

/// Dissolves a scope that holds no stack memory, or that ends together with the one around it.
fn inline_scope(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let ends_with_outer =
        view.parent().is_some_and(|outer| outer.has(Trait::AllocationScope)) && ends_region(view);
    let Some(block) = view.entry_block(0).filter(|_| ends_with_outer || !holds_stack_use(view))
    else {
        return false;
    };
    rw.replace_with_block(op, block, &[]);
    true
}

/// Whether no two buffers from one `alloca` directly inside `op` can be alive at once.
fn runs_can_share_buffers(op: OpRef<'_>) -> bool {
    let runs_once = matches!(
        op.name(),
        "memref.alloca_scope" | "scf.if" | "affine.if" | "scf.index_switch" | "scf.execute_region"
    );
    let frees_each_time = matches!(op.name(), "scf.for" | "affine.for");
    (runs_once || frees_each_time)
        && op.regions().iter().all(|&region| op.body.blocks(region).nth(1).is_none())
}

/// Moves `alloca`s out to the next scope, where nothing runs between the ends of the two.
fn hoist_from_scope(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let mut outermost = rw.op(op);
    loop {
        let Some(parent) = outermost.parent().filter(|_| ends_region(outermost)) else {
            return false;
        };
        if parent.has(Trait::AllocationScope) {
            break;
        } else if parent.might_have(Trait::Isolated) {
            return false;
        }
        outermost = parent;
    }
    let anchor = outermost.id;
    if anchor == op {
        return false;
    }
    let mut movable = Vec::new();
    rw.walk_while(op, &mut |inner| {
        let is_fixed = || inner.operands().iter().all(|&size| !rw.is_defined_inside(size, anchor));
        if inner.is("memref.alloca") && is_fixed() {
            movable.push(inner.id);
        }
        runs_can_share_buffers(inner)
    });
    movable.iter().for_each(|&alloca| rw.move_before(alloca, anchor));
    !movable.is_empty()
}

/// Erases a copy onto itself, or of no elements.
fn idle_copy(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.op(op);
    let is_idle = view.operand(0) == view.operand(1)
        || (0..2).any(|index| sizes(view.operand_type(index)).contains(&0));
    if is_idle {
        rw.erase_op(op);
    }
    is_idle
}

/// Reads a size of a `memref.reshape` from its shape buffer, before anything can change that.
fn dim_of_reshape(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let (view, index) = (rw.op(op), rw.op(op).operand(1));
    let Some(reshape) = rw.defined_by(view.operand(0), "memref.reshape") else { return false };
    let is_available = if rw.defining_block(index) == reshape.block() {
        rw.defining_op(index).is_none_or(|maker| rw.is_before(maker.id, reshape.id))
    } else {
        let is_outer = |outer: OpRef<'_>| outer.parent_region() == rw.defining_region(index);
        view.block() == reshape.block() || reshape.ancestors().any(is_outer)
    };
    // The load runs whenever the reshape does, so a branch must not be what keeps it in bounds.
    let length = sizes(reshape.operand_type(1))[0];
    let is_safe = view.block() == reshape.block()
        || rw.constant_int(index).is_some_and(|index| (0..length).contains(&index));
    if !is_available || !is_safe {
        return false;
    }
    let (shape, reshape) = (reshape.operand(1), reshape.id);
    rw.after(reshape);
    let size = read_size(rw, shape, index);
    rw.replace_op(op, &[size]);
    true
}
