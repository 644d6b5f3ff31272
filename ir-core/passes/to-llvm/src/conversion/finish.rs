//! Ends a conversion: erases what was replaced, and leaves only the casts that are needed.

use super::reconcile::reconcile;
use super::{Converter, Target};
use ir::{InsertPoint, OpId};

impl<T: Target> Converter<'_, '_, T> {
    pub(super) fn finish(mut self) {
        self.rw.clear_point();
        for (op, block) in std::mem::take(&mut self.splits).into_iter().rev() {
            while let Some(next) = self.rw.next_op(op) {
                self.rw.insert_op(next, InsertPoint::end(block));
            }
        }
        let mut dead = Vec::from_iter(std::mem::take(&mut self.dead));
        // In the order of the arena, which is the quickest to erase in.
        dead.sort_unstable();
        for &op in &dead {
            self.rw.drop_references(op);
        }
        self.redirect_uses();
        for op in dead {
            if self.rw.is_live(op) {
                self.rw.erase_op(op);
            }
        }
        for shadow in std::mem::take(&mut self.shadows) {
            self.rw.erase_block(shadow);
        }
        let casts = self.casts.iter().map(|cast| cast.op).filter(|&op| self.rw.is_live(op));
        let casts: Vec<OpId> = casts.collect();
        reconcile(self.rw, &casts);
        self.assemble_arguments();
    }

    fn redirect_uses(&mut self) {
        let replaced = std::mem::take(&mut self.replaced);
        for &old in &replaced {
            if self.aliases.contains_key(&old) && self.rw.is_used(old) {
                let new = self.resolve(old);
                self.rw.replace_all_uses(old, new);
            }
        }
        for old in replaced {
            let Some(parts) = self.converted.remove(&old).filter(|_| self.rw.is_used(old)) else {
                continue;
            };
            // A cast that was made before `old` was replaced has `old` itself as its input.
            let assembled = self.cast_of.get(&old).copied().filter(|&cast| {
                self.rw.defining_op(cast).is_some_and(|cast| cast.operands() == &parts[..])
            });
            let mut inputs = assembled.map_or(parts, |whole| [whole][..].into());
            inputs.iter_mut().for_each(|input| *input = self.resolve(*input));
            if let Some(op) = self.rw.defining_op(old).map(|op| op.id) {
                self.rw.before(op);
            }
            if let Some(cast) = self.cast(old, &inputs, self.rw.ty(old).clone()) {
                self.rw.replace_all_uses(old, cast);
            }
        }
    }

    fn assemble_arguments(&mut self) {
        for cast in std::mem::take(&mut self.casts) {
            if !self.rw.is_live(cast.op) {
                continue;
            }
            self.rw.at(cast.op);
            let parts = self.rw.operands_of(cast.op);
            let Some(whole) = T::assemble(self, &cast.original, &parts) else { continue };
            if self.rw.op(cast.op).result_type(0) == self.rw.ty(whole) {
                self.rw.replace_op(cast.op, &[whole]);
            } else {
                self.rw.set_operands(cast.op, &[whole]);
            }
        }
    }
}
