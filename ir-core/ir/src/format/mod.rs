//! MLIR's declarative assembly format: one engine for ops, types and attributes of every dialect.

mod compile;
mod inference;
mod print;
mod read;
mod value;

pub(crate) use value::read_default;

use crate::Name;
use crate::parse::Tok;
use crate::spec::{Directive, Form};

pub(crate) struct Format {
    elements: Vec<Element>,
    /// The form of each attribute or parameter.
    forms: Vec<Form>,
    /// Whether the syntax shows each attribute, so that `attr-dict` does not.
    is_shown: Vec<bool>,
    has_prop_dict: bool,
    /// How the types that the syntax leaves out are found.
    steps: Vec<inference::Step>,
}

#[derive(Clone)]
struct Element {
    kind: Kind,
    /// Whether a space is printed before it, which is known when the format is compiled.
    is_spaced: bool,
}

#[derive(Clone)]
enum Kind {
    Token(Tok),
    Keyword(Name),
    Space,
    /// Empty backticks, which suppress a space.
    Glue,
    Newline,
    Item {
        item: Item,
        is_qualified: bool,
    },
    AttrDict {
        has_keyword: bool,
    },
    PropDict,
    FunctionalType(Values, Values),
    /// The flag marks a `ref(...)`.
    Custom(Directive, Vec<(Item, bool)>),
    Optional(Box<Group>),
    /// Clauses in any order, each starting with its own keyword.
    OiList(Vec<Vec<Element>>),
    /// Parameters with commas between them.
    Params(Vec<usize>),
    /// `name = value` pairs; each is a parameter and the element that writes it.
    Struct(Vec<(usize, Element)>),
    /// A unit attribute that the rest of its group stands for.
    Implied(usize),
}

#[derive(Clone)]
struct Group {
    then: Vec<Element>,
    otherwise: Vec<Element>,
    anchor: Kind,
    /// The anchor is in `otherwise`.
    is_inverted: bool,
}

/// A declared slot; `None` means all of its kind.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Item {
    Attr(usize),
    Operand(Option<usize>),
    Region(Option<usize>),
    Successor(Option<usize>),
    Types(Values),
    AttrDict,
    Text(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Values {
    Operand(Option<usize>),
    Result(Option<usize>),
}

impl Kind {
    /// Visits each item that the element reads.
    fn for_each_item(&self, visit: &mut dyn FnMut(&Item)) {
        let mut all =
            |elements: &[Element]| elements.iter().for_each(|it| it.kind.for_each_item(visit));
        match self {
            Kind::Optional(group) => {
                [&group.then, &group.otherwise].into_iter().for_each(|it| all(it))
            }
            Kind::OiList(clauses) => clauses.iter().for_each(|it| all(it)),
            Kind::Struct(fields) => fields.iter().for_each(|(_, it)| it.kind.for_each_item(visit)),
            Kind::Item { item, .. } => visit(item),
            Kind::FunctionalType(inputs, results) => {
                [inputs, results].into_iter().for_each(|it| visit(&Item::Types(*it)))
            }
            Kind::Custom(_, arguments) => {
                arguments.iter().filter(|it| !it.1).for_each(|it| visit(&it.0))
            }
            Kind::Params(slots) => slots.iter().for_each(|&slot| visit(&Item::Attr(slot))),
            Kind::Implied(slot) => visit(&Item::Attr(*slot)),
            _ => {}
        }
    }

    fn is_white_space(&self) -> bool {
        matches!(self, Kind::Space | Kind::Glue | Kind::Newline)
    }
}
