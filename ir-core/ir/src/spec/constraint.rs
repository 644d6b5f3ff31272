//! Constraints on types and attributes, with three-valued answers.

use super::{EnumSpec, ParamEntry};
use crate::attr::Part;
use crate::{Attr, AttrKind, Name, Type, TypeKind};
use std::sync::Arc;

/// Only [`Verdict::Fails`] is ever reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Fails,
    Unknown,
    Holds,
}

impl From<bool> for Verdict {
    fn from(holds: bool) -> Verdict {
        if holds { Verdict::Holds } else { Verdict::Fails }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Test {
    Any,
    Unknown,
    Or(Vec<Constraint>),
    And(Vec<Constraint>),
    Not(Constraint),
    Exactly(Type),
    ExactlyAttr(Attr),
    /// With the word that declarations use for it.
    OfType(fn(&Type) -> bool, Name),
    /// A dialect's test, which a type of an unknown dialect might pass.
    Hooked(fn(&Type) -> bool),
    OfAttr(fn(&Attr) -> bool, Form),
    Instance(&'static ParamEntry),
    Tagged(Name),
    Enum(Arc<EnumSpec>),
    /// The element of a shaped or complex type.
    Element(Constraint),
    Rank(Vec<i64>),
    Width(Vec<i64>),
    /// The type of a typed attribute.
    TypeOf(Constraint),
    /// A type attribute, and the type in it.
    TypeAttr(Constraint),
    /// An integer or float attribute, and its type.
    Number(fn(&Attr) -> bool, Constraint),
    ArrayOf(Constraint),
    DenseArray(Type),
    /// Bounds on an integer, or on each integer of an array.
    Range(i64, i64),
    /// Bounds on the length of an array, or on the number of elements of a shaped type.
    Count(i64, i64),
}

/// How custom syntax writes a value that meets a constraint.
#[derive(Clone, Debug)]
pub(crate) enum Form {
    Full,
    /// In full, but it always starts with this token.
    Starting(crate::parse::Tok),
    /// A number whose type is left out.
    Number(Type),
    /// A number of any type.
    TypedNumber,
    Enum(Arc<EnumSpec>),
    /// Without its dialect and mnemonic.
    Stripped(&'static ParamEntry),
    DenseArray(Type),
    String,
    /// A string, written as `@name`.
    SymbolName,
    Unit,
    Type(Option<&'static ParamEntry>),
}

#[derive(Clone, Debug)]
pub struct Constraint {
    test: Arc<Test>,
    /// The words that follow "must be" in MLIR's message.
    pub description: Name,
}

impl Constraint {
    pub(super) fn new(test: Test, description: impl Into<Name>) -> Constraint {
        Constraint { test: Arc::new(test), description: description.into() }
    }

    #[inline]
    pub fn check_type(&self, ty: &Type) -> Verdict {
        self.check(Part::Type(ty))
    }

    #[inline]
    pub fn check_attr(&self, attr: &Attr) -> Verdict {
        self.check(Part::Attr(attr))
    }

    fn check(&self, subject: Part<'_>) -> Verdict {
        match (&*self.test, subject) {
            (Test::Any, _) => Verdict::Holds,
            (Test::Unknown, _) => Verdict::Unknown,
            (Test::Or(options), _) => {
                combine(options.iter().map(|it| it.check(subject)), Verdict::Holds)
            }
            (Test::And(parts), _) => {
                combine(parts.iter().map(|it| it.check(subject)), Verdict::Fails)
            }
            (Test::Not(inner), _) => match inner.check(subject) {
                Verdict::Unknown => Verdict::Unknown,
                known => (known == Verdict::Fails).into(),
            },
            (test, Part::Type(ty)) => test.on_type(ty),
            (test, Part::Attr(attr)) => test.on_attr(attr),
        }
    }

    /// The first answer that `pick` gives for the constraint or a conjunct of it.
    fn find<'a, T>(&'a self, pick: &impl Fn(&'a Test) -> Option<T>) -> Option<T> {
        match &*self.test {
            Test::And(parts) => parts.iter().find_map(|part| part.find(pick)),
            test => pick(test),
        }
    }

    /// The one type that can meet the constraint.
    pub fn only_type(&self) -> Option<&Type> {
        self.find(&|test| if let Test::Exactly(ty) = test { Some(ty) } else { None })
    }

    /// MLIR's parser refuses a type of the wrong builtin class on the spot. Gives the rest of its
    /// message if `ty` is one.
    pub(crate) fn wrong_class(&self, ty: &Type) -> Option<String> {
        let (fits, class) = self.find(&|test| match test {
            Test::Exactly(only) if only.is_index() => Some((ty.is_index(), Some("index"))),
            Test::Exactly(only) if only.is_integer() => Some((ty.is_integer(), Some("integer"))),
            Test::OfType(test, word) => match word.as_str() {
                "memref" | "vector" | "complex" => Some((test(ty), Some(word.as_str()))),
                "ranked_tensor" => Some((test(ty), Some("tensor"))),
                "tensor" | "any_memref" | "shaped" => Some((test(ty), None)),
                _ => None,
            },
            _ => None,
        })?;
        let expected = |class| format!(": expected builtin.{class}, but found '{ty}'");
        (!fits && !ty.is_opaque() && !ty.is_unknown())
            .then(|| class.map_or(String::new(), expected))
    }

    /// The dialect type or attribute that the constraint asks for.
    pub(crate) fn instance(&self) -> Option<&'static ParamEntry> {
        self.find(&|test| if let Test::Instance(entry) = test { Some(*entry) } else { None })
    }

    /// The enum that the constraint asks for, plainly or as the one parameter of an attribute.
    pub fn enumeration(&self) -> Option<&EnumSpec> {
        self.find(&|test| match test {
            Test::Enum(spec) => Some(&**spec),
            Test::Instance(entry) => match &entry.spec()?.params[..] {
                [only] if only.constraint.instance().is_none() => only.constraint.enumeration(),
                _ => None,
            },
            _ => None,
        })
    }

    /// The attribute that holds `value` of [`Self::enumeration`].
    pub fn enum_attr(&self, value: u64) -> Option<Attr> {
        let number = self.enumeration()?.attr(value);
        Some(match self.instance() {
            Some(entry) => entry.spec()?.make_attr(vec![number]),
            None => number,
        })
    }

    pub(crate) fn form(&self) -> Form {
        let form = self.find(&|test| match test {
            Test::OfAttr(_, Form::Full) => None,
            Test::OfAttr(_, form) => Some(form.clone()),
            Test::Instance(entry) => Some(Form::Stripped(entry)),
            Test::Enum(spec) => Some(Form::Enum(spec.clone())),
            Test::TypeAttr(inner) => Some(Form::Type(inner.instance())),
            Test::Number(_, ty) => {
                Some(ty.only_type().cloned().map_or(Form::TypedNumber, Form::Number))
            }
            Test::ArrayOf(_) => Some(Form::Starting(crate::parse::Tok::LSquare)),
            Test::DenseArray(element) => Some(Form::DenseArray(element.clone())),
            _ => None,
        });
        form.unwrap_or(Form::Full)
    }
}

fn combine(verdicts: impl Iterator<Item = Verdict>, decisive: Verdict) -> Verdict {
    let mut outcome = (decisive == Verdict::Fails).into();
    for verdict in verdicts {
        if verdict == decisive {
            return decisive;
        }
        if verdict == Verdict::Unknown {
            outcome = verdict;
        }
    }
    outcome
}

impl Test {
    fn on_type(&self, ty: &Type) -> Verdict {
        let among =
            |allowed: &[i64], found: Option<i64>| found.is_some_and(|it| allowed.contains(&it));
        match (self, ty.kind()) {
            (_, TypeKind::Unknown) => Verdict::Unknown,
            (Test::Exactly(wanted), _) => (wanted == ty).into(),
            (Test::Hooked(test), _) if ty.has_opaque() => {
                Verdict::from(test(ty)).max(Verdict::Unknown)
            }
            (Test::OfType(test, _) | Test::Hooked(test), _) => test(ty).into(),
            (Test::Instance(_) | Test::Tagged(_), TypeKind::Opaque { .. }) => Verdict::Unknown,
            (Test::Instance(entry), TypeKind::Dialect(it)) => (it.def.name == entry.name).into(),
            (Test::Tagged(tag), TypeKind::Dialect(it)) => it.def.has_tag(tag).into(),
            (Test::Element(inner), _) => {
                ty.element().or(ty.as_complex()).map_or(Verdict::Fails, |it| inner.check_type(it))
            }
            (Test::Rank(ranks), _) => among(ranks, ty.rank().map(|rank| rank as i64)).into(),
            (Test::Width(widths), _) => among(widths, ty.bit_width().map(i64::from)).into(),
            (Test::Count(low, high), _) => {
                ty.element_count().is_some_and(|count| (*low..=*high).contains(&count)).into()
            }
            _ => Verdict::Fails,
        }
    }

    fn on_attr(&self, attr: &Attr) -> Verdict {
        let of_type = |inner: &Constraint, ty: Option<&Type>| {
            ty.map_or(Verdict::Fails, |ty| inner.check_type(ty))
        };
        match (self, attr.kind()) {
            (Test::ExactlyAttr(wanted), _) => (wanted == attr).into(),
            (Test::OfAttr(test, _), _) => test(attr).into(),
            (Test::Instance(_) | Test::Tagged(_), AttrKind::Opaque { .. }) => Verdict::Unknown,
            (Test::Instance(entry), AttrKind::Dialect(it)) => (it.def.name == entry.name).into(),
            (Test::Tagged(tag), AttrKind::Dialect(it)) => it.def.has_tag(tag).into(),
            (Test::Enum(spec), AttrKind::Int(value, ty)) => {
                (*ty == spec.storage && value.to_u64().is_some_and(|it| spec.is_valid(it))).into()
            }
            (Test::TypeOf(inner), _) => of_type(inner, attr.ty()),
            (Test::TypeAttr(inner), _) => of_type(inner, attr.as_type()),
            (Test::Number(is_kind, inner), _) => {
                of_type(inner, attr.ty().filter(|_| is_kind(attr)))
            }
            (Test::ArrayOf(inner), AttrKind::Array(items)) => {
                combine(items.iter().map(|item| inner.check_attr(item)), Verdict::Fails)
            }
            (Test::DenseArray(element), AttrKind::DenseArray(array)) => {
                (array.element_type() == element).into()
            }
            (Test::Range(low, high), _) => {
                let within = |value: &i64| (*low..=*high).contains(value);
                let each = attr.as_ints().map(|values| values.iter().all(within));
                each.or(attr.as_i64().as_ref().map(within)).map_or(Verdict::Unknown, Verdict::from)
            }
            (Test::Count(low, high), _) => {
                let count =
                    attr.as_array().map(<[Attr]>::len).or(attr.as_dense_array().map(|it| it.len()));
                count.is_some_and(|count| (*low..=*high).contains(&(count as i64))).into()
            }
            _ => Verdict::Fails,
        }
    }
}
