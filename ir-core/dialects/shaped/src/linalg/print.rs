//! Prints the custom syntax of structured ops, and names their values.

use super::named::Named;
use super::structure::{MEMOIZED_MAPS, default_maps, inputs_and_outputs, is_reduction, maps_attr};
use dialects_scalar::memref::name_after_op;
use ir::print::{Printer, RegionStyle};
use ir::spec::{Hooks, OPERAND_SEGMENTS};
use ir::{Attr, Attrs, OpRef, ValueId, joined};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("Named").print(named);
    hooks.op("contract").print(named);
    hooks.op("generic").print(generic).names(|op, name| name_arguments(op, "out", name));
    hooks.op("map").print(|printer, op| with_body(printer, op, None)).names(|op, name| {
        name_result(op, "mapped", name);
        name_arguments(op, "init", name);
    });
    hooks.op("reduce").print(|printer, op| with_body(printer, op, Some("dimensions"))).names(
        |op, name| {
            name_result(op, "reduced", name);
            name_arguments(op, "init", name);
        },
    );
    hooks
        .op("transpose")
        .print(|printer, op| destination_parts(printer, op, Some("permutation")))
        .names(|op, name| name_result(op, "transposed", name));
    hooks
        .op("broadcast")
        .print(|printer, op| destination_parts(printer, op, Some("dimensions")))
        .names(|op, name| name_result(op, "broadcasted", name));
    hooks.op("Relayout").names(name_after_op);
    hooks.op("yield").print(yield_op);
}

fn name_result(op: OpRef<'_>, word: &str, name: &mut dyn FnMut(ValueId, &str)) {
    if let Some(&first) = op.results().first() {
        name(first, word);
    }
}

fn name_arguments(op: OpRef<'_>, output: &str, name: &mut dyn FnMut(ValueId, &str)) {
    let inputs = op.operand_group(0).len();
    for (index, &argument) in op.region_arguments(0).iter().enumerate() {
        name(argument, if index < inputs { "in" } else { output });
    }
}

fn operands(printer: &mut Printer<'_>, op: OpRef<'_>) {
    let (inputs, outputs) = inputs_and_outputs(op);
    for (keyword, values) in [("ins", inputs), ("outs", outputs)] {
        if !values.is_empty() {
            write!(printer, " {keyword}(");
            printer.values(values);
            printer.write(" : ");
            printer.value_types(values);
            printer.write(")");
        }
    }
}

fn named(printer: &mut Printer<'_>, op: OpRef<'_>) {
    let mut elided = vec![OPERAND_SEGMENTS, MEMOIZED_MAPS];
    if let Some(kind) = op.attr("kind").filter(|_| op.spec.is_inherent("kind")) {
        printer.write(" kind=");
        printer.attr(kind);
        elided.push("kind");
    }
    if let Some(maps) = op.attr("indexing_maps").filter(|_| op.spec.is_inherent("indexing_maps")) {
        let usual = default_maps(op.interface::<Named>(), &op.operand_types(), op.attrs());
        if op.is("linalg.contract") || *maps != maps_attr(&usual) {
            printer.write(" indexing_maps = ");
            printer.attr(maps);
        }
        elided.push("indexing_maps");
    }
    printer.attr_dict(op.attrs(), &elided);
    operands(printer, op);
    printer.optional_arrow_types(&op.result_types());
}

fn generic(printer: &mut Printer<'_>, op: OpRef<'_>) {
    const LEADING: [&str; 4] = ["doc", "indexing_maps", "iterator_types", "library_call"];
    let (mut leading, mut others) = (op.attrs().clone(), op.attrs().clone());
    leading.retain(|name, _| LEADING.contains(&name.as_str()));
    others.retain(|name, _| !leading.contains(name) && name != OPERAND_SEGMENTS);
    let iterators = op.attr("iterator_types").and_then(Attr::as_array).unwrap_or(&[]);
    let word =
        |iterator| Attr::string(if is_reduction(iterator) { "reduction" } else { "parallel" });
    leading.set("iterator_types", Attr::array(iterators.iter().map(word).collect()));
    printer.attr_dict(&leading, &[]);
    operands(printer, op);
    if !others.is_empty() {
        printer.write(" attrs = ");
        printer.attr_dict(&others, &[]);
    }
    printer.write(" ");
    printer.region(op.region(0), RegionStyle::FULL);
    printer.optional_arrow_types(&op.result_types());
}

fn destination_parts(printer: &mut Printer<'_>, op: OpRef<'_>, dims: Option<&str>) {
    operands(printer, op);
    if let Some(name) = dims {
        write!(printer, " {name} = [{}] ", joined(op.ints(name)));
    }
    printer.attr_dict(op.attrs(), dims.as_slice());
}

/// The one op of a body that `{ arith.addf }` would give back.
fn short_body<'a>(op: OpRef<'a>, takes_output: bool) -> Option<OpRef<'a>> {
    let (end, (output, inputs)) = (op.region_terminator(0)?, op.region_arguments(0).split_last()?);
    let payload = op.body.op(op.body.previous_op(end.id)?);
    let wanted = takes_output.then_some(output).into_iter().chain(inputs);
    let is_short = op.body.previous_op(payload.id).is_none()
        && !payload.operands().is_empty()
        && payload.operands().iter().eq(wanted)
        && payload.results().len() == 1
        && payload.results() == end.operands()
        && payload.regions().is_empty()
        && !payload.is_unparsed();
    is_short.then_some(payload)
}

fn with_body(printer: &mut Printer<'_>, op: OpRef<'_>, dims: Option<&str>) {
    if let Some(payload) = short_body(op, dims.is_some()) {
        let mut attrs: Attrs = payload.attrs().clone();
        attrs.retain(|_, value| {
            let flags = value.instance().filter(|it| it.name() == "arith.fastmath");
            flags.and_then(|it| it.params.first()?.as_i64()) != Some(0)
        });
        write!(printer, " {{ {}", payload.name());
        printer.attr_dict(&attrs, &[]);
        printer.write(" }");
        return destination_parts(printer, op, dims);
    }
    destination_parts(printer, op, dims);
    printer.indented(|printer| {
        printer.newline();
        printer.write("(");
        printer.list(op.region_arguments(0), |printer, &argument| {
            printer.argument(argument, true, None)
        });
        printer.write(") ");
        printer.region(op.region(0), RegionStyle::new(false, true));
    });
}

fn yield_op(printer: &mut Printer<'_>, op: OpRef<'_>) {
    if op.operands().is_empty() {
        return printer.attr_dict(op.attrs(), &[]);
    }
    printer.write(" ");
    printer.values(op.operands());
    printer.attr_dict(op.attrs(), &[]);
    printer.write(" : ");
    printer.value_types(op.operands());
}
