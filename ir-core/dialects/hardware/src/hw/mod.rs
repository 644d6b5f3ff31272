//! The part of `hw` that Calyx programs use: constants, and external modules with parameters.

mod external;

pub use external::{Parameter, ports};
pub(crate) use external::{parse_parameters, print_parameters};

use ir::parse::Parser;
use ir::print::Printer;
use ir::{Attr, Checked, Dialect, Fold, Hooks, OpRef, OpState, Type, ValueId, require};

pub(crate) static DIALECT: Dialect = Dialect::new("hw", &[include_str!("ops.decl")], &[], bind);

fn bind(hooks: &mut Hooks) {
    hooks
        .op("constant")
        .parse(parse_constant)
        .print(print_constant)
        .verify(verify_constant)
        .names(name_constant)
        .fold(|op, _| op.attr("value").cloned().map(Fold::constant));
    hooks.dialect.materialize = Some(|rw, value, ty| {
        (ty.is_signless() && value.as_int().is_some() && value.ty() == Some(ty))
            .then(|| rw.create("hw.constant").attr("value", value.clone()).result(ty).build())
    });
    external::bind(hooks);
}

fn parse_constant(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let (start, value) = (parser.span(), parser.attr()?);
    let Some(ty) = value.as_int().and(value.ty()) else {
        return Err(parser.error(start, "invalid kind of attribute specified"));
    };
    state.result_types.push(ty.clone());
    state.attrs.set("value", value);
    parser.attr_dict(&mut state.attrs)
}

fn print_constant(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(" ");
    op.attr("value").into_iter().for_each(|value| printer.attr(value));
    printer.attr_dict(op.attrs(), &["value"]);
}

fn verify_constant(op: OpRef<'_>) -> Checked {
    let value = op.attr("value").and_then(Attr::as_int);
    require!(op, value.is_some(), "attribute 'value' must be an integer");
    let ty = op.result_type(0);
    if !ty.is_opaque() && ty.bit_width() != value.map(|value| value.width()) {
        return Err(op.plain_error("hw.constant attribute bitwidth doesn't match return type"));
    }
    Ok(())
}

/// `%true`, `%c4_i32`, or `%cst` for a float.
pub(crate) fn name_constant(op: OpRef<'_>, name: &mut dyn FnMut(ValueId, &str)) {
    let ty: &Type = op.result_type(0);
    let text = match op.attr("value").and_then(Attr::as_int) {
        Some(value) if value.width() == 1 => (!value.is_zero()).to_string(),
        Some(value) => format!("c{}_{ty}", value.to_decimal(true)),
        None => "cst".to_owned(),
    };
    name(op.result(0), &text);
}
