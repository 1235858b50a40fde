//! The requests that only read. Each converts in, asks `ide`, and converts out.

pub mod actions;
pub mod lookup;
pub mod search;
pub mod structure;

use std::sync::Arc;

use lsp_types::Url;

use super::pauses::Pauses;
use super::session::Session;
use super::store::Unit;
use super::uri::Address;
use super::view::View;
use crate::ide::Scope;
use crate::workspace::{Document, Workspace};

/// The document that a request is about, among the files around it.
pub struct Focus {
    pub view: View,
    pub document: Arc<Document>,
    /// None if the file is not open.
    pub version: Option<i32>,
    unit: Unit,
    neighbours: Vec<Workspace>,
}

impl Focus {
    /// Takes the buffer's text before the first wait, since that is the text in which the request counts.
    pub async fn on(session: &Arc<Session>, uri: &Url) -> Option<Self> {
        let path = session.path_of(uri)?;
        let open = session
            .buffers
            .get_mut(&path)
            .map(|mut buffer| (buffer.unit.clone(), buffer.document(), buffer.version));
        let (unit, document, version) = match open {
            Some((unit, document, version)) => (unit, Some(document?), Some(version)),
            None => {
                let address = Address::of(uri)?;
                let unit = Unit::of(&address.path, &address.root);
                session.adopt(&address, Pauses::default());
                if session.store.lock().get(&unit).is_none() {
                    session.reread(&unit);
                }
                (unit, None, None)
            }
        };
        // The diagnostics of the keystroke before this request go first.
        tokio::task::yield_now().await;
        session
            .loads
            .idle_or(|| session.store.lock().get(&unit).is_some())
            .await;
        let view = View::of(session, &unit, document.as_ref())?;
        let document = document.or_else(|| view.file(&path)?.document().cloned())?;
        Some(Self {
            view,
            document,
            version,
            unit,
            neighbours: Vec::new(),
        })
    }

    pub fn scope(&self) -> Scope<'_> {
        let Self {
            view,
            document,
            neighbours,
            ..
        } = self;
        Scope {
            shared: &view.shared,
            workspace: view.workspace.as_ref(),
            document,
            external: view.external(),
            neighbours,
        }
    }
}
