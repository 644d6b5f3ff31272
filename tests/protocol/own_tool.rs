//! The user's own program behind the editor.

use crate::support::client::{Client, error_lines};
use crate::support::{STAND_IN, product, write_script};
use serde_json::json;

#[test]
fn the_function_in_view_is_reported_while_another_hangs() {
    let folder = tempfile::tempdir().unwrap();
    let tool = folder.path().join("slow-opt");
    let script = format!(
        "ir=$(cat)\ncase $ir in *@slow*) exec sleep 600 ;; esac\necho \"$ir\" | exec '{STAND_IN}' \"$@\""
    );
    write_script(&tool, &script);
    std::fs::write(folder.path().join("mlir-analyzer.toml"), "limits.seconds = 600").unwrap();
    let mut client = Client::start(
        &mut product(&[]),
        json!({"trusted": true, "tool": tool, "pipeline": "assert"}),
    );
    client.open(
        &folder.path().join("a.mlir"),
        "func.func @bad() {\n  return\n}\nfunc.func @slow() {\n  return\n}\n",
    );
    let found = client.diagnostics(|list| !error_lines(list).is_empty());
    assert_eq!(error_lines(&found), [0]);
    assert!(found[0]["message"].as_str().unwrap().contains("Assertion `width > 0' failed"));
}

#[test]
fn an_overruled_error_does_not_come_back_on_each_edit() {
    let folder = tempfile::tempdir().unwrap();
    let mut client = Client::start(&mut product(&[]), json!({"trusted": true, "tool": STAND_IN}));
    client.open(
        &folder.path().join("a.mlir"),
        "func.func @a() {\n  arith.from_the_future\n  return\n}\n",
    );
    client.diagnostics(|list| error_lines(list) == [1]);
    client.diagnostics(|list| error_lines(list).is_empty());
    client.replace(0, 11..12, "b");
    assert_eq!(error_lines(&client.diagnostics(|_| true)), [0; 0]);
}
