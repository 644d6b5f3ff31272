//! What is known about ops, types and attributes. Built-in and imported dialects are both written in
//! the declaration language of docs/extending.md, and compiled from it on first use.

mod compile;
mod constraint;
mod dialect;
mod enums;
mod expression;
mod hooks;
mod traits;
pub(crate) mod words;

pub(crate) use constraint::Form;
pub use constraint::{Constraint, Verdict};
pub use dialect::{Dialect, ParamEntry};
pub use enums::EnumSpec;
pub use hooks::{
    DialectHooks, Directive, Hooks, OpBinding, OpHooks, ParamBinding, ParamHooks, ParsedArg,
    PrintedArg, Transform,
};
pub use traits::Trait;

use crate::effects::EffectKind;
use crate::format::Format;
use crate::{Attr, AttrKind, Attrs, Instance, Name, Type, TypeKind};

pub const OPERAND_SEGMENTS: &str = "operandSegmentSizes";
pub const RESULT_SEGMENTS: &str = "resultSegmentSizes";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Arity {
    One,
    Optional,
    Many,
    /// Lists of lists; the named attribute holds the length of each.
    Nested(Name),
}

/// An operand, result, attribute or parameter.
#[derive(Clone, Debug)]
pub struct Slot {
    pub name: Name,
    pub constraint: Constraint,
    pub arity: Arity,
    /// An op is given the default unless the slot is also optional.
    pub default: Option<Attr>,
}

impl Slot {
    pub fn may_be_omitted(&self) -> bool {
        self.arity == Arity::Optional || self.default.is_some()
    }
}

#[derive(Clone, Debug)]
pub struct RegionSlot {
    pub name: Name,
    pub is_many: bool,
    pub min_blocks: usize,
    pub max_blocks: usize,
}

#[derive(Clone, Debug)]
pub struct SuccessorSlot {
    pub name: Name,
    pub is_many: bool,
    /// The operand slot that feeds the successor's arguments.
    pub operands: Option<usize>,
}

/// A slot that has a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typed {
    Operand(usize),
    Result(usize),
    Attr(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    Type,
    Element,
    Shape,
    Rank,
}

/// A rule between slots. It is verified, and gives the parser the types that the syntax leaves out.
#[derive(Clone, Debug)]
pub enum Relation {
    Same(Aspect, Vec<Typed>),
    Derived { target: Typed, source: Typed, transform: Transform, summary: Name },
}

/// The words that document a declaration.
#[derive(Clone, Debug, Default)]
pub struct Docs {
    pub summary: Name,
    /// Markdown.
    pub description: Name,
    /// The file and line, from 1, of an imported definition.
    pub source: Option<(Name, u32)>,
}

pub struct OpSpec {
    pub name: Name,
    pub dialect: &'static Dialect,
    pub docs: Docs,
    pub operands: Vec<Slot>,
    pub results: Vec<Slot>,
    pub attrs: Vec<Slot>,
    pub regions: Vec<RegionSlot>,
    pub successors: Vec<SuccessorSlot>,
    pub relations: Vec<Relation>,
    /// The ops that may hold this one; any, if empty.
    pub parents: Vec<Name>,
    /// The terminator that custom syntax may leave out.
    pub implicit_terminator: Option<Name>,
    /// The dialect whose prefix may be left out directly inside this op.
    pub default_dialect: Name,
    pub effects: Vec<(EffectKind, Option<Typed>)>,
    /// The source of the format.
    pub syntax: Name,
    pub hooks: OpHooks,
    pub(crate) format: Option<Format>,
    tags: Vec<Name>,
    traits: u64,
    /// How many operand slots come before the first of variable size.
    pub(crate) fixed_operands: usize,
}

impl OpSpec {
    #[inline]
    pub fn has(&self, wanted: Trait) -> bool {
        self.traits & wanted.bit() != 0
    }

