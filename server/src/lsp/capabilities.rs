//! What a client can do, and what we tell it that we can.

use lsp_types::{
    CodeActionKind, CodeActionOptions, CodeLensOptions, CompletionOptions, DocumentLinkOptions,
    ExecuteCommandOptions, InitializeParams, InitializeResult, MarkupKind, OneOf,
    PositionEncodingKind, ServerCapabilities, ServerInfo, SymbolKindCapability,
    TextDocumentSyncKind, TextDocumentSyncOptions, WorkspaceFoldersServerCapabilities,
    WorkspaceServerCapabilities,
};

use super::ext::{VERBS, command_name};
use super::uri_style::UriStyle;
use crate::text::Encoding;

#[derive(Clone, Copy, Debug, Default)]
pub struct ClientCapabilities {
    pub encoding: Encoding,
    /// Whether it prompts for text, reloads after a command, and shows every outcome.
    pub manages_buffers: bool,
    /// Only for the wording of advice. Nothing else depends on a client's name.
    pub is_helix: bool,
    pub uri_style: UriStyle,
    /// Whether it carries out `workspace/applyEdit`.
    pub applies_edits: bool,
    /// Whether a code action may be more than a command.
    pub action_literals: bool,
    pub related_information: bool,
    /// Whether it takes the kinds of symbol that the first version of the protocol lacked.
    pub newer_outline_kinds: bool,
    pub newer_search_kinds: bool,
    pub versioned_edits: bool,
    pub snippets: bool,
    /// Whether Markdown is the format that it prefers.
    pub markdown_hover: bool,
    pub nested_symbols: bool,
    pub lens_refresh: bool,
    pub hint_refresh: bool,
    pub progress: bool,
}

impl ClientCapabilities {
    pub fn new(params: &InitializeParams) -> Self {
        let has_option = |key| match &params.initialization_options {
            Some(options) => options[key] == true,
            None => false,
        };
        let lsp_types::ClientCapabilities {
            general,
            workspace,
            text_document,
            window,
            ..
        } = params.capabilities.clone();
        let workspace = workspace.unwrap_or_default();
        let document = text_document.unwrap_or_default();
        let general = general.unwrap_or_default();
        let window = window.unwrap_or_default();
        let encodings = general.position_encodings.unwrap_or_default();
        let hover = document.hover.unwrap_or_default();
        let hover_formats = hover.content_format.unwrap_or_default();
        let completion = document.completion.unwrap_or_default();
        let completion_item = completion.completion_item.unwrap_or_default();
        let symbols = document.document_symbol.unwrap_or_default();
        let search = workspace.symbol.unwrap_or_default();
        let actions = document.code_action.unwrap_or_default();
        let diagnostics = document.publish_diagnostics.unwrap_or_default();
        let workspace_edit = workspace.workspace_edit.unwrap_or_default();
        let lens_refresh = workspace.code_lens.and_then(|lens| lens.refresh_support);
        let hint_refresh = workspace.inlay_hint.and_then(|hint| hint.refresh_support);
        let encoding = if encodings.contains(&PositionEncodingKind::UTF8) {
            Encoding::Utf8
        } else {
            Encoding::Utf16
        };
        Self {
            encoding,
            manages_buffers: has_option("managesBuffers"),
            is_helix: params
                .client_info
                .as_ref()
                .is_some_and(|info| info.name == "helix"),
            uri_style: uri_style(params),
            applies_edits: workspace.apply_edit == Some(true),
            action_literals: actions.code_action_literal_support.is_some(),
            related_information: diagnostics.related_information == Some(true),
            newer_outline_kinds: takes_any_kind(symbols.symbol_kind),
            newer_search_kinds: takes_any_kind(search.symbol_kind),
            versioned_edits: workspace_edit.document_changes == Some(true),
            snippets: completion_item.snippet_support == Some(true),
            markdown_hover: hover_formats.first() == Some(&MarkupKind::Markdown),
            nested_symbols: symbols.hierarchical_document_symbol_support == Some(true),
            lens_refresh: lens_refresh == Some(true),
            hint_refresh: hint_refresh == Some(true),
            progress: window.work_done_progress == Some(true),
        }
    }
}

/// A client that lists its kinds promises to cope with any other.
fn takes_any_kind(kinds: Option<SymbolKindCapability>) -> bool {
    kinds.is_some_and(|kinds| kinds.value_set.is_some())
}

fn uri_style(params: &InitializeParams) -> UriStyle {
    let first_folder = params.workspace_folders.iter().flatten().next();
    let uri = first_folder.map(|folder| &folder.uri);
    let uri = uri.or(params.root_uri.as_ref());
    uri.map(UriStyle::of).unwrap_or_default()
}

pub fn initialize_result(client: ClientCapabilities) -> InitializeResult {
    InitializeResult {
        capabilities: server_capabilities(client),
        server_info: Some(ServerInfo {
            name: env!("CARGO_PKG_NAME").into(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
        }),
    }
}

fn server_capabilities(client: ClientCapabilities) -> ServerCapabilities {
    let encoding = if client.encoding == Encoding::Utf8 {
        PositionEncodingKind::UTF8
    } else {
        PositionEncodingKind::UTF16
    };
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        will_save_wait_until: Some(true),
        ..Default::default()
    };
    let actions = CodeActionOptions {
        code_action_kinds: Some(vec![CodeActionKind::QUICKFIX]),
        ..Default::default()
    };
    let folders = WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(OneOf::Left(true)),
    };
    let commands = Vec::from(VERBS.map(|verb| command_name(verb).to_owned()));
    ServerCapabilities {
        position_encoding: Some(encoding),
        text_document_sync: Some(sync.into()),
        // The protocol allows options only to a client that takes literals.
        code_action_provider: Some(if client.action_literals {
            actions.into()
        } else {
            true.into()
        }),
        code_lens_provider: Some(CodeLensOptions {
            resolve_provider: None,
        }),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands,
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
        inlay_hint_provider: Some(OneOf::Left(true)),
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
