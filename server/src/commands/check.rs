//! `check`: the editor's diagnostics.

use std::collections::HashSet;
use std::path::Path;

use ir::{Cancel, Diagnostic, Place, Registry, Span};
use ir_driver::Source;
use ir_driver::terminal::severity_name;
use serde_json::{Value, json};
use tools::{Effort, Validate, Workspace};

use crate::arguments::{Check, Format};
use crate::documents::{self, Document, Refusal};

pub fn run(workspace: &Workspace, arguments: &Check) -> Result<u8, Refusal> {
    let validate = if arguments.validate { Validate::All } else { Validate::No };
    let effort = Effort { whole_module: true, validate, ..Effort::default() };
    let mut findings = Findings { format: arguments.format, status: 0, json: Vec::new() };
    let mut seen = HashSet::new();
    for path in documents::files(&arguments.paths)? {
        let document = match Document::open(workspace, &path, &arguments.passes) {
            Ok(document) => document,
            Err(Refusal { status, file: Some(file), message }) => {
                findings.add(&file, "", &[*Diagnostic::error(Span::default(), message)]);
                findings.status = findings.status.max(status);
                continue;
            }
            Err(refusal) => return Err(refusal),
        };
        let Document { name, text, project, plan } = &document;
        for problems in
            project.problems(text).into_iter().filter(|problems| seen.insert(problems.path.clone()))
        {
            findings.add(
                &problems.path.display().to_string(),
                &problems.text,
                &problems.diagnostics,
            );
        }
        let diagnostics = import_errors(&path, text, project.registry()).unwrap_or_else(|| {
            plan.notice().into_iter().chain(plan.check(text, effort, &Cancel::default())).collect()
        });
        findings.add(name, text, &diagnostics);
    }
    if arguments.format == Format::Json {
        let printed = ir_driver::write_stdout(&format!("{:#}\n", Value::Array(findings.json)));
        return Ok(findings.status.max(printed));
    }
    Ok(findings.status)
}

/// The faults of a file in a language that is imported, such as LLVM IR.
fn import_errors(path: &Path, text: &str, registry: &Registry) -> Option<Vec<Diagnostic>> {
    let importer = registry.importer(path.file_name()?.to_str()?)?;
    Some(importer.import(text, registry)?.diagnostics)
}

struct Findings {
    format: Format,
    status: u8,
    json: Vec<Value>,
}

impl Findings {
    fn add(&mut self, name: &str, text: &str, diagnostics: &[Diagnostic]) {
        self.status = self.status.max(u8::from(diagnostics.iter().any(Diagnostic::is_error)));
        let source = Source::new(name, text);
        match self.format {
            Format::Text => documents::report(name, text, diagnostics),
            Format::Json => {
                self.json.extend(diagnostics.iter().map(|diagnostic| to_json(diagnostic, &source)))
            }
        }
    }
}

fn to_json(diagnostic: &Diagnostic, source: &Source) -> Value {
    let located = |span: Span, message: &str| {
        let [(line, column), (end_line, end_column)] =
            [span.start, span.end].map(|at| source.position(at as usize));
        json!({"file": source.name, "line": line, "column": column, "endLine": end_line, "endColumn": end_column, "message": message})
    };
    let note = |note: &ir::Note| match &note.place {
        Some(Place::Span(span)) => located(*span, &note.message),
        Some(Place::File { path, line, column }) => {
            json!({"file": path.display().to_string(), "line": line, "column": column, "endLine": line, "endColumn": column, "message": note.message})
        }
        _ => located(diagnostic.span, &note.message),
    };
    let mut value = located(diagnostic.span, &diagnostic.message);
    value["severity"] = severity_name(diagnostic.severity).into();
    value["notes"] = diagnostic.notes.iter().map(note).collect();
    if let Some(location) = &diagnostic.location {
        value["location"] = location.to_string().into();
    }
    value
}
