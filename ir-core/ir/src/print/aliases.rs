//! Aliases such as `#map1`.
//!
//! An alias's number depends on all the others, so a use leaves a splice point in the text, and
//! `finish` fills these in once everything has been printed.

use super::names::sanitized;
use super::{Printed, Printer};
use crate::Name;
use crate::attr::{Attr, AttrKind};
use crate::types::{Type, TypeKind};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::{replace, take};

/// More than most names of aliases take.
const NAME_BYTES: usize = 32;
/// Longer tuples get an alias.
const MAX_PLAIN_TUPLE: usize = 16;

#[derive(Default)]
pub(super) struct AliasState {
    /// In the order of first mention.
    aliases: Vec<Alias>,
    by_fingerprint: FxHashMap<u128, usize>,
    known: Option<FxHashMap<u128, Name>>,
    /// The splice points of the text being written.
    splices: Vec<(usize, Splice)>,
    /// The most levels above an alias among the parts printed since this was reset.
    levels: u32,
    is_deferring: bool,
    is_borrowing: bool,
    /// Attributes that are printed as this text unless another place gives them an alias.
    borrowed: Vec<(u128, String)>,
    /// Once the text is longer than this, further types and attributes are left out.
    pub(super) length_limit: Option<usize>,
    /// Types that were printed by name alone.
    required: Vec<Type>,
    /// The keys of the `dense_resource` attributes that were printed.
    pub(super) resources: IndexSet<Name>,
}

#[derive(Clone, Copy)]
enum Splice {
    Alias(usize),
    Borrowed(usize),
    /// The number of the distinct attribute with this fingerprint.
    Distinct(u128),
}

#[derive(Default)]
struct Alias {
    stem: String,
    is_type: bool,
    definition: String,
    splices: Vec<(usize, Splice)>,
    /// Definitions are sorted by this, which puts each after those that it uses.
    levels: u32,
    /// The nesting of the value that was printed. A nominal type may be met without its body first.
    depth: usize,
    is_being_defined: bool,
    is_deferred: bool,
}

impl AliasState {
    /// Whether the text so far is final.
    pub(super) fn is_unused(&self) -> bool {
        self.aliases.is_empty() && self.splices.is_empty() && self.resources.is_empty()
    }

    fn define_early(&mut self, index: usize) {
        let mut pending = vec![index];
        while let Some(index) = pending.pop() {
            let alias = &mut self.aliases[index];
            if take(&mut alias.is_deferred) {
                pending.extend(alias.splices.iter().filter_map(|(_, splice)| match splice {
                    Splice::Alias(used) => Some(*used),
                    Splice::Borrowed(_) | Splice::Distinct(_) => None,
                }));
            }
        }
    }
}

