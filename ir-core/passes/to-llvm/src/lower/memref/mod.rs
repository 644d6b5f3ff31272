//! The `memref` dialect. Subviews and reassociations are left to `expand-strided-metadata`.

mod access;
mod allocation;
mod casts;
mod views;

pub(super) use allocation::global_declaration;

use super::{Cx, Lowering};
use ir::{OpId, Type};

pub(super) fn pattern(name: &str) -> Option<Lowering> {
    Some(match name {
        "alloc" => allocation::alloc,
        "alloca" => allocation::alloca,
        "alloca_scope" => allocation::scope,
        "dealloc" => allocation::dealloc,
        "global" => allocation::global,
        "get_global" => allocation::get_global,
        "load" => access::load,
        "store" => access::store,
        "prefetch" => access::prefetch,
        "atomic_rmw" => access::atomic,
        "generic_atomic_rmw" => access::atomic_loop,
        "assume_alignment" => access::assume_alignment,
        "distinct_objects" => access::distinct_objects,
        "copy" => casts::copy,
        "cast" => casts::cast,
        "memory_space_cast" => casts::memory_space_cast,
        "dim" => views::dim,
        "rank" => views::rank,
        "extract_aligned_pointer_as_index" => views::aligned_pointer,
        "extract_strided_metadata" => views::metadata,
        "reinterpret_cast" => views::reinterpret_cast,
        "reshape" => views::reshape,
        "transpose" => views::transpose,
        "view" => views::view,
        _ => return None,
    })
}

/// The unconverted type of an operand.
fn given(cx: &Cx<'_, '_, '_>, op: OpId, index: usize) -> Type {
    cx.rw.op(op).operand_type(index).clone()
}

/// The unconverted type of the first result, if it can be converted.
fn wanted(cx: &mut Cx<'_, '_, '_>, op: OpId) -> Option<Type> {
    cx.result_type(op, 0)?;
    Some(cx.rw.op(op).result_type(0).clone())
}
