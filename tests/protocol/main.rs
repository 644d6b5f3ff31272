//! The server as an editor sees it.

mod features;
mod leaving;
mod misbehaving;
#[cfg(unix)]
mod own_tool;
#[path = "../support/mod.rs"]
mod support;

use serde_json::{Value, json};
use std::path::Path;
use support::client::{Client, position};

const SOURCE: &str = "\
func.func @fill(%m: memref<8xf32>, %v: f32) {
  affine.for %i = 0 to 8 {
    affine.store %v, %m[%i] : memref<8xf32>
  }
  return
}
func.func @answer() -> i32 {
  %six = arith.constant 6 : i32
  %product = arith.muli %six, %six : i32
  return %product : i32
}
";

/// A server whose client has the capabilities that matter.
fn start() -> Client {
    let mut client = Client::spawn(&mut support::product(&[]));
    let capabilities = json!({
        "workspace": {"workspaceEdit": {"documentChanges": true}},
        "textDocument": {
            "codeAction": {"resolveSupport": {"properties": ["edit"]}},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
        },
    });
    client.capabilities =
        client.request("initialize", json!({"capabilities": capabilities}))["capabilities"].take();
    client.notify("initialized", json!({}));
    client
}

fn opened(name: &str, text: &str) -> Client {
    let mut client = start();
    client.open(&Path::new(env!("CARGO_TARGET_TMPDIR")).join(name), text);
    client
}

fn at(line: usize, character: usize) -> Value {
    json!({"position": position(line, character)})
}

fn range(line: usize, start: usize, end: usize) -> Value {
    json!({"start": position(line, start), "end": position(line, end)})
}

fn action(client: &mut Client, line: usize, diagnostics: Value, title: &str) -> Value {
    let params = json!({"range": range(line, 4, 4), "context": {"diagnostics": diagnostics}});
    let actions = client.ask("textDocument/codeAction", params);
    let found = actions.as_array().unwrap().iter().find(|action| action["title"] == title);
    found.unwrap_or_else(|| panic!("no '{title}' in {actions:#}")).clone()
}
