//! `expected-error`, `-warning`, `-remark` and `-note` comments, matched against diagnostics.

use std::ops::Range;

use ir::{Diagnostic, Note, Place, Severity, Span};
use regex::Regex;

use crate::Source;
use crate::terminal::severity_name;

/// The `expected-*` comments of a text.
#[derive(Clone, Debug, Default)]
pub struct Expectations {
    /// Sorted by the start of their targets; those for an unknown location come first.
    items: Vec<Expectation>,
    malformed: Vec<Diagnostic>,
    /// Where each chunk starts.
    chunks: Vec<usize>,
}

#[derive(Clone, Debug)]
struct Expectation {
    kind: &'static str,
    span: Span,
    /// The line that it is about, with its line break. `None` for `@unknown`.
    target: Option<Range<u32>>,
    text: String,
    regex: Option<Regex>,
}

/// A comment whose place has not been worked out.
struct Comment<'a> {
    kind: &'static str,
    is_regex: bool,
    place: &'a str,
    text: &'a str,
    span: Span,
    line: usize,
}

impl Expectations {
    pub fn scan(text: &str) -> Expectations {
        let source = Source::new("", text);
        let mut comments: Vec<Comment> = Vec::new();
        for at in memchr::memmem::find_iter(text.as_bytes(), "expected-") {
            if comments.last().is_none_or(|last| last.span.end as usize <= at) {
                comments.extend(read_comment(&source, at));
            }
        }
        let mut expectations = Expectations::default();
        // `@above` and `@below` pass over the lines that hold expectations themselves.
        for run in comments.chunk_by(|a, b| a.line + 1 == b.line) {
            let around = (run[0].line - 1, run[run.len() - 1].line + 1);
            for comment in run {
                match comment.resolve(&source, around) {
                    Ok(expectation) => expectations.items.push(expectation),
                    Err(reason) => {
                        expectations.malformed.push(*Diagnostic::error(comment.span, reason))
                    }
                }
            }
        }
        if !comments.is_empty() {
            expectations.chunks =
                ir::parse::split_chunks(text).iter().map(|chunk| chunk.start).collect();
        }
        expectations.items.sort_by_key(|item| item.target.as_ref().map(|target| target.start));
        expectations
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.malformed.is_empty()
    }

    /// Errors on the comments that cannot be read.
    pub fn malformed(&self) -> &[Diagnostic] {
        &self.malformed
    }

    /// A quick first answer: drops the diagnostics that are expected, and the other errors of a chunk
    /// with an expected error, since `mlir-opt` may stop before it reaches them.
    pub fn hide_met(&self, diagnostics: &mut Vec<Diagnostic>) {
        let mut met = vec![false; self.items.len()];
        let chunk_of = |found: &Diagnostic| {
            self.chunks.partition_point(|start| *start <= found.span.start as usize)
        };
        let mut failing = vec![false; self.chunks.len() + 1];
        diagnostics.retain(|diagnostic| {
            let is_met = self.meet_diagnostic(diagnostic, &mut met);
            failing[chunk_of(diagnostic)] |= is_met && diagnostic.is_error();
            !is_met
        });
        diagnostics.retain(|diagnostic| !(diagnostic.is_error() && failing[chunk_of(diagnostic)]));
    }

    /// Drops the diagnostics that are expected, and returns an error on each comment that is not met.
    pub fn settle(&self, diagnostics: &mut Vec<Diagnostic>) -> Vec<Diagnostic> {
        let mut met = vec![false; self.items.len()];
        diagnostics.retain(|diagnostic| {
            for note in &diagnostic.notes {
                self.meet_note(diagnostic, note, &mut met);
            }
            !self.meet_diagnostic(diagnostic, &mut met)
        });
        self.unmet(&met).collect()
    }

