//! The one module that knows `tower-lsp`. That keeps the lifecycle, routes methods and cancels requests.
//!
//! Its own transport ends at the first malformed message and may reorder edits, so its service is driven
//! from here: each message is polled once as it arrives, and no handler waits before it has applied
//! its edit or taken its snapshot.

pub(crate) use tower_lsp::lsp_types as types;

use crate::handlers::{actions, commands, display, editing, navigation, preview};
use crate::job::{Failure, Job, Reply};
use crate::server::Server;
use crate::{capabilities, log};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use tokio::task::JoinSet;
use tower_lsp::jsonrpc::{Error, ErrorCode, Request, Response, Result};
use tower_lsp::{LanguageServer, LspService};
use tower_service::Service;
use types::*;

const REQUEST_FAILED: i64 = -32803;

impl From<Failure> for Error {
    fn from(failure: Failure) -> Error {
        let (code, message) = match failure {
            Failure::Refused(reason) => (ErrorCode::ServerError(REQUEST_FAILED), reason),
            Failure::BadParams(reason) => (ErrorCode::InvalidParams, reason),
            Failure::Outdated => (ErrorCode::ContentModified, "the text has changed since".into()),
            Failure::Cancelled => (ErrorCode::RequestCancelled, "cancelled".into()),
            Failure::Panicked(reason) => {
                (ErrorCode::InternalError, format!("internal error: {reason}"))
            }
        };
        Error { code, message: message.into(), data: None }
    }
}

pub(crate) struct Dispatcher {
    server: Arc<Server>,
    service: LspService<Backend>,
    in_flight: JoinSet<()>,
}

impl Dispatcher {
    pub fn new(server: Arc<Server>) -> Dispatcher {
        let (service, _) = LspService::build(|_| Backend(server.clone()))
            .custom_method("mlir/settled", Backend::settled)
            .custom_method("mlir/preview", Backend::preview)
            .custom_method("mlir/graph", Backend::graph)
            .custom_method("mlir/pipeline", Backend::pipeline)
            .custom_method("mlir/setPipeline", Backend::set_pipeline)
            .custom_method("mlir/passes", Backend::passes)
            .custom_method("mlir/run", Backend::run)
            .custom_method("mlir/validate", Backend::validate)
            .custom_method("mlir/extract", Backend::extract)
            .custom_method("mlir/reduce", Backend::reduce)
            .custom_method("mlir/tests", Backend::tests)
            .custom_method("mlir/runTests", Backend::run_tests)
            .custom_method("mlir/convertFromBytecode", Backend::convert_bytecode)
            .custom_method("window/workDoneProgress/cancel", Backend::cancel_progress)
            .finish();
        Dispatcher { server, service, in_flight: JoinSet::new() }
    }

    pub fn refuse_frame(&self, reason: &str) {
        refuse(&self.server, &Value::Null, ErrorCode::ParseError, reason);
    }

    pub fn dispatch(&mut self, mut message: Value) {
        let (server, id) = (self.server.clone(), message["id"].clone());
        let Some(method) = message["method"].as_str().map(str::to_owned) else {
            return match message.get("result").or(message.get("error")) {
                Some(_) => server.outbox.receive_response(&message),
                None => {
                    refuse(&server, &id, ErrorCode::InvalidRequest, "the message has no method")
                }
            };
        };
        if method.starts_with("$/") && !id.is_null() {
            return refuse(&server, &id, ErrorCode::MethodNotFound, "Method not found");
        }
        if let Err(error) = check_notification(&method, &mut message) {
            return server.warn(&format!(
                "{method} was ignored, since its parameters are malformed: {error}"
            ));
        }
        // The router wants parameters exactly where LSP lists them, but clients differ.
        match (method.as_str(), message.as_object_mut()) {
            ("shutdown" | "mlir/passes", Some(fields)) => drop(fields.remove("params")),
            ("initialized", Some(fields)) => drop(fields.insert("params".into(), json!({}))),
            _ => {}
        }
        let request: Request = match serde_json::from_value(message) {
            Ok(request) => request,
            Err(error) => {
                return refuse(&server, &id, ErrorCode::InvalidRequest, &error.to_string());
            }
        };
        let mut answer = self.service.call(request);
        let send = |server: &Server, response: Option<Response>| {
            response.inspect(|it| server.outbox.send(it))
        };
        match ir::pass::catch_panic(|| {
            Pin::new(&mut answer).poll(&mut Context::from_waker(Waker::noop()))
        }) {
            Ok(Poll::Ready(response)) => drop(send(&server, response.ok().flatten())),
            Ok(Poll::Pending) => {
                while self.in_flight.try_join_next().is_some() {}
                self.in_flight
                    .spawn(async move { drop(send(&server, answer.await.ok().flatten())) });
            }
            Err(panic) if id.is_null() => {
                server.warn(&format!("internal error in {method}: {panic}"))
            }
            Err(panic) => {
                refuse(&server, &id, ErrorCode::InternalError, &format!("internal error: {panic}"))
            }
        }
    }

