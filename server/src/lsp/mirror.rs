//! Edits to the open buffers of a client that neither saves nor reloads for us.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{ShowDocumentParams, WorkspaceEdit};

use super::convert::Converter;
use super::requests::Focus;
use super::session::Session;
use crate::ide::actions::answer_slot;
use crate::text::{Edit, Span, line_ending, strip_bom, with_lf};
use crate::workspace::Document;

/// Brings the buffer of `path` up to the `written` text, unless it has changed since `revision`. True if it is sent.
pub fn show_written(session: &Session, path: &Path, written: &str, revision: Option<u64>) -> bool {
    let Some(mut buffer) = session.buffers.get_mut(path).filter(|buffer| Some(buffer.revision) == revision) else {
        return false;
    };
    // Its typed answer is on the disk now, so it is merely behind.
    buffer.agree();
    let Some(document) = buffer.document().filter(|_| !session.profile().manages_buffers) else { return false };
    buffer.expect_mirrored(written.into());
    let (uri, version) = (buffer.uri.clone(), buffer.version);
    drop(buffer);
    let bom = &document.text()[..document.text().len() - document.body().len()];
    let in_its_style = with_lf(strip_bom(written)).replace('\n', line_ending(document.text()));
    let edit = Edit::difference(document.text(), &format!("{bom}{in_its_style}"));
    let edit = Edit { text: strip_bom(&edit.text).into(), ..edit };
    let edit = Converter::new(session).workspace_edit(&document, uri, Some(version), &[edit]);
    tokio::spawn(apply(session.client.clone(), edit));
    true
}

async fn apply(client: tower_lsp::Client, edit: WorkspaceEdit) -> bool {
    client.apply_edit(edit).await.is_ok_and(|response| response.applied)
}

/// Moves the cursor to where the answer of question `id` is typed, first adding the line to an open buffer.
pub async fn lead_to_answer(session: Arc<Session>, path: PathBuf, id: String) -> Option<()> {
    let uri = session.uri_of(&path)?;
    let Focus { view, document, version, .. } = Focus::on(&session, &uri).await?;
    let (addition, cursor) = answer_slot(view.workspace.as_ref()?, &id)?;
    let converter = Converter::new(&session);
    let range = match addition {
        None => converter.range(&document, Span::at(cursor)),
        Some(edit) => {
            let edits = [edit];
            let request = converter.workspace_edit(&document, uri.clone(), version, &edits);
            if version.is_some() && apply(session.client.clone(), request).await {
                converter.range(&Document::new(path, Edit::apply_all(edits.into(), document.text())), Span::at(cursor))
            } else {
                converter.range(&document, edits[0].span)
            }
        }
    };
    // Helix obeys this without saying that it can.
    let params = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: Some(range) };
    session.client.show_document(params).await.ok().map(drop)
}
