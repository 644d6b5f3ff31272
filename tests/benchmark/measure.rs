//! Timing, memory, and the steps that several measurements share.

use crate::inputs::{BAD, GOOD};
use crate::support::client::{Client, error_lines};
use crate::support::{product, run};
use serde_json::json;
use std::process::Command;
use std::time::Instant;

pub const PASSES: [&str; 4] = ["canonicalize", "cse", "lower-affine", "convert-scf-to-cf"];

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Ours,
    Peer,
}

pub fn milliseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1000.0
}

pub fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    let mut samples: Vec<f64> = samples.into_iter().collect();
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// A field of Linux's `/proc/<pid>/status`, such as `VmHWM`.
pub fn megabytes(process: u32, field: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(
        status
            .lines()
            .find_map(|line| line.strip_prefix(field))?
            .trim_matches([':', ' ', '\t', 'k', 'B'])
            .parse::<f64>()
            .ok()?
            / 1024.0,
    )
}

/// The time that all of a process's threads have run for.
pub fn cpu_milliseconds(process: u32) -> f64 {
    let threads = std::fs::read_dir(format!("/proc/{process}/task")).unwrap().flatten();
    let nanoseconds = |text: String| text.split(' ').next()?.parse::<f64>().ok();
    threads
        .filter_map(|it| nanoseconds(std::fs::read_to_string(it.path().join("schedstat")).ok()?))
        .sum::<f64>()
        / 1e6
}

pub fn row(name: &str, unit: &str, ours: f64, other: f64) {
    println!("| {name} | {ours:.2} {unit} | {other:.2} {unit} | {:.1} |", other / ours);
}

pub fn table(title: &str, first: &str, second: &str) {
    println!("\n| {title} | {first} | {second} | Ratio |\n|---|--:|--:|--:|");
}

/// The median time of a program that must succeed.
pub fn process_time(command: &mut Command, input: &str) -> f64 {
    median([(); 3].map(|()| {
        milliseconds(|| {
            let finished = run(command, input);
            assert_eq!(finished.status, 0, "{:.300}", finished.err);
        })
    }))
}

fn open(client: &mut Client, name: &str, text: &str) {
    client.open(&std::env::temp_dir().join(name), text);
    client.diagnostics(|_| true);
}

impl Side {
    pub fn server(self) -> Client {
        let mut command =
            if self == Side::Ours { product(&[]) } else { Command::new("mlir-lsp-server-22") };
        Client::start(&mut command, json!({}))
    }

    /// A server that has published the diagnostics of `text`.
    pub fn opened(self, name: &str, text: &str) -> Client {
        let mut client = self.server();
        open(&mut client, name, text);
        client
    }

    /// The median time to open `text`, each time in a new server.
    pub fn open_time(self, name: &str, text: &str) -> f64 {
        median([(); 5].map(|()| {
            let mut client = self.server();
            milliseconds(|| open(&mut client, name, text))
        }))
    }

    pub fn samples(self) -> usize {
        if self == Side::Ours { 41 } else { 3 }
    }

    pub fn batch(self, text: &str) -> f64 {
        let mut command =
            if self == Side::Ours { product(&["opt"]) } else { Command::new("mlir-opt-22") };
        process_time(command.args(PASSES.map(|pass| format!("--{pass}"))), text)
    }
}

/// `count` of the lines that hold `needle`, spread over the document.
pub fn rows_with(client: &Client, needle: &str, count: usize) -> Vec<usize> {
    let rows: Vec<usize> =
        (0..client.lines.len()).filter(|&row| client.lines[row].contains(needle)).collect();
    (0..count).map(|at| rows[at * rows.len() / count]).collect()
}

pub fn retype(client: &mut Client, row: usize, old: &str, new: &str) {
    let at = client.lines[row].rfind(old).unwrap();
    client.replace(row, at..at + old.len(), new);
}

/// The median time from an edit until the error that it causes appears, or is cleared by its undoing.
/// `errors` are there all along.
pub fn toggle_time(
    client: &mut Client,
    rows: &[usize],
    (good, bad): (&str, &str),
    errors: usize,
) -> f64 {
    let mut times = Vec::new();
    for &row in rows {
        for (old, new) in [(good, bad), (bad, good)] {
            times.push(milliseconds(|| {
                retype(client, row, old, new);
                client.diagnostics(|found| (error_lines(found).len() > errors) == (new == bad))
            }));
        }
    }
    median(times)
}

pub fn edit_time(client: &mut Client, samples: usize) -> f64 {
    toggle_time(client, &rows_with(client, GOOD, samples), (GOOD, BAD), 0)
}

/// The median time from a space typed at the end of a line until the next diagnostics.
pub fn space_time(client: &mut Client, row: usize, samples: usize) -> f64 {
    median((0..samples).map(|_| {
        let end = client.lines[row].trim_end().len();
        milliseconds(|| {
            client.replace(row, end..end, " ");
            client.diagnostics(|_| true)
        })
    }))
}
