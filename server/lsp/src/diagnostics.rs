//! Diagnostics in LSP's terms.

use crate::types::{
    self, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Position, Range, Url,
};
use ir::{Attr, Diagnostic, Place, Severity, Span};
use std::path::Path;

/// A position in another file. Both numbers count from 1, and a relative path starts at the document.
pub(crate) fn file_location(
    document: &Url,
    path: &Path,
    line: u32,
    column: u32,
) -> Option<Location> {
    let beside = || Url::from_file_path(crate::open::path_of(document)?.parent()?.join(path)).ok();
    let uri = Url::from_file_path(path).ok().or_else(beside)?;
    let position = Position::new(line.saturating_sub(1), column.saturating_sub(1));
    Some(Location::new(uri, Range::new(position, position)))
}

pub(crate) fn convert(
    uri: &Url,
    range_of: &dyn Fn(Span) -> Range,
    diagnostic: &Diagnostic,
) -> types::Diagnostic {
    let range = range_of(diagnostic.span);
    let mut related = Vec::new();
    for note in &diagnostic.notes {
        let location = match &note.place {
            Some(Place::Span(span)) => Some(Location::new(uri.clone(), range_of(*span))),
            Some(Place::File { path, line, column }) => file_location(uri, path, *line, *column),
            _ => None,
        };
        let location = location.unwrap_or_else(|| Location::new(uri.clone(), range));
        related.push(DiagnosticRelatedInformation { location, message: note.message.clone() });
    }
    for (path, line, column) in diagnostic.location.iter().flat_map(source_positions) {
        let location = file_location(uri, Path::new(&path), line, column);
        let location = location.unwrap_or_else(|| Location::new(uri.clone(), range));
        related.push(DiagnosticRelatedInformation {
            location,
            message: format!("the op comes from {path}:{line}:{column}"),
        });
    }
    types::Diagnostic {
        range,
        severity: Some(match diagnostic.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Remark => DiagnosticSeverity::INFORMATION,
            Severity::Hint => DiagnosticSeverity::HINT,
        }),
        source: Some("mlir-analyzer".into()),
        message: diagnostic.message.clone(),
        related_information: (!related.is_empty()).then_some(related),
        ..types::Diagnostic::default()
    }
}

/// The first few `"file":line:column` inside a location.
fn source_positions(location: &Attr) -> Vec<(String, u32, u32)> {
    const MAX_POSITIONS: usize = 8;
    let mut found = Vec::new();
    ir::attr::Walker::default().walk(ir::attr::Part::Attr(location), &mut |part| {
        if let ir::attr::Part::Attr(attr) = part
            && let Some(ir::attr::Location::File { file, line, column, .. }) = attr.as_location()
            && found.len() < MAX_POSITIONS
        {
            found.push((file.to_string(), *line, *column));
        }
        found.len() < MAX_POSITIONS
    });
    found
}
