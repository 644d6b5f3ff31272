//! The syntax that the declarations' formats cannot describe.

mod attrs;
mod calls;
mod globals;
mod instructions;
mod types;

use ir::parse::Parser;
use ir::print::Printer;
use ir::spec::Hooks;
use ir::{Attr, OpRef, OpState};

pub(crate) fn bind(hooks: &mut Hooks) {
    attrs::bind(hooks);
    calls::bind(hooks);
    globals::bind(hooks);
    instructions::bind(hooks);
    types::bind(hooks);
}

/// Sets the enum attribute `slot` from the next keyword, or else to the enum's first case.
fn parse_case(p: &mut Parser, state: &mut OpState, slot: &'static str) {
    let Some(constraint) = state.spec.attr_slot(slot).map(|slot| &slot.constraint) else { return };
    let case = constraint
        .enumeration()
        .and_then(|cases| cases.cases.iter().find(|it| p.eat_keyword(&it.0)));
    state
        .attrs
        .extend(constraint.enum_attr(case.map_or(0, |case| case.1)).map(|value| (slot, value)));
}

fn case_keyword(op: OpRef, slot: &str) -> Option<(u64, &'static str)> {
    op.enum_value(slot).zip(op.enum_case(slot))
}

/// Prints a space and the keyword of an enum attribute, unless it is the first case.
fn print_case(p: &mut Printer, op: OpRef, slot: &str) {
    if let Some((1.., keyword)) = case_keyword(op, slot) {
        p.write(" ");
        p.write(keyword);
    }
}

fn parse_flag(p: &mut Parser, state: &mut OpState, keyword: &str, slot: &'static str) {
    if p.eat_keyword(keyword) {
        state.attrs.set(slot, Attr::unit());
    }
}

fn print_flag(p: &mut Printer, op: OpRef, keyword: &str, slot: &str) {
    if op.attr(slot).is_some() {
        p.write(" ");
        p.write(keyword);
    }
}

/// Prints the attributes that are neither `shown` already nor at their defaults.
fn print_other_attrs(p: &mut Printer, op: OpRef, shown: &[&str]) {
    let mut elided = ir::SmallVec::<[&str; 16]>::from_slice(shown);
    let defaults = op
        .spec
        .attrs
        .iter()
        .filter(|slot| slot.default.is_some() && slot.default.as_ref() == op.attr(&slot.name));
    elided.extend(defaults.map(|slot| slot.name.as_str()));
    p.attr_dict(op.attrs(), &elided);
}
