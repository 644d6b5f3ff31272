//! `expand-strided-metadata`: spells out the offsets, sizes and strides of views, so that only
//! `memref.reinterpret_cast` is left to make them.

mod layout;

use dialects_scalar::memref::mixed::Mixed;
use dialects_scalar::memref::slice::Slice;
use ir::pass::{PassContext, PassInfo, PassResult};
use ir::rewrite::{Greedy, Pattern, Patterns};
use ir::{DYNAMIC, OpId, Rewriter, Type, ValueId};
use layout::Layout;

const METADATA: &str = "memref.extract_strided_metadata";

const PATTERNS: &[(&str, Pattern)] = &[
    ("memref.subview", |rw, op| expand_view(rw, op).is_some()),
    ("memref.expand_shape", |rw, op| expand_view(rw, op).is_some()),
    ("memref.collapse_shape", |rw, op| expand_view(rw, op).is_some()),
    (METADATA, use_static_entries),
    (METADATA, |rw, op| resolve_metadata(rw, op).is_some()),
    ("memref.extract_aligned_pointer_as_index", skip_view),
];

pub(crate) fn info() -> PassInfo {
    let summary = "Spells out the offsets, sizes and strides of memref views";
    PassInfo::new("expand-strided-metadata", summary, run)
}

fn run(cx: &mut PassContext<'_>) -> PassResult {
    let top_down = cx.rw.has_long_chain(cx.root, |op| op.spec.has_tag("view"));
    cx.rewrite(&Greedy { top_down, ..Greedy::new(Patterns::Listed(PATTERNS)) }).map(drop)
}

fn reinterpret(rw: &mut Rewriter<'_>, layout: Layout, ty: Type) -> ValueId {
    let mut slice =
        Slice { offsets: vec![layout.offset], sizes: layout.sizes, strides: layout.strides };
    slice.unfold_faults(rw, &[]);
    slice.add_to(rw.create("memref.reinterpret_cast").operand(layout.base)).result(ty).value()
}

fn expand_view(rw: &mut Rewriter<'_>, op: OpId) -> Option<()> {
    let ty = rw.op(op).result_type(0).clone();
    // No `memref.reinterpret_cast` can give a type with a negative offset.
    ty.strides_and_offset().filter(|&(_, offset)| offset >= 0 || offset == DYNAMIC)?;
    let layout = Layout::of_view(rw, op)?.sharpened(&ty);
    let view = reinterpret(rw, layout, ty);
    rw.replace_op(op, &[view]);
    Some(())
}

/// Replaces the results that the type of the source gives away.
fn use_static_entries(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let results = rw.results_of(op);
    let known = Layout::from_results(&results).sharpened(rw.op(op).operand_type(0));
    let mut changed = false;
    for (entry, &result) in known.entries().zip(&results[1..]) {
        if matches!(entry, Mixed::Static(_)) && rw.is_used(result) {
            // Unseen by the driver until its next sweep, constants end up in mlir-opt's order.
            let registry = rw.registry;
            let mut quiet = Rewriter::new(rw, registry);
            quiet.at(op);
            let constant = entry.materialize(&mut quiet);
            rw.replace_all_uses(result, constant);
            changed = true;
        }
    }
    changed
}

/// Answers the question from the op that made the memref.
fn resolve_metadata(rw: &mut Rewriter<'_>, op: OpId) -> Option<()> {
    let (source, base_type) = (rw.op(op).operand(0), rw.op(op).result_type(0).clone());
    let needs_base = rw.is_used(rw.op(op).result(0));
    let maker = rw.defining_op(source).filter(|maker| maker.id != op)?;
    let (name, maker, input) =
        (maker.spec.name.as_str(), maker.id, maker.operands().first().copied());
    let mut layout = match name {
        "memref.alloc" | "memref.alloca" | "memref.get_global" => Layout::of_new(rw, maker)?,
        "memref.cast" | "memref.assume_alignment" | "memref.memory_space_cast" => {
            Layout::of(rw, input?)?
        }
        "memref.reinterpret_cast" => {
            let (Slice { offsets, sizes, strides }, base) =
                (Slice::of(rw.op(maker)), Layout::of(rw, input?)?.base);
            Layout { base, offset: *offsets.first()?, sizes, strides }
        }
        METADATA => Layout::scalar(source),
        _ => Layout::of_view(rw, maker)?,
    };
    if !needs_base {
        layout.base = rw.op(op).result(0);
    } else if name == "memref.memory_space_cast" {
        layout.base = rw.create(name).operand(layout.base).result(base_type).value();
    } else if *rw.ty(layout.base) != base_type {
        layout.base = reinterpret(rw, Layout::scalar(layout.base), base_type);
    }
    let entries = layout.entries().map(|entry| entry.materialize(rw));
    let values: Vec<ValueId> = [layout.base].into_iter().chain(entries).collect();
    for (old, new) in rw.results_of(op).into_iter().zip(values).filter(|(old, new)| old != new) {
        rw.replace_all_uses(old, new);
    }
    rw.erase_op(op);
    Some(())
}

/// These views keep the aligned pointer of their source.
fn skip_view(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    let view = rw.defining_op(rw.op(op).operand(0));
    let view = view.filter(|view| view.is("memref.subview") || view.is("memref.reinterpret_cast"));
    let Some(source) = view.map(|view| view.operand(0)) else { return false };
    rw.set_operand(op, 0, source);
    true
}
