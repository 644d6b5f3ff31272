//! Folds, and the constants that they turn into.

use ir::rewrite::Constants;
use ir::spec::Hooks;
use ir::{ApInt, Attr, AttrKind, Fold, OpId, OpRef, Rewriter, Type, ValueId};

use crate::{DIALECT, DYNAMIC_INDEX, types};

/// Constant indices are stored in this many bits.
const INDEX_BITS: u32 = 29;

/// How far an extraction looks back. Directly in a module, insertions may also form a cycle.
const MAX_INSERTIONS: usize = 1024;

fn marker(mnemonic: &str) -> Attr {
    DIALECT.make_attr(mnemonic, Vec::new())
}

fn materialize(rw: &mut Rewriter, value: &Attr, ty: &Type) -> Option<OpId> {
    let (name, slot, value) = match value.instance().map(|it| (it.name(), it)) {
        Some(("llvm.undef", _)) => ("llvm.mlir.undef", "", None),
        Some(("llvm.poison", _)) => ("llvm.mlir.poison", "", None),
        Some(("llvm.zero", _)) => ("llvm.mlir.zero", "", None),
        Some(("llvm.blockaddress", _)) => ("llvm.blockaddress", "block_addr", Some(value)),
        Some(("llvm.dso_local_equivalent", it)) => {
            ("llvm.dso_local_equivalent", "function_name", it.params.first())
        }
        None if value.as_flat_symbol().is_some() && types::is_pointer(ty) => {
            ("llvm.mlir.addressof", "global_name", Some(value))
        }
        None if value.ty() == Some(ty)
            && types::is_compatible(ty)
            && value.as_bytes().is_none() =>
        {
            ("llvm.mlir.constant", "value", Some(value))
        }
        _ => return None,
    };
    Some(rw.create(name).optional_attr(slot, value.cloned()).result(ty).build())
}

/// An integer constant at the width of the operand that it defines, which its attribute may lack.
fn integer(op: OpRef, constants: Constants, index: usize) -> Option<ApInt> {
    let (attr, width) = (constants[index].as_ref()?, op.operand_type(index).bit_width()?);
    attr.as_int()
        .filter(|value| value.width() == width && width <= ir::limits::INTEGER_BITS)
        .cloned()
}

fn integer_result(op: OpRef, value: ApInt) -> Option<Fold> {
    Some(Fold::constant(Attr::ap_int(value, op.result_type(0).clone())))
}

/// `cast(cast(x))` is `x` or `cast(x)`.
fn chain_of_casts(op: OpRef, _: Constants) -> Option<Fold> {
    if op.operand_type(0) == op.result_type(0) {
        return Some(Fold::value(op.operand(0)));
    }
    let earlier = op.body.defined_by(op.operand(0), op.name())?;
    if earlier.operand_type(0) == op.result_type(0) {
        return Some(Fold::value(earlier.operand(0)));
    }
    Some(Fold::operands([earlier.operand(0)]))
}

fn comparison(op: OpRef, _: Constants) -> Option<Fold> {
    let is_equality = match op.int("predicate")? {
        0 => true,
        1 => false,
        _ => return None,
    };
    let defines = |index, name| op.body.defined_by(op.operand(index), name).is_some();
    let answer = |holds| Attr::splat(op.result_type(0), Attr::bool(holds)).map(Fold::constant);
    if op.operand(0) == op.operand(1) {
        return answer(is_equality);
    }
    // Only in address space 0 is null never the address of anything.
    if types::address_space(op.operand_type(0)) != Some(0) {
        return None;
    }
    if defines(0, "llvm.alloca") && defines(1, "llvm.mlir.zero") {
        return answer(!is_equality);
    }
    (defines(0, "llvm.mlir.zero") && defines(1, "llvm.alloca"))
        .then(|| Fold::operands([op.operand(1), op.operand(0)]))
}

/// Drops a single zero index, and moves constant indices from the operands into the op.
fn address(op: OpRef, constants: Constants) -> Option<Fold> {
    let mut operands = op.operands().iter().zip(constants).skip(1);
    let (mut kept, mut indices) = (vec![op.operand(0)], Vec::new());
    for &raw in op.ints("rawConstantIndices") {
        let mut index = raw as i32;
        if index == DYNAMIC_INDEX {
            let (&value, constant) = operands.next()?;
            let constant = constant.as_ref().and_then(Attr::as_int);
            match constant.filter(|it| it.significant_bits() <= INDEX_BITS).and_then(ApInt::to_i64)
            {
                Some(known) => index = known as i32,
                None => kept.push(value),
            }
        }
        indices.push(index);
    }
    if indices == [0] && op.operand_type(0) == op.result_type(0) {
        return Some(Fold::value(op.operand(0)));
    }
    let attrs = || op.attrs().clone().with("rawConstantIndices", Attr::i32_array(&indices));
    (kept.len() < op.operands().len()).then(|| Fold::in_place(kept, attrs()))
}

