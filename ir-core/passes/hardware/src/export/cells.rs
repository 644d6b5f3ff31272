//! Cells, as instances of the primitives in Calyx's library.

use super::{Exporter, attributes, identifier, name, unsupported};
use dialects_hardware::calyx::cell_ports;
use dialects_hardware::hw::Parameter;
use ir::{Attr, Checked, OpRef, Type};

/// A primitive's library, name and parameters.
type Primitive = (Option<&'static str>, String, Vec<String>);

fn width(op: OpRef<'_>, result: usize) -> Checked<u32> {
    let ty = op.result_type(result);
    ty.bit_width()
        .ok_or_else(|| op.error(format!("has a port of type '{ty}', which has no bit width")))
}

/// The bits of the exponent, of the significand, and of both, in the float that a port carries.
fn float_format(op: OpRef<'_>, result: usize) -> Checked<Vec<u32>> {
    let (exponent, bits) = match width(op, result)? {
        16 => (5, 16),
        32 => (8, 32),
        64 => (11, 64),
        128 => (15, 128),
        bits => {
            return Err(
                op.error(format!("works on floats of {bits} bits; Calyx has 16, 32, 64 and 128"))
            );
        }
    };
    Ok(vec![exponent, bits - exponent, bits])
}

/// A float in the decimals that Calyx reads, if those can say it exactly.
fn decimal(value: &Attr) -> Option<String> {
    let bits = value.to_bits().filter(|bits| !bits.is_negative())?.to_u64()?;
    let is_single = value.ty() == Some(&Type::f32());
    let number =
        if is_single { f64::from(f32::from_bits(bits as u32)) } else { f64::from_bits(bits) };
    let text = format!("{number:.6}");
    let read = if is_single { text.parse::<f32>().ok().map(f64::from) } else { text.parse().ok() };
    ((is_single || value.ty() == Some(&Type::f64())) && number.is_finite() && read == Some(number))
        .then_some(text)
}

fn memory(op: OpRef<'_>) -> Checked<Primitive> {
    let list = |name: &str| op.attr(name).and_then(Attr::as_array).unwrap_or_default();
    let rank = list("sizes").len();
    if !(1..=4).contains(&rank) {
        return Err(op.error(format!("has {rank} dimensions; Calyx has memories of 1 to 4")));
    }
    let numbers = op.attr("width").into_iter().chain(list("sizes")).chain(list("addrSizes"));
    let (library, stem) =
        if op.is("calyx.memory") { ("memories/comb", "std") } else { ("memories/seq", "seq") };
    let parameters = numbers.filter_map(Attr::as_i64).map(|number| number.to_string()).collect();
    Ok((Some(library), format!("{stem}_mem_d{rank}"), parameters))
}

fn instance(op: OpRef<'_>, attr: &str) -> Checked<Primitive> {
    let prototype =
        identifier(op, op.attr(attr).and_then(Attr::as_flat_symbol).unwrap_or_default())?;
    let text = |parameter: &Parameter<'_>| {
        let value = parameter.value.and_then(|value| Some(value.as_int()?.to_decimal(false)));
        value.or_else(|| decimal(parameter.value?)).ok_or_else(|| {
            op.error(format!("needs a number for the parameter {:?}", parameter.name))
        })
    };
    Ok((
        None,
        prototype.to_owned(),
        Parameter::list(op.attrs()).iter().map(text).collect::<Checked<_>>()?,
    ))
}

fn primitive(op: OpRef<'_>) -> Checked<Primitive> {
    const SIGNED: &str = "binary_operators";
    let mnemonic = op.name().trim_start_matches("calyx.");
    let (library, name, parameters) = match mnemonic {
        "instance" => return instance(op, "componentName"),
        "primitive" => return instance(op, "primitiveName"),
        "memory" | "seq_mem" => return memory(op),
        "register" => ("compile", "std_reg", vec![width(op, 0)?]),
        "undefined" => ("compile", "undef", vec![width(op, 0)?]),
        "std_add" | "std_wire" => ("compile", mnemonic, vec![width(op, 0)?]),
        "std_mux" => ("core", mnemonic, vec![width(op, 1)?]),
        "std_shru" => ("core", "std_rsh", vec![width(op, 0)?]),
        "std_pad" | "std_slice" => ("core", mnemonic, vec![width(op, 0)?, width(op, 1)?]),
        "std_signext" => (SIGNED, mnemonic, vec![width(op, 0)?, width(op, 1)?]),
        "std_mult_pipe" => (SIGNED, mnemonic, vec![width(op, 3)?]),
        "std_divu_pipe" | "std_remu_pipe" => (SIGNED, "std_div_pipe", vec![width(op, 3)?]),
        "std_divs_pipe" | "std_rems_pipe" => (SIGNED, "std_sdiv_pipe", vec![width(op, 3)?]),
        "ieee754.add" => ("float/addFN", "std_addFN", float_format(op, 5)?),
        "ieee754.mul" => ("float/mulFN", "std_mulFN", float_format(op, 4)?),
        "ieee754.divSqrt" => ("float/divSqrtFN", "std_divSqrtFN", float_format(op, 5)?),
        "ieee754.compare" => ("float/compareFN", "std_compareFN", float_format(op, 3)?),
        "ieee754.fpToInt" => {
            ("float/fpToInt", "std_fpToInt", [float_format(op, 3)?, vec![width(op, 5)?]].concat())
        }
        "ieee754.intToFp" => {
            ("float/intToFp", "std_intToFp", [vec![width(op, 3)?], float_format(op, 5)?].concat())
        }
        _ if mnemonic.starts_with("std_s") && mnemonic != "std_sub" => {
            (SIGNED, mnemonic, vec![width(op, 0)?])
        }
        _ => ("core", mnemonic, vec![width(op, 0)?]),
    };
    Ok((Some(library), name.to_owned(), parameters.iter().map(u32::to_string).collect()))
}

impl Exporter<'_> {
    pub fn cell(&mut self, op: OpRef<'_>) -> Checked {
        if !op.spec.has_tag("cell") {
            let is_written_elsewhere =
                matches!(op.name(), "hw.constant" | "calyx.wires" | "calyx.control");
            return (is_written_elsewhere || op.dialect_name() == "comb")
                .then_some(())
                .ok_or_else(|| unsupported(op, " inside component"));
        }
        let (library, primitive, parameters) =
            match op.attr("value").filter(|_| op.is("calyx.constant")) {
                // Any other constant is written as bits where it is used.
                Some(value) => match decimal(value) {
                    Some(text) => (
                        Some("float"),
                        "std_float_const".into(),
                        vec!["0".into(), width(op, 0)?.to_string(), text],
                    ),
                    None => return Ok(()),
                },
                None => primitive(op)?,
            };
        if let Some(library) = library.filter(|library| !self.libraries.contains(library)) {
            self.libraries.push(library);
        }
        let (name, ports) =
            (name(op)?, cell_ports(op, &self.symbols).ok_or_else(|| unsupported(op, ""))?);
        self.ports.extend(
            op.results()
                .iter()
                .zip(ports)
                .map(|(&value, port)| (value, format!("{name}.{}", port.name))),
        );
        let reference =
            if op.is("calyx.seq_mem") && op.attr("external").is_none() { "ref " } else { "" };
        let attrs = attributes::prefixed(op.attrs());
        self.line(&format!("{attrs}{reference}{name} = {primitive}({});", parameters.join(", ")));
        Ok(())
    }
}
