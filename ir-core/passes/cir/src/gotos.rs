//! `cir-goto-solver`

use dialects_cir::constants::as_labels;
use ir::attr::{Part, Walker};
use ir::pass::{PassContext, PassResult};
use ir::{Attr, BlockId, FxHashMap, FxHashSet, Name, OpId, OpRef, Rewriter};

/// For each function, the labels whose addresses are taken, in the order of first mention.
fn addressed_labels(cx: &PassContext<'_>) -> FxHashMap<Name, Vec<Name>> {
    let (mut in_attrs, mut in_ops, symbols) = (Vec::new(), Vec::new(), cx.symbols());
    cx.body().walk(cx.root, &mut |op| match op.name() {
        "cir.block_address" => in_ops.extend(op.attr("block_addr_info").cloned()),
        "cir.const" => in_attrs.extend(op.attr("value").cloned()),
        "cir.global" => in_attrs.extend(op.attr("initial_value").cloned()),
        // A function that is lowered alone finds its tables of labels only this way.
        "cir.get_global" => in_attrs.extend(
            symbols
                .lookup_attr(op, "name")
                .found()
                .and_then(|it| it.attr("initial_value").cloned()),
        ),
        _ => {}
    });
    let (mut found, mut walker) = (FxHashMap::<Name, Vec<Name>>::default(), Walker::default());
    for attr in in_attrs.iter().chain(&in_ops) {
        walker.walk(Part::Attr(attr), &mut |part| {
            let Part::Attr(attr) = part else { return false };
            if let Some((function, labels)) = as_labels(attr) {
                found.entry(function.into()).or_default().extend(labels.map(Name::from));
            }
            true
        });
    }
    for labels in found.values_mut() {
        let mut seen = FxHashSet::default();
        labels.retain(|label| seen.insert(label.clone()));
    }
    found
}

pub(crate) fn run(cx: &mut PassContext<'_>) -> PassResult {
    let has_labels = cx.body().find_op(cx.root, |op| op.is("cir.label")).is_some();
    let addressed = if has_labels { addressed_labels(cx) } else { FxHashMap::default() };
    for function in crate::ops_named(cx, &["cir.func"]) {
        let labels = cx.rw.op(function).symbol_name().and_then(|name| addressed.get(name));
        solve(cx, function, labels.map_or(&[], Vec::as_slice))?;
    }
    Ok(())
}

fn label_of(op: OpRef<'_>) -> Name {
    op.string("label").unwrap_or_default().into()
}

/// The block that starts at a label. An entry block cannot be branched to, so it is split too.
fn block_at(rw: &mut Rewriter<'_>, label: OpId) -> BlockId {
    let point = rw.point_before(label);
    if rw.previous_op(label).is_none() && rw.previous_block(point.block).is_some() {
        return point.block;
    }
    let block = rw.split_block(point);
    rw.at(label);
    rw.at_end(point.block);
    rw.create("cir.br").successor(block).build();
    block
}

/// Starts a block at each of `wanted`, the last of `all` first, so that each op moves only once.
fn blocks_at(rw: &mut Rewriter<'_>, all: &[OpId], wanted: &[OpId]) -> Vec<BlockId> {
    let mut blocks: FxHashMap<OpId, Option<BlockId>> =
        wanted.iter().map(|&it| (it, None)).collect();
    for &label in all.iter().rev() {
        blocks.entry(label).and_modify(|block| *block = Some(block_at(rw, label)));
    }
    wanted.iter().filter_map(|label| blocks[label]).collect()
}

fn solve(cx: &mut PassContext<'_>, function: OpId, addressed: &[Name]) -> PassResult {
    let (mut all, mut gotos, mut computed) = (Vec::new(), Vec::new(), Vec::new());
    cx.body().walk(function, &mut |op| match op.name() {
        "cir.label" => all.push(op.id),
        "cir.goto" => gotos.push(op.id),
        "cir.indirect_goto" => computed.push(op.id),
        _ => {}
    });
    cx.charge(gotos.len() + all.len())?;
    let mut labels: FxHashMap<Name, OpId> =
        all.iter().map(|&it| (label_of(cx.rw.op(it)), it)).collect();
    let flat = "its label in the same region, as after cir-flatten-cfg";
    let mut wanted = Vec::new();
    for &goto in &gotos {
        let label = labels.get(&label_of(cx.rw.op(goto))).copied();
        let label =
            label.filter(|&it| cx.rw.op(it).parent_region() == cx.rw.op(goto).parent_region());
        cx.require(goto, label.is_some() && cx.rw.op(goto).may_split_block(), flat)?;
        wanted.extend(label);
    }
    for (goto, target) in gotos.into_iter().zip(blocks_at(&mut cx.rw, &all, &wanted)) {
        cx.rw.at(goto);
        cx.rw.create("cir.br").successor(target).replace(goto);
    }
    let reachable = Vec::from_iter(addressed.iter().filter_map(|name| labels.remove(name)));
    labels.into_values().for_each(|label| cx.rw.erase_op(label));
    let Some(&first) = computed.first() else { return Ok(()) };
    let region = cx.rw.op(function).region(0);
    for &op in computed.iter().chain(&reachable) {
        cx.require(op, cx.rw.op(op).parent_region() == Some(region), "flat control flow")?;
    }
    let rw = &mut cx.rw;
    let targets = blocks_at(rw, &all, &reachable);
    let (shared, ty) = (rw.append_block(region), rw.op(first).operand_type(0).clone());
    let address = rw.add_argument(shared, ty.clone());
    rw.at(first);
    rw.at_end(shared);
    let sizes = Attr::i32_array(&vec![0; targets.len()]);
    let jump = rw.create("cir.indirect_br").operand(address).attr("operand_segments", sizes);
    jump.successors(targets).build();
    for op in computed {
        rw.at(op);
        let mut address = rw.op(op).operand(0);
        if *rw.ty(address) != ty {
            address = dialects_cir::build::cast(rw, "bitcast", address, ty.clone());
        }
        rw.create("cir.br").operand(address).successor(shared).replace(op);
    }
    Ok(())
}
