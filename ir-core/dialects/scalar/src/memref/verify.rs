//! Verifiers of the ops that make, read and write buffers.

use super::layout;
use super::shape::{self, sizes};
use ir::interfaces::{Edge, RegionBranch, verify_region_branch};
use ir::spec::Hooks;
use ir::{Attr, Checked, Lookup, OpRef, Symbols, Trait, Type, ValueId, joined, require, smallvec};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("alloc").verify(allocation);
    hooks.op("alloca").verify(stack_allocation);
    hooks.op("realloc").verify(realloc);
    hooks.op("alloca_scope").verify_regions(verify_region_branch).interface(RegionBranch {
        edges: |op, source, _| match source.id == op.id {
            true => smallvec![Edge::to_region(0, 0..0, 0)],
            false => smallvec![Edge::to_results(0..source.operands().len())],
        },
    });
    hooks.op("global").verify(global);
    hooks.op("get_global").verify_symbols(get_global);
    hooks.op("load").verify(load);
    hooks
        .op("store")
        .verify(|op| subscripts(op, "store index operand count not equal to memref rank"));
    hooks.op("prefetch").verify(|op| subscripts(op, "too few indices"));
    hooks.op("atomic_rmw").verify(atomic_rmw);
    hooks.op("generic_atomic_rmw").verify(generic_atomic_rmw);
    hooks.op("atomic_yield").verify(atomic_yield);
    hooks.op("dma_start").verify(dma_start);
    hooks.op("dma_wait").verify(dma_wait);
    hooks.op("dim").speculatable(shape::is_dim_speculatable);
}

fn allocation(op: OpRef<'_>) -> Checked {
    let ty = op.result_type(0);
    shape::verify_dynamic_count(op, ty, op.group("dynamicSizes").len())?;
    let (wanted, found) = (layout::symbol_count(ty), op.group("symbolOperands").len());
    require!(
        op,
        wanted == found,
        "symbol operand count does not equal memref symbol count: expected {wanted}, got {found}"
    );
    Ok(())
}

fn stack_allocation(op: OpRef<'_>) -> Checked {
    let has_scope = op.ancestors().any(|outer| outer.might_have(Trait::AllocationScope));
    require!(op, has_scope, "requires an ancestor op with AutomaticAllocationScope trait");
    allocation(op)
}

fn realloc(op: OpRef<'_>) -> Checked {
    let (source, result) = (op.operand_type(0), op.result_type(0));
    let differ = |what| {
        format!(
            "different {what} specified for source memref type '{source}' and result memref type '{result}'"
        )
    };
    let has_size = op.optional_value("dynamicResultSize").is_some();
    Err(op.plain_error(if !layout::is_identity(source) {
        format!("unsupported layout for source memref type '{source}'")
    } else if !layout::is_identity(result) {
        format!("unsupported layout for result memref type '{result}'")
    } else if source.memory_space() != result.memory_space() {
        differ("memory spaces")
    } else if source.element() != result.element() {
        differ("element types")
    } else if has_size == result.has_static_shape() {
        let fault = if has_size { "unnecessary" } else { "missing" };
        format!("{fault} dimension operand for result type '{result}'")
    } else {
        return Ok(());
    }))
}

fn global(op: OpRef<'_>) -> Checked {
    let Some(ty) = op.type_attr("type") else { return Ok(()) };
    require!(op, ty.has_static_shape(), "type should be static shaped memref, but got '{ty}'");
    let Some(value) =
        op.attr("initial_value").filter(|value| !value.is_unit() && !value.has_opaque())
    else {
        return Ok(());
    };
    let Some(given) = value.ty().filter(|_| value.is_elements()) else {
        return Err(op.error(format!(
            "initial value should be a unit or elements attribute, but got {value}"
        )));
    };
    let (wanted, found) = (ty.element_or_self(), given.element_or_self());
    require!(
        op,
        wanted == found,
        "initial value element expected to be of type '{wanted}', but was of type '{found}'"
    );
    require!(
        op,
        sizes(ty) == sizes(given),
        "initial value shape expected to be {} but was {}",
        joined(sizes(ty)),
        joined(sizes(given))
    );
    Ok(())
}

