//! The names of one function's locals and labels, and the comments on its statements.
//!
//! All state here belongs to that one function, so following a use cannot disturb it.

use std::cmp::Ordering;

use ir::attr::Location as IrLocation;
use ir::{Attr, OpRef};
use ir::{FxHashMap, FxHashSet};

use super::{OpChange, text};
use crate::handle::{Address, Handle};
use crate::model::{Entry, Function, Location, Model, Naming};
use crate::ops::handle_of;

pub(super) fn changes<'a>(model: &Model, root: OpRef<'a>) -> Vec<OpChange<'a>> {
    let Some(function) = Handle::parse(handle_of(root)).and_then(|handle| model.function(&handle))
    else {
        return Vec::new();
    };
    let mut statements = Vec::new();
    root.body
        .walk(root.id, &mut |op| statements.extend(op.spec.has_tag("statement").then_some(op)));
    let naming = &model.naming;
    let mut locals = Counter::new(&naming.local, &function.locals);
    let mut labels = Counter::new(&naming.label, &function.labels);
    let comments = place_comments(function, &statements);
    let change = |(op, comments): (OpRef<'a>, Vec<Attr>)| {
        let mut attrs =
            vec![("clift.comments", (!comments.is_empty()).then(|| Attr::array(comments)))];
        let named = match (op.name(), Handle::parse(handle_of(op))) {
            ("clift.local", Some(Handle::StackFrameVariable(_))) => Some((
                naming.stack_frame(&function.stack_frame),
                function.stack_frame.comment.as_str(),
            )),
            ("clift.local", handle) => {
                Some(locals.next(naming, op, matches!(handle, Some(Handle::LocalVariable(_)))))
            }
            ("clift.make_label", handle) => {
                Some(labels.next(naming, op, matches!(handle, Some(Handle::GotoLabel(_)))))
            }
            _ => None,
        };
        if let Some((name, comment)) = named {
            let key = if op.attr("name").is_some() { "name" } else { "clift.name" };
            attrs.extend([text(key, &name), text("clift.comment", comment)]);
        }
        OpChange { op, attrs, arguments: Vec::new() }
    };
    statements.into_iter().zip(comments).map(change).collect()
}

/// Names locals, or labels, in the order of the text.
struct Counter<'m> {
    prefix: &'m str,
    entries: &'m FxHashMap<Location, Entry>,
    count: usize,
    taken: FxHashSet<&'m str>,
}

impl<'m> Counter<'m> {
    fn new(prefix: &'m str, entries: &'m FxHashMap<Location, Entry>) -> Counter<'m> {
        Counter { prefix, entries, count: 0, taken: FxHashSet::default() }
    }

    /// A name and a comment. The count always advances, so that naming one does not renumber the rest.
    fn next(&mut self, naming: &Naming, op: OpRef<'_>, has_handle: bool) -> (String, &'m str) {
        let number = self.count;
        self.count += 1;
        let entry = location_of_users(op)
            .filter(|_| has_handle)
            .and_then(|location| self.entries.get(&location));
        match entry.filter(|entry| self.taken.insert(&entry.name)) {
            Some(entry) if naming.allows(&entry.name) => (entry.name.clone(), &entry.comment),
            entry => (format!("{}{number}", self.prefix), entry.map_or("", |entry| &entry.comment)),
        }
    }
}

/// The instruction that an op was decompiled from.
fn address(op: OpRef<'_>) -> Option<Address> {
    let IrLocation::Named { name, .. } = op.origin().location.as_ref()?.as_location()? else {
        return None;
    };
    match Handle::parse(name)? {
        Handle::Instruction(address) => Some(address),
        _ => None,
    }
}

fn as_set(mut addresses: Location) -> Location {
    addresses.sort();
    addresses.dedup();
    addresses
}

/// What identifies a local or a label in the model. There is none unless every user has an address.
pub(crate) fn location_of_users(op: OpRef<'_>) -> Option<Location> {
    let users = op.body.users(*op.results().first()?).map(|user| address(op.body.op(user)));
    users.collect::<Option<Location>>().filter(|addresses| !addresses.is_empty()).map(as_set)
}

/// The comments of each statement. A comment goes to the statement whose addresses are most like its own.
fn place_comments(function: &Function, statements: &[OpRef<'_>]) -> Vec<Vec<Attr>> {
    let mut placed = vec![Vec::new(); statements.len()];
    if function.comments.is_empty() {
        return placed;
    }
    let locations: Vec<Location> =
        statements.iter().map(|&statement| location_of_statement(statement)).collect();
    let mut holders: FxHashMap<&Address, Vec<usize>> = FxHashMap::default();
    for (index, location) in locations.iter().enumerate() {
        location.iter().for_each(|address| holders.entry(address).or_default().push(index));
    }
    for (location, comment) in &function.comments {
        let mut shared: FxHashMap<usize, usize> = FxHashMap::default();
        for &index in location.iter().filter_map(|address| holders.get(address)).flatten() {
            *shared.entry(index).or_default() += 1;
        }
        // As in rev.ng, an address that only the statement has weighs twice one that only the comment has.
        let total =
            |index: usize, common: usize| location.len() + 2 * (locations[index].len() - common);
        let better_first = |&(a, in_a): &(usize, usize), &(b, in_b): &(usize, usize)| -> Ordering {
            (in_b * total(a, in_a))
                .cmp(&(in_a * total(b, in_b)))
                .then_with(|| (&locations[a], a).cmp(&(&locations[b], b)))
        };
        if let Some((index, _)) = shared.into_iter().min_by(better_first) {
            placed[index].push(Attr::string(comment));
        }
    }
    placed
}

/// The addresses of a statement's own expressions.
fn location_of_statement(statement: OpRef<'_>) -> Location {
    let inside = statement.body.children(statement.id).map(|op| statement.body.op(op));
    as_set(inside.filter(|op| op.spec.has_tag("expression")).filter_map(address).collect())
}
