//! If-conversion: both sides of a branch run, and only what must not run is left under a condition.

use crate::operators::{Kind, kind};
use dialects_hardware::region_ops;
use dialects_scalar::{arith, scf};
use ir::{Attr, InsertPoint, OpId, Rewriter, Type, ValueId};

fn ops(rw: &Rewriter<'_>, op: OpId, region: usize) -> Vec<OpId> {
    region_ops(rw.op(op), region).map(|inner| inner.id).collect()
}

/// Leaves in the loop no `scf.if` but those around a single access or division.
pub(super) fn flatten(rw: &mut Rewriter<'_>, counted: OpId) {
    for op in ops(rw, counted, 0) {
        if rw.op(op).is("scf.if") {
            dissolve(rw, op, None);
        }
    }
}

fn logic(rw: &mut Rewriter<'_>, name: &str, lhs: ValueId, rhs: ValueId) -> ValueId {
    rw.create(name).operands([lhs, rhs]).result(Type::i1()).value()
}

/// `reached` says whether control gets to the branch.
fn dissolve(rw: &mut Rewriter<'_>, branch: OpId, reached: Option<ValueId>) {
    let (condition, mut yields) = (rw.op(branch).operand(0), Vec::new());
    for region in 0..2 {
        let inner = ops(rw, branch, region);
        let Some((&end, inner)) = inner.split_last() else { continue };
        let mut taken = condition;
        rw.at(branch);
        if region == 1 && !inner.is_empty() {
            let always = arith::constant_bool(rw, true);
            taken = logic(rw, "arith.xori", condition, always);
        }
        if let Some(reached) = reached.filter(|_| !inner.is_empty()) {
            taken = logic(rw, "arith.andi", reached, taken);
        }
        for &op in inner {
            rw.move_before(op, branch);
            match kind(rw.op(op)) {
                None => dissolve(rw, op, Some(taken)),
                Some(Kind::Load | Kind::Store | Kind::Divide) => guard(rw, op, taken),
                Some(Kind::Combinational | Kind::Multiply) => {}
            }
        }
        yields.push(rw.operands_of(end));
    }
    rw.at(branch);
    let mut results = Vec::new();
    for (at, ty) in rw.op(branch).result_types().iter().enumerate() {
        let operands = [condition, yields[0][at], yields[1][at]];
        results.push(rw.create("arith.select").operands(operands).result(ty).value());
    }
    rw.replace_op(branch, &results);
}

fn guard(rw: &mut Rewriter<'_>, op: OpId, condition: ValueId) {
    rw.at(op);
    let (types, results) = (rw.op(op).result_types(), rw.results_of(op));
    let zeros: Vec<ValueId> =
        types.iter().filter_map(Attr::zero).map(|zero| arith::constant(rw, zero)).collect();
    let branch = scf::if_op(rw, condition, &types, !types.is_empty());
    for (old, new) in results.iter().zip(rw.results_of(branch)) {
        rw.replace_all_uses(*old, new);
    }
    let then = scf::block_of(rw.op(branch), 0);
    rw.at_end(then);
    rw.insert_op(op, InsertPoint::end(then));
    scf::yield_op(rw, &results);
    if let Some(otherwise) = rw.op(branch).entry_block(1) {
        rw.at_end(otherwise);
        scf::yield_op(rw, &zeros);
    }
}
