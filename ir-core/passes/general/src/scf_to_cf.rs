//! `convert-scf-to-cf`

use dialects_scalar::arith::{Predicate, cmpi};
use dialects_scalar::cf::{branch, conditional_branch, switch};
use dialects_scalar::scf::{self, block_of, terminator_of};
use ir::num::ApInt;
use ir::pass::{Failure, PassContext, PassInfo, PassOption, PassResult};
use ir::rewrite::Values;

use ir::{Attr, Attrs, BlockId, Body, OpId, OpRef, RegionId, Rewriter, Type, ValueId};

pub(crate) fn info() -> PassInfo {
    PassInfo::new("convert-scf-to-cf", "Lowers loops and conditionals to blocks and branches", run)
        .option(PassOption::flag(
            "allow-pattern-rollback",
            true,
            "Accepted as in mlir-opt; has no effect",
        ))
}

fn run(cx: &mut PassContext<'_>) -> PassResult {
    // Later ops go first, so that splitting a block moves each op only once.
    let is_structured = |body: &Body, op: &OpId| !body.op(*op).regions().is_empty();
    let mut pending = vec![cx.root];
    while let Some(op) = pending.pop() {
        cx.charge(1)?;
        let view = cx.rw.op(op);
        let lower: fn(&mut Rewriter<'_>, OpId) = match view.name() {
            "scf.for" => lower_for,
            "scf.if" => lower_if,
            "scf.while" => lower_while,
            "scf.index_switch" => lower_index_switch,
            "scf.execute_region" => scf::flatten_execute_region,
            "scf.parallel" | "scf.forall" => {
                let has_outputs = view.is("scf.forall") && !view.results().is_empty();
                cx.require(
                    op,
                    !has_outputs,
                    "the loop has no shared outputs, as after bufferization",
                )?;
                pending.push(sequentialize(&mut cx.rw, op));
                continue;
            }
            _ => {
                pending.extend(cx.rw.children(op).filter(|child| is_structured(&cx.rw, child)));
                continue;
            }
        };
        if let Some(parent) = view.parent().filter(|_| !view.may_split_block()) {
            let condition = format!("the enclosing '{}' may hold several blocks", parent.name());
            return Err(Failure::precondition(view, condition));
        }
        pending.extend(cx.rw.children(op).filter(|child| is_structured(&cx.rw, child)));
        cx.rw.at(op);
        lower(&mut cx.rw, op);
    }
    Ok(())
}

/// The block of an op, cut just before it.
struct Cut {
    region: RegionId,
    before: BlockId,
    after: BlockId,
}

impl Cut {
    fn at(rw: &mut Rewriter<'_>, op: OpId) -> Cut {
        let (point, region) =
            (rw.point_before(op), rw.op(op).parent_region().expect("the op is in a region"));
        Cut { region, before: point.block, after: rw.split_block(point) }
    }

    /// Moves the block of one region of `op` to just before `next`, and has its yield jump there.
    fn add_branch(&self, rw: &mut Rewriter<'_>, op: OpId, region: usize, next: BlockId) -> BlockId {
        let (block, end) = (block_of(rw.op(op), region), terminator_of(rw.op(op), region));
        rw.at_end(block);
        branch(rw, next, &rw.operands_of(end));
        rw.erase_op(end);
        rw.insert_block(block, self.region, Some(next));
        block
    }
}

/// Whether `variable` is below the upper bound of an `scf.for`.
pub(crate) fn in_range(rw: &mut Rewriter<'_>, for_op: OpId, variable: ValueId) -> ValueId {
    let less =
        if rw.op(for_op).attr("unsignedCmp").is_some() { Predicate::Ult } else { Predicate::Slt };
    cmpi(rw, less, variable, rw.op(for_op).operand(1))
}

/// LLVM looks for a loop's annotations on its back edge.
fn annotate_back_edge(rw: &mut Rewriter<'_>, loop_op: OpId, edge: OpId) {
    let is_llvm = |attr: &Attr| attr.instance().is_some_and(|it| it.name().starts_with("llvm."));
    let annotations = rw.op(loop_op).attrs().iter().filter(|(_, attr)| is_llvm(attr));
    let annotations: Attrs = annotations.map(|(name, attr)| (name.clone(), attr.clone())).collect();
    if !annotations.is_empty() {
        rw.attrs_mut(edge).extend(annotations);
    }
}

fn lower_for(rw: &mut Rewriter<'_>, op: OpId) {
    let cut = Cut::at(rw, op);
    let (head, end, mut operands) =
        (block_of(rw.op(op), 0), terminator_of(rw.op(op), 0), rw.operands_of(op));
    rw.insert_block(head, cut.region, Some(cut.after));
    let (body, arguments) =
        (rw.split_block(rw.point_at_start(head)), Values::from_slice(rw.arguments(head)));
    rw.at_end(body);
    let (mut carried, ty) = (rw.operands_of(end), rw.ty(arguments[0]).clone());
    carried.insert(
        0,
        rw.create("arith.addi").operands([arguments[0], operands[2]]).result(ty).value(),
    );
    let back_edge = branch(rw, head, &carried);
    annotate_back_edge(rw, op, back_edge);
    rw.erase_op(end);
    rw.at_end(cut.before);
    operands.drain(1..3);
    branch(rw, head, &operands);
    rw.at_end(head);
    let goes_on = in_range(rw, op, arguments[0]);
    conditional_branch(rw, goes_on, (body, &[]), (cut.after, &[]));
    rw.replace_op(op, &arguments[1..]);
}

