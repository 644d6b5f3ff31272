//! Casts, aggregates, memory accesses, branches and intrinsics.

use ir::interfaces::differ;
use ir::spec::Hooks;
use ir::{Attr, Checked, OpRef, Type, require};

use crate::{DIALECT, DYNAMIC_INDEX, types};

fn extension(op: OpRef) -> Checked {
    let (input, output) = (op.operand_type(0), op.result_type(0));
    let widths = input.element_or_self().bit_width().zip(output.element_or_self().bit_width());
    let Some((from, to)) = widths else { return Ok(()) };
    let problem = match (input.is_vector(), output.is_vector()) {
        (true, false) => "input type is a vector but output type is an integer",
        (false, true) => "input type is an integer but output type is a vector",
        _ if input.shape() != output.shape() || input.is_scalable() != output.is_scalable() => {
            "input and output vectors are of incompatible shape"
        }
        _ if to <= from => {
            "integer width of the output type is smaller or equal to the integer width of the input type"
        }
        _ => return Ok(()),
    };
    Err(op.plain_error(problem))
}

fn bitcast(op: OpRef) -> Checked {
    let (input, output) = (op.operand_type(0), op.result_type(0));
    if input.has_opaque() || output.has_opaque() {
        return Ok(());
    }
    let space = |ty: &Type| types::address_space(ty.element_or_self());
    require!(
        op,
        space(input).is_some() == space(output).is_some(),
        "can only cast pointers from and to pointers"
    );
    if space(input).is_some() {
        require!(
            op,
            input.is_vector() || !output.is_vector(),
            "cannot cast pointer to vector of pointers"
        );
        require!(
            op,
            output.is_vector() || !input.is_vector(),
            "cannot cast vector of pointers to pointer"
        );
        require!(
            op,
            space(input) == space(output),
            "cannot cast pointers of different address spaces, use 'llvm.addrspacecast' instead"
        );
    }
    Ok(())
}

fn member_type(op: OpRef) -> Checked<Type> {
    types::member(op.operand_type(0), op.ints("position")).map_err(|problem| op.error(problem))
}

fn extraction(op: OpRef) -> Checked {
    let (container, member, result) = (op.operand_type(0), member_type(op)?, op.result_type(0));
    require!(
        op,
        !differ(&member, result),
        "Type mismatch: extracting from '{container}' should produce '{member}' but this op returns '{result}'"
    );
    Ok(())
}

fn insertion(op: OpRef) -> Checked {
    let (container, value) = (op.operand_type(0), op.operand_type(1));
    require!(
        op,
        !differ(&member_type(op)?, value),
        "Type mismatch: cannot insert '{value}' into '{container}'"
    );
    Ok(())
}

fn shuffle(op: OpRef) -> Checked {
    let is_splat = op.ints("mask").iter().all(|&lane| lane == 0);
    require!(
        op,
        is_splat || !op.operand_type(0).is_scalable(),
        "expected a splat operation for scalable vectors"
    );
    Ok(())
}

fn address(op: OpRef) -> Checked {
    let indices = op.ints("rawConstantIndices");
    let is_dynamic = |index: i64| index == i64::from(DYNAMIC_INDEX);
    let dynamic = indices.iter().filter(|&&index| is_dynamic(index)).count();
    require!(
        op,
        dynamic + 1 == op.operands().len(),
        "expected as many dynamic indices as specified in 'rawConstantIndices'"
    );
    require!(op, op.int("noWrapFlags") != Some(1), "'inbounds_flag' cannot be used directly.");
    let Some(mut current) = op.type_attr("elem_type") else { return Ok(()) };
    for (position, &index) in indices.iter().enumerate().skip(1) {
        current = match (types::as_struct(current), types::as_array(current)) {
            (Some(parts), _) if parts.fields.is_some() || parts.is_opaque => {
                require!(
                    op,
                    !is_dynamic(index),
                    "expected index {position} indexing a struct to be constant"
                );
                let field = usize::try_from(index).ok().and_then(|index| parts.fields?.get(index));
                field.ok_or_else(|| {
                    op.error(format!("index {position} indexing a struct is out of bounds"))
                })?
            }
            (_, Some((_, element))) => element,
            (None, _) if current.is_vector() => current.element_or_self(),
            (None, _) if !current.is_opaque() => {
                return Err(
                    op.error(format!("type '{current}' cannot be indexed (index #{position})"))
                );
            }
            _ => break,
        };
    }
    Ok(())
}

