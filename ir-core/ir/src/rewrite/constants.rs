//! Keeps one op for each constant, at the start of the nearest isolated region.

use super::Rewriter;
use crate::spec::{Dialect, Trait};
use crate::{Attr, BlockId, Body, OpId, Type, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

/// The entry block that holds the constant, the dialect that made it, its value and its type.
type Key = (BlockId, &'static str, Attr, Type);

#[derive(Default)]
pub struct ConstantPool {
    known: FxHashMap<Key, OpId>,
    owned: FxHashSet<OpId>,
}

/// The block whose start dominates all that may share constants with `block`.
fn home(body: &Body, mut block: BlockId) -> BlockId {
    while let Some(region) = body.block_region(block) {
        let parent = body.region_parent(region).map(|op| body.op(op));
        match parent.filter(|op| !op.might_have(Trait::Isolated)).and_then(|op| op.block()) {
            Some(outer) => block = outer,
            None => return body.entry_block(region).unwrap_or(block),
        }
    }
    block
}

fn dialect(body: &Body, op: OpId) -> &'static str {
    body.op(op).spec.dialect.name
}

impl ConstantPool {
    /// If `op` is a constant, hoists it or replaces it by an equal one. Says whether it remains.
    pub fn adopt(&mut self, rw: &mut Rewriter<'_>, op: OpId) -> bool {
        let view = rw.op(op);
        let (true, &[result], Some(block)) =
            (view.has(Trait::Constant), view.results(), view.block())
        else {
            return true;
        };
        let Some(value) = rw.constant(result) else { return true };
        let home = home(rw, block);
        let kept =
            self.known.entry((home, dialect(rw, op), value, rw.ty(result).clone())).or_insert(op);
        if *kept != op && rw.is_live(*kept) {
            rw.replace_with_op(op, *kept);
            return false;
        }
        *kept = op;
        if block != home
            || rw.previous_op(op).is_some_and(|previous| !self.owned.contains(&previous))
        {
            let start = rw.point_at_start(home);
            Body::insert_op(rw, op, start);
        }
        self.owned.insert(op);
        true
    }

    /// A constant, made by `maker`, that can be used anywhere in `block`.
    pub fn get(
        &mut self,
        rw: &mut Rewriter<'_>,
        block: BlockId,
        maker: &'static Dialect,
        value: &Attr,
        ty: &Type,
    ) -> Option<ValueId> {
        let home = home(rw, block);
        let key = (home, maker.name, value.clone(), ty.clone());
        if let Some(&known) = self.known.get(&key).filter(|&&known| rw.is_live(known)) {
            return Some(rw.op(known).result(0));
        }
        let start = rw.point_at_start(home);
        let made = rw.with_point(start, |rw| maker.hooks().materialize?(rw, value, ty))?;
        // One dialect may make its constants with the op of another.
        let own_key = (home, dialect(rw, made), value.clone(), ty.clone());
        let kept = self.known.get(&own_key).copied().filter(|&known| rw.is_live(known));
        if kept.is_some() {
            rw.erase_op(made);
        }
        let kept = kept.unwrap_or(made);
        self.known.extend([(key, kept), (own_key, kept)]);
        self.owned.insert(kept);
        Some(rw.op(kept).result(0))
    }
}
