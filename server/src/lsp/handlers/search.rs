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

/// Reads the `wanted` workspaces. Each keeps only `state.md` and `spec.md`, the two files that can
/// name another workspace or a capability.
pub fn read_neighbours(roots: &[RootSnapshot], wanted: &NeighboursWanted) -> Vec<Workspace> {
    let mut neighbours = Vec::new();
    for root in roots {
        if root.project.shared.root != wanted.root {
            continue;
        }
        for folder in live_folders(root) {
            if let Some(slug) = &wanted.slug
                && layout::name_of(&folder) != *slug
            {
                continue;
            }
            let mut workspace = workspace_in(root, folder);
            workspace
                .files
                .retain(|name, _| name == STATE || name == SPEC);
            workspace.entries = Arc::default();
            neighbours.push(workspace);
        }
    }
    neighbours
}

/// The folders in `work/`, with those that so far exist only as a buffer.
fn live_folders(root: &RootSnapshot) -> BTreeSet<PathBuf> {
    let work = root.project.shared.root.join(WORK);
    let mut folders = BTreeSet::new();
    folders.extend(disk::workspace_folders(&work));
    for open in &root.open_workspaces {
        if !layout::is_archived(&open.folder) {
            folders.insert(open.folder.clone());
        }
    }
    folders
}

fn workspace_in(root: &RootSnapshot, folder: PathBuf) -> Workspace {
    for open in &root.open_workspaces {
        if open.folder == folder {
            return open.clone();
        }
    }
    disk::load_workspace(&folder)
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
        let archive = root.project.shared.root.join(ARCHIVE);
        search.in_workspaces(disk::workspace_folders(&archive));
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
        let mut entries = Vec::new();
        entries.extend(entries::workspace(scope));
        entries.extend(entries::in_document(scope));
        entries.sort_by_key(|entry| entry.span);
        for entry in entries {
            if self.found.len() == MAX_SYMBOLS {
                return;
            }
            let status = entry.status.as_deref().unwrap_or_default();
            let text = format!("{} {status} {container}", entry.name()).to_lowercase();
            let mut words = self.query.split_whitespace();
            if !words.all(|word| text.contains(word)) {
                continue;
            }
            let at = document.locate(entry.span);
            let Some(location) = to_proto::location(&self.root.converter, &at) else {
                continue;
            };
            let mut symbol =
                to_proto::flat_symbol(location, entry.name(), entry.status, entry.kind);
            symbol.container_name = Some(container.clone());
            self.found.push(symbol);
        }
    }
}
