//! Edits to the open buffers of a client that neither saves nor reloads for us.

use std::path::PathBuf;
use std::sync::Arc;

use dashmap::mapref::one::RefMut;
use lsp_types::{ShowDocumentParams, WorkspaceEdit};

use super::buffer::Buffer;
use super::convert::Converter;
use super::requests::Focus;
use super::session::Session;
use super::store::Unit;
use crate::ide::actions::answer_slot;
use crate::text::{Edit, Span, line_ending, strip_bom, with_lf};
use crate::workspace::{Document, Workspace, layout};

/// A file that a command has changed.
pub struct Written<'a> {
    pub path: PathBuf,
    pub text: &'a str,
    /// The revision at which its buffer was found to hold nothing that would be lost.
    pub revision: Option<u64>,
}

impl Written<'_> {
    /// Its buffer, unless that has changed since.
    fn buffer<'s>(&self, session: &'s Session) -> Option<RefMut<'s, PathBuf, Buffer>> {
        session
            .buffers
            .get_mut(&self.path)
            .filter(|buffer| Some(buffer.revision) == self.revision)
    }

    fn is_in(&self, workspace: &Workspace) -> bool {
        workspace
            .saved(&layout::name_of(&self.path))
            .is_some_and(|saved| saved.text() == self.text)
    }
}

/// Waits until the `files` of `unit` are read back, and brings their buffers up to them. True if any edit is sent.
pub async fn show(session: &Session, unit: &Unit, files: &[Written<'_>]) -> bool {
    // A typed answer is on the disk now, so its buffer is merely behind.
    files
        .iter()
        .filter_map(|file| file.buffer(session))
        .for_each(|mut buffer| buffer.agree());
    // A new buffer beside our old copy of the other file would look like drift.
    let is_read_back = || {
        session
            .loaded(unit)
            .is_some_and(|loaded| files.iter().all(|file| file.is_in(&loaded.workspace)))
    };
    session.loads.idle_or(is_read_back).await;
    !session.profile().manages_buffers
        && files
            .iter()
            .filter_map(|file| send_edit(session, file))
            .count()
            > 0
}

fn send_edit(session: &Session, file: &Written) -> Option<()> {
    let (mut buffer, written) = (file.buffer(session)?, file.text);
    let document = buffer.document()?;
    buffer.expect_mirrored(written.into());
    let (uri, version) = (buffer.uri.clone(), buffer.version);
    drop(buffer);
    let bom = &document.text()[..document.text().len() - document.body().len()];
    let in_its_style = with_lf(strip_bom(written)).replace('\n', line_ending(document.text()));
    let edit = Edit::difference(document.text(), &format!("{bom}{in_its_style}"));
    let edit = Edit {
        text: strip_bom(&edit.text).into(),
        ..edit
    };
    let edit = Converter::new(session).workspace_edit(&document, uri, Some(version), &[edit]);
    tokio::spawn(apply(session.client.clone(), edit));
    Some(())
}

async fn apply(client: tower_lsp::Client, edit: WorkspaceEdit) -> bool {
    client
        .apply_edit(edit)
        .await
        .is_ok_and(|response| response.applied)
}

/// Moves the cursor to where the answer of question `id` is typed, first adding the line to an open buffer.
pub async fn lead_to_answer(session: Arc<Session>, path: PathBuf, id: String) -> Option<()> {
    let uri = session.uri_of(&path)?;
    let Focus {
        view,
        document,
        version,
        ..
    } = Focus::on(&session, &uri).await?;
    let (addition, cursor) = answer_slot(view.workspace.as_ref()?, &id)?;
    let converter = Converter::new(&session);
    let range = match addition {
        None => converter.range(&document, Span::at(cursor)),
        Some(edit) => {
            let edits = [edit];
            let request = converter.workspace_edit(&document, uri.clone(), version, &edits);
            if version.is_some() && apply(session.client.clone(), request).await {
                converter.range(
                    &Document::new(path, Edit::apply_all(edits.into(), document.text())),
                    Span::at(cursor),
                )
            } else {
                converter.range(&document, edits[0].span)
            }
        }
    };
    // Helix obeys this without saying that it can.
    let params = ShowDocumentParams {
        uri,
        external: None,
        take_focus: Some(true),
        selection: Some(range),
    };
    session.client.show_document(params).await.ok().map(drop)
}
