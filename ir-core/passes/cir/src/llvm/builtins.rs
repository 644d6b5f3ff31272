//! Variable arguments, and the builtins that copy or fill memory.

use super::{Lowered, Lowering, Source};
use dialects_cir::types::{as_float, as_int, pointee};
use ir::{Attr, FloatKind, Type, ValueId};

impl Lowering<'_, '_> {
    pub(super) fn builtin(&mut self, op: &Source) -> Lowered<Option<ValueId>> {
        let mut operands = op.operands.clone();
        match op.name.trim_start_matches("libc.").replace('.', "_").as_str() {
            "va_start" => self.create("intr.vastart", &operands[..1]).build(),
            "va_end" => self.create("intr.vaend", &operands).build(),
            "va_copy" => self.create("intr.vacopy", &operands).build(),
            "va_arg" => {
                // LLVM's own instruction knows only what fits one register.
                let is_simple = as_int(&op.result).is_some_and(|int| int.width <= 64)
                    || as_float(&op.result) == Some(FloatKind::F64)
                    || pointee(&op.result).is_some();
                if !is_simple {
                    return Err("it needs the platform's calling convention".into());
                }
                return self.same("va_arg", &operands, &op.result).map(Some);
            }
            "expect" => return self.same("intr.expect", &operands, &op.result).map(Some),
            name => {
                if let Some(byte) = as_int(&op.types[1]) {
                    operands[1] = self.resize(operands[1], byte.width, false, &Type::i8());
                }
                let bulk = self.create(&format!("intr.{name}"), &operands);
                bulk.attr("isVolatile", Attr::bool(false)).build()
            }
        };
        Ok(None)
    }
}
