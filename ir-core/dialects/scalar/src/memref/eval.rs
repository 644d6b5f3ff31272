//! What each op does in a run.

use super::reshape::{groups, members};
use crate::arith;
use ir::interpret::{Eval, Fill, Flow, Machine, Run, Stop, Value, View};
use ir::spec::Hooks;
use ir::{DYNAMIC, OpRef, Type, ValueId, joined};
use std::rc::Rc;

pub(super) fn bind(hooks: &mut Hooks) {
    let mut eval = |name, eval| _ = hooks.op(name).interface(Eval(eval));
    eval("alloc", |machine, op| {
        let sizes = sizes(machine, op, op.operand_group(0))?;
        let view = machine.memory.allocate(op.result_type(0), sizes, Fill::Uninitialized)?;
        define(machine, op, view)
    });
    eval("alloca", |machine, op| {
        let sizes = sizes(machine, op, op.operand_group(0))?;
        let view = machine.memory.allocate_on_stack(op.result_type(0), sizes)?;
        define(machine, op, view)
    });
    eval("dealloc", |machine, op| machine.memory.free(&*source(machine, op)?).map(|()| Flow::Next));
    eval("realloc", realloc);
    eval("alloca_scope", |machine, op| machine.in_allocation_scope(|machine| machine.enter(op, 0)));
    eval("alloca_scope.return", |machine, op| machine.exit(op));
    eval("atomic_yield", |machine, op| machine.exit(op));
    eval("get_global", get_global);
    eval("load", |machine, op| {
        let (view, indices) = access(machine, op.operands())?;
        machine.define(op, [machine.memory.load(&view, &indices)?])
    });
    eval("store", |machine, op| {
        let (view, indices) = access(machine, &op.operands()[1..])?;
        let value = machine.get(op.operand(0))?.clone();
        machine.memory.store(&view, &indices, value).map(|()| Flow::Next)
    });
    eval("atomic_rmw", |machine, op| {
        let (kind, value) =
            (op.enum_case("kind").unwrap_or_default(), machine.get(op.operand(0))?.clone());
        update(machine, op, &op.operands()[1..], |_, old| arith::reduce(op, kind, old, value))
    });
    eval("generic_atomic_rmw", |machine, op| {
        update(machine, op, op.operands(), |machine, old| {
            Ok(machine.region(op, 0, vec![old])?.pop().unwrap_or(Value::Poison))
        })
    });
    eval("copy", copy);
    eval("dma_start", dma_start);
    for hint in ["prefetch", "dma_wait", "global"] {
        eval(hint, |_, _| Ok(Flow::Next));
    }
    eval("dim", |machine, op| {
        let size = usize::try_from(machine.int(op.operand(1))?).ok();
        let view = source(machine, op)?;
        let size = size.and_then(|dim| view.sizes.get(dim));
        machine.define(
            op,
            [Value::index(*size.ok_or_else(|| Stop::undefined("there is no such dimension"))?)],
        )
    });
    eval("rank", |machine, op| {
        machine.define(op, [Value::index(source(machine, op)?.sizes.len() as i64)])
    });
    eval("extract_strided_metadata", strided_metadata);
    eval("extract_aligned_pointer_as_index", |machine, op| {
        machine.choose("it reads an address")?;
        machine.define(op, [Value::index(source(machine, op)?.pointer())])
    });
    eval("distinct_objects", distinct_objects);
    for same_view in ["cast", "memory_space_cast", "assume_alignment"] {
        eval(same_view, |machine, op| define(machine, op, View::clone(&*source(machine, op)?)));
    }
    eval("reinterpret_cast", |machine, op| {
        let [offsets, sizes, strides] = offsets_sizes_and_strides(machine, op)?;
        let offset = offsets.first().copied().unwrap_or(0);
        define(machine, op, View { offset, sizes, strides, ..View::clone(&*source(machine, op)?) })
    });
    eval("subview", subview);
    eval("transpose", transpose);
    eval("reshape", reshape);
    eval("expand_shape", expand_shape);
    eval("collapse_shape", collapse_shape);
    eval("view", view_bytes);
}

fn source(machine: &Machine<'_>, op: OpRef<'_>) -> Run<Rc<View>> {
    machine.get(op.operand(0))?.view()
}

/// `operands` are a memref and then its indices.
fn access(machine: &Machine<'_>, operands: &[ValueId]) -> Run<(Rc<View>, Vec<i64>)> {
    Ok((machine.get(operands[0])?.view()?, machine.ints(&operands[1..])?))
}

/// The result's sizes, given the values of those that its type leaves open.
fn sizes(machine: &Machine<'_>, op: OpRef<'_>, dynamic: &[ValueId]) -> Run<Vec<i64>> {
    machine.mixed_ints(op.result_type(0).shape().unwrap_or(&[]), dynamic)
}

