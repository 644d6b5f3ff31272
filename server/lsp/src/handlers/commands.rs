//! Requests that run something, and the commands through which plain LSP clients make them.

use super::preview::{self, At};
use crate::checking::Round;
use crate::job::{Failure, Job, Reply};
use crate::types::{Command, MessageType, Url};
use analysis::ide;
use serde_json::{Value, json};
use std::fmt::Write;
use tools::{TestCase, TestOutcome};

const SERVED_PREFIX: &str = "mlir-analyzer.server.";

pub(crate) fn served() -> [String; 5] {
    ["preview", "run", "validate", "extract", "reduce"].map(|name| format!("{SERVED_PREFIX}{name}"))
}

/// The command `name`, as the client's own if it has them.
pub(super) fn command(job: &Job, title: &str, name: &str, at: &At) -> Command {
    let prefix =
        if job.server.client().has_own_commands { "mlir-analyzer." } else { SERVED_PREFIX };
    Command::new(title.into(), format!("{prefix}{name}"), Some(vec![json!(at)]))
}

pub(crate) fn execute(job: &Job, (command, at): (String, At)) -> Reply<Option<Value>> {
    let name = command.strip_prefix(SERVED_PREFIX).unwrap_or_default();
    let result = match name {
        "preview" => json!({"text": as_document(preview::compute(job, &at)?)}),
        "run" => run(job, at)?,
        "validate" => validate(job, at)?,
        "extract" => extract(job, at)?,
        "reduce" => reduce(job, at)?,
        _ => return Err(Failure::BadParams(format!("there is no command '{command}'"))),
    };
    let text = result["text"].as_str().unwrap_or_default();
    match name {
        "run" | "validate" => job
            .server
            .tell(MessageType::INFO, if text.is_empty() { "No results." } else { text.trim_end() }),
        _ => show(job, name, text)
            .map_err(|error| format!("cannot write the {name} to a temporary file: {error}"))?,
    }
    Ok(Some(result))
}

/// The stages as chunks of one file, in the form of `--mlir-print-ir-after-all`.
fn as_document(preview: preview::Preview) -> String {
    let mut text = String::new();
    for (index, stage) in preview.staged.stages.iter().enumerate() {
        let is_shown = index == 0 || stage.changed;
        let _ = match is_shown {
            true => {
                write!(text, "// -----// IR Dump After {} //----- //\n{}\n", stage.pass, stage.text)
            }
            false => write!(text, "// {} changes nothing.\n\n", stage.pass),
        };
    }
    preview
        .stopped
        .iter()
        .flat_map(|reason| reason.lines())
        .for_each(|line| text += &format!("// {line}\n"));
    text
}

fn show(job: &Job, name: &str, text: &str) -> std::io::Result<()> {
    let mut state = job.server.state();
    // A new name each time, since editors keep showing a file that they already have open.
    state.shown_documents += 1;
    let file = format!("{name}-{}.mlir", state.shown_documents);
    let path = match &mut state.folder {
        Some(folder) => folder.path().join(file),
        none => none.insert(tools::Folder::new()?).path().join(file),
    };
    drop(state);
    std::fs::write(&path, text)?;
    match Url::from_file_path(&path).ok().filter(|_| job.server.client().shows_documents) {
        Some(uri) => drop(
            job.server
                .outbox
                .request("window/showDocument", json!({"uri": uri, "takeFocus": true})),
        ),
        None => job.server.tell(MessageType::INFO, &format!("The {name} is in {}", path.display())),
    }
    Ok(())
}

pub(crate) fn settled(job: &Job, _: At) -> Reply<Value> {
    Ok(json!({"diagnostics": job.server.check(job.open.clone(), Round::Whole, &job.cancel)}))
}

fn extracted(job: &Job, at: &At) -> Reply<String> {
    Ok(tools::extract(&job.open.text(), &[job.offset(at.position)], job.document().registry())?)
}

pub(crate) fn extract(job: &Job, at: At) -> Reply<Value> {
    Ok(json!({"text": extracted(job, &at)?}))
}

pub(crate) fn run(job: &Job, at: At) -> Reply<Value> {
    let _progress = job.server.begin_progress("Running", &job.cancel);
    let function = ide::function_at(job.document(), job.offset(at.position))
        .ok_or("There is no function at the cursor.")?;
    let text = extracted(job, &at)?;
    let words = ["run".into(), format!("--entry={}", function.name), "-".into()];
    let words: Vec<String> = words.into_iter().chain(at.arguments.into_iter().flatten()).collect();
    let call =
        ir_driver::Call { stdin: Some(&text), cancel: job.cancel.clone(), ..Default::default() };
    let output = ir_driver::run(job.document().registry(), &words, &call);
    // Positions refer to the extracted text, so only the message is passed on.
    let reason = output
        .stderr
        .lines()
        .next()
        .map(|line| line.split_once("error: ").map_or(line, |(_, reason)| reason));
    match output.status {
        0 => Ok(json!({"text": output.stdout})),
        _ => Err(format!("{}: {}", function.name, reason.unwrap_or("the run failed")).into()),
    }
}

pub(crate) fn validate(job: &Job, at: At) -> Reply<Value> {
    let _progress = job.server.begin_progress("Validating", &job.cancel);
    let text = job.open.text();
    let (summary, found) =
        job.open.plan(None).validate(&text, job.offset(at.position), &job.cancel)?;
    if !found.is_empty() {
        let mut open = job.open.clone();
        open.validated.extend(found);
        job.server.check(open, Round::Whole, &job.cancel);
    }
    Ok(json!({"text": summary}))
}

pub(crate) fn reduce(job: &Job, at: At) -> Reply<Value> {
    let progress = job.server.begin_progress("Reducing", &job.cancel);
    let (text, offset) = (job.open.text(), Some(job.offset(at.position)));
    let reduced = job
        .open
        .plan(None)
        .reduce(&text, offset, &job.cancel, &|message| progress.report(message))?;
    Ok(json!({"text": reduced}))
}

fn describe(job: &Job, case: &TestCase) -> Value {
    json!({"name": case.name, "range": job.open.range(case.span)})
}

pub(crate) fn tests(job: &Job, _: At) -> Reply<Value> {
    Ok(tools::test_cases(&job.open.text()).iter().map(|case| describe(job, case)).collect())
}

pub(crate) fn run_tests(job: &Job, _: At) -> Reply<Value> {
    let result = |result: tools::TestResult| {
        let failure =
            |span, message: String| json!({"range": job.open.range(span), "message": message});
        let explained = |it: ir::Diagnostic| {
            let notes = it.notes.iter().map(|note| format!("\n{}", note.message));
            failure(it.span, std::iter::once(it.message).chain(notes).collect())
        };
        let (outcome, failures) = match result.outcome {
            TestOutcome::Passed => ("passed", Vec::new()),
            TestOutcome::Failed(found) => ("failed", found.into_iter().map(explained).collect()),
            TestOutcome::Skipped(reason) => ("skipped", vec![failure(result.case.span, reason)]),
        };
        let mut described = describe(job, &result.case);
        (described["outcome"], described["failures"]) = (json!(outcome), json!(failures));
        described
    };
    Ok(job.open.project.run_tests(&job.open.text(), &job.cancel).into_iter().map(result).collect())
}
