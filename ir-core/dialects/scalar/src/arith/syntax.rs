//! The types of `select`, and the names of results.

use ir::parse::{Parser, Tok};
use ir::print::Printer;
use ir::spec::{Hooks, ParsedArg, PrintedArg};
use ir::{Checked, OpRef, Type, ValueId};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.directive("SelectTypes", parse_select_types, print_select_types);
    hooks.op("constant").names(name_constant);
    hooks.op("muli").names(name_scalable_size);
}

/// `i1`, in the shape of `ty`.
pub(super) fn bool_like(ty: &Type) -> Type {
    if ty.is_unknown() { ty.clone() } else { ty.with_element(Type::i1()) }
}

fn parse_select_types(parser: &mut Parser<'_>, args: &mut [ParsedArg]) -> Checked {
    let first = parser.ty()?;
    let (condition, result) =
        if parser.eat(Tok::Comma) { (first, parser.ty()?) } else { (Type::i1(), first) };
    args[0].types = vec![condition];
    args[1].types = vec![result];
    Ok(())
}

fn print_select_types(printer: &mut Printer<'_>, args: &[PrintedArg<'_>]) {
    printer.types(args[0].types.iter().filter(|ty| ty.is_shaped()).chain(&args[1].types));
}

fn name_constant(op: OpRef<'_>, name: &mut dyn FnMut(ValueId, &str)) {
    let ty = op.result_type(0);
    match op.attr("value").and_then(|value| value.as_int()) {
        None => name(op.result(0), "cst"),
        Some(value) if value.width() == 1 => {
            name(op.result(0), if value.is_zero() { "false" } else { "true" });
        }
        Some(value) if ty.is_index() => name(op.result(0), &format!("c{value}")),
        Some(value) => name(op.result(0), &format!("c{value}_i{}", value.width())),
    }
}

/// A constant times `vector.vscale` is called `%c4_vscale`.
fn name_scalable_size(op: OpRef<'_>, name: &mut dyn FnMut(ValueId, &str)) {
    if !op.result_type(0).is_index() {
        return;
    }
    for (base, scale) in [(op.operand(0), op.operand(1)), (op.operand(1), op.operand(0))] {
        if op.body.defining_op(scale).is_some_and(|scale| scale.name() == "vector.vscale")
            && let Some(base) = op.body.constant_int(base)
        {
            return name(op.result(0), &format!("c{base}_vscale"));
        }
    }
}
