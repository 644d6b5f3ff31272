//! Values of records, complex numbers and vectors.

use super::arithmetic::is_float;
use super::{Lowered, Lowering, Source};
use crate::MOST_LANES;
use dialects_cir::constants::as_i64;
use dialects_cir::types::{as_complex, as_vector, pointee};
use dialects_llvm::build::{Step, lane_width};
use ir::{Attr, Type, ValueId};

impl Lowering<'_, '_> {
    pub(super) fn member(&mut self, op: &Source) -> Lowered {
        let index = op.attr("index").and_then(|index| index.as_i64()).unwrap_or_default();
        let ty = self.types.memory(&op.result)?;
        if op.name == "extract_member" {
            let member = self.extract(op.operands[0], index, &ty);
            return Ok(self.loaded(member, &op.result));
        }
        let member = self.stored(op.operands[1], &op.types[1]);
        Ok(self.insert(op.operands[0], index, member, &ty))
    }

    pub(super) fn parts(&mut self, value: ValueId, part: &Type) -> Lowered<[ValueId; 2]> {
        let part = self.types.value(part)?;
        Ok([0, 1].map(|index| self.extract(value, index, &part)))
    }

    pub(super) fn pair(&mut self, [real, imaginary]: [ValueId; 2], ty: &Type) -> Lowered {
        let ty = self.types.value(ty)?;
        let empty = self.emit("mlir.undef", &[], &ty);
        let half = self.insert(empty, 0, real, &ty);
        Ok(self.insert(half, 1, imaginary, &ty))
    }

    pub(super) fn complex(&mut self, op: &Source) -> Lowered {
        let (first, ty) = (op.operands[0], self.types.value(&op.result)?);
        let index = i32::from(op.name.contains("imag"));
        match (op.name.trim_start_matches("complex."), as_complex(&op.types[0])) {
            ("create", _) => self.pair([first, op.operands[1]], &op.result),
            ("real", None) => Ok(first),
            ("imag", None) => self.zero(&op.result),
            ("real" | "imag", _) => Ok(self.extract(first, index.into(), &ty)),
            (name, Some(part)) => {
                let name = if is_float(part) { format!("f{name}") } else { name.to_owned() };
                let (lhs, rhs) = (self.parts(first, part)?, self.parts(op.operands[1], part)?);
                let real = self.same(&name, &[lhs[0], rhs[0]], part)?;
                let imaginary = self.same(&name, &[lhs[1], rhs[1]], part)?;
                self.pair([real, imaginary], &op.result)
            }
            _ => {
                let whole = pointee(&op.types[0]).filter(|whole| as_complex(whole).is_some());
                let whole = self.types.memory(whole.ok_or("it needs a complex number")?)?;
                Ok(self.offset(first, whole, &[0, index].map(Step::Fixed), &ty))
            }
        }
    }

    pub(super) fn vector_of(&mut self, lanes: &[ValueId], ty: &Type) -> ValueId {
        let mut vector = self.emit("mlir.poison", &[], ty);
        for (index, &lane) in (0..).zip(lanes) {
            let index = self.integer(index, &Type::i64());
            vector = self.emit("insertelement", &[vector, lane, index], ty);
        }
        vector
    }

    fn shuffle(&mut self, vectors: &[ValueId], mask: &[i32], ty: &Type) -> ValueId {
        self.create("shufflevector", vectors).attr("mask", Attr::i32_array(mask)).result(ty).value()
    }

    pub(super) fn vector(&mut self, kind: &str, op: &Source) -> Lowered {
        let (values, ty) = (op.operands.as_slice(), self.types.value(&op.result)?);
        let lanes = as_vector(&op.result).map_or(0, |(count, _)| count);
        if lanes > MOST_LANES {
            return Err(format!("the vector exceeds the limit of {MOST_LANES} lanes"));
        }
        Ok(match op.name {
            "vec.create" => self.vector_of(values, &ty),
            "vec.extract" => self.emit("extractelement", values, &ty),
            "vec.insert" => self.emit("insertelement", values, &ty),
            "vec.splat" => {
                let first = self.vector_of(values, &ty);
                self.shuffle(&[first, first], &vec![0; lanes as usize], &ty)
            }
            "vec.cmp" => {
                let holds = self.compare(kind, values[0], values[1], &op.types[0])?;
                self.resize(holds, 1, true, &ty)
            }
            "vec.ternary" => {
                let condition = self.is_nonzero(values[0], &op.types[0])?;
                self.emit("select", &[condition, values[1], values[2]], &ty)
            }
            "vec.shuffle" => {
                let indices = op.attrs.get("indices").and_then(Attr::as_array).unwrap_or_default();
                let mask = Vec::from_iter(indices.iter().filter_map(as_i64).map(|it| it as i32));
                self.shuffle(values, &mask, &ty)
            }
            _ => {
                let indices = self.types.value(&op.types[1])?;
                let masked =
                    self.with("and", values[1], lanes.next_power_of_two() as i64 - 1, &indices);
                let picked = Vec::from_iter((0..lanes as i64).map(|lane| {
                    let lane = self.integer(lane, &Type::i64());
                    let index = self.emit(
                        "extractelement",
                        &[masked, lane],
                        &Type::int(lane_width(&indices)),
                    );
                    self.emit("extractelement", &[values[0], index], ty.element_or_self())
                }));
                self.vector_of(&picked, &ty)
            }
        })
    }
}
