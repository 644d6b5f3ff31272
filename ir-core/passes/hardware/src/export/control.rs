//! Control statements.

use super::{Exporter, attributes, unsupported};
use dialects_hardware::calyx::group_name;
use dialects_hardware::region_ops;
use ir::{Attr, Attrs, Checked, OpRef, ValueId};

impl<'a> Exporter<'a> {
    pub fn statements(&mut self, header: &str, op: OpRef<'a>, region: usize) -> Checked {
        self.block(header, |this| {
            region_ops(op, region).try_for_each(|inner| this.statement(inner))
        })
    }

    fn statement(&mut self, op: OpRef<'a>) -> Checked {
        if !op.spec.has_tag("statement") {
            return Err(unsupported(op, " inside control."));
        }
        let mut header = attributes::prefixed(op.attrs());
        if op.regions().is_empty() {
            let text = if op.is("calyx.invoke") {
                self.invoke(op)?
            } else {
                group_name(op).unwrap_or_default().to_owned()
            };
            self.line(&format!("{header}{text};"));
            return Ok(());
        }
        header += &op.name().trim_start_matches("calyx.").replace('_', " ");
        if let Some(count) = op.int("count") {
            header += &format!(" {}", count as u32);
        }
        if let Some(&condition) = op.operands().first() {
            header += &format!(" {}", self.port(op, condition)?);
        }
        if let Some(group) = group_name(op) {
            header += &format!(" with {group}");
        }
        self.statements(&header, op, 0)?;
        if region_ops(op, 1).next().is_some() { self.statements("else", op, 1) } else { Ok(()) }
    }

    fn invoke(&self, op: OpRef<'_>) -> Checked<String> {
        let callee = op.attr("callee").and_then(Attr::as_flat_symbol).unwrap_or_default();
        let entries = op.attr("refCellsMap").and_then(Attr::as_array).unwrap_or_default();
        let references = entries.iter().filter_map(Attr::as_dict).flat_map(Attrs::iter);
        let references =
            ir::joined(references.map(|(name, cell)| {
                format!("{name} = {}", cell.as_flat_symbol().unwrap_or_default())
            }));
        let references = if references.is_empty() { references } else { format!("[{references}]") };
        let text = |value: ValueId| match self.constant(value) {
            Some(bits) => Ok(format!("{}'d{}", bits.width(), bits.to_decimal(false))),
            None => self.port(op, value),
        };
        let (prefix, mut inputs, mut outputs) = (format!("{callee}."), Vec::new(), Vec::new());
        let (driven, sources) = op.operands().split_at(op.operands().len() / 2);
        for (&to, &from) in driven.iter().zip(sources) {
            let (to, from) = (text(to)?, text(from)?);
            match to.strip_prefix(&prefix) {
                Some(port) => inputs.push(format!("{port} = {from}")),
                None => {
                    outputs.push(format!("{} = {to}", from.strip_prefix(&prefix).unwrap_or(&from)))
                }
            }
        }
        Ok(format!("invoke {callee}{references}({})({})", inputs.join(", "), outputs.join(", ")))
    }
}
