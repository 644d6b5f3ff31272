//! What a structured op on buffers does in a run. Its loops run in order.

use super::structure::{Structure, is_on_buffers, operand_sizes};
use ir::OpRef;
use ir::interpret::{Eval, Flow, Machine, Run, Stop, Value};
use ir::spec::Hooks;

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("Structured").interface(Eval(loop_nest));
    hooks.op("yield").interface(Eval(|machine, op| machine.exit(op)));
    // The op around it has defined its result.
    hooks.op("index").interface(Eval(|_, _| Ok(Flow::Next)));
}

fn loop_nest<'a>(machine: &mut Machine<'a>, op: OpRef<'a>) -> Run<Flow> {
    let structure = Structure::of(op);
    let sources = structure.loop_sources().filter(|_| is_on_buffers(op));
    let sources = sources.ok_or_else(|| Stop::unsupported("it works on tensors"))?;
    let (operands, inputs) = (machine.values(op.operands())?, op.operand_group(0).len());
    let size = |&(operand, dim): &(usize, usize)| Ok(operands[operand].view()?.sizes[dim]);
    let ends = sources.iter().map(size).collect::<Run<Vec<i64>>>()?;
    require_matching_sizes(op, &structure, &operands, &ends)?;
    let positions: Vec<OpRef<'a>> = op
        .body
        .children(op.id)
        .map(|it| op.body.op(it))
        .filter(|it| it.is("linalg.index"))
        .collect();
    machine.for_each_point(
        &vec![0; ends.len()],
        &ends,
        &vec![1; ends.len()],
        |machine, point| {
            for &position in &positions {
                machine.define(
                    position,
                    point.get(position.int("dim").unwrap_or(0) as usize).cloned(),
                )?;
            }
            let point: Vec<i64> = point
                .iter()
                .map(|index| Ok(index.int()?.to_i64().unwrap_or(0)))
                .collect::<Run<_>>()?;
            let subscripts: Option<Vec<Vec<i64>>> =
                structure.maps.iter().map(|map| map.evaluate(&point)).collect();
            let subscripts =
                subscripts.ok_or_else(|| Stop::undefined("an indexing map has no value"))?;
            let element = |(operand, at): (&Value, &Vec<i64>)| match operand {
                Value::Memref(view) => machine.memory.load(view, at),
                scalar => Ok(scalar.clone()),
            };
            let elements = operands.iter().zip(&subscripts).map(element).collect::<Run<_>>()?;
            for (index, element) in (inputs..operands.len()).zip(machine.region(op, 0, elements)?) {
                machine.memory.store(&*operands[index].view()?, &subscripts[index], element)?;
            }
            Ok(())
        },
    )?;
    Ok(Flow::Next)
}

/// All dimensions that one loop runs along must be equally long.
fn require_matching_sizes(
    op: OpRef<'_>,
    structure: &Structure,
    operands: &[Value],
    ends: &[i64],
) -> Run {
    for (index, map) in structure
        .maps
        .iter()
        .enumerate()
        .filter(|(index, _)| !operand_sizes(op.operand_type(*index)).is_empty())
    {
        for (subscript, &size) in map.results.iter().zip(&operands[index].view()?.sizes) {
            if let Some(&end) = subscript
                .as_dim()
                .and_then(|dim| ends.get(dim as usize))
                .filter(|&&end| end != size)
            {
                return Err(Stop::undefined(format!(
                    "operand #{index} has a size of {size} where a loop has {end} iterations"
                )));
            }
        }
    }
    Ok(())
}
