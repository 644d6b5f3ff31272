//! Index values, iteration domains and accessed elements, as a constraint system.
//!
//! Each SSA value has one variable, however often and in whatever role it is an operand.

use crate::constraints::{Linear, System};
use dialects_scalar::affine::{Access, Applied, For, Parallel, condition};
use ir::affine::AffineOp;
use ir::{Body, DYNAMIC, FxHashMap, FxHashSet, OpId, OpRef, ValueId};

/// A value that is computed through more ops than this, or from more terms, is taken as unknown.
const MAX_CHAIN: u32 = 64;
const MAX_TERMS: usize = 32;
/// Ops further out than this add no constraints.
const MAX_NESTING: usize = 64;

/// One induction variable of the domain.
#[derive(Clone)]
pub(crate) struct Counter {
    pub(crate) value: ValueId,
    pub(crate) var: Linear,
    pub(crate) lower: Vec<Linear>,
    pub(crate) upper: Vec<Linear>,
    pub(crate) step: i64,
}

#[derive(Clone)]
pub(crate) struct Space<'a> {
    pub(crate) body: &'a Body,
    pub(crate) system: System,
    /// Outermost first.
    pub(crate) counters: Vec<Counter>,
    /// Values, other than the counters, about which little or nothing is known.
    pub(crate) parameters: Vec<(ValueId, Linear)>,
    pub(crate) has_unknown_size: bool,
    /// While set, what is defined inside this loop belongs to a second iteration of it.
    second_iteration: Option<OpId>,
    values: FxHashMap<(ValueId, bool), Linear>,
    sizes: FxHashMap<(ValueId, usize, bool), Linear>,
    starts: FxHashMap<(ValueId, bool), Linear>,
    entered: FxHashSet<(OpId, bool)>,
    chain: u32,
}

/// The bounds and step of each induction variable, if `op` is an affine loop.
pub(crate) fn dimensions(op: OpRef<'_>) -> Option<Vec<(Applied, Applied, i64)>> {
    let single = For::of(op).map(|it| vec![(it.lower(), it.upper(), it.step())]);
    single.or_else(|| Parallel::of(op).map(Parallel::dimensions))
}

/// The buffer behind any casts, which has the same indices.
fn uncast(body: &Body, mut buffer: ValueId) -> ValueId {
    for _ in 0..MAX_CHAIN {
        match body.defined_by(buffer, "memref.cast").map(|cast| cast.operand(0)) {
            Some(source) if body.ty(source).rank().is_some() => buffer = source,
            _ => break,
        }
    }
    buffer
}

/// The number of elements that an access covers along the last dimension, if it stays in that one.
fn width(access: Access<'_>) -> Option<i64> {
    match access.value_type().shape().filter(|_| access.is_vector()) {
        None => Some(1),
        Some(&[lanes]) if access.map().results.len() == 1 && !access.value_type().is_scalable() => {
            Some(lanes)
        }
        Some(_) => None,
    }
}

/// Whether two accesses touch different memory whenever their subscripts keep them apart.
pub(crate) fn are_comparable(first: Access<'_>, second: Access<'_>) -> bool {
    let (body, buffer) = (first.op.body, uncast(first.op.body, first.memref));
    let ty = body.ty(buffer);
    let repeats = ty.layout().is_some()
        && ty.strides_and_offset().is_none_or(|(strides, _)| strides.contains(&0));
    buffer == uncast(body, second.memref) && !repeats && width(first).and(width(second)).is_some()
}

impl<'a> Space<'a> {
    pub(crate) fn new(body: &'a Body) -> Self {
        Self {
            body,
            system: System::default(),
            counters: Vec::new(),
            parameters: Vec::new(),
            has_unknown_size: false,
            second_iteration: None,
            values: FxHashMap::default(),
            sizes: FxHashMap::default(),
            starts: FxHashMap::default(),
            entered: FxHashSet::default(),
            chain: 0,
        }
    }

