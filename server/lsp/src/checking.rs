//! When a document is checked, and what is published. There are three rounds: the verifier at once, the
//! pipeline after a pause, and the costly checks once typing has stopped. An edit ends them all.

use crate::diagnostics::convert;
use crate::job::on_worker;
use crate::open::{Language, Open, path_of};
use crate::positions;
use crate::server::{Entry, Server, Settings};
use crate::types::{self, DiagnosticTag, PublishDiagnosticsParams, Url};
use analysis::ide;
use ir::{Cancel, Diagnostic, Span};
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::time::Duration;
use tokio::task::AbortHandle;
use tools::{Effort, Expectations};

const PAUSE: Duration = Duration::from_millis(120);
const IDLE: Duration = Duration::from_millis(800);
/// In a larger document only the function in view has its unused values dimmed, and only up to this size.
const MAX_DIMMED_BYTES: usize = 64 << 10;
/// So few are placed by scanning a text that was just opened, which is quicker than building its rope.
const MAX_SCANNED_SPANS: usize = 16;

type List = Vec<types::Diagnostic>;

/// What the client was last told about a document.
#[derive(Default)]
pub(crate) struct Published {
    /// The newest text has not been verified yet.
    pub is_due: bool,
    list: List,
    /// The files that the document's checks read, with their faults.
    others: BTreeMap<Url, List>,
    /// The rounds to come; of those, the one that is at work; and whether the pipeline's is over.
    rounds: Option<AbortHandle>,
    working: Cancel,
    has_lowered: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Round {
    /// Comes just before the next, if the user's tool runs: that tool on the function in view alone.
    InView,
    Pipeline,
    /// Also the whole module through the user's tool.
    Whole,
    /// Also validation of the function in view.
    Validation,
}

impl Published {
    fn stop_rounds(&mut self) {
        self.rounds.take().inspect(|rounds| rounds.abort());
        std::mem::take(&mut self.working).cancel();
    }
}

impl Drop for Published {
    fn drop(&mut self) {
        self.stop_rounds();
    }
}

impl Entry {
    /// Whatever was published or is being worked out no longer holds.
    pub fn outdate(&mut self) {
        self.stop();
        (self.published.is_due, self.published.has_lowered) = (true, false);
    }

    pub fn stop(&mut self) {
        self.open.outdate();
        self.published.stop_rounds();
    }
}

impl Server {
    /// Verifies and publishes every document that has changed. Answers false if it was cancelled.
    pub fn catch_up(self: &Arc<Self>, cancel: &Cancel) -> bool {
        let state = &mut *self.state();
        state.documents.values_mut().all(|entry| self.verify(entry, &state.settings, cancel))
    }

    pub fn verify(
        self: &Arc<Self>,
        entry: &mut Entry,
        settings: &Settings,
        cancel: &Cancel,
    ) -> bool {
        if !entry.published.is_due {
            return true;
        }
        let open = &mut entry.open;
        let found = ir::pass::catch_panic(|| match open.language {
            Language::Mlir => open.document.refresh(cancel).then(|| Some(verified(open))),
            Language::Settings => Some(Some(self.settings_faults(open))),
            Language::Imported { .. } => Some(None),
        });
        match found.unwrap_or_else(|panic| Some(Some(vec![internal_error(&panic)]))) {
            None => return false,
            Some(Some(found)) => self.publish(entry, to_list(&entry.open, &found, true)),
            // An import takes the whole file, so it waits for the pause.
            Some(None) => {}
        }
        entry.published.is_due = false;
        self.schedule(entry, settings);
        true
    }

    fn settings_faults(&self, open: &Open) -> Vec<Diagnostic> {
        self.workspace.settings_diagnostics(&path_of(&open.uri).unwrap_or_default(), &open.text())
    }

    fn publish(&self, entry: &mut Entry, list: List) {
        entry.published.list = list.clone();
        self.send(&entry.open.uri, Some(entry.open.version), list);
    }

    fn send(&self, uri: &Url, version: Option<i32>, list: List) {
        let params = PublishDiagnosticsParams::new(uri.clone(), list, version);
        self.outbox.notify_newest(uri.as_str(), "textDocument/publishDiagnostics", params);
    }

    /// Clears what was published for a document that has closed.
    pub fn withdraw(&self, entry: &Entry) {
        self.send(&entry.open.uri, None, Vec::new());
        let state = self.state();
        let is_kept = |uri: &Url| {
            state
                .documents
                .iter()
                .any(|(own, it)| own == uri || it.published.others.contains_key(uri))
        };
        entry
            .published
            .others
            .keys()
            .filter(|uri| !is_kept(uri))
            .for_each(|uri| self.send(uri, None, Vec::new()));
    }

