//! Types that have a handle: structs, unions, enums, typedefs and function types.
//!
//! Names and comments are no part of a type's identity, so a use agrees with its definition whether
//! or not it repeats them. A struct or union is identified by its handle alone, which is how it
//! can mention itself.

use ir::{Attr, Instance, Type, TypeKind};

use super::shape::{number, number_attr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DefinedKind {
    Struct,
    Union,
    Enum,
    Typedef,
    Function,
}

impl DefinedKind {
    /// The word after `!clift.`.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Struct => "struct",
            Self::Union => "union",
            Self::Enum => "enum",
            Self::Typedef => "typedef",
            Self::Function => "func",
        }
    }

    pub fn parse(keyword: &str) -> Option<DefinedKind> {
        let all = [Self::Struct, Self::Union, Self::Enum, Self::Typedef, Self::Function];
        all.into_iter().find(|kind| kind.keyword() == keyword)
    }

    pub(crate) fn is_class(self) -> bool {
        matches!(self, Self::Struct | Self::Union)
    }
}

/// A name and a comment; either is empty when there is none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Description {
    pub name: String,
    pub comment: String,
}

/// A field or an enum entry.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub handle: &'a str,
    pub name: &'a str,
    pub comment: &'a str,
    /// The offset in a struct, the index in a union, or the value in an enum.
    pub number: u64,
    pub ty: Option<&'a Type>,
}

// The positions of the parameters, which all five kinds share. Those before `SIZE` are the structure.
const HANDLE: usize = 0;
const BASE: usize = 1;
const NUMBERS: usize = 2;
const TYPES: usize = 3;
const SIZE: usize = 4;
const IS_OPAQUE: usize = 5;
const C_ATTRIBUTES: usize = 6;
const NAME: usize = 7;
const COMMENT: usize = 8;
const MEMBER_HANDLES: usize = 9;
const MEMBER_NAMES: usize = 10;
const MEMBER_COMMENTS: usize = 11;
const COUNT: usize = 12;

/// The parts of a definition, as the parser collects them.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) handle: String,
    pub(super) description: Description,
    pub(super) base: Option<Type>,
    pub(super) types: Vec<Type>,
    pub(super) size: Option<u64>,
    pub(super) is_opaque: bool,
    pub(super) c_attributes: Option<Attr>,
    pub(super) members: Vec<(String, u64, Description)>,
}

fn strings<'s>(items: impl Iterator<Item = &'s String>) -> Attr {
    Attr::array(items.map(|text| Attr::string(text)).collect())
}

impl Draft {
    pub(super) fn reference(handle: &str) -> Vec<Attr> {
        let mut params = vec![Attr::absent(); COUNT];
        params[HANDLE] = Attr::string(handle);
        params
    }

    pub(super) fn into_params(self) -> Vec<Attr> {
        let numbers: Vec<i64> =
            self.members.iter().map(|(_, number, _)| number.cast_signed()).collect();
        let mut params = Draft::reference(&self.handle);
        params[BASE] = self.base.map_or_else(Attr::absent, Attr::of_type);
        params[NUMBERS] = Attr::i64_array(&numbers);
        params[TYPES] = Attr::array(self.types.into_iter().map(Attr::of_type).collect());
        params[SIZE] = self.size.map_or_else(Attr::absent, number_attr);
        params[IS_OPAQUE] = Attr::bool(self.is_opaque);
        params[C_ATTRIBUTES] = self.c_attributes.unwrap_or_else(Attr::absent);
        params[MEMBER_HANDLES] = strings(self.members.iter().map(|(handle, ..)| handle));
        let members: Vec<Description> =
            self.members.into_iter().map(|(.., member)| member).collect();
        describe(&mut params, &self.description, &members);
        params
    }
}

fn describe(params: &mut [Attr], own: &Description, members: &[Description]) {
    params[NAME] = Attr::string(&own.name);
    params[COMMENT] = Attr::string(&own.comment);
    params[MEMBER_NAMES] = strings(members.iter().map(|member| &member.name));
    params[MEMBER_COMMENTS] = strings(members.iter().map(|member| &member.comment));
}

/// A view of a type that has a handle.
#[derive(Clone, Copy)]
pub struct Defined<'a> {
    pub kind: DefinedKind,
    instance: &'a Instance,
}

impl<'a> Defined<'a> {
    pub fn of(ty: &'a Type) -> Option<Defined<'a>> {
        Defined::of_instance(ty.instance()?)
    }

    pub(super) fn of_instance(instance: &'a Instance) -> Option<Defined<'a>> {
        let kind = DefinedKind::parse(instance.name().strip_prefix("clift.")?)?;
        (instance.params.len() == COUNT).then_some(Defined { kind, instance })
    }

    fn param(self, position: usize) -> &'a Attr {
        &self.instance.params[position]
    }

    fn text(self, position: usize) -> &'a str {
        self.param(position).as_str().unwrap_or_default()
    }

    fn list(self, position: usize) -> &'a [Attr] {
        self.param(position).as_array().unwrap_or_default()
    }

    pub fn handle(self) -> &'a str {
        self.text(HANDLE)
    }

    pub fn name(self) -> &'a str {
        self.text(NAME)
    }

    pub fn comment(self) -> &'a str {
        self.text(COMMENT)
    }

    /// Whether this is a struct or union that is given by its handle alone.
    pub fn is_reference(self) -> bool {
        self.param(TYPES).is_absent()
    }

    /// The underlying type of an enum or a typedef, or what a function returns.
    pub fn base(self) -> Option<&'a Type> {
        self.param(BASE).as_type()
    }

    /// The types of the fields or parameters.
    pub fn types(self) -> impl Iterator<Item = &'a Type> {
        self.list(TYPES).iter().filter_map(Attr::as_type)
    }

    pub fn type_count(self) -> usize {
        self.list(TYPES).len()
    }

    pub(crate) fn type_at(self, index: usize) -> Option<&'a Type> {
        self.list(TYPES).get(index)?.as_type()
    }

    pub fn class_size(self) -> Option<u64> {
        number(self.param(SIZE))
    }

    pub(super) fn is_opaque(self) -> bool {
        self.param(IS_OPAQUE).as_bool() == Some(true)
    }

    /// The array of `#clift.c_attribute`s, which the older spelling lacks.
    pub fn c_attributes(self) -> Option<&'a Attr> {
        Some(self.param(C_ATTRIBUTES)).filter(|list| !list.is_absent())
    }

    pub fn members(self) -> impl Iterator<Item = Member<'a>> {
        let numbers = self.param(NUMBERS).as_ints().unwrap_or_default();
        numbers.iter().enumerate().map(move |(index, number)| {
            let text = |position| {
                self.list(position).get(index).and_then(Attr::as_str).unwrap_or_default()
            };
            Member {
                handle: text(MEMBER_HANDLES),
                name: text(MEMBER_NAMES),
                comment: text(MEMBER_COMMENTS),
                number: number.cast_unsigned(),
                ty: self.type_at(index),
            }
        })
    }

    /// Whether two definitions agree in all but names and comments.
    pub(crate) fn has_structure_of(self, other: Defined) -> bool {
        // A union's size is derived, and unknown wherever a field is given by its handle alone.
        let end = if self.kind == DefinedKind::Struct { SIZE + 1 } else { SIZE };
        self.kind == other.kind && self.instance.params[..end] == other.instance.params[..end]
    }

    /// This definition with another name and comment, and others for each of its members.
    pub fn described(self, own: &Description, members: &[Description]) -> Type {
        let mut instance = self.instance.clone();
        describe(&mut instance.params, own, members);
        Type::new(TypeKind::Dialect(instance))
    }
}
