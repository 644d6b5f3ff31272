//! `translate --export-calyx`: the Calyx compiler's own language.

mod attributes;
mod cells;
mod control;
mod wires;

use dialects_hardware::calyx::{Port, component_ports, section};
use dialects_hardware::hw::{self, Parameter};
use ir::{Attr, Body, Checked, Diagnostic, FxHashMap, OpRef, Symbols, ValueId};

struct Exporter<'a> {
    body: &'a Body,
    symbols: Symbols<'a>,
    text: String,
    depth: usize,
    /// Files of Calyx's library, in the order of first use.
    libraries: Vec<&'static str>,
    /// How each port of the current component and its cells is written.
    ports: FxHashMap<ValueId, String>,
}

fn children<'a>(op: OpRef<'a>) -> impl Iterator<Item = OpRef<'a>> {
    dialects_hardware::region_ops(op, 0)
}

fn unsupported(op: OpRef<'_>, place: &str) -> Box<Diagnostic> {
    op.error(format!("not supported for emission{place}"))
}

fn identifier<'n>(op: OpRef<'_>, name: &'n str) -> Checked<&'n str> {
    let is_valid = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-'".contains(c));
    let error = || {
        op.error(format!("has the name {name:?}, which Calyx cannot read"))
            .help("use letters, digits and '_'")
    };
    is_valid.then_some(name).ok_or_else(error)
}

fn name(op: OpRef<'_>) -> Checked<&str> {
    identifier(op, op.symbol_name().unwrap_or_default())
}

/// `(inputs) -> (outputs)`
fn signature(op: OpRef<'_>, ports: &[Port]) -> Checked<String> {
    let mut sides = [Vec::new(), Vec::new()];
    for port in ports {
        let width = port
            .ty
            .bit_width()
            .map(|width| width.to_string())
            .or_else(|| Parameter::behind(&port.ty));
        let width = width.ok_or_else(|| {
            op.error(format!("has a port of type '{}', which has no bit width", port.ty))
        })?;
        let text = format!(
            "{}{}: {width}",
            attributes::prefixed(&port.attrs),
            identifier(op, &port.name)?
        );
        sides[usize::from(!port.is_input)].push(text);
    }
    Ok(format!("({}) -> ({})", sides[0].join(", "), sides[1].join(", ")))
}

pub(crate) fn export(body: &Body) -> Checked<String> {
    let (symbols, ports) = (Symbols::new(body, None), FxHashMap::default());
    // The compiler itself needs the registers and adders of `compile`.
    let mut exporter = Exporter {
        body,
        symbols,
        text: String::new(),
        depth: 0,
        libraries: vec!["compile"],
        ports,
    };
    let module = body.op(body.root());
    for op in children(module) {
        match op.name() {
            "calyx.component" | "calyx.comb_component" => exporter.component(op)?,
            "hw.module.extern" => exporter.external(op)?,
            "func.func" => return Err(unsupported(op, "").help("run lower-scf-to-calyx first")),
            _ => return Err(unsupported(op, "")),
        }
    }
    if let Some(entries) = module.attr("calyx.metadata").and_then(Attr::as_array) {
        exporter.line("metadata #{");
        for (index, entry) in entries.iter().enumerate() {
            exporter.line(&format!("  {index}: {}", entry.as_str().unwrap_or_default()));
        }
        exporter.line("}#");
    }
    let imports = exporter
        .libraries
        .iter()
        .map(|library| format!("import \"primitives/{library}.futil\";\n"));
    Ok(imports.collect::<String>() + &exporter.text)
}

impl<'a> Exporter<'a> {
    fn line(&mut self, line: &str) {
        self.text.extend(std::iter::repeat_n("  ", self.depth).chain([line, "\n"]));
    }

    fn block(&mut self, header: &str, contents: impl FnOnce(&mut Self) -> Checked) -> Checked {
        self.line(&format!("{header} {{"));
        self.depth += 1;
        contents(self)?;
        self.depth -= 1;
        self.line("}");
        Ok(())
    }

    fn external(&mut self, op: OpRef<'a>) -> Checked {
        let file = op
            .string("filename")
            .ok_or_else(|| op.error("needs a 'filename' attribute to be exported"))?;
        let parameters: Vec<&str> = Parameter::list(op.attrs()).iter().map(|it| it.name).collect();
        let parameters = if parameters.is_empty() {
            String::new()
        } else {
            format!("[{}]", parameters.join(", "))
        };
        let (attrs, ports) =
            (attributes::angled(op.attrs()), signature(op, &hw::ports(op.attrs()))?);
        let line = format!("primitive {}{attrs}{parameters}{ports};", name(op)?);
        self.block(&format!("extern {file:?}"), |this| {
            this.line(&line);
            Ok(())
        })
    }

    fn component(&mut self, op: OpRef<'a>) -> Checked {
        let ports = component_ports(op.attrs());
        self.ports = op
            .region_arguments(0)
            .iter()
            .zip(&ports)
            .map(|(&value, port)| (value, port.name.to_string()))
            .collect();
        let kind = if op.is("calyx.comb_component") { "comb component" } else { "component" };
        let header = format!(
            "{kind} {}{}{}",
            name(op)?,
            attributes::angled(op.attrs()),
            signature(op, &ports)?
        );
        self.block(&header, |this| {
            this.block("cells", |this| children(op).try_for_each(|cell| this.cell(cell)))?;
            this.block("wires", |this| {
                section(op, "calyx.wires").map_or(Ok(()), |wires| this.wires(wires))
            })?;
            section(op, "calyx.control")
                .map_or(Ok(()), |control| this.statements("control", control, 0))
        })
    }
}
