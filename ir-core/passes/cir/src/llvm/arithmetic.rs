//! Arithmetic, comparisons and bit ops, on scalars and vectors alike.

use super::emit::{bools_like, case};
use super::{Lowered, Lowering, Source};
use dialects_cir::types::{as_complex, as_float, as_int, is_bool, scalar};
use dialects_llvm::build::lane_width;
use ir::{Attr, Type, ValueId};

pub(super) fn is_signed(ty: &Type) -> bool {
    as_int(scalar(ty)).is_some_and(|int| int.is_signed)
}

pub(super) fn is_float(ty: &Type) -> bool {
    as_float(scalar(ty)).is_some()
}

impl Lowering<'_, '_> {
    /// An op that takes over the source's promises not to overflow.
    fn wrapping(&mut self, name: &str, operands: &[ValueId], op: &Source) -> Lowered {
        let flags =
            i32::from(op.has("no_signed_wrap")) | i32::from(op.has("no_unsigned_wrap")) << 1;
        let ty = self.types.value(&op.result)?;
        Ok(self.create(name, operands).attr("overflowFlags", Attr::i32(flags)).result(ty).value())
    }

    pub(super) fn binary(&mut self, kind: &str, op: &Source) -> Lowered {
        if as_complex(&op.result).is_some() {
            return Err("it needs the expansion of complex arithmetic".into());
        }
        let sign = if is_signed(&op.result) { 's' } else { 'u' };
        let name = match (kind, is_float(&op.result)) {
            ("min" | "max", true) => format!("intr.{kind}num"),
            (_, true) => format!("f{kind}"),
            ("min" | "max", _) => format!("intr.{sign}{kind}"),
            _ if op.has("saturated") => format!("intr.{sign}{kind}.sat"),
            ("add" | "sub" | "mul", _) => return self.wrapping(kind, &op.operands, op),
            ("div" | "rem", _) => format!("{sign}{kind}"),
            _ => kind.to_owned(),
        };
        self.same(&name, &op.operands, &op.result)
    }

    pub(super) fn unary(&mut self, kind: &str, op: &Source) -> Lowered {
        let (value, ty) = (op.operands[0], self.types.value(&op.result)?);
        let (step, is_float) = (if kind == "inc" { "add" } else { "sub" }, is_float(&op.result));
        match kind {
            "plus" => Ok(value),
            _ if !is_float && !ty.element_or_self().is_integer() => Err("it needs a number".into()),
            "minus" if is_float => Ok(self.emit("fneg", &[value], &ty)),
            "not" => Ok(self.with("xor", value, -1, &ty)),
            _ if is_float => {
                let one = self.literal(Attr::float(1.0, ty.element_or_self().clone()), &ty);
                Ok(self.emit(&format!("f{step}"), &[value, one], &ty))
            }
            "minus" => {
                let zero = self.integer(0, &ty);
                self.wrapping("sub", &[zero, value], op)
            }
            "inc" if is_bool(&op.result) => Ok(self.integer(1, &ty)),
            _ => {
                let one = self.integer(1, &ty);
                self.wrapping(step, &[value, one], op)
            }
        }
    }

    pub(super) fn shift(&mut self, op: &Source) -> Lowered {
        let (ty, amount_type) = (self.types.value(&op.result)?, self.types.value(&op.types[1])?);
        let operands =
            [op.operands[0], self.resize(op.operands[1], lane_width(&amount_type), false, &ty)];
        if op.has("isShiftleft") {
            return self.wrapping("shl", &operands, op);
        }
        Ok(self.emit(if is_signed(&op.result) { "ashr" } else { "lshr" }, &operands, &ty))
    }

    pub(super) fn compare(&mut self, kind: &str, lhs: ValueId, rhs: ValueId, ty: &Type) -> Lowered {
        if let Some(part) = as_complex(ty) {
            let join = match kind {
                "eq" => "and",
                "ne" => "or",
                _ => return Err("complex numbers have no order".into()),
            };
            let (lhs, rhs) = (self.parts(lhs, part)?, self.parts(rhs, part)?);
            let both = [
                self.compare(kind, lhs[0], rhs[0], part)?,
                self.compare(kind, lhs[1], rhs[1], part)?,
            ];
            return Ok(self.emit(join, &both, &Type::i1()));
        }
        let prefix = match (kind, is_float(ty)) {
            ("one" | "uno", _) | ("eq" | "ne", false) => "",
            ("ne", true) => "u",
            (_, true) => "o",
            _ if is_signed(ty) => "s",
            _ => "u",
        };
        let (name, cases) =
            if is_float(ty) { ("fcmp", "FCmpPredicate") } else { ("icmp", "ICmpPredicate") };
        let (predicate, ty) = (case(cases, &format!("{prefix}{kind}"))?, self.types.value(ty)?);
        Ok(self
            .create(name, &[lhs, rhs])
            .attr("predicate", predicate)
            .result(bools_like(&ty))
            .value())
    }

    pub(super) fn is_nonzero(&mut self, value: ValueId, ty: &Type) -> Lowered {
        let zero = self.zero(ty)?;
        self.compare("ne", value, zero, ty)
    }

    fn count_zeros(&mut self, name: &str, value: ValueId, is_poison: bool, ty: &Type) -> ValueId {
        self.create(name, &[value]).attr("is_zero_poison", Attr::bool(is_poison)).result(ty).value()
    }

    pub(super) fn bits(&mut self, op: &Source) -> Lowered {
        let value = *op.operands.first().ok_or("it has no lowering")?;
        let (ty, result) = (self.types.value(&op.types[0])?, self.types.value(&op.result)?);
        let bits = match dialects_cir::arithmetic::bits(self.rw.op(op.id)) {
            "clz" => self.count_zeros("intr.ctlz", value, op.has("poison_zero"), &ty),
            "ctz" => self.count_zeros("intr.cttz", value, op.has("poison_zero"), &ty),
            "popcount" => self.emit("intr.ctpop", &[value], &ty),
            "bitreverse" => self.emit("intr.bitreverse", &[value], &ty),
            "byte_swap" => self.emit("intr.bswap", &[value], &ty),
            "parity" => {
                let count = self.emit("intr.ctpop", &[value], &ty);
                self.with("and", count, 1, &ty)
            }
            "clrsb" => {
                let signs = self.with("ashr", value, i64::from(lane_width(&ty)) - 1, &ty);
                let magnitude = self.emit("xor", &[value, signs], &ty);
                let zeros = self.count_zeros("intr.ctlz", magnitude, false, &ty);
                self.with("sub", zeros, 1, &ty)
            }
            "ffs" => {
                let zeros = self.count_zeros("intr.cttz", value, false, &ty);
                let position = self.with("add", zeros, 1, &ty);
                let is_found = self.is_nonzero(value, &op.types[0])?;
                self.emit("select", &[is_found, position, value], &ty)
            }
            "rotate" => {
                let name =
                    if op.string("direction") == Some("left") { "intr.fshl" } else { "intr.fshr" };
                self.emit(name, &[value, value, op.operands[1]], &ty)
            }
            "abs" => {
                let is_poison = Attr::bool(op.has("min_is_poison"));
                self.create("intr.abs", &[value])
                    .attr("is_int_min_poison", is_poison)
                    .result(&ty)
                    .value()
            }
            _ => return Err("it has no lowering".into()),
        };
        Ok(self.resize(bits, lane_width(&ty), false, &result))
    }
}
