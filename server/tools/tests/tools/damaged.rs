//! Test files pieced together at random never cause a panic.

use ir::Cancel;

use crate::Folder;

const PIECES: [&str; 60] = [
    "\n// RUN: toy-opt %s ",
    "\n// RUN: not ",
    " | FileCheck %s",
    "\n// CHECK: ",
    "\n// CHECK-DAG: ",
    "\n// CHECK-NOT: ",
    "\n// CHECK-LABEL: ",
    "\n// CHECK-COUNT-2: ",
    "\n// CHECK-EMPTY:",
    "\n// DEFINE: %{a} = ",
    "%{a}",
    "\n// expected-error ",
    "\n// expected-note-re ",
    "@below",
    "@+1",
    "@-9",
    "\n// -----\n",
    "\nfunc.func @f(%a: i8) {\n",
    "\nreturn\n}\n",
    "module {",
    "\n#a = ",
    "{-#",
    "#-}",
    "--cse ",
    "--pass-pipeline=",
    "func.func(",
    "-D",
    "{{",
    "}}",
    "[[",
    "]]",
    "[[#",
    "%x,",
    "A:",
    "A",
    ".*",
    "@LINE",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    "\\",
    "'",
    "\"",
    "|",
    ">%t",
    "2>&1",
    ",",
    "+",
    "-",
    "9",
    "%",
    " ",
    "é",
    "😀",
    "\r\n",
    "\u{feff}",
    "@f",
];

#[test]
fn random_test_files_are_survived() {
    let mut folder = Folder::new("");
    folder.user.trusted = false;
    let (project, cancel) = (folder.project(), Cancel::default());
    let mut random = fastrand::Rng::with_seed(1);
    let rounds = std::env::var("ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    for _ in 0..rounds {
        let text: String =
            (0..random.usize(..30)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
        let offset = text.floor_char_boundary(random.usize(..=text.len()));
        let outcome = ir_driver::on_large_stack(|| {
            let plan = project.plan(&text, None);
            for found in plan.check(&text, Default::default(), &cancel) {
                assert!(text.get(found.span.range()).is_some(), "{found:?}");
            }
            project.run_tests(&text, &cancel);
            filecheck::check(
                &format!("CHECK: {}", text.replace('\n', "")),
                &text,
                &Default::default(),
            );
            project.plan("", Some(&text));
            drop(tools::extract(&text, &[offset], project.registry()));
            drop(plan.write_checks(&text, offset, &cancel));
        });
        assert_eq!(outcome, Ok(()), "{text:?} at {offset}");
    }
}
