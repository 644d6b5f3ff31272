//! Takes messages in order, and verifies in the gaps between them.

use crate::server::Server;
use crate::service::Dispatcher;
use crate::transport::{self, Incoming, Outbox};
use crate::{Options, log, warm_up};
use std::io;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::mpsc::Receiver;

const WORKERS: usize = 32;
/// How long the last answers may take once the client has said goodbye.
const GRACE: Duration = Duration::from_secs(1);
/// In a flood of messages, finished answers still leave this often.
const MESSAGES_PER_TURN: usize = 64;

pub(crate) fn run(registry: ir::Registry, options: Options) -> io::Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .max_blocking_threads(WORKERS)
        .thread_stack_size(ir::limits::STACK_BYTES)
        .build()?;
    let outbox = Arc::new(Outbox::new(options.pretty));
    let server = Arc::new(Server::new(registry, outbox.clone(), options.release_memory));
    warm_up::start(server.registry.clone());
    let interrupt = server.interrupt.clone();
    let inbox = transport::start(options, outbox.clone(), move |message| {
        if options.verbose {
            log(&format!("received {message}"));
        }
        if message["method"] == "textDocument/didChange" {
            interrupt.raise();
        }
    })?;
    let was_shut_down = runtime.block_on(serve(&server, inbox, options));
    server.end();
    runtime.shutdown_background();
    outbox.flush(GRACE);
    Ok(if was_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn serve(server: &Arc<Server>, mut inbox: Receiver<Incoming>, options: Options) -> bool {
    let mut dispatcher = Dispatcher::new(server.clone());
    for turn in 1usize.. {
        let incoming = match inbox.try_recv() {
            Ok(incoming) => incoming,
            Err(_) if !server.catch_up(&server.interrupt.renew()) => continue,
            Err(_) => inbox.recv().await.unwrap_or(Incoming::Gone),
        };
        match incoming {
            Incoming::Message(message) if message["method"] == "exit" => break,
            Incoming::Message(message) => dispatcher.dispatch(message),
            Incoming::Malformed(reason) => dispatcher.refuse_frame(&reason),
            Incoming::Gone => break,
        }
        if options.delimited {
            server.catch_up(&ir::Cancel::default());
            dispatcher.finish().await;
        } else if turn % MESSAGES_PER_TURN == 0 {
            tokio::task::yield_now().await;
        }
    }
    tokio::time::timeout(GRACE, dispatcher.finish()).await.ok();
    server.state().is_shut_down
}
