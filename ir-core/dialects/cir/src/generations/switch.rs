//! `cir.switch`. The first generation's list of cases is read into the `cir.case` ops of the later ones.

use super::SWITCH;
use crate::control::{case_values, new_state};
use crate::syntax::attrs::integer;
use crate::syntax::clauses::{Clause, Clauses, Form};
use crate::syntax::{Line, kind, typed_operand};
use crate::{constants, types};
use ir::parse::{Delimiter, Parser, Tok};
use ir::print::{Printer, RegionStyle};
use ir::{Attr, Checked, InsertPoint, OpId, OpRef, OpState, Origin, Type};

const FLAGS: Clauses =
    Clauses::leading(&[Clause("all_enum_cases_covered", "all_enum_cases_covered", Form::Flag)]);

pub(super) fn parse(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    p.expect(Tok::LParen)?;
    let ty = typed_operand(p, state)?;
    p.expect(Tok::RParen)?;
    FLAGS.parse(p, state)?;
    if SWITCH.note(p, p.at(Tok::LSquare)) {
        let region = p.body.new_region();
        let end = InsertPoint::end(p.body.append_block(region));
        let mut ops = p.list(Delimiter::Square, |p| parse_case(p, &ty))?;
        ops.push(p.body.create_op(new_state("yield", &state.origin)));
        ops.into_iter().for_each(|op| p.body.insert_op(op, end));
        state.regions.push(region);
    } else {
        state.regions.push(p.region(&[])?);
    }
    p.attr_dict(&mut state.attrs)
}

/// `case (default)`, `case (equal, 1)` or `case (anyof, [1, 2] : T)`, and a region.
fn parse_case(p: &mut Parser<'_>, ty: &Type) -> Checked<OpId> {
    let mut state = new_state("case", &Origin::at(p.span()));
    p.expect_keyword("case")?;
    p.expect(Tok::LParen)?;
    kind(p, &mut state)?;
    let mut values = Vec::new();
    if p.eat(Tok::Comma) {
        let delimiter = if p.at(Tok::LSquare) { Delimiter::Square } else { Delimiter::None };
        values = p.list(delimiter, |p| Ok(constants::int(integer(p, ty)?, ty)))?;
        if p.eat(Tok::Colon) {
            p.ty()?;
        }
    }
    p.expect(Tok::RParen)?;
    state.attrs.set("value", Attr::array(values));
    state.regions.push(p.region(&[])?);
    Ok(p.body.create_op(state))
}

/// The cases, if the body holds nothing else.
fn listed_cases(op: OpRef<'_>) -> Option<Vec<OpRef<'_>>> {
    let block = op.body.only_block(op.region(0))?;
    let mut cases = Vec::from_iter(op.body.ops(block).map(|inner| op.body.op(inner)));
    let is_list = cases.pop()?.is("cir.yield") && cases.iter().all(|case| case.is("cir.case"));
    is_list.then_some(cases)
}

pub(super) fn print(p: &mut Printer<'_>, op: OpRef<'_>) {
    let Some(cases) = SWITCH.is_old(p).then(|| listed_cases(op)).flatten() else {
        Line::new(p, op).form("(%0 : T0)").clauses(&FLAGS).form(" ");
        p.region(op.region(0), RegionStyle::new(false, true));
        return Line::new(p, op).hide_clauses(&FLAGS).dict();
    };
    let is_signed = types::as_int(op.operand_type(0)).is_some_and(|it| it.is_signed);
    Line::new(p, op).form(" (%0 : T0) [");
    for (index, &case) in cases.iter().enumerate() {
        p.write(if index > 0 { "," } else { "" });
        p.newline();
        let kind = case.enum_case("kind").unwrap_or_default();
        let values = case_values(case).iter().filter_map(constants::as_int);
        let values = ir::joined(values.map(|value| value.to_decimal(is_signed)));
        match kind {
            "default" => p.write("case (default"),
            "equal" => write!(p, "case (equal, {values}"),
            _ => {
                write!(p, "case ({kind}, [{values}] : ");
                p.ty(op.operand_type(0));
            }
        }
        p.write(") ");
        p.region(case.region(0), RegionStyle::new(false, true));
    }
    p.newline();
    Line::new(p, op).form("]").dict();
}