impl Printer<'_> {
    /// Prints the alias of a type, if it has one.
    pub fn alias_for_type(&mut self, ty: &Type) -> bool {
        if self.known_alias('!', ty.fingerprint()) {
            return true;
        }
        let stem = match ty.kind() {
            _ if self.options.local_scope => None,
            TypeKind::Tuple(members) if members.len() > MAX_PLAIN_TUPLE => Some("tuple".into()),
            TypeKind::Dialect(instance) => instance.def.alias(instance),
            _ => None,
        };
        stem.is_some_and(|stem| {
            self.alias(&stem, true, ty.fingerprint(), ty.depth(), |p| p.type_in_full(ty))
        })
    }

    /// Prints the alias of an attribute, if it has one.
    pub fn alias_for_attr(&mut self, attr: &Attr) -> bool {
        if self.known_alias('#', attr.fingerprint()) {
            return true;
        }
        let stem = match attr.kind() {
            _ if self.options.local_scope => None,
            AttrKind::AffineMap(_) | AttrKind::IntegerSet(_) if self.aliases.is_borrowing => {
                let (text, ..) = self.aside(|printer| printer.attr_in_full(attr, true));
                let state = &mut self.aliases;
                state.splices.push((self.out.len(), Splice::Borrowed(state.borrowed.len())));
                state.borrowed.push((attr.fingerprint(), text));
                return true;
            }
            AttrKind::AffineMap(_) => Some("map".into()),
            AttrKind::IntegerSet(_) => Some("set".into()),
            AttrKind::Location(_) => Some("loc".into()),
            AttrKind::Distinct { inner, .. } if !inner.is_unit() => Some("distinct".into()),
            AttrKind::Dialect(instance) => instance.def.alias(instance),
            _ => None,
        };
        stem.is_some_and(|stem| {
            self.alias(&stem, false, attr.fingerprint(), attr.depth(), |printer| {
                printer.attr_in_full(attr, true);
            })
        })
    }

    fn known_alias(&mut self, sigil: char, fingerprint: u128) -> bool {
        let known = &self.options.known_aliases;
        if known.is_empty() {
            return false;
        }
        let names = self.aliases.known.get_or_insert_with(|| {
            let key = |attr: &Attr| attr.as_type().map_or(attr.fingerprint(), Type::fingerprint);
            known.iter().rev().map(|(name, attr)| (key(attr), name.clone())).collect()
        });
        let name = names.get(&fingerprint).cloned();
        name.map(|name| write!(self, "{sigil}{name}")).is_some()
    }

    fn alias(
        &mut self,
        stem: &str,
        is_type: bool,
        fingerprint: u128,
        depth: usize,
        define: impl FnOnce(&mut Self),
    ) -> bool {
        let state = &mut self.aliases;
        let index = *state.by_fingerprint.entry(fingerprint).or_insert(state.aliases.len());
        if index == state.aliases.len() {
            let (stem, is_deferred) = (sanitized(stem, b"$_-").into(), state.is_deferring);
            state.aliases.push(Alias { stem, is_type, is_deferred, ..Alias::default() });
        }
        let alias = &mut state.aliases[index];
        if alias.is_being_defined {
            return false;
        }
        if alias.depth < depth {
            (alias.depth, alias.is_being_defined) = (depth, true);
            let (definition, splices, levels) = self.aside(define);
            let alias = &mut self.aliases.aliases[index];
            *alias = Alias { definition, splices, levels: levels + 1, ..take(alias) };
            alias.is_being_defined = false;
        }
        let state = &mut self.aliases;
        if !state.is_deferring {
            state.define_early(index);
        }
        state.levels = state.levels.max(state.aliases[index].levels);
        self.out.push(if is_type { '!' } else { '#' });
        state.splices.push((self.out.len(), Splice::Alias(index)));
        true
    }

    /// Prints into a text of its own, and gives that with its splice points and levels.
    fn aside(&mut self, print: impl FnOnce(&mut Self)) -> (String, Vec<(usize, Splice)>, u32) {
        let out = take(&mut self.out);
        let (splices, levels) = (take(&mut self.aliases.splices), take(&mut self.aliases.levels));
        print(self);
        (
            replace(&mut self.out, out),
            replace(&mut self.aliases.splices, splices),
            replace(&mut self.aliases.levels, levels),
        )
    }

    /// Prints a type or attribute that has no alias. It still counts when definitions are sorted.
    pub(super) fn as_alias_level(&mut self, print: impl FnOnce(&mut Self)) {
        if self.aliases.length_limit.is_some_and(|limit| self.out.len() > limit) {
            return self.write("...");
        }
        let outer = take(&mut self.aliases.levels);
        print(self);
        let inner = self.aliases.levels;
        self.aliases.levels = outer.max(inner + u32::from(inner > 0));
    }

    pub(super) fn deferring_aliases(&mut self, print: impl FnOnce(&mut Self)) {
        let was_deferring = replace(&mut self.aliases.is_deferring, true);
        print(self);
        self.aliases.is_deferring = was_deferring;
    }

    /// Prints maps and sets by an alias only if they have one anyway, as MLIR does in the attributes of
    /// a block argument.
    pub(super) fn borrowing_aliases(&mut self, print: impl FnOnce(&mut Self)) {
        let was_borrowing = replace(&mut self.aliases.is_borrowing, true);
        print(self);
        self.aliases.is_borrowing = was_borrowing;
    }

    /// Gives the aliases in `attr` their place in the order, without printing it here.
    pub fn mention_attr(&mut self, attr: &Attr) {
        match attr.kind() {
            _ if self.options.local_scope => {}
            AttrKind::Int(..) | AttrKind::Float(..) | AttrKind::Symbol(_) | AttrKind::Unit => {}
            AttrKind::Dense(dense) => self.mention_type(dense.ty()),
            _ => drop(self.aside(|printer| printer.attr(attr))),
        }
    }

    pub fn mention_type(&mut self, ty: &Type) {
        if !self.options.local_scope && (ty.depth() > 1 || ty.instance().is_some()) {
            self.aside(|printer| printer.ty(ty));
        }
    }

    /// Makes sure that the body's definition of a type that was printed by name alone gets an alias.
    pub fn require_definition(&mut self, ty: &Type) {
        self.aliases.required.push(ty.clone());
    }

    /// As `mention_attr`, for an op's location.
    pub fn mention_location(&mut self, location: &Attr) {
        self.deferring_aliases(|printer| printer.mention_attr(location));
    }

    pub(super) fn distinct_number(&mut self, attr: &Attr) {
        self.aliases.splices.push((self.out.len(), Splice::Distinct(attr.fingerprint())));
    }

    /// Puts the alias definitions and the trailer around what was printed.
    pub(super) fn finish(mut self) -> Printed {
        while let Some(ty) = self.aliases.required.pop() {
            if let Some(definition) = self.body.and_then(|body| body.definitions.get(&ty)) {
                self.mention_type(&definition.ty);
            }
        }
        let AliasState { aliases, splices, resources, borrowed, by_fingerprint, .. } =
            take(&mut self.aliases);
        let mut order: Vec<usize> = (0..aliases.len()).collect();
        order.sort_by_key(|&at| (aliases[at].levels, !aliases[at].is_type, &aliases[at].stem));
        let names = final_names(&aliases, &order, &self.options.taken_aliases);
        let spell = |(fingerprint, text)| {
            by_fingerprint.get(&fingerprint).map_or(text, |&at| format!("#{}", names[at]))
        };
        let borrowed = borrowed.into_iter().map(spell).collect();
        let mut filler = Filler { names, borrowed, distinct_numbers: FxHashMap::default() };
        let definitions = |filler: &mut Filler, out: &mut String, deferred: bool| {
            for &index in order.iter().filter(|&&index| aliases[index].is_deferred == deferred) {
                let alias = &aliases[index];
                out.push(if alias.is_type { '!' } else { '#' });
                out.push_str(&filler.names[index]);
                out.push_str(" = ");
                filler.fill(out, &alias.definition, &alias.splices, std::iter::empty());
                out.push('\n');
            }
        };
        let mut ops = 0..self.out.len();
        if !aliases.is_empty() || !splices.is_empty() {
            let text = take(&mut self.out);
            let defined =
                aliases.iter().map(|it| it.definition.len() + (it.splices.len() + 1) * NAME_BYTES);
            self.out.reserve(text.len() + splices.len() * NAME_BYTES + defined.sum::<usize>());
            definitions(&mut filler, &mut self.out, false);
            ops.start = self.out.len();
            let offsets = self.marks.iter_mut().map(|mark| &mut mark.offset);
            filler.fill(&mut self.out, &text, &splices, offsets);
            ops.end = self.out.len();
            definitions(&mut filler, &mut self.out, true);
        }
        if let Some(body) = self.body.filter(|_| !self.options.local_scope) {
            self.trailer(&body.resources, &resources);
        }
        Printed { text: self.out, ops, marks: self.marks }
    }
}

