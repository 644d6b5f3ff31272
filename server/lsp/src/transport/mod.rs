//! Standard input and output, each on a thread of its own.

mod framing;
mod long_text;
mod outbox;

pub(crate) use outbox::Outbox;

use crate::Options;
use serde_json::Value;
use std::io::{self, BufReader};
use std::sync::Arc;
use std::thread;
use tokio::sync::mpsc;

const INBOX_MESSAGES: usize = 1024;
const READ_BUFFER_BYTES: usize = 1 << 16;

pub(crate) enum Incoming {
    Message(Value),
    Malformed(String),
    /// The client closed a stream.
    Gone,
}

/// `on_arrival` sees each message as it is read, while earlier ones may still be at work.
pub(crate) fn start(
    options: Options,
    outbox: Arc<Outbox>,
    on_arrival: impl Fn(&Value) + Send + 'static,
) -> io::Result<mpsc::Receiver<Incoming>> {
    let (sender, inbox) = mpsc::channel(INBOX_MESSAGES);
    let (writing, gone) = (outbox.clone(), sender.clone());
    thread::Builder::new().name("writer".into()).spawn(move || {
        writing.write_to(io::stdout().lock());
        gone.blocking_send(Incoming::Gone).ok();
    })?;

    thread::Builder::new().name("reader".into()).spawn(move || {
        // With the usual 64 KiB, a large file takes many more turns between client and server.
        #[cfg(target_os = "linux")]
        rustix::pipe::fcntl_setpipe_size(io::stdin(), 1 << 20).ok();
        let mut input = BufReader::with_capacity(READ_BUFFER_BYTES, io::stdin().lock());
        let read = if options.delimited { framing::read_delimited } else { framing::read_framed };
        while let Some(frame) = read(&mut input) {
            let incoming =
                frame.inspect(&on_arrival).map_or_else(Incoming::Malformed, Incoming::Message);
            if sender.blocking_send(incoming).is_err() {
                return;
            }
            outbox.wait_for_room();
        }
        sender.blocking_send(Incoming::Gone).ok();
    })?;
    Ok(inbox)
}
