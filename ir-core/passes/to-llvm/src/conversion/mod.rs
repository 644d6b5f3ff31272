//! Rewrites ops one by one while the types of their values change.
//!
//! A replaced op stays in place, with its uses, until the end. So folds and patterns always see the
//! original types and constants, and ask for the converted form of each operand. Where converted and
//! unconverted ops meet, a cast joins them.

mod finish;
pub(crate) mod reconcile;
mod values;

use ir::pass::{Failure, PassResult};
use ir::rewrite::{Folded, Values, fold};
use ir::{BlockId, Body, Budget, Fold, FxHashMap, FxHashSet, OpId, OpRef, RegionId, Rewriter};
use ir::{Trait, Type, ValueId};

pub(crate) const CAST: &str = "builtin.unrealized_conversion_cast";

/// How often one op is folded in place.
const IN_PLACE_ROUNDS: usize = 16;

/// Gets an op and its converted operands, builds just before the op, and gives the converted
/// results. If it gives `None`, what it built there is erased; it must have changed nothing else.
pub(crate) type Pattern<T> = fn(&mut Converter<'_, '_, T>, OpId, &[ValueId]) -> Option<Values>;

/// What a conversion aims at.
pub(crate) trait Target: Sized {
    /// Whether the op is to stay as it is.
    fn is_legal(&self, op: OpRef<'_>) -> bool;

    fn pattern(&self, op: OpRef<'_>) -> Option<Pattern<Self>>;

    fn convert_type(&mut self, ty: &Type) -> Option<Type>;

    /// Builds the converted form of an argument of type `original` that is passed as `parts`.
    fn assemble(
        cx: &mut Converter<'_, '_, Self>,
        original: &Type,
        parts: &[ValueId],
    ) -> Option<ValueId>;
}

/// Its tables are hashed: one that is indexed by key would cost as much as the whole module, for
/// each function that a nested pass runs on.
pub(crate) struct Converter<'c, 'a, T> {
    pub rw: &'c mut Rewriter<'a>,
    pub target: T,
    /// Set by a pattern to end the pass.
    pub failure: Option<Failure>,
    /// Replacements of the same type, which may be replaced in turn.
    aliases: FxHashMap<ValueId, ValueId>,
    /// Replacements of other types.
    converted: FxHashMap<ValueId, Values>,
    /// The keys of both, in the order of their replacement.
    replaced: Vec<ValueId>,
    /// For each value, its cast to the converted type.
    cast_of: FxHashMap<ValueId, ValueId>,
    casts: Vec<values::Cast>,
    dead: FxHashSet<OpId>,
    /// Blocks in no region, which hold the former arguments of converted blocks.
    shadows: Vec<BlockId>,
    /// Each block is to take over the ops that follow its op.
    splits: Vec<(OpId, BlockId)>,
    last_continuation: FxHashMap<BlockId, BlockId>,
}

/// Converts what it can of the ops inside `root`.
pub(crate) fn convert<T: Target>(
    rw: &mut Rewriter<'_>,
    root: OpId,
    budget: &mut Budget,
    target: T,
) -> PassResult {
    let mut ops = Vec::new();
    collect(rw, root, &mut ops);
    let kept = dialects_scalar::affine::role_sources(rw, &ops);
    let mut cx = Converter {
        rw,
        target,
        failure: None,
        aliases: FxHashMap::default(),
        converted: FxHashMap::default(),
        replaced: Vec::new(),
        cast_of: FxHashMap::default(),
        casts: Vec::new(),
        dead: FxHashSet::default(),
        shadows: Vec::new(),
        splits: Vec::new(),
        last_continuation: FxHashMap::default(),
    };
    for op in ops {
        let before = cx.rw.op_count();
        if kept.contains(&op) {
            cx.simplify(op);
        } else {
            cx.legalize(op);
        }
        cx.failure.take().map_or(Ok(()), Err)?;
        budget.charge(1 + cx.rw.op_count().saturating_sub(before) as u64)?;
    }
    cx.finish();
    Ok(())
}

/// Lists the ops inside `root`, definitions before their uses wherever there is such an order.
fn collect(body: &Body, root: OpId, ops: &mut Vec<OpId>) {
    // Such an op admits only certain ops inside it, and converted ones are not among them.
    if body.op(root).spec.has_tag("restricts_contents") {
        return;
    }
    for &region in body.op(root).regions() {
        for block in blocks_depth_first(body, region) {
            for op in body.ops(block) {
                ops.push(op);
                collect(body, op, ops);
            }
        }
    }
}

/// Unreachable blocks come last.
fn blocks_depth_first(body: &Body, region: RegionId) -> Vec<BlockId> {
    let mut waiting: Vec<BlockId> = body.blocks(region).collect();
    if waiting.len() < 2 {
        return waiting;
    }
    waiting.reverse();
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    while let Some(block) = waiting.pop() {
        if seen.insert(block) {
            order.push(block);
            waiting.extend(body.block_successors(block).iter().rev());
        }
    }
    order
}

impl<T: Target> Converter<'_, '_, T> {
    /// Folds or converts the op, and says whether it is now legal or gone.
    pub fn legalize(&mut self, op: OpId) -> bool {
        self.dead.contains(&op)
            || self.target.is_legal(self.rw.op(op))
            || self.fold_fully(op).is_some_and(|results| self.replace_by_fold(op, &results))
            || self.try_pattern(op)
    }

    /// Folds an op that is not to be converted, unless that takes a new constant.
    fn simplify(&mut self, op: OpId) {
        let is_value = |result: &Folded| matches!(result, Folded::Value(_));
        if !self.dead.contains(&op)
            && let Some(results) = self.fold_fully(op).filter(|all| all.iter().all(is_value))
        {
            self.replace_by_fold(op, &results);
        }
    }

    /// Folds the op in place as far as that goes, and gives what then stands for its results.
    fn fold_fully(&mut self, op: OpId) -> Option<Vec<Folded>> {
        if self.rw.op(op).has(Trait::Constant) {
            return None;
        }
        for _ in 0..IN_PLACE_ROUNDS {
            match fold(self.rw.op(op))? {
                Fold::Results(results) => return Some(results.into_vec()),
                Fold::InPlace { operands, attrs } => {
                    self.rw.set_operands(op, &operands);
                    if let Some(attrs) = attrs {
                        *self.rw.attrs_mut(op) = attrs;
                    }
                }
            }
        }
        None
    }

    fn replace_by_fold(&mut self, op: OpId, results: &[Folded]) -> bool {
        self.rw.at(op);
        let mark = self.rw.previous_op(op);
        let (mut values, mut constants) = (Values::new(), Vec::new());
        for (index, result) in results.iter().enumerate() {
            let ty = self.rw.op(op).result_type(index).clone();
            let value = match result {
                // In a graph region, ops may fold to each other.
                Folded::Value(value) => Some(self.resolve(*value)).filter(|&value| {
                    *self.rw.ty(value) == ty && !self.rw.op(op).results().contains(&value)
                }),
                Folded::Constant(value) => self.rw.materialize(op, value, &ty).filter(|&made| {
                    let Some(made) = self.rw.defining_op(made) else { return false };
                    constants.push(made.id);
                    self.target.is_legal(made)
                        || (self.target.pattern(made).is_some()
                            && self.target.convert_type(&ty).is_some())
                }),
            };
            let Some(value) = value else {
                self.erase_between(mark, op);
                return false;
            };
            values.push(value);
        }
        for constant in constants {
            self.legalize(constant);
        }
        self.replace(op, &values);
        true
    }

    fn try_pattern(&mut self, op: OpId) -> bool {
        let Some(pattern) = self.target.pattern(self.rw.op(op)) else { return false };
        self.rw.at(op);
        let (mark, cast_count) = (self.rw.previous_op(op), self.casts.len());
        let originals = self.rw.operands_of(op);
        let results = self.operands(&originals).and_then(|operands| pattern(self, op, &operands));
        match &results {
            Some(results) => {
                self.failure = self.failure.take().or_else(|| self.unfit_attribute(mark, op));
                self.replace(op, results);
            }
            None => {
                self.forget_casts(cast_count);
                self.erase_between(mark, op);
            }
        }
        results.is_some()
    }

    /// An attribute that meant nothing to `op` may be passed on to an op that declares its name.
    fn unfit_attribute(&self, mark: Option<OpId>, op: OpId) -> Option<Failure> {
        let source = self.rw.op(op);
        source.attrs().iter().find(|(name, _)| !source.spec.is_inherent(name))?;
        let made = std::iter::successors(self.rw.previous_op(op), |&it| self.rw.previous_op(it));
        made.take_while(|&it| Some(it) != mark).map(|it| self.rw.op(it)).find_map(|made| {
            let (name, target) = (&made.spec.unmet_attrs(made.attrs()).next()?.name, made.name());
            Some(Failure::precondition(
                source,
                format!("'{name}' has a value that '{target}' takes"),
            ))
        })
    }

    fn erase_between(&mut self, mark: Option<OpId>, op: OpId) {
        while let Some(made) = self.rw.previous_op(op).filter(|&made| Some(made) != mark) {
            self.rw.erase_op(made);
        }
    }

    /// Dooms the op, with what is still in it.
    pub fn replace(&mut self, op: OpId, values: &[ValueId]) {
        for (index, &value) in values.iter().enumerate() {
            self.map(self.rw.op(op).result(index), &[value]);
        }
        let dead = &mut self.dead;
        self.rw.walk(op, &mut |inner| {
            dead.insert(inner.id);
        });
    }

    pub fn result_type(&mut self, op: OpId, index: usize) -> Option<Type> {
        self.target.convert_type(self.rw.op(op).result_type(index))
    }

    pub fn convert_types(&mut self, types: &[Type]) -> Option<Vec<Type>> {
        types.iter().map(|ty| self.target.convert_type(ty)).collect()
    }

    /// Whether the region around `op` may have more blocks.
    pub fn may_branch(&self, op: OpId) -> bool {
        let op = self.rw.op(op);
        op.may_split_block() && op.parent().is_some_and(|parent| !parent.has(Trait::Unknown))
    }

    /// A new block that will take over the ops after `op`. They move at the end, the last split
    /// first, so that each op moves only once.
    pub fn continuation(&mut self, op: OpId) -> Option<BlockId> {
        let home = self.rw.op(op).block().filter(|_| self.may_branch(op))?;
        let (region, block) = (self.rw.block_region(home)?, self.rw.new_block());
        let previous = self.last_continuation.insert(home, block).unwrap_or(home);
        let next = self.rw.next_block(previous);
        self.rw.insert_block(block, region, next);
        self.splits.push((op, block));
        Some(block)
    }

    /// A new block just before `next`.
    pub fn block_before(&mut self, next: BlockId, types: &[Type]) -> Option<BlockId> {
        let (region, block) = (self.rw.block_region(next)?, self.rw.new_block());
        self.rw.insert_block(block, region, Some(next));
        for ty in types {
            self.rw.add_argument(block, ty.clone());
        }
        Some(block)
    }
}
