//! What the declarations cannot say.

use super::roles::role_at;
use super::syntax::DMA_MAPS;
use super::view::map_attr;
use super::{Access, For, Parallel, Role, condition, role};
use ir::affine::AffineMap;
use ir::interfaces::{differ, verify_carried, verify_region_branch};
use ir::{Attr, Checked, Def, Diagnostic, Hooks, OpRef, Place, Trait, Type, ValueId, require};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("apply").verify(apply);
    hooks.op("Extreme").verify(extreme);
    hooks.op("Read").verify(access);
    hooks.op("Write").verify(access);
    hooks.op("prefetch").verify(prefetch);
    hooks.op("dma_start").verify(dma_start);
    hooks.op("dma_wait").verify(dma_wait);
    hooks.op("for").verify_regions(counted_loop);
    hooks.op("if").verify(conditional).verify_regions(verify_region_branch);
    hooks.op("parallel").verify(parallel);
    hooks.op("yield").verify(yielded);
}

const SYMBOL_RULE: &str = "a symbol is an index that is fixed for the whole function: a constant, a value \
    defined at its top level, or the result of a pure op on other symbols";
const DIMENSION_RULE: &str = "a dimension is a symbol, the induction variable of an 'affine.for' or \
    'affine.parallel', or an 'affine.apply' of other dimensions";

fn may_be(op: OpRef<'_>, value: ValueId, wanted: Role) -> bool {
    role(op.body, value) <= wanted.max(Role::Unknown)
        || role_at(op, value) <= wanted.max(Role::Unknown)
}

/// Adds where the value comes from, and the rule that it breaks.
fn explain(error: Box<Diagnostic>, op: OpRef<'_>, value: ValueId, rule: &str) -> Box<Diagnostic> {
    let body = op.body;
    let name = body.value_name(value).map_or("the operand".into(), |name| format!("'%{name}'"));
    let holder = body.defining_block(value).and_then(|block| body.block_parent(block));
    let holder = holder.map_or("", |holder| body.op(holder).name());
    let cause = match body.def(value) {
        _ if !body.ty(value).is_index() => format!("has type '{}', not 'index'", body.ty(value)),
        Def::Result(source, _) => {
            format!("is computed by '{}' inside '{holder}'", body.op(source).name())
        }
        _ if role(body, value) == Role::Dimension => {
            format!("changes with each iteration of '{holder}'")
        }
        _ => format!("is an argument of a region of '{holder}'"),
    };
    error.help_at(Place::Span(body.value_origin(value).span), format!("{name} {cause}")).help(rule)
}

fn inputs(op: OpRef<'_>, operands: &[ValueId], dims: u32) -> Checked {
    for (position, &operand) in operands.iter().enumerate() {
        let (wanted, noun, rule) = match position < dims as usize {
            true => (Role::Dimension, "dimension id", DIMENSION_RULE),
            false => (Role::Symbol, "symbol", SYMBOL_RULE),
        };
        if !may_be(op, operand, wanted) {
            return Err(explain(
                op.error(format!("operand cannot be used as a {noun}")),
                op,
                operand,
                rule,
            ));
        }
    }
    Ok(())
}

/// For the ops that take any dimension, wherever it stands in their map.
fn subscripts(op: OpRef<'_>, operands: &[ValueId], prefix: &str) -> Checked {
    for &operand in operands {
        let mnemonic = op.name().trim_start_matches("affine.");
        require!(
            op,
            op.body.ty(operand).is_index(),
            "{prefix}index to {mnemonic} must have 'index' type"
        );
        if !may_be(op, operand, Role::Dimension) {
            let error =
                op.error(format!("{prefix}index must be a valid dimension or symbol identifier"));
            return Err(explain(error, op, operand, DIMENSION_RULE));
        }
    }
    Ok(())
}

fn operand_count(op: OpRef<'_>, inputs: usize, what: &str) -> Checked {
    require!(
        op,
        op.operands().len() == inputs,
        "operand count and {what} dimension and symbol count must match"
    );
    Ok(())
}

