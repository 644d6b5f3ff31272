//! `lower-affine`: affine ops become `arith`, `scf`, `memref` and `vector` ops.
//!
//! As in MLIR's conversion driver, each op is folded first if it can be, and keeps its uses until
//! the end, so that later folds see the affine ops that define their operands.

mod expand;

use dialects_scalar::affine::{Access, Applied, For, Parallel, condition};
use dialects_scalar::arith::{self, Predicate};
use dialects_scalar::scf;
pub(crate) use expand::expand;
use expand::{binary, delinearize, extreme, linearize};
use ir::pass::{Failure, PassContext, PassInfo, PassResult};
use ir::rewrite::{Folded, Values, fold};
use ir::{Attr, Fold, FxHashMap, OpId, OpRef, Rewriter, Trait, Type, ValueId};

pub(crate) fn info() -> PassInfo {
    PassInfo::new("lower-affine", "Lowers affine ops to arith, scf, memref and vector ops.", run)
}

/// Folding in place settles at once; this only guards against two folds that undo each other.
const FOLD_ROUNDS: usize = 8;

#[derive(Default)]
struct Replacements {
    ops: Vec<OpId>,
    values: FxHashMap<ValueId, ValueId>,
}

impl Replacements {
    fn resolve(&self, mut value: ValueId) -> ValueId {
        while let Some(&next) = self.values.get(&value) {
            value = next;
        }
        value
    }

    /// Refuses to replace a value by itself, which unreachable code could ask for.
    fn add(&mut self, op: OpRef<'_>, values: &[ValueId]) -> bool {
        let values: Values = values.iter().map(|&value| self.resolve(value)).collect();
        if values.iter().any(|value| op.results().contains(value)) {
            return false;
        }
        self.values.extend(op.results().iter().copied().zip(values));
        self.ops.push(op.id);
        true
    }

    fn commit(self, rw: &mut Rewriter<'_>) {
        for &op in &self.ops {
            for result in rw.results_of(op) {
                rw.replace_all_uses(result, self.resolve(result));
            }
        }
        for &op in self.ops.iter().rev() {
            rw.erase_op(op);
        }
    }
}

fn run(cx: &mut PassContext<'_>) -> PassResult {
    let mut replacements = Replacements::default();
    for op in cx.rw.pre_order(cx.root) {
        cx.charge(1)?;
        let rw = &mut cx.rw;
        let is_affine = rw.op(op).dialect_name() == "affine" && !rw.op(op).has(Trait::Unknown);
        if !is_affine && !matches!(rw.op(op).dialect_name(), "math" | "tensor" | "builtin") {
            continue;
        }
        rw.at(op);
        if folded(rw, op, is_affine).is_some_and(|values| replacements.add(rw.op(op), &values)) {
            continue;
        }
        if is_affine && let Some(values) = lower(rw, op)? {
            let is_replaced = replacements.add(rw.op(op), &values);
            cx.require(op, is_replaced, "the op does not use its own result")?;
        }
    }
    replacements.commit(&mut cx.rw);
    Ok(())
}

fn folded(rw: &mut Rewriter<'_>, op: OpId, may_change: bool) -> Option<Values> {
    for _ in 0..FOLD_ROUNDS {
        match fold(rw.op(op))? {
            Fold::InPlace { .. } if !may_change => return None,
            Fold::InPlace { operands, attrs } => {
                rw.set_operands(op, &operands);
                attrs.into_iter().for_each(|attrs| *rw.attrs_mut(op) = attrs);
            }
            Fold::Results(results) => {
                let types = rw.op(op).result_types();
                let realize = |(result, ty): (&Folded, &Type)| match result {
                    Folded::Value(value) => Some(*value).filter(|&value| rw.ty(value) == ty),
                    Folded::Constant(value) => rw.materialize(op, value, ty),
                };
                return results.iter().zip(&types).map(realize).collect();
            }
        }
    }
    None
}