fn lower_if(rw: &mut Rewriter<'_>, op: OpId) {
    const MOST_NEGATIONS: usize = 64;
    (0..MOST_NEGATIONS).all(|_| scf::swap_negated_branches(rw, op));
    let (cut, types) = (Cut::at(rw, op), rw.op(op).result_types());
    let mut join = cut.after;
    if !types.is_empty() {
        join = rw.create_block(cut.region, Some(cut.after), &types);
        branch(rw, cut.after, &[]);
    }
    let chosen = cut.add_branch(rw, op, 0, join);
    let other = rw.op(op).entry_block(1).map_or(join, |_| cut.add_branch(rw, op, 1, join));
    rw.at_end(cut.before);
    conditional_branch(rw, rw.op(op).operand(0), (chosen, &[]), (other, &[]));
    rw.replace_op(op, &Values::from_slice(rw.arguments(join)));
}

fn lower_while(rw: &mut Rewriter<'_>, op: OpId) {
    let cut = Cut::at(rw, op);
    let view = rw.op(op);
    let (head, test, body, end) =
        (block_of(view, 0), terminator_of(view, 0), block_of(view, 1), terminator_of(view, 1));
    let only_forwards =
        rw.first_op(body) == Some(end) && rw.op(end).operands() == rw.arguments(body);
    rw.insert_block(head, cut.region, Some(cut.after));
    rw.at_end(cut.before);
    branch(rw, head, &rw.operands_of(op));
    let passed = rw.operands_of(test);
    rw.at(test);
    let next = if only_forwards { head } else { body };
    let mut back_edge = conditional_branch(rw, passed[0], (next, &passed[1..]), (cut.after, &[]));
    rw.erase_op(test);
    if !only_forwards {
        rw.insert_block(body, cut.region, Some(cut.after));
        rw.at(end);
        back_edge = branch(rw, head, &rw.operands_of(end));
        rw.erase_op(end);
    }
    annotate_back_edge(rw, op, back_edge);
    rw.replace_op(op, &passed[1..]);
}

/// 32 bits only where no selector or case is wider, since that one would pass for another.
fn flag_width(op: OpRef<'_>) -> u32 {
    let (body, selector) = (op.body, op.operand(0));
    let fits = |number: i64| i32::try_from(number).is_ok();
    let widened = body.defined_by(selector, "arith.index_cast");
    let is_narrow = body.constant_int(selector).is_some_and(fits)
        || widened.and_then(|cast| cast.operand_type(0).bit_width()).is_some_and(|bits| bits <= 32);
    if is_narrow && op.ints("cases").iter().copied().all(fits) { 32 } else { 64 }
}

fn lower_index_switch(rw: &mut Rewriter<'_>, op: OpId) {
    let width = flag_width(rw.op(op));
    let (cut, values) = (Cut::at(rw, op), rw.op(op).ints("cases").to_vec());
    let results: Values =
        rw.op(op).result_types().into_iter().map(|ty| rw.add_argument(cut.after, ty)).collect();
    let case = |(&value, region)| {
        (ApInt::from_i64(width, value), cut.add_branch(rw, op, region, cut.after), Values::new())
    };
    let cases = Vec::from_iter(values.iter().zip(1..).map(case));
    let default = cut.add_branch(rw, op, 0, cut.after);
    rw.at_end(cut.before);
    let selector = rw.op(op).operand(0);
    let flag = rw.create("arith.index_cast").operand(selector).result(Type::int(width)).value();
    switch(rw, flag, (default, &[]), &cases);
    rw.replace_op(op, &results);
}

/// Replaces an `scf.parallel` or `scf.forall` by a nest of `scf.for`, and gives the outermost op.
fn sequentialize(rw: &mut Rewriter<'_>, op: OpId) -> OpId {
    rw.at(op);
    let view = rw.op(op);
    let (dimensions, source, end) =
        (scf::dimensions(view), block_of(view, 0), terminator_of(view, 0));
    let mut carried = Values::from_slice(view.group("initVals"));
    let bounds = [0, 1, 2]
        .map(|part| Values::from_iter(dimensions.iter().map(|it| it[part].materialize(rw))));
    let (mut variables, mut outermost) = (Values::new(), None);
    for dimension in 0..dimensions.len() {
        let loop_op = scf::for_loop(rw, bounds.each_ref().map(|part| part[dimension]), &carried);
        if *outermost.get_or_insert(loop_op) != loop_op {
            scf::yield_op(rw, &rw.results_of(loop_op));
        }
        let block = block_of(rw.op(loop_op), 0);
        variables.push(rw.arguments(block)[0]);
        carried = rw.arguments(block)[1..].into();
        rw.at_end(block);
    }
    let outermost = outermost.unwrap_or_else(|| {
        let once = rw.create("scf.execute_region").block_region(&[]).build();
        rw.at_end(block_of(rw.op(once), 0));
        once
    });
    let point = rw.point().expect("the point is in the innermost loop");
    rw.inline_block(source, point, &variables);
    let totals = scf::inline_reductions(rw, end, &carried);
    scf::yield_op(rw, &totals);
    rw.replace_with_op(op, outermost);
    outermost
}
