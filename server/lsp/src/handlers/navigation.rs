//! Hover, definitions, references, symbols and calls.

use super::markdown;
use crate::diagnostics::file_location;
use crate::job::{Job, Reply};
use crate::open::{Open, path_of};
use crate::server::Server;
use crate::types::*;
use analysis::ide::{self, Item, ItemKind};
use ir::{Place, Span};

const MAX_WORKSPACE_SYMBOLS: usize = 1000;

fn location(open: &Open, span: Span) -> Location {
    Location::new(open.uri.clone(), open.range(span))
}

pub(crate) fn hover(job: &Job, params: HoverParams) -> Reply<Option<Hover>> {
    let found = ide::hover(
        job.document(),
        job.offset(params.text_document_position_params.position),
        &job.cancel,
    );
    Ok(found.map(|found| Hover {
        contents: HoverContents::Markup(markdown::render(&found.parts)),
        range: Some(job.open.range(found.span)),
    }))
}

pub(crate) fn definition(
    job: &Job,
    params: GotoDefinitionParams,
) -> Reply<Option<GotoDefinitionResponse>> {
    let found = match ide::definition(
        job.document(),
        job.offset(params.text_document_position_params.position),
    ) {
        Some(Place::Span(span)) => Some(location(&job.open, span)),
        Some(Place::File { path, line, column }) => {
            file_location(&job.open.uri, &path, line, column)
        }
        _ => None,
    };
    Ok(found.map(|found| GotoDefinitionResponse::Array(vec![found])))
}

pub(crate) fn references(job: &Job, params: ReferenceParams) -> Reply<Option<Vec<Location>>> {
    let found = ide::references(job.document(), job.offset(params.text_document_position.position));
    let wanted =
        found.into_iter().filter(|it| params.context.include_declaration || !it.is_definition);
    Ok(Some(wanted.map(|it| location(&job.open, it.span)).collect()))
}

pub(crate) fn highlights(
    job: &Job,
    params: DocumentHighlightParams,
) -> Reply<Option<Vec<DocumentHighlight>>> {
    let found =
        ide::references(job.document(), job.offset(params.text_document_position_params.position));
    let highlight = |it: ide::Reference| DocumentHighlight {
        range: job.open.range(it.span),
        kind: Some(if it.is_definition {
            DocumentHighlightKind::WRITE
        } else {
            DocumentHighlightKind::READ
        }),
    };
    Ok(Some(found.into_iter().map(highlight).collect()))
}

fn kind(item: &Item) -> SymbolKind {
    match item.kind {
        ItemKind::Module => SymbolKind::MODULE,
        ItemKind::Function => SymbolKind::FUNCTION,
        ItemKind::Global => SymbolKind::VARIABLE,
        ItemKind::Attribute => SymbolKind::CONSTANT,
        ItemKind::Type => SymbolKind::STRUCT,
    }
}

/// Editors show a symbol under its bare name, as `mlir-lsp-server` gives it.
fn title(item: &Item) -> String {
    item.name
        .strip_prefix('@')
        .filter(|bare| !bare.trim().is_empty())
        .unwrap_or(&item.name)
        .to_owned()
}

#[expect(deprecated, reason = "the field `deprecated` must be given")]
fn flat(location: Location, item: &Item) -> SymbolInformation {
    SymbolInformation {
        name: title(item),
        kind: kind(item),
        tags: None,
        deprecated: None,
        location,
        container_name: None,
    }
}

/// The items that start before `end`, each with those inside it.
#[expect(deprecated, reason = "the field `deprecated` must be given")]
fn nested(
    open: &Open,
    items: &mut std::iter::Peekable<std::vec::IntoIter<Item>>,
    end: u32,
) -> Vec<DocumentSymbol> {
    let mut symbols = Vec::new();
    while let Some(item) = items.next_if(|item| item.span.start < end) {
        symbols.push(DocumentSymbol {
            name: title(&item),
            kind: kind(&item),
            range: open.range(item.span),
            selection_range: open.range(item.name_span),
            children: Some(nested(open, items, item.span.end))
                .filter(|children| !children.is_empty()),
            detail: Some(item.detail),
            tags: None,
            deprecated: None,
        });
    }
    symbols
}

