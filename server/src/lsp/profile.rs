//! What a client can do, and what we tell it that we can. Nothing depends on a client's name.

use lsp_types::{
    CodeActionKind, CodeActionOptions, CodeLensOptions, CompletionOptions, DocumentLinkOptions,
    ExecuteCommandOptions, InitializeParams, OneOf, PositionEncodingKind, ServerCapabilities,
    TextDocumentSyncKind, TextDocumentSyncOptions, WorkspaceFoldersServerCapabilities,
    WorkspaceServerCapabilities,
};
use serde_json::Value;

use super::commands::COMMANDS;
use crate::text::Encoding;

/// The facts about one client.
#[derive(Clone, Copy, Debug, Default)]
pub struct Profile {
    pub encoding: Encoding,
    /// Whether it prompts for text, saves before a command and reloads after it.
    pub manages_buffers: bool,
    pub versioned_edits: bool,
    pub snippets: bool,
    pub markdown_hover: bool,
    pub nested_symbols: bool,
    pub lens_refresh: bool,
    pub progress: bool,
}

impl Profile {
    pub fn of(params: &InitializeParams) -> Self {
        let capabilities = serde_json::to_value(&params.capabilities).unwrap_or_default();
        let has = |pointer| capabilities.pointer(pointer) == Some(&Value::Bool(true));
        let lists = |pointer, word: &str| {
            capabilities
                .pointer(pointer)
                .and_then(Value::as_array)
                .is_some_and(|words| words.contains(&word.into()))
        };
        Self {
            encoding: if lists("/general/positionEncodings", "utf-8") {
                Encoding::Utf8
            } else {
                Encoding::Utf16
            },
            manages_buffers: params
                .initialization_options
                .as_ref()
                .is_some_and(|options| options["managesBuffers"] == true),
            versioned_edits: has("/workspace/workspaceEdit/documentChanges"),
            snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            markdown_hover: lists("/textDocument/hover/contentFormat", "markdown"),
            nested_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            lens_refresh: has("/workspace/codeLens/refreshSupport"),
            progress: has("/window/workDoneProgress"),
        }
    }

    pub fn server_capabilities(self) -> ServerCapabilities {
        let is_utf8 = self.encoding == Encoding::Utf8;
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            save: Some(true.into()),
            ..Default::default()
        };
        let kinds = Some(vec![CodeActionKind::QUICKFIX]);
        let folders = WorkspaceFoldersServerCapabilities {
            supported: Some(true),
            change_notifications: Some(OneOf::Left(true)),
        };
        ServerCapabilities {
            position_encoding: Some(if is_utf8 {
                PositionEncodingKind::UTF8
            } else {
                PositionEncodingKind::UTF16
            }),
            text_document_sync: Some(sync.into()),
            code_action_provider: Some(
                CodeActionOptions {
                    code_action_kinds: kinds,
                    ..Default::default()
                }
                .into(),
            ),
            code_lens_provider: Some(CodeLensOptions {
                resolve_provider: None,
            }),
            execute_command_provider: Some(ExecuteCommandOptions {
                commands: COMMANDS.map(|(_, name)| name.into()).into(),
                ..Default::default()
            }),
            document_symbol_provider: Some(OneOf::Left(true)),
            folding_range_provider: Some(true.into()),
            selection_range_provider: Some(true.into()),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            document_highlight_provider: Some(OneOf::Left(true)),
            document_link_provider: Some(DocumentLinkOptions {
                resolve_provider: None,
                work_done_progress_options: Default::default(),
            }),
            hover_provider: Some(true.into()),
            completion_provider: Some(CompletionOptions {
                trigger_characters: Some(vec!["-".into(), ":".into()]),
                ..Default::default()
            }),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            workspace: Some(WorkspaceServerCapabilities {
                workspace_folders: Some(folders),
                file_operations: None,
            }),
            ..Default::default()
        }
    }
}
