//! Looking beyond one workspace. Closed workspaces are not kept in memory, so these functions read
//! the disk, one workspace at a time, and must run in the background.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use lsp_types::{Position, SymbolInformation};

use super::navigation::target_at;
use crate::disk;
use crate::ide::entries::Entry;
use crate::ide::target::Target;
use crate::ide::{Scope, entries};
use crate::lsp::snapshot::{DocumentSnapshot, RootSnapshot};
use crate::lsp::to_proto;
use crate::model::artifact::{QUESTIONS, SPEC, STATE};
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
///
/// Of another worktree only the open questions are listed, since all else would stand there twice.
/// They come first, so that the limit never cuts them off.
pub fn workspace_symbols(roots: &[RootSnapshot], query: &str) -> Vec<SymbolInformation> {
    let mut found = Vec::new();
    let mut roots = Vec::from_iter(roots);
    roots.sort_by_key(|root| !root.in_other_worktree);
    for root in roots {
        let mut search = Search {
            root,
            query: query.to_lowercase(),
            found: &mut found,
        };
        if root.in_other_worktree {
            search.in_open_questions();
            continue;
        }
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

    fn in_open_questions(&mut self) {
        for folder in live_folders(self.root) {
            let workspace = disk::load_cursor_files(&folder);
            let Some(document) = workspace.document(QUESTIONS) else {
                continue;
            };
            let questions = workspace.question_list();
            let mut entries = self.entries(Some(&workspace), document);
            entries.retain(|entry| questions.get(&entry.id).is_some_and(|it| it.is_open()));
            self.add(document, entries);
        }
    }

    fn in_document(&mut self, workspace: Option<&Workspace>, document: &Arc<Document>) {
        let entries = self.entries(workspace, document);
        self.add(document, entries);
    }

    fn entries(&self, workspace: Option<&Workspace>, document: &Arc<Document>) -> Vec<Entry> {
        let scope = Scope {
            shared: &self.root.project.shared,
            workspace,
            document,
            external: None,
            neighbours: &[],
        };
        let mut entries = Vec::new();
        entries.extend(entries::workspace(scope));
        entries.extend(entries::in_document(scope));
        entries.sort_by_key(|entry| entry.span);
        entries
    }

    /// Adds those of the `entries` of `document` that match.
    fn add(&mut self, document: &Arc<Document>, entries: Vec<Entry>) {
        let root = &self.root.project.shared.root;
        let mut container = layout::relative(document.path().parent().unwrap_or(root), root);
        if self.root.in_other_worktree {
            container = format!("{}: {container}", layout::name_of(layout::project_of(root)));
        }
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
            let client = self.root.converter.client;
            let kind = to_proto::symbol_kind(entry.kind, client.newer_search_kinds);
            let mut symbol = to_proto::flat_symbol(location, entry.name(), entry.status, kind);
            symbol.container_name = Some(container.clone());
            self.found.push(symbol);
        }
    }
}
