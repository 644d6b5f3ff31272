//! Finding the types that ops use.

use ir::attr::{Part, Walker};
use ir::{AttrKind, OpRef, Type};

use super::Defined;

/// Visits each type once, however many ops and types share it. Only the smallest may come again.
pub struct TypeWalker<'d> {
    walker: Walker,
    definition: &'d dyn Fn(&Type) -> Option<Type>,
}

impl<'d> TypeWalker<'d> {
    /// `definition` completes a struct or union that is given by its handle alone.
    pub fn new(definition: &'d dyn Fn(&Type) -> Option<Type>) -> TypeWalker<'d> {
        TypeWalker { walker: Walker::default(), definition }
    }

    /// Visits the types in the attributes, results and block arguments of `op`, and all that they reach.
    pub fn op(&mut self, op: OpRef<'_>, visit: &mut dyn FnMut(&Type)) {
        parts_of(op).for_each(|part| self.part(part, visit));
    }

    fn part(&mut self, part: Part<'_>, visit: &mut dyn FnMut(&Type)) {
        // Chains of references have no limit on their length, so they are not followed by recursion.
        let mut pending = Vec::new();
        self.enter(part, visit, &mut pending);
        while let Some(ty) = pending.pop() {
            self.enter(Part::Type(&ty), visit, &mut pending);
        }
    }

    fn enter(&mut self, part: Part<'_>, visit: &mut dyn FnMut(&Type), pending: &mut Vec<Type>) {
        self.walker.walk(part, &mut |part| {
            if let Part::Type(ty) = part {
                visit(ty);
                if Defined::of(ty).is_some_and(Defined::is_reference) {
                    pending.extend((self.definition)(ty));
                }
            }
            holds_types(part)
        });
    }
}

/// The attributes of an op, and the types of its block arguments and results.
pub(crate) fn parts_of(op: OpRef<'_>) -> impl Iterator<Item = Part<'_>> {
    let body = op.body;
    let blocks = op.regions().iter().flat_map(|&region| body.blocks(region));
    let values = blocks.flat_map(|block| body.arguments(block)).chain(op.results());
    let attrs = op.attrs().iter().map(|(_, attr)| Part::Attr(attr));
    attrs.chain(values.map(|&value| Part::Type(body.ty(value))))
}

/// The type of a number is not one that the program uses.
pub(crate) fn holds_types(part: Part<'_>) -> bool {
    let Part::Attr(attr) = part else { return true };
    matches!(
        attr.kind(),
        AttrKind::Type(_) | AttrKind::Array(_) | AttrKind::Dict(_) | AttrKind::Dialect(_)
    )
}
