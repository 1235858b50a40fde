//! The protocol's methods. A notification becomes an event, and a request goes to its handler.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::SystemTime;

#[allow(
    clippy::wildcard_imports,
    reason = "this file names most of the protocol"
)]
use lsp_types::*;
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::{Client, LanguageServer};

use super::capabilities::{ClientCapabilities, initialize_result};
use super::driver::Driver;
use super::ext::{AnswersResult, QuestionParams, QuestionResult, StatusParams};
use super::ext_plan::{PlanParams, PlanResult, PlanTextParams, PlanTextResult};
use super::handlers::{actions, command, navigation, plan, question, review, search, structure};
use super::snapshot::DocumentSnapshot;
use super::state::{Event, Need, State};
use super::{from_proto, resolve_command};
use crate::disk;
use crate::ide::hints::has_hints;

#[derive(Clone)]
pub struct Server(Arc<Driver>);

impl Server {
    pub fn new(client: Client) -> Self {
        Self(Driver::start(client))
    }

    /// Not while a command writes. tower-lsp would reply "cancelled" to a write that goes on.
    pub fn may_cancel(&self) -> bool {
        self.0.writing_commands.load(Ordering::Relaxed) == 0
    }

    /// Only waits until the status is ready. The transport then puts [`Self::status_json`] into the
    /// reply, since tower-lsp would copy it.
    pub async fn status(&self, params: StatusParams) -> Result<()> {
        let address = params.uri.as_ref().and_then(from_proto::address);
        self.0.wait_for(Need::Status(address)).await;
        Ok(())
    }

    pub fn status_json(&self) -> String {
        self.0.read(State::status_json)
    }

    /// Clients send `{}` or null for no parameters, and tower-lsp would refuse either without `_params`.
    pub async fn answers(&self, _params: Value) -> Result<AnswersResult> {
        let roots = self.0.roots().await;
        in_background(move || question::latest_answers(&roots)).await
    }

    pub async fn review(&self, _params: Value) -> Result<review::ReviewResult> {
        let roots = self.0.roots().await;
        in_background(move || review::review(&roots)).await
    }

    pub async fn question(&self, params: QuestionParams) -> Result<Option<QuestionResult>> {
        let Some((_, folder)) = from_proto::workspace(&params.uri) else {
            return Ok(None);
        };
        self.0.wait_for(Need::Flush).await;
        let buffers = self
            .0
            .read(|state| resolve_command::buffers(state, &folder));
        in_background(move || question::question(&folder, &params.id, &buffers)).await
    }

    pub async fn plan(&self, params: PlanParams) -> Result<Option<PlanResult>> {
        let Some((_, folder)) = from_proto::workspace(&params.uri) else {
            return Ok(None);
        };
        self.0.wait_for(Need::Flush).await;
        let converter = self.0.read(State::converter);
        in_background(move || plan::plan(&folder, &converter)).await
    }

    pub async fn plan_text(&self, params: PlanTextParams) -> Result<Option<PlanTextResult>> {
        let Some((_, folder)) = from_proto::workspace(&params.uri) else {
            return Ok(None);
        };
        self.0.wait_for(Need::Flush).await;
        let converter = self.0.read(State::converter);
        in_background(move || plan::plan_text(&folder, &params, &converter)).await
    }

    #[cfg(feature = "test-seams")]
    pub async fn panic(&self) -> Result<()> {
        panic!("a test asked for this")
    }

    fn configure(&self, settings: &Value) {
        if let Some(gate) = settings["gate"].as_bool() {
            self.0.apply(Event::GateSet(gate));
        }
        if let Some(worktrees) = settings["worktrees"].as_bool() {
            self.0.apply(Event::WorktreesSet(worktrees));
        }
    }

    /// Asks `handler` about the file at `uri`. A file that is none of ours gets an empty answer.
    async fn ask<T>(
        &self,
        uri: &Url,
        handler: impl FnOnce(&DocumentSnapshot) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(document) = self.0.document(uri).await else {
            return Ok(None);
        };
        Ok(handler(&document))
    }

    /// The same for a handler that may have to parse the file's tree.
    async fn ask_in_background<T: Send + 'static>(
        &self,
        uri: &Url,
        handler: impl FnOnce(&DocumentSnapshot) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(document) = self.0.document(uri).await else {
            return Ok(None);
        };
        in_background(move || handler(&document)).await
    }

    /// The same for a handler that may need other workspaces, which are read from the disk.
    async fn ask_across_workspaces<T: Send + 'static>(
        &self,
        at: TextDocumentPositionParams,
        reach: search::Reach,
        handler: impl FnOnce(&DocumentSnapshot, Position) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(mut document) = self.0.document(&at.text_document.uri).await else {
            return Ok(None);
        };
        let Some(wanted) = search::neighbours_wanted(&document, at.position, reach) else {
            return Ok(handler(&document, at.position));
        };
        let roots = self.0.roots().await;
        in_background(move || {
            document.neighbours = search::read_neighbours(&roots, &wanted);
            handler(&document, at.position)
        })
        .await
    }
}

async fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|_panic| Error::internal_error())
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let client = ClientCapabilities::new(&params);
        self.0.apply(Event::Initialized(client));
        self.0.apply(Event::FoldersChanged {
            added: from_proto::initial_folders(&params),
            removed: Vec::new(),
        });
        self.configure(&params.initialization_options.unwrap_or_default());
        Ok(initialize_result(client))
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.configure(&params.settings["devrites"]);
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let added = from_proto::folders(&params.event.added);
        let removed = from_proto::folders(&params.event.removed);
        self.0.apply(Event::FoldersChanged { added, removed });
    }

    /// Ignored, since the server has a watcher of its own.
    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {}

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        if let Some(address) = from_proto::address(&params.text_document.uri) {
            self.0.apply(Event::Opened {
                address,
                item: params.text_document,
                time: SystemTime::now(),
            });
        }
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.0.apply(Event::Edited(params));
    }

    async fn will_save_wait_until(
        &self,
        params: WillSaveTextDocumentParams,
    ) -> Result<Option<Vec<TextEdit>>> {
        let uri = params.text_document.uri;
        let open = self.0.read(|state| state.document(&uri).cloned());
        let Some(open) = open else {
            return Ok(None);
        };
        if params.reason == TextDocumentSaveReason::MANUAL {
            return Ok(None);
        }
        let converter = self.0.read(State::converter);
        let rescue = in_background(move || command::before_automatic_save(&open, &converter));
        let Some((edit, notice)) = rescue.await? else {
            return Ok(None);
        };
        self.0.show_message(MessageType::WARNING, &notice).await;
        Ok(Some(vec![edit]))
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.0.apply(Event::Saved(params.text_document.uri));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.0.apply(Event::Closed(params.text_document.uri));
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        resolve_command::execute(&self.0, params).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let found = self.ask(&params.text_document.uri, |file| {
            Some(actions::code_actions(file, &params))
        });
        Ok(Some(found.await?.unwrap_or_default()))
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        let found = self.ask(&params.text_document.uri, |file| {
            Some(actions::code_lenses(file))
        });
        Ok(Some(found.await?.unwrap_or_default()))
    }

    /// They are made on another thread, and only after the diagnostics have been sent.
    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        match self.0.document(&params.text_document.uri).await {
            Some(file) if has_hints(file.document.path()) => {
                in_background(move || Some(plan::inlay_hints(file, params.range))).await
            }
            _ => Ok(Some(Vec::new())),
        }
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        self.ask_in_background(&params.text_document.uri, |file| {
            Some(structure::outline(file))
        })
        .await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.ask_in_background(&params.text_document.uri, |file| {
            Some(structure::folds(file))
        })
        .await
    }

    async fn selection_range(
        &self,
        params: SelectionRangeParams,
    ) -> Result<Option<Vec<SelectionRange>>> {
        self.ask_in_background(&params.text_document.uri, move |file| {
            structure::selections(file, &params.positions)
        })
        .await
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<Vec<SymbolInformation>>> {
        let roots = self.0.roots().await;
        in_background(move || Some(search::workspace_symbols(&roots, &params.query))).await
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        let at = params.text_document_position_params;
        self.ask_across_workspaces(at, search::Reach::Definition, navigation::definition)
            .await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let with_definitions = params.context.include_declaration;
        let handler =
            move |file: &DocumentSnapshot, at| navigation::references(file, at, with_definitions);
        let at = params.text_document_position;
        self.ask_across_workspaces(at, search::Reach::References, handler)
            .await
    }

    async fn document_highlight(
        &self,
        params: DocumentHighlightParams,
    ) -> Result<Option<Vec<DocumentHighlight>>> {
        let at = params.text_document_position_params;
        self.ask(&at.text_document.uri, |file| {
            navigation::highlights(file, at.position)
        })
        .await
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        self.ask(&params.text_document.uri, |file| {
            Some(navigation::links(file))
        })
        .await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let at = params.text_document_position_params;
        self.ask_across_workspaces(at, search::Reach::Definition, navigation::hover)
            .await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let at = params.text_document_position;
        let now = disk::clock::now();
        self.ask(&at.text_document.uri, |file| {
            Some(navigation::completion(file, at.position, &now))
        })
        .await
    }
}
