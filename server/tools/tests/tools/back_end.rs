//! The user's program runs each function, and its faults become diagnostics.

use std::time::{Duration, Instant, SystemTime};

use ir::{Cancel, Place};
use tools::Effort;

use crate::{Folder, WITH_TOOL, functions};

#[test]
fn an_assertion_names_its_pass_function_and_source_line() {
    let text =
        functions("a bad c") + "func.func @caller() {\n  call @bad() : () -> ()\n  return\n}\n";
    let found = Folder::new(WITH_TOOL).diagnostics(&text, "fine,assert,later");
    let [error] = found.as_slice() else { panic!("{found:?}") };
    assert_eq!(&text[error.span.range()], "@bad");
    assert_eq!(
        error.message,
        "pass 'assert' of toy-opt crashed (aborted) on @bad: Assertion `width > 0' failed"
    );
    assert_eq!(
        error.notes[0].place,
        Some(Place::File { path: "/src/Toy.cpp".into(), line: 42, column: 1 })
    );
    let command = &error.notes[1].message;
    assert!(
        command.contains(" extract --line=4 ") && command.ends_with(" --fine --assert"),
        "{command}"
    );
}

#[test]
fn floods_and_bad_output_are_faults_of_the_function() {
    let folder = Folder::new(&format!("{WITH_TOOL}[limits]\noutput-mb = 1\n"));
    for (pass, message) in [
        ("flood", "printed more than 1 MB on @bad"),
        ("garble", "printed invalid IR on @bad: its braces do not match"),
    ] {
        assert_eq!(
            folder.check(&functions("a bad"), pass),
            [format!("4 Error: pass '{pass}' of toy-opt {message}")]
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn memory_is_limited() {
    let folder = Folder::new(&format!("{WITH_TOOL}[limits]\nmemory-mb = 50\nseconds = 50\n"));
    assert_eq!(
        folder.check(&functions("bad"), "hoard"),
        ["1 Error: pass 'hoard' of toy-opt used more than 50 MB of memory on @bad"]
    );
}

fn eventually(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(30), "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn sleeper(folder: &Folder) -> Option<String> {
    std::fs::read_to_string(folder.path("bin/calls.pid")).ok().filter(|id| id.ends_with('\n'))
}

fn assert_sleeper_ends(folder: &Folder) {
    let id = sleeper(folder).unwrap();
    let status = || std::fs::read_to_string(format!("/proc/{}/status", id.trim()));
    eventually(|| !status().is_ok_and(|status| !status.contains("zombie")));
}

#[test]
fn a_hang_is_ended_with_all_that_it_started() {
    let folder = Folder::new(&format!("{WITH_TOOL}[limits]\nseconds = 3\n"));
    assert_eq!(
        folder.check(&functions("a bad"), "hang"),
        ["4 Error: pass 'hang' of toy-opt did not finish in 3 s on @bad"]
    );
    assert_sleeper_ends(&folder);
}

#[test]
fn cancelling_ends_the_child() {
    let folder = Folder::new(&format!("{WITH_TOOL}[limits]\nseconds = 600\n"));
    let (text, cancel) = (functions("bad"), Cancel::default());
    let plan = folder.plan(&text, "hang");
    std::thread::scope(|scope| {
        scope.spawn(|| plan.finish(&text, Vec::new(), Effort::default(), &cancel));
        eventually(|| sleeper(&folder).is_some());
        cancel.cancel();
        assert_sleeper_ends(&folder);
    });
}

#[test]
fn a_program_that_cannot_serve_gives_one_message() {
    let text = functions("a b c");
    for (settings, pipeline, message) in [
        ("tool = 'bin/gone'", "cse", "does not exist"),
        ("tool = 'bin/calls'", "cse", "'calls' could not be started"),
        ("tool = 'echo'", "cse", "'echo' does not work like mlir-opt"),
        ("tool = 'false'", "cse", "'false' does not work like mlir-opt"),
        (
            WITH_TOOL,
            "no-such-pass",
            "does not take the pipeline: toy-opt: Unknown command line argument",
        ),
    ] {
        let found = Folder::new(settings).check(&text, pipeline);
        assert!(found.len() == 1 && found[0].contains(message), "{found:?}");
    }
    let found = Folder::new(WITH_TOOL).check(&functions("a"), "rubbish");
    assert_eq!(
        found,
        [
            "1 Error: pass 'rubbish' of toy-opt printed invalid IR on @a: it is not a module: '<b>hello</b>'"
        ]
    );
}

#[test]
fn errors_lead_back_to_their_line_in_any_dialect() {
    let text = "// a comment\r\ntoy.func @a() {\r\n  toy.nop\r\n}\r\n\r\ntoy.func @b() {\r\n  // another\r\n  toy.bad\r\n}\r\n";
    let found = Folder::new(WITH_TOOL).diagnostics(text, "refuse");
    let [error] = found.as_slice() else { panic!("{found:?}") };
    assert_eq!(
        (&text[error.span.range()], error.message.as_str()),
        ("toy.bad", "cannot lower this")
    );
    assert_eq!(error.notes[0].message, "reported by pass 'refuse' of toy-opt");
}

#[test]
fn an_error_that_only_isolation_causes_is_not_reported() {
    assert_eq!(Folder::new(WITH_TOOL).check(&functions("a main"), "needs-main"), [""; 0]);
    assert_eq!(
        Folder::new(WITH_TOOL).check(&functions("a"), "needs-main"),
        ["1 Error: no main function"]
    );
}

#[test]
fn its_verdict_overrides_ours() {
    let text = "func.func @a(%x: i32) {\n  %y = arith.from_the_future %x : i32\n  return\n}\n";
    assert_eq!(Folder::new("").check(text, "").len(), 1);
    assert_eq!(Folder::new(WITH_TOOL).check(text, ""), [""; 0]);
}

#[test]
fn stale_state_names_the_smallest_set() {
    let folder = Folder::new(WITH_TOOL);
    let expected = "10 Error: pass 'stale' of toy-opt crashed (aborted) on @b and @d together, though each passes alone: Assertion `state.empty()' failed";
    assert_eq!(folder.check(&functions("a b c d e"), "stale"), [expected]);

    let text = functions("a b c") + "func.func @d() {\n  %0 = arith.constant 4 : i8\n  return\n}\n";
    let expected = "10 Warning: pass 'leak' of toy-opt turns @d into something else when @b is in the module too";
    assert_eq!(folder.check(&text, "func.func(leak)"), [expected]);
}

#[test]
fn a_miscompile_comes_with_a_counterexample() {
    let text = "func.func @sum(%a: i8, %b: i8) -> i8 {\n  %c = arith.addi %a, %b : i8\n  return %c : i8\n}\n";
    let found = Folder::new(WITH_TOOL).diagnostics(text, "fine,miscompile");
    let [error] = found.as_slice() else { panic!("{found:?}") };
    assert!(
        error.message.starts_with("pass 'miscompile' changes what @sum computes"),
        "{}",
        error.message
    );
    assert!(error.notes[0].message.starts_with("inputs: %a = "));
}

#[test]
fn only_changed_functions_run_again_until_the_tool_is_rebuilt() {
    let folder = Folder::new(WITH_TOOL);
    let run = |text: &str| {
        folder.plan(text, "fine").finish(text, Vec::new(), Effort::default(), &Cancel::default());
        let mut names: Vec<String> = folder
            .calls()
            .iter()
            .filter_map(|call| Some(call.split_once('@')?.1.trim().into()))
            .collect();
        names.sort();
        names.join(" ")
    };
    assert_eq!(run(&functions("a b")), "a b");
    assert_eq!(run(&format!("// moved\n{}", functions("c a b"))), "c");
    let program = std::fs::File::open(folder.path("bin/toy-opt")).unwrap();
    program.set_modified(SystemTime::now() + Duration::from_secs(5)).unwrap();
    assert_eq!(run(&functions("a b")), "a b");
}

#[test]
fn the_quick_answer_runs_only_the_function_in_view() {
    let folder = Folder::new(WITH_TOOL);
    let text = functions("a bad c");
    let lines = |only_in_view| {
        let effort = Effort { focus: text.find("@c"), only_in_view, ..Effort::default() };
        folder.plan(&text, "assert").finish(&text, Vec::new(), effort, &Cancel::default()).len()
    };
    assert_eq!(lines(true), 0);
    assert!(folder.calls().iter().all(|call| !call.contains("@a") && !call.contains("@bad")));
    assert_eq!((lines(false), lines(true)), (1, 1));
}

#[test]
fn a_stack_that_no_longer_fits_is_a_miscompile() {
    let text = "func.func @f() {\n  %0 = arith.constant 0 : i8\n  %1 = arith.constant 1 : i8\n  %n = arith.constant 99 : i8\n  \
                scf.for %i = %0 to %n step %1 : i8 {\n    %m = memref.alloca() : memref<4xi32>\n  }\n  return\n}\n";
    let found = Folder::new(WITH_TOOL).check(text, "grow");
    assert!(found.len() == 1 && found[0].ends_with("more than a process usually has"), "{found:?}");
}

#[test]
fn extraction_takes_what_is_needed_and_no_more() {
    let text = "#unused = 1\n#a = 2 : i8\n#b = [#a]\nmodule @m attributes {x.y} {\n  toy.global @g = #b\n  toy.global @other\n  \
                toy.func @f() {\n    // kept\n    toy.call @h\n  }\n  toy.func @k() {\n    toy.nop\n  }\n  toy.func @h() {\n    toy.load @g\n  }\n}\n";
    let extracted =
        tools::extract(text, &[text.find("toy.call").unwrap()], &ir::Registry::new()).unwrap();
    let expected = "#a = 2 : i8\n#b = [#a]\nmodule @m attributes {x.y} {\n  toy.global @g = #b\n  \
                    toy.func @f() {\n    // kept\n    toy.call @h\n  }\n  toy.func @h() {\n    toy.load @g\n  }\n}\n";
    assert_eq!(extracted, expected);
}

#[test]
fn the_stages_of_mlir_opt_lead_back_to_the_source() {
    if !ir_driver::testing::has_tool("mlir-opt-22") {
        return;
    }
    let text = functions("other")
        + "func.func @f(%a: i8) -> i8 {\n  %x = arith.addi %a, %a : i8\n  %y = arith.addi %a, %a : i8\n  return %y : i8\n}\n";
    let plan = Folder::new("tool = 'mlir-opt-22'").plan(&text, "cse,sccp");
    let preview =
        plan.tool_preview(&text, text.find("%y").unwrap(), &Cancel::default()).unwrap().unwrap();
    let summary: Vec<_> = preview
        .stages
        .iter()
        .map(|stage| (stage.pass.as_str(), stage.changed, stage.ops))
        .collect();
    assert_eq!(summary, [("input", false, 4), ("cse", true, 3), ("sccp", false, 3)]);
    let stage = &preview.stages[1];
    assert_eq!(
        stage.text,
        "func.func @f(%arg0: i8) -> i8 {\n  %0 = arith.addi %arg0, %arg0 : i8\n  return %0 : i8\n}\n"
    );
    let sources: Vec<&str> = stage.lines.iter().map(|span| &text[span.unwrap().range()]).collect();
    assert_eq!(sources, ["func.func", "arith.addi", "return", "func.func"]);
}
