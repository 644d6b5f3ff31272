//! Repairs `affine.apply` ops after their operands have changed.

use dialects_scalar::affine::{Applied, Role, role};
use ir::pass::{PassContext, PassResult};

/// `affine.apply` takes any index as a symbol except a valid dimension. Forwarding or hoisting a
/// value can make one of those out of an operand, which then has to change its place.
pub(crate) fn legalize_applies(cx: &mut PassContext<'_>) -> PassResult {
    for op in cx.rw.pre_order(cx.root) {
        let rw = &mut cx.rw;
        let Some(old) = rw.op(op).is("affine.apply").then(|| Applied::of(rw.op(op))) else {
            continue;
        };
        if old.operands[old.map.dims as usize..]
            .iter()
            .all(|&symbol| role(rw, symbol) != Role::Dimension)
        {
            continue;
        }
        let new = old.canonical(rw);
        rw.at(op);
        let value = match new.is_well_formed() {
            true => new.build(rw, "affine.apply"),
            false => crate::lower::expand(rw, op, &old)?[0],
        };
        rw.replace_op(op, &[value]);
    }
    Ok(())
}
