//! `clift-import-descriptive-info`: names and comments from the model.
//!
//! All changes are first collected in a [`Plan`], so that a fault leaves everything as it was. The
//! pass then applies the plan to the IR, and the editor turns it into text edits.

mod apply;
mod body;
mod symbols;
mod types;

use std::collections::hash_map::Entry;

use dialects_clift::{Description, TypeWalker};
use ir::{Attr, Body, Diagnostic, OpId, OpRef, Type};
use ir::{FxHashMap, FxHashSet};

use crate::model::Model;
use crate::ops::used_symbol;
pub(crate) use apply::{argument_attrs, run};
pub(crate) use body::location_of_users;

/// The module in which an import runs. Its ops may lie in several bodies.
pub(crate) trait Module<'a> {
    fn symbol(&self, name: &str) -> Option<OpRef<'a>>;

    /// Completes a struct or union that is given by its handle alone.
    fn definition(&self, ty: &Type) -> Option<Type>;
}

/// An attribute to set, or without a value to remove.
pub(crate) type Setting = (&'static str, Option<Attr>);

/// What changes on one op.
pub(crate) struct OpChange<'a> {
    pub(crate) op: OpRef<'a>,
    pub(crate) attrs: Vec<Setting>,
    /// For a function, what changes on each of its arguments.
    pub(crate) arguments: Vec<Vec<Setting>>,
}

/// The name and comment of a type, and those of its members.
pub(crate) struct TypeChange {
    pub(crate) own: Description,
    pub(crate) members: Vec<Description>,
}

#[derive(Default)]
pub(crate) struct Plan<'a> {
    /// Each function or global that was reached, once, with its new name.
    pub(crate) names: Vec<(OpRef<'a>, String)>,
    pub(crate) ops: Vec<OpChange<'a>>,
    pub(crate) types: FxHashMap<Type, TypeChange>,
}

impl Plan<'_> {
    /// The new name for each old one that changes.
    pub(crate) fn renames(&self) -> FxHashMap<&str, &str> {
        let names =
            self.names.iter().filter_map(|(op, new)| Some((op.symbol_name()?, new.as_str())));
        names.filter(|(old, new)| old != new).collect()
    }
}

/// An op that cannot be imported, and why.
pub(crate) type Fault<'a> = (OpRef<'a>, String);

/// Plans the import of `roots`: the bodies of these are walked, and no others.
pub(crate) fn plan<'a>(
    model: &Model,
    module: &dyn Module<'a>,
    roots: &[OpRef<'a>],
) -> Result<Plan<'a>, Vec<Fault<'a>>> {
    let definition = |ty: &Type| module.definition(ty);
    let mut importer = Importer {
        model,
        module,
        walker: TypeWalker::new(&definition),
        recorded: FxHashSet::default(),
        plan: Plan::default(),
        faults: Vec::new(),
    };
    roots.iter().for_each(|&root| importer.root(root));
    importer.check_names();
    if importer.faults.is_empty() { Ok(importer.plan) } else { Err(importer.faults) }
}

/// Whether the import of any one function takes this symbol along: all but the binary's own functions.
pub(crate) fn is_shared(op_name: &str, handle: &str) -> bool {
    op_name == "clift.global"
        || (op_name == "clift.func" && !handle.is_empty() && !handle.starts_with("/function/"))
}

pub(crate) fn diagnostic((op, message): Fault<'_>) -> Box<Diagnostic> {
    op.plain_error(message)
}

struct Importer<'a, 'm> {
    model: &'m Model,
    module: &'m dyn Module<'a>,
    walker: TypeWalker<'m>,
    /// The symbols recorded so far. One set serves the whole call.
    recorded: FxHashSet<(*const Body, OpId)>,
    plan: Plan<'a>,
    faults: Vec<Fault<'a>>,
}

impl<'a> Importer<'a, '_> {
    fn root(&mut self, root: OpRef<'a>) {
        if root.is("builtin.module") {
            return self.types_of(root);
        }
        self.record(root);
        root.body.walk(root.id, &mut |op| {
            self.types_of(op);
            if let Some(target) = used_symbol(op).and_then(|name| self.module.symbol(name)) {
                self.record(target);
            }
        });
        self.plan.ops.extend(body::changes(self.model, root));
    }

    /// Imports what a function or global shows to its users. Its body is not looked at.
    fn record(&mut self, op: OpRef<'a>) {
        let is_symbol = op.is("clift.func") || op.is("clift.global");
        if !is_symbol || !self.recorded.insert((op.body, op.id)) {
            return;
        }
        self.types_of(op);
        match symbols::change(self.model, op) {
            Ok((name, change)) => {
                self.plan.names.push((op, name));
                self.plan.ops.push(change);
            }
            Err(message) => self.faults.push((op, message)),
        }
    }

    fn types_of(&mut self, op: OpRef<'a>) {
        self.walker.op(op, &mut |ty| match types::change(self.model, ty) {
            Ok(Some(change)) => drop(self.plan.types.insert(ty.clone(), change)),
            Ok(None) => {}
            Err(message) => self.faults.push((op, message)),
        });
    }

    fn check_names(&mut self) {
        let mut owners: FxHashMap<&str, OpRef<'a>> = FxHashMap::default();
        for (op, name) in &self.plan.names {
            let rival = match owners.entry(name) {
                Entry::Occupied(owner) => Some(*owner.get()),
                Entry::Vacant(slot) => {
                    slot.insert(*op);
                    // A symbol that is imported too gives up its present name.
                    self.module
                        .symbol(name)
                        .filter(|holder| !self.recorded.contains(&(holder.body, holder.id)))
                }
            };
            if let Some(rival) = rival {
                let [first, second] = [rival, *op].map(|op| op.symbol_name().unwrap_or_default());
                self.faults
                    .push((*op, format!("@{first} and @{second} would both be named '{name}'")));
            }
        }
    }
}

/// A text attribute, which is left out when empty.
fn text(name: &'static str, value: &str) -> Setting {
    (name, (!value.is_empty()).then(|| Attr::string(value)))
}
