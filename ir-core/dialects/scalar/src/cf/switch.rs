//! The syntax, checks and builder of `cf.switch`.

use super::Target;
use ir::parse::{Parser, Tok};
use ir::print::Printer;
use ir::rewrite::Values;
use ir::spec::OPERAND_SEGMENTS;
use ir::{ApInt, Attr, BlockId, Checked, OpId, OpRef, OpState, Rewriter, Type, ValueId, require};

/// The value of case number `case`, at the width of the flag.
pub(super) fn case_value(op: OpRef<'_>, case: usize) -> Option<ApInt> {
    op.attr("case_values")?.as_dense()?.number(case)
}

pub(super) fn case_values(op: OpRef<'_>) -> impl Iterator<Item = ApInt> {
    (0..op.successors().len() - 1).map_while(move |case| case_value(op, case))
}

/// The number of the successor that is taken for a value of the flag.
pub(super) fn successor_for(op: OpRef<'_>, flag: &ApInt) -> usize {
    case_values(op).position(|value| value == *flag).map_or(0, |case| case + 1)
}

/// Adds all that follows the flag.
fn add_targets(
    state: &mut OpState,
    ty: &Type,
    default: Target<'_>,
    cases: &[(ApInt, BlockId, Values)],
) {
    state.successors.push(default.0);
    state.operands.extend_from_slice(default.1);
    for (_, block, values) in cases {
        state.successors.push(*block);
        state.operands.extend_from_slice(values);
    }
    let sizes = Vec::from_iter(cases.iter().map(|(_, _, values)| values.len() as i32));
    state.attrs.set("case_operand_segments", Attr::i32_array(&sizes));
    state.set_segments(&[1, default.1.len(), state.operands.len() - 1 - default.1.len()]);
    if !cases.is_empty() {
        let values =
            Vec::from_iter(cases.iter().map(|(value, ..)| Attr::ap_int(value.clone(), ty.clone())));
        let values = Attr::dense(Type::vector(vec![cases.len() as i64], ty.clone()), &values);
        state.attrs.extend(values.map(|values| ("case_values", values)));
    }
}

/// Each case is a value as wide as the flag, a block, and the values for its arguments.
pub fn switch(
    rw: &mut Rewriter<'_>,
    flag: ValueId,
    default: Target<'_>,
    cases: &[(ApInt, BlockId, Values)],
) -> OpId {
    let spec = super::DIALECT.op("switch").expect("the op is declared");
    let mut state = OpState::new(spec, rw.origin.clone());
    state.operands.push(flag);
    add_targets(&mut state, rw.ty(flag), default, cases);
    rw.insert(state)
}

pub(super) fn parse(parser: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let flag = parser.operand()?;
    parser.expect(Tok::Colon)?;
    let (span, ty) = (parser.span(), parser.ty()?);
    let width = ty.bit_width().filter(|_| ty.is_integer());
    let width = width.ok_or_else(|| parser.error(span, "invalid kind of type specified"))?;
    parser.add_operands(state, &[flag], &ty);
    parser.expect(Tok::Comma)?;
    parser.expect(Tok::LSquare)?;
    parser.expect_keyword("default")?;
    parser.expect(Tok::Colon)?;
    let (default, mut cases) = (parser.successor_and_operands()?, Vec::new());
    while parser.eat(Tok::Comma) {
        let value = parser.optional_ap_int(width.max(64))?;
        let value = value.ok_or_else(|| parser.error(parser.span(), "expected integer value"))?;
        parser.expect(Tok::Colon)?;
        let (block, values) = parser.successor_and_operands()?;
        cases.push((value.trunc(width), block, values.into()));
    }
    parser.expect(Tok::RSquare)?;
    add_targets(state, &ty, (default.0, &default.1), &cases);
    parser.attr_dict(&mut state.attrs)
}

pub(super) fn print(printer: &mut Printer<'_>, op: OpRef<'_>) {
    printer.write(" ");
    printer.value(op.operand(0));
    printer.write(" : ");
    printer.ty(op.operand_type(0));
    printer.write(", [");
    printer.newline();
    printer.write("  default: ");
    printer.successor_and_operands(op.successors()[0], op.group("defaultOperands"));
    let mut rest = op.group("caseOperands");
    for ((value, &block), &count) in
        case_values(op).zip(&op.successors()[1..]).zip(op.ints("case_operand_segments"))
    {
        printer.write(",");
        printer.newline();
        write!(printer, "  {}: ", value.to_decimal(false));
        printer.successor_and_operands(block, rest.split_off(..count as usize).unwrap_or(&[]));
    }
    if op.attr("case_values").is_some() {
        printer.newline();
    }
    printer.write("]");
    printer.attr_dict(op.attrs(), &[OPERAND_SEGMENTS, "case_values", "case_operand_segments"]);
}

pub(super) fn verify(op: OpRef<'_>) -> Checked {
    let (ty, destinations) = (op.attr("case_values").and_then(Attr::ty), op.successors().len() - 1);
    if let Some(element) = ty.and_then(Type::element) {
        let flag = op.operand_type(0);
        require!(
            op,
            flag == element,
            "'flag' type ('{flag}') should match case value type ('{element}')"
        );
    }
    let count = ty.and_then(Type::element_count).unwrap_or(0);
    require!(
        op,
        count == destinations as i64,
        "number of case values ({count}) should match number of case destinations ({destinations})"
    );
    let lists = op.ints("case_operand_segments").len();
    require!(
        op,
        lists == destinations,
        "has {destinations} case destinations, but operands for {lists}"
    );
    Ok(())
}
