//! `symbol-dce`

use crate::symbol_uses::{Names, for_each_target, is_hidden};
use ir::FxHashSet;
use ir::pass::{PassContext, PassInfo, PassResult};
use ir::spec::Trait;
use ir::{OpId, OpRef};

pub(crate) fn info() -> PassInfo {
    PassInfo::new("symbol-dce", "Erases private symbols that nothing refers to", run).whole_module()
}

fn run(cx: &mut PassContext<'_>) -> PassResult {
    let (body, symbols, root) = (cx.body(), Names::of(cx.body(), cx.root), cx.root);
    if !body.op(root).has(Trait::SymbolTable) {
        let message = " was scheduled to run under SymbolDCE, but does not define a symbol table";
        return Err(body.op(root).error(message).into());
    }
    let is_optional = |op: OpRef<'_>| {
        op.symbol_name().is_some()
            && is_hidden(op, root)
            && op.parent().is_some_and(|it| it.has(Trait::SymbolTable))
    };
    let (mut live, mut optional) = (FxHashSet::<OpId>::from_iter([root]), Vec::new());
    let mut pending = vec![root];
    while let Some(symbol) = pending.pop() {
        body.walk_while(symbol, &mut |op| {
            if op.id != symbol && is_optional(op) {
                optional.push(op.id);
                return false;
            }
            for_each_target(&symbols, op, &mut |target| {
                if is_optional(body.op(target)) && live.insert(target) {
                    pending.push(target);
                }
            });
            true
        });
    }
    for op in optional.into_iter().filter(|op| !live.contains(op)) {
        cx.rw.erase_op(op);
    }
    Ok(())
}
