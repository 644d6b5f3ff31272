//! Each request once, for its shape on the wire. The analysis has tests of its own.

use crate::support::client::{Client, error_lines};
use crate::*;

#[test]
fn every_edit_is_answered_with_its_version() {
    let mut client = opened("a.mlir", SOURCE);
    assert_eq!(client.diagnostics(|_| true), json!([]));
    client.replace(8, 37..40, "i64");
    assert!(error_lines(&client.diagnostics(|_| true)).contains(&8));
    client.replace(8, 37..40, "i32");
    assert_eq!(client.diagnostics(|_| true), json!([]));
    client.replace(0, 0..0, "// unchanged diagnostics are sent too\n");
    assert_eq!(client.diagnostics(|_| true), json!([]));
}

#[test]
fn a_preview_traces_its_lines_and_has_a_graph() {
    let mut client = opened("a.mlir", SOURCE);
    let mut params = at(2, 4);
    params["pipeline"] = json!("cse,lower-affine,convert-scf-to-cf");
    let preview = client.ask("mlir/preview", params);
    assert_eq!(
        (&preview["name"], &preview["pipeline"]["origin"]),
        (&json!("@fill"), &json!("request"))
    );
    let stages = preview["stages"].as_array().unwrap();
    assert_eq!(
        stages.iter().map(|it| it["changed"] == true).collect::<Vec<_>>(),
        [false, false, true, true]
    );
    let store = stages[3]["text"]
        .as_str()
        .unwrap()
        .lines()
        .position(|line| line.contains("memref.store"))
        .unwrap();
    assert_eq!(stages[3]["lines"][store]["start"]["line"], 2);
    let graph = client.request("mlir/graph", json!({"text": stages[3]["text"]}));
    assert_eq!(
        [graph["blocks"].as_array().unwrap().len(), graph["edges"].as_array().unwrap().len()],
        [4, 4]
    );
}

#[test]
fn the_pipeline_follows_settings_run_lines_and_the_picker() {
    let mut client = opened("a.mlir", SOURCE);
    let origin = |client: &mut Client| client.ask("mlir/pipeline", at(2, 4))["origin"].take();
    assert_eq!(origin(&mut client), "automatic");
    client.notify(
        "workspace/didChangeConfiguration",
        json!({"settings": {"mlir-analyzer": {"pipeline": "cse"}}}),
    );
    assert_eq!(origin(&mut client), "setting");
    client.replace(0, 0..0, "// RUN: mlir-opt %s --canonicalize\n");
    assert_eq!(origin(&mut client), "run-line");
    let misspelt = client
        .call("mlir/setPipeline", json!({"textDocument": {"uri": client.uri}, "pipeline": "csee"}));
    assert!(misspelt["error"]["message"].as_str().unwrap().contains("'cse'"), "{misspelt}");
    client.ask("mlir/setPipeline", json!({"pipeline": "sccp"}));
    assert_eq!(origin(&mut client), "request");
}

#[cfg(unix)]
#[test]
fn a_change_of_settings_cannot_grant_trust() {
    let folder = tempfile::tempdir().unwrap();
    let (tool, mark) = (folder.path().join("toy-opt"), folder.path().join("ran"));
    support::write_script(&tool, &format!(": > '{}'\ncat", mark.display()));
    let settings = json!({"trusted": true, "tool": tool, "pipeline": "cse"});

    let mut client = opened("a.mlir", SOURCE);
    client.notify("workspace/didChangeConfiguration", json!({"settings": settings}));
    client.settled();
    assert!(!mark.exists());

    let mut client = Client::start(&mut support::product(&[]), settings);
    client.open(&folder.path().join("a.mlir"), SOURCE);
    client.settled();
    assert!(mark.exists());
}

