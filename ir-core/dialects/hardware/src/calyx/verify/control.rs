//! Control statements, and the groups and cells that they name.

use super::wires::{is_drivable, is_logic, port_direction};
use super::{is_understood, name};
use crate::calyx::ports::{direction, list};
use crate::calyx::syntax::connections;
use crate::calyx::{self, Port, assignments, cell_ports, component_of, group_name, section};
use crate::{children, region_ops};
use ir::{Attr, Checked, Diagnostic, FxHashSet, OpRef, Symbols, Trait, ValueId, require};

/// A body that is no list holds one statement.
pub(crate) fn body(op: OpRef<'_>) -> Checked {
    for region in (0..op.regions().len()).filter(|_| !op.spec.has_tag("list")) {
        let ops: Vec<OpRef<'_>> =
            region_ops(op, region).filter(|it| !it.has(Trait::Unknown)).collect();
        require!(
            op,
            ops.len() < 2 || !ops.iter().any(|it| it.is("calyx.enable")),
            "EnableOp is not a composition operator. It should be nested in a control flow operation, such as \"calyx.seq\""
        );
        require!(
            op,
            ops.iter().filter(|it| it.spec.has_tag("statement")).count() < 2,
            "has an invalid control sequence. Multiple control flow operations must all be nested in a single calyx.seq or calyx.par"
        );
    }
    Ok(())
}

pub(crate) fn statement(op: OpRef<'_>) -> Checked {
    if let Some(parent) = op.parent().filter(|it| !it.has(Trait::Unknown)) {
        require!(
            op,
            parent.spec.has_tag("holds_control"),
            "has parent: {}, which is not allowed for a control-like operation.",
            parent.name()
        );
    }
    for inner in children(op) {
        require!(
            op,
            inner.spec.has_tag("statement") || inner.has(Trait::Unknown),
            "has operation: {}, which is not allowed in this control-like operation",
            inner.name()
        );
    }
    body(op)?;
    if op.regions().len() == 2 && op.entry_block(1).is_some() {
        require!(op, region_ops(op, 1).next().is_some(), "empty 'else' region.");
    }
    if op.is("calyx.par") || op.is("calyx.static_par") {
        let mut seen = FxHashSet::default();
        for group in children(op).filter(|it| it.is("calyx.enable")).filter_map(group_name) {
            require!(
                op,
                seen.insert(group),
                "cannot enable the same group: \"{group}\" more than once."
            );
        }
    }
    Ok(())
}

fn is_static(statement: OpRef<'_>, symbols: &Symbols<'_>) -> bool {
    let is = |op: OpRef<'_>| op.name().starts_with("calyx.static_") || op.has(Trait::Unknown);
    match statement.is("calyx.enable") {
        true => calyx::named_group(statement, symbols).is_none_or(is),
        false => is(statement),
    }
}

fn static_body(op: OpRef<'_>, symbols: &Symbols<'_>) -> Checked {
    let subjects: &[&str] = match op.name() {
        "calyx.static_seq" => &["StaticSeqOp"],
        "calyx.static_par" => &["StaticParOp"],
        "calyx.static_repeat" => &["static repeat"],
        "calyx.static_if" => &["static if's then branch", "static if's else branch"],
        _ => &[],
    };
    for (region, subject) in subjects.iter().enumerate() {
        require!(
            op,
            region_ops(op, region).all(|it| is_static(it, symbols)),
            "{subject} has non static control within it"
        );
    }
    Ok(())
}

pub(crate) fn named_group(op: OpRef<'_>, symbols: &Symbols<'_>) -> Checked {
    static_body(op, symbols)?;
    let Some(wanted) = group_name(op) else { return Ok(()) };
    let Some(wires) = component_of(op).and_then(|it| section(it, "calyx.wires")) else {
        return Ok(());
    };
    let Some(group) = calyx::named_group(op, symbols) else {
        if children(wires).any(|it| it.is_unparsed()) {
            return Ok(());
        }
        let error = op.error(format!("with group '{wanted}', which does not exist."));
        return Err(match ir::diagnostic::nearest(wanted, children(wires).map(name)) {
            Some(near) => error.help(format!("did you mean @{near}?")),
            None => error,
        });
    };
    let is_combinational = group.is("calyx.comb_group");
    if op.is("calyx.enable") {
        require!(op, !is_combinational, "with group '{wanted}', which is a combinational group.");
    } else if is_understood(group) {
        require!(
            op,
            is_combinational,
            "with group '{wanted}', which is not a combinational group."
        );
        let (body, condition) = (op.body, op.operand(0));
        let ports = body.defining_op(condition).map_or(op.operands(), OpRef::results);
        require!(
            op,
            assignments(group).any(|it| ports.contains(&it.operand(0))),
            "with conditional op: '%{}' expected to be driven from group: '{wanted}' but no driver was found.",
            body.value_name(condition).unwrap_or("")
        );
    }
    Ok(())
}