    /// The user has moved to `offset` of this snapshot.
    pub fn look_at(self: &Arc<Self>, seen: &Open, offset: usize) {
        let state = &mut *self.state();
        let Some(entry) =
            state.documents.get_mut(&seen.uri).filter(|_| !seen.outdated.is_cancelled())
        else {
            return;
        };
        let unit_at = |offset: usize| seen.document.unit_at(offset).map(|unit| unit.index);
        if entry.open.focus.replace(offset).and_then(unit_at) != unit_at(offset)
            && entry.published.has_lowered
        {
            self.schedule(entry, &state.settings);
        }
    }

    fn schedule(self: &Arc<Self>, entry: &mut Entry, settings: &Settings) {
        entry.published.stop_rounds();
        let last = if settings.validate_when_idle { Round::Validation } else { Round::Whole };
        let rounds = match entry.open.language {
            Language::Mlir => vec![(PAUSE, Round::Pipeline), (IDLE, last)],
            Language::Imported { .. } => vec![(PAUSE, Round::Pipeline)],
            Language::Settings => return,
        };
        let (server, uri, cancel) =
            (self.clone(), entry.open.uri.clone(), entry.published.working.clone());
        let done = usize::from(entry.published.has_lowered);
        let task = tokio::spawn(async move {
            for (pause, round) in rounds.into_iter().skip(done) {
                tokio::time::sleep(pause).await;
                let Ok(open) = server.state().entry(&uri).map(|entry| entry.open.clone()) else {
                    return;
                };
                let (worker, cancel) = (server.clone(), cancel.clone());
                let work = move || {
                    if round == Round::Pipeline && open.is_mlir() && open.plan(None).has_tool() {
                        worker.check(open.clone(), Round::InView, &cancel);
                    }
                    Ok(worker.check(open, round, &cancel))
                };
                if let Err(failure) = on_worker(work).await {
                    crate::log(&format!("checking {uri} failed: {failure:?}"));
                }
            }
        });
        entry.published.rounds = Some(task.abort_handle());
    }

    /// Runs a round on a snapshot. If that is still current, what it finds is published.
    pub fn check(&self, mut open: Open, round: Round, cancel: &Cancel) -> List {
        let _progress = self.begin_progress("Running the pipeline", cancel);
        let found = ir::pass::catch_panic(|| match open.language {
            Language::Mlir => self.run_pipeline(&mut open, round, cancel),
            Language::Settings => self.settings_faults(&open),
            Language::Imported { .. } => {
                open.import().map(|import| import.diagnostics.clone()).unwrap_or_default()
            }
        });
        let found =
            found.unwrap_or_else(|panic| [verified(&open), vec![internal_error(&panic)]].concat());
        let text = if open.project.inputs().is_empty() { String::new() } else { open.text() };
        let problems = open.project.problems(&text).into_iter().filter_map(|problems| {
            let (uri, text) =
                (Url::from_file_path(&problems.path).ok()?, problems.text.as_str().into());
            let range_of = |span| positions::range(&text, span);
            let list = problems.diagnostics.iter().map(|it| convert(&uri, &range_of, it)).collect();
            Some((uri, list))
        });
        let (list, others) =
            (to_list(&open, &found, true), problems.collect::<BTreeMap<Url, List>>());

        let state = &mut *self.state();
        let others = others
            .into_iter()
            .filter(|(uri, _)| !state.documents.contains_key(uri))
            .collect::<BTreeMap<_, _>>();
        let is_current = !cancel.is_cancelled() && !open.outdated.is_cancelled();
        if let Some(entry) = state.documents.get_mut(&open.uri).filter(|_| is_current) {
            if list != entry.published.list || !(open.is_mlir() || entry.published.has_lowered) {
                self.publish(entry, list);
            }
            entry.published.has_lowered |= round != Round::InView;
            entry.open.validated = open.validated.clone();
            entry.open.overruled = open.overruled.clone();
            let old = std::mem::replace(&mut entry.published.others, others.clone());
            let is_cured =
                |uri: &&Url| !others.contains_key(uri) && !state.documents.contains_key(uri);
            old.keys().filter(is_cured).for_each(|uri| self.send(uri, None, Vec::new()));
            others
                .into_iter()
                .filter(|(uri, list)| old.get(uri) != Some(list))
                .for_each(|(uri, list)| self.send(&uri, None, list));
        }
        to_list(&open, &found, false)
    }