pub(crate) fn outline(job: &Job, _: DocumentSymbolParams) -> Reply<Option<DocumentSymbolResponse>> {
    let items = ide::outline(job.document());
    Ok(Some(match job.server.client().nests_symbols {
        true => DocumentSymbolResponse::Nested(nested(
            &job.open,
            &mut items.into_iter().peekable(),
            u32::MAX,
        )),
        false => DocumentSymbolResponse::Flat(
            items.iter().map(|item| flat(location(&job.open, item.name_span), item)).collect(),
        ),
    }))
}

/// Those of the open documents, then those of the other files in the workspace.
pub(crate) fn workspace_symbols(
    server: &Server,
    documents: &[Open],
    query: &str,
) -> Vec<SymbolInformation> {
    let all = documents
        .iter()
        .flat_map(|open| ide::outline(&open.document).into_iter().map(move |item| (open, item)));
    let in_open = all.filter(|(_, item)| ide::matches_loosely(query, &item.name));
    let in_open = in_open.map(|(open, item)| flat(location(open, item.name_span), &item));
    let root = server.state().settings.user.root.clone();
    let mut files = root.map(|root| server.files_on_disk.below(&root)).unwrap_or_default();
    files.retain(|file| {
        documents.iter().all(|open| path_of(&open.uri).as_ref() != Some(&file.path))
    });
    let on_disk = files.iter().flat_map(|file| {
        let matching =
            file.items.iter().filter(|(item, _)| ide::matches_loosely(query, &item.name));
        matching.filter_map(|(item, range)| {
            Some(flat(Location::new(Url::from_file_path(&file.path).ok()?, *range), item))
        })
    });
    in_open.chain(on_disk).take(MAX_WORKSPACE_SYMBOLS).collect()
}

fn call_item(open: &Open, item: Item) -> CallHierarchyItem {
    CallHierarchyItem {
        name: title(&item),
        kind: kind(&item),
        uri: open.uri.clone(),
        range: open.range(item.span),
        selection_range: open.range(item.name_span),
        detail: Some(item.detail),
        tags: None,
        data: None,
    }
}

fn call(open: &Open, call: ide::Call) -> (CallHierarchyItem, Vec<Range>) {
    (call_item(open, call.other), call.sites.into_iter().map(|site| open.range(site)).collect())
}

pub(crate) fn call_root(
    job: &Job,
    params: CallHierarchyPrepareParams,
) -> Reply<Option<Vec<CallHierarchyItem>>> {
    let item =
        ide::item_at(job.document(), job.offset(params.text_document_position_params.position));
    Ok(item.map(|item| vec![call_item(&job.open, item)]))
}

pub(crate) fn callers(
    job: &Job,
    params: CallHierarchyIncomingCallsParams,
) -> Reply<Option<Vec<CallHierarchyIncomingCall>>> {
    let calls =
        ide::callers(job.document(), job.offset(params.item.selection_range.start)).into_iter();
    Ok(Some(
        calls
            .map(|it| call(&job.open, it))
            .map(|(from, from_ranges)| CallHierarchyIncomingCall { from, from_ranges })
            .collect(),
    ))
}

pub(crate) fn callees(
    job: &Job,
    params: CallHierarchyOutgoingCallsParams,
) -> Reply<Option<Vec<CallHierarchyOutgoingCall>>> {
    let calls =
        ide::callees(job.document(), job.offset(params.item.selection_range.start)).into_iter();
    Ok(Some(
        calls
            .map(|it| call(&job.open, it))
            .map(|(to, from_ranges)| CallHierarchyOutgoingCall { to, from_ranges })
            .collect(),
    ))
}
