//! `test`: the `RUN:` lines of test files.

use std::collections::HashSet;
use std::path::PathBuf;

use ir::Cancel;
use ir_driver::{Source, write_stdout};
use tools::{TestOutcome, TestResult, Workspace};

use crate::arguments::{Passes, Test};
use crate::documents::{self, Document, Refusal};

/// So many files run at once, before their results are shown in order.
const BATCH: usize = 32;

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    skipped: usize,
    status: u8,
    settings_seen: HashSet<PathBuf>,
}

pub fn run(workspace: &Workspace, arguments: Test) -> Result<u8, Refusal> {
    let passes = Passes { pipeline: None, tool: arguments.tool, trust: true };
    documents::user_settings(&passes)?;
    let cancel = Cancel::default();
    let run_file = |path: &PathBuf| {
        let document = Document::open(workspace, path, &passes)?;
        let results = document.project.run_tests(&document.text, &cancel);
        Ok::<_, Refusal>((document, results))
    };
    let mut tally = Tally::default();
    for batch in documents::files(&arguments.paths)?.chunks(BATCH) {
        for outcome in tools::parallel::map(batch, &cancel, run_file) {
            match outcome {
                Ok((document, results)) => tally.add(&document, &results, arguments.verbose),
                Err(refusal) => tally.status = tally.status.max(refusal.report()),
            }
        }
    }
    let Tally { passed, failed, skipped, status, .. } = tally;
    if passed + failed + skipped == 0 && status == 0 {
        return Err(Refusal::wrong_call("no file has a RUN line".into()));
    }
    let printed = write_stdout(&format!("{passed} passed, {failed} failed, {skipped} skipped\n"));
    Ok(status.max(printed).max(u8::from(failed > 0)))
}

impl Tally {
    fn add(&mut self, document: &Document, results: &[TestResult], verbose: bool) {
        let Document { name, text, project, .. } = document;
        for problems in project
            .problems("")
            .into_iter()
            .filter(|found| self.settings_seen.insert(found.path.clone()))
        {
            self.status = self.status.max(documents::report_file(&problems));
        }
        let source = Source::new(name, text);
        // Neighbours with the same outcome get one line.
        for alike in results.chunk_by(|a, b| a.outcome == b.outcome && !verbose) {
            let case = &alike[0].case;
            let more = (alike.len() > 1).then(|| format!(" and {} more", alike.len() - 1));
            let (line, _) = source.position(case.span.start as usize);
            let title = format!("{name}:{line} {}{}", case.name, more.unwrap_or_default());
            match &alike[0].outcome {
                TestOutcome::Passed => {
                    self.passed += alike.len();
                    if verbose {
                        write_stdout(&format!("PASS {title}\n"));
                    }
                }
                TestOutcome::Failed(failures) => {
                    self.failed += alike.len();
                    write_stdout(&format!("FAIL {title}\n"));
                    documents::report(name, text, failures);
                }
                TestOutcome::Skipped(reason) => {
                    self.skipped += alike.len();
                    write_stdout(&format!("SKIP {title}: {reason}\n"));
                }
            }
        }
    }
}
