//! Code actions: fixes, passes to preview or apply, and the user's tools.

use super::commands::command;
use super::preview::{At, has_ops, unit_near};
use crate::job::{Failure, Job, Reply};
use crate::open::Language;
use crate::types::*;
use analysis::UnitRef;
use analysis::ide::{self, Edit};
use ir::pass::{Pipeline, Step};
use ir::{Severity, Span};
use serde::{Deserialize, Serialize};
use serde_json::json;

const PREVIEW: CodeActionKind = CodeActionKind::new("refactor.preview");
/// Editors ask for actions at each move of the cursor, so passes are not tried on more text than this.
pub(super) const MAX_TRIED_BYTES: usize = 256 << 10;

/// What an action will do, once it is chosen.
#[derive(Deserialize, Serialize)]
pub(crate) struct Deferred {
    pub at: At,
    version: i32,
    work: Work,
}

#[derive(Deserialize, Serialize)]
enum Work {
    Pass(String),
    Advised(String),
    OtherForm,
    WriteChecks,
}

struct Menu<'a> {
    job: &'a Job,
    at: At,
    only: Option<Vec<CodeActionKind>>,
    actions: Vec<CodeAction>,
}

impl Menu<'_> {
    fn wants(&self, kind: &CodeActionKind) -> bool {
        let covers = |wanted: &CodeActionKind| {
            format!("{}.", kind.as_str()).starts_with(&format!("{}.", wanted.as_str()))
        };
        self.only.as_ref().is_none_or(|only| only.iter().any(covers))
    }

    fn add(&mut self, kind: CodeActionKind, title: &str, action: CodeAction) {
        if self.wants(&kind) {
            self.actions.push(CodeAction { title: title.into(), kind: Some(kind), ..action });
        }
    }

    fn add_command(&mut self, kind: CodeActionKind, title: &str, name: &str, at: &At) {
        self.add(
            kind,
            title,
            CodeAction {
                command: Some(command(self.job, title, name, at)),
                ..CodeAction::default()
            },
        );
    }

    /// A client that cannot ask for the edits later gets them now; they are `known` if trying gave them.
    fn add_edit(
        &mut self,
        kind: CodeActionKind,
        title: &str,
        work: Work,
        known: Option<Vec<Edit>>,
    ) {
        let deferred = Deferred { at: self.at.clone(), version: self.job.open.version, work };
        if self.job.server.client().resolves_edits {
            self.add(
                kind,
                title,
                CodeAction { data: Some(json!(deferred)), ..CodeAction::default() },
            );
        } else if let Some(edits) =
            known.or_else(|| self.wants(&kind).then(|| edits_of(self.job, &deferred).ok())?)
        {
            self.add(
                kind,
                title,
                CodeAction { edit: Some(self.job.workspace_edit(edits)), ..CodeAction::default() },
            );
        }
    }

    fn add_fix(&mut self, title: &str, edit: Edit, cured: Vec<Diagnostic>, is_preferred: bool) {
        let edit = Some(self.job.workspace_edit(vec![edit]));
        let action = CodeAction {
            edit,
            diagnostics: Some(cured),
            is_preferred: Some(is_preferred),
            ..CodeAction::default()
        };
        self.add(CodeActionKind::QUICKFIX, title, action);
    }

    fn add_fixes(&mut self, range: Range, shown: &[Diagnostic]) {
        let job = self.job;
        for (rank, fix) in ide::quick_fixes(job.document(), job.open.span(range), &job.cancel)
            .into_iter()
            .enumerate()
        {
            let cured =
                shown.iter().filter(|it| it.range == job.open.range(fix.cures)).cloned().collect();
            self.add_fix(&fix.title, fix.edit, cured, rank == 0);
        }
        for diagnostic in shown.iter().filter(|it| it.source.as_deref() == Some("mlir-analyzer")) {
            if let Some((name, edit)) = expectation(job, diagnostic) {
                self.add_fix(&format!("Add {name}"), edit, vec![diagnostic.clone()], false);
            }
        }
    }

    fn add_passes(&mut self, unit: UnitRef<'_>) {
        let job = self.job;
        let size = |pipeline: &Pipeline| {
            if pipeline.needs_module() { unit.chunk_range().len() } else { unit.text().len() }
        };
        let mut passes: Vec<_> = job.document().registry().passes().collect();
        passes.sort_by_key(|pass| pass.name);
        for pass in
            passes.into_iter().take_while(|_| unit.is_lowerable() && !job.cancel.is_cancelled())
        {
            let pipeline = Pipeline { steps: vec![Step::new(pass)] };
            let edits = (size(&pipeline) <= MAX_TRIED_BYTES)
                .then(|| unit.apply(Some(&pipeline), &job.cancel).ok())
                .flatten();
            let Some(edits) = edits.filter(|edits| !edits.is_empty()) else { continue };
            let at = At { pipeline: Some(pass.name.into()), ..self.at.clone() };
            self.add_command(PREVIEW, &format!("Preview {}", pass.name), "preview", &at);
            if !ide::breaks_nothing(job.document(), &edits, &job.cancel) {
                continue;
            }
            self.add_edit(
                CodeActionKind::REFACTOR_REWRITE,
                &format!("Apply {}", pass.name),
                Work::Pass(pass.name.into()),
                Some(edits),
            );
        }
    }

    fn add_rewrites(&mut self, unit: UnitRef<'_>, offset: usize) {
        let job = self.job;
        for action in unit.advised_actions() {
            let at = At { action: Some(action.title.clone()), ..self.at.clone() };
            self.add_command(PREVIEW, &format!("Preview {}", action.title), "preview", &at);
            self.add_edit(
                CodeActionKind::REFACTOR_REWRITE,
                &format!("Apply {}", action.title),
                Work::Advised(action.title),
                None,
            );
        }
        self.add_passes(unit);
        if unit.text().len() <= MAX_TRIED_BYTES
            && let Some((is_generic, edits)) = ide::other_form(job.document(), offset, &job.cancel)
        {
            let title =
                format!("Convert to {} form", if is_generic { "generic" } else { "custom" });
            self.add_edit(CodeActionKind::REFACTOR_REWRITE, &title, Work::OtherForm, Some(edits));
        }
    }
}

