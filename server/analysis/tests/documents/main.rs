//! Documents, through text in and text out.

mod diagnostics;
mod incremental;
mod large;
mod lowering;
mod repeats;

use analysis::Document;
use ir::{Cancel, Place, Registry};
use std::fmt::Write;
use std::sync::Arc;

fn registry() -> Registry {
    let mut registry = Registry::new();
    dialects_scalar::register(&mut registry);
    passes_general::register(&mut registry);
    passes_affine::register(&mut registry);
    registry
}

fn open_with(text: &str, registry: Registry) -> Document {
    let mut document = Document::new(text, Arc::new(registry));
    assert!(document.refresh(&Cancel::default()));
    document
}

fn open(text: &str) -> Document {
    open_with(text, registry())
}

/// Replaces the first `old` in the text.
fn replace(document: &mut Document, old: &str, new: &str) {
    let at = document.rope().to_string().find(old).unwrap();
    document.edit(at..at + old.len(), new);
    assert!(document.refresh(&Cancel::default()));
}

fn position(document: &Document, offset: u32) -> String {
    let line = document.rope().byte_to_line(offset as usize);
    format!("{}:{}", line + 1, offset as usize - document.rope().line_to_byte(line) + 1)
}

fn report(document: &Document) -> String {
    let mut text = String::new();
    for diagnostic in document.diagnostics() {
        let at = position(document, diagnostic.span.start);
        writeln!(text, "{at}: {:?}: {}", diagnostic.severity, diagnostic.message).unwrap();
        for note in diagnostic.notes {
            let at = match note.place {
                Some(Place::Span(span)) => position(document, span.start) + ": ",
                _ => String::new(),
            };
            writeln!(text, "  {at}{}", note.message.lines().next().unwrap()).unwrap();
        }
    }
    text
}
