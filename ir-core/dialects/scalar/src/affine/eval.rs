//! What each op does in a run. Parallel loops run in order.

use super::Parallel;
use crate::arith;
use ir::affine::AffineMap;
use ir::interpret::{Eval, Flow, Machine, Run, Stop, Value, View};
use ir::spec::Hooks;
use ir::{Attr, OpRef, ValueId};
use std::rc::Rc;

pub(super) fn bind(hooks: &mut Hooks) {
    let mut eval = |name, eval| _ = hooks.op(name).interface(Eval(eval));
    eval("yield", |machine, op| machine.exit(op));
    eval("apply", |machine, op| pick(machine, op, |results| results.pop()));
    eval("min", |machine, op| pick(machine, op, |results| results.iter().copied().min()));
    eval("max", |machine, op| pick(machine, op, |results| results.iter().copied().max()));
    eval("for", counted_loop);
    eval("if", conditional);
    eval("parallel", parallel);
    eval("load", |machine, op| {
        let (view, indices) = access(machine, op, "map", op.operands())?;
        machine.define(op, [machine.memory.load(&view, &indices)?])
    });
    eval("store", |machine, op| {
        let (view, indices) = access(machine, op, "map", &op.operands()[1..])?;
        let value = machine.get(op.operand(0))?.clone();
        machine.memory.store(&view, &indices, value).map(|()| Flow::Next)
    });
    eval("vector_load", vector_load);
    eval("vector_store", vector_store);
    eval("prefetch", |_, _| Ok(Flow::Next));
    eval("dma_start", dma_start);
    eval("dma_wait", |_, _| Ok(Flow::Next));
    eval("linearize_index", linearize);
    eval("delinearize_index", delinearize);
}

fn map<'a>(op: OpRef<'a>, name: &str) -> Run<&'a AffineMap> {
    op.attr(name)
        .and_then(Attr::as_affine_map)
        .ok_or_else(|| Stop::unsupported(format!("it has no '{name}'")))
}

fn no_value() -> Stop {
    Stop::undefined("an affine expression overflows or has an invalid divisor")
}

/// The results of a map. Only the operands that it uses are read.
fn apply(machine: &Machine<'_>, op: OpRef<'_>, name: &str, operands: &[ValueId]) -> Run<Vec<i64>> {
    let map = map(op, name)?;
    let inputs = machine.ints(operands).or_else(|_| {
        let input = |(&operand, is_used)| if is_used { machine.int(operand) } else { Ok(0) };
        operands.iter().zip(map.used_inputs()).map(input).collect()
    })?;
    map.evaluate(&inputs).ok_or_else(no_value)
}

/// These ops may be speculated, so where they have no value they give poison.
fn pick<'a>(
    machine: &mut Machine<'a>,
    op: OpRef<'a>,
    choose: fn(&mut Vec<i64>) -> Option<i64>,
) -> Run<Flow> {
    let result = apply(machine, op, "map", op.operands()).ok().as_mut().and_then(choose);
    machine.define(op, [result.map_or(Value::Poison, Value::index)])
}

/// `operands` are a memref and then the inputs of the map.
fn access(
    machine: &Machine<'_>,
    op: OpRef<'_>,
    name: &str,
    operands: &[ValueId],
) -> Run<(Rc<View>, Vec<i64>)> {
    Ok((machine.get(operands[0])?.view()?, apply(machine, op, name, &operands[1..])?))
}

fn counted_loop<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let start = apply(machine, op, "lowerBoundMap", op.operand_group(0))?.into_iter().max();
    let end = apply(machine, op, "upperBoundMap", op.operand_group(1))?.into_iter().min();
    let mut carried = machine.values(op.operand_group(2))?;
    let step = op.int("step").unwrap_or(1);
    machine.for_each_point(
        start.as_slice(),
        end.as_slice(),
        &[step],
        |machine, mut arguments| {
            arguments.append(&mut carried);
            carried = machine.region(op, 0, arguments)?;
            Ok(())
        },
    )?;
    machine.define(op, carried)
}

fn conditional<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let inputs = machine.ints(op.operands())?;
    let holds =
        op.attr("condition").and_then(Attr::as_integer_set).and_then(|set| set.contains(&inputs));
    machine.enter(op, usize::from(!holds.ok_or_else(no_value)?))
}

