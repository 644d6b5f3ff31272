//! `llvm.emit_c_interface`: a twin of a function that takes descriptors by pointer, and gives a
//! struct through a first argument.

use super::Cx;
use super::types::{self, Signature};
use dialects_llvm::{attrs, types as llvm};
use ir::rewrite::Values;
use ir::{Attr, Attrs, BlockId, OpId, Type};

struct Twin<'t> {
    name: String,
    /// The arguments before conversion.
    inputs: &'t [Type],
    signature: &'t Signature,
    /// The result, if it is passed through memory.
    indirect: Option<Type>,
}

/// Adds the twin of `function`, which was made from one with the attributes `old`. If the function
/// has a body, the twin calls it; otherwise it gets one that calls the twin.
pub(super) fn add(
    cx: &mut Cx<'_, '_, '_>,
    function: OpId,
    old: &Attrs,
    mut attrs: Attrs,
    signature: &Signature,
) -> Option<()> {
    let name = old.get("sym_name")?.as_str()?;
    let (inputs, results) = old.get("function_type")?.as_type()?.as_function()?;
    let indirect = signature.result.clone().filter(|ty| llvm::as_struct(ty).is_some());
    let twin = Twin { name: format!("_mlir_ciface_{name}"), inputs, signature, indirect };
    let mut parameters = Vec::from_iter(twin.indirect.as_ref().map(|_| cx.pointer_type()));
    for (ty, parts) in inputs.iter().zip(&signature.inputs) {
        parameters.push(if ty.is_memref() { cx.pointer_type() } else { parts[0].clone() });
    }
    if let Some(given) = old.get("arg_attrs").and_then(Attr::as_array) {
        let first = twin.indirect.as_ref().map(|_| Attr::dict(Attrs::new()));
        attrs.set("arg_attrs", Attr::array(first.into_iter().chain(given.to_vec()).collect()));
    }
    let result = twin.direct_result();
    let result_attrs = old.get("res_attrs").filter(|_| result.is_some() && results.len() == 1);
    attrs.extend(result_attrs.map(|it| ("res_attrs", it.clone())));
    attrs.set("function_type", Attr::of_type(types::function(result, parameters.clone(), false)));
    attrs.set("sym_name", Attr::string(&twin.name));
    let has_body = cx.rw.op(function).entry_block(0).is_some();
    let made = cx.rw.create("llvm.func").attrs(attrs).empty_region().build();
    if has_body {
        let entry = cx.rw.create_block(cx.rw.op(made).region(0), None, &parameters);
        return twin.call_function(cx, entry, name);
    }
    cx.rw.set_attr(function, "linkage", attrs::linkage("private")?);
    let entry = cx.rw.create_block(cx.rw.op(function).region(0), None, &signature.inputs.concat());
    twin.call_twin(cx, entry)
}

impl Twin<'_> {
    fn direct_result(&self) -> Option<Type> {
        self.signature.result.clone().filter(|_| self.indirect.is_none())
    }

    fn call_function(&self, cx: &mut Cx<'_, '_, '_>, entry: BlockId, name: &str) -> Option<()> {
        let given = cx.rw.arguments(entry).to_vec();
        let mut arguments = Values::new();
        for (&value, ty) in given[usize::from(self.indirect.is_some())..].iter().zip(self.inputs) {
            if ty.is_memref() {
                let converted = cx.target.types.convert(ty)?;
                let descriptor = cx.load(value, converted);
                arguments.extend(cx.unpack(ty, descriptor)?);
            } else {
                arguments.push(value);
            }
        }
        let mut results = cx.call(name, &arguments, self.signature.result.clone());
        if self.indirect.is_some() {
            cx.store(results.pop()?, given[0]);
        }
        cx.leave(&results);
        Some(())
    }

    fn call_twin(&self, cx: &mut Cx<'_, '_, '_>, entry: BlockId) -> Option<()> {
        let mut arguments = Values::new();
        if let Some(ty) = &self.indirect {
            let count = cx.index(1);
            arguments.push(cx.alloca(ty.clone(), count));
        }
        let given = cx.rw.arguments(entry).to_vec();
        let mut rest = &given[..];
        for (ty, types) in self.inputs.iter().zip(&self.signature.inputs) {
            let parts = rest.split_off(..types.len())?;
            arguments.push(if ty.is_memref() {
                let (descriptor, count) = (cx.pack(ty, parts)?, cx.index(1));
                cx.spill(descriptor, count)
            } else {
                parts[0]
            });
        }
        let mut results = cx.call(&self.name, &arguments, self.direct_result());
        results.extend(self.indirect.clone().map(|ty| cx.load(arguments[0], ty)));
        cx.leave(&results);
        Some(())
    }
}
