//! MLIR text as the editor sees it: with recovery, the verifier, an edit, and questions.
#![no_main]

use analysis::{Document, ide};
use ir::{Cancel, Span};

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
    let body = &parsed.body;
    let is_understood = body.find_op(body.root(), |op| op.is_unparsed()).is_none();
    if !parsed.has_errors() && is_understood && fuzz::is_valid(body) {
        fuzz::assert_readable(body);
    }
});
