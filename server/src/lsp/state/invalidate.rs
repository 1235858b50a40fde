//! From a change to what must be read again. Nothing else decides that.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::dirty::Priority;
use super::owner::{Readers, RootSearch, State};
use super::roots::Root;
use super::watches::{WatchOwner, folders_on_the_way};
use crate::disk::{Relatives, Worktrees};
use crate::lsp::scope::CheckScope;
use crate::lsp::summary::Dependencies;
use crate::workspace::layout::{self, Area, WORK};
use crate::workspace::{Shared, SourceCheck};

impl State {
    /// Has `scope` read again: at the next flush if it is in memory, and a workspace also in the
    /// background, for its status.
    pub(super) fn mark(&mut self, scope: CheckScope, priority: Priority) {
        let Some(root) = self.roots.get_mut(scope.root()) else {
            return;
        };
        if let CheckScope::Workspace(folder) = &scope {
            let slot = root.workspaces.entry(folder.clone()).or_default();
            // One that no scan has listed is new, so all that its first reading finds is a change.
            if root.was_scanned && !root.never_read.contains(folder) {
                slot.dependencies.get_or_insert_default();
            }
            self.dirty.mark(folder, priority);
            if !self.is_open(&scope) {
                return;
            }
        }
        self.unread.insert(scope);
    }

    /// Watches the root at `path` anew, and reads all of it once that watch is in place.
    pub(super) fn mark_root(&mut self, path: &Path) {
        if let Some(root) = self.roots.get_mut(path) {
            root.awaits_scan = true;
            self.watches.watch_root(path);
        }
    }

    /// The watcher has seen something happen at or under each of `paths`.
    pub(super) fn follow_paths(&mut self, paths: &BTreeSet<PathBuf>) {
        // A burst in one folder touches the same workspace many times over.
        let mut rewritten = BTreeSet::new();
        for path in paths {
            self.watches.renew_under(path);
            self.follow_path_in_root(path);
            self.follow_path_in_project(path);
            if let Some(folder) = layout::workspace_of(path)
                && (*path == folder || layout::is_markdown(&layout::name_of(path)))
            {
                rewritten.insert(folder);
            }
        }
        // To compare two readings does not always tell: a child may have read the workspace in
        // between, just as `git stash` had taken a file away.
        for folder in rewritten {
            self.follow_text_of(&folder);
        }
    }

    fn follow_path_in_root(&mut self, path: &Path) {
        let Some(root_path) = layout::root_of(path) else {
            return;
        };
        let Some(root) = self.roots.get(root_path) else {
            if path == root_path {
                self.search_roots(RootSearch::DiskChanged);
            }
            return;
        };
        let with_sources_here: Vec<PathBuf> = root.with_sources_in_root.iter().cloned().collect();
        let shared = CheckScope::Shared(root_path.into());
        match layout::area_of(path) {
            Area::Top => {
                self.mark_root(root_path);
                // `work/` may have become a link, or stopped being one. The search says so.
                if path != root_path {
                    self.search_roots(RootSearch::DiskChanged);
                }
            }
            Area::Shared => self.mark(shared, Priority::Urgent),
            // A folder that could not be read could not be watched either.
            Area::Workspace(folder) if path == folder && root.was_unreadable(&folder) => {
                self.mark_root(root_path);
            }
            Area::Workspace(folder) => {
                let is_archived = layout::is_archived(&folder);
                // We keep no record of which parent these named, so any may be continued now.
                let is_unknown = is_archived || root.is_yet_to_be_read(&folder);
                if !is_archived || root.workspaces.contains_key(&folder) {
                    self.mark(CheckScope::Workspace(folder.clone()), Priority::Urgent);
                }
                if is_unknown {
                    self.stale_relatives.insert(root_path.into(), Readers::All);
                }
                if path == folder {
                    self.mark(shared, Priority::Urgent);
                }
            }
            Area::Other => {}
        }
        for folder in with_sources_here {
            self.follow_source(&folder, path);
        }
    }

    fn follow_path_in_project(&mut self, path: &Path) {
        let owners: Vec<WatchOwner> = self.watches.owners_around(path).cloned().collect();
        for owner in owners {
            match owner {
                WatchOwner::Folders if Worktrees::is_record(path) => {
                    self.search_roots(RootSearch::DiskChanged);
                    self.watch_absent_roots();
                }
                WatchOwner::Folders => {}
                WatchOwner::Root(root) => {
                    let target = self.roots.get(&root).and_then(|it| it.link_target.as_ref());
                    if target.is_some_and(|target| target.starts_with(path)) {
                        self.mark_root(&root);
                    } else if layout::install_manifest(&root).starts_with(path) {
                        self.mark(CheckScope::Shared(root), Priority::Urgent);
                    }
                }
                WatchOwner::Sources(folder) => self.follow_source(&folder, path),
            }
        }
    }

    /// A worktree that is removed stays served while one of its files is open, but its watches end
    /// with its folders. Git may be adding it again.
    fn watch_absent_roots(&mut self) {
        for (path, root) in &self.roots {
            // One that awaits its scan may turn out to be absent.
            if root.is_absent || root.awaits_scan {
                self.watches.renew_under(layout::project_of(path));
            }
        }
    }

    fn follow_source(&mut self, folder: &Path, path: &Path) {
        if self.sources_of(folder).any(|it| it.depends_on(path)) {
            self.dirty.mark_sources(folder);
        }
    }

