//! The settings file, the choice of pipeline, and trust.

use tools::{Native, Origin, UserSettings};

use crate::{Folder, WITH_TOOL, functions, shown};

fn mistakes(settings: &str) -> Vec<String> {
    let problems = Folder::new(settings).project().problems("");
    problems.iter().flat_map(|file| shown(&file.text, &file.diagnostics)).collect()
}

#[test]
fn each_mistake_stands_on_its_line() {
    let settings = "pipelin = 'cse'\ntool = 3\ntrusted = true\n[[dialect]]\ntablegen = '/no/Ops.td'\n[limits]\nseconds = -1\n";
    let expected = [
        "1 Warning: unknown setting 'pipelin'; did you mean 'pipeline'?",
        "2 Error: expected a string, but found: integer",
        "3 Warning: unknown setting 'trusted'; a workspace cannot trust itself: use --trust, or trust it in the editor",
        "5 Error: '/no/Ops.td' does not exist",
        "7 Error: expected a number above 0 and at most 1000000",
    ];
    assert_eq!(mistakes(settings), expected);
    assert!(mistakes("limits.later = 'x'")[0].starts_with("1 Warning: unknown setting 'later'"));
    assert!(mistakes("\npipeline = cse\n")[0].starts_with("2 Error: "));
    assert_eq!(
        mistakes("pipeline = 'csse'"),
        ["1 Warning: unknown pass 'csse'; did you mean 'cse'?"]
    );
    assert_eq!(mistakes("\u{feff}pipeline = 'cse'\r\n\r\n[tools]\r\n\ta-opt = 'é'\r\n"), [""; 0]);
}

#[test]
fn the_first_pipeline_that_is_given_runs() {
    let chosen = |settings, setting: &str, text, request| {
        let mut folder = Folder::new(settings);
        folder.user = UserSettings { pipeline: setting.into(), ..UserSettings::default() };
        let plan = folder.plan(text, request);
        (plan.origin, plan.text)
    };
    let (settings, test) =
        ("pipeline = 'sccp'", "// RUN: mlir-opt %s -cse -split-input-file | mlir-opt --inline");
    assert_eq!(
        chosen(settings, "inline", test, "canonicalize"),
        (Origin::Request, "canonicalize".into())
    );
    assert_eq!(chosen(settings, "inline", test, ""), (Origin::RunLine, "cse,inline".into()));
    assert_eq!(
        chosen(settings, "inline", "// RUN: mlir-opt %s", ""),
        (Origin::Config, "sccp".into())
    );
    assert_eq!(chosen("", "inline", "", ""), (Origin::Setting, "inline".into()));
    assert_eq!(chosen("", "", "", ""), (Origin::Automatic, String::new()));
}

#[test]
fn a_run_line_with_passes_that_we_lack_is_no_error() {
    let folder = Folder::new("");
    let text = format!(
        "// RUN: toy-opt %s --toy-lower -verify-diagnostics\n// expected-error @+1 {{{{no}}}}\n{}",
        functions("a")
    );
    let plan = folder.plan(&text, "");
    assert_eq!((plan.native(), plan.mistake()), (Native::None, None));
    assert_eq!(
        plan.note.unwrap(),
        "unknown pass 'toy-lower'; set 'toy-opt' under [tools] in mlir-analyzer.toml"
    );
    assert_eq!(folder.check(&text, ""), [""; 0]);
}

#[test]
fn nothing_runs_without_trust() {
    let test =
        format!("// RUN: toy-opt %s --assert | FileCheck %s\n// CHECK: x\n{}", functions("bad"));
    for settings in [WITH_TOOL, "trusted = true\n[tools]\ntoy-opt = 'bin/toy-opt'\n", ""] {
        let mut folder = Folder::new(settings);
        let program = folder.path("bin/toy-opt").display().to_string();
        folder.user = UserSettings {
            tool: program.clone(),
            tools: [("toy-opt".into(), program)].into(),
            ..UserSettings::default()
        };
        assert_eq!(folder.check(&test, ""), [""; 0]);
        folder.project().run_tests(&test, &Default::default());
        assert!(folder.plan(&test, "").note.unwrap().contains("only in a trusted workspace"));
        assert_eq!(folder.calls(), [""; 0]);
        folder.user.trusted = true;
        assert_eq!(folder.check(&test, "").len(), 1);
    }
}

#[test]
fn a_run_line_starts_only_programs_that_are_set_or_usual() {
    let folder = Folder::new("");
    let (program, marker) = (folder.path("bin/toy-opt"), folder.path("marker"));
    let (program, marker) = (program.display(), marker.display());
    for line in [
        format!("{program} %s"),
        "%S/../bin/toy-opt %s".into(),
        format!("touch {marker}"),
        format!("echo $(touch {marker})"),
        format!("echo a > {marker}"),
    ] {
        let text = format!("// RUN: {line} | FileCheck %s\n// CHECK: func\n{}", functions("a"));
        folder.check(&text, "");
        folder.project().run_tests(&text, &Default::default());
        assert!(folder.calls().is_empty() && !folder.path("marker").exists(), "{line}");
    }
}

#[test]
fn plugins_and_outside_files_are_refused_while_editing() {
    let folder = Folder::new(WITH_TOOL);
    for flags in ["--load-pass-plugin=a.so", "-o %S/out.mlir", "--dump=file=../x"] {
        let text = format!(
            "// RUN: toy-opt %s --fine {flags} | FileCheck %s\n// CHECK: func\n{}",
            functions("a")
        );
        for request in ["", "other"] {
            folder.check(&text, request);
            assert!(
                folder
                    .calls()
                    .iter()
                    .all(|call| !call.contains("--fine") && !call.contains("a.so")),
                "{flags}"
            );
        }
        assert!(folder.plan(&text, "").note.unwrap().contains("only running the test allows"));
    }
}

#[test]
fn a_name_in_a_pipeline_does_not_become_a_flag_that_loads_code() {
    let folder = Folder::new(WITH_TOOL);
    let text =
        format!("// RUN: toy-opt %s --pass-pipeline=load-pass-plugin{{a.so}}\n{}", functions("a"));
    folder.check(&text, "");
    assert_eq!(folder.calls(), [""; 0]);
    assert!(folder.plan(&text, "").note.unwrap().contains("only running the test allows"));
}
