//! Requests about what stands at a position.
use crate::lsp::session::Session;
use lsp_types::*;
use std::sync::Arc;
pub async fn definition(_: &Arc<Session>, _: TextDocumentPositionParams) -> Option<GotoDefinitionResponse> {
    None
}
pub async fn references(_: &Arc<Session>, _: TextDocumentPositionParams, _: bool) -> Option<Vec<Location>> {
    None
}
pub async fn highlights(_: &Arc<Session>, _: TextDocumentPositionParams) -> Option<Vec<DocumentHighlight>> {
    None
}
pub async fn links(_: &Arc<Session>, _: &Url) -> Option<Vec<DocumentLink>> {
    None
}
pub async fn hover(_: &Arc<Session>, _: TextDocumentPositionParams) -> Option<Hover> {
    None
}
pub async fn completion(_: &Arc<Session>, _: TextDocumentPositionParams) -> Option<CompletionResponse> {
    None
}
