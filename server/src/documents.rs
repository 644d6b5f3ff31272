//! Finds and reads the files that a command names, with their settings.

use std::path::{Path, PathBuf};

use ir::Diagnostic;
use ir_driver::input::{self, STDIN_NAME};
use ir_driver::terminal::{Reporter, wants_colour};
use ir_driver::{FAILURE, Source, WRONG_CALL};
use tools::{EXTENSIONS, Origin, Plan, Problems, Project, UserSettings, Workspace};

use crate::arguments::Passes;

pub struct Document {
    pub name: String,
    pub text: String,
    pub project: Project,
    pub plan: Plan,
}

/// Why a file or a call cannot be served.
pub struct Refusal {
    pub status: u8,
    pub file: Option<String>,
    pub message: String,
}

impl Refusal {
    pub fn wrong_call(message: String) -> Refusal {
        Refusal { status: WRONG_CALL, file: None, message }
    }

    pub fn of_file(path: &Path, message: String) -> Refusal {
        let status = if is_stdin(path) || path.is_file() { FAILURE } else { WRONG_CALL };
        Refusal { status, file: Some(name_of(path)), message }
    }

    /// Returns the exit status.
    pub fn report(&self) -> u8 {
        match &self.file {
            Some(file) => {
                report(file, "", &[*Diagnostic::error(ir::Span::default(), &self.message)])
            }
            None => eprint(&format!("error: {}\n", self.message)),
        }
        self.status
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn name_of(path: &Path) -> String {
    if is_stdin(path) { STDIN_NAME.into() } else { path.display().to_string() }
}

/// Unlike `eprint!`, it does not panic when the reader has gone.
pub fn eprint(text: &str) {
    let _ = std::io::Write::write_all(&mut std::io::stderr(), text.as_bytes());
}

pub fn report(name: &str, text: &str, diagnostics: &[Diagnostic]) {
    let source = Source::new(name, text);
    let mut reporter = Reporter::new(&source, wants_colour(&std::io::stderr()));
    let mut out = String::new();
    diagnostics.iter().for_each(|diagnostic| reporter.write(diagnostic, &mut out));
    eprint(&out);
}

/// Returns the exit status.
pub fn report_file(problems: &Problems) -> u8 {
    report(&problems.path.display().to_string(), &problems.text, &problems.diagnostics);
    if problems.diagnostics.iter().any(Diagnostic::is_error) { FAILURE } else { 0 }
}

impl Document {
    pub fn open(workspace: &Workspace, path: &Path, passes: &Passes) -> Result<Document, Refusal> {
        let text = input::read(path).map_err(|reason| Refusal::of_file(path, reason))?;
        let project = workspace.project((!is_stdin(path)).then_some(path), &user_settings(passes)?);
        let project =
            project.with_dialects(&tools::mentioned_dialects(&text), &ir::Cancel::default());
        let plan = project.plan(&text, passes.pipeline.as_deref());
        match plan.mistake().filter(|_| plan.origin == Origin::Request) {
            Some(mistake) => Err(Refusal::wrong_call(mistake.into())),
            None => Ok(Document { name: name_of(path), text, project, plan }),
        }
    }

    /// Shows what is wrong with the settings and the other files that apply, and returns the exit status.
    pub fn report_problems(&self) -> u8 {
        self.project.problems(&self.text).iter().map(report_file).max().unwrap_or(0)
    }

    pub fn offset_of(&self, function: &str) -> Result<usize, Refusal> {
        tools::function_named(&self.text, function, self.project.registry())
            .map_err(Refusal::wrong_call)
    }
}

pub fn user_settings(passes: &Passes) -> Result<UserSettings, Refusal> {
    let settings =
        UserSettings { trusted: passes.trust, root: Some(".".into()), ..UserSettings::default() };
    match &passes.tool {
        Some(tool) => settings.requesting(tool).map_err(Refusal::wrong_call),
        None => Ok(settings),
    }
}

/// The paths, with each folder replaced by the MLIR files in and below it. Hidden folders, and links
/// to folders, are not entered.
pub fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Refusal> {
    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        collect(path, &mut files)?;
        if files.len() == before {
            let message = format!(
                "'{}' holds no file that ends in .{}",
                path.display(),
                EXTENSIONS.join(", .")
            );
            return Err(Refusal::wrong_call(message));
        }
    }
    Ok(files)
}

fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> Result<(), Refusal> {
    let entries = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(|error| {
        Refusal::wrong_call(format!("cannot read '{}': {error}", folder.display()))
    })?;
    entries.sort_by_key(std::fs::DirEntry::file_name);
    for entry in
        entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
    {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            collect(&path, files)?;
        } else if tools::is_mlir_file(&path) && path.is_file() {
            files.push(path);
        }
    }
    Ok(())
}