fn apply(op: OpRef<'_>) -> Checked {
    let map = map_attr(op, "map");
    operand_count(op, map.inputs(), "affine map")?;
    require!(op, map.results.len() == 1, "mapping must produce one value");
    for &symbol in &op.operands()[map.dims as usize..] {
        if role(op.body, symbol) == Role::Dimension && role_at(op, symbol) == Role::Dimension {
            let error = op.plain_error("dimensional operand cannot be used as a symbol");
            return Err(explain(error, op, symbol, SYMBOL_RULE));
        }
    }
    Ok(())
}

fn extreme(op: OpRef<'_>) -> Checked {
    let map = map_attr(op, "map");
    operand_count(op, map.inputs(), "affine map")?;
    require!(op, !map.results.is_empty(), "affine map expect at least one result");
    Ok(())
}

fn rank(op: OpRef<'_>, map: &AffineMap, memref: &Type, prefix: &str) -> Checked {
    let (found, rank) = (map.results.len(), memref.rank().unwrap_or(0));
    if found == rank {
        return Ok(());
    }
    let error = op.error(format!("{prefix}affine map num results must equal memref rank"));
    Err(error.help(format!("'{memref}' has rank {rank}, and the number of subscripts is {found}")))
}

fn access(op: OpRef<'_>) -> Checked {
    let Some(access) = Access::of(op) else { return Ok(()) };
    let (memref, map) = (op.body.ty(access.memref), access.map());
    let element = memref.element_or_self();
    if !access.is_vector() && differ(access.value_type(), element) {
        return Err(op.error(match access.is_write {
            true => "value to store must have the same type as memref element type",
            false => "result type must match element type of memref",
        }));
    }
    rank(op, map, memref, "")?;
    require!(
        op,
        map.inputs() == access.map_operands().len(),
        "expects as many subscripts as affine map inputs"
    );
    inputs(op, access.map_operands(), map.dims)?;
    require!(
        op,
        !access.is_vector() || !differ(access.value_type().element_or_self(), element),
        "requires memref and vector types of the same elemental type"
    );
    Ok(())
}

fn prefetch(op: OpRef<'_>) -> Checked {
    let map = map_attr(op, "map");
    rank(op, map, op.operand_type(0), "affine.prefetch ")?;
    require!(op, map.inputs() + 1 == op.operands().len(), "too few operands");
    subscripts(op, &op.operands()[1..], "")
}

/// The subscripts of the buffer at the start of `operands`, and the operands after them.
fn dma_buffer<'a>(
    op: OpRef<'a>,
    operands: &'a [ValueId],
    name: &str,
    noun: &str,
) -> Checked<[&'a [ValueId]; 2]> {
    let map = op.attr(name).and_then(Attr::as_affine_map);
    let map = map.ok_or_else(|| op.error(format!("requires attribute '{name}'")))?;
    require!(op, operands.len() > map.inputs(), "incorrect number of operands");
    require!(op, op.body.ty(operands[0]).is_memref(), "expected DMA {noun} to be of memref type");
    Ok(operands[1..].split_at(map.inputs()).into())
}

fn dma_start(op: OpRef<'_>) -> Checked {
    let [source, rest] = dma_buffer(op, op.operands(), DMA_MAPS[0], "source")?;
    let [target, rest] = dma_buffer(op, rest, DMA_MAPS[1], "destination")?;
    let [tag, rest] = dma_buffer(op, rest, DMA_MAPS[2], "tag")?;
    require!(op, matches!(rest.len(), 1 | 3), "incorrect number of operands");
    subscripts(op, source, "src ")?;
    subscripts(op, target, "dst ")?;
    subscripts(op, tag, "tag ")
}

fn dma_wait(op: OpRef<'_>) -> Checked {
    let [tag, rest] = dma_buffer(op, op.operands(), DMA_MAPS[2], "tag")?;
    require!(op, rest.len() == 1, "incorrect number of operands");
    subscripts(op, tag, "")
}

