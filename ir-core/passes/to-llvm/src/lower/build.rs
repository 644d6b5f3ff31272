//! Short ways to build llvm ops at the insertion point.

use super::Cx;
use dialects_llvm::build::{self, Step};
use dialects_llvm::types as llvm;
use ir::rewrite::{OpBuilder, Values};
use ir::{Attr, Attrs, BlockId, OpId, Type, ValueId};

impl<'a> Cx<'_, 'a, '_> {
    pub(super) fn type_of(&self, value: ValueId) -> Type {
        self.rw.ty(value).clone()
    }

    pub(super) fn index_type(&self) -> Type {
        self.target.types.index.clone()
    }

    pub(super) fn pointer_type(&self) -> Type {
        self.target.types.pointer.clone()
    }

    pub(super) fn constant(&mut self, value: Attr, ty: Type) -> ValueId {
        build::constant(self.rw, value, &ty)
    }

    pub(super) fn index(&mut self, value: i64) -> ValueId {
        self.constant(Attr::index(value), self.index_type())
    }

    /// A constant whose lanes are all `scalar`, or that is `scalar`.
    pub(super) fn uniform(&mut self, scalar: Attr, ty: &Type) -> Option<ValueId> {
        let value = if ty.is_vector() { Attr::splat(ty, scalar)? } else { scalar };
        Some(self.constant(value, ty.clone()))
    }

    pub(super) fn integer(&mut self, value: i64, ty: &Type) -> Option<ValueId> {
        self.uniform(Attr::int(value, ty.element_or_self().clone()), ty)
    }

    pub(super) fn poison(&mut self, ty: Type) -> ValueId {
        self.rw.create("llvm.mlir.poison").result(ty).value()
    }

    /// Starts an op whose result has the type of its first operand.
    pub(super) fn start(&mut self, name: &str, operands: &[ValueId]) -> OpBuilder<'_, 'a> {
        let ty = self.type_of(operands[0]);
        self.rw.create(name).operands(operands).result(ty)
    }

    pub(super) fn binary(&mut self, name: &str, lhs: ValueId, rhs: ValueId) -> ValueId {
        self.start(name, &[lhs, rhs]).value()
    }

    pub(super) fn unary(&mut self, name: &str, value: ValueId, ty: Type) -> ValueId {
        self.rw.create(name).operand(value).result(ty).value()
    }

    pub(super) fn compare(
        &mut self,
        predicate: &str,
        lhs: ValueId,
        rhs: ValueId,
    ) -> Option<ValueId> {
        let predicate = build::case("ICmpPredicate", predicate)?;
        let ty = self.rw.ty(lhs).with_element(Type::i1());
        let compare = self.rw.create("llvm.icmp").operands([lhs, rhs]).result(ty);
        Some(compare.attr("predicate", predicate).value())
    }

    /// Brings an integer to the width of `ty`.
    pub(super) fn resize(&mut self, value: ValueId, ty: Type, is_signed: bool) -> ValueId {
        let width = build::lane_width(self.rw.ty(value));
        build::resize(self.rw, value, width, is_signed, &ty)
    }

    /// The pointer in the address space of `ty`.
    pub(super) fn in_space(&mut self, pointer: ValueId, ty: Type) -> ValueId {
        if *self.rw.ty(pointer) == ty {
            pointer
        } else {
            self.unary("llvm.addrspacecast", pointer, ty)
        }
    }

    pub(super) fn extract(&mut self, whole: ValueId, position: &[i64]) -> Option<ValueId> {
        let ty = llvm::member(self.rw.ty(whole), position).ok()?;
        Some(build::extract(self.rw, whole, position, &ty))
    }

    pub(super) fn insert(&mut self, whole: ValueId, position: &[i64], part: ValueId) -> ValueId {
        let ty = self.type_of(whole);
        build::insert(self.rw, whole, position, part, &ty)
    }

    pub(super) fn make_struct(&mut self, ty: Type, fields: &[ValueId]) -> ValueId {
        let empty = self.poison(ty);
        (0..).zip(fields).fold(empty, |whole, (index, &field)| self.insert(whole, &[index], field))
    }

