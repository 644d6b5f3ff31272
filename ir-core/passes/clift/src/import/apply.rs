//! The import as a pass: plans on one body, and applies the plans to it.

use dialects_clift::Defined;

use ir::pass::{PassContext, PassResult};
use ir::{Attr, AttrKind, Attrs, Body, Definition, Instance, OpId, OpRef, Symbols, Type, TypeKind};
use ir::{Definitions, FxHashMap};

use super::{Module, OpChange, Plan, Setting, TypeChange, diagnostic, is_shared, plan};
use crate::handle::Handle;
use crate::model::Model;
use crate::ops::{handle_of, used_symbol};

struct Table<'a> {
    module: OpRef<'a>,
    symbols: &'a Symbols<'a>,
}

impl<'a> Module<'a> for Table<'a> {
    fn symbol(&self, name: &str) -> Option<OpRef<'a>> {
        self.symbols.child(self.module.id, name).map(|op| self.module.body.op(op))
    }

    fn definition(&self, ty: &Type) -> Option<Type> {
        self.module.body.definitions.get(ty).map(|definition| definition.ty.clone())
    }
}

impl<'a> Table<'a> {
    /// The ops to walk for the whole module, or for the function that has this name here or in the model.
    fn roots(&self, model: &Model, function: &str) -> Vec<OpRef<'a>> {
        let body = self.module.body;
        let children = || body.children(self.module.id).map(|op| body.op(op));
        if function.is_empty() {
            return [self.module]
                .into_iter()
                .chain(children().filter(|op| !op.is("builtin.module")))
                .collect();
        }
        let has_model_name = |op: &OpRef<'_>| {
            Handle::parse(handle_of(*op))
                .and_then(|handle| model.find(&handle))
                .is_some_and(|it| it.name == function)
        };
        let chosen = self.symbol(function).or_else(|| children().find(has_model_name));
        let Some(chosen) = chosen.filter(|op| op.is("clift.func")) else { return Vec::new() };
        let shared =
            children().filter(|op| op.id != chosen.id && is_shared(op.name(), handle_of(*op)));
        [chosen].into_iter().chain(shared).collect()
    }
}

pub(crate) fn run(cx: &mut PassContext<'_>, model: &Model) -> PassResult {
    let function = cx.options.text("function").trim_start_matches('@');
    let body = cx.body();
    let symbols = Symbols::new(body, None);
    let (mut attrs, mut types, mut errors) = (Vec::new(), FxHashMap::default(), Vec::new());
    let mut is_found = false;
    for module in body
        .pre_order(cx.root)
        .into_iter()
        .map(|op| body.op(op))
        .filter(|op| op.is("builtin.module"))
    {
        let table = Table { module, symbols: &symbols };
        let roots = table.roots(model, function);
        is_found |= !roots.is_empty();
        match plan(model, &table, &roots) {
            Ok(plan) => {
                attrs.extend(settings(module, &plan));
                types.extend(plan.types);
            }
            Err(faults) => errors.extend(faults.into_iter().map(diagnostic)),
        }
    }
    if !is_found {
        errors.push(
            body.op(cx.root)
                .plain_error(format!("the module has no 'clift.func' named @{function}")),
        );
    }
    if !errors.is_empty() {
        errors.into_iter().for_each(|error| cx.report(error));
        return Ok(());
    }
    for (op, setting) in attrs {
        set(cx.rw.attrs_mut(op), &setting);
    }
    Describer { changes: &types, done: FxHashMap::default() }.body(&mut cx.rw);
    Ok(())
}

fn set(attrs: &mut Attrs, (name, value): &Setting) {
    match value {
        Some(value) => attrs.set(*name, value.clone()),
        None => drop(attrs.remove(name)),
    }
}

