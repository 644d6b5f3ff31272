//! Stages of a preview that are made of text, not by running passes.

use super::sketch::{Sketch, indentation, line_start};
use super::{Edit, apply_edits, elided};
use crate::{PreviewStage, UnitRef};
use ir::Span;

/// Longer lines hold huge constants, and lose their middle.
const LONGEST_LINE: usize = 2000;

/// The stages of one function, from a source other than the pipeline.
pub struct Staged {
    pub name: String,
    pub span: Span,
    pub stages: Vec<PreviewStage>,
}

/// The lines of `span`, each traced to itself. `text` starts at `start` of the document.
pub(super) fn text_stage(pass: String, text: &str, start: usize, span: Span) -> PreviewStage {
    let margin = indentation(text, span.start as usize);
    let mut next = line_start(text, span.start as usize);
    let (mut shown, mut sources) = (String::new(), Vec::new());
    for line in text[next..span.end as usize].split_inclusive('\n') {
        let code = line.strip_prefix(margin).unwrap_or(line).trim_end();
        shown += &if code.len() > LONGEST_LINE { elided(code) } else { code.to_owned() };
        shown.push('\n');
        sources.push(Some(Span::new(next, next + line.trim_end().len()).shifted(start)));
        next += line.len();
    }
    let op_count = Sketch::of(&shown).ops.iter().filter(|op| op.name.is_some()).count();
    PreviewStage { pass, text: shown, sources, changed: false, op_count, time: Default::default() }
}

/// The unit and the others that `edits` touch, before and after them.
pub fn edit_stages(unit: UnitRef<'_>, title: &str, edits: Vec<Edit>) -> Vec<PreviewStage> {
    let mut touched = std::collections::BTreeMap::from([(unit.index, (unit, Vec::new()))]);
    for (span, text) in edits {
        let Some(owner) = unit.document.unit_at(span.start as usize) else { continue };
        let local = Span::new(
            span.start as usize - owner.start,
            (span.end as usize - owner.start).min(owner.text().len()),
        );
        touched.entry(owner.index).or_insert((owner, Vec::new())).1.push((local, text));
    }
    let stage = |pass: &str, text: &str, start| {
        text_stage(pass.into(), text, start, Span::new(0, text.len()))
    };
    let mut stages = vec![stage("input", "", 0), stage(title, "", 0)];
    for (owner, edits) in touched.into_values() {
        let edited = apply_edits(owner.text(), edits);
        let (before, mut after) =
            (stage("", owner.text(), owner.start), stage("", &edited, owner.start));
        let keeps_lines = after.sources.len() == before.sources.len();
        after.sources =
            if keeps_lines { before.sources.clone() } else { vec![None; after.sources.len()] };
        stages[1].changed |= edited != owner.text();
        for (whole, part) in stages.iter_mut().zip([before, after]) {
            whole.text += &part.text;
            whole.sources.extend(part.sources);
            whole.op_count += part.op_count;
        }
    }
    stages
}
