//! The ports of components and cells.

use super::component_of;
use crate::hw;
use ir::{ApInt, Attr, Attrs, Body, Def, Lookup, Name, OpRef, Symbol, Symbols, Type, ValueId};

#[derive(Clone)]
pub struct Port {
    pub name: Name,
    pub ty: Type,
    /// Seen from inside the component or cell.
    pub is_input: bool,
    pub attrs: Attrs,
}

/// The inputs and outputs of a library cell, without a memory's addresses.
fn library_ports(op_name: &str) -> (&'static str, &'static str) {
    const PIPE: &str = "clk reset go left right";
    const ROUNDED: &str = "out exceptionalFlags done";
    match op_name.trim_start_matches("calyx.") {
        "register" => ("in write_en clk reset", "out done"),
        "memory" => ("write_data write_en clk", "read_data done"),
        "seq_mem" => ("clk reset content_en write_en write_data", "read_data done"),
        "constant" | "undefined" => ("", "out"),
        "std_mux" => ("cond tru fal", "out"),
        "std_pad" | "std_slice" | "std_signext" | "std_not" | "std_wire" => ("in", "out"),
        "std_mult_pipe" => (PIPE, "out done"),
        "std_divu_pipe" | "std_divs_pipe" => (PIPE, "out_quotient done"),
        "std_remu_pipe" | "std_rems_pipe" => (PIPE, "out_remainder done"),
        "ieee754.add" => ("clk reset go control subOp left right roundingMode", ROUNDED),
        "ieee754.mul" => ("clk reset go control left right roundingMode", ROUNDED),
        "ieee754.divSqrt" => ("clk reset go control sqrtOp left right roundingMode", ROUNDED),
        "ieee754.compare" => {
            ("clk reset go left right signaling", "lt eq gt unordered exceptionalFlags done")
        }
        "ieee754.fpToInt" => ("clk reset go in signedOut", "out done"),
        "ieee754.intToFp" => ("clk reset go in signedIn", "out done"),
        _ => ("left right", "out"),
    }
}

/// The name of each port of a library cell, and whether it is an input. Only a memory has a `rank`.
pub fn port_names(op_name: &str, rank: usize) -> impl Iterator<Item = (Name, bool)> + use<> {
    let (inputs, outputs) = library_ports(op_name);
    let list = |names: &'static str, is_input: bool| {
        names.split_ascii_whitespace().map(move |name| (Name::new_static(name), is_input))
    };
    let addresses = (0..rank).map(|dimension| (Name::from(format!("addr{dimension}")), true));
    addresses.chain(list(inputs, true)).chain(list(outputs, false))
}

pub(super) fn list<'a>(attrs: &'a Attrs, name: &str) -> &'a [Attr] {
    attrs.get(name).and_then(Attr::as_array).unwrap_or_default()
}

pub(super) fn rank(cell: OpRef<'_>) -> usize {
    if cell.spec.has_tag("memory") { list(cell.attrs(), "addrSizes").len() } else { 0 }
}

fn is_output(component: &Attrs, index: usize) -> bool {
    let bits = component.get("portDirections").and_then(Attr::as_int);
    bits.is_some_and(|bits| index < bits.width() as usize && bits.bit(index as u32))
}

/// The ports of the component that has these attributes.
pub fn component_ports(attrs: &Attrs) -> Vec<Port> {
    let signature = attrs.get("function_type").and_then(|ty| ty.as_type()?.as_function());
    let (types, extra) = (signature.unwrap_or_default().0, list(attrs, "portAttributes"));
    let port = |(index, (name, ty)): (usize, (&Attr, &Type))| Port {
        name: name.as_str().unwrap_or_default().into(),
        ty: ty.clone(),
        is_input: !is_output(attrs, index),
        attrs: extra.get(index).and_then(Attr::as_dict).cloned().unwrap_or_default(),
    };
    list(attrs, "portNames").iter().zip(types).enumerate().map(port).collect()
}

/// The attributes of a component with these ports.
pub fn component_attrs(name: &str, ports: &[Port]) -> Attrs {
    let byte =
        |ports: &[Port]| ports.iter().rev().fold(0, |bits, it| bits << 1 | u8::from(!it.is_input));
    let bytes: Vec<u8> = ports.chunks(8).map(byte).collect();
    let (width, types) = (ports.len() as u32, ports.iter().map(|port| port.ty.clone()).collect());
    let each = |part: fn(&Port) -> Attr| Attr::array(ports.iter().map(part).collect());
    Attrs::new()
        .with("sym_name", Attr::string(name))
        .with("function_type", Attr::of_type(Type::function(types, Vec::new())))
        .with("portNames", each(|port| Attr::string(&port.name)))
        .with("portAttributes", each(|port| Attr::dict(port.attrs.clone())))
        .with("portDirections", Attr::ap_int(ApInt::from_le_bytes(width, &bytes), Type::int(width)))
}

