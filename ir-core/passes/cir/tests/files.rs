use std::io::Write;
use std::process::{Command, Stdio};

const FOLDER: &str = env!("CARGO_MANIFEST_DIR");

fn registry() -> ir::Registry {
    let mut registry = ir::Registry::new();
    dialects_cir::register(&mut registry);
    dialects_llvm::register(&mut registry);
    passes_cir::register(&mut registry);
    registry
}

#[test]
fn files() {
    ir_driver::testing::check_folder(&registry(), format!("{FOLDER}/tests/files"));
}

fn piped(program: &str, arguments: &[&str], input: &str) -> String {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{program} failed on:\n{input}");
    String::from_utf8(output.stdout).unwrap()
}

fn compiled_result(name: &str) -> String {
    let main =
        "int run(void); int printf(const char *, ...); int main() { printf(\"%d\\n\", run()); }";
    let source = format!("{FOLDER}/tests/programs/{name}.c");
    let binary = format!("{}/cir-{name}", env!("CARGO_TARGET_TMPDIR"));
    piped("clang-22", &["-w", &source, "-xc", "-", "-o", &binary], main);
    piped(&binary, &[], "")
}

fn returns_what_its_c_returns(name: &str) {
    if !ir_driver::testing::has_tool("mlir-runner-22") || !ir_driver::testing::has_tool("clang-22")
    {
        return;
    }
    let (registry, expected) = (registry(), compiled_result(name));
    for passes in [
        "",
        "--cir-canonicalize",
        "--cir-simplify",
        "--cir-canonicalize --cir-simplify",
        "--cir-hoist-allocas --cir-flatten-cfg --cir-canonicalize --cir-goto-solver --cir-canonicalize",
    ] {
        let mut arguments = vec!["opt".to_owned(), format!("{FOLDER}/tests/programs/{name}.cir")];
        arguments.extend(passes.split_whitespace().chain(["--cir-to-llvm"]).map(str::to_owned));
        let lowered = ir_driver::run(&registry, &arguments, &ir_driver::Call::default());
        assert_eq!(lowered.stderr, "");
        let run = ["-e", "run", "--entry-point-result=i32"];
        assert_eq!(piped("mlir-runner-22", &run, &lowered.stdout), expected, "{passes}");
    }
}

#[test]
fn loops() {
    returns_what_its_c_returns("loops");
}

#[test]
fn switches() {
    returns_what_its_c_returns("switches");
}

#[test]
fn gotos() {
    returns_what_its_c_returns("gotos");
}

#[test]
fn records() {
    returns_what_its_c_returns("records");
}

#[test]
fn builtins() {
    returns_what_its_c_returns("builtins");
}

#[test]
fn values() {
    returns_what_its_c_returns("values");
}
