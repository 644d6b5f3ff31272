//! Shows long work in the editor, with a button that cancels it.

use crate::lock;
use crate::transport::Outbox;
use ir::Cancel;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::sync::watch;

/// Work that ends sooner is never shown.
const PATIENCE: Duration = Duration::from_millis(500);

/// The work that is being shown, by token.
#[derive(Default)]
pub(crate) struct Shown {
    last: AtomicU64,
    cancels: Mutex<HashMap<String, Cancel>>,
}

/// Ends when it is dropped. The default shows nothing.
#[derive(Default)]
pub(crate) struct Progress(Option<watch::Sender<String>>);

impl Progress {
    pub fn report(&self, message: &str) {
        if let Some(sender) = &self.0 {
            sender.send_replace(message.to_owned());
        }
    }
}

impl Shown {
    pub fn begin(
        self: &Arc<Self>,
        outbox: &Arc<Outbox>,
        title: &'static str,
        cancel: &Cancel,
    ) -> Progress {
        let (sender, mut messages) = watch::channel(String::new());
        let (shown, outbox, cancel) = (self.clone(), outbox.clone(), cancel.clone());
        tokio::spawn(async move {
            let ended = async { while messages.changed().await.is_ok() {} };
            if tokio::time::timeout(PATIENCE, ended).await.is_ok() {
                return;
            }
            let token = format!("mlir-analyzer/{}", shown.last.fetch_add(1, Ordering::Relaxed));
            if outbox
                .request("window/workDoneProgress/create", json!({"token": token}))
                .await
                .is_err()
            {
                return;
            }
            let send =
                |value: Value| outbox.notify("$/progress", json!({"token": token, "value": value}));
            lock(&shown.cancels).insert(token.clone(), cancel);
            send(json!({"kind": "begin", "title": title, "cancellable": true}));
            while messages.changed().await.is_ok() {
                send(json!({"kind": "report", "message": *messages.borrow()}));
            }
            send(json!({"kind": "end"}));
            lock(&shown.cancels).remove(&token);
        });
        Progress(Some(sender))
    }

    pub fn cancel(&self, token: &str) {
        if let Some(cancel) = lock(&self.cancels).get(token) {
            cancel.cancel();
        }
    }
}
