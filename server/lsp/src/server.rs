//! The open documents and the settings, and the notifications that change them.

use crate::capabilities::Client;
use crate::checking::Published;
use crate::files_on_disk::FilesOnDisk;
use crate::job::{Failure, Reply};
use crate::open::{Open, path_of};
use crate::progress::{self, Progress};
use crate::transport::Outbox;
use crate::types::{
    DidChangeTextDocumentParams, InitializeParams, MessageType, TextDocumentItem, Url,
};
use crate::{lock, log};
use ir::{Cancel, Registry};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::Duration;
use tools::{UserSettings, Workspace};

const WINDING_DOWN: Duration = Duration::from_millis(200);

#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Settings {
    #[serde(flatten)]
    pub user: UserSettings,
    pub validate_when_idle: bool,
    pub inlay_hints: bool,
    pub code_lens: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            user: UserSettings::default(),
            validate_when_idle: true,
            inlay_hints: true,
            code_lens: true,
        }
    }
}

pub(crate) struct Entry {
    pub open: Open,
    pub published: Published,
}

#[derive(Default)]
pub(crate) struct State {
    pub documents: BTreeMap<Url, Entry>,
    pub settings: Arc<Settings>,
    pub is_shut_down: bool,
    /// Where the documents that commands show are written.
    pub folder: Option<tools::Folder>,
    pub shown_documents: usize,
}

/// Lets the reader's thread stop a verification that a newer edit has outdated.
#[derive(Clone, Default)]
pub(crate) struct Interrupt(Arc<Mutex<Cancel>>);

impl Interrupt {
    pub fn raise(&self) {
        lock(&self.0).cancel();
    }

    pub fn renew(&self) -> Cancel {
        let mut current = lock(&self.0);
        *current = Cancel::default();
        current.clone()
    }
}

pub(crate) struct Server {
    pub registry: Arc<Registry>,
    pub workspace: Workspace,
    pub outbox: Arc<Outbox>,
    pub progress: Arc<progress::Shown>,
    pub interrupt: Interrupt,
    pub files_on_disk: FilesOnDisk,
    release_memory: Option<fn()>,
    client: OnceLock<Client>,
    state: Mutex<State>,
}

impl State {
    pub fn entry(&mut self, uri: &Url) -> Reply<&mut Entry> {
        self.documents.get_mut(uri).ok_or_else(|| Failure::Refused(format!("{uri} is not open")))
    }
}

