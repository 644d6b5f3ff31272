//! Reads a log from `--mlir-print-ir-after-all` as the stages of one function.

use super::sketch::Sketch;
use super::stages::{Staged, text_stage};
use crate::{Document, PreviewStage};
use ir::parse::split_chunks;

const HEADER: &str = "// -----// IR Dump ";
/// A log may start with other output of the program.
const SEARCHED_BYTES: usize = 16 << 10;

pub fn is_log(document: &Document) -> bool {
    document
        .text(0..SEARCHED_BYTES)
        .lines()
        .any(|line| line.trim_start_matches('\u{feff}').starts_with(HEADER))
}

struct Dump<'a> {
    /// Where the text starts in the log.
    start: usize,
    text: &'a str,
    title: &'a str,
    sketch: Sketch,
}

impl Dump<'_> {
    fn symbol(&self, op: usize) -> Option<&str> {
        let op = &self.sketch.ops[op];
        let is_module = self.text[op.name?.range()].ends_with("module");
        let is_definition = self.text[op.span.range()].contains("{\n")
            || self.text[op.span.range()].contains("{\r");
        Some(&self.text[op.symbol?.range()]).filter(|_| is_definition && !is_module)
    }

    fn function(&self, name: &str) -> Option<usize> {
        (0..self.sketch.ops.len()).find(|&op| self.symbol(op) == Some(name))
    }

    /// `After CSE (cse) //----- //` is `cse`.
    fn pass(&self) -> String {
        let (when, rest) = self.title.split_once(' ').unwrap_or(("After", self.title));
        let flag =
            rest.split_once(" (").and_then(|(_, flag)| flag.split_once(')')).map(|(flag, _)| flag);
        let name = flag
            .filter(|flag| !flag.is_empty() && !flag.starts_with('\''))
            .or(rest.split(' ').next())
            .unwrap_or_default();
        let failed = if rest.contains(" Failed") { " (failed)" } else { "" };
        if when == "Before" { format!("before {name}") } else { format!("{name}{failed}") }
    }

    fn stage(&self, function: usize, previous: Option<&PreviewStage>) -> PreviewStage {
        let stage = text_stage(self.pass(), self.text, self.start, self.sketch.ops[function].span);
        PreviewStage {
            changed: previous.is_some_and(|previous| previous.text != stage.text),
            ..stage
        }
    }
}

/// Each dump of the function at `offset`, or else of the next one below.
pub fn log_preview(log: &str, offset: usize) -> Option<Staged> {
    let dump = |chunk: std::ops::Range<usize>| {
        let (start, text) = (chunk.start, &log[chunk]);
        let title = text.lines().next()?.trim_start_matches('\u{feff}').strip_prefix(HEADER)?;
        Some(Dump { start, text, title, sketch: Sketch::of(text) })
    };
    let dumps: Vec<Dump<'_>> = split_chunks(log).into_iter().filter_map(dump).collect();
    let mut functions = dumps.iter().flat_map(|dump| {
        (0..dump.sketch.ops.len())
            .filter_map(|op| Some((dump.symbol(op)?, dump.sketch.ops[op].span.shifted(dump.start))))
    });
    let (name, span) =
        functions.clone().find(|(_, span)| offset <= span.end as usize).or(functions.next_back())?;
    let mut stages: Vec<PreviewStage> = Vec::new();
    for (dump, function) in dumps.iter().filter_map(|dump| Some((dump, dump.function(name)?))) {
        stages.push(dump.stage(function, stages.last()));
    }
    Some(Staged { name: name.to_owned(), span, stages })
}