/// Builds what replaces the op, and gives its results; `None` if the op stays.
fn lower(rw: &mut Rewriter<'_>, op: OpId) -> PassResult<Option<Values>> {
    let view = rw.op(op);
    let single = |value| Values::from_slice(&[value]);
    Ok(Some(match view.spec.name.as_str() {
        "affine.apply" => expand(rw, op, &Applied::of(rw.op(op)))?,
        "affine.min" => single(extreme(rw, op, &Applied::of(rw.op(op)), "arith.minsi")?),
        "affine.max" => single(extreme(rw, op, &Applied::of(rw.op(op)), "arith.maxsi")?),
        "affine.for" => counted_loop(rw, op)?,
        "affine.if" => conditional(rw, op)?,
        "affine.parallel" => parallel(rw, op)?,
        "affine.yield" => return terminator(rw, op),
        "affine.linearize_index" => single(linearize(rw, op)?),
        "affine.delinearize_index" => delinearize(rw, op)?,
        "affine.prefetch" => {
            let mut attrs = view.attrs().clone();
            attrs.retain(|name, _| name != "map" && view.spec.is_inherent(name));
            let (place, _) = subscripted(rw, op, 0, "map")?;
            rw.create("memref.prefetch").operands(place).attrs(attrs).values()
        }
        "affine.dma_start" => {
            let (source, next) = subscripted(rw, op, 0, "src_map")?;
            let (target, next) = subscripted(rw, op, next, "dst_map")?;
            let (tag, next) = subscripted(rw, op, next, "tag_map")?;
            let (count, strides) = counts(rw.op(op), next)?.split_at(1);
            let operands = [&source[..], &target, count, &tag, strides].concat();
            rw.create("memref.dma_start").operands(operands).values()
        }
        "affine.dma_wait" => {
            let (tag, next) = subscripted(rw, op, 0, "tag_map")?;
            let count = counts(rw.op(op), next)?[0];
            rw.create("memref.dma_wait").operands(tag).operand(count).values()
        }
        _ => return access(rw, op),
    }))
}

/// Operand number `at` followed by its subscripts, and the number of the operand after them.
fn subscripted(
    rw: &mut Rewriter<'_>,
    op: OpId,
    at: usize,
    map: &str,
) -> PassResult<(Values, usize)> {
    let map = rw.op(op).attr(map).and_then(Attr::as_affine_map).cloned().unwrap_or_default();
    // The verifier leaves this unchecked for transfers, as MLIR's does.
    if rw.op(op).operand_type(at).rank() != Some(map.results.len()) {
        return Err(Failure::precondition(rw.op(op), "each dimension has one subscript"));
    }
    let end = at + 1 + map.inputs();
    let subscripts = Applied::new(map, &rw.op(op).operands()[at + 1..end]);
    let mut values = expand(rw, op, &subscripts)?;
    values.insert(0, rw.op(op).operand(at));
    Ok((values, end))
}

/// The numbers of elements and the stride of a transfer, which start at operand `at`.
fn counts(op: OpRef<'_>, at: usize) -> PassResult<&[ValueId]> {
    let counts = &op.operands()[at..];
    match counts.iter().all(|&count| op.body.ty(count).is_index()) {
        true => Ok(counts),
        false => Err(Failure::precondition(op, "counts and strides are of index type")),
    }
}

fn access(rw: &mut Rewriter<'_>, op: OpId) -> PassResult<Option<Values>> {
    let Some(access) = Access::of(rw.op(op)) else { return Ok(None) };
    let name = match (access.is_vector(), access.is_write) {
        (false, false) => "memref.load",
        (false, true) => "memref.store",
        (true, false) => "vector.load",
        (true, true) => "vector.store",
    };
    let spec = rw.registry.op(name);
    let spec =
        spec.ok_or_else(|| Failure::precondition(access.op, format!("'{name}' is known")))?;
    let (stored, types) = (access.is_write.then_some(access.value), access.op.result_types());
    let (place, _) = subscripted(rw, op, usize::from(stored.is_some()), "map")?;
    Ok(Some(rw.create_spec(spec).operands(stored).operands(place).results(types).values()))
}

fn require_positive(op: OpRef<'_>, step: i64) -> PassResult {
    if step > 0 { Ok(()) } else { Err(Failure::precondition(op, "the step is positive")) }
}

/// Gives `new` the blocks of `old`, in place of its own.
fn move_regions(rw: &mut Rewriter<'_>, old: OpId, new: OpId) -> Values {
    for index in 0..rw.op(old).regions().len() {
        let (source, target) = (rw.op(old).region(index), rw.op(new).region(index));
        if let Some(block) = rw.entry_block(target) {
            rw.erase_block(block);
        }
        rw.inline_region(source, target, None);
    }
    rw.results_of(new)
}