/// Makes `view` the result. It must have the sizes and the layout that the result's type states.
fn define<'a>(machine: &mut Machine<'a>, op: OpRef<'a>, mut view: View) -> Run<Flow> {
    let ty = op.result_type(0);
    let fits = |stated: i64, actual: i64| stated == DYNAMIC || stated == actual;
    let mut is_valid = ty.shape().is_none_or(|shape| {
        shape.len() == view.sizes.len()
            && shape.iter().zip(&view.sizes).all(|(a, b)| fits(*a, *b) && *b >= 0)
    });
    let layout = match ty.layout() {
        None if ty.rank().is_some() => Some((View::row_major_strides(&view.sizes), 0)),
        _ => ty.strides_and_offset(),
    };
    if let Some((strides, offset)) = layout.filter(|_| is_valid && view.element_count() > 0) {
        is_valid = fits(offset, view.offset);
        for ((&stated, actual), &size) in strides.iter().zip(&mut view.strides).zip(&view.sizes) {
            // The stride of a dimension of one element is never used, so any will do.
            if size == 1 && stated != DYNAMIC {
                *actual = stated;
            }
            is_valid &= fits(stated, *actual);
        }
    }
    if !is_valid {
        let (sizes, strides, offset) = (joined(&view.sizes), joined(&view.strides), view.offset);
        return Err(Stop::undefined(format!(
            "sizes [{sizes}], strides [{strides}] and offset {offset} do not fit '{ty}'"
        )));
    }
    machine.define(op, [Value::Memref(Rc::new(view))])
}

fn realloc<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let (old, sizes) = (source(machine, op)?, sizes(machine, op, &op.operands()[1..])?);
    let new = machine.memory.allocate(op.result_type(0), sizes, Fill::Uninitialized)?;
    let mut contents = machine.read(&old)?;
    contents.truncate(new.element_count() as usize);
    machine.write(&new, contents)?;
    machine.memory.free(&old)?;
    define(machine, op, new)
}

fn get_global<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let symbol = op.attr("name").ok_or_else(|| Stop::unsupported("it names no global"))?;
    let (name, global) = (symbol.to_string(), machine.symbol(op, symbol));
    let fill = match global.and_then(|global| global.attr("initial_value")) {
        Some(value) if value.is_unit() => Some(Fill::Uninitialized),
        value => value.and_then(|value| op.body.resources.elements(value)).map(Fill::Constant),
    };
    let fill = fill.or_else(|| machine.outside_contents(&name));
    let fill =
        fill.ok_or_else(|| Stop::unsupported(format!("the contents of {name} are not known")))?;
    let is_constant = global.is_some_and(|global| global.attr("constant").is_some());
    let view = machine.memory.global(&name, op.result_type(0), fill, is_constant)?;
    define(machine, op, view)
}

/// Replaces one element. The result is the old value for `atomic_rmw` and its generic form alike.
fn update<'a>(
    machine: &mut Machine<'a>,
    op: OpRef<'a>,
    place: &[ValueId],
    compute: impl FnOnce(&mut Machine<'a>, Value) -> Run<Value>,
) -> Run<Flow> {
    let (view, indices) = access(machine, place)?;
    let old = machine.memory.load(&view, &indices)?;
    let new = compute(machine, old.clone())?;
    machine.memory.store(&view, &indices, new)?;
    machine.define(op, [old])
}

fn copy<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let (from, to) = (source(machine, op)?, machine.get(op.operand(1))?.view()?);
    if from.sizes != to.sizes {
        return Err(Stop::undefined("the two memrefs differ in shape"));
    }
    if from != to && from.may_overlap(&to) {
        machine.choose("it copies between buffers that may overlap")?;
    }
    let contents = machine.read(&from)?;
    machine.write(&to, contents)
}

fn dma_start<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let split = |operands: &'a [ValueId]| {
        operands.split_at(1 + op.body.ty(operands[0]).rank().unwrap_or(0))
    };
    let (source, rest) = split(op.operands());
    let (target, rest) = split(rest);
    let extent = [&rest[..1], split(&rest[1..]).1].concat();
    transfer(machine, access(machine, source)?, access(machine, target)?, &extent)
}

/// A DMA transfer, done at once. `extent` is the element count, and any stride operands.
pub(crate) fn transfer(
    machine: &mut Machine<'_>,
    source: (Rc<View>, Vec<i64>),
    target: (Rc<View>, Vec<i64>),
    extent: &[ValueId],
) -> Run<Flow> {
    let &[count] = machine.ints(extent)?.as_slice() else {
        return Err(Stop::unsupported("the transfer is strided"));
    };
    let run = |(view, indices): (Rc<View>, Vec<i64>)| -> Run<View> {
        let ones = vec![1; indices.len()];
        Ok(View {
            sizes: vec![count.max(0)],
            strides: vec![1],
            ..view.slice(&indices, &ones, &ones)?
        })
    };
    let contents = machine.read(&run(source)?)?;
    machine.write(&run(target)?, contents)
}

