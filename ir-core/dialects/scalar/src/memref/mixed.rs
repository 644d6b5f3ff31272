//! Lists such as `[%i, 4, %j]`. An op keeps one as an array attribute, in which [`DYNAMIC`] stands for
//! the next of a group of operands.

use crate::arith;
use ir::parse::{Delimiter, Operand, Parser};
use ir::print::Printer;
use ir::spec::{Hooks, ParsedArg, PrintedArg};
use ir::{Attr, Body, Checked, DYNAMIC, Fold, OpRef, Rewriter, ValueId};

/// An index that is written as a number or given by a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mixed {
    Static(i64),
    Dynamic(ValueId),
}

impl Mixed {
    /// The entry of the array attribute.
    pub fn entry(self) -> i64 {
        match self {
            Mixed::Static(number) => number,
            Mixed::Dynamic(_) => DYNAMIC,
        }
    }

    pub fn as_value(self) -> Option<ValueId> {
        match self {
            Mixed::Static(_) => None,
            Mixed::Dynamic(value) => Some(value),
        }
    }

    /// The number, also if a constant op gives it.
    pub fn constant(self, body: &Body) -> Option<i64> {
        match self {
            Mixed::Static(number) => Some(number),
            Mixed::Dynamic(value) => body.constant_int(value).filter(|&number| number != DYNAMIC),
        }
    }

    /// As a number, if it is constant.
    pub fn folded(self, body: &Body) -> Mixed {
        self.constant(body).map_or(self, Mixed::Static)
    }

    /// Whether both are the same value or the same constant.
    pub fn equals(self, other: Mixed, body: &Body) -> bool {
        self.folded(body) == other.folded(body)
    }

    /// What an op that computes this index folds to.
    pub fn into_fold(self) -> Fold {
        match self {
            Mixed::Static(number) => Fold::constant(Attr::index(number)),
            Mixed::Dynamic(value) => Fold::value(value),
        }
    }

    /// As a value, for which a number becomes an `arith.constant`.
    pub fn materialize(self, rw: &mut Rewriter<'_>) -> ValueId {
        match self {
            Mixed::Static(number) => arith::constant_index(rw, number),
            Mixed::Dynamic(value) => value,
        }
    }
}

/// Fills the dynamic entries with `values`, as far as there are any.
pub fn join(entries: &[i64], values: &[ValueId]) -> Vec<Mixed> {
    let mut values = values.iter().copied();
    let item = |&entry: &i64| match entry {
        DYNAMIC => values.next().map_or(Mixed::Static(DYNAMIC), Mixed::Dynamic),
        number => Mixed::Static(number),
    };
    entries.iter().map(item).collect()
}

/// The list that `op` keeps in the attribute `entries` and the operand slot `values`.
pub fn of(op: OpRef<'_>, entries: &str, values: &str) -> Vec<Mixed> {
    join(op.ints(entries), op.group(values))
}

pub fn entries(list: &[Mixed]) -> Vec<i64> {
    list.iter().map(|item| item.entry()).collect()
}

pub fn attr(list: &[Mixed]) -> Attr {
    Attr::i64_array(&entries(list))
}

pub fn values(list: &[Mixed]) -> Vec<ValueId> {
    list.iter().filter_map(|item| item.as_value()).collect()
}

pub fn dynamic_count(entries: &[i64]) -> usize {
    entries.iter().filter(|&&entry| entry == DYNAMIC).count()
}

/// Turns the values that are constants of at least `least` into numbers, and answers whether any was.
pub fn fold_constants(body: &Body, list: &mut [Mixed], least: i64) -> bool {
    let mut has_changed = false;
    for item in list.iter_mut().filter(|item| item.as_value().is_some()) {
        if let Some(number) = item.constant(body).filter(|&number| number >= least) {
            *item = Mixed::Static(number);
            has_changed = true;
        }
    }
    has_changed
}

/// The sizes of the result of `op`, if some of the `slot` of dynamic ones are valid constants.
pub fn sharper_sizes(op: OpRef<'_>, slot: &str) -> Option<Vec<Mixed>> {
    let mut sizes = join(op.result_type(0).shape()?, op.group(slot));
    fold_constants(op.body, &mut sizes, 0).then_some(sizes)
}

/// Checks that a list of `name`s has `count` entries, and a value for each dynamic one.
pub fn verify(op: OpRef<'_>, name: &str, count: usize, entries: &[i64], values: usize) -> Checked {
    if entries.len() != count {
        let message = format!("expected {count} {name} values, got {}", entries.len());
        return Err(op.plain_error(message));
    }
    match dynamic_count(entries) {
        wanted if wanted == values => Ok(()),
        wanted => Err(op.plain_error(format!("expected {wanted} dynamic {name} values"))),
    }
}

/// Reads a list, and gives its entries and the operands for the dynamic ones.
pub fn parse(parser: &mut Parser<'_>, delimiter: Delimiter) -> Checked<(Vec<i64>, Vec<Operand>)> {
    let mut operands = Vec::new();
    let entries = parser.list_in(delimiter, " in dynamic index list", |parser| {
        let Some(operand) = parser.optional_operand()? else { return parser.i64() };
        operands.push(operand);
        Ok(DYNAMIC)
    })?;
    Ok((entries, operands))
}

/// Prints a list without its brackets.
pub fn print(printer: &mut Printer<'_>, entries: &[i64], values: &[ValueId]) {
    printer.list(join(entries, values), |printer, item| match item {
        Mixed::Static(number) => printer.display(number),
        Mixed::Dynamic(value) => printer.value(value),
    });
}

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.directive("DynamicIndexList", parse_directive, print_directive);
}

fn parse_directive(parser: &mut Parser<'_>, args: &mut [ParsedArg]) -> Checked {
    let (entries, operands) = parse(parser, Delimiter::Square)?;
    if let [values, attr, ..] = args {
        values.operands = operands;
        attr.attr = Some(Attr::i64_array(&entries));
    }
    Ok(())
}

fn print_directive(printer: &mut Printer<'_>, args: &[PrintedArg<'_>]) {
    let [values, entries, ..] = args else { return };
    printer.write("[");
    print(printer, entries.attr.as_ref().and_then(Attr::as_ints).unwrap_or(&[]), values.values);
    printer.write("]");
}
