//! Short ways to build `llvm` ops.

use super::{Lowered, Lowering};
use dialects_llvm::build::{self, Step, lane_width};
use ir::rewrite::OpBuilder;
use ir::{ApInt, Attr, Type, ValueId};

pub(super) fn case(enumeration: &str, keyword: &str) -> Lowered<Attr> {
    build::case(enumeration, keyword).ok_or_else(|| format!("'{keyword}' is not modelled"))
}

/// `i1`, or a vector of as many as `ty` has lanes.
pub(super) fn bools_like(ty: &Type) -> Type {
    if ty.is_vector() { ty.with_element(Type::i1()) } else { Type::i1() }
}

impl<'a> Lowering<'_, 'a> {
    pub(super) fn create(&mut self, name: &str, operands: &[ValueId]) -> OpBuilder<'_, 'a> {
        self.rw.create(&format!("llvm.{name}")).operands(operands)
    }

    pub(super) fn emit(&mut self, name: &str, operands: &[ValueId], ty: &Type) -> ValueId {
        self.create(name, operands).result(ty).value()
    }

    /// As `emit`, for a result of a ClangIR type.
    pub(super) fn same(&mut self, name: &str, operands: &[ValueId], ty: &Type) -> Lowered {
        let ty = self.types.value(ty)?;
        Ok(self.emit(name, operands, &ty))
    }

    /// A constant, repeated in each lane if `ty` is a vector.
    pub(super) fn literal(&mut self, value: Attr, ty: &Type) -> ValueId {
        let value =
            ty.is_vector().then(|| Attr::splat(ty, value.clone())).flatten().unwrap_or(value);
        build::constant(self.rw, value, ty)
    }

    pub(super) fn bits_of(&mut self, value: ApInt, ty: &Type) -> ValueId {
        self.literal(Attr::ap_int(value, ty.element_or_self().clone()), ty)
    }

    pub(super) fn integer(&mut self, value: i64, ty: &Type) -> ValueId {
        self.bits_of(ApInt::from_i64(lane_width(ty).max(64), value).trunc(lane_width(ty)), ty)
    }

    /// `name(value, constant)`
    pub(super) fn with(&mut self, name: &str, value: ValueId, constant: i64, ty: &Type) -> ValueId {
        let constant = self.integer(constant, ty);
        self.emit(name, &[value, constant], ty)
    }

    pub(super) fn resize(
        &mut self,
        value: ValueId,
        from: u32,
        is_signed: bool,
        to: &Type,
    ) -> ValueId {
        build::resize(self.rw, value, from, is_signed, to)
    }

    /// A value of a ClangIR type in the form that memory and aggregates hold it in.
    pub(super) fn stored(&mut self, value: ValueId, ty: &Type) -> ValueId {
        if dialects_cir::types::is_bool(ty) {
            self.emit("zext", &[value], &Type::i8())
        } else {
            value
        }
    }

    /// The reverse of `stored`.
    pub(super) fn loaded(&mut self, value: ValueId, ty: &Type) -> ValueId {
        if dialects_cir::types::is_bool(ty) {
            self.emit("trunc", &[value], &Type::i1())
        } else {
            value
        }
    }

    pub(super) fn extract(&mut self, whole: ValueId, index: i64, ty: &Type) -> ValueId {
        build::extract(self.rw, whole, &[index], ty)
    }

    pub(super) fn insert(
        &mut self,
        whole: ValueId,
        index: i64,
        part: ValueId,
        ty: &Type,
    ) -> ValueId {
        build::insert(self.rw, whole, &[index], part, ty)
    }

    /// An address of the type `ty`, inside objects of the type `element`.
    pub(super) fn offset(
        &mut self,
        base: ValueId,
        element: Type,
        steps: &[Step],
        ty: &Type,
    ) -> ValueId {
        build::address(self.rw, base, element, steps, ty).value()
    }
}
