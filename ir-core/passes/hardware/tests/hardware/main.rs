mod editor;
mod independence;
mod simulation;

use ir::Registry;
use ir_driver::Call;

const SCF: &str = "--lower-affine --scf-for-to-while --lower-scf-to-calyx";
const PIPELINED: &str = "--convert-affine-to-loopschedule --lower-loopschedule-to-calyx";

fn registry() -> Registry {
    let mut registry = Registry::new();
    dialects_scalar::register(&mut registry);
    dialects_hardware::register(&mut registry);
    passes_affine::register(&mut registry);
    passes_general::register(&mut registry);
    passes_hardware::register(&mut registry);
    registry
}

/// What a command that must succeed prints.
fn run(command: &str, text: &str) -> String {
    let arguments: Vec<String> = command.split(' ').map(String::from).collect();
    let output =
        ir_driver::run(&registry(), &arguments, &Call { stdin: Some(text), ..Default::default() });
    assert_eq!(output.status, 0, "{command}: {}\n{text}", output.stderr);
    output.stdout
}

#[test]
fn files() {
    ir_driver::testing::check_folder(&registry(), "tests/files");
}
