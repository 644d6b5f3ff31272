//! `preview`: each function's IR stage by stage.

use std::fmt::Write;

use analysis::{UnitKind, UnitRef};
use ir::{Cancel, Diagnostic, Severity};
use ir_driver::terminal::wants_colour;
use ir_driver::{FAILURE, write_stdout};
use tools::{Effort, Origin, Workspace};

use crate::arguments::Preview;
use crate::diff::{self, BOLD, DIM, Palette};
use crate::documents::{self, Document, Refusal};

/// The name of each stage with its text and its number of ops, and why they end early.
struct Stages(Vec<(String, String, usize)>, Option<String>);

pub fn run(workspace: &Workspace, arguments: &Preview) -> Result<u8, Refusal> {
    let cancel = Cancel::default();
    let opened = Document::open(workspace, &arguments.file, &arguments.passes)?;
    let Document { name, text, plan, .. } = &opened;
    let offset = arguments.function.as_ref().map(|name| opened.offset_of(name)).transpose()?;
    let document = plan.document(text, &cancel);
    let units: Vec<UnitRef> = match offset {
        Some(offset) => document.unit_at(offset).into_iter().collect(),
        None => document.units().filter(|unit| has_code(*unit)).collect(),
    };
    let palette = Palette(wants_colour(&std::io::stdout()));
    let mut status = opened.report_problems();
    for (index, unit) in units.iter().enumerate() {
        let title = unit
            .symbols()
            .first()
            .map_or("top-level ops".into(), |symbol| format!("@{}", symbol.name));
        let pipeline =
            if plan.origin == Origin::Automatic { "automatic pipeline" } else { &plan.text };
        let heading = format!("=== {title} ({}: {pipeline})", plan.runner());
        let mut out =
            format!("{}{}\n", if index > 0 { "\n" } else { "" }, palette.paint(BOLD, &heading));
        show(&stages(&opened, *unit, &cancel), arguments.full, palette, &mut out);
        status = status.max(write_stdout(&out));
    }
    document.lower(&cancel);
    let mut diagnostics = plan.finish(text, document.diagnostics(), Effort::default(), &cancel);
    let is_shown = |found: &Diagnostic| {
        offset.is_none()
            || units.iter().any(|unit| unit.range().contains(&(found.span.start as usize)))
    };
    diagnostics.retain(|found| found.severity <= Severity::Warning && is_shown(found));
    documents::report(name, text, &diagnostics);
    if units.is_empty() && diagnostics.is_empty() {
        documents::eprint(&format!(
            "{name}:1:1: note: there is no function with a body to preview\n"
        ));
    }
    Ok(if diagnostics.iter().any(Diagnostic::is_error) { FAILURE } else { status })
}

/// Whether it is more than a declaration.
fn has_code(unit: UnitRef) -> bool {
    let body = unit.body();
    let is_code = |op| body.op(op).symbol_name().is_none() || body.children(op).next().is_some();
    matches!(unit.kind(), UnitKind::Op | UnitKind::Merged) && body.top_level().any(is_code)
}

fn stages(opened: &Document, unit: UnitRef, cancel: &Cancel) -> Stages {
    let body = unit.body();
    let offset = unit.range().start
        + body.top_level().next().map_or(0, |op| body.op(op).span().start as usize);
    match opened.plan.tool_preview(&opened.text, offset, cancel) {
        Some(Ok(preview)) => Stages(
            preview.stages.into_iter().map(|stage| (stage.pass, stage.text, stage.ops)).collect(),
            preview.stopped,
        ),
        Some(Err(reason)) => Stages(Vec::new(), Some(reason)),
        None => {
            let preview = unit.preview(None, cancel);
            let stages =
                preview.stages.into_iter().map(|stage| (stage.pass, stage.text, stage.op_count));
            let is_missing = opened.plan.native() == tools::Native::None;
            Stages(
                stages.collect(),
                preview.stopped.map(|stopped| stopped.reason).or(opened
                    .plan
                    .note
                    .clone()
                    .filter(|_| is_missing)),
            )
        }
    }
}

fn show(Stages(stages, stopped): &Stages, in_full: bool, palette: Palette, out: &mut String) {
    let mut previous: Option<&str> = None;
    for (pass, text, ops) in stages {
        if previous == Some(text) {
            let _ = writeln!(out, "{}", palette.paint(DIM, &format!("--- {pass}: no change")));
            continue;
        }
        let heading = format!("--- {pass} ({ops} op{})", if *ops == 1 { "" } else { "s" });
        let _ = writeln!(out, "{}", palette.paint(BOLD, &heading));
        match previous.filter(|_| !in_full) {
            Some(previous) => diff::write(previous, text, palette, out),
            None => {
                text.trim_end().lines().for_each(|line| diff::write_line(' ', line, palette, out))
            }
        }
        previous = Some(text);
    }
    if let Some(reason) = stopped {
        let _ = writeln!(out, "{}", palette.paint(BOLD, &format!("--- stopped: {reason}")));
    }
}
