//! MLIR text as the editor sees it: with recovery, the verifier, an edit, and questions.
#![no_main]

use analysis::{Document, ide};
use ir::parse::Parsed;
use ir::print::{PrintOptions, print};
use ir::{Cancel, OpRef, Piece, Registry, Span};

fuzz::target!(|text| {
    let cancel = Cancel::default();
    let mut document = Document::new(text, fuzz::REGISTRY.clone());
    document.refresh(&cancel);
    let at_first = document.diagnostics();

    let middle = text.floor_char_boundary(text.len() / 2);
    ide::hover(&document, middle, &cancel);
    ide::completions(&document, middle);
    ide::references(&document, middle);
    ide::signature(&document, middle);
    ide::outline(&document);
    ide::highlights(&document, Span::new(0, text.len()));
    ide::format(text);

    let end = text.ceil_char_boundary(middle + 8);
    for (range, typed) in [(middle..end, ""), (middle..middle, &text[middle..end])] {
        document.edit(range, typed);
        document.refresh(&cancel);
    }
    assert!(document.diagnostics() == at_first, "an edit and its undoing change the diagnostics");

    let parsed = ir::parse::parse(text, &fuzz::REGISTRY, &Default::default());
    assert_same_without_caches(text, &parsed);
    let body = &parsed.body;
    let is_printable = body.find_op(body.root(), |op| lacks_type(op) || has_layout(op)).is_none();
    if !parsed.has_errors() && is_printable && fuzz::is_valid(body) {
        fuzz::assert_readable(body);
    }
});

/// The parser recalls lines that it has read with the same dialects, here also in earlier runs.
fn assert_same_without_caches(text: &str, parsed: &Parsed) {
    let mut renewed = Registry::clone(&fuzz::REGISTRY);
    renewed.add_dialect(&ir::builtin::DIALECT);
    let fresh = ir::parse::parse(text, &renewed, &Default::default());
    assert_eq!(parsed.diagnostics, fresh.diagnostics, "caches change the diagnostics");
    if parsed.is_whole {
        let faults = |proven| {
            let options = ir::VerifyOptions { proven, ..Default::default() };
            ir::verify(&parsed.body, parsed.body.root(), &options)
        };
        assert_eq!(faults(&parsed.proven), faults(&[]), "proven ops hide a fault");
    }
    if !parsed.has_errors() {
        let options = PrintOptions { generic: true, ..PrintOptions::default() };
        let printed = |it: &Parsed| print(&it.body, it.body.root(), &options).text;
        assert_eq!(printed(parsed), printed(&fresh), "caches change the IR");
    }
}

/// `opt` refuses to print an op that would have to state a type that is not known.
fn lacks_type(op: OpRef<'_>) -> bool {
    let mut values = op.operands().iter().chain(op.results());
    !op.is_unparsed() && values.any(|&value| op.body.ty(value).is_unknown())
}

/// Where unknown syntax runs over several lines, its end is guessed from the indentation.
fn has_layout(op: OpRef<'_>) -> bool {
    let mut pieces = op.foreign().into_iter().flat_map(|it| it.unparsed.iter().flatten());
    pieces.any(|piece| matches!(piece, Piece::Text(text) if text.contains(['\n', '\r'])))
}