#[test]
fn a_mistake_in_the_settings_file_shows_there_until_it_is_mended() {
    let folder = tempfile::tempdir().unwrap();
    let settings = folder.path().join("mlir-analyzer.toml");
    std::fs::write(&settings, "\npipeline = 3\n").unwrap();
    let mut client = start();
    client.open(&folder.path().join("a.mlir"), SOURCE);
    let is_on_settings =
        |it: &Value| it["params"]["uri"].as_str().is_some_and(|uri| uri.ends_with(".toml"));
    assert_eq!(error_lines(&client.wait_for(is_on_settings)["params"]["diagnostics"]), [1]);
    std::fs::write(&settings, "pipeline = \"cse\"\n").unwrap();
    client.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
    assert_eq!(client.wait_for(is_on_settings)["params"]["diagnostics"], json!([]));
    assert_eq!(client.ask("mlir/pipeline", at(2, 4))["origin"], "config");
}

#[test]
fn an_error_points_to_the_ops_own_location() {
    let text = "func.func @f(%x: i32) {\n  %0 = arith.extsi %x : i32 to i8 loc(\"model.py\":40:3)\n  return\n}";
    let found = opened("a.mlir", text).settled();
    assert_eq!(error_lines(&found), [1]);
    let origin = &found[0]["relatedInformation"].as_array().unwrap().last().unwrap()["location"];
    assert!(origin["uri"].as_str().unwrap().ends_with("/model.py"));
    assert_eq!(origin["range"]["start"], position(39, 2));
}

#[test]
fn an_expected_error_is_not_red() {
    let mut client = opened("a.mlir", "func.func @f() {\n  return %gone : i1\n}");
    let found = client.settled();
    let fix = action(&mut client, 1, found, "Add expected-error");
    client.replace(
        1,
        0..0,
        fix["edit"]["documentChanges"][0]["edits"][0]["newText"].as_str().unwrap(),
    );
    assert_eq!(error_lines(&client.diagnostics(|_| true)), [0; 0]);
    assert_eq!(error_lines(&client.settled()), [0; 0]);
}

#[test]
fn unused_values_are_dimmed() {
    let found = opened("a.mlir", "func.func @f(%x: i1) {\n  return\n}").diagnostics(|_| true);
    assert_eq!((&found[0]["tags"], &found[0]["range"]), (&json!([1]), &range(0, 13, 15)));
}

#[test]
fn a_lens_runs_its_function() {
    let mut client = opened("a.mlir", SOURCE);
    let lenses = client.ask("textDocument/codeLens", json!({}));
    let titles: Vec<&Value> =
        lenses.as_array().unwrap().iter().map(|lens| &lens["command"]["title"]).collect();
    assert_eq!(titles, ["Preview", "Preview", "Run"]);
    assert_eq!(
        client.request("workspace/executeCommand", lenses[2]["command"].clone())["text"],
        "36\n"
    );
}

#[test]
fn positions_count_utf16_units_in_an_untitled_document() {
    let mut client = start();
    client.uri = "untitled:Untitled-1".into();
    let text = "\"t.op\"() {s = \"😀\"} : () -> () %x = \"t.op\"() : () -> i1\r\n\"t.use\"(%x) : (i1) -> ()";
    let item = json!({"uri": client.uri, "languageId": "mlir", "version": 1, "text": text});
    client.notify("textDocument/didOpen", json!({"textDocument": item}));
    assert_eq!(client.ask("textDocument/definition", at(1, 9))[0]["range"], range(0, 31, 33));
    let tokens = client.ask("textDocument/semanticTokens/full", json!({}));
    assert_eq!(
        tokens["data"],
        json!([0, 0, 6, 0, 0, 0, 31, 2, 1, 1, 0, 5, 6, 0, 0, 1, 0, 7, 0, 0, 0, 8, 2, 1, 0])
    );
}

#[test]
fn symbols_and_references() {
    let mut client = opened("a.mlir", SOURCE);
    assert_eq!(client.ask("textDocument/documentSymbol", json!({}))[1]["name"], "answer");
    assert_eq!(
        client.request("workspace/symbol", json!({"query": "fll"}))[0]["location"]["range"],
        range(0, 10, 15)
    );
    let mut params = at(7, 3);
    params["context"] = json!({"includeDeclaration": false});
    assert_eq!(client.ask("textDocument/references", params).as_array().unwrap().len(), 2);
}

