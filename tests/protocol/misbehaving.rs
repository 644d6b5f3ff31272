//! A client that breaks the protocol.

use crate::leaving::exit_status;
use crate::support::client::{Client, error_lines, frame};
use crate::*;

fn error_code(client: &mut Client, method: &str, params: Value) -> Value {
    client.call(method, params)["error"]["code"].take()
}

fn change(client: &mut Client, range: Value, text: &str) {
    client.version += 1;
    let document = json!({"uri": client.uri, "version": client.version});
    client.notify(
        "textDocument/didChange",
        json!({"textDocument": document, "contentChanges": [{"range": range, "text": text}]}),
    );
}

#[test]
fn malformed_input_is_refused_and_the_server_reads_on() {
    let mut client = opened("a.mlir", SOURCE);
    for (input, code) in [
        (frame("{not json"), -32700),
        (frame("[".repeat(100_000)), -32700),
        ("Content-Length: many\r\n\r\n{}".into(), -32700),
        ("Content-Length: 99999999999999999\r\n\r\n".into(), -32700),
        ("Content-Length: 3\r\n\r\n{\"cut\": \"short\"}".into(), -32700),
        (frame("[]"), -32600),
        (frame(r#"{"jsonrpc": "2.0", "id": 900}"#), -32600),
        (frame(r#"{"jsonrpc": "1.0", "id": 901, "method": "shutdown"}"#), -32600),
    ] {
        client.send_raw(input);
        assert_eq!(client.wait_for(|it| it.get("error").is_some())["error"]["code"], code);
        assert_eq!(client.settled(), json!([]));
    }
}

#[test]
fn requests_out_of_turn_get_the_errors_of_the_specification() {
    let mut client = Client::spawn(&mut support::product(&[]));
    let hover = json!({"textDocument": {"uri": "file:///closed.mlir"}, "position": position(0, 0)});
    assert_eq!(error_code(&mut client, "textDocument/hover", hover.clone()), -32002);
    client.request("initialize", json!({"capabilities": {}}));
    assert_eq!(error_code(&mut client, "initialize", json!({"capabilities": {}})), -32600);
    assert_eq!(error_code(&mut client, "no/such", json!({})), -32601);
    assert_eq!(error_code(&mut client, "$/noSuch", json!({})), -32601);
    assert_eq!(error_code(&mut client, "textDocument/hover", json!({"position": 3})), -32602);
    assert_eq!(error_code(&mut client, "textDocument/hover", hover.clone()), -32803);
    assert_eq!(client.request("shutdown", Value::Null), Value::Null);
    assert_eq!(error_code(&mut client, "textDocument/hover", hover), -32600);
    client.send(json!({"method": "exit"}));
    assert_eq!(exit_status(&mut client.server), Some(0));
}

#[test]
fn exit_without_shutdown_is_a_failure() {
    for mut client in [opened("a.mlir", SOURCE), Client::spawn(&mut support::product(&[]))] {
        client.send(json!({"method": "exit"}));
        assert_eq!(exit_status(&mut client.server), Some(1));
    }
}

#[test]
fn a_frame_that_is_not_utf8_is_refused() {
    let mut client = opened("a.mlir", SOURCE);
    client.send_raw(b"Content-Length: 3\r\n\r\n{\xff}");
    assert_eq!(client.wait_for(|it| it.get("error").is_some())["error"]["code"], -32700);
    assert_eq!(client.settled(), json!([]));
}

#[test]
fn stray_notifications_and_responses_get_no_answer() {
    let mut client = opened("a.mlir", SOURCE);
    for method in ["no/such", "$/noSuch", "textDocument/didChange", "$/cancelRequest"] {
        client.notify(method, json!({"textDocument": 3}));
    }
    client.send(json!({"id": 700, "result": null}));
    client.send(json!({"id": "last", "method": "mlir/passes"}));
    assert_eq!(client.wait_for(|it| it.get("method").is_none())["id"], "last");
    assert_eq!(client.settled(), json!([]));
}

#[test]
fn a_document_opened_before_initialize_is_dropped() {
    let mut client = Client::spawn(&mut support::product(&[]));
    client.open(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("a.mlir"), SOURCE);
    client.request("initialize", json!({"capabilities": {}}));
    let document = json!({"textDocument": {"uri": client.uri}});
    assert_eq!(error_code(&mut client, "textDocument/documentSymbol", document), -32803);
}

#[test]
fn a_closed_document_loses_its_diagnostics_and_takes_no_edits() {
    let mut client = opened("a.mlir", "func.func @f() {\n  return %gone : i1\n}");
    assert_eq!(error_lines(&client.settled()), [1]);
    let document = json!({"textDocument": {"uri": client.uri}});
    for _ in 0..2 {
        client.notify("textDocument/didClose", document.clone());
    }
    client.wait_for(|it| it["params"]["diagnostics"] == json!([]));
    change(&mut client, range(0, 0, 0), "x");
    assert_eq!(error_code(&mut client, "textDocument/documentSymbol", document), -32803);
}

#[test]
fn impossible_positions_move_back_and_lose_no_text() {
    let mut client = opened("a.mlir", "#a = \"😀\"\n");
    for method in ["hover", "definition", "completion", "signatureHelp", "documentHighlight"] {
        for (line, character) in [(0, 7), (0, 4_000_000_000), (4_000_000_000, 0)] {
            client.ask(&format!("textDocument/{method}"), at(line, character));
        }
    }
    change(&mut client, range(0, 7, 7), "x");
    assert!(client.ask("textDocument/hover", at(0, 1)).to_string().contains("x😀"));
    change(&mut client, range(70, 9, 3), "#b = 1");
    let warning = client.wait_for(|it| it["method"] == "window/showMessage");
    assert!(warning["params"]["message"].as_str().unwrap().contains("out of range"));
    assert_eq!(client.ask("textDocument/documentSymbol", json!({}))[1]["name"], "#b");
    assert_eq!(error_lines(&client.settled()), [0; 0]);
}

#[test]
fn each_request_of_a_cancellation_storm_is_answered_once() {
    let mut client = opened("a.mlir", SOURCE);
    let ids = 1000..1500;
    for id in ids.clone() {
        let params = json!({"textDocument": {"uri": client.uri}, "position": position(2, 4)});
        client.send(json!({"id": id, "method": "mlir/preview", "params": params}));
        for cancelled in [id, id, id + 9000] {
            client.notify("$/cancelRequest", json!({"id": cancelled}));
        }
    }
    let mut answered: Vec<u64> = (ids.clone())
        .map(|_| client.wait_for(|it| it.get("id").is_some()))
        .inspect(|it| assert!(it["result"].is_object() || it["error"]["code"] == -32800, "{it}"))
        .map(|it| it["id"].as_u64().unwrap())
        .collect();
    answered.sort();
    assert_eq!(answered, ids.collect::<Vec<_>>());
    assert_eq!(client.settled(), json!([]));
}

#[test]
fn an_edit_for_older_text_is_not_given() {
    let mut client = opened("a.mlir", SOURCE);
    let apply = action(&mut client, 2, json!([]), "Apply lower-affine");
    let resolved = client.request("codeAction/resolve", apply.clone());
    assert_eq!(resolved["edit"]["documentChanges"][0]["textDocument"]["version"], client.version);
    client.replace(0, 0..0, "\n");
    assert_eq!(error_code(&mut client, "codeAction/resolve", apply), -32801);
}

#[test]
fn an_action_does_not_outlive_its_document() {
    let mut client = opened("a.mlir", SOURCE);
    let apply = action(&mut client, 2, json!([]), "Apply lower-affine");
    client.notify("textDocument/didClose", json!({"textDocument": {"uri": client.uri}}));
    // Editors count versions anew when they open a file again.
    client.version -= 1;
    client.open(
        &Path::new(env!("CARGO_TARGET_TMPDIR")).join("a.mlir"),
        &SOURCE.replace("fill", "other"),
    );
    let resolved = client.call("codeAction/resolve", apply);
    assert!(
        resolved["error"]["code"] == -32801 || !resolved.to_string().contains("@fill"),
        "{resolved}"
    );
}

#[test]
fn a_rename_names_the_version_that_it_is_for() {
    let mut client = opened("a.mlir", SOURCE);
    client.replace(0, 0..0, "\n");
    let edit =
        client.ask("textDocument/rename", json!({"position": position(8, 3), "newName": "%half"}));
    assert_eq!(edit["documentChanges"][0]["textDocument"]["version"], client.version);
}
