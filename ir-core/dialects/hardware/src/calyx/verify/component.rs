//! The ports and sections of a component.

use super::{is_understood, name};
use crate::calyx::{assignments, component_ports, section};
use crate::children;
use ir::{Checked, OpRef, joined, require};

fn signature(op: OpRef<'_>) -> Checked {
    let types: Vec<_> = component_ports(op.attrs()).into_iter().map(|port| port.ty).collect();
    let arguments = op.body.types(op.region_arguments(0));
    require!(op, types == arguments, "must have one named port for each argument of its body");
    Ok(())
}

fn count(op: OpRef<'_>, name: &str) -> usize {
    children(op).filter(|child| child.is(name)).count()
}

fn has_continuous_assignment(op: OpRef<'_>) -> bool {
    section(op, "calyx.wires").is_some_and(|wires| assignments(wires).next().is_some())
}

pub(crate) fn sequential(op: OpRef<'_>) -> Checked {
    signature(op)?;
    let is_understood = is_understood(op);
    let has_sections = count(op, "calyx.wires") == 1 && count(op, "calyx.control") == 1;
    require!(
        op,
        has_sections || !is_understood,
        "requires exactly one of each: 'calyx.wires', 'calyx.control'."
    );
    let ports = component_ports(op.attrs());
    let is_missing = |tag: &&str| !ports.iter().any(|port| port.attrs.contains(tag));
    let missing: Vec<&str> =
        ["clk", "done", "go", "reset"].into_iter().filter(is_missing).collect();
    require!(
        op,
        missing.is_empty(),
        "is missing the following required port attribute identifiers: {}",
        joined(&missing)
    );
    let acts = |inner: OpRef<'_>| inner.is("calyx.enable") || inner.is("calyx.invoke");
    require!(
        op,
        !is_understood || has_continuous_assignment(op) || op.body.find_op(op.id, acts).is_some(),
        "The component currently does nothing. It needs to either have continuous assignments in the \
         Wires region or control constructs in the Control region. The Control region should contain \
         at least one of 'calyx.enable' , 'calyx.invoke' or 'fsm.machine'."
    );
    Ok(())
}

pub(crate) fn combinational(op: OpRef<'_>) -> Checked {
    signature(op)?;
    require!(op, count(op, "calyx.control") == 0, "must not have a `calyx.control` op.");
    if !is_understood(op) {
        return Ok(());
    }
    require!(op, count(op, "calyx.wires") == 1, "requires exactly one calyx.wires op.");
    require!(
        op,
        has_continuous_assignment(op),
        "The component currently does nothing. It needs to either have continuous assignments in the Wires region."
    );
    for cell in children(op).filter(|it| it.spec.has_tag("cell")) {
        let may_be_stateless =
            cell.spec.has_tag("combinational") || crate::calyx::ports::has_prototype(cell);
        require!(op, may_be_stateless, "contains non-combinational cell {}", name(cell));
    }
    let mut wires = section(op, "calyx.wires").into_iter().flat_map(children);
    match wires.find(|it| it.spec.has_tag("group")) {
        Some(group) if group.is("calyx.comb_group") => {
            Err(op.error(format!("contains comb group {}", name(group))))
        }
        Some(group) => Err(op.error(format!("contains group {}", name(group)))),
        None => Ok(()),
    }
}
