//! Prints the custom syntax of `scf` ops.

use super::bounds::{FORALL_BOUNDS, dimensions};
use super::forall_patterns::shared_arguments;
use crate::memref::mixed::{self, Mixed};
use crate::syntax::{print_assignments, print_results};
use ir::print::{Printer, RegionStyle};
use ir::spec::OPERAND_SEGMENTS;
use ir::{OpRef, ValueId};

/// ` {...}`, whose arguments the header has named.
fn body(printer: &mut Printer<'_>, op: OpRef<'_>, region: usize, shows_terminator: bool) {
    printer.write(" ");
    printer.region(op.region(region), RegionStyle::new(false, shows_terminator));
}

fn value_list(printer: &mut Printer<'_>, opening: &str, values: &[ValueId]) {
    printer.write(opening);
    printer.values(values);
    printer.write(")");
}

pub(super) fn execute_region(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.optional_arrow_types(&op.result_types());
    if op.attr("no_inline").is_some() {
        printer.write(" no_inline");
    }
    body(printer, op, 0, true);
    printer.attr_dict(op.attrs(), &["no_inline"]);
}

pub(super) fn for_loop(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(if op.attr("unsignedCmp").is_some() { " unsigned " } else { " " });
    let arguments = op.region_arguments(0);
    printer.value(arguments[0]);
    for (word, &bound) in [" = ", " to ", " step "].into_iter().zip(op.operands()) {
        printer.write(word);
        printer.value(bound);
    }
    print_assignments(printer, " iter_args(", &arguments[1..], &op.operands()[3..]);
    print_results(printer, op);
    if !op.operand_type(0).is_index() {
        printer.write("  : ");
        printer.ty(op.operand_type(0));
    }
    body(printer, op, 0, !op.results().is_empty());
    printer.attr_dict(op.attrs(), &["unsignedCmp"]);
}

pub(super) fn forall(printer: &mut Printer<'_>, op: OpRef<'_>) {
    let dimensions = dimensions(op);
    value_list(printer, " (", &op.region_arguments(0)[..dimensions.len()]);
    let is = |bound: Mixed, wanted: i64| bound.constant(op.body) == Some(wanted);
    let is_normalized = dimensions.iter().all(|&[lower, _, step]| is(lower, 0) && is(step, 1));
    let parts: &[_] =
        if is_normalized { &[(1, " in (")] } else { &[(0, " = ("), (1, " to ("), (2, " step (")] };
    for &(part, opening) in parts {
        printer.write(opening);
        let (entries, values) = FORALL_BOUNDS[part];
        mixed::print(printer, op.ints(entries), op.group(values));
        printer.write(")");
    }
    print_assignments(printer, " shared_outs(", shared_arguments(op), op.group("outputs"));
    print_results(printer, op);
    let updates = op.region_terminator(0).and_then(|end| end.entry_block(0));
    let has_updates = updates.is_some_and(|block| op.body.first_op(block).is_some());
    body(printer, op, 0, has_updates || !op.results().is_empty());
    let [lower, upper, step] = FORALL_BOUNDS.map(|(attr, _)| attr);
    printer.attr_dict(op.attrs(), &[OPERAND_SEGMENTS, lower, upper, step]);
}

pub(super) fn in_parallel(printer: &mut Printer<'_>, op: OpRef<'_>) {
    body(printer, op, 0, true);
    printer.attr_dict(op.attrs(), &[]);
}

pub(super) fn if_op(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(" ");
    printer.value(op.operand(0));
    print_results(printer, op);
    body(printer, op, 0, !op.results().is_empty());
    if op.entry_block(1).is_some() {
        printer.write(" else");
        body(printer, op, 1, !op.results().is_empty());
    }
    printer.attr_dict(op.attrs(), &[]);
}

pub(super) fn parallel(printer: &mut Printer<'_>, op: OpRef<'_>) {
    value_list(printer, " (", op.region_arguments(0));
    for (slot, opening) in [" = (", " to (", " step (", " init ("].into_iter().enumerate() {
        if !op.operand_group(slot).is_empty() {
            value_list(printer, opening, op.operand_group(slot));
        }
    }
    printer.optional_arrow_types(&op.result_types());
    body(printer, op, 0, true);
    printer.attr_dict(op.attrs(), &[OPERAND_SEGMENTS]);
}

pub(super) fn while_loop(printer: &mut Printer<'_>, op: OpRef<'_>) {
    print_assignments(printer, " (", op.region_arguments(0), op.operands());
    printer.write(" : ");
    printer.function_type(&op.operand_types(), &op.result_types());
    body(printer, op, 0, true);
    printer.write(" do ");
    printer.region(op.region(1), RegionStyle::FULL);
    printer.attr_dict_with_keyword(op.attrs(), &[]);
}

pub(super) fn index_switch(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(" ");
    printer.value(op.operand(0));
    printer.attr_dict(op.attrs(), &["cases"]);
    if !op.results().is_empty() {
        printer.write(" -> ");
        printer.value_types(op.results());
    }
    printer.write(" ");
    for (case, region) in op.ints("cases").iter().zip(1..) {
        printer.newline();
        write!(printer, "case {case}");
        body(printer, op, region, true);
    }
    printer.newline();
    printer.write("default");
    let is_telling = op
        .region_terminator(0)
        .is_some_and(|end| !end.operands().is_empty() || !end.attrs().is_empty());
    body(printer, op, 0, is_telling);
}