fn strided_metadata<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let view = source(machine, op)?;
    let base = View { offset: 0, sizes: Vec::new(), strides: Vec::new(), ..View::clone(&view) };
    let numbers = [&view.offset].into_iter().chain(&view.sizes).chain(&view.strides);
    machine.define(
        op,
        [Value::Memref(Rc::new(base))].into_iter().chain(numbers.copied().map(Value::index)),
    )
}

fn distinct_objects<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let values = machine.values(op.operands())?;
    let views: Vec<Rc<View>> = values.iter().map(Value::view).collect::<Run<_>>()?;
    if (0..views.len()).any(|at| views[..at].iter().any(|earlier| earlier.may_overlap(&views[at])))
    {
        machine.choose("its operands may overlap")?;
    }
    machine.define(op, values)
}

fn offsets_sizes_and_strides(machine: &Machine<'_>, op: OpRef<'_>) -> Run<[Vec<i64>; 3]> {
    let list = |slot, name| machine.mixed_ints(op.ints(name), op.operand_group(slot));
    Ok([list(1, "static_offsets")?, list(2, "static_sizes")?, list(3, "static_strides")?])
}

/// The view that has the dimensions `dims` of `view`, in that order.
fn with_dims(view: &View, dims: &[usize]) -> View {
    let pick = |all: &[i64]| dims.iter().map(|&dim| all[dim]).collect();
    View { sizes: pick(&view.sizes), strides: pick(&view.strides), ..view.clone() }
}

fn subview<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let [offsets, sizes, strides] = offsets_sizes_and_strides(machine, op)?;
    let slice = source(machine, op)?.slice(&offsets, &sizes, &strides)?;
    let mut wanted = op.result_type(0).shape().unwrap_or(&[]).iter().peekable();
    let stated = op.ints("static_sizes");
    let kept: Vec<usize> =
        (0..stated.len()).filter(|&dim| wanted.next_if_eq(&&stated[dim]).is_some()).collect();
    define(machine, op, with_dims(&slice, &kept))
}

fn transpose<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let order = op.attr("permutation").and_then(|map| map.as_affine_map()?.dim_positions());
    let order: Vec<usize> = order.into_iter().flatten().map(|dim| dim as usize).collect();
    define(machine, op, with_dims(&*source(machine, op)?, &order))
}

fn reshape<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let (old, shape) = (source(machine, op)?, machine.get(op.operand(1))?.view()?);
    let size = |size: &Value| Ok(size.int()?.to_i64().unwrap_or(-1));
    let sizes: Vec<i64> = machine.read(&shape)?.iter().map(size).collect::<Run<_>>()?;
    regroup(
        machine,
        op,
        View { strides: View::row_major_strides(&sizes), sizes, ..View::clone(&old) },
    )
}

/// Defines a view that must have as many elements as the source.
fn regroup<'a>(machine: &mut Machine<'a>, op: OpRef<'a>, view: View) -> Run<Flow> {
    if view.element_count() != source(machine, op)?.element_count() {
        return Err(Stop::undefined("the number of elements changes"));
    }
    define(machine, op, view)
}

fn expand_shape<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let old = source(machine, op)?;
    let sizes = machine.mixed_ints(op.ints("static_output_shape"), &op.operands()[1..])?;
    let mut strides = vec![1; sizes.len()];
    for (group, outer) in groups(op).iter().zip(&old.strides) {
        for (&dim, inner) in group.iter().zip(View::row_major_strides(&members(&sizes, group))) {
            strides[dim] = inner.saturating_mul(*outer);
        }
    }
    regroup(machine, op, View { sizes, strides, ..View::clone(&old) })
}

fn collapse_shape<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let old = source(machine, op)?;
    let mut view = with_dims(&old, &[]);
    for group in groups(op) {
        let (mut size, mut stride) = (1i64, 1);
        for dim in group.into_iter().rev().filter(|&dim| old.sizes[dim] != 1) {
            if size == 1 {
                stride = old.strides[dim];
            } else if old.strides[dim] != stride.saturating_mul(size) && old.element_count() > 0 {
                return Err(Stop::undefined("the collapsed dimensions are not contiguous"));
            }
            size = size.saturating_mul(old.sizes[dim]);
        }
        view.sizes.push(size);
        view.strides.push(stride);
    }
    regroup(machine, op, view)
}

fn view_bytes<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let (bytes, sizes) = (source(machine, op)?, sizes(machine, op, &op.operands()[2..])?);
    let base = bytes.base.saturating_add(machine.int(op.operand(1))?);
    let (element, strides) =
        (Type::clone(op.result_type(0).element_or_self()), View::row_major_strides(&sizes));
    define(machine, op, View { buffer: bytes.buffer, base, element, offset: 0, sizes, strides })
}
