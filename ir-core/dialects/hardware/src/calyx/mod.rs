//! Calyx: hardware as cells, groups of wires between them, and a schedule for the groups.

mod patterns;
mod ports;
mod syntax;
mod verify;

pub use ports::{Port, cell_ports, component_attrs, component_ports, port_names, prototype};

use crate::{children, hw};
use ir::{Attr, Dialect, Hooks, OpRef, Symbols};
use verify::{cells, component, control, wires};

const SOURCES: &[&str] =
    &[include_str!("structure.decl"), include_str!("control.decl"), include_str!("cells.decl")];

pub(crate) static DIALECT: Dialect = Dialect::new("calyx", SOURCES, &[], bind);

fn bind(hooks: &mut Hooks) {
    syntax::bind(hooks);
    patterns::bind(hooks);
    hooks.op("Component").names(ports::name_arguments);
    hooks.op("component").verify(component::sequential);
    hooks.op("comb_component").verify(component::combinational);

    hooks.op("Cell").names(ports::name_results).verify(cells::cell);
    hooks.op("Memory").verify(cells::memory);
    hooks.op("constant").names(hw::name_constant).verify(cells::constant);
    hooks.op("instance").verify_symbols(cells::instance);
    hooks.op("primitive").verify_symbols(cells::primitive);

    hooks.op("wires").verify(wires::wires);
    hooks.op("Group").verify(wires::group);
    hooks.op("assign").verify(wires::assign).verify_symbols(wires::assign_to_instance);
    hooks.op("group_done").verify(wires::group_done);
    hooks.op("group_go").verify(wires::plain_source).names(|op, name| {
        let group = op.parent().and_then(OpRef::symbol_name).unwrap_or_default();
        name(op.result(0), &format!("{group}.go"));
    });
    hooks.op("cycle").verify(wires::cycle);

    hooks.op("control").verify(control::body);
    hooks.op("Statement").verify(control::statement).verify_symbols(control::named_group);
    hooks
        .op("invoke")
        .verify(control::invoke)
        .second_error(control::invoke_direction)
        .verify_symbols(control::invoked_cell);
}

/// The component that holds `op`.
pub fn component_of(op: OpRef<'_>) -> Option<OpRef<'_>> {
    op.ancestors().find(|it| it.spec.has_tag("component"))
}

/// The `calyx.wires` or `calyx.control` of a component.
pub fn section<'a>(component: OpRef<'a>, name: &str) -> Option<OpRef<'a>> {
    // Both stand after the cells, so the search starts at the end.
    let (body, block) = (component.body, component.entry_block(0)?);
    let ops = std::iter::successors(body.last_op(block), |&op| body.previous_op(op));
    ops.map(|op| body.op(op)).find(|op| op.is(name))
}

/// The name of the group that a statement enables or takes its condition from.
pub fn group_name(statement: OpRef<'_>) -> Option<&str> {
    statement.attr("groupName").and_then(Attr::as_flat_symbol)
}

/// The group behind [`group_name`].
pub fn named_group<'a>(statement: OpRef<'a>, symbols: &Symbols<'_>) -> Option<OpRef<'a>> {
    let wires = section(component_of(statement)?, "calyx.wires")?;
    Some(statement.body.op(symbols.child(wires.id, group_name(statement)?)?))
}

/// The assignments directly in a group or in the wires.
pub fn assignments<'a>(holder: OpRef<'a>) -> impl Iterator<Item = OpRef<'a>> {
    children(holder).filter(|op| op.is("calyx.assign") && op.operands().len() >= 2)
}
