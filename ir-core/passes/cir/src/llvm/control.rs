//! Branches, returns and calls.

use super::symbols::check_convention;
use super::{Lowered, Lowering, Source};
use dialects_cir::constants::as_int;
use dialects_cir::control::case_values;
use dialects_cir::types::{as_function, pointee};
use dialects_llvm::build;
use ir::{Attr, Type, ValueId};

impl Lowering<'_, '_> {
    pub(super) fn terminator(&mut self, op: &Source) -> Lowered<()> {
        let name = match op.name {
            "br" | "return" | "unreachable" => op.name,
            "brcond" => "cond_br",
            "switch.flat" => "switch",
            "indirect_br" => "indirectbr",
            "trap" => {
                self.create("intr.trap", &[]).build();
                "unreachable"
            }
            _ => return Err("it ends a region that could not be flattened".into()),
        };
        // Each op groups its operands as its counterpart does.
        let spec = dialects_llvm::DIALECT.op(name).expect("the op is declared");
        let mut state = ir::OpState::new(spec, self.rw.origin.clone());
        state.operands.extend_from_slice(&op.operands);
        state.successors.extend_from_slice(&op.successors);
        for (old, new) in [
            ("operandSegmentSizes", "operandSegmentSizes"),
            ("case_operand_segments", "case_operand_segments"),
            ("operand_segments", "indbr_operand_segments"),
        ] {
            state.attrs.extend(op.attr(old).map(|sizes| (new, sizes)));
        }
        let cases = case_values(self.rw.op(op.id)).iter().filter_map(as_int);
        let cases = Vec::from_iter(cases.map(|it| Attr::ap_int(it.clone(), Type::int(it.width()))));
        if let Some(ty) = cases.first().and_then(Attr::ty) {
            let values = Attr::dense(Type::vector(vec![cases.len() as i64], ty.clone()), &cases);
            state.attrs.extend(values.map(|values| ("case_values", values)));
        }
        self.rw.insert(state);
        Ok(())
    }

    /// A label that is left has its address taken.
    pub(super) fn label(&mut self, op: &Source) -> Lowered<()> {
        let (function, label) = super::label_names(self.rw.op(op.id));
        let tag = self.tag(&function, &label);
        self.create("blocktag", &[]).attr("tag", tag).build();
        Ok(())
    }

    pub(super) fn call(&mut self, op: &Source) -> Lowered<Option<ValueId>> {
        check_convention(op)?;
        let (mut callee, mut operands) = (op.attr("callee"), op.operands.clone());
        let first = usize::from(callee.is_none());
        let declared = match &callee {
            Some(name) => self.symbol(name).and_then(|it| it.type_attr("function_type")),
            None => pointee(&op.types[0]),
        };
        let declared = declared.and_then(as_function).ok_or("its callee is not known")?;
        let given = &op.types[first..];
        let fits = given.starts_with(&declared.inputs)
            && (declared.is_variadic || given.len() == declared.inputs.len());
        if let Some(name) = callee.take_if(|_| !fits) {
            // Without a prototype, C calls a function with whatever it is given.
            operands.insert(0, build::address_of(self.rw, name, &dialects_llvm::types::pointer()));
        }
        let variadic =
            (fits && declared.is_variadic).then(|| self.types.function(&declared)).transpose()?;
        let result = declared.result.as_ref().map(|ty| self.types.value(ty)).transpose()?;
        let attrs = self.signature_attrs(op, first)?;
        let call = build::call(self.rw, attrs, &operands, result).optional_attr("callee", callee);
        let call = call.optional_attr("var_callee_type", variadic.map(Attr::of_type)).build();
        Ok(self.rw.op(call).results().first().copied())
    }
}