    /// The project files that the workspace in `folder` names on disk, and with its unsaved edits.
    fn sources_of(&self, folder: &Path) -> impl Iterator<Item = &Arc<SourceCheck>> {
        let root = layout::root_of(folder).and_then(|root| self.roots.get(root));
        let saved = root.and_then(|root| root.dependencies(folder)?.sources.as_ref());
        let shown = self
            .open_workspaces
            .get(folder)
            .and_then(|it| it.sources.as_ref());
        saved.into_iter().chain(shown)
    }

    /// Watches the folders of the project files that the workspace in `folder` names.
    pub(super) fn watch_sources(&mut self, folder: &Path) {
        let root = layout::root_of(folder).unwrap_or(folder);
        let mut watched = BTreeSet::new();
        let mut has_source_in_root = false;
        for sources in self.sources_of(folder) {
            watched.append(&mut folders_on_the_way(root, &sources.paths));
            let listed = sources.folders.iter();
            watched.extend(listed.filter(|it| !it.starts_with(root)).cloned());
            let mut places = sources.paths.iter().chain(&sources.folders);
            has_source_in_root |= places.any(|place| place.starts_with(root));
        }
        self.watches
            .set(&WatchOwner::Sources(folder.into()), watched);
        if has_source_in_root && let Some(root) = self.roots.get_mut(root) {
            root.with_sources_in_root.insert(folder.into());
        }
    }

    /// The shared files of a root differ, on disk or by an edit.
    pub(super) fn follow_shared(&mut self, before: &Shared, after: &Shared) {
        let Some(root) = self.roots.get(&after.root) else {
            return;
        };
        let mut has_spec_changed = before.entries != after.entries;
        let mut has_setting_changed = before.release != after.release;
        for name in before.files.keys().chain(after.files.keys()) {
            if before.files.get(name) != after.files.get(name) && name != layout::ACTIVE {
                has_spec_changed |= name.starts_with(layout::SPECS);
                has_setting_changed |= !name.starts_with(layout::SPECS);
            }
        }
        let mut readers = Vec::new();
        if before.active() != after.active() {
            // The folder of a lane is a workspace only while it is active, and so may have no slot.
            for slug in [before.active(), after.active()].into_iter().flatten() {
                let folder = after.workspace_folder(slug);
                if after.slugs.contains(slug) || root.workspaces.contains_key(&folder) {
                    readers.push(folder);
                }
            }
        }
        let has_slug_changed = before.slugs != after.slugs;

        for (folder, slot) in &root.workspaces {
            let is_affected = has_setting_changed
                || (has_spec_changed && slot.may_have(|known| known.has_requirements))
                || (has_slug_changed && slot.may_have(Dependencies::has_relatives));
            if is_affected {
                readers.push(folder.clone());
            }
        }
        self.mark_workspaces(readers);
    }

    /// The Markdown of the workspace in `folder` has changed, which its descendants may read.
    pub(super) fn follow_text_of(&mut self, folder: &Path) {
        let path = layout::root_of(folder).unwrap_or(folder);
        // An unsaved edit may have given an open workspace a parent.
        let has_open_child = self.open_workspaces.values().any(|it| it.has_relatives());
        if let Some(root) = self.roots.get(path)
            && (has_open_child || may_be_relative(path, root, folder))
        {
            self.stale_relatives.entry(path.into()).or_default();
        }
    }

    /// The workspace in `folder` has left one of the `parents` for the other.
    pub(super) fn follow_parents_of(&mut self, folder: &Path, parents: [Option<String>; 2]) {
        let root = layout::root_of(folder).unwrap_or(folder);
        self.stale_relatives.entry(root.into()).or_default();
        // Whether it is continued shows in the status of any workspace.
        for slug in parents.into_iter().flatten() {
            let parent = root.join(WORK).join(slug);
            if self.roots[root].workspaces.contains_key(&parent) {
                self.mark(CheckScope::Workspace(parent), Priority::Normal);
            }
        }
    }

    /// Forgets what the workspaces have read of each other, in each root where that has changed, and
    /// marks those that depend on it. It runs once a flush, so that a checkout which brings 500
    /// workspaces does not go through all of them 500 times.
    pub(super) fn renew_relatives(&mut self) {
        for (path, readers) in std::mem::take(&mut self.stale_relatives) {
            let Some(root) = self.roots.get_mut(&path) else {
                continue;
            };
            root.relatives = Arc::new(Relatives::new(&path));
            let mut stale = Vec::new();
            for (folder, slot) in &root.workspaces {
                let reads_relatives =
                    slot.may_have(|known| known.has_relatives() || known.asks_if_continued);
                // An unsaved edit, or a reading that is under way, may have found a parent since.
                let may_have_changed =
                    self.open_workspaces.contains_key(folder) || self.batch.contains(folder);
                if readers == Readers::All || reads_relatives || may_have_changed {
                    stale.push(folder.clone());
                }
            }
            self.mark_workspaces(stale);
        }
    }

    pub(super) fn mark_workspaces(&mut self, folders: Vec<PathBuf>) {
        for folder in folders {
            self.mark(CheckScope::Workspace(folder), Priority::Normal);
        }
    }
}

/// Whether a predecessor or a chain of parents may lead to `folder`. A chain that goes through the
/// archive may lead anywhere.
fn may_be_relative(root_path: &Path, root: &Root, folder: &Path) -> bool {
    let work = root_path.join(WORK);
    let may_lead_there = |parent: &String| {
        folder.ends_with(parent) || !root.workspaces.contains_key(&work.join(parent))
    };
    root.workspaces.values().any(|slot| {
        slot.may_have(|known| {
            known
                .parent
                .iter()
                .chain(&known.predecessors)
                .any(may_lead_there)
        })
    })
}