    /// Whether the declaration has a `tags` clause with this word.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    pub fn operand_index(&self, name: &str) -> Option<usize> {
        self.operands.iter().position(|slot| slot.name == name)
    }

    pub fn result_index(&self, name: &str) -> Option<usize> {
        self.results.iter().position(|slot| slot.name == name)
    }

    pub fn attr_slot(&self, name: &str) -> Option<&Slot> {
        self.attrs.iter().find(|slot| slot.name == name)
    }

    pub fn slot(&self, typed: Typed) -> &Slot {
        match typed {
            Typed::Operand(index) => &self.operands[index],
            Typed::Result(index) => &self.results[index],
            Typed::Attr(index) => &self.attrs[index],
        }
    }

    pub(crate) fn typed(&self, name: &str) -> Option<Typed> {
        let attr = || self.attrs.iter().position(|slot| slot.name == name).map(Typed::Attr);
        let result = || self.result_index(name).map(Typed::Result);
        self.operand_index(name).map(Typed::Operand).or_else(result).or_else(attr)
    }

    /// Whether generic form prints the attribute among the properties.
    pub fn is_inherent(&self, name: &str) -> bool {
        self.attr_slot(name).is_some()
            || (name == OPERAND_SEGMENTS && self.has(Trait::OperandSegments))
            || (name == RESULT_SEGMENTS && self.has(Trait::ResultSegments))
    }

    /// The value of the declared enum attribute `slot` for the case, or cases, in `keywords`.
    pub fn enum_attr(&self, slot: &str, keywords: &str) -> Option<Attr> {
        let constraint = &self.attr_slot(slot)?.constraint;
        constraint.enum_attr(constraint.enumeration()?.value(keywords)?)
    }

    pub fn interface<T: 'static>(&self) -> Option<&'static T> {
        self.hooks.interfaces.iter().find_map(|interface| interface.downcast_ref())
    }

    /// The declared attributes among `attrs` that break their constraints.
    pub fn unmet_attrs<'a>(&'a self, attrs: &'a Attrs) -> impl Iterator<Item = &'a Slot> {
        self.attrs.iter().filter(|slot| {
            attrs.get(&slot.name).is_some_and(|it| slot.constraint.check_attr(it) == Verdict::Fails)
        })
    }

    #[inline]
    pub(crate) fn add_defaults(&self, attrs: &mut Attrs) {
        for slot in self.attrs.iter().filter(|slot| slot.arity != Arity::Optional) {
            if let Some(default) = slot.default.as_ref().filter(|_| !attrs.contains(&slot.name)) {
                attrs.set(slot.name.clone(), default.clone());
            }
        }
    }
}

impl PartialEq for OpSpec {
    fn eq(&self, other: &OpSpec) -> bool {
        std::ptr::eq(self, other)
    }
}

impl std::fmt::Debug for OpSpec {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.name)
    }
}

/// A dialect's type or attribute.
pub struct ParamSpec {
    /// As in `llvm.ptr`.
    pub name: Name,
    pub is_type: bool,
    pub dialect: &'static Dialect,
    pub docs: Docs,
    pub params: Vec<Slot>,
    /// For a nominal type, how many leading parameters tell it from all others.
    pub identity: Option<usize>,
    /// The parameter that holds an attribute's own type, written after it as `: type`.
    pub self_type: Option<usize>,
    /// Its syntax is not known, so that uses are kept as opaque text.
    pub is_opaque: bool,
    pub hooks: ParamHooks,
    pub(crate) format: Option<Format>,
    tags: Vec<Name>,
}

impl ParamSpec {
    pub fn mnemonic(&self) -> &str {
        &self.name[self.dialect.name.len() + 1..]
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    pub fn param_index(&self, name: &str) -> Option<usize> {
        self.params.iter().position(|slot| slot.name == name)
    }

    /// Parameters that are not given, or are absent, take their defaults.
    pub fn instance(&'static self, mut params: Vec<Attr>) -> Instance {
        if params.len() < self.params.len() {
            params.resize_with(self.params.len(), Attr::absent);
        }
        for (param, slot) in params.iter_mut().zip(&self.params) {
            if let Some(default) = slot.default.as_ref().filter(|_| param.is_absent()) {
                *param = default.clone();
            }
        }
        Instance { def: self, params }
    }

    pub fn make_type(&'static self, params: Vec<Attr>) -> Type {
        Type::new(TypeKind::Dialect(self.instance(params)))
    }

    pub fn make_attr(&'static self, params: Vec<Attr>) -> Attr {
        Attr::new(AttrKind::Dialect(self.instance(params)))
    }

    /// The name, without sigil, under which the printer defines an alias for the instance.
    pub fn alias(&self, instance: &Instance) -> Option<String> {
        self.hooks.alias?(instance)
    }
}

impl Instance {
    /// The declared parameter `name`, unless it is absent.
    pub fn param(&self, name: &str) -> Option<&Attr> {
        self.params.get(self.def.param_index(name)?).filter(|param| !param.is_absent())
    }
}
