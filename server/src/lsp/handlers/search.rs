//! Looking beyond one workspace. Closed workspaces are not kept in memory, so these functions read
//! the disk, a few workspaces at a time, and must run in the background.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{Position, SymbolInformation};
use rayon::prelude::*;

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
/// How many workspaces are read on all cores before what they give is cut down to the limit.
pub const WORKSPACES_PER_BATCH: usize = 32;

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
            let mut workspace = workspace_in(root, &folder);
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

fn workspace_in(root: &RootSnapshot, folder: &Path) -> Workspace {
    for open in &root.open_workspaces {
        if open.folder == folder {
            return open.clone();
        }
    }
    disk::load_workspace(folder)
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
        let search = Search {
            root,
            query: query.to_lowercase(),
        };
        if root.in_other_worktree {
            add_from_each(&mut found, live_folders(root), |it| {
                search.in_open_questions(it)
            });
            continue;
        }
        add_from_each(&mut found, live_folders(root), |it| search.in_workspace(it));
        for (_, spec) in root.project.shared.specs() {
            found.extend(search.in_document(None, spec.document));
        }
        let archived = disk::workspace_folders(&root.project.shared.root.join(ARCHIVE));
        add_from_each(&mut found, archived, |it| search.in_workspace(it));
    }
    found.truncate(MAX_SYMBOLS);
    found
}

/// Adds what `search` finds in each of the `folders`, in order, until there is enough.
fn add_from_each(
    found: &mut Vec<SymbolInformation>,
    folders: impl IntoIterator<Item = PathBuf>,
    search: impl Fn(&Path) -> Vec<SymbolInformation> + Sync,
) {
    for batch in Vec::from_iter(folders).chunks(WORKSPACES_PER_BATCH) {
        if found.len() >= MAX_SYMBOLS {
            return;
        }
        found.par_extend(batch.par_iter().flat_map_iter(|folder| search(folder)));
    }
}

struct Search<'a> {
    root: &'a RootSnapshot,
    query: String,
}

impl Search<'_> {
    fn in_workspace(&self, folder: &Path) -> Vec<SymbolInformation> {
        let workspace = workspace_in(self.root, folder);
        let mut found = Vec::new();
        for document in workspace.documents() {
            found.extend(self.in_document(Some(&workspace), document));
        }
        found
    }

    fn in_open_questions(&self, folder: &Path) -> Vec<SymbolInformation> {
        let workspace = disk::load_cursor_files(folder);
        let Some(document) = workspace.document(QUESTIONS) else {
            return Vec::new();
        };
        let questions = workspace.question_list();
        let mut entries = self.entries(Some(&workspace), document);
        entries.retain(|entry| questions.get(&entry.id).is_some_and(|it| it.is_open()));
        self.matches(document, entries)
    }

    fn in_document(
        &self,
        workspace: Option<&Workspace>,
        document: &Arc<Document>,
    ) -> Vec<SymbolInformation> {
        self.matches(document, self.entries(workspace, document))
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

    /// Those of the `entries` of `document` that match.
    fn matches(&self, document: &Arc<Document>, entries: Vec<Entry>) -> Vec<SymbolInformation> {
        let root = &self.root.project.shared.root;
        let mut container = layout::relative(document.path().parent().unwrap_or(root), root);
        if self.root.in_other_worktree {
            container = format!("{}: {container}", layout::name_of(layout::project_of(root)));
        }
        let mut found = Vec::new();
        for entry in entries {
            if found.len() == MAX_SYMBOLS {
                break;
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
            found.push(symbol);
        }
        found
    }
}
