//! The server and `opt` on upstream dialects.

use crate::inputs::{self, BAD, GOOD};
use crate::measure::*;
use crate::support::client::{Client, error_lines, position};
use serde_json::json;

const BOTH: [Side; 2] = [Side::Ours, Side::Peer];

fn hover_time(client: &mut Client, samples: usize) -> f64 {
    median(rows_with(client, GOOD, samples).into_iter().map(|row| {
        let time = milliseconds(|| {
            retype(client, row, GOOD, "to i48");
            assert!(
                client
                    .ask("textDocument/hover", json!({"position": position(row, 6)}))
                    .to_string()
                    .contains("i48")
            );
        });
        retype(client, row, "to i48", GOOD);
        client.diagnostics(|_| true);
        time
    }))
}

fn preview_time(client: &mut Client) -> f64 {
    median(rows_with(client, "= 0 to 4 ", 15).into_iter().map(|row| {
        let time = milliseconds(|| {
            retype(client, row, "to 4 ", "to 13 ");
            let preview = client.ask(
                "mlir/preview",
                json!({"position": position(row, 6), "pipeline": PASSES.join(",")}),
            );
            assert!(
                preview["stages"][PASSES.len()]["text"].as_str().unwrap().contains("13 : index")
            );
        });
        retype(client, row, "to 13 ", "to 4 ");
        client.diagnostics(|_| true);
        time
    }))
}

/// For a preview, the peer has to run `mlir-opt` on the file.
pub fn sizes() {
    for lines in [1_000, 10_000, 100_000, 1_000_000] {
        let text = inputs::functions(lines);
        let [ours, peer] = BOTH.map(|side| {
            let open = side.open_time("sizes.mlir", &text);
            let mut client = side.opened("sizes.mlir", &text);
            let samples = if side == Side::Peer && lines > 100_000 { 1 } else { side.samples() };
            let (edit, hover) = (edit_time(&mut client, samples), hover_time(&mut client, samples));
            let preview = (side == Side::Ours).then(|| preview_time(&mut client));
            let memory = megabytes(client.server.id(), "VmHWM").unwrap();
            drop(client);
            let batch = side.batch(&text);
            [open, edit, hover, preview.unwrap_or(batch), batch, memory]
        });
        table(&format!("{lines} lines"), "Ours", "Peer");
        for (at, name) in
            ["open", "edit", "hover", "preview", "batch", "memory"].into_iter().enumerate()
        {
            row(name, if name == "memory" { "MB" } else { "ms" }, ours[at], peer[at]);
        }
    }
}

/// The edit is a space at the end of the middle line.
pub fn file(path: &str) {
    let text = std::fs::read_to_string(path).unwrap();
    if path.ends_with(".cir") {
        return crate::others::clangir_text(&text);
    }
    let name = std::path::Path::new(path).file_name().unwrap().to_string_lossy();
    let [ours, peer] = BOTH.map(|side| {
        let open = side.open_time(&name, &text);
        let mut client = side.opened(&name, &text);
        let middle = client.lines.len() / 2;
        let edit = space_time(&mut client, middle, side.samples());
        [open, edit, megabytes(client.server.id(), "VmHWM").unwrap()]
    });
    table(&name, "Ours", "Peer");
    for (at, (name, unit)) in
        [("open", "ms"), ("edit", "ms"), ("memory", "MB")].into_iter().enumerate()
    {
        row(name, unit, ours[at], peer[at]);
    }
}

pub fn growth() {
    let [short, long] = [100_000, 1_000_000].map(|lines| {
        let text = inputs::functions(lines);
        let mut client = Side::Ours.opened("growth.mlir", &text);
        let plain = edit_time(&mut client, 41);
        // Moving the client's own copy of every line down would be most of the time.
        client.lines.truncate(1);
        let at_top = median((0..41).map(|_| {
            milliseconds(|| {
                client.replace(0, 0..0, "\n");
                client.diagnostics(|_| true)
            })
        }));
        let mut client = Side::Ours.opened("growth.mlir", &text.replacen(GOOD, BAD, 1000));
        let rows = rows_with(&client, GOOD, 21);
        [plain, at_top, toggle_time(&mut client, &rows, (GOOD, BAD), 1000)]
    });
    table("One edit", "100,000 lines", "1,000,000 lines");
    for (at, name) in
        ["in a function", "a new line at the top", "beside 1,000 errors"].into_iter().enumerate()
    {
        row(name, "ms", short[at], long[at]);
    }
}

