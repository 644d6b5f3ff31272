//! All that differs between the three generations of ClangIR's syntax.
//!
//! The changes landed one by one, so a text may mix generations. The parser therefore notes the
//! form of each [`Feature`] apart, and the printer and the builders follow these notes. A feature
//! that the text does not show takes the oldest generation that any other one shows.

pub mod build;
mod builtins;
mod ops;
mod switch;
mod types;

use ir::parse::Parser;
use ir::print::Printer;
use ir::{Attr, Hooks};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Generation {
    A,
    B,
    C,
}

impl Generation {
    fn attr(self) -> Attr {
        Attr::i64(self as i64)
    }

    fn of(attr: &Attr) -> Generation {
        match attr.as_i64() {
            Some(0) => Generation::A,
            Some(1) => Generation::B,
            _ => Generation::C,
        }
    }
}

/// A piece of syntax that has changed: its key in `Body::spellings`, and the last generation that
/// has its old form.
#[derive(Clone, Copy)]
struct Feature(&'static str, Generation);

const CAST: Feature = Feature("cir.cast", Generation::A);
const STRIDE: Feature = Feature("cir.ptr_stride", Generation::A);
const DIFFERENCE: Feature = Feature("cir.ptr_diff", Generation::A);
const SWITCH: Feature = Feature("cir.switch", Generation::A);
const FUNCTION_TYPE: Feature = Feature("!cir.func", Generation::A);
const ELEMENT: Feature = Feature("cir.get_element", Generation::B);
const BINARY: Feature = Feature("cir.binop", Generation::B);
const UNARY: Feature = Feature("cir.unary", Generation::B);
const COMPARE: Feature = Feature("cir.cmp", Generation::B);
const ALLOCA: Feature = Feature("cir.alloca", Generation::B);
const CALL: Feature = Feature("cir.call", Generation::B);
const FILL: Feature = Feature("cir.libc.memset", Generation::B);
const LABEL_ADDRESS: Feature = Feature("cir.block_address", Generation::B);

/// The features that tell the age of a text.
const TELLING: [Feature; 8] = [CAST, STRIDE, SWITCH, FUNCTION_TYPE, BINARY, UNARY, COMPARE, ALLOCA];

impl Feature {
    /// Notes the first form that the text shows, and hands `is_old` back.
    fn note(self, parser: &mut Parser<'_>, is_old: bool) -> bool {
        parser.note_spelling(self.0, if is_old { self.1 } else { Generation::C }.attr());
        is_old
    }

    fn is_old_in<'a>(self, noted: impl Fn(&str) -> Option<&'a Attr>) -> bool {
        let shown = |feature: &Feature| noted(feature.0).map(Generation::of);
        let generation = shown(&self).or_else(|| TELLING.iter().filter_map(shown).min());
        generation.is_some_and(|generation| generation <= self.1)
    }

    fn is_old(self, printer: &Printer<'_>) -> bool {
        self.is_old_in(|key| printer.spelling(key))
    }
}

/// The first generation called through a pointer with arguments that its type does not name.
pub(crate) fn has_loose_indirect_calls(body: &ir::Body) -> bool {
    FUNCTION_TYPE.is_old_in(|key| body.spellings.get(key))
}

pub(crate) fn bind(hooks: &mut Hooks) {
    builtins::bind(hooks);
    ops::bind(hooks);
    hooks.op("switch").parse(switch::parse).print(switch::print);
    types::bind(hooks);
}