    fn run_pipeline(&self, open: &mut Open, round: Round, cancel: &Cancel) -> Vec<Diagnostic> {
        if !open.document.is_fresh() || is_bytecode(open) {
            return verified(open);
        }
        let has_loaded = open.load_dialects(cancel);
        let plan = open.plan(None);
        if open.follow_plan(&plan) || has_loaded {
            // The live document shares the pipeline's findings only with its own clones.
            let mut state = self.state();
            let is_current = !cancel.is_cancelled() && !open.outdated.is_cancelled();
            if let Some(entry) = state.documents.get_mut(&open.uri).filter(|_| is_current) {
                let old = std::mem::replace(&mut entry.open, open.clone());
                (entry.open.focus, entry.open.overruled) = (old.focus, old.overruled);
            }
        }
        if cancel.is_cancelled() || ide::is_log(&open.document) {
            return verified(open);
        }
        open.document.lower(cancel);
        let is_sound =
            |offset: &usize| open.document.unit_at(*offset).is_some_and(|unit| unit.is_lowerable());
        if let Some(offset) = open.focus.filter(|_| round == Round::Validation).filter(is_sound) {
            let found = plan
                .validate(&open.text(), offset, cancel)
                .map(|(_, found)| found)
                .unwrap_or_default();
            let fresh: Vec<Diagnostic> =
                found.into_iter().filter(|it| !open.validated.contains(it)).collect();
            open.validated.extend(fresh);
        }
        let effort = Effort {
            focus: open.focus,
            only_in_view: round == Round::InView,
            whole_module: matches!(round, Round::Whole | Round::Validation),
            ..Effort::default()
        };
        let ours = open.document.diagnostics();
        let text = if open.may_be_test || plan.has_tool() { open.text() } else { String::new() };
        let found = plan.finish(&text, [ours.as_slice(), &open.validated].concat(), effort, cancel);
        let kept: HashSet<&str> = found.iter().map(|it| it.message.as_str()).collect();
        let overruled = ours
            .into_iter()
            .map(|it| it.message)
            .filter(|it| plan.has_tool() && !kept.contains(it.as_str()));
        open.overruled = Arc::new(overruled.collect());
        found
    }
}

fn internal_error(panic: &str) -> Diagnostic {
    *Diagnostic::error(Span::default(), format!("internal error: {panic}"))
}

/// The editor has replaced the bytes that are not UTF-8, or read them as Latin-1.
fn is_bytecode(open: &Open) -> bool {
    let start: Vec<char> = open.document.text(0..8).chars().take(4).collect();
    matches!(start[..], ['M', 'L', '\u{fffd}' | '\u{ef}', 'R'])
}

/// What the command line says of bytecode.
pub(crate) fn bytecode_advice() -> String {
    ir_driver::input::decode(b"ML\xefR".to_vec()).err().unwrap_or_default()
}

/// What is known without running anything.
fn verified(open: &Open) -> Vec<Diagnostic> {
    if is_bytecode(open) {
        return vec![*Diagnostic::error(Span::new(0, 1), bytecode_advice())];
    }
    let mut found = if open.document.is_fresh() { open.document.diagnostics() } else { Vec::new() };
    if !found.is_empty() && ide::is_log(&open.document) {
        // A dump of one function lacks the symbols that it uses.
        found.retain(|it| !it.message.contains("does not reference"));
    }
    found.retain(|it| !open.overruled.contains(&it.message));
    if !found.is_empty() && open.may_be_test {
        Expectations::scan(&open.text()).hide_met(&mut found);
    }
    found
}

/// With `follows_view`, the list may depend on where the user is looking.
fn to_list(open: &Open, found: &[Diagnostic], follows_view: bool) -> List {
    let document = &open.document;
    let unneeded: Vec<Diagnostic> = match open.focus.filter(|_| follows_view) {
        _ if !document.is_fresh() => Vec::new(),
        _ if document.len_bytes() <= MAX_DIMMED_BYTES => {
            document.units().flat_map(ide::unneeded).collect()
        }
        focus => {
            let unit = focus.and_then(|offset| document.unit_at(offset));
            unit.filter(|unit| unit.text().len() <= MAX_DIMMED_BYTES)
                .map(ide::unneeded)
                .unwrap_or_default()
        }
    };
    let spans: usize = found.iter().chain(&unneeded).map(|it| 1 + it.notes.len()).sum();
    let range_of = |span| match document.unedited_text() {
        Some(text) if spans <= MAX_SCANNED_SPANS => positions::scanned_range(text, span),
        _ => open.range(span),
    };
    let converted = |diagnostic| convert(&open.uri, &range_of, diagnostic);
    let dimmed = |hint| types::Diagnostic {
        tags: Some(vec![DiagnosticTag::UNNECESSARY]),
        ..converted(hint)
    };
    found.iter().map(converted).chain(unneeded.iter().map(dimmed)).collect()
}
