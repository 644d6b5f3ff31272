//! One request at work on a snapshot.

use crate::open::Open;
use crate::server::{Server, Settings};
use crate::types::{DocumentChanges, OptionalVersionedTextDocumentIdentifier, TextDocumentEdit};
use crate::types::{OneOf, Position, TextEdit, Url, WorkspaceEdit};
use analysis::Document;
use analysis::ide::Edit;
use ir::Cancel;
use serde::de::DeserializeOwned;
use std::sync::Arc;

#[derive(Debug)]
pub(crate) enum Failure {
    /// With a reason for the user.
    Refused(String),
    BadParams(String),
    Outdated,
    Cancelled,
    Panicked(String),
}

pub(crate) type Reply<T> = Result<T, Failure>;

impl From<String> for Failure {
    fn from(reason: String) -> Failure {
        Failure::Refused(reason)
    }
}

impl From<&str> for Failure {
    fn from(reason: &str) -> Failure {
        Failure::Refused(reason.into())
    }
}

pub(crate) fn decode<T: DeserializeOwned>(value: serde_json::Value) -> Reply<T> {
    serde_json::from_value(value).map_err(|error| Failure::BadParams(error.to_string()))
}

pub(crate) async fn on_worker<R: Send + 'static>(
    work: impl FnOnce() -> Reply<R> + Send + 'static,
) -> Reply<R> {
    let done = tokio::task::spawn_blocking(|| ir::pass::catch_panic(work)).await;
    done.map_err(|_| Failure::Cancelled)?.map_err(Failure::Panicked)?
}

pub(crate) struct Job {
    pub server: Arc<Server>,
    pub open: Open,
    pub settings: Arc<Settings>,
    pub cancel: Cancel,
}

/// Cancelling a request only drops its future; this passes that on to the worker.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Job {
    /// For the document's newest text, which is verified first.
    pub fn new(server: &Arc<Server>, uri: &Url) -> Reply<Job> {
        let mut state = server.state();
        let settings = state.settings.clone();
        let entry = state.entry(uri)?;
        server.verify(entry, &settings, &Cancel::default());
        if entry.open.is_mlir() && !entry.open.document.is_fresh() {
            return Err(Failure::Panicked("the document could not be analysed".into()));
        }
        Ok(Job {
            server: server.clone(),
            open: entry.open.clone(),
            settings,
            cancel: Cancel::default(),
        })
    }

    pub async fn run<R: Send + 'static>(
        self,
        work: impl FnOnce(&Job) -> Reply<R> + Send + 'static,
    ) -> Reply<R> {
        let _guard = CancelOnDrop(self.cancel.clone());
        on_worker(move || {
            let is_wanted =
                || if self.cancel.is_cancelled() { Err(Failure::Cancelled) } else { Ok(()) };
            let reply = is_wanted().and_then(|()| work(&self));
            is_wanted().and(reply)
        })
        .await
    }

    /// Other languages have no units, so every question about their names finds nothing.
    pub fn document(&self) -> &Document {
        &self.open.document
    }

    pub fn offset(&self, position: Position) -> usize {
        self.open.offset(position)
    }

    pub fn text_edits(&self, edits: Vec<Edit>) -> Vec<TextEdit> {
        edits.into_iter().map(|(span, text)| TextEdit::new(self.open.range(span), text)).collect()
    }

    /// It names the version, if the client can check that.
    pub fn workspace_edit(&self, edits: Vec<Edit>) -> WorkspaceEdit {
        let (uri, edits) = (self.open.uri.clone(), self.text_edits(edits));
        if !self.server.client().versions_edits {
            return WorkspaceEdit::new([(uri, edits)].into());
        }
        let text_document = OptionalVersionedTextDocumentIdentifier::new(uri, self.open.version);
        let edit =
            TextDocumentEdit { text_document, edits: edits.into_iter().map(OneOf::Left).collect() };
        WorkspaceEdit {
            document_changes: Some(DocumentChanges::Edits(vec![edit])),
            ..WorkspaceEdit::default()
        }
    }
}
