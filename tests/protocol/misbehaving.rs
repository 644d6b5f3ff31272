//! A client that breaks the protocol, or goes away.

use crate::support::client::{Client, error_lines};
use crate::*;
use std::io::Write;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

fn send_raw(client: &mut Client, bytes: &[u8]) {
    client.stdin.as_mut().unwrap().write_all(bytes).unwrap();
}

fn frame(body: impl ToString) -> String {
    let body = body.to_string();
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

fn error_code(client: &mut Client, method: &str, params: Value) -> Value {
    client.call(method, params)["error"]["code"].take()
}

fn eventually<T>(what: &str, mut outcome: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(120) {
        if let Some(found) = outcome() {
            return found;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("timed out waiting for {what}")
}

fn exit_status(server: &mut Child) -> Option<i32> {
    eventually("the exit", || server.try_wait().unwrap()).code()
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
        send_raw(&mut client, input.as_bytes());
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
    let mut client = opened("a.mlir", SOURCE);
    client.send(json!({"method": "exit"}));
    assert_eq!(exit_status(&mut client.server), Some(1));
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

/// A server whose output nobody reads, with a document open.
fn unread_server() -> Child {
    let mut command = support::product(&[]);
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let item = json!({"uri": "untitled:a", "languageId": "mlir", "version": 0, "text": SOURCE});
    let hello = frame(
        json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {"capabilities": {}}}),
    );
    let open = frame(
        json!({"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": item}}),
    );
    server.stdin.as_mut().unwrap().write_all((hello + &open).as_bytes()).unwrap();
    server
}

#[test]
fn a_client_that_stops_reading_can_still_end_the_server() {
    let mut server = unread_server();
    let mut input = server.stdin.take().unwrap();
    // Far more goes each way than a pipe holds.
    for id in 1..3000 {
        writeln!(input, "{}", frame(json!({"jsonrpc": "2.0", "id": id, "method": "mlir/passes"})))
            .unwrap();
    }
    input.write_all(frame(json!({"jsonrpc": "2.0", "method": "exit"})).as_bytes()).unwrap();
    assert_eq!(exit_status(&mut server), Some(1));
}

#[test]
fn the_server_exits_when_its_output_is_closed() {
    let mut server = unread_server();
    drop(server.stdout.take());
    let request = frame(json!({"jsonrpc": "2.0", "id": 1, "method": "mlir/passes"}));
    server.stdin.as_mut().unwrap().write_all(request.as_bytes()).ok();
    assert_eq!(exit_status(&mut server), Some(1));
}

#[cfg(target_os = "linux")]
#[test]
fn a_client_that_vanishes_leaves_no_child_and_no_file() {
    use std::os::unix::fs::PermissionsExt;
    let (folder, temporary) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (tool, pid_file) = (folder.path().join("hanging-opt"), folder.path().join("pid"));
    std::fs::write(
        &tool,
        format!("#!/bin/sh\necho $$ > '{}'\nexec sleep 600\n", pid_file.display()),
    )
    .unwrap();
    std::fs::set_permissions(&tool, std::fs::Permissions::from_mode(0o755)).unwrap();
    let mut client = Client::start(
        support::product(&[]).env("TMPDIR", temporary.path()),
        json!({"trusted": true}),
    );
    client.open(&folder.path().join("a.mlir"), SOURCE);
    let preview = json!({"textDocument": {"uri": client.uri}, "position": position(2, 4)});
    client.request(
        "workspace/executeCommand",
        json!({"command": "mlir-analyzer.server.preview", "arguments": [preview]}),
    );
    assert_eq!(temporary.path().read_dir().unwrap().count(), 1);
    client.notify(
        "workspace/didChangeConfiguration",
        json!({"settings": {"tool": tool, "pipeline": "cse"}}),
    );
    let pid: u32 =
        eventually("the tool", || std::fs::read_to_string(&pid_file).ok()?.trim().parse().ok());

    client.stdin = None;
    assert_eq!(exit_status(&mut client.server), Some(1));
    let is_alive = || {
        std::fs::read_to_string(format!("/proc/{pid}/stat"))
            .is_ok_and(|stat| !stat.contains(") Z "))
    };
    eventually("the tool's end", || (!is_alive()).then_some(()));
    assert_eq!(temporary.path().read_dir().unwrap().count(), 0);
}