#[test]
fn llvm_ir_gets_the_importers_errors_and_a_preview() {
    let mut client =
        opened("a.ll", "define i32 @next(i32 %x) {\n  %y = add i32 %x, 1\n  ret i32 %y\n}\n");
    assert_eq!(client.diagnostics(|_| true), json!([]));
    action(&mut client, 1, json!([]), "Preview as MLIR");
    let imported = &client.ask("mlir/preview", at(1, 4))["stages"][1];
    let add = imported["text"]
        .as_str()
        .unwrap()
        .lines()
        .position(|line| line.contains("llvm.add"))
        .unwrap();
    assert_eq!(imported["lines"][add]["start"]["line"], 1);
    client.replace(1, 7..10, "ad");
    assert_eq!(error_lines(&client.diagnostics(|_| true)), [1]);
    assert_eq!(client.ask("textDocument/hover", at(1, 3)), Value::Null);
}

#[test]
fn bytecode_gets_advice() {
    let found = opened("a.mlir", "ML\u{fffd}R\r\0\u{1}").settled();
    assert!(found[0]["message"].as_str().unwrap().contains("bytecode"), "{found}");
    assert_eq!(error_lines(&found), [0]);
}

#[test]
fn lit_test_input_is_read_as_mlir_lsp_server_reads_it() {
    let input = "// RUN: x\n{\"jsonrpc\":\"2.0\",\"id\":0,\"method\":\"initialize\",\"params\":{\"capabilities\":{}}}\n\
        // -----\n{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"shutdown\"}\n// -----\n{\"jsonrpc\":\"2.0\",\"method\":\"exit\"}\n";
    let done = support::run(&mut support::product(&["--lit-test"]), input);
    assert_eq!(done.status, 0);
    assert!(done.out.contains("\"hoverProvider\": true"), "{}", done.out);
}

#[test]
fn the_editor_and_the_command_line_format_alike() {
    let (messy, tidy) = ("\u{feff}t.f {\r\nt.op\r\n}\r\n", "\u{feff}t.f {\r\n  t.op\r\n}\r\n");
    let options = json!({"options": {"tabSize": 8, "insertSpaces": false}});
    let edits = opened("a.mlir", messy).ask("textDocument/formatting", options);
    assert_eq!(edits, json!([{"range": range(1, 0, 0), "newText": "  "}]));

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.mlir");
    std::fs::write(&file, messy).unwrap();
    let status =
        |flags: &[&str]| support::run(support::product(flags).arg(folder.path()), "").status;
    assert_eq!(
        [status(&["fmt", "--check"]), status(&["fmt"]), status(&["fmt", "--check"])],
        [1, 0, 0]
    );
    assert_eq!(std::fs::read_to_string(&file).unwrap(), tidy);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    assert_eq!(support::run(&mut support::product(&["fmt", "-"]), messy).out, tidy);
}

#[test]
fn workspace_symbols_come_from_files_that_are_not_open_too() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("lib")).unwrap();
    for name in ["open.mlir", "lib/closed.mlir"] {
        std::fs::write(
            folder.path().join(name),
            "module {\n  toy.func @answer() {\n    toy.call @another()\n  }\n}",
        )
        .unwrap();
    }
    let mut client = Client::spawn(&mut support::product(&[]));
    client.request(
        "initialize",
        json!({"capabilities": {}, "rootUri": format!("file://{}", folder.path().display())}),
    );
    client.open(&folder.path().join("open.mlir"), SOURCE);
    let found = client.request("workspace/symbol", json!({"query": "an"}));
    let ranges: Vec<&Value> =
        found.as_array().unwrap().iter().map(|it| &it["location"]["range"]).collect();
    assert_eq!(ranges, [&range(6, 10, 17), &range(1, 11, 18)]);
}

#[test]
fn a_pass_that_would_break_another_function_is_not_applied() {
    let text = "func.func private @a() {\n  return\n}\nfunc.func private @b() {\n  call @a() : () -> ()\n  return\n}\n";
    let mut client = opened("a.mlir", text);
    action(&mut client, 4, json!([]), "Apply symbol-dce");
    let on_callee = json!({"range": range(1, 4, 4), "context": {"diagnostics": []}});
    let actions = client.ask("textDocument/codeAction", on_callee).to_string();
    assert!(
        actions.contains("Preview symbol-dce") && !actions.contains("Apply symbol-dce"),
        "{actions}"
    );
}
