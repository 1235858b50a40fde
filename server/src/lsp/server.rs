//! The protocol's methods. Each records a change before its first `.await`, or hands a request on.

use std::path::PathBuf;
use std::sync::Arc;

#[allow(
    clippy::wildcard_imports,
    reason = "this file names most of the protocol"
)]
use lsp_types::*;
use serde_json::Value;
use tower_lsp::jsonrpc::Result;
use tower_lsp::{Client, LanguageServer};

use super::buffer::Buffer;
use super::pauses::Pauses;
use super::profile::Profile;
use super::queue::Priority;
use super::requests::{actions, lookup, search, structure};
use super::session::Session;
use super::store::Unit;
use super::uri::{Address, spelt_path};
use super::{board, commands, loader, publisher, watching};
use crate::workspace::{Shared, layout};

pub struct Server(Arc<Session>);

impl Server {
    pub fn new(client: Client) -> Self {
        Self(Session::new(client))
    }

    pub async fn status(&self, params: board::StatusParams) -> Result<Value> {
        Ok(board::status(&self.0, params).await)
    }

    pub async fn prepare_save(&self, params: TextDocumentIdentifier) -> Result<Value> {
        use crate::ide::saving::{SavePlan, plan_save};
        let unknown = || tower_lsp::jsonrpc::Error::invalid_params("that file is not open");
        let path = self.0.path_of(&params.uri).ok_or_else(unknown)?;
        let disk = crate::disk::read_text(&path)
            .and_then(std::result::Result::ok)
            .unwrap_or_default();
        let mut buffer = self.0.buffers.get_mut(&path).ok_or_else(unknown)?;
        buffer.confirm_save();
        let plan = match buffer.relation(Some(&disk)) {
            super::buffer::Relation::Edited { unsaved, base, .. } => plan_save(
                unsaved.name(),
                unsaved.text(),
                base.as_ref().map(|base| base.text()),
                &disk,
            ),
            super::buffer::Relation::TooLarge => SavePlan::Conflict,
            _ => SavePlan::Reload,
        };
        let (action, text, warning) = match plan {
            SavePlan::Reload => ("reload", None, None),
            SavePlan::Save { warning } => ("save", None, warning),
            SavePlan::Merge { text, warning } => ("merge", Some(text), warning),
            SavePlan::Conflict => ("conflict", None, None),
        };
        let disk = crate::text::with_lf(crate::text::strip_bom(&disk));
        Ok(
            serde_json::json!({"action": action, "version": buffer.version, "text": text, "diskText": disk, "warning": warning}),
        )
    }

    #[cfg(feature = "test-seams")]
    pub async fn panic(&self) -> Result<()> {
        panic!("a test asked for this")
    }

    /// Changes the buffer at `uri`, if it is open, and gives its unit and path.
    fn with_buffer(&self, uri: &Url, change: impl FnOnce(&mut Buffer)) -> Option<(Unit, PathBuf)> {
        let path = self.0.path_of(uri)?;
        let mut buffer = self.0.buffers.get_mut(&path)?;
        change(&mut buffer);
        Some((buffer.unit.clone(), path))
    }

    /// Checks again what depends on the buffer at `path`, its own unit first.
    fn recheck_after_edit(&self, (unit, path): (Unit, PathBuf)) {
        let workspaces = self
            .0
            .store
            .lock()
            .roots
            .values()
            .map(|root| root.workspaces.len())
            .sum();
        self.0.typing.note_keystroke(workspaces);
        if matches!(&unit, Unit::Shared(root) if Shared::reads(&layout::relative(&path, root))) {
            self.0.recheck_root_after_typing(unit.root());
        }
        self.0.checks.push(unit, Priority::Urgent);
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let session = &self.0;
        let profile = *session.profile.get_or_init(|| Profile::of(&params));
        session.configure(&params.initialization_options.unwrap_or_default());
        let folders = params
            .workspace_folders
            .filter(|folders| !folders.is_empty());
        let uris = folders.map_or(Vec::from_iter(params.root_uri), |folders| {
            folders.into_iter().map(|folder| folder.uri).collect()
        });
        session
            .store
            .lock()
            .folders
            .extend(uris.iter().filter_map(spelt_path));
        tokio::spawn(loader::run(session.clone()));
        tokio::spawn(publisher::run(session.clone()));
        tokio::spawn(watching::run(session.clone()));
        tokio::spawn(board::run(session.clone()));
        let about = ServerInfo {
            name: env!("CARGO_PKG_NAME").into(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
        };
        Ok(InitializeResult {
            capabilities: profile.server_capabilities(),
            server_info: Some(about),
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        watching::add_known_folders(&self.0);
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.0.configure(&params.settings["devrites"]);
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let paths = |folders: Vec<WorkspaceFolder>| {
            folders
                .into_iter()
                .filter_map(|folder| spelt_path(&folder.uri))
        };
        paths(params.event.removed).for_each(|folder| watching::remove_folder(&self.0, &folder));
        paths(params.event.added).for_each(|folder| watching::add_folder(&self.0, folder));
    }

    /// The server watches for itself.
    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {}

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let (session, item) = (&self.0, params.text_document);
        let Some(address) = Address::of(&item.uri) else {
            return;
        };
        let unit = Unit::of(&address.path, &address.root);
        session.open(
            address.path.clone(),
            Buffer::open(address.path.clone(), unit.clone(), item),
        );
        session.adopt(&address, Pauses::default());
        session.reread(&unit);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        let encoding = self.0.profile().encoding;
        if let Some(changed) = self.with_buffer(&uri, |buffer| {
            buffer.change(version, &params.content_changes, encoding)
        }) {
            self.recheck_after_edit(changed);
        }
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        let Some((unit, path)) = self.with_buffer(&params.text_document.uri, Buffer::note_save)
        else {
            return;
        };
        self.0.reread(&unit);
        self.0.loads.idle().await;
        self.0
            .buffers
            .get_mut(&path)
            .into_iter()
            .for_each(|mut buffer| buffer.confirm_save());
        self.0.recheck(unit);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        if let Some(closed) = self.0.close(&params.text_document.uri) {
            self.recheck_after_edit(closed);
        }
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        commands::execute(&self.0, params).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        Ok(Some(
            actions::code_actions(&self.0, params)
                .await
                .unwrap_or_default(),
        ))
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        Ok(Some(
            actions::code_lenses(&self.0, &params.text_document.uri)
                .await
                .unwrap_or_default(),
        ))
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        Ok(structure::outline(&self.0, params.text_document.uri).await)
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        Ok(structure::folds(&self.0, &params.text_document.uri).await)
    }

    async fn selection_range(
        &self,
        params: SelectionRangeParams,
    ) -> Result<Option<Vec<SelectionRange>>> {
        Ok(structure::selections(&self.0, params).await)
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<Vec<SymbolInformation>>> {
        Ok(search::workspace_symbols(&self.0, params.query).await)
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        Ok(lookup::definition(&self.0, params.text_document_position_params).await)
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        Ok(lookup::references(
            &self.0,
            params.text_document_position,
            params.context.include_declaration,
        )
        .await)
    }

    async fn document_highlight(
        &self,
        params: DocumentHighlightParams,
    ) -> Result<Option<Vec<DocumentHighlight>>> {
        Ok(lookup::highlights(&self.0, params.text_document_position_params).await)
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        Ok(lookup::links(&self.0, &params.text_document.uri).await)
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        Ok(lookup::hover(&self.0, params.text_document_position_params).await)
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        Ok(lookup::completion(&self.0, params.text_document_position).await)
    }
}
