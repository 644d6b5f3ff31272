//! What stands for each value while a conversion is under way.

use super::{CAST, Converter, Target};
use ir::rewrite::Values;
use ir::{BlockId, Def, InsertPoint, OpId, OpRef, Trait, Type, ValueId};

/// A cast that the conversion made.
pub(super) struct Cast {
    pub op: OpId,
    /// The value that it stands for.
    pub value: ValueId,
    /// That value's type.
    pub original: Type,
}

impl<T: Target> Converter<'_, '_, T> {
    /// The last replacement of the value that has its type.
    pub(super) fn resolve(&mut self, value: ValueId) -> ValueId {
        let mut last = value;
        while let Some(&next) = self.aliases.get(&last) {
            last = next;
        }
        let mut current = value;
        while let Some(alias) = self.aliases.get_mut(&current) {
            current = std::mem::replace(alias, last);
        }
        last
    }

    /// Says that `new` stands for `old` from now on.
    pub fn map(&mut self, old: ValueId, new: &[ValueId]) {
        self.replaced.push(old);
        if let [only] = *new {
            if self.rw.value_name(only).is_none() && self.rw.value_name(old).is_some() {
                self.rw.copy_value_name(old, only);
            }
            if self.rw.ty(only) == self.rw.ty(old) {
                let only = self.resolve(only);
                if only == old {
                    // Only a cycle in a graph region defines a value as itself.
                    let ty = self.rw.ty(old).clone();
                    let cycle = self.rw.create(CAST).operand(old).result(ty).value();
                    self.aliases.insert(old, cycle);
                } else {
                    self.aliases.insert(old, only);
                }
                return;
            }
        }
        self.converted.insert(old, new.into());
    }

    /// The value in its converted type.
    pub fn operand(&mut self, value: ValueId) -> Option<ValueId> {
        let value = self.resolve(value);
        let wanted = self.target.convert_type(self.rw.ty(value))?;
        let inputs = self.converted.get(&value).map_or(std::slice::from_ref(&value), |it| it);
        match *inputs {
            [only] if *self.rw.ty(only) == wanted => Some(only),
            _ if self.cast_of.contains_key(&value) => Some(self.cast_of[&value]),
            _ => {
                let inputs = Values::from(inputs);
                let cast = self.cast(value, &inputs, wanted)?;
                if !self.ends_block(*inputs.last()?) {
                    self.cast_of.insert(value, cast);
                }
                Some(cast)
            }
        }
    }

    pub fn operands(&mut self, values: &[ValueId]) -> Option<Values> {
        values.iter().map(|&value| self.operand(value)).collect()
    }

    /// Whether the value comes from an op that nothing may follow.
    fn ends_block(&self, value: ValueId) -> bool {
        let is_last = |op: OpRef<'_>| self.rw.next_op(op.id).is_none();
        self.rw.defining_op(value).is_some_and(|op| op.might_have(Trait::Terminator) && is_last(op))
    }

    /// A cast of `inputs`, which stand for `value`, just after they are defined. If their block ends
    /// there, it goes to the insertion point.
    pub(super) fn cast(&mut self, value: ValueId, inputs: &[ValueId], ty: Type) -> Option<ValueId> {
        let last = *inputs.last()?;
        let point: InsertPoint = match self.rw.def(last) {
            _ if self.ends_block(last) => self.rw.point()?,
            Def::Result(op, _) => self.rw.point_after(op),
            Def::Argument(block, _) => self.rw.point_at_start(block),
            Def::Pending => return None,
        };
        let (origin, original) = (self.rw.value_origin(value), self.rw.ty(value).clone());
        let op = self.rw.with_point(point, |rw| {
            rw.origin = origin;
            rw.create(CAST).operands(inputs).result(ty).build()
        });
        self.casts.push(Cast { op, value, original });
        Some(self.rw.op(op).result(0))
    }

    /// Erases all casts but the first `count`.
    pub(super) fn forget_casts(&mut self, count: usize) {
        for cast in self.casts.split_off(count) {
            self.cast_of.remove(&cast.value);
            self.rw.erase_op(cast.op);
        }
    }

    /// Gives each argument of the block its converted type, if all have one.
    pub fn convert_block(&mut self, block: BlockId) -> Option<()> {
        let types = self.rw.types(self.rw.arguments(block));
        let converted = self.convert_types(&types)?;
        if converted != types {
            self.convert_arguments(
                block,
                &Vec::from_iter(converted.into_iter().map(|ty| vec![ty])),
            );
        }
        Some(())
    }

    /// Replaces each argument of the block with arguments of the listed types.
    pub fn convert_arguments(&mut self, block: BlockId, types: &[Vec<Type>]) {
        let (olds, shadow) = (self.rw.arguments(block).to_vec(), self.rw.new_block());
        self.shadows.push(shadow);
        for (&old, types) in olds.iter().zip(types) {
            let (origin, ty) = (self.rw.value_origin(old), self.rw.ty(old).clone());
            let stand_in = self.rw.add_argument(shadow, ty);
            self.rw.set_argument_origin(stand_in, origin.clone());
            self.rw.replace_all_uses(old, stand_in);
            let mut parts = Values::new();
            for ty in types {
                let part = self.rw.add_argument(block, ty.clone());
                self.rw.set_argument_origin(part, origin.clone());
                parts.push(part);
            }
            self.map(stand_in, &parts);
            // An op that came earlier may have folded to the argument.
            self.aliases.insert(old, stand_in);
        }
        self.rw.erase_arguments(block, |index| index < olds.len());
    }
}