    /// The points at which `op` runs.
    pub(crate) fn around(op: OpRef<'a>) -> Self {
        let mut space = Self::new(op.body);
        space.enter(op);
        space
    }

    pub(crate) fn begin_second_iteration(&mut self, of: OpId) {
        self.second_iteration = Some(of);
    }

    fn is_second(&self, value: ValueId) -> bool {
        self.second_iteration.is_some_and(|outer| self.body.is_defined_inside(value, outer))
    }

    pub(crate) fn value(&mut self, value: ValueId) -> Linear {
        let key = (value, self.is_second(value));
        if let Some(known) = self.values.get(&key) {
            return known.clone();
        }
        self.chain += 1;
        let computed = self.body.defining_op(value).filter(|_| self.chain <= MAX_CHAIN);
        let computed = computed.and_then(|op| self.computed(op, value));
        self.chain -= 1;
        let sum =
            computed.filter(|sum| sum.len() <= MAX_TERMS).unwrap_or_else(|| self.parameter(value));
        self.values.insert(key, sum.clone());
        sum
    }

    fn parameter(&mut self, value: ValueId) -> Linear {
        let var = Linear::from(self.system.fresh());
        self.parameters.push((value, var.clone()));
        // Only an argument can be chosen freely; the result of an op may be tied to other values.
        if self.body.defining_op(value).is_some() {
            self.system.mark_inexact();
        }
        var
    }

    fn computed(&mut self, op: OpRef<'a>, value: ValueId) -> Option<Linear> {
        match op.spec.name.as_str() {
            "affine.apply" => self.results(&Applied::of(op)).pop(),
            "affine.min" | "affine.max" => {
                let (choices, chosen) = (self.results(&Applied::of(op)), self.parameter(value));
                for choice in &choices {
                    let (small, large) =
                        if op.is("affine.min") { (&chosen, choice) } else { (choice, &chosen) };
                    self.system.require_at_most(small, large);
                }
                Some(chosen)
            }
            "memref.dim" => {
                let dimension = usize::try_from(self.body.constant_int(op.operand(1))?).ok()?;
                self.size(op.operand(0), dimension)
            }
            _ => self.body.constant_int(value).map(Linear::from),
        }
    }

    pub(crate) fn size(&mut self, buffer: ValueId, dimension: usize) -> Option<Linear> {
        let (body, source) = (self.body, uncast(self.body, buffer));
        let shape = body.ty(source).shape()?;
        let size = *shape.get(dimension).max(body.ty(buffer).shape()?.get(dimension))?;
        if size != DYNAMIC {
            return Some(size.into());
        }
        let maker =
            body.defined_by(source, "memref.alloc").or(body.defined_by(source, "memref.alloca"));
        if let Some(maker) = maker {
            let earlier = shape[..dimension].iter().filter(|&&size| size == DYNAMIC).count();
            return Some(self.value(*maker.operands().get(earlier)?));
        }
        self.has_unknown_size = true;
        let (key, system) = ((source, dimension, self.is_second(source)), &mut self.system);
        let size = self.sizes.entry(key).or_insert_with(|| system.fresh().into()).clone();
        self.system.require_at_most(&0.into(), &size);
        Some(size)
    }

    pub(crate) fn results(&mut self, applied: &Applied) -> Vec<Linear> {
        let operands = applied.operands.iter().zip(applied.map.used_inputs());
        let inputs: Vec<Linear> = operands
            .map(|(&value, is_used)| if is_used { self.value(value) } else { 0.into() })
            .collect();
        let results = applied.map.results.iter();
        results.map(|expr| self.system.linearize(expr, applied.map.dims, &inputs)).collect()
    }