fn callee(op: OpRef<'_>) -> &str {
    op.attr("callee").and_then(Attr::as_flat_symbol).unwrap_or_default()
}

/// Each connection's two sides, with the names that they were written with.
fn named_connections(op: OpRef<'_>) -> impl Iterator<Item = [(ValueId, &str); 2]> {
    let (ports, inputs) = connections(op);
    let written = move |names: &str, index: usize| {
        list(op.attrs(), names).get(index).and_then(Attr::as_str).unwrap_or_default()
    };
    ports.iter().zip(inputs).enumerate().map(move |(index, (&port, &input))| {
        [(port, written("portNames", index)), (input, written("inputNames", index))]
    })
}

fn invoke_ports(op: OpRef<'_>, symbols: Option<&Symbols<'_>>) -> Checked {
    let (body, callee) = (op.body, callee(op));
    let is_driven = |value: ValueId| direction(body, value, symbols).map(|found| found.1);
    for [(port, port_name), (input, input_name)] in named_connections(op) {
        require!(
            op,
            is_drivable(body, port) && is_driven(port) != Some(false),
            "'@{callee}' has input '{port_name}', which is a source port. The inputs are required to be destination ports."
        );
        require!(
            op,
            is_driven(input) != Some(true),
            "'@{callee}' has output '{input_name}', which is a destination port. The inputs are required to be source ports."
        );
        require!(
            op,
            !is_logic(body, input),
            "'@{callee}' has '{input_name}', which is not a port or constant. Complex logic should be conducted in the guard."
        );
    }
    Ok(())
}

pub(crate) fn invoke(op: OpRef<'_>) -> Checked {
    statement(op)?;
    let (ports, inputs) = connections(op);
    require!(
        op,
        op.body.types(ports) == op.body.types(inputs),
        "must connect each port to one value of its type"
    );
    invoke_ports(op, None)
}

/// CIRCT reports a port of the wrong direction twice: as an invoke's, and as any assignment's.
pub(crate) fn invoke_direction(op: OpRef<'_>) -> Option<Box<Diagnostic>> {
    named_connections(op).find_map(|[(port, _), (input, _)]| {
        port_direction(op, port, true, None).and(port_direction(op, input, false, None)).err()
    })
}

pub(crate) fn invoked_cell(op: OpRef<'_>, symbols: &Symbols<'_>) -> Checked {
    let (body, callee) = (op.body, callee(op));
    let Some(component) = component_of(op) else { return Ok(()) };
    let Some(cell) = symbols.child(component.id, callee).map(|cell| body.op(cell)) else {
        require!(
            op,
            children(component).any(OpRef::is_unparsed),
            "with instance '@{callee}', which does not exist."
        );
        return Ok(());
    };
    require!(
        op,
        !op.operands().is_empty() || !list(op.attrs(), "refCellsMap").is_empty(),
        "'@{callee}' has zero input and output port connections and has no passing-by-reference cells; expected at least one."
    );
    let Some(ports) = cell_ports(cell, symbols) else { return Ok(()) };
    let is_library = !crate::calyx::ports::has_prototype(cell);
    let signal = |role: &str, library_names: &[&str]| {
        let plays = |port: &Port| match is_library {
            true => library_names.contains(&port.name.as_str()),
            false => port.attrs.contains(role) || port.attrs.contains(&format!("calyx.{role}")),
        };
        ports.iter().position(plays).map(|index| cell.result(index))
    };
    let (go, done) = (signal("go", &["go", "content_en", "write_en"]), signal("done", &["done"]));
    require!(
        op,
        go.is_some() && done.is_some(),
        "'@{callee}' is a combinational component and cannot be invoked, which must have single go port and single done port."
    );
    invoke_ports(op, Some(symbols))?;
    let is_own = |value: ValueId| body.defining_op(value).is_some_and(|it| it.id == cell.id);
    for [(port, port_name), (input, input_name)] in named_connections(op) {
        require!(
            op,
            Some(port) != go,
            "the go or write_en port of '@{callee}' cannot appear here."
        );
        require!(op, Some(input) != done, "the done port of '@{callee}' cannot appear here.");
        require!(
            op,
            is_own(port) || is_own(input),
            "the connection {port_name} = {input_name} is not defined as an input port of '@{callee}'."
        );
    }
    Ok(())
}
