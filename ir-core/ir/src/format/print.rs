//! Prints by a format.

use super::{Element, Format, Item, Kind, Values};
use crate::print::{Printer, RegionStyle};
use crate::spec::{Arity, OPERAND_SEGMENTS, PrintedArg, RESULT_SEGMENTS, Slot};
use crate::{Attr, BlockId, Instance, OpRef, RegionId, ValueId};

#[derive(Clone, Copy)]
struct Writer<'w> {
    format: &'w Format,
    slots: &'w [Slot],
    op: Option<OpRef<'w>>,
    params: &'w [Attr],
}

impl Format {
    pub fn print_op(&self, printer: &mut Printer<'_>, op: OpRef<'_>) {
        Writer { format: self, slots: &op.spec.attrs, op: Some(op), params: &[] }
            .sequence(printer, &self.elements);
    }

    pub fn print_params(&self, printer: &mut Printer<'_>, instance: &Instance) {
        let writer = Writer {
            format: self,
            slots: &instance.def.params,
            op: None,
            params: &instance.params,
        };
        writer.sequence(printer, &self.elements);
    }
}

/// Slot `slot` of a list in which only the last slot may hold many.
fn part<T>(all: &[T], slot: Option<usize>, slots: usize) -> &[T] {
    match slot {
        None => all,
        Some(slot) if slot + 1 == slots => all.get(slot..).unwrap_or(&[]),
        Some(slot) => all.get(slot..=slot).unwrap_or(&[]),
    }
}