fn alloca(op: OpRef) -> Checked {
    let is_storable = op
        .type_attr("elem_type")
        .and_then(types::target_name)
        .is_none_or(types::is_storable_target);
    require!(op, is_storable, "this target extension type cannot be used in alloca");
    Ok(())
}

fn ordering(op: OpRef, slot: &str) -> &'static str {
    DIALECT
        .enumeration("AtomicOrdering")
        .keyword(op.int(slot).unwrap_or(0) as u64)
        .unwrap_or_default()
}

fn is_atomic_type(ty: &Type) -> bool {
    let has_atomic_width =
        ty.bit_width().is_some_and(|width| width >= 8 && width.is_power_of_two());
    has_atomic_width || ty.is_opaque() || types::is_pointer(ty) || *ty == types::ppc_fp128()
}

fn access(op: OpRef, ty: &Type, forbidden: &str) -> Checked {
    let ordering = ordering(op, "ordering");
    if ordering == "not_atomic" {
        require!(
            op,
            op.attr("syncscope").is_none(),
            "expected syncscope to be null for non-atomic access"
        );
        return Ok(());
    }
    require!(op, is_atomic_type(ty), "unsupported type '{ty}' for atomic access");
    require!(
        op,
        ordering != forbidden && ordering != "acq_rel",
        "unsupported ordering '{ordering}'"
    );
    require!(op, op.attr("alignment").is_some(), "expected alignment for atomic access");
    Ok(())
}

fn dereferenceable(op: OpRef) -> Checked {
    let is_pointer = types::is_pointer(op.result_type(0)) || op.result_type(0).is_opaque();
    require!(
        op,
        is_pointer || op.attr("dereferenceable").is_none(),
        "expected op to return a single LLVM pointer type"
    );
    Ok(())
}

fn is_ordered(ordering: &str) -> bool {
    !matches!(ordering, "not_atomic" | "unordered")
}

fn atomic_update(op: OpRef) -> Checked {
    let ty = op.type_of("val");
    match DIALECT.enumeration("AtomicBinOp").keyword(op.int("bin_op").unwrap_or(0) as u64) {
        _ if ty.has_opaque() => {}
        Some("xchg") => {
            require!(op, is_atomic_type(ty), "unexpected LLVM IR type for 'xchg' bin_op")
        }
        Some(operation) if operation.starts_with('f') => {
            let lanes = if ty.is_vector() { " for vector element" } else { "" };
            require!(
                op,
                types::is_float(ty.element_or_self()),
                "expected LLVM IR floating point type{lanes}"
            );
        }
        _ => require!(
            op,
            [8, 16, 32, 64].iter().any(|&width| ty.is_int(width)) || ty.is_int(128),
            "expected LLVM IR integer type"
        ),
    }
    require!(op, is_ordered(ordering(op, "ordering")), "expected at least 'monotonic' ordering");
    Ok(())
}

fn exchange(op: OpRef) -> Checked {
    let (success, failure) = (ordering(op, "success_ordering"), ordering(op, "failure_ordering"));
    require!(op, is_atomic_type(op.type_of("val")), "unexpected LLVM IR type");
    require!(
        op,
        is_ordered(success) && is_ordered(failure),
        "ordering must be at least 'monotonic'"
    );
    require!(
        op,
        !matches!(failure, "release" | "acq_rel"),
        "failure ordering cannot be 'release' or 'acq_rel'"
    );
    Ok(())
}

fn fence(op: OpRef) -> Checked {
    let ordering = ordering(op, "ordering");
    require!(
        op,
        is_ordered(ordering) && ordering != "monotonic",
        "can be given only acquire, release, acq_rel, and seq_cst orderings"
    );
    Ok(())
}

pub(super) fn weights(op: OpRef) -> Checked {
    let (weights, successors) = (op.ints("branch_weights"), op.successors().len());
    match weights.len() {
        0 => Ok(()),
        count if count != successors => Err(op.plain_error(format!(
            "expects number of branch weights to match number of successors: {count} vs {successors}"
        ))),
        _ if weights.iter().all(|&weight| weight == 0) => Err(op.plain_error("branch weights cannot all be zero")),
        _ => Ok(()),
    }
}