impl Server {
    pub fn new(registry: Registry, outbox: Arc<Outbox>, release_memory: Option<fn()>) -> Server {
        let registry = Arc::new(registry);
        let workspace = Workspace::new(registry.clone());
        let (progress, interrupt, files_on_disk, client, state) = Default::default();
        Server {
            registry,
            workspace,
            outbox,
            progress,
            interrupt,
            files_on_disk,
            release_memory,
            client,
            state,
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    pub fn client(&self) -> &Client {
        self.client.get_or_init(Client::default)
    }

    pub fn tell(&self, kind: MessageType, message: &str) {
        self.outbox.notify("window/showMessage", json!({"type": kind, "message": message}));
    }

    pub fn warn(&self, message: &str) {
        log(message);
        self.tell(MessageType::WARNING, message);
    }

    pub fn begin_progress(&self, title: &'static str, cancel: &Cancel) -> Progress {
        if self.client().shows_progress {
            self.progress.begin(&self.outbox, title, cancel)
        } else {
            Progress::default()
        }
    }

    pub fn initialize(&self, params: InitializeParams) {
        self.client.get_or_init(|| Client::new(&params.capabilities));
        let mut settings = self
            .read_settings(params.initialization_options.unwrap_or_default())
            .unwrap_or_default();
        let folder = params.workspace_folders.into_iter().flatten().next().map(|folder| folder.uri);
        settings.user.root = folder.or(params.root_uri).as_ref().and_then(path_of);
        self.state().settings = Arc::new(settings);
    }

    fn read_settings(&self, mut given: Value) -> Option<Settings> {
        let mut own = given.get_mut("mlir-analyzer").map(Value::take).unwrap_or(given);
        // Editors send `null` for what is not set.
        own.as_object_mut()?.retain(|_, value| !value.is_null());
        serde_json::from_value(own)
            .inspect_err(|error| self.warn(&format!("the settings were ignored: {error}")))
            .ok()
    }

    pub fn watch_files(&self) {
        if !self.client().watches_files {
            return;
        }
        let inputs = self
            .registry
            .inputs
            .iter()
            .filter_map(|input| Some(format!("*.{}", input.default_file.rsplit_once('.')?.1)));
        let names = [tools::SETTINGS_FILE.to_owned(), "*.td".to_owned()].into_iter().chain(inputs);
        let watchers: Vec<Value> =
            names.map(|name| json!({"globPattern": format!("**/{name}")})).collect();
        let method = "workspace/didChangeWatchedFiles";
        let registration =
            json!({"id": method, "method": method, "registerOptions": {"watchers": watchers}});
        self.outbox.request("client/registerCapability", json!({"registrations": [registration]}));
    }

    pub fn configure(&self, given: Value) {
        // Some clients announce a change with no settings in it.
        let is_empty = given.as_object().is_none_or(|fields| fields.is_empty());
        let Some(mut settings) = self.read_settings(given).filter(|_| !is_empty) else { return };
        let old = self.state().settings.clone();
        // A workspace can change the editor's settings, and must not gain trust that way.
        (settings.user.trusted, settings.user.root) = (old.user.trusted, old.user.root.clone());
        if settings == *old {
            return;
        }
        self.state().settings = Arc::new(settings);
        self.reload();
        let client = self.client();
        for (wanted, method) in [
            (client.refreshes_hints, "workspace/inlayHint/refresh"),
            (client.refreshes_lenses, "workspace/codeLens/refresh"),
        ] {
            if wanted {
                self.outbox.request(method, Value::Null);
            }
        }
    }

    /// Reads each document's surroundings from disk again.
    pub fn reload(&self) {
        let state = &mut *self.state();
        for (uri, entry) in &mut state.documents {
            entry
                .open
                .set_project(self.workspace.project(path_of(uri).as_deref(), &state.settings.user));
            entry.outdate();
        }
    }

    pub fn open(&self, item: TextDocumentItem) {
        if item.text.len() > ir::limits::FILE_BYTES {
            return self.warn(&format!(
                "{} exceeds the limit of {} bytes",
                item.uri,
                ir::limits::FILE_BYTES
            ));
        }
        let mut state = self.state();
        let project = self.workspace.project(path_of(&item.uri).as_deref(), &state.settings.user);
        let mut entry = Entry { open: Open::new(item, project), published: Published::default() };
        entry.published.is_due = true;
        if let Some(mut replaced) = state.documents.insert(entry.open.uri.clone(), entry) {
            replaced.outdate();
        }
    }

    pub fn change(&self, params: DidChangeTextDocumentParams) {
        let (mut state, uri) = (self.state(), &params.text_document.uri);
        let Ok(entry) = state.entry(uri) else {
            return self.warn(&format!("an edit of {uri} was ignored: it is not open"));
        };
        entry.outdate();
        entry.open.version = params.text_document.version;
        for change in &params.content_changes {
            if !entry.open.apply(change) {
                self.warn(&format!("an edit of {uri} is out of range; if the diagnostics seem wrong, reopen the file"));
            }
        }
    }

    pub fn close(&self, uri: &Url) {
        let Some(mut entry) = self.state().documents.remove(uri) else { return };
        entry.outdate();
        self.withdraw(&entry);
        let release = self.release_memory.unwrap_or(|| {});
        tokio::spawn(async move {
            // Freeing a large document takes a while.
            tokio::task::spawn_blocking(move || drop(entry)).await.ok();
            // Cancelled work may still hold a snapshot.
            tokio::time::sleep(WINDING_DOWN).await;
            release();
            let release_all = move || {
                ir::parallel::on_each_thread(release);
                release();
            };
            tokio::task::spawn_blocking(release_all);
        });
    }

    pub fn choose_pipeline(&self, uri: &Url, pipeline: Option<String>) -> Reply<()> {
        let mut state = self.state();
        let entry = state.entry(uri)?;
        let plan = entry.open.project.plan(&entry.open.text(), pipeline.as_deref());
        if let Some(mistake) = plan.mistake().filter(|_| pipeline.is_some()) {
            return Err(mistake.into());
        }
        entry.open.chosen = pipeline;
        entry.open.follow_plan(&plan);
        entry.outdate();
        Ok(())
    }

    /// The MLIR documents, verified.
    pub fn snapshots(self: &Arc<Self>) -> Vec<Open> {
        self.catch_up(&Cancel::default());
        self.state()
            .documents
            .values()
            .map(|entry| entry.open.clone())
            .filter(Open::is_mlir)
            .collect()
    }

    pub fn shut_down(self: &Arc<Self>) {
        self.catch_up(&Cancel::default());
        let mut state = self.state();
        state.is_shut_down = true;
        state.documents.values_mut().for_each(Entry::stop);
    }

    /// Stops all work, and removes the temporary files.
    pub fn end(&self) {
        let mut state = self.state();
        state.documents.values_mut().for_each(Entry::stop);
        state.folder = None;
        // The process is about to end, and need not free each op first.
        std::mem::forget(std::mem::take(&mut state.documents));
    }
}