fn counted_loop(rw: &mut Rewriter<'_>, op: OpId) -> PassResult<Values> {
    let counter = For(rw.op(op));
    let (lower, upper, step) = (counter.lower(), counter.upper(), counter.step());
    let inits = Values::from_slice(counter.inits());
    require_positive(counter.0, step)?;
    let lower = extreme(rw, op, &lower, "arith.maxsi")?;
    let upper = extreme(rw, op, &upper, "arith.minsi")?;
    let step = arith::constant_index(rw, step);
    let new = scf::for_loop(rw, [lower, upper, step], &inits);
    Ok(move_regions(rw, op, new))
}

fn conditional(rw: &mut Rewriter<'_>, op: OpId) -> PassResult<Values> {
    let (operands, types) = (rw.operands_of(op), rw.op(op).result_types());
    let set = condition(rw.op(op)).cloned();
    let zero = arith::constant_index(rw, 0);
    let mut all = None;
    for (set, constraint) in
        set.iter().flat_map(|set| set.constraints.iter().map(move |it| (set, it)))
    {
        let map = ir::affine::AffineMap::new(set.dims, set.symbols, vec![constraint.expr.clone()]);
        let side = expand(rw, op, &Applied::new(map, &operands))?[0];
        let relation = if constraint.is_equality { Predicate::Eq } else { Predicate::Sge };
        let holds = arith::cmpi(rw, relation, side, zero);
        all = Some(all.map_or(holds, |all| binary(rw, "arith.andi", all, holds)));
    }
    let all = all.unwrap_or_else(|| arith::constant_bool(rw, true));
    let new = scf::if_op(rw, all, &types, false);
    Ok(move_regions(rw, op, new))
}

fn parallel(rw: &mut Rewriter<'_>, op: OpId) -> PassResult<Values> {
    let band = Parallel(rw.op(op));
    let dimensions = band.dimensions();
    if dimensions.is_empty() {
        return Err(Failure::precondition(band.0, "the loop has an induction variable"));
    }
    let reductions: Vec<(&str, Type)> =
        band.reductions().into_iter().zip(band.0.result_types()).collect();
    let identity = |(kind, ty): &(&str, Type)| {
        let identity =
            arith::reduction_identity(kind, ty).filter(|_| ty.is_float() || ty.is_signless());
        identity.ok_or_else(|| {
            Failure::precondition(band.0, format!("arith has an op for \"{kind}\" on '{ty}'"))
        })
    };
    let identities: Vec<Attr> = reductions.iter().map(identity).collect::<PassResult<_>>()?;
    let (mut lowers, mut uppers) = (Values::new(), Values::new());
    for (lower, upper, step) in &dimensions {
        require_positive(rw.op(op), *step)?;
        lowers.push(extreme(rw, op, lower, "arith.maxsi")?);
        uppers.push(extreme(rw, op, upper, "arith.minsi")?);
    }
    let steps: Values =
        dimensions.iter().map(|&(.., step)| arith::constant_index(rw, step)).collect();
    let inits: Values = identities.into_iter().map(|value| arith::constant(rw, value)).collect();
    let new = scf::parallel(rw, [&lowers, &uppers, &steps], &inits);
    let results = move_regions(rw, op, new);
    if let Some(end) = rw.op(new).region_terminator(0).map(|end| end.id) {
        reduce(rw, end, &reductions);
    }
    Ok(results)
}

/// Puts an `scf.reduce` before the `affine.yield` at `end`.
fn reduce(rw: &mut Rewriter<'_>, end: OpId, reductions: &[(&str, Type)]) {
    rw.at(end);
    let mut regions = Vec::new();
    for (kind, ty) in reductions {
        let (region, block) = rw.region_with_block(&[ty.clone(), ty.clone()]);
        rw.with_point(ir::InsertPoint::end(block), |rw| {
            let (lhs, rhs) = (rw.arguments(block)[0], rw.arguments(block)[1]);
            let combined =
                arith::reduction_op(kind).map_or(rhs, |name| binary(rw, &name, lhs, rhs));
            rw.create("scf.reduce.return").operand(combined).build();
        });
        regions.push(region);
    }
    let parts = rw.operands_of(end);
    regions
        .into_iter()
        .fold(rw.create("scf.reduce").group(parts), |op, region| op.region(region))
        .build();
}

fn terminator(rw: &mut Rewriter<'_>, op: OpId) -> PassResult<Option<Values>> {
    match rw.op(op).parent().map_or("", OpRef::name) {
        "scf.for" | "scf.if" => _ = scf::yield_op(rw, &rw.operands_of(op)),
        "scf.parallel" => {}
        _ => return Ok(None),
    }
    Ok(Some(Values::new()))
}
