//! Reads and builds control flow.

use ir::{Attr, BlockId, OpId, OpRef, OpState, RegionId, Rewriter, ValueId};

/// A block, and the values for its arguments.
pub type Target = (BlockId, Vec<ValueId>);

/// The region of a loop that is called `cond`, `body` or `step`.
pub fn loop_region(op: OpRef<'_>, name: &str) -> Option<RegionId> {
    op.regions().get(op.spec.regions.iter().position(|slot| slot.name == name)?).copied()
}

/// The loop or switch that a `break`, `continue` or `case` belongs to.
pub fn owner(op: OpRef<'_>) -> Option<OpRef<'_>> {
    let owns = |outer: &OpRef<'_>| match op.name() {
        "cir.break" => outer.spec.has_tag("breakable"),
        "cir.continue" => outer.spec.has_tag("loop"),
        _ => outer.is("cir.switch"),
    };
    op.ancestors().find(owns)
}

pub fn case_values(op: OpRef<'_>) -> &[Attr] {
    op.attr("value").or(op.attr("case_values")).and_then(Attr::as_array).unwrap_or_default()
}

/// Adds successors whose operands form one list of lists, with its sizes in the attribute `sizes`.
pub(crate) fn add_targets(state: &mut OpState, targets: Vec<Target>, sizes: &str) {
    let counts = Vec::from_iter(targets.iter().map(|(_, values)| values.len() as i32));
    state.attrs.set(sizes, Attr::i32_array(&counts));
    for (block, values) in targets {
        state.successors.push(block);
        state.operands.extend(values);
    }
}

/// Adds all that follows the condition of a `cir.switch.flat`.
pub(crate) fn add_cases(state: &mut OpState, default: Target, cases: Vec<(Attr, Target)>) {
    let (values, targets) = cases.into_iter().unzip();
    state.successors.push(default.0);
    state.operands.extend_from_slice(&default.1);
    add_targets(state, targets, "case_operand_segments");
    state.set_segments(&[1, default.1.len(), state.operands.len() - 1 - default.1.len()]);
    state.attrs.set("case_values", Attr::array(values));
}

pub(crate) fn new_state(name: &str, origin: &ir::Origin) -> OpState {
    OpState::new(crate::DIALECT.op(name).expect("the op is declared"), origin.clone())
}

pub fn flat_switch(
    rw: &mut Rewriter<'_>,
    condition: ValueId,
    default: BlockId,
    cases: Vec<(Attr, BlockId)>,
) -> OpId {
    let mut state = new_state("switch.flat", &rw.origin);
    state.operands.push(condition);
    let cases = cases.into_iter().map(|(value, block)| (value, (block, Vec::new())));
    add_cases(&mut state, (default, Vec::new()), cases.collect());
    rw.insert(state)
}

/// Joins a `cir.br`'s block with its target, if nothing else leads there. This is a pattern and
/// never a fold, since a fold would fire in every pass.
pub fn merge_branch(rw: &mut Rewriter<'_>, op: OpId) -> bool {
    rw.join_target(op, |jump| {
        let is_addressed =
            |first| matches!(jump.body.op(first).name(), "cir.label" | "cir.indirect_br");
        jump.is("cir.br") && !jump.body.first_op(jump.successors()[0]).is_some_and(is_addressed)
    })
}
