//! Runs a program as a child process, with no shell, and with limits on time, memory and output.

mod cleanup;
mod system;

use std::io::{Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};

use std::time::{Duration, Instant};

use ir::Cancel;

use cleanup::live;
pub use cleanup::{Folder, end_children, end_children_on_signal};

/// How often the limits and the cancellation flag are looked at.
const TICK: Duration = Duration::from_millis(10);
/// How long to read on from a pipe that something still holds open after the child has ended.
const DRAIN: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Limits {
    pub time: Duration,
    pub memory_bytes: u64,
    pub output_bytes: usize,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { time: Duration::from_secs(10), memory_bytes: 4 << 30, output_bytes: 64 << 20 }
    }
}

/// How a child ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Exit(i32),
    Signal(i32),
    Time(Duration),
    Memory(u64),
    Output(usize),
    Cancelled,
    NotStarted(String),
}

impl Ending {
    pub fn is_limit(&self) -> bool {
        matches!(self, Ending::Time(_) | Ending::Memory(_) | Ending::Output(_))
    }
}

impl std::fmt::Display for Ending {
    /// Continues a sentence that starts with the program's name.
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Ending::Exit(code) => write!(out, "exited with status {code}"),
            Ending::Signal(signal) => write!(out, "crashed ({})", system::signal_name(*signal)),
            Ending::Time(limit) => write!(out, "did not finish in {} s", limit.as_secs_f64()),
            Ending::Memory(limit) => write!(out, "used more than {} MB of memory", limit >> 20),
            Ending::Output(limit) => write!(out, "printed more than {} MB", limit >> 20),
            Ending::Cancelled => write!(out, "was cancelled"),
            Ending::NotStarted(reason) => write!(out, "could not be started: {reason}"),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Finished {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Finished {
    pub fn without_output(ending: Ending) -> Finished {
        Finished { ending, stdout: Vec::new(), stderr: Vec::new() }
    }

    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exit(0)
    }
}

/// Runs `command` with `input` on its standard input, and waits for it and all that it starts.
pub(crate) fn run(
    command: &mut Command,
    input: &[u8],
    limits: Limits,
    cancel: &Cancel,
) -> Finished {
    if cancel.is_cancelled() {
        return Finished::without_output(Ending::Cancelled);
    }
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    system::isolate(command, limits);
    let mut child = {
        let mut live = live();
        if live.ended {
            return Finished::without_output(Ending::Cancelled);
        }
        match command.spawn() {
            Ok(child) => {
                live.children.insert(child.id());
                child
            }
            Err(error) => return Finished::without_output(Ending::NotStarted(error.to_string())),
        }
    };
    let output = connect(&mut child, input, limits.output_bytes);
    let finished = watch(&mut child, &output, limits, cancel);
    system::kill_group(child.id());
    let _ = child.kill();
    live().children.remove(&child.id());
    let _ = child.wait();
    finished
}

enum Stream {
    Out,
    Err,
}

/// The threads end when the pipes close, which killing the child's group brings about.
fn connect(child: &mut Child, input: &[u8], limit: usize) -> Receiver<(Stream, Vec<u8>)> {
    fn collect(
        pipe: Option<impl Read + Send + 'static>,
        stream: Stream,
        limit: usize,
        to: Sender<(Stream, Vec<u8>)>,
    ) {
        let Some(pipe) = pipe else { return };
        std::thread::spawn(move || {
            let mut bytes = Vec::new();
            let _ = pipe.take(limit as u64 + 1).read_to_end(&mut bytes);
            let _ = to.send((stream, bytes));
        });
    }
    if let Some(mut stdin) = child.stdin.take() {
        let input = input.to_vec();
        std::thread::spawn(move || stdin.write_all(&input));
    }
    let (sender, receiver) = mpsc::channel();
    collect(child.stdout.take(), Stream::Out, limit, sender.clone());
    collect(child.stderr.take(), Stream::Err, limit, sender);
    receiver
}

fn watch(
    child: &mut Child,
    output: &Receiver<(Stream, Vec<u8>)>,
    limits: Limits,
    cancel: &Cancel,
) -> Finished {
    let started = Instant::now();
    let mut finished = Finished::without_output(Ending::Cancelled);
    let keep = |finished: &mut Finished, (stream, bytes)| match stream {
        Stream::Out => finished.stdout = bytes,
        Stream::Err => finished.stderr = bytes,
    };
    let floods = |f: &Finished| f.stdout.len().max(f.stderr.len()) > limits.output_bytes;
    let mut pause = Duration::from_micros(100);
    finished.ending = loop {
        match output.recv_timeout(TICK) {
            Ok(part) => keep(&mut finished, part),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                std::thread::sleep(pause);
                pause = TICK.min(pause * 2);
            }
        }
        if cancel.is_cancelled() || live().ended {
            return finished;
        }
        if let Ok(Some(status)) = child.try_wait() {
            break ending_of(status);
        } else if floods(&finished) {
            break Ending::Output(limits.output_bytes);
        } else if started.elapsed() > limits.time {
            break Ending::Time(limits.time);
        } else if system::resident_bytes(child.id()) > limits.memory_bytes {
            break Ending::Memory(limits.memory_bytes);
        }
    };
    system::kill_group(child.id());
    let _ = child.kill();
    while let Ok(part) = output.recv_timeout(DRAIN) {
        keep(&mut finished, part);
    }
    if floods(&finished) {
        finished.ending = Ending::Output(limits.output_bytes);
        finished.stdout = Vec::new();
        finished.stderr = Vec::new();
    }
    finished
}

fn ending_of(status: ExitStatus) -> Ending {
    system::signal_of(status).map_or(Ending::Exit(status.code().unwrap_or(-1)), Ending::Signal)
}
