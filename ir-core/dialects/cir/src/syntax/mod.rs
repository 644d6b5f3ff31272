//! Custom syntax that all generations share.

pub(crate) mod attrs;

pub(crate) mod clauses;
mod control;
mod symbols;
pub(crate) mod types;
pub(crate) mod values;

use clauses::Clauses;
use ir::parse::Parser;
use ir::print::Printer;
use ir::{Checked, Hooks, OpRef, OpState, SmallVec, Type};

pub(crate) fn bind(hooks: &mut Hooks) {
    types::bind(hooks);
    attrs::bind(hooks);
    values::bind(hooks);

    control::bind(hooks);
    symbols::bind(hooks);
}

/// `%v : T`
pub(crate) fn typed_operand(p: &mut Parser<'_>, state: &mut OpState) -> Checked<Type> {
    let operand = p.operand()?;
    let ty = p.colon_type()?;
    p.add_operands(state, &[operand], &ty);
    Ok(ty)
}

/// Reads a keyword into the op's enum `kind`.
pub(crate) fn kind(p: &mut Parser<'_>, state: &mut OpState) -> Checked {
    let (span, word) = (p.span(), p.keyword()?);
    let unknown = || p.error(span, format!("invalid kind attribute specification: \"{word}\""));
    state.attrs.set("kind", state.spec.enum_attr("kind", word).ok_or_else(unknown)?);
    Ok(())
}

/// Prints a stretch of an op, and keeps track of the attributes that it has shown.
pub(crate) struct Line<'p, 'a, 'o> {
    p: &'p mut Printer<'a>,
    op: OpRef<'o>,
    shown: SmallVec<[&'static str; 16]>,
}

impl<'p, 'a, 'o> Line<'p, 'a, 'o> {
    pub fn new(p: &'p mut Printer<'a>, op: OpRef<'o>) -> Self {
        Line { p, op, shown: SmallVec::new() }
    }

    /// Prints `form`, in which `%0` is an operand, `T0` its type, `R` the result's type and `K` the kind.
    pub fn form(mut self, mut form: &str) -> Self {
        while let Some(at) = form.find(['%', 'T', 'R', 'K']) {
            self.p.write(&form[..at]);
            let (letter, rest) = form[at..].split_at(1);
            let operand = || self.op.operands().get(rest[..1].parse::<usize>().ok()?).copied();
            match letter {
                "%" => operand().into_iter().for_each(|value| self.p.value(value)),
                "T" => operand().into_iter().for_each(|value| self.p.value_types(&[value])),
                "R" => self.p.value_types(self.op.results()),
                _ => {
                    self.p.write(self.op.enum_case("kind").unwrap_or_default());
                    self.shown.push("kind");
                }
            }
            form = &rest[usize::from(matches!(letter, "%" | "T"))..];
        }
        self.p.write(form);
        self
    }

    pub fn clauses(self, clauses: &Clauses) -> Self {
        self.clauses_after(clauses, " ")
    }

    pub fn clauses_after(self, clauses: &Clauses, separator: &str) -> Self {
        clauses.print(self.p, self.op, separator);
        self.hide_clauses(clauses)
    }

    pub fn hide_clauses(mut self, clauses: &Clauses) -> Self {
        self.shown.extend(clauses.attr_names());
        self
    }

    pub fn hide(mut self, name: &'static str) -> Self {
        self.shown.push(name);
        self
    }

    /// Prints the attributes that were not shown.
    pub fn dict(self) {
        self.p.attr_dict(self.op.attrs(), &self.shown);
    }

    pub fn dict_with_keyword(self) {
        self.p.attr_dict_with_keyword(self.op.attrs(), &self.shown);
    }
}
