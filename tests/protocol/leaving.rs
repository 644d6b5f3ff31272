//! A client that stops reading, or goes away.

use crate::support::client::frame;
use crate::*;
use std::io::Write;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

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

pub fn exit_status(server: &mut Child) -> Option<i32> {
    eventually("the exit", || server.try_wait().unwrap()).code()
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

/// Ends a server, by way of `leave`, while it has a temporary file and a tool that hangs.
#[cfg(target_os = "linux")]
fn leaves_nothing_behind(leave: impl FnOnce(&mut Client), status: Option<i32>) {
    let (folder, temporary) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (tool, pid_file) = (folder.path().join("hanging-opt"), folder.path().join("pid"));
    support::write_script(&tool, &format!("sleep 600 &\necho $! > '{}'\nwait", pid_file.display()));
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

    leave(&mut client);
    assert_eq!(exit_status(&mut client.server), status);
    let is_alive = || {
        std::fs::read_to_string(format!("/proc/{pid}/stat"))
            .is_ok_and(|stat| !stat.contains(") Z "))
    };
    eventually("the tool's end", || (!is_alive()).then_some(()));
    assert_eq!(temporary.path().read_dir().unwrap().count(), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_client_that_vanishes_leaves_no_child_and_no_file() {
    let within_a_frame = |client: &mut Client| {
        client.send_raw("Content-Length: 50\r\n\r\n{");
        client.stdin = None;
    };
    leaves_nothing_behind(within_a_frame, Some(1));
}

#[cfg(target_os = "linux")]
#[test]
fn an_orderly_exit_leaves_no_child_and_no_file() {
    let orderly = |client: &mut Client| {
        client.request("shutdown", Value::Null);
        client.send(json!({"method": "exit"}));
    };
    leaves_nothing_behind(orderly, Some(0));
}

#[cfg(target_os = "linux")]
#[test]
fn a_request_to_terminate_leaves_no_child_and_no_file() {
    let terminate = |client: &mut Client| {
        let kill = format!("kill -TERM {}", client.server.id());
        assert_eq!(
            support::run(std::process::Command::new("sh").args(["-c", &kill]), "").status,
            0
        );
    };
    leaves_nothing_behind(terminate, None);
}
