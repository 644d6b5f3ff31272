//! Completion, signatures, renaming and formatting.

use super::markdown;
use crate::job::{Job, Reply};
use crate::types::*;
use analysis::ide::{self, CompletionKind};
use ir::Span;

pub(crate) fn completion(job: &Job, params: CompletionParams) -> Reply<Option<CompletionResponse>> {
    let Some(found) =
        ide::completions(job.document(), job.offset(params.text_document_position.position))
    else {
        return Ok(None);
    };
    // These two characters start a name only in a RUN line.
    let trigger = params.context.and_then(|context| context.trigger_character);
    let is_pass =
        |item: &ide::Completion| matches!(item.kind, CompletionKind::Pass | CompletionKind::Option);
    if matches!(trigger.as_deref(), Some("-" | "{")) && !found.items.iter().any(is_pass) {
        return Ok(None);
    }
    let range = job.open.range(found.span);
    let item = |(rank, item): (usize, ide::Completion)| {
        let snippet = item.snippet.filter(|_| job.server.client().takes_snippets);
        CompletionItem {
            kind: Some(completion_kind(item.kind)),
            detail: Some(item.detail).filter(|detail| !detail.is_empty()),
            documentation: (!item.documentation.is_empty())
                .then(|| Documentation::MarkupContent(markdown::render(&item.documentation))),
            sort_text: Some(format!("{rank:03}")),
            insert_text_format: snippet.as_ref().map(|_| InsertTextFormat::SNIPPET),
            text_edit: Some(
                TextEdit::new(range, snippet.unwrap_or_else(|| item.label.clone())).into(),
            ),
            label: item.label,
            ..CompletionItem::default()
        }
    };
    let items = found.items.into_iter().enumerate().map(item).collect();
    Ok(Some(CompletionResponse::List(CompletionList { is_incomplete: found.is_partial, items })))
}

fn completion_kind(kind: CompletionKind) -> CompletionItemKind {
    match kind {
        CompletionKind::Dialect => CompletionItemKind::MODULE,
        CompletionKind::Op | CompletionKind::Pass => CompletionItemKind::METHOD,
        CompletionKind::Value => CompletionItemKind::VARIABLE,
        CompletionKind::Block => CompletionItemKind::REFERENCE,
        CompletionKind::Symbol => CompletionItemKind::FUNCTION,
        CompletionKind::Attribute => CompletionItemKind::CONSTANT,
        CompletionKind::Type => CompletionItemKind::STRUCT,
        CompletionKind::Keyword => CompletionItemKind::KEYWORD,
        CompletionKind::Option => CompletionItemKind::PROPERTY,
    }
}

pub(crate) fn signature(job: &Job, params: SignatureHelpParams) -> Reply<Option<SignatureHelp>> {
    let found =
        ide::signature(job.document(), job.offset(params.text_document_position_params.position));
    Ok(found.map(|ide::Signature { label, summary, parameters, active }| {
        let units = |bytes: usize| label[..bytes].encode_utf16().count() as u32;
        let text = |text: String| (!text.is_empty()).then_some(Documentation::String(text));
        // An index past the last parameter marks none.
        let active_parameter = Some(active.unwrap_or(parameters.len()) as u32);
        let parameter =
            |(bytes, description): (std::ops::Range<usize>, String)| ParameterInformation {
                label: ParameterLabel::LabelOffsets([units(bytes.start), units(bytes.end)]),
                documentation: text(description),
            };
        let parameters = Some(parameters.into_iter().map(parameter).collect());
        let signature = SignatureInformation {
            label,
            documentation: text(summary),
            parameters,
            active_parameter,
        };
        SignatureHelp { signatures: vec![signature], active_signature: Some(0), active_parameter }
    }))
}

pub(crate) fn prepare_rename(
    job: &Job,
    params: TextDocumentPositionParams,
) -> Reply<Option<PrepareRenameResponse>> {
    if !job.open.is_mlir() {
        return Ok(None);
    }
    let span = ide::rename_target(job.document(), job.offset(params.position))?;
    Ok(Some(PrepareRenameResponse::Range(job.open.range(span))))
}

pub(crate) fn rename(job: &Job, params: RenameParams) -> Reply<Option<WorkspaceEdit>> {
    let edits = ide::rename(
        job.document(),
        job.offset(params.text_document_position.position),
        &params.new_name,
    )?;
    Ok(Some(job.workspace_edit(edits)))
}

fn format_within(job: &Job, lines: Span) -> Option<Vec<TextEdit>> {
    let mut edits = job.open.is_mlir().then(|| ide::format_edits(&job.open.text()))?;
    edits.retain(|(span, _)| lines.touches(span.start));
    Some(job.text_edits(edits))
}

pub(crate) fn format(job: &Job, _: DocumentFormattingParams) -> Reply<Option<Vec<TextEdit>>> {
    Ok(format_within(job, Span { start: 0, end: u32::MAX }))
}

pub(crate) fn format_range(
    job: &Job,
    params: DocumentRangeFormattingParams,
) -> Reply<Option<Vec<TextEdit>>> {
    let Range { start, end } = params.range;
    let last = if end.character == 0 && end.line > start.line { end.line - 1 } else { end.line };
    Ok(format_within(
        job,
        job.open.span(Range::new(Position::new(start.line, 0), Position::new(last, u32::MAX))),
    ))
}