fn counted_loop<'a>(op: OpRef<'a>) -> Checked {
    let counter = For(op);
    require!(
        op,
        op.region_arguments(0).first().is_some_and(|&first| op.body.ty(first).is_index()),
        "expected body to have a single index argument for the induction variable"
    );
    let (inits, carried, yielded) = (counter.inits(), counter.carried(), counter.yielded());
    let types = |values: &'a [ValueId]| values.iter().map(move |&value| op.body.ty(value));
    // These only look for the words for a difference.
    if [inits, yielded, op.results()].into_iter().any(|values| types(values).ne(types(carried))) {
        verify_carried(op, inits, carried, Some(yielded), None)?;
        verify_region_branch(op)?;
    }
    let bounds = [("lower", counter.lower_map()), ("upper", counter.upper_map())];
    for (slot, (side, map)) in bounds.into_iter().enumerate() {
        let operands = op.operand_group(slot);
        require!(
            op,
            operands.len() == map.inputs(),
            "{side} bound operand count does not match the affine map"
        );
        inputs(op, operands, map.dims)?;
    }
    for (side, map) in bounds {
        require!(
            op,
            !map.results.is_empty(),
            "expected {side} bound map to have at least one result"
        );
    }
    require!(
        op,
        inits.len() == op.results().len(),
        "mismatch between the number of loop-carried values and results"
    );
    Ok(())
}

fn conditional(op: OpRef<'_>) -> Checked {
    let Some(set) = condition(op) else { return Ok(()) };
    operand_count(op, set.inputs(), "condition integer set")?;
    inputs(op, op.operands(), set.dims)
}

fn suits_reduction(kind: &str, ty: &Type) -> bool {
    match kind {
        "assign" => true,
        "addf" | "mulf" | "maximumf" | "minimumf" => ty.is_float(),
        "addi" | "muli" | "ori" | "andi" => ty.is_integer(),
        "maxs" | "mins" => ty.is_signed(),
        "maxu" | "minu" => ty.is_unsigned(),
        _ => false,
    }
}

fn parallel(op: OpRef<'_>) -> Checked {
    let band = Parallel(op);
    let (bounds, groups) = (band.bounds(), band.groups());
    let (count, steps) = (op.region_arguments(0).len(), band.steps().len());
    require!(
        op,
        [groups[0].len(), groups[1].len(), steps] == [count; 3],
        "the number of region arguments ({count}) and the number of map groups for lower ({}) and upper \
         bound ({}), and the number of steps ({steps}) must all match",
        groups[0].len(),
        groups[1].len()
    );
    for ((side, bound), sizes) in ["lower", "upper"].into_iter().zip(&bounds).zip(&groups) {
        require!(op, !sizes.contains(&0), "expected {side} bound map to have at least one result");
        let total: usize = sizes.iter().sum();
        require!(
            op,
            bound.map.results.len() == total,
            "expected {side} bounds map to have {total} results"
        );
    }
    let reductions = band.reductions();
    require!(
        op,
        reductions.len() == op.results().len(),
        "a reduction must be specified for each output"
    );
    for (kind, ty) in reductions.into_iter().zip(op.result_types()) {
        if !suits_reduction(kind, &ty) {
            let error = op.error("result type cannot match reduction attribute");
            return Err(error.help(format!("\"{kind}\" does not apply to '{ty}'")));
        }
    }
    operand_count(op, bounds[0].map.inputs() + bounds[1].map.inputs(), "affine map")?;
    bounds.iter().try_for_each(|bound| inputs(op, &bound.operands, bound.map.dims))
}

fn yielded(op: OpRef<'_>) -> Checked {
    let Some(parent) = op.parent().filter(|parent| !parent.is_unparsed()) else { return Ok(()) };
    let is_affine = matches!(parent.name(), "affine.for" | "affine.if" | "affine.parallel");
    require!(op, is_affine, "only terminates affine.if/for/parallel regions");
    let (found, wanted) = (op.operands(), parent.results());
    let message =
        match found.iter().zip(wanted).any(|(&a, &b)| differ(op.body.ty(a), op.body.ty(b))) {
            _ if parent.has(Trait::Unknown) => return Ok(()),
            _ if found.len() != wanted.len() => {
                "parent of yield must have same number of results as the yield operands"
            }
            true => "types mismatch between yield op and its parent",
            false => return Ok(()),
        };
    let cause = format!(
        "'{}' gives ({}), but ({}) is yielded",
        parent.name(),
        ir::joined(parent.result_types()),
        ir::joined(op.operand_types())
    );
    Err(op.error(message).help_at(Place::Span(parent.span()), cause))
}