fn get_global(op: OpRef<'_>, symbols: &Symbols<'_>) -> Checked {
    let name = op.attr("name").and_then(Attr::as_flat_symbol).unwrap_or_default();
    let global = match symbols.lookup_attr(op, "name") {
        Lookup::Found(symbol) if symbol.is("memref.global") => symbol,
        Lookup::Found(_) | Lookup::Missing => {
            return Err(op.error(format!("'{name}' does not reference a valid global memref")));
        }
        _ => return Ok(()),
    };
    match (op.result_type(0), global.type_attr("type")) {
        (found, Some(wanted)) if found != wanted => Err(op
            .error(format!(
                "result type '{found}' does not match type '{wanted}' of the global memref @{name}"
            ))
            .help_at(global.place(), "the global is defined here")),
        _ => Ok(()),
    }
}

fn load(op: OpRef<'_>) -> Checked {
    let (wanted, found) = (sizes(op.operand_type(0)).len(), op.operands().len() - 1);
    require!(
        op,
        wanted == found,
        "incorrect number of indices for load, expected {wanted} but got {found}"
    );
    Ok(())
}

fn subscripts(op: OpRef<'_>, message: &str) -> Checked {
    require!(op, sizes(op.type_of("memref")).len() == op.group("indices").len(), "{message}");
    Ok(())
}

fn atomic_rmw(op: OpRef<'_>) -> Checked {
    subscripts(op, "expects the number of subscripts to be equal to memref rank")?;
    let (kind, ty) = (op.enum_case("kind").unwrap_or_default(), op.operand_type(0));
    if kind.ends_with('f') {
        require!(op, ty.is_float(), "with kind '{kind}' expects a floating-point type");
    } else {
        require!(
            op,
            kind == "assign" || ty.is_integer(),
            "with kind '{kind}' expects an integer type"
        );
    }
    Ok(())
}

fn generic_atomic_rmw(op: OpRef<'_>) -> Checked {
    let &[current] = op.region_arguments(0) else {
        return Err(op.error("expected single number of entry block arguments"));
    };
    require!(
        op,
        op.body.ty(current) == op.result_type(0),
        "expected block argument of the same type result type"
    );
    if op.body.children(op.id).all(|inner| op.body.op(inner).is_effect_free()) {
        return Ok(());
    }
    let inside = op.body.post_order(op.id).into_iter().filter(|&inner| inner != op.id);
    let is_known = |inner: OpRef<'_>| {
        let mut is_known = true;
        op.body.walk(inner.id, &mut |nested| is_known &= !nested.has(Trait::Unknown));
        is_known
    };
    match inside.map(|inner| op.body.op(inner)).find(|&inner| !inner.is_effect_free() && is_known(inner)) {
        Some(inner) => Err(inner.plain_error(
            "body of 'memref.generic_atomic_rmw' should contain only operations with no side effects",
        )),
        None => Ok(()),
    }
}

fn atomic_yield(op: OpRef<'_>) -> Checked {
    let Some(&result) = op.parent().and_then(|parent| parent.results().first()) else {
        return Ok(());
    };
    let (found, wanted) = (op.operand_type(0), op.body.ty(result));
    require!(
        op,
        found == wanted,
        "types mismatch between yield op: '{found}' and its parent: '{wanted}'"
    );
    Ok(())
}

fn dma_start(op: OpRef<'_>) -> Checked {
    let operands = op.operands();
    let are_indices = |values: &[ValueId]| values.iter().all(|&value| op.body.ty(value).is_index());
    let (mut at, mut needed) = (0, 4);
    require!(op, operands.len() >= needed, "expected at least 4 operands");
    for role in ["source", "destination", "tag"] {
        if role == "tag" {
            require!(
                op,
                are_indices(&operands[at..=at]),
                "expected num elements to be of index type"
            );
            at += 1;
        }
        let ty: &Type = op.operand_type(at);
        let Some(rank) = ty.rank().filter(|_| ty.is_memref()) else {
            return Err(op.error(format!("expected {role} to be of memref type")));
        };
        needed += rank;
        require!(op, operands.len() >= needed, "expected at least {needed} operands");
        require!(
            op,
            are_indices(&operands[at + 1..][..rank]),
            "expected {role} indices to be of index type"
        );
        at += 1 + rank;
    }
    require!(op, matches!(operands.len() - at, 0 | 2), "incorrect number of operands");
    require!(
        op,
        are_indices(&operands[at..]),
        "expected stride and num elements per stride to be of type index"
    );
    Ok(())
}

fn dma_wait(op: OpRef<'_>) -> Checked {
    let (wanted, found) = (sizes(op.operand_type(0)).len(), op.group("tagIndices").len());
    require!(
        op,
        wanted == found,
        "expected tagIndices to have the same number of elements as the tagMemRef rank, expected {wanted}, but got {found}"
    );
    Ok(())
}
