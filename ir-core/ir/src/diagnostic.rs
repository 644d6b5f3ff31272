//! Errors, warnings and their notes.

use crate::{Attr, Name, Span};
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    Remark,
    /// Shown quietly in the editor, and never by `opt`.
    Hint,
}

/// Where a note or a definition lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// In the text that the diagnostic itself refers to.
    Span(Span),
    /// At the definition of a symbol that lies outside the unit.
    Symbol(Name),
    /// In another file; both numbers count from 1.
    File { path: PathBuf, line: u32, column: u32 },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// Without a place, the note stands at its diagnostic.
    pub place: Option<Place>,
    pub message: String,
    /// `mlir-opt` has no such note, so `expected-note` lines need not mention it.
    pub is_ours: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub notes: Vec<Note>,
    /// The `loc(...)` of the op at fault.
    pub location: Option<Attr>,
}

/// The outcome of a check, a parse or a pass.
pub type Checked<T = ()> = Result<T, Box<Diagnostic>>;

impl Diagnostic {
    pub fn new(severity: Severity, span: Span, message: impl Into<String>) -> Box<Diagnostic> {
        let message = message.into();
        Box::new(Diagnostic { severity, span, message, notes: Vec::new(), location: None })
    }

    pub fn error(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
        Diagnostic::new(Severity::Error, span, message)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Adds a note that `mlir-opt` gives too.
    pub fn note(self: Box<Self>, span: Span, message: impl Into<String>) -> Box<Self> {
        self.note_at(Place::Span(span), message)
    }

    pub fn note_at(mut self: Box<Self>, place: Place, message: impl Into<String>) -> Box<Self> {
        self.notes.push(Note { place: Some(place), message: message.into(), is_ours: false });
        self
    }

    /// Adds a note of our own that explains the cause.
    pub fn help(mut self: Box<Self>, message: impl Into<String>) -> Box<Self> {
        self.notes.push(Note { place: None, message: message.into(), is_ours: true });
        self
    }

    pub fn help_at(mut self: Box<Self>, place: Place, message: impl Into<String>) -> Box<Self> {
        self.notes.push(Note { place: Some(place), message: message.into(), is_ours: true });
        self
    }

    /// Names the first character of `text` if it is one that comes with pasting and is hard to see.
    pub fn naming_stray(self: Box<Self>, text: &str) -> Box<Self> {
        let Some(stray) = text.chars().next() else { return self };
        let (name, fix) = match stray {
            '\u{1b}' => ("the start of a terminal's colour code", "remove the code"),
            '“' | '”' | '„' => ("a typographic quote", "write '\"'"),
            '–' | '—' | '−' => ("a typographic dash", "write '-'"),
            '\u{200b}'..='\u{200f}' | '\u{feff}' | '\u{ad}' => ("invisible", "remove it"),
            _ if stray.is_whitespace() && !stray.is_ascii() => {
                ("a special space", "write a plain one")
            }
            _ => return self,
        };
        self.help(format!("the character U+{:04X} is {name}; {fix}", u32::from(stray)))
    }

    /// Says that no errors are looked for after this one.
    pub(crate) fn at_error_limit(self: Box<Self>) -> Box<Self> {
        let limit = crate::limits::ERRORS;
        self.help(format!("the limit of {limit} errors is reached, so the rest is not checked"))
    }

    /// Moves the diagnostic and its notes `by` bytes down the text.
    pub fn shift(&mut self, by: usize) {
        self.span = self.span.shifted(by);
        for note in &mut self.notes {
            if let Some(Place::Span(span)) = &mut note.place {
                *span = span.shifted(by);
            }
        }
    }
}

/// Fails the enclosing check with `'name' op <message>` unless the condition holds.
#[macro_export]
macro_rules! require {
    ($op:expr, $condition:expr, $($message:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($op.error(format!($($message)+)));
        }
    }};
}

/// The candidate that `typed` is most likely a misspelling of.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 200;
    let allowed = (typed.len() / 3).clamp(1, 4);
    candidates
        .into_iter()
        .filter(|name| name.len() <= LONGEST_NAME && name.len().abs_diff(typed.len()) <= allowed)
        .map(|name| (strsim::osa_distance(typed, name), name))
        .filter(|&(distance, _)| (1..=allowed).contains(&distance))
        .min()
        .map(|(_, name)| name)
}

/// `a, b, c`
pub fn joined<T: std::fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// `'a', 'b', 'c'`, as MLIR lists types in its messages.
pub fn quoted<T: std::fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    joined(items.into_iter().map(|item| format!("'{item}'")))
}
