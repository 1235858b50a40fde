//! Which roots are served: those of the client's folders and open files, and of their worktrees.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::diagnostics::ScopeDiagnostics;
use super::dirty::Priority;
use super::owner::{RootSearch, State};
use super::roots::Root;
use super::unsaved_edits::UnsavedEdits;
use super::watches::WatchOwner;
use crate::disk::{self, UnreadableRoot, Worktrees};
use crate::lsp::scope::{Address, CheckScope};
use crate::workspace::layout::{self, ROOT};

#[derive(Default)]
struct FoundRoots {
    own: Vec<Address>,
    /// Where the client's folders could have a root. One there stays served while it is absent, as
    /// when it is a link whose target is being replaced.
    own_places: BTreeSet<PathBuf>,
    in_other_worktrees: Vec<Address>,
    unreadable: BTreeSet<UnreadableRoot>,
    /// The folders in which a `.devrites` or a worktree may appear later.
    folders_to_watch: BTreeSet<PathBuf>,
}

impl State {
    /// Has the roots looked for at the next flush.
    pub(super) fn search_roots(&mut self, cause: RootSearch) {
        self.root_search = self.root_search.max(Some(cause));
    }

    /// Serves the roots that are needed now, and lets go of all others.
    pub(super) fn update_roots(&mut self, cause: RootSearch) {
        let mut needed = BTreeSet::new();
        for open in self.documents.iter() {
            needed.insert(open.address.root.clone());
        }
        let mut found = find_own_roots(&self.folders);
        if self.wants_worktrees {
            add_worktrees(&self.folders, &needed, &mut found);
        }
        needed.append(&mut found.own_places);
        for request in &self.waiting {
            needed.extend(request.need.address().map(|it| it.root.clone()));
        }
        self.watches
            .set(&WatchOwner::Folders, found.folders_to_watch);
        self.set_unreadable_roots(found.unreadable, cause == RootSearch::DiskChanged);
        for (addresses, in_other_worktree) in [(found.own, false), (found.in_other_worktrees, true)]
        {
            for address in addresses {
                self.add_root(&address, cause == RootSearch::DiskChanged);
                self.set_in_other_worktree(&address.root, in_other_worktree);
                needed.insert(address.root);
            }
        }
        let served: Vec<PathBuf> = self.roots.keys().cloned().collect();
        for root in served {
            if !needed.contains(&root) {
                self.remove_root(&root);
            }
        }
    }

    /// Starts to serve the root of `address`, unless it is served already. `is_new` says that it has
    /// only just been made.
    pub(super) fn add_root(&mut self, address: &Address, is_new: bool) {
        if self.roots.contains_key(&address.root) {
            return;
        }
        let shared = self.load_shared(&address.root);
        let root = Root::new(address, shared.clone(), is_new);
        self.roots.insert(address.root.clone(), root);
        self.update_converter();
        self.status.start_over();
        self.update_shared_report(&address.root);
        self.take_shared(&shared);
        self.mark_root(&address.root);
    }

    fn set_in_other_worktree(&mut self, path: &Path, in_other_worktree: bool) {
        let Some(root) = self.roots.get_mut(path) else {
            return;
        };
        if root.in_other_worktree == in_other_worktree {
            return;
        }
        root.in_other_worktree = in_other_worktree;
        self.status.start_over();
        // Its diagnostics must now be shown, or taken away.
        for scope in root.scopes(path) {
            self.mark(scope, Priority::Normal);
        }
        self.update_checkout(path);
    }

    fn remove_root(&mut self, path: &Path) {
        let Some(root) = self.roots.remove(path) else {
            return;
        };
        for scope in root.scopes(path) {
            self.forget(&scope);
        }
        self.update_checkout(path);
        self.watches.stop_root(path);
        self.status.start_over();
        self.update_converter();
    }

    /// Lets go of all that is kept of `scope`, and takes its diagnostics off the screen.
    pub(super) fn forget(&mut self, scope: &CheckScope) {
        self.publish(scope, ScopeDiagnostics::new());
        self.snapshots.remove(scope);
        self.unchecked.remove(scope);
        if let CheckScope::Workspace(folder) = scope {
            self.open_workspaces.remove(folder);
            self.status.set(folder, None);
            self.status.set_unsaved(folder, UnsavedEdits::default());
            self.watches
                .set(&WatchOwner::Sources(folder.clone()), BTreeSet::new());
            if let Some(root) = self.roots.get_mut(scope.root()) {
                root.workspaces.remove(folder);
                root.with_sources_in_root.remove(folder);
            }
        }
    }
}

/// The root at or above each of the client's `folders`.
fn find_own_roots(folders: &BTreeSet<PathBuf>) -> FoundRoots {
    let mut found = FoundRoots::default();
    for folder in folders {
        let top = disk::git_top_level(folder).unwrap_or(folder);
        for project in folder.ancestors() {
            if !project.starts_with(top) {
                break;
            }
            if layout::root_of(project).is_none() {
                let root = disk::real_root(&project.join(ROOT));
                found
                    .folders_to_watch
                    .insert(layout::project_of(&root).into());
                found.own_places.insert(root);
            }
        }
        if let Some(root) = disk::root_at_or_above(folder) {
            found.own.extend(Address::resolve(&root));
            let unreadable = UnreadableRoot::find(&disk::real_root(&root));
            found.unreadable.extend(unreadable);
        }
    }
    found
}

/// Adds the other worktrees of the client's `folders`, and of the roots that have an open file.
fn add_worktrees(
    folders: &BTreeSet<PathBuf>,
    open_roots: &BTreeSet<PathBuf>,
    found: &mut FoundRoots,
) {
    let mut known: BTreeSet<PathBuf> = found.own.iter().map(|it| it.root.clone()).collect();
    for folder in folders {
        found.add_worktrees_of(folder, &mut known);
    }
    // To open a file of another worktree does not make that the client's own.
    for root in open_roots {
        if known.insert(root.clone()) {
            found.add_worktrees_of(root, &mut known);
        }
    }
}

impl FoundRoots {
    fn add_worktrees_of(&mut self, start: &Path, known: &mut BTreeSet<PathBuf>) {
        let mut worktrees = Worktrees::find(start);
        for root in worktrees.roots {
            if known.insert(root.clone()) {
                self.in_other_worktrees.extend(Address::resolve(&root));
            }
        }
        self.unreadable.extend(worktrees.unreadable);
        self.folders_to_watch
            .append(&mut worktrees.folders_to_watch);
    }
}
