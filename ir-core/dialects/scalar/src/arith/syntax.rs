//! What the declarations leave to code: verifiers, result names and the types of `select`.

use ir::attr::AttrKind;
use ir::parse::{Parser, Tok};
use ir::print::Printer;
use ir::spec::{Hooks, ParsedArg, PrintedArg};
use ir::{Checked, OpRef, Type, ValueId, require};

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.directive("SelectTypes", parse_select_types, print_select_types);
    hooks.op("constant").verify(verify_constant).names(name_constant);
    hooks.op("muli").names(name_scalable_size);
    hooks.op("select").predicates(verify_select);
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

fn verify_constant(op: OpRef<'_>) -> Checked {
    let (ty, Some(value)) = (op.result_type(0), op.attr("value")) else { return Ok(()) };
    require!(op, ty.is_signless() || !ty.is_integer(), "integer return type must be signless");
    // A dialect may define elements of its own.
    let is_foreign =
        matches!(value.kind(), AttrKind::Opaque { .. }) && (ty.is_shaped() || ty.is_opaque());
    require!(
        op,
        value.to_bits().is_some() || value.is_elements() || is_foreign,
        "value must be an integer, float, or elements attribute"
    );
    // The slip in the first word is MLIR's, and `expected-error` lines match on it.
    require!(
        op,
        !ty.is_scalable() || value.splat_value().is_some() || is_foreign,
        "intializing scalable vectors with elements attribute is not supported unless it's a vector splat"
    );
    Ok(())
}

fn verify_select(op: OpRef<'_>) -> Checked {
    let (condition, result) = (op.operand_type(0), op.result_type(0));
    let fits = condition.is_int(1) || (result.is_shaped() && *condition == bool_like(result));
    require!(
        op,
        fits || condition.is_opaque() || result.is_opaque(),
        "failed to verify that condition is signless i1 or has matching shape"
    );
    Ok(())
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
