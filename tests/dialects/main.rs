//! Dialects loaded from TableGen files.

#[path = "../support/mod.rs"]
mod support;

use ir_driver::testing::has_tool;
use std::fs;
use std::path::Path;
use std::process::Command;
use support::{Finished, folder_with, product, run};

const UPSTREAM: &str = include_str!("upstream.mlir");
const TOY: &str = include_str!("../../examples/toy/Toy.td");
const SONG: &str = include_str!("../../examples/toy/song.mlir");
const SETTINGS: &str = include_str!("../../examples/toy/mlir-analyzer.toml");

fn has_mlir() -> bool {
    has_tool("llvm-tblgen-22") && has_tool("mlir-opt-22")
}

fn errors(finished: &Finished) -> Vec<&str> {
    finished.err.lines().filter(|line| line.contains(": error: ")).collect()
}

fn check_command(folder: &Path) -> Command {
    let mut command = product(&["check", "song.mlir"]);
    command.current_dir(folder).env("XDG_CACHE_HOME", folder.join("cache"));
    command
}

fn check(folder: &Path) -> Finished {
    run(&mut check_command(folder), "")
}

fn toy() -> tempfile::TempDir {
    folder_with(&[("Toy.td", TOY), ("song.mlir", SONG), ("mlir-analyzer.toml", SETTINGS)])
}

const SONG_ERRORS: [&str; 3] = [
    "song.mlir:10:8: error: 'toy.filter' op operand #1 must be floating-point, but got 'i32'",
    "song.mlir:11:8: error: 'toy.filter' op attribute 'order' failed to satisfy constraint: 32-bit signless integer attribute whose value is positive",
    "song.mlir:12:8: error: custom op 'toy.mixx' is unknown",
];

#[test]
fn every_built_in_declaration_compiles() {
    assert_eq!(ir_core::registry().problems(), [""; 0]);
}

#[test]
fn installed_dialects_print_as_in_mlir_opt() {
    if !has_mlir() {
        return;
    }
    let generic = run(Command::new("mlir-opt-22").arg("--mlir-print-op-generic"), UPSTREAM);
    assert_eq!(run(&mut product(&["opt", "--mlir-print-op-generic"]), UPSTREAM), generic);
    assert_eq!(
        run(&mut product(&["opt"]), &generic.out),
        run(&mut Command::new("mlir-opt-22"), UPSTREAM)
    );
}

#[test]
fn installed_dialects_give_the_errors_of_mlir_opt() {
    let slips = [
        (
            "tosa.abs %0 : (tensor<4xf32>) -> tensor<4xf32>\n",
            "tosa.abs %0 : (tensor<4xf32>) -> f32\n  \"t.end\"() : () -> ()\n} func.func @rest(%1: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xi1> {\n",
        ),
        ("{axis = 0 : i32}", ""),
        ("{axis = 0 : i32}", "{axis = 0 : i64}"),
        ("tosa.add %a, %b", "tosa.add %a"),
        ("tosa.greater", "tosa.greatest"),
        ("conditional %0, %i", "conditional %i, %i"),
        ("%1 : !emitc.opaque<\"T\"> to", "%1 : !emitc.opaque<\"T\"> into"),
        ("shape_of %a : tensor<4xf32> ->", "shape_of %a : tensor<4xf32>"),
        ("%2 = shape.rank %1 : !shape.shape", "%2 = shape.rank %a : tensor<4xf32>"),
        ("assuming_all %3, %4", "assuming_all %3, %2"),
    ];
    for (old, new) in slips.into_iter().filter(|_| has_mlir()) {
        let text = UPSTREAM.replace(old, new);
        let theirs = run(Command::new("mlir-opt-22").arg("--allow-unregistered-dialect"), &text);
        let ours = run(&mut product(&["opt", "--allow-unregistered-dialect"]), &text);
        assert_eq!((ours.status, errors(&ours)), (1, errors(&theirs)), "{new}");
    }
}

#[test]
fn a_configured_dialect_is_checked_and_follows_its_file() {
    if !has_mlir() {
        return;
    }
    let folder = toy();
    assert_eq!(errors(&check(folder.path())), SONG_ERRORS);
    fs::write(folder.path().join("Toy.td"), TOY.replace("AnyFloat", "AnyType")).unwrap();
    assert_eq!(errors(&check(folder.path())), SONG_ERRORS[1..]);
}

#[test]
fn a_cache_follows_included_files_and_survives_damage() {
    if !has_mlir() {
        return;
    }
    let folder = toy();
    fs::write(folder.path().join("Toy.td"), "include \"Inner.td\"\n").unwrap();
    fs::write(folder.path().join("Inner.td"), TOY).unwrap();
    assert_eq!(errors(&check(folder.path())), SONG_ERRORS);
    let entry = fs::read_dir(folder.path().join("cache/mlir-analyzer/dialects"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let stored = fs::read_to_string(&entry).unwrap();
    for damaged in [stored.replace("op mix", "op mixx"), stored[..100].to_owned()] {
        fs::write(&entry, damaged).unwrap();
        assert_eq!(errors(&check(folder.path())), SONG_ERRORS);
    }
    fs::write(folder.path().join("Inner.td"), TOY.replace("AnyFloat", "AnyType")).unwrap();
    assert_eq!(errors(&check(folder.path())), SONG_ERRORS[1..]);
}

#[test]
fn a_cmake_build_needs_no_settings() {
    if !has_mlir() {
        return;
    }
    let folder =
        folder_with(&[("include/Toy.td", TOY), ("song.mlir", SONG), ("build/CMakeCache.txt", "")]);
    let include = folder.path().join("include");
    let entry = format!(
        "--- !FileInfo:\n  filepath: \"{0}/Toy.td\"\n  includes: \"{0};;/none\"\n",
        include.display()
    );
    fs::write(folder.path().join("build/tablegen_compile_commands.yml"), entry).unwrap();
    assert_eq!(errors(&check(folder.path())), SONG_ERRORS);
}

#[test]
fn a_loaded_dialect_replaces_a_built_in_one() {
    if !has_mlir() {
        return;
    }
    let renamed = |text: &str| text.replace("\"toy\"", "\"math\"").replace("toy.", "math.");
    let folder = folder_with(&[
        ("Toy.td", &renamed(TOY)),
        ("song.mlir", &renamed(SONG)),
        ("mlir-analyzer.toml", SETTINGS),
    ]);
    assert_eq!(errors(&check(folder.path())), SONG_ERRORS.map(renamed));
}

#[test]
fn a_tablegen_error_is_one_diagnostic() {
    if !has_mlir() {
        return;
    }
    let folder = toy();
    fs::write(folder.path().join("Toy.td"), TOY.replace("AnyFloat", "AnyFlot")).unwrap();
    let finished = check(folder.path());
    let [error] = errors(&finished)[..] else { panic!("{}", finished.err) };
    assert!(error.ends_with(
        "mlir-analyzer.toml:2:12: error: cannot load 'Toy.td': Variable not defined: 'AnyFlot'"
    ));
    assert!(
        finished.err.contains("Toy.td:37:") && finished.err.contains("dialect 'toy' is not loaded")
    );
}

#[test]
fn a_missing_tablegen_is_one_diagnostic() {
    let folder = toy();
    let finished = run(check_command(folder.path()).env("PATH", ""), "");
    let [error] = errors(&finished)[..] else { panic!("{}", finished.err) };
    assert!(error.contains("cannot load 'Toy.td': llvm-tblgen is not on PATH"));
}
