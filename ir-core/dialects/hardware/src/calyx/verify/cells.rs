//! Library cells, instances and primitives.

use super::name;
use crate::calyx::ports::{has_prototype, list, prototype_ports, rank};
use crate::calyx::{Port, component_of, port_names, prototype};
use crate::hw::Parameter;
use ir::{Attr, Checked, Lookup, OpRef, Symbol, Symbols, Type, require};

/// Ports that are one bit wide in every cell that has them.
const SIGNALS: [&str; 7] = ["clk", "reset", "go", "done", "write_en", "content_en", "cond"];

pub(crate) fn cell(op: OpRef<'_>) -> Checked {
    if has_prototype(op) {
        return Ok(());
    }
    let (wanted, given) = (port_names(op.name(), rank(op)).count(), op.results().len());
    require!(op, wanted == given, "expected {wanted} results, but found {given}");
    for (index, (port, _)) in port_names(op.name(), rank(op)).enumerate() {
        let ty = op.result_type(index);
        let is_fitting = ty.is_int(1) || !SIGNALS.contains(&port.as_str());
        require!(op, is_fitting, "result #{index} must be 1-bit signless integer, but got '{ty}'");
    }
    if op.spec.has_tag("binary") {
        require!(
            op,
            op.result_type(0) == op.result_type(1),
            "failed to verify that all of {{left, right}} have same type"
        );
    }
    if op.spec.has_tag("unary")
        && let Some((from, to)) = op.result_type(0).bit_width().zip(op.result_type(1).bit_width())
    {
        require!(
            op,
            from < to || !op.is("calyx.std_pad"),
            "expected input bits ({from}) to be less than output bits ({to})"
        );
        require!(
            op,
            from > to || !op.is("calyx.std_slice"),
            "expected input bits ({from}) to be greater than output bits ({to})"
        );
    }
    Ok(())
}

pub(crate) fn memory(op: OpRef<'_>) -> Checked {
    let (sizes, bits) = (list(op.attrs(), "sizes"), list(op.attrs(), "addrSizes"));
    let (dimensions, addresses) = (sizes.len(), bits.len());
    require!(
        op,
        dimensions == addresses,
        "mismatched number of dimensions ({dimensions}) and address sizes ({addresses})"
    );
    let ports = port_names(op.name(), addresses).count();
    require!(
        op,
        op.results().len() == ports,
        "incorrect number of address ports, expected {addresses}"
    );
    for (dimension, (size, bits)) in sizes.iter().zip(bits).enumerate() {
        let (size, bits) = (size.as_i64().unwrap_or_default(), bits.as_i64().unwrap_or_default());
        require!(
            op,
            bits >= 63 || (bits >= 0 && size <= 1 << bits),
            "address size ({bits}) for dimension {dimension} can't address the entire range ({size})"
        );
    }
    cell(op)
}

pub(crate) fn constant(op: OpRef<'_>) -> Checked {
    cell(op)?;
    let width = op.attr("value").and_then(Attr::to_bits).map(|bits| bits.width());
    let Some(width) = width else {
        return Err(op.error("value must be an integer or float attribute"));
    };
    let ty = op.result_type(0);
    require!(op, ty.is_signless(), "integer return type must be signless");
    require!(
        op,
        ty.is_int(width),
        "value type bit width{width} must match return type: {}",
        ty.bit_width().unwrap_or_default()
    );
    Ok(())
}

/// The prototype of a cell, unless it is not understood.
fn resolved(
    op: OpRef<'_>,
    symbols: &Symbols<'_>,
    kind: &str,
    attr: &str,
) -> Checked<Option<Symbol>> {
    let wanted = op.attr(attr).and_then(Attr::as_flat_symbol).unwrap_or_default();
    let component = component_of(op);
    require!(
        op,
        component.map(name) != Some(wanted),
        "recursive instantiation of its parent component: '{wanted}'"
    );
    let is_suitable = |symbol: &Symbol| match kind {
        "component" => symbol.spec.has_tag("component"),
        _ => symbol.is("hw.module.extern"),
    };
    let symbol = match prototype(op, symbols) {
        Lookup::Unknown => return Ok(None),
        Lookup::Found(symbol) if is_suitable(&symbol) => symbol,
        _ => return Err(op.error(format!("referencing {kind}: '{wanted}', which does not exist."))),
    };
    let Some(module) = component.and_then(OpRef::parent) else { return Ok(Some(symbol)) };
    let namesake = symbols.lookup_in(module.id, &[name(op).into()]).found();
    require!(
        op,
        !namesake.is_some_and(|it| is_suitable(&it)),
        "instance symbol: '{}' is already a symbol for another {kind}.",
        name(op)
    );
    require!(
        op,
        module.string("calyx.entrypoint") != Some(wanted),
        "cannot reference the entry-point component: '{wanted}'."
    );
    Ok(Some(symbol))
}

fn results_mirror(op: OpRef<'_>, ports: &[Port]) -> Checked {
    let (wanted, given) = (ports.len(), op.results().len());
    require!(
        op,
        wanted == given,
        "has a wrong number of results; expected: {wanted} but got {given}"
    );
    for (port, ty) in ports.iter().zip(op.result_types()) {
        require!(
            op,
            port.ty == ty || port.ty.has_opaque(),
            "result type for \"{}\" must be '{}', but got '{ty}'",
            port.name,
            port.ty
        );
    }
    Ok(())
}

pub(crate) fn instance(op: OpRef<'_>, symbols: &Symbols<'_>) -> Checked {
    let symbol = resolved(op, symbols, "component", "componentName")?;
    symbol.as_ref().and_then(prototype_ports).map_or(Ok(()), |ports| results_mirror(op, &ports))
}

pub(crate) fn primitive(op: OpRef<'_>, symbols: &Symbols<'_>) -> Checked {
    let Some(symbol) = resolved(op, symbols, "primitive", "primitiveName")? else { return Ok(()) };
    let (wanted, given) = (Parameter::list(&symbol.attrs), Parameter::list(op.attrs()));
    require!(
        op,
        wanted.len() == given.len(),
        "has the wrong number of parameters; expected: {} but got {}",
        wanted.len(),
        given.len()
    );
    for (index, (wanted, given)) in wanted.iter().zip(&given).enumerate() {
        let name = wanted.name;
        require!(
            op,
            name == given.name,
            "parameter #{index} should have name \"{name}\" but has name \"{}\"",
            given.name
        );
        require!(
            op,
            wanted.ty == given.ty,
            "parameter \"{name}\" should have type '{}' but has type '{}'",
            wanted.ty,
            given.ty
        );
        require!(op, given.value.is_some(), "parameter \"{name}\" must have a value");
    }
    let sized = |ty: &Type| {
        let name = Parameter::behind(ty)?;
        let width = given.iter().find(|it| it.name == name)?.value?.as_i64()?;
        u32::try_from(width).ok().filter(|&it| it <= ir::types::MAX_INTEGER_WIDTH).map(Type::int)
    };
    let mut ports = crate::hw::ports(&symbol.attrs);
    ports.iter_mut().for_each(|port| port.ty = sized(&port.ty).unwrap_or(port.ty.clone()));
    results_mirror(op, &ports)
}
