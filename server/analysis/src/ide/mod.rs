//! The editor's questions about a document. Offsets and spans count bytes of the document, and answers
//! are plain data.

mod complete;
mod cursor;
mod fixes;
mod format;
mod forms;
mod graph;
mod hints;
mod hover;
mod import;
mod log;
mod names;
mod outline;
mod rename;
mod run_line;
mod signature;
mod sketch;
mod stages;
mod structure;
mod template;
#[cfg(test)]
mod tests;

pub use complete::{Completion, CompletionKind, Completions, completions, matches_loosely};
pub use fixes::{Fix, breaks_nothing, quick_fixes};
pub use format::{format, format_edits};
pub use forms::other_form;
pub use graph::{Edge, Graph, GraphBlock, graph};
pub use hints::{Highlight, HighlightKind, highlights, inlay_hints, unneeded};
pub use hover::{Hover, HoverPart, hover};
pub use import::import_preview;
pub use log::{is_log, log_preview};
pub use names::{Reference, definition, references};
pub use outline::{
    Call, Item, ItemKind, callees, callers, evident_symbols, function_at, item_at, outline,
};
pub use rename::{rename, rename_target};
pub use signature::{Signature, signature};
pub use stages::{Staged, edit_stages};
pub use structure::{Fold, folds, selection};

use ir::Span;

/// New text for a span.
pub type Edit = (Span, String);

/// `text` after edits that do not overlap.
pub fn apply_edits(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(span, _)| *span);
    let (mut edited, mut done) = (String::with_capacity(text.len()), 0);
    for (span, new) in edits {
        edited += &text[done..span.start as usize];
        edited += &new;
        done = span.end as usize;
    }
    edited + &text[done..]
}

/// Lines longer than this are cut short wherever text is shown.
const MAX_SHOWN_BYTES: usize = 240;

/// `line`, without its middle if it is long. The end stays, since that is where types stand.
fn elided(line: &str) -> String {
    if line.len() <= MAX_SHOWN_BYTES {
        return line.to_owned();
    }
    let head = line.floor_char_boundary(MAX_SHOWN_BYTES * 2 / 3);
    let tail = line.ceil_char_boundary(line.len() - MAX_SHOWN_BYTES / 4);
    format!("{} … {}", &line[..head], &line[tail..])
}