fn prototype_name(cell: OpRef<'_>) -> Option<&str> {
    cell.attr("componentName").or(cell.attr("primitiveName"))?.as_flat_symbol()
}

pub(super) fn has_prototype(cell: OpRef<'_>) -> bool {
    cell.is("calyx.instance") || cell.is("calyx.primitive")
}

/// The component or external module that an instance or primitive is a copy of.
pub fn prototype(cell: OpRef<'_>, symbols: &Symbols<'_>) -> Lookup {
    match component_of(cell).and_then(OpRef::parent).zip(prototype_name(cell)) {
        Some((module, name)) => symbols.lookup_in(module.id, &[name.into()]),
        None => Lookup::Unknown,
    }
}

pub(super) fn prototype_ports(symbol: &Symbol) -> Option<Vec<Port>> {
    match symbol.spec.has_tag("component") {
        true => Some(component_ports(&symbol.attrs)),
        false => symbol.is("hw.module.extern").then(|| hw::ports(&symbol.attrs)),
    }
}

/// One port for each result of a cell, if they are known.
pub fn cell_ports(cell: OpRef<'_>, symbols: &Symbols<'_>) -> Option<Vec<Port>> {
    let ports = match has_prototype(cell) {
        true => prototype_ports(&prototype(cell, symbols).found()?)?,
        false => port_names(cell.spec.has_tag("cell").then(|| cell.name())?, rank(cell))
            .map(|(name, is_input)| Port { name, ty: Type::none(), is_input, attrs: Attrs::new() })
            .collect(),
    };
    let typed = |(port, ty): (Port, Type)| Port { ty, ..port };
    (ports.len() == cell.results().len())
        .then(|| ports.into_iter().zip(cell.result_types()).map(typed).collect())
}

/// The library cell that a value is a port of, the port's name, and whether it is an input.
pub(super) fn library_port(body: &Body, value: ValueId) -> Option<(OpRef<'_>, Name, bool)> {
    let Def::Result(cell, index) = body.def(value) else { return None };
    let cell = Some(body.op(cell)).filter(|&it| it.spec.has_tag("cell") && !has_prototype(it))?;
    let (name, is_input) = port_names(cell.name(), rank(cell)).nth(index as usize)?;
    Some((cell, name, is_input))
}

/// Whose port a value is, and whether assignments may drive it. Instances need `symbols`.
pub(super) fn direction(
    body: &Body,
    value: ValueId,
    symbols: Option<&Symbols<'_>>,
) -> Option<(&'static str, bool)> {
    match body.def(value) {
        Def::Argument(block, index) => {
            let owner = body.op(body.block_parent(block)?);
            let is_driven = is_output(owner.attrs(), index as usize);
            owner.spec.has_tag("component").then_some(("component", is_driven))
        }
        Def::Result(cell, index) if has_prototype(body.op(cell)) => {
            let symbol = prototype(body.op(cell), symbols?).found()?;
            let is_input = match symbol.spec.has_tag("component") {
                true => !is_output(&symbol.attrs, index as usize),
                false => prototype_ports(&symbol)?.get(index as usize)?.is_input,
            };
            Some(("cell", is_input))
        }
        _ => library_port(body, value).map(|(_, _, is_input)| ("cell", is_input)),
    }
}

pub(super) fn name_arguments(op: OpRef<'_>, name: &mut dyn FnMut(ValueId, &str)) {
    for (&argument, port) in op.region_arguments(0).iter().zip(list(op.attrs(), "portNames")) {
        name(argument, port.as_str().unwrap_or_default());
    }
}

/// The printer has no symbol tables, and a prototype mostly stands near its user.
fn nearest_prototype(cell: OpRef<'_>) -> Option<Symbol> {
    let (body, name, own) = (cell.body, prototype_name(cell)?, component_of(cell)?.id);
    let (mut before, mut after) = (body.previous_op(own), body.next_op(own));
    while before.or(after).is_some() {
        let mut pair = before.into_iter().chain(after).map(|op| body.op(op));
        if let Some(found) = pair.find(|op| op.symbol_name() == Some(name)) {
            return Symbol::of(found);
        }
        before = before.and_then(|op| body.previous_op(op));
        after = after.and_then(|op| body.next_op(op));
    }
    None
}

pub(super) fn name_results(cell: OpRef<'_>, name: &mut dyn FnMut(ValueId, &str)) {
    let ports: Vec<Name> = if has_prototype(cell) {
        let ports = nearest_prototype(cell).and_then(|symbol| prototype_ports(&symbol));
        ports.into_iter().flatten().map(|port| port.name).collect()
    } else {
        port_names(cell.name(), rank(cell)).map(|port| port.0).collect()
    };
    for (&result, port) in cell.results().iter().zip(ports) {
        name(result, &format!("{}.{port}", cell.symbol_name().unwrap_or_default()));
    }
}
