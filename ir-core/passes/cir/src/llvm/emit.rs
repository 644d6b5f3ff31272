//! Short ways to build `llvm` ops.

use super::{Lowered, Lowering};
use dialects_llvm::attrs::case_number;
use dialects_llvm::{DYNAMIC_INDEX, types as llvm};
use ir::rewrite::OpBuilder;
use ir::{ApInt, Attr, Type, ValueId};

pub(super) fn case(enumeration: &str, keyword: &str) -> Lowered<Attr> {
    let number = case_number(enumeration, keyword).ok_or(format!("'{keyword}' is not modelled"))?;
    Ok(Attr::i64(number as i64))
}

/// The width of an integer, or of a vector's lanes.
pub(super) fn width(ty: &Type) -> u32 {
    ty.element_or_self().bit_width().unwrap_or_default()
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
        self.create("mlir.constant", &[]).attr("value", value).result(ty).value()
    }

    pub(super) fn bits_of(&mut self, value: ApInt, ty: &Type) -> ValueId {
        self.literal(Attr::ap_int(value, ty.element_or_self().clone()), ty)
    }

    pub(super) fn integer(&mut self, value: i64, ty: &Type) -> ValueId {
        self.bits_of(ApInt::from_i64(width(ty).max(64), value).trunc(width(ty)), ty)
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
        match from.cmp(&width(to)) {
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.emit("trunc", &[value], to),
            std::cmp::Ordering::Less => {
                self.emit(if is_signed { "sext" } else { "zext" }, &[value], to)
            }
        }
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
        let op = self.create("extractvalue", &[whole]);
        op.attr("position", Attr::i64_array(&[index])).result(ty).value()
    }

    pub(super) fn insert(
        &mut self,
        whole: ValueId,
        index: i64,
        part: ValueId,
        ty: &Type,
    ) -> ValueId {
        let op = self.create("insertvalue", &[whole, part]);
        op.attr("position", Attr::i64_array(&[index])).result(ty).value()
    }

    /// An address inside objects of the type `element`: by the fixed indices, and then the dynamic one.
    pub(super) fn offset(
        &mut self,
        (base, pointer): (ValueId, Option<Type>),
        element: Type,
        fixed: &[i32],
        dynamic: Option<ValueId>,
    ) -> ValueId {
        let indices = [fixed, dynamic.map(|_| DYNAMIC_INDEX).as_slice()].concat();
        let op = self.create("getelementptr", &[base]).operands(dynamic);
        let op = op.attr("rawConstantIndices", Attr::i32_array(&indices));
        let op = op.attr("elem_type", Attr::of_type(element));
        op.result(pointer.unwrap_or_else(llvm::pointer)).value()
    }
}
