//! The importer, hardware, reduction and TableGen.

use crate::inputs;
use crate::measure::*;
use crate::support::client::position;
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
    let (mut client, _) = Side::Ours.opened("kernel.mlir", &text);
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

pub fn reduce() {
    let faulty = include_str!("../../ir-core/passes/affine/tests/files/scalrep-erased-load.mlir");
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
