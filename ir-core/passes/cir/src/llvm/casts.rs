//! `cir.cast`

use super::arithmetic::{is_float, is_signed};
use super::{Lowered, Lowering};
use dialects_cir::types::{as_complex, pointee};
use dialects_llvm::build::{Step, lane_width};
use ir::{Type, ValueId};

impl Lowering<'_, '_> {
    pub(super) fn cast(&mut self, kind: &str, value: ValueId, from: &Type, to: &Type) -> Lowered {
        let (source, result) = (self.types.value(from)?, self.types.value(to)?);
        let name = match (kind, as_complex(from), as_complex(to)) {
            _ if kind.ends_with("_to_bool") => return self.is_nonzero(value, from),
            ("array_to_ptrdecay", ..) => {
                let array = self.types.memory(pointee(from).unwrap_or(from))?;
                return Ok(self.offset(value, array, &[Step::Fixed(0); 2], &result));
            }
            ("bitcast" | "address_space", ..) if source == result => return Ok(value),
            ("bitcast", ..) => "bitcast",
            ("address_space", ..) => "addrspacecast",
            ("int_to_ptr", ..) => {
                let wide =
                    if source.is_vector() { source.with_element(Type::i64()) } else { Type::i64() };
                let address = self.resize(value, lane_width(&source), is_signed(from), &wide);
                return Ok(self.emit("inttoptr", &[address], &result));
            }
            ("ptr_to_int", ..) => "ptrtoint",
            (_, Some(from), Some(part)) => {
                let [real, imaginary] = self.parts(value, from)?;
                let parts = [self.number(real, from, part)?, self.number(imaginary, from, part)?];
                return self.pair(parts, to);
            }
            (_, Some(_), None) => return Ok(self.extract(value, 0, &result)),
            (_, None, Some(part)) => {
                let zero = self.zero(part)?;
                return self.pair([value, zero], to);
            }
            _ => return self.number(value, from, to),
        };
        Ok(self.emit(name, &[value], &result))
    }

    /// Converts between bools, integers and floats.
    fn number(&mut self, value: ValueId, from: &Type, to: &Type) -> Lowered {
        let (source, result) = (self.types.value(from)?, self.types.value(to)?);
        let name = match (is_float(from), is_float(to)) {
            (false, false) => {
                return Ok(self.resize(value, lane_width(&source), is_signed(from), &result));
            }
            (false, true) if is_signed(from) => "sitofp",
            (false, true) => "uitofp",
            (true, false) if is_signed(to) => "fptosi",
            (true, false) => "fptoui",
            _ if source == result => return Ok(value),
            _ if lane_width(&source) < lane_width(&result) => "fpext",
            _ if lane_width(&source) > lane_width(&result) => "fptrunc",
            _ => return Err("LLVM has no cast between floats of one width".into()),
        };
        Ok(self.emit(name, &[value], &result))
    }
}
