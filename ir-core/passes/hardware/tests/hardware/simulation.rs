//! The hardware computes what the interpreter does. Each kernel has a `main` from i32 to i32.

use crate::{PIPELINED, SCF, run};
use ir_driver::testing::has_tool;
use std::path::{Path, PathBuf};
use std::process::Command;

const INPUTS: [i32; 6] = [-1, 0, 1, 2, 3, 7];

/// Calyx without its optimizations, and with them.
const PLAIN: &[&str] = &["-p", "no-opt"];
const OPTIMIZED: &[&str] = &[];

/// `memories` drives any further ports of `main`.
fn bench(memories: &str) -> String {
    let runs: String = INPUTS.iter().map(|input| format!("once({input}); ")).collect();
    format!(
        "module bench;
           logic clk = 0, reset = 1, go = 0; logic [31:0] in0; wire done; wire signed [31:0] out0; int cycles;
           {memories}
           main top(.*);
           always #5 clk = ~clk;
           task once(input int value);
             reset = 1; go = 0; in0 = value;
             repeat (3) @(negedge clk);
             reset = 0; go = 1;
             for (cycles = 0; cycles < 20000 && done !== 1; cycles++) @(negedge clk);
             $display(\"ran %0d %0d\", cycles, out0);
           endtask
           initial begin {runs} $finish; end
         endmodule\n"
    )
}

fn library() -> PathBuf {
    std::env::var_os("CALYX_LIBRARY").map(PathBuf::from).unwrap_or_else(|| {
        let path = std::env::var_os("PATH").unwrap();
        std::env::split_paths(&path)
            .find(|folder| folder.join("calyx").exists())
            .unwrap()
            .join("..")
    })
}

fn tool(folder: &Path, program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The cycles and the result for each input.
fn simulate(calyx: &str, flags: &[&str], memories: &str) -> (Vec<u32>, Vec<String>) {
    let (folder, library) = (tempfile::tempdir().unwrap(), library());
    let folder = folder.path();
    std::fs::write(folder.join("design.futil"), run("translate --export-calyx", calyx)).unwrap();
    let common = [
        "design.futil",
        "-l",
        library.to_str().unwrap(),
        "-b",
        "verilog",
        "-d",
        "papercut",
        "--disable-verify",
    ];
    let verilog = tool(folder, "calyx", &[&common, flags].concat());
    std::fs::write(folder.join("design.sv"), bench(memories) + &verilog).unwrap();
    tool(folder, "iverilog", &["-g2012", "-o", "design", "design.sv"]);
    let printed = tool(folder, "vvp", &["-n", "design", "+DATA=."]);
    let runs = printed.lines().filter_map(|line| line.strip_prefix("ran ")?.split_once(' '));
    runs.map(|(cycles, result)| (cycles.parse::<u32>().unwrap(), result.to_owned())).unzip()
}

fn kernel(name: &str) -> String {
    std::fs::read_to_string(format!("tests/kernels/{name}.mlir")).unwrap()
}

fn has_simulator() -> bool {
    has_tool("calyx") && has_tool("iverilog")
}

fn agrees(name: &str, routes: &[(&str, &[&str])]) {
    if !has_simulator() {
        return;
    }
    let text = kernel(name);
    let wanted =
        INPUTS.map(|input| run(&format!("run --entry main - {input}"), &text).trim().to_owned());
    for (route, flags) in routes {
        assert_eq!(
            simulate(&run(&format!("opt {route}"), &text), flags, "").1,
            wanted,
            "{route} {flags:?}"
        );
    }
}

const ALL: &[(&str, &[&str])] = &[(SCF, PLAIN), (PIPELINED, PLAIN), (PIPELINED, OPTIMIZED)];

#[test]
fn carried_values() {
    agrees("carried", ALL);
}

#[test]
fn dependences_through_memory() {
    agrees("memory", ALL);
}

#[test]
fn branches_and_division() {
    agrees("branches", ALL);
}

#[test]
fn calls_and_blocks() {
    agrees("calls", ALL);
}

#[test]
fn counted_loops_as_repeat() {
    agrees(
        "repeat",
        &[("--lower-scf-to-calyx", OPTIMIZED), ("--lower-scf-to-calyx --canonicalize", OPTIMIZED)],
    );
}

#[test]
fn a_pipeline_starts_an_iteration_every_interval() {
    if !has_simulator() {
        return;
    }
    let memory =
        "wire [2:0] ext_mem0_addr0; wire [31:0] ext_mem0_write_data; wire ext_mem0_write_en;
                  wire ext_mem0_done = 0; wire [31:0] ext_mem0_read_data = ext_mem0_addr0 + 2;";
    let scheduled = run("opt --convert-affine-to-loopschedule", &kernel("squares"));
    // The last schedule leaves the multiplier too little time, so its stages run one after another.
    let schedules = [
        ("II = 1", "II = 1", Some(1)),
        ("II = 1", "II = 3", Some(3)),
        ("start = 4", "start = 2", None),
    ];
    for (old, new, interval) in schedules {
        assert!(scheduled.contains(old));
        let (cycles, results) = simulate(
            &run("opt --lower-loopschedule-to-calyx", &scheduled.replace(old, new)),
            PLAIN,
            memory,
        );
        assert_eq!(results, ["0", "0", "4", "13", "29", "203"], "{new}");
        assert!(
            interval.is_none_or(|interval| cycles[5] - cycles[4] == 4 * interval),
            "{new}: {cycles:?}"
        );
    }
}

#[test]
fn circt_accepts_the_components() {
    if !has_tool("circt-opt") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let kernels = ["carried", "memory", "branches", "calls", "squares"].map(kernel);
    let parts = kernels
        .iter()
        .flat_map(|text| [SCF, PIPELINED].map(|route| run(&format!("opt {route}"), text)));
    std::fs::write(folder.path().join("all.mlir"), parts.collect::<Vec<_>>().join("// -----\n"))
        .unwrap();
    let printed = tool(folder.path(), "circt-opt", &["all.mlir", "--split-input-file"]);
    assert_eq!(printed.matches("calyx.component @main(").count(), 2 * kernels.len());
}
