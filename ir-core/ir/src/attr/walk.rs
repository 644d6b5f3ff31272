//! Visiting and replacing nested types and attributes, each shared part only once.

use super::{Attr, AttrKind, Instance, Location};
use crate::types::{Type, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// A type or an attribute.
#[derive(Clone, Copy, Debug)]
pub enum Part<'a> {
    Type(&'a Type),
    Attr(&'a Attr),
}

impl<'a> Part<'a> {
    fn key(self) -> [u64; 2] {
        match self {
            Part::Type(ty) => ty.summary().contents,
            Part::Attr(attr) => attr.summary().contents,
        }
    }

    /// Calls `visit` on the direct children, in the order they are written.
    pub fn for_each_child(self, visit: &mut dyn FnMut(Part<'a>)) {
        let mut types = |types: &'a [Type]| types.iter().for_each(|ty| visit(Part::Type(ty)));
        match self {
            Part::Type(ty) => match ty.kind() {
                TypeKind::Complex(element) | TypeKind::Vector { element, .. } => {
                    visit(Part::Type(element));
                }
                TypeKind::Tuple(members) => types(members),
                TypeKind::Function { inputs, results } => {
                    types(inputs);
                    types(results);
                }
                TypeKind::Tensor { element, encoding, .. } => {
                    visit(Part::Type(element));
                    encoding.iter().map(Part::Attr).for_each(visit);
                }
                TypeKind::MemRef { element, layout, space, .. } => {
                    visit(Part::Type(element));
                    layout.iter().chain(space).map(Part::Attr).for_each(visit);
                }
                TypeKind::Dialect(instance) => {
                    instance.params.iter().map(Part::Attr).for_each(visit);
                }
                _ => {}
            },
            Part::Attr(attr) => match attr.kind() {
                AttrKind::Type(ty) => visit(Part::Type(ty)),
                AttrKind::Array(items) | AttrKind::Dialect(Instance { params: items, .. }) => {
                    items.iter().map(Part::Attr).for_each(visit);
                }
                AttrKind::Dict(entries) => {
                    entries.iter().for_each(|(_, value)| visit(Part::Attr(value)));
                }
                AttrKind::Distinct { inner, .. } => visit(Part::Attr(inner)),
                AttrKind::Location(Location::Named { child, .. }) => {
                    child.iter().map(Part::Attr).for_each(visit);
                }
                AttrKind::Location(Location::CallSite { callee, caller }) => {
                    [callee, caller].into_iter().map(Part::Attr).for_each(visit);
                }
                AttrKind::Location(Location::Fused { parts, metadata }) => {
                    metadata.iter().chain(parts).map(Part::Attr).for_each(visit);
                }
                _ => attr.ty().into_iter().map(Part::Type).for_each(visit),
            },
        }
    }
}

/// Parts this shallow are cheaper to visit again than to remember.
const SHALLOW: usize = 2;

/// Visits parts in pre-order. Keep one to skip what earlier walks have seen.
#[derive(Default)]
pub struct Walker {
    seen: FxHashSet<[u64; 2]>,
}

impl Walker {
    /// `visit` returns whether to go into the part's children. Scalars may be visited repeatedly.
    pub fn walk<'a>(&mut self, part: Part<'a>, visit: &mut dyn FnMut(Part<'a>) -> bool) {
        let is_scalar = match part {
            Part::Type(ty) => ty.depth() == 1,
            Part::Attr(attr) => attr.depth() <= SHALLOW && attr.summary().size <= 16,
        };
        if (is_scalar || self.seen.insert(part.key())) && visit(part) {
            part.for_each_child(&mut |child| self.walk(child, visit));
        }
    }
}

type Rule<'a, T> = Box<dyn FnMut(&T) -> Option<T> + 'a>;

/// Rebuilds types and attributes from the outside in. What a rule returns is not searched further.
///
/// Numbers and elements keep their types, since their bits depend on them.
pub struct Replacer<'a> {
    type_rule: Rule<'a, Type>,
    attr_rule: Rule<'a, Attr>,
    types: FxHashMap<[u64; 2], Type>,
    attrs: FxHashMap<[u64; 2], Attr>,
}

impl<'a> Replacer<'a> {
    pub fn new(
        type_rule: impl FnMut(&Type) -> Option<Type> + 'a,
        attr_rule: impl FnMut(&Attr) -> Option<Attr> + 'a,
    ) -> Replacer<'a> {
        Replacer {
            type_rule: Box::new(type_rule),
            attr_rule: Box::new(attr_rule),
            types: FxHashMap::default(),
            attrs: FxHashMap::default(),
        }
    }

    pub fn ty(&mut self, ty: &Type) -> Type {
        let key = Part::Type(ty).key();
        if let Some(done) = self.types.get(&key) {
            return done.clone();
        }
        let new = (self.type_rule)(ty).unwrap_or_else(|| self.rebuild_type(ty));
        self.types.insert(key, new.clone());
        new
    }

    pub fn attr(&mut self, attr: &Attr) -> Attr {
        let key = Part::Attr(attr).key();
        if let Some(done) = self.attrs.get(&key) {
            return done.clone();
        }
        let new = (self.attr_rule)(attr).unwrap_or_else(|| self.rebuild_attr(attr));
        self.attrs.insert(key, new.clone());
        new
    }

    fn each_type<'t>(&mut self, types: impl IntoIterator<Item = &'t mut Type>) {
        types.into_iter().for_each(|ty| *ty = self.ty(ty));
    }

    fn each_attr<'t>(&mut self, attrs: impl IntoIterator<Item = &'t mut Attr>) {
        attrs.into_iter().for_each(|attr| *attr = self.attr(attr));
    }

    fn rebuild_type(&mut self, ty: &Type) -> Type {
        let mut kind = ty.kind().clone();
        match &mut kind {
            TypeKind::Complex(element) | TypeKind::Vector { element, .. } => {
                self.each_type([element]);
            }
            TypeKind::Tuple(members) => self.each_type(members),
            TypeKind::Function { inputs, results } => {
                self.each_type(inputs.iter_mut().chain(results));
            }
            TypeKind::Tensor { element, encoding, .. } => {
                self.each_type([element]);
                self.each_attr(encoding);
            }
            TypeKind::MemRef { element, layout, space, .. } => {
                self.each_type([element]);
                self.each_attr(layout.iter_mut().chain(space));
            }
            TypeKind::Dialect(instance) => self.each_attr(&mut instance.params),
            _ => return ty.clone(),
        }
        Type::new(kind)
    }

    fn rebuild_attr(&mut self, attr: &Attr) -> Attr {
        if attr.depth() == 1 || attr.is_elements() {
            return attr.clone();
        }
        let mut kind = attr.kind().clone();
        match &mut kind {
            AttrKind::Type(ty) => self.each_type([ty]),
            AttrKind::String(_, ty) | AttrKind::Opaque { ty, .. } => self.each_type(ty),
            AttrKind::Array(items) | AttrKind::Dialect(Instance { params: items, .. }) => {
                self.each_attr(items);
            }
            AttrKind::Dict(entries) => {
                *entries =
                    entries.iter().map(|(name, value)| (name.clone(), self.attr(value))).collect();
            }
            AttrKind::Distinct { inner, .. } => self.each_attr([inner]),
            AttrKind::Location(Location::Named { child, .. }) => self.each_attr(child),
            AttrKind::Location(Location::CallSite { callee, caller }) => {
                self.each_attr([callee, caller]);
            }
            AttrKind::Location(Location::Fused { parts, metadata }) => {
                self.each_attr(metadata.iter_mut().chain(parts));
            }
            _ => return attr.clone(),
        }
        Attr::new(kind)
    }
}

impl Type {
    /// Visits this type and all that is nested in it.
    pub fn walk<'a>(&'a self, mut visit: impl FnMut(Part<'a>)) {
        Walker::default().walk(Part::Type(self), &mut |part| {
            visit(part);
            true
        });
    }

    /// Replaces the nested types for which `rule` gives another.
    pub fn replace(&self, rule: impl FnMut(&Type) -> Option<Type>) -> Type {
        Replacer::new(rule, |_| None).ty(self)
    }
}

impl Attr {
    /// Visits this attribute and all that is nested in it.
    pub fn walk<'a>(&'a self, mut visit: impl FnMut(Part<'a>)) {
        Walker::default().walk(Part::Attr(self), &mut |part| {
            visit(part);
            true
        });
    }

    /// Replaces the nested attributes for which `rule` gives another.
    pub fn replace(&self, rule: impl FnMut(&Attr) -> Option<Attr>) -> Attr {
        Replacer::new(|_| None, rule).attr(self)
    }
}