    /// The errors of `mlir-opt --verify-diagnostics`: what is unexpected, then what is missing.
    pub(crate) fn verify(
        &self,
        diagnostics: &[Diagnostic],
        only_expected: bool,
    ) -> Vec<Diagnostic> {
        let mut met = vec![false; self.items.len()];
        let mut errors = self.malformed.clone();
        let mut unexpected = |kind: &str, span: Span, message: &str| {
            let other_kind = self.about(span.start).find(|(_, item)| item.matches(message));
            errors.extend(match other_kind {
                Some((_, item)) => {
                    let message =
                        format!("'{kind}' diagnostic emitted when expecting a '{}'", item.kind);
                    Some(*Diagnostic::error(item.span, message))
                }
                None if only_expected => None,
                None => Some(*Diagnostic::error(span, format!("unexpected {kind}: {message}"))),
            });
        };
        for diagnostic in diagnostics {
            if !self.meet_diagnostic(diagnostic, &mut met) {
                unexpected(
                    severity_name(diagnostic.severity),
                    diagnostic.span,
                    &diagnostic.message,
                );
            }
            for note in &diagnostic.notes {
                if !self.meet_note(diagnostic, note, &mut met) && !note.is_ours {
                    unexpected("note", note_span(diagnostic, note), &note.message);
                }
            }
        }
        errors.extend(self.unmet(&met));
        errors
    }

    fn unmet<'a>(&'a self, met: &'a [bool]) -> impl Iterator<Item = Diagnostic> + 'a {
        self.items.iter().zip(met).filter(|(_, met)| !**met).map(|(item, _)| {
            let message = format!("expected {} \"{}\" was not produced", item.kind, item.text);
            *Diagnostic::error(item.span, message)
        })
    }

    /// The expectations for the line that holds `offset`, and those for an unknown location.
    fn about(&self, offset: u32) -> impl Iterator<Item = (usize, &Expectation)> {
        let first =
            self.items.partition_point(|i| i.target.as_ref().is_none_or(|t| t.end <= offset));
        let all = self.items.iter().enumerate();
        let here = all.clone().skip(first);
        let here =
            here.take_while(move |(_, i)| i.target.as_ref().is_some_and(|t| t.start <= offset));
        here.chain(all.take_while(|(_, item)| item.target.is_none()))
    }

    fn meet(&self, kind: &str, span: Span, message: &str, met: &mut [bool]) -> bool {
        let matching = self.about(span.start).filter(|(_, i)| i.kind == kind && i.matches(message));
        let chosen = matching.map(|(index, _)| index).min_by_key(|&index| met[index]);
        chosen.map(|index| met[index] = true).is_some()
    }

    fn meet_diagnostic(&self, diagnostic: &Diagnostic, met: &mut [bool]) -> bool {
        diagnostic.severity != Severity::Hint
            && self.meet(
                severity_name(diagnostic.severity),
                diagnostic.span,
                &diagnostic.message,
                met,
            )
    }

    fn meet_note(&self, diagnostic: &Diagnostic, note: &Note, met: &mut [bool]) -> bool {
        self.meet("note", note_span(diagnostic, note), &note.message, met)
    }
}

fn note_span(diagnostic: &Diagnostic, note: &Note) -> Span {
    if let Some(Place::Span(span)) = note.place { span } else { diagnostic.span }
}

impl Expectation {
    fn matches(&self, message: &str) -> bool {
        self.regex.as_ref().map_or_else(|| message.contains(&self.text), |re| re.is_match(message))
    }
}

fn read_comment<'a>(source: &Source<'a>, at: usize) -> Option<Comment<'a>> {
    let (line, _) = source.position(at);
    let whole = source.text[at..source.line(line)?.end].trim_end();
    let rest = whole.strip_prefix("expected-")?;
    let kinds = ["error", "warning", "remark", "note"];
    let (kind, rest) = kinds.iter().find_map(|kind| Some((*kind, rest.strip_prefix(kind)?)))?;
    let (is_regex, rest) = rest.strip_prefix("-re").map_or((false, rest), |rest| (true, rest));
    let rest = rest.trim_start_matches(' ');
    let after_place =
        rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "@+-".contains(c));
    let place = &rest[..rest.len() - after_place.len()];
    let is_offset =
        (place.starts_with("@+") || place.starts_with("@-")) && place[1..].parse::<i64>().is_ok();
    let text = after_place.trim_start_matches(' ').strip_prefix("{{")?.strip_suffix("}}")?;
    let span = Span::new(at, at + whole.len());
    (is_offset || matches!(place, "" | "@above" | "@below" | "@unknown")).then_some(Comment {
        kind,
        is_regex,
        place,
        text,
        span,
        line,
    })
}

