//! Walks over nested ops, and questions about where things lie.

use super::{BlockId, Body, Def, OpId, OpRef, RegionId, ValueId};
use crate::Attr;
use crate::spec::Trait;

impl Body {
    #[inline]
    pub fn defining_op(&self, value: ValueId) -> Option<OpRef<'_>> {
        match self.def(value) {
            Def::Result(op, _) => Some(self.op(op)),
            _ => None,
        }
    }

    /// The op that defines the value, if it is called `name`.
    pub fn defined_by(&self, value: ValueId, name: &str) -> Option<OpRef<'_>> {
        self.defining_op(value).filter(|op| op.is(name))
    }

    #[inline]
    pub fn defining_block(&self, value: ValueId) -> Option<BlockId> {
        match self.def(value) {
            Def::Result(op, _) => self.ops[op].block,
            Def::Argument(block, _) => Some(block),
            Def::Pending => None,
        }
    }

    pub fn defining_region(&self, value: ValueId) -> Option<RegionId> {
        self.block_region(self.defining_block(value)?)
    }

    /// The value of a constant op: what its fold answers, or else its `value` attribute.
    pub fn constant(&self, value: ValueId) -> Option<Attr> {
        let op = self.defining_op(value).filter(|op| op.has(Trait::Constant))?;
        match op.spec.hooks.fold {
            Some(fold) => fold(op, &[])?.into_constant(),
            None => op.attr("value").cloned(),
        }
    }

    /// The signed value of a scalar integer constant.
    pub fn constant_int(&self, value: ValueId) -> Option<i64> {
        self.constant(value)?.as_int()?.to_i64()
    }

    /// The block's last op, if that may be a terminator.
    pub fn terminator(&self, block: BlockId) -> Option<OpRef<'_>> {
        Some(self.op(self.last_op(block)?)).filter(|op| op.might_have(Trait::Terminator))
    }

    pub fn block_successors(&self, block: BlockId) -> &[BlockId] {
        self.last_op(block).map_or(&[], |op| self.op(op).successors())
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn contains(&self, outer: OpId, inner: OpId) -> bool {
        outer == inner || self.op(inner).ancestors().any(|op| op.id == outer)
    }

    /// Whether the value is defined in one of the regions of `op`, at any depth.
    pub fn is_defined_inside(&self, value: ValueId, op: OpId) -> bool {
        let holder = self.defining_block(value).and_then(|block| self.block_parent(block));
        holder.is_some_and(|holder| self.contains(op, holder))
    }

    /// `op` itself or the op around it that lies directly in `region`.
    pub fn ancestor_in_region(&self, op: OpId, region: RegionId) -> Option<OpId> {
        let mut current = self.op(op);
        while current.parent_region()? != region {
            current = current.parent()?;
        }
        Some(current.id)
    }

    /// Visits `root`, then the ops in it, in the order of the text.
    pub fn walk<'a>(&'a self, root: OpId, visit: &mut impl FnMut(OpRef<'a>)) {
        self.walk_while(root, &mut |op| {
            visit(op);
            true
        });
    }

    /// As [`Self::walk`], but enters an op only if `visit` answers true.
    pub fn walk_while<'a>(&'a self, root: OpId, visit: &mut impl FnMut(OpRef<'a>) -> bool) {
        let op = self.op(root);
        if visit(op) {
            self.walk_inside(op, visit);
        }
    }

    fn walk_inside<'a>(&'a self, op: OpRef<'a>, visit: &mut impl FnMut(OpRef<'a>) -> bool) {
        self.for_each_child(op, |child| {
            if visit(child) && !child.is_leaf() {
                self.walk_inside(child, visit);
            }
        });
    }

    /// Visits the ops in `root`, each after those inside it, and then `root`.
    pub fn walk_post<'a>(&'a self, root: OpId, visit: &mut impl FnMut(OpRef<'a>)) {
        let op = self.op(root);
        self.for_each_child(op, |child| self.walk_post(child.id, visit));
        visit(op);
    }

    #[inline]
    fn for_each_child<'a>(&'a self, op: OpRef<'_>, mut visit: impl FnMut(OpRef<'a>)) {
        for &region in op.regions() {
            for block in self.blocks(region) {
                self.op_refs(block).for_each(&mut visit);
            }
        }
    }

    #[inline]
    pub(crate) fn op_refs(&self, block: BlockId) -> impl Iterator<Item = OpRef<'_>> {
        std::iter::successors(self.first_op(block).map(|first| self.op(first)), |op| op.next())
    }

    /// The ops directly in the regions of `op`.
    pub fn children(&self, op: OpId) -> impl Iterator<Item = OpId> + '_ {
        let blocks = self.op(op).regions().iter().flat_map(|&region| self.blocks(region));
        blocks.flat_map(|block| self.ops(block))
    }

    /// The ops that [`Self::walk`] visits, for callers that go on to change them.
    pub fn pre_order(&self, root: OpId) -> Vec<OpId> {
        let mut ops = Vec::new();
        self.walk(root, &mut |op| ops.push(op.id));
        ops
    }

    pub fn post_order(&self, root: OpId) -> Vec<OpId> {
        let mut ops = Vec::new();
        self.walk_post(root, &mut |op| ops.push(op.id));
        ops
    }

    /// The first op, in the order of the text, for which `wanted` holds.
    pub fn find_op<'a>(
        &'a self,
        root: OpId,
        mut wanted: impl FnMut(OpRef<'a>) -> bool,
    ) -> Option<OpRef<'a>> {
        let mut found = None;
        self.walk_while(root, &mut |op| {
            if found.is_none() && wanted(op) {
                found = Some(op);
            }
            found.is_none()
        });
        found
    }
}
