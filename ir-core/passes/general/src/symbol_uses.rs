//! Which symbols an op names.

use ir::FxHashMap;
use ir::attr::Part;
use ir::spec::Trait;
use ir::{Attr, AttrKind, Body, Name, OpId, OpRef};

/// The symbols of each table. Unlike [`ir::Symbols`], it serves while function bodies change.
pub(crate) struct Names(FxHashMap<(OpId, Name), OpId>);

impl Names {
    /// Those at or below `root`, which are all that a pass on it may change.
    pub(crate) fn of(body: &Body, root: OpId) -> Names {
        let mut names = FxHashMap::default();
        body.walk(root, &mut |op| {
            if let Some((name, table)) =
                op.symbol_name().and_then(|name| Some((name, op.parent()?)))
            {
                names.entry((table.id, name.into())).or_insert(op.id);
            }
        });
        Names(names)
    }

    fn child(&self, body: &Body, table: OpId, name: &Name) -> Option<OpId> {
        self.0.get(&(table, name.clone())).copied().filter(|&op| body.is_live(op))
    }
}

/// Visits each symbol reference in the attributes of `op`.
fn for_each_reference<'a>(op: OpRef<'a>, visit: &mut impl FnMut(&'a [Name])) {
    let properties = op.foreign().and_then(|foreign| foreign.properties.as_ref());
    for attr in op.attrs().iter().map(|(_, attr)| attr).chain(properties) {
        match attr.kind() {
            AttrKind::Symbol(path) => visit(path),
            AttrKind::Unit
            | AttrKind::Int(..)
            | AttrKind::Float(..)
            | AttrKind::DenseArray(_)
            | AttrKind::AffineMap(_) => {}
            _ => attr.walk(|part| {
                if let Part::Attr(attr) = part {
                    attr.as_symbol().into_iter().for_each(&mut *visit);
                }
            }),
        }
    }
}

/// The ops that each step of `@a::@b` names, seen from `op`.
fn resolve(symbols: &Names, op: OpRef<'_>, path: &[Name]) -> Vec<OpId> {
    let mut found = Vec::new();
    for table in op.ancestors().filter(|op| op.might_have(Trait::SymbolTable)) {
        for name in path {
            let Some(child) =
                symbols.child(op.body, found.last().copied().unwrap_or(table.id), name)
            else {
                break;
            };
            found.push(child);
        }
        if !found.is_empty() || !table.has(Trait::Unknown) {
            break;
        }
    }
    found
}

/// Visits each op that `op` names.
pub(crate) fn for_each_target(symbols: &Names, op: OpRef<'_>, visit: &mut impl FnMut(OpId)) {
    for_each_reference(op, &mut |path| {
        resolve(symbols, op, path).into_iter().for_each(&mut *visit)
    });
    // What an opaque attribute refers to can only be read from its text.
    for (_, attr) in op.attrs().iter().filter(|(_, attr)| attr.has_opaque()) {
        let text = attr.to_string();
        for rest in text.split('@').skip(1) {
            let is_in_name = |c: char| c.is_alphanumeric() || "_$.-".contains(c);
            let name = match rest.strip_prefix('"') {
                Some(quoted) => quoted.split('"').next(),
                None => rest.split(|c| !is_in_name(c)).next(),
            };
            resolve(symbols, op, &[name.unwrap_or_default().into()])
                .into_iter()
                .for_each(&mut *visit);
        }
    }
}

/// The function that a call names.
pub(crate) fn callee(symbols: &Names, call: OpRef<'_>) -> Option<OpId> {
    let path = call.attr("callee").and_then(Attr::as_symbol).filter(|_| call.has(Trait::Call))?;
    let found = resolve(symbols, call, path);
    found
        .last()
        .copied()
        .filter(|&op| found.len() == path.len() && call.body.op(op).has(Trait::Function))
}

/// Whether nothing outside `root` can name the symbol.
pub(crate) fn is_hidden(op: OpRef<'_>, root: OpId) -> bool {
    if !op.has(Trait::Symbol) && !op.has(Trait::OptionalSymbol) {
        return false;
    }
    match op.string("sym_visibility") {
        Some("private") => true,
        Some("nested") => {
            let is_sealed = |table: OpRef<'_>| {
                table.symbol_name().is_none() || table.string("sym_visibility") == Some("private")
            };
            op.body.op(root).parent().is_none()
                || op.ancestors().take_while(|it| it.id != root).any(is_sealed)
        }
        _ => false,
    }
}