fn extraction_from(op: OpRef, container: ValueId, position: &[i64]) -> Fold {
    Fold::in_place([container], op.attrs().clone().with("position", Attr::i64_array(position)))
}

fn sparse_element(container: &Attr, index: i64) -> Option<Attr> {
    let AttrKind::Sparse { ty, indices, values } = container.kind() else { return None };
    let mut indices = indices.as_dense().filter(|_| ty.rank() == Some(1))?.ints()?;
    match indices.position(|stored| stored == index) {
        Some(position) => values.as_dense()?.get(position),
        None => Attr::zero(ty.element()?),
    }
}

/// The member of a constant container.
fn constant_member(op: OpRef, container: &Attr) -> Option<Attr> {
    if matches!(
        container.instance().map(|it| it.name()),
        Some("llvm.undef" | "llvm.poison" | "llvm.zero")
    ) {
        return Some(container.clone());
    }
    let member = match (container.as_dense(), op.ints("position")) {
        (None, &[index]) if container.is_elements() => sparse_element(container, index),
        (Some(dense), _) if dense.is_splat() => dense.get(0),
        (Some(dense), &[index]) if dense.ty().rank() == Some(1) => dense.get(index as usize),
        (None, position) => position
            .iter()
            .try_fold(container, |list, &index| list.as_array()?.get(index as usize))
            .cloned(),
        _ => None,
    };
    member.filter(|it| it.ty() == Some(op.result_type(0)) || it.instance().is_some())
}

/// Looks through extractions, and through insertions at other positions.
fn extraction(op: OpRef, constants: Constants) -> Option<Fold> {
    let (mut container, mut position) = (op.operand(0), op.ints("position"));
    if let Some(outer) = op.body.defined_by(container, "llvm.extractvalue") {
        return Some(extraction_from(
            op,
            outer.operand(0),
            &[outer.ints("position"), position].concat(),
        ));
    }
    if let Some(member) = constants[0].as_ref().and_then(|constant| constant_member(op, constant)) {
        return Some(Fold::constant(member));
    }
    for step in 0.. {
        if step == MAX_INSERTIONS {
            return None;
        }
        let Some(insertion) = op.body.defined_by(container, "llvm.insertvalue") else { break };
        let inserted = insertion.ints("position");
        match position.strip_prefix(inserted) {
            Some([]) => return Some(Fold::value(insertion.operand(1))),
            Some(inside) => (container, position) = (insertion.operand(1), inside),
            None if inserted.starts_with(position) => break,
            None => container = insertion.operand(0),
        }
    }
    (container != op.operand(0)).then(|| extraction_from(op, container, position))
}

/// A shuffle of one-lane vectors into one lane picks one of them.
fn shuffle(op: OpRef, _: Constants) -> Option<Fold> {
    let is_single = op.operand_type(0).shape() == Some(&[1]) && !op.operand_type(0).is_scalable();
    match op.ints("mask") {
        &[lane @ (0 | 1)] if is_single => Some(Fold::value(op.operand(lane as usize))),
        _ => None,
    }
}

pub(crate) fn bind(hooks: &mut Hooks) {
    hooks.dialect.materialize = Some(materialize);
    hooks.op("mlir.constant").fold(|op, _| op.attr("value").cloned().map(Fold::constant));
    hooks.op("mlir.addressof").fold(|op, _| op.attr("global_name").cloned().map(Fold::constant));
    hooks.op("blockaddress").fold(|op, _| op.attr("block_addr").cloned().map(Fold::constant));
    hooks.op("dso_local_equivalent").fold(|op, _| {
        let function = op.attr("function_name")?.clone();
        Some(Fold::constant(DIALECT.make_attr("dso_local_equivalent", vec![function])))
    });
    hooks.op("mlir.undef").fold(|_, _| Some(Fold::constant(marker("undef"))));
    hooks.op("mlir.poison").fold(|_, _| Some(Fold::constant(marker("poison"))));
    hooks.op("mlir.zero").fold(|_, _| Some(Fold::constant(marker("zero"))));
    hooks.op("bitcast").fold(chain_of_casts);
    hooks.op("addrspacecast").fold(chain_of_casts);
    hooks.op("icmp").fold(comparison);
    hooks.op("getelementptr").fold(address);
    hooks.op("extractvalue").fold(extraction);
    hooks.op("shufflevector").fold(shuffle);
    hooks.op("zext").fold(|op, of| {
        let width =
            op.result_type(0).bit_width().filter(|&width| width <= ir::limits::INTEGER_BITS)?;
        integer_result(op, integer(op, of, 0)?.zext(width))
    });
    hooks.op("or").fold(|op, of| integer_result(op, integer(op, of, 0)?.or(&integer(op, of, 1)?)));
    hooks.op("shl").fold(|op, of| {
        integer_result(op, integer(op, of, 0)?.shl(integer(op, of, 1)?.shift_amount()?))
    });
}
