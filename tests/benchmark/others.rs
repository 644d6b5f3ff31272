//! The importer, hardware, reduction and TableGen.

use crate::inputs;
use crate::measure::*;
use crate::support::client::{error_lines, position};
use crate::support::{product, run};
use serde_json::json;
use std::process::{Command, Stdio};

/// The peak that a program's memory is seen to reach while it runs.
fn peak_megabytes(command: &mut Command) -> f64 {
    let (mut child, mut peak) =
        (command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap(), 0.0);
    while child.try_wait().unwrap().is_none() {
        peak = megabytes(child.id(), "VmHWM").unwrap_or(peak);
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    peak
}

pub fn import() {
    let llvm = run(
        Command::new("clang-22").args(["-xc", "-S", "-emit-llvm", "-o", "-", "-"]),
        inputs::c_program(3000),
    )
    .out;
    let file = tempfile::Builder::new().suffix(".ll").tempfile().unwrap();
    std::fs::write(&file, &llvm).unwrap();
    let [ours, peer] =
        [product(&["translate"]), Command::new("mlir-translate-22")].map(|mut command| {
            command.arg("--import-llvm").arg(file.path());
            (process_time(&mut command, ""), peak_megabytes(&mut command))
        });
    table(&format!("Import of {} lines of LLVM IR", llvm.lines().count()), "Ours", "Peer");
    row("time", "ms", ours.0, peer.0);
    row("memory", "MB", ours.1, peer.1);
}

pub fn calyx() {
    let text = inputs::hardware_kernel();
    let mut client = Side::Ours.opened("kernel.mlir", &text);
    let ours = median((0..11).map(|_| {
        milliseconds(|| {
            client.replace(1, 0..0, " ");
            let preview = client.ask(
                "mlir/preview",
                json!({"position": position(1, 0), "pipeline": "lower-scf-to-calyx"}),
            );
            assert!(preview["stages"][1]["text"].as_str().unwrap().contains("calyx.component"));
        })
    }));
    table("A function of 100 lines", "Our preview", "circt-opt");
    row(
        "lower-scf-to-calyx",
        "ms",
        ours,
        process_time(Command::new("circt-opt").arg("--lower-scf-to-calyx"), &text),
    );
}

pub fn clangir() {
    clangir_text(include_str!("../../ir-core/passes/cir/tests/programs/loops.cir"));
}

/// An edit in the longest function, beside one in as long a function of upstream dialects.
pub fn clangir_text(text: &str) {
    let lines: Vec<&str> = text.lines().collect();
    let extent = |start: usize| {
        let (indent, _) =
            lines[start].split_once("cir.func").filter(|_| lines[start].ends_with('{'))?;
        Some(
            start
                ..start
                    + lines[start..]
                        .iter()
                        .position(|line| line.starts_with(&format!("{indent}}}")))?,
        )
    };
    let longest = (0..lines.len()).filter_map(extent).max_by_key(|rows| rows.len()).unwrap();
    let upstream = inputs::one_function(longest.len());
    let mut sides = [("plain.mlir", &upstream[..], 2), ("edit.cir", text, longest.start + 1)]
        .map(|(name, text, row)| (Side::Ours.opened(name, text), row));
    // In turns, so that the machine's slow spells fall on both.
    let turns =
        [(); 9].map(|()| sides.each_mut().map(|(client, row)| space_time(client, *row, 11)));
    let [plain, cir] = [0, 1].map(|side| median(turns.map(|turn| turn[side])));
    table(&format!("A function of {} lines", longest.len()), "Upstream dialects", "ClangIR");
    row("edit", "ms", plain, cir);
}

pub fn clift() {
    let [few, many] = [100, 10_000].map(|functions| {
        let (folder, (model, text)) = (tempfile::tempdir().unwrap(), inputs::clift(functions));
        std::fs::write(folder.path().join("model.yml"), model).unwrap();
        let mut client = Side::Ours.server();
        client.open(&folder.path().join("program.mlir"), &text);
        assert_eq!(error_lines(&client.settled()), [0; 0]);
        let rows = rows_with(&client, "imm 1 :", 21);
        let edit = toggle_time(&mut client, &rows, ("1 : !i", "1 : !f"), 0);
        client.settled();
        let import = median(rows.into_iter().map(|row| {
            let here = json!({"start": position(row, 6), "end": position(row, 6)});
            let actions = client.ask(
                "textDocument/codeAction",
                json!({"range": here, "context": {"diagnostics": []}}),
            );
            let is_import = |it: &&serde_json::Value| {
                it["title"]
                    .as_str()
                    .unwrap()
                    .starts_with("Apply clift-import-descriptive-info to @")
            };
            let action = actions.as_array().unwrap().iter().find(is_import).unwrap().clone();
            milliseconds(|| {
                assert!(
                    client.request("codeAction/resolve", action)["edit"]
                        .to_string()
                        .contains("named")
                )
            })
        }));
        [edit, import]
    });
    table("Clift", "100 functions", "10,000 functions");
    row("edit", "ms", few[0], many[0]);
    row("import of one function's names", "ms", few[1], many[1]);
}

pub fn reduce() {
    let faulty =
        include_str!("../../ir-core/passes/affine/tests/files/cases/scalrep-erased-load.mlir");
    let bulk = inputs::functions(2000);
    let text = format!("{}{faulty}}}\n", bulk.strip_suffix("}\n").unwrap());
    let mut command =
        product(&["reduce", "--tool", "mlir-opt-22", "--pipeline", "affine-scalrep", "-"]);
    let mut lines = 0;
    let time = milliseconds(|| {
        let finished = run(&mut command, &text);
        assert_eq!(finished.status, 0, "{}", finished.err);
        lines = finished.out.lines().count();
    });
    println!("\n`reduce` takes {} lines down to {lines} in {time:.0} ms.", text.lines().count());
}

/// Loads every dialect of the installed MLIR that is not built in.
pub fn tablegen() {
    let listing = run(Command::new("mlir-opt-22").arg("--show-dialects"), "").out;
    let names =
        listing.rsplit(':').next().unwrap().split(',').map(|name| name.trim().to_owned()).collect();
    let workspace = tools::Workspace::new(ir_core::registry().into());
    let load =
        || workspace.project(None, &Default::default()).with_dialects(&names, &Default::default());
    let project = ir_driver::on_large_stack(load).unwrap();
    let dialects: Vec<_> =
        project.registry().dialects().into_iter().filter(|dialect| dialect.is_imported()).collect();
    let ops: Vec<_> = dialects
        .iter()
        .flat_map(|dialect| dialect.op_names().into_iter().map(|name| dialect.op(name)))
        .collect();
    let whole = ops.iter().flatten().filter(|spec| !spec.has(ir::Trait::OpaqueSyntax)).count();
    println!(
        "\nLoading gives full syntax to {whole} of the {} ops in {} installed dialects.",
        ops.len(),
        dialects.len()
    );
    dialects
        .iter()
        .flat_map(|dialect| dialect.problems())
        .for_each(|problem| eprintln!("{problem}"));
}
