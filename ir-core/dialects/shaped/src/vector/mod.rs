//! The `vector` dialect: values of many lanes, as a machine's registers hold them.

mod fold;
mod fold_position;
mod fold_transfer;
mod lanes;
mod mask;
mod mask_patterns;
mod memory;
mod patterns;
mod reduce;
mod shape;
mod transfer;
mod verify;

use dialects_scalar::{arith, memref};
use ir::spec::{Dialect, Hooks};

pub static DIALECT: Dialect =
    Dialect::new("vector", &[include_str!("ops.decl")], &[&arith::DIALECT, &memref::DIALECT], bind);

fn bind(hooks: &mut Hooks) {
    hooks.dialect.materialize = Some(arith::materialize);
    hooks.op("vscale").names(memref::name_after_op);
    verify::bind(hooks);
    reduce::bind(hooks);
    memory::bind(hooks);
    transfer::bind(hooks);
    mask::bind(hooks);
    fold::bind(hooks);
    fold_position::bind(hooks);
    fold_transfer::bind(hooks);
    patterns::bind(hooks);
    mask_patterns::bind(hooks);
}
