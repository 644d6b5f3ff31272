//! Groups, assignments and guards.

use super::{Exporter, attributes, children, name, unsupported};
use ir::{ApInt, Checked, OpRef, ValueId};

/// The parts of one guard. A value that a guard uses twice is written out twice, and one may use itself.
const GUARD_PARTS: usize = 10_000;

impl<'a> Exporter<'a> {
    pub fn constant(&self, value: ValueId) -> Option<ApInt> {
        let op = self.body.defining_op(value).filter(|op| op.name().ends_with(".constant"))?;
        op.attr("value")?.to_bits().filter(|_| !self.ports.contains_key(&value))
    }

    /// A port or a constant.
    pub fn port(&self, user: OpRef<'_>, value: ValueId) -> Checked<String> {
        if let Some(port) = self.ports.get(&value) {
            return Ok(port.clone());
        }
        let source = self.body.defining_op(value).unwrap_or(user);
        if let Some(bits) = self.constant(value) {
            let is_float = source.attr("value").is_some_and(|value| value.as_float().is_some());
            return Ok(match bits.is_negative() || is_float {
                true => format!("{}'b{:b}", bits.width(), *bits.to_biguint()),
                false => format!("{}'d{}", bits.width(), bits.to_decimal(false)),
            });
        }
        match source.parent() {
            Some(group) if source.is("calyx.group_go") => Ok(format!("{}[go]", name(group)?)),
            _ => Err(unsupported(source, " as a port")),
        }
    }

    fn guard(&self, user: OpRef<'_>, value: ValueId, parts: &mut usize) -> Checked<String> {
        *parts += 1;
        if *parts > GUARD_PARTS {
            return Err(user.error(format!(
                "has a guard that depends on itself, or has more than {GUARD_PARTS} parts"
            )));
        }
        let Some(op) = self.body.defining_op(value) else { return self.port(user, value) };
        let mut each = |values: &[ValueId]| {
            values.iter().map(|&it| self.guard(user, it, parts)).collect::<Checked<Vec<_>>>()
        };
        match (op.name(), op.operands()) {
            ("comb.and", operands) => Ok(format!("({})", each(operands)?.join(" & "))),
            ("comb.or", operands) => Ok(format!("({})", each(operands)?.join(" | "))),
            ("comb.xor", &[negated, ones])
                if self.constant(ones).is_some_and(|it| it.is_all_ones()) =>
            {
                let inner = each(&[negated])?.concat();
                Ok(if inner.starts_with('!') { format!("!({inner})") } else { format!("!{inner}") })
            }
            ("comb.xor", &[a, b]) => {
                let [a, b, c, d] =
                    <[String; 4]>::try_from(each(&[a, b, a, b])?).unwrap_or_default();
                Ok(format!("(({a} | {b}) & !({c} & {d}))"))
            }
            ("calyx.cycle", _) => {
                let start = op.int("start").unwrap_or_default();
                Ok(op
                    .int("end")
                    .map_or_else(|| format!("%{start}"), |end| format!("%[{start}:{end}]")))
            }
            _ => self.port(user, value),
        }
    }

    fn assignment(&mut self, op: OpRef<'_>, destination: &str) -> Checked {
        let mut guards = Vec::from_iter(
            op.optional_value("guard").map(|it| self.guard(op, it, &mut 0)).transpose()?,
        );
        // Calyx takes a cycle only as a guard.
        let source = if self.body.defined_by(op.value("src"), "calyx.cycle").is_some() {
            guards.push(self.guard(op, op.value("src"), &mut 0)?);
            "1'b1".to_owned()
        } else {
            self.port(op, op.value("src"))?
        };
        let question = if guards.is_empty() { "" } else { " ? " };
        self.line(&format!("{destination} = {}{question}{source};", guards.join(" & ")));
        Ok(())
    }

    /// The contents of the wires or of a group.
    pub fn wires(&mut self, holder: OpRef<'a>) -> Checked {
        for op in children(holder) {
            let kind = match op.name() {
                "calyx.group" => "group".to_owned(),
                "calyx.comb_group" => "comb group".to_owned(),
                "calyx.static_group" => {
                    format!("static<{}> group", op.int("latency").unwrap_or_default())
                }
                other => {
                    match other {
                        "calyx.assign" => self.assignment(op, &self.port(op, op.operand(0))?)?,
                        "calyx.group_go" => {
                            self.assignment(op, &format!("{}[go]", name(holder)?))?
                        }
                        "calyx.group_done" => {
                            self.assignment(op, &format!("{}[done]", name(holder)?))?
                        }
                        "hw.constant" | "calyx.cycle" | "comb.and" | "comb.or" | "comb.xor" => {}
                        _ => return Err(unsupported(op, " inside wires")),
                    }
                    continue;
                }
            };
            self.block(
                &format!("{kind} {}{}", name(op)?, attributes::angled(op.attrs())),
                |this| this.wires(op),
            )?;
        }
        Ok(())
    }
}
