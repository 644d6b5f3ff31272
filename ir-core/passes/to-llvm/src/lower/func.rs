//! The `func` dialect. A memref is passed as the fields of its descriptor, and returned whole.

use super::descriptor::{ALIGNED, ALLOCATED, Place};
use super::types::Signature;
use super::{Cx, Lowering, done, one, wrappers};
use dialects_llvm::{attrs, build};
use ir::rewrite::Values;
use ir::{Attr, Attrs, BlockId, Name, OpId, Type, ValueId};

/// Attributes of arguments that hold a type.
const TYPED: [&str; 4] = ["llvm.byval", "llvm.byref", "llvm.sret", "llvm.inalloca"];

pub(super) fn pattern(name: &str) -> Option<Lowering> {
    Some(match name {
        "func" => function,
        "return" => leave,
        "call" | "call_indirect" => call,
        "constant" => constant,
        _ => return None,
    })
}

fn is_bare(cx: &Cx<'_, '_, '_>, function: &Attrs) -> bool {
    cx.target.settings.bare_pointers || function.contains("llvm.bareptr")
}

pub(super) fn is_variadic(function: &Attrs) -> bool {
    function.get("func.varargs").and_then(Attr::as_bool) == Some(true)
}

/// The converted type of a `func.func` with these attributes.
pub(super) fn signature(cx: &mut Cx<'_, '_, '_>, function: &Attrs) -> Option<Signature> {
    let (inputs, results) = function.get("function_type")?.as_type()?.as_function()?;
    let is_bare = is_bare(cx, function);
    cx.target.types.signature(inputs, results, is_bare)
}

fn function(cx: &mut Cx<'_, '_, '_>, op: OpId, _: &[ValueId]) -> Option<Values> {
    let old = cx.rw.op(op).attrs().clone();
    let signature = signature(cx, &old)?;
    let spec = cx.rw.op(op).spec;
    let mut shared = old.clone();
    shared.retain(|name, _| {
        name == "sym_visibility"
            || !(spec.is_inherent(name)
                || matches!(&**name, "llvm.linkage" | "llvm.readnone" | "func.varargs"))
    });
    let mut new = shared.clone().with("sym_name", old.get("sym_name")?.clone());
    new.set("function_type", Attr::of_type(signature.to_type(is_variadic(&old))));
    new.extend(old.get("llvm.linkage").map(|linkage| ("linkage", linkage.clone())));
    new.extend(
        old.get("llvm.readnone").map(|_| ("memory_effects", attrs::record("memory_effects", &[]))),
    );
    new.extend(argument_attrs(cx, &old, &signature).map(|attrs| ("arg_attrs", attrs)));
    let of_one_result =
        old.get("res_attrs").filter(|it| it.as_array().is_some_and(|it| it.len() == 1));
    new.extend(of_one_result.map(|attrs| ("res_attrs", attrs.clone())));

    let region = cx.rw.take_region(cx.rw.op(op).region(0));
    let made = cx.rw.create("llvm.func").attrs(new).region(region).build();
    if let Some(entry) = cx.rw.entry_block(region) {
        convert_entry(cx, entry, &signature);
    }
    // No branch will convert these.
    let is_orphan = |&block: &BlockId| cx.rw.block_uses(block).next().is_none();
    for block in Vec::from_iter(cx.rw.blocks(region).skip(1).filter(is_orphan)) {
        cx.convert_block(block);
    }
    if old.contains("llvm.emit_c_interface") && !is_bare(cx, &old) && !is_variadic(&old) {
        wrappers::add(cx, made, &old, shared, &signature);
    }
    done()
}

/// The attributes of an argument that is passed in parts are dropped.
fn argument_attrs(
    cx: &mut Cx<'_, '_, '_>,
    function: &Attrs,
    signature: &Signature,
) -> Option<Attr> {
    let mut all = Vec::new();
    for (attrs, parts) in function.get("arg_attrs")?.as_array()?.iter().zip(&signature.inputs) {
        let mut attrs = attrs.as_dict().filter(|_| parts.len() == 1).cloned().unwrap_or_default();
        for name in TYPED {
            let ty = attrs.get(name).and_then(|it| cx.target.types.convert(it.as_type()?));
            attrs.extend(ty.map(|ty| (name, Attr::of_type(ty))));
        }
        all.extend(vec![Attr::dict(attrs); parts.len()]);
    }
    Some(Attr::array(all))
}

