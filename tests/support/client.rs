//! An LSP client over stdio.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(300);

pub struct Client {
    pub server: Child,
    pub stdin: Option<ChildStdin>,
    inbox: Receiver<Value>,
    last_id: u64,
    pub capabilities: Value,
    pub uri: String,
    pub version: i64,
    /// The open document, which must be ASCII for `replace`.
    pub lines: Vec<String>,
}

pub fn position(line: usize, character: usize) -> Value {
    json!({"line": line, "character": character})
}

/// The lines, from 0, of the errors among `diagnostics`.
pub fn error_lines(diagnostics: &Value) -> Vec<usize> {
    let errors = diagnostics.as_array().unwrap().iter().filter(|it| it["severity"] == 1);
    errors.map(|it| it["range"]["start"]["line"].as_u64().unwrap() as usize).collect()
}

pub fn frame(body: impl ToString) -> String {
    let body = body.to_string();
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

fn read_message(stream: &mut impl BufRead) -> Option<Value> {
    let mut length = 0;
    for line in stream.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()) {
        length = line.strip_prefix("Content-Length: ").map_or(length, |it| it.parse().unwrap());
    }
    let mut body = vec![0; length];
    stream.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

impl Client {
    /// Starts a server, and sends nothing.
    pub fn spawn(command: &mut Command) -> Client {
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (mut stream, (sender, inbox)) =
            (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut stream)).try_for_each(|it| sender.send(it))
        });
        let (stdin, capabilities) = (server.stdin.take(), Value::Null);
        Client {
            server,
            stdin,
            inbox,
            last_id: 0,
            capabilities,
            uri: String::new(),
            version: 0,
            lines: Vec::new(),
        }
    }

    /// Starts a server and initializes it.
    pub fn start(command: &mut Command, options: Value) -> Client {
        let mut client = Client::spawn(command);
        let capabilities = json!({"textDocument": {
            "hover": {"contentFormat": ["markdown"]},
            "codeAction": {"dataSupport": true, "resolveSupport": {"properties": ["edit"]}},
        }});
        let hello = json!({"processId": null, "capabilities": capabilities, "initializationOptions": options});
        client.capabilities = client.request("initialize", hello)["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        self.send_raw(frame(message));
    }

    pub fn send_raw(&mut self, bytes: impl AsRef<[u8]>) {
        self.stdin.as_mut().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        let mut message = json!({"method": method});
        message["params"] = params;
        self.send(message);
    }

    /// The next message that `wanted` accepts. The server's own requests are answered with null.
    pub fn wait_for(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.inbox.recv_timeout(PATIENCE).expect("the server answers");
            if message.get("method").is_some() && message.get("id").is_some() {
                self.send(json!({"id": message["id"], "result": null}));
            } else if wanted(&message) {
                return message;
            }
        }
    }

    /// The whole response, which may be an error.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let id = self.last_id;
        self.send(json!({"id": id, "method": method, "params": params}));
        self.wait_for(|message| message["id"] == id)
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.call(method, params);
        assert!(response.get("error").is_none(), "{method}: {response}");
        response["result"].take()
    }

    /// A request about the open document, with `params` added.
    pub fn ask(&mut self, method: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({"uri": self.uri});
        self.request(method, params)
    }

    pub fn open(&mut self, path: &Path, text: &str) {
        (self.uri, self.version) = (format!("file://{}", path.display()), self.version + 1);
        self.lines = text.split('\n').map(str::to_owned).collect();
        let item =
            json!({"uri": self.uri, "languageId": "mlir", "version": self.version, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": item}));
    }

    /// Types `text` over some columns of a line. A server without incremental sync gets all the text.
    pub fn replace(&mut self, line: usize, columns: std::ops::Range<usize>, text: &str) {
        self.version += 1;
        self.lines[line].replace_range(columns.clone(), text);
        if text.contains('\n') {
            let parts: Vec<String> = self.lines[line].split('\n').map(str::to_owned).collect();
            self.lines.splice(line..=line, parts);
        }
        let sync = &self.capabilities["textDocumentSync"];
        let change = match *sync == 2 || sync["change"] == 2 {
            true => {
                json!({"range": {"start": position(line, columns.start), "end": position(line, columns.end)}, "text": text})
            }
            false => json!({"text": self.lines.join("\n")}),
        };
        let document = json!({"uri": self.uri, "version": self.version});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [change]}),
        );
    }

    /// The first diagnostics of the current version that `wanted` accepts.
    pub fn diagnostics(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        let (uri, version) = (self.uri.clone(), self.version);
        let is_current = |params: &Value| params["uri"] == uri && params["version"] == version;
        let mut message = self.wait_for(|it| {
            it["method"] == "textDocument/publishDiagnostics"
                && is_current(&it["params"])
                && wanted(&it["params"]["diagnostics"])
        });
        message["params"]["diagnostics"].take()
    }

    /// The diagnostics once the pipeline has finished.
    pub fn settled(&mut self) -> Value {
        self.ask("mlir/settled", json!({}))["diagnostics"].take()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.server.kill().ok();
        self.server.wait().ok();
    }
}