fn parallel<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let (lower, upper) = op.operands().split_at(map(op, "lowerBoundsMap")?.inputs());
    let bounds =
        |name, sizes: Vec<usize>, operands, tightest: fn(i64, i64) -> i64| -> Run<Vec<i64>> {
            let mut results = apply(machine, op, name, operands)?.into_iter();
            Ok(sizes
                .into_iter()
                .filter_map(|size| results.by_ref().take(size).reduce(tightest))
                .collect())
        };
    let [lower_groups, upper_groups] = Parallel(op).groups();
    let starts = bounds("lowerBoundsMap", lower_groups, lower, i64::max)?;
    let ends = bounds("upperBoundsMap", upper_groups, upper, i64::min)?;
    let (steps, kinds) = (Parallel(op).steps(), Parallel(op).reductions());
    let identity = |(kind, ty): (&&str, ir::Type)| match arith::reduction_identity(kind, &ty) {
        Some(identity) => Value::of_attr(&identity),
        None => Err(Stop::unsupported(format!("the reduction '{kind}' has no identity"))),
    };
    let mut totals: Vec<Value> =
        kinds.iter().zip(op.result_types()).map(identity).collect::<Run<_>>()?;
    machine.for_each_point(&starts, &ends, &steps, |machine, point| {
        for ((total, part), kind) in
            totals.iter_mut().zip(machine.region(op, 0, point)?).zip(&kinds)
        {
            *total = arith::reduce(op, kind, total.clone(), part)?;
        }
        Ok(())
    })?;
    machine.define(op, totals)
}

/// The slice that a vector of `shape` covers, in the trailing dimensions, from `indices` on.
fn vector_slice(view: &View, indices: &[i64], shape: &[i64]) -> Run<View> {
    let leading = view.sizes.len().checked_sub(shape.len());
    let leading = leading
        .ok_or_else(|| Stop::unsupported("the vector has more dimensions than the memref"))?;
    view.slice(indices, &[&vec![1; leading], shape].concat(), &vec![1; indices.len()])
}

fn vector_load<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let (view, indices) = access(machine, op, "map", op.operands())?;
    let lanes =
        machine.read(&vector_slice(&view, &indices, op.result_type(0).shape().unwrap_or(&[]))?)?;
    machine.define(op, [Value::Lanes(lanes.into())])
}

fn vector_store<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let (view, indices) = access(machine, op, "map", &op.operands()[1..])?;
    let slice = vector_slice(&view, &indices, op.operand_type(0).shape().unwrap_or(&[]))?;
    let lanes = machine.get(op.operand(0))?.lanes().unwrap_or(&[]).to_vec();
    machine.write(&slice, lanes)
}

fn dma_start<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let (source, rest) = op.operands().split_at(1 + map(op, "src_map")?.inputs());
    let (target, rest) = rest.split_at(1 + map(op, "dst_map")?.inputs());
    let (source, target) =
        (access(machine, op, "src_map", source)?, access(machine, op, "dst_map", target)?);
    crate::memref::transfer(machine, source, target, &rest[1 + map(op, "tag_map")?.inputs()..])
}

/// The sizes by which `count` indices are linearized.
struct Basis {
    /// The bound on the outermost index. It takes no part in the computation, but rewrites rely on it.
    outer: Option<i64>,
    inner: Vec<i64>,
}

impl Basis {
    /// `None` if a size is poison or not positive, or if their product overflows.
    fn of(machine: &Machine<'_>, op: OpRef<'_>, count: usize) -> Option<Basis> {
        let mut sizes = machine.mixed_ints(op.ints("static_basis"), op.operand_group(1)).ok()?;
        sizes
            .iter()
            .try_fold(1i64, |product, &size| product.checked_mul(size).filter(|_| size > 0))?;
        let inner = sizes.split_off((sizes.len() + 1).checked_sub(count.max(1))?);
        Some(Basis { outer: sizes.pop().filter(|_| machine.leaves_choices_open()), inner })
    }

    fn admits(&self, outermost: i64) -> bool {
        self.outer.is_none_or(|bound| (0..bound).contains(&outermost))
    }
}

fn linearize<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let compute = || {
        let indices = machine.ints(op.operand_group(0)).ok()?;
        let (&first, rest) = indices.split_first()?;
        let basis = Basis::of(machine, op, indices.len()).filter(|basis| basis.admits(first))?;
        let is_disjoint = super::is_disjoint(op);
        rest.iter().zip(basis.inner).try_fold(first, |sum, (&index, size)| {
            let is_valid = !is_disjoint || (0..size).contains(&index);
            sum.checked_mul(size)?.checked_add(index).filter(|_| is_valid)
        })
    };
    machine.define(op, [compute().map_or(Value::Poison, Value::index)])
}

fn delinearize<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let count = op.results().len();
    let compute = || {
        let (mut rest, basis) = (machine.int(op.operand(0)).ok()?, Basis::of(machine, op, count)?);
        let mut indices = Vec::new();
        for &size in basis.inner.iter().rev() {
            indices.push(rest.rem_euclid(size));
            rest = rest.div_euclid(size);
        }
        indices.push(rest);
        basis.admits(rest).then(|| indices.into_iter().rev().map(Value::index).collect())
    };
    machine.define(op, compute().unwrap_or_else(|| vec![Value::Poison; count]))
}
