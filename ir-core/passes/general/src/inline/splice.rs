//! Puts the body of a function in the place of a call.

use dialects_scalar::cf::branch;
use ir::attr::Location;
use ir::rewrite::Values;
use ir::{Attr, Mapping, OpId, Rewriter};

/// With `takes_body`, the callee is left without one. Gives the ops that came in, at any depth.
pub(super) fn inline(
    rw: &mut Rewriter<'_>,
    call: OpId,
    callee: OpId,
    takes_body: bool,
) -> Vec<OpId> {
    let source = rw.op(callee).region(0);
    let body = if takes_body {
        rw.take_region(source)
    } else {
        rw.clone_region(source, &mut Mapping::default())
    };
    let blocks = Vec::from_iter(rw.blocks(body));
    let mut ops = Vec::new();
    for op in blocks.iter().flat_map(|&block| rw.ops(block)) {
        rw.walk(op, &mut |op| ops.push(op.id));
    }
    if let Some(caller) = rw.op(call).origin().location.clone() {
        for &op in &ops {
            let called_from =
                |callee| Attr::location(Location::CallSite { callee, caller: caller.clone() });
            let location = &mut rw.origin_mut(op).location;
            *location = location.take().map(called_from);
        }
    }
    let ends = blocks.iter().filter_map(|&block| rw.terminator(block));
    let returns = Vec::from_iter(ends.filter(|end| end.is("func.return")).map(|end| end.id));
    let (arguments, point) = (rw.operands_of(call), rw.point_before(call));
    if blocks.len() == 1 && returns.len() == 1 {
        rw.replace_with_block(call, blocks[0], &arguments);
    } else {
        let region = rw.op(call).parent_region().expect("the call is in a region");
        let rest = rw.split_block(point);
        for end in returns {
            rw.at(end);
            branch(rw, rest, &rw.operands_of(end));
            rw.erase_op(end);
        }
        rw.inline_region(body, region, Some(rest));
        rw.merge_blocks(blocks[0], point.block, &arguments);
        let results: Values =
            rw.op(call).result_types().into_iter().map(|ty| rw.add_argument(rest, ty)).collect();
        rw.replace_op(call, &results);
    }
    rw.erase_region(body);
    ops.retain(|&op| rw.is_live(op));
    ops
}