/// The changes to a function's arguments, as the one attribute that holds them all.
pub(crate) fn argument_attrs(change: &OpChange<'_>) -> Option<Setting> {
    let present = change.op.attr("arg_attrs").and_then(Attr::as_array).unwrap_or_default();
    let arguments = change.arguments.iter().enumerate().map(|(index, settings)| {
        let mut attrs = present.get(index).and_then(Attr::as_dict).cloned().unwrap_or_default();
        settings.iter().for_each(|setting| set(&mut attrs, setting));
        Attr::dict(attrs)
    });
    (!change.arguments.is_empty()).then(|| ("arg_attrs", Some(Attr::array(arguments.collect()))))
}

/// A plan as attributes of ops. Renames are looked up by the old names, so two symbols can swap theirs.
fn settings(module: OpRef<'_>, plan: &Plan<'_>) -> Vec<(OpId, Setting)> {
    let mut all = Vec::new();
    for change in &plan.ops {
        all.extend(change.attrs.iter().map(|setting| (change.op.id, setting.clone())));
        all.extend(argument_attrs(change).map(|setting| (change.op.id, setting)));
    }
    all.extend(plan.names.iter().map(|(op, name)| (op.id, ("sym_name", Some(Attr::string(name))))));
    let renames = plan.renames();
    module.body.walk_while(module.id, &mut |op| {
        if let Some(name) = used_symbol(op).and_then(|old| renames.get(old)) {
            all.push((op.id, ("symbol_name", Some(Attr::symbol(name)))));
        }
        op.id == module.id || !op.is("builtin.module")
    });
    all
}

/// Gives every use of a type its new name and comments.
struct Describer<'c> {
    changes: &'c FxHashMap<Type, TypeChange>,
    /// By address, since equal types may differ in what they spell out. The first of the pair keeps it valid.
    done: FxHashMap<*const TypeKind, (Type, Type)>,
}

impl Describer<'_> {
    fn body(&mut self, body: &mut Body) {
        let mut definitions = Definitions::default();
        definitions.is_whole = body.definitions.is_whole;
        for definition in body.definitions.iter() {
            definitions.add(Definition { ty: self.ty(&definition.ty), ..*definition });
        }
        body.definitions = definitions;
        for id in body.pre_order(body.root()) {
            let op = body.op(id);
            let attrs = self.attrs(op.attrs());
            let blocks = op.regions().iter().flat_map(|&region| body.blocks(region));
            let values: Vec<_> = blocks
                .flat_map(|block| body.arguments(block))
                .chain(op.results())
                .copied()
                .collect();
            *body.attrs_mut(id) = attrs;
            for value in values {
                let ty = self.ty(body.ty(value));
                body.set_type(value, ty);
            }
        }
    }

    fn attrs(&mut self, attrs: &Attrs) -> Attrs {
        attrs.iter().map(|(name, attr)| (name.clone(), self.attr(attr))).collect()
    }

    fn attr(&mut self, attr: &Attr) -> Attr {
        match attr.kind() {
            AttrKind::Type(ty) => Attr::of_type(self.ty(ty)),
            AttrKind::Array(items) => {
                Attr::array(items.iter().map(|item| self.attr(item)).collect())
            }
            AttrKind::Dict(entries) => Attr::dict(self.attrs(entries)),
            _ => attr.clone(),
        }
    }

    fn ty(&mut self, old: &Type) -> Type {
        let Some(instance) = old.instance() else { return old.clone() };
        if let Some((_, new)) = self.done.get(&std::ptr::from_ref(old.kind())) {
            return new.clone();
        }
        let params = instance.params.iter().map(|param| self.attr(param)).collect();
        let mut new = Type::new(TypeKind::Dialect(Instance { def: instance.def, params }));
        if let Some((defined, change)) =
            Defined::of(&new).filter(|it| !it.is_reference()).zip(self.changes.get(old))
        {
            new = defined.described(&change.own, &change.members);
        }
        self.done.insert(old.kind(), (old.clone(), new.clone()));
        new
    }
}