fn switch(op: OpRef) -> Checked {
    weights(op)?;
    let cases = op.attr("case_values").and_then(Attr::as_dense);
    let count = cases.map_or(0, |cases| cases.len());
    require!(
        op,
        count + 1 == op.successors().len(),
        "expects number of case values to match number of case destinations"
    );
    if cases.is_some_and(|cases| differ(cases.element_type(), op.operand_type(0))) {
        return Err(op.plain_error("expects case value type to match condition value type"));
    }
    Ok(())
}

fn sincos(op: OpRef) -> Checked {
    let (ty, result) = (op.operand_type(0), op.result_type(0));
    let is_pair =
        types::as_struct(result).and_then(|it| it.fields).is_some_and(|it| it.iter().eq([ty, ty]));
    require!(
        op,
        is_pair || result.has_opaque() || ty.has_opaque(),
        "expected result type to be an homogeneous struct with two elements matching the operand type, but got '{result}'"
    );
    Ok(())
}

/// The addresses of a gather or scatter are as many as the lanes of its data.
fn lane_addresses(op: OpRef, position: usize, data: &Type) -> Checked {
    let pointers = op.operand_type(position);
    if data.is_vector() && pointers.is_vector() {
        let expected = data.with_element(pointers.element_or_self().clone());
        require!(
            op,
            expected == *pointers,
            "expected operand #{} type to be '{expected}'",
            position + 1
        );
    }
    Ok(())
}

fn subvector(op: OpRef, part: &Type, whole: &Type, rule: &str) -> Checked {
    let bits =
        |ty: &Type| Some(ty.element_count()?.saturating_mul(ty.element()?.bit_width()?.into()));
    let is_small = [part, whole].into_iter().filter_map(bits).all(|bits| bits <= 1 << 17);
    require!(op, is_small, "failed to verify that vectors are not bigger than 2^17 bits.");
    require!(
        op,
        !part.is_scalable() || whole.is_scalable() || whole.is_opaque(),
        "failed to verify that it is not {rule} fixed-length vectors."
    );
    Ok(())
}

fn interleave(op: OpRef) -> Checked {
    let lanes = op.operand_type(0).element_count().zip(op.result_type(0).element_count());
    require!(
        op,
        lanes.is_none_or(|(half, all)| half.checked_mul(2) == Some(all)),
        "failed to verify that result has twice as many elements as 'vec1'"
    );
    Ok(())
}

pub(super) fn bind(hooks: &mut Hooks) {
    hooks.op("sext").verify(extension);
    hooks.op("zext").verify(extension);
    hooks.op("bitcast").verify(bitcast);
    hooks.op("inttoptr").verify(dereferenceable);
    hooks.op("extractvalue").verify(extraction);
    hooks.op("insertvalue").verify(insertion);
    hooks.op("shufflevector").verify(shuffle);
    hooks.op("getelementptr").verify(address);
    hooks.op("alloca").verify(alloca);
    hooks
        .op("load")
        .verify(|op| dereferenceable(op).and_then(|()| access(op, op.result_type(0), "release")));
    hooks.op("store").verify(|op| access(op, op.operand_type(0), "acquire"));
    hooks.op("atomicrmw").verify(atomic_update);
    hooks.op("cmpxchg").verify(exchange);
    hooks.op("fence").verify(fence);
    hooks.op("cond_br").verify(weights);
    hooks.op("switch").verify(switch);
    hooks.op("intr.sincos").verify(sincos);
    hooks.op("intr.masked.gather").verify(|op| lane_addresses(op, 0, op.result_type(0)));
    hooks.op("intr.masked.scatter").verify(|op| lane_addresses(op, 1, op.operand_type(0)));
    hooks.op("intr.vector.insert").verify(|op| {
        subvector(op, op.operand_type(1), op.operand_type(0), "inserting scalable into")
    });
    hooks.op("intr.vector.extract").verify(|op| {
        subvector(op, op.result_type(0), op.operand_type(0), "extracting scalable from")
    });
    hooks.op("intr.vector.interleave2").verify(interleave);
}
