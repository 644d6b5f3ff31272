//! Typed views of verified affine ops.

use super::Applied;
use ir::affine::{AffineMap, IntegerSet};
use ir::{Attr, BlockId, Body, Def, OpRef, Type, ValueId};

static NO_MAP: AffineMap = AffineMap { dims: 0, symbols: 0, results: Vec::new() };

/// The map in an attribute; `() -> ()` if there is none.
#[inline]
pub(super) fn map_attr<'a>(op: OpRef<'a>, name: &str) -> &'a AffineMap {
    op.attr(name).and_then(Attr::as_affine_map).unwrap_or(&NO_MAP)
}

/// The set of an `affine.if`.
pub fn condition(op: OpRef<'_>) -> Option<&IntegerSet> {
    op.attr("condition").filter(|_| op.is("affine.if"))?.as_integer_set()
}

/// An `affine.for`.
#[derive(Clone, Copy)]
pub struct For<'a>(pub OpRef<'a>);

impl<'a> For<'a> {
    pub fn of(op: OpRef<'a>) -> Option<Self> {
        op.is("affine.for").then_some(Self(op))
    }

    /// The loop whose induction variable is `value`.
    pub(super) fn counting(body: &'a Body, value: ValueId) -> Option<Self> {
        let Def::Argument(block, 0) = body.def(value) else { return None };
        Self::of(body.op(body.block_parent(block)?))
    }

    pub fn lower_map(self) -> &'a AffineMap {
        map_attr(self.0, "lowerBoundMap")
    }

    pub fn upper_map(self) -> &'a AffineMap {
        map_attr(self.0, "upperBoundMap")
    }

    /// The loop starts at the greatest of these.
    pub fn lower(self) -> Applied {
        Applied::new(self.lower_map().clone(), self.0.operand_group(0))
    }

    /// The loop stays below each of these.
    pub fn upper(self) -> Applied {
        Applied::new(self.upper_map().clone(), self.0.operand_group(1))
    }

    /// Not negative, but zero passes the verifier.
    pub fn step(self) -> i64 {
        self.0.int("step").unwrap_or(1)
    }

    pub fn inits(self) -> &'a [ValueId] {
        self.0.operand_group(2)
    }

    pub fn block(self) -> BlockId {
        self.0.entry_block(0).expect("a verified loop has a block")
    }

    pub fn induction_variable(self) -> ValueId {
        self.0.region_arguments(0)[0]
    }

    /// The arguments that hold the carried values.
    pub fn carried(self) -> &'a [ValueId] {
        self.0.region_arguments(0).get(1..).unwrap_or(&[])
    }

    pub fn yielded(self) -> &'a [ValueId] {
        self.0.region_terminator(0).map_or(&[], OpRef::operands)
    }

    /// The number of iterations, if both bounds are written as constants.
    pub fn literal_trip_count(self) -> Option<u64> {
        let lower = self.lower_map().as_single_constant()?;
        let upper = self.upper_map().as_single_constant()?;
        let step = u64::try_from(self.step()).ok().filter(|&step| step > 0)?;
        Some(upper.max(lower).abs_diff(lower).div_ceil(step))
    }
}

/// An `affine.parallel`.
#[derive(Clone, Copy)]
pub struct Parallel<'a>(pub OpRef<'a>);

impl<'a> Parallel<'a> {
    pub fn of(op: OpRef<'a>) -> Option<Self> {
        op.is("affine.parallel").then_some(Self(op))
    }

    /// All lower bounds and all upper bounds.
    pub(super) fn bounds(self) -> [Applied; 2] {
        let (lower, upper) =
            (map_attr(self.0, "lowerBoundsMap"), map_attr(self.0, "upperBoundsMap"));
        let (first, second) =
            self.0.operands().split_at(lower.inputs().min(self.0.operands().len()));
        [Applied::new(lower.clone(), first), Applied::new(upper.clone(), second)]
    }

    /// How many of the lower bounds, and of the upper ones, belong to each dimension.
    pub(super) fn groups(self) -> [Vec<usize>; 2] {
        ["lowerBoundsGroups", "upperBoundsGroups"].map(|name| {
            let sizes = self.0.attr(name).and_then(|sizes| sizes.as_dense()?.ints());
            // A splat may claim any length; a wrong one is still told exactly if it is near.
            let most = self.0.region_arguments(0).len() + 1024;
            sizes.into_iter().flatten().take(most).map(|size| size.max(0) as usize).collect()
        })
    }

    pub fn steps(self) -> Vec<i64> {
        let steps = self.0.attr("steps").and_then(Attr::as_array).unwrap_or(&[]);
        steps.iter().filter_map(Attr::as_i64).collect()
    }

    /// The lower bounds, upper bounds and step of each dimension, as for a [`For`].
    pub fn dimensions(self) -> Vec<(Applied, Applied, i64)> {
        let split = |all: &Applied, sizes: &[usize]| -> Vec<Applied> {
            let mut results = all.map.results.iter().cloned();
            let group = |&size| all.map.with_results(results.by_ref().take(size));
            sizes.iter().map(group).map(|map| Applied::new(map, &all.operands)).collect()
        };
        let ([lower, upper], groups) = (self.bounds(), self.groups());
        let bounds = split(&lower, &groups[0]).into_iter().zip(split(&upper, &groups[1]));
        bounds.zip(self.steps()).map(|((lower, upper), step)| (lower, upper, step)).collect()
    }

    /// The keyword of each result's reduction.
    pub fn reductions(self) -> Vec<&'static str> {
        let kinds = crate::arith::DIALECT.enumeration("AtomicRMWKind");
        let numbers = self.0.attr("reductions").and_then(Attr::as_array).unwrap_or(&[]);
        numbers.iter().filter_map(|number| kinds.keyword(number.as_i64()? as u64)).collect()
    }
}

/// A load or store of a scalar or a vector.
#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub op: OpRef<'a>,
    pub memref: ValueId,
    /// What is stored, or the result of the load.
    pub value: ValueId,
    pub is_write: bool,
}

impl<'a> Access<'a> {
    pub fn of(op: OpRef<'a>) -> Option<Self> {
        let (memref, value, is_write) = match op.spec.name.as_str() {
            "affine.load" | "affine.vector_load" => (op.operand(0), op.result(0), false),
            "affine.store" | "affine.vector_store" => (op.operand(1), op.operand(0), true),
            _ => return None,
        };
        Some(Self { op, memref, value, is_write })
    }

    pub fn map(self) -> &'a AffineMap {
        map_attr(self.op, "map")
    }

    pub(super) fn map_operands(self) -> &'a [ValueId] {
        &self.op.operands()[1 + usize::from(self.is_write)..]
    }

    pub fn indices(self) -> Applied {
        Applied::new(self.map().clone(), self.map_operands())
    }

    pub fn value_type(self) -> &'a Type {
        self.op.body.ty(self.value)
    }

    pub fn is_vector(self) -> bool {
        self.op.name().starts_with("affine.vector")
    }
}