    /// Waits for the answers that are under way.
    pub async fn finish(&mut self) {
        while self.in_flight.join_next().await.is_some() {}
    }
}

fn refuse(server: &Server, id: &Value, code: ErrorCode, message: &str) {
    log(message);
    let id = if id.is_number() || id.is_string() { id } else { &Value::Null };
    server.outbox.send(
        &json!({"jsonrpc": "2.0", "id": id, "error": {"code": code.code(), "message": message}}),
    );
}

/// The router drops a malformed notification without a word, which would hide a lost edit.
fn check_notification(method: &str, message: &mut Value) -> serde_json::Result<()> {
    const TEXT: &str = "/params/textDocument/text";
    fn check<P: DeserializeOwned>(message: &Value) -> serde_json::Result<()> {
        P::deserialize(&message["params"]).map(drop)
    }
    let swap_text = |message: &mut Value, other: &mut String| {
        if let Some(Value::String(text)) = message.pointer_mut(TEXT) {
            std::mem::swap(text, other);
        }
    };
    match method {
        "textDocument/didOpen" => {
            // The text is set aside, since checking would copy it.
            let mut text = String::new();
            swap_text(message, &mut text);
            let outcome = check::<DidOpenTextDocumentParams>(message);
            swap_text(message, &mut text);
            outcome
        }
        "textDocument/didChange" => check::<DidChangeTextDocumentParams>(message),
        _ => Ok(()),
    }
}

struct Backend(Arc<Server>);

impl Backend {
    async fn ask<P: Send + 'static, R: Send + 'static>(
        &self,
        uri: Url,
        params: P,
        handler: fn(&Job, P) -> Reply<R>,
    ) -> Result<R> {
        Ok(Job::new(&self.0, &uri)?.run(move |job| handler(job, params)).await?)
    }

    async fn graph(&self, params: preview::GraphParams) -> Result<Value> {
        Ok(crate::job::on_worker(move || Ok(preview::graph(&params))).await?)
    }

    async fn set_pipeline(&self, params: preview::At) -> Result<()> {
        Ok(self.0.choose_pipeline(&params.text_document.uri, params.pipeline)?)
    }

    async fn passes(&self) -> Result<Value> {
        Ok(preview::passes(&self.0.registry))
    }

    /// LLVM's extension asks this when a `.mlirbc` file is opened.
    async fn convert_bytecode(&self, _: Value) -> Result<Value> {
        Err(Failure::Refused(crate::checking::bytecode_advice()).into())
    }

    async fn cancel_progress(&self, params: WorkDoneProgressCancelParams) {
        if let NumberOrString::String(token) = params.token {
            self.0.progress.cancel(&token);
        }
    }
}

macro_rules! own_requests {
    ($($method:ident => $handler:path,)*) => {
        impl Backend {
            $(async fn $method(&self, params: preview::At) -> Result<Value> {
                self.ask(params.text_document.uri.clone(), params, $handler).await
            })*
        }
    };
}

own_requests! {
    settled => commands::settled,
    preview => preview::preview,
    pipeline => preview::pipeline,
    run => commands::run,
    validate => commands::validate,
    extract => commands::extract,
    reduce => commands::reduce,
    tests => commands::tests,
    run_tests => commands::run_tests,
}