impl Comment<'_> {
    fn resolve(&self, source: &Source, around: (usize, usize)) -> Result<Expectation, String> {
        let line = match self.place {
            "" => Some(self.line),
            "@above" => Some(around.0),
            "@below" => Some(around.1),
            "@unknown" => None,
            offset => Some(self.line.saturating_add_signed(offset[1..].parse().unwrap_or(0))),
        };
        let target = line.map(|line| match source.line(line) {
            Some(bytes) => {
                let next = source.line(line + 1).map_or(bytes.end + 1, |next| next.start);
                bytes.start as u32..next as u32
            }
            None => u32::MAX..u32::MAX,
        });
        let regex = self.is_regex.then(|| regex_of(self.text)).transpose()?;
        Ok(Expectation { kind: self.kind, span: self.span, target, text: self.text.into(), regex })
    }
}

/// In the text of an `-re` comment, only what stands in double braces is a regex.
fn regex_of(mut text: &str) -> Result<Regex, String> {
    let mut pattern = String::from("(?s)");
    while let Some((plain, rest)) = text.split_once("{{") {
        let (inner, rest) = rest.split_once("}}").ok_or("found start of regex with no end '}}'")?;
        pattern += &format!("{}({inner})", regex::escape(plain));
        text = rest;
    }
    Regex::new(&(pattern + &regex::escape(text))).map_err(|error| {
        let reason = error.to_string();
        format!("invalid regex: {}", reason.rsplit("error: ").next().unwrap_or(&reason))
    })
}

/// The comment that, on the line above a diagnostic, expects it.
pub fn comment_for(diagnostic: &Diagnostic) -> String {
    let first_line = diagnostic.message.lines().next().unwrap_or("");
    format!("// expected-{} @below {{{{{first_line}}}}}", severity_name(diagnostic.severity))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Diagnostics are errors, each at the first place where its word stands.
    fn verify(text: &str, found: &[(&str, &str)]) -> Vec<String> {
        let error = |(word, message): &(&str, &str)| {
            let at = text.find(word).unwrap();
            *Diagnostic::error(Span::new(at, at), *message)
        };
        let found: Vec<_> = found.iter().map(error).collect();
        Expectations::scan(text).verify(&found, false).into_iter().map(|d| d.message).collect()
    }

    #[test]
    fn each_way_to_name_a_line() {
        let text = "// expected-error @below {{one}}\r\n// expected-error@+1{{two}}\r\n\
                    OP // expected-error {{three}}\r\n// expected-error @-1 {{four}}";
        let found = [("OP", "two"), ("OP", "a three b"), ("OP", "four")];
        assert_eq!(verify(text, &found), ["expected error \"one\" was not produced"]);
        let text = "// expected-error @below {{a}}\n// expected-error @below {{b}}\nOP\n\
                    // expected-error-re @above {{c.{{[0-9]+}}}}\n";
        assert!(verify(text, &[("OP", "a"), ("OP", "b"), ("OP", "c.12")]).is_empty());
        assert_eq!(verify(text, &[("OP", "a"), ("OP", "b"), ("OP", "cx1")]).len(), 2);
    }

    #[test]
    fn wrong_kind_wrong_line_and_bad_regex() {
        let wrong_kind = verify("OP // expected-warning {{a}}", &[("OP", "a")]);
        assert_eq!(wrong_kind[0], "'error' diagnostic emitted when expecting a 'warning'");
        let wrong_line = verify("OP\n// expected-error @-7 {{a}}", &[("OP", "a")]);
        assert_eq!(wrong_line, ["unexpected error: a", "expected error \"a\" was not produced"]);
        assert_eq!(verify("// expected-note-re {{{{(}}}}", &[]), ["invalid regex: unclosed group"]);
    }
}
