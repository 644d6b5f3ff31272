//! Diagnostics as text: a line `file:line:column: error: message`, then the source that it is about.

use std::fmt::Write;
use std::io::IsTerminal;

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use ir::{Diagnostic, Place, Severity, Span};

use crate::Source;

/// Bytes of a long line that are shown before the place, and from it on.
const SHOWN_BEFORE: usize = 80;
const SHOWN_AFTER: usize = 160;
/// Later diagnostics of one file get no snippet.
const MAX_SNIPPETS: usize = 200;

/// Whether to write colours to `stream`. `NO_COLOR` and `CLICOLOR_FORCE` are obeyed.
pub fn wants_colour(stream: &impl IsTerminal) -> bool {
    let is_set =
        |name| std::env::var_os(name).is_some_and(|value| !value.is_empty() && value != "0");
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    !is_set("NO_COLOR") && (is_set("CLICOLOR_FORCE") || (stream.is_terminal() && !is_dumb))
}

/// The word for a severity.
pub fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Remark => "remark",
        Severity::Hint => "note",
    }
}

/// Writes the diagnostics of one source.
pub struct Reporter<'a> {
    source: &'a Source<'a>,
    colour: bool,
    snippets: usize,
}

impl<'a> Reporter<'a> {
    pub fn new(source: &'a Source<'a>, colour: bool) -> Reporter<'a> {
        Reporter { source, colour, snippets: 0 }
    }

    /// Appends a diagnostic and its notes to `out`.
    pub fn write(&mut self, diagnostic: &Diagnostic, out: &mut String) {
        let Diagnostic { severity, span, .. } = *diagnostic;
        self.header(&self.place(span), severity, &diagnostic.message, out);
        self.snippet(span, severity, out);
        for note in &diagnostic.notes {
            match &note.place {
                Some(Place::Span(at)) if *at != span => {
                    self.header(&self.place(*at), Severity::Hint, &note.message, out);
                    self.snippet(*at, Severity::Hint, out);
                }
                Some(Place::File { path, line, column }) => {
                    let place = format!("{}:{line}:{column}", path.display());
                    self.header(&place, Severity::Hint, &note.message, out);
                }
                _ => self.header(&self.place(span), Severity::Hint, &note.message, out),
            }
        }
        let location = diagnostic.location.as_ref().map(ToString::to_string);
        if let Some(location) = location.filter(|location| location != "loc(unknown)") {
            self.header(
                &self.place(span),
                Severity::Hint,
                &format!("the op is from {location}"),
                out,
            );
        }
    }

    fn place(&self, span: Span) -> String {
        let (line, column) = self.source.position(span.start as usize);
        format!("{}:{line}:{column}", self.source.name)
    }

    fn header(&self, place: &str, severity: Severity, message: &str, out: &mut String) {
        let hue = match severity {
            Severity::Error => AnsiColor::BrightRed,
            Severity::Warning => AnsiColor::Yellow,
            Severity::Remark | Severity::Hint => AnsiColor::BrightCyan,
        };
        let [bold, hued] = match self.colour {
            true => [Style::new().bold(), hue.on_default().bold()],
            false => [Style::new(); 2],
        };
        let _ = write!(out, "{bold}{place}:{bold:#} {hued}{}:{hued:#} ", severity_name(severity));
        // A message can quote the input, whose control characters a terminal would obey.
        let shown = |c: char| if c.is_control() && c != '\n' && c != '\t' { '\u{fffd}' } else { c };
        out.extend(message.trim_end_matches('\n').chars().map(shown));
        out.push('\n');
    }

    fn snippet(&mut self, span: Span, severity: Severity, out: &mut String) {
        let text = self.source.text;
        let (number, _) = self.source.position(span.start as usize);
        let Some(line) = self.source.line(number).filter(|line| !line.is_empty()) else { return };
        self.snippets += 1;
        if self.snippets > MAX_SNIPPETS {
            return;
        }
        let start = text.floor_char_boundary((span.start as usize).min(line.end));
        let from = text.floor_char_boundary(line.start.max(start.saturating_sub(SHOWN_BEFORE)));
        let to = text.floor_char_boundary(line.end.min(start + SHOWN_AFTER));
        let end = text.floor_char_boundary((span.end as usize).clamp(start, to));
        let cut = |is_cut| if is_cut { "..." } else { "" };
        let opening = cut(from > line.start);
        let shown = format!("{opening}{}{}", &text[from..to], cut(to < line.end));
        let marked = start - from + opening.len()..end - from + opening.len();
        let level = match severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Remark | Severity::Hint => Level::HELP,
        };
        let snippet = Snippet::source(&shown)
            .line_start(number)
            .annotation(AnnotationKind::Primary.span(marked));
        let renderer = if self.colour { Renderer::styled() } else { Renderer::plain() };
        let renderer = renderer.term_width(4 * (SHOWN_BEFORE + SHOWN_AFTER));
        let rendered = renderer.render(&[Group::with_level(level).element(snippet)]);
        // The first line is an empty gutter.
        for line in rendered.lines().skip(1) {
            let _ = writeln!(out, "{line}");
        }
    }
}