pub(crate) fn list(job: &Job, params: CodeActionParams) -> Reply<Option<CodeActionResponse>> {
    let (at, offset) = (At::new(job, params.range.start), job.offset(params.range.start));
    let mut menu = Menu { job, at: at.clone(), only: params.context.only, actions: Vec::new() };
    if let Language::Imported { .. } = job.open.language {
        menu.add_command(PREVIEW, "Preview as MLIR", "preview", &at);
    } else if job.open.is_mlir() && menu.wants(&CodeActionKind::QUICKFIX) {
        menu.add_fixes(params.range, &params.context.diagnostics);
    }
    if let Some(unit) = job.document().unit_at(offset).filter(|&unit| has_ops(unit)) {
        menu.add_command(PREVIEW, "Preview pipeline", "preview", &at);
        if menu.wants(&PREVIEW) || menu.wants(&CodeActionKind::REFACTOR_REWRITE) {
            menu.add_rewrites(unit, offset);
        }
        let fails = params
            .context
            .diagnostics
            .iter()
            .any(|it| it.severity == Some(DiagnosticSeverity::ERROR));
        if fails && !unit.has_errors() {
            menu.add_command(
                CodeActionKind::QUICKFIX,
                "Reduce this failure to a test",
                "reduce",
                &at,
            );
        }
        menu.add_command(CodeActionKind::SOURCE, "Extract this function", "extract", &at);
        if !unit.has_errors() {
            menu.add_command(
                CodeActionKind::SOURCE,
                "Validate the passes on this function",
                "validate",
                &at,
            );
            menu.add_edit(
                CodeActionKind::SOURCE,
                "Write CHECK lines for this function",
                Work::WriteChecks,
                None,
            );
        }
    }
    Ok(Some(menu.actions.into_iter().map(Into::into).collect()))
}

pub(crate) fn resolve(job: &Job, (action, deferred): (CodeAction, Deferred)) -> Reply<CodeAction> {
    if deferred.version != job.open.version {
        return Err(Failure::Outdated);
    }
    let _progress = job.server.begin_progress("Preparing the edit", &job.cancel);
    let edits = edits_of(job, &deferred)?;
    let current = job.server.state().entry(&job.open.uri)?.open.version;
    if current != deferred.version {
        return Err(Failure::Outdated);
    }
    Ok(CodeAction { edit: Some(job.workspace_edit(edits)), ..action })
}

fn edits_of(job: &Job, deferred: &Deferred) -> Reply<Vec<Edit>> {
    let offset = job.offset(deferred.at.position);
    let unit = unit_near(job, offset)?;
    match &deferred.work {
        Work::Pass(name) => {
            let pipeline =
                Pipeline::parse(name, job.document().registry()).map_err(|error| error.message)?;
            Ok(unit.apply(Some(&pipeline), &job.cancel).map_err(|stopped| stopped.reason)?)
        }
        Work::Advised(title) => advised_edits(job, unit, title),
        Work::OtherForm => Ok(ide::other_form(job.document(), offset, &job.cancel)
            .ok_or("this op has no other form")?
            .1),
        Work::WriteChecks => {
            let text = job.open.text();
            Ok(job.open.plan(None).write_checks(&text, offset, &job.cancel)?)
        }
    }
}

pub(super) fn advised_edits(job: &Job, unit: UnitRef<'_>, title: &str) -> Reply<Vec<Edit>> {
    let edits = unit.advised_edits(&ir::advice::Action { title: title.into() }, &job.cancel);
    Ok(edits.map_err(|faults| {
        faults.into_iter().map(|fault| fault.message).collect::<Vec<_>>().join("\n")
    })?)
}

/// The comment that says a test expects the diagnostic, and that comment's first word.
fn expectation(job: &Job, diagnostic: &Diagnostic) -> Option<(String, Edit)> {
    let severity = match diagnostic.severity? {
        DiagnosticSeverity::ERROR => Severity::Error,
        DiagnosticSeverity::WARNING => Severity::Warning,
        DiagnosticSeverity::INFORMATION => Severity::Remark,
        _ => return None,
    };
    let row = diagnostic.range.start.line;
    let line = job.document().rope().get_line(row as usize)?.to_string();
    let code = line.trim_start_matches([' ', '\t']);
    let comment = ir_driver::expected::comment_for(&ir::Diagnostic::new(
        severity,
        Span::default(),
        diagnostic.message.as_str(),
    ));
    let start = job.offset(Position::new(row, 0));
    let text = format!(
        "{}{comment}{}",
        &line[..line.len() - code.len()],
        if line.ends_with("\r\n") { "\r\n" } else { "\n" }
    );
    let name = comment.split(' ').nth(1)?.to_owned();
    (!code.starts_with("//")).then_some((name, (Span::new(start, start), text)))
}