    pub(super) fn fields(&mut self, whole: ValueId, count: usize) -> Option<Values> {
        (0..count as i64).map(|index| self.extract(whole, &[index])).collect()
    }

    pub(super) fn start_address(
        &mut self,
        base: ValueId,
        element: Type,
        steps: &[Step],
    ) -> OpBuilder<'_, 'a> {
        let ty = self.type_of(base);
        build::address(self.rw, base, element, steps, &ty)
    }

    pub(super) fn address(&mut self, base: ValueId, element: Type, steps: &[Step]) -> ValueId {
        self.start_address(base, element, steps).value()
    }

    pub(super) fn address_of(&mut self, name: &str, ty: Type) -> ValueId {
        build::address_of(self.rw, Attr::symbol(name), &ty)
    }

    /// The bytes that `count` elements take, as the address of the one after them.
    pub(super) fn size_of(&mut self, element: Type, count: Step) -> ValueId {
        let pointer = self.pointer_type();
        let null = self.rw.create("llvm.mlir.zero").result(pointer).value();
        let end = self.address(null, element, &[count]);
        self.unary("llvm.ptrtoint", end, self.index_type())
    }

    pub(super) fn load(&mut self, address: ValueId, ty: Type) -> ValueId {
        self.unary("llvm.load", address, ty)
    }

    pub(super) fn store(&mut self, value: ValueId, address: ValueId) {
        self.rw.create("llvm.store").operands([value, address]).build();
    }

    pub(super) fn alloca(&mut self, element: Type, count: ValueId) -> ValueId {
        let pointer = self.pointer_type();
        let alloca = self.rw.create("llvm.alloca").operand(count).result(pointer);
        alloca.attr("elem_type", Attr::of_type(element)).value()
    }

    /// Stores the value in a new stack slot; `one` is that constant.
    pub(super) fn spill(&mut self, value: ValueId, one: ValueId) -> ValueId {
        let slot = self.alloca(self.type_of(value), one);
        self.store(value, slot);
        slot
    }

    pub(super) fn save_stack(&mut self) -> ValueId {
        let pointer = self.pointer_type();
        self.rw.create("llvm.intr.stacksave").result(pointer).value()
    }

    pub(super) fn restore_stack(&mut self, saved: ValueId) {
        self.rw.create("llvm.intr.stackrestore").operand(saved).build();
    }

    pub(super) fn copy_bytes(&mut self, target: ValueId, source: ValueId, count: ValueId) {
        let copy = self.rw.create("llvm.intr.memcpy").operands([target, source, count]);
        copy.attr("isVolatile", Attr::bool(false)).build();
    }

    pub(super) fn call(
        &mut self,
        name: &str,
        operands: &[ValueId],
        result: Option<Type>,
    ) -> Values {
        build::call(self.rw, Attrs::new().with("callee", Attr::symbol(name)), operands, result)
            .values()
    }

    pub(super) fn jump(&mut self, block: BlockId, values: &[ValueId]) {
        self.rw.create("llvm.br").operands(values).successor(block).build();
    }

    /// `values` go to the second block.
    pub(super) fn branch(&mut self, condition: ValueId, blocks: [BlockId; 2], values: &[ValueId]) {
        let branch = self.rw.create("llvm.cond_br").operand(condition).group(&values[..0]);
        branch.group(values).successors(blocks).build();
    }

    pub(super) fn leave(&mut self, values: &[ValueId]) {
        self.rw.create("llvm.return").operands(values).build();
    }

    /// Runs `build` at the end of `block`, and comes back.
    pub(super) fn in_block<R>(&mut self, block: BlockId, build: impl FnOnce(&mut Self) -> R) -> R {
        let point = self.rw.point();
        self.rw.at_end(block);
        let built = build(self);
        point.into_iter().for_each(|point| self.rw.set_point(point));
        built
    }

    /// Those attributes of `op` that are listed.
    pub(super) fn attrs_named(&self, op: OpId, names: &[&str]) -> Attrs {
        let op = self.rw.op(op);
        names.iter().filter_map(|&name| Some((name, op.attr(name)?.clone()))).collect()
    }
}
