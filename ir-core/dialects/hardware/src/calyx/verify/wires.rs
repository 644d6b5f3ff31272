//! Groups and assignments.

use super::{is_understood, name};
use crate::calyx::ports::{direction, library_port, rank};
use crate::calyx::{assignments, group_name, port_names, section};
use crate::{children, generic_line};
use ir::{Body, Checked, FxHashSet, OpRef, Symbols, Trait, ValueId, require};

pub(crate) fn wires(op: OpRef<'_>) -> Checked {
    let control = op.parent().and_then(|component| section(component, "calyx.control"));
    if let Some(control) = control.filter(|&control| is_understood(control)) {
        let mut used = FxHashSet::default();
        op.body.walk(control.id, &mut |statement| {
            used.extend(group_name(statement));
            let compiled = crate::calyx::ports::list(statement.attrs(), "compiledGroups");
            used.extend(compiled.iter().filter_map(|group| group.as_flat_symbol()));
        });
        for group in children(op).filter(|it| it.spec.has_tag("group")) {
            let name = name(group);
            require!(
                group,
                used.contains(name),
                "with name: \"{name}\" is unused in the control execution schedule"
            );
        }
    }
    for continuous in assignments(op).filter(|it| it.operands().len() == 2) {
        for other in op.body.uses(continuous.operand(0)).filter(|it| it.index == 0) {
            let other = op.body.op(other.op);
            require!(
                other,
                other.id == continuous.id || !other.is("calyx.assign"),
                "destination is already continuously driven. Other assignment is {}",
                generic_line(continuous)
            );
        }
    }
    Ok(())
}

pub(crate) fn group(op: OpRef<'_>) -> Checked {
    if op.is("calyx.comb_group") {
        assignments(op).try_for_each(|assignment| keeps_no_state(op, assignment.operand(0)))?;
    }
    if !is_understood(op) {
        return Ok(());
    }
    let driven: FxHashSet<ValueId> = assignments(op).map(|it| it.operand(0)).collect();
    let drives = |cell: OpRef<'_>, wanted: fn(&str) -> bool| {
        let mut ports = port_names(cell.name(), rank(cell)).zip(cell.results());
        ports.all(|((name, _), port)| !wanted(&name) || driven.contains(port))
    };
    for assignment in assignments(op) {
        if let Some((cell, port, true)) = library_port(op.body, assignment.operand(0)) {
            let is_complete = match (cell.name(), port.as_str()) {
                ("calyx.register", "in") => drives(cell, |it| it == "write_en"),
                ("calyx.memory", "write_data") => {
                    drives(cell, |it| it == "write_en" || it.starts_with("addr"))
                }
                _ => !cell.spec.has_tag("binary") || drives(cell, |it| it != "out"),
            };
            require!(
                op,
                is_complete,
                "with cell: {} \"{}\" is performing a write and failed to drive all necessary ports.",
                cell.name(),
                name(cell)
            );
        }
        if let Some((cell, port, _)) = library_port(op.body, assignment.operand(1)) {
            require!(
                op,
                !cell.is("calyx.memory")
                    || port != "read_data"
                    || drives(cell, |it| it.starts_with("addr")),
                "with cell: calyx.memory \"{}\" is having a read performed upon it, and failed to drive all necessary ports.",
                name(cell)
            );
        }
    }
    Ok(())
}

fn keeps_no_state(group: OpRef<'_>, destination: ValueId) -> Checked {
    let Some((cell, port, true)) = library_port(group.body, destination) else { return Ok(()) };
    let kind = match cell.name() {
        "calyx.register" => "register",
        _ if cell.spec.has_tag("memory") && port.starts_with("write") => "memory",
        "calyx.memory" => return Ok(()),
        _ if cell.spec.has_tag("combinational") => return Ok(()),
        _ => {
            let message =
                format!("with port: %{}.{port}. This operation is not combinational.", name(cell));
            return Err(group.error(message));
        }
    };
    let name = name(cell);
    Err(group.error(format!(
        "with {kind}: \"{name}\" is conducting a memory store. This is not combinational."
    )))
}

/// Whether a value is computed by `comb` ops.
pub(super) fn is_logic(body: &Body, value: ValueId) -> bool {
    body.defining_op(value).is_some_and(|op| op.dialect_name() == "comb")
}

pub(super) fn is_drivable(body: &Body, value: ValueId) -> bool {
    body.defining_op(value).is_none_or(|op| op.spec.has_tag("cell") || op.has(Trait::Unknown))
}

pub(crate) fn plain_source(op: OpRef<'_>) -> Checked {
    require!(
        op,
        !is_logic(op.body, op.value("src")),
        "has source that is not a port or constant. Complex logic should be conducted in the guard."
    );
    Ok(())
}

pub(super) fn port_direction(
    op: OpRef<'_>,
    port: ValueId,
    is_destination: bool,
    symbols: Option<&Symbols<'_>>,
) -> Checked {
    let Some((owner, is_driven)) = direction(op.body, port, symbols) else { return Ok(()) };
    let role = if is_destination { "destination" } else { "source" };
    require!(
        op,
        is_driven == is_destination,
        "has a {owner} port as the {role} with the incorrect direction."
    );
    Ok(())
}

pub(crate) fn assign(op: OpRef<'_>) -> Checked {
    require!(
        op,
        is_drivable(op.body, op.operand(0)),
        "has an invalid destination port. It must be drive-able."
    );
    port_direction(op, op.operand(0), true, None)?;
    plain_source(op)?;
    port_direction(op, op.operand(1), false, None)
}

pub(crate) fn assign_to_instance(op: OpRef<'_>, symbols: &Symbols<'_>) -> Checked {
    port_direction(op, op.operand(0), true, Some(symbols))?;
    port_direction(op, op.operand(1), false, Some(symbols))
}

pub(crate) fn group_done(op: OpRef<'_>) -> Checked {
    let is_constant = |&value: &ValueId| op.body.defined_by(value, "hw.constant").is_some();
    let guard = if op.operands().len() > 1 { " and constant guard" } else { "" };
    require!(
        op,
        !op.operands().iter().all(is_constant),
        "with constant source{guard}. This should be a combinational group."
    );
    plain_source(op)
}

pub(crate) fn cycle(op: OpRef<'_>) -> Checked {
    let Some(latency) = op.parent().and_then(|group| group.int("latency")) else { return Ok(()) };
    let start = op.int("start").unwrap_or_default();
    require!(op, (0..latency).contains(&start), "start cycle must be less than the group latency");
    if let Some(end) = op.int("end") {
        require!(op, start < end, "start cycle must be less than end cycle");
        require!(op, end < latency, "end cycle must be less than the group latency");
    }
    Ok(())
}