/// Each row is a request about one document: its parameters, the path to the URI in them, its result
/// and its handler.
macro_rules! language_server {
    ($($method:ident($params:ty: $($uri:ident).+) -> $result:ty = $handler:path;)*) => {
        #[tower_lsp::async_trait]
        impl LanguageServer for Backend {
            $(async fn $method(&self, params: $params) -> Result<Option<$result>> {
                self.ask(params.$($uri).+.uri.clone(), params, $handler).await
            })*

            async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
                self.0.initialize(params);
                Ok(capabilities::of_server(self.0.client()))
            }

            async fn initialized(&self, _: InitializedParams) {
                self.0.watch_files();
            }

            async fn shutdown(&self) -> Result<()> {
                self.0.shut_down();
                Ok(())
            }

            async fn did_open(&self, params: DidOpenTextDocumentParams) {
                self.0.open(params.text_document);
            }

            async fn did_change(&self, params: DidChangeTextDocumentParams) {
                self.0.change(params);
            }

            async fn did_close(&self, params: DidCloseTextDocumentParams) {
                self.0.close(&params.text_document.uri);
            }

            async fn did_save(&self, _: DidSaveTextDocumentParams) {
                self.0.reload();
            }

            async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
                self.0.reload();
            }

            async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
                self.0.configure(params.settings);
            }

            async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
                let (server, documents) = (self.0.clone(), self.0.snapshots());
                let search = move || Ok(Some(navigation::workspace_symbols(&server, &documents, &params.query)));
                Ok(crate::job::on_worker(search).await?)
            }

            async fn code_action_resolve(&self, action: CodeAction) -> Result<CodeAction> {
                let Some(data) = action.data.clone() else { return Ok(action) };
                let deferred: actions::Deferred = crate::job::decode(data)?;
                self.ask(deferred.at.text_document.uri.clone(), (action, deferred), actions::resolve).await
            }

            async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
                let at: preview::At = crate::job::decode(params.arguments.into_iter().next().unwrap_or_default())?;
                self.ask(at.text_document.uri.clone(), (params.command, at), commands::execute).await
            }
        }
    };
}

language_server! {
    hover(HoverParams: text_document_position_params.text_document) -> Hover = navigation::hover;
    goto_definition(GotoDefinitionParams: text_document_position_params.text_document)
        -> GotoDefinitionResponse = navigation::definition;
    references(ReferenceParams: text_document_position.text_document) -> Vec<Location> = navigation::references;
    document_highlight(DocumentHighlightParams: text_document_position_params.text_document)
        -> Vec<DocumentHighlight> = navigation::highlights;
    document_symbol(DocumentSymbolParams: text_document) -> DocumentSymbolResponse = navigation::outline;
    prepare_call_hierarchy(CallHierarchyPrepareParams: text_document_position_params.text_document)
        -> Vec<CallHierarchyItem> = navigation::call_root;
    incoming_calls(CallHierarchyIncomingCallsParams: item) -> Vec<CallHierarchyIncomingCall> = navigation::callers;
    outgoing_calls(CallHierarchyOutgoingCallsParams: item) -> Vec<CallHierarchyOutgoingCall> = navigation::callees;
    completion(CompletionParams: text_document_position.text_document) -> CompletionResponse = editing::completion;
    signature_help(SignatureHelpParams: text_document_position_params.text_document)
        -> SignatureHelp = editing::signature;
    prepare_rename(TextDocumentPositionParams: text_document) -> PrepareRenameResponse = editing::prepare_rename;
    rename(RenameParams: text_document_position.text_document) -> WorkspaceEdit = editing::rename;
    formatting(DocumentFormattingParams: text_document) -> Vec<TextEdit> = editing::format;
    range_formatting(DocumentRangeFormattingParams: text_document) -> Vec<TextEdit> = editing::format_range;
    code_action(CodeActionParams: text_document) -> CodeActionResponse = actions::list;
    folding_range(FoldingRangeParams: text_document) -> Vec<FoldingRange> = display::folds;
    selection_range(SelectionRangeParams: text_document) -> Vec<SelectionRange> = display::selections;
    semantic_tokens_full(SemanticTokensParams: text_document) -> SemanticTokensResult = display::all_tokens;
    semantic_tokens_range(SemanticTokensRangeParams: text_document) -> SemanticTokensRangeResult = display::tokens;
    inlay_hint(InlayHintParams: text_document) -> Vec<InlayHint> = display::inlay_hints;
    code_lens(CodeLensParams: text_document) -> Vec<CodeLens> = display::lenses;
}