pub fn hard_cases() {
    let cases = [
        ("one function of 100,000 lines", inputs::one_function(100_000), GOOD, (GOOD, BAD)),
        ("100 MB of weights", inputs::with_weights(100 << 20), GOOD, (GOOD, BAD)),
        (
            "no repeated ops, and calls to later functions",
            inputs::unrepeated(100_000),
            GOOD,
            (GOOD, BAD),
        ),
        (
            "an edit that unbalances a brace",
            inputs::functions(100_000),
            "} else {",
            ("else {", "else {{"),
        ),
        (
            "a signature that 1,000 functions call",
            inputs::popular_callee(100_000),
            "func @f0(",
            ("i32) ->", "i32, %y: i1) ->"),
        ),
    ];
    table("Hard cases", "Ours", "Peer");
    for (name, text, needle, change) in cases {
        let [ours, peer] = BOTH.map(|side| {
            let open = side.open_time("hard.mlir", &text);
            let mut client = side.opened("hard.mlir", &text);
            let rows = rows_with(&client, needle, side.samples().min(7));
            (open, toggle_time(&mut client, &rows, change, 0))
        });
        row(&format!("{name}: open"), "ms", ours.0, peer.0);
        row(&format!("{name}: edit"), "ms", ours.1, peer.1);
    }
}

pub fn features() {
    let mut client = Side::Ours.opened("features.mlir", &inputs::functions(100_000));
    let edit = edit_time(&mut client, 41);
    table("100,000 lines", "One edit", "The request");
    for method in ["completion", "semanticTokens/range", "inlayHint"] {
        let time = median(rows_with(&client, GOOD, 41).into_iter().map(|row| {
            let visible = json!({"start": position(row, 0), "end": position(row + 50, 0)});
            let params = json!({"position": position(row, "    %wide = arith.extsi %".len()), "range": visible});
            milliseconds(|| assert!(client.ask(&format!("textDocument/{method}"), params).to_string().len() > 20))
        }));
        row(method, "ms", edit, time);
    }
}

/// Each edit types a different width, so that no result can be reused.
fn type_on(client: &mut Client, row: usize, edits: std::ops::Range<usize>, awaits_each: bool) {
    let column = client.lines[row].rfind("to i").unwrap();
    for edit in edits {
        client.replace(row, column..client.lines[row].len(), &format!("to i{}", 64 + edit));
        if awaits_each {
            client.diagnostics(|found| error_lines(found).is_empty());
        }
    }
    client.settled();
}

pub fn endurance() {
    let text = inputs::functions(100_000);
    let mut client = Side::Ours.opened("endurance.mlir", &text);
    let (process, line) = (client.server.id(), rows_with(&client, GOOD, 1)[0]);
    let resident = || megabytes(process, "VmRSS").unwrap();
    let pause = || std::thread::sleep(std::time::Duration::from_secs(3));
    table("Over time", "Before", "After");
    type_on(&mut client, line, 0..1_000, true);
    let early = resident();
    type_on(&mut client, line, 1_000..100_000, true);
    row("memory after 1,000 and 100,000 edits", "MB", early, resident());
    pause();
    let busy = cpu_milliseconds(process);
    pause();
    row("CPU time around 3 idle seconds", "ms", busy, cpu_milliseconds(process));
    let open = resident();
    client.notify("textDocument/didClose", json!({"textDocument": {"uri": client.uri}}));
    pause();
    row("memory around closing the document", "MB", open, resident());

    let mut client = Side::Ours.opened("burst.mlir", &inputs::one_function(20_000));
    client.settled();
    let process = client.server.id();
    let [one, burst] = [0..1, 1..51].map(|edits| {
        let before = cpu_milliseconds(process);
        type_on(&mut client, line, edits, false);
        cpu_milliseconds(process) - before
    });
    row("CPU time of 1 and of 50 keystrokes in a long function", "ms", one, burst);
}