/// Also names the parts of each memref after it, for those who read the result.
fn convert_entry(cx: &mut Cx<'_, '_, '_>, entry: BlockId, signature: &Signature) {
    let mut names: Vec<Option<Name>> = Vec::new();
    for (&argument, parts) in cx.rw.arguments(entry).iter().zip(&signature.inputs) {
        let stem =
            cx.rw.value_name(argument).filter(|it| !it.starts_with(|it: char| it.is_ascii_digit()));
        let rank = parts.len().saturating_sub(3) / 2;
        names.extend((0..parts.len()).map(|part| {
            let field = match (parts.len(), part) {
                (1, _) => return None,
                (2, _) => ["rank", "descriptor"][part].to_owned(),
                (_, 0..3) => ["allocated", "aligned", "offset"][part].to_owned(),
                _ if part < 3 + rank => format!("size{}", part - 3),
                _ => format!("stride{}", part - 3 - rank),
            };
            Some(format!("{}_{field}", stem?).into())
        }));
    }
    cx.convert_arguments(entry, &signature.inputs);
    for (index, name) in names.iter().enumerate() {
        let Some(name) = name else { continue };
        let argument = cx.rw.arguments(entry)[index];
        cx.rw.set_value_name(argument, name);
    }
}

fn is_unranked(ty: &Type) -> bool {
    ty.is_memref() && ty.rank().is_none()
}

fn leave(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    let (types, is_bare) =
        (cx.rw.op(op).operand_types(), is_bare(cx, cx.rw.op(op).parent()?.attrs()));
    let result = cx.target.types.signature(&[], &types, is_bare)?.result;
    let mut values = Values::new();
    for (&value, ty) in operands.iter().zip(&types) {
        values.push(match ty.is_memref() {
            true if is_bare => cx.extract(value, ALLOCATED)?,
            // The descriptor that it points to may lie in this function's frame.
            true if is_unranked(ty) => cx.move_descriptor(op, value, Place::Heap)?,
            _ => value,
        });
    }
    if values.len() > 1 {
        values = one(cx.make_struct(result?, &values))?;
    }
    cx.leave(&values);
    done()
}

fn call(cx: &mut Cx<'_, '_, '_>, op: OpId, operands: &[ValueId]) -> Option<Values> {
    let old = cx.rw.op(op);
    let (inputs, results, mut attrs) =
        (old.operand_types(), old.result_types(), old.attrs().clone());
    let callee =
        attrs.get("callee").and_then(Attr::as_flat_symbol).and_then(|name| cx.lookup(op, name));
    let callee_attrs = callee.as_ref().map(|callee| callee.attrs.clone()).unwrap_or_default();
    let is_bare = is_bare(cx, &callee_attrs);
    let signature = cx.target.types.signature(&inputs, &results, is_bare)?;
    if let Some(callee) = &callee {
        cx.import(op, callee)?;
    }
    let declared = callee_attrs.get("function_type").and_then(Attr::as_type);
    let is_converted_variadic =
        declared.and_then(dialects_llvm::types::as_function).is_some_and(|it| it.is_variadic);
    if is_variadic(&callee_attrs) || is_converted_variadic {
        attrs.set("var_callee_type", Attr::of_type(signature.to_type(true)));
    }
    let mut arguments = Values::new();
    for (&value, ty) in operands.iter().zip(&inputs) {
        match ty.is_memref() {
            true if is_bare => arguments.push(cx.extract(value, ALIGNED)?),
            true => arguments.extend(cx.unpack(ty, value)?),
            false => arguments.push(value),
        }
    }
    attrs.retain(|name, _| match &**name {
        "arg_attrs" => arguments.len() == operands.len(),
        "res_attrs" => results.len() == 1,
        _ => true,
    });
    let mut values = build::call(cx.rw, attrs, &arguments, signature.result).values();
    if results.len() > 1 {
        values = cx.fields(values[0], results.len())?;
    }
    for (value, ty) in values.iter_mut().zip(&results).filter(|(_, ty)| ty.is_memref()) {
        if is_bare {
            *value = cx.static_descriptor(ty, *value, *value)?;
        } else if is_unranked(ty) {
            *value = cx.move_descriptor(op, *value, Place::Stack)?;
        }
    }
    Some(values)
}

fn constant(cx: &mut Cx<'_, '_, '_>, op: OpId, _: &[ValueId]) -> Option<Values> {
    let mut attrs = cx.rw.op(op).attrs().clone();
    let name = attrs.remove("value")?;
    if let Some(function) = cx.lookup(op, name.as_flat_symbol()?) {
        cx.import(op, &function)?;
    }
    let ty = cx.pointer_type();
    Some(
        cx.rw
            .create("llvm.mlir.addressof")
            .attrs(attrs)
            .attr("global_name", name)
            .result(ty)
            .values(),
    )
}
