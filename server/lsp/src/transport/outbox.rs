//! Messages to the client. A thread of their own writes them, so that a client that stops reading
//! holds up nothing else.

use serde::Serialize;
use serde_json::{Value, json};
use std::collections::{HashMap, VecDeque};
use std::io::{self, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tokio::sync::oneshot;

/// With this much unsent, no more input is taken until the client reads.
const MAX_BACKLOG_BYTES: usize = 64 << 20;

#[derive(Default)]
struct Queue {
    /// Each with the topic, if any, on which a newer message replaces it.
    unsent: VecDeque<(Option<String>, Vec<u8>)>,
    /// Includes the message being written.
    bytes: usize,
    is_closed: bool,
    last_id: u64,
    awaited: HashMap<u64, oneshot::Sender<()>>,
}

#[derive(Default)]
pub(crate) struct Outbox {
    queue: Mutex<Queue>,
    filled: Condvar,
    drained: Condvar,
    is_pretty: bool,
}

#[derive(Serialize)]
struct Notification<'a, P> {
    jsonrpc: &'a str,
    method: &'a str,
    params: P,
}

impl Outbox {
    pub fn new(is_pretty: bool) -> Outbox {
        Outbox { is_pretty, ..Outbox::default() }
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        crate::lock(&self.queue)
    }

    pub fn send(&self, message: &impl Serialize) {
        self.push(None, message);
    }

    pub fn notify(&self, method: &str, params: impl Serialize) {
        self.send(&Notification { jsonrpc: "2.0", method, params });
    }

    /// A notification that outdates any unsent one on the same topic.
    pub fn notify_newest(&self, topic: &str, method: &str, params: impl Serialize) {
        self.push(Some(topic), &Notification { jsonrpc: "2.0", method, params });
    }

    /// The receiver hears if the client answers without an error. Nothing has to wait for that.
    pub fn request(&self, method: &str, params: Value) -> oneshot::Receiver<()> {
        let (sender, receiver) = oneshot::channel();
        let mut queue = self.lock();
        queue.last_id += 1;
        let id = queue.last_id;
        queue.awaited.retain(|_, waiting| !waiting.is_closed());
        queue.awaited.insert(id, sender);
        drop(queue);
        let mut request = json!({"jsonrpc": "2.0", "id": id, "method": method});
        if !params.is_null() {
            request["params"] = params;
        }
        self.send(&request);
        receiver
    }

    pub fn receive_response(&self, response: &Value) {
        let waiting = response["id"].as_u64().and_then(|id| self.lock().awaited.remove(&id));
        if let Some(waiting) = waiting.filter(|_| response["error"].is_null()) {
            let _ = waiting.send(());
        }
    }

    fn push(&self, topic: Option<&str>, message: &impl Serialize) {
        let encode = if self.is_pretty { serde_json::to_vec_pretty } else { serde_json::to_vec };
        let Ok(mut body) = encode(message) else { return };
        body.extend(self.is_pretty.then_some(b'\n'));
        let frame = [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), &body].concat();
        let mut queue = self.lock();
        if topic.is_some()
            && let Some(at) = queue.unsent.iter().rposition(|(other, _)| other.as_deref() == topic)
        {
            queue.bytes -= queue.unsent.remove(at).map_or(0, |(_, frame)| frame.len());
        }
        queue.bytes += frame.len();
        queue.unsent.push_back((topic.map(str::to_owned), frame));
        drop(queue);
        self.filled.notify_one();
    }

    /// Writes messages until the client has gone.
    pub fn write_to(&self, mut output: impl Write) -> io::Error {
        loop {
            let next = self.filled.wait_while(self.lock(), |queue| queue.unsent.is_empty());
            let next = next.unwrap_or_else(PoisonError::into_inner).unsent.pop_front();
            let (_, frame) = next.unwrap_or_default();
            let written = output.write_all(&frame).and_then(|()| output.flush());
            let mut queue = self.lock();
            queue.bytes -= frame.len();
            queue.is_closed = written.is_err();
            self.drained.notify_all();
            if let Err(error) = written {
                return error;
            }
        }
    }

    pub fn wait_for_room(&self) {
        let is_full = |queue: &mut Queue| queue.bytes > MAX_BACKLOG_BYTES && !queue.is_closed;
        drop(self.drained.wait_while(self.lock(), is_full));
    }

    pub fn flush(&self, patience: Duration) {
        let is_busy = |queue: &mut Queue| queue.bytes > 0 && !queue.is_closed;
        drop(self.drained.wait_timeout_while(self.lock(), patience, is_busy));
    }
}
