//! The `complex` dialect.

mod eval;
mod fold;

use crate::arith;
use ir::parse::{Parser, Tok};
use ir::print::Printer;
use ir::spec::{Dialect, Hooks};
use ir::{Attr, Checked, Instance, OpId, OpRef, Rewriter, Type, require};

pub static DIALECT: Dialect =
    Dialect::new("complex", &[include_str!("ops.decl")], &[&arith::DIALECT], bind);

fn bind(hooks: &mut Hooks) {
    hooks.dialect.materialize = Some(materialize);
    hooks.type_test("float_parts", |ty| ty.as_complex().is_some_and(Type::is_float));
    hooks.transform("part_type", |ty| ty.as_complex().cloned());
    hooks.attr("number").parse(parse_number).print(print_number);
    hooks.op("constant").verify(verify_constant).names(|op, name| name(op.result(0), "cst"));
    hooks.op("bitcast").verify(verify_bitcast);
    eval::bind(hooks);
    fold::bind(hooks);
}

/// The constant op for a folded complex number, or for anything that `arith` has one for.
pub fn materialize(rw: &mut Rewriter<'_>, value: &Attr, ty: &Type) -> Option<OpId> {
    match (value.as_array(), ty.as_complex()) {
        (Some([real, imaginary]), Some(part))
            if real.ty() == Some(part) && imaginary.ty() == Some(part) =>
        {
            Some(rw.create("complex.constant").attr("value", value.clone()).result(ty).build())
        }
        _ => arith::materialize(rw, value, ty),
    }
}

/// `<:f32 1.0, 2.0>`
fn parse_number(parser: &mut Parser<'_>) -> Checked<Vec<Attr>> {
    parser.expect(Tok::Less)?;
    parser.expect(Tok::Colon)?;
    let (span, part) = (parser.span(), parser.ty()?);
    let kind = part.as_float().ok_or_else(|| {
        parser.plain_error(span, "element type of the complex attribute must be float like type")
    })?;
    let real = parser.float_of(kind)?;
    parser.expect(Tok::Comma)?;
    let imaginary = parser.float_of(kind)?;
    parser.expect(Tok::Greater)?;
    Ok(vec![Attr::ap_float(real), Attr::ap_float(imaginary), Attr::of_type(Type::complex(part))])
}

fn print_number(printer: &mut Printer<'_>, number: &Instance) {
    if let [Some(real), Some(imaginary)] = [0, 1].map(|at| number.params.get(at)?.as_float()) {
        write!(printer, "<:{} {real}, {imaginary}>", real.kind().name());
    }
}

fn verify_constant(op: OpRef<'_>) -> Checked {
    let Some([real, imaginary]) = op.attr("value").and_then(Attr::as_array) else {
        return Err(op.error(
            "requires 'value' to be a complex constant, represented as array of two values",
        ));
    };
    let is_number = |part: &&Attr| part.to_bits().is_some();
    let [Some(real), Some(imaginary)] =
        [real, imaginary].map(|part| Some(part).filter(is_number)?.ty())
    else {
        return Err(op.error("requires attribute's elements to be float or integer attributes"));
    };
    let Some(part) = op.result_type(0).as_complex() else { return Ok(()) };
    require!(
        op,
        real == part && imaginary == part,
        "requires attribute's element types ('{real}', '{imaginary}') to match the element type of the \
         op's return type ('{part}')"
    );
    Ok(())
}

fn verify_bitcast(op: OpRef<'_>) -> Checked {
    let (from, to) = (op.operand_type(0), op.result_type(0));
    if from == to || from.is_opaque() || to.is_opaque() {
        return Ok(());
    }
    let width =
        |ty: &Type| ty.as_complex().map_or(ty.bit_width(), |part| Some(2 * part.bit_width()?));
    require!(op, width(from).is_some(), "operand must be int/float/complex");
    require!(op, width(to).is_some(), "result must be int/float/complex");
    require!(
        op,
        from.as_complex().is_some() != to.as_complex().is_some(),
        "requires that either input or output has a complex type"
    );
    require!(op, width(from) == width(to), "casting bitwidths do not match");
    Ok(())
}
