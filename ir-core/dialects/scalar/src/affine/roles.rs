//! Which values may be the dimensions and symbols of affine maps.

use super::For;
use crate::memref::mixed::dynamic_count;
use ir::{Body, DYNAMIC, Def, OpId, OpRef, Trait, ValueId};

/// What a value may stand for in an affine map. A symbol may also be a dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Symbol,
    /// It comes from an unknown op, or from more ops than one question may visit.
    Unknown,
    Dimension,
    Neither,
}

/// Keeps a chain of ops that each ask about the one before from costing its square.
const MAX_VISITS: u32 = 256;

pub fn role(body: &Body, value: ValueId) -> Role {
    Search { body, scope: None, visits: 0 }.role(value)
}

/// As [`role`], where an op around `user` may start a scope without being isolated.
pub(super) fn role_at(user: OpRef<'_>, value: ValueId) -> Role {
    let scope = user.ancestors().find(|op| op.might_have(Trait::AffineScope)).map(|op| op.id);
    Search { body: user.body, scope, visits: 0 }.role(value)
}

struct Search<'a> {
    body: &'a Body,
    scope: Option<OpId>,
    visits: u32,
}

impl Search<'_> {
    fn is_top_level(&self, value: ValueId) -> bool {
        let body = self.body;
        let holder = body.defining_block(value).and_then(|block| body.block_parent(block));
        holder.is_some_and(|holder| {
            body.op(holder).has(Trait::AffineScope)
                || self.scope.is_some_and(|scope| body.contains(holder, scope))
        })
    }

    fn role(&mut self, value: ValueId) -> Role {
        let body = self.body;
        self.visits += 1;
        if self.visits > MAX_VISITS || body.ty(value).is_unknown() {
            return Role::Unknown;
        }
        if !body.ty(value).is_index() {
            return Role::Neither;
        }
        if self.is_top_level(value) {
            return Role::Symbol;
        }
        match body.def(value) {
            Def::Result(op, _) => self.role_of_result(body.op(op)),
            Def::Argument(block, _) => {
                let is_parallel = |op| body.op(op).is("affine.parallel");
                let counts = For::counting(body, value).is_some()
                    || body.block_parent(block).is_some_and(is_parallel);
                if counts { Role::Dimension } else { Role::Neither }
            }
            Def::Pending => Role::Unknown,
        }
    }

    fn role_of_result(&mut self, op: OpRef<'_>) -> Role {
        if op.has(Trait::Constant) {
            return Role::Symbol;
        }
        if op.has(Trait::Unknown) {
            return Role::Unknown;
        }
        let keeps_dimensions = match op.name() {
            "memref.dim" | "tensor.dim" => return self.role_of_size(op).unwrap_or(Role::Neither),
            "affine.apply" | "affine.linearize_index" | "affine.delinearize_index" => true,
            // The op is not verified yet, so its hooks may be asked only if it has the usual shape.
            _ if op.spec.hooks.speculatable.is_some()
                && op.operands().len() < op.spec.operands.len() =>
            {
                return Role::Neither;
            }
            _ if op.is_pure() => false,
            _ => return Role::Neither,
        };
        let operands = op.operands().iter().map(|&operand| self.role(operand));
        match operands.max().unwrap_or(Role::Symbol) {
            Role::Dimension if !keeps_dimensions => Role::Neither,
            weakest => weakest,
        }
    }

    /// A size is a symbol if its buffer is defined at the top level, or was given a symbol as that size.
    fn role_of_size(&mut self, dim: OpRef<'_>) -> Option<Role> {
        let body = self.body;
        let &[buffer, position] = dim.operands() else { return None };
        if self.is_top_level(buffer) {
            return Some(Role::Symbol);
        }
        let position = usize::try_from(body.constant_int(position)?).ok()?;
        let mut maker = body.defining_op(buffer)?;
        for _ in 0..MAX_VISITS {
            if !maker.is("memref.cast") {
                break;
            }
            let source = *maker.operands().first()?;
            maker = body.ty(source).rank().and(body.defining_op(source))?;
        }
        let sizes = match maker.name() {
            _ if maker.has(Trait::Unknown) => return Some(Role::Unknown),
            "memref.alloc" => maker.group("dynamicSizes"),
            "memref.view" | "memref.subview" => maker.group("sizes"),
            _ => return None,
        };
        let shape = body.ty(*maker.results().first()?).shape()?;
        if *shape.get(position)? != DYNAMIC {
            return Some(Role::Symbol);
        }
        let earlier = dynamic_count(&shape[..position]);
        Some(self.role(*sizes.get(earlier)?)).filter(|&role| role != Role::Dimension)
    }
}
