//! The `bufferization` dialect: the ops at the border between tensors and buffers.

mod patterns;
mod syntax;
mod verify;

use crate::tensor;
use dialects_scalar::{arith, memref};
use ir::effects::{Effect, EffectKind, Effects};
use ir::spec::{Dialect, Hooks, OPERAND_SEGMENTS};
use ir::{OpRef, Type};

pub static DIALECT: Dialect = Dialect::new(
    "bufferization",
    &[include_str!("ops.decl")],
    &[&memref::DIALECT, &tensor::DIALECT],
    bind,
);

fn bind(hooks: &mut Hooks) {
    hooks.dialect.materialize = Some(arith::materialize);
    hooks.op("alloc_tensor").parse(syntax::parse_alloc_tensor).print(syntax::print_alloc_tensor);
    hooks.op("materialize_in_destination").effects(destination_effects);
    hooks.op("dealloc").infer(|_, state| {
        let retained = *state.attrs.get(OPERAND_SEGMENTS)?.as_ints()?.get(2)?;
        Some(vec![Type::i1(); state.operands.len().min(retained as usize)])
    });
    verify::bind(hooks);
    patterns::bind(hooks);
}

fn destination_effects(op: OpRef<'_>) -> Option<Effects> {
    let buffer = Some(op.operand(1)).filter(|_| op.operand_type(1).is_memref());
    Some(buffer.into_iter().map(|on| Effect { kind: EffectKind::Write, on: Some(on) }).collect())
}
