//! Workspace symbols: `work/`, then `specs/`, then `archive/`, which is read only for this.

use std::path::Path;
use std::sync::Arc;

use lsp_types::SymbolInformation;

use super::structure::flat;
use crate::disk;
use crate::ide::{Scope, entries};
use crate::lsp::convert::Converter;
use crate::lsp::session::Session;
use crate::lsp::store::Unit;
use crate::lsp::view::{View, live_workspaces};
use crate::workspace::layout::{self, ARCHIVE};
use crate::workspace::{Document, Shared, Workspace};

const MAX_SYMBOLS: usize = 1000;

pub async fn workspace_symbols(
    session: &Arc<Session>,
    query: String,
) -> Option<Vec<SymbolInformation>> {
    session.settled().await;
    let session = session.clone();
    let search = move || {
        let mut search = Search {
            session: &session,
            query: query.to_lowercase(),
            found: Vec::new(),
        };
        session.roots().iter().for_each(|root| search.root(root));
        search.found
    };
    tokio::task::spawn_blocking(search).await.ok()
}

struct Search<'a> {
    session: &'a Session,
    /// Each of its words must stand in a symbol's name, status or folder.
    query: String,
    found: Vec<SymbolInformation>,
}

impl Search<'_> {
    fn root(&mut self, root: &Path) {
        let Some(shared) =
            View::of(self.session, &Unit::Shared(root.into()), None).map(|view| view.shared)
        else {
            return;
        };
        live_workspaces(self.session, root)
            .iter()
            .for_each(|workspace| self.workspace(&shared, workspace));
        shared
            .specs()
            .for_each(|(_, spec)| self.document(&shared, None, spec.document));
        for folder in disk::workspace_folders(&root.join(ARCHIVE)) {
            if self.found.len() < MAX_SYMBOLS {
                self.workspace(&shared, &disk::load_workspace(&folder));
            }
        }
    }

    fn workspace(&mut self, shared: &Shared, workspace: &Workspace) {
        workspace
            .documents()
            .for_each(|document| self.document(shared, Some(workspace), document));
    }

    fn document(
        &mut self,
        shared: &Shared,
        workspace: Option<&Workspace>,
        document: &Arc<Document>,
    ) {
        let room = MAX_SYMBOLS - self.found.len();
        let Some(folder) = document.path().parent().filter(|_| room > 0) else {
            return;
        };
        let scope = Scope {
            shared,
            workspace,
            document,
            external: None,
            neighbours: &[],
        };
        let (container, converter) = (
            layout::relative(folder, &shared.root),
            Converter::new(self.session),
        );
        let mut matches: Vec<_> = entries::workspace(scope)
            .into_iter()
            .chain(entries::in_document(scope))
            .collect();
        matches.retain(|entry| {
            let text = format!(
                "{} {} {container}",
                entry.name(),
                entry.status.as_deref().unwrap_or_default()
            )
            .to_lowercase();
            self.query
                .split_whitespace()
                .all(|word| text.contains(word))
        });
        matches.sort_by_key(|entry| entry.span);
        self.found
            .extend(matches.into_iter().take(room).filter_map(|entry| {
                let symbol = flat(
                    converter.location(&document.locate(entry.span))?,
                    entry.name(),
                    entry.status,
                    entry.kind,
                );
                Some(SymbolInformation {
                    container_name: Some(container.clone()),
                    ..symbol
                })
            }));
    }
}