impl<'w> Writer<'w> {
    fn attr(self, slot: usize) -> Option<&'w Attr> {
        match self.op {
            Some(op) => op.attr(&self.slots[slot].name),
            None => self.params.get(slot).filter(|param| !param.is_absent()),
        }
    }

    /// Whether the attribute is there, and is not its default.
    fn is_telling(self, slot: usize) -> bool {
        let declared = &self.slots[slot];
        self.attr(slot).is_some_and(|attr| {
            let is_empty_list =
                declared.arity == Arity::Many && attr.as_array().is_some_and(<[Attr]>::is_empty);
            Some(attr) != declared.default.as_ref() && !is_empty_list
        })
    }

    fn values(self, values: Values) -> &'w [ValueId] {
        self.op.map_or(&[], |op| match values {
            Values::Operand(slot) => slot.map_or(op.operands(), |slot| op.operand_group(slot)),
            Values::Result(slot) => slot.map_or(op.results(), |slot| op.result_group(slot)),
        })
    }

    fn regions(self, slot: Option<usize>) -> &'w [RegionId] {
        self.op.map_or(&[], |op| part(op.regions(), slot, op.spec.regions.len()))
    }

    fn successors(self, slot: Option<usize>) -> &'w [BlockId] {
        self.op.map_or(&[], |op| part(op.successors(), slot, op.spec.successors.len()))
    }

    fn is_present(self, kind: &Kind) -> bool {
        let mut is_present = false;
        kind.for_each_item(&mut |item| {
            is_present |= match *item {
                Item::Attr(slot) => self.is_telling(slot),
                Item::Operand(slot) => !self.values(Values::Operand(slot)).is_empty(),
                Item::Types(values) => !self.values(values).is_empty(),
                Item::Region(slot) => self.op.is_some_and(|op| {
                    self.regions(slot).iter().any(|&region| op.body.entry_block(region).is_some())
                }),
                Item::Successor(slot) => !self.successors(slot).is_empty(),
                Item::AttrDict | Item::Text(_) => false,
            };
        });
        is_present
    }

    fn sequence(self, printer: &mut Printer<'_>, elements: &[Element]) {
        elements.iter().for_each(|element| self.element(printer, element));
    }

    fn element(self, printer: &mut Printer<'_>, element: &Element) {
        let is_omitted = match element.kind {
            Kind::Item { item: Item::Attr(slot), .. } if self.op.is_some() => {
                self.attr(slot).is_none()
            }
            Kind::Item { item: Item::Attr(slot), .. } => !self.is_telling(slot),
            _ => false,
        };
        if is_omitted {
            return;
        }
        if element.is_spaced {
            printer.write(" ");
        }
        match &element.kind {
            Kind::Token(token) => printer.write(token.spelling()),
            Kind::Keyword(word) => printer.write(word),
            Kind::Space => printer.write(" "),
            Kind::Newline => printer.newline(),
            Kind::Glue | Kind::Implied(_) => {}
            Kind::Item { item, is_qualified } => self.item(printer, item, *is_qualified),
            Kind::AttrDict { has_keyword } => {
                self.dictionary(
                    printer,
                    if *has_keyword { " attributes {" } else { " {" },
                    false,
                    "}",
                );
            }
            Kind::PropDict => self.dictionary(printer, " <{", true, "}>"),
            Kind::FunctionalType(inputs, results) => {
                let types = |values: &Values| {
                    self.op.map_or(Vec::new(), |op| op.body.types(self.values(*values)))
                };
                printer.function_type(&types(inputs), &types(results));
            }
            Kind::Custom(directive, arguments) => {
                let arguments: Vec<PrintedArg<'_>> =
                    arguments.iter().map(|(item, _)| self.argument(item)).collect();
                (directive.print)(printer, &arguments);
            }
            Kind::Optional(group) => {
                let is_taken = self.is_present(&group.anchor) != group.is_inverted;
                self.sequence(printer, if is_taken { &group.then } else { &group.otherwise });
            }
            Kind::OiList(clauses) => {
                let shown = clauses
                    .iter()
                    .filter(|clause| clause.iter().any(|it| self.is_present(&it.kind)));
                shown.for_each(|clause| self.sequence(printer, clause));
            }
            Kind::Params(slots) => {
                let shown = slots.iter().filter(|&&slot| self.is_telling(slot));
                printer.list(shown, |printer, &slot| self.item(printer, &Item::Attr(slot), false));
            }
            Kind::Struct(fields) => {
                printer.list(
                    fields.iter().filter(|field| self.is_telling(field.0)),
                    |printer, (slot, value)| {
                        write!(printer, "{} = ", self.slots[*slot].name);
                        self.element(printer, value);
                    },
                );
            }
        }
    }

    fn dictionary(self, printer: &mut Printer<'_>, open: &str, of_properties: bool, close: &str) {
        let Some(op) = self.op else { return };
        let is_shown = |name: &str, value: &Attr| {
            let slot = self.slots.iter().position(|slot| slot.name == name);
            let is_elided = match slot {
                Some(slot) => {
                    self.format.is_shown[slot] || self.slots[slot].default.as_ref() == Some(value)
                }
                None => {
                    (name == OPERAND_SEGMENTS || name == RESULT_SEGMENTS)
                        && self.knows_segments(name)
                }
            };
            !is_elided && (!self.format.has_prop_dict || slot.is_some() == of_properties)
        };
        printer.entries(open, op.attrs(), is_shown, close);
    }

    /// Segment sizes are printed only if the format lumps all operands, or all results, together.
    fn knows_segments(self, name: &str) -> bool {
        let lumped = if name == OPERAND_SEGMENTS {
            Item::Operand(None)
        } else {
            Item::Types(Values::Result(None))
        };
        let mut is_lumped = false;
        self.format
            .elements
            .iter()
            .for_each(|it| it.kind.for_each_item(&mut |item| is_lumped |= *item == lumped));
        !is_lumped
    }

    fn item(self, printer: &mut Printer<'_>, item: &Item, is_qualified: bool) {
        match (item, self.op) {
            (&Item::Attr(slot), _) => {
                let Some(attr) = self.attr(slot) else { return };
                let items = attr.as_array().filter(|_| self.slots[slot].arity == Arity::Many);
                printer.list(items.unwrap_or(std::slice::from_ref(attr)), |printer, attr| {
                    match is_qualified {
                        true => printer.attr(attr),
                        false => self.format.forms[slot].write(printer, attr, self.op.is_none()),
                    }
                });
            }
            (&Item::Operand(slot), _) => printer.values(self.values(Values::Operand(slot))),
            (&Item::Types(values), Some(op)) => {
                let slot = match values {
                    Values::Operand(slot) => slot.map(|slot| &op.spec.operands[slot]),
                    Values::Result(slot) => slot.map(|slot| &op.spec.results[slot]),
                };
                let is_stripped = !is_qualified
                    && slot.is_some_and(|slot| {
                        slot.arity == Arity::One && slot.constraint.instance().is_some()
                    });
                match self.values(values) {
                    [only] if is_stripped => printer.stripped_type(op.body.ty(*only)),
                    all => printer.value_types(all),
                }
            }
            (&Item::Region(slot), Some(op)) => {
                printer.list(self.regions(slot), |printer, &region| {
                    let terminator =
                        op.body.entry_block(region).and_then(|block| op.body.terminator(block));
                    let is_implied = op.spec.implicit_terminator.is_some()
                        && terminator.is_some_and(|it| {
                            it.operands().is_empty()
                                && it.results().is_empty()
                                && it.attrs().is_empty()
                        });
                    printer.region(region, RegionStyle::new(true, !is_implied));
                })
            }
            (&Item::Successor(slot), _) => {
                printer.list(self.successors(slot), |printer, &it| printer.successor(it))
            }
            _ => {}
        }
    }

    fn argument(self, item: &Item) -> PrintedArg<'w> {
        let mut argument = PrintedArg::default();
        match (item, self.op) {
            (&Item::Attr(slot), _) => argument.attr = self.attr(slot).cloned(),
            (Item::Text(text), _) => argument.attr = Some(Attr::string(text)),
            (&Item::Operand(slot), Some(op)) => {
                argument.values = self.values(Values::Operand(slot));
                if let Some(Arity::Nested(sizes)) = slot.map(|slot| &op.spec.operands[slot].arity) {
                    argument.segments = op.ints(sizes);
                }
            }
            (&Item::Types(values), Some(op)) => argument.types = op.body.types(self.values(values)),
            (&Item::Region(slot), _) => argument.regions = self.regions(slot),
            (&Item::Successor(slot), _) => argument.blocks = self.successors(slot),
            (Item::AttrDict, Some(op)) => argument.attr = Some(Attr::dict(op.attrs().clone())),
            (_, None) => {}
        }
        argument
    }
}