    /// Adds what the affine ops around `op` say about the moments at which it runs.
    pub(crate) fn enter(&mut self, op: OpRef<'a>) {
        let nest: Vec<OpRef<'a>> =
            std::iter::once(op).chain(op.ancestors()).take(MAX_NESTING).collect();
        if nest.len() == MAX_NESTING {
            self.system.mark_inexact();
        }
        for pair in nest.windows(2).rev() {
            let (inner, outer) = (pair[0], pair[1]);
            let is_second =
                self.second_iteration.is_some_and(|second| self.body.contains(second, outer.id));
            if outer.is("affine.if") {
                self.require_condition(outer, inner.parent_region() == Some(outer.region(0)));
            } else if self.entered.insert((outer.id, is_second)) {
                self.enter_loop(outer);
            }
        }
    }

    /// Adds the induction variables of `op`, if it is an affine loop.
    pub(crate) fn enter_loop(&mut self, op: OpRef<'a>) {
        let Some(dimensions) = dimensions(op) else { return };
        for (&value, (lower, upper, step)) in op.region_arguments(0).iter().zip(dimensions) {
            let (lower, upper) = (self.results(&lower), self.results(&upper));
            let (key, system) = ((value, self.is_second(value)), &mut self.system);
            let var = self.values.entry(key).or_insert_with(|| system.fresh().into()).clone();
            self.parameters.retain(|parameter| parameter.1 != var);
            let counter = Counter { value, var, lower, upper, step };
            self.require_range(op, &counter);
            self.counters.push(counter);
        }
    }

    fn require_range(&mut self, op: OpRef<'a>, counter: &Counter) {
        if counter.step < 1 {
            return self.system.mark_inexact();
        }
        counter.lower.iter().for_each(|lower| self.system.require_at_most(lower, &counter.var));
        counter.upper.iter().for_each(|upper| self.system.require_less(&counter.var, upper));
        if counter.step == 1 {
            return;
        }
        let start = match counter.lower.as_slice() {
            [only] => only.clone(),
            // Which bound is the greatest is left open, but two iterations of one run agree on it.
            _ => {
                let is_second = self
                    .second_iteration
                    .is_some_and(|it| it != op.id && self.body.contains(it, op.id));
                let system = &mut self.system;
                system.mark_inexact();
                self.starts
                    .entry((counter.value, is_second))
                    .or_insert_with(|| system.fresh().into())
                    .clone()
            }
        };
        let steps = self.system.fresh().into();
        let advance = self.system.apply(AffineOp::Mul, steps, counter.step.into());
        let reached = self.system.apply(AffineOp::Add, start, advance);
        self.system.require_equal(&counter.var, &reached);
    }

    fn require_condition(&mut self, op: OpRef<'a>, holds: bool) {
        let Some(set) = condition(op) else { return };
        let (sides, zero) = (self.results(&Applied::new(set.to_map(), op.operands())), 0.into());
        // The complement of anything but one inequality is not convex.
        if !holds && (sides.len() != 1 || set.constraints[0].is_equality) {
            return self.system.mark_inexact();
        }
        for (constraint, side) in set.constraints.iter().zip(&sides) {
            match (holds, constraint.is_equality) {
                (false, _) => self.system.require_less(side, &zero),
                (true, false) => self.system.require_at_most(&zero, side),
                (true, true) => self.system.require_equal(side, &zero),
            }
        }
    }

    /// An element that the access touches. It must be one that `are_comparable` accepts.
    pub(crate) fn element(&mut self, access: Access<'_>) -> Vec<Linear> {
        let mut indices = self.results(&access.indices());
        if let (Some(lanes @ 2..), Some(last)) = (width(access), indices.last_mut()) {
            let lane = Linear::from(self.system.fresh());
            self.system.require_at_most(&0.into(), &lane);
            self.system.require_less(&lane, &lanes.into());
            *last = self.system.apply(AffineOp::Add, last.clone(), lane);
        }
        indices
    }

    pub(crate) fn require_same(&mut self, first: &[Linear], second: &[Linear]) {
        first.iter().zip(second).for_each(|(a, b)| self.system.require_equal(a, b));
    }
}
