//! What the editor draws by itself: colours, hints, lenses, folds and selections.

use super::commands::command;
use super::preview::At;
use crate::job::{Job, Reply};
use crate::positions::Sweep;
use crate::types::*;
use analysis::ide::{self, ItemKind};
use ir::Span;

/// In the order of [`ide::HighlightKind`].
pub(crate) const TOKEN_TYPES: [&str; 7] =
    ["keyword", "variable", "parameter", "label", "function", "macro", "type"];
pub(crate) const TOKEN_MODIFIERS: [&str; 2] = ["declaration", "readonly"];
/// Editors ask for all lenses again after each edit, so a file of more functions gets none.
const MAX_LENSED_FUNCTIONS: usize = 1000;

fn encode(job: &Job, span: Span) -> SemanticTokens {
    let found = ide::highlights(job.document(), span);
    let mut sweep =
        Sweep::new(job.document().rope(), found.first().map_or(0, |first| first.span.start));
    let mut previous = Position::default();
    let token = |highlight: ide::Highlight| {
        let (start, end) = (sweep.advance(highlight.span.start), sweep.advance(highlight.span.end));
        let before = std::mem::replace(&mut previous, start);
        SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character
                - if start.line == before.line { before.character } else { 0 },
            length: end.character.saturating_sub(start.character),
            token_type: highlight.kind as u32,
            token_modifiers_bitset: u32::from(highlight.is_definition)
                | u32::from(highlight.is_constant) << 1,
        }
    };
    SemanticTokens { result_id: None, data: found.into_iter().map(token).collect() }
}

pub(crate) fn all_tokens(
    job: &Job,
    _: SemanticTokensParams,
) -> Reply<Option<SemanticTokensResult>> {
    Ok(job.open.is_mlir().then(|| encode(job, Span::new(0, job.document().len_bytes())).into()))
}

pub(crate) fn tokens(
    job: &Job,
    params: SemanticTokensRangeParams,
) -> Reply<Option<SemanticTokensRangeResult>> {
    Ok(job.open.is_mlir().then(|| encode(job, job.open.span(params.range)).into()))
}

pub(crate) fn inlay_hints(job: &Job, params: InlayHintParams) -> Reply<Option<Vec<InlayHint>>> {
    let hint = |(name, label): ide::Edit| InlayHint {
        position: job.open.range(name).end,
        label: label.into(),
        kind: Some(InlayHintKind::TYPE),
        text_edits: None,
        tooltip: None,
        padding_left: None,
        padding_right: None,
        data: None,
    };
    let found = || ide::inlay_hints(job.document(), job.open.span(params.range));
    Ok(Some(job.settings.inlay_hints.then(found).into_iter().flatten().map(hint).collect()))
}

pub(crate) fn lenses(job: &Job, _: CodeLensParams) -> Reply<Option<Vec<CodeLens>>> {
    let mut functions =
        if job.settings.code_lens { ide::outline(job.document()) } else { Vec::new() };
    functions.retain(|item| item.kind == ItemKind::Function && item.has_body);
    let mut lenses = Vec::new();
    for function in functions.iter().filter(|_| functions.len() <= MAX_LENSED_FUNCTIONS) {
        let range = job.open.range(function.name_span);
        let at = At::new(job, range.start);
        let mut add = |title, name, at: &At| {
            lenses.push(CodeLens {
                range,
                command: Some(command(job, title, name, at)),
                data: None,
            })
        };
        add("Preview", "preview", &at);
        match function.run_arguments {
            Some(0) => add("Run", "run", &At { arguments: Some(Vec::new()), ..at }),
            // Only a client with commands of its own can ask for the arguments.
            Some(_) if job.server.client().has_own_commands => add("Run…", "run", &at),
            _ => {}
        }
    }
    Ok(Some(lenses))
}

pub(crate) fn folds(job: &Job, _: FoldingRangeParams) -> Reply<Option<Vec<FoldingRange>>> {
    let line = |offset: u32| job.document().rope().byte_to_line(offset as usize) as u32;
    let fold = |fold: ide::Fold| FoldingRange {
        start_line: line(fold.span.start),
        end_line: line(fold.span.end),
        kind: fold.is_comment.then_some(FoldingRangeKind::Comment),
        ..FoldingRange::default()
    };
    Ok(job.open.is_mlir().then(|| ide::folds(&job.open.text()).into_iter().map(fold).collect()))
}

pub(crate) fn selections(
    job: &Job,
    params: SelectionRangeParams,
) -> Reply<Option<Vec<SelectionRange>>> {
    /// Clients limit how deep JSON may nest.
    const MAX_STEPS: usize = 100;
    let chain = |position: Position| {
        let spans =
            ide::selection(job.document(), job.offset(position)).into_iter().take(MAX_STEPS).rev();
        let link = |parent: Option<SelectionRange>, span| {
            Some(SelectionRange { range: job.open.range(span), parent: parent.map(Box::new) })
        };
        spans
            .fold(None, link)
            .unwrap_or(SelectionRange { range: Range::new(position, position), parent: None })
    };
    Ok(job.open.is_mlir().then(|| params.positions.into_iter().map(chain).collect()))
}
