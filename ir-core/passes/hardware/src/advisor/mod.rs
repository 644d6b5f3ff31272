//! Hover and definition on Calyx's cells, ports and groups. Loops are left to `loops`.

mod loops;

use dialects_hardware::calyx::{
    self, Port, assignments, cell_ports, component_of, component_ports, group_name,
};
use ir::advice::{Advice, AdviceContext, Advisor, Target};
use ir::{Def, OpRef, Place, Span, ValueId};
use loops::{loop_lines, pipeline_lines};

pub(crate) struct HardwareAdvisor;

/// The names that one line lists.
const NAMES: usize = 12;

impl Advisor for HardwareAdvisor {
    fn hover(&self, context: &AdviceContext<'_>, target: Target) -> Option<Advice> {
        if let Some(value) = target.value {
            return Some(Advice { lines: port_lines(context, value)?, ..Advice::default() });
        }
        let op = context.body.op(target.op?);
        let (subject, span) = match mention(context, op, target.offset) {
            Some((named, span)) => (named, Some(span)),
            None => (Some(op).filter(|_| target.is_on_op_name)?, None),
        };
        let lines = match subject.name() {
            "affine.for" => loop_lines(context, subject)?,
            "loopschedule.pipeline" => pipeline_lines(context, subject),
            _ if subject.spec.has_tag("cell") => {
                signature_lines(subject, &cell_ports(subject, context.symbols)?)
            }
            _ if subject.spec.has_tag("group") => group_lines(subject),
            _ => return None,
        };
        Some(Advice { lines, span, code: None })
    }

    fn definition(&self, context: &AdviceContext<'_>, target: Target) -> Option<Place> {
        let op = context.body.op(target.op?);
        if let Some((named, _)) = mention(context, op, target.offset) {
            return Some(Place::Span(name_span(context.text, named)));
        }
        let (word, _) = word_at(context.text, target.offset)?;
        let prototype = calyx::prototype(op, context.symbols).found()?;
        (prototype.name == word).then(|| prototype.place())
    }
}

/// The name around an offset, without its `@`, and its span with it.
fn word_at(text: &str, offset: u32) -> Option<(&str, Span)> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || "_$.@%".contains(c);
    let (before, after) = text.split_at_checked(offset as usize)?;
    let (start, end) = (
        before.trim_end_matches(is_part).len(),
        text.len() - after.trim_start_matches(is_part).len(),
    );
    Some((text[start..end].trim_start_matches('@'), Span::new(start, end)))
}

/// The group or cell whose name is under the cursor. Both lie in symbol tables that the op is not in.
fn mention<'a>(
    context: &AdviceContext<'_>,
    op: OpRef<'a>,
    offset: u32,
) -> Option<(OpRef<'a>, Span)> {
    let (component, (word, span)) = (component_of(op)?, word_at(context.text, offset)?);
    let named = if op.symbol_name() == Some(word) {
        op
    } else if group_name(op) == Some(word) {
        calyx::named_group(op, context.symbols)?
    } else {
        op.body.op(context.symbols.child(component.id, word).filter(|_| op.is("calyx.invoke"))?)
    };
    Some((named, span))
}

fn name_span(text: &str, op: OpRef<'_>) -> Span {
    let name = format!("@{}", op.symbol_name().unwrap_or_default());
    let found = text.get(op.span().start as usize..).and_then(|rest| rest.find(&name));
    let start = found.map(|at| op.span().start as usize + at);
    start.map_or(op.span(), |start| Span::new(start, start + name.len()))
}

fn title(op: OpRef<'_>) -> String {
    format!("{} @{}", op.name().trim_start_matches("calyx."), op.symbol_name().unwrap_or_default())
}

/// `label: a, b`, unless there are no names.
fn listing(label: &str, names: impl Iterator<Item = String>) -> Option<String> {
    let mut names: Vec<String> = names.collect();
    names.sort();
    names.dedup();
    let more = if names.len() > NAMES {
        format!(" and {} more", names.len() - NAMES)
    } else {
        String::new()
    };
    (!names.is_empty()).then(|| format!("{label}: {}{more}", ir::joined(names.iter().take(NAMES))))
}

fn signature_lines(cell: OpRef<'_>, ports: &[Port]) -> Vec<String> {
    let side = |inputs: bool| {
        ir::joined(
            ports
                .iter()
                .filter(|it| it.is_input == inputs)
                .map(|it| format!("{}: {}", it.name, it.ty)),
        )
    };
    vec![
        format!("Cell: {}", title(cell)),
        format!("Inputs: {}", side(true)),
        format!("Outputs: {}", side(false)),
    ]
}

fn port_lines(context: &AdviceContext<'_>, value: ValueId) -> Option<Vec<String>> {
    let body = context.body;
    let (owner, ports, index) = match body.def(value) {
        Def::Result(cell, index) => {
            (body.op(cell), cell_ports(body.op(cell), context.symbols)?, index)
        }
        Def::Argument(block, index) => {
            let owner = Some(body.op(body.block_parent(block)?))
                .filter(|it| it.spec.has_tag("component"))?;
            (owner, component_ports(owner.attrs()), index)
        }
        Def::Pending => return None,
    };
    let port = ports.get(index as usize)?;
    let users = |are_drivers: bool| {
        body.uses(value).filter_map(move |it| {
            let user = body.op(it.op);
            let place = match user.parent().filter(|parent| parent.spec.has_tag("group")) {
                Some(group) => format!("@{}", group.symbol_name()?),
                None if user.spec.has_tag("statement") => "the control".to_owned(),
                None => "the wires".to_owned(),
            };
            let driven = if user.is("calyx.invoke") {
                user.operands().len() / 2
            } else {
                usize::from(user.is("calyx.assign"))
            };
            ((it.index < driven) == are_drivers).then_some(place)
        })
    };
    let mut lines = vec![format!(
        "{} port {} of {}",
        if port.is_input { "Input" } else { "Output" },
        port.name,
        title(owner)
    )];
    lines.extend(
        listing("Driven in", users(true)).into_iter().chain(listing("Read in", users(false))),
    );
    Some(lines)
}

fn group_lines(group: OpRef<'_>) -> Vec<String> {
    let body = group.body;
    let cells = |operand: usize| {
        assignments(group).filter_map(move |it| {
            Some(format!("@{}", body.defining_op(it.operand(operand))?.symbol_name()?))
        })
    };
    let mut lines = vec![format!("Group: {}", title(group))];
    lines.extend(listing("Drives", cells(0)).into_iter().chain(listing("Reads", cells(1))));
    let done = group.region_terminator(0).filter(|end| end.is("calyx.group_done"));
    let signal = done.and_then(|end| end.operands().last());
    lines.extend(signal.map(|&signal| {
        format!("Done when: {}", crate::value_name(body, signal, "its guard holds"))
    }));
    lines.extend(group.int("latency").map(|latency| format!("Latency: {latency}")));
    lines
}
