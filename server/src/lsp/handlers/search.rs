//! Looking beyond one workspace. Closed workspaces are not kept in memory, so these functions read
//! the disk, one workspace at a time, and must run in the background.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use lsp_types::{Position, SymbolInformation};

use super::navigation::target_at;
use crate::disk;
use crate::ide::target::Target;
use crate::ide::{Scope, entries};
use crate::lsp::snapshot::{DocumentSnapshot, RootSnapshot};
use crate::lsp::to_proto;
use crate::model::artifact::{SPEC, STATE};
use crate::workspace::layout::{self, ARCHIVE, WORK};
use crate::workspace::{Document, Workspace};

const MAX_SYMBOLS: usize = 1000;

/// How far a request must look.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Definition,
    References,
}

pub struct NeighboursWanted {
    root: PathBuf,
    /// None for all of them.
    slug: Option<String>,
}

/// Which other workspaces are needed for the target at `position`, if any.
pub fn neighbours_wanted(
    file: &DocumentSnapshot,
    position: Position,
    reach: Reach,
) -> Option<NeighboursWanted> {
    let slug = match (target_at(file, position)?, reach) {
        (Target::Workspace(slug), Reach::Definition) => Some(slug.into()),
        (target, Reach::References) if target.spans_workspaces() => None,
        _ => return None,
    };
    Some(NeighboursWanted {
        root: file.scope().shared.root.clone(),
        slug,
    })
}

/// Each with only the two files that can name another workspace or a capability.
pub fn read_neighbours(roots: &[RootSnapshot], wanted: &NeighboursWanted) -> Vec<Workspace> {
    let mut neighbours = Vec::new();
    for root in roots
        .iter()
        .filter(|root| root.project.shared.root == wanted.root)
    {
        for folder in live_folders(root) {
            if wanted
                .slug
                .as_ref()
                .is_none_or(|slug| layout::name_of(&folder) == *slug)
            {
                let mut workspace = workspace_in(root, folder);
                workspace
                    .files
                    .retain(|name, _| name == STATE || name == SPEC);
                workspace.entries = Arc::default();
                neighbours.push(workspace);
            }
        }
    }
    neighbours
}

/// The folders in `work/`, with those that so far exist only as a buffer.
fn live_folders(root: &RootSnapshot) -> BTreeSet<PathBuf> {
    let mut folders = BTreeSet::from_iter(disk::workspace_folders(
        &root.project.shared.root.join(WORK),
    ));
    for open in root
        .open_workspaces
        .iter()
        .filter(|open| !layout::is_archived(&open.folder))
    {
        folders.insert(open.folder.clone());
    }
    folders
}

fn workspace_in(root: &RootSnapshot, folder: PathBuf) -> Workspace {
    match root
        .open_workspaces
        .iter()
        .find(|open| open.folder == folder)
    {
        Some(open) => open.clone(),
        None => disk::load_workspace(&folder),
    }
}

/// The symbols of `work/`, then of `specs/`, then of `archive/`. Each word of `query` must stand in
/// a symbol's name, status or folder.
pub fn workspace_symbols(roots: &[RootSnapshot], query: &str) -> Vec<SymbolInformation> {
    let mut found = Vec::new();
    for root in roots {
        let mut search = Search {
            root,
            query: query.to_lowercase(),
            found: &mut found,
        };
        search.in_workspaces(live_folders(root));
        for (_, spec) in root.project.shared.specs() {
            search.in_document(None, spec.document);
        }
        search.in_workspaces(disk::workspace_folders(
            &root.project.shared.root.join(ARCHIVE),
        ));
    }
    found
}

struct Search<'a> {
    root: &'a RootSnapshot,
    query: String,
    found: &'a mut Vec<SymbolInformation>,
}

impl Search<'_> {
    fn in_workspaces(&mut self, folders: impl IntoIterator<Item = PathBuf>) {
        for folder in folders {
            if self.found.len() == MAX_SYMBOLS {
                return;
            }
            let workspace = workspace_in(self.root, folder);
            for document in workspace.documents() {
                self.in_document(Some(&workspace), document);
            }
        }
    }

    fn in_document(&mut self, workspace: Option<&Workspace>, document: &Arc<Document>) {
        let Some(folder) = document.path().parent() else {
            return;
        };
        let shared = &self.root.project.shared;
        let container = layout::relative(folder, &shared.root);
        let scope = Scope {
            shared,
            workspace,
            document,
            external: None,
            neighbours: &[],
        };
        let mut entries: Vec<_> = entries::workspace(scope)
            .into_iter()
            .chain(entries::in_document(scope))
            .collect();
        entries.sort_by_key(|entry| entry.span);
        for entry in entries {
            if self.found.len() == MAX_SYMBOLS {
                return;
            }
            let status = entry.status.as_deref().unwrap_or_default();
            let text = format!("{} {status} {container}", entry.name()).to_lowercase();
            if self
                .query
                .split_whitespace()
                .all(|word| text.contains(word))
                && let Some(location) =
                    to_proto::location(&self.root.converter, &document.locate(entry.span))
            {
                let symbol =
                    to_proto::flat_symbol(location, entry.name(), entry.status, entry.kind);
                self.found.push(SymbolInformation {
                    container_name: Some(container.clone()),
                    ..symbol
                });
            }
        }
    }
}
