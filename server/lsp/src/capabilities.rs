//! What the server offers, and what it needs to know of the client.

use crate::handlers::{commands, display};
use crate::types::{ClientCapabilities, InitializeResult};
use serde_json::{Value, json};

#[derive(Clone, Debug, Default)]
pub(crate) struct Client {
    pub versions_edits: bool,
    pub resolves_edits: bool,
    pub takes_snippets: bool,
    pub nests_symbols: bool,
    pub shows_documents: bool,
    pub shows_progress: bool,
    pub watches_files: bool,
    pub refreshes_hints: bool,
    pub refreshes_lenses: bool,
    /// It implements `mlir-analyzer.preview` and the other commands itself.
    pub has_own_commands: bool,
}

impl Client {
    pub fn new(capabilities: &ClientCapabilities) -> Client {
        let all = json!(capabilities);
        let has = |path: &str| all.pointer(path) == Some(&Value::Bool(true));
        let resolved = all
            .pointer("/textDocument/codeAction/resolveSupport/properties")
            .and_then(Value::as_array);
        Client {
            versions_edits: has("/workspace/workspaceEdit/documentChanges"),
            resolves_edits: resolved.is_some_and(|properties| properties.contains(&json!("edit"))),
            takes_snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            nests_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            shows_documents: has("/window/showDocument/support"),
            shows_progress: has("/window/workDoneProgress"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            refreshes_lenses: has("/workspace/codeLens/refreshSupport"),
            has_own_commands: has("/experimental/mlirAnalyzerCommands"),
        }
    }
}

pub(crate) fn of_server(client: &Client) -> InitializeResult {
    let mut capabilities = json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": {"openClose": true, "change": 2, "save": true},
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "callHierarchyProvider": true,
        "completionProvider": {"triggerCharacters": ["%", "^", "@", "#", "!", ".", "-", "{"]},
        "signatureHelpProvider": {"triggerCharacters": ["(", ",", " "]},
        "renameProvider": {"prepareProvider": true},
        "documentFormattingProvider": true,
        "documentRangeFormattingProvider": true,
        "codeActionProvider": {
            "codeActionKinds": ["quickfix", "refactor.rewrite", "refactor.preview", "source"],
            "resolveProvider": true,
        },
        "foldingRangeProvider": true,
        "selectionRangeProvider": true,
        "semanticTokensProvider": {
            "legend": {"tokenTypes": display::TOKEN_TYPES, "tokenModifiers": display::TOKEN_MODIFIERS},
            "full": true,
            "range": true,
        },
        "inlayHintProvider": true,
        "codeLensProvider": {},
    });
    // VS Code lets only one client register a command, and LLVM's extension may start this server too.
    if !client.has_own_commands {
        capabilities["executeCommandProvider"] = json!({"commands": commands::served()});
    }
    let info = json!({"name": "mlir-analyzer", "version": env!("CARGO_PKG_VERSION")});
    serde_json::from_value(json!({"capabilities": capabilities, "serverInfo": info}))
        .expect("the capabilities are LSP's")
}
