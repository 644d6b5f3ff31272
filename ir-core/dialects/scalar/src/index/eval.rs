//! What each op computes, at the width of its operands. In a run, `index` has 64 bits.

use crate::arith::{Predicate, divide, shift};
use crate::lanes::{self, Kernel, int};
use ir::interpret::{Eval, Value};
use ir::spec::Hooks;
use ir::types::INDEX_WIDTH;
use ir::{ApInt, OpRef};

const KERNELS: &[(&str, Kernel)] = &[
    ("add", |_, _, x| int(x[0].int()?.add(x[1].int()?))),
    ("sub", |_, _, x| int(x[0].int()?.sub(x[1].int()?))),
    ("mul", |_, _, x| int(x[0].int()?.mul(x[1].int()?))),
    ("divs", |_, _, x| divide(x, ApInt::sdiv)),
    ("divu", |_, _, x| divide(x, ApInt::udiv)),
    ("ceildivs", |_, _, x| divide(x, ApInt::sdiv_ceil)),
    ("ceildivu", |_, _, x| divide(x, ApInt::udiv_ceil)),
    ("floordivs", |_, _, x| divide(x, ApInt::sdiv_floor)),
    ("rems", |_, _, x| divide(x, ApInt::srem)),
    ("remu", |_, _, x| divide(x, ApInt::urem)),
    ("maxs", |_, _, x| int(x[0].int()?.smax(x[1].int()?))),
    ("maxu", |_, _, x| int(x[0].int()?.umax(x[1].int()?))),
    ("mins", |_, _, x| int(x[0].int()?.smin(x[1].int()?))),
    ("minu", |_, _, x| int(x[0].int()?.umin(x[1].int()?))),
    ("shl", |_, _, x| shift(x, ApInt::shl)),
    ("shrs", |_, _, x| shift(x, ApInt::ashr)),
    ("shru", |_, _, x| shift(x, ApInt::lshr)),
    ("and", |_, _, x| int(x[0].int()?.and(x[1].int()?))),
    ("or", |_, _, x| int(x[0].int()?.or(x[1].int()?))),
    ("xor", |_, _, x| int(x[0].int()?.xor(x[1].int()?))),
    ("casts", |op, _, x| int(x[0].int()?.sext(result_width(op)))),
    ("castu", |op, _, x| int(x[0].int()?.zext(result_width(op)))),
    ("cmp", |op, _, x| Ok(Value::bool(Predicate::of(op).holds(x[0].int()?, x[1].int()?)))),
];

pub(super) fn bind(hooks: &mut Hooks) {
    lanes::bind(hooks, KERNELS);
    hooks.op("constant").interface(Eval(crate::arith::run_constant));
    hooks.op("bool.constant").interface(Eval(crate::arith::run_constant));
    hooks
        .op("sizeof")
        .interface(Eval(|machine, op| machine.define(op, [Value::index(INDEX_WIDTH.into())])));
}

fn result_width(op: OpRef<'_>) -> u32 {
    op.result_type(0).storage_width().unwrap_or(INDEX_WIDTH)
}