/// The name of each alias: its stem, and a number if that is in use.
fn final_names(aliases: &[Alias], order: &[usize], taken: &[Name]) -> Vec<String> {
    let mut names = vec![String::new(); aliases.len()];
    let mut used: FxHashSet<String> = taken.iter().map(Name::to_string).collect();
    let mut counts: FxHashMap<&str, u32> = FxHashMap::default();
    for &index in order {
        let stem = aliases[index].stem.as_str();
        let separator = if stem.ends_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
        let count = counts.entry(stem).or_default();
        names[index] = loop {
            let name = if *count == 0 { stem.into() } else { format!("{stem}{separator}{count}") };
            *count += 1;
            if used.insert(name.clone()) {
                break name;
            }
        };
    }
    names
}

struct Filler {
    borrowed: Vec<String>,
    names: Vec<String>,
    distinct_numbers: FxHashMap<u128, usize>,
}

impl Filler {
    /// Appends `text` with its splice points filled, and moves the ascending `offsets` along.
    fn fill<'o>(
        &mut self,
        out: &mut String,
        text: &str,
        splices: &[(usize, Splice)],
        offsets: impl Iterator<Item = &'o mut usize>,
    ) {
        out.reserve(text.len());
        let mut offsets = offsets.peekable();
        let mut copied = 0;
        for &(at, splice) in splices {
            while let Some(offset) = offsets.next_if(|offset| **offset < at) {
                *offset += out.len() - copied;
            }
            out.push_str(&text[copied..at]);
            copied = at;
            match splice {
                Splice::Alias(index) => out.push_str(&self.names[index]),
                Splice::Borrowed(index) => out.push_str(&self.borrowed[index]),
                Splice::Distinct(fingerprint) => {
                    let next = self.distinct_numbers.len();
                    let number = self.distinct_numbers.entry(fingerprint).or_insert(next);
                    out.push_str(&number.to_string());
                }
            }
        }
        offsets.for_each(|offset| *offset += out.len() - copied);
        out.push_str(&text[copied..]);
    }
}
