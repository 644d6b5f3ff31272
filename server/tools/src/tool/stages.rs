//! The stages of a preview, from a tool. Each is a run of the pipeline up to that pass, which needs
//! nothing of the tool but that it prints locations.

use std::ops::Range;

use ir::parse::{ParseOptions, Tok};
use ir::{Cancel, Registry, Span};

use super::stderr::Position;
use crate::slice::{Chunk, Positions, tokens, unit_at};
use crate::{Plan, parallel};

const WITH_LOCATIONS: [&str; 2] = ["--mlir-print-debuginfo", "--mlir-print-local-scope"];
/// Longer lines are cut short.
const MAX_LINE_BYTES: usize = 2000;

/// A function's stages under the user's tool.
#[derive(Clone, Debug)]
pub struct ToolPreview {
    pub name: String,
    pub span: Span,
    /// The first is the input.
    pub stages: Vec<ToolStage>,
    /// Why the stages end before the pipeline does.
    pub stopped: Option<String>,
}

#[derive(Clone, Debug)]
pub struct ToolStage {
    pub pass: String,
    pub text: String,
    /// For each line of `text`, the source op that it came from.
    pub lines: Vec<Option<Span>>,
    pub changed: bool,
    pub ops: usize,
}

impl Plan {
    /// The preview of the function at `offset`, if a tool runs the pipeline.
    pub fn tool_preview(
        &self,
        text: &str,
        offset: usize,
        cancel: &Cancel,
    ) -> Option<Result<ToolPreview, String>> {
        let tool = self.pipeline_tool()?;
        let registry = self.project.registry();
        let preview = |(chunk, unit): (Chunk, _)| {
            tool.unusable(&self.passes, registry, cancel).map_or(Ok(()), Err)?;
            let slice = chunk.slice(&[unit]);
            // No stage is asked for past a fault, since each would wait out a hang again.
            let fault = tool.fault(&self.passes, &slice.text, registry, cancel);
            let count = fault
                .as_ref()
                .map_or(self.passes.steps.len() + 1, |fault| fault.passes.steps.len());
            let mut stopped = fault.map(|fault| fault.describe(tool, &chunk.title(unit)));
            let lengths: Vec<usize> = (0..count).collect();
            let runs = parallel::map(&lengths, cancel, |length| {
                tool.run_with(&self.passes.prefix(*length), &WITH_LOCATIONS, &slice.text, cancel)
            });
            let positions = slice.positions();
            let mut stages: Vec<ToolStage> = Vec::new();
            for (length, run) in runs.iter().enumerate() {
                if !run.succeeded() {
                    stopped = Some(format!(
                        "{} {} when asked to print locations",
                        tool.program.name(),
                        run.ending
                    ));
                    break;
                }
                let pass =
                    length.checked_sub(1).map_or("input", |index| &self.passes.steps[index].name);
                let shown = function_in(&run.stdout, &chunk.path(unit), registry);
                let mut stage = stage(pass, &run.stdout, shown, &positions, registry);
                stage.changed = stages.last().is_some_and(|previous| previous.text != stage.text);
                stages.push(stage);
            }
            if stages.is_empty() {
                return Err(stopped.unwrap_or("cancelled".into()));
            }
            let name = chunk.name(unit).unwrap_or_default().to_string();
            Ok(ToolPreview { name, span: chunk.extent(unit), stages, stopped })
        };
        Some(unit_at(text, offset, registry).and_then(preview))
    }
}

/// The function's text in a tool's output; all of it if the function has gone or has another name.
fn function_in(output: &str, path: &str, registry: &Registry) -> Range<usize> {
    let printed = Chunk::new(output, 0..output.len(), registry);
    let Some(extent) = printed.unit_with_path(path).map(|unit| printed.extent(unit).range()) else {
        return 0..output.len();
    };
    output[..extent.start].rfind('\n').map_or(0, |newline| newline + 1)..extent.end
}

fn stage(
    pass: &str,
    output: &str,
    shown: Range<usize>,
    positions: &Positions,
    registry: &Registry,
) -> ToolStage {
    let shown = output[shown].trim_end();
    let indent = &shown[..shown.len() - shown.trim_start_matches(' ').len()];
    let (mut text, mut lines) = (String::new(), Vec::new());
    // An op's location follows its regions, so the lines that open them wait for it.
    let mut open: Vec<Vec<usize>> = Vec::new();
    for (index, line) in shown.lines().enumerate() {
        let (code, position) = without_locations(line.strip_prefix(indent).unwrap_or(line));
        let span = position.and_then(|position| positions.span(&position));
        lines.push(span);
        let trimmed = code.trim();
        let mut waiting =
            if trimmed.starts_with('}') { open.pop().unwrap_or_default() } else { Vec::new() };
        if trimmed.ends_with('{') {
            waiting.push(index);
            open.push(waiting);
        } else {
            waiting.into_iter().for_each(|opening| lines[opening] = span);
        }
        text += &code[..code.floor_char_boundary(MAX_LINE_BYTES)];
        text += if code.len() > MAX_LINE_BYTES { "...\n" } else { "\n" };
    }
    let written =
        ir::parse::parse(shown, registry, &ParseOptions { index: true, ..ParseOptions::default() });
    ToolStage { pass: pass.into(), text, lines, changed: false, ops: written.index.extents.len() }
}

/// A line without its `loc(...)`, and the first position in the input that the last of them names.
fn without_locations(line: &str) -> (String, Option<Position>) {
    let (mut code, mut copied, mut position) = (String::new(), 0, None);
    let all: Vec<_> = tokens(line, 0..line.len()).collect();
    let text = |index: usize| all.get(index).map_or("", |token| &line[token.span.range()]);
    let mut index = 0;
    while index < all.len() {
        // After `=` a location is the value of an attribute.
        if text(index) != "loc" || text(index + 1) != "(" || index > 0 && text(index - 1) == "=" {
            index += 1;
            continue;
        }
        let mut depth = 0;
        let closes = |at: &usize| {
            depth +=
                i32::from(all[*at].kind == Tok::LParen) - i32::from(all[*at].kind == Tok::RParen);
            depth == 0
        };
        let Some(end) = (index + 1..all.len()).find(closes) else { break };
        position = (index..end).find_map(|at| {
            let file = text(at).trim_matches('"').to_string();
            let found = Position {
                file,
                line: text(at + 2).parse().ok()?,
                column: text(at + 4).parse().ok()?,
            };
            found.is_in_input().then_some(found)
        });
        code += line[copied..all[index].span.start as usize].trim_end();
        copied = all[end].span.end as usize;
        index = end + 1;
    }
    (code + &line[copied..], position)
}
